"""`org what-if` and `org diff`."""

from collections import Counter
from typing import Annotated, Any

import pandas as pd
from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, StrictCommand, command
from toolkit.cli.options import Output, option
from toolkit.cli.org.shared import (
    By,
    ChartOptions,
    Columns,
    File,
    Removals,
    Sums,
    note_tops,
    org,
    print_before_and_after,
)
from toolkit.errors import InputError
from toolkit.files import require_distinct
from toolkit.model import Facts
from toolkit.questions.org.api import diff_by_group
from toolkit.questions.org.changes import apply_changes
from toolkit.questions.org.differences import CHANGES, differences, read_both
from toolkit.questions.org.figures import figures
from toolkit.questions.org.outcomes import Baseline
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change, read_changes
from toolkit.reading.org.sums import read_sums
from toolkit.reading.source import Source
from toolkit.results.table import Table
from toolkit.wording import counted
from toolkit.writing.org.new_chart import write_chart as write_new_chart


class MoveTakesTwo(StrictCommand):
    """Rewrites `--move A B` as `--move A --move B`, since typer has no way to declare an option
    that both repeats and takes two values."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rewritten: list[str] = []
        for index, word in enumerate(args):
            # This word is the second value after a `--move`.
            if index > 1 and args[index - 2] == "--move" and not word.startswith("--"):
                rewritten.append("--move")
            rewritten.append(word)
        return super().parse_args(ctx, rewritten)


@command(org, cls=MoveTakesTwo)
def what_if(
    file: File,
    load_options: ChartOptions,
    out: Output,
    remove: Removals = None,
    move: Annotated[
        list[str] | None,
        option(
            help="Give this person, with their team, a new manager; may be repeated.",
            metavar="PERSON MANAGER",
        ),
    ] = None,
    changes: Annotated[
        list[str] | None,
        option(help="A table of action, id and manager; may be repeated.", metavar="FILE"),
    ] = None,
    scenario: Annotated[
        list[str] | None,
        option(help="Such a table, tried on its own; repeat it to compare.", metavar="FILE"),
    ] = None,
    sum_of: Sums = None,
    by: By = None,
    write_chart: Annotated[
        str | None, option(help="Write the new chart, with all its columns.", metavar="FILE")
    ] = None,
) -> int:
    """The chart before and after changes: each --move, then each --remove, then the tables."""
    moves = move or []
    if len(moves) % 2:
        raise InputError("--move takes a person and their new manager. Give both.")
    # `moves` alternates between a person and their new manager.
    planned = [*map(Change, moves[::2], moves[1::2]), *map(Change, remove or [])]

    def read(name: str) -> list[Change]:
        return read_changes(Source.read(name, load_options.options.encoding))

    planned += [change for name in changes or () for change in read(name)]
    if not (planned or changes or scenario):
        raise InputError(
            "there is no change to try. Give --remove, --move, --changes or --scenario."
        )
    baseline = Baseline(Roster(file, **load_options.keywords), sum_of)
    heading = baseline.chart.name, baseline.chart.choices.facts
    if scenario:
        if write_chart is not None:
            raise InputError(
                "--write-chart writes one chart. Give the chosen scenario as --changes."
            )
        plans = {name: planned + read(name) for name in scenario}
        if by:
            return _report_groups(*heading, baseline.scenarios_by_group(plans, by), out)
        return _report_scenarios(baseline, plans, out)
    outcome = apply_changes(baseline.roster, planned)
    sums = baseline.sums_after(outcome)
    old, new = baseline.figures(), figures(outcome.after, sums)
    rows = baseline.compare_groups(outcome, by) if by else baseline.affected(outcome, sums)
    if write_chart is not None:
        require_distinct([write_chart, *out.files])
        write_new_chart(outcome, write_chart)
        terminal.note(f"Wrote the new chart to {write_chart}")
    if by:
        return _report_groups(*heading, rows, out)
    table = Table.of_frame(rows)

    def show() -> None:
        terminal.heading(*heading)
        print_before_and_after(old, new, without=baseline.chart.choices.facts)
        terminal.say(f"{counted(table.size, 'person', 'people')} affected", bold=True)
        terminal.table(_with_pairs_merged(table))

    if out.csv == "-":
        note_tops(outcome.after)
    out.emit(lambda: {"before": old, "after": new, "affected": table}, lambda: table, show)
    return ANSWERED


def _report_groups(name: str, assumptions: Facts, groups: pd.DataFrame, out: Output) -> int:
    """Output a table of groups, under a heading with the chart's name and how it was read.
    Return the exit status."""
    table = Table.of_frame(groups)

    def show() -> None:
        terminal.heading(name, assumptions)
        terminal.table(table)

    out.emit_table(table, show)
    return ANSWERED


def _report_scenarios(baseline: Baseline, plans: dict[str, list[Change]], out: Output) -> int:
    """Output the figures of the chart as it is and after each plan. Return the exit status."""
    table = baseline.scenarios(plans)

    def show() -> None:
        # On the screen the table is transposed, with a column for each scenario.
        names, *rows = zip(table.columns, *table.rows, strict=True)
        lines = [
            (name.replace("_", " "), *map(terminal.format_value, values)) for name, *values in rows
        ]
        terminal.heading(baseline.chart.name, baseline.chart.choices.facts)
        terminal.table(Table(("", *names[1:]), lines, len(lines)))

    out.emit_table(table, show)
    return ANSWERED


def _with_pairs_merged(affected: Table) -> Table:
    """Return each pair of before and after columns as one, with cells such as `3 -> 2`."""

    def change(old: object, new: object) -> str:
        """Return `3 -> 2`, or just `3` if both read the same."""
        return " -> ".join(dict.fromkeys(map(terminal.format_value, (old, new))))

    # From this column on, each `x_before` is followed by its `x_after`.
    first = affected.columns.index("manager_before")
    names = [name.removesuffix("_before") for name in affected.columns[first::2]]
    rows = (
        (*row[:first], *map(change, row[first::2], row[first + 1 :: 2])) for row in affected.rows
    )
    return Table((*affected.columns[:first], *names), rows, affected.size)


def _assumptions_of_both(old: Facts, new: Facts) -> Facts:
    """Return how two charts were read. Where they differ, give both, as in `id to EmpID`."""
    return {
        key: " to ".join(dict.fromkeys(facts[key] for facts in (old, new) if key in facts))
        for key in old | new
    }


@command(org)
def diff(
    old: Annotated[str, Argument(metavar="OLD", help="The earlier chart.")],
    new: Annotated[str, Argument(metavar="NEW", help="The later chart, in any format.")],
    load_options: ChartOptions,
    out: Output,
    sum_of: Sums = None,
    columns: Columns = None,
    by: By = None,
) -> int:
    """Who joined, left and moved, and which cells changed, with the figures before and after."""
    rosters = read_both(old, new, load_options.keywords)
    name = " to ".join(roster.people.name for roster in rosters)
    assumptions = _assumptions_of_both(*(roster.people.choices.facts for roster in rosters))
    if by:
        return _report_groups(name, assumptions, diff_by_group(rosters, sum_of, by, columns), out)
    charts = Chart.of(rosters[0]), Chart.of(rosters[1])
    before, after = (
        figures(chart, read_sums(roster, sum_of))
        for chart, roster in zip(charts, rosters, strict=True)
    )
    changes, cells = differences(*rosters, *charts, columns)
    table = Table.of_frame(changes)
    counts = Counter(changes["change"])

    def show() -> None:
        terminal.heading(name, assumptions)
        print_before_and_after(before, after, without=assumptions)
        people = ", ".join(f"{counts[change]:,} {change}" for change in CHANGES[:-1])
        terminal.say(f"{people}; {counted(sum(cells.values()), 'other cell')} changed", bold=True)
        terminal.table(table)
        if cells:
            terminal.say()
            terminal.say("Changed cells by column; --columns lists them", bold=True)
            terminal.table(Table(("column", "cells"), list(cells.items()), len(cells)))

    value = {"before": before, "after": after, "changed_cells": cells, "changes": table}
    out.emit(lambda: value, lambda: table, show)
    return ANSWERED
