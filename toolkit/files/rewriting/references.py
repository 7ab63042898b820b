"""What a workbook's references become when rows of one sheet are deleted or added, as in Excel."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from openpyxl.formula.tokenizer import Token, Tokenizer

from toolkit.files.new_workbook import MAX_ROWS

CORNER = r"(\$?[A-Z]{0,3}\$?)([0-9]+)"
AREA = re.compile(f"{CORNER}(?::{CORNER})?")


class Shift:
    """Rows are `added` below the row `after`. A range of rows that ends there grows with them."""

    def __init__(
        self, tab: str, deleted: Iterable[int] = (), after: int = 0, added: int = 0
    ) -> None:
        self.tab, self.deleted, self.after, self.added = tab, sorted(deleted), after, added
        self.broken = 0  # references that had nothing left to point to

    def row(self, number: int) -> int:
        return (
            number - bisect_left(self.deleted, number) + (self.added if number > self.after else 0)
        )

    def area(self, area: str) -> str | None:
        """Without row 3, `B2:C5` is `B2:C4`, `B4` is `B3`, and `B3` is None."""
        if not (found := AREA.fullmatch(area)):
            return area
        first, last = self.row(int(found[2])), int(found[4] or found[2])
        if last < MAX_ROWS:
            grows = last > self.after or (last == self.after and int(found[2]) < last)
            last += (self.added if grows else 0) - bisect_right(self.deleted, last)
        if last < first:
            return None
        return f"{found[1]}{first}:{found[3]}{last}" if found[4] else f"{found[1]}{first}"

    def areas(self, areas: str) -> str:
        return " ".join(filter(None, map(self.area, areas.split())))

    def formula(self, formula: str, on_the_tab: bool) -> str:
        """A formula without its `=`. Elsewhere, only references that name the sheet change."""
        if not (on_the_tab or "!" in formula):
            return formula
        tokens = Tokenizer("=" + formula)
        for token in tokens.items:
            if token.subtype == Token.RANGE:
                tab, area = tab_and_area(token.value)
                if tab.casefold() == self.tab.casefold() if tab else on_the_tab:
                    moved = self.area(area)
                    self.broken += moved is None
                    token.value = token.value.removesuffix(area) + moved if moved else "#REF!"
        return "".join(token.value for token in tokens.items)


def tab_and_area(reference: str) -> tuple[str, str]:
    """`'Ann''s team'!B2` is on the sheet `Ann's team`. A plain `B2` names no sheet."""
    tab, _, area = reference.rpartition("!")
    return (tab[1:-1].replace("''", "'") if tab.startswith("'") else tab), area
