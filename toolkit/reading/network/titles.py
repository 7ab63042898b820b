"""What the title of an edge's column or attribute says of it.

Titles are compared as *keys*, with no case, punctuation or unit: `One-Way` is `oneway`.
"""

import re

from toolkit.reading.tables.keys import paired_columns

UNIT = (
    "k?m|mi|miles?|(kilo)?met(er|re)s|ft|feet|m?s|secs?|seconds|mins?|minutes|h|hrs?|hours|days"
    "|kg|usd|eur|gbp"
)
COST_KEY = f"(weight|cost|length|distance|dist|time)({UNIT})?"
COST_OR_UNIT = f"{COST_KEY}|{UNIT}"
REVERSE_COST = "reversecost"
ARRIVES_AT = "arrivesatzone"  # in an export
CLOSED = re.compile("(is)?(closed|blocked|disabled)")
ONE_WAY_KEY = "(is)?(oneway(street|road|yn|ft|flag|ind)?|directed|dirflag)"
TWO_WAY_KEY = "(is)?(twoway|bothways|bidirectional|undirected|reversible|symmetric)"
DIRECTION_KEY = "(travel|traffic|traf|flow|ft)?(direction|dir)(ality|(of)?travel)?|arrows"
DIRECTION_WORD = (
    "(?i:(un)?directed|mutual|(one|two)[- _]?way)"  # which counts in a column of any name
)
# The words by which the title of a column for the way back differs from that for the way there.
REVERSES = [("", "reverse|return|rev|r|backward|back")]
OPPOSITES = [("forward", "backward"), ("fwd", "bwd"), ("ft", "tf"), ("ab", "ba")]


def is_direction_column(key: str) -> bool:
    return bool(re.fullmatch(f"{ONE_WAY_KEY}|{TWO_WAY_KEY}|{DIRECTION_KEY}", key))


def may_affect_directions(keys: list[str], is_directed: bool) -> bool:
    """Return whether any of these columns could change which directions of an edge are open, so
    that its values must be read."""
    has_costs_back = paired_columns(keys, REVERSES + OPPOSITES) or REVERSE_COST in keys
    closes_links = ARRIVES_AT in keys or any(map(CLOSED.fullmatch, keys))
    states_direction = not is_directed and any(map(is_direction_column, keys))
    return bool(has_costs_back or closes_links or states_direction)
