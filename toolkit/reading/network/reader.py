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
    source: object, weight: Weight, wanted: EdgeOptions, how: TableOptions, label: str | None
) -> tuple[Links, SpentColumn | None]:
    """Return the links, and what uses the budget on them."""
    if callable(weight) and not is_networkx(source):
        raise InputError("a function as `weight=` is for a networkx graph. Give a column's name.")
    wanted = wanted._replace(weight=BY_FUNCTION if callable(weight) else _name(weight))
    if not (hasattr(source, "is_directed") or hasattr(source, "tocoo")):
        return _through_a_table(source, wanted, how, label)
    graph = GraphObject.of(source, weight)
    fare = None
    if (links := None if label or any(how) else graph.plain_links(wanted)) is not None:
        links = replace(links, read_capacities=partial(_capacities, graph))
    else:
        links, fare = _through_a_table(graph, wanted, how, label)
    doubt = graph.parallel_doubt and f"{graph.source.name}: {graph.parallel_doubt}"
    links = replace(
        links, parallel_doubt=doubt, by_index=graph.nodes if graph.has_indexes else None
    )
    if fare is not None:
        links.require_own_costs()
    return links, fare


def _through_a_table(
    source: object, wanted: EdgeOptions, how: TableOptions, label: str | None
) -> tuple[Links, SpentColumn | None]:
    from toolkit.reading.network.arcs import links_of
    from toolkit.reading.network.sources import read_edges

    return links_of(read_edges(source, how, wanted.weight, label), wanted)


def _name(weight: str | int | None) -> str | None:
    return None if weight is None else str(weight)


def _capacities(graph: GraphObject) -> Array | None:
    from toolkit.reading.network.formats.object_tables import capacities_of

    return capacities_of(graph)
