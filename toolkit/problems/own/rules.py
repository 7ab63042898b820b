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
from toolkit.model import Cost, Exact, Move, Problem, ProblemGraph
from toolkit.model.capabilities import AcceptsEnds
from toolkit.model.looks import Look, Palette
from toolkit.model.origin import Choices
from toolkit.model.variants import WithOtherEnds, find_state
from toolkit.problems.own.plain_moves import MoveFunctions, PlainMoves
from toolkit.results.columns import Phrase
from toolkit.search.best_first import explore_states
from toolkit.search.packed.bidirectional import bidirectional_corridor
from toolkit.search.packed.reversibility import require_promise
from toolkit.search.packed.rules import PackedRules
from toolkit.search.state_space import (
    RulesError,
    State,
    StateSpace,
    require_hashable,
    require_same_moves,
)
from toolkit.type_names import AnyMove, AnyState

UserMoves = Callable[[State], Iterable[Sequence[Any]]]
MOVE_FORMAT = (
    "Yield (label, next_state), (label, next_state, cost) or (label, next_state, cost, uses)."
)
Rows = str | Iterable[Iterable[object]]
BIDIRECTIONAL_ADVICE = (
    " If all moves cost 1, the search can go from both ends and reach about twice as deep: give "
    "explore the winning state as goal=STATE, with reversible=True if every move can be undone by "
    "one move, or else with moves_back=FUNCTION, which yields the moves into a state."
)
VECTORIZED_ADVICE = " If a state fits a 64-bit integer, vectorized=True saves time and memory."


