"""What a row says of its manager: their id, and maybe their name, title or email."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from toolkit.files.rewriting import NewCell
from toolkit.problems.org import columns
from toolkit.problems.org.ids import is_top_marker
from toolkit.problems.org.matching import TOP
from toolkit.problems.org.roster import Roster

EVIDENCE = 1000  # rows that show how a column is filled


class Form(NamedTuple):
    """How a cell is made from the manager's own row, such as `{} {} ({})` from three columns."""

    pattern: str
    columns: tuple[int, ...]

    def texts(self, rows: pd.DataFrame) -> list[str]:
        return [*map(self.pattern.format, *(rows[at].tolist() for at in self.columns))]


class ManagerColumn:
    """A column that may follow from who the manager is."""

    def __init__(self, roster: Roster, column: int) -> None:
        self.roster, self.column = roster, column
        self.cells = roster.sheet.cells[column]
        self.filled = np.flatnonzero((roster.managers >= 0) & (self.cells != "").to_numpy())

    @cached_property
    def follows_manager(self) -> bool:
        sheet, own = self.roster.sheet, self.roster.manager_column
        key = sheet.keys[self.column] if sheet.keys else ""
        if self.column in self.roster.id_columns or columns.ANOTHER_MANAGER.search(key):
            return self.column == own
        if not (word := columns.ABOVE.search(key)):
            return self.column == own or self._names_the_manager()
        if self.column == own or 2 * self._best_forms[0] > len(self.filled[:EVIDENCE]):
            return True
        if columns.MANAGER.fullmatch(key) and word[0] in sheet.keys[own]:
            return True
        # `Parent Department` and `People Manager` are filled for the top too.
        by_manager = self.cells.iloc[self.filled].groupby(self.roster.managers[self.filled])
        of_tops = self.cells[(self.roster.managers == TOP) & is_top_marker(sheet.cells[own])]
        return bool(by_manager.nunique().max() == 1 and is_top_marker(of_tops).all())

    @property
    def sources(self) -> set[int]:
        return {column for form in self._best_forms[1] for column in form.columns}

    def cell_for(self, manager: int) -> NewCell | None:
        """From the manager's own row, or as their reports have it; None if it cannot be known."""
        sheet, (agreeing, forms) = self.roster.sheet, self._best_forms
        if manager != TOP and 2 * agreeing > len(self.filled[:EVIDENCE]):
            row = int(self.roster.first_rows[manager])
            texts = {form.pattern.format(*sheet.cells.iloc[row, [*form.columns]]) for form in forms}
            if len(texts) == 1 and forms[0].pattern == "{}":
                return NewCell.copy(sheet, row, forms[0].columns[0])
            if len(texts) == 1:
                return NewCell.of_text(texts.pop())
        if (report := self._reports.get(manager)) is not None:
            return NewCell.copy(sheet, report, self.column)
        return None

    @cached_property
    def _reports(self) -> dict[int, int]:
        rows = self.filled[::-1]
        return dict(zip(self.roster.managers[rows].tolist(), rows.tolist(), strict=True))

    @cached_property
    def _best_forms(self) -> tuple[int, list[Form]]:
        """The forms that give the most of this column's cells, and how many they give."""
        roster, rows = self.roster, self.filled[:EVIDENCE]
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
        best = [form for form in forms if agreeing[form] == most > 0]
        keys = roster.sheet.keys or [""] * roster.sheet.width
        alike = [form for form in best if keys[self.column].endswith(keys[form.columns[0]])]
        return most, alike or best

    def _names_the_manager(self) -> bool:
        """For a column such as `Approver`: each cell is the manager's own name or email."""
        agreeing, forms = self._best_forms
        if not forms or agreeing < len(self.filled[:EVIDENCE]):
            return False
        own = pd.Series(forms[0].texts(self.roster.sheet.cells.iloc[self.roster.first_rows]))
        return own.is_unique and bool(own.str.contains(r"[^-0-9.,]").all())


def _forms(roster: Roster) -> Iterator[Form]:
    sheet = roster.sheet
    yield from (Form("{}", (at,)) for at in range(sheet.width))
    names = [Form("{}", (at,)) for at in columns.called(sheet.keys, columns.NAME)]
    for first, last in columns.full_name(sheet.keys):
        names += (full := [Form("{} {}", (first, last)), Form("{}, {}", (last, first))])
        yield from full
    for name in names:
        yield Form(name.pattern + " ({})", (*name.columns, roster.match.id_columns[0]))
