"""A road network in TNTP, the format of the Transportation Networks for Research."""

import re

from toolkit.files.source import Source
from toolkit.problems.graph.formats.edges import FORWARD, Drawn
from toolkit.problems.graph.formats.numbered import number_nodes

COLUMNS = "capacity length free_flow_time b power speed toll link_type"  # after a link's two nodes
TAG = re.compile(r"\s*<([A-Z ]+)>(.*)", re.I)
COUNTS = ("NUMBER OF ZONES", "NUMBER OF NODES", "FIRST THRU NODE", "NUMBER OF LINKS")
REMARKS = ("ORIGINAL HEADER", "END OF METADATA")
FACTORS = ("TOLL FACTOR", "DISTANCE FACTOR")  # that add those columns to the time


def read_tntp(source: Source) -> Drawn:
    """Read a network in TNTP's format. Links go one way, and no route crosses a node before the
    first "thru" node."""
    drawn, counts = Drawn(source, usual_cost="free_flow_time"), dict[str, int]()
    for line, text in enumerate(source.text.split("\n"), 1):
        if tag := TAG.match(text):
            counts |= _counts(source, tag[1].upper(), tag[2].strip(), line)
        elif cells := text.partition("~")[0].replace(";", " ").split():
            if "NUMBER OF NODES" not in counts:
                raise source.error(
                    "this is no TNTP network. Give trips as `pairs=`, and nodes as `positions=`."
                )
            if not 5 <= len(cells) <= 10:
                raise source.error(f"expected a link's two nodes, and then: {COLUMNS}.", line)
            values = dict(zip(COLUMNS.split(), cells[2:], strict=False))
            drawn.add_edge(cells[0], cells[1], values, line, FORWARD)
    if counts.get("NUMBER OF LINKS", len(drawn.ends)) != len(drawn.ends):
        raise source.error(
            f"the file promises {counts['NUMBER OF LINKS']} links, and has {len(drawn.ends)}. "
            "Get the whole file, or correct that line."
        )
    number_nodes(drawn, str(counts.get("NUMBER OF NODES", 0)), 1)
    drawn.zones = min(len(drawn.nodes), max(0, counts.get("FIRST THRU NODE", 1) - 1))
    return drawn


def _counts(source: Source, name: str, value: str, line: int) -> dict[str, int]:
    if name in COUNTS and re.fullmatch("[0-9]{1,9}", value):
        return {name: int(value)}
    if name == "TOTAL OD FLOW":
        raise source.error("this is a table of trips. Give it as `pairs=`, beside its network.")
    if name in REMARKS or (name in FACTORS and not value.strip("0.")):
        return {}
    raise source.error(f"<{name}> {value} is not read. Correct or remove that line.", line)
