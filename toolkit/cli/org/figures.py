"""`org stats` and `org check`."""

from functools import cache
from typing import Annotated

import pandas as pd

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, NO, command
from toolkit.cli.options import Output, option
from toolkit.cli.org.shared import (
    By,
    ChartOptions,
    Columns,
    File,
    Sums,
    note_tops,
    org,
    summary_lines,
)
from toolkit.files import require_distinct
from toolkit.questions.org.api import Stats
from toolkit.questions.org.figures import figures
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.mending import defects_table, fixes_table
from toolkit.reading.org.roster import REPEATED, Roster
from toolkit.results.table import Table
from toolkit.wording import counted
from toolkit.writing.tables import write_table


@command(org)
def stats(
    file: File,
    load_options: ChartOptions,
    out: Output,
    sum_of: Sums = None,
    columns: Columns = None,
    by: By = None,
    root: Annotated[str | None, option(help="Only this person's team.", metavar="PERSON")] = None,
    span_below: Annotated[
        int | None, option(help="List the managers with fewer direct reports.", metavar="N")
    ] = None,
    span_above: Annotated[
        int | None, option(help="List the managers with more direct reports.", metavar="N")
    ] = None,
) -> int:
    """Headcount, layers, spans of control and sums; as a table, each person's team."""
    roster = Roster(file, **load_options.keywords)
    chart_stats = Stats(roster, sum_of, root)
    chart = chart_stats.chart
    summary = figures(chart, chart_stats.sums)
    has_spans = span_below is not None or span_above is not None
    shows_rows = bool(by or columns or has_spans)

    @cache
    def frame() -> pd.DataFrame:
        return chart_stats.table(columns, by, span_below, span_above)

    def table() -> Table:
        return Table.of_frame(frame())

    def show() -> None:
        """Print the summary with its bar charts, or the rows if an option asked for them."""
        rows = frame() if shows_rows else None
        team = {} if root is None else {"team of": chart.top_ids[0]}
        terminal.heading(chart.name, chart.choices.facts | team)
        if rows is None:
            terminal.print_facts(summary_lines(summary, without=chart.choices.facts))
            terminal.print_bar_chart("People by layer", summary["by_layer"], first=1)
            terminal.print_bar_chart(
                "Managers by number of direct reports", summary["by_span"], first=1
            )
        elif has_spans:
            terminal.say(f"{len(rows):,} of {counted(summary['managers'], 'manager')}")
            terminal.table(Table.of_frame(_with_names(rows, chart)))
        else:
            terminal.table(table())

    if out.csv == "-":
        note_tops(chart)
    if out.csv == "-" or (out.json and shows_rows):
        terminal.note_heading(chart.name, chart.choices.facts)
    out.emit(lambda: table() if shows_rows else summary, table, show)
    return ANSWERED


def _with_names(managers: pd.DataFrame, chart: Chart) -> pd.DataFrame:
    """Return a table of managers for the screen: without their own managers, and with a `name`
    column if the file has names and the table shows none yet."""
    people = chart.people
    managers = managers.drop(columns=["manager", "manager_label"], errors="ignore")
    titles = [people.sheet.title(column) for column in people.usual_name_columns]
    if titles and not people.label_columns and not {"name", *titles} & {*managers.columns}:
        names = people.labels(people.usual_name_columns).iloc[chart.roster_posts[managers.index]]
        managers.insert(1, "name", names.to_numpy())
    return managers


@command(org)
def check(
    file: File,
    load_options: ChartOptions,
    out: Output,
    write_fixes: Annotated[
        str | None, option(help="Write the fixes as changes for what-if.", metavar="FILE")
    ] = None,
) -> int:
    """Every defect of a chart, with its lines and a change that mends it. Status 1 if there is
    any."""
    roster = Roster(file, **load_options.keywords)
    table = defects_table(roster)
    defects = sum(defect.name != REPEATED for defect in roster.defects)
    if write_fixes is not None:
        require_distinct([write_fixes, *out.files])
        write_table(fixes_table(roster), write_fixes)
        terminal.note(f"Wrote the fixes to {write_fixes}")

    def show() -> None:
        terminal.heading(roster.people.name, roster.people.choices.facts)
        size = f"{counted(len(roster.ids.names), 'post')} in {counted(roster.rows_with_id, 'row')}"
        terminal.say(f"{counted(defects, 'defect') if defects else 'No defects'} among {size}.")
        terminal.table(table, most=None, only=("defect", "labels", "lines", "detail", "fix"))

    if out.is_machine_readable:
        terminal.note_heading(roster.people.name, roster.people.choices.facts)
    out.emit_table(table, show)
    return NO if defects else ANSWERED
