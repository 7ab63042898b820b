"""What changes did to a chart: who is affected, and the figures before and after.

An `Outcome` is the chart after one set of changes. Figures are the named numbers that describe a
chart, such as its headcount and layers. A plan, or scenario, is a named list of changes.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Facts
from toolkit.questions.org.changes import apply_changes
from toolkit.questions.org.figures import distinct_name, figures, frame_of, posts_table
from toolkit.questions.org.groups import Groups, is_layer, side_by_side
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.matching import TOP
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change
from toolkit.reading.org.sums import Sum, read_sums, sum_figures
from toolkit.reading.org.titles import Names, one_or_more
from toolkit.results.columns import Amount
from toolkit.results.table import Table
from toolkit.writing.org.new_chart import Outcome, require_no_stale_formulas, sheet_after

Result = TypeVar("Result")

CURRENT = "current"


class Baseline:
    """The chart before any change, with which outcomes are compared. One with defects has a
    headcount and sums, but no structure."""

    def __init__(self, roster: Roster, sum_names: Names) -> None:
        self.roster = roster
        self.sum_names = sum_names
        self.sums = read_sums(roster, sum_names)
        self.is_valid = not roster.blocking_defects
        if self.is_valid:
            self.chart = Chart.of(roster)
        else:
            everyone = np.arange(len(roster.ids.names))
            all_tops = np.full(len(everyone), TOP)
            self.chart = Chart(all_tops, roster.people, roster.ids, roster.rows_with_id, everyone)

    def figures(self) -> Facts:
        """Return the chart's figures. For a chart with defects, those that depend on who manages
        whom are None, and a count of the defects is added."""
        all_figures = figures(self.chart, self.sums)
        if self.is_valid:
            return all_figures
        kept = ("employees", "rows", *sum_figures(self.sums, self.chart), *self.chart.choices.facts)
        without_structure = {key: all_figures[key] if key in kept else None for key in all_figures}
        return without_structure | {"defects": len(self.roster.blocking_defects)}

    def sums_after(self, outcome: Outcome) -> list[Sum]:
        """Return the columns to add up, as they are after the changes. Refuse changes that leave
        an amount unknown: one that a formula computes, or one merged over rows of which only
        some go."""
        require_no_stale_formulas(outcome, [summed.column for summed in self.sums])
        for summed in self.sums:
            summed.require_merged_cells_whole(outcome.removed)
        if outcome.roster is self.roster:
            return self.sums
        return read_sums(outcome.roster, self.sum_names)

    def groups(self, by: Names) -> Groups:
        """Return the posts before any change, grouped by the columns that `by` names."""
        names = one_or_more(by)
        if not self.is_valid and any(is_layer(self.roster, name) for name in names):
            raise InputError("a chart with defects has no layers. Mend it, or drop `by='layer'`.")
        return Groups(self.roster, self.chart, self.sums, names)

    def groups_after(self, outcome: Outcome, by: Names) -> Groups:
        """Return the posts after the changes, grouped by the columns that `by` names. The groups
        follow the new cells, so that someone who moved counts under their new manager."""
        roster = outcome.roster
        names = one_or_more(by)
        file_columns = [
            roster.sheet.column(name, "by") for name in names if not is_layer(roster, name)
        ]
        require_no_stale_formulas(outcome, file_columns)
        sheet = sheet_after(outcome) if file_columns else roster.sheet
        return Groups(roster, outcome.after, self.sums_after(outcome), names, sheet)

    def compare_groups(self, outcome: Outcome, by: Names) -> pd.DataFrame:
        """Return a row for each group, with its headcount and sums before and after."""
        return side_by_side({"before": self.groups(by), "after": self.groups_after(outcome, by)})

    def affected(self, outcome: Outcome, sums: list[Sum]) -> pd.DataFrame:
        """Return everyone who was removed or added, or whose manager, layer, reports or cells
        changed."""
        roster, chart = outcome.roster, outcome.after
        # Both tables get a row for every post, old or new, with nulls where a chart lacks it.
        everyone = pd.RangeIndex(len(roster.ids.names))
        before = self._posts_table().convert_dtypes().reindex(everyone)
        after = (
            posts_table(chart, sums)
            .convert_dtypes()
            .set_axis(chart.roster_posts)[~chart.vacant]
            .reindex(everyone)
        )
        report: dict[str, Any] = {"id": roster.ids.series.astype(before["id"].dtype)}
        if "label" in before:
            report["label"] = before["label"].fillna(after["label"])
        report["change"] = pd.Series("affected", everyone)
        # For each column, a mask of the posts whose value changed. Two nulls count as equal.
        differs: dict[str, pd.Series[bool]] = {}
        for name in before.columns:
            if name in ("id", "label"):
                continue
            old, new = before[name], after[name]
            # `type(name)` keeps a name an `Amount`, which says how its column is written.
            report |= {type(name)(f"{name}_before"): old, type(name)(f"{name}_after"): new}
            differs[name] = (old.isna() != new.isna()) | (old.notna() & (old != new).fillna(False))
        is_new = everyone >= len(self.roster.ids.names)
        differs["cells"] = pd.Series(everyone.isin(roster.posts[list(outcome.new_cells)]))
        for change, applies in (  # a later one outranks an earlier one
            ("changed", differs["cells"]),
            ("new manager", differs["manager"]),
            ("added", is_new),
            ("removed", outcome.removed),
        ):
            report["change"][np.asarray(applies, bool)] = change
        # A chart with defects had no layers or reports to compare, so only direct changes count.
        changed = (
            np.any(list(differs.values()), axis=0)
            if self.is_valid
            else report["change"] != "affected"
        )
        return (
            frame_of(report).iloc[np.flatnonzero(changed & ~roster.vacant)].reset_index(drop=True)
        )

    def _posts_table(self) -> pd.DataFrame:
        """Return a row for each post before the changes. A chart with defects has only ids,
        labels and managers, and a manager who cannot be resolved is shown as the file writes
        them."""
        table = posts_table(self.chart, self.sums)
        roster = self.roster
        if not self.is_valid:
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
        tried = self._try_each(
            plans, lambda outcome: figures(outcome.after, self.sums_after(outcome))
        )
        rows = [_scenario_row(CURRENT, self.figures()), *map(_scenario_row, tried, tried.values())]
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
        """Apply each plan to the unchanged chart, and return `measure` of its outcome, by the
        plan's name. An error says which plan it came from."""
        results = {}
        for name, changes in plans.items():
            try:
                results[name] = measure(apply_changes(self.roster, changes))
            except InputError as error:
                prefix = "" if str(error).startswith(name) else f"{name}: "
                raise InputError(f"{prefix}{error}") from None
        return results


def _scenario_row(scenario: str, chart_figures: Facts) -> Facts:
    """Return one scenario's figures as a flat row: its name, the figures that are single values,
    and a column for each sum."""
    nested = ("by_layer", "by_span", "tops", "sums", "blanks", "currencies", "encoding", "defects")
    row = {"scenario": scenario} | {
        key: chart_figures[key] for key in chart_figures if key not in nested
    }
    return row | {
        Amount(distinct_name(name, row)): total
        for name, total in chart_figures.get("sums", {}).items()
    }
