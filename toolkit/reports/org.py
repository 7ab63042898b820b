"""Tables for people analysts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from toolkit.model import Facts
from toolkit.problems.org.changes import Change, Outcome, apply_changes
from toolkit.problems.org.chart import VACANT, Chart
from toolkit.problems.org.ids import is_top_marker
from toolkit.problems.org.roster import TOP, Defect, Roster
from toolkit.reports.table import Table


def figures(chart: Chart) -> Facts:
    """A vacant top is a layer and a post, but no employee or manager."""
    staffed = ~chart.vacant
    spans = chart.direct_reports[staffed & (chart.direct_reports > 0)]
    tops = zip(chart.top_ids, chart.total_reports[chart.tops].tolist(), strict=True)
    return {
        "employees": int(staffed.sum()),
        "rows": chart.rows,
        "layers": int(chart.layers.max()),
        "managers": len(spans),
        "largest_span": int(spans.max(initial=0)),
        "mean_span": round(float(spans.mean()), 2) if len(spans) else None,
        "median_span": float(np.median(spans)) if len(spans) else None,
        "by_layer": np.bincount(chart.layers[staffed], minlength=2)[1:].tolist(),
        "by_span": np.bincount(spans, minlength=1)[1:].tolist(),
        "tops": [{"id": id, "total_reports": total} for id, total in tops],
    }


def people(chart: Chart) -> pd.DataFrame:
    ids = chart.ids.series.array
    return pd.DataFrame(
        {
            "id": ids,
            "manager": ids.take(chart.parents, allow_fill=True),
            "layer": chart.layers,
            "direct_reports": chart.direct_reports,
            "total_reports": chart.total_reports,
        }
    )


def defects_table(roster: Roster) -> Table:
    return Table(Defect._fields, roster.defects, len(roster.defects))


def affected(outcome: Outcome) -> pd.DataFrame:
    """Everyone who was removed, or whose manager, layer or reports changed."""
    before = people(outcome.before).convert_dtypes()
    after = people(outcome.after).convert_dtypes().set_axis(outcome.kept)
    after = after[~outcome.after.vacant].reindex(before.index)
    report = pd.DataFrame({"id": before["id"], "change": "affected"})
    differs = {}
    for name in before.columns[1:]:
        report[f"{name}_before"], report[f"{name}_after"] = before[name], after[name]
        differs[name] = (before[name] != after[name]).fillna(
            before[name].isna() != after[name].isna()
        )
    report.loc[differs["manager"], "change"] = "new manager"
    report.loc[outcome.removed, "change"] = "removed"
    changed = np.any(list(differs.values()), axis=0) & ~outcome.before.vacant
    return report.iloc[np.flatnonzero(changed)].reset_index(drop=True)


def new_chart(outcome: Outcome) -> Table:
    """The file's remaining rows with all their columns. A removed top keeps only a vacant id."""
    roster, before = outcome.roster, outcome.before
    sheet, id_at, manager_at = roster.sheet, roster.id_column, roster.manager_column
    cells = Table.of_frame(sheet.cells if sheet.values is None else sheet.values)
    rows = [(post, list(row)) for post, row in zip(roster.posts.tolist(), cells.rows, strict=True)]
    # Every top gets one marker. A self-report or "Board" would not read back beside another top.
    markers = sheet.cells[manager_at][roster.managers == TOP]
    marker = (
        markers.iloc[0]
        if is_top_marker(markers)[0] and markers.iloc[0] not in before.ids.numbers
        else None
    )
    emptied = set(outcome.kept[outcome.after.vacant & ~before.vacant[outcome.kept]].tolist())
    # A new manager's id is written as their own row has it, number or text.
    spelled = {post: row[id_at] for post, row in rows} | {TOP: marker or None}
    spelled |= {post: VACANT + before.ids.names[post] for post in emptied}
    above = np.append(outcome.kept, TOP)[outcome.after.parents]
    managers = dict(zip(outcome.kept.tolist(), above.tolist(), strict=True))
    same_tops = outcome.after.top_ids == before.top_ids
    written = []
    for post, row in rows:
        if post in managers:
            manager = managers[post]
            if post in emptied:
                row = [None] * sheet.width
                row[id_at] = spelled[post]
                del managers[post]  # one row, even for a job share
            if (
                manager != before.parents[post]
                or manager in emptied
                or (manager < 0 and not same_tops)
            ):
                row[manager_at] = spelled[manager]
        elif post >= 0:
            continue
        written.append(row)
    names = {id_at: "id", manager_at: "manager"}
    columns = [names.get(at, sheet.title(at)) for at in range(sheet.width)]
    return Table(sheet.header or columns, written, len(written), headed=sheet.header is not None)


def org_stats(source: Any, **options: str | None) -> pd.DataFrame:
    """A row for each post: `id`, `manager`, `layer`, `direct_reports` and `total_reports`."""
    return people(Chart.of(Roster(source, **options)))


def org_check(source: Any, **options: str | None) -> pd.DataFrame:
    """A row for each defect of a chart, and for each repeated id."""
    return defects_table(Roster(source, **options)).frame()


def org_what_if(
    source: Any, changes: Iterable[tuple[Any, ...]], **options: str | None
) -> pd.DataFrame:
    """Who is affected by changes: `(person,)` for a removal, `(person, manager)` for a move."""
    return affected(apply_changes(Roster(source, **options), [Change(*each) for each in changes]))
