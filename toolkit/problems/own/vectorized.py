"""A user's rules that move a whole array of states at once. A state is a 64-bit integer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor
from numbers import Integral
from typing import Any

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array, Move, ProblemGraph
from toolkit.problems.own.plain_moves import Labels
from toolkit.problems.own.rules import FROM_BOTH_ENDS, Rules
from toolkit.search.costs import Exact
from toolkit.search.packed.forward import explore_packed
from toolkit.search.packed.rules import Edges, PackedRules
from toolkit.search.state_space import MistakeError
from toolkit.wording import counted

ArrayMoves = Callable[[Array], Iterable[Any]]
FORM = "With vectorized=True, yield (label, states_after), with no cost."
ENTRYWISE = "Decide for each entry on its own, by np.where(allowed, moved, states)."
# What numpy says of two usual mistakes, and what helps more.
ADVICE = {
    "The truth value of an array": f"`if` cannot decide for a whole array. {ENTRYWISE}",
    "read-only": "the states are read-only. Make a new array, as in `after = states + 1`.",
}
ALWAYS_TRIED, TRIED_EVERY = 24, 16  # the calls in which two states are also moved alone


@dataclass(eq=False, repr=False, kw_only=True)
class VectorizedRules(Rules[Any]):
    """The questions that ask about one state get it as an array of one."""

    def _as_state(self, given: Any, role: str) -> int:
        if not isinstance(given, Integral) or not 0 <= int(given) < 2**64:
            raise InputError(
                f"the {role} is {given!r}. With vectorized=True, give an integer from 0 to "
                "2**64 - 1."
            )
        return int(given)

    def _state_called(self, given: object, role: str) -> int:
        if isinstance(given, str) and given.isdecimal() and not (self.own_name or self.own_look):
            given = int(given)
        return self._as_state(super()._state_called(given, role), role)

    @cached_property
    def packed_rules(self) -> "VectorizedMoves":
        return VectorizedMoves(self)

    @cached_property
    def _goal_test(self) -> Callable[[int], bool]:
        if self.own_goal is None:
            return frozenset(self.goals or ()).__contains__

        def is_goal(state: int) -> bool:
            with self._mistakes_placed():
                return bool(self.packed_rules.is_goal(_as_words([state]))[0])

        return is_goal

    def moves(self, state: int) -> Iterator[Move[int]]:
        with self._mistakes_placed():
            moves = _moves_of_one(self.own_moves, "moves", state)
            if len(dict(moves)) < len(moves):
                self.packed_rules.edges(_as_words([state]))  # which names the repeated label
        return iter(moves)

    def _all_from_start(self, ends_at_goals: bool) -> ProblemGraph:
        return explore_packed(self.packed_rules, self.max_states, ends_at_goals=ends_at_goals)

    def _from_start(self, slack: Exact) -> ProblemGraph:
        if self.own_bound:
            return super()._from_start(slack)
        return explore_packed(self.packed_rules, self.max_states, floor(slack))

    def _faster_ways(self) -> str:
        return "" if self.own_bound else FROM_BOTH_ENDS


class VectorizedMoves(PackedRules):
    chunk_size = 1 << 14

    def __init__(self, rules: VectorizedRules) -> None:
        self.start = _as_words([rules.start])
        self.goals = None if rules.goals is None else _as_words(rules.goals)
        self.is_reversible = rules.is_reversible
        self.has_moves_back = rules.own_moves_back is not None
        self.is_promised = rules.promise is not None
        self._moves, self._moves_back = rules.own_moves, rules.own_moves_back
        self._is_goal = rules.own_goal
        self._labels = Labels()
        self._calls = 0

    def label(self, move: int) -> str:
        return self._labels.name(move)

    def unpack(self, states: Array, index: int) -> int:
        return int(states.item(index))

    def is_goal(self, states: Array) -> Array:
        if self._is_goal is None:
            return super().is_goal(states)
        verdicts: Array = self._is_goal(_read_only(states))
        if fault := _fault_of(verdicts, states, np.dtype(bool)):
            raise MistakeError(
                f"is_goal gave {fault}. With vectorized=True, give a bool array as long as the "
                "states, such as states == 0."
            )
        return verdicts

    def edges(self, states: Array) -> Edges:
        labels, tails, heads = self._moved(self._moves, "moves", states)
        numbers = np.array([self._labels.numbers[label] for label in labels], np.int32)
        edges = Edges(_joined(tails, int), numbers.repeat([*map(len, tails)]), _joined(heads))
        if len(set(labels)) < len(labels):
            self._require_own_labels(states, edges)
        return edges

    def arcs(self, states: Array) -> tuple[Array, Array]:
        _, tails, heads = self._moved(self._moves, "moves", states)
        return _joined(tails, int), _joined(heads)

    def arcs_back(self, states: Array) -> tuple[Array, Array]:
        if self._moves_back is None:
            return self.arcs(states)
        _, heads, tails = self._moved(self._moves_back, "moves_back", states)
        return _joined(heads, int), _joined(tails)

    def _moved(
        self, moves: ArrayMoves, role: str, states: Array
    ) -> tuple[list[str], list[Array], list[Array]]:
        """Return each move's label, the indexes of the states that it changes, and what they
        become."""
        self._calls += 1
        is_tried = len(states) > 1 and (self._calls < ALWAYS_TRIED or not self._calls % TRIED_EVERY)
        tried: dict[int, set[tuple[str, int]]] = {0: set(), -1: set()} if is_tried else {}
        labels, indexes, results = [], [], []
        for label, after in _checked(moves, role, states):
            (changed,) = (after != states).nonzero()
            labels.append(label)
            indexes.append(changed)
            results.append(after.take(changed))
            for index, among_others in tried.items():
                if after[index] != states[index]:
                    among_others.add((label, after.item(index)))
        for index, among_others in tried.items():
            if among_others != {*_moves_of_one(moves, role, state := states.item(index))}:
                raise MistakeError(
                    f"{role} gives the state {state} other moves alone than among others. "
                    + ENTRYWISE
                )
        return labels, indexes, results

    def _require_own_labels(self, states: Array, edges: Edges) -> None:
        """A label may be yielded again for other states, but not for the same."""
        keys = np.sort(edges.moves.astype(int) * len(states) + edges.tails)
        if len(twice := keys[1:][keys[1:] == keys[:-1]]):
            move, index = divmod(twice.item(0), len(states))
            raise MistakeError(
                f"moves gave the label {self.label(move)!r} to two moves from {states[index]}. "
                "A path is known by its labels, so give each move its own."
            )


def _moves_of_one(moves: ArrayMoves, role: str, state: int) -> list[tuple[str, int]]:
    given = _checked(moves, role, _as_words([state]))
    return [(label, head) for label, after in given if (head := after.item()) != state]


def _given(moves: ArrayMoves, states: Array) -> Iterator[Any]:
    try:
        given = moves(_read_only(states))
        yield from given if isinstance(given, Iterable) else [given]
    except ValueError as error:  # which keeps its traceback into the user's file
        error.args = tuple(ADVICE[said] for said in ADVICE if said in str(error)) or error.args
        raise


def _checked(moves: ArrayMoves, role: str, states: Array) -> Iterator[tuple[str, Array]]:
    for move in _given(moves, states):
        if not isinstance(move, tuple | list) or len(move) != 2:
            what = f"{len(move)} items" if isinstance(move, tuple | list) else _described(move)
            raise MistakeError(f"{role} gave {what} as a move. {FORM}")
        label, after = move
        if fault := _fault_of(after, states, states.dtype):
            raise MistakeError(
                f"{role} gave {fault} for the move {label!r}. With vectorized=True, give a uint64 "
                "array as long as the states, such as np.where(allowed, moved, states)."
            )
        yield str(label), after


def _fault_of(given: object, states: Array, dtype: np.dtype[Any]) -> str | None:
    """Say what something is, unless it has an entry of this type for each state."""
    if not isinstance(given, np.ndarray) or given.dtype != dtype:
        return _described(given)
    if given.shape != states.shape:
        return f"an array of the shape {given.shape} from {counted(len(states), 'state')}"
    return None


def _described(given: object) -> str:
    if isinstance(given, np.ndarray):
        return f"an array of {given.dtype}"
    return f"a value of the type {type(given).__name__}"


def _read_only(states: Array) -> Array:
    """Return the states for the user's function, which then cannot change a frontier in place."""
    view = states.view()
    view.flags.writeable = False
    return view


def _as_words(states: Sequence[int]) -> Array:
    return np.array(states, np.uint64)


def _joined(arrays: list[Array], dtype: type = np.uint64) -> Array:
    return np.concatenate(arrays) if arrays else np.empty(0, dtype)
