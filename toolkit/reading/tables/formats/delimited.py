"""Text with a separator between its cells."""

import csv
import io
import re

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from toolkit.errors import TooLargeError
from toolkit.reading.source import Source
from toolkit.reading.tables.layout import headers
from toolkit.reading.tables.layout.comments import Record, without_comments
from toolkit.reading.tables.layout.headers import IsHeader
from toolkit.reading.tables.layout.separators import FENCE, SEP_LINE, choose_split, normalize_spaces
from toolkit.reading.tables.sheet import Sheet

MOST_COLUMNS = 10_000


def read_delimited(
    source: Source,
    is_header: IsHeader,
    given_separator: str | None,
    max_rows: int | None,
    one_column: bool,
) -> Sheet:
    """Read CSV or a relative: choose the separator, skip the titles and the header, and parse
    the rest. `one_column` allows a table that has a single column."""
    split = choose_split(source, is_header, given_separator, one_column)
    separator, header = split.separator, split.header
    skipped_lines = header.line if header else headers.count_title_lines(split.records, source.text)
    skipped_lines = max(skipped_lines, 1 if SEP_LINE.match(source.text) else 0)
    if not skipped_lines and separator == " ":  # skip the comments, which become empty lines
        opening = normalize_spaces(source.text[:20_000])
        skipped_lines = len(opening) - len(opening.lstrip("\n"))
    width = (
        len(header.cells) if header else max(map(len, split.rows_below(skipped_lines)), default=1)
    )
    if width > MOST_COLUMNS and not one_column:
        too_wide = source.error(
            f"the table has {width:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Put each record on a line of its own.",
            header.line if header else skipped_lines + 1,
        )
        raise TooLargeError(str(too_wide))
    # Split off only the lines to skip and those of a sample. The rest stays in one piece.
    lines = _text_to_parse(source).split("\n", skipped_lines + (max_rows or 0))
    body = "\n".join(lines[skipped_lines:][:max_rows])
    body = FENCE.sub("", body) if "```" in body else body
    if separator == " ":
        body = normalize_spaces(body)
    elif separator == "\t" and " " in body and not split.holds_spaces:
        body = with_tabs(body, width)
    cells = _parse_with_pyarrow(body, separator, width, skipped_lines)
    short_lines: list[int] = []
    if cells is None:
        cells, short_lines = _parse_with_csv(
            source, body, separator, width, skipped_lines, is_sample=max_rows is not None
        )
    return Sheet(
        source,
        header.cells if header else None,
        cells,
        separator,
        short_lines=short_lines,
        above=lines[:skipped_lines],
    )


def with_tabs(text: str, width: int) -> str:
    """Replace spaces with tabs in each line that has `width` words and no tabs, as happens in a
    list that was edited by hand."""
    spaced = rf"(?m)^[^\s#%]\S*(?: +\S+){{{width - 1}}} *$"
    return re.sub(spaced, lambda line: "\t".join(line[0].split()), text)


def _text_to_parse(source: Source) -> str:
    """Return the text with its line ends normalized, or else as written if its lines end in a
    plain newline and it has quotes. A carriage return may then be part of a quoted cell."""
    line_end = re.search(r"\r\n?|\n", source.as_written)
    return (
        source.as_written
        if line_end and line_end[0] == "\n" and '"' in source.text
        else source.text
    )


def _parse_with_pyarrow(
    body: str, separator: str, width: int, skipped_lines: int
) -> pd.DataFrame | None:
    """Parse ten times as fast as `_parse_with_csv`. Return None if the rows have quotes or
    comments, or differ in width."""
    marks = ('"', "\n#", "\n%", " #", " %", *(["  "] if separator == " " else []))
    if (
        body.startswith(("#", "%"))
        # One character is quicker to look for, and usually rules the mark out.
        or any(mark[-1] in body and mark in body for mark in marks)
        or not separator.isascii()
    ):
        return None
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            io.BytesIO(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    cells: pd.DataFrame = table.to_pandas()
    return cells.set_axis(range(width), axis=1).set_axis(
        range(skipped_lines + 1, skipped_lines + 1 + len(cells))
    )


def _parse_with_csv(
    source: Source, body: str, separator: str, width: int, skipped_lines: int, is_sample: bool
) -> tuple[pd.DataFrame, list[int]]:
    """Parse with Python's `csv`. Return the cells, and the line numbers of the rows that have
    too few. A sample may end in the middle of a quoted cell."""
    mark = re.escape(separator)
    if separator != " ":
        body = re.sub(rf'(?m)(?<!")" +(?=[{mark}\r]|$)', '"', body)  # spaces after a closing quote
    lines = io.StringIO(body, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    # What lies between two ditto marks, which look like quotes: the rest of a row, and more rows.
    between_dittos = re.compile(f"(?s)([{mark}].*\n(.*[{mark}])?|\n.*[{mark}])")
    records = []
    lines_read = 0
    try:
        for cells in reader:
            if reader.line_num > lines_read + 1 and any(map(between_dittos.fullmatch, cells)):
                raise csv.Error
            records.append(Record(skipped_lines + lines_read + 1, cells, lines[lines_read]))
            lines_read = reader.line_num
    except csv.Error:
        if not is_sample:
            raise source.error(
                "a quoted cell starts here and does not end properly within 131,072 characters. "
                "Close it, and double any quote inside it.",
                skipped_lines + lines_read + 1,
            ) from None
    rows = {row.line: row.cells for row in without_comments(records, width)}
    widest = max(map(len, rows.values()), default=0)
    short_lines = [line for line, cells in rows.items() if len(cells) < min(width, widest)]
    for line, cells in rows.items():
        if len(cells) != width:
            rows[line] = _pad_or_trim_row(source, line, cells, separator, width)
    return pd.DataFrame(list(rows.values()), list(rows), range(width), dtype="str"), short_lines


def _pad_or_trim_row(
    source: Source, line: int, cells: list[str], separator: str, width: int
) -> list[str]:
    """Return a row with exactly `width` cells, by adding or dropping empty ones at its end.
    Raise an error if it has too many filled cells, or seems to use another separator."""
    if any(map(str.strip, cells[width:])):
        raise source.error(
            f"this row has too many cells. Put quotes around a cell that holds {separator!r}, "
            "give the column a name, or give another `separator=`.",
            line,
        )
    for other in "\t;|,":
        is_unsplit_row = len(cells) == 1 and cells[0].count(other) == width - 1
        if is_unsplit_row and other != separator and ", " not in cells[0]:
            raise source.error(
                f"this row is separated by {other!r}, and the table by {separator!r}. Use one.",
                line,
            )
    return (cells + [""] * width)[:width]
