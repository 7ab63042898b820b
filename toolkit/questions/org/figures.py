"""A chart's figures: in all, and for each post.

A post is one position in the chart. A top is a post with no manager, and is vacant if its holder
was removed. A span is a manager's number of direct reports.
"""

from collections.abc import Container, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array, Facts
from toolkit.notes import note
from toolkit.problems.org.tree import nearest_remaining
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import take_with_default
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.sums import Sum, sum_figures
from toolkit.results.columns import Amount


def figures(chart: Chart, sums: list[Sum]) -> Facts:
    """Return a chart's figures. A vacant top is a layer and a post, but no employee or manager."""
    staffed = ~chart.vacant
    spans = chart.direct_reports[staffed & (chart.direct_reports > 0)]
    chains = _one_over_one_lengths(chart)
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
        **sum_figures(sums, chart),
        **chart.choices.facts,
    }


def _tops(chart: Chart) -> list[Facts]:
    """Return each top's id, its label if labels were asked for, and how many people are below
    it."""
    tops: list[Facts] = [{"id": id} for id in chart.top_ids]
    labels = chart.labels_of(chart.tops)
    for index, top in enumerate(tops):
        if labels is not None:
            top["label"] = None if pd.isna(labels[index]) else labels[index]
        top["total_reports"] = chart.total_reports.item(chart.tops[index])
    return tops


def _one_over_one_lengths(chart: Chart) -> Array:
    """Return the length of each unbroken run of managers who have a single report."""
    is_single = (chart.direct_reports == 1) & ~chart.vacant
    continues_run = is_single & take_with_default(is_single, chart.parents, False)
    # Count the members of each run at its highest one.
    lengths = np.bincount(nearest_remaining(chart.parents, continues_run)[is_single])
    return lengths[lengths > 0]


def posts_table(chart: Chart, sums: list[Sum]) -> pd.DataFrame:
    """Return a row for each post, with its manager, layer, reports and the sums below it."""
    ids = chart.ids.series.array
    table: dict[str, object] = {
        "id": ids,
        "label": chart.labels_of(np.arange(chart.size)),
        "manager": ids.take(chart.parents, allow_fill=True),
        "manager_label": chart.labels_of(chart.parents),
        "layer": chart.layers,
        "direct_reports": chart.direct_reports,
        "total_reports": chart.total_reports,
    }
    table |= {Amount(f"{summed.name}_below"): summed.below(chart) for summed in sums}
    return frame_of({name: values for name, values in table.items() if values is not None})


def frame_of(table: Mapping[str, object]) -> pd.DataFrame:
    """Return a DataFrame whose columns' names keep their types, such as `Amount`. pandas would make
    plain text of them."""
    return pd.DataFrame(dict(enumerate(table.values()))).set_axis(
        pd.Index(list(table), dtype=object), axis=1
    )


def posts_with_file_columns(
    roster: Roster, chart: Chart, sums: list[Sum], file_columns: Sequence[int]
) -> pd.DataFrame:
    """Return the `posts_table`, followed by some of the file's columns. One whose name is taken
    gets `(file)` after it."""
    sheet = roster.sheet
    summed = {amounts.column: amounts for amounts in sums}
    table: dict[str, object] = dict(posts_table(chart, sums).items())  # type: ignore[arg-type]
    roles = {roster.id_columns[0]: "id", roster.manager_column: "manager"}
    for column in file_columns:
        name = sheet.title(column)
        # The table already has `id` and `manager`.
        if name.lower() == roles.get(column):
            continue
        # A column with no title is left out if it is empty, or holds the ids or the managers.
        is_named = bool(sheet.header and sheet.header[column])
        if not is_named and (column in roles or not sheet.cells[column].any()):
            continue
        while name in table:
            name += " (file)"
        if column in sheet.faults:
            note(f"{sheet.source.name}: in {name}, {sheet.faults[column]}")
        if column in summed:
            table[Amount(name)] = summed[column].own_amounts(chart)
        else:
            table[name] = (
                _file_cells(roster, column).iloc[chart.roster_posts].reset_index(drop=True)
            )
    return frame_of(table)


def _file_cells(roster: Roster, column: int) -> "pd.Series[Any]":
    """Return the file's own cells, typed where the file has types. Ids and padded codes stay text,
    unless from a DataFrame."""
    sheet, rows = roster.sheet, roster.first_rows
    texts = roster.people.by_post(sheet.cells[column])
    is_id = column in (*roster.id_columns, roster.manager_column) and sheet.source.data
    if sheet.values is None or is_id:
        return texts.mask(texts == "")
    values = sheet.values[column].iloc[rows].reset_index(drop=True)
    # A job share with different values has them joined, as in `A / B`, and so stays text too.
    is_shared = texts != sheet.cells[column].iloc[rows].reset_index(drop=True)
    is_padded = [
        type(value) is int and str(value) != text for value, text in zip(values, texts, strict=True)
    ]
    values = values.mask(is_shared | np.array(is_padded), texts)
    return values.infer_objects() if values.notna().all() else values


def filter_by_span(table: pd.DataFrame, below: int | None, above: int | None) -> pd.DataFrame:
    """Return the managers with fewer direct reports than `below`, or with more than `above`."""
    for option, limit in (("span_below", below), ("span_above", above)):
        if limit is not None and (not isinstance(limit, Integral) or limit < 0):
            raise InputError(f"`{option}=` is {limit}. Give a whole number, 0 or more.")
    spans = table["direct_reports"]
    is_outside = (spans < (below or 0)) | (spans > (np.inf if above is None else above))
    return table[is_outside & (spans > 0)]


def distinct_name(name: str, taken: Container[str]) -> str:
    """Return the name for a column of the user's file, with `(file)` after it if it is taken."""
    return f"{name} (file)" if name in taken else name
