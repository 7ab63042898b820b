"""What if people were removed, moved or added?

A post is one position in the chart, known by its number. `parents[post]` is its manager, TOP for
none, or UNKNOWN. A removed post is dropped from the chart, unless it is a top: that stays, vacant.
"""

import re
from collections.abc import Sequence

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import cyclic_components, forest
from toolkit.problems.org.tree import nearest_remaining
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import TOP_MARKERS, as_text, take_with_default
from toolkit.reading.org.matching import TOP, UNKNOWN
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change
from toolkit.wording import listed
from toolkit.writing.org.new_cells import CellsByRow, moved_cells, with_added, with_cells
from toolkit.writing.org.new_chart import Outcome

# A row that has no id is removed by its place, as in `line 7`.
ROW_WITHOUT_ID = re.compile(r"(?i)(?:line|row|record) ([0-9]+)")


def apply_changes(original: Roster, changes: Sequence[Change]) -> Outcome:
    """Apply the changes in order. Only the result must be a valid chart, so that two people can
    swap places, and a chart with defects can be mended. A team moves with its manager."""
    added = [change for change in changes if change.is_new]
    draft = _Draft(with_added(original, added) if added else original)
    for change in changes:
        try:
            draft.apply(change)
        except InputError as error:
            raise InputError(f"{change.place}: {error}" if change.place else str(error)) from None
    roster = with_cells(draft.roster, draft.new_cells) if draft.new_cells else draft.roster
    return Outcome(original, roster, draft.result(roster), draft.removed, draft.new_cells)


class _Draft:
    """A chart while changes are applied to it. It may have cycles until `result` checks it."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self.people = roster.people
        self.parents = roster.parents.copy()
        self.removed = roster.vacant.copy()
        self.new_cells: CellsByRow = {}
        self.lines_without_id = set(roster.sheet.cells.index[roster.posts < 0])

    def apply(self, change: Change) -> None:
        """Apply one change. It is a removal if it names no manager, and otherwise a move. An
        added post is moved to its first manager."""
        row = ROW_WITHOUT_ID.fullmatch(str(change.person))
        if row and change.manager is None and int(row[1]) in self.lines_without_id:
            self.lines_without_id.remove(int(row[1]))
            return
        post = self.people.find_whole_post(change.person)
        if change.manager is None:
            self._remove(post, change)
        else:
            self._move(post, change)

    def _remove(self, post: int, change: Change) -> None:
        """Mark a post as removed. The removal's row may repeat the post's manager. Refuse one
        that names someone else, since the user may expect the reports to go there."""
        if change.old_manager:
            named = self.people.look_up(as_text([change.old_manager]))[0]
            written = self.roster.managers[self.roster.posts == post]
            if named >= 0 and named not in (self.parents[post], *written):
                raise InputError("a removal takes no new manager. Move the reports first.")
        self.removed[post] = True

    def _move(self, post: int, change: Change) -> None:
        """Give a post its new manager, and record any other cells that the change sets. Refuse
        the move if the post or the manager has been removed."""
        people, parents = self.people, self.parents
        if not change.is_new:
            for column, cells in moved_cells(self.roster, post, change, self.new_cells).items():
                self.new_cells.setdefault(column, {}).update(cells)
        name = str(change.manager)
        to_top = name.lower() in TOP_MARKERS and name not in people.ids.numbers
        manager = TOP if to_top else people.find(name)
        # A removed top's post stays, and takes reports.
        must_remain = [post] if to_top or parents[manager] == TOP else [post, manager]
        for who in must_remain:
            if self.removed[who]:
                raise InputError(
                    f"{people.ids.names[who]!r} was removed before this move. Put the move first."
                )
        parents[post] = manager

    def result(self, roster: Roster) -> Chart:
        """Return the chart after all the changes, with the kept posts renumbered from 0. The
        reports of a dropped post move up to the nearest manager who remains."""
        removed = self.removed
        is_dropped = removed & (self.parents != TOP)
        kept = np.flatnonzero(~is_dropped)
        parents = self._remaining_managers(is_dropped)
        self._require_valid(kept, parents)
        ids = roster.ids.remaining(kept, removed & ~roster.vacant)
        # The rows of those who stay, and one for each vacant top.
        rows = int((~removed[roster.posts[roster.posts >= 0]]).sum() + removed[kept].sum())
        renumbered = take_with_default(np.cumsum(~is_dropped) - 1, parents[kept], TOP)
        return Chart(renumbered, roster.people, ids, rows, kept)

    def _remaining_managers(self, is_dropped: Array) -> Array:
        """Return each post's nearest manager who is not dropped, or TOP. It is UNKNOWN if the
        chain of managers ends at an unknown one, or in a cycle of dropped posts."""
        parents = self.parents.copy()
        size = len(self.parents)
        for members in _cycles(np.where(is_dropped, parents, TOP)):
            parents[members] = UNKNOWN
        # Two extra posts, `size` and `size + 1`, stand in for UNKNOWN (-2) and TOP (-1). The modulo
        # maps those markers to them, and the last line maps them back.
        above = nearest_remaining(
            np.append(parents, [0, 0]) % (size + 2), np.append(is_dropped, [False, False])
        )
        return np.where(above[parents] >= size, above[parents] - size - 2, above[parents])

    def _require_valid(self, kept: Array, parents: Array) -> None:
        """Refuse a result that is empty, or still has a row with no id, an unknown manager or a
        cycle. `kept` lists the posts that stay, and `parents` has every post's new manager."""
        roster, sheet = self.roster, self.roster.sheet
        names = roster.ids.names
        remedy = "Run `org_check` on the file for the changes that mend it."
        if not len(kept):
            raise sheet.source.error("no one is left after the changes. Keep someone.")
        if self.lines_without_id:
            row = int(np.argmax(sheet.cells.index == min(self.lines_without_id)))
            raise sheet.error(row, f"after the changes, this row still has no id. {remedy}")
        unmanaged = kept[parents[kept] == UNKNOWN]
        if len(unmanaged):
            post = int(unmanaged[0])
            raise sheet.error(
                roster.first_rows[post],
                f"after the changes, {names[post]} still has no one manager who is in the chart. "
                + remedy,
            )
        remaining = np.full(len(parents), TOP)
        remaining[kept] = parents[kept]
        if members := next(iter(_cycles(remaining)), None):
            raise sheet.source.error(
                f"the changes leave a cycle of {listed([names[post] for post in members])}. A team "
                "moves with its manager, so also move the new manager out of that team."
            )


def _cycles(parents: Array) -> list[list[int]]:
    """Return the posts of each cycle of managers. Someone who manages themselves is a cycle of
    one."""
    own_managers = np.flatnonzero(parents == np.arange(len(parents))).tolist()
    return cyclic_components(forest(parents)) + [[post] for post in own_managers]
