"""Org charts. As a problem, a chart is a graph whose edges join each person to their manager."""

from typing import Any

import numpy as np
import pandas as pd

from toolkit.files.headers import keys_of
from toolkit.files.sheet import Sheet
from toolkit.files.sheets import read_sheet
from toolkit.files.source import Source
from toolkit.files.spelling import loosely
from toolkit.model import Facts
from toolkit.model.looks import Member
from toolkit.problems.graph import edge_tables, formats
from toolkit.problems.graph.costs import holds_numbers
from toolkit.problems.graph.network import Links, Network
from toolkit.problems.org import columns
from toolkit.problems.org.chart import Chart
from toolkit.problems.org.matching import TOP, Match
from toolkit.problems.org.roster import Roster

CHART_OR_GRAPH = "this could be a chart or a graph. Give --kind org or --kind graph."
OF_A_GRAPH = {"source_column", "weight", "directed", "undirected", "layout", "node_names"}


def recognises(source: Source | pd.DataFrame, options: dict[str, Any]) -> bool:
    """By its header or, with none, as a column of ids whose managers are among them."""
    if options.keys() & {"id_column", "manager_column"}:
        return True
    if options.keys() & OF_A_GRAPH or (isinstance(source, Source) and formats.reader_for(source)):
        return False

    def read_table(rows: int | None) -> Sheet:
        return read_sheet(
            source,
            lambda names: columns.is_header(names) or edge_tables.is_header(names),
            sheet=options.get("sheet"),
            separator=options.get("separator"),
            rows=rows,
        )

    sheet = read_table(200)
    names = sheet.header or sheet.first_row
    keys = keys_of(names)
    has_ends, is_chart = edge_tables.names_ends(keys), columns.is_header(names)
    if is_chart and (has_ends or ("parent" in keys and edge_tables.is_header(names))):
        raise sheet.source.error(CHART_OR_GRAPH)
    if is_chart or any(map(columns.MANAGER.fullmatch, keys)):
        return not has_ends
    return sheet.width > 1 and not edge_tables.is_header(names) and _is_bare_chart(read_table(None))


def _is_bare_chart(sheet: Sheet) -> bool:
    match = Match(sheet, (0,), 1)
    tops = match.managers == TOP
    # 0 and x could as well be nodes; read as a graph, such a tree has the same paths.
    markers = set(loosely(sheet.cells[1][tops])) - {"0", "x"}
    leads = np.isin(match.managers, match.posts[tops]).any() or not match.unknown
    if not (
        markers and (match.posts >= 0).all() and match.has_an_id_each and (leads or "-1" in markers)
    ):
        return False
    has_costs = sheet.width > 2 and "" not in markers and holds_numbers(sheet, 2)
    has_neighbours = (
        sheet.width > 2 and (match.ids.find(sheet.cells[2][sheet.cells[2] != ""]) >= 0).all()
    )
    if has_costs or has_neighbours:
        raise sheet.source.error(CHART_OR_GRAPH)
    return match.fits or "-1" in markers or not match.unknown


def read(
    source: Any,
    *,
    start: object = None,
    goal: object = None,
    id_column: str | None = None,
    manager_column: str | None = None,
    label_column: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
) -> "Organisation":
    roster = Roster(
        source, id_column=id_column, manager_column=manager_column, sheet=sheet, separator=separator
    )
    chart = Chart.of(roster)
    labels = list(chart.ids.names)
    if label_column is not None:
        cells = roster.sheet.needed(roster.sheet.column(label_column, "--label-column"))
        for post, label in zip(roster.posts[::-1].tolist(), cells.tolist()[::-1], strict=True):
            if post >= 0 and label:
                labels[post] = label
    ends = (None if person is None else chart.find(person) for person in (start, goal))
    return Organisation(chart, labels, *ends)


class Organisation(Network):
    kind = "org"

    def __init__(
        self, chart: Chart, labels: list[str], start: int | None, goal: int | None
    ) -> None:
        reports = np.flatnonzero(chart.parents >= 0)
        super().__init__(Links(chart.ids.names, reports, chart.parents[reports]), start, goal)
        self.chart, self.labels = chart, labels

    def assumptions(self) -> Facts:
        return self.chart.assumptions()

    def look(self, state: str) -> Member:
        return Member(self.chart.find(state), self.chart.parents, self.labels)
