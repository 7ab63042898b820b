"""`mechanics`."""

from collections import Counter

from toolkit.batch.jobs import mechanics_job
from toolkit.batch.running import Batch
from toolkit.cli import many, screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemNames
from toolkit.files.table import Table
from toolkit.model import Facts, Problem
from toolkit.reports.mechanics import COLUMNS, Mechanics
from toolkit.wording import counted, listed


@command()
def mechanics(
    reading: Reading,
    workforce: many.Workforce,
    out: Output,
    problems: ProblemNames = None,
    manifest: many.Manifest = None,
) -> int:
    """Which doors, crates or other mechanics a solution needs, and which it can skip."""
    batch = Batch.of(problems or [], reading.given, manifest)
    if batch.is_single and workforce.cluster is None:
        return _emit_one(batch.jobs[0].load(), out)
    report = many.Report(out, ("solvable", "mechanics"), spread=_for_each_mechanic)
    return report.emit(batch.run(mechanics_job, workforce.workers(), report.keep), _show_rows)


def _for_each_mechanic(row: Facts) -> list[Facts]:
    """Return a row for each of a level's mechanics. A level with none still has a row."""
    last = {"error": row["error"]}
    first = {key: row[key] for key in row if key not in ("mechanics", "passed", *last)}
    return [first | each | last for each in row["mechanics"] or [dict.fromkeys(COLUMNS)]]


def _show_rows(rows: list[Facts]) -> None:
    table = Table.of(rows)
    screen.table(table, only=[name for name in table.columns if name not in ("solvable", "error")])
    found = Counter(row["mechanic"] for row in rows if row["needed"] is not None)
    skipped = Counter(row["mechanic"] for row in rows if row["needed"] is False)
    for name, levels in sorted(found.items()):
        screen.say(
            f"{name} can be skipped in {skipped[name]:,} of {counted(levels, 'level')}.", bold=True
        )
    for name in dict.fromkeys(row["problem"] for row in rows if row["solvable"] is False):
        screen.say(f"{name} has no solution.")


def _emit_one(problem: Problem, out: Output) -> int:
    found = Mechanics.of(problem)

    def show() -> None:
        screen.heading(problem.name, problem.assumptions())
        screen.table(found.table(), most=None)
        if not found.is_solvable:
            screen.say(f"No solution. {problem.why_unsolvable()}")
        elif not found.mechanics:
            screen.say("No move that play can reach uses a mechanic.")
        elif skipped := [each.name for each in found.mechanics if not each.needed]:
            screen.say(f"The player can skip {listed(skipped, 20)}.", bold=True)
        else:
            screen.say("Every solution needs them all.", bold=True)

    out.emit_table(found.table(), show)
    return ANSWERED if found.is_solvable else NO
