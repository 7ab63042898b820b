"""Permutation puzzles, such as cubes, pancakes and rings, whose moves rearrange the places."""

from toolkit.model import Problem
from toolkit.reading.boards import ParsedBoard
from toolkit.reading.kind import Confidence as Confidence
from toolkit.reading.kind import Kind
from toolkit.reading.kind import Suggestion as Suggestion
from toolkit.reading.option_types import GoalsOption, StartOption
from toolkit.reading.option_types import OptionValues as OptionValues
from toolkit.reading.source import Source
from toolkit.reading.square_arrays import is_adjacency_array as is_adjacency_array
from toolkit.reading.toml_file import TomlFile, is_toml


def read(source: Source, *, start: StartOption = None, goals: GoalsOption = ()) -> Problem:
    from toolkit.reading.permutations.notation import puzzle_of, read_moves, written_pieces

    if not is_toml(source):
        raise source.error('such a puzzle is a TOML file. Begin it with kind = "permutations".')
    spec = TomlFile(source).allow("start", "goal", "moves", "inverses")
    written = spec.get("moves", dict)
    for key in written.keys() & {"kind", "start", "goal", "inverses"}:
        raise spec.error(key, "stands below [moves], where it would be a move. Put it above.")

    def pieces(key: str) -> ParsedBoard:
        given = spec.values.get(key) or spec.get(key, str)
        return written_pieces(given, str(spec.error(key, "")).rstrip())

    first = pieces("start")
    moves = read_moves(written, len(first.cells), spec.get("inverses", bool, False), spec.error)
    puzzle = puzzle_of(first, pieces("goal") if "goal" in spec.values else None, moves)
    puzzle.name = source.name
    return puzzle.with_ends(start, goals)


KIND = Kind("permutations", "Permutation puzzles", read, content_keys=("start", "goal"))
