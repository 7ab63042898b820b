"""Which columns hold the id and the manager.

The options and the titles decide. The rows choose only among columns whose titles are equally
likely, such as a name and a code. Where two of those give different charts, the user is asked.

A match (`ColumnMatch`) is one choice of both columns. It fits if at least half of its managers are
among its ids. A code is an id whose title is like `Employee ID`, as opposed to a name.
`id_is_named` says that the user gave `id_column=`.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.reading.org import titles
from toolkit.reading.org.ids import Ids, is_top_marker
from toolkit.reading.tables.schema import Column, are_row_numbers
from toolkit.reading.tables.sheet import Sheet, factorize_cells

TOP, UNKNOWN = -1, -2  # in place of a manager's number

# Other ways to write a manager: a pattern, and the replacement that leaves only the id.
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
    # The columns that could tell namesakes apart, best first. There are none unless the ids are
    # names.
    codes = titles.ID.matching_columns(sheet.keys)[:1]
    if "name" in key or key == "employee":
        codes += titles.LOGIN.matching_columns(sheet.keys)
        codes += titles.LAST_NAME.matching_columns(sheet.keys)
    elif not titles.NAME.matches(key):
        codes = []
    if codes:
        code = sheet.cells[codes[0]]
        namesakes = (code.groupby(ids).transform("nunique") > 1) & (ids != "")
        ids = ids.mask(namesakes, ids + " (" + code + ")")
    return ids.mask(ids.duplicated(keep=False) & ids.str.fullmatch(PLACEHOLDER), "")


class ColumnMatch:
    """One way to read a table as a chart: a choice of id columns and a manager column, with each
    manager looked up among the ids.

    For each row, `posts` holds its id's number (-1 for none), and `managers` its manager's, TOP or
    UNKNOWN. `known_count` and `unknown_count` count the rows whose manager was found, and was not.
    """

    def __init__(self, sheet: Sheet, id_columns: IdColumns, manager_column: int) -> None:
        self.sheet = sheet
        self.id_columns = id_columns
        self.manager_column = manager_column
        ids = sheet.cells[id_columns[0]]
        self.posts, names = factorize_cells(ids.mask(ids == ""))
        if len(id_columns) > 1 or len(names) < len(ids):
            ids = id_cells(sheet, id_columns)
            self.posts, names = factorize_cells(ids.mask(ids == ""))
        self.ids = Ids(names)
        self.managers = managers = self.find_managers(sheet.cells[manager_column])
        self.known_count = int(((managers >= 0) & (managers != self.posts)).sum())
        self.unknown_count = int((managers == UNKNOWN).sum())
        if (managers == TOP).any():  # or else someone who reports to themselves is the top
            self.unknown_count += int(((managers >= 0) & (managers == self.posts)).sum())

    def find_managers(self, cells: pd.Series[str]) -> Array:
        """Return the post that each cell names as a manager, or TOP or UNKNOWN."""
        managers = self.ids.find(cells)
        unmatched = np.flatnonzero(managers < 0)
        managers[unmatched] = np.where(is_top_marker(cells.iloc[unmatched]), TOP, UNKNOWN)
        for pattern, replacement in SPELLINGS.items():
            unmatched = np.flatnonzero(managers == UNKNOWN)
            if len(unmatched):
                posts = self.ids.find(
                    cells.iloc[unmatched].str.replace(pattern, replacement, regex=True)
                )
                managers[unmatched] = np.where(posts < 0, UNKNOWN, posts)
        return managers

    @property
    def fits(self) -> bool:
        """Whether at least half of the managers are among the ids. The others are then defects of
        the chart."""
        return self.known_count >= max(self.unknown_count, 1)

    @property
    def ids_are_codes(self) -> bool:
        return titles.ID.matches(self.sheet.keys[self.id_columns[0]])

    @property
    def score(self) -> tuple[int, bool]:
        """What ranks matches: more managers found, and in a tie, codes before names."""
        return self.known_count, self.ids_are_codes

    @property
    def has_distinct_ids(self) -> bool:
        """Whether the ids are mostly distinct. Job shares repeat an id, but a column that repeats
        most values holds no ids."""
        return 3 * len(self.ids.names) > 2 * len(self.posts)

    @cached_property
    def first_rows(self) -> Array:
        """Each id's first row."""
        # Written backwards, the first row wins. A spare last entry takes the rows with no id (-1).
        rows = np.zeros(len(self.ids.names) + 1, np.int64)
        rows[self.posts[::-1]] = np.arange(len(self.posts))[::-1]
        return rows[:-1]

    def managers_numbered_as(self, other: ColumnMatch) -> Array:
        """Return each row's manager in this match, numbered as `other` numbers its posts."""
        posts = other.posts[self.first_rows]
        # As indices, UNKNOWN (-2) and TOP (-1) pick the two appended entries, and so stay.
        return np.append(np.where(posts < 0, UNKNOWN, posts), [UNKNOWN, TOP])[self.managers]

    def is_contradicted_by(self, other: ColumnMatch) -> bool:
        """Return whether the other match gives someone a different manager."""
        other_managers = other.managers_numbered_as(self)
        differ = (
            (other_managers >= 0) & (self.managers != UNKNOWN) & (other_managers != self.managers)
        )
        tops = self.managers == TOP
        # An unknown manager for one of our tops is a contradiction only if the two agree on some
        # top. Otherwise it may be the other column's word for no manager, such as `Board`.
        if (tops & (other_managers == TOP)).any():
            differ |= tops & (other_managers == UNKNOWN)
        # A row that the other match makes its own manager does not count.
        return bool((differ & (other_managers != self.posts)).any())


