"""Puts one question to many problems. An error costs only its own problem's result."""

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from toolkit.batch.pools import WorkersLostError
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, ProgramError, ToolkitError
from toolkit.reading.batches.folders import jobs_for
from toolkit.reading.batches.jobs import Job
from toolkit.reading.options import Options
from toolkit.results.batch_row import BatchRow

# Is given the finished results, and how many there were to be, if the work is cut short.
SavePartialResults = Callable[[list[BatchRow], int], None]


@dataclass(frozen=True)
class Batch:
    """The jobs that some names stand for. It `is_single` if they name one file with one level."""

    jobs: list[Job]
    is_single: bool

    @classmethod
    def of(cls, names: list[str], options: Options, manifest: str | None = None) -> "Batch":
        """Make a job for each level in the named files and folders, or in a manifest, which is a
        table of problems. `options` apply to every job, and override the manifest's."""
        is_nothing_named = not names and manifest is None
        if options.has_rules:
            from toolkit.reading.own.rules_file import rules_function

            rules = options.reading["rules"]
            rules_function(rules)  # so that a file that cannot be run is reported once
            if is_nothing_named:  # the rules alone are the problem
                return cls(
                    [Job(str(rules), options, is_only_job=True, has_level=False)], is_single=True
                )
        if is_nothing_named:
            raise InputError(
                "there is nothing to solve. Give a problem, a folder or, to `solve`, a `manifest=`."
            )
        files = [job.with_options(options) for job in jobs_for(names, options.encoding, manifest)]
        jobs = [level for job in files for level in job.levels(keep_source=len(files) == 1)]
        if manifest is None and is_one_file(names) and len(jobs) == 1:
            return cls([replace(jobs[0], is_only_job=True)], is_single=True)
        if callable(options.reading.get("rules")):
            _require_working_program(jobs)
        return cls(jobs, is_single=False)

    def run(
        self, work: Callable[[Job], BatchRow], workers: Workers, keep: SavePartialResults
    ) -> list[BatchRow]:
        """Return a result for each job, in order. A job that raises gets a row with its error.
        After Ctrl-C or the loss of the workers, `keep` is given the finished rows before the
        error goes on."""
        done: dict[int, BatchRow] = {}
        results = workers.for_options(self.jobs[0].options.reading).run(
            work, self.jobs, "Working through problems", Job.packed
        )
        try:
            with closing(results):
                for index, result in results:
                    job = self.jobs[index]
                    done[index] = job.failed(result) if isinstance(result, Exception) else result
        except (KeyboardInterrupt, WorkersLostError):
            keep([done[index] for index in sorted(done)], len(self.jobs))
            raise
        return [done[index] for index in range(len(self.jobs))]


def _require_working_program(jobs: list[Job]) -> None:
    """Raise if the user's rules program fails on both of the first two levels, so that this is
    reported once. A failure on one may be that level's fault."""
    failures = []
    for job in (job for job in jobs[:2] if Path(job.name).is_file()):
        with suppress(ToolkitError):
            try:
                job.load()
            except ProgramError as failure:
                failures.append(failure)
    if len(failures) == 2:
        raise failures[0]


def is_one_file(names: list[str]) -> bool:
    return len(names) == 1 and not Path(names[0]).is_dir()
