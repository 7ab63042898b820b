"""Columns to add up, such as salary: by post, by team and in all.

A post is one position in the chart, known by its number. In a job share, several rows have one
post. Amounts are added as integer `units`: 12.50 is 1250 units. The post of a removed top manager
is vacant, and counts for nothing.
"""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.model import Array, Facts
from toolkit.model.looks import WITHHELD, Totals
from toolkit.notes import note
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.safe_sums import sums_to_show
from toolkit.reading.org.titles import Names, one_or_more
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts, read_amounts
from toolkit.reading.tables.values.currencies import CODES, MONEY, SIGNS, currency_of
from toolkit.reading.tables.values.numbers import with_decimal_mark
from toolkit.results.columns import Amount
from toolkit.type_names import CellValue
from toolkit.wording import counted, readable

NAMES_CURRENCY = re.compile("(pay|salary|local)?(currency|ccy|curr)(code)?")
IN_ONE_CURRENCY = re.compile(rf"(?i)[{SIGNS}]|(?<![a-z])({'|'.join(CODES.split())})(?![a-z])")


class Sum:
    """One column's amounts, totalled for each post. All the rows of a job share count."""

    def __init__(self, roster: Roster, column: int) -> None:
        self.roster = roster
        self.column = column
        self.name = Amount(roster.sheet.title(column))
        self.amounts = read_amounts(_with_mark_of_any_money(roster.sheet, column), column)
        self._count_merged_cells_once()
        self._units_with_repeats = self.amounts.units.copy()
        self._settle_repeated_rows()
        self._require_one_currency()
        if blanks := int(self.amounts.is_blank.sum()):
            note(
                f"{roster.sheet.source.name}: {self.name} has {counted(blanks, 'blank cell')}, "
                "counted as 0."
            )

    def own_amounts(self, chart: Chart) -> Array:
        """Return each post's own amount, or None where all its rows are blank."""
        is_filled = (
            self.sum_by_group(~self.amounts.is_blank, self.roster.posts)[chart.roster_posts] > 0
        )
        values = self.amounts.as_shown(self._units_in(chart))
        return values if is_filled.all() else np.where(is_filled, values.astype(object), None)  # type: ignore[call-overload]

    def below(self, chart: Chart) -> Array:
        """Return, for each post, the sum over the people who are counted in its `total_reports`."""
        return self.amounts.as_shown(chart.sums_below(self._units_in(chart)))

    def total(self, chart: Chart) -> CellValue:
        return self.amounts.as_shown(self._units_in(chart).sum(keepdims=True)).item(0)

    def blanks(self, chart: Chart) -> int:
        """Return how many blank cells the column has among the people of this chart."""
        blanks = self.sum_by_group(self.amounts.is_blank, self.roster.posts)
        return int(blanks[chart.roster_posts][~chart.vacant].sum())

    def for_pictures(self, chart: Chart, min_group: int) -> Totals:
        """Return the sums as text for a picture. A sum is `WITHHELD` if a reader could work out
        from it the total of fewer than `min_group` posts."""
        below = self.below(chart)
        units: pd.Series[CellValue] = pd.Series(
            self._units_with_repeats, self.roster.sheet.cells.index
        )
        *is_shown, shows_total = sums_to_show(self.roster, self.column, units, min_group)

        def text(amount: CellValue) -> str:
            """Write £5 and -£5, but 5 kr. A no-break space keeps a code beside its amount."""
            digits = readable(abs(amount))
            currency = self.amounts.currency or ""
            is_sign = not currency[-1:].isalpha()
            unsigned = currency + digits if is_sign else f"{digits}\xa0{currency}"
            return f"-{unsigned}" if amount < 0 else unsigned

        return Totals(
            self.name,
            lambda post: text(below.item(post)) if is_shown[post] else WITHHELD,
            text(self.total(chart)) if shows_total else WITHHELD,
            lambda head: self.blanks(chart if head is None else chart.team_of(head)),
        )

    @staticmethod
    def sum_by_group(values: Array, groups: Array) -> Array:
        """Return each group's total, where `values[i]` belongs to the group `groups[i]`. The
        group -1 is left out: the values [5, 6, 7, 8] in the groups [0, 1, 0, -1] give [12, 6]."""
        # A spare last entry takes the rows of the group -1.
        totals = np.zeros(groups.max() + 2, np.promote_types(values.dtype, np.int64))
        np.add.at(totals, groups, values.astype(totals.dtype))
        return totals[:-1]

    def _units_in(self, chart: Chart) -> Array:
        """Return the amount of each post of `chart`, which may have only some of the file's
        posts."""
        return np.where(chart.vacant, 0, self._units_by_post[chart.roster_posts])

    @cached_property
    def _units_by_post(self) -> Array:
        return self.sum_by_group(self.amounts.units, self.roster.posts)

    def _count_merged_cells_once(self) -> None:
        """Count a merged cell once, as Excel's own sums do, though it shows in each of its rows."""
        sheet = self.roster.sheet
        first_lines = sheet.merged_cell_starts(self.column).sort_index()
        later = first_lines.index[first_lines.duplicated()]
        if len(later):
            self.amounts.units[sheet.cells.index.isin(later)] = 0
            note(
                f"{sheet.source.name}: a cell of {self.name} that is merged over several rows "
                "counts once, in its first row."
            )

    def require_merged_cells_whole(self, removed: Array) -> None:
        """Refuse to remove only some of the posts whose amount is one merged cell of a
        spreadsheet. `removed` is a mask over the posts."""
        sheet = self.roster.sheet
        first_lines = sheet.merged_cell_starts(self.column)
        rows = sheet.cells.index.get_indexer(first_lines.index)
        # Group the rows by their merged cell. A cell is split if some of its rows go and some stay.
        is_removed = pd.Series(removed[self.roster.posts[rows]]).groupby(first_lines.to_numpy())
        is_split = (is_removed.transform("nunique") > 1).to_numpy()
        if is_split.any():
            raise sheet.error(
                int(rows[is_split].min()),
                f"{self.name} is merged over several rows here, and only some are removed, so it "
                "is not clear how much goes with them. Give each row its own amount.",
            )

    def _settle_repeated_rows(self) -> None:
        """Count repeated rows as the user says, or ask. Rows with one id, one name and one amount
        are a row that was exported twice, or two halves of a post. Only the user knows which."""
        roster, units = self.roster, self.amounts.units
        if roster.repeated_rows == "each":
            return
        is_repeat = roster.repeated_rows_mask(units)
        if is_repeat.any() and roster.repeated_rows is None:
            row = int(is_repeat.argmax())
            raise roster.sheet.error(
                row,
                f"this row repeats the id {roster.ids.names[roster.posts[row]]} with the same "
                f"{self.name}. Give `repeated_rows='once'` if it is there twice by mistake, or "
                "`repeated_rows='each'` if both amounts count.",
            )
        units[is_repeat] = 0

    def _require_one_currency(self) -> None:
        """Refuse amounts in several currencies. An export often has bare amounts, and their
        currencies in another column."""
        sheet = self.roster.sheet
        if not MONEY.search(sheet.keys[self.column]) or IN_ONE_CURRENCY.search(self.name):
            return
        for column, key in enumerate(sheet.keys):
            if not NAMES_CURRENCY.fullmatch(key):
                continue
            cells = sheet.cells[column].reset_index(drop=True)
            currencies = (
                cells[(cells != "") & ~self.amounts.is_blank]
                .drop_duplicates()
                .map(currency_of)
                .drop_duplicates()
            )
            if len(currencies) > 1:
                raise sheet.error(
                    int(currencies.index[1]),
                    f"{sheet.title(column)} has {cells[currencies.index[1]]} here and "
                    f"{cells[currencies.index[0]]} above, and two currencies cannot be added. "
                    f"Convert {self.name} to one, and put that in the column's name.",
                )