def find_match(sheet: Sheet, id_name: str | None, manager_name: str | None) -> ColumnMatch:
    """Return the match of id and manager columns that the options and titles give. Raise an error
    that asks the user if they allow two that differ."""
    id_is_named = id_name is not None
    id_columns, manager_columns = _candidate_columns(sheet, id_name, manager_name)
    if len(manager_columns) == 1:
        sheet.checked_cells(manager_columns[0])
    by_title = {
        column: _matches_by_title(sheet, id_columns, column, id_is_named)
        for column in manager_columns
    }
    fitting = [
        match
        for column in manager_columns
        for match in _fitting_matches(sheet, column, by_title[column], id_is_named)
    ]
    # No usual manager column fits, so try the other titles that speak of a manager. They count only
    # if one that fits surely means the direct manager, as `Primary Manager` does.
    if not fitting and manager_name is None:
        for column, key in enumerate(sheet.keys):
            if titles.ABOVE.search(key) and column not in (*id_columns, *manager_columns):
                fitting += _fitting_matches(
                    sheet,
                    column,
                    _matches_by_title(sheet, id_columns, column, id_is_named),
                    id_is_named,
                )
        if not any(
            titles.OWN_MANAGER.fullmatch(sheet.keys[match.manager_column]) for match in fitting
        ):
            fitting = []
    if fitting:
        best = max(fitting, key=lambda match: (match.ids_are_codes, match.known_count))
        if any(best.is_contradicted_by(other) for other in fitting if other is not best):
            raise _ambiguity_error(sheet, fitting)
        return best
    # In a chart with few known managers nothing fits, and `org check` must still say so.
    matches = [match for column in manager_columns for match in by_title[column]]
    matches = [match for match in matches if match.ids_are_codes] or matches
    is_guess = sheet.header is None and sheet.width > 2 and not (id_is_named and manager_name)
    if len(matches) != 1 or is_guess:
        raise _ambiguity_error(sheet, [])
    return matches[0]


def _candidate_columns(
    sheet: Sheet, id_name: str | None, manager_name: str | None
) -> tuple[list[int], list[int]]:
    """Return the columns that may hold the ids, and those that may hold the managers."""
    ids = _columns_for_option(sheet, id_name, "id_column", titles.ID_OR_NAME, 0)
    managers = _columns_for_option(sheet, manager_name, "manager_column", titles.MANAGER, 1)
    # A chart of units has columns such as `OrgID` and `ParentOrgID`.
    if not managers and (units := titles.unit_and_parent(sheet.keys)):
        unit, parent = units
        return [unit] if id_name is None else ids, [parent]
    # Of two columns, if only one has a known role, the other takes the remaining role.
    if sheet.header and sheet.width == 2 and len(known := ids + managers) == 1:
        other_column = 1 - known[0]
        return ids or [other_column], managers or [other_column]
    return ids, managers


def _matches_by_title(
    sheet: Sheet, id_columns: list[int], manager_column: int, id_is_named: bool
) -> list[ColumnMatch]:
    """Return a match for each column of ids that the titles allow. Columns of names are not tried
    where codes account for every manager."""
    if not id_is_named:
        id_columns = titles.codes_named_by(sheet.keys, manager_column) or id_columns
    id_columns = [column for column in id_columns if column != manager_column]
    matches = {
        column: ColumnMatch(sheet, (column,), manager_column)
        for column in titles.ID.matching_columns(sheet.keys)
        if column in id_columns
    }
    if any(match.known_count and not match.unknown_count for match in matches.values()):
        return list(matches.values())
    return [
        matches.get(column) or ColumnMatch(sheet, (column,), manager_column)
        for column in id_columns
    ]


