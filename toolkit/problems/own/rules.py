"""The user's own rules as a problem."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from numbers import Integral, Number
from typing import Any

from toolkit.errors import InputError
from toolkit.model import MAX_STATES, Cost, Move, Problem, ProblemGraph
from toolkit.model.looks import Look, Palette
from toolkit.search.costs import Exact
from toolkit.search.exploration import explore_states
from toolkit.search.state_space import State, StateSpace

OwnMoves = Callable[[State], Iterable[Sequence[Any]]]
FORM = "Yield (label, next_state), (label, next_state, cost) or (label, next_state, cost, uses)."
Rows = str | Iterable[Iterable[object]]


def explore(
    start: State,
    moves: OwnMoves[State],
    is_goal: Callable[[State], bool],
    *,
    place: Callable[[State], Hashable] | None = None,
    lower_bound: Callable[[State], Cost] | None = None,
    look: Callable[[State], Rows] | None = None,
    legend: Mapping[str, str] | None = None,
    state_name: Callable[[State], object] | None = None,
    name: str = "rules",
    max_states: int = MAX_STATES,
) -> Problem[State]:
    """Make a problem of your own rules. The states may be endless, if a goal can be reached.

    Parameters
    ----------
    start
        The first state. States can be any hashable values.
    moves : callable
        Given a state, it yields `(label, next_state)` for each move, or `(label, next_state, cost)`
        where the cost is not 1. Labels become text, and must tell a state's moves apart. After
        the cost may come the mechanics that it uses: a name, a list of names, or amounts by name.
    is_goal : callable
        Given a state, it says whether play is won.
    place : callable, optional
        Gives what a state stands on, which `chokepoints` counts by and `edits` closes.
    lower_bound : callable, optional
        Gives no more than the cost from a state to a goal, to narrow the search. It is 0 at a goal,
        and no move lowers it by more than that move costs.
    look : callable, optional
        Gives a state as rows of text, to draw.
    legend : dict, optional
        Names the characters of `look` for pictures, as in `{"$": "crate"}`.
    state_name : callable, optional
        Gives a state's name in tables, such as the key by which a game looks up its `hints`.
    name : str
    max_states : int
        The size of graph past which a question is refused.

    Returns
    -------
    Problem

    Examples
    --------
    >>> doubling = toolkit.explore(1, lambda n: [("+1", n + 1), ("*2", n * 2)], lambda n: n == 10)
    >>> [str(path) for path in toolkit.shortest_paths(doubling)]
    ['*2 *2 +1 *2', '+1 *2 +1 *2']
    """
    optional = {"place": place, "lower_bound": lower_bound, "look": look, "state_name": state_name}
    given = {name: function for name, function in optional.items() if function is not None}
    for role, function in ({"moves": moves, "is_goal": is_goal} | given).items():
        _require_function_of_a_state(role, function)
    if not isinstance(legend or {}, Mapping):
        raise InputError(f"`legend=` is {legend!r}. Give a dict, such as {{'$': 'crate'}}.")
    palette = Palette({str(mark): str(meaning) for mark, meaning in (legend or {}).items()})
    problem = Rules(start, moves, is_goal, place, lower_bound, look, state_name, palette)
    problem.name, problem.max_states = name, max_states
    return problem


def _require_function_of_a_state(role: str, function: object) -> None:
    if not callable(function):
        raise InputError(f"{role} is {function!r}. Give a function of a state.")
    try:
        signature(function, follow_wrapped=False).bind(None)
    except TypeError:
        raise InputError(f"{role} must take one argument. Define it as {role}(state).") from None
    except ValueError:  # a built-in function that does not say what it takes
        pass


@dataclass(eq=False, repr=False)
class Rules(Problem[State]):
    start: State
    own_moves: OwnMoves[State]
    own_goal: Callable[[State], bool]
    own_place: Callable[[State], Hashable] | None
    own_bound: Callable[[State], Cost] | None
    own_look: Callable[[State], Rows] | None
    own_name: Callable[[State], object] | None
    palette: Palette

    def is_goal(self, state: State) -> bool:
        verdict: object = self.own_goal(state)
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
        return StateSpace(self.start, self.moves, self.own_goal, self.own_bound, self._where(None))

    def moves(self, state: State) -> Iterator[Move[State]]:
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

    def whole_graph(self) -> ProblemGraph:
        return self._with_ties_noted(super().whole_graph())

    def play_graph(self) -> ProblemGraph:
        graph = explore_states(self.state_space, self.max_states, ends_at_goals=True)
        return self._with_ties_noted(graph)

    def within(self, slack: Exact) -> ProblemGraph:
        return self._with_ties_noted(super().within(slack))

    def _with_ties_noted(self, graph: ProblemGraph) -> ProblemGraph:
        """Only a search shows whether the rules' costs are computed."""
        self.read_as = {**self.read_as, **graph.unit.facts()}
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

    def place(self, state: State) -> Hashable:
        place = self.own_place(state) if self.own_place else state
        try:
            hash(place)
        except TypeError:
            raise InputError(f"the place {place!r} is not hashable. Use a tuple.") from None
        return place

    def place_cells(self, state: State) -> tuple[Hashable]:
        return (self.place(state),)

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
