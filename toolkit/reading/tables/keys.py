"""Titles are compared as *keys*, with no case, punctuation or unit: `Time (min)` is `time`."""

import re
from collections.abc import Iterable, Sequence

Twins = Sequence[tuple[str, str]]  # the words by which two titles differ, as patterns


def name_key(name: str) -> str:
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", name.casefold())


def keys_of(names: Iterable[str]) -> list[str]:
    return [name_key(name) for name in names]


def given_keys(*names: str | None) -> list[str]:
    """Return the keys of the columns that the user gave by name, and not by number."""
    return [key for name in names if name and not (key := name_key(str(name))).isdigit()]


def twin_columns(keys: Sequence[str], twins: Twins) -> list[tuple[int, int]]:
    """Return the columns whose keys differ only in such words, at the start or at the end.

    >>> twin_columns(["fromid", "km", "toid", "kmback"], [("from", "to"), ("", "back")])
    [(0, 2), (1, 3)]
    """
    found = []
    for first, second in twins:
        for form in ("(?:{})(.*)", "(.*?)(?:{})"):
            ones, others = (_by_stem(keys, form.format(word)) for word in (first, second))
            found += [(one, others[stem]) for stem, one in ones.items() if stem in others]
    return list(dict.fromkeys(found))


def _by_stem(keys: Sequence[str], pattern: str) -> dict[str, int]:
    matches = (re.fullmatch(pattern, key) for key in keys if key)
    return {match[1]: keys.index(match[0]) for match in matches if match}
