"""What the title of an edge's column or attribute says of it. Titles are compared as keys."""

import re
from collections.abc import Mapping

UNIT = (
    "k?m|mi|miles?|(kilo)?met(er|re)s|ft|feet|m?s|secs?|seconds|mins?|minutes|h|hrs?|hours|days"
    "|kg|usd|eur|gbp"
)
COST_KEY = f"(weight|cost|length|distance|dist|time)({UNIT})?"
CLOSED = re.compile("(is)?(closed|blocked|disabled)")
CAPACITY_KEY = "cap|capacity([kmgt]?bps|[kmgt]bits?|vph|vehh(our)?)?"
ONE_WAY_KEY = "(is)?(oneway(street|road|yn|ft|flag|ind)?|directed|dirflag)"
TWO_WAY_KEY = "(is)?(twoway|bothways|bidirectional|undirected|reversible|symmetric)"
DIRECTION_KEY = "(travel|traffic|traf|flow|ft)?(direction|dir)(ality|(of)?travel)?|arrows"
PLAIN_WORD = "(?i:(un)?directed|mutual|(one|two)[- _]?way)"  # which counts in a column of any name
REVERSE = ("reverse", "rev", "r", "backward", "back", "return")  # before or after a column's key
OPPOSITES = [("forward", "backward"), ("fwd", "bwd"), ("ft", "tf"), ("ab", "ba")]


def is_direction_column(key: str) -> bool:
    return bool(re.fullmatch(f"{ONE_WAY_KEY}|{TWO_WAY_KEY}|{DIRECTION_KEY}", key))


def reverse_columns(columns: Mapping[str, int]) -> dict[int, int]:
    """Return each column that has another for the way back, as `cost` has `reverse_cost`."""
    return {
        at: columns[other]
        for key, at in columns.items()
        for word in REVERSE
        for other in (word + key, key + word)
        if key and other != key and other in columns
    }


def opposite_columns(columns: Mapping[str, int]) -> dict[int, int]:
    """Return each column that is about one way of a link, with that about the other way."""
    return {
        at: columns[other]
        for key, at in columns.items()
        for there, back in OPPOSITES
        for other in (re.sub(f"^{there}", back, key), re.sub(f"{there}$", back, key))
        if other != key and other in columns
    }
