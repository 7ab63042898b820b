"""Who joined, left and moved between two charts, and which cells changed."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit.model import Array
from toolkit.notes import note
from toolkit.reading.org.changed_cells import Cells, changed
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import VACANT, Ids
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.titles import Names
from toolkit.reading.source import read_once
from toolkit.reading.tables.keys import name_key
from toolkit.wording import listed

CHANGES = ("joined", "left", "moved", "changed")


def read_both(old: Any, new: Any, options: dict[str, Any]) -> tuple[Roster, Roster]:
    """Read two charts by the same column of ids, even where one writes its managers in another way.
    An option for one format applies to the file that has it."""
    sources = [read_once(each, options.get("encoding")) for each in (old, new)]
    are_books = [getattr(each, "is_workbook", False) for each in sources]

    def read(side: int, **more: str) -> Roster:
        fitting = options | more
        if are_books[0] != are_books[1]:
            fitting["separator" if are_books[side] else "sheet"] = None
        return Roster(sources[side], **fitting)

    rosters = [read(0), read(1)]
    surest = max(range(2), key=lambda side: rosters[side].own.is_coded)
    sure, other = rosters[surest], rosters[1 - surest]
    title = sure.sheet.title(sure.id_columns[0])
    if (
        len(sure.id_columns) == 1
        and name_key(title) in other.sheet.keys
        and other.id_columns != (other.sheet.keys.index(name_key(title)),)
    ):
        rosters[1 - surest] = read(1 - surest, id_column=title)
    return rosters[0], rosters[1]


class Differences(NamedTuple):
    """`table` has a row for each change that was asked for. `changed_cells` counts the changed
    cells of every column."""

    table: pd.DataFrame
    changed_cells: dict[str, int]


def differences(
    old: Roster, new: Roster, before: Chart, after: Chart, columns: Names = None
) -> Differences:
    """Compare two charts. Only the `columns` that were asked for get rows of their own.

    A new manager is a move for that person alone. A vacant top is still its team's manager.
    """
    wanted = new.sheet.columns(columns, "columns")
    was = _same_posts(before, after)
    stayed = np.flatnonzero(np.append(~before.vacant, False)[was] & ~after.vacant)
    if not len(stayed):
        note("No id is in both charts. If they have ids in common, name them with `id_column=`.")
    joined = np.setdiff1d(np.flatnonzero(~after.vacant), stayed)
    left = np.setdiff1d(np.flatnonzero(~before.vacant), was[stayed])
    old_managers = before.parents[was[stayed]]
    kept = np.where(
        old_managers < 0,
        after.parents[stayed] < 0,
        (after.parents[stayed] >= 0) & (was[after.parents[stayed]] == old_managers),
    )
    moved = stayed[~kept]
    parts = [
        _rows(after, joined, "joined", "manager") | _managers(after, joined, "after"),
        _rows(before, left, "left", "manager") | _managers(before, left, "before"),
        _rows(after, moved, "moved", "manager")
        | _managers(before, was[moved], "before")
        | _managers(after, moved, "after"),
    ]
    changed_cells = Counter[str]()
    for old_column, new_column in _shared_columns(old, new):
        earlier, later = Cells(old, old_column, was[stayed]), Cells(new, new_column, stayed)
        differ = np.flatnonzero(changed(earlier, later, has_moved=~kept))
        title = new.sheet.title(new_column)
        changed_cells += Counter({title: len(differ)})
        if new_column in wanted:
            cells = {"before": earlier.shown(differ), "after": later.shown(differ)}
            parts.append(_rows(after, stayed[differ], "changed", title) | cells)
    table = _in_one_table(parts, has_labels=bool(new.people.label_columns))
    return Differences(table, dict(changed_cells))


def _in_one_table(parts: list[dict[str, Any]], has_labels: bool) -> pd.DataFrame:
    """Return the rows of all the parts, in order of change and then of post."""
    columns = ["id", "label", "change", "column", "before", "before_label", "after", "after_label"]
    if not has_labels:
        columns = [name for name in columns if "label" not in name]
    table = pd.concat([pd.DataFrame(part).reindex(columns=[*columns, "post"]) for part in parts])
    table["rank"] = table["change"].map(CHANGES.index) if len(table) else 0
    table = table.sort_values(["rank", "post"], kind="stable")[columns]
    return table.astype("str").reset_index(drop=True)


def _same_posts(before: Chart, after: Chart) -> Array:
    """Return, for each post of the new chart, that of the old one, or -1."""
    old, new = (chart.ids.series.str.removeprefix(VACANT) for chart in (before, after))
    found = Ids(old.tolist()).find(new)
    # Where the new chart has both 7 and 007, only the one that is spelled alike is the old 7.
    is_twice = pd.Series(found).duplicated(keep=False).to_numpy() & (found >= 0)
    rows = np.flatnonzero(is_twice)
    found[rows[old.array.take(found[rows]) != new.array.take(rows)]] = -1
    return found


def _rows(chart: Chart, posts: Array, change: str, column: str) -> dict[str, Any]:
    ids, labels = chart.ids.series.array.take(posts), chart.labels_of(posts)
    return {"id": ids, "label": labels, "change": change, "column": column, "post": posts}


def _managers(chart: Chart, posts: Array, side: str) -> dict[str, Any]:
    managers = chart.parents[posts]
    ids = chart.ids.series.array.take(managers, allow_fill=True)
    return {side: ids, f"{side}_label": chart.labels_of(managers)}


def _shared_columns(old: Roster, new: Roster) -> list[tuple[int, int]]:
    """Return the columns that both charts have, matched by name in any order and letter case."""

    def named(roster: Roster) -> dict[tuple[str, int], int]:
        keys = [
            name_key(roster.sheet.title(at)) or roster.sheet.title(at)
            for at in range(roster.sheet.width)
        ]
        return {(key, keys[:at].count(key)): at for at, key in enumerate(keys)}

    columns = [named(old), named(new)]
    apart = {
        key
        for roster, each in zip((old, new), columns, strict=True)
        for key, at in each.items()
        if at in (*roster.id_columns, roster.manager_column)
    }
    for roster, own, other in zip((old, new), columns, columns[::-1], strict=True):
        alone = [
            roster.sheet.title(own[key]) for key in own if key not in other and key not in apart
        ]
        if alone:
            note(f"Only {roster.sheet.source.name} has {listed(alone)}, so that is not compared.")
    return [
        (columns[0][key], at)
        for key, at in columns[1].items()
        if key in columns[0] and key not in apart
    ]
