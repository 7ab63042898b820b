"""GraphML and GEXF."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from toolkit.reading.network.dialects import BOTH, FORWARD
from toolkit.reading.network.edges import GraphBuilder, Values
from toolkit.reading.network.formats.yed import YedStyles
from toolkit.reading.safe_xml import parse_xml, require_known, tag_of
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
WAYS = dict.fromkeys(("directed", "true", "1"), FORWARD) | dict.fromkeys(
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
NO_GRAPH = "this is neither GraphML nor GEXF. If it is a table, save it as xlsx or CSV."


def read_xml(source: Source) -> GraphBuilder:
    if re.search("(?i)<(html|table)", source.text[:200]):
        raise source.error("this is a web page. If it holds a table, save that as xlsx or CSV.")
    root = parse_xml(source)
    if (name := tag_of(root)) not in PARTS:
        raise source.error(NO_GRAPH)
    require_known(source, root, *PARTS[name])
    if len(graphs := root.findall("{*}graph")) != 1:
        raise source.error("expected one <graph>. Export it so.")
    drawn = GraphBuilder(source, unit="edge")
    (_add_graphml if name == "graphml" else _add_gexf)(drawn, root, graphs[0])
    return drawn


def _way(drawn: GraphBuilder, attribute: str, word: str) -> int:
    if word.lower() not in WAYS:
        raise drawn.source.error(f"{attribute} is {word!r}, which is no direction. Correct it.")
    return WAYS[word.lower()]


def _add_graphml(drawn: GraphBuilder, root: Element, graph: Element) -> None:
    keys = {key.get("id"): key for key in root.findall("{*}key")}
    names = {id: key.get("attr.name", id or "") for id, key in keys.items()}
    defaults = {
        names[id]: default
        for id, key in keys.items()
        if key.get("for", "all") in ("edge", "all") and (default := key.findtext("{*}default"))
    }
    drawn.types = {
        names[id]: TYPES.get(key.get("attr.type", ""), str)
        for id, key in keys.items()
        if key.get("for", "all") in ("edge", "all")
    }
    drawing = YedStyles(drawn.source, root)

    def values(element: Element) -> Values:
        data = (each for each in element.iterfind("{*}data") if not len(each))
        own = {names.get(each.get("key"), each.get("key", "")): each.text or "" for each in data}
        label = drawing.label(element)
        return own if label is None else {"label": label} | own

    # A graph within a node has a direction of its own.
    graphs = [(graph, "undirected")]
    for graph, inherited in graphs:
        usual = graph.get("edgedefault", inherited)
        for node in graph.iterfind("{*}node"):
            drawn.add_node(node.get("id"), values(node))
        for edge in graph.iterfind("{*}edge"):
            ends = edge.get("source", ""), edge.get("target", "")
            way = drawing.way(edge) or _way(drawn, "the direction", edge.get("directed", usual))
            own = {name: value for name, value in edge.items() if name not in EDGE_SYNTAX}
            drawn.add_edge(*ends, defaults | own | values(edge), len(drawn.ends) + 1, way)
        graphs += ((inner, usual) for inner in graph.iterfind("*/{*}graph"))


def _require_one_moment_and_kind(drawn: GraphBuilder, graph: Element) -> None:
    """Refuse edges that never coexist, or that are different relations, as they make no path
    together."""
    edges = graph.findall(".//{*}edge")
    lives = {
        tuple((name, each.get(name)) for name in TIMES if name in each.attrib)
        for each in (*graph.iterfind(".//{*}node"), *edges)
    }
    if len(lives := lives - {()}) > 1:
        name = min(lives)[0][0]
        raise drawn.source.error(
            f"the graph changes over time, by `{name}`, and times are not read. Export one moment."
        )
    if len(kinds := {edge.get("kind", "") for edge in edges}) > 1:
        raise drawn.source.error(
            f"the edges are of different kinds: {listed(sorted(kinds))}. Export the one meant."
        )


def _add_gexf(drawn: GraphBuilder, root: Element, graph: Element) -> None:
    def values(element: Element, titles: Values) -> Values:
        given = [
            (titles.get(name := each.get("for", each.get("id", "")), name), each.get("value", ""))
            for each in element.iterfind("{*}attvalues/{*}attvalue")
        ]
        if len(dict(given)) < len(set(given)) and element.tag.endswith("edge"):
            raise drawn.source.error("the edges' values change over time. Export one moment.")
        own = {name: value for name, value in element.items() if name in ("label", "weight")}
        if (position := element.find("{*}position")) is not None:
            own |= {axis: position.get(axis, "") for axis in "xy"}
        return own | dict(given)

    of_nodes, of_edges = (
        graph.findall(f"{{*}}attributes[@class='{owner}']/{{*}}attribute")
        for owner in ("node", "edge")
    )
    node_titles, edge_titles = (
        {each.get("id", ""): each.get("title", "") for each in declared}
        for declared in (of_nodes, of_edges)
    )
    defaults = {a.get("title", ""): text for a in of_edges if (text := a.findtext("{*}default"))}
    _require_one_moment_and_kind(drawn, graph)
    edges = graph.findall(".//{*}edge")
    if any("weight" in edge.attrib for edge in edges):
        defaults["weight"] = "1"  # the format's own default
    for node in graph.iterfind(".//{*}node"):
        drawn.add_node(node.get("id"), values(node, node_titles))
    for number, edge in enumerate(edges, 1):
        own = defaults | values(edge, edge_titles)
        if "exact_weight" in own:  # as `export` writes what a double cannot hold
            own["weight"] = own.pop("exact_weight")
        way = _way(drawn, "type", edge.get("type", graph.get("defaultedgetype", "undirected")))
        drawn.add_edge(edge.get("source", ""), edge.get("target", ""), own, number, way)
