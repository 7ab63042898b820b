"""A road network in TNTP, the format of the Transportation Networks for Research."""

import re

from toolkit.reading.network.dialects import FORWARD, Dialect
from toolkit.reading.network.edges import GraphBuilder
from toolkit.reading.network.formats.dimacs_pajek import number_nodes
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import name_key

TNTP = Dialect("TNTP", (), cost="freeflowtime")
# After a link's two nodes, where no line names them.
COLUMNS = ["capacity", "length", "free_flow_time", "b", "power", "speed", "toll", "link_type"]
SPELLINGS = {name_key(name): name for name in COLUMNS} | {
    "fftt": "free_flow_time",
    "fftime": "free_flow_time",
    "ftime": "free_flow_time",
    "speedlimit": "speed",
    "type": "link_type",
}
# One title: those of several words that older files have, or one word; and then perhaps its unit.
TITLE = re.compile(
    r"(?i)((?:init|term|from|to|tail|head) node|free flow time|speed limit|link type|[^\s;(]+)"
    r"(?: *\([^)]*\))?"
)
TAG = re.compile(r"\s*<([^>]+)>(.*)")
COUNTS = ("NUMBER OF ZONES", "NUMBER OF NODES", "FIRST THRU NODE", "NUMBER OF LINKS")
# A tag that could be a count, or could add a column to the time as <TOLL FACTOR> does.
COULD_MATTER = re.compile("NUMBER OF (ZONE|NODE|LINK)|THRU|THROUGH|FACTOR")


def read_tntp(source: Source) -> GraphBuilder:
    """Read a network in TNTP's format. Links go one way, and no route crosses a node before the
    first "thru" node."""
    builder = GraphBuilder(source, dialect=TNTP)
    counts: dict[str, int] = {}
    columns = COLUMNS
    for line, text in enumerate(source.text.split("\n"), 1):
        row, _, comment = text.partition("~")
        if tag := TAG.match(text):
            counts |= _read_count_tag(source, tag[1].strip().upper(), tag[2].strip(), line)
        elif cells := row.replace(";", " ").split():
            if "NUMBER OF NODES" not in counts:
                raise source.error(
                    "this is no TNTP network. Give trips as `pairs=`, and nodes as `positions=`."
                )
            if len(cells) > len(columns) + 2 and columns == COLUMNS[: len(columns)]:
                columns = COLUMNS  # of which some files leave off the last titles
            if not min(5, len(columns) + 2) <= len(cells) <= len(columns) + 2:
                expected = " ".join(columns)
                raise source.error(f"expected a link's two nodes, and then: {expected}.", line)
            values = dict(zip(columns, cells[2:], strict=False))
            builder.add_edge(cells[0], cells[1], values, line, FORWARD)
        elif not builder.ends:
            columns = _columns_in_comment(comment) or columns
    if counts.get("NUMBER OF LINKS", len(builder.ends)) != len(builder.ends):
        raise source.error(
            f"the file promises {counts['NUMBER OF LINKS']} links, and has {len(builder.ends)}. "
            "Get the whole file, or correct that line."
        )
    _add_nodes(builder, counts.get("NUMBER OF NODES", 0))
    # The first `zones` nodes are never crossed, and the first `centroids` are where trips begin and
    # end. A count of zones that takes in every node says nothing.
    builder.zones = sum(int(id) < counts.get("FIRST THRU NODE", 1) for id in builder.nodes)
    centroids = counts.get("NUMBER OF ZONES", 0)
    builder.centroids = max(builder.zones, centroids if centroids < len(builder.nodes) else 0)
    return builder


def _columns_in_comment(comment: str) -> list[str]:
    """Return the columns after the two nodes, if a comment names them."""
    titles = TITLE.findall(comment)[2:]
    columns = [SPELLINGS.get(name_key(title), title) for title in titles]
    are_titles = columns and columns[0] in COLUMNS and len({*columns} & {*COLUMNS}) > 1
    return columns if are_titles else []


def _add_nodes(builder: GraphBuilder, count: int) -> None:
    """Add the nodes 1 to `count`. If the links use numbers outside that range, but no more than
    `count` different ones, add just those instead."""
    used = {end for ends in builder.ends for end in ends if re.fullmatch("[0-9]{1,18}", end)}
    if all(1 <= int(id) <= count for id in used) or len(used) > count:
        number_nodes(builder, str(count), 1)
    else:
        builder.nodes = {id: {} for id in sorted(used, key=int)}


def _read_count_tag(source: Source, name: str, value: str, line: int) -> dict[str, int]:
    """Read a line such as `<NUMBER OF NODES> 24` as `{"NUMBER OF NODES": 24}`. Any other tag
    gives an empty dict, or an error if ignoring it could change an answer."""
    if name in COUNTS and re.fullmatch("[0-9]{1,9}", value):
        return {name: int(value)}
    if name == "TOTAL OD FLOW":
        raise source.error("this is a table of trips. Give it as `pairs=`, beside its network.")
    # A factor of 0 is harmless.
    if COULD_MATTER.search(name) and (name in COUNTS or value.strip("0.")):
        raise source.error(f"<{name}> {value} is not read. Correct or remove that line.", line)
    return {}
