"""Problems that differ a little from another one, and need nothing of it but its rules."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from toolkit.errors import InputError, suggest, too_many_states
from toolkit.model.capabilities import AcceptsEnds, MapProblem
from toolkit.model.looks import Board, Cell, Look
from toolkit.model.problem import Problem
from toolkit.results.columns import Facts
from toolkit.search.budgets import toll_of
from toolkit.search.costs import Cost
from toolkit.search.state_space import Move, StateSpace
from toolkit.type_names import AnyState


class Variant(Problem):
    """Wraps another problem and delegates everything to it. A subclass overrides what differs."""

    def __init__(self, original: Problem) -> None:
        self.original, self.start = original, original.start
        self.kind, self.name, self.max_states = original.kind, original.name, original.max_states
        self.separator, self.has_passing_moves = original.separator, original.has_passing_moves
        self.has_ends, self.lacks_look = original.has_ends, original.lacks_look
        self.look_depends_on_move = original.look_depends_on_move
        self.place_columns = original.place_columns
        self.origin = original.origin._replace(reload=None, level_text=None)

    def original_state(self, state: AnyState) -> AnyState:
        """Return the wrapped problem's state for one of this problem's, which may hold more."""
        return state

    def is_goal(self, state: AnyState) -> bool:
        return self.original.is_goal(self.original_state(state))

    def moves(self, state: AnyState) -> Iterable[Move[AnyState]]:
        return self.original.moves(state)

    @property
    def state_space(self) -> StateSpace[AnyState]:
        """This problem's own rules, with the original's source location and its way to strip the
        budget spent from a state."""
        original = self.original.state_space
        return replace(super().state_space, where=original.where, base=original.base)

    @property
    def has_lower_bound(self) -> bool:
        return self.original.has_lower_bound

    def lower_bound(self, state: AnyState) -> Cost:
        return self.original.lower_bound(self.original_state(state))

    def place(self, state: AnyState) -> Hashable:
        return self.original.place(self.original_state(state))

    def place_cells(self, state: AnyState) -> tuple[object, ...]:
        return self.original.place_cells(self.original_state(state))

    def assumptions(self) -> Facts:
        return self.original.assumptions() | super().assumptions()

    def state_name(self, state: AnyState) -> str:
        return self.original.state_name(self.original_state(state))

    def state_cell(self, state: AnyState) -> object:
        return self.original.state_cell(self.original_state(state))

    def users_state(self, state: AnyState) -> AnyState:
        return self.original.users_state(self.original_state(state))

    def look(self, state: AnyState) -> Look:
        return self.original.look(self.original_state(state))

    def passes(self, state: AnyState, move: str) -> Sequence[Cell]:
        return self.original.passes(self.original_state(state), move)

    def goal_look(self) -> Board | None:
        return self.original.goal_look()

    def listed_moves(self, answer: Sequence[object]) -> list[str]:
        return self.original.listed_moves(answer)

    def write_moves(self, moves: Sequence[str]) -> str:
        return self.original.write_moves(moves)

    def write_route(self, written_moves: str) -> str:
        return self.original.write_route(written_moves)

    def tidy_answer(self, answer: str) -> str:
        return self.original.tidy_answer(answer)


class WithoutPlaces(Variant):
    """No move may enter a closed place. With `spares_goals`, one that reaches a goal there may."""

    def __init__(
        self, original: Problem, closed: Collection[Hashable], spares_goals: bool = False
    ) -> None:
        super().__init__(original)
        self.closed = closed
        self.spares_goals = spares_goals

    def moves(self, state: AnyState) -> Iterator[Move[AnyState]]:
        for move in self.original.moves(state):
            after = move[1]
            if self.place(after) not in self.closed or (self.spares_goals and self.is_goal(after)):
                yield move


class WithoutMechanic(Variant):
    """No move may use a mechanic."""

    def __init__(self, original: Problem, mechanic: str) -> None:
        super().__init__(original)
        self.mechanic = mechanic

    def moves(self, state: AnyState) -> Iterator[Move[AnyState]]:
        return (move for move in self.original.moves(state) if not toll_of(move, self.mechanic))


class WithOtherEnds(Variant):
    """Play starts at another state, or ends at other states or places."""

    def __init__(self, original: Problem, start: object, goals: Sequence[object]) -> None:
        super().__init__(original)
        self.goals = {find_state(original, goal, "goal") for goal in goals}
        self.has_ends = original.has_ends or bool(goals)
        if start is not None:
            self.start = find_state(original, start, "start")

    def is_goal(self, state: AnyState) -> bool:
        """Return whether a state, or its place, is a new goal. With none, the original's hold."""
        if not self.goals:
            return self.original.is_goal(state)
        return state in self.goals or self.place(state) in self.goals

    @property
    def has_lower_bound(self) -> bool:
        return not self.goals and self.original.has_lower_bound


def find_state(problem: Problem, given: object, option: str) -> Hashable:
    """Return the state that the user gave as `option`.

    Text is looked up among the names of all reachable states, unless states are themselves text.
    Any other value is taken as the state itself, and need only be hashable.
    """
    if not isinstance(given, str) or isinstance(problem.start, str):
        with suppress(TypeError):
            hash(given)  # raises for a list
            return given
        raise InputError(f"`{option}=` is {given!r}, which is no state. Use tuples for lists.")
    graph = problem.whole_graph()
    states: dict[str, Hashable] = {
        problem.state_name(state): state for state in map(graph.state, range(graph.size))
    }
    if given not in states:
        example = f" They have names such as {problem.state_name(problem.start)!r}."
        hint = suggest(given, states) if len(states) < 10_000 else ""
        raise InputError(f"{given!r}: play reaches no such state.{hint or example}")
    return states[given]


def find_reachable_place(problem: Problem, given: object, option: str) -> Hashable:
    """Search from the start for the place that the user gave as `option`, and return it.

    `given` is the place itself, such as (2, 3), or its text in a table, such as "2,3".
    """
    states, seen = [problem.start], {problem.start}
    for state in states:  # breadth first, since the states may have no end
        place = problem.place(state)
        if place == given or (
            isinstance(given, str)
            and _normalised(problem.place_cells(state)[0]) == _normalised(given)
        ):
            return place
        new = [
            after
            for after in dict.fromkeys(problem.successors(state).values())
            if after not in seen
        ]
        states += new
        seen.update(new)
        if len(states) > problem.max_states:
            raise too_many_states(problem.max_states, f"the search for {given!r}")
    example = problem.place_cells(problem.start)[0]
    raise InputError(
        f"{problem.name}: `{option}={given!r}`: play reaches no such place. They have names such "
        f"as {example!r}."
    )


def _normalised(name: object) -> str:
    """Drop brackets and the spaces after commas, so that `2,3` matches the place (2, 3)."""
    return str(name).strip("() ").replace(", ", ",")


def with_ends(problem: Problem, start: object, goals: Sequence[object]) -> Problem:
    """Return a problem with another start, other goals or both. None and [] keep its own.

    `start` and `goals` are as the user gave them, and what they mean depends on the problem.
    """
    if isinstance(problem, MapProblem):  # they name cells or nodes
        start_place = None if start is None else problem.find_place(start)
        return problem.with_places(start_place, [*map(problem.find_place, goals)])
    if problem.origin.reload:  # read its file again, with them as options of `load`
        return cast(Problem, problem.origin.reload(start=start, goals=goals or None))
    if isinstance(problem, AcceptsEnds):  # the problem interprets them itself
        return problem.with_ends(start, goals)
    return WithOtherEnds(problem, start, goals)  # they are states, or the names of states
