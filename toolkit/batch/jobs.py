"""One problem to solve or describe, with what is expected of it."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from toolkit.analysis.paths import shortest_paths
from toolkit.files.source import Source
from toolkit.model import Facts, Problem
from toolkit.model.costs import is_same_length
from toolkit.problems.loading import load, open_source, with_named_files
from toolkit.reports.solutions import Answer
from toolkit.reports.stats import describe
from toolkit.wording import counted, readable


@dataclass(frozen=True)
class Job:
    name: str
    options: dict[str, Any] = field(default_factory=dict)
    length: Decimal | None = None
    count: int | None = None
    source: Source | None = None

    def packed(self) -> "Job":
        """With its files inside, for a worker that cannot see this disk or standard input."""
        source = open_source(self.name, self.options.get("encoding"))
        return replace(self, source=with_named_files(source))

    def load(self) -> Problem[Any]:
        return load(self.source or self.name, **self.options)

    def judged(self, answer: Answer) -> Facts:
        """An answer with `passed`, and with `missed`, which says how an expectation was not met."""
        length, count, missed = answer.length, answer.path_count, []
        if self.length is not None and not is_same_length(length, self.length):
            found = "there is no solution" if length is None else f"it is {readable(length)}"
            missed.append(f"Expected length {readable(self.length)}, but {found}.")
        if self.count is not None and count != self.count:
            missed.append(
                f"Expected {counted(self.count, 'shortest path')}, but found {readable(count)}."
            )
        passed = not missed and (count > 0 or self.count == 0)
        return answer.record() | {"passed": passed, "missed": " ".join(missed) or None}

    def failed(self, error: Exception) -> Facts:
        return {"problem": self.name, "passed": False, "error": str(error)}


def solve_job(job: Job) -> Facts:
    return job.judged(Answer.of(shortest_paths(job.load()))) | {"error": None}


def describe_job(job: Job) -> Facts:
    return describe(job.load()) | {"passed": True, "error": None}
