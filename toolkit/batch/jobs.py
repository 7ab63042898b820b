"""One problem to solve or describe, with what is expected of it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from toolkit.analysis.paths import Paths
from toolkit.analysis.witnesses import known_paths
from toolkit.batch.expectations import Expected
from toolkit.errors import ToolkitError
from toolkit.files.source import Source
from toolkit.model import Facts, Problem
from toolkit.problems.loading import levels_in, load, open_source
from toolkit.problems.toml_files import with_named_files
from toolkit.reports.solutions import Answer
from toolkit.reports.stats import describe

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

    def with_options(self, given: dict[str, Any]) -> "Job":
        """These outrank its own."""
        ends = {"from": given.get("start"), "to": " ".join(given.get("goals", ()))}
        pick = {key: ends.get(key) or value for key, value in self.pick.items()}
        return replace(self, options=self.options | given, pick=pick)

    def packed(self) -> "Job":
        """With its files inside, for a worker that cannot see this disk or standard input."""
        return replace(self, source=with_named_files(self._opened()))

    def levels(self, keep_file: bool) -> list["Job"]:
        """This job or, for a collection, one for each of its levels. An error is left for `load`
        to report."""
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

    def load(self) -> Problem[Any]:
        return load(self.source or self.name, **self.options)

    def paths(self) -> Paths:
        return known_paths(self.load(), within=self.within)

    def judged(self, paths: Paths) -> Facts:
        """Return the answer with `passed`, and with `missed`, which says what was expected."""
        answer = Answer.of(paths, self.within is not None)
        missed = " ".join(self.expected.missed(paths.problem, answer)) or None
        passed = not missed and (answer.path_count > 0 or self.expected.allows_no_solution)
        row = {"problem": None} | self.pick | answer.record() | {"passed": passed, "missed": missed}
        return self._with_carried(row)

    def failed(self, error: Exception) -> Facts:
        row = {"problem": self.name, **self.pick, "passed": False, "error": str(error)}
        return self._with_carried(row)

    def _with_carried(self, row: Facts) -> Facts:
        """A column that has the name of a result gets `(manifest)` after it."""
        taken = {*row, "error", "moves", "reason", "missed"}
        return row | {
            f"{name} (manifest)" if name in taken else name: value
            for name, value in self.carried.items()
        }


def solve_job(job: Job) -> Facts:
    return job.judged(job.paths()) | {"error": None}


def describe_job(job: Job) -> Facts:
    return {"problem": None} | job.pick | describe(job.load()) | {"passed": True, "error": None}
