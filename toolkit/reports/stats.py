"""`graph-stats`: the size and shape of a problem's graph, and the time that each phase took."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Any

from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.shape import remoteness, states_by_distance
from toolkit.errors import TooLargeError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Facts, Problem, ProblemGraph
from toolkit.problems.loading import load

if TYPE_CHECKING:
    import pandas as pd

FARTHEST_SHOWN = 5
MOST_STATES_UNDER_A_BOUND = 250_000


class Stopwatch(dict[str, float]):
    """Seconds by phase."""

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        began = perf_counter()
        yield
        self[name] = round(perf_counter() - began, 6)


def largest_graph(problem: Problem[Any]) -> tuple[str, ProblemGraph]:
    """The whole graph or, where that would pass the limit, the corridor; and which it is."""
    trial = problem
    if problem.has_lower_bound:  # which is given for spaces that are huge, or infinite
        trial = problem.limited_to(MOST_STATES_UNDER_A_BOUND)
    try:
        return "whole", trial.whole_graph()
    except TooLargeError:
        if not problem.has_ends:
            raise
    return "corridor", problem.corridor().reachable()


def describe(problem: Problem[Any]) -> Facts:
    seconds = Stopwatch(read=round(problem.read_seconds, 6))
    with seconds.phase("build"):
        which, graph = largest_graph(problem)
        edges = graph.igraph.ecount()
    row: Facts = {"problem": problem.name, "kind": problem.kind, **problem.identity()}
    row |= {"graph": which, "states": graph.size, "edges": edges}
    with seconds.phase("search"):
        by_distance = [] if graph.start is None else states_by_distance(graph)
        solvable = problem.has_ends and graph.least_cost is not None
    row |= {LENGTH: None, PATH_COUNT: None}
    if problem.has_ends:
        with seconds.phase("count"):
            paths = ShortestPaths(problem, graph)
        row |= {LENGTH: paths.length, PATH_COUNT: paths.count}
        row |= {"reason": None if solvable else paths.reason}
    with seconds.phase("describe"):
        row |= {"by_distance": by_distance, **problem.facts(graph)}
        if problem.has_ends and which == "whole":
            row |= _remoteness(problem, graph)
    return row | {"seconds": dict(seconds)}


def _remoteness(problem: Problem[Any], graph: ProblemGraph) -> Facts:
    found = remoteness(graph)
    names = sorted(problem.state_name(graph.state(vertex)) for vertex in found.farthest[:1000])
    return {
        "farthest_from_goal": found.moves,
        "farthest_states": len(found.farthest),
        "farthest_examples": names[:FARTHEST_SHOWN],
        "dead_states": found.stranded,
    }


def with_flat_seconds(row: Facts) -> Facts:
    """For a table: `seconds` as their sum, and a column for each phase."""
    phases = row.get("seconds")
    if not isinstance(phases, dict):
        return row
    flat = {f"seconds_{phase}": seconds for phase, seconds in phases.items()}
    return row | {"seconds": round(sum(phases.values()), 6)} | flat


def graph_stats(*problems: Any) -> "pd.DataFrame":
    """A row for each problem or file name: states, edges, distances, length, count, timings."""
    lists = ([p] if _is_one(p) else p for p in problems)
    each = [p if isinstance(p, Problem) else load(p) for given in lists for p in given]
    return Table.of([with_flat_seconds(describe(problem)) for problem in each]).frame()


def _is_one(given: Any) -> bool:
    """Text, a DataFrame and a graph can be gone through too, but are one problem."""
    is_object = hasattr(given, "columns") or hasattr(given, "is_directed")
    return is_object or isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
