"""Who joined, left and moved between two charts, and which cells changed."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.amounts import read_amounts
from toolkit.files.currencies import currency_of
from toolkit.files.headers import name_key
from toolkit.files.source import read_once
from toolkit.model import Array
from toolkit.notes import note
from toolkit.org.chart import Chart
from toolkit.org.ids import VACANT, Ids
from toolkit.org.people import SHARED
from toolkit.org.roster import Roster
from toolkit.wording import listed

CHANGES = ("joined", "left", "moved", "changed")
DATE = r"[0-9]{1,4}[-/. ][0-9A-Za-z]{1,9}[-/. ][0-9]{2,4}([ T]00:00(:00(\.0+)?)?)?"
DATE_FORMATS = (
    "%Y-%m-%d",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d-%b-%Y",
    "%d-%B-%Y",
    "%d-%m-%y",
    "%m-%d-%y",
    "%d-%b-%y",
)


def read_both(old: Any, new: Any, options: dict[str, Any]) -> tuple[Roster, Roster]:
    """By the same column of ids, where one file writes its managers in another way. An option for
    one format applies to the file that has it."""
    sources = [read_once(each, options.get("encoding")) for each in (old, new)]
    are_books = [getattr(each, "is_workbook", False) for each in sources]

    def read(side: int, **more: str) -> Roster:
        unfit = (
            [] if are_books[0] == are_books[1] else ["separator" if are_books[side] else "sheet"]
        )
        return Roster(sources[side], **options | dict.fromkeys(unfit) | more)

    rosters = [read(0), read(1)]
    surest = max(range(2), key=lambda side: rosters[side].own.is_coded)
    sure, other = rosters[surest], rosters[1 - surest]
    title = sure.sheet.title(sure.id_columns[0])
    if (
        not sure.id_columns[1:]
        and name_key(title) in other.sheet.keys
        and other.id_columns != (other.sheet.keys.index(name_key(title)),)
    ):
        rosters[1 - surest] = read(1 - surest, id_column=title)
    return rosters[0], rosters[1]


def differences(old: Roster, new: Roster, before: Chart, after: Chart) -> pd.DataFrame:
    """A new manager is a move for that person alone. A vacant top is still its team's manager."""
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
    for old_column, new_column in _shared_columns(old, new):
        earlier, later = _Cells(old, old_column, was[stayed]), _Cells(new, new_column, stayed)
        differ = np.flatnonzero(earlier.differs_from(later))
        cells = {"before": earlier.shown(differ), "after": later.shown(differ)}
        parts.append(_rows(after, stayed[differ], "changed", new.sheet.title(new_column)) | cells)
    columns = ["id", "label", "change", "column", "before", "before_label", "after", "after_label"]
    columns = [name for name in columns if "label" not in name or new.people.label_columns]
    table = pd.concat([pd.DataFrame(part).reindex(columns=[*columns, "post"]) for part in parts])
    table["rank"] = table["change"].map(CHANGES.index) if len(table) else 0
    return (
        table.sort_values(["rank", "post"], kind="stable")[columns]
        .astype("str")
        .reset_index(drop=True)
    )


def _same_posts(before: Chart, after: Chart) -> Array:
    """For each post of the new chart, that of the old one, or -1."""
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
    """Matched by their names, in any order and letter case."""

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
        if alone := [
            roster.sheet.title(own[key]) for key in own if key not in other and key not in apart
        ]:
            note(f"Only {roster.sheet.source.name} has {listed(alone)}, so that is not compared.")
    return [
        (columns[0][key], at)
        for key, at in columns[1].items()
        if key in columns[0] and key not in apart
    ]


class _Cells:
    """One column, for some posts. A number or a date is the same however a format spells it."""

    def __init__(self, roster: Roster, column: int, posts: Array) -> None:
        self.roster, self.column, self.posts = roster, column, posts
        self.texts = self._of_posts(roster.sheet.needed(column))

    def shown(self, places: Array) -> Any:
        texts = self.texts.iloc[places]
        return texts.mask(texts == "").array

    def differs_from(self, other: _Cells) -> Array:
        differ: Array = (self.texts != other.texts).to_numpy().copy()
        if len(places := np.flatnonzero(differ)):
            same = _in_any_order(self.texts.iloc[places]) == _in_any_order(other.texts.iloc[places])
            with suppress(InputError):
                ours, theirs = self._numbers(), other._numbers()
                if len({currency_of(each[1]) for each in (ours, theirs) if each[1]}) < 2:
                    same |= _in_any_order(ours[0].iloc[places]) == _in_any_order(
                        theirs[0].iloc[places]
                    )
            if all(
                each.texts[each.texts != ""].str.fullmatch(DATE).all() for each in (self, other)
            ):
                same |= _same_dates(self.texts, other.texts)[places]
            differ[places] = ~same
        return differ

    def _numbers(self) -> tuple[pd.Series[str], str | None]:
        amounts = read_amounts(self.roster.sheet, self.column, self.roster.decimal)
        digits = pd.Series(amounts.units).astype("str")
        bare = digits.str.rstrip("0")
        powers = (digits.str.len() - bare.str.len() - amounts.places).astype("str")
        texts = (bare + "e" + powers).mask(bare == "", "0").mask(amounts.is_blank, "")
        return self._of_posts(texts), amounts.currency

    def _of_posts(self, cells: pd.Series[str]) -> pd.Series[str]:
        return self.roster.people.by_post(cells).iloc[self.posts].reset_index(drop=True)


def _in_any_order(texts: pd.Series[str]) -> Array:
    """Job sharers may be listed either way round, and a truth value in any letter case."""
    texts = texts.str.normalize("NFKC").str.replace(r"\s+", " ", regex=True)
    texts = texts.mask(texts.str.fullmatch("(?i)true|false"), texts.str.lower())
    shared = texts.str.contains(SHARED, regex=False)
    if shared.any():
        texts = texts.mask(
            shared, texts[shared].map(lambda text: SHARED.join(sorted(text.split(SHARED))))
        )
    return texts.to_numpy(object)


def _same_dates(one: pd.Series[str], other: pd.Series[str]) -> Array:
    """Each side is read in a format that fits all its cells; of several, those that agree most."""

    def readings(texts: pd.Series[str]) -> list[pd.Series[Any]]:
        days = texts.str.replace("[ T]00:00.*", "", regex=True).str.replace(
            "[/. ]", "-", regex=True
        )
        read = (pd.to_datetime(days, format=each, errors="coerce") for each in DATE_FORMATS)
        return [dates for dates in read if (dates.notna() == (texts != "")).all()]

    ours, theirs = readings(one), readings(other)
    is_alike = [
        each[each != ""].head(1).str.replace("[0-9]+", "9", regex=True).tolist()
        for each in (one, other)
    ]
    pairs = (
        zip(ours, theirs, strict=False)
        if is_alike[0] == is_alike[1] and len(ours) == len(theirs)
        else ((a, b) for a in ours for b in theirs)
    )
    return max(
        ((a == b).to_numpy() for a, b in pairs), key=np.sum, default=np.zeros(len(one), bool)
    )
