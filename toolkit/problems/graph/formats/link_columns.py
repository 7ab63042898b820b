"""The columns of a table of links that a question reads."""

from typing import NamedTuple

from toolkit.problems.graph.formats.costs import CAPACITY, COST, cost_column
from toolkit.problems.graph.formats.edges import Edges
from toolkit.problems.graph.formats.titles import OPPOSITES, REVERSES
from toolkit.problems.graph.formats.wanted import Wanted
from toolkit.tables.keys import twin_columns
from toolkit.tables.values.amounts import holds_amounts


class LinkColumns(NamedTuple):
    cost: int | None
    spent: int | None
    backs: dict[int, int]  # for each column that is read and has one: that for the way back
    costs_back: list[tuple[int, int]]  # those that are costs, so that a negative one closes its way
    amounts: set[int]  # costs, capacities and what is spent, for both ways
    shown: list[int]  # in results, as the links' own

    @classmethod
    def of(cls, edges: Edges, wanted: Wanted) -> "LinkColumns":
        sheet = edges.sheet
        keys = ["" if at in edges.end_columns else key for at, key in enumerate(sheet.keys)]
        pairs = dict(twin_columns(keys, REVERSES + OPPOSITES)) | edges.merged
        spent = None
        for option in ("spend", "spend_changes"):
            if (name := getattr(wanted, option)) is not None:
                spent = sheet.column(name, option)
        no_costs = {spent, *(back for at, back in pairs.items() if sheet.has_values(at))}
        cost = cost_column(
            edges, wanted.weight, (at for at in edges.attributes if at not in no_costs)
        )
        titled = COST.among(keys) + CAPACITY.among(keys)
        amounts = {at for at in titled if holds_amounts(sheet, at)}
        amounts |= {at for at in (cost, spent if wanted.spend else None) if at is not None}
        read = {*amounts, spent, *edges.merged}
        backs = {at: back for at, back in pairs.items() if at in read and sheet.has_values(back)}
        if cost is not None and "reversecost" in keys:
            lone = keys.index("reversecost")
            if lone not in (cost, *pairs.values()):
                backs[cost] = lone
        amounts |= {backs[at] for at in amounts & backs.keys()}
        shown = [at for at in edges.attributes if at not in edges.merged.values()]
        costs_back = [(at, backs[at]) for at in backs if at == cost or COST.matches(keys[at])]
        return cls(cost, spent, backs, costs_back, amounts, shown)
