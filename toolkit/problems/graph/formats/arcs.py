"""From the rows of a table to the links of a network, in one step.

A row that goes one way gives one *arc*, and a two-way row gives two. Each arc has its own cost and
capacity, and knows the row that it came from:

    from  to  cost  reverse_cost          A → B costs 4, from row 1
    A     B   4     9                     B → A costs 9, from row 1
    B     C   2     -1                    B → C costs 2, from row 2

Where every row goes both ways alike, the two arcs are kept as one undirected link.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.files.cells import cell_text
from toolkit.model import Array, Facts
from toolkit.problems.graph.formats.costs import CAPACITY, COST, cost_column, read_costs
from toolkit.problems.graph.formats.dialects import BACKWARD, BOTH, FORWARD, UNSTATED
from toolkit.problems.graph.formats.directions import (
    SETTLE,
    require_both_ways_alike,
    rows_with_a_row_back,
    stated_ways,
)
from toolkit.problems.graph.formats.edges import Edges
from toolkit.problems.graph.formats.modes import rows_for_mode
from toolkit.problems.graph.formats.titles import CLOSED, opposite_columns, reverse_columns
from toolkit.problems.graph.formats.wanted import Wanted
from toolkit.problems.graph.links import Fare, Links
from toolkit.search.costs import COMPUTED, WHOLE, FloatUnit, Unit, as_integers, spent_exactly
from toolkit.tables.keys import name_key
from toolkit.tables.sheet import NO_VALUE, Sheet, numbered
from toolkit.tables.values.amounts import holds_amounts
from toolkit.tables.values.names import loosely
from toolkit.tables.values.numbers import read_floats, with_decimal_mark
from toolkit.tables.values.truths import TRUTHS

NEGATIVE = r"[-−][0-9., ]*[1-9].*"


def links_of(edges: Edges, wanted: Wanted) -> tuple[Links, Fare | None]:
    """Return a table's links, and what uses the budget on them."""
    table = _Table(edges, wanted)
    arcs, is_listed_both_ways = table.arcs()
    sheet, rows, is_back = arcs.sheet, arcs.rows, arcs.is_back
    assumed: Facts = {"dialect": edges.dialect.name} if edges.dialect.name else {}
    assumed |= {} if wanted.mode is None else {"mode": wanted.mode}
    links = Links(
        edges.names,
        np.where(is_back, edges.heads[rows], edges.tails[rows]),
        np.where(is_back, edges.tails[rows], edges.heads[rows]),
        directed=arcs.are_one_way and not wanted.undirected,
        is_listed_both_ways=is_listed_both_ways,
        aliases=edges.aliases,
        assumed=assumed | edges.assumed,
        rows=np.arange(len(rows)),
        file_rows=rows,
        columns={sheet.title(at): arcs.shown(at, edges.typed) for at in table.own_columns},
        are_typed=sheet.values is not None or edges.typed is not None,
        objects=edges.objects,
        zones=edges.zones,
        centroids=edges.centroids,
        read_positions=lambda: edges.positions,
        read_capacities=lambda: arcs.capacities(edges.dialect.lanes),
    )
    if table.cost is not None:
        costs, unit = read_costs(arcs.column(table.cost), 0)
        if edges.objects is None and isinstance(unit, FloatUnit):  # a file's lengths are decimals
            unit = Unit(unit.denominator)
        links = replace(links, costs=costs, unit=unit, cost_name=sheet.title(table.cost))
    return links, None if table.spent is None else _fare(arcs.column(table.spent), wanted)


def _fare(column: Sheet, wanted: Wanted) -> Fare:
    if wanted.spend is not None:
        tolls, unit = read_costs(column, 0, "Make it 0 or more.")
        if unit == COMPUTED:
            tolls, unit = as_integers([*map(spent_exactly, tolls.tolist())])
        unit = Unit(unit.denominator)
        amounts, values = np.unique(tolls, return_inverse=True)
        texts = [cell_text(unit.length(amount)) for amount in amounts.tolist()]
        return Fare(column.title(0), values, texts, amounts, unit)
    keys = loosely(column.cells[0])
    texts = column.cells[0][~keys.duplicated().to_numpy()].tolist()
    return Fare(column.title(0), numbered(keys)[0], texts, None, WHOLE)


