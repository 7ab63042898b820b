"""What a table's columns are for. Every reader of a table finds its columns here.

A reader declares each as a `Column`, with the titles that it may have:

    CAPACITY = Column("capacity", "cap|capacity")
    CAPACITY.find(sheet)    # 3; None if there is none; a question if there are several

Its titles are patterns for keys, which `keys.py` makes. The two ends of a link or a trip are found
together, in `ends.py`.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import pandas as pd

from toolkit.errors import AmbiguousInputError
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts


class Column:
    """A role that a column can have, such as "capacity", with regular expressions for the keys
    of its titles, from the surest to the least sure."""

    def __init__(self, role: str, *titles: str) -> None:
        self.role = role
        self.pattern = "|".join(titles)
        self._titles = [re.compile(title) for title in titles]

    def matches(self, key: str) -> bool:
        return bool(self.matching_columns([key]))

    def matching_columns(
        self, keys: Sequence[str], allowed: Collection[int] | None = None
    ) -> list[int]:
        """Return the columns that match the first pattern that matches any."""
        columns = range(len(keys)) if allowed is None else allowed
        for title in self._titles:
            if matches := [column for column in columns if title.fullmatch(keys[column])]:
                return matches
        return []

    def find(self, sheet: Sheet, allowed: Collection[int] | None = None) -> int | None:
        """Return the one column that has this role, or None. Where several match, empty ones are
        ignored, and two with values are an error."""
        matches = self.matching_columns(sheet.keys, allowed)
        if len(matches) > 1:
            matches = [column for column in matches if sheet.has_values(column)] or matches[:1]
        if len(matches) > 1:
            raise sheet.source.error(
                f"{self.describe_candidates(sheet, matches)} Keep one, and rename the others."
            )
        return matches[0] if matches else None

    def describe_candidates(self, sheet: Sheet, candidates: Sequence[int]) -> str:
        return f"the {self.role} could be {sheet.describe_columns(candidates, ' or ')}."


NUMBERING = Column(
    "numbering",
    "(edge|link|arc|row|trip|pair|od|demand|g|f|ogcf|osm|su|object)?(id|no|number)"
    "|link|(networkx)?key|index|unnamed0",
)


def read_table(
    source: Source | pd.DataFrame,
    *schemas: Sequence[Column],
    bare: Sequence[str] = (),
    **options: Any,
) -> tuple[Sheet, dict[Column, int]]:
    """Read a table that has all the columns of one of the schemas. Return it, and the index of each
    of those columns.

    A table with no header gets the titles `bare`, from the left. `options` go to `read_sheet`.
    """

    def schema_of(names: list[str]) -> Sequence[Column]:
        """Return the first schema whose columns are all among these titles, or an empty one."""
        keys = keys_of(names)
        return next(
            (each for each in schemas if all(column.matching_columns(keys) for column in each)), ()
        )

    sheet = read_sheet(source, TableForm(lambda names: bool(schema_of(names))), **options)
    if options.get("sheet") is None:
        sheet.note_choices()
    if sheet.header is None and sheet.width <= len(bare):
        sheet = replace(sheet, header=[*bare[: sheet.width]])
    if not (schema := schema_of(sheet.header or [])):
        expected = ", or ".join(" and ".join(column.role for column in each) for each in schemas)
        raise sheet.source.error(f"expected the columns {expected}. Give them those titles.")
    return sheet, {column: cast(int, column.find(sheet)) for column in schema}


class Measure(NamedTuple):
    """A numeric column, such as a cost or a volume, that the user may name with an option."""

    column: Column
    option: str
    if_none: str  # what happens without the column, for a message: "count moves"
    least_share: float  # a column with more amounts than this among its values could be it
    sounds_like: str = ""  # a pattern for part of a key that is likely to be meant

    def find(self, sheet: Sheet, name: str | None, candidates: Iterable[int]) -> int | None:
        """Return the column that the user names, or else the one candidate with a matching title.

        If several match, or none does but some hold numbers, raise `AmbiguousInputError`. Return
        None if no candidate holds numbers, or the user says "none".
        """
        if name is not None:
            return None if name.lower() == "none" else sheet.column(name, self.option)
        filled = [column for column in candidates if sheet.has_values(column)]
        titled = self.column.matching_columns(sheet.keys, filled) if sheet.header else filled
        if len(titled) == 1:
            return titled[0]
        others = (column for column in filled if not is_numbering(sheet, column))
        rivals = titled or [
            column for column in others if holds_amounts(sheet, column, self.least_share)
        ]
        if not rivals:
            return None
        likely = [column for column in rivals if re.search(self.sounds_like, sheet.keys[column])]
        question = sheet.source.error(
            f"{self.column.describe_candidates(sheet, rivals)} Pick one with `{self.option}=`, "
            f"or give `{self.option}='none'` to {self.if_none}."
        )
        answer = {self.option: sheet.option_for((likely or rivals)[0])}
        raise AmbiguousInputError(question, answer, is_likeliest=len(likely) == 1)


def is_numbering(sheet: Sheet, column: int) -> bool:
    """Return whether a column's title, such as `id`, says that it numbers the rows. So does a
    first column with no title, since pandas writes its index so."""
    is_index = column == 0 and sheet.header is not None and sheet.header[0] in ("", "#")
    return is_index or NUMBERING.matches(sheet.keys[column])


def are_row_numbers(cells: list[str]) -> bool:
    """Return whether the cells are 0, 1, 2... or 1, 2, 3..., as row numbers are."""
    return any(cells == [*map(str, range(first, first + len(cells)))] for first in (0, 1))
