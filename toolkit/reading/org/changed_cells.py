"""Whether a person's cell differs between two charts in what it says, and not just in its form."""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.reading.org.manager_cells import ManagerColumn
from toolkit.reading.org.people import SHARED
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.values.amounts import read_amounts
from toolkit.reading.tables.values.currencies import currency_of
from toolkit.reading.tables.values.dates import ways_to_read_dates

SHORT_NUMBER = r"[0-9]{0,7}(\.[0-9]+)?"


class Cells:
    """One column of a chart, for the posts that both charts have."""

    def __init__(self, roster: Roster, column: int, posts: Array) -> None:
        self.roster = roster
        self.column = column
        self.posts = posts
        self.texts = self._of_posts(roster.sheet.needed(column))

    def shown(self, rows: Array) -> Any:
        texts = self.texts.iloc[rows]
        return texts.mask(texts == "").array

    def numbers(self) -> tuple[pd.Series[str], str | None]:
        """Return the amounts in one spelling for each value, and their currency."""
        amounts = read_amounts(self.roster.sheet, self.column)
        digits = pd.Series(amounts.units).astype("str")
        bare = digits.str.rstrip("0")
        powers = (digits.str.len() - bare.str.len() - amounts.places).astype("str")
        texts = (bare + "e" + powers).mask(bare == "", "0").mask(amounts.is_blank, "")
        return self._of_posts(texts), amounts.currency

    def _of_posts(self, cells: pd.Series[str]) -> pd.Series[str]:
        return self.roster.people.by_post(cells).iloc[self.posts].reset_index(drop=True)


def changed(old: Cells, new: Cells, has_moved: Array) -> Array:
    """Return, for each post, whether its cell has changed."""
    differs: Array = (old.texts != new.texts).to_numpy().copy()
    for are_same in (_same_words, _same_amounts, _same_dates):
        rows = np.flatnonzero(differs)
        if len(rows):
            differs[rows] = ~are_same(old, new, rows)
    rows = np.flatnonzero(differs)
    if len(rows):
        differs[rows] = ~_only_repeat_the_manager(old, new, rows, has_moved[rows])
    return differs


def _same_words(old: Cells, new: Cells, rows: Array) -> Array:
    same: Array = _in_any_order(old.texts.iloc[rows]) == _in_any_order(new.texts.iloc[rows])
    return same


def _same_amounts(old: Cells, new: Cells, rows: Array) -> Array:
    with suppress(InputError):
        earlier, old_currency = old.numbers()
        later, new_currency = new.numbers()
        if len({currency_of(each) for each in (old_currency, new_currency) if each}) < 2:
            same: Array = _in_any_order(earlier.iloc[rows]) == _in_any_order(later.iloc[rows])
            return same
    return np.zeros(len(rows), bool)


def _same_dates(old: Cells, new: Cells, rows: Array) -> Array:
    """Return which cells hold the same date. Where a column can be read in several ways, take those
    under which most dates agree."""
    same = np.zeros(len(old.texts), bool)
    # Two amounts could pass for serial numbers of one second. Amounts were compared already.
    if all(each.texts.iloc[rows].str.fullmatch(SHORT_NUMBER).all() for each in (old, new)):
        return same[rows]
    earlier, later = ways_to_read_dates(old.texts), ways_to_read_dates(new.texts)
    pairs = list(product(earlier, later))
    # 03/04 and 04/03 are two dates, unless the cells prove that the files differ in their order.
    if earlier.keys() == later.keys():
        pairs = [(way, way) for way in earlier]
    for one, other in pairs:
        same = max(same, (earlier[one] == later[other]).to_numpy(), key=np.sum)
    return same[rows]


def _only_repeat_the_manager(old: Cells, new: Cells, rows: Array, has_moved: Array) -> Array:
    """Find the changes that say nothing new. A column such as the manager's name changes with a
    move, or with the manager's own row."""
    sides = [(ManagerColumn(each.roster, each.column), each) for each in (old, new)]
    if not all(column.follows_manager for column, _ in sides):
        return np.zeros(len(rows), bool)
    repeats = [column.repeats_manager(cells.posts[rows]) for column, cells in sides]
    only_repeat: Array = has_moved | (repeats[0] & repeats[1])
    return only_repeat


def _in_any_order(texts: pd.Series[str]) -> Array:
    """Return cells in a form to compare. Job sharers may be listed either way round, and a truth
    value in any letter case."""
    texts = texts.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    texts = texts.mask(texts.str.fullmatch("(?i)true|false"), texts.str.lower())
    shared = texts.str.contains(SHARED, regex=False)
    if shared.any():
        texts = texts.mask(
            shared, texts[shared].map(lambda text: SHARED.join(sorted(text.split(SHARED))))
        )
    return texts.to_numpy(object)
