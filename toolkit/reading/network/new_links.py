"""A table of links that could be added to a network."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import AmbiguousInputError
from toolkit.problems.network.links import Links
from toolkit.problems.network.rules import Network
from toolkit.reading.network.arcs import build_links
from toolkit.reading.network.dialects import BOTH, DIALECTS, FORWARD, GENERAL
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.modes import ANY
from toolkit.reading.network.options import EdgeOptions, TableOptions
from toolkit.reading.network.sources import read_edges
from toolkit.reading.tables.keys import name_key
from toolkit.reading.tables.side_tables import side_table

NAMES_OF_FORMATS = ("weight", "freeflowtime")  # for the cost, which the user did not choose


def read_new_links(table: object, problem: Network) -> Links:
    """Read new links between the network's own nodes. A link that states no direction is one-way
    in a directed network, and else two-way."""
    network, load_options = problem.links, problem.origin.given
    if isinstance(table, list | tuple):
        table = pd.DataFrame([*table]).rename(columns={0: "from", 1: "to", 2: network.cost_name})
    with side_table(table, load_options.get("encoding")) as (source, sheet_name):
        table_options = TableOptions(
            layout="edges",
            node_names="exact",
            sheet=sheet_name,
            decimal=load_options.get("decimal"),
        )
        edges = read_edges(source, table_options, None, None)
    if sheet_name is None:
        edges.sheet.note_choices()
    source = edges.sheet.source
    if edges.dialect is GENERAL:  # so that a column such as `lanes` means what the network's does
        dialects = (
            dialect for dialect in DIALECTS if dialect.name == network.choices.facts.get("dialect")
        )
        edges = edges.in_dialect(next(dialects, GENERAL))
    is_one_way = network.directed and not network.is_listed_both_ways
    edge_options = EdgeOptions(
        _cost_column(edges, network), mode=ANY, unstated=FORWARD if is_one_way else BOTH
    )
    try:
        links, _ = build_links(edges, edge_options)
    except AmbiguousInputError:  # whose options would be taken for the network's
        raise source.error(f"no column is clearly the cost. Call it {network.cost_name}.") from None
    if network.costs is not None and links.costs is None:
        raise source.error(f"these links have no costs. Give a column {network.cost_name}.")
    # Node i of the new table is node `numbers[i]` of the network. Columns take the network's
    # spelling of their titles.
    numbers = np.array([network.find(node, f"{source.name}: {node!r}") for node in links.nodes])
    titles = {name_key(title): title for title in network.columns}
    columns = {titles.get(name_key(title), title): cells for title, cells in links.columns.items()}
    return replace(links, tails=numbers[links.tails], heads=numbers[links.heads], columns=columns)


def _cost_column(edges: EdgeTable, network: Links) -> str | None:
    """Return the `weight=` for reading new links: the column that has the network's own cost,
    "none" if the network has no costs, or None if the table has no header.

    No other column will do: beside a network in km, `cost` could be the price of building.
    """
    sheet, cost_key = edges.sheet, name_key(network.cost_name)
    if network.costs is None:
        return "none"
    if not sheet.header:
        return None
    names = [cost_key, "weight", "cost"] if cost_key in NAMES_OF_FORMATS else [cost_key, "weight"]
    names += [cost_key + ending for ending in (edges.dialect.direction_suffixes or ())[:1]]
    if (column := next((name for name in names if name in sheet.keys), None)) is None:
        raise sheet.source.error(
            f"the network's costs are in {network.cost_name}. Give these links that column."
        )
    return column
