"""Who joined, left and moved between two charts, and which cells changed.

Each chart numbers its posts (its positions) in its own way. `parents[post]` is the manager, or -1
for a top. A vacant post is that of a top manager who was removed.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from toolkit.model import Array
from toolkit.notes import note
from toolkit.reading.option_types import OptionValues
from toolkit.reading.org.changed_cells import ComparedColumn, has_changed
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import VACANT, Ids, take_with_default
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.titles import Names
from toolkit.reading.source import as_source
from toolkit.reading.tables.keys import name_key
from toolkit.wording import listed

CHANGES = ("joined", "left", "moved", "changed")


def read_both(old: object, new: object, options: OptionValues) -> tuple[Roster, Roster]:
    """Read two charts by the same column of ids, even where one writes its managers in another way.
    An option for one format applies to the file that has it."""
    sources = [as_source(source, options.get("encoding")) for source in (old, new)]
    is_workbook = [getattr(source, "is_workbook", False) for source in sources]

    def read(side: int, **overrides: str) -> Roster:
        """Read the old chart (side 0) or the new one (side 1)."""
        side_options = options | overrides
        if is_workbook[0] != is_workbook[1]:
            side_options["separator" if is_workbook[side] else "sheet"] = None
        return Roster(sources[side], **side_options)

    rosters = [read(0), read(1)]
    # A chart whose ids are codes says best which column has the ids; in a tie, the old one.
    leading_side = max(range(2), key=lambda side: rosters[side].id_match.ids_are_codes)
    leading, other = rosters[leading_side], rosters[1 - leading_side]
    title = leading.sheet.title(leading.id_columns[0])
    if (
        len(leading.id_columns) == 1
        and name_key(title) in other.sheet.keys
        and other.id_columns != (other.sheet.keys.index(name_key(title)),)
    ):
        rosters[1 - leading_side] = read(1 - leading_side, id_column=title)
    return rosters[0], rosters[1]


class Differences(NamedTuple):
    """The result of comparing two charts. `table` has a row for each change that was asked for.
    `changed_cells` counts the changed cells of every column."""

    table: pd.DataFrame
    changed_cells: dict[str, int]


def differences(
    old: Roster, new: Roster, before: Chart, after: Chart, columns: Names = None
) -> Differences:
    """Compare two charts. Only the `columns` that were asked for get rows of their own.

    A new manager is a move for that person alone. A vacant top is still its team's manager.
    """
    listed_columns = new.sheet.columns(columns, "columns")
    old_post = _old_posts(before, after)
    # `stayed`, `joined` and `moved` hold posts of the new chart, and `left` those of the old one.
    stayed = np.flatnonzero(take_with_default(~before.vacant, old_post, False) & ~after.vacant)
    if not len(stayed):
        note("No id is in both charts. If they have ids in common, name them with `id_column=`.")
    joined = np.setdiff1d(np.flatnonzero(~after.vacant), stayed)
    left = np.setdiff1d(np.flatnonzero(~before.vacant), old_post[stayed])
    # For each post that stayed: it is a top in both charts, or its managers are the same post.
    old_managers = before.parents[old_post[stayed]]
    has_same_manager = np.where(
        old_managers < 0,
        after.parents[stayed] < 0,
        (after.parents[stayed] >= 0) & (old_post[after.parents[stayed]] == old_managers),
    )
    moved = stayed[~has_same_manager]
    parts = [
        _change_columns(after, joined, "joined", "manager")
        | _manager_columns(after, joined, "after"),
        _change_columns(before, left, "left", "manager") | _manager_columns(before, left, "before"),
        _change_columns(after, moved, "moved", "manager")
        | _manager_columns(before, old_post[moved], "before")
        | _manager_columns(after, moved, "after"),
    ]
    changed_cells = Counter[str]()
    for old_column, new_column in _shared_columns(old, new):
        earlier, later = (
            ComparedColumn(old, old_column, old_post[stayed]),
            ComparedColumn(new, new_column, stayed),
        )
        differ = np.flatnonzero(has_changed(earlier, later, has_moved=~has_same_manager))
        title = new.sheet.title(new_column)
        changed_cells += Counter({title: len(differ)})  # which leaves out a count of 0
        if new_column in listed_columns:
            cells = {"before": earlier.texts_or_null(differ), "after": later.texts_or_null(differ)}
            parts.append(_change_columns(after, stayed[differ], "changed", title) | cells)
    table = _in_one_table(parts, has_labels=bool(new.people.label_columns))
    return Differences(table, dict(changed_cells))


def _in_one_table(parts: list[dict[str, object]], has_labels: bool) -> pd.DataFrame:
    """Join the parts, each a dict of columns, into one table. Its rows are in the order of
    `CHANGES`, and then of their posts."""
    columns = ["id", "label", "change", "column", "before", "before_label", "after", "after_label"]
    if not has_labels:
        columns = [name for name in columns if "label" not in name]
    table = pd.concat([pd.DataFrame(part).reindex(columns=[*columns, "post"]) for part in parts])
    table["rank"] = table["change"].map(CHANGES.index) if len(table) else 0
    table = table.sort_values(["rank", "post"], kind="stable")[columns]
    return table.astype("str").reset_index(drop=True)


def _old_posts(before: Chart, after: Chart) -> Array:
    """Return, for each post of the new chart, the number of the old chart's post with the same
    id, or -1 if there is none."""
    old, new = (chart.ids.series.str.removeprefix(VACANT) for chart in (before, after))
    old_posts = Ids(old.tolist()).find(new)
    # Where the new chart has both 7 and 007, only the one that is spelled alike is the old 7.
    is_twice = pd.Series(old_posts).duplicated(keep=False).to_numpy() & (old_posts >= 0)
    rows = np.flatnonzero(is_twice)
    old_posts[rows[old.array.take(old_posts[rows]) != new.array.take(rows)]] = -1
    return old_posts


def _change_columns(chart: Chart, posts: Array, change: str, column: str) -> dict[str, object]:
    """Return the columns of a row for each post, saying that it had this `change` in this
    `column`. `post` is only there to sort by."""
    ids, labels = chart.ids.series.array.take(posts), chart.labels_of(posts)
    return {"id": ids, "label": labels, "change": change, "column": column, "post": posts}


def _manager_columns(chart: Chart, posts: Array, side: str) -> dict[str, object]:
    """Return the ids and labels of these posts' managers, as columns named after `side`, which
    is "before" or "after"."""
    managers = chart.parents[posts]
    ids = chart.ids.series.array.take(managers, allow_fill=True)
    return {side: ids, f"{side}_label": chart.labels_of(managers)}


def _shared_columns(old: Roster, new: Roster) -> list[tuple[int, int]]:
    """Return (old column, new column) for each column that both charts have, other than the ids
    and managers. Titles match in any order and letter case. Tell the user of those that only one
    chart has."""

    def columns_by_key(roster: Roster) -> dict[tuple[str, int], int]:
        """Index the columns by (title, how many earlier columns have that title), so that
        repeated titles pair up in order."""
        keys = [
            name_key(roster.sheet.title(column)) or roster.sheet.title(column)
            for column in range(roster.sheet.width)
        ]
        return {(key, keys[:column].count(key)): column for column, key in enumerate(keys)}

    columns = [columns_by_key(old), columns_by_key(new)]
    id_and_manager_keys = {
        key
        for roster, by_key in zip((old, new), columns, strict=True)
        for key, column in by_key.items()
        if column in (*roster.id_columns, roster.manager_column)
    }
    for roster, own_columns, other_columns in zip((old, new), columns, columns[::-1], strict=True):
        unmatched = [
            roster.sheet.title(own_columns[key])
            for key in own_columns
            if key not in other_columns and key not in id_and_manager_keys
        ]
        if unmatched:
            note(
                f"Only {roster.sheet.source.name} has {listed(unmatched)}, so that is not compared."
            )
    return [
        (columns[0][key], column)
        for key, column in columns[1].items()
        if key in columns[0] and key not in id_and_manager_keys
    ]
