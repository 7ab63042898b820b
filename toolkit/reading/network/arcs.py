"""From the rows of a table to the links of a network, in one step.

A row that goes one way gives one *arc*, and a two-way row gives two. Each arc has its own cost and
capacity, and knows the row that it came from:

    from  to  cost  reverse_cost          A → B costs 4, from row 1
    A     B   4     9                     B → A costs 9, from row 1
    B     C   2     -1                    B → C costs 2, from row 2

Where every row goes both ways alike, the two arcs are kept as one undirected link.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.problems.network.links import Links, SpentColumn
from toolkit.reading.network.costs import (
    infinite_costs,
    read_capacities,
    read_costs,
    read_fractions,
)
from toolkit.reading.network.dialects import BACKWARD, FORWARD
from toolkit.reading.network.directions import ways_of
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.exports import with_zones_joined
from toolkit.reading.network.formats.adjacency_lists import each_link_once
from toolkit.reading.network.link_columns import LinkColumns
from toolkit.reading.network.modes import rows_for_mode
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.zones import with_connected_zones
from toolkit.reading.option_types import OptionValues
from toolkit.reading.tables.sheet import Sheet, numbered
from toolkit.reading.tables.values.names import loosely
from toolkit.reading.tables.values.numbers import with_decimal_mark
from toolkit.results.cells import cell_text
from toolkit.search.amounts import least_amount, unit_of_totals
from toolkit.search.costs import WHOLE, FloatUnit, Unit, as_integers


def links_of(edges: EdgeTable, wanted: EdgeOptions) -> tuple[Links, SpentColumn | None]:
    """Return a table's links, and what uses the budget on them."""
    # First choose what the columns are for, and which ways each row goes.
    edges = with_zones_joined(with_connected_zones(edges))
    columns = LinkColumns.of(edges, wanted)
    ways, is_listed_both_ways = ways_of(edges, wanted, columns)
    if edges.lists_neighbours:
        ways, is_listed_both_ways = each_link_once(edges, ways, is_listed_both_ways)
    arcs = _Arcs.of(edges, wanted, columns, ways * rows_for_mode(edges, wanted.mode))
    choices = _choices(edges, wanted, columns, arcs)

    # Then parse the values, with nothing left to choose.
    if columns.cost is not None:
        arcs = arcs.without(infinite_costs(arcs.column(columns.cost)))
    sheet, rows, is_back = arcs.sheet, arcs.rows, arcs.is_back
    own_columns = [at for at in edges.attributes if at not in edges.merged.values()]
    links = Links(
        edges.names,
        np.where(is_back, edges.heads[rows], edges.tails[rows]),
        np.where(is_back, edges.tails[rows], edges.heads[rows]),
        directed=arcs.are_one_way and not wanted.undirected,
        is_listed_both_ways=is_listed_both_ways,
        aliases=edges.aliases,
        choices=choices,
        rows=np.arange(len(rows)),
        file_rows=rows,
        columns={sheet.title(at): arcs.shown(at, edges.typed) for at in own_columns},
        are_typed=sheet.values is not None or edges.typed is not None,
        objects=edges.objects,
        start=edges.start,
        goals=edges.goals,
        zones=edges.zones,
        centroids=edges.centroids,
        read_positions=lambda: edges.positions,
        read_capacities=lambda: read_capacities(sheet, arcs.column, edges.dialect.lanes),
    )
    if columns.cost is not None:
        column = arcs.column(columns.cost)
        fractions = read_fractions(column) if edges.dialect.has_fractions else None
        costs, unit = fractions or read_costs(column, 0)
        if edges.objects is None and isinstance(unit, FloatUnit):  # a file's lengths are decimals
            unit = Unit(unit.denominator)
        links = replace(links, costs=costs, unit=unit, cost_name=sheet.title(columns.cost))
    if edges.doubt_if_one_way and not links.is_symmetric:
        raise edges.doubt_if_one_way
    return links, None if columns.spent is None else _fare(arcs.column(columns.spent), wanted)


def _choices(edges: EdgeTable, wanted: EdgeOptions, columns: LinkColumns, arcs: "_Arcs") -> Choices:
    """Return all that was chosen for a table. Where rows go one way, the file itself says so."""
    facts = {"dialect": edges.dialect.name or None, "mode": wanted.mode}
    options: OptionValues = {}
    if wanted.weight is None:
        options["weight"] = "none" if columns.cost is None else arcs.sheet.option_for(columns.cost)
    if edges.ways is None and not (arcs.are_one_way or wanted.directed):
        options["undirected"] = True
    stated = {name: value for name, value in facts.items() if value is not None}
    return Choices(stated, options) | edges.choices | arcs.sheet.choices


def _fare(column: Sheet, wanted: EdgeOptions) -> SpentColumn:
    if wanted.spend is not None:
        tolls, unit = read_costs(column, 0, "Make it 0 or more.")
        if unit.is_computed:
            least = [least_amount(unit.length(toll)) or 0 for toll in tolls.tolist()]
            tolls, unit = as_integers(least)
            unit = unit_of_totals(unit, least, len(least))
        else:
            unit = Unit(unit.denominator)
        amounts, values = np.unique(tolls, return_inverse=True)
        texts = [cell_text(unit.length(amount)) for amount in amounts.tolist()]
        return SpentColumn(column.title(0), values, texts, amounts, unit)
    keys = loosely(column.cells[0])
    texts = column.cells[0][~keys.duplicated().to_numpy()].tolist()
    return SpentColumn(column.title(0), numbered(keys)[0], texts, None, WHOLE)


@dataclass(frozen=True)
class _Arcs:
    """Arc `i` comes from the row `rows[i]` of the sheet. Those that go back along it come last."""

    sheet: Sheet
    rows: Array
    is_back: Array
    are_one_way: bool
    backs: dict[int, int]  # for each column that has one: that for the way back
    merged: Collection[int]  # those of these columns that results show by direction too

    @classmethod
    def of(
        cls, edges: EdgeTable, wanted: EdgeOptions, columns: LinkColumns, ways: Array
    ) -> "_Arcs":
        has_one_way_rows = ((ways == FORWARD) | (ways == BACKWARD)).any()
        is_told = edges.is_matrix and wanted.directed
        are_one_way = bool(columns.backs or has_one_way_rows or is_told)
        forward = np.flatnonzero(ways & FORWARD)
        backward = np.flatnonzero(ways & BACKWARD) if are_one_way else forward[:0]
        rows = np.append(forward, backward)
        is_back = np.arange(len(rows)) >= len(forward)
        sheet = with_decimal_mark(edges.sheet, columns.amounts)
        return cls(sheet, rows, is_back, are_one_way, columns.backs, edges.merged)

    def without(self, is_closed: Array) -> "_Arcs":
        return replace(self, rows=self.rows[~is_closed], is_back=self.is_back[~is_closed])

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
