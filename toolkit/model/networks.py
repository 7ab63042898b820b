"""A map for traffic questions: each link is kept apart, with its columns and its capacity."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from toolkit.errors import InputError
from toolkit.search.arrays import Array
from toolkit.search.graph import ProblemGraph
from toolkit.wording import listed

RESULT_COLUMNS = (
    "edit",
    "source",
    "target",
    "load",
    "utilisation",
    "path_count",
    "total_cost",
    "stranded",
)


class Zones(NamedTuple):
    """The nodes that a file gives each zone of a table of demand."""

    file: str
    nodes: Mapping[str, list[str]] | None  # None if each zone is the node of the same id

    def node_of(self, zone: object) -> object:
        """Return the one node that stands for a zone. Refuse a zone that has none, or several."""
        if self.nodes is None:
            return zone
        nodes = self.nodes.get(str(zone), [])
        if len(nodes) != 1:
            has = f"several nodes, {listed(nodes, 3)}" if nodes else "no node"
            raise InputError(
                f"{self.file} gives the zone {zone} {has}. Give each zone one there or, if the "
                "zones' ids are those of nodes, give `zones='nodes'`."
            )
        return nodes[0]


@dataclass(frozen=True, eq=False)
class LinkGraph:
    """A multigraph with an edge for each direction of each link, and the data of those links.

    `graph.links` gives each edge's row for `cells` and `capacities`. A route from a place starts at
    the first vertex of that place, and a route to it ends at the last.
    """

    graph: ProblemGraph
    columns: Sequence[str] = ()
    cells: Callable[[int], list[object]] = lambda row: []  # gives those columns of a row
    capacities: Array | None = None  # NaN for a link that has none
    file_rows: Array | None = None  # for each row: that of the file, which may give one each way
    proposed_from: int | None = None  # the rows from this one on are not built yet
    centroids: Array = field(default_factory=lambda: np.empty(0, int))  # places that are zones

    @cached_property
    def places(self) -> Array:
        """For each vertex: the number of the node or cell that it stands on."""
        assert self.graph.places is not None
        return self.graph.places

    @cached_property
    def rows(self) -> Array:
        """For each edge: its link's row, which is an index for `cells` and `capacities`."""
        return np.arange(len(self.graph.tails)) if self.graph.links is None else self.graph.links

    @cached_property
    def origins(self) -> Array:
        """For each edge: the row of the file that it comes from."""
        return self.rows if self.file_rows is None else self.file_rows[self.rows]

    def vertices(self, places: Array, arriving: bool) -> Array:
        """For each of these places, return its last vertex if routes are `arriving` there, and
        its first if they are leaving."""
        order = np.argsort(self.places, kind="stable")
        if arriving:  # at the last vertex of each place
            return order[np.searchsorted(self.places[order], places, "right") - 1]
        return order[np.searchsorted(self.places[order], places, "left")]


def network_facts(graph: ProblemGraph, is_directed: bool) -> dict[str, float]:
    """Describe a map by its nodes and links. An undirected link has an edge each way."""
    degrees = np.bincount(graph.tails, minlength=graph.size)
    if is_directed:
        degrees += np.bincount(graph.heads, minlength=graph.size)
    components = np.bincount(graph.igraph.connected_components("weak").membership)
    return {
        "nodes": graph.size,
        "links": int(degrees.sum()) // 2,
        "components": len(components),
        "largest_component": int(components.max(initial=0)),
        "min_degree": int(degrees.min(initial=len(graph.tails))),
        "mean_degree": round(int(degrees.sum()) / max(1, graph.size), 3),
        "max_degree": int(degrees.max(initial=0)),
    }


def link_column_titles(names: Iterable[str], *reserved: str) -> list[str]:
    """Return titles for the links' columns, with `edge_` before any that a result also uses."""
    return [f"edge_{name}" if name in (*RESULT_COLUMNS, *reserved) else name for name in names]