@dataclass(frozen=True)
class _Arcs:
    """Arc `i` comes from the row `rows[i]` of the sheet. Those that go back along it come last."""

    sheet: Sheet
    rows: Array
    is_back: Array
    are_one_way: bool
    backs: dict[int, int]  # for each column that has one: that for the way back
    merged: set[int]  # those of these columns that results show by direction too

    def column(self, column: int) -> Sheet:
        """Return one column with a row for each arc, by its own direction."""
        there = self.sheet.column_alone(column)
        if len(self.rows) == len(there.cells) and not self.is_back.any():
            return there
        back = self.sheet.column_alone(self.backs.get(column, column))
        places = self.rows + self.is_back * len(there.cells)
        cells = pd.concat([there.cells, back.cells]).iloc[places]
        values = None
        if there.values is not None and back.values is not None:
            values = pd.concat([there.values, back.values]).iloc[places]
        return replace(there, cells=cells, values=values)

    def shown(self, column: int, typed: Mapping[int, Array] | None) -> object:
        """Return one of the links' own columns: its values where it has types, or else its text."""
        if typed is not None:
            return typed[column][self.rows]
        sheet, rows = self.sheet, self.rows
        if column in self.merged:
            sheet = self.column(column)
            rows = np.arange(len(rows))
            column = 0
        if sheet.values is not None:
            return sheet.values[column].to_numpy()[rows]
        return sheet.cells[column].array.take(rows)

    def capacities(self, lanes: str | None) -> Array | None:
        """Return each arc's capacity, which is NaN where it is blank, or None if none has one."""
        if (column := CAPACITY.find(self.sheet)) is None:
            return None
        capacities = read_floats(self.column(column), 0, "the capacity", blank=np.nan)
        if lanes in self.sheet.keys:
            counts = read_floats(self.column(self.sheet.keys.index(lanes)), 0, "lanes", blank=1)
            capacities *= np.where(counts == 0, 1, counts)
        return None if np.isnan(capacities).all() else capacities


