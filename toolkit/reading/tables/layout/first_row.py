"""Decides whether a table's first row is a header, a title or data, where no known column titles
show it.

`_classify_first_row` has all the rules, for every kind of table.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import accumulate

import pandas as pd

from toolkit.errors import AmbiguousInputError
from toolkit.notes import note
from toolkit.reading.tables.ends import WEAK_ENDS, paired_end_columns
from toolkit.reading.tables.keys import keys_of, name_key
from toolkit.reading.tables.layout.headers import IsHeader
from toolkit.reading.tables.layout.squares import INFINITE, are_amounts
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.names import normalize_names
from toolkit.reading.tables.values.numbers import is_number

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
    remedy: str = "Put a header above it."  # for an unclear first row
    row_noun: str = "data"
    options: Sequence[str] = ()  # by which the user could name those columns, and has not


def resolve_first_row(sheet: Sheet, form: TableForm) -> Sheet:
    """Make the first row the header, drop it as a title, or leave it as data. Raise
    `AmbiguousInputError` if it could be either a header or data."""
    if sheet.header is not None:
        return _with_second_header(sheet, form)
    if not form.name_columns or sheet.width <= max(form.name_columns) or len(sheet.cells) < 2:
        return sheet
    role = _classify_first_row(sheet, form)
    if role == Role.TITLE:
        return resolve_first_row(sheet.without_first_row().tidied(), form)
    if role == Role.UNCLEAR:
        names = [sheet.first_row[column] for column in form.name_columns]
        cause = f"{' and '.join(names)} could be a header or {form.row_noun}."
        titles = dict(zip(form.options, names, strict=False))
        raise AmbiguousInputError(sheet.error(0, f"{cause} {form.remedy}"), titles)
    return sheet.with_first_row_as_header() if role == Role.HEADER else sheet


def _classify_first_row(sheet: Sheet, form: TableForm) -> Role:
    """Return what the first row is, by the first rule that applies."""
    cells, below = sheet.first_row, sheet.cells.iloc[1:]
    names = [cells[column] for column in form.name_columns]
    names_below = pd.concat([below[column] for column in form.name_columns])
    if _heads_a_square_table(cells, below):
        return Role.HEADER
    # pandas writes 0, 1, 2... as the header of columns that have no titles.
    is_range_index = cells == [str(column) for column in range(sheet.width)]
    if is_range_index and not any(map(is_number, names_below.head(SAMPLE))):
        return Role.HEADER
    if is_range_index and form.options and sheet.separator == "," and sheet.width == 3:
        cause = "this could be data, or the numbers that pandas gives to columns"
        question = sheet.error(0, f"{cause}. If it is those, delete the row. {form.remedy}")
        raise AmbiguousInputError(question, dict(zip(form.options, "12", strict=True)))
    if form.options and _could_count_nodes_and_edges(sheet):
        raise sheet.error(
            0,
            "this could be an edge, or the numbers of nodes and edges. "
            "Put # before it, or the header `source target` above it.",
        )
    if any(map(form.is_known, names)) or _are_names_repeated([*filter(None, names)], names_below):
        return Role.DATA
    # A line of words that fills another number of cells than the widest row is a title.
    is_words = cells[0] and not any(map(is_number, cells[:3]))
    is_full_width = sum(map(bool, cells)) == (below.head(SAMPLE) != "").sum(axis=1).max()
    if is_words and not is_full_width and form.otherwise != Role.HEADER:
        return Role.TITLE
    return _classify_by_digits(cells, names, below.head(SAMPLE), names_below) or form.otherwise


def _classify_by_digits(
    cells: list[str], names: list[str], below: pd.DataFrame, names_below: pd.Series[str]
) -> Role | None:
    """Tell a header from data by where digits occur: titles are words, which stand out above
    numbers or codes. Return None if digits show nothing.

    `cells` is the first row, and `below` a sample of the others. `names` and `names_below` are
    the cells in the columns that name things, such as an edge's ends.
    """
    if any(map(is_number, cells)):
        return Role.DATA
    if any(all(map(is_number, below[column])) for column in below):
        return Role.HEADER
    name_shapes = set(names_below.head(1000).str.replace("[0-9]+", "9", regex=True))
    if any(re.sub("[0-9]+", "9", name) in name_shapes for name in names):  # E17 above E3
        return Role.DATA
    if paired_end_columns(keys_of(cells), WEAK_ENDS):  # node1 beside node2
        return Role.HEADER
    if re.search("[0-9]", "".join(names)):
        return Role.DATA
    return Role.HEADER if names_below.head(len(below)).str.contains("[0-9]").all() else None


def _heads_a_square_table(cells: list[str], below: pd.DataFrame) -> bool:
    """Return whether a row like `,A,B,C` stands above rows that begin with A, B and C, and go on
    with amounts."""
    column_names = {name.casefold() for name in cells[1:]}
    is_amount = is_number(cells[0]) or re.fullmatch(f"(?i){INFINITE}|nan", cells[0])
    if is_amount or len(below) > 2 * len(cells) or len(column_names) < 2:
        return False
    return 2 * len(column_names & set(below[0].str.casefold())) > len(column_names) and are_amounts(
        below[1]
    )


def _could_count_nodes_and_edges(sheet: Sheet) -> bool:
    """Return whether the first row could be the `n m` with which contests begin a list of edges."""
    if sheet.separator != " " or sheet.first_row[1:] != [str(len(sheet.cells) - 1)]:
        return False
    nodes = pd.to_numeric(pd.concat([sheet.cells[0], sheet.cells[1].iloc[1:]]), errors="coerce")
    return bool(nodes.max() == nodes.iloc[0])


def _are_names_repeated(names: list[str], names_below: pd.Series[str]) -> bool:
    """Return whether one of the first row's names occurs twice in it, or again below in any
    spelling. A node does so, and a column's title does not."""
    if len(set(names)) < len(names) or names_below.isin(names).any():
        return True
    spellings = normalize_names(pd.Series(names, dtype="str"))
    return bool(normalize_names(names_below.drop_duplicates()).isin(spellings).any())


