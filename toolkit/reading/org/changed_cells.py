"""Whether a person's cell differs between two charts in what it says, and not just in its form.

The `old` and `new` columns pair element by element: row i of both is the same post. Each test takes
`rows`, an array of indexes, and returns a boolean for each of them.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.reading.org.manager_cells import ManagerColumn
from toolkit.reading.org.people import SHARED
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.values.amounts import read_amounts
from toolkit.reading.tables.values.currencies import currency_of
from toolkit.reading.tables.values.dates import date_readings

SHORT_NUMBER = r"[0-9]{0,7}(\.[0-9]+)?"


class ComparedColumn:
    """One column of a chart, for the posts that both charts have."""

    def __init__(self, roster: Roster, column: int, posts: Array) -> None:
        self.roster = roster
        self.column = column
        self.posts = posts
        self.texts = self._for_posts(roster.sheet.checked_cells(column))

    def texts_or_null(self, rows: Array) -> pd.api.extensions.ExtensionArray:
        """Return the cells at these indexes, with a null for each blank one."""
        texts = self.texts.iloc[rows]
        return texts.mask(texts == "").array

    def canonical_amounts(self) -> tuple[pd.Series[str], str | None]:
        """Return the amounts in one spelling for each value, and their currency. Both `1,500` and
        `1500.00` become `15e2`."""
        amounts = read_amounts(self.roster.sheet, self.column)
        digits = pd.Series(amounts.units).astype("str")
        significant = digits.str.rstrip("0")
        exponents = (digits.str.len() - significant.str.len() - amounts.places).astype("str")
        texts = (
            (significant + "e" + exponents).mask(significant == "", "0").mask(amounts.is_blank, "")
        )
        return self._for_posts(texts), amounts.currency

    def _for_posts(self, cells: pd.Series[str]) -> pd.Series[str]:
        """Turn a cell for each row of the file into a cell for each of `self.posts`."""
        return self.roster.people.by_post(cells).iloc[self.posts].reset_index(drop=True)


def has_changed(old: ComparedColumn, new: ComparedColumn, has_moved: Array) -> Array:
    """Return, for each post, whether its cell has changed. Cells whose texts differ are
    unchanged if any of four tests finds that they mean the same. `has_moved` marks the posts
    with a new manager."""
    differs: Array = (old.texts != new.texts).to_numpy().copy()
    follow_manager = partial(_only_repeat_the_manager, has_moved=has_moved)
    for are_same in (_same_words, _same_amounts, _same_dates, follow_manager):
        rows = np.flatnonzero(differs)
        if len(rows):
            differs[rows] = ~are_same(old, new, rows)
    return differs


def _same_words(old: ComparedColumn, new: ComparedColumn, rows: Array) -> Array:
    """Return which cells have the same text, but for spacing and the like."""
    same: Array = _canonical(old.texts.iloc[rows]) == _canonical(new.texts.iloc[rows])
    return same


def _same_amounts(old: ComparedColumn, new: ComparedColumn, rows: Array) -> Array:
    """Return which cells hold the same amount, as `1,500` and `1500.00` do. None do if a column
    cannot be read as amounts, or if the two name different currencies."""
    with suppress(InputError):
        earlier, old_currency = old.canonical_amounts()
        later, new_currency = new.canonical_amounts()
        if (
            len({currency_of(currency) for currency in (old_currency, new_currency) if currency})
            < 2
        ):
            same: Array = _canonical(earlier.iloc[rows]) == _canonical(later.iloc[rows])
            return same
    return np.zeros(len(rows), bool)


def _same_dates(old: ComparedColumn, new: ComparedColumn, rows: Array) -> Array:
    """Return which cells hold the same date. Where a column fits several date formats, take the
    pair of formats under which most dates agree."""
    same = np.zeros(len(old.texts), bool)
    # Two amounts could pass for serial numbers of one second. Amounts were compared already.
    if all(cells.texts.iloc[rows].str.fullmatch(SHORT_NUMBER).all() for cells in (old, new)):
        return same[rows]
    earlier, later = date_readings(old.texts), date_readings(new.texts)
    pairs = list(product(earlier, later))
    # 03/04 and 04/03 are two dates, unless the cells prove that the files differ in their order.
    if earlier.keys() == later.keys():
        pairs = [(date_format, date_format) for date_format in earlier]
    for old_format, new_format in pairs:
        same = max(same, (earlier[old_format] == later[new_format]).to_numpy(), key=np.sum)
    return same[rows]


def _only_repeat_the_manager(
    old: ComparedColumn, new: ComparedColumn, rows: Array, has_moved: Array
) -> Array:
    """Return which changed cells say nothing new. A column such as the manager's name changes
    whenever the person moves, or the manager's own row changes."""
    sides = [(ManagerColumn(cells.roster, cells.column), cells) for cells in (old, new)]
    if not all(column.follows_manager for column, _ in sides):
        return np.zeros(len(rows), bool)
    repeats = [column.repeats_manager(cells.posts[rows]) for column, cells in sides]
    return has_moved[rows] | (repeats[0] & repeats[1])


def _canonical(texts: pd.Series[str]) -> Array:
    """Return cells in a canonical form, for comparison. Job sharers may be listed either way round,
    and a truth value in any letter case."""
    texts = texts.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    texts = texts.mask(texts.str.fullmatch("(?i)true|false"), texts.str.lower())
    shared = texts.str.contains(SHARED, regex=False)
    if shared.any():
        texts = texts.mask(
            shared, texts[shared].map(lambda text: SHARED.join(sorted(text.split(SHARED))))
        )
    return texts.to_numpy(object)
