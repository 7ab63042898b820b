"""The columns of a table of links that a question reads."""

from typing import NamedTuple

from toolkit.reading.network.costs import CAPACITY, COST, cost_column
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.titles import OPPOSITES, REVERSE_COST, REVERSES
from toolkit.reading.tables.keys import twin_columns
from toolkit.reading.tables.schema import Column
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts

# With no `cost` beside it, this goes with whichever column is the cost, such as `length`.
LONE_REVERSE = Column("cost of the way back", REVERSE_COST)


class LinkColumns(NamedTuple):
    cost: int | None
    spent: int | None
    backs: dict[int, int]  # for each column that is read and has one: that for the way back
    costs_back: list[tuple[int, int]]  # those that are costs, so that a negative one closes its way
    amounts: set[int]  # costs, capacities and what is spent, for both ways

    @classmethod
    def of(cls, edges: EdgeTable, wanted: EdgeOptions) -> "LinkColumns":
        sheet = edges.sheet
        keys = ["" if at in edges.end_columns else key for at, key in enumerate(sheet.keys)]
        spent = _spent_column(sheet, wanted)
        # An empty `reverse_cost` says nothing, but `time_ab` never holds for the way back.
        pairs = {at: back for at, back in twin_columns(keys, REVERSES) if sheet.has_values(back)}
        pairs |= dict(twin_columns(keys, OPPOSITES)) | edges.merged

        no_costs = {spent, *(back for at, back in pairs.items() if sheet.has_values(at))}
        cost = cost_column(edges, wanted.weight, sorted({*edges.attributes} - no_costs))
        lone = LONE_REVERSE.find(sheet, {*edges.attributes} - no_costs - {cost})
        if cost is not None and lone is not None and sheet.has_values(lone):
            pairs.setdefault(cost, lone)

        amounts = {at for at in COST.among(keys) + CAPACITY.among(keys) if holds_amounts(sheet, at)}
        amounts |= {at for at in (cost, spent if wanted.spend else None) if at is not None}
        backs = {at: pairs[at] for at in pairs if at in {*amounts, spent, *edges.merged}}
        costs_back = [(at, backs[at]) for at in backs if at == cost or COST.matches(keys[at])]
        amounts |= {backs[at] for at in amounts & backs.keys()}
        return cls(cost, spent, backs, costs_back, amounts)


def _spent_column(sheet: Sheet, wanted: EdgeOptions) -> int | None:
    if wanted.spend is not None:
        return sheet.column(wanted.spend, "spend")
    if wanted.spend_changes is not None:
        return sheet.column(wanted.spend_changes, "spend_changes")
    return None
