"""A table as CSV, JSON, xlsx or Parquet. No number is rounded, and text stays text."""

import csv
import io
from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Literal, TextIO

from toolkit import progress
from toolkit.errors import TooLargeError
from toolkit.files import FileName, atomic_write, format_suffix
from toolkit.results.cells import cell_text, csv_text
from toolkit.results.columns import Amount, Count, Length
from toolkit.results.table import Table
from toolkit.type_names import CellValue, JsonValue
from toolkit.wording import digits

ENDINGS = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".parquet")
BATCH = 2000
EXACT_IN_DOUBLE = 2**53
EXACT_IN_SHEET = 10**15


def write_table(table: Table, file: FileName, suffix: str | None = None) -> None:
    """Write a table in the format that `suffix`, or else the file's ending, names."""
    suffix = suffix or format_suffix(file, ENDINGS)
    with atomic_write(file) as draft:
        if suffix == ".xlsx":
            _write_xlsx(table, draft)
        elif suffix == ".parquet":
            _write_parquet(table, draft)
        else:
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
                if suffix == ".json":
                    write_json(table, stream)
                else:
                    write_csv(table, stream, "," if suffix == ".csv" else "\t")


def write_csv(table: Table, stream: TextIO, separator: str = ",") -> None:
    for batch in chain([[table.columns]] if table.has_header else [], _batches(table)):
        columns = list(map(_csv_column, zip(*batch, strict=True)))
        text = _csv_lines(columns, separator, csv.QUOTE_MINIMAL)
        # Python 3.11 leaves a carriage return unquoted, where it would end the row.
        stream.write(_csv_lines(columns, separator, csv.QUOTE_ALL) if "\r" in text else text)


def _csv_lines(columns: list[Sequence[CellValue]], separator: str, quoting: Literal[0, 1]) -> str:
    """Return a batch of rows, which is given column by column, as CSV text."""
    writer = csv.writer(
        text := io.StringIO(), delimiter=separator, lineterminator="\n", quoting=quoting
    )
    writer.writerows(zip(*columns, strict=True))
    return text.getvalue()


def _csv_column(values: tuple[CellValue, ...]) -> Sequence[CellValue]:
    """Return a column's cells as CSV holds them. A column of small integers, or of texts that
    begin with a letter or digit, needs no converting or escaping, and is returned as it is."""
    types = set(map(type, values))
    if types == {int} and max(map(abs, values)) < EXACT_IN_DOUBLE:
        return values
    if types == {str} and all(value[:1].isalnum() for value in values):
        return values
    return list(map(csv_text, values))


def write_json(value: JsonValue, stream: TextIO) -> None:
    """Write any report's value. A table within it becomes a list of objects, as it streams."""
    import simplejson  # the standard library's cannot write a Decimal as a number

    encoder = simplejson.JSONEncoder(
        indent=2, ensure_ascii=False, iterable_as_array=True, ignore_nan=True, default=cell_text
    )
    stream.writelines(encoder.iterencode(_for_json(value)))
    stream.write("\n")


def _for_json(value: JsonValue, key: str = "") -> JsonValue:
    """Return a value ready for the JSON encoder, with each table as a generator of dicts. `key`
    is the name that the value has in its dict. Its type says whether an integer is a `Count`,
    which is always written as text, or a `Length`, which never is."""
    match value:
        case Table():
            rows = chain.from_iterable(_batches(value))
            # An object's keys must differ, though a file's columns need not.
            names = [*value.columns]
            keys = [
                f"{name} ({index + 1})" if name in names[:index] else name
                for index, name in enumerate(names)
            ]
            return (_for_json(dict(zip(keys, row, strict=True))) for row in rows)
        case dict():
            return {name: _for_json(item, name) for name, item in value.items()}
        case list():
            return [_for_json(item) for item in value]
        # As text, since many readers of JSON would round a large integer to a double.
        case int() if isinstance(key, Count) or (
            value >= EXACT_IN_DOUBLE and not isinstance(key, Length)
        ):
            return digits(value)
    return value


def _write_xlsx(table: Table, path: Path) -> None:
    """Write the header and the rows as a workbook of one sheet. Refuse more rows than a sheet
    holds."""
    from toolkit.writing.new_workbook import MAX_ROWS, write_workbook

    if table.size >= MAX_ROWS:
        raise TooLargeError(
            f"the table has {table.size:,} rows, and a sheet holds {MAX_ROWS - 1:,}. "
            "Write CSV or Parquet instead."
        )
    rows = chain.from_iterable(_batches(table))
    typed = ([*map(_spreadsheet_value, table.columns, row)] for row in rows)
    write_workbook(path, chain([[*map(str, table.columns)]], typed))


def _write_parquet(table: Table, path: Path) -> None:
    """Gather the whole table by column, and write it. A column of mixed types is written as
    text, unless it only mixes integers and floats."""
    import pyarrow as pa
    import pyarrow.parquet

    columns: list[list[CellValue]] = [[] for _ in table.columns]
    for batch in _batches(table):
        for name, column, values in zip(
            table.columns, columns, zip(*batch, strict=True), strict=True
        ):
            column += (_spreadsheet_value(name, value) for value in values)
    for column in columns:
        types = set(map(type, column)) - {type(None)}
        if len(types) > 1 and types != {int, float}:  # a Parquet column has one type
            column[:] = (None if value is None else cell_text(value) for value in column)
    with path.open("wb") as stream:
        pyarrow.parquet.write_table(pa.table(columns, names=list(table.columns)), stream)


def _spreadsheet_value(column: str, value: CellValue) -> CellValue:
    """Return the value itself where a spreadsheet holds it exactly, and otherwise its text. The
    type of the `column`'s name can overrule that: integers under a `Count` are always text, and
    numbers under an `Amount` always stay numbers."""
    match value:
        case None | bool() | float() | date() | time() if not getattr(value, "tzinfo", None):
            return value
        case int() if not isinstance(column, Count) and abs(value) < EXACT_IN_SHEET:
            return value
        case int() | Decimal() if isinstance(column, Amount):
            return float(value)
        case Decimal() if len(value.as_tuple().digits) <= 15:
            return float(value)
    return cell_text(value)


def _batches(table: Table) -> Iterator[list[Sequence[CellValue]]]:
    """Yield the rows in lists, and report progress. After a small first list, each has `BATCH`
    rows, or fewer if that would be over about two million characters."""
    rows = iter(table.rows)
    done = 0
    size = 16
    while batch := list(islice(rows, size)):
        progress.report("Writing rows", done, table.size)
        yield batch
        done += len(batch)
        # Rows can be huge, as paths of 100,000 moves are; then a batch stays small.
        row_length = sum(len(cell) for cell in batch[0] if type(cell) is str)
        size = max(1, min(BATCH, 2_000_000 // (1 + row_length)))
