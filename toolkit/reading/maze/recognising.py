"""Whether a text is a maze. Almost any text is also some table, so this is asked first.

A *mark* is the character in a cell, and the *ends* are the start and the goals. The tables that
look most like a maze are edge lists, which have few columns, and adjacency matrices.
"""

import re
from collections import Counter

from toolkit.errors import InputError
from toolkit.problems.maze.grid import parse_cell
from toolkit.reading.kind import Confidence
from toolkit.reading.maze.formats import movingai, text, wall_diagrams
from toolkit.reading.maze.formats.arrays import nested_lists
from toolkit.reading.maze.formats.rows import GAPS, TYPESET, maze_rows, typed, without_gaps
from toolkit.reading.maze.inferred_legend import PAIRS_OF_ENDS, border_mark
from toolkit.reading.maze.legend import DEFAULT_SYMBOLS
from toolkit.reading.option_types import OptionValues
from toolkit.reading.source import Source

SAMPLE_LENGTH = 20_000  # characters, and then to the end of the line
MAX_RECURRING_MARKS = 4  # different marks that occur more than once
MAX_EDGE_COLUMNS = 3  # of an edge list: two nodes and a cost
WALL_OR_FLOOR = re.compile(r"[01xXoO\W_]")  # marks that few nodes are named by


def is_maze(source: Source, options: OptionValues) -> bool:
    """Guess whether a text is a maze, and not a table such as an edge list or a matrix. The
    usual maze characters settle it. Otherwise the text must be a grid, and the start and goals
    that the user gave decide, or else the grid's characters."""
    ends = [end for end in (options.get("start"), *options.get("goals", ())) if end is not None]
    # For each end that the user gave: is it written as coordinates, and not as a node's name?
    are_cells = [bool(parse_cell(end, (1, 1, 1))) for end in ends]
    end_of_sample = source.text.find("\n", SAMPLE_LENGTH)
    sample = source.text if end_of_sample < 0 else source.text[:end_of_sample]
    # Get the rows, with one character for each cell, unless the answer is already clear.
    if (lists := nested_lists(source)) is not None:
        rows = ["".join(map(str, row)) for row in lists]
        has_separators = not isinstance(lists[0], str)
        if [*map(len, rows)] != [*map(len, lists)]:
            # Some cell has several characters, so only ends written as cells make it a maze.
            return bool(ends) and all(are_cells)
    elif source.suffix in (".json", ".xml"):
        return False
    elif _has_usual_marks(sample) or _is_drawn_in_one_mark(sample):
        return True
    else:
        rows, has_separators = _split_rows(source, sample)
    if not _are_a_grid(rows):
        return False
    # A grid with no separators or spaces cannot be a table, however its ends are written.
    if ends:
        return all(are_cells) or not (has_separators or " " in "".join(rows))
    marks = Counter("".join(rows))
    if "".join(marks).isdigit():
        if (
            lists is None
            and has_separators
            and sample != source.text
            and len(rows[0]) > MAX_EDGE_COLUMNS
        ):
            # Only the whole text shows whether the grid is square, as a matrix is.
            rows, _ = _split_rows(source, source.text)
        return not has_separators or _are_digits_a_maze(source, rows)
    return _are_marks_a_maze(rows, marks, has_separators)


def _has_usual_marks(sample: str) -> bool:
    """Return whether a text is written in the default maze characters, such as `#`, `.`, S and
    G. The rows' lengths are not checked, so that a maze with a typo still gets a maze's error
    message."""
    lines = [line for line in sample.split("\n") if line.strip()]
    rows = [row.cells.strip() for row in maze_rows(sample, DEFAULT_SYMBOLS, is_sample=True)]
    if 3 * len(rows) < len(lines):
        return False  # mostly words, around a line of dashes
    if rows[0] != lines[0].strip() and any(
        lines[0].count(gap) == rows[0].count(gap) > 1 for gap in ",;\t"
    ):
        return False  # a header, above a row of dashes
    marks = re.sub(f"[{GAPS}]", "", "".join(rows))
    known = sum(map(marks.count, [*DEFAULT_SYMBOLS, *TYPESET]))
    # Mostly default characters will do. With digits from 1 to 9, nearly all must be.
    if known >= 0.8 * len(marks) and re.search("[-0#█.P]|^[SsGg]+$", marks):
        return not re.search("[1-9]", marks) or (known >= 0.95 * len(marks) and not marks.isdigit())
    # Otherwise one default character is enough, if nothing suggests a table, XML or JSON.
    below_title = sample[sample.index(rows[0]) :].split("\n")
    return known > 0 and not any(re.search(f'[{GAPS}|<{{"]', row.strip()) for row in below_title)


def _is_drawn_in_one_mark(sample: str) -> bool:
    """Return whether a text has, apart from spaces, one repeated character (the wall) and at
    most two others that occur once (the start and the goal). Its rows may differ in length."""
    rows = maze_rows(sample, DEFAULT_SYMBOLS, is_sample=True)
    marks = Counter("".join(row.cells for row in rows).replace(" ", ""))
    counts = sorted(marks.values(), reverse=True)
    has_no_digits_or_separators = not re.search('[0-9,;\t"]', "".join(marks))
    return (
        has_no_digits_or_separators
        and len(rows) > 1
        and counts[1:] in ([], [1], [1, 1])
        and max(counts, default=0) > 2
    )


