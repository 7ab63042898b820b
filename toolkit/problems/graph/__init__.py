"""Graphs that people already have: tables, graph files and graph objects.

The readers need pandas, which is slow to import, so only the options stand here.
"""

from typing import Annotated, Any

from toolkit.files.source import Source
from toolkit.model import Problem
from toolkit.problems.kinds import LOOSELY
from toolkit.problems.options import (
    DecimalMark,
    Goals,
    LabelColumn,
    Separator,
    SheetName,
    Start,
    reading,
)

ENDINGS = (".graphml", ".gexf", ".gml", ".gr", ".adjlist", ".edgelist", ".net", ".dot", ".tgf")
READS_TABLES = True


def recognises(source: Source, options: dict[str, Any]) -> float:
    from toolkit.problems.graph.reading import fit_of

    return fit_of(source, options)


def recognises_object(source: Any, options: dict[str, Any]) -> float:
    return LOOSELY if hasattr(source, "columns") else hasattr(source, "is_directed")


def read(
    source: Any,
    *,
    start: Start = None,
    goals: Goals = (),
    weight: Annotated[str | None, reading("The column of costs, or none.", "NAME")] = None,
    directed: Annotated[bool, reading("An edge table's rows go one way.")] = False,
    undirected: Annotated[bool, reading("Every edge goes both ways.")] = False,
    source_column: Annotated[str | None, reading("An edge's first end.", "NAME", True)] = None,
    target_column: Annotated[str | None, reading("An edge's second end.", "NAME", True)] = None,
    layout: Annotated[str | None, reading("Rows are edges, lists or matrix.", "NAME", True)] = None,
    node_names: Annotated[str | None, reading("exact, or loose: 2 is 2.0.", "HOW")] = None,
    label_column: LabelColumn = None,
    decimal: DecimalMark = None,
    sheet: SheetName = None,
    separator: Separator = None,
) -> Problem[str]:
    from toolkit.problems.graph.network import Network, find_node
    from toolkit.problems.graph.reading import TableOptions, read_edges, settled_links

    table = TableOptions(source_column, target_column, layout, node_names, sheet, separator)
    edges = read_edges(source, table, weight, label_column)
    links = settled_links(edges, weight, directed, undirected, decimal)
    name = edges.sheet.source.name
    first = None if start is None else find_node(links, start, name, "start")
    return Network(links, first, [find_node(links, goal, name, "goal") for goal in goals])
