"""Which node each zone of a GMNS table of demand is."""

import re
from pathlib import PurePath

from toolkit.files.source import Source
from toolkit.model.networks import Zones
from toolkit.tables.keys import keys_of
from toolkit.tables.layout.first_row import TableForm
from toolkit.tables.reader import read_sheet
from toolkit.tables.schema import Column
from toolkit.tables.side_tables import file_beside
from toolkit.tables.values.names import without_float_ending

NODE, ZONE = Column("node_id", "nodeid"), Column("zone_id", "zoneid")


def read_zones(links: Source) -> Zones | None:
    """Read the table of nodes beside a table of links, if there is one."""
    alike = re.sub("(?i)link", "node", PurePath(links.name).name)
    if (source := file_beside(links, alike, "node.csv")) is None:
        return None
    sheet = read_sheet(source, TableForm(lambda names: bool(NODE.among(keys_of(names)))))
    nodes: dict[str, list[str]] = {}
    if (column := ZONE.find(sheet)) is not None:
        ids, zones = (
            without_float_ending(sheet.needed(at)) for at in (NODE.required(sheet), column)
        )
        for node, zone in zip(ids, zones, strict=True):
            nodes.setdefault(zone, []).append(node)
    return Zones(PurePath(source.name).name, nodes)
