"""networkx and igraph graphs, and graphs as JSON. Nodes are known by their text."""

import re
from collections.abc import Mapping
from typing import Any

import igraph

from toolkit.errors import InputError
from toolkit.files.cells import cell_text
from toolkit.files.records import parse_json
from toolkit.files.source import Source
from toolkit.problems.graph.edges import BOTH, FORWARD, Drawn, Values
from toolkit.problems.graph.formats.lists import add_neighbours, doubt_if_one_sided

ENDS = (("source", "target"), ("from", "to"))


def from_object(graph: Any) -> Drawn:
    drawn = Drawn(Source(type(graph).__name__, b""), "edge", usual_labels=())
    if isinstance(graph, igraph.Graph):
        names = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        nodes = zip(names, (node.attributes() for node in graph.vs), strict=True)
        edges = ((names[edge.source], names[edge.target], edge.attributes()) for edge in graph.es)
    elif hasattr(graph, "adj") and hasattr(graph, "is_directed"):
        nodes, edges = graph.nodes(data=True), graph.edges(data=True)
    else:
        raise InputError(f"cannot load a {drawn.source.name}. Give a file, a graph or a DataFrame.")
    for node, values in nodes:
        drawn.add_node(str(node), _as_text(values))
    way = FORWARD if graph.is_directed() else BOTH
    for number, (tail, head, values) in enumerate(edges, 1):
        drawn.add_edge(str(tail), str(head), _as_text(values), number, way)
    return drawn


def is_graph_json(source: Source) -> bool:
    """Nodes and links, or each node with its neighbours. Records are a table."""
    if not re.match(r"\s*\{", source.text):
        return False
    data = parse_json(source)
    return isinstance(data, dict) and (_links(data) is not None or _is_adjacency(data))


def read_json(source: Source) -> Drawn:
    data, drawn = parse_json(source), Drawn(source, "edge")
    if (links := _links(data)) is None:
        for number, (node, others) in enumerate(data.items(), 1):
            add_neighbours(drawn, node, _neighbours(others), number)
        drawn.unit = "node"
        doubt_if_one_sided(drawn)
        return drawn
    nodes = [node if isinstance(node, dict) else {"id": node} for node in data.get("nodes", [])]
    by_place = not all(isinstance(_ends(link)[0], str) for link in links)  # as D3 numbers them
    for at, node in enumerate(nodes):
        id = node.get("id", node.get("key", at if by_place else node.get("name")))
        drawn.add_node(cell_text(id), _as_text(node))
    way = {True: FORWARD, False: BOTH}.get(data["directed"]) if "directed" in data else None
    for number, link in enumerate(links, 1):
        tail, head = map(cell_text, _ends(link))
        values = {name: value for name, value in link.items() if name not in (*ENDS[0], *ENDS[1])}
        drawn.add_edge(tail, head, _as_text(values), number, way)
        if not nodes:
            drawn.nodes |= {tail: {}, head: {}}
    return drawn


def _as_text(values: Mapping[Any, Any]) -> Values:
    return {str(name): cell_text(value) for name, value in values.items()}


def _links(data: dict[str, Any]) -> list[dict[str, Any]] | None:
    links = data.get("links", data.get("edges"))
    is_graph = isinstance(data.get("nodes"), list) or isinstance(data.get("directed"), bool)
    if is_graph and isinstance(links, list) and isinstance(data.get("directed", False), bool):
        return links if all(isinstance(link, dict) and _ends(link) for link in links) else None
    return None


def _ends(link: dict[str, Any]) -> list[Any]:
    return next(([link[end] for end in ends] for ends in ENDS if link.keys() >= {*ends}), [])


def _is_adjacency(data: dict[str, Any]) -> bool:
    """Each key is a node, which other nodes name among their neighbours."""
    lists = all(
        isinstance(others, dict)
        or (isinstance(others, list) and all(isinstance(each, str | int) for each in others))
        for others in data.values()
    )
    return lists and any(cell_text(other) in data for others in data.values() for other in others)


def _neighbours(others: Any) -> dict[str, Values | None]:
    """From `["b"]`, `{"b": 2}` or `{"b": {"km": 2}}`."""
    if isinstance(others, list):
        return dict.fromkeys(map(cell_text, others))
    return {
        other: _as_text(value if isinstance(value, dict) else {"weight": value})
        for other, value in others.items()
    }
