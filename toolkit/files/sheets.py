"""The one table reader: CSV and its relatives, xlsx, Parquet, JSON records and DataFrames."""

import io

import pandas as pd

from toolkit.errors import InputError, TooLargeError
from toolkit.files import records
from toolkit.files.containers import MAX_BYTES
from toolkit.files.delimited import read_delimited
from toolkit.files.headers import IsHeader
from toolkit.files.sheet import Sheet
from toolkit.files.source import Source

MOST_CELLS = 50_000_000


def read_sheet(
    source: Source | pd.DataFrame,
    is_header: IsHeader,
    *,
    sheet: str | None = None,
    separator: str | None = None,
    rows: int | None = None,
    one_column: bool = False,
) -> Sheet:
    """Read a table, or at least its first `rows` rows. Its header is the first row whose cells
    `is_header` accepts; it need not have one."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(Source("DataFrame", b""), source).tidied()
    if not isinstance(source, Source):
        raise InputError(f"a {type(source).__name__} is no table. Give a file or a DataFrame.")
    if source.is_picture:
        raise source.error("this is a picture, and no table. Give xlsx or CSV.")
    if sheet is not None and not source.is_workbook:
        raise source.error("`sheet=` applies only to an xlsx workbook. Leave it out.")
    if source.is_text and not records.is_json(source):
        return read_delimited(source, is_header, separator, rows, one_column).tidied()
    if separator is not None:
        raise source.error("`separator=` applies only to CSV and its relatives. Leave it out.")
    if source.is_workbook:
        from toolkit.files.workbooks import read_workbook  # openpyxl is slow to import

        return read_workbook(source, is_header, sheet, just_looking=rows is not None).tidied()
    if source.is_parquet:
        return _from_frame(source, _parquet(source, rows)).tidied()
    return records.read_records(source, is_header).tidied()


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame.columns, pd.RangeIndex) and frame.index.equals(frame.columns):
        frame = frame.rename_axis(" ")  # a matrix, whose rows' names are wanted
    index = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(index) if index else frame


def _from_frame(source: Source, frame: pd.DataFrame) -> Sheet:
    frame = with_index_as_columns(frame)
    header = None if isinstance(frame.columns, pd.RangeIndex) else list(map(str, frame.columns))
    frame = frame.set_axis(range(frame.shape[1]), axis=1)
    for at in frame:
        # As objects, 32-bit floats would gain digits that they never had.
        if str(frame[at].dtype).lower() == "float32":
            frame[at] = frame[at].astype(str).astype(float)
    return Sheet.of_values(source, header, frame, "row")


def _parquet(source: Source, rows: int | None) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet

    too_large = TooLargeError(
        f"{source.name}: the table unpacks to over {MOST_CELLS:,} cells or 1 GB, "
        "which is the limit. Leave out rows or columns."
    )
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(source.data))
        if file.metadata.num_rows * file.metadata.num_columns > MOST_CELLS:
            raise too_large
        batches, size = [], 0
        for batch in file.iter_batches(rows or 4096):
            batches.append(batch)
            if (size := size + batch.nbytes) > 5 * MAX_BYTES:
                raise too_large
            if rows:
                break
        table = pa.Table.from_batches(batches, file.schema_arrow)
        frame: pd.DataFrame = table.to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise source.error(f"this is not a sound Parquet file ({error}). Write it again.") from None
    return frame
