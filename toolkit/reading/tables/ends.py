"""Which two columns are the ends of a link or a trip, and which of them is the first."""

import re
from collections.abc import Sequence

from toolkit.reading.tables.keys import Twins, twin_columns
from toolkit.reading.tables.sheet import Sheet

EndColumns = tuple[int, int]  # that of the first end, and that of the second

ENDS: Twins = [
    ("from|source|src|origin|orig|sender", "to|target|destination|dest|dst|recipient|receiver")
]
# These could as well be the names of two nodes, or number any other columns.
WEAK_ENDS: Twins = [("start", "end|goal"), ("tail", "head"), ("u", "v"), ("1", "2")]
LETTERS: Twins = [("a", "b"), ("o", "d")]  # which are more likely still to be nodes
NOT_ENDS = re.compile("^[0-9]+$|valid|effective|date|time|year")  # as in `Valid From`
# How the first word of a title says, on its own, which end it is.
FIRST_END = re.compile("o|from|orig.*|source.*|src|start|home|ingress|departure|pick(up)?|pu")
SECOND_END = re.compile("d|to|dest.*|target.*|dst|goal|end|work|egress|arrival|drop(off)?|do")


def choose_ends(
    sheet: Sheet, titled: Sequence[EndColumns], candidates: Sequence[int]
) -> EndColumns | None:
    """Return the ends of a table of edges, of trips or of people, or None if the user must say.

    They are the one pair of columns that is `titled` so, or else the only two `candidates`.
    """
    if len(titled) == 1:
        return titled[0]
    return in_order_of_travel(sheet, *candidates) if len(candidates) == 2 else None


def plainly_titled_ends(sheet: Sheet) -> EndColumns | None:
    """Return the only pair that is titled as ends, if its titles also say which is the first."""
    titled = titled_ends(sheet.keys)
    return titled[0] if len(titled) == 1 and side_of(sheet.title(titled[0][0])) else None


def twin_ends(keys: Sequence[str], twins: Twins = ENDS) -> list[EndColumns]:
    """Return the pairs of columns such as `fromid` and `toid`."""
    return twin_columns(["" if NOT_ENDS.search(key) else key for key in keys], twins)


def titled_ends(keys: Sequence[str]) -> list[EndColumns]:
    """Return the pairs of columns that are titled as ends. A bare `from` and `to` has no rival."""
    bare = [pair for pair in twin_ends(keys) if re.fullmatch(ENDS[0][0], keys[pair[0]])]
    return bare or twin_ends(keys, [*ENDS, *WEAK_ENDS, *LETTERS])


def surest_ends(keys: Sequence[str]) -> list[EndColumns]:
    """Return those of the titled pairs that say it most plainly: `from_node` before `u`, and that
    before `x1`."""
    titled = titled_ends(keys)
    plain = [pair for pair in titled if pair in twin_ends(keys)]
    words = [first for first, _ in (*WEAK_ENDS, *LETTERS)]
    return plain or [pair for pair in titled if keys[pair[0]] in words] or titled


def are_alike(keys: Sequence[str]) -> bool:
    """Return whether two titles differ in nothing that tells a first end from a second, as with
    `station1` and `station2`."""
    return bool(twin_ends(keys, [("1", "2"), ("a", "b")]))


def side_of(title: str) -> int:
    """Return -1 for the title of a first end, 1 for that of a second, and 0 for any other."""
    words = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", title)
    word = words[0].lower() if words else ""
    return bool(SECOND_END.fullmatch(word)) - bool(FIRST_END.fullmatch(word))


def in_order_of_travel(sheet: Sheet, one: int, other: int) -> EndColumns:
    """Return two columns of ends as they stand, unless either title says otherwise."""
    return (other, one) if side_of(sheet.title(one)) > side_of(sheet.title(other)) else (one, other)
