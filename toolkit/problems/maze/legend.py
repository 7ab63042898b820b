"""What each character of a text maze means."""

import re
from collections.abc import Mapping
from typing import Any

from toolkit.errors import InputError
from toolkit.files.cells import cell_text
from toolkit.model.looks import Terrain

START, GOAL = 10, 11
MEANINGS = {
    "wall": Terrain.WALL,
    "floor": Terrain.FLOOR,
    "permeable": Terrain.PERMEABLE,
    "start": START,
    "goal": GOAL,
}
USUAL = {"0#█": "wall", "-.": "floor", "Pp": "permeable", "Ss": "start", "GgEe": "goal"}


def symbols_for(legend: str | Mapping[Any, str] | None) -> dict[str, int]:
    """The usual characters and the legend's, each with its terrain, START or GOAL."""
    if isinstance(legend, str):
        entry = r"(.+?)=(\w+)(?:,|$)"
        if not re.fullmatch(f"(?>{entry})+", legend):
            raise InputError(f"`legend={legend!r}` is not understood. Write it as X=wall,o=floor.")
        legend = {marks.strip() or " ": meaning for marks, meaning in re.findall(entry, legend)}
    symbols: dict[str, int] = {}
    for marks, meaning in [*USUAL.items(), *(legend or {}).items()]:
        if meaning.lower() not in MEANINGS:
            raise InputError(
                f"`legend=` gives {marks!r} the meaning {meaning!r}. "
                f"Write it as X=wall,o=floor; the meanings are {', '.join(MEANINGS)}."
            )
        marks = [*marks, marks] if isinstance(marks, str) else [cell_text(marks)]
        symbols |= dict.fromkeys(marks, int(MEANINGS[meaning.lower()]))
    return symbols
