"""Which columns hold the id and the manager.

The options and the titles decide. The rows choose only among columns that the titles leave level,
such as a name and a code, and where two of those give different charts, the user is asked.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.reading.org import titles
from toolkit.reading.org.ids import Ids, is_top_marker
from toolkit.reading.tables.schema import Column, counts_up
from toolkit.reading.tables.sheet import Sheet, numbered

TOP, UNKNOWN = -1, -2  # in place of a manager's number

# Other ways to write a manager, and the id in each.
SPELLINGS = {
    r"^.*[(\[<]([^()\[\]<>]+)[)\]>]$": r"\1",  # Ada Stone (17), Ada Stone <ada@example.com>
    r"^([^ ]*[0-9][^ ]*) +(?:[-–:] |\().*$": r"\1",  # 17 - Ada Stone
    r"^(.*[^ ]) *\([^0-9]*\)$": r"\1",  # Ada Stone (On Leave)
    r"^CN=([^,]+),.*$": r"\1",  # as Active Directory does
    r'^\{(?:.*, )?"id": "?([^",}]+).*$': r"\1",  # an object in JSON
    r"^([^,0-9]+), *([^,0-9]+)$": r"\2 \1",  # Stone, Ada
}
PLACEHOLDER = r"(?i)vacan(t|cy)|open( position)?|tb[dahc]|n/a|new hire|unknown|[-?]+"

IdColumns = tuple[int, ...]  # one column, or a first and a last name


def id_cells(sheet: Sheet, id_columns: IdColumns) -> pd.Series[str]:
    """Return the ids. Where names serve as ids, namesakes with different codes are `Name (code)`. A
    placeholder such as `Vacant` is no id if it stands on several rows."""
    ids = sheet.cells[id_columns[0]]
    for column in id_columns[1:]:
        ids = (ids + " " + sheet.cells[column]).str.strip()
    key = sheet.keys[id_columns[0]]
    codes = titles.ID.among(sheet.keys)[:1]
    if "name" in key or key == "employee":
        codes += titles.LOGIN.among(sheet.keys)
        codes += titles.LAST_NAME.among(sheet.keys)
    elif not titles.NAME.matches(key):
        codes = []
    if codes:
        code = sheet.cells[codes[0]]
        namesakes = (code.groupby(ids).transform("nunique") > 1) & (ids != "")
        ids = ids.mask(namesakes, ids + " (" + code + ")")
    return ids.mask(ids.duplicated(keep=False) & ids.str.fullmatch(PLACEHOLDER), "")


class Match:
    """One reading of a table: whom each cell of a manager column names, among some ids.

    For each row, `posts` holds its id's number (-1 for none), and `managers` its manager's, TOP
    or UNKNOWN.
    """

    def __init__(self, sheet: Sheet, id_columns: IdColumns, manager_column: int) -> None:
        self.sheet = sheet
        self.id_columns = id_columns
        self.manager_column = manager_column
        ids = sheet.cells[id_columns[0]]
        self.posts, names = numbered(ids.mask(ids == ""))
        if len(id_columns) > 1 or len(names) < len(ids):
            ids = id_cells(sheet, id_columns)
            self.posts, names = numbered(ids.mask(ids == ""))
        self.ids = Ids(names)
        self.managers = managers = self.managers_in(sheet.cells[manager_column])
        self.known = int(((managers >= 0) & (managers != self.posts)).sum())
        self.unknown = int((managers == UNKNOWN).sum())
        if (managers == TOP).any():  # or else someone who reports to themselves is the top
            self.unknown += int(((managers >= 0) & (managers == self.posts)).sum())

    def managers_in(self, cells: pd.Series[str]) -> Array:
        """Return the post that each cell names as a manager, or TOP or UNKNOWN."""
        managers = self.ids.find(cells)
        rest = np.flatnonzero(managers < 0)
        managers[rest] = np.where(is_top_marker(cells.iloc[rest]), TOP, UNKNOWN)
        for form, id in SPELLINGS.items():
            rest = np.flatnonzero(managers == UNKNOWN)
            if len(rest):
                found = self.ids.find(cells.iloc[rest].str.replace(form, id, regex=True))
                managers[rest] = np.where(found < 0, UNKNOWN, found)
        return managers

    @property
    def fits(self) -> bool:
        """Most of the managers are among the ids. The others are then defects of the chart."""
        return self.known >= max(self.unknown, 1)

    @property
    def is_coded(self) -> bool:
        return titles.ID.matches(self.sheet.keys[self.id_columns[0]])

    @property
    def merit(self) -> tuple[int, bool]:
        return self.known, self.is_coded

    @property
    def has_an_id_each(self) -> bool:
        """Job shares repeat an id, but a column that repeats most values holds no ids."""
        return 3 * len(self.ids.names) > 2 * len(self.posts)

    @cached_property
    def first_rows(self) -> Array:
        """Each id's first row."""
        rows = np.zeros(len(self.ids.names) + 1, np.int64)
        rows[self.posts[::-1]] = np.arange(len(self.posts))[::-1]
        return rows[:-1]

    def managers_as(self, other: Match) -> Array:
        """Return the managers that this reading finds, as the other's posts."""
        posts = other.posts[self.first_rows]
        return np.append(np.where(posts < 0, UNKNOWN, posts), [UNKNOWN, TOP])[self.managers]

    def is_contradicted_by(self, other: Match) -> bool:
        theirs = other.managers_as(self)
        differ = (theirs >= 0) & (self.managers != UNKNOWN) & (theirs != self.managers)
        tops = self.managers == TOP
        if (tops & (theirs == TOP)).any():  # or else `Board` would be a manager who is missing
            differ |= tops & (theirs == UNKNOWN)
        return bool((differ & (theirs != self.posts)).any())


