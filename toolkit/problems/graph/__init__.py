"""Graphs that people already have: tables, graph files and graph objects."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit.files.numbers import read_numbers
from toolkit.files.sheet import Sheet
from toolkit.files.sheets import read_sheet
from toolkit.files.source import Source
from toolkit.model import Array
from toolkit.problems.graph import edge_tables, formats
from toolkit.problems.graph.costs import cost_column, read_costs, reverse_costs
from toolkit.problems.graph.directions import ways_of
from toolkit.problems.graph.edges import BACKWARD, BOTH, FORWARD, Edges
from toolkit.problems.graph.formats.lists import read_adjacency
from toolkit.problems.graph.formats.objects import from_object
from toolkit.problems.graph.matrices import matrix_edges
from toolkit.problems.graph.names import with_names_settled
from toolkit.problems.graph.network import Links, Network, find_node

LAYOUTS = ("edges", "lists", "matrix")


def recognises(source: Source, options: dict[str, Any]) -> bool:
    if formats.reader_for(source) or options.keys() & {"source_column", "layout"}:
        return True
    reading: dict[str, Any] = {name: options.get(name) for name in ("sheet", "separator")}
    sheet = read_sheet(source, edge_tables.is_header, **reading, rows=200)
    if sheet.header is None and sheet.separator == " ":  # prose also has words between spaces
        is_even = (sheet.cells != "").all(axis=1).mean() > 0.5
        return sheet.width > 1 and bool(is_even or sheet.cells[1].isin(sheet.cells[0]).any())
    return sheet.width > 1


def read(
    source: Any,
    *,
    start: object = None,
    goal: object = None,
    directed: bool = False,
    undirected: bool = False,
    weight: str | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    label_column: str | None = None,
    layout: str | None = None,
    node_names: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
) -> Network:
    if reader := _reader(source, layout):
        drawn = reader(source)
        if sheet or separator or source_column or target_column or node_names:
            raise drawn.source.error(
                "--sheet, --separator, --node-names and the options for the ends' columns apply "
                "only to a table. Leave them out."
            )
        edges, decimal = drawn.edges(label_column), decimal or "."
    else:
        is_header = edge_tables.header_test(weight, source_column, target_column)
        table = read_sheet(source, is_header, sheet=sheet, separator=separator)
        if label_column is not None:
            raise table.source.error("a table gives its nodes no attributes. Drop --label-column.")
        edges = _table_edges(table, layout, weight, source_column, target_column)
        edges = with_names_settled(edges, node_names)
    cost = cost_column(edges, weight)
    # Costs for the way back say more than --directed does.
    ways = ways_of(edges, directed and not reverse_costs(edges, cost), undirected)
    links = _links(edges, cost, ways, decimal)
    if undirected:
        links = replace(links, directed=False)
    elif edges.ways is None and _has_a_cost_each_way(links):
        raise edges.sheet.source.error(
            "every link is listed both ways, some at different costs. "
            "Give --directed, or --undirected for the lower of the two."
        )
    ends = (
        None if name is None else find_node(links, name, f"{edges.sheet.source.name}: {flag}")
        for name, flag in ((start, "--from"), (goal, "--to"))
    )
    return Network(links, *ends)


def _reader(source: Any, layout: str | None) -> formats.Reader | None:
    """None for a table."""
    if isinstance(source, pd.DataFrame):
        return None
    if not isinstance(source, Source):
        return from_object
    if layout not in (None, *LAYOUTS):
        raise source.error(f"--layout is {layout!r}. Give one of {', '.join(LAYOUTS)}.")
    if layout is None:
        return formats.reader_for(source)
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
    return edge_tables.table_edges(table, weight, source, target, is_told=layout == "edges")


def _links(edges: Edges, cost: int | None, ways: Array, decimal: str | None) -> Links:
    """With any one-way edge the graph is directed, and a two-way edge is a link each way."""
    sheet, reverse = edges.sheet, reverse_costs(edges, cost)
    for forward, backward in reverse.items():  # a negative cost there closes that way
        ways = ways & (
            np.where(_is_open(sheet, forward, decimal), FORWARD, 0)
            | np.where(_is_open(sheet, backward, decimal), BACKWARD, 0)
        )
    links = Links(
        edges.names, edges.tails, edges.heads, aliases=edges.aliases, assumed=edges.assumed
    )
    parts = [] if cost is None else [(cost, np.ones(len(ways), bool))]
    if reverse or (ways != BOTH).any():
        there, back = ways & FORWARD > 0, ways & BACKWARD > 0
        tails = np.append(edges.tails[there], edges.heads[back])
        heads = np.append(edges.heads[there], edges.tails[back])
        links = replace(links, tails=tails, heads=heads, directed=True)
        parts = [] if cost is None else [(cost, there), (reverse.get(cost, cost), back)]
    if cost is None:
        return links
    costs, decimals = read_costs(_stacked(sheet, parts), 0, decimal)
    return replace(links, costs=costs, decimals=decimals, cost_name=sheet.title(cost))


def _is_open(sheet: Sheet, column: int, decimal: str | None) -> Array:
    return np.array(read_numbers(sheet, column, sheet.title(column), decimal)) >= 0


def _stacked(sheet: Sheet, parts: list[tuple[int, Array]]) -> Sheet:
    """One column, from some rows of each of several."""
    cells = pd.concat([sheet.needed(column)[rows] for column, rows in parts]).to_frame(0)
    values = sheet.values
    if values is not None:
        values = pd.concat([values[column][rows] for column, rows in parts]).to_frame(0)
    return replace(sheet, header=[sheet.title(parts[0][0])], cells=cells, values=values, faults={})


def _has_a_cost_each_way(links: Links) -> bool:
    tails, heads, size = links.tails, links.heads, len(links.names)
    if links.directed or links.costs is None or tails.sum() != heads.sum():
        return False
    there, back = tails * size + heads, heads * size + tails
    by_there, by_back = np.argsort(there), np.argsort(back)
    mirrored = np.array_equal(there[by_there], back[by_back]) and np.diff(there[by_there]).all()
    return bool(mirrored and (links.costs[by_there] != links.costs[by_back]).any())
