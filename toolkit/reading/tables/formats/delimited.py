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
from toolkit.reading.tables.layout.separators import FENCE, STATED, between_spaces, choose_split
from toolkit.reading.tables.sheet import Sheet

MOST_COLUMNS = 10_000
LINE_END = re.compile(r"\r\n?|\n")


def read_delimited(
    source: Source, is_header: IsHeader, given: str | None, rows: int | None, one_column: bool
) -> Sheet:
    split = choose_split(source, is_header, given, one_column)
    separator, header = split.separator, split.header
    above = header.line if header else headers.lines_of_title(split.records, source.text)
    above = max(above, bool(STATED.match(source.text)))
    if not above and separator == " ":  # whose comments become empty lines
        opening = between_spaces(source.text[:20_000])
        above = len(opening) - len(opening.lstrip("\n"))
    width = len(header.cells) if header else max(map(len, split.rows_below(above)), default=1)
    if width > MOST_COLUMNS and not one_column:
        wide = source.error(
            f"the table has {width:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Put each record on a line of its own.",
            header.line if header else above + 1,
        )
        raise TooLargeError(str(wide))
    lines = _text_of(source).split("\n", above + (rows or 0))
    body = "\n".join(lines[above:][:rows])
    body = FENCE.sub("", body) if "```" in body else body
    if separator == " ":
        body = between_spaces(body)
    elif separator == "\t" and " " in body and not split.holds_spaces:
        body = with_tabs(body, width)
    cells = _parse_plain(body, separator, width, above)
    short: list[int] = []
    if cells is None:
        cells, short = _parse(source, body, separator, width, above, cut_short=rows is not None)
    names = header and header.cells
    return Sheet(source, names, cells, separator, short_lines=short, above=lines[:above])


def with_tabs(text: str, width: int) -> str:
    """Put tabs in the odd line that has spaces in their place, as a list that was edited by hand
    does."""
    spaced = rf"(?m)^[^\s#%]\S*(?: +\S+){{{width - 1}}} *$"
    return re.sub(spaced, lambda line: "\t".join(line[0].split()), text)


def _text_of(source: Source) -> str:
    """Return the text to parse. A file whose lines end in `\\n` may have carriage returns inside
    its quoted cells."""
    first = LINE_END.search(source.as_written)
    return source.as_written if first and first[0] == "\n" and '"' in source.text else source.text


def _parse_plain(body: str, separator: str, width: int, above: int) -> pd.DataFrame | None:
    """Parse even rows that have no quotes or comments, ten times as fast as `_parse`. Return None
    for others."""
    marks = ('"', "\n#", "\n%", " #", " %", *(["  "] if separator == " " else []))
    if (
        body.startswith(("#", "%"))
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
    return cells.set_axis(range(width), axis=1).set_axis(range(above + 1, above + 1 + len(cells)))


def _parse(
    source: Source, body: str, separator: str, width: int, above: int, cut_short: bool
) -> tuple[pd.DataFrame, list[int]]:
    """Parse any rows. Return their cells, and the lines of those that are short."""
    mark = re.escape(separator)
    if separator != " ":
        body = re.sub(rf'(?m)(?<!")" +(?=[{mark}\r]|$)', '"', body)  # spaces after a closing quote
    lines = io.StringIO(body, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    # What lies between two ditto marks, which look like quotes: the rest of a row, and more rows.
    dittoed = re.compile(f"(?s)([{mark}].*\n(.*[{mark}])?|\n.*[{mark}])")
    records = []
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1 and any(map(dittoed.fullmatch, cells)):
                raise csv.Error
            records.append(Record(above + done + 1, cells, lines[done]))
            done = reader.line_num
    except csv.Error:
        if not cut_short:
            raise source.error(
                "a quoted cell starts here and does not end properly within 131,072 characters. "
                "Close it, and double any quote inside it.",
                above + done + 1,
            ) from None
    rows = {row.line: row.cells for row in without_comments(records, width)}
    widest = max(map(len, rows.values()), default=0)
    short = [line for line, cells in rows.items() if len(cells) < min(width, widest)]
    for line, cells in rows.items():
        if len(cells) != width:
            rows[line] = _fitted(source, line, cells, separator, width)
    return pd.DataFrame(list(rows.values()), list(rows), range(width), dtype="str"), short


def _fitted(source: Source, line: int, cells: list[str], separator: str, width: int) -> list[str]:
    if any(map(str.strip, cells[width:])):
        raise source.error(
            f"this row has too many cells. Put quotes around a cell that holds {separator!r}, "
            "give the column a name, or give another `separator=`.",
            line,
        )
    for other in "\t;|," if len(cells) == 1 else "":
        if other != separator and cells[0].count(other) == width - 1 and ", " not in cells[0]:
            raise source.error(
                f"this row is separated by {other!r}, and the table by {separator!r}. Use one.",
                line,
            )
    return (cells + [""] * width)[:width]
