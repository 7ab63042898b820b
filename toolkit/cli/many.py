"""What the commands share that can be given many problems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from toolkit.batch.workers import Workers
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, FAILED, NO
from toolkit.cli.options import Output, option
from toolkit.cli.spelling import with_flags, with_flags_in_error
from toolkit.files.output import require_distinct
from toolkit.files.table import Table
from toolkit.files.writers import write_table
from toolkit.model import Facts
from toolkit.model.results import Finding, Result

MOST_ERRORS = 5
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
class Workforce:
    jobs: Jobs = 1
    cluster: Annotated[
        str | None,
        option(help="A Dask scheduler to work on.", metavar="ADDRESS", panel="Many problems"),
    ] = None

    def workers(self) -> Workers:
        return Workers(self.jobs, self.cluster)


@dataclass(frozen=True)
class Report:
    """How a command writes its results. `keys` are those that every row must have."""

    out: Output
    keys: Sequence[str]
    tabulate: Callable[[list[Facts]], Table] = Table.of
    spread: Callable[[Facts], list[Facts]] = lambda row: [row]  # where a result has several rows

    def __post_init__(self) -> None:
        require_distinct(self.out.files)

    def rows(self, results: Sequence[Result[Finding]]) -> list[Facts]:
        records = (with_flags_in_error(result.record(self.keys)) for result in results)
        return [row for record in records for row in self.spread(record)]

    def keep(self, results: Sequence[Result[Finding]], total: int) -> None:
        """Save the results that were finished when the work was cut short."""
        finished = self.tabulate(self.rows(results))
        if results and self.out.files:
            partial = Path(self.out.files[0]).with_suffix(".partial.csv")
            write_table(finished, partial)
            screen.note(f"Stopped. {len(results):,} of {total:,} rows are in {partial}")
        elif results:
            self.out.emit_table(finished, lambda: screen.table(finished))

    def emit(
        self,
        results: Sequence[Result[Finding]],
        show: Callable[[list[Facts]], None],
        is_single: bool = False,
    ) -> int:
        """Write and print the results, say what went wrong, and return the highest status."""
        rows = self.rows(results)
        self.out.emit(
            lambda: rows[0] if is_single else rows, lambda: self.tabulate(rows), lambda: show(rows)
        )
        errors = [(each.name, with_flags(each.error)) for each in results if each.error]
        for name, error in errors[:MOST_ERRORS]:
            screen.note(f"error: {'' if error.startswith(name) else name + ': '}{error}")
        if len(errors) > MOST_ERRORS:
            more = len(errors) - MOST_ERRORS
            screen.note(f"... and {more:,} more; the column `error` has them all.")
        return FAILED if errors else ANSWERED if all(each.passed for each in results) else NO
