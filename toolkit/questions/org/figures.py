"""A chart's figures: in all, and for each post."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array, Facts
from toolkit.notes import note
from toolkit.problems.org.tree import nearest_remaining
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.sums import Sum, sum_figures
from toolkit.results.columns import Amount


def figures(chart: Chart, sums: Sequence[Sum] = ()) -> Facts:
    """Return a chart's figures. A vacant top is a layer and a post, but no employee or manager."""
    staffed = ~chart.vacant
    spans = chart.direct_reports[staffed & (chart.direct_reports > 0)]
    chains = _one_over_one(chart)
    return {
        "employees": int(staffed.sum()),
        "rows": chart.rows,
        "layers": int(chart.layers.max()),
        "managers": len(spans),
        "largest_span": int(spans.max(initial=0)),
        "mean_span": round(float(spans.mean()), 2) if len(spans) else None,
        "median_span": float(np.median(spans)) if len(spans) else None,
        "one_over_one_chains": len(chains),
        "longest_chain": int(chains.max(initial=0)),
        "by_layer": np.bincount(chart.layers[staffed], minlength=2)[1:].tolist(),
        "by_span": np.bincount(spans, minlength=1)[1:].tolist(),
        "tops": _tops(chart),
        **sum_figures(list(sums), chart),
        **chart.choices.facts,
    }


def _tops(chart: Chart) -> list[Facts]:
    tops: list[Facts] = [{"id": id} for id in chart.top_ids]
    labels = chart.labels_of(chart.tops)
    for at, top in enumerate(tops):
        if labels is not None:
            top["label"] = None if pd.isna(labels[at]) else labels[at]
        top["total_reports"] = chart.total_reports.item(chart.tops[at])
    return tops


def _one_over_one(chart: Chart) -> Array:
    """Return the length of each unbroken run of managers who have a single report."""
    is_single = (chart.direct_reports == 1) & ~chart.vacant
    follows = is_single & np.append(is_single, False)[chart.parents]
    lengths = np.bincount(nearest_remaining(chart.parents, follows)[is_single])
    chains: Array = lengths[lengths > 0]
    return chains


def posts(chart: Chart, sums: Sequence[Sum] = ()) -> pd.DataFrame:
    """Return what the structure says of each post, and the sums below it."""
    ids = chart.ids.series.array
    table: dict[str, Any] = {
        "id": ids,
        "label": chart.labels_of(np.arange(chart.size)),
        "manager": ids.take(chart.parents, allow_fill=True),
        "manager_label": chart.labels_of(chart.parents),
        "layer": chart.layers,
        "direct_reports": chart.direct_reports,
        "total_reports": chart.total_reports,
    }
    table |= {Amount(f"{each.name}_below"): each.below(chart) for each in sums}
    return frame_of({name: values for name, values in table.items() if values is not None})


def frame_of(table: dict[str, Any]) -> pd.DataFrame:
    """Return a DataFrame of some columns. pandas would make plain text of the columns' names, which
    say what they hold."""
    return pd.DataFrame(dict(enumerate(table.values()))).set_axis(
        pd.Index(list(table), dtype=object), axis=1
    )


def with_own_columns(
    roster: Roster, chart: Chart, sums: Sequence[Sum], wanted: Sequence[int]
) -> pd.DataFrame:
    """Return `posts`, and then the wanted columns of the file. One whose name is taken gets
    `(file)` after it."""
    sheet = roster.sheet
    summed = {each.column: each for each in sums}
    table: dict[str, Any] = dict(posts(chart, sums).items())  # type: ignore[arg-type]
    roles = {roster.id_columns[0]: "id", roster.manager_column: "manager"}
    for at in wanted:
        name = sheet.title(at)
        if name.lower() == roles.get(at):
            continue
        is_named = bool(sheet.header and sheet.header[at])
        if not is_named and (at in roles or not sheet.cells[at].any()):
            continue
        while name in table:
            name += " (file)"
        if at in sheet.faults:
            note(f"{sheet.source.name}: in {name}, {sheet.faults[at]}")
        if at in summed:
            table[Amount(name)] = summed[at].own(chart)
        else:
            table[name] = _own_cells(roster, at).iloc[chart.origins].reset_index(drop=True)
    return frame_of(table)


def _own_cells(roster: Roster, column: int) -> Any:
    """Return the file's own cells, typed where the file has types. Ids and padded codes stay text,
    unless from a DataFrame."""
    sheet, rows = roster.sheet, roster.first_rows
    texts = roster.people.by_post(sheet.cells[column])
    is_id = column in (*roster.id_columns, roster.manager_column) and sheet.source.data
    if sheet.values is None or is_id:
        return texts.mask(texts == "")
    values = sheet.values[column].iloc[rows].reset_index(drop=True)
    is_shared = texts != sheet.cells[column].iloc[rows].reset_index(drop=True)
    is_padded = [
        type(value) is int and str(value) != text for value, text in zip(values, texts, strict=True)
    ]
    values = values.mask(is_shared | np.array(is_padded), texts)
    return values.infer_objects() if values.notna().all() else values


def with_spans(table: pd.DataFrame, below: int | None, above: int | None) -> pd.DataFrame:
    """Return the managers with fewer direct reports than `below`, or with more than `above`."""
    for option, given in (("span_below", below), ("span_above", above)):
        if given is not None and (not isinstance(given, Integral) or given < 0):
            raise InputError(f"`{option}=` is {given}. Give a whole number, 0 or more.")
    spans = table["direct_reports"]
    is_outside = (spans < (below or 0)) | (spans > (np.inf if above is None else above))
    return table[is_outside & (spans > 0)]


def unused(name: str, taken: Any) -> str:
    return f"{name} (file)" if name in taken else name
