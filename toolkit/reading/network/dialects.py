"""The programs that export tables of links, and what each one's own specification says.

Another exporter is one more row of `DIALECTS`, and of the table in `docs/graphs.md`. What a row
leaves open follows the general rules.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

NEITHER, FORWARD, BACKWARD, BOTH = 0, 1, 2, 3  # the directions that an edge allows, as bits
UNSTATED = BOTH | 4  # nothing closes either direction, but nothing says that both are open


class Dialect(NamedTuple):
    """The conventions of one program that exports tables of links.

    `known_by` has titles, since SNAP's `FromNodeId` is not GMNS's `from_node_id`. Other columns are
    named by their keys: with no case, punctuation or unit.
    """

    name: str
    known_by: tuple[str, ...]  # the columns that it always has, of which the first two are the ends
    cost: str | None = None
    codes: Mapping[str, Mapping[str, int]] = {}  # by column: its words for directions
    ignored_columns: tuple[str, ...] = ()  # the columns that only sound like directions
    # Why a row that states no direction, and has no reverse row, may not be two-way.
    one_way_reason: str = ""
    unstated: int = UNSTATED  # the directions of a row that states none
    may_list_both_ways: bool = False  # True if a two-way street may have a row for each way
    lists_both_ways: bool = False  # True if it always has
    connector: tuple[str, str] | None = None  # the column and the word that mark a zone's links
    direction_suffixes: tuple[str, str] | None = None  # as in `time_ab` and `time_ba`
    node_names: str | None = None  # "exact" if no two spellings are one node
    has_fractions: bool = False  # True if a cost of 1/3 is no date
    link_id: str | None = None  # the column by which two rows are the two ways of one link
    lanes: str | None = None  # the column by which the capacity is multiplied
    modes: str | None = None  # the column of the traffic that a link allows
    mode_pattern: str = ""  # a pattern for one of those in a cell


GENERAL = Dialect("", (), may_list_both_ways=True)
EXPORTED = Dialect(
    "toolkit",
    ("source", "target", "move", "weight", "source_distance", "target_distance"),
    ignored_columns=("move",),
    node_names="exact",
    has_fractions=True,
)
DIALECTS = [
    Dialect(
        "GMNS",
        ("from_node_id", "to_node_id"),
        ignored_columns=("dirflag",),  # the order of the shape's points
        one_way_reason="the column `directed` does not say which ways this link goes",
        link_id="linkid",
        lanes="lanes",
        modes="alloweduses",
        mode_pattern=r"[^,;|\s]+(?: [^,;|\s]+)*",
    ),
    # Its `direction` is that of the link which the row was made from.
    Dialect(
        "AequilibraE graph",
        ("a_node", "b_node", "direction", "__supernet_id__"),
        ignored_columns=("direction",),
        unstated=FORWARD,
        connector=("linktype", "centroid_connector"),
        modes="modes",
        mode_pattern=r"\w",
    ),
    Dialect(
        "AequilibraE",
        ("a_node", "b_node", "direction"),
        codes={"direction": {"1": FORWARD, "-1": BACKWARD, "0": BOTH}},
        direction_suffixes=("ab", "ba"),
        connector=("linktype", "centroid_connector"),
        modes="modes",
        mode_pattern=r"\w",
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
    """Return the first dialect whose identifying columns are all in the header, or `GENERAL`."""
    titles = {title.lower().replace(" ", "_") for title in header}
    return next((dialect for dialect in DIALECTS if titles.issuperset(dialect.known_by)), GENERAL)
