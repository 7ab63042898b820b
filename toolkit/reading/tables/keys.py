"""Titles are compared as *keys*, with no case, punctuation or unit: `Time (min)` is `time`."""

import re
from collections.abc import Iterable, Sequence

WordPairs = Sequence[tuple[str, str]]  # the words by which two titles differ, as patterns


def name_key(name: str) -> str:
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", name.casefold())


def keys_of(names: Iterable[str]) -> list[str]:
    return [name_key(name) for name in names]


def given_keys(*names: str | None) -> list[str]:
    """Return the keys of the columns that the user gave by name, and not by number."""
    return [key for name in names if name and not (key := name_key(str(name))).isdigit()]


def paired_columns(keys: Sequence[str], word_pairs: WordPairs) -> list[tuple[int, int]]:
    """Return the columns whose keys differ only in one pair of words, at the start or end.

    >>> paired_columns(["fromid", "km", "toid", "kmback"], [("from", "to"), ("", "back")])
    [(0, 2), (1, 3)]
    """
    pairs = []
    for first, second in word_pairs:
        for form in ("(?:{})(.*)", "(.*?)(?:{})"):
            first_columns, second_columns = (
                _columns_by_stem(keys, form.format(word)) for word in (first, second)
            )
            pairs += [
                (column, second_columns[stem])
                for stem, column in first_columns.items()
                if stem in second_columns
            ]
    return list(dict.fromkeys(pairs))


def _columns_by_stem(keys: Sequence[str], pattern: str) -> dict[str, int]:
    """Return the column of each key that fits the pattern, by the *stem* that its group
    captures: under `from(.*)`, the key `fromid` has the stem `id`."""
    matches = (re.fullmatch(pattern, key) for key in keys if key)
    return {match[1]: keys.index(match[0]) for match in matches if match}
