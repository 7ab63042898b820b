"""The reader of permutation puzzles, such as cubes, pancakes and rings.

`read`, in this file, is the way in for a TOML file, and `puzzle.py` for Python values. Both parse
the pieces and the moves with `notation.py`.
"""

from toolkit.model import Problem
from toolkit.reading.boards import ParsedBoard
from toolkit.reading.kind import Kind
from toolkit.reading.option_types import GoalsOption, StartOption
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml


def read(source: Source, *, start: StartOption = None, goals: GoalsOption = ()) -> Problem:
    """Read a TOML file with a `start`, a `[moves]` table, and perhaps `goal` and `inverses`."""
    from toolkit.reading.permutations.notation import build_puzzle, parse_pieces, read_moves

    if not is_toml(source):
        raise source.error('such a puzzle is a TOML file. Begin it with kind = "permutations".')
    spec = TomlFile(source).allow("start", "goal", "moves", "inverses")
    written_moves = spec.get("moves", dict)
    for key in written_moves.keys() & {"kind", "start", "goal", "inverses"}:
        raise spec.error(key, "stands below [moves], where it would be a move. Put it above.")

    def pieces(key: str) -> ParsedBoard:
        value = spec.values.get(key) or spec.get(key, str)
        return parse_pieces(value, str(spec.error(key, "")).rstrip())

    start_board = pieces("start")
    moves = read_moves(
        written_moves, len(start_board.cells), spec.get("inverses", bool, False), spec.error
    )
    puzzle = build_puzzle(start_board, pieces("goal") if "goal" in spec.values else None, moves)
    puzzle.name = source.name
    return puzzle.with_ends(start, goals)


KIND = Kind("permutations", "Permutation puzzles", read, content_keys=("start", "goal"))
