"""An org chart that has been checked, so that its posts form one or more trees.

A post is one position in the chart, known by its number. `parents[post]` is its manager, or -1 for
a top.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.model import Array, Facts
from toolkit.model.looks import Tree
from toolkit.model.origin import Choices
from toolkit.problems.org.tree import OrgTree, nearest_remaining
from toolkit.reading.org.ids import VACANT, Ids, take_with_default
from toolkit.reading.org.people import People
from toolkit.reading.org.roster import Roster


@dataclass(frozen=True, eq=False)
class Chart(OrgTree):
    """An org tree, with the ids and the people of the table that it was read from."""

    people: People
    ids: Ids
    rows: int  # in the file; a job share has several for one post
    roster_posts: Array  # each post's number in the roster; removals give the chart other numbers

    @classmethod
    def of(cls, roster: Roster) -> "Chart":
        roster.require_valid()
        if not (rows := roster.rows_with_id):
            raise roster.sheet.source.error("no row has an id. Name its column with `id_column=`.")
        return cls(roster.parents, roster.people, roster.ids, rows, np.arange(len(roster.parents)))

    @property
    def name(self) -> str:
        return self.people.name

    @property
    def choices(self) -> Choices:
        return self.people.choices

    @cached_property
    def top_ids(self) -> list[str]:
        return [self.ids.names[top] for top in self.tops]

    def assumptions(self) -> Facts:
        """Return the facts about how the chart was read, and its tops if there are several."""
        return ({"tops": self.top_ids} if len(self.tops) > 1 else {}) | self.choices.facts

    @cached_property
    def vacant(self) -> Array:
        """A mask of the tops whose holder was removed. Their posts stay, to hold their teams
        together."""
        vacant = np.zeros(self.size, bool)
        vacant[self.tops] = [id.startswith(VACANT) for id in self.top_ids]
        return vacant

    def tree(self) -> Tree:
        """Return the chart as pictures take it, with each line of the labels as a text for each
        post."""
        lines = map(self.people.by_post, self.people.label_lines(self.people.label_columns))
        texts = [line.iloc[self.roster_posts].mask(self.vacant, "").tolist() for line in lines]
        return Tree(self.parents, self.ids.names, texts, self.vacant)

    def without(self, removed: Array) -> "Chart":
        """Return the chart without the posts that the mask `removed` marks. Their reports move
        up to the nearest manager who remains. A removed top stays, vacant."""
        is_dropped = removed & (self.parents >= 0)
        kept = np.flatnonzero(~is_dropped)
        # For each old post, the new number of the nearest kept post at or above it.
        new_numbers = (np.cumsum(~is_dropped) - 1)[nearest_remaining(self.parents, is_dropped)]
        parents = take_with_default(new_numbers, self.parents[kept], -1)
        ids = self.ids.remaining(kept, removed & ~self.vacant)
        return Chart(parents, self.people, ids, len(kept), self.roster_posts[kept])

    def team_of(self, head: int) -> "Chart":
        """Return the chart of one post and everyone below it. That post is its top."""
        # In depth-first order, a team directly follows its head.
        steps = self.positions - self.positions[head]
        is_member = (steps >= 0) & (steps <= self.total_reports[head])
        kept = np.flatnonzero(is_member)
        new_numbers = np.where(is_member, np.cumsum(is_member) - 1, -1)
        parents = take_with_default(new_numbers, self.parents[kept], -1)
        ids = Ids([self.ids.names[post] for post in kept.tolist()])
        rows = int(np.isin(self.people.match.posts, self.roster_posts[kept]).sum())
        return Chart(parents, self.people, ids, rows, self.roster_posts[kept])

    def labels_of(self, posts: Array) -> "pd.api.extensions.ExtensionArray | None":
        """Return the labels of some posts, or None where none were asked for. The post -1, and a
        vacant one, has none."""
        if not self.people.label_columns:
            return None
        return self._labels.array.take(posts, allow_fill=True)

    @cached_property
    def _labels(self) -> "pd.Series[str]":
        labels = self.people.labels(self.people.label_columns).iloc[self.roster_posts]
        return labels.mask(self.vacant | (labels == "").to_numpy())
