"""The Python functions for org charts. Each takes a file or a DataFrame, and the options of the
command line. From a DataFrame, ids keep their type."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_scalar

from toolkit.errors import InputError
from toolkit.questions.org import figures
from toolkit.questions.org.changes import apply_changes
from toolkit.questions.org.company import Person
from toolkit.questions.org.differences import differences, read_both
from toolkit.questions.org.groups import Groups, side_by_side
from toolkit.questions.org.outcomes import Baseline
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import as_list
from toolkit.reading.org.mending import defects_table
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change, read_changes
from toolkit.reading.org.sums import read_sums
from toolkit.reading.org.titles import Names, one_or_more
from toolkit.reading.source import Source


class Stats:
    """A chart or one team of it, as `org stats` reports it."""

    def __init__(self, roster: Roster, sum: Names, root: Person | None) -> None:
        self.roster = roster
        self.chart = Chart.of(roster)
        self.sums = read_sums(roster, sum)
        if root is not None:
            self.chart = self.chart.team_of(roster.people.find(root))

    def table(
        self, columns: Names, by: Names, span_below: int | None, span_above: int | None
    ) -> pd.DataFrame:
        """Return a row for each post. With `by`, it is a row for each group instead. With a span
        limit, it is only the managers with fewer direct reports than `span_below`, or more than
        `span_above`."""
        has_spans = span_below is not None or span_above is not None
        file_columns = self.roster.sheet.columns(columns, "columns")
        if groups := one_or_more(by):
            if has_spans or file_columns:
                raise InputError(
                    "`by=` lists groups, while `columns=` and the options for spans list people. "
                    "Give one."
                )
            return Groups(self.roster, self.chart, self.sums, groups).table()
        table = figures.posts_with_file_columns(self.roster, self.chart, self.sums, file_columns)
        return figures.filter_by_span(table, span_below, span_above) if has_spans else table


def org_stats(
    source: Any,
    *,
    sum: Names = None,
    columns: Names = None,
    by: Names = None,
    root: Person | None = None,
    span_below: int | None = None,
    span_above: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Describe each post of an org chart, or each group of posts.

    Parameters
    ----------
    source : file or DataFrame
        The chart, with an id and a manager on each row.
    sum : str or list, optional
        The columns to add up below each post.
    columns : str or list, optional
        The chart's own columns to include, or "all". By default there are none.
    by : str or list, optional
        Give a row for each group of these columns, or for each "layer".
    root : optional
        Describe only this person's team.
    span_below, span_above : int, optional
        List only the managers with fewer, or more, direct reports than this.
    **options
        As for `Company`.

    Returns
    -------
    DataFrame
        With `id`, `manager`, `layer`, `direct_reports`, `total_reports` and the sums.

    Examples
    --------
    >>> int(toolkit.org_stats("examples/company.csv")["layer"].max())
    4
    """
    roster = Roster(source, **options)
    table = Stats(roster, sum, root).table(columns, by, span_below, span_above)
    return _with_typed_ids(table.reset_index(drop=True), roster, () if by else ("id", "manager"))


def org_check(source: Any, **options: Any) -> pd.DataFrame:
    """Find the defects of an org chart, such as cycles and unknown managers.

    Parameters
    ----------
    source : file or DataFrame
        The chart, with an id and a manager on each row.
    **options
        As for `Company`.

    Returns
    -------
    DataFrame
        A row for each defect, with a `fix`, and for each repeated id.

    Examples
    --------
    >>> chart = pd.DataFrame({"id": ["ceo", "a"], "manager": [None, "b"]})
    >>> len(toolkit.org_check(chart))
    1
    """
    roster = Roster(source, **options)
    table = defects_table(roster).frame()
    people = roster.people
    table["ids"] = table["ids"].map(lambda ids: [people.typed_id(people.find(id)) for id in ids])
    return table


def diff_by_group(
    rosters: tuple[Roster, Roster], sum: Names, by: Names, columns: Names
) -> pd.DataFrame:
    """Return a row for each group, with its headcount and sums in the old chart and the new."""
    if columns:
        raise InputError("`by=` lists groups, while `columns=` lists people's cells. Give one.")
    old, new = (
        Groups(roster, Chart.of(roster), read_sums(roster, sum), one_or_more(by))
        for roster in rosters
    )
    return side_by_side({"before": old, "after": new})


