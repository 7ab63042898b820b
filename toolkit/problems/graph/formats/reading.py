"""From any form of graph to its links, with their costs and directions settled."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.cells import cell_text
from toolkit.files.first_row import TableForm
from toolkit.files.layout import read_sheet
from toolkit.files.numbers import read_numbers
from toolkit.files.sheet import Sheet, numbered
from toolkit.files.source import Source
from toolkit.files.spelling import loosely
from toolkit.model import Array
from toolkit.problems.graph.formats import edge_tables
from toolkit.problems.graph.formats.costs import (
    cost_column,
    read_capacities,
    read_costs,
    reverse_costs,
)
from toolkit.problems.graph.formats.directions import (
    ask_if_listed_both_ways,
    is_unstated,
    require_both_ways_alike,
    ways_of,
)
from toolkit.problems.graph.formats.doubts import ask_if_rows_could_be_lists, with_names_settled
from toolkit.problems.graph.formats.edges import BACKWARD, BOTH, FORWARD, Edges
from toolkit.problems.graph.formats.lists import read_adjacency
from toolkit.problems.graph.formats.matrices import matrix_edges
from toolkit.problems.graph.formats.objects import edges_of_object, with_nodes_of_frame
from toolkit.problems.graph.formats.recognising import Reader, reader_for
from toolkit.problems.graph.links import Fare, Links
from toolkit.problems.kinds import LOOSELY
from toolkit.search.costs import WHOLE, FloatUnit

LAYOUTS = ("edges", "lists", "matrix")


class TableOptions(NamedTuple):
    source_column: str | None
    target_column: str | None
    layout: str | None
    node_names: str | None
    sheet: str | None
    separator: str | None
    decimal: str | None


def fit_of(source: Source, options: dict[str, Any]) -> float:
    if reader_for(source):
        return True
    reading: dict[str, Any] = {name: options.get(name) for name in ("sheet", "separator")}
    sheet = read_sheet(source, TableForm(edge_tables.is_header), **reading, rows=200)
    if sheet.width < 2:
        return False
    if sheet.header is None and sheet.separator == " ":  # prose also has words between spaces
        is_even = (sheet.cells != "").all(axis=1).mean() > 0.5
        if not (is_even or sheet.cells[1].isin(sheet.cells[0]).any()):
            return False
    return LOOSELY


def read_edges(source: Any, how: TableOptions, weight: str | None, label: str | None) -> Edges:
    if isinstance(source, np.ndarray) and how.layout in (None, "matrix") and _is_matrix(source):
        source, how = _with_missing_as_infinite(source), how._replace(layout="matrix")
    if isinstance(source, list | tuple | np.ndarray):
        source = pd.DataFrame(list(source))
    if how.layout not in (None, *LAYOUTS):
        raise InputError(f"`layout=` is {how.layout!r}. Give one of {', '.join(LAYOUTS)}.")
    if not isinstance(source, Source | pd.DataFrame):
        return _with_no_table_options(edges_of_object(source, label), how)
    if isinstance(source, Source) and (reader := _reader(source, how.layout)):
        return _with_no_table_options(reader(source).edges(label, how.decimal or "."), how)
    ends = how.source_column, how.target_column
    form = edge_tables.table_form(source, weight, *ends)
    table = read_sheet(source, form, sheet=how.sheet, separator=how.separator, decimal=how.decimal)
    if label is not None:
        raise table.source.error("a table gives its nodes no attributes. Drop `label_column=`.")
    edges = _table_edges(table, how.layout, weight, *ends)
    if isinstance(source, pd.DataFrame):
        edges = with_nodes_of_frame(edges, table, source)
    return with_names_settled(edges, how.node_names)


def _is_matrix(array: Array) -> bool:
    """Return whether an array is an adjacency matrix. An array of edges has two or three columns,
    and no empty diagonal but by chance."""
    if array.shape != (len(array),) * 2:
        return False
    return (
        len(array) > 3
        or array.dtype == bool
        or all(_is_empty(each) for each in np.diag(np.ma.filled(array, 0)))
    )


def _is_empty(entry: Any) -> bool:
    return not entry or entry != entry or entry == np.inf


def _with_missing_as_infinite(matrix: Array) -> Array:
    """Turn NaN or a mask into infinity. Each marks a missing edge, and 0 is then a cost."""
    if np.ma.isMaskedArray(matrix):
        matrix = np.ma.filled(matrix.astype(float), np.inf)
    costs = np.array(matrix, int if matrix.dtype == bool else None)
    if costs.dtype.kind != "f":
        return costs
    costs[np.isnan(costs)] = np.inf
    np.fill_diagonal(costs, 0)
    return costs


def _with_no_table_options(edges: Edges, how: TableOptions) -> Edges:
    for option, value in how._asdict().items():
        if value and option not in ("layout", "decimal"):
            raise edges.sheet.source.error(f"`{option}=` applies only to a table. Leave it out.")
    return edges


def settled_links(
    edges: Edges,
    weight: str | None,
    fare: Fare | None,
    directed: bool,
    undirected: bool,
) -> Links:
    cost = cost_column(edges, weight, fare and fare.column)
    reverse = reverse_costs(edges, cost)
    # Costs for the way back say more than the option does.
    ways = ways_of(edges, directed and not reverse, undirected)
    if not (directed or undirected) and is_unstated(edges):
        require_both_ways_alike(edges, reverse)
    links = _links(edges, cost, ways)
    if undirected:
        return replace(links, directed=False)
    if not links.directed and is_unstated(edges):
        ask_if_listed_both_ways(edges, links.costs)
    return links


def read_fare(edges: Edges, spend: str | None, changes: str | None) -> Fare | None:
    sheet = edges.sheet
    if spend is not None and changes is not None:
        raise sheet.source.error("a graph has one budget. Give `spend=` or `spend_changes=`.")
    if spend is not None:
        column = sheet.column(spend, "spend")
        tolls, unit = read_costs(sheet, column, "Make it 0 or more.")
        amounts, values = np.unique(tolls, return_inverse=True)
        texts = [cell_text(unit.length(amount)) for amount in amounts.tolist()]
        return Fare(sheet.title(column), values, texts, amounts, unit)
    if changes is not None:
        cells = sheet.needed(column := sheet.column(changes, "spend_changes"))
        values, _ = numbered(keys := loosely(cells))
        return Fare(
            sheet.title(column), values, cells[~keys.duplicated().to_numpy()].tolist(), None, WHOLE
        )
    return None


def _reader(source: Source, layout: str | None) -> Reader | None:
    """Return the reader of a graph's format, or None for a table."""
    if layout is None:
        return reader_for(source)
    return read_adjacency if layout == "lists" else None


