"""A table of links that could be added to a network."""

from dataclasses import replace
from os import PathLike

import numpy as np
import pandas as pd

from toolkit.errors import Doubt
from toolkit.files.headers import name_key
from toolkit.files.source import Source
from toolkit.problems.graph.formats.directions import is_unstated
from toolkit.problems.graph.formats.reading import TableOptions, read_edges, settled_links
from toolkit.problems.graph.links import Links


def read_proposals(table: object, network: Links) -> Links:
    """Return the links between the network's own nodes. They are one-way if it is directed."""
    source = Source.read(table) if isinstance(table, str | PathLike) else table
    if isinstance(source, list | tuple):
        source = pd.DataFrame([*source])
    how = TableOptions(None, None, "edges", "exact", None, None, None)
    edges = read_edges(source, how, None, None)
    sheet, is_two_way = edges.sheet, not network.directed and is_unstated(edges)
    # Without the network's own column, one that is called cost or the like is found.
    has_its_column = network.costs is None or name_key(network.cost_name) in sheet.keys
    weight = network.cost_name if has_its_column else None
    try:
        links = settled_links(edges, weight, None, network.directed, is_two_way)
    except Doubt:  # whose options would be taken for the network's
        raise sheet.source.error(
            f"no column is clearly the cost. Call it {network.cost_name}."
        ) from None
    if network.costs is not None and links.costs is None:
        raise sheet.source.error(f"these links have no costs. Give a column {network.cost_name}.")
    if links.directed and not network.directed:
        raise sheet.source.error("some links go one way, and the network is undirected. Drop that.")
    numbers = np.array(
        [network.find(node, f"{sheet.source.name}: {node!r}") for node in links.nodes]
    )
    return replace(links, tails=numbers[links.tails], heads=numbers[links.heads])
