"""The options and output of the commands that take many problems at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from toolkit.batch.running import Batch
from toolkit.batch.workers import Workers
from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, FAILED, NO
from toolkit.cli.flags import with_flags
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

    def runs_in_this_process(self, batch: Batch) -> bool:
        """Return whether the batch is one problem, and no cluster was given."""
        return batch.is_single and self.workers().cluster is None


def run_batch(
    report_type: type[BatchReport], batch: Batch, worker_options: WorkerOptions, out: Output
) -> int:
    """Put a question to one problem or to many, and return the exit status."""
    require_distinct(out.files)
    if worker_options.runs_in_this_process(batch):
        return out.report(report_type.of_job(batch.jobs[0]))
    output = BatchOutput(report_type, out, report_type.KEYS)
    results = batch.run(report_type.work_on, worker_options.workers(), output.save_partial)
    return output.emit(results, as_object=batch.is_single and report_type.IS_ONE_OBJECT)


@dataclass(frozen=True)
class BatchOutput:
    """Writes and prints one question's results for many problems. Every row gets the `keys`."""

    report_type: type[BatchReport]
    out: Output
    keys: Sequence[str] = ()

    def rows(self, results: Sequence[BatchRow]) -> list[Facts]:
        """Return the rows of the batch's table. Options in their errors are rewritten as flags."""
        records = (_with_flags_in_error(result.record(self.keys)) for result in results)
        return [row for record in records for row in self.report_type.rows_of(record)]

    def save_partial(self, results: Sequence[BatchRow], total: int) -> None:
        """Keep the results that were finished when the work was cut short. If the table was to
        go to out.csv, they go to out.partial.csv. With no file, they are printed."""
        finished = self.report_type.batch_table(self.rows(results))
        if results and self.out.files:
            partial = Path(self.out.files[0]).with_suffix(".partial.csv")
            write_table(finished, partial)
            terminal.note(f"Stopped. {len(results):,} of {total:,} rows are in {partial}")
        elif results:
            self.out.emit_table(finished, show=lambda: terminal.table(finished))

    def emit(self, results: Sequence[BatchRow], as_object: bool = False) -> int:
        """Write and print the results, say what went wrong, and return the exit status of the
        worst.

        With `as_object`, the JSON is the first row alone, and not a list of rows.
        """
        rows = self.rows(results)
        self.out.emit(
            value=lambda: rows[0] if as_object else rows,
            table=lambda: self.report_type.batch_table(rows),
            show=lambda: terminal.print_screen(self.report_type.batch_screen(rows)),
        )
        errors = [
            _with_name_prefix(result.name, with_flags(result.error))
            for result in results
            if result.error
        ]
        if errors:
            terminal.note_errors(errors, "errors; the column `error` has them all.")
            return FAILED
        return ANSWERED if all(result.passed for result in results) else NO


def _with_name_prefix(name: str, error: str) -> str:
    return error if error.startswith(name) else f"{name}: {error}"


def _with_flags_in_error(row: Facts) -> Facts:
    """Return the row with the options in its error written as flags: `start=` becomes --from."""
    return row | {"error": with_flags(row["error"])} if row.get("error") else row
