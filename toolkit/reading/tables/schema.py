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
    """A column's role, and patterns for its key, from the surest to the least sure."""

    def __init__(self, role: str, *titles: str) -> None:
        self.role = role
        self.pattern = "|".join(titles)
        self._titles = [re.compile(title) for title in titles]

    def matches(self, key: str) -> bool:
        return bool(self.among([key]))

    def among(self, keys: Sequence[str], allowed: Collection[int] | None = None) -> list[int]:
        """Return the columns that have the surest of the titles that any has."""
        columns = range(len(keys)) if allowed is None else allowed
        for title in self._titles:
            if found := [at for at in columns if title.fullmatch(keys[at])]:
                return found
        return []

    def find(self, sheet: Sheet, allowed: Collection[int] | None = None) -> int | None:
        """Return the one column that has this role. One with no values yields to any other."""
        found = self.among(sheet.keys, allowed)
        if len(found) > 1:
            found = [at for at in found if sheet.has_values(at)] or found[:1]
        if len(found) > 1:
            raise sheet.source.error(f"{self.doubt(sheet, found)} Keep one, and rename the others.")
        return found[0] if found else None

    def doubt(self, sheet: Sheet, candidates: Sequence[int]) -> str:
        return f"the {self.role} could be {sheet.with_samples(candidates, ' or ')}."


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
    """Read a table that has all the columns of one schema. Return it, and where each of them is.

    With no header it has the titles `bare`, or the first of them. `options` are `read_sheet`'s.
    """

    def schema_of(names: list[str]) -> Sequence[Column]:
        keys = keys_of(names)
        return next((each for each in schemas if all(column.among(keys) for column in each)), ())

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
    """The amount that each row has, such as its cost, and the option by which the user names it."""

    column: Column
    option: str
    if_none: str  # what is done without it
    least_share: float  # a column with more amounts than this among its values could be it
    sounds_like: str = ""  # a pattern for part of a key that is likely to be meant

    def find(self, sheet: Sheet, name: str | None, candidates: Iterable[int]) -> int | None:
        """Return the column that the user names, or the one of some that is titled so. Other
        amounts are never passed over unasked."""
        if name is not None:
            return None if name.lower() == "none" else sheet.column(name, self.option)
        filled = [at for at in candidates if sheet.has_values(at)]
        titled = self.column.among(sheet.keys, filled) if sheet.header else filled
        if len(titled) == 1:
            return titled[0]
        others = (at for at in filled if not is_numbering(sheet, at))
        rivals = titled or [at for at in others if holds_amounts(sheet, at, self.least_share)]
        if not rivals:
            return None
        likely = [at for at in rivals if re.search(self.sounds_like, sheet.keys[at])]
        question = sheet.source.error(
            f"{self.column.doubt(sheet, rivals)} Pick one with `{self.option}=`, "
            f"or give `{self.option}='none'` to {self.if_none}."
        )
        answer = {self.option: sheet.option_for((likely or rivals)[0])}
        raise AmbiguousInputError(question, answer, is_likeliest=len(likely) == 1)


def is_numbering(sheet: Sheet, column: int) -> bool:
    """Return whether a column's title says that it numbers the rows. pandas gives it none."""
    is_index = column == 0 and sheet.header is not None and sheet.header[0] in ("", "#")
    return is_index or NUMBERING.matches(sheet.keys[column])


def counts_up(cells: list[str]) -> bool:
    """Return whether some cells could be the numbers of their rows."""
    return any(cells == [*map(str, range(first, first + len(cells)))] for first in (0, 1))
