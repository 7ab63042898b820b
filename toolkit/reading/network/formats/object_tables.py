"""Python's graphs and DataFrames as tables of edges, whose nodes stay the user's own objects."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.notes import note
from toolkit.reading.network.costs import CAPACITY, read_capacities
from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import EdgeTable, GraphBuilder
from toolkit.reading.network.formats.json_graphs import as_text
from toolkit.reading.network.formats.objects import GraphObject, distinct_names
from toolkit.reading.node_positions import positions_in
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import cell_text


def edges_of_object(graph: GraphObject, label_column: str | None) -> EdgeTable:
    """Return a networkx graph, igraph graph or sparse matrix as a table of edges. With
    `label_column`, that attribute of the nodes names them."""
    names = graph.names
    aliases: Mapping[str, list[int]] = {}
    attributes = graph.node_attributes()
    if label_column is not None:
        # A `GraphBuilder` with nodes alone applies the same rules for labels as for a file.
        ids = {name: as_text(values) for name, values in zip(names, attributes, strict=False)}
        labelled = GraphBuilder(graph.source, nodes=ids or {names[0]: {}}).build(label_column, ".")
        names, aliases = labelled.names, labelled.aliases
    return EdgeTable(
        names,
        graph.tails,
        graph.heads,
        _attribute_sheet(graph, [*graph.columns]),
        directions=np.full(len(graph.tails), FORWARD if graph.is_directed else BOTH, np.int8),
        aliases=aliases,
        objects=graph.nodes,
        positions=positions_in(attributes),
        is_matrix=graph.is_matrix,
    )


def _attribute_sheet(graph: GraphObject, names: list[str]) -> Sheet:
    """Return some of the edges' attributes as a table."""
    lines = pd.RangeIndex(1, len(graph.tails) + 1)
    columns = dict(enumerate([*graph.columns[name]] for name in names))
    typed = {column: pd.Series(values, lines, object) for column, values in columns.items()}
    text = {
        column: pd.array(_cell_texts(values), dtype="str") for column, values in columns.items()
    }
    cells, values = pd.DataFrame(text, lines), pd.DataFrame(typed, lines)

    def ends_of(edge: int) -> list[str]:
        return [graph.names[ends[edge - 1]] for ends in (graph.tails, graph.heads)]

    return Sheet(
        graph.source, names, cells, values=values, unit="edge", decimal=".", ends_of=ends_of
    )


def capacities_of(graph: GraphObject) -> Array | None:
    """Return each edge's capacity, which is NaN where it has none, or None if none has one."""
    names = [*graph.columns]
    sheet = _attribute_sheet(
        graph, [names[column] for column in CAPACITY.matching_columns(keys_of(names))]
    )
    return read_capacities(sheet, sheet.single_column)


def _cell_texts(values: list[object]) -> list[str]:
    if set(map(type, values)) <= {int, float}:  # the usual costs, several times as fast
        with suppress(ValueError):  # that an integer is too long for `str`
            return [str(value).removesuffix(".0") for value in values]
    return [cell_text(value).strip() for value in values]


def with_nodes_of_frame(edges: EdgeTable, frame: pd.DataFrame) -> EdgeTable:
    """Return edges that were read from a DataFrame as text, with the frame's own values as their
    nodes, so that the user gets back the integer 1 and not "1"."""
    if not edges.end_columns:  # a matrix, whose nodes are its labels
        labels = {cell_text(label).strip(): label for label in (*frame.columns, *frame.index)}
        if "numbering" in edges.choices.facts:
            return replace(
                edges, names=[*map(str, frame.columns)], objects=[*frame.columns], choices=Choices()
            )
        return replace(edges, objects=[labels.get(name, name) for name in edges.names])
    cells = edges.sheet.values
    assert cells is not None
    # The value at each end: all the tails, and then all the heads.
    values = np.concatenate([cells[column].to_numpy() for column in edges.end_columns])
    is_text = np.array([isinstance(value, str) for value in values])
    # 1 and "1" have one name but are two nodes, so a key is twice the old node, plus 1 for text.
    # End i is then the new node `ends[i]`, whose key is `keys[ends[i]]`.
    ends, keys = pd.factorize(np.append(edges.tails, edges.heads) * 2 + is_text)
    names = [edges.names[key // 2] for key in keys.tolist()]
    first_values = values[np.unique(ends, return_index=True)[1]]
    nodes = [value if isinstance(value, Hashable) else cell_text(value) for value in first_values]
    if len(names) > len(edges.names):
        twice = Counter(names).most_common(1)[0][0]
        note(f"DataFrame: {twice} and {twice!r} are different nodes, since one of them is text.")
    tails, heads = ends.reshape(2, -1)
    return replace(
        edges, names=distinct_names(names, nodes), tails=tails, heads=heads, objects=nodes
    )
