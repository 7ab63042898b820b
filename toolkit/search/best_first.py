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
from toolkit.search.memory import out_of_memory_error
from toolkit.search.state_space import (
    RECHECKED_VERTICES,
    RulesError,
    Search,
    State,
    StateSpace,
    require_hashable,
)
from toolkit.search.whole_graph import WholeGraphSearch
from toolkit.type_names import AnyMove, AnyState, Distance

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
    search: Search[AnyState]
    try:
        if slack is None:
            search = WholeGraphSearch(space, limit, ends_at_goals)
        else:
            search = _BestFirstSearch(space, limit, slack, radius)
        search.run()
        search.require_deterministic_rules()
        return search.graph()
    except RulesError as error:
        raise InputError(f"{space.where}{error}") from None
    except MemoryError:
        size = len(search.states)
        del search
    raise out_of_memory_error(size)


class _BestFirstSearch(Search[State]):
    """Expands states in the order of their *estimate*, which is f = g + h in A*.

    States with the same estimate share one *bucket*, so the heap holds only the distinct estimates.
    """

    def __init__(
        self, space: StateSpace[State], limit: int, slack: Exact, radius: Exact | float
    ) -> None:
        super().__init__(space, limit)
        self.slack, self.radius, self.lower_bound = slack, radius, space.lower_bound
        self.best_costs: list[Distance] = [0]  # g: the least cost found so far to each state
        self.is_closed = [False]  # once it is expanded, or where paths end at it
        self.goals: set[int] = set()
        self.edges: list[Any] = []  # four items for each: its tail, head, label and cost

    def run(self) -> None:
        """Expand states and record their edges until the least estimate passes the cutoff.

        The cutoff starts at `radius`, and falls to the cost of the nearest goal plus `slack`.
        """
        # This loop takes nearly all of the time, so it calls little, and uses local names.
        states, best_costs, is_closed, edges = (
            self.states,
            self.best_costs,
            self.is_closed,
            self.edges,
        )
        moves, is_goal, goals = self.space.moves, self.space.is_goal, self.goals
        has_bound = self.lower_bound is not None
        # An edge is kept if the path through it costs at most this much more than the best path to
        # its head. A lower bound may be rounded, so with one no cost is final and all are kept.
        allowed_excess: Distance = inf if has_bound else self.slack
        vertices = {states[0]: 0}
        bounds = [self._bound(states[0]) if has_bound else 0]
        cutoff: Distance = self._record_goal(0, 0) if is_goal(states[0]) else self.radius
        buckets = {bounds[0]: [0]}
        estimates = [bounds[0]]
        next_check = 0
        while estimates and not _exceeds(estimates[0], cutoff):
            for tail in buckets.pop(heappop(estimates)):
                if is_closed[tail]:
                    continue
                is_closed[tail] = True
                tail_cost = best_costs[tail]
                move: AnyMove
                for move in (
                    self.recorded_moves(tail) if tail in RECHECKED_VERTICES else moves(states[tail])
                ):
                    state = move[1]
                    cost = move[2] if len(move) > 2 else 1
                    if type(cost) is not int or cost < 0:
                        cost = self.checked_cost(states[tail], move)
                        if type(cost) is float:  # rounded, so a costlier path may yet tie
                            allowed_excess = inf
                    try:
                        head = vertices.get(state)
                    except TypeError:
                        head = vertices.get(require_hashable(state))

                    # Drop the move if the path through it costs too much, to its state or a goal.
                    total = estimate = tail_cost + cost
                    if head is not None and total - best_costs[head] > allowed_excess:
                        continue
                    if has_bound:
                        bound = self._bound(state) if head is None else bounds[head]
                        if bounds[tail] > cost + bound and _exceeds(bounds[tail], cost + bound):
                            raise self._inconsistency_error(states[tail], move)
                        estimate += bound
                    if (has_bound or goals) and estimate >= cutoff and _exceeds(estimate, cutoff):
                        continue

                    # Queue the state, if it is new or this path to it is cheaper.
                    if head is None or total < best_costs[head]:
                        if head is None:
                            head = vertices[state] = len(states)
                            states.append(state)
                            best_costs.append(total)
                            is_closed.append(False)
                            if has_bound:
                                bounds.append(bound)
                            is_at_goal = is_goal(state)
                        else:
                            best_costs[head] = total
                            is_at_goal = head in goals
                        if is_at_goal:
                            cutoff = min(cutoff, self._record_goal(head, total))
                        if estimate in buckets:
                            buckets[estimate].append(head)
                        else:
                            buckets[estimate] = [head]
                            heappush(estimates, estimate)

                    edges += tail, head, move[0], cost
                    if len(edges) > next_check:
                        next_check = len(edges) + 4 * self.check_limits(len(edges) // 4)

    def graph(self) -> ProblemGraph:
        """Return the graph of the states and edges that `run` recorded.

        The search's own costs serve as its distances if they are final and need no scaling:
        where there is no lower bound, and all costs are small integers.
        """
        tails, heads, edge_labels, costs = (self.edges[item::4] for item in range(4))
        labels = {label: number for number, label in enumerate(dict.fromkeys(edge_labels))}
        edge_costs, unit = self.graph_costs(costs)
        are_small_integers = not self.cost_types and (
            edge_costs is None or edge_costs.dtype != object
        )
        knows_distances = are_small_integers and self.lower_bound is None
        return ProblemGraph(
            size=len(self.states),
            tails=np.fromiter(tails, np.int64),
            heads=np.fromiter(heads, np.int64),
            moves=np.fromiter(map(labels.__getitem__, edge_labels), np.int64),
            labels=list(labels),
            state=self.states.__getitem__,
            start=0,
            goals=np.array(sorted(self.goals), np.int64),
            costs=edge_costs,
            unit=unit,
            bases=self.bases(),
            known_distances=np.fromiter(self.best_costs, float) if knows_distances else None,
        )

    def _record_goal(self, vertex: int, cost: Exact) -> Distance:
        """Record a goal, and return the highest estimate that is still worth expanding."""
        self.goals.add(vertex)
        self.is_closed[vertex] = True
        state = self.states[vertex]
        if self.lower_bound and self._bound(state):
            raise RulesError(f"lower_bound({state!r}) is not 0, though that is a goal.")
        return cost + self.slack

    def _bound(self, state: State) -> Distance:
        """Return the user's lower bound, checked. A float is lowered by `FLOAT_MARGIN`."""
        assert self.lower_bound
        bound: Distance = self.lower_bound(state)
        if type(bound) is int and bound >= 0:
            return bound
        if isinstance(bound, Real) and not hasattr(bound, "denominator") and float(bound) >= 0:
            return float(bound) * (1 - FLOAT_MARGIN) or 0
        if (checked := exact(bound) if isinstance(bound, Hashable) else None) is None:
            raise RulesError(f"lower_bound({state!r}) is {bound!r}. Give a number, 0 or more.")
        return checked

    def _inconsistency_error(self, state: State, move: AnyMove) -> RulesError:
        """Return the error for a move along which the lower bound falls by more than its cost."""
        assert self.lower_bound
        label, after = move[0], move[1]
        cost = move[2] if len(move) > 2 else 1
        return RulesError(
            f"`lower_bound` is inconsistent: it is {self.lower_bound(state)} at {state!r} and "
            f"{self.lower_bound(after)} at {after!r}, but the move {label!r} between them costs "
            f"{cost}. It may fall by no more than a move costs."
        )


def _exceeds(estimate: Distance, cutoff: Distance) -> bool:
    """Return whether an estimate is above the cutoff by more than a float's rounding.

    An infinite estimate always is, since it says that no goal is in reach.
    """
    if type(estimate) is float or type(cutoff) is float:
        return bool(estimate == inf or (estimate > cutoff and not isclose(estimate, cutoff)))
    return bool(estimate > cutoff)
