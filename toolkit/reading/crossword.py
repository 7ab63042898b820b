"""The reader of crosswords: a TOML file with a grid, and the words to fill it with."""

from toolkit.model import Problem
from toolkit.reading.boards import toml_board
from toolkit.reading.kind import Kind
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile
from toolkit.reading.word_lists import read_words


def read(source: Source) -> Problem:
    """Read the grid and the word list. A slot is a run of cells, across or down, for one word."""
    from toolkit.problems.crossword.rules import BLOCK, EMPTY, Crossword
    from toolkit.problems.crossword.slots import find_slots

    spec = TomlFile(source).allow("grid", "words")
    grid = toml_board(spec, "grid")
    grid = grid._replace(cells=tuple(cell.lower().replace("_", EMPTY) for cell in grid.cells))
    for cell in grid.cells:
        if len(cell) != 1 or not (cell in (BLOCK, EMPTY) or cell.isalnum()):
            raise grid.error(f"holds {cell!r}. Use # for a block, . or _ for empty, or a letter.")
    if not (slots := find_slots(grid.cells, grid.columns)):
        raise grid.error(
            "has no slot. A slot is a run of two or more cells; write empty ones as dots."
        )
    return Crossword(grid.cells, grid.columns, slots, sorted(read_words(spec, str.isalnum)))


KIND = Kind("crossword", "Crosswords", read)
