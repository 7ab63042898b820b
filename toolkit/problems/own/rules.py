"""The user's own rules as a problem."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import floor
from numbers import Integral, Number
from typing import Any

from toolkit.errors import InputError, TooLargeError, too_many_states
from toolkit.model import Cost, Move, Problem, ProblemGraph
from toolkit.model.capabilities import AcceptsEnds
from toolkit.model.looks import Look, Palette
from toolkit.model.origin import Choices
from toolkit.model.variants import WithOtherEnds, state_called
from toolkit.problems.own.plain_moves import MovesOf, PlainMoves
from toolkit.results.columns import Phrase
from toolkit.search.best_first import explore_states
from toolkit.search.costs import Exact
from toolkit.search.packed.bidirectional import bidirectional_corridor
from toolkit.search.packed.reversibility import require_promise
from toolkit.search.packed.rules import PackedRules
from toolkit.search.state_space import (
    MistakeError,
    State,
    StateSpace,
    hashable,
    require_same_answer,
)

OwnMoves = Callable[[State], Iterable[Sequence[Any]]]
FORM = "Yield (label, next_state), (label, next_state, cost) or (label, next_state, cost, uses)."
Rows = str | Iterable[Iterable[object]]
FROM_BOTH_ENDS = (
    " If all moves cost 1, the search can go from both ends and reach about twice as deep: give "
    "explore the winning state as goal=STATE, with reversible=True if every move can be undone by "
    "one move, or else with moves_back=FUNCTION, which yields the moves into a state."
)
IN_ARRAYS = " If a state fits a 64-bit integer, vectorized=True saves time and memory."


@dataclass(eq=False, repr=False, kw_only=True)
class Rules(Problem[State], AcceptsEnds):
    """`own_goal` says what wins, or else `goals` lists it. With neither, there is no goal."""

    start: State
    own_moves: OwnMoves[State]
    own_goal: Callable[[State], Any] | None
    goals: Sequence[State] | None
    is_reversible: bool
    own_moves_back: OwnMoves[State] | None
    own_place: Callable[[State], Hashable] | None
    own_bound: Callable[[State], Cost] | None
    own_look: Callable[[State], Rows] | None
    own_name: Callable[[State], object] | None
    palette: Palette

    def __post_init__(self) -> None:
        self.start = self._as_state(self.start, "start")
        if self.goals is not None:
            self.goals = [*dict.fromkeys(self._as_state(goal, "goal") for goal in self.goals)]
        self.has_ends = self.own_goal is not None or self.goals is not None
        self.lacks_look = self.own_look is None
        if self.is_reversible:
            self.record(Choices({Phrase("reversible"): "moves taken as reversible"}))
        elif self.own_moves_back:
            self.record(Choices({Phrase("moves_back"): "moves_back taken as complete"}))

    def _as_state(self, given: Any, role: str) -> Any:
        with self._mistakes_placed():
            return hashable(given)

    @property
    def promise(self) -> str | None:
        """The keyword by which the user gave the moves back, if they did."""
        return "reversible=True" if self.is_reversible else self.own_moves_back and "moves_back"

    def require_ends(self) -> None:
        if not self.has_ends:
            raise InputError(
                f"{self.name}: these rules have no goal. Give explore is_goal, goal or goals. For "
                "the ways from the start to everywhere, use `distances` or `growth`."
            )

    def with_ends(self, start: object, goals: Sequence[object]) -> Problem:
        if goals and self.own_place:  # which may name places, and no states
            return WithOtherEnds(self, start, goals)
        other = self.changed()
        if start is not None:
            other.start = self._state_called(start, "start")
        if goals:
            other.goals = [*dict.fromkeys(self._state_called(goal, "goal") for goal in goals)]
            other.own_goal = other.own_bound = None
            other.has_ends = True
        return other

    def _state_called(self, given: object, role: str) -> Any:
        return state_called(self, given, role)

    # The rules

    @cached_property
    def _goal_test(self) -> Callable[[State], Any]:
        return self.own_goal or frozenset(self.goals or ()).__contains__

    def is_goal(self, state: State) -> bool:
        verdict: object = self._goal_test(state)
        is_collection = isinstance(verdict, list | tuple)
        if isinstance(verdict, Iterator) or (
            is_collection and not isinstance(self.own_moves(state), Iterable)
        ):
            raise InputError(
                f"{self._where(None)}is_goal gave a {type(verdict).__name__}, and not True or "
                "False. The order is explore(start, moves, is_goal)."
            )
        return bool(verdict)

    @property
    def state_space(self) -> StateSpace[State]:
        self.is_goal(self.start)  # whose check the search skips, to save time
        return StateSpace(
            self.start, self.moves, self._goal_test, self.own_bound, self._where(None)
        )

    def moves(self, state: State) -> Iterator[Move[State]]:
        moves = self._checked_moves(state)
        return self._costing_one(moves, state) if self.promise else moves

    def moves_back(self, state: State) -> Iterator[Move[State]]:
        """Yield the label and the earlier state of each move into a state. A label may recur."""
        assert self.own_moves_back
        given = self.own_moves_back(state)
        for move in given if isinstance(given, Iterable) else [given]:
            if not isinstance(move, tuple | list) or _lacks_label(state, move):
                raise InputError(
                    f"{self._where(given)}moves_back({state!r}) gave {move!r}. "
                    "Yield (label, earlier_state)."
                )
            yield from self._costing_one([move], state)

    def _costing_one(self, moves: Iterable[Any], state: State) -> Iterator[Move[State]]:
        for move in moves:
            if len(move) > 2 and move[2] != 1:
                raise InputError(
                    f"{self._where(None)}{self.promise} is for moves that all cost 1, but "
                    f"{move[0]!r} costs {move[2]!r} at {state!r}. Leave out the one or the other."
                )
            yield move

    def _checked_moves(self, state: State) -> Iterator[Move[State]]:
        seen: dict[str, Any] = {}
        move: Any
        given: Any = self.own_moves(state)
        if given is None or type(given) is bool:
            raise self._mistake(given, state, f"{given}. {FORM}")
        for move in given:
            if type(move) is not tuple or not 2 <= len(move) <= 4 or type(move[0]) is not str:
                if not isinstance(move, tuple | list) or _lacks_label(state, move):
                    raise self._mistake(given, state, f"{move!r}. {FORM}")
                move = str(move[0]), *move[1:]
            if (label := move[0]) not in seen:
                seen[label] = move
                yield move
            elif _in_full(seen[label]) != _in_full(move):
                raise self._mistake(
                    given,
                    state,
                    f"the label {label!r} to two different moves. A path is known by its labels, "
                    "so give each move its own.",
                )

    # The graphs

    @property
    def packed_rules(self) -> PackedRules | None:
        return self._plain_moves() if self.promise else None

    def _plain_moves(self) -> PlainMoves:
        """Each search gets its own, since they hold the states that it met."""
        back = self.own_moves_back and MovesOf(self.own_moves_back, self.moves_back)
        return PlainMoves(self.start, self.goals, MovesOf(self.own_moves, self.moves), back)

    def whole_graph(self) -> ProblemGraph:
        with self._mistakes_placed():
            return self._with_ties_noted(self._all_from_start(ends_at_goals=False))

    def play_graph(self) -> ProblemGraph:
        with self._mistakes_placed():
            return self._with_ties_noted(self._all_from_start(ends_at_goals=True))

    def within(self, slack: Exact) -> ProblemGraph:
        rules = self.packed_rules
        with self._mistakes_placed():
            if rules and rules.is_bidirectional and not self.own_bound:
                return self._from_both_ends(rules, floor(slack))
            try:
                return self._with_ties_noted(self._from_start(slack))
            except TooLargeError as error:
                raise TooLargeError(f"{error}{self._faster_ways()}") from None

    def _all_from_start(self, ends_at_goals: bool) -> ProblemGraph:
        graph = explore_states(self.state_space, self.max_states, ends_at_goals=ends_at_goals)
        if self.promise:
            rules = self._plain_moves()
            states = rules.pack(map(graph.state, range(graph.size)))
            require_promise(rules, graph, states, ends_at_goals)
        return graph

    def _from_start(self, slack: Exact) -> ProblemGraph:
        return explore_states(self.state_space, self.max_states, slack)

    def _from_both_ends(self, rules: PackedRules, slack: int) -> ProblemGraph:
        first_answer = [*islice(self.moves(self.start), self.max_states + 1)]
        if len(first_answer) > self.max_states:
            raise too_many_states(self.max_states)
        graph = bidirectional_corridor(rules, self.max_states, slack)
        require_same_answer(self.moves, self.start, first_answer)
        return graph

    def _faster_ways(self) -> str:
        return "" if self.own_bound else FROM_BOTH_ENDS + IN_ARRAYS

    @contextmanager
    def _mistakes_placed(self) -> Iterator[None]:
        try:
            yield
        except MistakeError as error:
            raise InputError(f"{self._where(None)}{error}") from None

    def _with_ties_noted(self, graph: ProblemGraph) -> ProblemGraph:
        """Only a search shows whether the rules' costs are computed."""
        self.record(Choices(graph.unit.facts()))
        return graph

    def _mistake(self, given: object, state: State, fault: str) -> InputError:
        return InputError(f"{self._where(given)}moves({state!r}) gave {fault}")

    def _where(self, moves: object) -> str:
        """Name the line at which some moves were last yielded, or else that of their function."""
        if frame := getattr(moves, "gi_frame", None):
            return f"{frame.f_code.co_filename}, line {frame.f_lineno}: "
        code = getattr(self.own_moves, "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""

    @property
    def has_lower_bound(self) -> bool:
        return self.own_bound is not None

    def lower_bound(self, state: State) -> Cost:
        return self.own_bound(state) if self.own_bound else 0

    # Places, looks and words

    def place(self, state: State) -> Hashable:
        place = self.own_place(state) if self.own_place else state
        try:
            hash(place)
        except TypeError:
            raise InputError(f"the place {place!r} is not hashable. Use a tuple.") from None
        return place

    def place_cells(self, state: State) -> tuple[Hashable]:
        is_named = not self.own_place and (self.own_look or self.own_name)
        return (self.state_name(state) if is_named else self.place(state),)

    def look(self, state: State) -> Look:
        if not self.own_look:
            return super().look(state)
        board = self.palette.board(self._rows(state))
        match self.own_place and self.own_place(state):
            case (Integral() as row, Integral() as column) if board.holds(int(row), int(column)):
                return board._replace(player=(int(row), int(column)))
        return board

    def state_name(self, state: State) -> str:
        if self.own_name or not self.own_look:
            return str(self.own_name(state) if self.own_name else state)
        rows = self._rows(state)
        gap = " " if any(len(cell) > 1 for row in rows for cell in row) else ""
        return "/".join(map(gap.join, rows))

    def write_moves(self, moves: Sequence[str]) -> str:
        if all(len(move) == 1 and move.isalpha() for move in moves):
            return "".join(moves)
        return (", " if any(" " in move for move in moves) else " ").join(moves)

    def tidy_answer(self, answer: str) -> str:
        run_together = answer.isalpha() and answer not in self.successors(self.start)
        return " ".join(answer) if run_together else answer

    def _rows(self, state: State) -> list[list[str]]:
        assert self.own_look
        given = self.own_look(state)
        try:
            lines = given.splitlines() if isinstance(given, str) else given
            rows = [list(map(str, row)) for row in lines]
        except TypeError:
            rows = []
        if not any(rows):
            raise InputError(f"look({state!r}) gave {given!r}. Give rows of text.")
        return rows


def _in_full(move: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*move, *(1, None)[len(move) - 2 :])


def _lacks_label(state: object, move: Sequence[Any]) -> bool:
    """Return whether a move has the wrong length, is a bare state, or is a state and a cost."""
    if not 2 <= len(move) <= 4:
        return True
    if type(move[1]) is type(state):
        return False
    is_bare = isinstance(state, tuple) and [*map(type, move)] == [*map(type, state)]
    return is_bare or (type(move[0]) is type(state) and isinstance(move[1], Number))
