"""Picks the reader for a graph file that is no table, by its ending or its first lines.

The libraries' own readers turn costs into doubles, so these keep the values as text.
"""

import re
from collections.abc import Callable

from toolkit.reading.network.edges import GraphBuilder
from toolkit.reading.network.formats import adjacency_lists, json_graphs
from toolkit.reading.network.formats.dimacs_pajek import read_dimacs, read_pajek
from toolkit.reading.network.formats.gml import read_gml
from toolkit.reading.network.formats.tntp import read_tntp
from toolkit.reading.network.formats.xml_graphs import read_xml
from toolkit.reading.source import Source
from toolkit.reading.tables.formats import records

Reader = Callable[[Source], GraphBuilder]

BY_ENDING_ONLY = "(?!)"  # a pattern that matches no text


def _unsupported_format(name: str, remedy: str) -> Reader:
    """Return a reader that only raises an error, for a format that is recognised but not read."""

    def refuse(source: Source) -> GraphBuilder:
        raise source.error(f"{name} is not read. {remedy}, or give an edge table.")

    return refuse


# Each reader, with the endings of its files and what their text shows.
FORMATS: list[tuple[Reader, tuple[str, ...], str]] = [
    (read_xml, (".graphml", ".gexf", ".xml"), r"\A\s*<(\?xml|graphml|gexf|html|table|!)"),
    (read_gml, (".gml",), r"^[ \t]*graph\s*\[\s*[a-z#\]](?![^\]]*=)"),
    (
        _unsupported_format("Trivial Graph Format", "Save it as GraphML"),
        (".tgf",),
        r"\A(\d+ [a-z].*\n)+#\n\d+ \d+",
    ),
    (_unsupported_format("LGL", "Write it as GraphML with igraph"), (".lgl",), BY_ENDING_ONLY),
    (
        _unsupported_format("Graphviz's DOT", "Convert it with `gv2gml`"),
        (".dot", ".gv"),
        r'^[ \t]*(strict )?(di)?graph\s*("[^"]*"|\w*)\s*\{',
    ),
    (read_tntp, (".tntp",), r"^\s*<NUMBER OF (ZONES|NODES|LINKS)>"),
    (read_dimacs, (".gr",), r"^[ \t]*p\s+sp\s+\d+\s+\d+"),
    (read_pajek, (), r"^[ \t]*\*vertices\s+\d"),
    (adjacency_lists.read_with_attributes, (), r"^\S+[ \t,]\S+[ \t,]\{('.*)?\}$"),
    (adjacency_lists.read_adjacency, (".adjlist",), adjacency_lists.WITH_COLONS),
]


def reader_for(source: Source) -> Reader | None:
    """Return the function that reads this graph file, or None if it is in none of these formats,
    as a table is. JSON is tested first, then the file's ending, and then its opening text."""
    if not source.is_text:
        return None
    if records.is_json(source):
        return json_graphs.read_json if json_graphs.is_graph_json(source) else None
    by_ending = (reader for reader, endings, _ in FORMATS if source.suffix in endings)
    opening = source.text[:20_000]
    by_text = (reader for reader, _, pattern in FORMATS if re.search(pattern, opening, re.I | re.M))
    reader = next(by_ending, None) or next(by_text, None)
    return reader or (
        adjacency_lists.read_with_costs if adjacency_lists.has_costs(source) else None
    )
