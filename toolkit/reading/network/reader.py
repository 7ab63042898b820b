"""From any source to a network's links. Only tables and text need pandas."""

from dataclasses import replace
from functools import partial

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.problems.network.links import Links, SpentColumn
from toolkit.reading.network.formats.objects import BY_FUNCTION, GraphObject, is_networkx
from toolkit.reading.network.options import EdgeOptions, TableOptions
from toolkit.reading.option_types import Weight


def read_links(
    source: object,
    weight: Weight,
    edge_options: EdgeOptions,
    table_options: TableOptions,
    label: str | None,
) -> tuple[Links, SpentColumn | None]:
    """Return a graph's links, and the column that uses the budget, if an option names one."""
    if callable(weight) and not is_networkx(source):
        raise InputError("a function as `weight=` is for a networkx graph. Give a column's name.")
    if weight is not None:
        edge_options = edge_options._replace(
            weight=BY_FUNCTION if callable(weight) else str(weight)
        )
    # Anything but a networkx graph, an igraph graph or a sparse matrix is read as a table.
    if not (hasattr(source, "is_directed") or hasattr(source, "tocoo")):
        return _read_as_table(source, edge_options, table_options, label)
    graph = GraphObject.from_graph(source, weight)
    spent_column = None
    # A graph object takes the fast path, unless an option or an attribute needs the table reader.
    if not (label or any(table_options)) and (links := graph.plain_links(edge_options)) is not None:
        links = replace(links, read_capacities=partial(_read_capacities, graph))
    else:
        links, spent_column = _read_as_table(graph, edge_options, table_options, label)
    ambiguity = (
        f"{graph.source.name}: {graph.parallel_links_error}" if graph.parallel_links_error else None
    )
    links = replace(
        links, parallel_links_error=ambiguity, by_index=graph.nodes if graph.has_indexes else None
    )
    if spent_column is not None:
        links.require_cost_per_link()
    return links, spent_column


def _read_as_table(
    source: object, edge_options: EdgeOptions, table_options: TableOptions, label: str | None
) -> tuple[Links, SpentColumn | None]:
    """Read any source by way of a table of its edges. The imports wait until here, since they
    load pandas, which is slow."""
    from toolkit.reading.network.arcs import build_links
    from toolkit.reading.network.sources import read_edges

    return build_links(read_edges(source, table_options, edge_options.weight, label), edge_options)


def _read_capacities(graph: GraphObject) -> Array | None:
    from toolkit.reading.network.formats.object_tables import capacities_of

    return capacities_of(graph)
