"""Which sums a picture may show, so that no one's own amount can be worked out from it.

A manager's sum is shown only if it takes in three or more posts that no shown sum beneath it has
taken in. The shown sums thereby cut the posts into disjoint groups of three or more, and each sum
is a total of whole groups. Whatever a reader adds or subtracts is a total of whole groups too.

    Ann          below Ann: withheld. Less the sum below Bo, it would be Bo's own amount.
    └─ Bo        below Bo: shown. It takes in Cy, Di and Ed.
       └─ Cy     below Cy: withheld. It takes in only two.
          ├─ Di
          └─ Ed

The choice is made on the whole chart, and among the teams whose people and amounts are the same
however the file is read. So it is the same in every picture of one file.

A reading is one way to read the file, with one choice of id and manager columns. A sum is stable if
its team has the same people and amounts in every reading. Only stable sums are shown.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import breadth_first_layers
from toolkit.model.looks import MIN_GROUP
from toolkit.notes import note
from toolkit.reading.org.alternative_readings import alternative_readings
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import AMBIGUOUS_AMOUNT, read_amounts


def sums_to_show(
    roster: Roster, column: int, units: "pd.Series[int]", min_group: int
) -> list[bool]:
    """Return, for each post, whether the sum below it may be shown. One more entry, the last, is
    for the sum over everyone. `units` has the column's amounts by line, with repeated rows too."""
    if min_group == 1:
        return [True] * (len(roster.parents) + 1)
    readings = [_Teams(alternative, units) for alternative in alternative_readings(roster)]
    reference = readings[0]
    ambiguous_lines = _decimal_sensitive_lines(reference.roster.sheet, column)
    # A team is stable if every reading has it, with the same lines and the same amounts.
    is_stable = np.ones(len(reference.hashes), bool)
    for teams in readings:
        is_stable &= np.isin(
            reference.hashes, teams.hashes_without([teams.repeated_lines, ambiguous_lines])
        )
    # A hash of 0 is an empty team.
    if not is_stable[reference.hashes != 0].all():
        note(
            f"{roster.sheet.source.name}: a sum is withheld where another column of managers, "
            "another count of repeated rows or the other decimal mark would change it. "
            "To show it, take that doubt out of the file."
        )
    # A post counts towards a group's size only if it has an amount in every reading.
    is_counted = np.all([reference.lines.isin(teams.counted_lines) for teams in readings], axis=0)
    has_amount = is_counted[reference.roster.first_rows]
    is_chosen = _choose_sums(reference.roster.parents, has_amount, is_stable.tolist(), min_group)
    # Carry the choice over to the reading that is being drawn.
    drawn = _Teams(roster, units)
    shown_hashes = np.intersect1d(
        reference.hashes[is_chosen], drawn.hashes_without([drawn.repeated_lines])
    )
    is_shown: list[bool] = np.isin(drawn.hashes, shown_hashes).tolist()
    return is_shown


class _Teams:
    """The teams in one reading of a table: one below each post, and last that of everyone.

    Each line of the file has a random number, and a team's hash is the sum of its lines' numbers,
    as in Zobrist hashing. Teams of two readings then have the same hash just where they have the
    same lines.
    """

    def __init__(self, roster: Roster, units: "pd.Series[int]") -> None:
        self.roster = roster
        self.chart = Chart.of(roster)
        self.lines = roster.sheet.cells.index
        all_lines = roster.table.cells.index
        numbers = np.random.default_rng(0).integers(2**64, size=len(all_lines), dtype=np.uint64)
        self.hashes = self._team_sums(numbers[all_lines.get_indexer(self.lines)])
        amounts = units.reindex(self.lines, fill_value=0).to_numpy()
        self.repeated_lines = self.lines[roster.repeated_rows_mask(amounts)]
        # The first line of each post that has an amount.
        self.counted_lines = self.lines[roster.first_rows[self._by_post(amounts) != 0]]

    def hashes_without(self, lines: "list[pd.Index[int]]") -> Array:
        """Return the hashes of the teams that have none of these lines."""
        is_among = self.lines.isin(np.concatenate(lines))
        hashes: Array = self.hashes[self._team_sums(is_among.astype(np.int64)) == 0]
        return hashes

    def _by_post(self, row_values: Array) -> Array:
        """Return each post's total of `row_values`, which has a number for each row. A vacant
        post has 0."""
        totals = np.zeros(self.chart.size, row_values.dtype)
        np.add.at(totals, self.roster.posts, row_values)
        totals[self.chart.vacant] = 0
        return totals

    def _team_sums(self, row_values: Array) -> Array:
        """Return, for each post, the total of `row_values` over the rows of everyone below it.
        One more entry, the last, is the total over everyone."""
        post_values = self._by_post(row_values)
        return np.append(self.chart.sums_below(post_values), post_values.sum(keepdims=True))


