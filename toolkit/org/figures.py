"""Tables for people analysts."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from toolkit.errors import InputError
from toolkit.files.columns import Code
from toolkit.files.source import Source
from toolkit.files.table import Table
from toolkit.model import Facts
from toolkit.org.changes import Change, Outcome, apply_changes
from toolkit.org.chart import Chart
from toolkit.org.ids import as_list
from toolkit.org.lists import read_changes
from toolkit.org.roster import Roster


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
        **chart.read_as,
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
    return Table(("defect", "ids", Code("lines"), "detail"), roster.defects, len(roster.defects))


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


def org_stats(source: Any, **options: str | None) -> pd.DataFrame:
    """A row for each post: `id`, `manager`, `layer`, `direct_reports` and `total_reports`."""
    return people(Chart.of(Roster(source, **options)))


def org_check(source: Any, **options: str | None) -> pd.DataFrame:
    """A row for each defect of a chart, and for each repeated id."""
    return defects_table(Roster(source, **options)).frame()


def org_what_if(source: Any, changes: Any, **options: str | None) -> pd.DataFrame:
    """Who is affected by changes.

    `changes` is a table of `action`, `id` and `manager`, as a file or a DataFrame. Or it is a list
    with a person for each removal, and `(person, manager)` for each move.
    """
    planned = _planned(changes, options.get("encoding"))
    return affected(apply_changes(Roster(source, **options), planned))


def _planned(changes: Any, encoding: str | None) -> list[Change]:
    if isinstance(changes, pd.DataFrame):
        return read_changes(changes)
    if isinstance(changes, PathLike) or (isinstance(changes, str) and Path(changes).is_file()):
        return read_changes(Source.read(changes, encoding))
    forms = "Give a table of changes, or a list such as [7, (8, 9)] to remove 7 and move 8 under 9."
    try:
        items = as_list(changes, "changes")
    except InputError:
        raise InputError(f"{changes!r} is no file, DataFrame or list. {forms}") from None
    if isinstance(changes, tuple) and len(items) == 2 and all(map(is_scalar, items)):
        raise InputError(f"{changes!r} could be one move or two removals. {forms}")
    planned = []
    for item in items:
        people = item if isinstance(item, tuple | list) else [item]
        if len(people) not in (1, 2) or not all(is_scalar(p) and pd.notna(p) for p in people):
            raise InputError(f"{item!r} is no change. {forms}")
        planned.append(Change(*people))
    return planned
