"""Graphs that are Python objects: networkx's, igraph's and sparse matrices.

Their nodes and their edges' attributes stay the user's own values. Usually one attribute holds the
cost, and nothing else is read. Where text must be parsed or a choice made, `object_tables.py`
hands the edges to the reader of tables.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, count, starmap
from numbers import Integral
from typing import Any

import igraph
import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.problems.network.links import Links
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.titles import (
    COST_OR_UNIT,
    DIRECTION_WORD,
    may_affect_directions,
)
from toolkit.reading.network.typed_costs import costs_of_values
from toolkit.reading.node_positions import positions_in
from toolkit.reading.option_types import Weight
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import keys_of
from toolkit.type_names import CellValue, Node

Attributes = Mapping[Any, CellValue]
BY_FUNCTION = "weight_function"  # the column of the costs that a function gives


class Attribute(Sequence[CellValue]):
    """One attribute of all the edges, which is looked up only where a result shows it."""

    def __init__(self, edges: Sequence[Attributes], name: Hashable) -> None:
        self.edges, self.name = edges, name

    def __len__(self) -> int:
        return len(self.edges)

    def __getitem__(self, edge: Any) -> CellValue:
        return self.edges[edge].get(self.name)

    def __iter__(self) -> Iterator[CellValue]:
        name = self.name
        return iter([edge.get(name) for edge in self.edges])


@dataclass(frozen=True, eq=False)
class GraphObject:
    """A networkx graph, an igraph graph or a sparse matrix, as arrays of edges.

    Edge `i` joins the node `tails[i]` to `heads[i]`, and has the `i`-th value of each column.
    """

    source: Source
    nodes: list[Hashable]
    tails: Array
    heads: Array
    columns: dict[str, Sequence[CellValue]]
    is_directed: bool
    node_attributes: Callable[[], Collection[Attributes]] = tuple
    is_matrix: bool = False
    is_listed_both_ways: bool = False  # directed only since the two ways may cost differently
    parallel_links_error: str | None = None  # why parallel edges have no costs of their own
    has_indexes: bool = False  # True if an integer stands for a node's place in `nodes`

    @classmethod
    def from_graph(cls, graph: Any, weight: Weight) -> "GraphObject":
        """Read a graph. The values of a function as the `weight` become a column."""
        source = Source(type(graph).__name__, b"")
        if is_networkx(graph):
            converted = _from_networkx(source, graph, weight if callable(weight) else None)
        elif isinstance(graph, igraph.Graph):
            converted = _from_igraph(source, graph)
        elif hasattr(graph, "tocoo"):
            converted = _from_sparse_matrix(source, graph)
        else:
            raise InputError(f"cannot load a {source.name}. Give a file, a graph or a DataFrame.")
        if not converted.nodes:
            raise source.error("the graph has no nodes. Give one that has some.")
        return converted

    @cached_property
    def names(self) -> list[str]:
        """A name of its own for each node, for moves and pictures."""
        return distinct_names([*map(str, self.nodes)], self.nodes)

    def plain_links(self, edge_options: EdgeOptions) -> Links | None:
        """Return the links by a fast path with no pandas, which works if only a cost must be
        read and its values are numbers. Return None if the graph needs the general reader of
        tables."""
        if not edge_options.has_only_weight or self._may_have_direction_attributes():
            return None
        rows = np.arange(len(self.tails))
        links = Links(
            self.names,
            self.tails,
            self.heads,
            directed=self.is_directed,
            is_listed_both_ways=self.is_listed_both_ways,
            rows=rows,
            file_rows=rows,
            columns=self.columns,
            are_typed=True,
            objects=self.nodes,
            read_positions=lambda: positions_in(self.node_attributes()),
        )
        counts_moves = (
            not self.columns
            if edge_options.weight is None
            else edge_options.weight.lower() == "none"
        )
        if counts_moves:
            return links
        name = self._cost_column(edge_options.weight)
        if name is None or (parsed := costs_of_values([*self.columns[name]])) is None:
            return None
        costs, unit = parsed
        return replace(links, costs=costs, unit=unit, cost_name=name)

    def _cost_column(self, weight: str | None) -> str | None:
        """Return the column that the user names, or else the only one with the name of a cost."""
        if weight is not None:
            return weight if weight in self.columns else None
        keys = zip(self.columns, keys_of([*self.columns]), strict=True)
        named = [name for name, key in keys if re.fullmatch(COST_OR_UNIT, key)]
        return named[0] if len(named) == 1 else None

    def _may_have_direction_attributes(self) -> bool:
        """Return whether an attribute could change which ways an edge goes: by its name, such as
        `reverse_cost`, or in an undirected graph by a value such as "one-way"."""
        if may_affect_directions(keys_of([*self.columns]), self.is_directed):
            return True
        if self.is_directed:
            return False
        words = {value for cells in self.columns.values() for value in cells if type(value) is str}
        return any(re.fullmatch(DIRECTION_WORD, word.strip()) for word in words)


def is_networkx(graph: object) -> bool:
    return hasattr(graph, "adjacency") and hasattr(graph, "is_multigraph")


def _from_networkx(source: Source, graph: Any, weight: Callable[..., object] | None) -> GraphObject:
    """Convert a networkx graph. `weight` is networkx's function `(tail, head, attributes)`,
    which gives an edge's cost, or None to hide the edge.

    This reads the adjacency dicts, since networkx's views of the edges take several times as
    long.
    """
    # List the adjacency: entry i goes from node `tails[i]` to `heads[i]`, and has the dict
    # `edges[i]`. An undirected edge has an entry under each of its ends.
    adjacency = dict(graph.adjacency())
    nodes = [*adjacency]
    neighbours = adjacency.values()
    numbers = dict(zip(nodes, count(), strict=False))
    tails = np.repeat(np.arange(len(nodes)), np.fromiter(map(len, neighbours), np.int64))
    heads = np.fromiter(map(numbers.__getitem__, chain.from_iterable(neighbours)), np.int64)
    edges = _all_values(neighbours)
    is_directed = graph.is_directed()
    is_listed_both_ways = False
    is_multigraph = graph.is_multigraph()  # which has a dict of parallel edges for each pair

    # Give entry i the cost `costs[i]`, which in a multigraph is a list with one for each edge.
    # An undirected graph becomes directed if the two ways of some edge cost differently.
    costs: list[CellValue] = []
    ambiguity = None
    is_kept = np.ones(len(tails), bool)
    if weight is not None:
        pairs = [(tail, head, edge) for tail in nodes for head, edge in adjacency[tail].items()]
        costs = [*starmap(weight, pairs)]
        is_kept = np.array([cost is not None for cost in costs], bool)
        if is_multigraph:
            costs, ambiguity = _costs_of_parallel_edges(weight, pairs, costs)
        if not is_directed and not _are_costs_symmetric(tails, heads, costs):
            is_directed = is_listed_both_ways = True

    # Drop the hidden entries, and the second entry of each undirected edge. From here on,
    # `edges[i]` and `costs[i]` belong to the entry `kept[i]`.
    if not is_directed:
        is_kept &= tails <= heads
    kept = np.flatnonzero(is_kept)
    if len(kept) < len(edges):
        edges = [*compress(edges, is_kept.tolist())]
    columns: dict[str, Sequence[CellValue]] = {}
    costs = [*compress(costs, is_kept.tolist())] if costs else costs

    # Expand a multigraph's entries into one for each parallel edge, and drop the hidden ones.
    if is_multigraph:
        kept = np.repeat(kept, np.fromiter(map(len, edges), np.int64))
        columns["key"] = [*chain.from_iterable(edges)]
        edges, costs = _all_values(edges), [*chain.from_iterable(costs)]
        if any(cost is None for cost in costs):
            is_shown = [cost is not None for cost in costs]
            kept = kept[is_shown]
            edges, costs = [*compress(edges, is_shown)], [*compress(costs, is_shown)]
            columns["key"] = [*compress(columns["key"], is_shown)]

    for name in _attribute_names(edges):
        columns[str(name)] = Attribute(edges, name)
    if weight is not None:
        columns[BY_FUNCTION] = costs
    return GraphObject(
        source,
        nodes,
        tails[kept],
        heads[kept],
        columns,
        is_directed,
        node_attributes=lambda: [graph.nodes.get(node, {}) for node in nodes],
        is_listed_both_ways=is_listed_both_ways,
        parallel_links_error=ambiguity,
    )


def _costs_of_parallel_edges(
    weight: Callable[..., CellValue],
    pairs: list[tuple[Node, Node, Attributes]],
    pair_costs: list[CellValue],
) -> tuple[list[list[CellValue]], str | None]:
    """Return, for each pair of nodes, a list with the cost of each of its parallel edges. Also
    return a message if some cannot be known, or else None.

    networkx gives a weight function all of a pair's edges at once, and `pair_costs` has its
    answers. Here it is called on each edge alone. If the least of those answers is the pair's
    cost, they are the edges' costs. If not, every edge gets the pair's cost.
    """
    costs = []
    ambiguity = None
    for (tail, head, edges), cost in zip(pairs, pair_costs, strict=True):
        edge_costs = [cost] * len(edges)
        if len(edges) > 1 and cost is not None:
            least = None
            with suppress(Exception):  # such as a KeyError, for an edge that it expects
                separate_costs = [weight(tail, head, {key: edge}) for key, edge in edges.items()]
                least = min(value for value in separate_costs if value is not None)
            if least == cost:
                edge_costs = separate_costs
            elif ambiguity is None:
                ambiguity = (
                    f"this question tells parallel edges apart, but the `weight=` of those from "
                    f"{tail!r} to {head!r} is not the least of their own. Make it their minimum, "
                    "or name an attribute."
                )
        costs.append(edge_costs)
    return costs, ambiguity


def _all_values(mappings: Iterable[Attributes]) -> list[CellValue]:
    return [value for mapping in mappings for value in mapping.values()]


def _attribute_names(edges: list[Attributes]) -> Iterable[Hashable]:
    """Return the names of the attributes in order. The first edge usually has them all."""
    if edges and set().union(*edges) == set(edges[0]):
        return edges[0]
    return dict.fromkeys(chain.from_iterable(edges))


def _are_costs_symmetric(tails: Array, heads: Array, costs: Sequence[object]) -> bool:
    """Return whether each edge `i`, from `tails[i]` to `heads[i]`, costs what its reverse does."""
    # Every edge is listed both ways, so the k-th edge in order of (tail, head) is the reverse of
    # the k-th in order of (head, tail).
    by_tail, by_head = np.lexsort((heads, tails)).tolist(), np.lexsort((tails, heads)).tolist()
    return all(costs[one] == costs[other] for one, other in zip(by_tail, by_head, strict=True))


def _from_igraph(source: Source, graph: igraph.Graph) -> GraphObject:
    """Convert an igraph graph. Its nodes are the vertices' names, or else their indexes. If no
    node is an integer, the user may still give a vertex by its index."""
    nodes = graph.vs["name"] if "name" in graph.vs.attributes() else [*range(graph.vcount())]
    if len(set(nodes)) < len(nodes):
        twice = Counter(nodes).most_common(1)[0][0]
        raise source.error(f"two nodes have the name {twice!r}. Give each its own.")
    tails, heads = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T
    columns = {str(name): graph.es[name] for name in graph.es.attributes()}
    node_columns = {name: graph.vs[name] for name in graph.vs.attributes()}

    def node_attributes() -> list[Attributes]:
        return [
            {name: node_columns[name][node] for name in node_columns} for node in range(len(nodes))
        ]

    return GraphObject(
        source,
        nodes,
        tails,
        heads,
        columns,
        graph.is_directed(),
        node_attributes,
        has_indexes=not any(isinstance(node, Integral) for node in nodes),
    )


def _from_sparse_matrix(source: Source, matrix: Any) -> GraphObject:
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
    if costs.dtype.kind == "f" and costs.itemsize < 8:  # as doubles they would gain digits
        costs = costs.astype(str).astype(float)
    weights = (costs.astype(int) if costs.dtype == bool else costs).tolist()
    nodes: list[Hashable] = [*range(matrix.shape[0])]
    return GraphObject(
        source,
        nodes,
        tails=entries.row[kept],
        heads=entries.col[kept],
        columns={"weight": weights},
        is_directed=not is_symmetric,
        is_matrix=True,
    )


def distinct_names(names: list[str], nodes: Sequence[Hashable]) -> list[str]:
    """Return a different name for each node, where `names[i]` is how `nodes[i]` prints. A name
    that is empty or shared, as by 1 and "1", becomes the node's `repr`, with a number if need
    be."""
    if all(names) and len(set(names)) == len(names):
        return names
    uses = Counter(names)
    taken: dict[str, None] = {}
    for name, node in zip(names, nodes, strict=True):
        candidate = name if name and uses[name] == 1 else repr(node)
        taken[candidate if candidate not in taken else f"{candidate} #{len(taken)}"] = None
    return [*taken]
