"""A legend as people write it: `X=wall,a=key red`, or a table of marks and their meanings."""

import re
from collections.abc import Mapping

from toolkit.reading.option_types import MergedValues
from toolkit.reading.source import Source
from toolkit.results.cells import cell_text

RANGE = "[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]"
SPACE = "space"
ENTRY = r"(.+?)=\s*([A-Za-z][^,=]*)(?:,|$)"


def legend_entries(source: Source, legend: object) -> dict[str, str]:
    """Return the meaning of each mark, or of each group of marks."""
    if isinstance(legend, MergedValues):
        return {
            marks: meaning
            for part in legend
            for marks, meaning in legend_entries(source, part).items()
        }
    if isinstance(legend, str):
        if not re.fullmatch(f"(?>{ENTRY})+", legend):
            raise source.error(
                f"`legend={legend!r}` is not understood. Write it as X=wall,a=key red."
            )
        entries = [(marks.strip() or " ", meaning) for marks, meaning in re.findall(ENTRY, legend)]
    elif legend is None or isinstance(legend, Mapping):
        entries = [(cell_text(marks), str(meaning)) for marks, meaning in (legend or {}).items()]
    else:
        raise source.error("the legend is neither text nor a table. Write it as X=wall,a=key red.")
    meanings: dict[str, str] = {}
    for marks, meaning in entries:
        if meanings.setdefault(marks, meaning).lower().split() != meaning.lower().split():
            raise source.error(f"the legend gives {marks!r} two meanings. Keep one.")
    return meanings


def characters_in(source: Source, marks: str) -> list[str]:
    """Return the characters of a legend's entry. `a-d` is a range of letters or digits, and `-`
    stands for itself anywhere else. The word `space` is a space."""
    if marks.lower() == SPACE:
        return [" "]
    characters: list[str] = []
    for match in re.finditer(f"(?s){RANGE}|.", marks):
        first, last = match[0][0], match[0][-1]
        if first > last:
            raise source.error(f"the legend's {match[0]} runs backwards. Write {last}-{first}.")
        characters += map(chr, range(ord(first), ord(last) + 1))
    return characters


def written_mark(mark: str) -> str:
    """Return a character as a legend names it."""
    return SPACE if mark == " " else mark
