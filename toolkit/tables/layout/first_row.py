"""What a table's first row is, where its titles do not already show that it is the header.

`RULES` is the whole list of what decides that, for every kind of table. The first rule that applies
gives the answer, or asks the user.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate

import pandas as pd

from toolkit.errors import Doubt
from toolkit.notes import note
from toolkit.tables.ends import WEAK_ENDS, twin_ends
from toolkit.tables.keys import keys_of, name_key
from toolkit.tables.layout.headers import IsHeader
from toolkit.tables.layout.squares import INFINITE, are_amounts
from toolkit.tables.sheet import Sheet
from toolkit.tables.values.names import loosely
from toolkit.tables.values.numbers import is_number

SAMPLE = 50  # rows that show what a column holds


class Role(Enum):
    HEADER, DATA, TITLE, UNCLEAR = auto(), auto(), auto(), auto()


@dataclass(frozen=True)
class TableForm:
    """What a reader expects of its table."""

    is_header: IsHeader  # whether a row has titles that the reader knows
    # The columns that name things, such as an edge's ends. With none, only titles make a header.
    name_columns: Sequence[int] = ()
    is_known: Callable[[str], bool] = lambda name: False  # whether a name is one from elsewhere
    otherwise: Role = Role.UNCLEAR  # what the first row is where no rule applies
    row_noun: str = "data"
    remedy: str = "Put a header above it."  # for an unclear first row
    as_data: dict[str, str] | None = None  # the options that say that the first row is data
    as_header: Sequence[str] = ()  # the options that name its columns

    @property
    def names(self) -> int:
        return len(self.name_columns)


def with_first_row_settled(sheet: Sheet, form: TableForm) -> Sheet:
    if sheet.header is not None:
        return _with_second_header(sheet, form)
    if not form.names or sheet.width <= max(form.name_columns) or len(sheet.cells) < 2:
        return sheet
    row = _FirstRow(sheet, form)
    role = next((role for applies, role in RULES if applies(row)), form.otherwise)
    if role == Role.TITLE:
        return with_first_row_settled(sheet.without_first_row().tidied(), form)
    if role == Role.UNCLEAR:
        titles = dict(zip(form.as_header, row.names, strict=False))
        raise row.doubt(f"{' and '.join(row.names)} could be a header or {form.row_noun}.", titles)
    return sheet.with_first_row_as_header() if role == Role.HEADER else sheet


class _FirstRow:
    def __init__(self, sheet: Sheet, form: TableForm) -> None:
        self.sheet = sheet
        self.form = form
        self.cells = sheet.first_row
        self.names = [self.cells[at] for at in form.name_columns]
        self.below = sheet.cells.iloc[1:]
        self.sample = self.below.head(SAMPLE)

    @cached_property
    def names_below(self) -> pd.Series[str]:
        names: pd.Series[str] = pd.concat([self.below[at] for at in self.form.name_columns])
        return names

    def doubt(self, cause: str, answer: dict[str, str] | None) -> Doubt:
        return Doubt(str(self.sheet.error(0, f"{cause} {self.form.remedy}")), answer)

    def heads_a_square_table(self) -> bool:
        """Return whether a row like `,A,B,C` stands above rows that begin with A, B and C, and go
        on with amounts."""
        across = {name.casefold() for name in self.cells[1:]}
        is_amount = is_number(self.cells[0]) or re.fullmatch(f"(?i){INFINITE}|nan", self.cells[0])
        if is_amount or len(self.below) > 2 * len(self.cells) or len(across) < 2:
            return False
        down = set(self.below[0].str.casefold())
        return 2 * len(across & down) > len(across) and are_amounts(self.below[1])

    def could_count_nodes_and_edges(self) -> bool:
        """Refuse a row that could be the `n m` with which contests begin a list of edges."""
        is_pair = self.sheet.separator == " " and self.sheet.width == 2 and self.form.as_header
        if is_pair and self.cells[1] == str(len(self.below)):
            nodes = pd.to_numeric(pd.concat([self.sheet.cells[0], self.below[1]]), errors="coerce")
            if nodes.max() == nodes.iloc[0]:
                raise self.sheet.error(
                    0,
                    "this could be an edge, or the numbers of nodes and edges. "
                    "Put # before it, or the header `source target` above it.",
                )
        return False

    def could_number_the_columns(self) -> bool:
        """Return whether this is the `0,1,2` that pandas writes above columns that have no
        names."""
        if self.cells != [str(at) for at in range(self.sheet.width)]:
            return False
        if not any(map(is_number, self.names_below.head(SAMPLE))):
            return True
        if self.form.as_data and self.sheet.separator == "," and self.sheet.width == 3:
            cause = "this could be data, or the numbers that pandas gives to columns."
            raise self.doubt(f"{cause} If it is those, delete the row.", self.form.as_data)
        return False

    def has_a_name_that_is_used_elsewhere(self) -> bool:
        names = [name for name in self.names if name]
        if any(map(self.form.is_known, self.names)) or len(set(names)) < len(names):
            return True
        if self.names_below.isin(names).any():
            return True
        spellings = loosely(pd.Series(names, dtype="str"))
        return bool(loosely(self.names_below.drop_duplicates()).isin(spellings).any())

    def is_not_as_wide_as_the_rows(self) -> bool:
        usual, filled = (self.sample != "").sum(axis=1).max(), sum(map(bool, self.cells))
        is_words = bool(self.cells[0]) and not any(map(is_number, self.cells[:3]))
        return is_words and filled != usual and self.form.otherwise != Role.HEADER

    def holds_a_number(self) -> bool:
        return any(map(is_number, self.cells))

    def stands_above_numbers(self) -> bool:
        return any(all(map(is_number, self.sample[at])) for at in self.sample)

    def has_a_code_like_those_below(self) -> bool:
        """Return whether a code such as `E17` stands above one such as `E3`."""
        stems = set(self.names_below.head(1000).str.replace("[0-9]+", "9", regex=True))
        return any(re.sub("[0-9]+", "9", name) in stems for name in self.names)

    def has_twin_titles(self) -> bool:
        return bool(twin_ends(keys_of(self.cells), WEAK_ENDS))

    def has_a_digit(self) -> bool:
        return bool(re.search("[0-9]", "".join(self.names)))

    def stands_above_codes(self) -> bool:
        return bool(self.sample[self.form.name_columns[0]].str.contains("[0-9]").all())


RULES: list[tuple[Callable[[_FirstRow], bool], Role]] = [
    (_FirstRow.heads_a_square_table, Role.HEADER),
    (_FirstRow.could_count_nodes_and_edges, Role.UNCLEAR),
    (_FirstRow.could_number_the_columns, Role.HEADER),
    (_FirstRow.has_a_name_that_is_used_elsewhere, Role.DATA),
    (_FirstRow.is_not_as_wide_as_the_rows, Role.TITLE),
    (_FirstRow.holds_a_number, Role.DATA),
    (_FirstRow.stands_above_numbers, Role.HEADER),
    (_FirstRow.has_a_code_like_those_below, Role.DATA),
    (_FirstRow.has_twin_titles, Role.HEADER),
    (_FirstRow.has_a_digit, Role.DATA),
    (_FirstRow.stands_above_codes, Role.HEADER),
]


def _with_second_header(sheet: Sheet, form: TableForm) -> Sheet:
    """Take the first row as more of the header, if it is that. Where a heading such as `Salary`
    spans several columns, they become `Salary Base` and `Salary Bonus`."""
    below, headings = sheet.first_row, _spanning_headings(sheet.header or [])
    if len(sheet.cells) < 2 or not (_divides(sheet, headings) or _rewords(sheet, form)):
        return sheet
    note(f"{sheet.source.name}: the header was taken to have two rows.")
    parts = {at: (heading, below[at]) for at, heading in headings.items()}
    names = [" ".join(parts.get(at, [name])).strip() for at, name in enumerate(sheet.header or [])]
    return replace(sheet.without_first_row(), header=names, other_titles=parts)


def _spanning_headings(header: list[str]) -> dict[int, str]:
    """Return the heading of each column that shares one: the next column's is empty or the same."""
    headings = list(accumulate(header, lambda last, name: name or last, initial=""))[1:]
    return {
        at: heading
        for at, heading in enumerate(headings)
        if heading and headings[max(at - 1, 0) : at + 2].count(heading) > 1
    }


def _divides(sheet: Sheet, headings: dict[int, str]) -> bool:
    """Return whether the first row names the columns under spanning headings, and holds nothing
    else."""
    below = sheet.first_row
    if not (headings and all(below[at] for at in headings)):
        return False
    others = [at for at in range(sheet.width) if at not in headings]
    if not others:  # as in `Employee` and `Manager`, each above `ID` and `Name`
        return len(set(below)) * 2 <= len(below) and not re.search("[0-9]", "".join(below))
    return all(name_key(below[at]) in ("", sheet.keys[at]) for at in others)


def _rewords(sheet: Sheet, form: TableForm) -> bool:
    """Return whether the first row says the header again. Some exports have it once in people's
    words, and once in the system's."""
    below = sheet.first_row
    if form.otherwise != Role.HEADER or not form.is_header(below) or any(map(is_number, below)):
        return False
    return not sheet.cells.iloc[1:].isin(below[:1]).any(axis=None)
