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
from typing import Any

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
from toolkit.reading.network.dialects import BACKWARD, FORWARD, NEITHER
from toolkit.reading.network.directions import edge_directions
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.exports import with_zones_joined
from toolkit.reading.network.formats.adjacency_lists import drop_mirrored_entries
from toolkit.reading.network.link_columns import LinkColumns
from toolkit.reading.network.modes import rows_for_mode
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.zones import with_connected_zones
from toolkit.reading.option_types import OptionValues
from toolkit.reading.tables.sheet import Sheet, factorize_cells
from toolkit.reading.tables.values.names import normalize_names
from toolkit.reading.tables.values.numbers import with_decimal_mark
from toolkit.results.cells import cell_text
from toolkit.search.amounts import amount_rounded_down, unit_of_totals
from toolkit.search.costs import INTEGER_UNIT, FloatUnit, Unit, as_integers


def build_links(edges: EdgeTable, edge_options: EdgeOptions) -> tuple[Links, SpentColumn | None]:
    """Turn a table of edges into `Links`, and read the column that uses the budget, if any."""
    # First choose what the columns are for, and which ways each row goes.
    edges = with_zones_joined(with_connected_zones(edges))
    columns = LinkColumns.choose(edges, edge_options)
    directions, is_listed_both_ways = edge_directions(edges, edge_options, columns)
    if edges.lists_neighbours:
        directions, is_listed_both_ways = drop_mirrored_entries(
            edges, directions, is_listed_both_ways
        )
    directions = np.where(rows_for_mode(edges, edge_options.mode), directions, NEITHER)
    arcs = _Arcs.from_rows(edges, edge_options, columns, directions)
    choices = _record_choices(edges, edge_options, columns, arcs)

    # Then parse the values, with nothing left to choose.
    if columns.cost is not None:
        arcs = arcs.without(infinite_costs(arcs.column(columns.cost)))
    sheet, rows, is_back = arcs.sheet, arcs.rows, arcs.is_back
    attribute_columns = [at for at in edges.attributes if at not in edges.merged.values()]
    links = Links(
        edges.names,
        np.where(is_back, edges.heads[rows], edges.tails[rows]),
        np.where(is_back, edges.tails[rows], edges.heads[rows]),
        directed=arcs.are_one_way and not edge_options.undirected,
        is_listed_both_ways=is_listed_both_ways,
        aliases=edges.aliases,
        choices=choices,
        rows=np.arange(len(rows)),
        file_rows=rows,
        columns={
            sheet.title(at): arcs.attribute_values(at, edges.typed) for at in attribute_columns
        },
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
        costs, unit = fractions or read_costs(column)
        if edges.objects is None and isinstance(unit, FloatUnit):  # a file's lengths are decimals
            unit = Unit(unit.denominator)
        links = replace(links, costs=costs, unit=unit, cost_name=sheet.title(columns.cost))
    if edges.error_if_asymmetric and not links.is_symmetric:
        raise edges.error_if_asymmetric
    return links, None if columns.spent is None else _read_spent_column(
        arcs.column(columns.spent), edge_options
    )


def _record_choices(
    edges: EdgeTable, edge_options: EdgeOptions, columns: LinkColumns, arcs: "_Arcs"
) -> Choices:
    """Return how the table was read: the facts that a result shows, such as the dialect, and the
    options that would read it the same way with no guess, such as `weight='km'`."""
    facts = {"dialect": edges.dialect.name or None, "mode": edge_options.mode}
    options: OptionValues = {}
    if edge_options.weight is None:
        options["weight"] = "none" if columns.cost is None else arcs.sheet.option_for(columns.cost)
    if edges.directions is None and not (arcs.are_one_way or edge_options.directed):
        options["undirected"] = True
    stated = {name: value for name, value in facts.items() if value is not None}
    return Choices(stated, options) | edges.choices | arcs.sheet.choices


def _read_spent_column(column: Sheet, edge_options: EdgeOptions) -> SpentColumn:
    """Read what each arc uses of the budget, from a sheet of one column: an amount for `spend=`,
    or else a label, such as a bus line, whose changes `spend_changes=` counts."""
    if edge_options.spend is not None:
        tolls, unit = read_costs(column, "Make it 0 or more.")
        if unit.is_computed:
            # Computed floats are rounded down, so that noise in their last digits cannot put a
            # route over its budget.
            least = [amount_rounded_down(unit.length(toll)) or 0 for toll in tolls.tolist()]
            tolls, unit = as_integers(least)
            unit = unit_of_totals(unit, least, len(least))
        else:
            unit = Unit(unit.denominator)
        # Arc i uses `amounts[values[i]]`.
        amounts, values = np.unique(tolls, return_inverse=True)
        texts = [cell_text(unit.length(amount)) for amount in amounts.tolist()]
        return SpentColumn(column.title(0), values, texts, amounts, unit)
    keys = normalize_names(column.cells[0])
    texts = column.cells[0][~keys.duplicated().to_numpy()].tolist()
    return SpentColumn(column.title(0), factorize_cells(keys)[0], texts, None, INTEGER_UNIT)


@dataclass(frozen=True)
class _Arcs:
    """The arcs of a table. Arc `i` comes from row `rows[i]` of the sheet, and goes from its head
    to its tail if `is_back[i]`. Those come last."""

    sheet: Sheet
    rows: Array
    is_back: Array
    are_one_way: bool
    reverse_columns: dict[int, int]  # such as `reverse_cost` for `cost`
    merged: Collection[int]  # the columns that results show by direction too

    @classmethod
    def from_rows(
        cls, edges: EdgeTable, edge_options: EdgeOptions, columns: LinkColumns, directions: Array
    ) -> "_Arcs":
        """Make the arcs that each row's `directions` allow. If no row is one-way and the ways
        back have no costs of their own, each open row gives a single arc, which stands for both
        ways."""
        has_one_way_rows = ((directions == FORWARD) | (directions == BACKWARD)).any()
        is_directed_matrix = edges.is_matrix and edge_options.directed
        are_one_way = bool(columns.reverse_columns or has_one_way_rows or is_directed_matrix)
        forward = np.flatnonzero(directions & FORWARD)
        backward = np.flatnonzero(directions & BACKWARD) if are_one_way else forward[:0]
        rows = np.append(forward, backward)
        is_back = np.arange(len(rows)) >= len(forward)
        sheet = with_decimal_mark(edges.sheet, columns.amounts)
        return cls(sheet, rows, is_back, are_one_way, columns.reverse_columns, edges.merged)

    def without(self, is_closed: Array) -> "_Arcs":
        """Drop each arc `i` for which `is_closed[i]` is true."""
        return replace(self, rows=self.rows[~is_closed], is_back=self.is_back[~is_closed])

    def column(self, column: int) -> Sheet:
        """Return a sheet of one column, with a row for each arc. A backward arc takes its value
        from the reverse column, such as `reverse_cost`, if there is one."""
        forward = self.sheet.single_column(column)
        if len(self.rows) == len(forward.cells) and not self.is_back.any():
            return forward
        backward = self.sheet.single_column(self.reverse_columns.get(column, column))
        # The backward values are stacked below the forward ones.
        stacked_rows = np.where(self.is_back, self.rows + len(forward.cells), self.rows)
        cells = pd.concat([forward.cells, backward.cells]).iloc[stacked_rows]
        values = None
        if forward.values is not None and backward.values is not None:
            values = pd.concat([forward.values, backward.values]).iloc[stacked_rows]
        return replace(forward, cells=cells, values=values)

    def attribute_values(self, column: int, typed: Mapping[int, Array] | None) -> Any:
        """Return a column's value for each arc: typed if the file has types, and else as text."""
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