def _split_rows(source: Source, text: str) -> tuple[list[str], bool]:
    """Return a text's rows with one character for each cell, and whether separators had to be
    removed for that, as from `1,0,1`. There are no rows if the text has a table's header or
    cannot be split."""
    written = maze_rows(
        typed(text, DEFAULT_SYMBOLS), DEFAULT_SYMBOLS, is_sample=len(text) > SAMPLE_LENGTH
    )
    try:
        rows = [row.cells.rstrip() for row in without_gaps(source, written, DEFAULT_SYMBOLS)]
    except InputError:
        return [], False
    has_separators = sum(len(row.strip()) for row in rows) < sum(
        len(row.cells.strip()) for row in written
    )
    above = text.split("\n")[: written[0].line - 1]
    has_header = above and len(re.split(f"[{GAPS}]", above[-1].strip())) == len(rows[0]) > 1
    has_letter_header = rows[0].isalpha() and len(set(rows[0])) == len(rows[0]) > MAX_EDGE_COLUMNS
    if has_separators and (has_header or has_letter_header):
        return [], False  # it has a header, so it is a table
    return [row for row in rows if row], has_separators


def _are_a_grid(rows: list[str]) -> bool:
    """Return whether most rows are equally long, and no cell is a separator or a quote."""
    if len(rows) < 2 or re.search('[,;\t"]', "".join(rows)):
        return False
    ((width, row_count),) = Counter(map(len, rows)).most_common(1)
    return width > 1 and 3 * row_count >= 2 * len(rows)


def _are_digits_a_maze(source: Source, rows: list[str]) -> bool:
    """Return whether rows of digits, which had separators between them, are a maze. An edge list
    has few columns, and an adjacency matrix is square with zeros on its diagonal. Any other
    square of 0 and 1 needs an outer wall, or else the user is asked."""
    is_binary, width = set("".join(rows)) <= {"0", "1"}, len(rows[0])
    if any(len(row) != width for row in rows):
        return is_binary
    if len(rows) != width:
        return width > (2 if is_binary else MAX_EDGE_COLUMNS)
    if all(row[index] == "0" for index, row in enumerate(rows)):
        return False  # a diagonal of zeros, as an adjacency matrix has
    if not is_binary:
        return width > MAX_EDGE_COLUMNS
    if border_mark(rows, is_binary=True) is None:
        raise source.error(
            "this square of 0 and 1 could be a maze or a matrix. "
            "Give `kind='maze'` or `layout='matrix'`."
        )
    return True


def _are_marks_a_maze(rows: list[str], marks: Counter[str], has_separators: bool) -> bool:
    """Return whether a grid that is not all digits is a maze. `marks` counts its characters. It
    is one if a single character runs along its top and left side, or if it has few distinct
    characters and they do not look like the node names of an edge list."""
    corner = rows[0][0]
    # How many cells of the top row and the left column differ from the corner.
    strays = len(rows[0]) - rows[0].count(corner) + sum(row[0] != corner for row in rows)
    if strays <= 2 and len(rows[0]) > MAX_EDGE_COLUMNS + strays and len(rows) > 2 + strays:
        return True
    recurring = [mark for mark, count in marks.items() if count > 1]
    if len(recurring) > MAX_RECURRING_MARKS or len(marks) > MAX_RECURRING_MARKS + 2:
        return False
    if not has_separators:
        return " " not in marks or not any(mark.isalnum() for mark in recurring) or _has_ends(marks)
    are_walls_and_floors = all(map(WALL_OR_FLOOR.fullmatch, recurring))
    if len(rows[0]) > MAX_EDGE_COLUMNS:
        return are_walls_and_floors or len(recurring) <= 2
    return are_walls_and_floors and _has_ends(marks)


def _has_ends(marks: Counter[str]) -> bool:
    """Return whether a usual pair of start and goal letters, such as S and G, occur once each."""
    return any(marks[start] == marks[goal] == 1 for start, goal in PAIRS_OF_ENDS)


def confidence_in(source: Source, options: OptionValues) -> Confidence:
    """Return how sure it is that a file is a maze. A picture or a format made for mazes is
    certain. A plain grid of characters is only likely, since another kind of puzzle may claim
    it."""
    if not source.is_text:
        return Confidence.certain_if(source.is_picture)
    if movingai.recognises(source) or wall_diagrams.recognises(source):
        return Confidence.CERTAIN
    if text.may_be_from_tiled(source):
        from toolkit.reading.maze.formats import tiled

        if tiled.is_map(source):
            return Confidence.CERTAIN
        if tiled.is_csv(source, None):  # whose numbers could as well be the cars of a puzzle
            return (
                Confidence.CERTAIN if options.keys() & {"legend", "start"} else Confidence.DOUBTFUL
            )
    is_table = options.keys() & {"decimal", "separator", "sheet"}
    return Confidence.LIKELY if not is_table and is_maze(source, options) else Confidence.NONE
