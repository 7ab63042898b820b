"""A user's rules that move a whole array of states at once. A state is a 64-bit integer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor
from numbers import Integral

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array, Exact, Move, ProblemGraph
from toolkit.problems.own.rules import BIDIRECTIONAL_ADVICE, Rules
from toolkit.search.numbering import ObjectNumbering
from toolkit.search.packed.forward import explore_packed
from toolkit.search.packed.rules import Edges, PackedRules
from toolkit.search.state_space import RulesError
from toolkit.type_names import AnyMove, AnyState
from toolkit.wording import counted

ArrayMoves = Callable[[Array], Iterable[AnyMove]]
MOVE_FORMAT = "With vectorized=True, yield (label, states_after), with no cost."
ENTRYWISE = "Decide for each entry on its own, by np.where(allowed, moved, states)."
# What numpy says of two usual mistakes, and what helps more.
ADVICE = {
    "The truth value of an array": f"`if` cannot decide for a whole array. {ENTRYWISE}",
    "read-only": "the states are read-only. Make a new array, as in `after = states + 1`.",
}
# In these calls the first and last state are also moved alone, which must give the same moves.
FIRST_CALLS_CHECKED, CHECK_INTERVAL = 24, 16


@dataclass(eq=False, repr=False, kw_only=True)
class VectorizedRules(Rules[AnyState]):
    """A problem whose user's functions take arrays. A single state is passed as an array of one."""

    _speed_advice = BIDIRECTIONAL_ADVICE

    def _as_state(self, value: object, role: str) -> int:
        """Return a value as an integer that fits 64 bits, or raise `InputError`."""
        if not isinstance(value, Integral) or not 0 <= int(value) < 2**64:
            raise InputError(
                f"the {role} is {value!r}. With vectorized=True, give an integer from 0 to "
                "2**64 - 1."
            )
        return int(value)

    def _find_state(self, name: object, role: str) -> int:
        """Return the state that the user names. Digits are read as the state itself, unless
        states have names of their own."""
        if (
            isinstance(name, str)
            and name.isdecimal()
            and not (self.user_state_name or self.user_look)
        ):
            name = int(name)
        return self._as_state(super()._find_state(name, role), role)

    @cached_property
    def packed_rules(self) -> "VectorizedMoves":
        return VectorizedMoves(self)

    @cached_property
    def _goal_test(self) -> Callable[[int], bool]:
        """The goal test for one state, which passes it to the user's function as an array of
        one."""
        if self.user_is_goal is None:
            return frozenset(self.goals or ()).__contains__

        def is_goal(state: int) -> bool:
            with self._locating_mistakes():
                return bool(self.packed_rules.is_goal(_as_uint64([state]))[0])

        return is_goal

    def moves(self, state: int) -> Iterator[Move[int]]:
        with self._locating_mistakes():
            moves = _moves_of_one(self.user_moves, "moves", state)
            if len(dict(moves)) < len(moves):
                self.packed_rules.edges(_as_uint64([state]))  # which names the repeated label
        return iter(moves)

    def _explore_all(self, ends_at_goals: bool) -> ProblemGraph:
        return explore_packed(self.packed_rules, self.max_states, ends_at_goals=ends_at_goals)

    def _search_forward(self, slack: Exact) -> ProblemGraph:
        if self.user_lower_bound:
            return super()._search_forward(slack)
        return explore_packed(self.packed_rules, self.max_states, floor(slack))


