"""Graphs as JSON: nodes and links, or each node with its neighbours."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import GraphBuilder, Values
from toolkit.reading.network.formats.adjacency_lists import TYPED_LISTS, add_neighbours
from toolkit.reading.source import Source
from toolkit.reading.tables.formats.records import parse_json, unnested
from toolkit.results.cells import cell_text

ENDS = (("source", "target"), ("from", "to"))
STATED_WAYS = {"true": FORWARD, "directed": FORWARD, "false": BOTH, "undirected": BOTH}
STATED_WAYS["mixed"] = FORWARD  # as graphology has it: an edge says so if it is undirected


def is_graph_json(source: Source) -> bool:
    """Return whether a file is JSON with nodes and links, or with each node's neighbours. A list of
    records is a table."""
    if not re.match(r"\s*\{", source.text):
        return False
    data = _parsed(source)
    if isinstance(data, dict) and data.get("hyperedges"):
        raise source.error("`hyperedges` is not read. Give edges that each have two ends.")
    return isinstance(data, dict) and (_links(data) is not None or _is_adjacency(data))


def read_json(source: Source) -> GraphBuilder:
    data, drawn = _parsed(source), GraphBuilder(source, "edge")
    if (links := _links(data)) is None:
        # As pandas writes a matrix, with every node under every other.
        is_matrix = all(isinstance(to, dict) and to.keys() == data.keys() for to in data.values())
        for number, (node, others) in enumerate(data.items(), 1):
            others = {name: cost for name, cost in others.items() if cost} if is_matrix else others
            add_neighbours(drawn, node, _neighbours(others), number)
        return replace(drawn, unit="node", lists_neighbours=True, dialect=TYPED_LISTS)
    for key, value in data.items():
        if value is not links and key in ("links", "edges") and value:
            raise source.error(f"`{key}` is not read beside the other links. Keep one list.")
    listed = data.get("nodes") or []
    if isinstance(listed, dict):  # by their ids
        listed = [{"id": id} | (own if isinstance(own, dict) else {}) for id, own in listed.items()]
    nodes = [node if isinstance(node, dict) else {"id": node} for node in listed]
    by_place = not all(isinstance(_ends(link)[0], str) for link in links)  # as D3 numbers them
    for at, node in enumerate(nodes):
        id = node.get("id", node.get("key", at if by_place else node.get("name")))
        drawn.add_node(cell_text(id), as_text(unnested(node)))
    way = _stated_way(data)
    for number, link in enumerate(links, 1):
        tail, head = map(cell_text, _ends(link))
        values = {
            name: value
            for name, value in unnested(link).items()
            if name not in (*ENDS[0], *ENDS[1], *(("directed", "undirected") if way else ()))
        }
        drawn.add_edge(tail, head, as_text(values), number, way and (_stated_way(link) or way))
        if not nodes:
            drawn.nodes |= {tail: {}, head: {}}
    return drawn


def as_text(values: Mapping[Any, Any]) -> Values:
    return {str(name): cell_text(value) for name, value in values.items()}


def _parsed(source: Source) -> Any:
    data = parse_json(source)
    if not isinstance(data, dict) or _links(data) is not None:
        return data
    if _has_links(held := data.get("elements", {})):  # as Cytoscape has them, each within `data`
        return data | {
            key: [unnested(each) for each in held.get(key) or () if isinstance(each, dict)]
            for key in ("nodes", "edges")
        }
    graphs = data.get("graphs", [data.get("graph")])
    if isinstance(graphs, list) and graphs and all(_has_links(each) for each in graphs):
        if len(graphs) > 1:
            raise source.error("`graphs` holds several. Keep one graph in a file.")
        # The JSON Graph Format, which calls its links edges, is directed unless it says otherwise.
        is_open = "edges" in graphs[0] and _stated_way(graphs[0]) is None
        return graphs[0] | {"directed": True} if is_open else graphs[0]
    return data


def _has_links(graph: Any) -> bool:
    return isinstance(graph, dict) and not graph.keys().isdisjoint(("edges", "links", "hyperedges"))


def _stated_way(data: dict[str, Any]) -> int | None:
    settings = data | (data["options"] if isinstance(data.get("options"), dict) else {})
    if settings.get("undirected") is True:
        return BOTH
    said = (str(settings.get(key)).lower() for key in ("directed", "isDirected", "type"))
    return next((STATED_WAYS[word] for word in said if word in STATED_WAYS), None)


def _links(data: dict[str, Any]) -> list[dict[str, Any]] | None:
    links = data.get("links", data.get("edges"))
    if isinstance(links, list) and (
        isinstance(data.get("nodes"), list | dict) or _stated_way(data)
    ):
        return links if all(isinstance(link, dict) and _ends(link) for link in links) else None
    return None


def _ends(link: dict[str, Any]) -> list[Any]:
    return next(([link[end] for end in ends] for ends in ENDS if link.keys() >= {*ends}), [])


def _is_adjacency(data: dict[str, Any]) -> bool:
    """Return whether each key is a node, which other nodes name among their neighbours."""
    lists = all(
        isinstance(others, dict)
        or (isinstance(others, list) and all(isinstance(each, str | int) for each in others))
        for others in data.values()
    )
    return lists and any(cell_text(other) in data for others in data.values() for other in others)


def _neighbours(others: Any) -> dict[str, Values | None]:
    """Read a node's neighbours from `["b"]`, `{"b": 2}` or `{"b": {"km": 2}}`."""
    if isinstance(others, list):
        return dict.fromkeys(map(cell_text, others))
    return {
        other: as_text(value if isinstance(value, dict) else {"weight": value})
        for other, value in others.items()
    }
