"""The charts that one table gives under other choices of `id_column` and `manager_column`.

A reader could draw each of them and compare the sums, so `safe_sums.py` allows for them all.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.notes import collecting_notes
from toolkit.reading.org import titles
from toolkit.reading.org.ids import is_top_marker
from toolkit.reading.org.matching import ColumnMatch, IdColumns
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.sheet import Sheet

SAMPLE = 6  # different cells of a column, which show whether it could name managers


def alternative_readings(roster: Roster) -> list[Roster]:
    """Return the valid charts that a table could be meant as. They are the same whichever of them
    this roster is.

    A manager column that places few people does not count, such as a dotted line for a handful. Nor
    does one that fits by chance, as a grade of 1 to 5 does beside the ids 1 to 5.
    """
    readings = []
    with collecting_notes():
        for id_columns, manager_column in _likely_columns(roster.table):
            with suppress(InputError):
                reading = roster.with_columns(id_columns, manager_column)
                if not reading.blocking_defects:
                    readings.append(reading)
    if not readings:
        return [roster]
    most_placed = max(reading.match.known_count for reading in readings)
    readings = [reading for reading in readings if 2 * reading.match.known_count >= most_placed]
    # Keep those whose column has a title such as `Manager`. If there is none, keep the one with
    # most distinct managers.
    titled = [
        reading
        for reading in readings
        if titles.ABOVE.search(reading.sheet.keys[reading.manager_column])
    ]
    return titled or [max(readings, key=lambda reading: len(np.unique(reading.managers)))]


def _likely_columns(table: Sheet) -> Iterator[tuple[IdColumns, int]]:
    """Yield each column of ids with each column whose first few values are among those ids."""
    samples = []
    for column in range(table.width):
        values = table.cells[column].drop_duplicates().head(10 * SAMPLE)
        samples.append(values[~is_top_marker(values)].head(SAMPLE))
    # All the samples are looked up at once. `cells[i]` came from the column `column_of_cell[i]`.
    cells = pd.concat(samples)
    sizes = np.array([len(sample) for sample in samples])
    column_of_cell = np.repeat(np.arange(table.width), sizes)
    for id_columns in [
        *((column,) for column in range(table.width)),
        *titles.full_name_columns(table.keys),
    ]:
        is_id = ColumnMatch(table, id_columns, id_columns[0]).find_managers(cells) >= 0
        id_counts = np.bincount(column_of_cell[is_id], minlength=table.width)
        # One value may be the file's own word for no manager, and one the name of a total.
        for column in np.flatnonzero((id_counts > 0) & (id_counts >= sizes - 2)).tolist():
            if column not in id_columns:
                yield id_columns, column
