"""Any problem whose paths must pass some places in order.

A state is one of the original, and the number of the stops that are behind it. On a map, the graph
is a copy of the map for each such number, and a move onto the next stop leads into the next copy.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from toolkit.errors import InputError, too_many_states
from toolkit.model.capabilities import (
    AcceptsEnds,
    BudgetedProblem,
    HasPathColumns,
    HasStepColumns,
    MapProblem,
)
from toolkit.model.problem import Path, Problem
from toolkit.model.variants import Variant, with_ends
from toolkit.results.columns import Facts
from toolkit.search.budgets import Budget, BudgetSearch
from toolkit.search.costs import Exact
from toolkit.search.graph import ProblemGraph
from toolkit.search.nearby import subgraph_up_to_goals
from toolkit.search.pareto import ParetoSearch
from toolkit.type_names import AnyMove, AnyState
from toolkit.wording import listed

ViaState = tuple[AnyState, int]  # a state of the original, and how many stops it has passed


class Place(NamedTuple):
    """A place that the user has named, as a stop or to avoid."""

    value: Hashable  # as the problem's `place` gives it
    name: str
    number: int = -1  # its number on a map, and -1 if the problem has no map


class Via(Variant, AcceptsEnds, HasPathColumns):
    """Another problem, whose paths must pass `stops` in order before they reach a goal."""

    def __init__(self, original: Problem, stops: Sequence[Place]) -> None:
        self.stops = stops
        super().__init__(original)
        self.start = self._state_on_arrival(original.start, 0)
        self.path_columns = original.path_columns if isinstance(original, HasPathColumns) else ()

    def original_state(self, state: ViaState) -> AnyState:
        return state[0]

    def is_past_stops(self, state: ViaState) -> bool:
        return state[1] == len(self.stops)

    def is_goal(self, state: ViaState) -> bool:
        return self.is_past_stops(state) and self.original.is_goal(state[0])

    def moves(self, state: ViaState) -> Iterator[AnyMove]:
        return self._counting_stops(self.original.moves(state[0]), state[1])

    def _counting_stops(self, moves: Iterable[AnyMove], passed: int) -> Iterator[AnyMove]:
        """Turn the original's moves into this problem's, from a state with `passed` stops
        behind."""
        return ((move[0], self._state_on_arrival(move[1], passed), *move[2:]) for move in moves)

    def _state_on_arrival(self, state: AnyState, passed: int) -> ViaState:
        """Pair a state of the original with the count of stops passed, which goes up if the
        state is on the next stop. A stop that is listed twice in a row is passed twice at once."""
        while passed < len(self.stops) and self.original.place(state) == self.stops[passed].value:
            passed += 1
        return state, passed

    @property
    def has_lower_bound(self) -> bool:
        return False  # since it may not be 0 at a goal that comes too early

    def require_ends(self) -> None:
        self.original.require_ends()

    def with_ends(self, start: object, goals: Sequence[object]) -> Problem:
        return via(with_ends(self.original, start, goals), self.stops)

    # The graphs

    @property
    def plain_map(self) -> MapProblem | None:
        """The original, if it is a map with no items to carry, so that its graph can be copied."""
        original = self.original
        return original if isinstance(original, MapProblem) and not original.carries_items else None

    def whole_graph(self) -> ProblemGraph:
        return self._layered_map.reachable() if self.plain_map else super().whole_graph()

    def within(self, slack: Exact) -> ProblemGraph:
        return (
            subgraph_up_to_goals(self._layered_map, slack)
            if self.plain_map
            else super().within(slack)
        )

    @cached_property
    def _layered_map(self) -> ProblemGraph:
        """The map's graph, copied once for each number of stops passed."""
        assert self.plain_map
        return self._layered_by_stops(self.plain_map.map_graph)

    def _layered_by_stops(self, graph: ProblemGraph) -> ProblemGraph:
        """Return a copy of the graph for each number of stops passed, joined at the stops.

        Vertex v with k stops passed gets the number `k * graph.size + v`.
        """
        size, copies, state = graph.size, len(self.stops) + 1, graph.state
        if size * copies > self.max_states:
            raise too_many_states(self.max_states, "the graph with these stops")
        assert graph.places is not None and graph.start is not None
        # For each edge of each copy: how many stops are passed before its move, and after it.
        passed = np.arange(copies).repeat(len(graph.tails))
        passed_after, entered = passed.copy(), np.tile(graph.entered_places, copies)
        for index, stop in enumerate(self.stops):
            passed_after[(passed_after == index) & (entered == stop.number)] += 1
        tails = passed * size + np.tile(graph.tails, copies)
        heads = passed_after * size + np.tile(graph.heads, copies)
        return replace(
            graph.with_copied_edges(tails, heads, reindex=lambda values: np.tile(values, copies)),
            size=size * copies,
            state=lambda vertex: (state(vertex % size), vertex // size),
            start=self.start[1] * size + graph.start,
            goals=(copies - 1) * size + graph.goals,
            places=np.tile(graph.places, copies),
            bases=(np.arange(copies)[:, None] * size + graph.base_numbers).ravel(),
        )

    # Words

    def assumptions(self) -> Facts:
        return super().assumptions() | {"via": "; ".join(stop.name for stop in self.stops)}

    def state_name(self, state: ViaState) -> str:
        return super().state_name(state) + (f" after stop {state[1]}" if state[1] else "")

    def state_cell(self, state: ViaState) -> str:
        return self.state_name(state)

    def why_unsolvable(self) -> str:
        """Say that no path passes the stops, and name any that can be entered but never left."""
        reason = f"No path leads to a goal by way of {listed([stop.name for stop in self.stops])}."
        if self.plain_map:
            graph = self.plain_map.map_graph
            for stop in self.stops:
                arrivals = graph.heads[graph.entered_places == stop.number]
                if len(arrivals) and not np.isin(graph.tails, arrivals).any():
                    return f"{reason} A route can end at {stop.name}, but cannot go on from there."
        return reason

    def why_illegal(self, state: ViaState, move: str) -> str:
        return self.original.why_illegal(state[0], move)

    def path_cells(self, path: Path) -> tuple[object, ...]:
        if isinstance(self.original, HasPathColumns):
            return self.original.path_cells(self._original_path(path))
        return ()

    def _original_path(self, path: Path) -> Path:
        return replace(path, end=path.end[0], problem=self.original)


class _ViaWithSteps(Via, HasStepColumns):
    original: Any

    @property
    def step_columns(self) -> tuple[str, ...]:
        return tuple(self.original.step_columns)

    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]:
        yield from self.original.step_cells(self._original_path(path))


