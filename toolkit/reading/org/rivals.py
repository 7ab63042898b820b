"""The other charts that one table gives, where the user names other columns."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.notes import collecting_notes
from toolkit.reading.org import titles
from toolkit.reading.org.ids import is_top_marker
from toolkit.reading.org.matching import IdColumns, Match
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.sheet import Sheet

SAMPLE = 6  # different cells of a column, which show whether it could name managers


def rival_readings(roster: Roster) -> list[Roster]:
    """Return the sound charts that a table could be meant as, whichever of them this roster is.

    A column that places few people is no rival, as a dotted line for a handful is not. Nor is one
    that fits by chance, as a grade of 1 to 5 does beside the ids 1 to 5.
    """
    readings = []
    with collecting_notes():
        for id_columns, manager_column in _likely_columns(roster.table):
            with suppress(InputError):
                reading = roster.read_by(id_columns, manager_column)
                if not reading.faults:
                    readings.append(reading)
    if not readings:
        return [roster]
    most_placed = max(reading.match.known for reading in readings)
    readings = [reading for reading in readings if 2 * reading.match.known >= most_placed]
    titled = [reading for reading in readings if _is_titled_as_managers(reading)]
    return titled or [max(readings, key=lambda reading: len(np.unique(reading.managers)))]


def _likely_columns(table: Sheet) -> Iterator[tuple[IdColumns, int]]:
    """Yield each column of ids with each column whose first few values are among those ids."""
    samples = []
    for at in range(table.width):
        values = table.cells[at].drop_duplicates().head(10 * SAMPLE)
        samples.append(values[~is_top_marker(values)].head(SAMPLE))
    cells = pd.concat(samples)
    sizes = np.array([len(sample) for sample in samples])
    owners = np.repeat(np.arange(table.width), sizes)
    for id_columns in [*((at,) for at in range(table.width)), *titles.full_name(table.keys)]:
        is_id = Match(table, id_columns, id_columns[0]).managers_in(cells) >= 0
        found = np.bincount(owners[is_id], minlength=table.width)
        # One value may be the file's own word for no manager, and one the name of a total.
        for at in np.flatnonzero((found > 0) & (found >= sizes - 2)).tolist():
            if at not in id_columns:
                yield id_columns, at


def _is_titled_as_managers(reading: Roster) -> bool:
    return bool(titles.ABOVE.search(reading.sheet.keys[reading.manager_column]))
