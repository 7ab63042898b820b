"""`org stats` and `org check`."""

from functools import cache
from typing import Annotated

from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.options import Output, option
from toolkit.cli.org.shared import ChartReading, File, Sums, brief, note_tops, org
from toolkit.files.output import require_distinct
from toolkit.files.table import Table
from toolkit.files.writers import write_table
from toolkit.org.chart import Chart
from toolkit.org.figures import figures
from toolkit.org.mending import defects_table, fixes_table
from toolkit.org.questions import stats_table
from toolkit.org.roster import REPEATED, Roster
from toolkit.org.sums import read_sums
from toolkit.wording import counted


@command(org)
def stats(
    file: File,
    reading: ChartReading,
    out: Output,
    sum_of: Sums = None,
    by: Annotated[
        str | None, option(help="A row for each value of this column.", metavar="COLUMN")
    ] = None,
    span_below: Annotated[
        int | None, option(help="List the managers with fewer direct reports.", metavar="N")
    ] = None,
    span_above: Annotated[
        int | None, option(help="List the managers with more direct reports.", metavar="N")
    ] = None,
) -> int:
    """Headcount, layers, spans of control and sums; as a table, each person's team."""
    roster = Roster(file, **reading.given)
    chart, sums = Chart.of(roster), read_sums(roster, sum_of)
    summary, has_spans = figures(chart, sums), span_below is not None or span_above is not None

    @cache
    def table() -> Table:
        return Table.of_frame(stats_table(roster, chart, sums, by, span_below, span_above))

    def show() -> None:
        shown = table() if by is not None or has_spans else None
        screen.heading(chart.name, {})
        if shown is None:
            screen.pairs(brief(summary))
            screen.bars("People by layer", summary["by_layer"], first=1)
            screen.bars("Managers by number of direct reports", summary["by_span"], first=1)
        elif has_spans:
            names = [] if roster.people.label_columns else roster.people.name_columns
            only = [
                "id",
                "label",
                *map(roster.sheet.title, names),
                "layer",
                "direct_reports",
                "total_reports",
            ]
            screen.say(f"{shown.size:,} of {counted(summary['managers'], 'manager')}")
            screen.table(shown.only([*only, *(f"{each.name}_below" for each in sums)]))
        else:
            screen.table(shown)

    if out.csv == "-":
        note_tops(chart)
    out.emit(lambda: table() if by is not None or has_spans else summary, table, show)
    return ANSWERED


@command(org)
def check(
    file: File,
    reading: ChartReading,
    out: Output,
    write_fixes: Annotated[
        str | None, option(help="Write the fixes as changes for what-if.", metavar="FILE")
    ] = None,
) -> int:
    """Every defect of a chart, with its lines and a change that mends it. Status 1 if there is
    any."""
    roster = Roster(file, **reading.given)
    table = defects_table(roster)
    defects = sum(found.defect != REPEATED for found in roster.defects)
    if write_fixes is not None:
        require_distinct([write_fixes, *out.files])
        write_table(fixes_table(roster), write_fixes)
        screen.note(f"Wrote the fixes to {write_fixes}")

    def show() -> None:
        screen.heading(roster.sheet.source.name, {})
        rows = int((roster.posts >= 0).sum())
        size = f"{counted(len(roster.ids.names), 'post')} in {counted(rows, 'row')}"
        screen.say(f"{counted(defects, 'defect') if defects else 'No defects'} among {size}.")
        screen.table(table, most=None, only=("defect", "labels", "lines", "detail", "fix"))

    out.emit_table(table, show)
    return NO if defects else ANSWERED
