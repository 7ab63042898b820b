"""The search of a game level that has keys or coins, whose states hold what was picked up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import floor, inf

import numpy as np

from toolkit.model import Move, ProblemGraph
from toolkit.problems.maze.graphs.level_graph import LevelGraph
from toolkit.problems.maze.graphs.waypoints import Waypoints
from toolkit.problems.maze.position import PERMEABLE, Position
from toolkit.search.best_first import explore_states
from toolkit.search.budgets import Budget, BudgetSearch
from toolkit.search.costs import ComputedIntegers, Exact
from toolkit.search.state_space import StateSpace
from toolkit.type_names import AnyMove

# A state is one integer, which is quick to hash. From its lowest bits up, it has the vertex of the
# level's graph, what is held, and what is spent.
Packed = int
Exit = tuple[int, int, int, int, int, int]  # edge, cost, toll, needs, lacks, and the packed head


class ItemSearch(BudgetSearch):
    """An A* search of packed states, whose lower bound comes from the level's `Waypoints`."""

    def __init__(self, level: LevelGraph) -> None:
        self.level, self.tolls = level, level.graph.amount(PERMEABLE).values
        self._held_shift = level.graph.size.bit_length()
        self._spent_shift = self._held_shift + len(level.keys) + level.coins
        self._vertex_mask = (1 << self._held_shift) - 1
        self._goals, self._required_items = (
            set(level.graph.goals.tolist()),
            level.required_items << self._held_shift,
        )
        self._start = self._arriving_at(level.graph.start or 0)
        self._exits = cache(self._exits_from)
        self._tables: dict[bool, Waypoints | None] = {}  # by whether anything may be spent

    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        """Return a graph that holds the paths at most `slack` longer than the shortest or, if
        `slack` is None, every reachable state."""
        level_graph, max_spent = self.level.graph, inf if budget is None else budget
        if max_spent == inf and self.least_budget(limit) == inf:  # or spending could go on for ever
            return ProblemGraph.unsolvable(self._position(self._start))
        bound = None if slack is None else self._lower_bound(max_spent, limit)
        space = StateSpace(self._start, self._moves_within(max_spent), self._is_goal, bound)
        # Costs that are floats tie within a tolerance, so the search must go that much further.
        margin = (
            level_graph.unit.widest_margin if isinstance(level_graph.unit, ComputedIntegers) else 0
        )
        explored = explore_states(
            space, limit, None if slack is None else Fraction(level_graph.unit.cost(slack)) + margin
        )
        # Each move was labelled with its edge of the level's graph, which has all else about it.
        edges = np.array(explored.labels, np.int64)[explored.moves]
        states = [self._unpacked(explored.state(vertex)) for vertex in range(explored.size)]
        # Number the distinct sets of items. With its vertex, that number identifies a state apart
        # from what it has spent, which is what `bases` holds.
        set_numbers: dict[int, int] = {}
        vertices = np.array([vertex for vertex, _, _ in states])
        held = np.array([set_numbers.setdefault(held, len(set_numbers)) for _, held, _ in states])
        assert level_graph.places is not None
        return replace(
            level_graph.with_copied_edges(
                explored.tails, explored.heads, lambda values: values[edges]
            ),
            size=explored.size,
            state=lambda vertex: self._position(explored.state(vertex)),
            start=0,
            goals=explored.goals,
            places=level_graph.places[vertices],
            bases=vertices + level_graph.size * held,
            spent=np.array([spent for _, _, spent in states]),
        )

    def least_budget(self, limit: int) -> Budget:
        """Return the least budget that solves the level, by a search in which moves cost their
        tolls."""
        moves = self._moves_within(inf)

        def moves_costing_tolls(state: Packed) -> Iterator[Move[Packed]]:
            for edge, after, _ in moves(state):
                toll, unspent = divmod(after, 1 << self._spent_shift)
                yield edge, unspent, toll

        graph = explore_states(
            StateSpace(self._start, moves_costing_tolls, self._is_goal), limit, slack=0
        )
        return inf if graph.least_cost is None else graph.least_cost

    def _is_goal(self, state: Packed) -> bool:
        """Return whether a state holds every required item and, if the level has goals, is on
        one."""
        has_all = state & self._required_items == self._required_items
        return has_all and (state & self._vertex_mask in self._goals or not self._goals)

    def _moves_within(self, budget: Budget) -> Callable[[Packed], Iterator[AnyMove]]:
        """Return a function that yields the edge, the next state and the cost of each move from
        a state that the keys held and the budget allow."""
        exits, vertex_mask = self._exits, self._vertex_mask
        # The smallest packed state that has spent more than the budget.
        overspent = inf if budget == inf else floor(budget) + 1 << self._spent_shift

        def moves(state: Packed) -> Iterator[tuple[int, Packed, int]]:
            carried = state & ~vertex_mask  # what is held and spent
            for edge, cost, toll, needs, lacks, arrival in exits(state & vertex_mask):
                # Skip an edge that needs a key which is not held, or is open only without one that
                # is.
                if (needs and ~state & needs) or (lacks and not ~state & lacks):
                    continue
                if not toll:
                    yield edge, carried | arrival, cost
                elif carried + toll < overspent:
                    yield edge, carried + toll | arrival, cost

        return moves

    def _exits_from(self, vertex: int) -> list[Exit]:
        """Return the edges that leave a vertex. Their tolls and keys are shifted to where a
        packed state has them, so that a move needs no unpacking."""
        level, graph, held_shift = self.level, self.level.graph, self._held_shift
        return [
            (
                edge,
                graph.edge_costs.item(edge),
                int(self.tolls[edge]) << self._spent_shift,
                level.needs.item(edge) << held_shift,
                level.lacks.item(edge) << held_shift,
                self._arriving_at(graph.heads.item(edge)),
            )
            for edge in graph.leaving(vertex)
        ]

    def _arriving_at(self, vertex: int) -> Packed:
        """Return the state on a vertex that holds only the item there, and has spent nothing."""
        return self.level.item_bit_at(vertex) << self._held_shift | vertex

    def _unpacked(self, state: Packed) -> tuple[int, int, int]:
        """Return the vertex, what is held and what is spent."""
        spent, rest = divmod(state, 1 << self._spent_shift)
        return rest & self._vertex_mask, rest >> self._held_shift, spent

    def _lower_bound(self, budget: Budget, limit: int) -> Callable[[Packed], float] | None:
        """Return A*'s heuristic, or None if its table would be too large. It takes permeable
        walls as solid if the budget pays for none, and otherwise as free to enter."""
        may_spend = budget >= 1
        if may_spend not in self._tables:
            usable = self.tolls <= (1 if may_spend else 0)
            self._tables[may_spend] = Waypoints.build(self.level, usable, limit)
        waypoints, as_graph_cost = self._tables[may_spend], self.level.graph.unit.as_addable
        if waypoints is None:
            return None

        def bound(state: Packed) -> float:
            vertex, held, _ = self._unpacked(state)
            cost = 0 if self._is_goal(state) else waypoints.costs_to_finish(held)[vertex]
            return cost if cost == inf else as_graph_cost(cost)

        return bound

    def _position(self, state: Packed) -> Position:
        """Unpack a state as a `Position`, with 0 for what is spent. The graph keeps that apart."""
        vertex, held, _ = self._unpacked(state)
        cell, _, _, facing = self.level.graph.state(vertex)
        return Position(cell, used=0, held=held, facing=facing)
