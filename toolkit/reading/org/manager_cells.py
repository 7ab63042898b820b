"""What a row says of its manager: their id, and maybe their name, title or email.

A post is one position in the chart, known by its number. In a job share, several rows have one
post. A top is a post with no manager. A column's key is its title in lower case, without spaces or
punctuation.
"""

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

SAMPLE_ROWS = 1000  # enough to show how a column is filled
# Words in the title of a column.
ANOTHER_MANAGER = re.compile(
    "dotted|matrix|second|functional|project|hiring|skip|previous|former|^(old|new|is|has)"
)
LEADER = re.compile("approver|lead|^n1")
OPINION = re.compile("comment|rating|note|score|approval|feedback|review|since|date")
HIERARCHY = re.compile(f"{titles.ABOVE.pattern}|management|reports|chain|hierarchy")


class CellTemplate(NamedTuple):
    """How a cell is made from the manager's row, such as `{} {} ({})` filled with their first name,
    last name and id."""

    pattern: str
    columns: tuple[int, ...]

    def texts(self, rows: pd.DataFrame) -> list[str]:
        """Return the pattern filled in from each of these rows."""
        return [*map(self.pattern.format, *(rows[column].tolist() for column in self.columns))]


class ManagerColumn:
    """Any column of a chart, examined for whether it describes each person's manager, as `Manager
    Email` does. Such a column must be rewritten when someone moves."""

    def __init__(self, roster: Roster, column: int) -> None:
        self.roster = roster
        self.column = column
        self.cells = roster.sheet.cells[column]
        self.filled_rows = np.flatnonzero((roster.managers >= 0) & (self.cells != "").to_numpy())

    @cached_property
    def follows_manager(self) -> bool:
        """Whether the column describes each person's manager, so that its cell must change when
        the person moves. `Manager Email` does, and `Dotted-line Manager` does not."""
        roster, sheet = self.roster, self.roster.sheet
        manager_column = roster.manager_column
        if self.column == manager_column:
            return True
        if self.column in roster.id_columns or not sheet.header:
            return False
        key = sheet.keys[self.column]
        if ANOTHER_MANAGER.search(key):
            # A title such as `Skip-level Manager` means someone else. It counts only if its cells
            # copy the manager column of the manager's row, and so name the manager's manager.
            return self._fits_a_template and self.source_columns == {manager_column}
        manager_word = titles.ABOVE.search(key)  # such as "manager" or "supervisor"
        if not manager_word:
            # The title must then begin as the manager column's does, as `Coach Email` beside
            # `Coach ID`, or have a word such as "lead".
            is_related = key[:5] == sheet.keys[manager_column][:5] or LEADER.search(key)
            return bool(is_related) and self._fits_a_template
        # A usual title with the manager column's own word, as `Boss Name` beside `Boss ID`, counts
        # whatever the cells hold.
        if self._fits_a_template or (
            titles.MANAGER.matches(key) and manager_word[0] in sheet.keys[manager_column]
        ):
            return True
        # What a manager said of someone, as in `Manager Rating`, is no fact about the manager.
        return self._has_one_value_per_manager() and not OPINION.search(key)

    def _has_one_value_per_manager(self) -> bool:
        """Return whether each manager's reports all have the same cell, and the tops have none.
        `Parent Department` and `People Manager` fail, since they are filled for the top too."""
        roster, sheet = self.roster, self.roster.sheet
        has_manager = roster.managers >= 0
        is_same_within_teams = (
            self.cells[has_manager].groupby(roster.managers[has_manager]).nunique().max() == 1
        )
        cells_of_tops = self.cells[~has_manager & is_top_marker(sheet.cells[roster.manager_column])]
        return bool(is_same_within_teams and is_top_marker(cells_of_tops).all())

    @property
    def may_be_out_of_date(self) -> bool:
        """Whether the title speaks of the hierarchy, so that a move may make the cells wrong even
        if they cannot be rewritten."""
        key = self.roster.sheet.keys[self.column]
        return bool(len(self.filled_rows) and HIERARCHY.search(key) and not OPINION.search(key))

    @property
    def _fits_a_template(self) -> bool:
        """Whether most of the cells can be made from the manager's own row."""
        agreeing, _ = self._best_templates
        return 2 * agreeing > min(len(self.filled_rows), SAMPLE_ROWS)

    @property
    def source_columns(self) -> set[int]:
        """The columns of the manager's row from which the cells are made, such as `Email` for
        `Manager Email`."""
        return {column for template in self._best_templates[1] for column in template.columns}

    def cell_for(self, manager: int) -> NewCell | None:
        """Return this column's cell for a new report of `manager`. It is made from the manager's
        row, or copied from another report. Return None if it cannot be known."""
        sheet = self.roster.sheet
        _, templates = self._best_templates
        if manager != TOP and self._fits_a_template:
            row = int(self.roster.first_rows[manager])
            texts = {
                template.pattern.format(*sheet.cells.iloc[row, [*template.columns]])
                for template in templates
            }
            if len(texts) == 1 and templates[0].pattern == "{}":  # a copy keeps its type and format
                return NewCell.copy(sheet, row, templates[0].columns[0])
            if len(texts) == 1:
                return NewCell.from_text(texts.pop())
        if (report := self._first_report_rows.get(manager)) is not None:
            return NewCell.copy(sheet, report, self.column)
        return None

    def repeats_manager(self, posts: Array) -> Array:
        """Return, for each post, whether its cell says no more than its manager's own row does.
        Where no other column holds what this one does, its title decides."""
        roster = self.roster
        _, templates = self._best_templates
        if not self._fits_a_template:
            return np.full(len(posts), bool(titles.MANAGER.matches(roster.sheet.keys[self.column])))
        managers = roster.sheet.cells.iloc[roster.first_rows[roster.parents[posts]]]
        written = self.cells.iloc[roster.first_rows[posts]].str.casefold().to_numpy(object)
        expected = [
            [text.casefold() for text in template.texts(managers)] for template in templates
        ]
        # `expected` has a row for each template, and a column for each post. Any template may fit.
        repeats: Array = (written == np.array(expected, object)).any(axis=0)
        repeats[roster.parents[posts] == TOP] = False
        return repeats

    @cached_property
    def _first_report_rows(self) -> dict[int, int]:
        """For each manager, the first row of a direct report whose cell in this column is
        filled."""
        rows = self.filled_rows[::-1]  # backwards, so that the first row wins
        return dict(zip(self.roster.managers[rows].tolist(), rows.tolist(), strict=True))

    @cached_property
    def _best_templates(self) -> tuple[int, list[CellTemplate]]:
        """How many sampled cells the best templates reproduce, and those templates. Of equally good
        ones, `Manager Email` prefers the one that reads `Email`."""
        roster = self.roster
        rows = self.filled_rows[:SAMPLE_ROWS]
        written = self.cells.iloc[rows].str.casefold().tolist()
        managers = roster.sheet.cells.iloc[roster.first_rows[roster.managers[rows]]]
        templates = [
            template
            for template in _candidate_templates(roster)
            if self.column not in template.columns
        ]
        # A cell of the manager column itself must contain the id.
        if self.column == roster.manager_column:
            templates = [
                template
                for template in templates
                if {*roster.match.id_columns} <= {*template.columns}
            ]
        agreeing = {
            template: sum(map(str.__eq__, written, map(str.casefold, template.texts(managers))))
            for template in templates
        }
        most = max(agreeing.values(), default=0)
        best = [template for template in templates if most > 0 and agreeing[template] == most]
        keys = roster.sheet.keys
        with_like_title = [
            template for template in best if keys[self.column].endswith(keys[template.columns[0]])
        ]
        return most, with_like_title or best


def _candidate_templates(roster: Roster) -> Iterator[CellTemplate]:
    """Yield the ways in which a cell might be made from the manager's row: a copy of any one
    cell, `Ada Stone`, `Stone, Ada`, and a name with its id, as in `Ada Stone (17)` or `17 - Ada
    Stone`."""
    sheet = roster.sheet
    yield from (CellTemplate("{}", (column,)) for column in range(sheet.width))
    names = [CellTemplate("{}", (column,)) for column in titles.NAME.matching_columns(sheet.keys)]
    for first, last in titles.full_name_columns(sheet.keys):
        full = [CellTemplate("{} {}", (first, last)), CellTemplate("{}, {}", (last, first))]
        names += full
        yield from full
    for name in names:
        id = roster.match.id_columns[0]
        yield CellTemplate(name.pattern + " ({})", (*name.columns, id))
        yield CellTemplate("{} - " + name.pattern, (id, *name.columns))
