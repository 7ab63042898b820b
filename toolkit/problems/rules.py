"""The user's own rules as a problem."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from toolkit.errors import InputError
from toolkit.model import MAX_STATES, Problem
from toolkit.model.exploration import State


def explore(
    start: State,
    moves: Callable[[State], Iterable[tuple[object, State]]],
    is_goal: Callable[[State], bool],
    *,
    name: str = "rules",
    max_states: int = MAX_STATES,
) -> Problem[State]:
    """Turn rules over any hashable states into a problem.

    `moves(state)` yields `(label, next_state)`, and each move costs 1. Labels become text, and
    tell a state's moves apart. The space may be infinite, so long as a goal can be reached.

    >>> import toolkit
    >>> doubling = explore(1, lambda n: [("+1", n + 1), ("*2", n * 2)], lambda n: n == 10)
    >>> [str(path) for path in toolkit.shortest_paths(doubling)]
    ['*2 *2 +1 *2', '+1 *2 +1 *2']
    """
    problem = Rules(start, moves, is_goal)
    problem.name, problem.max_states = name, max_states
    return problem


class Rules(Problem[State]):
    def __init__(
        self,
        start: State,
        moves: Callable[[State], Iterable[tuple[object, State]]],
        is_goal: Callable[[State], bool],
    ) -> None:
        self.start, self._moves, self._is_goal = _hashable(start), moves, is_goal

    def is_goal(self, state: State) -> bool:
        return bool(self._is_goal(state))

    def moves(self, state: State) -> Iterator[tuple[str, State]]:
        seen: dict[str, State] = {}
        for move in self._moves(state):
            if not isinstance(move, tuple | list) or len(move) != 2:
                raise InputError(f"moves({state!r}) gave {move!r}. Yield (label, next_state).")
            label, after = str(move[0]), _hashable(move[1])
            if label not in seen:
                seen[label] = after
                yield label, after
            elif seen[label] != after:
                raise InputError(
                    f"moves({state!r}) gave the label {label!r} to two different moves. "
                    "A path is known by its labels, so give each move its own."
                )

    def write_moves(self, moves: Sequence[str]) -> str:
        if all(len(move) == 1 and move.isalpha() for move in moves):
            return "".join(moves)
        return (", " if any(" " in move for move in moves) else " ").join(moves)

    def tidy_answer(self, answer: str) -> str:
        run_together = answer.isalpha() and answer not in dict(self.moves(self.start))
        return " ".join(answer) if run_together else answer


def _hashable(state: State) -> State:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"the state {state!r} is not hashable. Use tuples for lists, and frozensets for sets."
        ) from None
    return state
