"""Degrees of separation in a chart from which people are removed.

A post is one place in the chart, and a top is a post with no manager. A position is a post's number
in depth-first order, from 1, so a manager's team directly follows the manager. Position 0 is an
extra root above all the tops.
"""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit.display import Displayed
from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.looks import Tree
from toolkit.problems.org.tree import nearest_remaining
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import as_list, take_with_default
from toolkit.reading.org.roster import Roster
from toolkit.type_names import CellValue

Person = str | int


class Separation(NamedTuple):
    """How far apart two people are. All is None for people in separate trees.

    Attributes
    ----------
    separation : int
        How many people stand strictly between them.
    distance : int
        How many reporting lines join them.
    common_manager
        The lowest post that is above or at both. A vacant top is no one's.

    Examples
    --------
    >>> toolkit.Company("examples/company.csv").separation(112, 121)
    Separation(separation=4, distance=5, common_manager='100')
    """

    separation: int | None
    distance: int | None
    common_manager: CellValue


class Company(Displayed):
    """An org chart that takes removals and questions of separation, in any order.

    A removed person's reports move up to the nearest manager who remains, and a removed top stays
    as a vacant post. Each call takes logarithmic time, amortised.

    Parameters
    ----------
    source : file or DataFrame
        The chart, with an id and a manager on each row.
    **options
        How to read it: `id_column`, `manager_column`, `label_column`, `sheet`, `separator` and
        `encoding`.

    Notes
    -----
    Posts are known inside by their depth-first position, with 0 above all the tops. The tree never
    changes: a sparse table gives the common manager, and a Fenwick tree the removed posts above.

    Examples
    --------
    >>> company = toolkit.Company("examples/company.csv")
    >>> company.degrees_of_separation(112, 121)
    4
    >>> company.remove_employee(110)
    >>> company.degrees_of_separation(112, 121)
    3
    """

    def __init__(self, source: Any, **options: Any) -> None:
        self.chart = chart = Chart.of(Roster(source, **options))
        self._positions = chart.positions
        # The arrays below are indexed by position. Position 0 is an extra root above all the tops.
        self._posts = np.append([0], np.argsort(self._positions))
        posts = self._posts[1:]
        self._parents = np.append([0], take_with_default(self._positions, chart.parents[posts], 0))
        self._depths = np.append([0], chart.layers[posts])
        # A team fills the positions from its head up to, but not including, its end.
        self._team_ends = np.append([0], self._positions[posts] + chart.total_reports[posts] + 1)
        self._removed = np.append(False, chart.vacant[posts])
        self._min_parents = _sparse_table(self._parents)
        self._levels = np.frexp(np.arange(chart.size + 1))[1]  # each gap's length in bits
        self._union_find = list(range(chart.size + 1))  # leads from a removed post upwards
        self._fenwick = [0] * (chart.size + 2)
        self._pending_removals: list[int] = []  # not yet in the two lists above

    @property
    def name(self) -> str:
        return PurePath(self.chart.name).name

    @property
    def tree(self) -> Tree:
        """Those who remain."""
        return self.chart.without(self._removed[self._positions]).tree()

    def remove_employee(self, person: Person) -> None:
        """Remove someone. A second removal changes nothing."""
        position = self._positions.item(self.chart.people.find_whole_post(person))
        if not self._removed[position]:
            self._removed[position] = True
            self._pending_removals.append(position)

    def remove_employees(self, people: Iterable[Person]) -> None:
        """Remove many. If one is unknown, no one is removed."""
        positions = self._positions[self.chart.people.find_whole_posts(people)]
        self._pending_removals += set(positions[~self._removed[positions]].tolist())
        self._removed[positions] = True

    def degrees_of_separation(self, a: Person, b: Person) -> int | None:
        """Return how many people stand strictly between two, or None if they are not connected."""
        return self.separation(a, b).separation

    def separation(self, a: Person, b: Person) -> Separation:
        """Return how far apart two people are, and their common manager, after the removals so
        far."""
        first, last = sorted((self._position(a), self._position(b)))
        common = int(self._lowest_common_ancestor(first, last, min))
        if common == 0:
            return Separation(None, None, None)
        while self._pending_removals:
            self._apply_removal(self._pending_removals.pop())
        # Climb from the common manager past any removed posts: union-find, with path halving.
        while self._union_find[common] != common:
            self._union_find[common] = self._union_find[self._union_find[common]]
            common = self._union_find[common]
        distance = (
            self._current_depth(first) + self._current_depth(last) - 2 * self._current_depth(common)
        )
        manager = None if self._removed[common] else self.chart.people.typed_id(self._posts[common])
        return Separation(max(distance - 1, 0), distance, manager)

    def separations(self, pairs: Iterable[tuple[Person, Person]] | pd.DataFrame) -> pd.DataFrame:
        """Answer many questions at once. A DataFrame gives them in its first two columns."""
        if isinstance(pairs, pd.DataFrame):
            pairs = zip(pairs.iloc[:, 0].tolist(), pairs.iloc[:, 1].tolist(), strict=True)
        pairs = as_list(pairs, "pairs")
        _require_pairs(pairs)
        posts = self.chart.people.find_all(chain.from_iterable(pairs))
        asked = self._positions[posts]
        is_removed = self._removed[asked]
        if is_removed.any():
            raise self._removed_error(posts[is_removed.argmax()])
        # From here on, each array has one entry for each pair.
        first, last = np.sort(asked.reshape(-1, 2), axis=1).T
        common = self._lowest_common_ancestor(first, last, np.minimum)
        is_dropped = self._removed & (self._parents > 0)  # a removed top keeps its post
        common = nearest_remaining(self._parents, is_dropped)[common]
        depths = self._depths_without(is_dropped)
        distance = pd.Series(depths[first] + depths[last] - 2 * depths[common], dtype="Int64")
        distance = distance.mask(common == 0)
        managers = np.where(self._removed[common] | (common == 0), -1, self._posts[common])
        figures = {"separation": (distance - 1).clip(lower=0), "distance": distance}
        people = {"a": posts[::2], "b": posts[1::2]}
        return pd.DataFrame(
            self._id_columns(people) | figures | self._id_columns({"common_manager": managers})
        )

    def _depths_without(self, is_dropped: Array) -> Array:
        """Return each position's depth once the posts that the mask marks are taken out.

        Dropping the post at position p lifts it and its team by one level. They fill the positions
        from p up to, but not including, `_team_ends[p]`. So put +1 at p and -1 at that end, and a
        running sum gives each position's lift. For p = 2 and an end of 4, the marks
        [0, 0, 1, 0, -1] sum to [0, 0, 1, 1, 0].
        """
        # One longer, since a team may end past the last position.
        starts = np.append(is_dropped, [0])
        ends = np.bincount(self._team_ends[is_dropped], minlength=len(starts))
        depths: Array = self._depths - np.cumsum(starts - ends)[:-1]
        return depths

    def _id_columns(self, posts_by_column: dict[str, Array]) -> dict[str, Any]:
        """Turn each array of posts into a column of ids, followed by a column `<name>_label` if
        labels were asked for. The post -1 gives a null."""
        chart = self.chart
        columns: dict[str, Any] = {}
        for name, posts in posts_by_column.items():
            columns[name] = chart.people.typed(
                pd.Series(chart.ids.series.array.take(posts, allow_fill=True))
            )
            if (labels := chart.labels_of(posts)) is not None:
                columns[f"{name}_label"] = labels
        return columns

    def _lowest_common_ancestor(
        self, first: Any, last: Any, minimum: Callable[[Any, Any], Any]
    ) -> Any:
        """Return the common manager of two positions, or of two arrays of them, before any removal.

        It is the least parent of the positions after `first` and up to `last`. Two runs of the
        sparse table cover those: 4 to 9 is 4 to 7 and 6 to 9.
        """
        level = self._levels[last - first]
        run_length = (1 << level) >> 1  # 0, 1, 2, 4...
        from_first = self._min_parents[level, first + 1]
        up_to_last = self._min_parents[level, last + 1 - run_length]
        return minimum(first, minimum(from_first, up_to_last))

    def _apply_removal(self, position: int) -> None:
        """Record a removal in the union-find, which then leads from the post to its manager, and
        in the Fenwick tree, which then lifts its team by one level. A top's post stays."""
        if manager := self._parents.item(position):
            self._union_find[position] = manager
            self._fenwick_add(position, 1)
            self._fenwick_add(self._team_ends.item(position), -1)

    def _position(self, person: Person) -> int:
        """Return a person's depth-first position. Refuse someone who was removed."""
        post = self.chart.people.find(person)
        position: int = self._positions.item(post)
        if self._removed[position]:
            raise self._removed_error(post)
        return position

    def _removed_error(self, post: int) -> InputError:
        return InputError(
            f"{self.chart.name}: {self.chart.ids.names[post]!r} was removed. "
            "Ask about someone who remains."
        )

    def _fenwick_add(self, position: int, change: int) -> None:
        """Add `change` to the count of removed managers above every position from this one on."""
        while position < len(self._fenwick):
            self._fenwick[position] += change
            position += position & -position

    def _current_depth(self, position: int) -> int:
        """Return a position's original depth, less the removed posts above it that are not tops.
        Their count is a prefix sum of the Fenwick tree."""
        depth: int = self._depths.item(position)
        while position:
            depth -= self._fenwick[position]
            position &= position - 1
        return depth


def _require_pairs(pairs: list[Any]) -> None:
    """Refuse any item that is not a sequence of two people. Text is refused, even of two
    letters."""
    # One of each type is enough to check, and much faster than all.
    for other_type in set(map(type, pairs)) - {tuple, list}:
        as_list(next(pair for pair in pairs if type(pair) is other_type), "two people")
    if set(map(len, pairs)) - {2}:
        raise InputError("each question is a pair. Give two people for each.")


def _sparse_table(values: Array) -> Array:
    """Return a sparse table for range minimum queries. For k of 1 or more, `table[k, i]` is the
    least of the `2 ** (k - 1)` values from index i on. Row 0 is for an empty range, and holds a
    number above every value."""
    table = np.full((len(values).bit_length() + 1, len(values) + 1), len(values), np.int32)
    table[1, :-1] = values
    for level in range(2, len(table)):
        half = 1 << (level - 2)
        table[level, :-half] = np.minimum(table[level - 1, :-half], table[level - 1, half:])
    return table