def _with_second_header(sheet: Sheet, form: TableForm) -> Sheet:
    """Take the first row as more of the header, if it is that. Where a heading such as `Salary`
    spans several columns, they become `Salary Base` and `Salary Bonus`."""
    below, headings = sheet.first_row, _spanning_headings(sheet.header or [])
    if len(sheet.cells) < 2 or not (
        _has_subheadings(sheet, headings) or _repeats_header(sheet, form)
    ):
        return sheet
    note(f"{sheet.source.name}: the header was taken to have two rows.")
    parts = {column: (heading, below[column]) for column, heading in headings.items()}
    names = [
        " ".join(parts.get(column, [name])).strip()
        for column, name in enumerate(sheet.header or [])
    ]
    return replace(sheet.without_first_row(), header=names, other_titles=parts)


def _spanning_headings(header: list[str]) -> dict[int, str]:
    """Return the heading of each column that shares one with a neighbour. The header `Name,
    Salary, (empty)` gives `{1: "Salary", 2: "Salary"}`."""
    # An empty cell continues the heading on its left.
    _, *headings = accumulate(header, lambda last, name: name or last, initial="")
    return {
        column: heading
        for column, heading in enumerate(headings)
        if heading and headings[max(column - 1, 0) : column + 2].count(heading) > 1
    }


def _has_subheadings(sheet: Sheet, headings: dict[int, str]) -> bool:
    """Return whether the first row names the columns under spanning headings, and holds nothing
    else."""
    below = sheet.first_row
    if not (headings and all(below[column] for column in headings)):
        return False
    others = [column for column in range(sheet.width) if column not in headings]
    if not others:  # as in `Employee` and `Manager`, each above `ID` and `Name`
        return len(set(below)) * 2 <= len(below) and not re.search("[0-9]", "".join(below))
    return all(name_key(below[column]) in ("", sheet.keys[column]) for column in others)


def _repeats_header(sheet: Sheet, form: TableForm) -> bool:
    """Return whether the first row says the header again. Some exports have it once in people's
    words, and once in the system's."""
    below = sheet.first_row
    if form.otherwise != Role.HEADER or not form.is_header(below) or any(map(is_number, below)):
        return False
    return not sheet.cells.iloc[1:].isin(below[:1]).any(axis=None)
