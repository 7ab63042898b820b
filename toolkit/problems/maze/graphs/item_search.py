"""The search of a game level that has keys or coins, whose states hold what was picked up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import floor, inf
from typing import Any

import numpy as np

from toolkit.model import Move, ProblemGraph
from toolkit.problems.maze.graphs.level_graph import LevelGraph
from toolkit.problems.maze.graphs.waypoints import Waypoints
from toolkit.problems.maze.position import PERMEABLE, Position
from toolkit.search.best_first import explore_states
from toolkit.search.budgets import Budget, BudgetSearch
from toolkit.search.costs import ComputedIntegers, Exact
from toolkit.search.state_space import StateSpace

# A state is one integer, which is quick to hash. From its lowest bits up, it has the vertex of the
# level's graph, what is held, and what is spent.
Packed = int
Exit = tuple[int, int, int, int, int, int]  # edge, cost, toll, needs, lacks, and head with its gain


class ItemSearch(BudgetSearch):
    """Explores packed states, under the lower bound that the level's waypoints give."""

    def __init__(self, level: LevelGraph) -> None:
        self.level, self.tolls = level, level.graph.amount(PERMEABLE).values
        self._held_at = level.graph.size.bit_length()
        self._spent_at = self._held_at + len(level.keys) + level.coins
        self._vertex_bits = (1 << self._held_at) - 1
        self._goals, self._wanted = set(level.graph.goals.tolist()), level.wanted << self._held_at
        self._start = self._arriving_at(level.graph.start or 0)
        self._exits = cache(self._exits_from)
        self._tables: dict[bool, Waypoints | None] = {}  # by whether anything may be spent

    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        level, most = self.level.graph, inf if budget is None else budget
        if most == inf and self.least_budget(limit) == inf:  # or spending could go on for ever
            return ProblemGraph.dead_end(self._position(self._start))
        bound = None if slack is None else self._lower_bound(most, limit)
        space = StateSpace(self._start, self._moves_within(most), self._is_goal, bound)
        margin = level.unit.widest_margin if isinstance(level.unit, ComputedIntegers) else 0
        found = explore_states(
            space, limit, None if slack is None else Fraction(level.unit.cost(slack)) + margin
        )
        # Each move was labelled with its edge of the level's graph, which has all else about it.
        edges = np.array(found.labels, np.int64)[found.moves]
        states = [self._unpacked(found.state(vertex)) for vertex in range(found.size)]
        sets: dict[int, int] = {}
        vertices = np.array([vertex for vertex, _, _ in states])
        held = np.array([sets.setdefault(held, len(sets)) for _, held, _ in states])
        assert level.places is not None
        return replace(
            level.rewired(found.tails, found.heads, lambda values: values[edges]),
            size=found.size,
            state=lambda vertex: self._position(found.state(vertex)),
            start=0,
            goals=found.goals,
            places=level.places[vertices],
            bases=vertices + level.size * held,
            spent=np.array([spent for _, _, spent in states]),
        )

    def least_budget(self, limit: int) -> Budget:
        """Explore with the tolls in place of the costs."""
        moves = self._moves_within(inf)

        def tolled(state: Packed) -> Iterator[Move[Packed]]:
            for edge, after, _ in moves(state):
                toll, unspent = divmod(after, 1 << self._spent_at)
                yield edge, unspent, toll

        graph = explore_states(StateSpace(self._start, tolled, self._is_goal), limit, slack=0)
        return inf if graph.least_cost is None else graph.least_cost

    def _is_goal(self, state: Packed) -> bool:
        has_all = state & self._wanted == self._wanted
        return has_all and (state & self._vertex_bits in self._goals or not self._goals)

    def _moves_within(self, budget: Budget) -> Callable[[Packed], Iterator[Any]]:
        exits, vertex_bits = self._exits, self._vertex_bits
        overspent = inf if budget == inf else floor(budget) + 1 << self._spent_at

        def moves(state: Packed) -> Iterator[tuple[int, Packed, int]]:
            carried = state & ~vertex_bits
            for edge, cost, toll, needs, lacks, arrival in exits(state & vertex_bits):
                if (needs and ~state & needs) or (lacks and not ~state & lacks):
                    continue
                if not toll:
                    yield edge, carried | arrival, cost
                elif carried + toll < overspent:
                    yield edge, carried + toll | arrival, cost

        return moves

    def _exits_from(self, vertex: int) -> list[Exit]:
        level, graph, held_at = self.level, self.level.graph, self._held_at
        return [
            (
                edge,
                graph.edge_costs.item(edge),
                int(self.tolls[edge]) << self._spent_at,
                level.needs.item(edge) << held_at,
                level.lacks.item(edge) << held_at,
                self._arriving_at(graph.heads.item(edge)),
            )
            for edge in level.edges_from(vertex)
        ]

    def _arriving_at(self, vertex: int) -> Packed:
        return self.level.gain_at(vertex) << self._held_at | vertex

    def _unpacked(self, state: Packed) -> tuple[int, int, int]:
        """Return the vertex, what is held and what is spent."""
        spent, rest = divmod(state, 1 << self._spent_at)
        return rest & self._vertex_bits, rest >> self._held_at, spent

    def _lower_bound(self, budget: Budget, limit: int) -> Callable[[Packed], float] | None:
        may_spend = budget >= 1
        if may_spend not in self._tables:
            self._tables[may_spend] = Waypoints.of(self.level, self.tolls <= may_spend, limit)
        waypoints, as_held = self._tables[may_spend], self.level.graph.unit.held
        if waypoints is None:
            return None

        def bound(state: Packed) -> float:
            vertex, held, _ = self._unpacked(state)
            cost = 0 if self._is_goal(state) else waypoints.costs(held)[vertex]
            return cost if cost == inf else as_held(cost)

        return bound

    def _position(self, state: Packed) -> Position:
        vertex, held, _ = self._unpacked(state)
        cell, _, _, facing = self.level.graph.state(vertex)
        return Position(cell, 0, held, facing)
