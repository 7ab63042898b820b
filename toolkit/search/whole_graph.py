"""Every state that the start reaches, breadth first, for any rules."""

from array import array
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np

from toolkit.search.amounts import amounts_used, edge_amounts
from toolkit.search.costs import Exact, expand_to_edges
from toolkit.search.graph import ProblemGraph
from toolkit.search.state_space import (
    RECHECKED_VERTICES,
    Search,
    State,
    StateSpace,
    require_hashable,
)
from toolkit.type_names import AnyMove


class WholeGraphSearch(Search[State]):
    """Finds every reachable state, breadth first.

    Most moves share their label, their cost and what they use with many others. So those are kept
    once, as an *edge type*, and an edge is two small numbers: its head and its type.
    """

    def __init__(self, space: StateSpace[State], limit: int, ends_at_goals: bool) -> None:
        super().__init__(space, limit)
        self.ends_at_goals = ends_at_goals
        self.goals: list[int] = []
        self.heads, self.edge_types = array("i"), array("i")
        self.first_edges = array("q")  # of each vertex
        self.layer_ends = [1]  # how many vertices lie within 0, 1, 2... moves
        self.type_numbers: dict[Hashable, int] = {}
        self.labels: list[str] = []  # of each edge type, as are the next two
        self.costs: list[Exact | float] = []
        self.uses: list[dict[str, Exact]] = []

    def run(self) -> None:
        """Expand each state in the order found, and record the head and the type of its edges."""
        # This loop takes nearly all of the time, so what it needs is in local names.
        states, heads, edge_types = self.states, self.heads, self.edge_types
        moves, is_goal, type_numbers = self.space.moves, self.space.is_goal, self.type_numbers
        vertices = {states[0]: 0}
        size, until_check = 1, 0
        for tail, state in enumerate(states):
            self.first_edges.append(len(heads))
            if tail == self.layer_ends[-1]:
                self.layer_ends.append(size)
            if is_goal(state):
                self.goals.append(tail)
                if self.ends_at_goals:
                    continue
            move: AnyMove
            for move in self.recorded_moves(tail) if tail in RECHECKED_VERTICES else moves(state):
                try:
                    head = vertices.setdefault(move[1], size)
                except TypeError:
                    head = vertices[require_hashable(move[1])]
                if head == size:
                    states.append(move[1])
                    size += 1
                heads.append(head)
                edge_type = type_numbers.get(move[0]) if len(move) == 2 else None
                edge_types.append(self._edge_type(state, move) if edge_type is None else edge_type)
                until_check -= 1
                if until_check < 0:
                    until_check = self.check_limits(len(heads))

    def _edge_type(self, state: State, move: AnyMove) -> int:
        """Return the number of a move's edge type. A new type is checked and recorded."""
        uses = move[3] if len(move) > 3 else None
        if type(uses) is list:
            uses = tuple(uses)
        elif not (uses is None or type(uses) is str):
            uses = frozenset(amounts_used(uses).items())
        key: Any = move[0] if len(move) == 2 else (move[0], move[2], type(move[2]), uses)
        with suppress(KeyError, TypeError):
            return self.type_numbers[key]
        self.costs.append(1 if len(move) == 2 else self.checked_cost(state, move))
        self.uses.append(
            dict(uses)
            if isinstance(uses, frozenset)
            else amounts_used(move[3] if len(move) > 3 else None)
        )
        self.labels.append(move[0])
        return self.type_numbers.setdefault(key, len(self.type_numbers))

    def graph(self) -> ProblemGraph:
        """Return what `run` found as a graph, with each edge's label, cost and amounts looked up
        from its type. If every move costs 1, the depths of the search serve as its distances."""
        edge_types = np.asarray(self.edge_types)
        degrees = np.diff(self.first_edges, append=len(edge_types))
        labels = {label: number for number, label in enumerate(dict.fromkeys(self.labels))}
        costs, unit = self.graph_costs(self.costs)
        layer_sizes = np.diff(self.layer_ends, prepend=0)
        depths = np.repeat(np.arange(len(layer_sizes), dtype=float), layer_sizes)
        return ProblemGraph(
            size=len(self.states),
            tails=np.repeat(np.arange(len(self.states)), degrees),
            heads=np.array(self.heads, np.int64),
            moves=np.array([labels[label] for label in self.labels], np.int32)[edge_types],
            labels=list(labels),
            state=self.states.__getitem__,
            start=0,
            goals=np.array(self.goals, np.int64),
            costs=None if costs is None else expand_to_edges(costs, edge_types),
            unit=unit,
            amounts=edge_amounts(self.uses, edge_types),
            bases=self.bases(),
            known_distances=depths if costs is None else None,
        )
