"""What a table's columns are for. Every reader of a table finds its columns here.

A reader declares each as a `Column`, with the titles that it may have:

    CAPACITY = Column("capacity", "cap|capacity")
    CAPACITY.find(sheet)    # 3; None if there is none; a question if there are several

Titles are compared as *keys*, with no case, punctuation or unit: that of `Time (min)` is `time`.
The two ends of a link or a trip, a row of totals, and yes or no are found here too.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit.errors import Doubt, InputError
from toolkit.notes import note
from toolkit.tables.sheet import Sheet
from toolkit.tables.values.amounts import is_amount, read_amounts
from toolkit.wording import listed

TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "t", "x", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0"), False),
}
TOTAL = re.compile("(?i:(grand |sub)?totals?:?|sum|all|average|mean)")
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


def read_truths(sheet: Sheet, column: int) -> list[bool | None]:
    """Read a column of yes and no. A blank cell is None."""
    words = sheet.needed(column).str.lower().str.replace(r"[.,]0+$", "", regex=True).tolist()
    for row, word in enumerate(words):
        if word and word not in TRUTHS:
            raise sheet.error(row, f"{sheet.title(column)} is {word!r}. Write yes or no.")
    return [TRUTHS.get(word) for word in words]


def without_float_ending(names: "pd.Series[str]") -> "pd.Series[str]":
    """Turn 7.0 back into 7 throughout a column of ids that some program held as floats."""
    if names.str.endswith(".0").any() and names.str.fullmatch(r"([0-9]+\.0)?").all():
        return names.str.removesuffix(".0")
    return names


# The two ends

Twins = Sequence[tuple[str, str]]  # the words by which two titles differ, as patterns

ENDS: Twins = [
    ("from|source|src|origin|orig|sender", "to|target|destination|dest|dst|recipient|receiver")
]
# These could as well be the names of two nodes, or number any other columns.
WEAK_ENDS: Twins = [
    ("start", "end|goal"),
    ("tail", "head"),
    ("u", "v"),
    ("1", "2"),
    ("a", "b"),
    ("o", "d"),
]
NOT_ENDS = re.compile("valid|effective|date|time|year")  # as in `Valid From` and `Valid To`
# How the first word of a title says, on its own, which end it is.
FIRST_END = re.compile("o|from|orig.*|source.*|src|start|home|ingress|departure|pick(up)?|pu")
SECOND_END = re.compile("d|to|dest.*|target.*|dst|goal|end|work|egress|arrival|drop(off)?|do")


def twin_columns(keys: Sequence[str], twins: Twins) -> list[tuple[int, int]]:
    """Return the columns whose keys differ only in such words, as `fromid` and `toid` do."""
    usable = [
        (at, key) for at, key in enumerate(keys) if not (key.isdigit() or NOT_ENDS.search(key))
    ]
    found = []
    for first, second in twins:
        for form in ("(?:{})(.*)", "(.*?)(?:{})"):
            ones, others = (_by_stem(usable, form.format(word)) for word in (first, second))
            found += [(one, others[stem]) for stem, one in ones.items() if stem in others]
    return list(dict.fromkeys(found))


def _by_stem(keys: list[tuple[int, str]], pattern: str) -> dict[str, int]:
    matches = ((at, re.fullmatch(pattern, key)) for at, key in reversed(keys))
    return {match[1]: at for at, match in matches if match}


def titled_ends(sheet: Sheet) -> list[tuple[int, int]]:
    """Return the pairs of columns that are titled as ends. A bare `from` and `to` has no rival."""
    keys = sheet.keys
    strong = twin_columns(keys, ENDS)
    bare = [pair for pair in strong if re.fullmatch(ENDS[0][0], keys[pair[0]])]
    return bare or list(dict.fromkeys(strong + twin_columns(keys, WEAK_ENDS)))


def side_of(title: str) -> int:
    """Return -1 for the title of a first end, 1 for that of a second, and 0 for any other."""
    words = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", title)
    word = words[0].lower() if words else ""
    return bool(SECOND_END.fullmatch(word)) - bool(FIRST_END.fullmatch(word))


def in_order_of_travel(sheet: Sheet, one: int, other: int) -> tuple[int, int]:
    """Return two columns of ends as they stand, unless either title says otherwise."""
    return (other, one) if side_of(sheet.title(one)) > side_of(sheet.title(other)) else (one, other)


# Totals


def without_total(
    sheet: Sheet, names: Sequence[int], is_known: Callable[[str], bool] = lambda name: False
) -> Sheet:
    """Leave out a last row of totals. `names` are the columns that name things, such as two ends.

    Such a row has at most one name, which no other row has. That is a word such as Total or, in
    any language, the row's amounts are the sums of the two or more rows above.
    """
    if len(sheet.cells) < 2:
        return sheet
    last = sheet.cells.iloc[-1].tolist()
    own = [last[at] for at in names if last[at]]
    if len(own) > 1 or any(map(is_known, own)):
        return sheet
    is_above: NDArray[np.bool_] = np.arange(len(sheet.cells)) < len(sheet.cells) - 1
    if own and any(sheet.cells[at][is_above].isin(own).any() for at in names):
        return sheet
    amounts = [at for at, cell in enumerate(last) if at not in names and is_amount(cell)]
    adds_up = len(sheet.cells) > 2 and amounts and all(_ends_in_sum(sheet, at) for at in amounts)
    if not (adds_up or any(map(TOTAL.fullmatch, own))):
        return sheet
    note(str(sheet.error(-1, f"{listed([*map(repr, own)]) or 'this row'} was taken for a total.")))
    return sheet.only(is_above)


def _ends_in_sum(sheet: Sheet, column: int) -> bool:
    """Return whether a column's last amount is the sum of the others, as floats would add it."""
    try:
        amounts = read_amounts(sheet, column)
    except InputError:
        return False
    total, last = int(amounts.units[:-1].sum()), int(amounts.units[-1])
    return bool(last) and abs(total - last) <= abs(last) * Decimal("1e-12")
