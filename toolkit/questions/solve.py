"""`solve`: how short, how many shortest paths, and the first of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from toolkit.analysis import near_shortest
from toolkit.analysis import paths as shortest
from toolkit.analysis.paths import Paths, ShortestPaths, distinct_needs_shortest_error
from toolkit.analysis.without_counting import first_path, known_paths
from toolkit.batch.running import Batch
from toolkit.errors import TooLargeError
from toolkit.model import Cost, Facts, Path, Problem
from toolkit.model.capabilities import HasStepColumns
from toolkit.questions.arguments import problem_of
from toolkit.questions.expectations import (
    check_expectations,
    count_at_shortest_length,
    missed_distinct_count,
)
from toolkit.questions.paths import PathSelection, lengths_table
from toolkit.questions.report import BatchReport
from toolkit.questions.screen import (
    MAX_SCREEN_ROWS,
    Bold,
    Figures,
    FinalState,
    Heading,
    Screen,
    StateSequence,
    TablePreview,
    paths_summary,
)
from toolkit.reading.batches.jobs import Expected, Job
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.batch_row import BatchRow
from toolkit.results.columns import DISTINCT_COUNT, LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Table
from toolkit.search.costs import parse_amount
from toolkit.wording import counted

UNCOUNTED = "There are too many possibilities to count the solutions. This is one."


@dataclass(frozen=True)
class SolveReport(BatchReport):
    """The shortest paths of one job. `missed` says which of its expectations they fail."""

    KEYS = ("solvable", LENGTH, PATH_COUNT, "moves", "reason", "missed")
    IS_ONE_OBJECT = True

    job: Job
    paths: Paths
    missed: str | None = None
    undecided: Sequence[str] = ()
    distinct: Facts = field(default_factory=dict)  # the count of distinct solutions, if asked for
    has_steps: bool = False

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(Job(problem.name), known_paths(problem))

    @classmethod
    def of_job(cls, job: Job) -> Self:
        """Solve a job's problem, check what the job expects of it, and count its distinct
        solutions if the job needs that."""
        paths = known_paths(job.load(), within=job.within)
        missed, undecided = check_expectations(paths, job.expected)
        distinct: Facts = {}
        if job.counts_distinct or job.expected.distinct_count is not None:
            try:
                distinct[DISTINCT_COUNT] = count = paths.distinct_count
                missed += missed_distinct_count(count, job.expected.distinct_count)
            except TooLargeError as error:
                if job.is_only_job:  # among many jobs, the row is kept and the count left empty
                    raise
                distinct[DISTINCT_COUNT] = None
                undecided.append(f"undecided: how many solutions are distinct, since {error}")
        return cls(job, paths, " ".join(missed) or None, undecided, distinct)

    def errors(self) -> list[str]:
        return [*self.undecided]

    @property
    def succeeded(self) -> bool:
        """Whether every expectation is met, and there is a solution unless the job allows none."""
        return not self.missed and (bool(self.paths) or self.job.expected.allows_no_solution)

    def record(self) -> Facts:
        """Return the answer as a dict. `moves` are those of the first path, and the count is
        None if the paths were too many to count."""
        paths = self.paths
        record = Heading.of(paths.problem).facts | {
            "solvable": bool(paths),
            LENGTH: paths.length,
            PATH_COUNT: count_at_shortest_length(paths) if paths.is_counted else None,
            **self.distinct,
            "moves": str(paths[0]) if paths else None,
            "reason": paths.reason if paths.is_counted else UNCOUNTED,
        }
        if self.job.within is not None:
            record["within"] = list(lengths_table(paths).records())
        return record

    def result(self, job: Job) -> BatchRow:
        return job.result(self.record(), self.succeeded, self.errors(), self.missed)

    @cached_property
    def _row(self) -> Facts:
        """The row that this job would have in a batch, without `error` if there is none."""
        row = self.result(self.job).record(self.KEYS)
        if not self.undecided:
            del row["error"]
        return row

    def table(self) -> Table:
        if self.has_steps:
            return PathSelection(self.paths, limit=1).steps()
        return self.batch_table([self._row])

    def json_value(self) -> Facts:
        return self._row | {"steps": self.table()} if self.has_steps else self._row

    def side_notes(self, is_machine_readable: bool) -> list[str]:
        return [self.missed] if self.missed else []

    def screen(self) -> Screen:
        """Yield the length, the counts and the first path, or else why there is no solution."""
        paths, row = self.paths, self._row
        yield Heading.of(paths.problem)
        if not paths:
            yield f"  No solution. {row['reason']}"
            return
        route = paths.problem.write_route(row["moves"])
        route_label = "moves" if route == row["moves"] else "route"
        counts = {"shortest paths": row[PATH_COUNT], "distinct solutions": row.get(DISTINCT_COUNT)}
        yield Figures({"length": paths.length, **counts, route_label: route})
        if not paths.is_counted:
            yield f"  {UNCOUNTED}"
        if "within" in row:
            yield from ("", Bold(paths_summary(paths)), TablePreview(lengths_table(paths)))
        yield from self._first_path_screen()

    def _first_path_screen(self) -> Screen:
        """Yield the first path as a table of steps or as a picture.

        The table is for a problem that has columns of its own for each step, if steps were asked
        for or its places have labels. The picture has every state if steps were asked for, and
        otherwise the last.
        """
        problem = self.paths.problem
        places_have_labels = len(problem.place_columns) > 1
        if isinstance(problem, HasStepColumns) and (self.has_steps or places_have_labels):
            yield ""
            steps = PathSelection(self.paths, limit=1).steps()
            yield TablePreview(steps, most=None, without=("number", "state"))
        else:
            yield StateSequence(self.paths[0]) if self.has_steps else FinalState(self.paths[0])

    @classmethod
    def batch_table(cls, rows: list[Facts]) -> Table:
        """Make the table. A row whose `within` lists several lengths becomes a row for each, and
        only that of the shortest keeps `moves`."""
        flat = []
        for row in rows:
            answer = {key: value for key, value in row.items() if key != "within"}
            shortest_row, *longer = row.get("within") or [{}]
            flat.append(answer | shortest_row)
            flat += [answer | length_row | {"moves": None} for length_row in longer]
        return Table.of(flat)

    @classmethod
    def batch_screen(cls, rows: list[Facts]) -> Screen:
        """Yield the table, and how many problems passed. If some failed and the rows do not all
        fit on a screen, only the failed ones are shown."""
        failed = [row for row in rows if not row["passed"]]
        shown = failed if failed and len(rows) > MAX_SCREEN_ROWS else rows
        with_notes = [
            row | {"note": row.get("missed") or row.get("reason") or row.get("error")}
            for row in shown
        ]
        hidden = ("moves", "reason", "missed", "error", "solvable", "moves (manifest)")
        yield TablePreview(cls.batch_table(with_notes), without=hidden)
        yield Bold(f"{len(rows) - len(failed):,} of {counted(len(rows), 'problem')} passed.")


def with_expectations(
    batch: Batch, expected: Expected, within: str | None, distinct: bool
) -> Batch:
    """Return the batch with these expectations and options on every job. They override those of a
    manifest."""
    if within is not None:
        parse_amount(within, "within")  # refuses a bad value once, and not for each job
        if distinct or any(job.expected.distinct_count is not None for job in batch.jobs):
            raise distinct_needs_shortest_error()
    stated = {name: value for name, value in vars(expected).items() if value is not None}
    jobs = [
        replace(
            job, expected=replace(job.expected, **stated), within=within, counts_distinct=distinct
        )
        for job in batch.jobs
    ]
    return replace(batch, jobs=jobs)


def shortest_paths(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    **options: Any,
) -> ShortestPaths:
    """Find every shortest path, and count them exactly without listing them.

    Parameters
    ----------
    problem
        A problem from `load` or `explore`, or anything that `load` takes, such as a file or a
        networkx graph. A loaded problem is not solved again for a second question.
    start, goal : optional
        The ends, in place of the problem's own. Give several goals as `goals=[...]`.
    weight : str, function or None, optional
        What a graph's edge costs, as in networkx. None counts moves.
    **options
        Those of `load`, such as `budget=2`. With a loaded problem, each is applied or refused.

    Returns
    -------
    ShortestPaths
        With `length` and `count`. They can be indexed, sliced, iterated over and sampled. Where
        there is no solution, `count` is 0 and `reason` says why.

    Raises
    ------
    InputError
        If the problem cannot be read, or an end is unknown.
    TooLargeError
        If the search would pass `max_states`.

    Notes
    -----
    Costs add up exactly, so 0.1 + 0.2 ties with 0.3. Paths are ordered by their moves as text.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> paths = toolkit.shortest_paths(G, 16, 29, weight=None)
    >>> paths.length, paths.count
    (5, 14)
    >>> G.subgraph(paths[0]).number_of_nodes()
    6
    """
    return shortest.shortest_paths(problem_of(problem, Options.of(options, start, goal, weight)))


def near_paths(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    *,
    within: Cost | str | None = None,
    best: int | None = None,
    **options: Any,
) -> Paths:
    """Find the paths that are nearly as short as the shortest. None repeats a state.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.
    within : number, optional
        Take the paths that are at most this much longer than the shortest.
    best : int, optional
        Take this many of the shortest. With neither, take the shortest paths.

    Returns
    -------
    Paths
        In order of length.

    Examples
    --------
    >>> toolkit.near_paths(["S..", "...", "..G"], within=4).by_length
    {4: 6, 6: 4, 8: 2}
    """
    loaded = problem_of(problem, Options.of(options, start, goal, weight))
    return near_shortest.near_paths(loaded, within=within, best=best)


def one_path(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    **options: Any,
) -> Path | None:
    """Find one shortest path, even where they are too many to count, as on links of zero cost.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.

    Returns
    -------
    Path or None
        None if there is no solution.

    Examples
    --------
    >>> list(toolkit.one_path("examples/metro.csv", "Airport", "Park"))
    ['Airport', 'Market', 'Park']
    """
    return first_path(problem_of(problem, Options.of(options, start, goal, weight)))


def count_within(
    problem: object, within: Cost, *, start: object = None, goal: object = None, **options: Any
) -> DataFrame:
    """Count the paths of each length, from the shortest up to `within` more.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    within : number

    Returns
    -------
    DataFrame
        With `length` and `path_count`.

    Examples
    --------
    >>> toolkit.count_within("examples/metro.csv", 2, start="Airport", goal="Stadium")
       length path_count
    0      17          1
    1      19          2
    """
    loaded = problem_of(problem, Options.of(options, start, goal))
    return lengths_table(near_shortest.near_paths(loaded, within=within)).frame()
