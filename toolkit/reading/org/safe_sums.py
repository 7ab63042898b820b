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
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import by_layer
from toolkit.model.looks import MIN_GROUP
from toolkit.notes import note
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.rivals import rival_readings
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import DOUBTFUL, read_amounts


def sums_to_show(
    roster: Roster, column: int, units: "pd.Series[int]", min_group: int
) -> list[bool]:
    """Return, for each post, whether the sum below it may be shown. One more entry, the last, is
    for the sum over everyone. `units` has the column's amounts by line, with repeated rows too."""
    if min_group == 1:
        return [True] * (len(roster.parents) + 1)
    rivals = [_Teams(reading, units) for reading in rival_readings(roster)]
    first = rivals[0]
    rescaled = _rescaled_lines(first.roster.sheet, column)
    is_steady = np.ones(len(first.marks), bool)
    for rival in rivals:
        is_steady &= np.isin(first.marks, rival.marks_without([rival.repeated_lines, rescaled]))
    if not is_steady[first.marks != 0].all():
        note(
            f"{roster.sheet.source.name}: a sum is withheld where another column of managers, "
            "another count of repeated rows or the other decimal mark would change it. "
            "To show it, take that doubt out of the file."
        )
    is_counted = np.all([first.lines.isin(rival.counted_lines) for rival in rivals], axis=0)
    has_amount = is_counted[first.roster.first_rows]
    is_chosen = _chosen(first.roster.parents, has_amount, is_steady.tolist(), min_group)
    own = _Teams(roster, units)
    shown = np.intersect1d(first.marks[is_chosen], own.marks_without([own.repeated_lines]))
    is_shown: list[bool] = np.isin(own.marks, shown).tolist()
    return is_shown


class _Teams:
    """The teams of one reading: one below each post, and last that of everyone.

    Each line of the file has a random number, and a team's *mark* is the sum of its lines' numbers.
    Teams of two readings then have the same mark just where they have the same lines.
    """

    def __init__(self, roster: Roster, units: "pd.Series[int]") -> None:
        self.roster = roster
        self.chart = Chart.of(roster)
        self.lines = roster.sheet.cells.index
        all_lines = roster.table.cells.index
        numbers = np.random.default_rng(0).integers(2**64, size=len(all_lines), dtype=np.uint64)
        self.marks = self._sums(numbers[all_lines.get_indexer(self.lines)])
        amounts = units.reindex(self.lines, fill_value=0).to_numpy()
        self.repeated_lines = self.lines[roster.repeats_of(amounts)]
        # The first line of each post that has an amount.
        self.counted_lines = self.lines[roster.first_rows[self._by_post(amounts) != 0]]

    def marks_without(self, lines: "list[pd.Index[int]]") -> Array:
        """Return the marks of the teams that have none of these lines."""
        is_among = self.lines.isin(np.concatenate(lines))
        marks: Array = self.marks[self._sums(is_among.astype(np.int64)) == 0]
        return marks

    def _by_post(self, of_rows: Array) -> Array:
        totals = np.zeros(self.chart.size, of_rows.dtype)
        np.add.at(totals, self.roster.posts, of_rows)
        totals[self.chart.vacant] = 0
        return totals

    def _sums(self, of_rows: Array) -> Array:
        of_posts = self._by_post(of_rows)
        return np.append(self.chart.sums_below(of_posts), of_posts.sum(keepdims=True))


def _rescaled_lines(sheet: Sheet, column: int) -> "pd.Index[int]":
    """Return the lines that the other decimal mark would tell apart from most: it changes `61,001`
    a thousandfold, and leaves `950` as it is."""
    lines = sheet.cells.index
    if not sheet.cells[column].str.fullmatch(DOUBTFUL).any():
        return lines[:0]
    try:
        one, other = (read_amounts(replace(sheet, decimal=mark), column) for mark in ".,")
    except InputError:  # so only one mark reads
        return lines[:0]
    scale = Fraction(10**one.places, 10**other.places)
    is_changed = one.units.astype(object) != other.units.astype(object) * scale
    is_kept = ~is_changed & (one.units != 0)
    fewer: pd.Index[int] = lines[min(is_changed, is_kept, key=np.count_nonzero)]
    return fewer


def _chosen(parents: Array, has_amount: Array, is_steady: list[bool], min_group: int) -> list[bool]:
    """Return which of the steady sums take in enough posts, from the lowest layer up."""
    everyone = len(parents)
    managers = [*np.where(parents < 0, everyone, parents).tolist(), everyone]
    upwards = [*by_layer(parents)[0][::-1].tolist(), everyone]
    own = [*has_amount.astype(int).tolist(), 0]

    def choose(least: int, among: list[bool]) -> tuple[list[bool], list[int]]:
        """Return the chosen sums, and how many posts each sum is the first to take in."""
        chosen = [False] * len(own)
        fresh = [0] * len(own)
        for post in upwards:
            chosen[post] = among[post] and fresh[post] >= least
            if post != everyone:
                fresh[managers[post]] += own[post] + (0 if chosen[post] else fresh[post])
        return chosen, fresh

    def split(usual: list[bool], group_sizes: list[int]) -> list[bool]:
        """Return the usual sums, and those that cut a usual group into two that are big enough."""
        group_head = [everyone] * len(own)
        for post in reversed(upwards):
            group_head[post] = post if usual[post] else group_head[managers[post]]
        shown = list(usual)
        fresh = [0] * len(own)
        for post in upwards:
            head = group_head[post]
            leaves_enough = not usual[head] or group_sizes[head] - fresh[post] >= min_group
            if is_steady[post] and not usual[post] and fresh[post] >= min_group and leaves_enough:
                shown[post] = True
                group_sizes[head] -= fresh[post]
            fresh[managers[post]] += own[post] + (0 if shown[post] else fresh[post])
        return shown

    # Every other choice merges or splits the usual groups. Groups that overlapped would let a
    # reader subtract one picture from another that was drawn with a different `min_group`.
    usual, group_sizes = choose(MIN_GROUP, is_steady)
    if min_group >= MIN_GROUP:
        return choose(min_group, usual)[0]
    return split(usual, group_sizes)