def _decimal_sensitive_lines(sheet: Sheet, column: int) -> "pd.Index[int]":
    """Return the lines whose amounts could be found by reading the file with each decimal mark
    in turn.

    The other mark changes `61,001` a thousandfold, and leaves `950` as it is. So the two
    readings of a sum would reveal the total of each kind of amount. Return the lines of the
    rarer kind.
    """
    lines = sheet.cells.index
    if not sheet.cells[column].str.fullmatch(AMBIGUOUS_AMOUNT).any():
        return lines[:0]
    try:
        with_point, with_comma = (
            read_amounts(replace(sheet, decimal=mark), column) for mark in ".,"
        )
    except InputError:  # so only one mark reads
        return lines[:0]
    scale = Fraction(10**with_point.places, 10**with_comma.places)
    is_changed = with_point.units.astype(object) != with_comma.units.astype(object) * scale
    is_kept = ~is_changed & (with_point.units != 0)
    minority: pd.Index[int] = lines[min(is_changed, is_kept, key=np.count_nonzero)]
    return minority


def _choose_sums(
    parents: Array, has_amount: Array, is_stable: list[bool], min_group: int
) -> list[bool]:
    """Return, for each post, whether to show the sum below it, and last whether to show the sum
    over everyone. `parents[post]` is the post's manager, and is negative for none.

    The sums are first chosen for the default size, `MIN_GROUP`. A larger `min_group` only merges
    those groups, and a smaller one only splits them. Groups that overlapped would let a reader
    subtract one picture from another that was drawn with a different `min_group`.
    """
    everyone = len(parents)  # an extra post above the whole chart, and its own manager
    managers = [*np.where(parents < 0, everyone, parents).tolist(), everyone]
    # Breadth-first order, reversed, so that each post comes before its manager.
    bottom_up = [*breadth_first_layers(parents)[0][::-1].tolist(), everyone]
    own_count = [*has_amount.astype(int).tolist(), 0]  # only a post with an amount counts

    def choose(min_posts: int, candidates: list[bool]) -> tuple[list[bool], list[int]]:
        """Choose each candidate whose group has at least `min_posts`. A post's group is those below
        it who are in no lower chosen sum. Return the choices, and the sizes of the groups."""
        chosen = [False] * len(own_count)
        group_size = [0] * len(own_count)
        for post in bottom_up:
            chosen[post] = candidates[post] and group_size[post] >= min_posts
            if post != everyone:
                # The post joins its manager's group. So does its own group, unless that is chosen.
                group_size[managers[post]] += own_count[post] + (
                    0 if chosen[post] else group_size[post]
                )
        return chosen, group_size

    def split(by_default: list[bool], default_sizes: list[int]) -> list[bool]:
        """Return the default choices, and also each sum that cuts a default group into two parts of
        at least `min_group` posts."""
        # For each post, the nearest one at or above it whose sum is shown by default.
        group_head = [everyone] * len(own_count)
        for post in reversed(bottom_up):
            group_head[post] = post if by_default[post] else group_head[managers[post]]
        shown = list(by_default)
        group_size = [0] * len(own_count)  # as in `choose`
        for post in bottom_up:
            head, size = group_head[post], group_size[post]
            leaves_enough = not by_default[head] or default_sizes[head] - size >= min_group
            if is_stable[post] and not by_default[post] and size >= min_group and leaves_enough:
                shown[post] = True
                default_sizes[head] -= size
            group_size[managers[post]] += own_count[post] + (0 if shown[post] else size)
        return shown

    by_default, default_sizes = choose(MIN_GROUP, candidates=is_stable)
    if min_group >= MIN_GROUP:
        return choose(min_group, candidates=by_default)[0]
    return split(by_default, default_sizes)
