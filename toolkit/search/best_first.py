"""The graph of any rules, found by trying every move: Dijkstra's search, or A* with a bound."""

from collections.abc import Hashable
from heapq import heappop, heappush
from math import inf, isclose
from numbers import Real
from typing import Any

import numpy as np

from toolkit.errors import InputError
from toolkit.search.costs import Exact, exact
from toolkit.search.graph import ProblemGraph
from toolkit.search.memory import memory_filled
from toolkit.search.state_space import (
    ASKED_AGAIN,
    MistakeError,
    Search,
    State,
    StateSpace,
    hashable,
)
from toolkit.search.whole_graph import WholeGraphSearch

# A bound in floats, such as a straight-line distance, may be too high in its last digits.
FLOAT_MARGIN = 1e-9


def explore_states(
    space: StateSpace,
    limit: int,
    slack: Exact | None = None,
    ends_at_goals: bool = False,
    radius: Exact | float = inf,
) -> ProblemGraph:
    """Return the graph of every state that the start reaches, with the amounts that moves use.

    With a `slack`, return just enough to hold the paths that are at most that much longer than
    the shortest, and no longer than `radius`. More than `limit` states are refused.
    """
    search: Search[Any]
    try:
        if slack is None:
            search = WholeGraphSearch(space, limit, ends_at_goals)
        else:
            search = _CheapestFirst(space, limit, slack, radius)
        search.run()
        search.require_same_moves()
        return search.graph()
    except MistakeError as error:
        raise InputError(f"{space.where}{error}") from None
    except MemoryError:
        size = len(search.states)
        del search
    raise memory_filled(size)


