"""One problem to solve or describe, with what is expected of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from toolkit.errors import ToolkitError
from toolkit.model import Facts, Problem
from toolkit.reading.loading import levels_in, open_source, read_problem
from toolkit.reading.option_types import OptionValues
from toolkit.reading.options import Options
from toolkit.reading.source import Source
from toolkit.reading.toml_options import with_named_files
from toolkit.results.batch_row import BatchRow

LARGEST_COLLECTION = 20_000_000  # bytes


@dataclass(frozen=True)
class Expected:
    """What a manifest expects of a level. A field that is None is not checked, but a level must
    have a solution unless it is expected to have none."""

    length: Decimal | tuple[Decimal, Decimal] | None = None  # or the least and the most
    path_count: int | None = None
    distinct_count: int | None = None
    solvable: bool | None = None
    unique: bool | None = None
    can_get_stuck: bool | None = None
    needs: Sequence[str] | None = None  # mechanics, without any one of which there is no solution

    @property
    def allows_no_solution(self) -> bool:
        return self.solvable is False or 0 in (self.path_count, self.distinct_count)


@dataclass(frozen=True)
class Job:
    """One problem of a batch: its file, its options, and what is expected of it."""

    name: str
    options: Options = field(default_factory=Options)
    expected: Expected = field(default_factory=Expected)
    within: str | None = None
    counts_distinct: bool = False
    source: Source | None = None
    pick: OptionValues = field(default_factory=dict)  # its level or ends, within its file
    carried: Facts = field(default_factory=dict)  # a manifest's other columns
    is_only_job: bool = False  # it is the only job of its batch
    has_level: bool = True  # False where the user's rules make the problem by themselves

    def with_options(self, options: Options) -> "Job":
        """Return this job with these options, which outrank its own. If its row of results shows
        a `from` or a `to` (in `pick`), that follows the new start or goals."""
        ends = {"from": options.start, "to": " ".join(map(str, options.goals))}
        pick = {key: ends.get(key) or value for key, value in self.pick.items()}
        return replace(self, options=self.options | options, pick=pick)

    def packed(self) -> "Job":
        """Return this job with its files inside, for a worker that cannot see this disk."""
        if self.options.has_rules:  # whose levels name no files, whatever they look like
            return replace(self, source=self._open_source()) if self.has_level else self
        return replace(self, source=with_named_files(self._open_source()))

    def levels(self, keep_source: bool) -> list["Job"]:
        """Return this job or, for a collection, one for each of its levels. With `keep_source`,
        even a pipe or a large file is read, and the job keeps its bytes. An error is left for
        `load` to report."""
        path = Path(self.name)
        if not keep_source and not (path.is_file() and path.stat().st_size < LARGEST_COLLECTION):
            return [self]  # a pipe can be read only once, and many large files not all be held
        with suppress(ToolkitError):
            source = self._open_source()
            picks = levels_in(source, self.options.keywords())
            jobs = [
                replace(
                    self,
                    options=self.options | Options.of(pick),
                    source=source,
                    pick=self.pick | pick,
                )
                for pick in picks
            ]
            return jobs or [replace(self, source=source) if keep_source else self]
        return [self]

    def _open_source(self) -> Source:
        return self.source or open_source(self.name, self.options.encoding)

    def load(self) -> Problem:
        level = (self.source or self.name) if self.has_level else None
        return read_problem(level, self.options, require_spent_mechanic=self.is_only_job)

    def result(
        self, facts: Facts, succeeded: bool, errors: list[str], missed: str | None = None
    ) -> BatchRow:
        """Return this job's row of results. `facts` are its values by column, and `missed` says
        which expectation it did not meet. Any `errors` mean that it did not succeed."""
        error = " ".join(errors) or None
        return BatchRow(
            self.name, facts, succeeded and not error, missed, error, self.pick, self.carried
        )

    def failed(self, error: Exception) -> BatchRow:
        return BatchRow(self.name, error=str(error), pick=self.pick, carried=self.carried)
