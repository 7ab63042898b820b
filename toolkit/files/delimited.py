"""Text with a separator between its cells."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from toolkit.files import headers
from toolkit.files.headers import IsHeader, Record
from toolkit.files.source import Source

SEPARATORS = "\t;|, "  # on a tie the earlier wins: commas and spaces also stand inside cells
DECIMAL_LAST = re.compile(r"[^,;|]* [0-9]+(,[0-9]+)?")


def read_delimited(
    source: Source, is_header: IsHeader, rows: int | None, one_column: bool
) -> tuple[list[str] | None, pd.DataFrame, str]:
    """The header, the cells by line, and the separator."""

    def merit(separator: str) -> tuple[bool, float]:
        records = _sample(source.text, separator)
        width, agreeing = headers.usual_width(records)
        named = bool(headers.find_header(records, is_header)) and (width > 1 or one_column)
        score = agreeing if width > 1 else 0.0
        if separator == " ":
            # Spaces split any line of words, so they must do clearly better to win, unless
            # the only rival is the decimal comma of a last column.
            lines = (" ".join(cells) for _, cells in records if not headers.is_comment(cells))
            costed = width > 2 and all(map(DECIMAL_LAST.fullmatch, lines))
            score *= 1.1 if costed and "\t" not in source.text[:4096] else 0.6
        return named, score

    separator = max(SEPARATORS.strip(" ") if one_column else SEPARATORS, key=merit)
    records = _sample(source.text, separator)
    header, skipped = headers.table_top(records, is_header, source.text, one_column)
    data = [cells for line, cells in records if line > skipped and not headers.is_comment(cells)]
    lines = source.text.split("\n", skipped + (rows or 0))
    body = "\n".join(lines[skipped:][:rows])
    width = len(header) if header else max(map(len, data), default=1)
    unspaced = not any(" " in "".join(cells) for cells in data if len(cells) > 1)
    if separator == " ":
        body = _single_spaces(body)
    elif separator == "\t" and " " in body and unspaced:
        # Lists edited by hand have the odd space in place of a tab.
        body = re.sub(
            rf"(?m)^\S+(?: +\S+){{{width - 1}}} *$", lambda line: "\t".join(line[0].split()), body
        )
    cells = _parse_plain(body, separator, width, skipped)
    if cells is None:
        cells = _parse(source, body, separator, width, skipped, cut_short=rows is not None)
    return header, cells, separator


def _single_spaces(text: str) -> str:
    """Tabs are spaces too, and none leads or ends a line."""
    untidy = any(gap in f"\n{text}\n" for gap in ("\t", "\n ", " \n"))
    return (
        "\n".join(line.strip() for line in text.replace("\t", " ").split("\n")) if untidy else text
    )


def _sample(text: str, separator: str) -> list[Record]:
    """The first records that hold anything. A long run of comments does not use them up."""
    lines: Iterable[str] = io.StringIO(text[:300_000])
    if separator == " ":
        lines = map(_single_spaces, lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records: list[Record] = []
    with suppress(csv.Error):  # the full parse reports it
        for written in reader:
            if any(cells := [cell.strip() for cell in written]):
                records.append((reader.line_num, cells))
            if len(records) >= headers.SAMPLE and not headers.is_comment(records[-20][1]):
                break
    return records


def _parse_plain(body: str, separator: str, width: int, skipped: int) -> pd.DataFrame | None:
    """Even rows with no quotes or comments, ten times as fast as `_parse`; None for others."""
    marks = ('"', "\n#", "\n%", "\n`", *["  "] * (separator == " "))
    if body.startswith(("#", "%")) or any(mark in body for mark in marks):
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
        range(skipped + 1, skipped + 1 + len(cells))
    )


def _is_remark(cells: list[str], width: int) -> bool:
    """Among the rows, `#` may also begin an id, as in `# 12`, or `#12` alone on its line."""
    is_id = r"[#%] ?[0-9]+" if width > 1 else r"[#%]( ?[0-9]+|\S+)"
    return headers.is_comment(cells) and not re.fullmatch(is_id, cells[0].strip())


def _parse(
    source: Source, body: str, separator: str, width: int, skipped: int, cut_short: bool
) -> pd.DataFrame:
    padding = rf'(?m)(?<!")" +(?=[{separator}]|$)'  # after a closing quote
    body = body if separator == " " else re.sub(padding, '"', body)
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=True, strict=True)
    # What lies between two ditto marks, which look like quotes: the rest of a row, and more rows.
    dittoed = re.compile(f"(?s)([{separator}].*\n(.*[{separator}])?|\n.*[{separator}])")
    rows, line = {}, skipped + 1
    try:
        for cells in reader:
            if cells and _is_remark(cells, width):
                cells = []
            if skipped + reader.line_num > line and any(map(dittoed.fullmatch, cells)):
                raise csv.Error
            if any(map(str.strip, cells[width:])):
                raise source.error(
                    "this row has too many cells. Put quotes around a cell that holds "
                    f"{separator!r}, or give the column a name.",
                    line,
                )
            rows[line] = cells if len(cells) == width else (cells + [""] * width)[:width]
            line = skipped + reader.line_num + 1
    except csv.Error:
        if not cut_short:
            raise source.error(
                "a quoted cell starts here and does not end properly within 131,072 characters. "
                "Close it, and double any quote inside it.",
                line,
            ) from None
    return pd.DataFrame(list(rows.values()), list(rows), range(width), dtype="str")
