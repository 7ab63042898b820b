"""An org chart after some changes, beside the one that it came from."""

from dataclasses import dataclass

from toolkit.model import Array
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.writing.org.new_cells import CellsByRow


@dataclass(frozen=True, eq=False)
class Outcome:
    """The result of a what-if. `after` is the new chart, in which a removed top stays, vacant.
    `roster` has the posts of `original`, and then the new ones. `new_cells` are those that the
    moves changed, apart from the managers."""

    original: Roster
    roster: Roster
    after: Chart
    removed: Array  # for each of the roster's posts
    new_cells: CellsByRow
