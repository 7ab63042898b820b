"""The ids of a chart, which are text. A cell may spell one differently, such as `007` for `7`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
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
from toolkit.reading.tables.values.names import normalize_names

VACANT = "(vacant) "  # before the id of a removed top, whose post stays
TOP_MARKERS = frozenset(
    ("", "-1", "(1)", "1-", "0", "-", "--", "–", "—", "null", "none", "nil", "na", "n/a", "n.a.",
     "nan", "<na>", "(null)", "(none)", "(blank)", "\\n", "x", "xx", "xxx", "no manager")
)  # fmt: skip


def is_top_marker(cells: pd.Series[str]) -> Array:
    """Return a mask of the cells that mean "no manager", such as a blank, `-1` or `none`."""
    return normalize_names(cells).isin(TOP_MARKERS).to_numpy()


def take_with_default(values: Array, indices: Array, default: int) -> Array:
    """Return `values[indices]`, with `default` wherever an index is -1, which stands for none."""
    return np.append(values, [default])[indices]


def as_list(items: object, plural_noun: str) -> list[Any]:
    """Return an iterable as a list. Refuse text, a dict and a DataFrame, which would give letters,
    keys and column names."""
    if isinstance(items, str | bytes | Mapping | pd.DataFrame) or not isinstance(items, Iterable):
        shown = repr(items) if isinstance(items, str | int) else f"a {type(items).__name__}"
        raise InputError(f"{shown} is no list of {plural_noun}. Give a list.")
    return list(items)


def as_text(people: Sequence[object]) -> pd.Series[str]:
    """Return ids or names of any type as a Series of strings."""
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
        """Return the ids whose numbers are in `kept`. `emptied` is a mask over all the ids, and
        one that it marks gets a prefix: `7` becomes `(vacant) 7`."""
        names = self.names
        return Ids(
            [VACANT + names[post] if emptied[post] else names[post] for post in kept.tolist()]
        )

    def find(self, cells: pd.Series[str]) -> Array:
        """Return the number of the id in each cell, or -1. A cell that matches no id exactly may
        match a single one loosely, as in another letter case."""
        numbers = _indices_in(cells, self.series)
        missing = np.flatnonzero(numbers < 0)
        if len(missing):
            keys = normalize_names(cells.iloc[missing])
            # The marker NA is not a person called Na.
            keys = keys.mask(keys.isin(TOP_MARKERS - {"0", "-1"}), "")
            # The wanted keys that only one id has, each indexed by that id's number.
            unambiguous = self._loose_keys[
                _indices_in(self._loose_keys, keys) >= 0
            ].drop_duplicates(keep=False)
            numbers[missing] = take_with_default(
                unambiguous.index.to_numpy(), _indices_in(keys, unambiguous), -1
            )
        return numbers

    def find_integers(self, people: list[Any]) -> Array | None:
        """Look up integers quickly, without making text of them. Return None unless all are
        integers, and all are ids."""
        if self._integer_index is None or set(map(type, people)) != {int}:
            return None
        with suppress(OverflowError):
            numbers: Array = self._integer_index.get_indexer(
                pd.Index(np.fromiter(people, np.int64))
            )
            if (numbers >= 0).all():
                return numbers
        return None

    @cached_property
    def _integer_index(self) -> pd.Index[int] | None:
        """The ids as integers, or None unless all are plain whole numbers."""
        integers = as_plain_numbers(self.series)
        return None if integers is None else pd.Index(integers)

    @cached_property
    def _loose_keys(self) -> pd.Series[str]:
        """The ids in the form in which they are matched loosely, as in any letter case."""
        return normalize_names(self.series)


def _indices_in(cells: pd.Series[str], among: pd.Series[str]) -> Array:
    """Return each cell's index in `among`, or -1 where it is not there."""
    indices = pyarrow.compute.index_in(pa.array(cells), pa.array(among))
    return np.array(indices.fill_null(-1), np.int64)
