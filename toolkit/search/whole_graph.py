"""Every state that the start reaches, breadth first, for any rules."""

from array import array
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np

from toolkit.search.amounts import amounts_used, by_name
from toolkit.search.costs import Exact, of_each_edge
from toolkit.search.graph import ProblemGraph
from toolkit.search.state_space import ASKED_AGAIN, Search, State, StateSpace, hashable


class WholeGraphSearch(Search[State]):
    """Most moves share their label, their cost and what they use with many others. So those are
    kept once, as a *sort*, and an edge is two small numbers: its head and its sort."""

    def __init__(self, space: StateSpace[State], limit: int, ends_at_goals: bool) -> None:
        super().__init__(space, limit)
        self.ends_at_goals = ends_at_goals
        self.goals: list[int] = []
        self.heads, self.sorts = array("i"), array("i")
        self.first_edges = array("q")  # of each vertex
        self.layer_ends = [1]  # how many vertices lie within 0, 1, 2... moves
        self.sort_numbers: dict[Hashable, int] = {}
        self.labels: list[str] = []  # of each sort, as are the next two
        self.costs: list[Exact | float] = []
        self.uses: list[dict[str, Exact]] = []

    def run(self) -> None:
        # This loop takes nearly all of the time, so what it needs is in local names.
        states, heads, sorts = self.states, self.heads, self.sorts
        moves, is_goal, sort_numbers = self.space.moves, self.space.is_goal, self.sort_numbers
        vertices = {states[0]: 0}
        size, until_look = 1, 0
        for tail, state in enumerate(states):
            self.first_edges.append(len(heads))
            if tail == self.layer_ends[-1]:
                self.layer_ends.append(size)
            if is_goal(state):
                self.goals.append(tail)
                if self.ends_at_goals:
                    continue
            move: Any
            for move in self.noted_moves(tail) if tail in ASKED_AGAIN else moves(state):
                try:
                    head = vertices.setdefault(move[1], size)
                except TypeError:
                    head = vertices[hashable(move[1])]
                if head == size:
                    states.append(move[1])
                    size += 1
                heads.append(head)
                sort = sort_numbers.get(move[0]) if len(move) == 2 else None
                sorts.append(self._edge_type(state, move) if sort is None else sort)
                until_look -= 1
                if until_look < 0:
                    until_look = self.require_room(len(heads))

    def _edge_type(self, state: State, move: Any) -> int:
        uses = move[3] if len(move) > 3 else None
        if type(uses) is list:
            uses = tuple(uses)
        elif not (uses is None or type(uses) is str):
            uses = frozenset(amounts_used(uses).items())
        key: Any = move[0] if len(move) == 2 else (move[0], move[2], type(move[2]), uses)
        with suppress(KeyError, TypeError):
            return self.sort_numbers[key]
        self.costs.append(1 if len(move) == 2 else self.checked_cost(state, move))
        self.uses.append(
            dict(uses)
            if isinstance(uses, frozenset)
            else amounts_used(move[3] if move[3:] else None)
        )
        self.labels.append(move[0])
        return self.sort_numbers.setdefault(key, len(self.sort_numbers))

    def graph(self) -> ProblemGraph:
        sorts = np.asarray(self.sorts)
        degrees = np.diff(self.first_edges, append=len(sorts))
        labels = {label: number for number, label in enumerate(dict.fromkeys(self.labels))}
        costs, unit = self.held_costs(self.costs)
        layer_sizes = np.diff(self.layer_ends, prepend=0)
        depths = np.repeat(np.arange(len(layer_sizes), dtype=float), layer_sizes)
        return ProblemGraph(
            size=len(self.states),
            tails=np.repeat(np.arange(len(self.states)), degrees),
            heads=np.array(self.heads, np.int64),
            moves=np.array([labels[label] for label in self.labels], np.int32)[sorts],
            labels=list(labels),
            state=self.states.__getitem__,
            start=0,
            goals=np.array(self.goals, np.int64),
            costs=None if costs is None else of_each_edge(costs, sorts),
            unit=unit,
            amounts=by_name(self.uses, sorts),
            bases=self.bases(),
            known_distances=depths if costs is None else None,
        )
