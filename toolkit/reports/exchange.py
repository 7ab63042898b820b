"""A problem's graph for other tools: networkx, GraphML, GEXF, DOT or an edge CSV."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import networkx as nx
from networkx.readwrite.gexf import GEXFWriter

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.files.cells import cell_text, xml_text
from toolkit.files.columns import PATHS_THROUGH
from toolkit.files.output import ending, whole_file
from toolkit.files.source import FileName
from toolkit.files.table import Table
from toolkit.files.writers import write_table
from toolkit.model import Cost, Facts, Problem, ProblemGraph
from toolkit.wording import digits

ENDINGS = (".graphml", ".gexf", ".dot", ".gv", ".csv")


class Described(NamedTuple):
    """A graph in the terms that networkx and igraph share. Nodes are known by their `label`."""

    attributes: Facts
    nodes: list[Facts]
    edges: list[tuple[str, str, Facts]]
    cells: list[object]  # what stands for each node in a table: a name, or the user's own object


def to_networkx(problem: Problem, shortest: bool, own_nodes: bool = False) -> "nx.DiGraph[Any]":
    """Return the graph for networkx. With `own_nodes`, the nodes are the user's objects where each
    state has one of its own."""
    attributes, nodes, edges, cells = _described(problem, shortest)
    is_simple = len({edge[:2] for edge in edges}) == len(edges)
    result: nx.DiGraph[Any] = nx.DiGraph() if is_simple else nx.MultiDiGraph()
    result.graph |= attributes
    labels = [node["label"] for node in nodes]
    keys = dict(
        zip(labels, cells if own_nodes and len({*cells}) == len(cells) else labels, strict=True)
    )
    result.add_nodes_from((keys[node["label"]], node) for node in nodes)
    result.add_edges_from((keys[tail], keys[head], move) for tail, head, move in edges)
    return result


def to_igraph(problem: Problem, shortest: bool) -> igraph.Graph:
    attributes, nodes, edges, cells = _described(problem, shortest)
    numbers = {node["label"]: number for number, node in enumerate(nodes)}
    return igraph.Graph(
        len(nodes),
        [(numbers[tail], numbers[head]) for tail, head, _ in edges],
        directed=True,
        graph_attrs=attributes,
        vertex_attrs={
            "name": cells if len({*cells}) == len(cells) else [*numbers],
            **_columns(nodes),
        },
        edge_attrs=_columns([move for _, _, move in edges]),
    )


def _columns(records: list[Facts]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {str(name): [record.get(name) for record in records] for name in names}


def _described(problem: Problem, shortest: bool) -> Described:
    paths: ShortestPaths | None
    if shortest:
        paths = shortest_paths(problem)
        graph = paths.graph
        vertices, edges = list(paths.through_vertices), list(paths.through_edges)
    else:
        graph = problem.whole_graph()
        paths = ShortestPaths(problem, graph) if problem.has_ends else None
        vertices, edges = list(range(graph.size)), list(range(len(graph.tails)))
    found = Described({"problem": Path(problem.name).name, **problem.assumptions()}, [], [], [])
    names, goals = _names(problem, graph, vertices), set(graph.goals.tolist())
    for done, (vertex, name) in enumerate(names.items()):
        progress.report("Collecting states", done, len(names))
        node = {"label": name, "is_start": vertex == graph.start, "is_goal": vertex in goals}
        if graph.start is not None and graph.distances[vertex] != inf:
            node["distance"] = graph.unit.length(int(graph.distances[vertex]))
        if paths is not None:
            node["paths_through"] = paths.through_vertices.get(vertex, 0)
        found.nodes.append(node)
        found.cells.append(problem.state_cell(graph.state(vertex)))
    for done, edge in enumerate(edges):
        progress.report("Collecting moves", done, len(edges))
        move: Facts = {"move": graph.labels[graph.moves.item(edge)]}
        move["weight"] = graph.unit.length(graph.edge_costs.item(edge))
        if paths is not None:
            move[PATHS_THROUGH] = paths.through_edges.get(edge, 0)
        found.edges.append((names[graph.tails.item(edge)], names[graph.heads.item(edge)], move))
    if paths is not None:
        found.attributes["path_count"] = paths.count
    return found


def _names(problem: Problem, graph: ProblemGraph, vertices: list[int]) -> dict[int, str]:
    """Return a name for each state. Two states may print alike, as 1 and "1" do; the second then
    gets its number."""
    named: dict[str, int] = {}
    for vertex in vertices:
        name = xml_text(problem.state_name(graph.state(vertex)))
        while name in named:
            name = f"{name} #{vertex}"
        named[name] = vertex
    return {vertex: name for name, vertex in named.items()}


def export(problem: Problem, file: FileName, *, shortest: bool = False) -> tuple[int, int]:
    """Write what `to_networkx` gives, in the format of the file's ending.

    Returns how many states and edges were written.
    """
    suffix = ending(file, ENDINGS)
    graph = to_networkx(problem, shortest)
    if suffix == ".csv":
        write_table(_edge_table(graph), file)
    else:
        _make_portable(graph)
        write = {".graphml": _write_graphml, ".gexf": _write_gexf}.get(suffix, _write_dot)
        with whole_file(file) as draft:
            write(graph, draft)
    return len(graph), graph.number_of_edges()


def _edge_table(graph: "nx.DiGraph[str]") -> Table:
    records = [
        {"source": tail, "target": head, **edge, "type": "Directed"}
        | {"source_distance": graph.nodes[tail].get("distance")}
        | {"target_distance": graph.nodes[head].get("distance")}
        for tail, head, edge in graph.edges(data=True)
    ]
    return Table.of(records, ("source", "target", "move", "weight"))


def _make_portable(graph: "nx.DiGraph[str]") -> None:
    """Give each attribute one type that holds it exactly: counts, and long numbers, as text."""
    graph.graph = {name: xml_text(cell_text(value)) for name, value in graph.graph.items()}
    nodes = [node for _, node in graph.nodes(data=True)]
    edges = [edge for _, _, edge in graph.edges(data=True)]
    for items, name in ((nodes, "distance"), (edges, "weight")):
        numbers = {item[name] for item in items if name in item}
        convert: Callable[[Any], object] = cell_text
        if all(isinstance(number, int) and number < 2**53 for number in numbers):
            convert = int
        elif all(_fits_double(number) for number in numbers):
            convert = float
        for item in items:
            if name in item:
                item[name] = convert(item[name])
            if "paths_through" in item:
                item["paths_through"] = digits(item["paths_through"])
            if "move" in item:
                item["move"] = xml_text(item["move"])


def _fits_double(number: Cost) -> bool:
    return not isinstance(number, Fraction) and Decimal(str(float(str(number)))) == Decimal(
        str(number)
    )


def _write_graphml(graph: "nx.DiGraph[str]", path: Path) -> None:
    nx.write_graphml(graph, path)


def _write_gexf(graph: "nx.DiGraph[str]", path: Path) -> None:
    """Write GEXF, which holds a weight as a double."""
    for _, _, edge in graph.edges(data=True):
        edge["label"] = edge["move"]
        if isinstance(edge["weight"], str):
            edge["exact_weight"], edge["weight"] = edge["weight"], float(Fraction(edge["weight"]))
    writer = GEXFWriter(graph)
    del writer.graph_element.attrib["name"]  # which the schema forbids
    with path.open("wb") as stream:
        writer.write(stream)


def _write_dot(graph: "nx.DiGraph[str]", path: Path) -> None:
    def quoted(value: object) -> str:
        text = cell_text(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        return f'"{text}"'

    def attributes(values: dict[str, Any]) -> str:
        return ", ".join(f"{name}={quoted(value)}" for name, value in values.items())

    with path.open("w", encoding="utf-8") as stream:
        stream.write(f"digraph {{\n  graph [{attributes(graph.graph)}];\n")
        for name, node in graph.nodes(data=True):
            stream.write(f"  {quoted(name)} [{attributes(node)}];\n")
        for tail, head, edge in graph.edges(data=True):
            # To Graphviz, `weight` is a whole number that pulls on the layout.
            edge["label"], edge["cost"] = edge["move"], edge.pop("weight")
            stream.write(f"  {quoted(tail)} -> {quoted(head)} [{attributes(edge)}];\n")
        stream.write("}\n")
