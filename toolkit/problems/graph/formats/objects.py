"""Graphs that are Python objects: networkx's, igraph's, sparse matrices and DataFrames.

Their nodes stay the user's own objects. Each also gets a name of its own, for moves and pictures.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import Any

import igraph
import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.cells import cell_text
from toolkit.files.source import Source
from toolkit.model.positions import positions_in
from toolkit.notes import note
from toolkit.problems.graph.formats.dialects import BOTH, FORWARD
from toolkit.problems.graph.formats.edges import Drawn, Edges
from toolkit.problems.graph.formats.json_graphs import as_text
from toolkit.search.arrays import Array
from toolkit.tables.sheet import Sheet


def edges_of_object(graph: Any, label_column: str | None) -> Edges:
    source = Source(type(graph).__name__, b"")
    attributes: Collection[Mapping[Any, Any]]
    if isinstance(graph, igraph.Graph):
        nodes = graph.vs["name"] if "name" in graph.vs.attributes() else [*range(graph.vcount())]
        tails, heads = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T
        columns = {name: graph.es[name] for name in graph.es.attributes()}
        attributes, is_directed = [node.attributes() for node in graph.vs], graph.is_directed()
    elif hasattr(graph, "adj") and hasattr(graph, "is_directed"):
        nodes, (tails, heads, columns) = list(graph), _networkx_edges(graph)
        attributes, is_directed = graph.nodes.values(), graph.is_directed()
    elif hasattr(graph, "tocoo"):
        nodes, attributes = [*range(graph.shape[0])], ()
        tails, heads, columns, is_directed = _sparse_edges(source, graph)
    else:
        raise InputError(f"cannot load a {source.name}. Give a file, a graph or a DataFrame.")
    if not nodes:
        raise source.error("the graph has no nodes. Give one that has some.")
    if len(set(nodes)) < len(nodes):
        twice = Counter(nodes).most_common(1)[0][0]
        raise source.error(f"two nodes have the name {twice!r}. Give each its own.")
    names, aliases = _distinct([*map(str, nodes)], nodes), dict[str, list[int]]()
    if label_column is not None:
        ids = {name: as_text(values) for name, values in zip(names, attributes, strict=False)}
        labelled = Drawn(source, nodes=ids or {names[0]: {}}).edges(label_column, ".")
        names, aliases = labelled.names, dict(labelled.aliases)
    ways = np.full(len(tails), FORWARD if is_directed else BOTH, np.int8)
    sheet = _sheet(source, columns, len(tails))
    return Edges(
        names,
        tails,
        heads,
        sheet,
        ways=ways,
        aliases=aliases,
        objects=nodes,
        positions=positions_in(attributes),
    )


def _networkx_edges(graph: Any) -> tuple[Array, Array, dict[Any, list[Any]]]:
    numbers = dict(zip(graph, count(), strict=False))
    edges = list(iter(graph.edges(data=True)))  # the view itself would count them first
    tails, heads = (np.array([numbers[edge[end]] for edge in edges], np.int64) for end in (0, 1))
    names = dict.fromkeys(chain.from_iterable(edge[2] for edge in edges))
    return tails, heads, {name: [edge[2].get(name) for edge in edges] for name in names}


def _sparse_edges(source: Source, matrix: Any) -> tuple[Array, Array, dict[Any, list[Any]], bool]:
    """Return a sparse matrix's edges. As in scipy and networkx, every stored entry is an edge, even
    a 0, unless it pads a block."""
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise source.error(f"the matrix has the shape {matrix.shape}. Give a square one.")
    entries, mirrored = matrix.tocoo(copy=True), matrix.T.tocoo(copy=True)
    entries.sum_duplicates()  # which also sorts them
    mirrored.sum_duplicates()
    parts = ("row", "col", "data")
    is_symmetric = all(np.array_equal(getattr(entries, p), getattr(mirrored, p)) for p in parts)
    kept = entries.row < entries.col if is_symmetric else entries.row != entries.col
    if matrix.format in ("bsr", "dia"):
        kept &= entries.data != 0
    costs = entries.data[kept]
    weights = [*(costs.astype(int) if costs.dtype == bool else costs)]
    return entries.row[kept], entries.col[kept], {"weight": weights}, not is_symmetric


def _sheet(source: Source, columns: Mapping[Any, list[Any]], size: int) -> Sheet:
    lines = pd.RangeIndex(1, size + 1)
    typed = {at: pd.Series(values, lines, object) for at, values in enumerate(columns.values())}
    text = {at: pd.array(_texts(values), dtype="str") for at, values in enumerate(columns.values())}
    cells, values = pd.DataFrame(text, lines), pd.DataFrame(typed, lines)
    return Sheet(source, [*map(str, columns)], cells, values=values, unit="edge", decimal=".")


def _texts(values: list[Any]) -> list[str]:
    if set(map(type, values)) <= {int, float}:  # the usual costs, several times as fast
        with suppress(ValueError):  # that an integer is too long for `str`
            return [str(value).removesuffix(".0") for value in values]
    return [cell_text(value).strip() for value in values]


def with_nodes_of_frame(edges: Edges, table: Sheet, frame: pd.DataFrame) -> Edges:
    """Return the edges of a DataFrame, with the values in it as their nodes."""
    if not edges.end_columns:  # a matrix, whose nodes are its labels
        labels = {cell_text(label).strip(): label for label in (*frame.columns, *frame.index)}
        if edges.assumed:
            return replace(
                edges, names=[*map(str, frame.columns)], objects=[*frame.columns], assumed={}
            )
        return replace(edges, objects=[labels.get(name, name) for name in edges.names])
    assert table.values is not None
    values = np.concatenate([table.values[at].to_numpy() for at in edges.end_columns])
    is_text = np.array([isinstance(value, str) for value in values])
    ends, keys = pd.factorize(np.append(edges.tails, edges.heads) * 2 + is_text)
    names = [edges.names[key // 2] for key in keys.tolist()]
    firsts = values[np.unique(ends, return_index=True)[1]]
    nodes = [each if isinstance(each, Hashable) else cell_text(each) for each in firsts]
    if len(names) > len(edges.names):
        twice = Counter(names).most_common(1)[0][0]
        note(f"DataFrame: {twice} and {twice!r} are different nodes, since one of them is text.")
    tails, heads = ends.reshape(2, -1)
    return replace(edges, names=_distinct(names, nodes), tails=tails, heads=heads, objects=nodes)


def _distinct(names: list[str], nodes: Sequence[Hashable]) -> list[str]:
    """Tell apart the nodes that print alike, as 1 and "1" do, or that print as nothing."""
    uses = Counter(names)
    if len(uses) == len(names) and "" not in uses:
        return names
    taken: dict[str, None] = {}
    for name, node in zip(names, nodes, strict=True):
        own = name if name and uses[name] == 1 else repr(node)
        taken[own if own not in taken else f"{own} #{len(taken)}"] = None
    return [*taken]
