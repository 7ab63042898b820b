"""One problem to solve or describe, with what is expected of it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from toolkit.analysis.paths import Paths
from toolkit.analysis.witnesses import known_paths
from toolkit.errors import ToolkitError
from toolkit.files.source import Source
from toolkit.model import Facts, Problem
from toolkit.model.costs import is_same_length
from toolkit.problems.loading import levels_in, load, open_source, with_named_files
from toolkit.reports.solutions import Answer
from toolkit.reports.stats import describe
from toolkit.wording import counted, readable

LARGEST_COLLECTION = 20_000_000  # bytes


@dataclass(frozen=True)
class Job:
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    length: Decimal | None = None
    count: int | None = None
    within: str | None = None
    source: Source | None = None
    pick: dict[str, Any] = field(default_factory=dict)  # what tells it from others of its file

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

    def judged(self, answer: Answer) -> Facts:
        """An answer with `passed`, and with `missed`, which says how an expectation was not met."""
        length, count, missed = answer.length, answer.path_count, []
        if self.length is not None and not is_same_length(length, self.length):
            found = "there is no solution" if length is None else f"it is {readable(length)}"
            missed.append(f"Expected length {readable(self.length)}, but {found}.")
        if self.count is not None and (count != self.count or not answer.is_counted):
            found = readable(count)
            if not answer.is_counted:
                found += " or more" if count > self.count else ", and could not count them all"
            missed.append(f"Expected {counted(self.count, 'shortest path')}, but found {found}.")
        passed = not missed and (count > 0 or self.count == 0)
        return (
            {"problem": None}
            | self.pick
            | answer.record()
            | {"passed": passed, "missed": " ".join(missed) or None}
        )

    def failed(self, error: Exception) -> Facts:
        return {"problem": self.name, **self.pick, "passed": False, "error": str(error)}


def solve_job(job: Job) -> Facts:
    return job.judged(Answer.of(job.paths(), job.within is not None)) | {"error": None}


def describe_job(job: Job) -> Facts:
    return {"problem": None} | job.pick | describe(job.load()) | {"passed": True, "error": None}
