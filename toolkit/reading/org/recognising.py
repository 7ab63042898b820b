"""Tells an org chart from a network's table of edges."""

import numpy as np
import pandas as pd

from toolkit.reading.kind import Confidence
from toolkit.reading.network.dialects import GENERAL, dialect_of
from toolkit.reading.network.formats import edge_tables
from toolkit.reading.network.recognising import reader_for
from toolkit.reading.option_types import OptionValues
from toolkit.reading.org import titles
from toolkit.reading.org.matching import TOP, ColumnMatch
from toolkit.reading.source import Source
from toolkit.reading.tables.ends import paired_end_columns
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet, sample_of
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts
from toolkit.reading.tables.values.names import normalize_names


def confidence_in(source: Source | pd.DataFrame, options: OptionValues) -> Confidence:
    """Recognise a chart by its header or, with none, by a column of ids whose managers are among
    them."""
    if isinstance(source, Source) and reader_for(source):
        return Confidence.NONE
    form = TableForm(lambda names: titles.is_header(names) or edge_tables.is_header(names))
    if (sheet := sample_of(source, form.is_header, options)) is None:
        return Confidence.NONE
    names = sheet.header or sheet.first_row
    keys = keys_of(names)
    if dialect_of(names) is not GENERAL:
        return Confidence.NONE
    # Titles such as `source` and `target` name the ends of an edge. A header that suits both a
    # chart and a network is only likely to be a chart.
    has_edge_ends, is_chart = bool(paired_end_columns(keys)), titles.is_header(names)
    has_manager = any(map(titles.MANAGER.matches, keys))
    is_edge_header = edge_tables.is_header(names)
    could_be_edges = is_edge_header and ("parent" in keys or not has_manager)
    if is_chart and (has_edge_ends or could_be_edges):
        return Confidence.LIKELY
    if is_chart or has_manager:
        return Confidence.certain_if(not has_edge_ends)
    if sheet.width < 2 or is_edge_header:
        return Confidence.NONE
    return _confidence_without_header(
        read_sheet(source, form, sheet=options.get("sheet"), separator=options.get("separator"))
    )


def _confidence_without_header(sheet: Sheet) -> Confidence:
    """Return how surely a table with no known header is a chart of ids and then managers, in its
    first two columns. The ids must be mostly distinct, and some row must be a top: one whose
    manager is a marker such as `-1` or a blank."""
    match = ColumnMatch(sheet, (0,), 1)
    tops = match.managers == TOP
    # 0 and x could as well be nodes; read as a graph, such a tree has the same paths.
    top_markers = set(normalize_names(sheet.cells[1][tops])) - {"0", "x"}
    # Someone reports to a top, or else every manager is among the ids.
    hangs_together = np.isin(match.managers, match.posts[tops]).any() or not match.unknown_count
    has_ids = (match.posts >= 0).all() and match.has_distinct_ids
    if not (top_markers and has_ids and (hangs_together or "-1" in top_markers)):
        return Confidence.NONE
    if sheet.width > 2:
        has_costs = "" not in top_markers and holds_amounts(sheet, 2)
        if has_costs or (match.ids.find(sheet.cells[2][sheet.cells[2] != ""]) >= 0).all():
            return Confidence.LIKELY  # the third column could hold costs, or more neighbours
    return Confidence.certain_if(match.fits or "-1" in top_markers or not match.unknown_count)
