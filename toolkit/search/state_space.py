"""What a search needs of a problem's rules, and what the searches that try every move share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from toolkit import progress
from toolkit.errors import InputError, TooLargeError, too_many_states
from toolkit.search.amounts import Uses
from toolkit.search.arrays import Array
from toolkit.search.costs import (
    Cost,
    Exact,
    FloatUnit,
    Unit,
    as_costs,
    exact,
)
from toolkit.search.graph import MAX_STATES, ProblemGraph
from toolkit.search.memory import MemoryWatch
from toolkit.search.rounding import is_computed
from toolkit.type_names import AnyMove, AnyState

if TYPE_CHECKING:  # so that a bare `Problem` is one of any states; Python 3.11 has no defaults
    import typing_extensions

    State = typing_extensions.TypeVar("State", bound=Hashable, default=AnyState)
else:
    State = TypeVar("State", bound=Hashable)

# A label and the next state; then the cost, if it is not 1; then what else the move uses.
Move = tuple[str, State] | tuple[str, State, Cost] | tuple[str, State, Cost, Uses]

EDGES_PER_STATE, MOVES_BETWEEN_CHECKS = 10, 64
# After a search, the moves of these vertices are generated again, to check that they are the same.
RECHECKED_VERTICES = frozenset([*range(8), *(2**power for power in range(3, 30))])


_is_computed = lru_cache(4096)(is_computed)  # rules tend to have few different costs


@dataclass(frozen=True)
class StateSpace(Generic[State]):
    """All that a search needs to know of a problem."""

    start: State
    moves: Callable[[State], Iterable[Move[State]]]
    is_goal: Callable[[State], bool]
    lower_bound: Callable[[State], Cost] | None = None
    where: str = ""  # the file and line of the rules, to begin a message about a mistake in them
    base: Callable[[State], Hashable] | None = None  # under a budget: a state without its spending


class RulesError(InputError):
    """The rules gave something that the search cannot use."""


class Search(ABC, Generic[State]):
    """Finds states by trying moves, refuses too many, and checks the rules on the way."""

    def __init__(self, space: StateSpace[State], limit: int) -> None:
        self.space, self.limit = space, limit
        self.memory = MemoryWatch(limit)
        self.states = [require_hashable(space.start)]
        self.cost_types: set[type] = set()  # other than int
        self.recorded: dict[int, list[AnyMove]] = {}  # the moves of the RECHECKED_VERTICES

    @abstractmethod
    def run(self) -> None:
        """Find the states and the moves between them."""

    @abstractmethod
    def graph(self) -> ProblemGraph:
        """Return what `run` found, as a graph."""

    def recorded_moves(self, vertex: int) -> Iterator[AnyMove]:
        """Yield a vertex's moves, and keep them for `require_deterministic_rules` to compare."""
        earlier_moves = self.recorded[vertex] = []
        for move in self.space.moves(self.states[vertex]):
            earlier_moves.append(move)
            yield move

    def require_deterministic_rules(self) -> None:
        """Refuse rules that keep state or draw at random, if a sample of states shows it."""
        for vertex, earlier_moves in self.recorded.items():
            require_same_moves(self.space.moves, self.states[vertex], earlier_moves)

    def check_limits(self, moves: int) -> int:
        """Refuse a search that is too large. Return after how many more moves to check again."""
        size = len(self.states)
        if size > self.limit:
            raise too_many_states(self.limit)
        require_few_moves(moves, self.limit)
        self.memory.check(size)
        progress.report("Exploring states", size)
        return min(MOVES_BETWEEN_CHECKS, self.limit - size)

    def checked_cost(self, state: State, move: AnyMove) -> Exact | float:
        """Return a move's cost as an exact number, or as a float if it carries a rounding error,
        as 1 / 3 does. Note its type in `cost_types`, and refuse all but a number of 0 or more."""
        self.cost_types.add(type(move[2]))
        if isinstance(move[2], float) and 0 < move[2] < inf and _is_computed(move[2]):
            return float(move[2])
        if (cost := exact(move[2]) if isinstance(move[2], Hashable) else None) is None:
            raise RulesError(
                f"moves({state!r}) gave {move[0]!r} the cost {move[2]!r}. Give a number, 0 or "
                "more; leave out a move that is impossible. What a move uses comes after its cost."
            )
        return cost

    def graph_costs(self, costs: list[Exact | float]) -> tuple[Array | None, Unit]:
        """Return the `costs` and `unit` of a `ProblemGraph`. The costs are None if all are 1.

        If the rules gave floats, and otherwise only integers, the unit gives lengths as floats
        too.
        """
        are_ones = costs.count(1) == len(costs)
        array, unit = as_costs([] if are_ones else costs, most_moves=len(self.states))
        types = {type_ for type_ in self.cost_types if not issubclass(type_, Integral)}
        are_floats = types and all(issubclass(type_, float | np.floating) for type_ in types)
        if are_floats and not unit.is_computed:
            unit = FloatUnit(unit.denominator)
        return array if len(array) else None, unit

    def bases(self) -> Array | None:
        """Return a number for each state, shared by those that differ only in the budget spent.
        Return None if there is no budget."""
        base = self.space.base
        if base is None:
            return None
        numbers: dict[Hashable, int] = {}
        return np.array([numbers.setdefault(base(state), len(numbers)) for state in self.states])


def require_same_moves(
    moves: Callable[[State], Iterable[AnyMove]], state: State, earlier_moves: list[AnyMove]
) -> None:
    """Refuse rules that now give a state other moves than they did."""
    before = {move[0]: move[1:3] for move in earlier_moves}
    now = {move[0]: move[1:3] for move in islice(moves(state), len(earlier_moves) + 1)}
    if before != now:
        label = min(label for label in before | now if before.get(label) != now.get(label))
        raise RulesError(
            f"moves({state!r}) answers differently when it is asked again, for the move "
            f"{label!r}. It may depend on nothing but the state: put what play changes, "
            "such as the keys held, in the state, draw nothing at random, and make equal "
            "states compare equal."
        )


def require_few_moves(moves: int, limit: int) -> None:
    if moves > (most := EDGES_PER_STATE * max(limit, MAX_STATES)):
        raise TooLargeError(
            f"the graph has more than {most:,} moves. "
            "Raise `max_states=`, or try a smaller problem."
        )


def require_hashable(state: State) -> State:
    """Return the state, or raise `RulesError` if it cannot be a key of a dict."""
    try:
        hash(state)
    except TypeError:
        remedy = "Use tuples for lists, and frozensets for sets."
        if isinstance(state, np.ndarray):
            remedy = "Use a tuple or, if `moves` moves whole arrays, give vectorized=True."
        raise RulesError(f"the state {state!r} is not hashable. {remedy}") from None
    return state
