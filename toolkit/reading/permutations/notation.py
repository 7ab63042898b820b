"""Pieces and permutations as people write them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Integral
from typing import Any

from toolkit.errors import InputError
from toolkit.problems.permutations.packing import Permutation, Pieces, inverse
from toolkit.problems.permutations.rules import Permutations
from toolkit.reading.boards import MAX_CELLS, ParsedBoard, parse_board
from toolkit.wording import counted, listed

CYCLES = re.compile(r"\s*(\(\s*([0-9]{1,9}\b[\s,]*)*\)\s*)+")
NOTATIONS = 'Write cycles of places from 1, as "(1 2 3)(4 5)", or a list from 0, as [2, 0, 1].'


def build_puzzle(
    start: ParsedBoard, goal: ParsedBoard | None, moves: Mapping[str, Permutation]
) -> Permutations:
    """Make the puzzle from its parsed parts. It also gets a function with which to parse and
    check a start or a goal that the user gives later."""

    def read_pieces(value: object, location: str) -> Pieces:
        return _match_pieces(start.cells, parse_pieces(value, location))

    goals = [] if goal is None else [_match_pieces(start.cells, goal)]
    return Permutations(start.cells, goals, moves, start.columns, read_pieces)


def parse_pieces(value: object, location: str) -> ParsedBoard:
    """Return pieces that are written as a board is, or given as a list of any values."""
    if isinstance(value, str):
        return parse_board(value, location)
    pieces = _as_list(value)
    if not pieces or any(isinstance(piece, list | dict | set) for piece in pieces):
        raise InputError(f'{location} is {value!r}. Give a row of pieces, as "3 1 2" or [3, 1, 2].')
    if len(pieces) > MAX_CELLS:
        raise InputError(f"{location} has over {MAX_CELLS:,} pieces, which is the limit.")
    return ParsedBoard(tuple(pieces), len(pieces), location)


def read_moves(
    written: Mapping[Any, object],
    place_count: int,
    inverses: bool,
    error: Callable[[str, str], InputError],
) -> dict[str, Permutation]:
    """Return the moves by name. With `inverses`, NAME' undoes each move that no other undoes.

    `error` makes an error of a name, and of what is wrong with it.
    """
    if not written:
        raise error("moves", "is empty. Give at least one move.")
    moves = {}
    for name, value in written.items():
        if not str(name).strip():
            raise error("moves", "has a move with no name. Give it one.")
        if str(name) in moves:
            raise error(str(name), "names two moves, since names become text. Rename one.")
        try:
            moves[str(name)] = _parse_permutation(value, place_count)
        except ValueError as fault:
            raise error(str(name), f"is no permutation: {fault}") from None
    if not inverses:
        return moves
    listed_moves = set(moves.values())
    for name, move in [*moves.items()]:
        if (back := inverse(move)) not in listed_moves:
            if f"{name}'" in moves:
                raise error(f"{name}'", f"does not undo {name}. Correct it, or rename it.")
            moves[f"{name}'"] = back
    return moves


def _parse_permutation(value: object, place_count: int) -> Permutation:
    """Return for each place the one that its piece comes from, or raise a ValueError.

    With three places, "(1 2 3)" and [2, 0, 1] both give (2, 0, 1).
    """
    if isinstance(value, str) and CYCLES.fullmatch(value):
        cycles = [[*map(int, re.findall("[0-9]+", cycle))] for cycle in value.split(")")]
        _check_places([place for cycle in cycles for place in cycle], 1, place_count)
        if all(len(cycle) < 2 for cycle in cycles) and any(cycles):  # as (12), meant as (1 2)
            raise ValueError(f"{value} moves nothing. Put spaces between the places of a cycle.")
        sources = [*range(place_count)]
        for cycle in cycles:
            for place, following in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                sources[following - 1] = place - 1
        return tuple(sources)
    sources = _as_list(value)
    if not sources or not all(isinstance(place, Integral) for place in sources):
        raise ValueError(f"it is {value!r}. {NOTATIONS}")
    if len(sources) != place_count:
        raise ValueError(
            f"it lists {counted(len(sources), 'place')}, and the start has {place_count:,}. "
            "Give each place the one that its piece comes from."
        )
    _check_places(sources, 0, place_count)
    return tuple(map(int, sources))


def _check_places(places: list[int], first: int, place_count: int) -> None:
    """Raise a ValueError if a place occurs twice or is out of range. The puzzle's places are
    numbered from `first`, which is 0 or 1."""
    last = first + place_count - 1
    if outside := [place for place in places if not first <= place <= last]:
        raise ValueError(
            f"it has the place {outside[0]}, and here they are {first} to {last}. {NOTATIONS}"
        )
    if duplicates := [place for place, times in Counter(places).items() if times > 1]:
        raise ValueError(f"it has {listed(duplicates)} more than once. Name each place once.")


def _as_list(value: object) -> list[Any]:
    """Return the items of a sequence or an array, and none for anything else."""
    items = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(items, str | Mapping | Set) or not isinstance(items, Iterable):
        return []
    return [*items]


def _match_pieces(start: Pieces, other: ParsedBoard) -> Pieces:
    """Return another arrangement of the start's pieces, in which "3" may stand for the piece 3.
    Refuse one that has other pieces."""
    by_text = {str(piece): piece for piece in start}
    start_pieces = set(start)
    pieces = tuple(
        piece if piece in start_pieces else by_text.get(str(piece), piece) for piece in other.cells
    )
    extra, missing = Counter(pieces) - Counter(start), Counter(start) - Counter(pieces)
    if extra or missing:
        faults = (("adds", extra), ("lacks", missing))
        fault = " and ".join(
            f"{verb} {listed([*counts.elements()])}" for verb, counts in faults if counts
        )
        raise other.error(f"has other pieces than the start: it {fault}. Give both the same.")
    return pieces
