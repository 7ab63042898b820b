"""Works out what `solve` is asked for, and solves it: one problem, many, or a table of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from toolkit.analysis.paths import Paths
from toolkit.batch.expectations import Expected
from toolkit.batch.jobs import solve_job
from toolkit.batch.running import Batch, Keep, is_one_file
from toolkit.batch.workers import Workers
from toolkit.errors import InputError
from toolkit.files.source import Source, suffix_of
from toolkit.model import MAX_STATES
from toolkit.model.results import Finding, Result
from toolkit.problems.kinds import question_files
from toolkit.reports.pairs import Routes, Trips, load_for_pairs
from toolkit.reports.solutions import Answer
from toolkit.search.costs import amount


@dataclass(frozen=True)
class Request:
    """`options` are those of `load`. What is `expected` here outranks what a manifest expects."""

    names: list[str]
    options: dict[str, Any]
    manifest: str | None = None
    pairs: str | None = None
    expected: Expected = field(default_factory=Expected)
    within: str | None = None
    steps: bool = False
    workers: Workers = field(default_factory=Workers)

    @property
    def is_bare(self) -> bool:
        """Whether it names one file, and asks for no more than to solve it."""
        bare = Request(self.names, self.options, pairs=self.pairs)
        return (is_one_file(self.names) or not self.names) and self == bare


@dataclass(frozen=True)
class OneSolved:
    """One problem that was solved in this process, so that its paths are at hand."""

    paths: Paths
    result: Result[Answer]


@dataclass(frozen=True)
class ManySolved:
    """`keys` are those that every row must have. One file on a cluster still `is_single`."""

    results: Sequence[Result[Finding]]
    keys: Sequence[str] = ()
    is_single: bool = False


def solve(request: Request, keep: Keep[Answer]) -> OneSolved | ManySolved | Routes:
    names, options = request.names, request.options
    if request.pairs is not None:
        if not request.is_bare:
            raise InputError("`pairs=` takes one problem, and only the options for reading it.")
        problem = load_for_pairs(names[0] if names else None, options)
        return Routes.of(Trips(problem, request.pairs))
    is_one = request.manifest is None and is_one_file(names) and "rules" not in options
    if is_one and (answer_all := question_files().get(suffix_of(names[0]))):
        if not request.is_bare or options.keys() - {"encoding", "max_states"}:
            raise InputError(f"{names[0]}: this file brings its own questions. Drop the options.")
        source = Source.read(names[0], options.get("encoding"))
        return ManySolved(answer_all(source, options.get("max_states", MAX_STATES)))
    batch = _batch_of(request)
    if batch.is_single and request.workers.cluster is None:
        paths = batch.jobs[0].paths()
        return OneSolved(paths, batch.jobs[0].judged(paths))
    if request.steps:
        raise InputError("`steps=` shows one problem, solved here. Give one, and no `cluster=`.")
    return ManySolved(batch.run(solve_job, request.workers, keep), Answer.KEYS, batch.is_single)


def _batch_of(request: Request) -> Batch:
    batch = Batch.of(request.names, request.options, request.manifest)
    if request.within is not None:
        amount(request.within, "within")
    stated = {name: value for name, value in vars(request.expected).items() if value is not None}
    jobs = [
        replace(job, expected=replace(job.expected, **stated), within=request.within)
        for job in batch.jobs
    ]
    return replace(batch, jobs=jobs)
