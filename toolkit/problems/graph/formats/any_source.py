"""From any source to a network's links. Only tables and text need pandas."""

from dataclasses import replace
from functools import partial

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.problems.given import Weight
from toolkit.problems.graph.formats.objects import BY_FUNCTION, GraphObject, is_networkx
from toolkit.problems.graph.formats.wanted import TableOptions, Wanted
from toolkit.problems.graph.links import Fare, Links


def read_links(
    source: object, weight: Weight, wanted: Wanted, how: TableOptions, label: str | None
) -> tuple[Links, Fare | None]:
    """Return the links, and what uses the budget on them."""
    if callable(weight) and not is_networkx(source):
        raise InputError("a function as `weight=` is for a networkx graph. Give a column's name.")
    wanted = wanted._replace(weight=BY_FUNCTION if callable(weight) else _name(weight))
    if hasattr(source, "is_directed") or hasattr(source, "tocoo"):
        source = GraphObject.of(source, weight)
        links = None if label or any(how) else source.plain_links(wanted)
        if links is not None:
            return replace(links, read_capacities=partial(_capacities, source)), None
    from toolkit.problems.graph.formats.any_graph import read_edges
    from toolkit.problems.graph.formats.arcs import links_of

    return links_of(read_edges(source, how, wanted.weight, label), wanted)


def _name(weight: str | int | None) -> str | None:
    return None if weight is None else str(weight)


def _capacities(graph: GraphObject) -> Array | None:
    from toolkit.problems.graph.formats.object_tables import capacities_of

    return capacities_of(graph)
