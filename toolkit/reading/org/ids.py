"""Ids are text, but a cell may spell one another way."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.reading.tables.sheet import as_plain_numbers
from toolkit.reading.tables.values.names import loosely

VACANT = "(vacant) "  # before the id of a removed top, whose post stays
TOP_MARKERS = frozenset(
    ("", "-1", "(1)", "1-", "0", "-", "--", "–", "—", "null", "none", "nil", "na", "n/a", "n.a.",
     "nan", "<na>", "(null)", "(none)", "(blank)", "\\n", "x", "xx", "xxx", "no manager")
)  # fmt: skip


def is_top_marker(cells: pd.Series[str]) -> Array:
    return loosely(cells).isin(TOP_MARKERS).to_numpy()


def as_list(given: Any, what: str) -> list[Any]:
    """Return a list, and refuse text, a dict and a DataFrame, which would give letters, keys and
    names."""
    if isinstance(given, str | bytes | Mapping | pd.DataFrame) or not isinstance(given, Iterable):
        shown = repr(given) if isinstance(given, str | int) else f"a {type(given).__name__}"
        raise InputError(f"{shown} is no list of {what}. Give a list.")
    return list(given)


def as_text(people: list[Any]) -> pd.Series[str]:
    try:  # in one step, where all are integers or all are text
        return pd.Series(pa.array(people).cast(pa.large_string()), dtype="str").fillna("")
    except (pa.ArrowException, OverflowError):
        return pd.Series(list(map(str, people)), dtype="str")


class Ids:
    """Distinct ids, numbered from 0."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.series = as_text(names)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def remaining(self, kept: Array, emptied: Array) -> Ids:
        """Return the ids of the posts that are kept. One that was emptied is marked as vacant."""
        names = self.names
        return Ids([VACANT + names[at] if emptied[at] else names[at] for at in kept.tolist()])

    def find(self, cells: pd.Series[str]) -> Array:
        """Return the id that each cell is as text, or else the only one that it is loosely, or
        -1."""
        found = _places(cells, self.series)
        missing = np.flatnonzero(found < 0)
        if len(missing):
            keys = loosely(cells.iloc[missing])
            # The marker NA is not a person called Na.
            keys = keys.mask(keys.isin(TOP_MARKERS - {"0", "-1"}), "")
            alike = self._loose[_places(self._loose, keys) >= 0].drop_duplicates(keep=False)
            found[missing] = np.append(alike.index, -1)[_places(keys, alike)]
        return found

    def find_numbers(self, people: list[Any]) -> Array | None:
        """Return the ids that some integers are, without making text of them, if they all are."""
        if self._as_numbers is None or set(map(type, people)) != {int}:
            return None
        with suppress(OverflowError):
            found: Array = self._as_numbers.get_indexer(pd.Index(np.fromiter(people, np.int64)))
            if (found >= 0).all():
                return found
        return None

    @cached_property
    def _as_numbers(self) -> pd.Index[int] | None:
        integers = as_plain_numbers(self.series)
        return None if integers is None else pd.Index(integers)

    @cached_property
    def _loose(self) -> pd.Series[str]:
        return loosely(self.series)


def _places(cells: pd.Series[str], among: pd.Series[str]) -> Array:
    places = pyarrow.compute.index_in(pa.array(cells), pa.array(among))
    return np.array(places.fill_null(-1), np.int64)