def find_match(sheet: Sheet, id_name: str | None, manager_name: str | None) -> Match:
    """Return the reading that the titles give. Where they allow two that differ, ask."""
    is_named = id_name is not None
    ids, managers = _candidate_columns(sheet, id_name, manager_name)
    if len(managers) == 1:
        sheet.needed(managers[0])
    usual = {at: _readings(sheet, ids, at, is_named) for at in managers}
    fitting = [match for at in managers for match in _fitting(sheet, at, usual[at], is_named)]
    if not fitting and manager_name is None:
        for at, key in enumerate(sheet.keys):
            if titles.ABOVE.search(key) and at not in (*ids, *managers):
                fitting += _fitting(sheet, at, _readings(sheet, ids, at, is_named), is_named)
        if not any(titles.OWN_MANAGER.fullmatch(sheet.keys[m.manager_column]) for m in fitting):
            fitting = []
    if fitting:
        best = max(fitting, key=lambda match: (match.is_coded, match.known))
        if any(best.is_contradicted_by(other) for other in fitting if other is not best):
            raise _unclear(sheet, fitting)
        return best
    # In a chart with few known managers nothing fits, and `org check` must still say so.
    matches = [match for at in managers for match in usual[at]]
    matches = [match for match in matches if match.is_coded] or matches
    is_guess = sheet.header is None and sheet.width > 2 and not (is_named and manager_name)
    if len(matches) != 1 or is_guess:
        raise _unclear(sheet, [])
    return matches[0]


def _candidate_columns(
    sheet: Sheet, id_name: str | None, manager_name: str | None
) -> tuple[list[int], list[int]]:
    """Return the columns that may hold the ids, and those that may hold the managers."""
    ids = _candidates(sheet, id_name, "id_column", titles.ID_OR_NAME, 0)
    managers = _candidates(sheet, manager_name, "manager_column", titles.MANAGER, 1)
    if not managers and (units := titles.unit_and_parent(sheet.keys)):
        unit, parent = units
        return [unit] if id_name is None else ids, [parent]
    if sheet.header and sheet.width == 2 and len(known := ids + managers) == 1:
        return ids or [1 - known[0]], managers or [1 - known[0]]
    return ids, managers


