"""A graph from a file: its edges have columns of their own, and can be closed."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from toolkit.files.columns import Length
from toolkit.model import Array, Path, ProblemGraph
from toolkit.model.abilities import Cuts, Edit, Editable, Paired, Spread, StepFigures
from toolkit.model.costs import as_length
from toolkit.model.graph import grouped
from toolkit.problems.graph.network import Links, Network, find_node

STEP_KEYS = ("number", "step", "move", "state", "running_cost", "spent")


class Graph(Network, StepFigures, Paired, Editable):
    """A closed link's target is `first * nodes + second`, with the lower node first."""

    edit_columns: tuple[str, ...] = ("source", "target")
    removal = "close"
    _closes_nodes = False

    def remade(self, links: Links, start: int | None, goals: Sequence[int]) -> Self:
        """The same question of other links or ends."""
        other = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(other, name)
        Network.__init__(other, links, start, goals)
        return other

    def nodes_of(self, graph: ProblemGraph) -> Array:
        return np.arange(graph.size) if graph.bases is None else graph.bases

    # Steps

    @property
    def step_columns(self) -> tuple[str, ...]:
        own = (f"edge_{name}" if name in STEP_KEYS else name for name in self.links.columns)
        return (*own, Length("running_cost"))

    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]:
        """Where parallel edges tie, a cell has the values of all."""
        links, total = self.links, 0
        for taken in self.links_along(path):
            total += 1 if links.costs is None else int(links.costs[taken[0]])
            rows = (links.rows[taken]).tolist()
            values = (
                [*dict.fromkeys(cells[row] for row in rows)] for cells in links.columns.values()
            )
            cells = (" / ".join(filter(None, each)) or None for each in values)
            yield *cells, as_length(Fraction(total, links.unit.denominator))

    def links_along(self, path: Path) -> Iterator[list[int]]:
        """For each move: the cheapest of the links that it can stand for."""
        links, tail = self.links, self._start
        assert tail is not None
        for move in path.moves:
            head, taken = self._taken_by(tail, move)
            if links.costs is not None:
                least = min(links.costs[taken])
                taken = [link for link in taken if links.costs[link] == least]
            yield taken
            tail = head

    def _taken_by(self, tail: int, move: str) -> tuple[int, list[int]]:
        """The node that a move enters, and the links that it can stand for."""
        return self.numbers[move], self._links_between(tail, self.numbers[move])

    def _links_between(self, tail: int, head: int) -> list[int]:
        ways = [(tail, head)] if self.links.directed else [(tail, head), (head, tail)]
        return sorted(
            link for a, b in ways for link in self._leaving(a) if self.links.heads[link] == b
        )

    @cached_property
    def _leaving(self) -> Callable[[int], memoryview]:
        return grouped(self.links.tails, len(self.names))

    # Pairs

    def end(self, name: object, hint: bool) -> int:
        known = self.numbers.get(str(name))
        return find_node(self.links, name, repr(str(name)), hint) if known is None else known

    def end_cells(self, end: int) -> tuple[str]:
        return (self.names[end],)

    def all_ends(self) -> Sequence[int]:
        return range(len(self.names))

    @property
    def is_symmetric(self) -> bool:
        return not self.links.directed

    def between(self, start: int, goal: int) -> Self:
        return self.remade(self.links, start, [goal])

    def spread(self, start: int) -> Spread:
        return Spread(self._graph.starting_at(start), np.arange(len(self.names)))

    # Edits

    @property
    def size(self) -> int:
        return len(self.names)

    def with_node_edits(self) -> Self:
        other = copy(self)
        other._closes_nodes, other.edit_columns = True, self.place_columns
        return other

    def edit_cells(self, edit: Edit) -> tuple[str, ...]:
        if self._closes_nodes:
            return (self.names[edit.target],)
        # In the order of travel.
        distances = self._graph.distances
        ends = sorted(divmod(edit.target, len(self.names)), key=distances.__getitem__)
        return tuple(self.names[end] for end in ends)

    def edited(self, edits: Sequence[Edit]) -> Self:
        links, closed = self.links, [edit.target for edit in edits]
        is_closed = np.isin(self._targets(links.tails, links.heads), closed)
        is_closed |= np.isin(self._targets(links.heads, links.tails), closed)
        costs = None if links.costs is None else links.costs[~is_closed]
        kept = {name: getattr(links, name)[~is_closed] for name in ("tails", "heads", "rows")}
        return self.remade(
            replace(links, costs=costs, **kept), self._start, [*self._goals.values()]
        )

    def cuts(self) -> Cuts:
        def targets(graph: ProblemGraph) -> Array:
            nodes = self.nodes_of(graph)
            return self._targets(nodes[graph.tails], nodes[graph.heads])

        return Cuts(targets, self._graph, targets(self._graph))

    def _targets(self, tails: Array, heads: Array) -> Array:
        if self._closes_nodes:
            return np.where(np.isin(heads, [self._start or 0, *self._goals.values()]), -1, heads)
        targets: Array = np.minimum(tails, heads) * np.int64(len(self.names))
        return targets + np.maximum(tails, heads)
