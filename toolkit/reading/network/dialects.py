"""The programs that export tables of links, and what each one's own specification says.

Another exporter is one more row of `DIALECTS`, and of the table in `docs/graphs.md`. What a row
leaves open follows the general rules.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

FORWARD, BACKWARD, BOTH = 1, 2, 3  # the ways that an edge can be taken, as bits
UNSTATED = BOTH | 4  # nothing closes either way, but nothing says that both are open


class Dialect(NamedTuple):
    """`known_by` has titles, since SNAP's `FromNodeId` is not GMNS's `from_node_id`. Other columns
    are named by their keys: with no case, punctuation or unit."""

    name: str
    known_by: tuple[str, ...]  # the columns that it always has, of which the first two are the ends
    cost: str | None = None
    codes: Mapping[str, Mapping[str, int]] = {}  # by column: its own words for the ways
    passes_over: tuple[str, ...] = ()  # the columns that only sound like directions
    doubt: str = ""  # why a row that says nothing, and has no row back, may not be two-way
    unstated: int = UNSTATED  # the ways of a row that states none
    may_list_both_ways: bool = False  # True if a two-way street may have a row for each way
    lists_both_ways: bool = False  # True if it always has
    connector: tuple[str, str] | None = None  # the column and the word that mark a zone's links
    by_direction: tuple[str, str] | None = None  # the endings that make two columns one
    node_names: str | None = None  # "exact" if no two spellings are one node
    has_fractions: bool = False  # True if a cost of 1/3 is no date
    link_id: str | None = None  # the column by which two rows are the two ways of one link
    lanes: str | None = None  # the column by which the capacity is multiplied
    modes: str | None = None  # the column of the traffic that a link allows
    one_mode: str = ""  # a pattern for one of those in a cell


GENERAL = Dialect("", (), may_list_both_ways=True)
EXPORTED = Dialect(
    "toolkit",
    ("source", "target", "move", "weight", "source_distance", "target_distance"),
    passes_over=("move",),
    node_names="exact",
    has_fractions=True,
)
DIALECTS = [
    Dialect(
        "GMNS",
        ("from_node_id", "to_node_id"),
        passes_over=("dirflag",),  # the order of the shape's points
        doubt="the column `directed` does not say which ways this link goes",
        link_id="linkid",
        lanes="lanes",
        modes="alloweduses",
        one_mode=r"[^,;|\s]+(?: [^,;|\s]+)*",
    ),
    # Its `direction` is that of the link which the row was made from.
    Dialect(
        "AequilibraE graph",
        ("a_node", "b_node", "direction", "__supernet_id__"),
        passes_over=("direction",),
        unstated=FORWARD,
        connector=("linktype", "centroid_connector"),
        modes="modes",
        one_mode=r"\w",
    ),
    Dialect(
        "AequilibraE",
        ("a_node", "b_node", "direction"),
        codes={"direction": {"1": FORWARD, "-1": BACKWARD, "0": BOTH}},
        by_direction=("ab", "ba"),
        connector=("linktype", "centroid_connector"),
        modes="modes",
        one_mode=r"\w",
    ),
    Dialect(
        "pgRouting",
        ("source", "target", "cost", "reverse_cost"),
        cost="cost",
        codes={"oneway": dict.fromkeys(("unknown", "reversible", "3"), UNSTATED)},
    ),
    # Its `u` and `v` are in no order, even on a one-way street.
    Dialect("undirected OSMnx", ("from", "to", "u", "v", "oneway")),
    Dialect("OSMnx", ("u", "v", "oneway"), may_list_both_ways=True, lists_both_ways=True),
    Dialect("TNTP", ("init_node", "term_node"), unstated=FORWARD),
    EXPORTED,
]


def dialect_of(header: Sequence[str]) -> Dialect:
    titles = {title.lower().replace(" ", "_") for title in header}
    return next((each for each in DIALECTS if titles.issuperset(each.known_by)), GENERAL)
