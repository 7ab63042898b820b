"""What if people were removed, moved or added?"""

import re
from collections.abc import Sequence

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import cycles, forest
from toolkit.problems.org.tree import nearest_remaining
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import TOP_MARKERS, as_text
from toolkit.reading.org.matching import TOP, UNKNOWN
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change
from toolkit.wording import listed
from toolkit.writing.org.new_cells import CellsByRow, moved_cells, with_added, with_cells
from toolkit.writing.org.outcome import Outcome

ROW_WITHOUT_ID = re.compile(r"(?i)(?:line|row|record) ([0-9]+)")


def apply_changes(original: Roster, changes: Sequence[Change]) -> Outcome:
    """Apply the changes in order. Only the result must be sound, so that two people can swap
    places, and a chart with defects can be mended. A team moves with its manager."""
    added = [each for each in changes if each.is_new]
    plan = _Plan(with_added(original, added) if added else original)
    for change in changes:
        try:
            plan.apply(change)
        except InputError as error:
            raise InputError(f"{change.place}: {error}" if change.place else str(error)) from None
    roster = with_cells(plan.roster, plan.new_cells) if plan.new_cells else plan.roster
    return Outcome(original, roster, plan.result(roster), plan.removed, plan.new_cells)


class _Plan:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.people = roster.people
        self.parents = roster.parents.copy()
        self.removed = roster.vacant.copy()
        self.new_cells: CellsByRow = {}
        self.without_id = set(roster.sheet.cells.index[roster.posts < 0])

    def apply(self, change: Change) -> None:
        row = ROW_WITHOUT_ID.fullmatch(str(change.person))
        if row and change.manager is None and int(row[1]) in self.without_id:
            self.without_id.remove(int(row[1]))
            return
        post = self.people.find_alone(change.person)
        if change.manager is None:
            self._remove(post, change)
        else:
            self._move(post, change)

    def _remove(self, post: int, change: Change) -> None:
        if change.leaves:
            named = self.people.look_up(as_text([change.leaves]))[0]
            written = self.roster.managers[self.roster.posts == post]
            if named >= 0 and named not in (self.parents[post], *written):
                raise InputError("a removal takes no new manager. Move the reports first.")
        self.removed[post] = True

    def _move(self, post: int, change: Change) -> None:
        people, parents = self.people, self.parents
        if not change.is_new:
            for at, cells in moved_cells(self.roster, post, change, self.new_cells).items():
                self.new_cells.setdefault(at, {}).update(cells)
        name = str(change.manager)
        to_top = name.lower() in TOP_MARKERS and name not in people.ids.numbers
        manager = TOP if to_top else people.find(name)
        must_remain = [post]
        if not to_top and parents[manager] != TOP:  # a removed top's post stays, and takes reports
            must_remain.append(manager)
        for who in must_remain:
            if self.removed[who]:
                raise InputError(
                    f"{people.ids.names[who]!r} was removed before this move. Put the move first."
                )
        parents[post] = manager

    def result(self, roster: Roster) -> Chart:
        removed = self.removed
        closed = removed & (self.parents != TOP)
        kept = np.flatnonzero(~closed)
        parents = self._closed_up(closed)
        self._require_sound(kept, parents)
        ids = roster.ids.remaining(kept, removed & ~roster.vacant)
        rows = int((~removed[roster.posts[roster.posts >= 0]]).sum() + removed[kept].sum())
        renumbered = np.append(np.cumsum(~closed) - 1, TOP)[parents[kept]]
        return Chart(renumbered, roster.people, ids, rows, kept)

    def _closed_up(self, closed: Array) -> Array:
        """Return each post's nearest manager who remains. Above a cycle of removed posts there is
        none."""
        parents = self.parents.copy()
        size = len(self.parents)
        for members in _cycles(np.where(closed, parents, TOP)):
            parents[members] = UNKNOWN
        # UNKNOWN and TOP, being -2 and -1, index two more posts at the end.
        above = nearest_remaining(
            np.append(parents, [0, 0]) % (size + 2), np.append(closed, [False, False])
        )
        return np.where(above[parents] >= size, above[parents] - size - 2, above[parents])

    def _require_sound(self, kept: Array, parents: Array) -> None:
        roster = self.roster
        names = roster.ids.names
        sheet = roster.sheet
        remedy = "Run `org_check` on the file for the changes that mend it."
        if not len(kept):
            raise sheet.source.error("no one is left after the changes. Keep someone.")
        if self.without_id:
            row = int(np.argmax(sheet.cells.index == min(self.without_id)))
            raise sheet.error(row, f"after the changes, this row still has no id. {remedy}")
        unmanaged = kept[parents[kept] == UNKNOWN]
        if len(unmanaged):
            post = int(unmanaged[0])
            fault = f"{names[post]} still has no one manager who is in the chart"
            raise sheet.error(roster.first_rows[post], f"after the changes, {fault}. {remedy}")
        remaining = np.full(len(parents), TOP)
        remaining[kept] = parents[kept]
        if found := _cycles(remaining):
            members = found[0]
            raise sheet.source.error(
                f"the changes leave a cycle of {listed([names[post] for post in members])}. A team "
                "moves with its manager, so also move the new manager out of that team."
            )


def _cycles(parents: Array) -> list[list[int]]:
    own = np.flatnonzero(parents == np.arange(len(parents))).tolist()
    return cycles(forest(parents)) + [[post] for post in own]