def _columns_for_option(
    sheet: Sheet, name: str | None, option: str, usual_titles: Column, usual_position: int
) -> list[int]:
    """Return the columns that may play one role: the one that the user gave as `name` for
    `option`, or else those with a usual title. In a table with no header it is the one at
    `usual_position`."""
    if name is not None:
        return [sheet.column(name, option)]
    if sheet.header is None:
        return [usual_position] if usual_position < sheet.width else []
    return usual_titles.matching_columns(sheet.keys)


def _fitting_matches(
    sheet: Sheet, manager_column: int, by_title: list[ColumnMatch], id_is_named: bool
) -> list[ColumnMatch]:
    """Return the matches that could be meant for one manager column. The caller asks the user if
    they contradict each other.

    `by_title` has a match for each column whose title suggests ids. Those are preferred. Other
    columns are tried as ids only if these leave some managers unknown.
    """
    # 1. Of the matches by title, take the best, and any other that gives someone another manager.
    fitting = [match for match in by_title if match.fits]
    best = _best_matches(fitting)
    best += [match for match in fitting if match not in best and best[0].is_contradicted_by(match)]
    coded = [match for match in fitting if match.ids_are_codes]
    # A later column of codes has beaten the first. The two would give people different ids, so ask.
    if coded and best[0].ids_are_codes and coded[0] not in best:
        raise _ambiguity_error(sheet, coded)

    # 2. Stop there if the user or the titles (`ManagerID` beside `EmpID`) point to the ids and some
    # manager is among them, or if no manager is left to find.
    implied_id_columns = titles.codes_named_by(sheet.keys, manager_column)
    if (id_is_named or implied_id_columns) and any(match.known_count for match in by_title):
        return best
    if (best and not best[0].unknown_count) or not (sheet.cells[manager_column] != "").any():
        return best

    # 3. No manager is among the ids that the user named, so those are only how people are shown.
    # Start again with the columns that have the usual titles of ids.
    if id_is_named:
        with_usual_ids = _matches_by_title(
            sheet, titles.ID_OR_NAME.matching_columns(sheet.keys), manager_column, id_is_named=False
        )
        if any(match.known_count for match in with_usual_ids):
            return _fitting_matches(sheet, manager_column, with_usual_ids, id_is_named=False)

    # 4. Try every other column as the ids. Ask if one fits where the titles pointed elsewhere.
    matches = _matches_by_other_columns(sheet, manager_column, by_title)
    if implied_id_columns and matches and not id_is_named:
        raise sheet.source.error(
            f"no {sheet.title(manager_column)} is among the ids in "
            f"{sheet.titles(implied_id_columns)}, "
            f"but they match {sheet.titles(matches[0].id_columns)}. "
            "Say which has the ids with `id_column=`."
        )
    if not best:
        return _best_matches(matches)
    # Row numbers match any small ids, and say nothing against a column that mostly fits.
    return best + [
        match for match in matches if not (match.unknown_count or are_row_numbers(match.ids.names))
    ]


def _matches_by_other_columns(
    sheet: Sheet, manager_column: int, by_title: list[ColumnMatch]
) -> list[ColumnMatch]:
    """Return the matches that fit, among the columns of ids that were not tried yet."""
    tried = {(manager_column,), *(match.id_columns for match in by_title)}
    others = [(column,) for column, key in enumerate(sheet.keys) if not titles.ABOVE.search(key)]
    matches = [
        ColumnMatch(sheet, id_columns, manager_column)
        for id_columns in (*others, *titles.full_name_columns(sheet.keys))
        if id_columns not in tried
    ]
    return [match for match in matches if match.fits and match.has_distinct_ids]


def _best_matches(matches: list[ColumnMatch]) -> list[ColumnMatch]:
    """Return the matches that tie for the highest score."""
    most = max((match.score for match in matches), default=None)
    return [match for match in matches if match.score == most]


def _ambiguity_error(sheet: Sheet, candidates: list[ColumnMatch]) -> InputError:
    """Return an error that asks the user to choose among `candidates`: a manager column if they
    differ in that, or else an id column. With no candidates, it asks for both."""
    managers = dict.fromkeys(match.manager_column for match in candidates)
    if len(managers) > 1:
        cause = f"{' and '.join(map(sheet.title, managers))} name different managers"
        remedy = f"Give `manager_column=` one of: {sheet.titles()}"
    elif candidates:
        cause = "the managers could be ids from " + sheet.titles(
            match.id_columns[0] for match in candidates
        )
        remedy = "Pick one with `id_column=`"
    else:
        cause = f"it is not clear which columns hold the id and the manager: {sheet.titles()}"
        remedy = "Name them with `id_column=` and `manager_column=`"
    return sheet.source.error(f"{cause}. {remedy}.")
