"""A table of links that could be added to a network."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import Doubt
from toolkit.files.headers import name_key
from toolkit.files.side_tables import side_table
from toolkit.problems.graph.formats.directions import is_unstated
from toolkit.problems.graph.formats.reading import TableOptions, read_edges, settled_links
from toolkit.problems.graph.links import Links

NAMES_OF_FORMATS = ("weight", "freeflowtime")  # for the cost, which the user did not choose


def read_proposals(
    table: object, network: Links, encoding: str | None, decimal: str | None
) -> Links:
    """Return the links between the network's own nodes. They are one-way if it is directed."""
    if isinstance(table, list | tuple):
        table = pd.DataFrame([*table]).rename(columns={0: "from", 1: "to", 2: network.cost_name})
    with side_table(table, encoding) as (source, sheet_name):
        how = TableOptions(None, None, "edges", "exact", sheet_name, None, decimal)
        edges = read_edges(source, how, None, None)
    sheet, is_two_way = edges.sheet, not network.directed and is_unstated(edges)
    # Another column could be in another unit. Beside km, `cost` could be the price of building.
    own = name_key(network.cost_name)
    names = [own, "weight", *["cost"] * (own in NAMES_OF_FORMATS)]
    weight = next((name for name in names if name in sheet.keys), None)
    if network.costs is not None and sheet.header and weight is None:
        raise sheet.source.error(
            f"the network's costs are in {network.cost_name}. Give these links that column."
        )
    try:
        links = settled_links(
            edges, "none" if network.costs is None else weight, None, network.directed, is_two_way
        )
    except Doubt:  # whose options would be taken for the network's
        raise sheet.source.error(
            f"no column is clearly the cost. Call it {network.cost_name}."
        ) from None
    if network.costs is not None and links.costs is None:
        raise sheet.source.error(f"these links have no costs. Give a column {network.cost_name}.")
    if links.directed and not network.directed:
        raise sheet.source.error(
            "some links go one way, but the network is undirected. Make them two-way."
        )
    numbers = np.array(
        [network.find(node, f"{sheet.source.name}: {node!r}") for node in links.nodes]
    )
    titles = {name_key(title): title for title in network.columns}
    columns = {titles.get(name_key(title), title): cells for title, cells in links.columns.items()}
    return replace(links, tails=numbers[links.tails], heads=numbers[links.heads], columns=columns)