@dataclass(eq=False, repr=False, kw_only=True)
class Rules(Problem[State], AcceptsEnds):
    """A problem made of the functions that the user gave `explore`, whose results it checks.

    The user's `is_goal` says what wins, or else `goals` lists it. With neither, there is no goal.
    """

    start: State
    user_moves: UserMoves[State]
    user_is_goal: Callable[[State], Any] | None
    goals: Sequence[State] | None
    is_reversible: bool
    user_moves_back: UserMoves[State] | None
    user_place: Callable[[State], Hashable] | None
    user_lower_bound: Callable[[State], Cost] | None
    user_look: Callable[[State], Rows] | None
    user_state_name: Callable[[State], object] | None
    palette: Palette
    _speed_advice = BIDIRECTIONAL_ADVICE + VECTORIZED_ADVICE

    def __post_init__(self) -> None:
        """Check the start and the goals, and record for reports what the user has claimed about
        the moves back."""
        self.start = self._as_state(self.start, "start")
        if self.goals is not None:
            self.goals = [*dict.fromkeys(self._as_state(goal, "goal") for goal in self.goals)]
        self.has_ends = self.user_is_goal is not None or self.goals is not None
        self.lacks_look = self.user_look is None
        if self.is_reversible:
            self.record(Choices({Phrase("reversible"): "moves taken as reversible"}))
        elif self.user_moves_back:
            self.record(Choices({Phrase("moves_back"): "moves_back taken as complete"}))

    def _as_state(self, value: object, role: str) -> AnyState:
        """Return a value that is fit to be a state, or raise `InputError`. `role` is "start" or
        "goal", for a subclass's message."""
        with self._locating_mistakes():
            return require_hashable(value)

    @property
    def reverse_option(self) -> str | None:
        """The keyword by which the user gave the moves back, if they did."""
        return "reversible=True" if self.is_reversible else self.user_moves_back and "moves_back"

    def require_ends(self) -> None:
        if not self.has_ends:
            raise InputError(
                f"{self.name}: these rules have no goal. Give explore is_goal, goal or goals. For "
                "the ways from the start to everywhere, use `distances` or `growth`."
            )

    def with_ends(self, start: object, goals: Sequence[object]) -> Problem:
        """Return the problem with another start, other goals or both. New goals replace the
        user's `is_goal` and `lower_bound`, which were for the old ones."""
        if goals and self.user_place:  # which may name places, and no states
            return WithOtherEnds(self, start, goals)
        other = self.changed()
        if start is not None:
            other.start = self._find_state(start, "start")
        if goals:
            other.goals = [*dict.fromkeys(self._find_state(goal, "goal") for goal in goals)]
            other.user_is_goal = other.user_lower_bound = None
            other.has_ends = True
        return other

    def _find_state(self, name: object, role: str) -> AnyState:
        return find_state(self, name, role)

    # The rules

    @cached_property
    def _goal_test(self) -> Callable[[State], Any]:
        return self.user_is_goal or frozenset(self.goals or ()).__contains__

    def is_goal(self, state: State) -> bool:
        """Return whether a state wins. Raise `InputError` if the user's test seems to give
        moves."""
        verdict: object = self._goal_test(state)
        is_collection = isinstance(verdict, list | tuple)
        # Detect `moves` and `is_goal` given in each other's place.
        if isinstance(verdict, Iterator) or (
            is_collection and not isinstance(self.user_moves(state), Iterable)
        ):
            raise InputError(
                f"{self._location()}is_goal gave a {type(verdict).__name__}, and not True or "
                "False. The order is explore(start, moves, is_goal)."
            )
        return bool(verdict)

    @property
    def state_space(self) -> StateSpace[State]:
        self.is_goal(self.start)  # whose check the search skips, to save time
        return StateSpace(
            self.start, self.moves, self._goal_test, self.user_lower_bound, self._location()
        )

    def moves(self, state: State) -> Iterator[Move[State]]:
        moves = self._checked_moves(state)
        return self._checked_unit_costs(moves, state) if self.reverse_option else moves

    def moves_back(self, state: State) -> Iterator[Move[State]]:
        """Yield the label and the earlier state of each move into a state. A label may recur."""
        assert self.user_moves_back
        result = self.user_moves_back(state)
        for move in result if isinstance(result, Iterable) else [result]:
            if not isinstance(move, tuple | list) or _lacks_label(state, move):
                raise InputError(
                    f"{self._location(result)}moves_back({state!r}) gave {move!r}. "
                    "Yield (label, earlier_state)."
                )
            yield from self._checked_unit_costs([move], state)

    def _checked_unit_costs(self, moves: Iterable[AnyMove], state: State) -> Iterator[Move[State]]:
        """Yield the moves, and raise `InputError` at one whose cost is not 1."""
        for move in moves:
            if len(move) > 2 and move[2] != 1:
                raise InputError(
                    f"{self._location()}{self.reverse_option} is for moves that all cost 1, but "
                    f"{move[0]!r} costs {move[2]!r} at {state!r}. Leave out the one or the other."
                )
            yield move

    def _checked_moves(self, state: State) -> Iterator[Move[State]]:
        """Yield the user's moves with text labels and without repeats. Raise `InputError` for one
        that is malformed, or that has another's label."""
        seen: dict[str, AnyMove] = {}
        move: AnyMove
        result: Iterable[AnyMove] | bool | None = self.user_moves(state)
        if result is None or type(result) is bool:
            raise self._mistake(result, state, f"{result}. {MOVE_FORMAT}")
        for move in result:
            if type(move) is not tuple or not 2 <= len(move) <= 4 or type(move[0]) is not str:
                if not isinstance(move, tuple | list) or _lacks_label(state, move):
                    raise self._mistake(result, state, f"{move!r}. {MOVE_FORMAT}")
                move = str(move[0]), *move[1:]
            if (label := move[0]) not in seen:
                seen[label] = move
                yield move
            elif _with_defaults(seen[label]) != _with_defaults(move):
                raise self._mistake(
                    result,
                    state,
                    f"the label {label!r} to two different moves. A path is known by its labels, "
                    "so give each move its own.",
                )

    # The graphs

    @property
    def packed_rules(self) -> PackedRules | None:
        return self._plain_moves() if self.reverse_option else None

    def _plain_moves(self) -> PlainMoves:
        """Return the rules for a packed search. Each search gets its own, since they hold the
        states that it met."""
        back = (
            MoveFunctions(self.user_moves_back, self.moves_back) if self.user_moves_back else None
        )
        return PlainMoves(self.start, self.goals, MoveFunctions(self.user_moves, self.moves), back)

    def whole_graph(self) -> ProblemGraph:
        with self._locating_mistakes():
            return self._with_unit_recorded(self._explore_all(ends_at_goals=False))

    def play_graph(self) -> ProblemGraph:
        with self._locating_mistakes():
            return self._with_unit_recorded(self._explore_all(ends_at_goals=True))

    def within(self, slack: Exact) -> ProblemGraph:
        """Return a graph that holds the paths at most `slack` longer than the shortest. The
        search goes from both ends if the rules allow it and have no lower bound."""
        rules = self.packed_rules
        with self._locating_mistakes():
            if rules and rules.is_bidirectional and not self.user_lower_bound:
                return self._search_bidirectional(rules, floor(slack))
            try:
                return self._with_unit_recorded(self._search_forward(slack))
            except TooLargeError as error:
                advice = "" if self.user_lower_bound else self._speed_advice
                raise TooLargeError(f"{error}{advice}") from None

    def _explore_all(self, ends_at_goals: bool) -> ProblemGraph:
        """Return every reachable state, and check the user's claim about the moves back against
        them. With `ends_at_goals`, no move leaves a goal."""
        graph = explore_states(self.state_space, self.max_states, ends_at_goals=ends_at_goals)
        if self.reverse_option:
            rules = self._plain_moves()
            states = rules.pack(map(graph.state, range(graph.size)))
            require_promise(rules, graph, states, ends_at_goals)
        return graph

    def _search_forward(self, slack: Exact) -> ProblemGraph:
        return explore_states(self.state_space, self.max_states, slack)

    def _search_bidirectional(self, rules: PackedRules, slack: int) -> ProblemGraph:
        """Search from both ends. The start's moves are listed before and after, to catch rules
        whose moves are endless or change between calls."""
        start_moves = [*islice(self.moves(self.start), self.max_states + 1)]
        if len(start_moves) > self.max_states:
            raise too_many_states(self.max_states)
        graph = bidirectional_corridor(rules, self.max_states, slack)
        require_same_moves(self.moves, self.start, start_moves)
        return graph

    @contextmanager
    def _locating_mistakes(self) -> Iterator[None]:
        """Turn a `RulesError` into an `InputError` that names the file and line of the user's
        `moves`."""
        try:
            yield
        except RulesError as error:
            raise InputError(f"{self._location()}{error}") from None

    def _with_unit_recorded(self, graph: ProblemGraph) -> ProblemGraph:
        """Record in the problem's origin how the graph compares costs, and return the graph. Only a
        search shows whether the costs are computed floats, which tie within a tolerance."""
        self.record(Choices(graph.unit.facts()))
        return graph

    def _mistake(self, result: object, state: State, fault: str) -> InputError:
        """Return the error for a `result` of the user's `moves`. `fault` says what it gave."""
        return InputError(f"{self._location(result)}moves({state!r}) gave {fault}")

    def _location(self, moves: object = None) -> str:
        """Name the line at which some moves were last yielded, or else that of their function."""
        if frame := getattr(moves, "gi_frame", None):
            return f"{frame.f_code.co_filename}, line {frame.f_lineno}: "
        code = getattr(self.user_moves, "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""

    @property
    def has_lower_bound(self) -> bool:
        return self.user_lower_bound is not None

    def lower_bound(self, state: State) -> Cost:
        return self.user_lower_bound(state) if self.user_lower_bound else 0

    # Places, pictures and text

    def place(self, state: State) -> Hashable:
        """Return what the user's `place` says that a state stands on, or else the state itself."""
        place = self.user_place(state) if self.user_place else state
        try:
            hash(place)
        except TypeError:
            raise InputError(f"the place {place!r} is not hashable. Use a tuple.") from None
        return place

    def place_cells(self, state: State) -> tuple[Hashable]:
        """Return the table cell for a state's place. Where the state is its own place, that is
        its name, if the user gave a way to name or draw it."""
        is_named = not self.user_place and (self.user_look or self.user_state_name)
        return (self.state_name(state) if is_named else self.place(state),)

    def look(self, state: State) -> Look:
        """Return the board that the user's `look` draws. If the state's place is a (row, column)
        on it, the player is shown there."""
        if not self.user_look:
            return super().look(state)
        board = self.palette.board(self._rows(state))
        match self.user_place(state) if self.user_place else None:
            case (Integral() as row, Integral() as column) if board.holds(int(row), int(column)):
                return board._replace(player=(int(row), int(column)))
        return board

    def state_name(self, state: State) -> str:
        """Name a state by the user's `state_name`, or else by its rows joined with "/", or else
        by `str`."""
        if self.user_state_name or not self.user_look:
            return str(self.user_state_name(state) if self.user_state_name else state)
        rows = self._rows(state)
        gap = " " if any(len(cell) > 1 for row in rows for cell in row) else ""
        return "/".join(map(gap.join, rows))

    def write_moves(self, moves: Sequence[str]) -> str:
        """Join labels with nothing if all are single letters, with commas if any has a space,
        and otherwise with spaces."""
        if all(len(move) == 1 and move.isalpha() for move in moves):
            return "".join(moves)
        return (", " if any(" " in move for move in moves) else " ").join(moves)

    def tidy_answer(self, answer: str) -> str:
        """Split an answer such as "NNE" into single letters, unless it is itself a move from the
        start."""
        run_together = answer.isalpha() and answer not in self.successors(self.start)
        return " ".join(answer) if run_together else answer

    def _rows(self, state: State) -> list[list[str]]:
        """Return what the user's `look` gives, as rows of cells. Raise `InputError` if it is not
        rows, or is empty."""
        assert self.user_look
        result = self.user_look(state)
        try:
            lines = result.splitlines() if isinstance(result, str) else result
            rows = [list(map(str, row)) for row in lines]
        except TypeError:
            rows = []
        if not any(rows):
            raise InputError(f"look({state!r}) gave {result!r}. Give rows of text.")
        return rows


def _with_defaults(move: tuple[object, ...]) -> tuple[object, ...]:
    """Pad a move to (label, state, cost, uses), with a cost of 1 and no uses."""
    return (*move, *(1, None)[len(move) - 2 :])


def _lacks_label(state: object, move: Sequence[object]) -> bool:
    """Return whether a move has the wrong length, is a bare state, or is a state and a cost."""
    if not 2 <= len(move) <= 4:
        return True
    if type(move[1]) is type(state):
        return False
    is_bare = isinstance(state, tuple) and [*map(type, move)] == [*map(type, state)]
    return is_bare or (type(move[0]) is type(state) and isinstance(move[1], Number))
