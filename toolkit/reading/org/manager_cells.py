"""What a row says of its manager: their id, and maybe their name, title or email."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from toolkit.model import Array
from toolkit.reading.org import titles
from toolkit.reading.org.ids import is_top_marker
from toolkit.reading.org.matching import TOP
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.edits import NewCell

EVIDENCE = 1000  # rows that show how a column is filled
ANOTHER_MANAGER = re.compile(
    "dotted|matrix|second|functional|project|hiring|skip|previous|former|^(old|new|is|has)"
)
LEADER = re.compile("approver|lead|^n1")
OPINION = re.compile("comment|rating|note|score|approval|feedback|review|since|date")
HIERARCHY = re.compile(f"{titles.ABOVE.pattern}|management|reports|chain|hierarchy")


class Form(NamedTuple):
    """How a cell is made from the manager's own row, such as `{} {} ({})` from three columns."""

    pattern: str
    columns: tuple[int, ...]

    def texts(self, rows: pd.DataFrame) -> list[str]:
        return [*map(self.pattern.format, *(rows[at].tolist() for at in self.columns))]


class ManagerColumn:
    """A column that may follow from who the manager is."""

    def __init__(self, roster: Roster, column: int) -> None:
        self.roster = roster
        self.column = column
        self.cells = roster.sheet.cells[column]
        self.filled = np.flatnonzero((roster.managers >= 0) & (self.cells != "").to_numpy())

    @cached_property
    def follows_manager(self) -> bool:
        roster = self.roster
        own = self.roster.manager_column
        sheet = roster.sheet
        if self.column == own or self.column in roster.id_columns or not sheet.header:
            return self.column == own
        key = sheet.keys[self.column]
        is_explained = self._is_explained
        if ANOTHER_MANAGER.search(key):
            return is_explained and self.sources == {own}  # the manager's manager
        word = titles.ABOVE.search(key)
        if not word:
            shares_name = key[:5] == sheet.keys[own][:5] or LEADER.search(key)
            return bool(shares_name) and is_explained
        if is_explained or (titles.MANAGER.matches(key) and word[0] in sheet.keys[own]):
            return True
        # What a manager said of someone is no fact about the manager. And `Parent Department`
        # and `People Manager` are filled for the top too.
        staffed = roster.managers >= 0
        is_shared = self.cells[staffed].groupby(roster.managers[staffed]).nunique().max() == 1
        of_tops = self.cells[~staffed & is_top_marker(sheet.cells[own])]
        return bool(is_shared and is_top_marker(of_tops).all() and not OPINION.search(key))

    @property
    def may_be_out_of_date(self) -> bool:
        """For a column that does not follow: whether it speaks of the hierarchy all the same."""
        key = self.roster.sheet.keys[self.column]
        return bool(len(self.filled) and HIERARCHY.search(key) and not OPINION.search(key))

    @property
    def _is_explained(self) -> bool:
        """Whether most of the cells can be made from the manager's own row."""
        agreeing, _ = self._best_forms
        return 2 * agreeing > min(len(self.filled), EVIDENCE)

    @property
    def sources(self) -> set[int]:
        return {column for form in self._best_forms[1] for column in form.columns}

    def cell_for(self, manager: int) -> NewCell | None:
        """Return a cell from the manager's own row, or as their reports have it. Return None if it
        cannot be known."""
        sheet = self.roster.sheet
        _, forms = self._best_forms
        if manager != TOP and self._is_explained:
            row = int(self.roster.first_rows[manager])
            texts = {form.pattern.format(*sheet.cells.iloc[row, [*form.columns]]) for form in forms}
            if len(texts) == 1 and forms[0].pattern == "{}":
                return NewCell.copy(sheet, row, forms[0].columns[0])
            if len(texts) == 1:
                return NewCell.of_text(texts.pop())
        if (report := self._reports.get(manager)) is not None:
            return NewCell.copy(sheet, report, self.column)
        return None

    def repeats_manager(self, posts: Array) -> Array:
        """Return, for each post, whether its cell says no more than its manager's own row does.
        Where no other column holds what this one does, its title decides."""
        roster = self.roster
        _, forms = self._best_forms
        if not self._is_explained:
            key = roster.sheet.keys[self.column]
            return np.full(len(posts), bool(titles.MANAGER.matches(key)))
        managers = roster.sheet.cells.iloc[roster.first_rows[roster.parents[posts]]]
        written = self.cells.iloc[roster.first_rows[posts]].str.casefold().to_numpy(object)
        expected = [[text.casefold() for text in form.texts(managers)] for form in forms]
        repeats: Array = (written == np.array(expected, object)).any(axis=0)
        repeats[roster.parents[posts] == TOP] = False
        return repeats

    @cached_property
    def _reports(self) -> dict[int, int]:
        rows = self.filled[::-1]
        return dict(zip(self.roster.managers[rows].tolist(), rows.tolist(), strict=True))

    @cached_property
    def _best_forms(self) -> tuple[int, list[Form]]:
        """The forms that give the most of this column's cells, and how many they give."""
        roster = self.roster
        rows = self.filled[:EVIDENCE]
        written = self.cells.iloc[rows].str.casefold().tolist()
        managers = roster.sheet.cells.iloc[roster.first_rows[roster.managers[rows]]]
        forms = [form for form in _forms(roster) if self.column not in form.columns]
        if self.column == roster.manager_column:
            forms = [form for form in forms if {*roster.match.id_columns} <= {*form.columns}]
        agreeing = {
            form: sum(map(str.__eq__, written, map(str.casefold, form.texts(managers))))
            for form in forms
        }
        most = max(agreeing.values(), default=0)
        best = [form for form in forms if most > 0 and agreeing[form] == most]
        keys = roster.sheet.keys
        alike = [form for form in best if keys[self.column].endswith(keys[form.columns[0]])]
        return most, alike or best


def _forms(roster: Roster) -> Iterator[Form]:
    sheet = roster.sheet
    yield from (Form("{}", (at,)) for at in range(sheet.width))
    names = [Form("{}", (at,)) for at in titles.NAME.among(sheet.keys)]
    for first, last in titles.full_name(sheet.keys):
        full = [Form("{} {}", (first, last)), Form("{}, {}", (last, first))]
        names += full
        yield from full
    for name in names:
        id = roster.match.id_columns[0]
        yield Form(name.pattern + " ({})", (*name.columns, id))
        yield Form("{} - " + name.pattern, (id, *name.columns))
