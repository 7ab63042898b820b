"""One problem to solve or describe, with what is expected of it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Never, TypeVar

from toolkit.analysis.paths import Paths
from toolkit.analysis.stuck import find_traps
from toolkit.analysis.uncounted import known_paths
from toolkit.batch.expectations import Expected
from toolkit.errors import ToolkitError
from toolkit.files.source import Source
from toolkit.model import Facts, Problem
from toolkit.model.results import Finding, Result
from toolkit.problems.loading import levels_in, load, open_source
from toolkit.problems.toml_files import with_named_files
from toolkit.reports.mechanics import Mechanics
from toolkit.reports.solutions import Answer
from toolkit.reports.stats import GraphStats, describe
from toolkit.reports.stuck import Stuck

Own = TypeVar("Own", bound=Finding)
LARGEST_COLLECTION = 20_000_000  # bytes


@dataclass(frozen=True)
class Job:
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    expected: Expected = field(default_factory=Expected)
    within: str | None = None
    source: Source | None = None
    pick: dict[str, Any] = field(default_factory=dict)  # what tells it from others of its file
    carried: Facts = field(default_factory=dict)  # a manifest's other columns
    is_alone: bool = False
    has_level: bool = True  # False where the user's rules make the problem by themselves

    def with_options(self, given: dict[str, Any]) -> "Job":
        """Return this job with these options, which outrank its own."""
        ends = {"from": given.get("start"), "to": " ".join(given.get("goals", ()))}
        pick = {key: ends.get(key) or value for key, value in self.pick.items()}
        return replace(self, options=self.options | given, pick=pick)

    def packed(self) -> "Job":
        """Return this job with its files inside, for a worker that cannot see this disk."""
        if "rules" in self.options:  # whose levels name no files, whatever they look like
            return replace(self, source=self._opened()) if self.has_level else self
        return replace(self, source=with_named_files(self._opened()))

    def levels(self, keep_file: bool) -> list["Job"]:
        """Return this job or, for a collection, one for each of its levels. An error is left for
        `load` to report."""
        path = Path(self.name)
        if not keep_file and not (path.is_file() and path.stat().st_size < LARGEST_COLLECTION):
            return [self]  # a pipe can be read only once, and many large files not all be held
        with suppress(ToolkitError):
            source = self._opened()
            picks = levels_in(source, self.options)
            jobs = [
                replace(self, options=self.options | pick, source=source, pick=self.pick | pick)
                for pick in picks
            ]
            return jobs or [replace(self, source=source) if keep_file else self]
        return [self]

    def _opened(self) -> Source:
        return self.source or open_source(self.name, self.options.get("encoding"))

    def load(self) -> Problem:
        level = (self.source or self.name) if self.has_level else None
        return load(level, checks_spend=self.is_alone, **self.options)

    def paths(self) -> Paths:
        return known_paths(self.load(), within=self.within)

    def result(self, found: Own, passed: bool = True, missed: str | None = None) -> Result[Own]:
        return Result(self.name, found, passed, missed, pick=self.pick, carried=self.carried)

    def failed(self, error: Exception) -> Result[Never]:
        return Result(self.name, error=str(error), pick=self.pick, carried=self.carried)

    def judged(self, paths: Paths) -> Result[Answer]:
        """Return the answer, with whether it is what was expected."""
        answer = Answer.of(paths, self.within is not None)
        missed = " ".join(self.expected.missed(paths.problem, answer)) or None
        passed = not missed and (answer.path_count > 0 or self.expected.allows_no_solution)
        return self.result(answer, passed, missed)


def solve_job(job: Job) -> Result[Answer]:
    return job.judged(job.paths())


def describe_job(job: Job) -> Result[GraphStats]:
    return job.result(describe(job.load()))


def stuck_job(job: Job) -> Result[Stuck]:
    problem = job.load()
    found = Stuck.of(problem, find_traps(problem))
    return job.result(found, passed=not found.stuck_states)


def mechanics_job(job: Job) -> Result[Mechanics]:
    found = Mechanics.of(job.load())
    return job.result(found, passed=found.is_solvable)
