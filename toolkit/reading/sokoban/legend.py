"""A legend for a Sokoban level that is written in other characters than the usual ones."""

import re
from typing import Any

from toolkit.reading.legends import characters_in, legend_entries
from toolkit.reading.source import Source

MARKS = {
    "wall": "#",
    "floor": " ",
    "goal": ".",
    "crate": "$",
    "crate goal": "*",
    "player": "@",
    "player goal": "+",
}
SYNONYMS = {"box": "crate", "target": "goal", "start": "player", "man": "player", "empty": "floor"}


def mark_for(meaning: str) -> str | None:
    """Return the usual letter for a meaning: `crate on a goal` is `*`."""
    words = (SYNONYMS.get(word, word) for word in re.findall("[a-z]+", meaning.lower()))
    return MARKS.get(" ".join(word for word in words if word not in ("on", "a", "the")))


def read_letters(source: Source, legend: Any) -> dict[str, str]:
    """Return the usual mark for each character of the legend."""
    letters: dict[str, str] = {}
    for written, meaning in legend_entries(source, legend).items():
        if (mark := mark_for(meaning)) is None:
            raise source.error(
                f"the legend gives {written!r} the meaning {meaning!r}. The meanings are wall, "
                "floor, goal, crate, crate on goal, player and player on goal."
            )
        letters |= dict.fromkeys(characters_in(source, written), mark)
    return letters
