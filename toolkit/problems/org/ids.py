"""Ids are text, but a cell may spell one another way."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.model import Array

TOP_MARKERS = frozenset(
    ("", "-1", "0", "-", "--", "–", "—", "null", "none", "nil", "na", "n/a", "#n/a", "n.a.", "nan",
     "<na>", "(null)", "(none)", "(blank)", "\\n", "x", "xx", "xxx", "no manager")
)  # fmt: skip


def loosely(cells: pd.Series[str]) -> pd.Series[str]:
    """Whole numbers in their plain spelling (`2.0`, `002`, `1,002`), and text in lower case."""
    cells = cells.str.strip().str.lower()
    grouped = cells.str.fullmatch(r"[1-9][0-9]{0,2}([,.' ][0-9]{3})+")
    if grouped.any():
        cells = cells.mask(grouped, cells.str.replace("[^0-9]", "", regex=True))
    return cells.str.replace(r"^\+?(-?)0*([0-9]+)(?:[.,]0+)?$", r"\1\2", regex=True)


def is_top_marker(cells: pd.Series[str]) -> Array:
    return loosely(cells).isin(TOP_MARKERS).to_numpy()


class Ids:
    """Distinct ids, numbered from 0."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.numbers = dict(zip(names, range(len(names)), strict=True))

    def find(self, cells: Iterable[str]) -> Array:
        """The id that each cell is as text, or else the only one that it is loosely, or -1."""
        cells = list(cells)
        get = self.numbers.get
        found = np.array([get(cell, -1) for cell in cells], np.int64)
        missing = np.flatnonzero(found < 0)
        if len(missing):
            keys = loosely(pd.Series([cells[at] for at in missing], dtype="str"))
            # The marker NA is not a person called Na.
            keys = keys.mask(keys.isin(TOP_MARKERS - {"0", "-1"}), "")
            alike = self._loose[self._loose.isin(keys.unique())].drop_duplicates(keep=False)
            numbers = dict(zip(alike, alike.index, strict=True))
            found[missing] = [numbers.get(key, -1) for key in keys]
        return found

    @cached_property
    def _loose(self) -> pd.Series[str]:
        return loosely(pd.Series(self.names, dtype="str"))
