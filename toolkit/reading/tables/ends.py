"""Finds the two columns that hold the endpoints of an edge or a trip, and which is the origin.

A column's *key* is its title with no case, punctuation or unit: `From ID` is `fromid`.
"""

import re
from collections.abc import Sequence

from toolkit.reading.tables.keys import WordPairs, paired_columns
from toolkit.reading.tables.sheet import Sheet

EndColumns = tuple[int, int]  # that of the first end, and that of the second

ENDS: WordPairs = [
    ("from|source|src|origin|orig|sender", "to|target|destination|dest|dst|recipient|receiver")
]
# These could as well be the names of two nodes, or number any other columns.
WEAK_ENDS: WordPairs = [("start", "end|goal"), ("tail", "head"), ("u", "v"), ("1", "2")]
LETTERS: WordPairs = [("a", "b"), ("o", "d")]  # which are more likely still to be nodes
NOT_ENDS = re.compile("^[0-9]+$|valid|effective|date|time|year")  # as in `Valid From`
# How the first word of a title says, on its own, which end it is.
ORIGIN_WORD = re.compile("o|from|orig.*|source.*|src|start|home|ingress|departure|pick(up)?|pu")
DESTINATION_WORD = re.compile("d|to|dest.*|target.*|dst|goal|end|work|egress|arrival|drop(off)?|do")


def choose_ends(
    sheet: Sheet, titled: Sequence[EndColumns], candidates: Sequence[int]
) -> EndColumns | None:
    """Return the two endpoint columns, or None if the user must name them.

    `titled` are the pairs of columns whose titles name endpoints. If there is exactly one, it wins.
    Otherwise the `candidates` are taken, if there are exactly two.
    """
    if len(titled) == 1:
        return titled[0]
    return origin_first(sheet, *candidates) if len(candidates) == 2 else None


def plainly_titled_ends(sheet: Sheet) -> EndColumns | None:
    """Return the only pair that is titled as ends, if its titles also say which is the first."""
    titled = titled_ends(sheet.keys)
    return titled[0] if len(titled) == 1 and travel_order(sheet.title(titled[0][0])) else None


def paired_end_columns(keys: Sequence[str], twins: WordPairs = ENDS) -> list[EndColumns]:
    """Return the pairs of columns whose keys differ only in a word for an endpoint, such as
    `fromid` and `toid`."""
    return paired_columns(["" if NOT_ENDS.search(key) else key for key in keys], twins)


def titled_ends(keys: Sequence[str]) -> list[EndColumns]:
    """Return the pairs of columns whose titles could name endpoints. Whole titles such as `from`
    and `to` rule out all others."""
    bare = [pair for pair in paired_end_columns(keys) if re.fullmatch(ENDS[0][0], keys[pair[0]])]
    return bare or paired_end_columns(keys, [*ENDS, *WEAK_ENDS, *LETTERS])


def surest_ends(keys: Sequence[str]) -> list[EndColumns]:
    """Return the pairs that are most clearly titled as endpoints: `from_node` is preferred to
    `u`, and `u` to `x1`."""
    titled = titled_ends(keys)
    plain = [pair for pair in titled if pair in paired_end_columns(keys)]
    words = [first for first, _ in (*WEAK_ENDS, *LETTERS)]
    return plain or [pair for pair in titled if keys[pair[0]] in words] or titled


def are_unordered_titles(keys: Sequence[str]) -> bool:
    """Return whether two titles differ in nothing that tells a first end from a second, as with
    `station1` and `station2`."""
    return bool(paired_end_columns(keys, [("1", "2"), ("a", "b")]))


def travel_order(title: str) -> int:
    """Return -1 for the title of an origin, 1 for that of a destination, and 0 for any other, so
    that origins sort first."""
    words = re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", title)
    word = words[0].lower() if words else ""
    if ORIGIN_WORD.fullmatch(word):
        return -1
    return 1 if DESTINATION_WORD.fullmatch(word) else 0


def origin_first(sheet: Sheet, one: int, other: int) -> EndColumns:
    """Return two columns as (origin, destination), swapping them only if a title says so."""
    return (
        (other, one)
        if travel_order(sheet.title(one)) > travel_order(sheet.title(other))
        else (one, other)
    )
