"""Builds the `Organisation` problem from a roster, with the columns that its pictures show."""

from collections.abc import Sequence
from functools import cached_property

from toolkit.model.looks import Totals, Tree
from toolkit.model.origin import Choices, Origin
from toolkit.problems.org.rules import Organisation
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.sums import read_sums


def organisation_of(roster: Roster, start: object, goals: Sequence[object]) -> Organisation:
    """Return the problem of paths in a chart, from the person `start` to the people in `goals`.
    Anyone whose label is blank is shown by their id."""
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
        """Return each post's cell in the column `name`. `option` is the option that asked for
        it, for an error message."""
        sheet = self.roster.sheet
        return self.roster.people.by_post(sheet.checked_cells(sheet.column(name, option))).tolist()

    def totals(
        self, names: str | Sequence[str] | None, min_group: int, shown: str | None
    ) -> list[Totals]:
        """Return the sums of the columns `names`, for a picture that hides sums over fewer than
        `min_group` posts. `shown` is the column that colours the picture, if any."""
        roster = self.roster
        sums = read_sums(roster, names)
        option_by_column = dict.fromkeys(roster.people.label_columns, "label_column")
        option_by_column |= {roster.sheet.column(shown, "colour_by"): "colour_by"} if shown else {}
        # A picture must not show person by person the column whose sums it withholds.
        for summed in sums:
            if summed.column in option_by_column and min_group > 1:
                raise roster.sheet.source.error(
                    f"`{option_by_column[summed.column]}=` shows each person's {summed.name}, "
                    "which `sum=` would keep from readers. "
                    "Show another column, or give `min_group=1`."
                )
        return [summed.for_pictures(self.chart, min_group) for summed in sums]