class VectorizedMoves(PackedRules):
    """A user's array functions as the packed searches take them, with their results checked."""

    chunk_size = 1 << 14

    def __init__(self, rules: VectorizedRules) -> None:
        self.start = _as_uint64([rules.start])
        self.goals = None if rules.goals is None else _as_uint64(rules.goals)
        self.is_reversible = rules.is_reversible
        self.has_moves_back = rules.user_moves_back is not None
        self.is_promised = rules.reverse_option is not None
        self._moves, self._moves_back = rules.user_moves, rules.user_moves_back
        self._is_goal = rules.user_is_goal
        self._labels = ObjectNumbering()
        self._calls = 0

    def label(self, move: int) -> str:
        return str(self._labels.keys[move])

    def unpack(self, states: Array, index: int) -> int:
        return int(states.item(index))

    def is_goal(self, states: Array) -> Array:
        """Return a mask of the states that win. Raise `RulesError` if the user's test gives
        anything else."""
        if self._is_goal is None:
            return super().is_goal(states)
        verdicts: Array = self._is_goal(_read_only(states))
        if fault := _describe_mismatch(verdicts, states, np.dtype(bool)):
            raise RulesError(
                f"is_goal gave {fault}. With vectorized=True, give a bool array as long as the "
                "states, such as states == 0."
            )
        return verdicts

    def edges(self, states: Array) -> Edges:
        """Return every move from these states: its tail as an index into `states`, its label's
        number, and the state after it."""
        labels, tails, heads = self._apply_moves(self._moves, "moves", states)
        numbers = self._labels.add(np.array(labels, object)).astype(np.int32)
        edges = Edges(
            _concatenated(tails, int), numbers.repeat([*map(len, tails)]), _concatenated(heads)
        )
        if len(set(labels)) < len(labels):
            self._require_unique_labels(states, edges)
        return edges

    def arcs(self, states: Array) -> tuple[Array, Array]:
        _, tails, heads = self._apply_moves(self._moves, "moves", states)
        return _concatenated(tails, int), _concatenated(heads)

    def arcs_back(self, states: Array) -> tuple[Array, Array]:
        if self._moves_back is None:
            return self.arcs(states)
        _, heads, tails = self._apply_moves(self._moves_back, "moves_back", states)
        return _concatenated(heads, int), _concatenated(tails)

    def _apply_moves(
        self, moves: ArrayMoves, role: str, states: Array
    ) -> tuple[list[str], list[Array], list[Array]]:
        """Return each move's label, the indexes of the states that it changes, and what they
        become."""
        self._calls += 1
        is_checked = len(states) > 1 and (
            self._calls < FIRST_CALLS_CHECKED or not self._calls % CHECK_INTERVAL
        )
        # Now and then, collect the moves of the first and the last state, to compare them below
        # with the moves that each gets alone.
        samples: dict[int, set[tuple[str, int]]] = {0: set(), -1: set()} if is_checked else {}
        labels, indexes, results = [], [], []
        for label, after in _checked_moves(moves, role, states):
            (changed,) = (after != states).nonzero()
            labels.append(label)
            indexes.append(changed)
            results.append(after.take(changed))
            for index, among_others in samples.items():
                if after[index] != states[index]:
                    among_others.add((label, after.item(index)))
        for index, among_others in samples.items():
            if among_others != {*_moves_of_one(moves, role, state := states.item(index))}:
                raise RulesError(
                    f"{role} gives the state {state} other moves alone than among others. "
                    + ENTRYWISE
                )
        return labels, indexes, results

    def _require_unique_labels(self, states: Array, edges: Edges) -> None:
        """A label may be yielded again for other states, but not for the same."""
        # A key encodes (label, tail), so two equal keys are two moves of one state with one label.
        keys = np.sort(edges.moves.astype(int) * len(states) + edges.tails)
        if len(duplicates := keys[1:][keys[1:] == keys[:-1]]):
            move, index = divmod(duplicates.item(0), len(states))
            raise RulesError(
                f"moves gave the label {self.label(move)!r} to two moves from {states[index]}. "
                "A path is known by its labels, so give each move its own."
            )


def _moves_of_one(moves: ArrayMoves, role: str, state: int) -> list[tuple[str, int]]:
    """Return the label and the next state of each move that changes a single state."""
    results = _checked_moves(moves, role, _as_uint64([state]))
    return [(label, head) for label, after in results if (head := after.item()) != state]


def _call_moves(moves: ArrayMoves, states: Array) -> Iterator[AnyMove]:
    """Yield what the user's function gives for these states. Two of numpy's usual errors get the
    clearer messages in ADVICE."""
    try:
        result = moves(_read_only(states))
        yield from result if isinstance(result, Iterable) else [result]
    except ValueError as error:  # which keeps its traceback into the user's file
        error.args = tuple(ADVICE[text] for text in ADVICE if text in str(error)) or error.args
        raise


def _checked_moves(moves: ArrayMoves, role: str, states: Array) -> Iterator[tuple[str, Array]]:
    """Yield the label and the states after each move, and raise `RulesError` for a malformed
    one. `role` names the user's function in the message."""
    for move in _call_moves(moves, states):
        if not isinstance(move, tuple | list) or len(move) != 2:
            what = f"{len(move)} items" if isinstance(move, tuple | list) else _describe_type(move)
            raise RulesError(f"{role} gave {what} as a move. {MOVE_FORMAT}")
        label, after = move
        if fault := _describe_mismatch(after, states, states.dtype):
            raise RulesError(
                f"{role} gave {fault} for the move {label!r}. With vectorized=True, give a uint64 "
                "array as long as the states, such as np.where(allowed, moved, states)."
            )
        yield str(label), after


def _describe_mismatch(value: object, states: Array, dtype: np.dtype[np.generic]) -> str | None:
    """Describe a value for an error, or return None if it is an array of this dtype with an entry
    for each state."""
    if not isinstance(value, np.ndarray) or value.dtype != dtype:
        return _describe_type(value)
    if value.shape != states.shape:
        return f"an array of the shape {value.shape} from {counted(len(states), 'state')}"
    return None


def _describe_type(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype}"
    return f"a value of the type {type(value).__name__}"


def _read_only(states: Array) -> Array:
    """Return the states for the user's function, which then cannot change a frontier in place."""
    view = states.view()
    view.flags.writeable = False
    return view


def _as_uint64(states: Sequence[int]) -> Array:
    return np.array(states, np.uint64)


def _concatenated(arrays: list[Array], dtype: type = np.uint64) -> Array:
    return np.concatenate(arrays) if arrays else np.empty(0, dtype)
