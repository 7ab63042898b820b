"""What `export` marks in the graphs that it writes, so that they read back as they were."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.reading.network.dialects import EXPORTED
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.titles import ARRIVES_AT


def with_start_and_goals(edges: EdgeTable, nodes: Collection[Mapping[str, str]]) -> EdgeTable:
    """Return the edges with the start and goals that the nodes' attributes `is_start` and
    `is_goal` mark. `nodes` has the attributes of each node, in the order of `edges.names`."""
    if "is_start" not in next(iter(nodes)):
        return edges
    starts, goals = (
        [
            name
            for name, node in zip(edges.names, nodes, strict=True)
            if node.get(mark, "").lower() in ("true", "1")
        ]
        for mark in ("is_start", "is_goal")
    )
    start = starts[0] if len(starts) == 1 else None
    return replace(edges, start=start, goals=goals, dialect=EXPORTED)


def with_zones_joined(edges: EdgeTable) -> EdgeTable:
    """Undo an export's splitting of each zone, a node that routes may end at but not cross.

    So that no other program's route crosses a zone, an export gives it a second node, at which
    its edges arrive. Those edges name the zone in a column. Here they are led to the zone itself
    again, and the second nodes are dropped.
    """
    if ARRIVES_AT not in edges.sheet.keys:
        return edges
    zone_names = edges.sheet.cells[edges.sheet.keys.index(ARRIVES_AT)]
    # For each edge, the node of the zone that it arrives at, or -1 if there is no such node.
    zones = pd.Index(edges.names).get_indexer(pd.Index(zone_names))
    # A zone that no edge leaves is missing from a table of edges, so its second node becomes it.
    names = [*edges.names]
    for edge in np.flatnonzero((zone_names != "").to_numpy() & (zones < 0)):
        zones[edge] = edges.heads[edge]
        names[zones[edge]] = zone_names.iloc[edge]
    is_arrival = zones >= 0
    arrivals = zip(edges.heads[is_arrival].tolist(), zones[is_arrival].tolist(), strict=True)
    zone_of = {edges.names[arrival_node]: names[zone] for arrival_node, zone in arrivals}
    joined = replace(
        edges,
        names=names,
        heads=np.where(is_arrival, zones, edges.heads),
        goals=[*dict.fromkeys(zone_of.get(goal, goal) for goal in edges.goals)],
    )
    others = set(range(len(names))) - set(edges.heads[is_arrival].tolist()) - set(zones.tolist())
    return joined.with_zones(np.unique(zones[is_arrival]), np.array(sorted(others), int))
