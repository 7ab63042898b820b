"""The columns of a table of links that a question reads."""

from typing import NamedTuple

from toolkit.reading.network.costs import CAPACITY, COST, cost_column
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.titles import OPPOSITES, REVERSE_COST, REVERSES
from toolkit.reading.tables.keys import paired_columns
from toolkit.reading.tables.schema import Column
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts

# With no `cost` beside it, this goes with whichever column is the cost, such as `length`.
LONE_REVERSE = Column("cost of the way back", REVERSE_COST)


class LinkColumns(NamedTuple):
    """The indexes of the columns that hold a table's costs, capacities and amounts spent."""

    cost: int | None
    spent: int | None
    reverse_columns: dict[int, int]  # such as `reverse_cost` for `cost`
    reverse_costs: list[tuple[int, int]]  # the pairs of those that are costs
    amounts: set[int]  # costs, capacities and what is spent, for both ways

    @classmethod
    def choose(cls, edges: EdgeTable, edge_options: EdgeOptions) -> "LinkColumns":
        """Decide which columns hold the cost and the amount spent, and which hold their values
        for the way back.

        For `from, to, cost, reverse_cost`, the cost is column 2, `reverse_columns` is `{2: 3}`,
        and `amounts` is `{2, 3}`.
        """
        sheet = edges.sheet
        # The titles in normalized form. Those of the two ends are blanked, so they match nothing.
        keys = ["" if column in edges.end_columns else key for column, key in enumerate(sheet.keys)]
        spent = _spent_column(sheet, edge_options)

        # Map each column to the one for its way back. An empty `reverse_cost` is ignored, so that
        # `cost` holds both ways. An empty `time_ba` is not, since `time_ab` is for one way only.
        way_back = {
            column: back
            for column, back in paired_columns(keys, REVERSES)
            if sheet.has_values(back)
        }
        way_back |= dict(paired_columns(keys, OPPOSITES)) | edges.merged

        # Choose the cost, which is not what is spent, nor the way back of a filled column. A
        # `reverse_cost` with no `cost` beside it is the way back of whichever is chosen.
        not_costs = {
            spent,
            *(back for column, back in way_back.items() if sheet.has_values(column)),
        }
        cost = cost_column(edges, edge_options.weight, sorted({*edges.attributes} - not_costs))
        lone_reverse = LONE_REVERSE.find(sheet, {*edges.attributes} - not_costs - {cost})
        if cost is not None and lone_reverse is not None and sheet.has_values(lone_reverse):
            way_back.setdefault(cost, lone_reverse)

        # Collect the columns of numbers: those titled as costs or capacities, and those chosen.
        amounts = {
            column
            for column in COST.matching_columns(keys) + CAPACITY.matching_columns(keys)
            if holds_amounts(sheet, column)
        }
        amounts |= {
            column for column in (cost, spent if edge_options.spend else None) if column is not None
        }
        # Keep the ways back of only those columns that will be read.
        reverse_columns = {
            column: way_back[column]
            for column in way_back
            if column in {*amounts, spent, *edges.merged}
        }
        reverse_costs = [
            (column, reverse_columns[column])
            for column in reverse_columns
            if column == cost or COST.matches(keys[column])
        ]
        amounts |= {reverse_columns[column] for column in amounts & reverse_columns.keys()}
        return cls(cost, spent, reverse_columns, reverse_costs, amounts)


def _spent_column(sheet: Sheet, edge_options: EdgeOptions) -> int | None:
    """Return the column that uses up the budget, if `spend=` or `spend_changes=` names one."""
    if edge_options.spend is not None:
        return sheet.column(edge_options.spend, "spend")
    if edge_options.spend_changes is not None:
        return sheet.column(edge_options.spend_changes, "spend_changes")
    return None
