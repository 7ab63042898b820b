"""A chart as a problem."""

from collections.abc import Sequence

import numpy as np

from toolkit.model.looks import Member
from toolkit.org.chart import Chart
from toolkit.org.roster import Roster
from toolkit.problems.graph.network import Links, Network


class Organisation(Network):
    kind = "org"

    def __init__(
        self, roster: Roster, label_column: str | None, start: object, goals: Sequence[object]
    ) -> None:
        self.chart = chart = Chart.of(roster)
        self.labels = list(chart.ids.names)
        if label_column is not None:
            cells = roster.sheet.needed(roster.sheet.column(label_column, "label_column"))
            for post, label in zip(roster.posts[::-1].tolist(), cells.tolist()[::-1], strict=True):
                if post >= 0 and label:
                    self.labels[post] = label
        reports = np.flatnonzero(chart.parents >= 0)
        links = Links(chart.ids.names, reports, chart.parents[reports])
        super().__init__(
            links, None if start is None else chart.find(start), [*map(chart.find, goals)]
        )
        self.read_as = chart.assumptions()

    def look(self, state: str) -> Member:
        return Member(self.chart.find(state), self.chart.parents, self.labels)
