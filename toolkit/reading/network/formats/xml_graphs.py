"""GraphML and GEXF."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import GraphBuilder, Values
from toolkit.reading.network.formats.yed import YedStyles
from toolkit.reading.safe_xml import parse_xml, require_known_tags, tag_of
from toolkit.reading.source import Source
from toolkit.wording import listed

EDGE_SYNTAX = ("id", "source", "target", "directed", "sourceport", "targetport")
# For each format: the elements that are read, and those whose content cannot change an answer.
PARTS = {
    "graphml": ("graph node edge key", "data default desc port"),
    "gexf": (
        "graph nodes node edges edge attributes attribute attvalues",
        "meta default options attvalue parents color position size shape thickness",
    ),
}
TIMES = ("start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals")
DIRECTIONS = dict.fromkeys(("directed", "true", "1"), FORWARD) | dict.fromkeys(
    ("undirected", "mutual", "false", "0"), BOTH
)
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
TYPES: dict[str, Callable[[str], object]] = {
    "int": int,
    "long": int,
    "float": float,
    "double": float,
    "boolean": lambda text: BOOLEANS[text.lower()],
}


def read_xml(source: Source) -> GraphBuilder:
    """Read the one graph of a GraphML or GEXF file. The root's tag says which of the two it is."""
    if re.search("(?i)<(html|table)", source.text[:200]):
        raise source.error("this is a web page. If it holds a table, save that as xlsx or CSV.")
    root = parse_xml(source)
    if (name := tag_of(root)) not in PARTS:
        raise source.error(
            "this is neither GraphML nor GEXF. If it is a table, save it as xlsx or CSV."
        )
    require_known_tags(source, root, *PARTS[name])
    if len(graphs := root.findall("{*}graph")) != 1:
        raise source.error("expected one <graph>. Export it so.")
    builder = GraphBuilder(source, unit="edge")
    if name == "graphml":
        _add_graphml(builder, root, graphs[0])
    else:
        _add_gexf(builder, graphs[0])
    return builder


def _parse_direction(builder: GraphBuilder, attribute: str, word: str) -> int:
    if word.lower() not in DIRECTIONS:
        raise builder.source.error(f"{attribute} is {word!r}, which is no direction. Correct it.")
    return DIRECTIONS[word.lower()]


def _add_graphml(builder: GraphBuilder, root: Element, graph: Element) -> None:
    """Add the nodes and edges of a GraphML graph, and of any graphs nested in it. The root's
    `<key>` elements declare each attribute's name, type and default."""
    keys = {key.get("id"): key for key in root.findall("{*}key")}
    names = {id: key.get("attr.name", id or "") for id, key in keys.items()}
    defaults = {
        names[id]: default
        for id, key in keys.items()
        if key.get("for", "all") in ("edge", "all") and (default := key.findtext("{*}default"))
    }
    builder.types = {
        names[id]: TYPES.get(key.get("attr.type", ""), str)
        for id, key in keys.items()
        if key.get("for", "all") in ("edge", "all")
    }
    drawing = YedStyles(builder.source, root)

    def values(element: Element) -> Values:
        """Return a node's or edge's plain `<data>` by name, and any label that yEd draws."""
        data = (item for item in element.iterfind("{*}data") if not len(item))
        attributes = {
            names.get(item.get("key"), item.get("key", "")): item.text or "" for item in data
        }
        label = drawing.label(element)
        return attributes if label is None else {"label": label} | attributes

    # A queue of graphs, each with the direction that it inherits. Nested ones join it in the loop.
    graphs = [(graph, "undirected")]
    for graph, inherited in graphs:
        edge_default = graph.get("edgedefault", inherited)
        for node in graph.iterfind("{*}node"):
            builder.add_node(node.get("id"), values(node))
        for edge in graph.iterfind("{*}edge"):
            ends = edge.get("source", ""), edge.get("target", "")
            direction = drawing.direction(edge) or _parse_direction(
                builder, "the direction", edge.get("directed", edge_default)
            )
            attributes = {name: value for name, value in edge.items() if name not in EDGE_SYNTAX}
            builder.add_edge(
                *ends, defaults | attributes | values(edge), len(builder.ends) + 1, direction
            )
        graphs += ((inner, edge_default) for inner in graph.iterfind("*/{*}graph"))


def _require_one_moment_and_kind(
    builder: GraphBuilder, graph: Element, edges: list[Element]
) -> None:
    """Refuse a GEXF graph whose nodes or edges exist at different times, or whose edges are of
    different `kind`s, since a path could then mix edges that do not belong together."""
    lifetimes = {
        tuple((name, element.get(name)) for name in TIMES if name in element.attrib)
        for element in (*graph.iterfind(".//{*}node"), *edges)
    }
    if len(lifetimes := lifetimes - {()}) > 1:
        name = min(lifetimes)[0][0]
        raise builder.source.error(
            f"the graph changes over time, by `{name}`, and times are not read. Export one moment."
        )
    if len(kinds := {edge.get("kind", "") for edge in edges}) > 1:
        raise builder.source.error(
            f"the edges are of different kinds: {listed(sorted(kinds))}. Export the one meant."
        )


def _add_gexf(builder: GraphBuilder, graph: Element) -> None:
    """Add the nodes and edges of a GEXF graph. Its `<attributes>` declare a title, and perhaps a
    default, for each attribute's id."""

    def values(element: Element, titles: Values) -> Values:
        """Return a node's or edge's label, weight, position and `<attvalue>`s, by their titles.
        Refuse an edge that has two values for one attribute."""
        attvalues = [
            (titles.get(name := item.get("for", item.get("id", "")), name), item.get("value", ""))
            for item in element.iterfind("{*}attvalues/{*}attvalue")
        ]
        if len(dict(attvalues)) < len(set(attvalues)) and element.tag.endswith("edge"):
            raise builder.source.error("the edges' values change over time. Export one moment.")
        attributes = {name: value for name, value in element.items() if name in ("label", "weight")}
        if (position := element.find("{*}position")) is not None:
            attributes |= {axis: position.get(axis, "") for axis in "xy"}
        return attributes | dict(attvalues)

    node_attributes, edge_attributes = (
        graph.findall(f"{{*}}attributes[@class='{owner}']/{{*}}attribute")
        for owner in ("node", "edge")
    )
    node_titles, edge_titles = (
        {item.get("id", ""): item.get("title", "") for item in declared}
        for declared in (node_attributes, edge_attributes)
    )
    defaults = {
        attribute.get("title", ""): text
        for attribute in edge_attributes
        if (text := attribute.findtext("{*}default"))
    }
    edges = graph.findall(".//{*}edge")
    _require_one_moment_and_kind(builder, graph, edges)
    if any("weight" in edge.attrib for edge in edges):
        defaults["weight"] = "1"  # the format's own default
    for node in graph.iterfind(".//{*}node"):
        builder.add_node(node.get("id"), values(node, node_titles))
    for number, edge in enumerate(edges, 1):
        attributes = defaults | values(edge, edge_titles)
        if "exact_weight" in attributes:  # as `export` writes what a double cannot hold
            attributes["weight"] = attributes.pop("exact_weight")
        direction = _parse_direction(
            builder, "type", edge.get("type", graph.get("defaultedgetype", "undirected"))
        )
        builder.add_edge(
            edge.get("source", ""), edge.get("target", ""), attributes, number, direction
        )
