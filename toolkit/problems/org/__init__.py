"""Org charts. As a problem, a chart is a graph whose edges join each person to their manager."""

from typing import Any

import numpy as np
import pandas as pd

from toolkit.files.headers import name_key
from toolkit.files.sheets import read_sheet
from toolkit.files.source import Source
from toolkit.model import Facts
from toolkit.model.looks import Member
from toolkit.problems.graph import edge_tables, formats
from toolkit.problems.graph.network import Links, Network
from toolkit.problems.org import columns
from toolkit.problems.org.chart import Chart
from toolkit.problems.org.ids import is_top_marker
from toolkit.problems.org.roster import Roster


def recognises(source: Source, options: dict[str, Any]) -> bool:
    """By its header or, with none, as two columns in which a top has no manager."""
    if formats.reader_for(source):
        return False
    if "id_column" in options or "manager_column" in options:
        return True
    sheet = read_sheet(source, columns.is_header, sheet=options.get("sheet"), rows=200)
    keys = sheet.keys or [name_key(cell) for cell in sheet.first_row]
    names_manager = any(map(columns.MANAGER.fullmatch, keys))
    if edge_tables.names_ends(keys):
        if columns.is_header(keys):
            raise source.error("this could be a chart or a graph. Give --kind org or --kind graph.")
        return False
    if names_manager or sheet.width != 2:
        return names_manager
    cells = read_sheet(source, columns.is_header, sheet=options.get("sheet")).cells
    managers = pd.Series(cells[1].unique())
    tops = managers[is_top_marker(managers)].str.lower()
    # 0 and x could as well be nodes; read as a graph, such a tree has the same paths.
    has_top = bool(set(tops) - {"0", "x"})
    return has_top and cells[0].nunique() > 0.7 * len(cells)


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
        return {"tops": self.chart.top_ids} if len(self.chart.tops) > 1 else {}

    def look(self, state: str) -> Member:
        return Member(self.chart.find(state), self.chart.parents, self.labels)
