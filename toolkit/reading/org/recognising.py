"""Whether a table is a chart, and no graph."""

from typing import Any

import numpy as np
import pandas as pd

from toolkit.reading.kind import Confidence
from toolkit.reading.network.dialects import GENERAL, dialect_of
from toolkit.reading.network.formats import edge_tables
from toolkit.reading.network.recognising import reader_for
from toolkit.reading.option_types import OptionValues
from toolkit.reading.org import titles
from toolkit.reading.org.matching import TOP, Match
from toolkit.reading.source import Source
from toolkit.reading.tables.ends import twin_ends
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet, sample_of
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import holds_amounts
from toolkit.reading.tables.values.names import loosely


def confidence_in(source: Source | pd.DataFrame, options: OptionValues) -> Confidence:
    """Recognise a chart by its header or, with none, by a column of ids whose managers are among
    them."""
    if isinstance(source, Source) and reader_for(source):
        return Confidence.NONE
    form = TableForm(lambda names: titles.is_header(names) or edge_tables.is_header(names))
    reading: dict[str, Any] = {name: options.get(name) for name in ("sheet", "separator")}
    if (sheet := sample_of(source, form.is_header, options)) is None:
        return Confidence.NONE
    names = sheet.header or sheet.first_row
    keys = keys_of(names)
    if dialect_of(names) is not GENERAL:
        return Confidence.NONE
    has_ends, is_chart = bool(twin_ends(keys)), titles.is_header(names)
    names_a_manager = "parent" not in keys and any(map(titles.MANAGER.matches, keys))
    if is_chart and (has_ends or (edge_tables.is_header(names) and not names_a_manager)):
        return Confidence.LIKELY
    if is_chart or any(map(titles.MANAGER.matches, keys)):
        return Confidence.certain_if(not has_ends)
    is_bare = sheet.width > 1 and not edge_tables.is_header(names)
    return (
        _confidence_without_header(read_sheet(source, form, **reading))
        if is_bare
        else Confidence.NONE
    )


def _confidence_without_header(sheet: Sheet) -> Confidence:
    match = Match(sheet, (0,), 1)
    tops = match.managers == TOP
    # 0 and x could as well be nodes; read as a graph, such a tree has the same paths.
    markers = set(loosely(sheet.cells[1][tops])) - {"0", "x"}
    leads = np.isin(match.managers, match.posts[tops]).any() or not match.unknown
    has_ids = (match.posts >= 0).all() and match.has_an_id_each
    if not (markers and has_ids and (leads or "-1" in markers)):
        return Confidence.NONE
    if sheet.width > 2:
        has_costs = "" not in markers and holds_amounts(sheet, 2)
        if has_costs or (match.ids.find(sheet.cells[2][sheet.cells[2] != ""]) >= 0).all():
            return Confidence.LIKELY  # the third column could hold costs, or more neighbours
    return Confidence.certain_if(match.fits or "-1" in markers or not match.unknown)