def _with_mark_of_any_money(sheet: Sheet, column: int) -> Sheet:
    """Return the sheet with its decimal mark, point or comma, inferred from this column and all
    columns of money. A bonus of `12,50` shows that a salary of `61.000` is in thousands."""
    of_money = [at for at, key in enumerate(sheet.keys) if MONEY.search(key)]
    return with_decimal_mark(sheet, [column, *(at for at in of_money if holds_amounts(sheet, at))])


def read_sums(roster: Roster, names: Names) -> list[Sum]:
    """Return a `Sum` for each column that `names` asks for. One that is named twice counts once."""
    columns = (roster.sheet.column(name, "sum") for name in one_or_more(names))
    return [Sum(roster, column) for column in dict.fromkeys(columns)]


def sum_figures(sums: list[Sum], chart: Chart) -> Facts:
    """Return each column's total and count of blank cells, and its currency if it has one, as in
    `{"sums": {"pay": 900}, "blanks": {"pay": 0}}`."""
    if not sums:
        return {}
    currencies = {
        summed.name: summed.amounts.currency for summed in sums if summed.amounts.currency
    }
    figures: Facts = {
        "sums": {summed.name: summed.total(chart) for summed in sums},
        "blanks": {summed.name: summed.blanks(chart) for summed in sums},
    }
    return figures | ({"currencies": currencies} if currencies else {})
