"""Pairs as every form gives them, and their volumes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolkit.errors import FOR_EXAMPLE, InputError
from toolkit.files.numbers import is_number, plain_integers, read_numbers
from toolkit.files.sheet import Sheet

VOLUMES = ("volume", "demand", "trips", "flow")
NUMBERING = re.compile("(trip|pair|row|od|demand)?(id|no|number)|index|unnamed0|")
WITH_UNIT = r"[$€£]? ?[0-9][0-9., ]*(?i:(?![ap]m)[a-z/]*)"
SAMPLE = 200  # rows that show what a column holds
IsKnown = Callable[[object], bool]


@dataclass(frozen=True, eq=False)
class PairTable:
    """Row `i` goes from `names[origins[i]]` to `names[destinations[i]]`."""

    names: list[Any]
    origins: NDArray[np.intp]
    destinations: NDArray[np.intp]
    where: Callable[[int], str]  # a row's file and line, for a message
    # Gives each row's volume, from the column that the user names, if they name one.
    read_volumes: Callable[[str | None], NDArray[np.float64] | None] = lambda _: None
    others: Callable[[], dict[str, list[Any]]] = dict  # gives the table's other columns
    index: Any = field(default=None, repr=False)  # a DataFrame's own


def volumes_in(sheet: Sheet, columns: list[int], name: str | None) -> NDArray[np.float64] | None:
    if name is not None:
        return (
            None
            if name.lower() == "none"
            else column_of_volumes(sheet, sheet.column(name, "volume"))
        )
    named = [at for at in columns if not sheet.header or sheet.keys[at] in VOLUMES]
    numeric = [at for at in columns if sheet.header and _could_be_volumes(sheet, at)]
    if len(named) == 1 and not (numeric[1:] and _counts_the_rows(sheet, named[0])):
        return column_of_volumes(sheet, named[0])
    rivals = named if named[1:] else numeric
    if rivals:
        question = sheet.source.error(
            f"the volume could be {' or '.join(map(sheet.title, rivals[:10]))}. "
            "Pick one with `volume=`, or give `volume='none'` to count each pair once."
        )
        example = (
            f"{FOR_EXAMPLE}`volume={sheet.option_for(rivals[0])!r}`." if len(rivals) == 1 else ""
        )
        raise InputError(f"{question}{example}")
    return None


def _could_be_volumes(sheet: Sheet, column: int) -> bool:
    cells = sheet.cells[column].head(SAMPLE)
    has_amounts = any(map(is_number, cells)) or cells.str.fullmatch(WITH_UNIT).any()
    return bool(has_amounts and not NUMBERING.fullmatch(sheet.keys[column]))


def _counts_the_rows(sheet: Sheet, column: int) -> bool:
    """Return whether this is a first column that counts up by one. `flow` may hold the flows'
    numbers."""
    cells = sheet.cells[column].head(SAMPLE).tolist()
    return not column and any(cells == [*map(str, range(n, n + len(cells)))] for n in (0, 1))


def column_of_volumes(sheet: Sheet, column: int) -> NDArray[np.float64]:
    if plain := plain_integers(sheet, column):
        return np.asarray(plain[0] / 10 ** plain[1], float)
    volumes = np.array(
        read_numbers(sheet, column, f"the volume in the column {sheet.title(column)!r}"), float
    )
    if (volumes < 0).any():
        raise sheet.error(int((volumes < 0).argmax()), "the volume is negative. Make it 0 or more.")
    return volumes


def only_volumes(amounts: NDArray[np.float64], name: str | None) -> NDArray[np.float64] | None:
    if name is not None and name.lower() not in ("none", *VOLUMES):
        raise InputError(f"`volume={name!r}`: these pairs have no columns to choose from. Drop it.")
    return None if str(name).lower() == "none" and name else amounts
