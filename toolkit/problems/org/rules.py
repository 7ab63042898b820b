"""A chart as a problem."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from toolkit.model import Path
from toolkit.model.abilities import StepFigures
from toolkit.model.looks import Member, Totals, Tree
from toolkit.org.chart import Chart
from toolkit.org.measures.sums import read_sums
from toolkit.org.reading.roster import Roster
from toolkit.problems.graph.links import Links
from toolkit.problems.graph.rules import Network


class Organisation(Network, StepFigures):
    """People are the nodes, and each is linked to their manager. It is also a `Hierarchy`."""

    kind = "org"

    def __init__(self, roster: Roster, start: object, goals: Sequence[object]) -> None:
        self.roster = roster
        self.chart = Chart.of(roster)
        people = roster.people
        self.labels, self._label_columns = people.ids.names, tuple[str, ...]()
        if people.label_columns:
            labels = people.labels(people.label_columns)
            self.labels = labels.mask(labels == "", people.ids.series).tolist()
            self._label_columns = ("label",)
        self.place_columns = ("state", *self._label_columns)
        reports = np.flatnonzero(self.chart.parents >= 0)
        links = Links(people.ids.names, reports, self.chart.parents[reports])
        super().__init__(
            links, None if start is None else people.find(start), [*map(people.find, goals)]
        )
        self.read_as = self.chart.assumptions()

    def place_cells(self, state: str) -> tuple[str, ...]:
        return (state, *(self.labels[self.node_of(state)] for _ in self._label_columns))

    @property
    def step_columns(self) -> tuple[str, ...]:
        return self._label_columns

    def step_cells(self, path: Path) -> Iterator[tuple[str, ...]]:
        return (self.place_cells(person)[1:] for person in path.moves)

    @cached_property
    def tree(self) -> Tree:
        return self.chart.tree()

    def look(self, state: str) -> Member:
        return Member(self.node_of(state), self)

    def find_place(self, name: object, hint: bool = True) -> int:
        return self.find(name)

    def find(self, name: object) -> int:
        return self.roster.people.find(name)

    def column(self, name: str, option: str) -> list[str]:
        sheet = self.roster.sheet
        return self.roster.people.by_post(sheet.needed(sheet.column(name, option))).tolist()

    def totals(
        self, names: str | Sequence[str] | None, min_group: int, shown: str | None
    ) -> list[Totals]:
        roster = self.roster
        sums = read_sums(roster, names)
        options = dict.fromkeys(roster.people.label_columns, "label_column")
        options |= {roster.sheet.column(shown, "colour_by"): "colour_by"} if shown else {}
        for each in sums:
            if each.column in options and min_group > 1:
                raise roster.sheet.source.error(
                    f"`{options[each.column]}=` shows each person's {each.name}, which `sum=` "
                    "would keep from readers. Show another column, or give `min_group=1`."
                )
        return [each.for_pictures(self.chart, min_group) for each in sums]