class _CheapestFirst(Search[State]):
    """Expands states in the order of their *estimate*: the cost so far plus the bound on the rest.

    States with the same estimate wait in one list, so the heap holds only the distinct estimates.
    """

    def __init__(
        self, space: StateSpace[State], limit: int, slack: Exact, radius: Exact | float
    ) -> None:
        super().__init__(space, limit)
        self.slack, self.radius, self.lower_bound = slack, radius, space.lower_bound
        self.least: list[Any] = [0]  # the cost of the cheapest way that is known to each state
        self.is_closed = [False]  # once it is expanded, or where paths end at it
        self.goals: set[int] = set()
        self.edges: list[Any] = []  # four items for each: its tail, head, label and cost

    def run(self) -> None:
        # This loop takes nearly all of the time, so it calls little, and uses local names.
        states, least, is_closed, edges = self.states, self.least, self.is_closed, self.edges
        moves, is_goal, goals = self.space.moves, self.space.is_goal, self.goals
        has_bound = self.lower_bound is not None
        # By how much a way may be dearer than the best known. A bound may be rounded, so with one
        # a state's cost is never final.
        spare: Any = inf if has_bound else self.slack
        vertices = {states[0]: 0}
        bounds = [self._bound(states[0]) if has_bound else 0]
        ceiling: Any = self._reach_goal(0, 0) if is_goal(states[0]) else self.radius
        waiting = {bounds[0]: [0]}
        estimates = [bounds[0]]
        next_look = 0
        while estimates and not _is_past(estimates[0], ceiling):
            for tail in waiting.pop(heappop(estimates)):
                if is_closed[tail]:
                    continue
                is_closed[tail] = True
                so_far = least[tail]
                move: Any
                for move in self.noted_moves(tail) if tail in ASKED_AGAIN else moves(states[tail]):
                    state = move[1]
                    cost = move[2] if len(move) > 2 else 1
                    if type(cost) is not int or cost < 0:
                        cost = self.checked_cost(states[tail], move)
                        if type(cost) is float:  # computed, so a dearer way may yet tie
                            spare = inf
                    try:
                        head = vertices.get(state)
                    except TypeError:
                        head = vertices.get(hashable(state))

                    # Drop the move if it is too dear a way to its state, or to any goal.
                    total = estimate = so_far + cost
                    if head is not None and total - least[head] > spare:
                        continue
                    if has_bound:
                        bound = self._bound(state) if head is None else bounds[head]
                        if bounds[tail] > cost + bound and _is_past(bounds[tail], cost + bound):
                            raise self._inconsistent(states[tail], move)
                        estimate += bound
                    if (has_bound or goals) and estimate >= ceiling and _is_past(estimate, ceiling):
                        continue

                    # Let the state wait its turn, if it is new or this way is cheaper.
                    if head is None or total < least[head]:
                        if head is None:
                            head = vertices[state] = len(states)
                            states.append(state)
                            least.append(total)
                            is_closed.append(False)
                            if has_bound:
                                bounds.append(bound)
                            is_end = is_goal(state)
                        else:
                            least[head] = total
                            is_end = head in goals
                        if is_end:
                            ceiling = min(ceiling, self._reach_goal(head, total))
                        if estimate in waiting:
                            waiting[estimate].append(head)
                        else:
                            waiting[estimate] = [head]
                            heappush(estimates, estimate)

                    edges += tail, head, move[0], cost
                    if len(edges) > next_look:
                        next_look = len(edges) + 4 * self.require_room(len(edges) // 4)

    def graph(self) -> ProblemGraph:
        tails, heads, names, costs = (self.edges[item::4] for item in range(4))
        labels = {label: number for number, label in enumerate(dict.fromkeys(names))}
        held, unit = self.held_costs(costs)
        are_small_integers = not self.cost_types and (held is None or held.dtype != object)
        knows_distances = are_small_integers and self.lower_bound is None
        return ProblemGraph(
            size=len(self.states),
            tails=np.fromiter(tails, np.int64),
            heads=np.fromiter(heads, np.int64),
            moves=np.fromiter(map(labels.__getitem__, names), np.int64),
            labels=list(labels),
            state=self.states.__getitem__,
            start=0,
            goals=np.array(sorted(self.goals), np.int64),
            costs=held,
            unit=unit,
            bases=self.bases(),
            known_distances=np.fromiter(self.least, float) if knows_distances else None,
        )

    def _reach_goal(self, vertex: int, cost: Exact) -> Any:
        """Note a goal, and return the highest estimate that is still worth expanding."""
        self.goals.add(vertex)
        self.is_closed[vertex] = True
        state = self.states[vertex]
        if self.lower_bound and self._bound(state):
            raise MistakeError(f"lower_bound({state!r}) is not 0, though that is a goal.")
        return cost + self.slack

    def _bound(self, state: State) -> Any:
        assert self.lower_bound
        bound: Any = self.lower_bound(state)
        if type(bound) is int and bound >= 0:
            return bound
        if isinstance(bound, Real) and not hasattr(bound, "denominator") and float(bound) >= 0:
            return float(bound) * (1 - FLOAT_MARGIN) or 0
        if (checked := exact(bound) if isinstance(bound, Hashable) else None) is None:
            raise MistakeError(f"lower_bound({state!r}) is {bound!r}. Give a number, 0 or more.")
        return checked

    def _inconsistent(self, state: State, move: Any) -> MistakeError:
        assert self.lower_bound
        label = move[0]
        after = move[1]
        cost = move[2] if move[2:] else 1
        return MistakeError(
            f"`lower_bound` is inconsistent: it is {self.lower_bound(state)} at {state!r} and "
            f"{self.lower_bound(after)} at {after!r}, but the move {label!r} between them costs "
            f"{cost}. It may fall by no more than a move costs."
        )


def _is_past(estimate: Any, ceiling: Any) -> bool:
    """Return whether an estimate is too high. An infinite one says that no goal is in reach."""
    if type(estimate) is float or type(ceiling) is float:
        return bool(estimate == inf or (estimate > ceiling and not isclose(estimate, ceiling)))
    return bool(estimate > ceiling)
