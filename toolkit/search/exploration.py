"""The graph of any rules, found by trying every move: Dijkstra's search, or A* with a bound."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import islice
from math import inf, isclose
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from toolkit import progress
from toolkit.errors import InputError, TooLargeError, too_many_states
from toolkit.search.amounts import Uses, by_name
from toolkit.search.costs import (
    COMPUTED,
    Cost,
    Exact,
    FloatUnit,
    as_costs,
    exact,
    is_computed,
)
from toolkit.search.graph import MAX_STATES, ProblemGraph
from toolkit.search.memory import MemoryWatch, memory_filled

if TYPE_CHECKING:  # so that a bare `Problem` is one of any states; Python 3.11 has no defaults
    import typing_extensions

    State = typing_extensions.TypeVar("State", bound=Hashable, default=Any)
else:
    State = TypeVar("State", bound=Hashable)

# A label and the next state; then the cost, if it is not 1; then what else the move uses.
Move = tuple[str, State] | tuple[str, State, Cost] | tuple[str, State, Cost, Uses]

EDGES_PER_STATE, MOVES_BETWEEN_LOOKS = 10, 64
# A bound in floats, such as a straight-line distance, may be too high in its last digits.
FLOAT_MARGIN = 1e-9
# The vertices whose moves are asked for again after a search: the first, and then ever fewer.
ASKED_AGAIN = frozenset([*range(8), *(2**power for power in range(3, 30))])


_is_computed = lru_cache(4096)(is_computed)  # rules tend to have few different costs


@dataclass(frozen=True)
class StateSpace(Generic[State]):
    """All that a search needs to know of a problem."""

    start: State
    moves: Callable[[State], Iterable[Move[State]]]
    is_goal: Callable[[State], bool]
    lower_bound: Callable[[State], Cost] | None = None
    where: str = ""  # the file and line of the rules, to begin a message about a mistake in them
    base: Callable[[State], Hashable] | None = None  # under a budget: a state less what it spent


class _MistakeError(InputError):
    """The rules gave something that the search cannot use."""


def explore_states(space: StateSpace, limit: int, slack: Exact | None = None) -> ProblemGraph:
    """Return the graph of every state that the start reaches, with the amounts that moves use.

    With a `slack`, return just enough to hold the paths that are at most that much longer than
    the shortest. More than `limit` states are refused.
    """
    search = _Search(space, limit, slack)
    try:
        search.run(space.start)
        search.require_same_moves()
        return search.graph(space.base)
    except _MistakeError as error:
        raise InputError(f"{space.where}{error}") from None
    except MemoryError:
        size = len(search.states)
        del search
    raise memory_filled(size)


class _Search(Generic[State]):
    """Expands states in the order of their cost so far plus the bound on the rest.

    States with the same estimate wait in one list, so the heap holds only the distinct estimates.
    """

    def __init__(self, space: StateSpace[State], limit: int, slack: Exact | None) -> None:
        self.moves, self.is_goal = space.moves, space.is_goal
        self.limit, self.slack, self.memory = limit, slack, MemoryWatch(limit)
        self.lower_bound = None if slack is None else space.lower_bound
        # Without a bound, which may be rounded, a state's cost is final once it is expanded.
        self.is_dijkstra = slack is not None and not self.lower_bound
        self.states: list[State] = []
        self.least: list[Any] = []  # the cost of the cheapest way that is known to each state
        self.is_closed: list[bool] = []  # once it is expanded, or where paths end at it
        self.goals: set[int] = set()
        self.edges: list[Any] = []  # four items for each: its tail, head, label and cost
        self.uses: list[tuple[int, Uses]] = []
        self.cost_types: set[type] = set()  # other than int
        self.first_answers: dict[int, list[Any]] = {}  # the moves of those ASKED_AGAIN

    def run(self, start: State) -> None:
        states, least, goals, edges = self.states, self.least, self.goals, self.edges
        moves, is_goal, slack = self.moves, self.is_goal, self.slack
        is_whole, bounded = slack is None, self.lower_bound is not None
        spare: Any = slack if self.is_dijkstra else inf
        vertices, is_closed = {_hashable(start): 0}, self.is_closed
        states.append(start)
        least.append(0)
        is_closed.append(False)
        bounds = [self._bound(start) if bounded else 0]
        ceiling: Any = self._reach_goal(0, 0) if is_goal(start) else inf
        waiting, estimates, next_look = {bounds[0]: [0]}, [bounds[0]], 0
        while estimates and not _is_past(estimate := heappop(estimates), ceiling):
            for tail in waiting.pop(estimate):
                if is_closed[tail]:
                    continue
                is_closed[tail], so_far = True, least[tail]
                move: Any
                for move in self._noted(tail) if tail in ASKED_AGAIN else moves(states[tail]):
                    state, cost = move[1], move[2] if len(move) > 2 else 1
                    if type(cost) is not int or cost < 0:
                        self.cost_types.add(type(cost))
                        cost = _checked_cost(states[tail], move)
                        if type(cost) is float:  # computed, so a dearer way may yet tie
                            spare = inf
                    try:
                        head = vertices.get(state)
                    except TypeError:
                        head = vertices.get(_hashable(state))
                    total = rank = 0 if is_whole else so_far + cost
                    if head is not None and total - least[head] > spare:  # too dear a way there
                        continue
                    if bounded:
                        bound = self._bound(state) if head is None else bounds[head]
                        if bounds[tail] > cost + bound and _is_past(bounds[tail], cost + bound):
                            raise self._inconsistent(states[tail], move)
                        rank = total + bound
                    if (bounded or goals) and rank >= ceiling and _is_past(rank, ceiling):
                        continue
                    if head is None or total < least[head]:
                        if head is None:
                            head = vertices[state] = len(states)
                            states.append(state)
                            least.append(total)
                            is_closed.append(False)
                            if bounded:
                                bounds.append(bound)
                            is_end = is_goal(state)
                        else:
                            least[head], is_end = total, head in goals
                        if is_end:
                            ceiling = min(ceiling, self._reach_goal(head, total))
                        if rank in waiting:
                            waiting[rank].append(head)
                        else:
                            waiting[rank] = [head]
                            heappush(estimates, rank)
                    if is_whole and len(move) == 4:
                        self.uses.append((len(edges) // 4, move[3]))
                    edges += tail, head, move[0], cost
                    if len(edges) > next_look:
                        next_look = self._require_room()

    def _noted(self, vertex: int) -> Iterator[Any]:
        answer = self.first_answers[vertex] = []
        for move in self.moves(self.states[vertex]):
            answer.append(move)
            yield move

    def require_same_moves(self) -> None:
        """Refuse rules that remember, or that draw at random, if a few states show it."""
        for vertex, answer in self.first_answers.items():
            state = self.states[vertex]
            before = {move[0]: move[1:3] for move in answer}
            now = {move[0]: move[1:3] for move in islice(self.moves(state), len(answer) + 1)}
            if before != now:
                label = min(each for each in before | now if before.get(each) != now.get(each))
                raise _MistakeError(
                    f"moves({state!r}) answers differently when it is asked again, for the move "
                    f"{label!r}. It may depend on nothing but the state: put what play changes, "
                    "such as the keys held, in the state, draw nothing at random, and make equal "
                    "states compare equal."
                )

    def graph(self, base: Callable[[State], Hashable] | None) -> ProblemGraph:
        tails, heads, names, costs = (self.edges[item::4] for item in range(4))
        labels = {label: number for number, label in enumerate(dict.fromkeys(names))}
        held, unit = as_costs([] if costs.count(1) == len(costs) else costs)
        types = {each for each in self.cost_types if not issubclass(each, Integral)}
        are_floats = types and all(issubclass(each, float | np.floating) for each in types)
        if are_floats and unit != COMPUTED:
            unit = FloatUnit(unit.denominator)
        knows_distances = self.is_dijkstra and not self.cost_types and held.dtype != object
        numbers: dict[Hashable, int] = {}
        bases = base and [numbers.setdefault(base(state), len(numbers)) for state in self.states]
        return ProblemGraph(
            size=len(self.states),
            tails=np.fromiter(tails, np.int64),
            heads=np.fromiter(heads, np.int64),
            moves=np.fromiter(map(labels.__getitem__, names), np.int64),
            labels=list(labels),
            state=self.states.__getitem__,
            start=0,
            goals=np.array(sorted(self.goals), np.int64),
            costs=held if len(held) else None,
            unit=unit,
            amounts=by_name(len(tails), self.uses),
            bases=np.array(bases) if bases else None,
            known_distances=np.fromiter(self.least, float) if knows_distances else None,
        )

    def _reach_goal(self, vertex: int, cost: Exact) -> Any:
        """Note a goal, and return the highest estimate that is still worth expanding."""
        self.goals.add(vertex)
        self.is_closed[vertex] |= self.slack is not None
        if self.lower_bound and self._bound(state := self.states[vertex]):
            raise _MistakeError(f"lower_bound({state!r}) is not 0, though that is a goal.")
        return inf if self.slack is None else cost + self.slack

    def _require_room(self) -> int:
        """Refuse a search that is too large. Return the length of `edges` at the next look."""
        if (size := len(self.states)) > self.limit:
            raise too_many_states(self.limit)
        require_few_moves(len(self.edges) // 4, self.limit)
        self.memory.check(size)
        progress.report("Exploring states", size)
        return len(self.edges) + 4 * min(MOVES_BETWEEN_LOOKS, self.limit - size)

    def _bound(self, state: State) -> Any:
        assert self.lower_bound
        bound: Any = self.lower_bound(state)
        if type(bound) is int and bound >= 0:
            return bound
        if isinstance(bound, Real) and not hasattr(bound, "denominator") and float(bound) >= 0:
            return float(bound) * (1 - FLOAT_MARGIN) or 0
        if (checked := exact(bound) if isinstance(bound, Hashable) else None) is None:
            raise _MistakeError(f"lower_bound({state!r}) is {bound!r}. Give a number, 0 or more.")
        return checked

    def _inconsistent(self, state: State, move: Any) -> _MistakeError:
        assert self.lower_bound
        label, after, cost = move[0], move[1], move[2] if move[2:] else 1
        return _MistakeError(
            f"`lower_bound` is inconsistent: it is {self.lower_bound(state)} at {state!r} and "
            f"{self.lower_bound(after)} at {after!r}, but the move {label!r} between them costs "
            f"{cost}. It may fall by no more than a move costs."
        )


def require_few_moves(moves: int, limit: int) -> None:
    if moves > (most := EDGES_PER_STATE * max(limit, MAX_STATES)):
        raise TooLargeError(
            f"the graph has more than {most:,} moves. "
            "Raise `max_states=`, or try a smaller problem."
        )


def _is_past(estimate: Any, ceiling: Any) -> bool:
    """Return whether an estimate is too high. An infinite one says that no goal is in reach."""
    if type(estimate) is float or type(ceiling) is float:
        return bool(estimate == inf or (estimate > ceiling and not isclose(estimate, ceiling)))
    return bool(estimate > ceiling)


def _checked_cost(state: object, move: Any) -> Exact | float:
    """Return a move's cost exactly or, if it was computed, as a float."""
    if isinstance(move[2], float) and 0 < move[2] < inf and _is_computed(move[2]):
        return float(move[2])
    if (cost := exact(move[2]) if isinstance(move[2], Hashable) else None) is None:
        raise _MistakeError(
            f"moves({state!r}) gave {move[0]!r} the cost {move[2]!r}. Give a number, 0 or more; "
            "leave out a move that is impossible. What a move uses comes after its cost."
        )
    return cost


def _hashable(state: State) -> State:
    try:
        hash(state)
    except TypeError:
        raise _MistakeError(
            f"the state {state!r} is not hashable. Use tuples for lists, and frozensets for sets."
        ) from None
    return state
