"""What changes did to a chart: who is affected, and the figures before and after."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Facts
from toolkit.questions.org.changes import apply_changes
from toolkit.questions.org.figures import figures, frame_of, posts, unused
from toolkit.questions.org.groups import Groups, is_layer, side_by_side
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.matching import TOP
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change
from toolkit.reading.org.sums import Sum, read_sums, sum_figures
from toolkit.reading.org.titles import Names, one_or_more
from toolkit.results.columns import Amount
from toolkit.results.table import Table
from toolkit.writing.org.new_chart import require_current, sheet_after
from toolkit.writing.org.outcome import Outcome

Result = TypeVar("Result")

CURRENT = "current"


class Before:
    """The chart as it came. One with defects has a headcount and sums, but no structure."""

    def __init__(self, roster: Roster, sum_names: Names) -> None:
        self.roster = roster
        self.sum_names = sum_names
        self.sums = read_sums(roster, sum_names)
        self.is_sound = not roster.faults
        if self.is_sound:
            self.chart = Chart.of(roster)
        else:
            everyone = np.arange(len(roster.ids.names))
            rows = int((roster.posts >= 0).sum())
            all_tops = np.full(len(everyone), TOP)
            self.chart = Chart(all_tops, roster.people, roster.ids, rows, everyone)

    def figures(self) -> Facts:
        known = figures(self.chart, self.sums)
        if self.is_sound:
            return known
        kept = ("employees", "rows", *sum_figures(self.sums, self.chart), *self.chart.choices.facts)
        without_structure = {key: known[key] if key in kept else None for key in known}
        return without_structure | {"defects": len(self.roster.faults)}

    def sums_after(self, outcome: Outcome) -> list[Sum]:
        require_current(outcome, [each.column for each in self.sums])
        for each in self.sums:
            each.require_merged_cells_whole(outcome.removed)
        if outcome.roster is self.roster:
            return self.sums
        return read_sums(outcome.roster, self.sum_names)

    def groups(self, by: Names) -> Groups:
        names = one_or_more(by)
        if not self.is_sound and any(is_layer(self.roster, name) for name in names):
            raise InputError("a chart with defects has no layers. Mend it, or drop `by='layer'`.")
        return Groups(self.roster, self.chart, self.sums, names)

    def groups_after(self, outcome: Outcome, by: Names) -> Groups:
        roster = outcome.roster
        names = one_or_more(by)
        own = [roster.sheet.column(name, "by") for name in names if not is_layer(roster, name)]
        require_current(outcome, own)
        sheet = sheet_after(outcome) if own else roster.sheet
        return Groups(roster, outcome.after, self.sums_after(outcome), names, sheet)

    def compare_groups(self, outcome: Outcome, by: Names) -> pd.DataFrame:
        """Return a row for each group, with its headcount and sums before and after."""
        return side_by_side({"before": self.groups(by), "after": self.groups_after(outcome, by)})

    def affected(self, outcome: Outcome, sums: list[Sum]) -> pd.DataFrame:
        """Return everyone who was removed or added, or whose manager, layer, reports or cells
        changed."""
        roster, chart = outcome.roster, outcome.after
        everyone = pd.RangeIndex(len(roster.ids.names))
        before = self._posts().convert_dtypes().reindex(everyone)
        after = (
            posts(chart, sums)
            .convert_dtypes()
            .set_axis(chart.origins)[~chart.vacant]
            .reindex(everyone)
        )
        report: dict[str, Any] = {"id": roster.ids.series.astype(before["id"].dtype)}
        if "label" in before:
            report["label"] = before["label"].fillna(after["label"])
        report["change"] = pd.Series("affected", everyone)
        differs: dict[str, pd.Series[bool]] = {}
        for name in before.columns:
            if name in ("id", "label"):
                continue
            old, new = before[name], after[name]
            report |= {type(name)(f"{name}_before"): old, type(name)(f"{name}_after"): new}
            differs[name] = (old.isna() != new.isna()) | (old.notna() & (old != new).fillna(False))
        is_new = everyone >= len(self.roster.ids.names)
        differs["cells"] = pd.Series(everyone.isin(roster.posts[list(outcome.new_cells)]))
        for change, marks in (
            ("changed", differs["cells"]),
            ("new manager", differs["manager"]),
            ("added", is_new),
            ("removed", outcome.removed),
        ):
            report["change"][np.asarray(marks, bool)] = change
        changed = (
            np.any(list(differs.values()), axis=0)
            if self.is_sound
            else report["change"] != "affected"
        )
        return (
            frame_of(report).iloc[np.flatnonzero(changed & ~roster.vacant)].reset_index(drop=True)
        )

    def _posts(self) -> pd.DataFrame:
        table = posts(self.chart, self.sums)
        roster = self.roster
        if not self.is_sound:
            unknown = [name for name in table.columns if name not in ("id", "label", "manager")]
            table[unknown] = None
            written = roster.people.by_post(roster.sheet.cells[roster.manager_column])
            known = pd.Series(
                roster.ids.series.array.take(roster.parents.clip(TOP), allow_fill=True)
            )
            table["manager"] = known.where(roster.parents >= TOP, written)
        return table

    def scenarios(self, plans: Mapping[str, Sequence[Change]]) -> Table:
        """Return the figures of the chart as it is, and after each plan on its own."""
        tried = self._try_each(plans, lambda done: figures(done.after, self.sums_after(done)))
        rows = [_flat(CURRENT, self.figures()), *(_flat(*each) for each in tried.items())]
        return Table.of(rows)

    def scenarios_by_group(self, plans: Mapping[str, Sequence[Change]], by: Names) -> pd.DataFrame:
        """Return a row for each group, with its headcount and sums now and after each plan."""
        if CURRENT in plans:
            raise InputError(f"{CURRENT!r} stands for the chart as it is. Rename that scenario.")
        tried = self._try_each(plans, lambda outcome: self.groups_after(outcome, by))
        return side_by_side({CURRENT: self.groups(by)} | tried)

    def _try_each(
        self, plans: Mapping[str, Sequence[Change]], measure: Callable[[Outcome], Result]
    ) -> dict[str, Result]:
        results = {}
        for name, changes in plans.items():
            try:
                results[name] = measure(apply_changes(self.roster, changes))
            except InputError as error:
                message = str(error)
                if not message.startswith(name):
                    message = f"{name}: {message}"
                raise InputError(message) from None
        return results


def _flat(scenario: str, known: Facts) -> Facts:
    nested = ("by_layer", "by_span", "tops", "sums", "blanks", "currencies", "encoding", "defects")
    row = {"scenario": scenario} | {key: known[key] for key in known if key not in nested}
    return row | {Amount(unused(name, row)): total for name, total in known.get("sums", {}).items()}
