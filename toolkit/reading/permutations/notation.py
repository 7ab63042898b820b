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


def puzzle_of(
    start: ParsedBoard, goal: ParsedBoard | None, moves: Mapping[str, Permutation]
) -> Permutations:
    def read_pieces(given: object, where: str) -> Pieces:
        return _with_pieces_of(start.cells, written_pieces(given, where))

    goals = [] if goal is None else [_with_pieces_of(start.cells, goal)]
    return Permutations(start.cells, goals, moves, start.columns, read_pieces)


def written_pieces(given: object, where: str) -> ParsedBoard:
    """Return pieces that are written as a board is, or given as a list of any values."""
    if isinstance(given, str):
        return parse_board(given, where)
    pieces = _as_list(given)
    if not pieces or any(isinstance(piece, list | dict | set) for piece in pieces):
        raise InputError(f'{where} is {given!r}. Give a row of pieces, as "3 1 2" or [3, 1, 2].')
    if len(pieces) > MAX_CELLS:
        raise InputError(f"{where} has over {MAX_CELLS:,} pieces, which is the limit.")
    return ParsedBoard(tuple(pieces), len(pieces), where)


def read_moves(
    written: Mapping[Any, object],
    places: int,
    inverses: bool,
    error: Callable[[str, str], InputError],
) -> dict[str, Permutation]:
    """Return the moves by name. With `inverses`, NAME' undoes each move that no other undoes.

    `error` makes an error of a name, and of what is wrong with it.
    """
    if not written:
        raise error("moves", "is empty. Give at least one move.")
    moves = {}
    for name, given in written.items():
        if not str(name).strip():
            raise error("moves", "has a move with no name. Give it one.")
        if str(name) in moves:
            raise error(str(name), "names two moves, since names become text. Rename one.")
        try:
            moves[str(name)] = _permutation(given, places)
        except ValueError as fault:
            raise error(str(name), f"is no permutation: {fault}") from None
    listed_moves = set(moves.values())
    for name, move in [*moves.items()] if inverses else ():
        if (back := inverse(move)) not in listed_moves:
            if f"{name}'" in moves:
                raise error(f"{name}'", f"does not undo {name}. Correct it, or rename it.")
            moves[f"{name}'"] = back
    return moves


def _permutation(given: object, places: int) -> Permutation:
    """Read cycles or a list, or raise ValueError with what is wrong."""
    if isinstance(given, str) and CYCLES.fullmatch(given):
        cycles = [[*map(int, re.findall("[0-9]+", cycle))] for cycle in given.split(")")]
        _require_places([place for cycle in cycles for place in cycle], 1, places)
        if all(len(cycle) < 2 for cycle in cycles) and any(cycles):  # as (12), meant as (1 2)
            raise ValueError(f"{given} moves nothing. Put spaces between the places of a cycle.")
        sources = [*range(places)]
        for cycle in cycles:
            for place, following in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                sources[following - 1] = place - 1
        return tuple(sources)
    sources = _as_list(given)
    if not sources or not all(isinstance(each, Integral) for each in sources):
        raise ValueError(f"it is {given!r}. {NOTATIONS}")
    if len(sources) != places:
        raise ValueError(
            f"it lists {counted(len(sources), 'place')}, and the start has {places:,}. "
            "Give each place the one that its piece comes from."
        )
    _require_places(sources, 0, places)
    return tuple(map(int, sources))


def _require_places(named: list[int], first: int, places: int) -> None:
    last = first + places - 1
    if outside := [place for place in named if not first <= place <= last]:
        raise ValueError(
            f"it has the place {outside[0]}, and here they are {first} to {last}. {NOTATIONS}"
        )
    if twice := [place for place, times in Counter(named).items() if times > 1]:
        raise ValueError(f"it has {listed(twice)} more than once. Name each place once.")


def _as_list(given: object) -> list[Any]:
    """Return the items of a sequence or an array, and none for anything else."""
    items = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(items, str | Mapping | Set) or not isinstance(items, Iterable):
        return []
    return [*items]


def _with_pieces_of(start: Pieces, other: ParsedBoard) -> Pieces:
    """Return another arrangement of the start's pieces, or refuse it. Text may spell the pieces."""
    by_text = {str(piece): piece for piece in start}
    own = set(start)
    pieces = tuple(each if each in own else by_text.get(str(each), each) for each in other.cells)
    extra, missing = Counter(pieces) - Counter(start), Counter(start) - Counter(pieces)
    if extra or missing:
        faults = (("adds", extra), ("lacks", missing))
        fault = " and ".join(
            f"{verb} {listed([*each.elements()])}" for verb, each in faults if each
        )
        raise other.error(f"has other pieces than the start: it {fault}. Give both the same.")
    return pieces
