"""GraphML, GML, DIMACS and graph objects, each as its nodes and a table of its edges.

The libraries' own readers turn costs into doubles, so the values are taken as text here.
"""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import igraph
import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from toolkit.errors import InputError
from toolkit.files.cells import cell_text
from toolkit.files.sheets import Sheet
from toolkit.files.source import Source
from toolkit.model import MAX_STATES


@dataclass
class Drawn:
    """A graph that has its own direction. Nodes map their id to their label, if they have one."""

    source: Source
    directed: bool
    unit: str = "line"
    nodes: dict[str, str | None] = field(default_factory=dict)
    ends: list[tuple[str, str]] = field(default_factory=list)
    values: list[dict[str, str]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    named_by_label: bool = False

    def add_edge(self, tail: str, head: str, values: dict[str, str], place: int) -> None:
        self.ends.append((tail, head))
        self.values.append(values)
        self.places.append(place)

    def sheet(self) -> Sheet:
        """The edges' attributes."""
        header = list(dict.fromkeys(name for values in self.values for name in values))
        columns = {
            at: pd.array([values.get(name, "").strip() for values in self.values], dtype="str")
            for at, name in enumerate(header)
        }
        return Sheet(self.source, header, pd.DataFrame(columns, self.places), unit=self.unit)


def reader_for(source: Source) -> Callable[[Source], Drawn] | None:
    if source.is_workbook:
        return None
    opening = source.text[:20_000]
    if source.suffix in (".graphml", ".xml") or re.match(r"\s*<(\?xml|graphml|!)", opening):
        return read_graphml
    if source.suffix == ".gml" or re.search(r"(?im)^[ \t]*graph\s*\[\s*[a-z#\]]", opening):
        return read_gml
    if source.suffix == ".gr" or re.search(r"(?im)^[ \t]*p\s+sp\s+\d+\s+\d+", opening):
        return read_dimacs
    return None


def read_graphml(source: Source) -> Drawn:
    try:
        root = ElementTree.fromstring(source.text.lstrip())
    except ParseError as error:
        raise source.error(f"this is not well-formed XML: {error}. Export it again.") from None
    except DefusedXmlException:
        raise source.error("XML entities are not read. Remove the <!ENTITY> lines.") from None
    graphs = root.findall("{*}graph")
    if len(graphs) != 1 or root.find(".//{*}hyperedge") is not None or "graphml" not in root.tag:
        raise source.error("expected GraphML with one <graph> and no hyperedge. Export it so.")
    keys = {key.get("id"): key for key in root.findall("{*}key")}
    names = {id: key.get("attr.name", id or "") for id, key in keys.items()}
    defaults = {
        names[id]: default
        for id, key in keys.items()
        if key.get("for", "all") in ("edge", "all") and (default := key.findtext("{*}default"))
    }

    def values(element: Element) -> dict[str, str]:
        data = element.iterfind("{*}data")
        return {names.get(each.get("key"), each.get("key", "")): each.text or "" for each in data}

    usual = graphs[0].get("edgedefault", "undirected").lower() == "directed"
    edges = graphs[0].findall(".//{*}edge")
    one_way = [edge.get("directed", str(usual)).lower() in ("true", "1") for edge in edges]
    drawn = Drawn(source, any(one_way) if edges else usual, unit="edge")
    for node in graphs[0].iterfind(".//{*}node"):
        own = {name.lower(): value for name, value in values(node).items()}
        drawn.nodes[node.get("id", "")] = own.get("label") or own.get("name")
    for number, (edge, directed) in enumerate(zip(edges, one_way, strict=True), 1):
        ends = edge.get("source", ""), edge.get("target", "")
        for tail, head in (ends, ends[::-1]) if drawn.directed and not directed else (ends,):
            drawn.add_edge(tail, head, defaults | values(edge), number)
    return drawn


def read_gml(source: Source) -> Drawn:
    drawn = Drawn(source, directed=False, named_by_label=True)
    for path, values, line in _gml_blocks(source):
        if path == ["graph"]:
            drawn.directed = values.get("directed") == "1"
        elif path == ["graph", "node"]:
            if not values.get("id") or values["id"] in drawn.nodes:
                raise source.error("this node's id is missing or taken. Give it its own.", line)
            drawn.nodes[values["id"]] = values.get("label") or values.get("name")
        elif path == ["graph", "edge"]:
            drawn.add_edge(values.pop("source", ""), values.pop("target", ""), values, line)
    return drawn


def _gml_blocks(source: Source) -> Iterator[tuple[list[str], dict[str, str], int]]:
    """Each `key [ ... ]` as it closes: the keys that lead to it, its plain values, its line."""
    blocks: list[tuple[str, dict[str, str], int]] = [("", {}, 1)]
    key, line = None, 1
    for token in re.findall(r'"[^"]*"|#.*|[\[\]\n"]|[^\s\[\]"]+', source.text):
        if token == "\n" or token[0] == "#":
            pass
        elif key is None and token == "]" and len(blocks) > 1:
            yield [name for name, _, _ in blocks[1:4]], *blocks.pop()[1:]
        elif key is None and token[0].isalpha():
            key = token.lower()
        elif key is None or token in ("]", '"'):
            raise source.error(f"GML has no place for {token[:20]!r} here. Correct it.", line)
        elif token == "[":
            blocks.append((key, {}, line))
            key = None
        else:
            blocks[-1][1][key], key = html.unescape(token.strip('"')), None
        line += token.count("\n")
    if len(blocks) > 1:
        raise source.error("this [ is never closed. Add its ].", blocks[-1][2])


def read_dimacs(source: Source) -> Drawn:
    drawn, arcs = Drawn(source, directed=True), None
    for line, text in enumerate(source.text.lower().split("\n"), 1):
        match text.split():
            case ["a", tail, head, cost] if arcs is not None:
                drawn.add_edge(tail, head, {"weight": cost}, line)
            case ["p", "sp", nodes, count] if re.fullmatch("[0-9]{1,16}", nodes + count):
                if int(nodes) > max(MAX_STATES, len(source.data)):
                    raise source.error(f"{nodes} nodes are too many. Correct the number.", line)
                drawn.nodes, arcs = dict.fromkeys(map(str, range(1, int(nodes) + 1))), int(count)
            case [first, *_] if not first.startswith("c"):
                expected = "p sp NODES ARCS" if arcs is None else "a FROM TO COST"
                raise source.error(f"expected `{expected}`, or a comment after `c`.", line)
    if arcs is not None and arcs != len(drawn.ends):
        raise source.error(
            f"the `p` line promises {arcs} arcs, and the file has {len(drawn.ends)}. "
            "Get the whole file, or correct that line."
        )
    return drawn


def from_object(graph: Any) -> Drawn:
    """A networkx or igraph graph. Nodes are known by their text."""
    source = Source(type(graph).__name__, b"")
    if isinstance(graph, igraph.Graph):
        nodes = graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount())
        edges = ((nodes[edge.source], nodes[edge.target], edge.attributes()) for edge in graph.es)
    elif hasattr(graph, "adj") and hasattr(graph, "is_directed"):
        nodes, edges = graph.nodes, graph.edges(data=True)
    else:
        raise InputError(f"cannot load a {source.name}. Give a file, a graph or a DataFrame.")
    drawn = Drawn(source, graph.is_directed(), "edge", dict.fromkeys(map(str, nodes)))
    if len(drawn.nodes) < len(nodes):
        raise source.error("two nodes have the same name as text. Give each its own.")
    for number, (tail, head, values) in enumerate(edges, 1):
        text = {str(name): cell_text(value) for name, value in values.items()}
        drawn.add_edge(str(tail), str(head), text, number)
    return drawn
