"""`graph-stats` and `compare`."""

from itertools import takewhile
from typing import Annotated, Any

from typer import Argument

from toolkit.batch.folders import jobs_for
from toolkit.batch.jobs import describe_job
from toolkit.cli import many, screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.options import Output, ProblemNames, option
from toolkit.cli.reading import Reading
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Facts, Problem
from toolkit.model.abilities import has_budget
from toolkit.reports.budgets import budget_preview
from toolkit.reports.comparison import CAP, compare_engines
from toolkit.reports.stats import describe, with_flat_seconds

KEYS = ("kind", "graph", "states", "edges", LENGTH, PATH_COUNT, "by_distance", "seconds")


@command()
def graph_stats(
    reading: Reading, workforce: many.Workforce, out: Output, problems: ProblemNames = None
) -> int:
    """States, edges, distances, the shortest length, the exact path count, and timings."""
    if not problems:
        raise InputError("there is nothing to describe. Give a problem or a folder.")
    jobs = many.with_options(jobs_for(problems, reading.encoding), reading)
    if many.is_single(problems) and len(jobs) == 1 and workforce.workers().cluster is None:
        problem = jobs[0].load()
        row = describe(problem) | {"passed": True, "error": None}
        out.emit(lambda: [row], lambda: _tabulate([row]), lambda: _show(problem, row))
        return ANSWERED
    rows = many.aligned(many.run_all(describe_job, jobs, workforce, out, _tabulate), KEYS)
    # What a result assumed stands before `graph`, and the kind's own figures after the count.
    columns = {"passed", *KEYS}.union(*(takewhile("graph".__ne__, row) for row in rows))
    out.emit(
        lambda: rows,
        lambda: _tabulate(rows),
        lambda: screen.table(_tabulate(rows), only=[*columns]),
    )
    return many.status_of(rows)


def _tabulate(rows: list[Facts]) -> Table:
    flat = map(with_flat_seconds, rows)
    return Table.of([{key: row[key] for key in row if key != "by_distance"} for row in flat])


def _show(problem: Problem[Any], row: Facts) -> None:
    screen.heading(problem.name, problem.assumptions())
    apart = ("problem", "by_distance", "by_layer", "passed", *problem.assumptions())
    facts = {key: value for key, value in row.items() if key not in apart}
    facts["seconds"] = {phase: round(seconds, 3) for phase, seconds in row["seconds"].items()}
    if row["graph"] == "corridor":
        facts["graph"] = "corridor, since the whole graph would pass --max-states"
    if examples := facts.get("farthest_examples"):
        facts["farthest_examples"] = "; ".join(examples[:3])
    screen.pairs(facts)
    screen.bars("States by distance from the start", row["by_distance"])
    if has_budget(problem):
        budgets, whole = budget_preview(problem)
        screen.bars(f"States by {budgets.columns[0]} used", row.get("by_layer", []))
        screen.say()
        screen.say("What each budget buys", bold=True)
        screen.table(budgets)
        screen.say(
            "  A larger budget changes nothing."
            if whole
            else "  `toolkit tradeoff` has the larger budgets."
        )


@command()
def compare(
    problems: Annotated[
        list[str], Argument(metavar="PROBLEM...", help="Files, folders or built-in names.")
    ],
    reading: Reading,
    out: Output,
    cap: Annotated[int, option(help="The most paths that networkx may list.", metavar="N")] = CAP,
) -> int:
    """Put the same question to igraph and to networkx, and see that they agree."""
    jobs = many.with_options(jobs_for(problems, reading.encoding), reading)
    rows = [row for job in jobs for row in compare_engines(job.load(), cap)]
    table = Table.of([with_flat_seconds(row) for row in rows])

    def show() -> None:
        screen.table(
            table,
            most=None,
            only=[name for name in table.columns if name not in ("note", "states")],
        )
        for note in dict.fromkeys(row["note"] for row in rows if row["note"]):
            screen.say(f"networkx: {note}.")

    out.emit_table(table, show)
    return NO if any(row["agrees"] is False for row in rows) else ANSWERED
