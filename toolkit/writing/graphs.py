"""A networkx graph as GraphML, GEXF, DOT or an edge CSV. No number is rounded."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import networkx as nx
from networkx.readwrite.gexf import GEXFWriter

from toolkit.files import FileName, atomic_write
from toolkit.results.cells import cell_text, xml_text
from toolkit.results.table import Table
from toolkit.type_names import CellValue
from toolkit.wording import digits
from toolkit.writing.tables import write_table

GRAPH_ENDINGS = (".graphml", ".gexf", ".dot", ".gv", ".csv")


def write_graph(graph: "nx.DiGraph[str]", file: FileName, suffix: str) -> None:
    """Write a graph in the format that `suffix` names. This may alter the graph's attributes."""
    if suffix == ".csv":
        write_table(_edge_table(graph), file)
        return
    _make_portable(graph)
    writers: dict[str, Callable[[nx.DiGraph[str], Path], None]] = {
        ".graphml": nx.write_graphml,
        ".gexf": _write_gexf,
    }
    with atomic_write(file) as draft:
        writers.get(suffix, _write_dot)(graph, draft)


def _edge_table(graph: "nx.DiGraph[str]") -> Table:
    """Return a row for each edge: its ends, its attributes, and the `distance` of each end."""
    records = [
        {"source": tail, "target": head, **edge, "type": "Directed"}
        | {"source_distance": graph.nodes[tail].get("distance")}
        | {"target_distance": graph.nodes[head].get("distance")}
        for tail, head, edge in graph.edges(data=True)
    ]
    return Table.of(records, ("source", "target", "move", "weight"))


def _make_portable(graph: "nx.DiGraph[str]") -> None:
    """Convert the attributes, in place, to types that graph files hold exactly. The distances
    become all integers, all floats or, if neither is exact, all text; and so do the weights.
    Counts of paths are always text."""
    graph.graph = {name: xml_text(cell_text(value)) for name, value in graph.graph.items()}
    nodes = [node for _, node in graph.nodes(data=True)]
    edges = [edge for _, _, edge in graph.edges(data=True)]
    for items, name in ((nodes, "distance"), (edges, "weight")):
        numbers = {item[name] for item in items if name in item}
        convert: Callable[[CellValue], object] = cell_text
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


def _fits_double(number: int | float | Decimal | Fraction) -> bool:
    """Return whether a number reads the same after conversion to a float, as 0.1 does and 2**53
    + 1 does not."""
    if isinstance(number, Fraction):
        return False
    written = str(number)
    return Decimal(str(float(written))) == Decimal(written)


def _write_gexf(graph: "nx.DiGraph[str]", path: Path) -> None:
    """Write GEXF. It holds a weight as a double, so one that is text is also kept as
    `exact_weight`."""
    for _, _, edge in graph.edges(data=True):
        edge["label"] = edge["move"]
        if isinstance(edge["weight"], str):
            edge["exact_weight"], edge["weight"] = edge["weight"], float(Fraction(edge["weight"]))
    writer = GEXFWriter(graph)
    del writer.graph_element.attrib["name"]  # which the schema forbids
    with path.open("wb") as stream:
        writer.write(stream)


def _write_dot(graph: "nx.DiGraph[str]", path: Path) -> None:
    """Write Graphviz's DOT, with every name and value quoted. An edge is labelled with its move."""

    def quoted(value: object) -> str:
        text = cell_text(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        return f'"{text}"'

    def attributes(values: dict[str, object]) -> str:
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
