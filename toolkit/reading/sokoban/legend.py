"""A legend for a Sokoban level that is written in other characters than the usual ones."""

import re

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


def _standard_character(meaning: str) -> str | None:
    """Return the standard character for a meaning: `crate on a goal` is `*`."""
    words = (SYNONYMS.get(word, word) for word in re.findall("[a-z]+", meaning.lower()))
    return MARKS.get(" ".join(word for word in words if word not in ("on", "a", "the")))


def read_legend(source: Source, legend: object) -> dict[str, str]:
    """Return the standard character for each character of the legend."""
    translation: dict[str, str] = {}
    for marks, meaning in legend_entries(source, legend).items():
        if (mark := _standard_character(meaning)) is None:
            raise source.error(
                f"the legend gives {marks!r} the meaning {meaning!r}. The meanings are wall, "
                "floor, goal, crate, crate on goal, player and player on goal."
            )
        translation |= dict.fromkeys(characters_in(source, marks), mark)
    return translation
