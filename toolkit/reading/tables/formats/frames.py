"""Tables whose cells have types: DataFrames and Parquet files."""

import io

import numpy as np
import pandas as pd

from toolkit.errors import TooLargeError
from toolkit.reading.file_formats import MAX_BYTES
from toolkit.reading.source import Source
from toolkit.reading.tables.ends import travel_order
from toolkit.reading.tables.sheet import Sheet

MOST_CELLS = 50_000_000


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Move the named levels of the index into columns.

    A matrix's index is first given a name, so that its row labels are moved too. The name is
    `to/from` if the axes' own names say that the rows are the destinations.
    """
    is_square = not isinstance(frame.columns, pd.RangeIndex) and frame.index.equals(frame.columns)
    is_matrix = is_square or travel_order(str(frame.columns.name)) < 0
    if is_matrix and travel_order(str(frame.index.name)) > 0:
        frame = frame.rename_axis("to/from")
    elif is_square:
        frame = frame.rename_axis(" ")  # so that the rows' names are kept
    index = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(index) if index else frame


def sheet_of_frame(source: Source, frame: pd.DataFrame) -> Sheet:
    """Return a DataFrame as a sheet that keeps its typed values. Named levels of the index
    become columns, and pandas' default column numbers are no header."""
    frame = with_index_as_columns(frame)
    header = None if isinstance(frame.columns, pd.RangeIndex) else list(map(str, frame.columns))
    frame = frame.set_axis(range(frame.shape[1]), axis=1)
    for column in frame:
        # As objects, 32-bit floats would gain digits that they never had.
        values = np.asarray(frame[column])
        if values.dtype in (np.float32, np.float16):
            frame[column] = values.astype(str).astype(float)
    return Sheet.of_values(source, header, frame, "row")


def read_parquet(source: Source, max_rows: int | None) -> pd.DataFrame:
    """Read a Parquet file, or only its first `max_rows` rows. It is read in batches, so that one
    which unpacks to too much is refused before it fills the memory."""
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
        batches = []
        size = 0
        for batch in file.iter_batches(max_rows or 4096):
            batches.append(batch)
            if (size := size + batch.nbytes) > 5 * MAX_BYTES:
                raise too_large
            if max_rows:
                break
        table = pa.Table.from_batches(batches, file.schema_arrow)
        frame: pd.DataFrame = table.to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise source.error(f"this is not a sound Parquet file ({error}). Write it again.") from None
    return frame
