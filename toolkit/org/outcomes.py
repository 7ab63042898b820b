"""What changes did to a chart: who is affected, and the figures before and after."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.columns import Amount
from toolkit.files.table import Table
from toolkit.model import Facts
from toolkit.org.changes import Change, Outcome, apply_changes
from toolkit.org.chart import Chart
from toolkit.org.figures import figures, frame_of, posts, unused
from toolkit.org.matching import TOP
from toolkit.org.roster import Roster
from toolkit.org.sums import Sum, read_sums, sum_figures

SumNames = str | Sequence[str] | None


class Before:
    """The chart as it came. One with defects has a headcount and sums, but no structure."""

    def __init__(self, roster: Roster, sum_names: SumNames) -> None:
        self.roster, self.sum_names, self.sums = roster, sum_names, read_sums(roster, sum_names)
        self.is_sound = not roster.faults
        everyone, rows = np.arange(len(roster.ids.names)), int((roster.posts >= 0).sum())
        flat = Chart(roster.people, roster.ids, np.full(len(everyone), TOP), rows, everyone)
        self.chart = Chart.of(roster) if self.is_sound else flat

    def figures(self) -> Facts:
        known = figures(self.chart, self.sums)
        if self.is_sound:
            return known
        kept = ("employees", "rows", *sum_figures(self.sums, self.chart), *self.chart.read_as)
        return {key: known[key] if key in kept else None for key in known} | {
            "defects": len(self.roster.faults)
        }

    def sums_after(self, outcome: Outcome) -> list[Sum]:
        return (
            self.sums
            if outcome.roster is self.roster
            else read_sums(outcome.roster, self.sum_names)
        )

    def affected(self, outcome: Outcome, sums: list[Sum]) -> pd.DataFrame:
        """Everyone who was removed or added, or whose manager, layer or reports changed."""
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
        report |= {"label": before["label"].fillna(after["label"])} if "label" in before else {}
        report["change"], differs = pd.Series("affected", everyone), {}
        for name in (name for name in before.columns if name not in ("id", "label")):
            old, new = before[name], after[name]
            report |= {type(name)(f"{name}_before"): old, type(name)(f"{name}_after"): new}
            differs[name] = (old.isna() != new.isna()) | (old.notna() & (old != new).fillna(False))
        is_new = everyone >= len(self.roster.ids.names)
        for change, marks in (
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
        table, roster = posts(self.chart, self.sums), self.roster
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
        """Each plan on its own, below a row for the chart as it is."""
        rows = [_flat("current", self.figures())]
        for name, changes in plans.items():
            try:
                outcome = apply_changes(self.roster, changes)
            except InputError as error:
                raise InputError(
                    str(error) if str(error).startswith(name) else f"{name}: {error}"
                ) from None
            rows.append(_flat(name, figures(outcome.after, self.sums_after(outcome))))
        return Table.of(rows)


def _flat(scenario: str, known: Facts) -> Facts:
    nested = ("by_layer", "by_span", "tops", "sums", "blanks", "currencies", "encoding", "defects")
    row = {"scenario": scenario} | {key: known[key] for key in known if key not in nested}
    return row | {Amount(unused(name, row)): total for name, total in known.get("sums", {}).items()}
