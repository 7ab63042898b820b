"""Graphs as JSON: nodes and links, or each node with its neighbours."""

import re
from collections.abc import Mapping
from dataclasses import replace

from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import GraphBuilder, Values
from toolkit.reading.network.formats.adjacency_lists import FULL_ADJACENCY, add_neighbours
from toolkit.reading.source import Source
from toolkit.reading.tables.formats.records import parse_json, unnested
from toolkit.results.cells import cell_text
from toolkit.type_names import JsonValue

ENDS = (("source", "target"), ("from", "to"))
# In graphology's `mixed` graph, an edge is directed unless it says otherwise.
DIRECTIONS = {
    "true": FORWARD,
    "directed": FORWARD,
    "mixed": FORWARD,
    "false": BOTH,
    "undirected": BOTH,
}


def is_graph_json(source: Source) -> bool:
    """Return whether a file is JSON with nodes and links, or with each node's neighbours. A list of
    records is a table."""
    if not re.match(r"\s*\{", source.text):
        return False
    data = _parse_and_unwrap(source)
    if isinstance(data, dict) and data.get("hyperedges"):
        raise source.error("`hyperedges` is not read. Give edges that each have two ends.")
    return isinstance(data, dict) and (_link_list(data) is not None or _is_adjacency(data))


def read_json(source: Source) -> GraphBuilder:
    """Read a graph in either form: `{"a": ["b"]}`, which gives each node's neighbours, or
    `{"nodes": [...], "links": [...]}`."""
    data, builder = _parse_and_unwrap(source), GraphBuilder(source, "edge")
    if (links := _link_list(data)) is None:
        # As pandas writes a matrix, with every node under every other.
        is_matrix = all(
            isinstance(row, dict) and row.keys() == data.keys() for row in data.values()
        )
        for number, (node, neighbours) in enumerate(data.items(), 1):
            neighbours = (
                {name: cost for name, cost in neighbours.items() if cost}
                if is_matrix
                else neighbours
            )
            add_neighbours(builder, node, _neighbours(neighbours), number)
        return replace(builder, unit="node", lists_neighbours=True, dialect=FULL_ADJACENCY)
    for key, value in data.items():
        if value is not links and key in ("links", "edges") and value:
            raise source.error(f"`{key}` is not read beside the other links. Keep one list.")
    node_list = data.get("nodes") or []
    if isinstance(node_list, dict):  # by their ids
        node_list = [
            {"id": id} | (attributes if isinstance(attributes, dict) else {})
            for id, attributes in node_list.items()
        ]
    nodes = [node if isinstance(node, dict) else {"id": node} for node in node_list]
    # D3 gives a link's ends as indexes into the list of nodes.
    are_ends_indexes = not all(isinstance(_ends(link)[0], str) for link in links)
    for index, node in enumerate(nodes):
        id = node.get("id", node.get("key", index if are_ends_indexes else node.get("name")))
        builder.add_node(cell_text(id), as_text(unnested(node)))
    direction = _stated_direction(data)
    for number, link in enumerate(links, 1):
        tail, head = map(cell_text, _ends(link))
        values = {
            name: value
            for name, value in unnested(link).items()
            if name not in (*ENDS[0], *ENDS[1], *(("directed", "undirected") if direction else ()))
        }
        builder.add_edge(
            tail,
            head,
            as_text(values),
            number,
            None if direction is None else (_stated_direction(link) or direction),
        )
        if not nodes:
            builder.nodes |= {tail: {}, head: {}}
    return builder


def as_text(values: Mapping[str, object]) -> Values:
    return {str(name): cell_text(value) for name, value in values.items()}


def _parse_and_unwrap(source: Source) -> JsonValue:
    """Parse the JSON, and take the graph out of the wrapper that some formats put around it."""
    data = parse_json(source)
    if not isinstance(data, dict) or _link_list(data) is not None:
        return data
    # Cytoscape keeps the nodes and edges under `elements`, each within its own `data`.
    if _has_links(elements := data.get("elements", {})):
        return data | {
            key: [unnested(item) for item in elements.get(key) or () if isinstance(item, dict)]
            for key in ("nodes", "edges")
        }
    graphs = data.get("graphs", [data.get("graph")])
    if isinstance(graphs, list) and graphs and all(_has_links(item) for item in graphs):
        if len(graphs) > 1:
            raise source.error("`graphs` holds several. Keep one graph in a file.")
        # The JSON Graph Format, which calls its links edges, is directed unless it says otherwise.
        is_unstated = "edges" in graphs[0] and _stated_direction(graphs[0]) is None
        return graphs[0] | {"directed": True} if is_unstated else graphs[0]
    return data


def _has_links(graph: object) -> bool:
    return isinstance(graph, dict) and not graph.keys().isdisjoint(("edges", "links", "hyperedges"))


def _stated_direction(data: dict[str, JsonValue]) -> int | None:
    """Return `FORWARD` if a graph or a link says that it is directed, `BOTH` if it says that it
    is undirected, and None if it does not say."""
    settings = data | (data["options"] if isinstance(data.get("options"), dict) else {})
    if settings.get("undirected") is True:
        return BOTH
    said = (str(settings.get(key)).lower() for key in ("directed", "isDirected", "type"))
    return next((DIRECTIONS[word] for word in said if word in DIRECTIONS), None)


def _link_list(data: dict[str, JsonValue]) -> list[dict[str, JsonValue]] | None:
    """Return the list under `links` or `edges`, or None if this is no node-link graph. To be
    one, it must also have `nodes` or state a direction, and every link must have two ends."""
    links = data.get("links", data.get("edges"))
    if isinstance(links, list) and (
        isinstance(data.get("nodes"), list | dict) or _stated_direction(data)
    ):
        return links if all(isinstance(link, dict) and _ends(link) for link in links) else None
    return None


def _ends(link: dict[str, JsonValue]) -> list[JsonValue]:
    """Return a link's `source` and `target`, or its `from` and `to`, or else an empty list."""
    return next(([link[end] for end in ends] for ends in ENDS if link.keys() >= {*ends}), [])


def _is_adjacency(data: dict[str, JsonValue]) -> bool:
    """Return whether the object maps nodes to neighbours: every value is a dict or a list of
    names, and at least one of those names is itself a key."""
    are_lists = all(
        isinstance(neighbours, dict)
        or (
            isinstance(neighbours, list) and all(isinstance(item, str | int) for item in neighbours)
        )
        for neighbours in data.values()
    )
    return are_lists and any(
        cell_text(neighbour) in data for neighbours in data.values() for neighbour in neighbours
    )


def _neighbours(neighbours: JsonValue) -> dict[str, Values | None]:
    """Read a node's neighbours from `["b"]`, `{"b": 2}` or `{"b": {"km": 2}}`."""
    if isinstance(neighbours, list):
        return dict.fromkeys(map(cell_text, neighbours))
    return {
        neighbour: as_text(value if isinstance(value, dict) else {"weight": value})
        for neighbour, value in neighbours.items()
    }
