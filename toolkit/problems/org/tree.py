"""The org tree: who reports to whom, and the counts that follow from that alone.

A *post* is one position in the chart, and a *top* is a post with no manager. A post's *team* is
itself and all below it. `parents[i]` is the manager of post i, or -1 for a top.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from toolkit.model import Array


@dataclass(frozen=True, eq=False)
class OrgTree:
    """One or more trees of posts, which are numbered from 0."""

    parents: Array  # each post's manager, and -1 for a top

    @property
    def size(self) -> int:
        return len(self.parents)

    @cached_property
    def tops(self) -> Array:
        return np.flatnonzero(self.parents < 0)

    @cached_property
    def layers(self) -> Array:
        """Each post's layer; a top's is 1."""
        return sums_from_top(self.parents, np.ones(self.size, np.int64))

    @cached_property
    def direct_reports(self) -> Array:
        # The shift by 1 gives the tops' -1 a bin, which is then dropped.
        return np.bincount(self.parents + 1, minlength=self.size + 1)[1:]

    @cached_property
    def total_reports(self) -> Array:
        return team_sizes(self.parents) - 1

    @cached_property
    def positions(self) -> Array:
        """Each post's place in depth-first order, from 1. Its whole team follows it.

        If A manages B and C, and B manages D and E, then the order is A, B, D, E, C. So C lies
        1 + 3 after its manager, where 3 is the size of the team of its earlier colleague B.
        """
        posts = np.argsort(self.parents, kind="stable")  # colleagues come together
        managers = self.parents[posts]
        sizes = self.total_reports[posts] + 1
        posts_before = np.cumsum(sizes) - sizes
        first_colleagues = np.searchsorted(managers, managers)
        in_earlier_teams = posts_before - posts_before[first_colleagues]
        offset_from_manager = np.empty(self.size, np.int64)
        offset_from_manager[posts] = 1 + in_earlier_teams
        return sums_from_top(self.parents, offset_from_manager)

    def sums_below(self, values: Array) -> Array:
        """Return, for each post, the sum of a value over the posts below it. In depth-first order
        a team follows its head, so its sum is a difference."""
        in_order = np.zeros(self.size + 1, values.dtype)
        in_order[self.positions] = values
        running = np.cumsum(in_order)
        below: Array = running[self.positions + self.total_reports] - running[self.positions]
        return below


def nearest_remaining(parents: Array, removed: Array) -> Array:
    """Return each post itself if it remains, or else the nearest above it that does."""
    up = np.where(removed, parents, np.arange(len(parents)))
    while ((further := up[up]) != up).any():  # pointer jumping: each round doubles the reach
        up = further
    return up


def sums_from_top(parents: Array, values: Array) -> Array:
    """Return the sum of each member's value and the values of all those above it."""
    sums = np.append(values, [0])  # for the extra member of `_ancestors`
    for above in _ancestors(parents):
        # Each sum covers 1, 2, 4... posts, and doubles by adding the one that begins above those.
        sums += sums[above]
    return sums[:-1]


def team_sizes(parents: Array) -> Array:
    """Return how many members are at or below each one."""
    sizes = np.ones(len(parents) + 1)
    for above in _ancestors(parents):
        # Each count covers 1, 2, 4... layers, and doubles by adding those that begin below them.
        sizes += np.bincount(above, sizes)
    return sizes[:-1].astype(np.int64)


def _ancestors(parents: Array) -> Iterator[Array]:
    """Yield who is 1, 2, 4, 8... layers above each member. An extra, last member is above all."""
    outside = len(parents)
    above = np.append(np.where(parents < 0, outside, parents), [outside])
    while above.min() < outside:
        yield above
        above = above[above]
