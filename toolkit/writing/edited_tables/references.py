"""What a workbook's references become when rows of one sheet are deleted or added, as in Excel."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from toolkit.writing.edited_tables.formulas import TOKEN, area_text, corners_of, tab_of, with_area
from toolkit.writing.new_workbook import MAX_ROWS


class CannotMoveError(Exception):
    """A formula's references cannot be moved for certain. The message says why."""


class RowShift:
    """Maps row numbers and references to what they become when some rows of the sheet `tab` are
    `deleted`, or rows are `added` below the row `after`. `tabs` are all the workbook's sheets, in
    order."""

    def __init__(
        self,
        tab: str,
        tabs: Sequence[str],
        deleted: Iterable[int] = (),
        after: int = 0,
        added: int = 0,
    ) -> None:
        self.tab, self.tabs = tab.casefold(), [title.casefold() for title in tabs]
        self.deleted = sorted(deleted)
        self.after = after
        self.added = added
        self.added_rows = range(after + 1, after + 1 + added)
        self.broken = 0  # references that had nothing left to point to

    def row(self, number: int) -> int:
        """Return a row's new number. For a deleted row, that of the next one."""
        added = self.added if number > self.after else 0
        return number - bisect_left(self.deleted, number) + added

    def last_row(self, number: int, grows: bool = True) -> int:
        """Return the new number of a range's last row. If that row is deleted, the range ends at
        the remaining row above it. With `grows`, a range that ends just above the added rows
        takes them in."""
        if number >= MAX_ROWS:
            return number
        added = self.added if number > self.after or (grows and number == self.after) else 0
        return number - bisect_right(self.deleted, number) + added

    def first_remaining(self, number: int) -> int:
        """Return the first row from this one on that is not deleted, by its old number."""
        # Only for a deleted row does a range from it to itself end before it starts.
        while self.last_row(number, grows=False) < self.row(number):
            number += 1
        return number

    def area(self, area: str, own_row: int = 0) -> str | None:
        """Return where an area has moved to. Without row 3, `B2:C5` is `B2:C4`, `B4` is `B3`, and
        `B3` is None."""
        corners = corners_of(area)
        if not corners[0][1]:  # whole columns
            return area
        first, last = (int(corners[end][1].lstrip("$")) for end in (0, -1))
        if first > last:
            return self.area(":".join(reversed(area.split(":"))), own_row)
        # A running total, `B$2:B9` in row 9, ends at its own row and not at the table's end.
        is_running = last == own_row and "$" in corners[0][1] and "$" not in corners[-1][1]
        rows = self.row(first), self.last_row(last, grows=first < last and not is_running)
        if rows[1] < rows[0]:
            return None
        return ":".join(map(_with_row, corners, rows))

    def areas(self, areas: str) -> str:
        """Move each of a list of areas that are separated by spaces, and leave out those that
        are gone."""
        return " ".join(filter(None, map(self.area, areas.split())))

    def formula(self, formula: str, on_the_tab: bool, own_row: int = 0) -> str:
        """Return a formula, written without its `=`, with its references moved. `on_the_tab`
        says whether it stands on the edited sheet; if not, only references that name that sheet
        move. `own_row` is the row of its cell, or 0."""

        def moved(token: re.Match[str]) -> str:
            """Return one token of the formula. A reference to the edited sheet is moved, or
            becomes `#REF!` if its rows are gone."""
            if token["unknown"]:
                raise CannotMoveError("cannot be parsed for certain")
            if not token["area"] or not self._is_on_the_tab(token, on_the_tab):
                return token[0]
            area = area_text(token)
            # One end of a range such as D4:INDEX(...) stays in the range if its row is deleted.
            opens = formula.startswith(":", token.end())
            closes = formula.endswith(":", 0, token.start())
            if (opens or closes) and ":" not in area:
                (corner,) = corners_of(area)
                row = int(corner[1].lstrip("$"))
                new_row = self.row(row) if opens else self.last_row(row)
                new: str | None = _with_row(corner, new_row)
            else:
                new = self.area(area, own_row if on_the_tab else 0)
            if new is None:
                self.broken += 1
                return "#REF!"
            return with_area(token, new)

        return TOKEN.sub(moved, formula) if on_the_tab or "!" in formula else formula

    def _is_on_the_tab(self, reference: re.Match[str], by_default: bool) -> bool:
        """Return whether a reference points at the edited sheet. `by_default` is the answer for
        one that names no sheet. Refuse a range of sheets that includes it, such as `Jan:Mar!B2`."""
        tab = tab_of(reference["tab"]) or (self.tab if by_default else "")
        ends = [*tab.split(":"), *filter(None, [tab_of(reference["second_tab"])])]
        if len(set(ends)) > 1:
            indices = [self.tabs.index(end) for end in ends if end in self.tabs]
            if indices and self.tab in self.tabs[min(indices) : max(indices) + 1]:
                raise CannotMoveError("has a range over several sheets")
            return False
        return ends[0] == self.tab


def _with_row(corner: tuple[str, str], row: int) -> str:
    """Return a cell's name with another row, keeping any `$`: ("B", "$2") and 5 give `B$5`."""
    return f"{corner[0]}{'$' if '$' in corner[1] else ''}{row}"
