"""From any form of graph to its edges, a row for each."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.reading.kind import Confidence
from toolkit.reading.network.ambiguities import (
    ask_if_rows_could_be_lists,
    could_be_lists,
    merge_node_spellings,
)
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.exports import with_start_and_goals
from toolkit.reading.network.formats import edge_tables
from toolkit.reading.network.formats.adjacency_lists import read_adjacency
from toolkit.reading.network.formats.matrices import matrix_edges
from toolkit.reading.network.formats.object_tables import edges_of_object, with_nodes_of_frame
from toolkit.reading.network.formats.objects import GraphObject
from toolkit.reading.network.options import TableOptions
from toolkit.reading.network.recognising import reader_for
from toolkit.reading.option_types import OptionValues
from toolkit.reading.source import Source
from toolkit.reading.tables.reader import read_sheet, sample_of
from toolkit.reading.tables.sheet import Sheet

LAYOUTS = ("edges", "lists", "matrix")
# The rows of a level, which a table would pass over as comments.
WALLED_ROWS = re.compile(r"(?m)(^ *#(?!.*[A-Za-z]{3}).*# *$\n?){3}")


def recognise_graph_file(source: Source, options: OptionValues) -> Confidence:
    """Return how sure it is that a file holds a graph. A graph format is certain. A table of two
    or more columns is likely, unless it has no header and looks like prose or a maze's walls."""
    if reader_for(source):
        return Confidence.CERTAIN
    if (sheet := sample_of(source, edge_tables.is_header, options)) is None or sheet.width < 2:
        return Confidence.NONE
    if sheet.header is None and sheet.separator is not None:
        # Prose also has words between spaces, and a comma here and there.
        needed = sheet.cells if sheet.separator == " " else sheet.cells[[0, 1]]
        if (needed != "").all(axis=1).mean() <= 0.5 and not could_be_lists(sheet):
            return Confidence.NONE
        is_linked = sheet.cells[1].isin(sheet.cells[0]).any()
        if not is_linked and WALLED_ROWS.search(source.text[:20_000]):
            return Confidence.NONE
    return Confidence.LIKELY


def read_edges(
    source: object, table_options: TableOptions, weight: str | None, label: str | None
) -> EdgeTable:
    """Read an array, a list, a graph object, a graph file or a table as an `EdgeTable`. `weight`
    names the column of costs, and `label` the attribute that names the nodes."""
    # Arrays and lists become DataFrames.
    if (
        isinstance(source, np.ndarray)
        and table_options.layout in (None, "matrix")
        and _is_matrix(source)
    ):
        source, table_options = (
            _with_missing_as_infinite(source),
            table_options._replace(layout="matrix"),
        )
    if isinstance(source, list | tuple | np.ndarray):
        source = pd.DataFrame(list(source))
    if table_options.layout not in (None, *LAYOUTS):
        raise InputError(
            f"`layout=` is {table_options.layout!r}. Give one of {', '.join(LAYOUTS)}."
        )
    # A graph object.
    if not isinstance(source, Source | pd.DataFrame):
        graph = (
            source if isinstance(source, GraphObject) else GraphObject.from_graph(source, weight)
        )
        return _with_no_table_options(edges_of_object(graph, label), table_options)
    # A file in a graph format, or of adjacency lists.
    if isinstance(source, Source) and table_options.layout in (None, "lists"):
        reader = read_adjacency if table_options.layout else reader_for(source)
        if reader is not None:
            builder = reader(source)
            edges = with_start_and_goals(
                builder.build(label, table_options.decimal or "."), builder.nodes.values()
            )
            return _with_no_table_options(edges, table_options)
    # What remains is a table: a matrix, or a row for each edge.
    ends = table_options.source_column, table_options.target_column
    form = edge_tables.table_form(source, weight, *ends)
    table = read_sheet(
        source,
        form,
        sheet=table_options.sheet,
        separator=table_options.separator,
        decimal=table_options.decimal,
    )
    if label is not None:
        raise table.source.error("a table gives its nodes no attributes. Drop `label_column=`.")
    edges = _edges_by_layout(table, table_options.layout, weight, *ends)
    if isinstance(source, pd.DataFrame):
        edges = with_nodes_of_frame(edges, source)
    return merge_node_spellings(edges, table_options.node_names or edges.dialect.node_names)


def _is_matrix(array: Array) -> bool:
    """Return whether an array is an adjacency matrix, and not a row for each edge. It must be
    square. Up to 3 by 3 it could be either, so it must then be boolean, or have only 0, NaN or
    infinity on its diagonal."""
    if array.shape != (len(array),) * 2:
        return False
    diagonal = pd.Series(np.diag(np.ma.filled(array, 0)))
    return len(array) > 3 or array.dtype == bool or bool(diagonal.fillna(0).isin((0, np.inf)).all())


def _with_missing_as_infinite(matrix: Array) -> Array:
    """Turn NaN or a mask into infinity. Each marks a missing edge, and 0 is then a cost."""
    if np.ma.isMaskedArray(matrix):
        matrix = np.ma.filled(matrix.astype(float), np.inf)
    costs = np.array(matrix, int if matrix.dtype == bool else None)
    if costs.dtype.kind != "f":
        return costs
    costs[np.isnan(costs)] = np.inf
    np.fill_diagonal(costs, 0)
    return costs


def _with_no_table_options(edges: EdgeTable, table_options: TableOptions) -> EdgeTable:
    """Return the edges unchanged, but refuse an option such as `sheet=` that only a table has."""
    for option, value in table_options._asdict().items():
        if value and option not in ("layout", "decimal"):
            raise edges.sheet.source.error(f"`{option}=` applies only to a table. Leave it out.")
    return edges


def _edges_by_layout(
    table: Sheet,
    layout: str | None,
    weight: str | None,
    source_column: str | None,
    target_column: str | None,
) -> EdgeTable:
    """Read a table as an adjacency matrix if it is one, and else as a row for each edge. The
    user's `layout`, if given, decides which."""
    may_be_matrix = layout != "edges" and source_column is None
    if may_be_matrix and (matrix := matrix_edges(table, is_declared=layout == "matrix")):
        return replace(matrix, choices=matrix.choices | Choices(options={"layout": "matrix"}))
    if layout == "matrix":
        raise table.source.error(
            "this is no matrix. Give it as many rows as columns, and the same names for both."
        )
    if not (layout or source_column or weight or edge_tables.is_header(table.header or [])):
        ask_if_rows_could_be_lists(table)
    return edge_tables.table_edges(table, weight, source_column, target_column)
