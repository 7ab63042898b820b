"""Whether a text is a maze. Almost any text is also some table, so this is asked first."""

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
    ends = [end for end in (options.get("start"), *options.get("goals", ())) if end is not None]
    are_cells = [bool(parse_cell(end, (1, 1, 1))) for end in ends]
    end_of_sample = source.text.find("\n", SAMPLE_LENGTH)
    sample = source.text if end_of_sample < 0 else source.text[:end_of_sample]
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
            rows, _ = _split_rows(source, source.text)
        return not has_separators or _are_digits_a_maze(source, rows)
    return _are_marks_a_maze(rows, marks, has_separators)


def _has_usual_marks(sample: str) -> bool:
    """Return whether a text has mostly the usual characters, even if its rows are not all right."""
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
    if known >= 0.8 * len(marks) and re.search("[-0#█.P]|^[SsGg]+$", marks):
        return not re.search("[1-9]", marks) or (known >= 0.95 * len(marks) and not marks.isdigit())
    below_title = sample[sample.index(rows[0]) :].split("\n")
    return known > 0 and not any(re.search(f'[{GAPS}|<{{"]', row.strip()) for row in below_title)


def _is_drawn_in_one_mark(sample: str) -> bool:
    """Return whether a text has one mark and two ends among spaces, whose rows may be trimmed."""
    rows = maze_rows(sample, DEFAULT_SYMBOLS, is_sample=True)
    marks = Counter("".join(row.cells for row in rows).replace(" ", ""))
    counts = sorted(marks.values(), reverse=True)
    is_plain = not re.search('[0-9,;\t"]', "".join(marks))
    return (
        is_plain
        and len(rows) > 1
        and counts[1:] in ([], [1], [1, 1])
        and max(counts, default=0) > 2
    )


def _split_rows(source: Source, text: str) -> tuple[list[str], bool]:
    """Return a text's rows, and whether something stands between all their cells."""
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
    """Tell a grid of digits with gaps between them from a matrix, and from a table of edges."""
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
    """Return whether a grid has a wall along its top and side, or only a few marks."""
    corner = rows[0][0]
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
    return any(marks[start] == marks[goal] == 1 for start, goal in PAIRS_OF_ENDS)


def confidence_in(source: Source, options: OptionValues) -> Confidence:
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
