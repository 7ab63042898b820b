"""An org chart after some changes, beside the one that it came from."""

from dataclasses import dataclass

from toolkit.model import Array
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.writing.org.new_cells import CellsByRow


@dataclass(frozen=True, eq=False)
class Outcome:
    """`roster` has the new posts too, after those of `original`. A removed top stays, vacant.
    `new_cells` are those that the moves changed, apart from the managers."""

    original: Roster
    roster: Roster
    after: Chart
    removed: Array  # for each of the roster's posts
    new_cells: CellsByRow
