"""`stuck`."""

from toolkit.analysis.stuck import find_traps
from toolkit.batch.jobs import stuck_job
from toolkit.batch.running import Batch
from toolkit.cli import many, screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemNames
from toolkit.files.table import Table
from toolkit.model import Facts, Problem
from toolkit.reports.stuck import Stuck
from toolkit.wording import counted


@command()
def stuck(
    reading: Reading,
    workforce: many.Workforce,
    out: Output,
    problems: ProblemNames = None,
    manifest: many.Manifest = None,
) -> int:
    """Can the player lose for good, and by which moves? Status 1 if so."""
    batch, report = Batch.of(problems or [], reading.given, manifest), many.Report(out, Stuck.KEYS)
    if batch.is_single and workforce.cluster is None:
        return _emit_one(batch.jobs[0].load(), out)
    results = batch.run(stuck_job, workforce.workers(), report.keep)
    return report.emit(results, _show_rows, batch.is_single)


def _show_rows(rows: list[Facts]) -> None:
    table = Table.of(rows)
    screen.table(table, only=[name for name in table.columns if name not in ("passed", "error")])
    trapping = sum(bool(row["can_get_stuck"]) for row in rows)
    screen.say(
        f"The player can get stuck in {trapping:,} of {counted(len(rows), 'level')}.", bold=True
    )


def _emit_one(problem: Problem, out: Output) -> int:
    traps = find_traps(problem)
    row = Stuck.of(problem, traps).record()

    def show() -> None:
        screen.heading(problem.name, problem.assumptions())
        if traps.way is None:
            screen.say("The player cannot get stuck: a goal can be reached from every state.")
            return
        screen.say(f"The player can get stuck, in {counted(traps.stuck_states, 'state')}.")
        if traps.way.moves:
            screen.say(
                f"The quickest way takes {counted(len(traps.way.moves), 'move')}: {traps.way}"
            )
            screen.ending_of(traps.way)
        else:
            screen.say(f"The start is one of them. {problem.why_unsolvable()}")

    out.emit(lambda: row, lambda: Table.of([row]), show)
    return NO if traps.stuck_states else ANSWERED
