"""What `solve` and `graph-stats` share when they are given many problems."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from toolkit.batch.jobs import Job
from toolkit.batch.pools import WorkersLostError
from toolkit.batch.workers import Workers
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, FAILED, NO
from toolkit.cli.options import Output, option
from toolkit.cli.reading import Reading
from toolkit.cli.spelling import with_flags_in_error
from toolkit.files.output import require_distinct
from toolkit.files.table import Table
from toolkit.files.writers import write_table
from toolkit.model import Facts

MOST_ERRORS = 5


@dataclass(frozen=True)
class Workforce:
    jobs: Annotated[
        int, option("--jobs", "-j", help="Worker processes.", metavar="N", panel="Many problems")
    ] = 1
    cluster: Annotated[
        str | None,
        option(help="A Dask scheduler to work on.", metavar="ADDRESS", panel="Many problems"),
    ] = None

    def workers(self) -> Workers:
        return Workers(self.jobs, self.cluster)


def is_single(names: list[str]) -> bool:
    return len(names) == 1 and not Path(names[0]).is_dir()


def with_options(jobs: list[Job], reading: Reading) -> list[Job]:
    """What the command line gives holds for every job, over what a manifest says. A
    collection gives a job for each level."""
    jobs = [job.with_options(reading.given) for job in jobs]
    return [level for job in jobs for level in job.levels(keep_file=len(jobs) == 1)]


def run_all(
    work: Callable[[Job], Facts],
    jobs: list[Job],
    workforce: Workforce,
    out: Output,
    tabulate: Callable[[list[Facts]], Table],
) -> list[Facts]:
    """A row for each job, in order. If the work is cut short, the finished ones are kept."""
    require_distinct(out.files)
    rows: dict[int, Facts] = {}
    try:
        with closing(
            workforce.workers().run(work, jobs, "Working through problems", Job.packed)
        ) as results:
            for index, result in results:
                rows[index] = (
                    with_flags_in_error(jobs[index].failed(result))
                    if isinstance(result, Exception)
                    else result
                )
    except (KeyboardInterrupt, WorkersLostError):
        finished = tabulate([rows[index] for index in sorted(rows)])
        if rows and out.files:
            partial = Path(out.files[0]).with_suffix(".partial.csv")
            write_table(finished, partial)
            screen.note(f"Stopped. {len(rows):,} of {len(jobs):,} rows are in {partial}")
        elif rows:
            out.emit_table(finished, lambda: screen.table(finished))
        raise
    return [rows[index] for index in range(len(jobs))]


def status_of(rows: list[Facts]) -> int:
    """Say what went wrong, and give the highest status."""
    errors = [row for row in rows if row.get("error")]
    for row in errors[:MOST_ERRORS]:
        named = row["error"].startswith(row["problem"]) or "line" in row
        screen.note(f"error: {'' if named else row['problem'] + ': '}{row['error']}")
    if len(errors) > MOST_ERRORS:
        screen.note(f"... and {len(errors) - MOST_ERRORS:,} more; the column `error` has them all.")
    return FAILED if errors else ANSWERED if all(row["passed"] for row in rows) else NO


def aligned(rows: list[Facts], keys: tuple[str, ...]) -> list[Facts]:
    """Every row with these keys, so that a script finds them in a failed row too."""
    return [
        {"problem": None, **dict.fromkeys(keys), **row} if row["error"] else row for row in rows
    ]