class _ViaWithBudget(BudgetedProblem[ViaState], Via):
    original: BudgetedProblem

    def __init__(self, original: BudgetedProblem, stops: Sequence[Place]) -> None:
        super().__init__(original, stops)
        self.spends, self.budget = original.spends, original.budget
        self.budget_name = original.budget_name
        self.lists_every_budget = original.lists_every_budget

    def unlimited_moves(self, state: ViaState) -> Iterator[AnyMove]:
        return self._counting_stops(self.original.unlimited_moves(state[0]), state[1])

    def spent_by(self, state: ViaState) -> Exact:
        return self.original.spent_by(state[0])

    def with_spent(self, state: ViaState, spent: Exact) -> ViaState:
        return self.original.with_spent(state[0], spent), state[1]

    def base(self, state: ViaState) -> Hashable:
        return self.original.base(state[0]), state[1]

    @property
    def has_tolls(self) -> bool:
        return self.original.has_tolls

    @cached_property
    def budget_search(self) -> BudgetSearch:
        """The search under a budget: on a plain map, the faster one over its copied graph."""
        if not self.plain_map:
            return super().budget_search
        with_tolls = self.original.at_budget(self.budget or 0)
        assert isinstance(with_tolls, MapProblem)
        return ParetoSearch(self._layered_by_stops(with_tolls.map_graph), self.spends)

    def whole_graph(self) -> ProblemGraph:
        return Via.whole_graph(self) if self.budget is None else super().whole_graph()

    def within(self, slack: Exact) -> ProblemGraph:
        return Via.within(self, slack) if self.budget is None else super().within(slack)

    def at_budget(self, budget: Budget | None) -> Self:
        other = super().at_budget(budget)
        other.original = self.original.at_budget(budget)
        return other

    def why_unsolvable(self) -> str:
        return self.budget_needed() or super().why_unsolvable()


class _ViaWithBudgetAndSteps(_ViaWithBudget, _ViaWithSteps):
    pass


def via(problem: Problem, stops: Sequence[Place]) -> Via:
    """Return a problem whose paths must pass these stops in order.

    Its class is chosen so that it keeps the original's budget and its columns for each move.
    """
    if isinstance(problem, MapProblem) and problem.map_graph.start is None:
        raise InputError(f"{problem.name}: `via=` needs a start. Give `start=`.")
    has_steps = isinstance(problem, HasStepColumns)
    if isinstance(problem, BudgetedProblem):
        return (_ViaWithBudgetAndSteps if has_steps else _ViaWithBudget)(problem, stops)
    return (_ViaWithSteps if has_steps else Via)(problem, stops)
