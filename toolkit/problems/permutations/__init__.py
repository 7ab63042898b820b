"""Permutation puzzles, such as cubes, pancakes and rings, whose moves rearrange the places."""

from toolkit.files.source import Source
from toolkit.files.spec import Spec, is_spec
from toolkit.model import Problem
from toolkit.problems.boards import Written
from toolkit.problems.options import Goals, Start

CONTENT_KEYS = ("start", "goal")


def read(source: Source, *, start: Start = None, goals: Goals = ()) -> Problem:
    from toolkit.problems.permutations.notation import read_moves, written_pieces
    from toolkit.problems.permutations.rules import Permutations

    if not is_spec(source):
        raise source.error('such a puzzle is a TOML file. Begin it with kind = "permutations".')
    spec = Spec(source).allow("start", "goal", "moves", "inverses")
    written = spec.get("moves", dict)
    for key in written.keys() & {"kind", "start", "goal", "inverses"}:
        raise spec.error(key, "stands below [moves], where it would be a move. Put it above.")

    def pieces(key: str) -> Written:
        given = spec.values.get(key) or spec.get(key, str)
        return written_pieces(given, str(spec.error(key, "")).rstrip())

    first = pieces("start")
    moves = read_moves(written, len(first.cells), spec.get("inverses", bool, False), spec.error)
    puzzle = Permutations.of(first, [pieces("goal")] if "goal" in spec.values else [], moves)
    puzzle.name = source.name
    return puzzle.with_ends(start, goals)
