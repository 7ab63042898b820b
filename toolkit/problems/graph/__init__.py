"""Graphs that people already have: edge tables, graph files and graph objects."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from toolkit.files.sheets import Sheet, numbered, read_sheet
from toolkit.files.source import Source
from toolkit.problems.graph import edge_tables, formats
from toolkit.problems.graph.costs import cost_column, read_costs
from toolkit.problems.graph.network import Links, Network, find_node


def recognises(source: Source, options: dict[str, Any]) -> bool:
    if formats.reader_for(source) or "source_column" in options:
        return True
    source = edge_tables.without_attributes(source)
    sheet = read_sheet(source, edge_tables.is_header, sheet=options.get("sheet"), rows=200)
    if sheet.header is None and sheet.separator == " ":  # prose also has words between spaces
        return sheet.width > 1 and bool((sheet.cells != "").all(axis=1).mean() > 0.5)
    return sheet.width > 1


def read(
    source: Any,
    *,
    start: object = None,
    goal: object = None,
    directed: bool = False,
    weight: str | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Network:
    reader = formats.reader_for(source) if isinstance(source, Source) else formats.from_object
    if reader is None or isinstance(source, pd.DataFrame):
        if isinstance(source, Source):
            source = edge_tables.without_attributes(source)
        table = read_sheet(
            source, edge_tables.header_test(weight, source_column, target_column), sheet=sheet
        )
        table = edge_tables.with_header_settled(table, ends_given=source_column is not None)
        if table.cells.empty:
            raise table.source.error("the table has no edges. Give a row for each.")
        cost = cost_column(table, weight)
        links = _table_links(
            table, edge_tables.end_columns(table, cost, source_column, target_column), directed
        )
    else:
        drawn = reader(source)
        table, decimal = drawn.sheet(), decimal or "."
        if sheet or source_column or target_column or (directed and not drawn.directed):
            raise table.source.error(
                "--directed, --sheet and the options for the ends' columns apply only to an edge "
                "table. Leave them out."
            )
        cost, links = cost_column(table, weight), _drawn_links(drawn, table)
    if cost is not None:
        costs, decimals = read_costs(table, cost, decimal)
        links = replace(links, costs=costs, decimals=decimals, cost_name=table.title(cost))
    ends = (
        None if name is None else find_node(links, name, f"{table.source.name}: {flag}")
        for name, flag in ((start, "--from"), (goal, "--to"))
    )
    return Network(links, *ends)


def _table_links(table: Sheet, columns: tuple[int, int], directed: bool) -> Links:
    nodes, names = numbered(pd.concat([edge_tables.end_names(table, at) for at in columns]))
    tails, heads = nodes.reshape(2, -1)
    return Links(names, tails, heads, directed or edge_tables.says_directed(table))


def _drawn_links(drawn: formats.Drawn, table: Sheet) -> Links:
    if not drawn.nodes:
        raise drawn.source.error("the graph has no nodes. Give one that has some.")
    numbers = {id: number for number, id in enumerate(drawn.nodes)}
    for edge, ends in enumerate(drawn.ends):
        for end in ends:
            if end not in numbers:
                raise table.error(edge, f"the node {end!r} is not declared. Add it to the nodes.")
    pairs = np.array([numbers[end] for ends in drawn.ends for end in ends], np.int64)
    uses = Counter(drawn.nodes.values())
    labels = {label: numbers[id] for id, label in drawn.nodes.items() if label and uses[label] == 1}
    # A label that is another node's id would make --from mean two things, unless the format
    # itself names nodes by their labels.
    clash = any(numbers.get(label, node) != node for label, node in labels.items())
    by_label = len(labels) == len(numbers) and (drawn.named_by_label or not clash)
    names, aliases = (labels, numbers) if by_label else (numbers, labels)
    return Links(list(names), pairs[::2], pairs[1::2], drawn.directed, aliases=aliases)
