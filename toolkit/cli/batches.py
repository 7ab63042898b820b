"""What the commands share that can be given many problems."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from toolkit.batch.running import Batch
from toolkit.batch.workers import Workers
from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, FAILED, NO
from toolkit.cli.flags import with_flags, with_flags_in_error
from toolkit.cli.options import Output, option
from toolkit.files import require_distinct
from toolkit.model import Facts
from toolkit.questions.report import BatchReport
from toolkit.results.batch_row import BatchRow
from toolkit.writing.tables import write_table

Jobs = Annotated[
    int, option("--jobs", "-j", help="Worker processes.", metavar="N", panel="Many problems")
]
Manifest = Annotated[
    str | None,
    option(
        help="A table of levels, with each one's options and what to expect.",
        metavar="FILE",
        panel="Many problems",
    ),
]


@dataclass(frozen=True)
class WorkerOptions:
    jobs: Jobs = 1
    cluster: Annotated[
        str | None,
        option(help="A Dask scheduler to work on.", metavar="ADDRESS", panel="Many problems"),
    ] = None

    def workers(self) -> Workers:
        return Workers(self.jobs, self.cluster)

    def works_here_on(self, batch: Batch) -> bool:
        """Return whether there is one problem, which this process solves itself."""
        return batch.is_single and self.workers().cluster is None


def run_batch(
    question: type[BatchReport], batch: Batch, workforce: WorkerOptions, out: Output
) -> int:
    """Put a question to one problem or to many, and return the exit status."""
    require_distinct(out.files)
    if workforce.works_here_on(batch):
        return out.report(question.of_job(batch.jobs[0]))
    report = BatchOutput(question, out, question.KEYS)
    results = batch.run(question.work_on, workforce.workers(), report.keep)
    return report.emit(results, as_object=batch.is_single and question.IS_ONE_OBJECT)


@dataclass(frozen=True)
class BatchOutput:
    """The results of one question for many problems. `keys` are those that every row must have."""

    question: type[BatchReport]
    out: Output
    keys: Sequence[str] = ()

    def rows(self, results: Sequence[BatchRow]) -> list[Facts]:
        records = (with_flags_in_error(result.record(self.keys)) for result in results)
        return [row for record in records for row in self.question.rows_of(record)]

    def keep(self, results: Sequence[BatchRow], total: int) -> None:
        """Save the results that were finished when the work was cut short."""
        finished = self.question.batch_table(self.rows(results))
        if results and self.out.files:
            partial = Path(self.out.files[0]).with_suffix(".partial.csv")
            write_table(finished, partial)
            terminal.note(f"Stopped. {len(results):,} of {total:,} rows are in {partial}")
        elif results:
            self.out.emit_table(finished, lambda: terminal.table(finished))

    def emit(self, results: Sequence[BatchRow], as_object: bool = False) -> int:
        """Write and print the results, say what went wrong, and return the highest status."""
        rows = self.rows(results)
        self.out.emit(
            lambda: rows[0] if as_object else rows,
            lambda: self.question.batch_table(rows),
            lambda: terminal.tell(self.question.batch_screen(rows)),
        )
        errors = [_named(each.name, with_flags(each.error)) for each in results if each.error]
        if errors:
            terminal.note_errors(errors, "errors; the column `error` has them all.")
            return FAILED
        return ANSWERED if all(each.passed for each in results) else NO


def _named(name: str, error: str) -> str:
    return error if error.startswith(name) else f"{name}: {error}"
