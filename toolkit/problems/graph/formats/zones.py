"""Which node each zone of a GMNS table of demand is."""

import re
from pathlib import PurePath

from toolkit.files.source import Source
from toolkit.model.networks import Zones
from toolkit.tables.schema import Column, read_table
from toolkit.tables.side_tables import file_beside
from toolkit.tables.values.names import without_float_ending

NODE, ZONE = Column("node_id", "nodeid"), Column("zone_id", "zoneid")


def read_zones(links: Source) -> Zones | None:
    """Read the table of nodes beside a table of links, if there is one."""
    alike = re.sub("(?i)link", "node", PurePath(links.name).name)
    if (source := file_beside(links, alike, "node.csv")) is None:
        return None
    sheet, columns = read_table(source, [NODE])
    nodes: dict[str, list[str]] = {}
    if (column := ZONE.find(sheet)) is not None:
        ids, zones = (without_float_ending(sheet.needed(at)) for at in (columns[NODE], column))
        for node, zone in zip(ids, zones, strict=True):
            nodes.setdefault(zone, []).append(node)
    return Zones(PurePath(source.name).name, nodes)
