"""`compare`: one question through both engines."""

from typing import TYPE_CHECKING, Any

from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Facts, Problem
from toolkit.reports.stats import Stopwatch, largest_graph, with_flat_seconds

if TYPE_CHECKING:
    import pandas as pd

CAP = 100_000  # paths that networkx may list


def compare_engines(problem: Problem[Any], cap: int = CAP) -> list[Facts]:
    """`agrees` is None where networkx stopped at the cap and nothing so far disagrees."""
    from toolkit.analysis import reference  # networkx is slow to import

    problem.require_ends()
    if cap < 1:
        raise InputError(f"`cap=` is {cap}. Give 1 or more.")
    ours, theirs = Stopwatch(), Stopwatch()
    with ours.phase("build"):
        corridor = problem.corridor()
    with ours.phase("search"):
        paths = ShortestPaths(problem, corridor)
    with theirs.phase("build"):
        which, graph = largest_graph(problem)
    with theirs.phase("convert"):
        converted = reference.convert(graph)
    with theirs.phase("search"):
        found = reference.tally(converted, graph.costs is not None, cap)
    length = None if found.cost is None else graph.unit.length(found.cost)
    agrees: bool | None = length == paths.length and found.paths == paths.count
    if found.partial and length == paths.length and found.paths < paths.count:
        agrees = None
    elif found.partial:
        agrees = False
    shared = graph is corridor or which == "corridor"
    built = "the same graph as igraph's" if shared else "toolkit built this graph too"
    note = f"{built}, so the times do not compare whole scripts"

    def row(engine: str, length: object, count: int, seconds: Stopwatch) -> Facts:
        head = {**problem.identity(), "engine": engine}
        return head | {LENGTH: length, PATH_COUNT: count, "seconds": dict(seconds)}

    stopped = f"partial: stopped at {cap:,} paths; " if found.partial else ""
    return [
        row("igraph", paths.length, paths.count, ours)
        | {"agrees": agrees, "partial": False, "graph": which if shared else "corridor"}
        | {"states": corridor.size, "note": None},
        row("networkx", length, found.paths, theirs)
        | {"agrees": agrees, "partial": found.partial, "graph": which}
        | {"states": graph.size, "note": stopped + note},
    ]


def compare(*problems: Problem[Any], cap: int = CAP) -> "pd.DataFrame":
    """Cost, count and time by phase from igraph and from networkx, and whether they agree."""
    rows = [row for problem in problems for row in compare_engines(problem, cap)]
    return Table.of([with_flat_seconds(row) for row in rows]).frame()
