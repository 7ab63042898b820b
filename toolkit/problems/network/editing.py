"""A graph's edits: the links between two nodes are closed, or all the links of one node."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from toolkit.model import Array, Problem, ProblemGraph
from toolkit.model.capabilities import MapProblem
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.model.networks import link_column_titles
from toolkit.problems.network.links import Links


class LinkEditor(Editor):
    """Closes all the links between two nodes, both ways. `with_links` gives the edited problem.

    An edit's part is `lower * nodes + higher`, from the numbers of the two nodes.
    """

    columns: tuple[str, ...] = ("source", "target")
    removal = "close"
    removes_edges = True

    def __init__(
        self, network: MapProblem, links: Links, with_links: Callable[[Links], Problem]
    ) -> None:
        self.network, self.links, self.with_links = network, links, with_links
        self.size = len(links.names)

    def cells(self, edit: Edit) -> tuple[object, ...]:
        """Name the two nodes in the order of travel."""
        ends = sorted(divmod(edit.part, self.size), key=self._distances.__getitem__)
        if not self.links.between(*ends):  # it goes only the other way
            ends.reverse()
        return tuple(self.network.place_row(end)[0] for end in ends)

    def edited(self, edits: Sequence[Edit]) -> Problem:
        links, closed = self.links, [edit.part for edit in edits]
        is_closed = np.isin(self._part(links.tails, links.heads), closed)
        is_closed |= np.isin(self._part(links.heads, links.tails), closed)
        return self.with_links(links.only(~is_closed))

    def parts(self, graph: ProblemGraph) -> Array:
        assert graph.places is not None
        return self._part(graph.places[graph.tails], graph.entered_places)

    def _part(self, tails: Array, heads: Array) -> Array:
        """Return, for each i, the part whose closing removes the edge from `tails[i]` to
        `heads[i]`. With 10 nodes, both 2 to 7 and 7 to 2 give 27."""
        parts: Array = np.minimum(tails, heads) * np.int64(self.size) + np.maximum(tails, heads)
        return parts

    @cached_property
    def _distances(self) -> Array:
        """Each node's distance from the start."""
        return self.links.graph.with_ends(self.network.map_graph.start, []).distances


class NodeEditor(LinkEditor):
    """Closes all the links of one node, which is the edit's part. The start and the goals stay."""

    columns = ("state",)

    def cells(self, edit: Edit) -> tuple[object, ...]:
        return self.network.place_row(edit.part)

    def _part(self, tails: Array, heads: Array) -> Array:
        """Return the node that each edge enters, or `FIXED` for the start and the goals."""
        graph = self.network.map_graph
        assert graph.places is not None
        return np.where(
            np.isin(heads, graph.places[[graph.start or 0, *graph.goals]]), FIXED, heads
        )


class RowEditor(LinkEditor):
    """Closes one row of the file, which is the edit's part, and leaves any parallel link open."""

    def __init__(
        self, network: MapProblem, links: Links, with_links: Callable[[Links], Problem]
    ) -> None:
        super().__init__(network, links, with_links)
        links.require_cost_per_link()
        self.columns = ("source", "target", *link_column_titles(links.columns, "length"))
        self._file_rows = links.file_rows[links.rows]  # of each link
        # Parallel links share a key. In a directed network, its low bit tells the direction.
        pairs = self._part(links.tails, links.heads) * 2 + (
            links.directed & (links.tails < links.heads)
        )
        _, pair, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
        # Closing one of several parallel links may leave the move, at another cost.
        self._has_parallel = np.isin(self._file_rows, self._file_rows[sizes[pair] > 1])

    def cells(self, edit: Edit) -> tuple[object, ...]:
        """Return the two nodes of the closed row, and then its own columns."""
        links, link = self.links, int(np.argmax(self._file_rows == edit.part))
        ends = (self.network.place_row(end.item(link))[0] for end in (links.tails, links.heads))
        return *ends, *(links.cell(name, links.rows.item(link)) for name in links.columns)

    def edited(self, edits: Sequence[Edit]) -> Problem:
        return self.with_links(self.links.only(~np.isin(self._file_rows, [e.part for e in edits])))

    def parts(self, graph: ProblemGraph) -> Array:
        """Return each edge's row of the file. One with a parallel link is `FIXED`, since closing
        its row may not remove the move. `edits_to_solve` covers those."""
        return np.where(self._has_parallel[graph.links], FIXED, self._file_rows[graph.links])

    def edits_to_solve(self, corridor: ProblemGraph, crossed: Sequence[int]) -> list[Edit]:
        """Return the closures that need the network to be solved again: those of parallel links
        whose two nodes both lie on shortest paths. `corridor` is a graph that holds those paths."""
        if corridor.least_cost is None or corridor.places is None:
            return []
        links = self.links
        on_paths = corridor.distances + corridor.remaining <= corridor.unit.highest_tie(
            corridor.least_cost
        )
        is_on_paths = np.isin([links.tails, links.heads], corridor.places[on_paths]).all(axis=0)
        rows = np.unique(self._file_rows[is_on_paths & self._has_parallel])
        return [Edit(self.removal, row) for row in rows.tolist()]