def _table_edges(
    table: Sheet, layout: str | None, weight: str | None, source: str | None, target: str | None
) -> Edges:
    may_be_matrix = layout != "edges" and source is None
    if may_be_matrix and (matrix := matrix_edges(table, is_told=layout == "matrix")):
        return matrix
    if layout == "matrix":
        raise table.source.error(
            "this is no matrix. Give it as many rows as columns, and the same names for both."
        )
    if not (layout or source or weight or edge_tables.is_header(table.header or [])):
        ask_if_rows_could_be_lists(table)
    return edge_tables.table_edges(table, weight, source, target)


def _links(edges: Edges, cost: int | None, ways: Array) -> Links:
    """Return the edges as links. With any one-way edge the graph is directed, and a two-way edge is
    a link each way."""
    sheet, reverse = edges.sheet, reverse_costs(edges, cost)
    for forward, backward in reverse.items():  # a negative cost there closes that way
        ways = ways & (
            np.where(_is_open(sheet, forward), FORWARD, 0)
            | np.where(_is_open(sheet, backward), BACKWARD, 0)
        )
    links = Links(
        edges.names,
        edges.tails,
        edges.heads,
        objects=edges.objects,
        zones=edges.zones,
        positions=edges.positions,
        read_capacities=partial(read_capacities, sheet),
        aliases=edges.aliases,
        assumed=edges.assumed,
        rows=np.arange(len(ways)),
        columns={sheet.title(at): sheet.cells[at].array for at in edges.attributes},
    )
    parts = [] if cost is None else [(cost, np.ones(len(ways), bool))]
    if reverse or (ways != BOTH).any():
        there, back = ways & FORWARD > 0, ways & BACKWARD > 0
        tails = np.append(edges.tails[there], edges.heads[back])
        heads = np.append(edges.heads[there], edges.tails[back])
        rows = np.append(links.rows[there], links.rows[back])
        links = replace(links, tails=tails, heads=heads, rows=rows, directed=True)
        parts = [] if cost is None else [(cost, there), (reverse.get(cost, cost), back)]
    if cost is None:
        return links
    costs, unit = read_costs(column := _stacked(sheet, parts), 0)
    if edges.objects is not None and column.values is not None:
        types = set(map(type, column.values[0].to_numpy()))
        are_floats = any(issubclass(each, float | np.floating) for each in types)
        unit = FloatUnit(unit.denominator) if are_floats else unit
    return replace(links, costs=costs, unit=unit, cost_name=sheet.title(cost))


def _is_open(sheet: Sheet, column: int) -> Array:
    return np.array(read_numbers(sheet, column, sheet.title(column))) >= 0


def _stacked(sheet: Sheet, parts: list[tuple[int, Array]]) -> Sheet:
    """Return one column that is made of some rows of each of several."""
    cells = pd.concat([sheet.needed(column)[rows] for column, rows in parts]).to_frame(0)
    values = sheet.values
    if values is not None:
        values = pd.concat([values[column][rows] for column, rows in parts]).to_frame(0)
    return replace(sheet, header=[sheet.title(parts[0][0])], cells=cells, values=values, faults={})
