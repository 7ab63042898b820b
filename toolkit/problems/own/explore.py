"""`explore`: from a user's functions to a problem."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from inspect import isroutine, signature
from typing import Any

from toolkit.errors import InputError
from toolkit.model import MAX_STATES, Cost, Problem
from toolkit.model.looks import Palette
from toolkit.problems.own.rules import Rows, Rules, UserMoves
from toolkit.problems.own.vectorized import VectorizedRules
from toolkit.search.state_space import State

NO_GOAL: Any = object()  # since None may be a state


def explore(
    start: State,
    moves: UserMoves[State],
    is_goal: Callable[[State], Any] | None = None,
    *,
    goal: State = NO_GOAL,
    goals: Iterable[State] | None = None,
    reversible: bool = False,
    moves_back: UserMoves[State] | None = None,
    vectorized: bool = False,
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
    is_goal : callable, optional
        Given a state, it says whether play is won.
    goal, goals : optional
        In place of `is_goal`: the one state that wins, or a list of them. With none of the three,
        the problem serves the questions that need no goal, such as `growth`.
    reversible : bool
        Says that every move can be undone by one move. With `goal` or `goals`, the search then goes
        from both ends. Moves must cost 1. The moves that a search sees are checked, but a one-way
        move that it never sees can hide a path.
    moves_back : callable, optional
        In place of `reversible`: given a state, it yields `(label, earlier_state)` for each move
        into that state.
    vectorized : bool
        Says that a state is an integer from 0 to 2**64 - 1, and that `moves`, `moves_back` and
        `is_goal` take a `uint64` array of them. `moves` yields a label and an array of the states
        after that move, in which an entry that is unchanged has no such move. Moves cost 1.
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
    >>> steps = lambda n: [("up", n + 1), ("down", n - 1), ("flip", -n)]
    >>> str(toolkit.shortest_paths(toolkit.explore(3, steps, goal=-4, reversible=True))[0])
    'flip down'
    """
    functions = {
        "is_goal": is_goal,
        "moves_back": moves_back,
        "place": place,
        "look": look,
        "lower_bound": lower_bound,
        "state_name": state_name,
    }
    _require_function_of_a_state("moves", moves)
    for role, function in functions.items():
        if function is not None:
            _require_function_of_a_state(role, function)
    if not isinstance(legend or {}, Mapping):
        raise InputError(f"`legend=` is {legend!r}. Give a dict, such as {{'$': 'crate'}}.")
    if reversible and moves_back:
        raise InputError("reversible=True and moves_back each give the moves back. Give one.")
    problem = (VectorizedRules if vectorized else Rules)(
        start=start,
        user_moves=moves,
        user_is_goal=is_goal,
        goals=_listed_goals(start, is_goal, goal, goals),
        is_reversible=bool(reversible),
        user_moves_back=moves_back,
        user_place=place,
        user_lower_bound=lower_bound,
        user_look=look,
        user_state_name=state_name,
        palette=Palette({str(mark): str(meaning) for mark, meaning in (legend or {}).items()}),
    )
    problem.name, problem.max_states = name, max_states
    return problem


def _listed_goals(start: State, is_goal: object, goal: State, goals: object) -> list[State] | None:
    """Return the winning states that `goal` or `goals` gives, or None if neither was given.
    Raise `InputError` if the three options clash, or if one seems meant for another."""
    if [is_goal is not None, goal is not NO_GOAL, goals is not None].count(True) > 1:
        raise InputError("is_goal, goal and goals each say what wins. Give explore one of them.")
    if isroutine(goal) and not callable(start):
        raise InputError("goal is a function. Give it to explore as is_goal, or give a state.")
    if goals is None:
        return None if goal is NO_GOAL else [goal]
    if isinstance(goals, str) or not isinstance(goals, Iterable) or not (listed := [*goals]):
        raise InputError(f"goals is {goals!r}. Give explore a list of states, or one goal.")
    is_like_start = isinstance(start, tuple) and type(goals) is tuple and len(goals) == len(start)
    if is_like_start and not any(isinstance(state, tuple) for state in listed):
        raise InputError(f"goals is {goals!r}, which is one state. Give it to explore as goal.")
    return listed


def _require_function_of_a_state(role: str, function: object) -> None:
    """Raise `InputError` unless `function` can be called with one argument. `role` is its
    keyword in `explore`, for the message."""
    if not callable(function):
        or_state = " A state that wins is goal=STATE." if role == "is_goal" else ""
        raise InputError(f"{role} is {function!r}. Give a function of a state.{or_state}")
    try:
        signature(function, follow_wrapped=False).bind(None)
    except TypeError:
        raise InputError(f"{role} must take one argument. Define it as {role}(state).") from None
    except ValueError:  # a built-in function that does not say what it takes
        pass
