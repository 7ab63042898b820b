"""`permutation_puzzle`: a permutation puzzle from Python's own values."""

from collections.abc import Hashable, Iterable, Mapping

from toolkit.errors import InputError
from toolkit.model import Problem
from toolkit.reading.permutations.notation import build_puzzle, parse_pieces, read_moves


def permutation_puzzle(
    start: str | Iterable[Hashable],
    moves: Mapping[str, str | Iterable[int]],
    goal: str | Iterable[Hashable] | None = None,
    inverses: bool = False,
) -> Problem:
    """Make a puzzle whose moves rearrange its pieces, such as a cube or a stack of pancakes.

    Parameters
    ----------
    start : str or sequence
        The piece on each place, as in "3 1 2" or [3, 1, 2]. Equal pieces are interchangeable.
    moves : dict
        Each move by its name. The cycle "(1 2 3)" takes the piece at place 1 to place 2, and so
        on. A list such as [2, 0, 1] gives for each place the one that its piece comes from, from 0.
    goal : str or sequence, optional
        By default it is the pieces in order, numbers by their value.
    inverses : bool
        Add the move NAME' for each move that no other undoes.

    Returns
    -------
    Problem
        Its states are tuples of the pieces.

    Raises
    ------
    InputError
        If a move is no permutation of the places, or the goal has other pieces.

    Examples
    --------
    >>> flips = {str(n): [*reversed(range(n)), *range(n, 4)] for n in (2, 3, 4)}
    >>> path = toolkit.shortest_paths(toolkit.permutation_puzzle([3, 1, 4, 2], flips))[0]
    >>> str(path), path[-1]
    ('2 3 4 2', (1, 2, 3, 4))
    """
    if not isinstance(moves, Mapping):
        raise InputError(f"moves is {moves!r}. Give a dict by name, such as {{'swap': '(1 2)'}}.")
    start_board = parse_pieces(start, "`start=`")
    goal_board = None if goal is None else parse_pieces(goal, "`goal=`")
    permutations = read_moves(moves, len(start_board.cells), inverses, _error)
    puzzle = build_puzzle(start_board, goal_board, permutations)
    puzzle.name = "permutations"
    return puzzle


def _error(name: str, fault: str) -> InputError:
    return InputError(f"`{name}` {fault}")
