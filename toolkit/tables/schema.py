"""What a table's columns are for. Every reader of a table finds its columns here.

A reader declares each as a `Column`, with the titles that it may have:

    CAPACITY = Column("capacity", "cap|capacity")
    CAPACITY.find(sheet)    # 3; None if there is none; a question if there are several

Its titles are patterns for keys, which `keys.py` makes. The two ends of a link or a trip are found
together, in `ends.py`.
"""

import re
from collections.abc import Iterable, Sequence

from toolkit.errors import Doubt, InputError
from toolkit.tables.sheet import Sheet

MOST_CANDIDATES = 12


class Column:
    """A column's role, and patterns for its key, from the surest to the least sure.

    `option` is the one by which the user can name it.
    """

    def __init__(self, role: str, *titles: str, option: str | None = None) -> None:
        self.role = role
        self.option = option
        self.pattern = "|".join(titles)
        self._titles = [re.compile(title) for title in titles]

    def matches(self, key: str) -> bool:
        return any(title.fullmatch(key) for title in self._titles)

    def among(self, keys: Sequence[str]) -> list[int]:
        """Return the columns that have the surest of the titles that any has."""
        for title in self._titles:
            if found := [at for at, key in enumerate(keys) if title.fullmatch(key)]:
                return found
        return []

    def find(self, sheet: Sheet, among: Iterable[int] | None = None) -> int | None:
        """Return the one column that has this role. One with no values yields to any other."""
        allowed = range(sheet.width) if among is None else set(among)
        found = self.among([key if at in allowed else "?" for at, key in enumerate(sheet.keys)])
        if len(found) > 1:
            found = [at for at in found if sheet.has_values(at)] or found[:1]
        if len(found) > 1:
            raise self.doubt(sheet, found)
        return found[0] if found else None

    def required(self, sheet: Sheet) -> int:
        if (column := self.find(sheet)) is None:
            raise sheet.source.error(f"no column holds the {self.role}. Add one with that title.")
        return column

    def doubt(
        self, sheet: Sheet, candidates: Sequence[int], otherwise: str = "", likeliest: str = ""
    ) -> InputError:
        """Return the question which of some columns has this role."""
        question = f"the {self.role} could be {with_samples(sheet, candidates, ' or ')}."
        if self.option is None:
            return sheet.source.error(f"{question} Keep one, and rename the others.")
        asked = sheet.source.error(f"{question} Pick one with `{self.option}=`{otherwise}.")
        answer = {self.option: likeliest or sheet.option_for(candidates[0])}
        return Doubt(str(asked), answer, is_likeliest=bool(likeliest))


def with_samples(sheet: Sheet, columns: Sequence[int], gap: str = ", ") -> str:
    """List some columns, and the first values of each: `km or toll (km: 4, 2.5; toll: 0, 1)`."""
    shown = columns[:MOST_CANDIDATES]
    samples = []
    for at in shown:
        values = [value[:20] for value in sheet.cells[at].head(50).unique() if value]
        samples.append(f"{sheet.title(at)}: {', '.join(values[:2]) or 'empty'}")
    more = f" and {len(columns) - len(shown):,} more" if len(columns) > len(shown) else ""
    return f"{gap.join(map(sheet.title, shown))}{more} ({'; '.join(samples)})"


NUMBERING = Column(
    "numbering",
    "(edge|link|arc|row|trip|pair|od|demand|g|f|ogcf|osm|su|object)?(id|no|number)"
    "|link|(networkx)?key|index|unnamed0",
)