def _readings(sheet: Sheet, ids: list[int], manager: int, id_is_named: bool) -> list[Match]:
    """Return a reading for each column of ids that the titles allow. Names need no trying where
    codes account for every manager."""
    if not id_is_named:
        ids = titles.codes_named_by(sheet.keys, manager) or ids
    ids = [id for id in ids if id != manager]
    matches = {id: Match(sheet, (id,), manager) for id in titles.ID.among(sheet.keys) if id in ids}
    if any(match.known and not match.unknown for match in matches.values()):
        return list(matches.values())
    return [matches.get(id) or Match(sheet, (id,), manager) for id in ids]


def _candidates(
    sheet: Sheet, name: str | None, option: str, usual: Column, place: int
) -> list[int]:
    if name is not None:
        return [sheet.column(name, option)]
    if sheet.header is None:
        return [place] if place < sheet.width else []
    return usual.among(sheet.keys)


def _fitting(sheet: Sheet, manager: int, usual: list[Match], id_is_named: bool) -> list[Match]:
    """Return the readings of one manager column that could be meant: by the usual ids, or else by
    any other column."""
    fitting = [match for match in usual if match.fits]
    best = _most_known(fitting)
    best += [match for match in fitting if match not in best and best[0].is_contradicted_by(match)]
    coded = [match for match in fitting if match.is_coded]
    if coded and best[0].is_coded and coded[0] not in best:  # though it gives people other ids
        raise _unclear(sheet, coded)
    codes = titles.codes_named_by(sheet.keys, manager)
    if (id_is_named or codes) and any(match.known for match in usual):
        return best
    if (best and not best[0].unknown) or not (sheet.cells[manager] != "").any():
        return best
    if id_is_named:  # which is then only how people are shown, and not how managers are written
        by_title = _readings(sheet, titles.ID_OR_NAME.among(sheet.keys), manager, id_is_named=False)
        if any(match.known for match in by_title):
            return _fitting(sheet, manager, by_title, id_is_named=False)
    matches = _by_other_columns(sheet, manager, usual)
    if codes and matches and not id_is_named:
        raise sheet.source.error(
            f"no {sheet.title(manager)} is among the ids in {sheet.titles(codes)}, but they match "
            f"{sheet.titles(matches[0].id_columns)}. Say which has the ids with `id_column=`."
        )
    if not best:
        return _most_known(matches)
    # Row numbers match any small ids, and say nothing against a column that mostly fits.
    return best + [match for match in matches if not (match.unknown or counts_up(match.ids.names))]


def _by_other_columns(sheet: Sheet, manager: int, usual: list[Match]) -> list[Match]:
    """Return the readings that fit, by the columns that were not tried yet."""
    tried = {(manager,), *(match.id_columns for match in usual)}
    others = [(at,) for at, key in enumerate(sheet.keys) if not titles.ABOVE.search(key)]
    matches = [
        Match(sheet, id_columns, manager)
        for id_columns in (*others, *titles.full_name(sheet.keys))
        if id_columns not in tried
    ]
    return [match for match in matches if match.fits and match.has_an_id_each]


def _most_known(matches: list[Match]) -> list[Match]:
    most = max((match.merit for match in matches), default=None)
    return [match for match in matches if match.merit == most]


def _unclear(sheet: Sheet, rivals: list[Match]) -> InputError:
    managers = dict.fromkeys(match.manager_column for match in rivals)
    if len(managers) > 1:
        cause = f"{' and '.join(map(sheet.title, managers))} name different managers"
        remedy = f"Give `manager_column=` one of: {sheet.titles()}"
    elif rivals:
        cause = f"the managers could be ids from {sheet.titles(m.id_columns[0] for m in rivals)}"
        remedy = "Pick one with `id_column=`"
    else:
        cause = f"it is not clear which columns hold the id and the manager: {sheet.titles()}"
        remedy = "Name them with `id_column=` and `manager_column=`"
    return sheet.source.error(f"{cause}. {remedy}.")
