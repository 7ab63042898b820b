"""A chart's figures for each group, such as each department or each layer.

A post is one position in the chart, and a job share has several rows for one post. A layer is a
depth in the chart, from 1 at the top. A span is a manager's number of direct reports.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.notes import note
from toolkit.questions.org.figures import distinct_name, frame_of
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.sums import Sum
from toolkit.reading.tables.keys import name_key
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.names import normalize_names
from toolkit.results.columns import Amount
from toolkit.type_names import CellValue

LAYER = "layer"


def is_layer(roster: Roster, name: str) -> bool:
    """Return whether a name given to `by` means the chart's layers, and no column of the file."""
    return name_key(str(name)) == LAYER and LAYER not in roster.sheet.keys


class Groups:
    """A chart's posts, grouped by the values of some columns, in any letter case.

    A post counts in the group of its first row, and an amount in the group of its own row.
    `values` has a row for each group, and a column for each name in `by`. `sheet` stands in
    for the roster's own, where a what-if has changed the cells that name managers.
    """

    def __init__(
        self,
        roster: Roster,
        chart: Chart,
        sums: Sequence[Sum],
        by: Sequence[str],
        sheet: Sheet | None = None,
    ) -> None:
        self.chart = chart
        self.sums = sums
        staffed = np.flatnonzero(~chart.vacant)
        # -1 for a post that is gone or vacant. A spare last entry serves the rows with no id.
        post_in_chart = np.full(len(roster.ids.names) + 1, -1)
        post_in_chart[chart.roster_posts[staffed]] = staffed
        # The file's rows whose people are in this chart, and the post of each.
        self._rows = np.flatnonzero(post_in_chart[roster.posts] >= 0)
        posts = post_in_chart[roster.posts[self._rows]]
        cells = pd.DataFrame(
            dict(self._column(roster, sheet or roster.sheet, name, posts) for name in by)
        )
        self._group_of_row, self.values = _factorize(cells)
        # `np.unique` gives the index of each post's first row.
        self._group_of_post = self._group_of_row[np.unique(posts, return_index=True)[1]]

    def _column(
        self, roster: Roster, sheet: Sheet, name: str, posts: Array
    ) -> tuple[str, "pd.Series[CellValue]"]:
        """Return the title and the cells of one column to group by, with a cell for each of
        `self._rows`. `posts` has those rows' posts. The name `layer` gives their layers."""
        if is_layer(roster, name):
            return LAYER, pd.Series(self.chart.layers[posts])
        column = sheet.column(name, "by")
        if sheet.keys[column] == LAYER:
            note(f"{sheet.source.name}: the groups are those of its own column {name}.")
        return sheet.title(column), sheet.checked_cells(column).iloc[self._rows].reset_index(
            drop=True
        )

    def table(self) -> pd.DataFrame:
        """Return a row for each group: its headcount, managers, mean span, layers and sums."""
        chart, groups = self.chart, self._group_of_post
        spans, layers = chart.direct_reports[~chart.vacant], chart.layers[~chart.vacant]
        managers = self._count(groups[spans > 0])
        mean_span = self._count(groups, spans) / np.where(managers, managers, np.nan)
        # Each distinct (group, layer), packed into one integer, and then its group.
        one_per_layer = np.unique(groups * (chart.size + 1) + layers) // (chart.size + 1)
        figures = {
            "employees": self.headcounts(),
            "managers": managers,
            "mean_span": mean_span.round(2),
            "layers": self._count(one_per_layer),
        }
        for summed in self.sums:
            figures[Amount(distinct_name(summed.name, figures))] = summed.amounts.as_shown(
                self.units(summed)
            )
        return _sorted_table(self.values, figures)

    def headcounts(self) -> Array:
        return self._count(self._group_of_post)

    def units(self, summed: Sum) -> Array:
        """Return each group's sum, in the units of its `Amounts`."""
        return Sum.sum_by_group(summed.amounts.units[self._rows], self._group_of_row)

    def _count(self, groups: Array, weights: Array | None = None) -> Array:
        """Return how often each group's number occurs in `groups`, or the sum of its `weights`."""
        return np.bincount(groups, weights, len(self.values))


def side_by_side(versions: Mapping[str, Groups]) -> pd.DataFrame:
    """Return a row for each group of any version of a chart, with its headcount and sums in each.
    A version's name ends the names of its columns, as in `employees_before`."""
    first = next(iter(versions.values()))
    if len({(groups.values.shape[1], len(groups.sums)) for groups in versions.values()}) > 1:
        raise InputError("`by=` or `sum=` names one column twice. Give each once.")
    all_values = [
        groups.values.set_axis(first.values.columns, axis=1) for groups in versions.values()
    ]
    # Number the groups of all versions together. `rows[v][g]` is then the row of the result for
    # group g of version v.
    numbers, values = _factorize(pd.concat(all_values, ignore_index=True))
    rows = np.split(numbers, np.cumsum([*map(len, all_values)])[:-1])

    def padded_with_zeros(figures: Array, own_rows: Array) -> Array:
        """Return a value for every group of any version: `figures[i]` at `own_rows[i]`, and 0
        for the groups that this version lacks."""
        spread = np.zeros(len(values), figures.dtype)
        spread[own_rows] = figures
        return spread

    figures: dict[str, Array] = {}
    for (version, groups), own_rows in zip(versions.items(), rows, strict=True):
        figures[f"employees_{version}"] = padded_with_zeros(groups.headcounts(), own_rows)
    for index, summed in enumerate(first.sums):
        for (version, groups), own_rows in zip(versions.items(), rows, strict=True):
            units = padded_with_zeros(groups.units(groups.sums[index]), own_rows)
            name = Amount(distinct_name(f"{summed.name}_{version}", figures))
            figures[name] = groups.sums[index].amounts.as_shown(units)
    return _sorted_table(values, figures)


def _factorize(cells: pd.DataFrame) -> tuple[Array, pd.DataFrame]:
    """Return each row's group, and the first spelling of each group. Rows that are loosely equal,
    as in another letter case, form a group."""
    keys = cells.astype("str").apply(normalize_names)
    numbers = keys.groupby(list(keys.columns), sort=False).ngroup().to_numpy()
    cells = cells.apply(lambda column: column.groupby(keys[column.name]).transform("first"))
    return numbers, cells.iloc[np.unique(numbers, return_index=True)[1]].reset_index(drop=True)


def _sorted_table(values: pd.DataFrame, figures: dict[str, Array]) -> pd.DataFrame:
    """Join the groups' values to their figures. Numbers sort first, then text, then blanks."""
    order = []
    for _, texts in values.astype("str").items():
        order += [texts == "", pd.to_numeric(texts, errors="coerce"), normalize_names(texts)]
    keys = pd.concat(order, axis=1, ignore_index=True)
    rows = keys.sort_values(list(keys.columns)).index
    named = {
        distinct_name(str(name), figures): cells.mask(cells == "") for name, cells in values.items()
    }
    return frame_of(named | figures).loc[rows].reset_index(drop=True)
