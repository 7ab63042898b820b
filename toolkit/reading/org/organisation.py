"""From a chart's rows to the problem, and to what its pictures need of the table."""

from collections.abc import Sequence
from functools import cached_property

from toolkit.model.looks import Totals, Tree
from toolkit.model.origin import Choices, Origin
from toolkit.problems.org.rules import Organisation
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.sums import read_sums


def organisation_of(roster: Roster, start: object, goals: Sequence[object]) -> Organisation:
    chart, people = Chart.of(roster), roster.people
    labels = None
    if people.label_columns:
        written = people.labels(people.label_columns)
        labels = written.mask(written == "", people.ids.series).tolist()
    start_post = None if start is None else people.find(start)
    goal_posts = [*map(people.find, goals)]
    hierarchy = _ChartHierarchy(roster, chart)
    problem = Organisation(chart, people.ids.names, labels, hierarchy, start_post, goal_posts)
    problem.origin = Origin(Choices(chart.assumptions(), chart.choices.options))
    return problem


class _ChartHierarchy:
    """A chart with the columns of its table, as a `Hierarchy`."""

    def __init__(self, roster: Roster, chart: Chart) -> None:
        self.roster = roster
        self.chart = chart

    @cached_property
    def tree(self) -> Tree:
        return self.chart.tree()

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
