"""GraphML, with yEd's labels and arrows, and GEXF."""

import re
from xml.etree.ElementTree import Element

from toolkit.files.markup import parse_xml
from toolkit.files.source import Source
from toolkit.problems.graph.edges import BOTH, FORWARD, Drawn, Values, way_of_arrows

EDGE_SYNTAX = ("id", "source", "target", "directed", "sourceport", "targetport")
NO_GRAPH = "this is neither GraphML nor GEXF. If it is a table, save it as xlsx or CSV."


def read_xml(source: Source) -> Drawn:
    if re.search("(?i)<(html|table)", source.text[:200]):
        raise source.error("this is a web page. If it holds a table, save that as xlsx or CSV.")
    root = parse_xml(source)
    if (name := root.tag.rpartition("}")[2]) not in ("graphml", "gexf"):
        raise source.error(NO_GRAPH)
    graphs = root.findall("{*}graph")
    if len(graphs) != 1 or root.find(".//{*}hyperedge") is not None:
        raise source.error("expected one <graph> and no hyperedge. Export it so.")
    drawn = Drawn(source, unit="edge")
    (_add_graphml if name == "graphml" else _add_gexf)(drawn, root, graphs[0])
    return drawn


def _add_graphml(drawn: Drawn, root: Element, graph: Element) -> None:
    keys = {key.get("id"): key for key in root.findall("{*}key")}
    names = {id: key.get("attr.name", id or "") for id, key in keys.items()}
    defaults = {
        names[id]: default
        for id, key in keys.items()
        if key.get("for", "all") in ("edge", "all") and (default := key.findtext("{*}default"))
    }

    def values(element: Element, drawn_label: str) -> Values:
        data = element.iterfind("{*}data")
        own = {names.get(each.get("key"), each.get("key", "")): each.text or "" for each in data}
        labels = (label.text or "" for label in element.iterfind(f"{{*}}data//{{*}}{drawn_label}"))
        label = next(filter(str.strip, labels), None)
        return own if label is None else {"label": " ".join(label.split())} | own

    # A graph within a node has a direction of its own.
    graphs = [(graph, "undirected")]
    for graph, inherited in graphs:
        usual = graph.get("edgedefault", inherited).lower()
        for node in graph.iterfind("{*}node"):
            drawn.add_node(node.get("id"), values(node, "NodeLabel"))
        for edge in graph.iterfind("{*}edge"):
            directed = edge.get("directed", str(usual == "directed")).lower() in ("true", "1")
            ends = edge.get("source", ""), edge.get("target", "")
            way = _way_of_arrows(edge) or (FORWARD if directed else BOTH)
            own = {name: value for name, value in edge.items() if name not in EDGE_SYNTAX}
            drawn.add_edge(
                *ends, defaults | own | values(edge, "EdgeLabel"), len(drawn.ends) + 1, way
            )
        graphs += ((inner, usual) for inner in graph.iterfind("*/{*}graph"))


def _way_of_arrows(edge: Element) -> int | None:
    if (arrows := edge.find("{*}data//{*}Arrows")) is None:
        return None
    return way_of_arrows(arrows.get("source", "none"), arrows.get("target", "none"))


def _add_gexf(drawn: Drawn, root: Element, graph: Element) -> None:
    def values(element: Element, titles: Values) -> Values:
        given = [
            (titles.get(name := each.get("for", each.get("id", "")), name), each.get("value", ""))
            for each in element.iterfind("{*}attvalues/{*}attvalue")
        ]
        if len(dict(given)) < len(set(given)) and element.tag.endswith("edge"):
            raise drawn.source.error("the edges' values change over time. Export one moment.")
        own = {name: value for name, value in element.items() if name in ("label", "weight")}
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
    edges = graph.findall(".//{*}edge")
    if any("weight" in edge.attrib for edge in edges):
        defaults["weight"] = "1"  # the format's own default
    for node in graph.iterfind(".//{*}node"):
        drawn.add_node(node.get("id"), values(node, node_titles))
    for number, edge in enumerate(edges, 1):
        own = defaults | values(edge, edge_titles)
        if "exact_weight" in own:  # as `export` writes what a double cannot hold
            own["weight"] = own.pop("exact_weight")
        way = FORWARD if edge.get("type", graph.get("defaultedgetype")) == "directed" else BOTH
        drawn.add_edge(edge.get("source", ""), edge.get("target", ""), own, number, way)
