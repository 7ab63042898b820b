"""`graph-stats` and `compare`."""

from itertools import takewhile
from typing import Annotated

from toolkit.batch.jobs import describe_job
from toolkit.batch.running import Batch
from toolkit.cli import many, screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemNames, option
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Facts, Problem
from toolkit.model.results import Result
from toolkit.reports.budgets import budget_preview, has_budget
from toolkit.reports.comparison import CAP, compare_engines, runs_table
from toolkit.reports.stats import GraphStats, describe, with_flat_seconds

KEYS = ("kind", "graph", "states", "edges", LENGTH, PATH_COUNT, "by_distance", "seconds")


@command()
def graph_stats(
    reading: Reading, workforce: many.Workforce, out: Output, problems: ProblemNames = None
) -> int:
    """States, edges, distances, the shortest length, the exact path count, and timings."""
    batch, report = Batch.of(problems or [], reading.given), many.Report(out, KEYS, _tabulate)
    if batch.is_single and workforce.workers().cluster is None:
        problem = batch.jobs[0].load()
        stats = describe(problem)
        return report.emit([Result(problem.name, stats, True)], lambda _: _show(problem, stats))
    return report.emit(batch.run(describe_job, workforce.workers(), report.keep), _show_rows)


def _show_rows(rows: list[Facts]) -> None:
    # What a result assumed stands before `graph`, and the kind's own figures after the count.
    before_graph = (takewhile("graph".__ne__, row) for row in rows)
    screen.table(_tabulate(rows), only=[*{"passed", *KEYS}.union(*before_graph)])


def _tabulate(rows: list[Facts]) -> Table:
    flat = map(with_flat_seconds, rows)
    return Table.of([{key: row[key] for key in row if key != "by_distance"} for row in flat])


def _show(problem: Problem, stats: GraphStats) -> None:
    screen.heading(problem.name, problem.assumptions())
    apart = ("problem", "by_distance", "by_layer", *problem.assumptions())
    facts = {key: value for key, value in stats.record().items() if key not in apart}
    facts["seconds"] = {phase: round(seconds, 3) for phase, seconds in stats.seconds.items()}
    if stats.graph == "corridor":
        facts["graph"] = "corridor, since the whole graph would pass --max-states"
    if examples := facts.get("farthest_examples"):
        facts["farthest_examples"] = "; ".join(examples[:3])
    screen.pairs(facts)
    screen.bars("States by distance from the start", stats.by_distance)
    if has_budget(problem):
        budgets, whole = budget_preview(problem)
        screen.bars(f"States by {budgets.columns[0]} used", stats.own.get("by_layer", []))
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
    reading: Reading,
    out: Output,
    problems: ProblemNames = None,
    cap: Annotated[int, option(help="The most paths that networkx may list.", metavar="N")] = CAP,
) -> int:
    """Put the same question to toolkit and to networkx, and see that they agree."""
    jobs = Batch.of(problems or [], reading.given).jobs
    runs = [run for job in jobs for run in compare_engines(job.load(), cap)]
    table = runs_table(runs)

    def show() -> None:
        screen.table(
            table,
            most=None,
            only=[name for name in table.columns if name not in ("note", "states")],
        )
        for note in dict.fromkeys(run.note for run in runs if run.note):
            screen.say(f"networkx: {note}.")

    out.emit_table(table, show)
    return NO if any(run.agrees is False for run in runs) else ANSWERED
