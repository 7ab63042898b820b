"""Org charts. As a problem, a chart is a graph whose edges join each person to their manager."""

from typing import Any

import numpy as np
import pandas as pd

from toolkit.files.headers import name_key
from toolkit.files.sheets import numbered, read_sheet
from toolkit.files.source import Source
from toolkit.model import Facts
from toolkit.model.looks import Member
from toolkit.problems.graph import edge_tables, formats
from toolkit.problems.graph.network import Links, Network
from toolkit.problems.org import columns
from toolkit.problems.org.chart import Chart
from toolkit.problems.org.ids import Ids, is_top_marker
from toolkit.problems.org.roster import Roster


def recognises(source: Source | pd.DataFrame, options: dict[str, Any]) -> bool:
    """By its header or, with none, as a column of ids whose top has no manager."""
    if isinstance(source, Source) and formats.reader_for(source):
        return False
    if options.keys() & {"id_column", "manager_column", "source_column"}:
        return "source_column" not in options
    sheet = read_sheet(source, columns.is_header, sheet=options.get("sheet"), rows=200)
    keys = sheet.keys or [name_key(cell) for cell in sheet.first_row]
    has_ends = edge_tables.names_ends(keys)
    if columns.is_header(keys) and (has_ends or ("parent" in keys and edge_tables.is_header(keys))):
        raise sheet.source.error(
            "this could be a chart or a graph. Give --kind org or --kind graph."
        )
    has_manager = any(map(columns.MANAGER.fullmatch, keys))
    if has_manager or sheet.width < 2 or edge_tables.is_header(keys):
        return has_manager and not has_ends
    cells = read_sheet(source, columns.is_header, sheet=options.get("sheet")).cells
    if cells[0].nunique() < 0.7 * len(cells):
        return False
    marked = is_top_marker(cells[1])
    # 0 and x could as well be nodes; read as a graph, such a tree has the same paths.
    tops = set(cells[1][marked].str.lower()) - {"0", "x"}
    known = (Ids(numbered(cells[0])[1]).find(cells[1]) >= 0).sum()
    return "-1" in tops or (bool(tops) and 2 * known >= (~marked).sum())


def read(
    source: Any,
    *,
    start: object = None,
    goal: object = None,
    id_column: str | None = None,
    manager_column: str | None = None,
    label_column: str | None = None,
    sheet: str | None = None,
) -> "Organisation":
    roster = Roster(source, id_column=id_column, manager_column=manager_column, sheet=sheet)
    chart = Chart.of(roster)
    labels = list(chart.ids.names)
    if label_column is not None:
        cells = roster.sheet.cells[roster.sheet.column(label_column, "--label-column")]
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
