"""`compare`: one question through toolkit's search and through networkx's."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import InputError
from toolkit.model import Facts, Problem
from toolkit.questions.arguments import each_problem
from toolkit.questions.graph_stats import Stopwatch, largest_graph, with_flat_seconds
from toolkit.questions.report import Report
from toolkit.questions.screen import Heading, Screen, TablePreview
from toolkit.reading.options import Options
from toolkit.results.columns import LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Table

CAP = 100_000  # paths that networkx may list


@dataclass(frozen=True)
class CompareReport(Report):
    """A row for each engine's run on each problem.

    A count is `partial` if networkx stopped listing paths at the cap. `agrees` is then None, unless
    what it found already differs.
    """

    runs: list[Facts]

    @classmethod
    def of(cls, problems: Iterable[Problem], cap: int) -> Self:
        return cls([run for problem in problems for run in _run_both_engines(problem, cap)])

    @property
    def succeeded(self) -> bool:
        return all(run["agrees"] is not False for run in self.runs)

    def table(self) -> Table:
        return Table.of([*map(with_flat_seconds, self.runs)])

    def screen(self) -> Screen:
        """Yield the table of runs, and then each different note once."""
        yield TablePreview(self.table(), most=None, without=("note", "states"))
        for note in dict.fromkeys(run["note"] for run in self.runs if run["note"]):
            yield f"networkx: {note}."


def compare(
    *problems: object, start: object = None, goal: object = None, cap: int = CAP, **options: Any
) -> DataFrame:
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
    loaded = each_problem(problems, Options.of(options, start, goal))
    return CompareReport.of(loaded, cap).frame()


def _run_both_engines(problem: Problem, cap: int) -> list[Facts]:
    """Solve a problem with toolkit and with networkx, timing each phase, and return a row for
    each.

    toolkit searches a corridor, which is a subgraph that holds every shortest path. networkx
    gets the whole graph if that is small enough, and counts paths by listing at most `cap`.
    """
    from toolkit.analysis import networkx_check  # networkx is slow to import

    problem.require_ends()
    if cap < 1:
        raise InputError(f"`cap=` is {cap}. Give 1 or more.")
    our_seconds, their_seconds = Stopwatch(), Stopwatch()
    with our_seconds.phase("build"):
        corridor = problem.corridor()
    with our_seconds.phase("search"):
        paths = ShortestPaths(problem, corridor)
    with their_seconds.phase("build"):
        graph_name, graph = largest_graph(problem, is_incidental=True)
    with their_seconds.phase("convert"):
        converted = networkx_check.convert(graph)
    with their_seconds.phase("search"):
        tally = networkx_check.tally(converted, graph.costs is not None, cap)
    # The two agree if they found the same length and the same number of paths.
    length = None if tally.cost is None else graph.unit.length(tally.cost)
    is_same_length = graph.unit.are_tied(length, paths.length)
    agrees: bool | None = is_same_length and tally.paths == paths.count
    if tally.partial:  # networkx had more paths than it listed, so it can only disprove our count
        agrees = None if is_same_length and tally.paths < paths.count else False
    is_same_graph = graph is corridor or graph_name == "corridor"
    built = "the same graph as toolkit's" if is_same_graph else "toolkit built this graph too"
    note = f"{built}, so the times do not compare whole scripts"

    stopped = f"partial: stopped at {cap:,} paths; " if tally.partial else ""
    by_toolkit = Heading.of(problem).facts | {
        "engine": "toolkit",
        LENGTH: paths.length,
        PATH_COUNT: paths.count,
        "seconds": dict(our_seconds),
        "agrees": agrees,
        "partial": False,
        "graph": graph_name if is_same_graph else "corridor",
        "states": corridor.size,
        "note": None,
    }
    by_networkx = by_toolkit | {
        "engine": "networkx",
        LENGTH: length,
        PATH_COUNT: tally.paths,
        "seconds": dict(their_seconds),
        "partial": tally.partial,
        "graph": graph_name,
        "states": graph.size,
        "note": stopped + note,
    }
    return [by_toolkit, by_networkx]
