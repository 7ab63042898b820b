"""The one table reader, and the one step that decides how a table is laid out.

`read_sheet` takes CSV and its relatives, xlsx, Parquet, JSON records and DataFrames. It settles the
separator, the header and the decimal mark, and gives a `Sheet`. Code that has a sheet guesses no
more: it parses strictly, or refuses.
"""

from dataclasses import replace

import pandas as pd

from toolkit.errors import InputError
from toolkit.reading.option_types import OptionValues
from toolkit.reading.source import Source
from toolkit.reading.tables.formats import frames, records
from toolkit.reading.tables.formats.delimited import read_delimited
from toolkit.reading.tables.layout.first_row import TableForm, resolve_first_row
from toolkit.reading.tables.layout.headers import IsHeader
from toolkit.reading.tables.layout.separators import looks_like_table
from toolkit.reading.tables.sheet import Sheet


def read_sheet(
    source: Source | pd.DataFrame,
    form: TableForm,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    rows: int | None = None,
) -> Sheet:
    """Read a table of this form. With `rows`, look at that many to tell what kind of table it is,
    and leave open whether an unfamiliar first row is a header."""
    table = replace(
        _parse_by_format(source, form, sheet, separator, rows).tidied(), decimal=decimal
    )
    if decimal not in (None, ".", ","):
        raise table.source.error(f"`decimal=` is {decimal!r}. Give the mark itself: '.' or ','.")
    return table if rows else resolve_first_row(table, form)


def sample_of(
    source: Source | pd.DataFrame, is_header: IsHeader, options: OptionValues
) -> Sheet | None:
    """Return the first rows of a table, to tell what kind it is.

    Return None for a text that cannot be read as one, and shows no sign of being meant as one.
    """
    sheet, separator = options.get("sheet"), options.get("separator")
    try:
        return read_sheet(source, TableForm(is_header), sheet=sheet, separator=separator, rows=200)
    except InputError:
        if not isinstance(source, Source) or not source.is_text or records.is_json(source):
            raise
        if sheet or separator or looks_like_table(source, is_header):
            raise
    return None


def _parse_by_format(
    source: Source | pd.DataFrame,
    form: TableForm,
    sheet: str | None,
    separator: str | None,
    rows: int | None,
) -> Sheet:
    """Parse a table with the reader for its format. The sheet has a header only if the format
    gives one, or the form knows its titles."""
    if isinstance(source, pd.DataFrame):
        return frames.sheet_of_frame(Source("DataFrame", b""), source)
    if not isinstance(source, Source):
        raise InputError(f"a {type(source).__name__} is no table. Give a file or a DataFrame.")
    if source.is_picture:
        raise source.error("this is a picture, and no table. Give xlsx or CSV.")
    if sheet is not None and not source.is_workbook:
        raise source.error("`sheet=` applies only to an xlsx workbook. Leave it out.")
    if source.is_text and not records.is_json(source):
        return read_delimited(source, form.is_header, separator, rows, len(form.name_columns) == 1)
    if separator is not None:
        raise source.error("`separator=` applies only to CSV and its relatives. Leave it out.")
    if source.is_workbook:
        from toolkit.reading.tables.formats.workbooks import (
            read_workbook,  # openpyxl is slow to import
        )

        return read_workbook(source, form.is_header, sheet, is_sample=rows is not None)
    if source.is_parquet:
        return frames.sheet_of_frame(source, frames.read_parquet(source, rows))
    return records.read_records(source, form.is_header)