def org_diff(
    old: Any,
    new: Any,
    *,
    columns: Names = None,
    by: Names = None,
    sum: Names = None,
    **options: Any,
) -> pd.DataFrame:
    """Find who joined, left or moved between two org charts.

    Parameters
    ----------
    old, new : file or DataFrame
    columns : str or list, optional
        Also give a row for each cell of these columns that changed.
    by : str or list, optional
        Give a row for each group instead, with its headcount and sums before and after.
    sum : str or list, optional
        The columns to add up.
    **options
        As for `Company`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> staff = pd.read_csv("examples/company.csv")
    >>> toolkit.org_diff(staff, staff[staff["id"] != 112])["id"].tolist()
    [112]
    """
    before, after = read_both(old, new, options)
    if by:
        return _with_typed_ids(
            diff_by_group((before, after), sum, by, columns), after, id_columns=()
        )
    if sum:
        raise InputError("a table of people who changed has no sums. Give `by=`, or drop `sum=`.")
    table = differences(before, after, Chart.of(before), Chart.of(after), columns).table
    # Each id takes its type from the DataFrame that has it: the old one for those who left.
    has_left = table["change"] == "left"
    leavers = before.people.typed(table["id"][has_left])
    others = after.people.typed(table["id"][~has_left])
    parts = [ids for ids in (leavers, others) if len(ids)]
    table["id"] = pd.concat(parts or [others]).sort_index()
    return table


def org_what_if(
    source: Any, changes: Any, *, sum: Names = None, by: Names = None, **options: Any
) -> pd.DataFrame:
    """Find who is affected by changes to an org chart.

    Parameters
    ----------
    source : file or DataFrame
        The chart, with an id and a manager on each row.
    changes : file, DataFrame or list
        A table of `action`, `id` and `manager`. Or a list, with a person for each removal and
        `(person, manager)` for each move.
    sum : str or list, optional
        The columns to add up.
    by : str or list, optional
        Give a row for each group instead, with its headcount and sums before and after.
    **options
        As for `Company`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> toolkit.org_what_if("examples/company.csv", [112])["id"].tolist()
    ['100', '110', '111', '112']
    """
    planned = _parse_changes(changes, options.get("encoding"))
    baseline = Baseline(Roster(source, **options), sum)
    outcome = apply_changes(baseline.roster, planned)
    if by:
        return _with_typed_ids(baseline.compare_groups(outcome, by), outcome.roster, id_columns=())
    table = baseline.affected(outcome, baseline.sums_after(outcome))
    return _with_typed_ids(table, outcome.roster, ("id", "manager_before", "manager_after"))


def org_scenarios(
    source: Any, scenarios: Any, *, sum: Names = None, by: Names = None, **options: Any
) -> pd.DataFrame:
    """Compare the figures of an org chart with those after each of several scenarios.

    Parameters
    ----------
    source : file or DataFrame
        The chart, with an id and a manager on each row.
    scenarios : list or dict
        Each is a set of changes, as `org_what_if` takes them. A dict gives them names.
    sum : str or list, optional
        The columns to add up.
    by : str or list, optional
        Give a row for each group instead, with columns for each scenario.
    **options
        As for `Company`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> toolkit.org_scenarios("examples/company.csv", {"lean": [112]})["scenario"].tolist()
    ['current', 'lean']
    """
    if not isinstance(scenarios, Mapping):
        numbered = enumerate(as_list(scenarios, "scenarios"), 1)
        scenarios = {
            str(changes) if isinstance(changes, str | PathLike) else f"scenario {number}": changes
            for number, changes in numbered
        }
    plans = {
        str(name): _parse_changes(changes, options.get("encoding"))
        for name, changes in scenarios.items()
    }
    baseline = Baseline(Roster(source, **options), sum)
    if by:
        return _with_typed_ids(
            baseline.scenarios_by_group(plans, by), baseline.roster, id_columns=()
        )
    return baseline.scenarios(plans).frame()


def _with_typed_ids(table: pd.DataFrame, roster: Roster, id_columns: Iterable[str]) -> pd.DataFrame:
    """Return a table for a Python caller: ids in their DataFrame's type, and plain text for the
    columns' names."""
    for name in id_columns:
        table[name] = roster.people.typed(table[name])
    return table.set_axis([*map(str, table.columns)], axis=1)


def _parse_changes(changes: object, encoding: str | None) -> list[Change]:
    """Return the changes that a Python caller gave as a DataFrame, a file or a list. In a list,
    `7` removes 7, and `(8, 9)` moves 8 under 9."""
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
        if len(people) not in (1, 2) or not all(
            is_scalar(person) and pd.notna(person) for person in people
        ):
            raise InputError(f"{item!r} is no change. {forms}")
        planned.append(Change(*people))
    return planned