class _Table:
    """A table of edges, with the columns that the question needs found in it."""

    def __init__(self, edges: Edges, wanted: Wanted) -> None:
        source = edges.sheet.source
        if wanted.directed and wanted.undirected:
            raise source.error(
                "`directed=True` and `undirected=True` contradict each other. Give one."
            )
        if wanted.spend is not None and wanted.spend_changes is not None:
            raise source.error("a graph has one budget. Give `spend=` or `spend_changes=`.")
        self.wanted, self.opposites = wanted, opposite_columns(edges.by_key)
        self.merged = _merged_columns(edges, self.opposites)
        self.edges = replace(edges, sheet=_with_titles(edges.sheet, self.merged))
        hidden = {self.opposites[at] for at in self.merged}
        self.own_columns = [at for at in edges.attributes if at not in hidden]

    @cached_property
    def spent(self) -> int | None:
        if self.wanted.spend is not None:
            return self._named(self.wanted.spend, "spend")
        if self.wanted.spend_changes is not None:
            return self._named(self.wanted.spend_changes, "spend_changes")
        return None

    @cached_property
    def cost(self) -> int | None:
        if (weight := self.wanted.weight) is not None:
            return None if str(weight).lower() == "none" else self._named(weight, "weight")
        reverses = reverse_columns(self.edges.by_key)
        candidates = [at for at in self.own_columns if at not in (self.spent, *reverses.values())]
        return cost_column(self.edges, candidates, self.opposites | reverses)

    def _named(self, name: str, option: str) -> int:
        """Find the column that an option names. One by direction may keep its ending."""
        sheet, endings = self.edges.sheet, self.edges.dialect.by_direction
        for at in self.merged:
            if endings and name_key(str(name)) == sheet.keys[at] + endings[0]:
                return at
        return sheet.column(name, option)

    @cached_property
    def figures(self) -> set[int]:
        """The columns of amounts that a question may read: costs, capacities and what is spent."""
        sheet = self.edges.sheet
        titled = {*COST.among(sheet.keys), *CAPACITY.among(sheet.keys)}
        chosen = {self.cost, self.spent if self.wanted.spend is not None else None}
        return {
            at
            for at in self.own_columns
            if at in chosen or (at in titled and holds_amounts(sheet, at))
        }

    @cached_property
    def backs(self) -> dict[int, int]:
        """The column for the way back of each that has one, and that matters."""
        sheet, reverses = self.edges.sheet, reverse_columns(self.edges.by_key)
        matter = self.figures | {self.spent}
        backs = {
            at: back for at, back in reverses.items() if at in matter and sheet.has_values(back)
        }
        if self.cost is not None and "reversecost" in sheet.keys:
            lone = sheet.keys.index("reversecost")
            if lone not in (self.cost, *reverses.values()):
                backs[self.cost] = lone
        chosen = {self.cost, self.spent, *self.merged}
        return backs | {at: back for at, back in self.opposites.items() if at in chosen}

    @cached_property
    def costs_back(self) -> dict[int, int]:
        """Those of `backs` that are costs, so that a negative one closes its way."""
        keys = self.edges.sheet.keys
        return {
            at: back for at, back in self.backs.items() if at == self.cost or COST.matches(keys[at])
        }

    def arcs(self) -> tuple[_Arcs, bool]:
        """Return the arcs, and whether they are one-way only since each has a row back."""
        backs, edges = self.backs, self.edges
        amounts = [*self.figures, *(backs[at] for at in self.figures if at in backs)]
        sheet = with_decimal_mark(edges.sheet, amounts)
        self._refuse_closed_links()
        ways, is_listed_both_ways = self._ways()
        for there, back in self.costs_back.items():
            ways = ways & (FORWARD * self._is_open(there) | BACKWARD * self._is_open(back))
        ways = ways * rows_for_mode(edges, self.wanted.mode)
        has_one_way_rows = np.isin(ways, (FORWARD, BACKWARD)).any()
        are_one_way = bool(backs or has_one_way_rows or (edges.is_matrix and self.wanted.directed))
        forward = np.flatnonzero(ways & FORWARD)
        backward = np.flatnonzero(ways & BACKWARD) if are_one_way else forward[:0]
        rows = np.append(forward, backward)
        is_back = np.arange(len(rows)) >= len(forward)
        return _Arcs(sheet, rows, is_back, are_one_way, backs, {*self.merged}), is_listed_both_ways

    def _refuse_closed_links(self) -> None:
        """Refuse a row that says that it is closed, since a route would take it all the same."""
        sheet = self.edges.sheet
        for at in self.own_columns:
            if sheet.keys and CLOSED.fullmatch(sheet.keys[at]) and at not in self.figures:
                is_closed = sheet.cells[at].str.lower().map(TRUTHS).eq(True)
                if is_closed.any():
                    raise sheet.error(
                        int(is_closed.argmax()),
                        f"this link is marked in {sheet.title(at)}, but a route may take any "
                        "link that is listed. Delete those that are closed, or rename the column.",
                    )

    def _is_open(self, column: int) -> Array:
        """Return which rows a column of costs leaves open. A one-way row that is made two-way has
        no cost of its own for the way back, and then takes that of the way there."""
        cells = self.edges.sheet.needed(column)
        is_closed = cells.str.fullmatch(NEGATIVE)
        if self.wanted.undirected:
            is_closed |= cells.isin(NO_VALUE)
        return ~is_closed.to_numpy()

    def _ways(self) -> tuple[Array, bool]:
        """Return the ways that each row goes, and whether only their rows back decided that."""
        edges, wanted, source = self.edges, self.wanted, self.edges.sheet.source
        both = np.full(len(edges.tails), BOTH, np.int8)
        if wanted.undirected and not (edges.lists_neighbours or edges.has_unordered_ends):
            return both, False
        ways = stated_ways(edges, is_settled=wanted.directed or wanted.undirected)
        if wanted.unstated is not None and not self.costs_back:
            return np.where(ways == UNSTATED, wanted.unstated, ways), False
        if edges.ways is not None:
            is_undirected = len(ways) and (ways == BOTH).all()
            if wanted.directed and is_undirected and not edges.is_matrix:
                raise source.error(
                    "the graph is undirected, and `directed=True` cannot apply. "
                    "Give a directed one, or leave that out."
                )
            if self.backs and is_undirected and edges.has_unordered_ends:
                both_ways = " and ".join(map(edges.sheet.title, min(self.backs.items())))
                raise source.error(
                    f"{both_ways} need a direction, and an undirected graph keeps the ends "
                    "of an edge in no order. Give a directed graph, with an edge for each way."
                )
            return ways, False
        if self.costs_back:  # which say more than `directed` does
            return ways & BOTH, False
        if wanted.directed:
            return np.where(ways == BACKWARD, BACKWARD, FORWARD), False
        if edges.direction_doubt and not wanted.undirected:
            raise source.error(f"{edges.direction_doubt}. If that is meant, {SETTLE}.")
        if edges.lists_neighbours:
            return self._each_link_once(ways), False
        if (ways == UNSTATED).all():
            for there, back in self.opposites.items():
                require_both_ways_alike(edges.sheet, there, back)
        if (paired := rows_with_a_row_back(edges, ways)) is None:
            return ways & BOTH, False
        ways[paired] = FORWARD
        return ways & BOTH, len(paired) == len(ways)

    def _each_link_once(self, ways: Array) -> Array:
        """Return the ways for lists of neighbours, in which a link may stand under both its nodes.
        It is kept once, unless its values differ."""
        edges = self.edges
        if not self.wanted.undirected:
            rows_with_a_row_back(edges, ways)  # which asks where only most have one
        entries = edges.sheet.cells.reset_index(drop=True).assign(
            lower=np.minimum(edges.tails, edges.heads), higher=np.maximum(edges.tails, edges.heads)
        )
        return np.where(entries.duplicated(), 0, BOTH)


def _merged_columns(edges: Edges, opposites: dict[int, int]) -> dict[int, str]:
    """Return the new title of each pair of columns that the dialect means as one."""
    if edges.dialect.by_direction is None:
        return {}
    ending = re.compile(rf"(?i)[\W_]*{edges.dialect.by_direction[0]}$")
    titles = {at: edges.sheet.title(at) for at in opposites}
    return {at: ending.sub("", title) for at, title in titles.items() if ending.search(title)}


def _with_titles(sheet: Sheet, titles: dict[int, str]) -> Sheet:
    header = sheet.header and [titles.get(at, title) for at, title in enumerate(sheet.header)]
    return replace(sheet, header=header)
