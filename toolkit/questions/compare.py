"""`compare`: one question through toolkit's search and through networkx's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import InputError
from toolkit.model import Cost, Facts, Problem
from toolkit.questions.arguments import each_problem
from toolkit.questions.graph_stats import Stopwatch, largest_graph, with_flat_seconds
from toolkit.questions.report import Report
from toolkit.questions.screen import Heading, Screen, TablePreview
from toolkit.reading.options import Options
from toolkit.results.columns import LENGTH, PATH_COUNT
from toolkit.results.table import Table

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd

CAP = 100_000  # paths that networkx may list


@dataclass(frozen=True)
class EngineRun:
    """One engine's answer. `agrees` is None where networkx stopped at the cap, which makes its
    count `partial`, and nothing so far disagrees."""

    identity: Facts
    engine: str
    length: Cost | None
    path_count: int
    seconds: dict[str, float]
    agrees: bool | None
    partial: bool
    graph: str
    states: int
    note: str | None = None

    def record(self) -> Facts:
        typed = {"length": LENGTH, "path_count": PATH_COUNT}
        own = {typed.get(name, name): value for name, value in vars(self).items()}
        return {**own.pop("identity"), **own}


@dataclass(frozen=True)
class CompareReport(Report):
    runs: list[EngineRun]

    @classmethod
    def of(cls, problems: Iterable[Problem], cap: int) -> Self:
        return cls([run for problem in problems for run in _both_runs(problem, cap)])

    @property
    def succeeded(self) -> bool:
        return all(run.agrees is not False for run in self.runs)

    def table(self) -> Table:
        return Table.of([with_flat_seconds(run.record()) for run in self.runs])

    def screen(self) -> Screen:
        yield TablePreview(self.table(), most=None, without=("note", "states"))
        for note in dict.fromkeys(run.note for run in self.runs if run.note):
            yield f"networkx: {note}."


def compare(
    *problems: object, start: object = None, goal: object = None, cap: int = CAP, **options: Any
) -> "pd.DataFrame":
    """Put the same question to toolkit's search and to networkx's, as a cross-check.

    Parameters
    ----------
    *problems
        Each a problem or anything that `load` takes.
    start, goal, **options
        As for `shortest_paths`. They hold for every problem.
    cap : int
        The most paths that networkx may list in order to count them.

    Returns
    -------
    DataFrame
        A row for each `engine`, with its `length`, `path_count` and `seconds`, and whether it
        `agrees`.

    Examples
    --------
    >>> toolkit.compare("examples/maze.txt")["agrees"].tolist()
    [True, True]
    """
    each = each_problem(problems, Options.of(options, start, goal))
    return CompareReport.of(each, cap).table().frame()


def _both_runs(problem: Problem, cap: int) -> list[EngineRun]:
    from toolkit.analysis import networkx_check  # networkx is slow to import

    problem.require_ends()
    if cap < 1:
        raise InputError(f"`cap=` is {cap}. Give 1 or more.")
    ours, theirs = Stopwatch(), Stopwatch()
    with ours.phase("build"):
        corridor = problem.corridor()
    with ours.phase("search"):
        paths = ShortestPaths(problem, corridor)
    with theirs.phase("build"):
        which, graph = largest_graph(problem, is_aside=True)
    with theirs.phase("convert"):
        converted = networkx_check.convert(graph)
    with theirs.phase("search"):
        found = networkx_check.tally(converted, graph.costs is not None, cap)
    length = None if found.cost is None else graph.unit.length(found.cost)
    is_as_long = graph.unit.are_tied(length, paths.length)
    agrees: bool | None = is_as_long and found.paths == paths.count
    if found.partial and is_as_long and found.paths < paths.count:
        agrees = None
    elif found.partial:
        agrees = False
    shared = graph is corridor or which == "corridor"
    built = "the same graph as toolkit's" if shared else "toolkit built this graph too"
    note = f"{built}, so the times do not compare whole scripts"

    stopped = f"partial: stopped at {cap:,} paths; " if found.partial else ""
    by_toolkit = EngineRun(
        identity=Heading.of(problem).facts,
        engine="toolkit",
        length=paths.length,
        path_count=paths.count,
        seconds=dict(ours),
        agrees=agrees,
        partial=False,
        graph=which if shared else "corridor",
        states=corridor.size,
    )
    by_networkx = replace(
        by_toolkit,
        engine="networkx",
        length=length,
        path_count=found.paths,
        seconds=dict(theirs),
        partial=found.partial,
        graph=which,
        states=graph.size,
        note=stopped + note,
    )
    return [by_toolkit, by_networkx]
