"""The columns of a table of links that a question reads."""

from typing import NamedTuple

from toolkit.problems.graph.formats.costs import CAPACITY, COST, cost_column
from toolkit.problems.graph.formats.edges import Edges
from toolkit.problems.graph.formats.titles import OPPOSITES, REVERSES
from toolkit.problems.graph.formats.wanted import Wanted
from toolkit.tables.keys import twin_columns
from toolkit.tables.sheet import Sheet
from toolkit.tables.values.amounts import holds_amounts


class LinkColumns(NamedTuple):
    cost: int | None
    spent: int | None
    backs: dict[int, int]  # for each column that is read and has one: that for the way back
    costs_back: list[tuple[int, int]]  # those that are costs, so that a negative one closes its way
    amounts: set[int]  # costs, capacities and what is spent, for both ways

    @classmethod
    def of(cls, edges: Edges, wanted: Wanted) -> "LinkColumns":
        sheet = edges.sheet
        keys = ["" if at in edges.end_columns else key for at, key in enumerate(sheet.keys)]
        pairs = dict(twin_columns(keys, REVERSES + OPPOSITES)) | edges.merged
        spent = _spent_column(sheet, wanted)
        no_costs = {spent, *(back for at, back in pairs.items() if sheet.has_values(at))}
        cost = cost_column(edges, wanted.weight, sorted({*edges.attributes} - no_costs))
        lone = keys.index("reversecost") if "reversecost" in keys else None
        if cost is not None and lone is not None and lone not in (cost, *pairs.values()):
            pairs[cost] = lone  # it has no `cost` beside it, so it goes with `length` or the like

        amounts = {at for at in COST.among(keys) + CAPACITY.among(keys) if holds_amounts(sheet, at)}
        amounts |= {at for at in (cost, spent if wanted.spend else None) if at is not None}
        read = {*amounts, spent, *edges.merged}
        backs = {at: back for at, back in pairs.items() if at in read and sheet.has_values(back)}
        return cls(
            cost,
            spent,
            backs,
            costs_back=[(at, backs[at]) for at in backs if at == cost or COST.matches(keys[at])],
            amounts=amounts | {backs[at] for at in amounts & backs.keys()},
        )


def _spent_column(sheet: Sheet, wanted: Wanted) -> int | None:
    name = wanted.spend_changes if wanted.spend is None else wanted.spend
    return (
        None if name is None else sheet.column(name, "spend" if wanted.spend else "spend_changes")
    )
