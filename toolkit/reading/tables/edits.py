"""Changes to a table. Rows and columns are those of its `Sheet`, counted from 0."""

from dataclasses import dataclass, field
from typing import NamedTuple

from toolkit.reading.tables.sheet import Sheet
from toolkit.type_names import CellValue


class NewCell(NamedTuple):
    """A cell to write: its text, its typed value, and the (row, column) that it is a copy of."""

    text: str = ""
    value: CellValue = None
    copied_from: tuple[int, int] | None = None

    @classmethod
    def from_text(cls, text: str) -> "NewCell":
        return cls(text, text or None)

    @classmethod
    def copy(cls, sheet: Sheet, row: int, column: int) -> "NewCell":
        text = str(sheet.cells.iat[row, column])
        value = (text or None) if sheet.values is None else sheet.values.iat[row, column]
        return cls(text, value, (row, column))


@dataclass
class Edits:
    """The changes to make to a table's file: rows to drop or add, and cells to overwrite.

    `cells` has the new cells by row and then by column. `fixed` are the columns whose values must
    not change when rows move, as `=ROW()` would. The last `added` rows of the sheet are not in its
    file yet. `emptied` has, by line, the columns to empty in rows of the file that the sheet has
    left out, such as a typed total.
    """

    dropped: set[int] = field(default_factory=set)
    cells: dict[int, dict[int, NewCell]] = field(default_factory=dict)
    fixed: tuple[int, ...] = ()
    added: int = 0
    vacated: list[int] = field(default_factory=list)  # rows that stay, but lose all they held
    emptied: dict[int, list[int]] = field(default_factory=dict)

    def new_rows(self, sheet: Sheet) -> dict[int, dict[int, NewCell]]:
        """Return the cells of the rows that must be appended to the file, by row and then by
        column. They are the sheet's last `added` rows, less those dropped, with any edits
        applied."""
        rows = range(len(sheet.cells) - self.added, len(sheet.cells))
        return {
            row: {column: NewCell.copy(sheet, row, column) for column in range(sheet.width)}
            | self.cells.get(row, {})
            for row in rows
            if row not in self.dropped
        }
