"""The zones of a road network, at which trips begin and end."""

import re
from pathlib import PurePath

import numpy as np

from toolkit.model.networks import Zones
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.source import Source
from toolkit.reading.tables.schema import Column, read_table
from toolkit.reading.tables.side_tables import file_beside
from toolkit.reading.tables.values.names import without_float_ending

NODE, ZONE = Column("node_id", "nodeid"), Column("zone_id", "zoneid")


def with_connected_zones(edges: EdgeTable) -> EdgeTable:
    """Make a zone of each node whose links are all *connectors*: the artificial links that join
    a zone to the roads. Some exporting programs mark them by a word in one column."""
    connector, keys = edges.dialect.connector, edges.sheet.keys
    if connector is None or connector[0] not in keys:
        return edges
    column, word = connector
    is_road = (edges.sheet.checked_cells(keys.index(column)).str.lower() != word).to_numpy()
    is_zone = np.ones(len(edges.names), bool)
    is_zone[edges.tails[is_road]] = is_zone[edges.heads[is_road]] = False
    return edges.with_zones(np.flatnonzero(is_zone), np.flatnonzero(~is_zone))


def read_zones(link_file: Source) -> Zones | None:
    """Read which node each zone is from GMNS's table of nodes, if one lies beside the links."""
    node_file = re.sub("(?i)link", "node", PurePath(link_file.name).name)
    if (source := file_beside(link_file, node_file, "node.csv")) is None:
        return None
    sheet, columns = read_table(source, [NODE])
    nodes: dict[str, list[str]] = {}
    if (column := ZONE.find(sheet)) is not None:
        ids, zones = (
            without_float_ending(sheet.checked_cells(at)) for at in (columns[NODE], column)
        )
        for node, zone in zip(ids, zones, strict=True):
            nodes.setdefault(zone, []).append(node)
    return Zones(PurePath(source.name).name, nodes)
