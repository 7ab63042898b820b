"""`graph-stats`: the size and shape of a problem's graph, and the time that each phase took."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.shape import remoteness, states_by_distance
from toolkit.errors import TooLargeError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.model import Cost, Facts, Problem, ProblemGraph

FARTHEST_NAMED, FARTHEST_SHOWN = 1000, 5
MOST_STATES_UNDER_A_BOUND = 250_000


class Stopwatch(dict[str, float]):
    """Seconds by phase."""

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        began = perf_counter()
        yield
        self[name] = round(perf_counter() - began, 6)


def largest_graph(problem: Problem) -> tuple[str, ProblemGraph]:
    """Return "whole" and the whole graph or, if that would pass the limit, the "corridor"."""
    trial = problem
    if problem.has_lower_bound:  # which is given for spaces that are huge, or infinite
        trial = problem.limited_to(MOST_STATES_UNDER_A_BOUND)
    try:
        return "whole", trial.whole_graph()
    except TooLargeError:
        if not problem.has_ends:
            raise
    return "corridor", problem.corridor().reachable()


class Farthest(NamedTuple):
    """The states that need the most moves to reach a goal, and those that reach none."""

    farthest_from_goal: int | None
    farthest_states: int
    farthest_examples: list[object]
    dead_states: int


@dataclass(frozen=True)
class GraphStats:
    """`graph` says which is described: "whole" or "corridor". `own` has the kind's figures."""

    identity: Facts
    graph: str
    states: int
    edges: int
    length: Cost | None
    path_count: int | None  # None where the problem has no start and goal
    reason: str | None
    by_distance: list[int]
    own: Facts
    farthest: Farthest | None
    seconds: dict[str, float]

    def record(self) -> Facts:
        row = self.identity | {"graph": self.graph, "states": self.states, "edges": self.edges}
        row |= {LENGTH: self.length, PATH_COUNT: self.path_count}
        row |= {} if self.path_count is None else {"reason": self.reason}
        row |= {"by_distance": self.by_distance, **self.own}
        return row | (self.farthest._asdict() if self.farthest else {}) | {"seconds": self.seconds}


def describe(problem: Problem) -> GraphStats:
    seconds, paths = Stopwatch(read=round(problem.read_seconds, 6)), None
    with seconds.phase("build"):
        which, graph = largest_graph(problem)
        edges = graph.igraph.ecount()
    with seconds.phase("search"):
        by_distance = [] if graph.start is None else states_by_distance(graph)
        is_solvable = problem.has_ends and graph.least_cost is not None
    if problem.has_ends:
        with seconds.phase("count"):
            paths = ShortestPaths(problem, graph)
    with seconds.phase("describe"):
        own = problem.facts(graph)
        farthest = _farthest(problem, graph) if problem.has_ends and which == "whole" else None
    return GraphStats(
        identity={"problem": problem.name, "kind": problem.kind, **problem.identity()},
        graph=which,
        states=graph.size,
        edges=edges,
        length=None if paths is None else paths.length,
        path_count=None if paths is None else paths.count,
        reason=None if paths is None or is_solvable else paths.reason,
        by_distance=by_distance,
        own=own,
        farthest=farthest,
        seconds=dict(seconds),
    )


def _farthest(problem: Problem, graph: ProblemGraph) -> Farthest:
    found = remoteness(graph)
    states = sorted(map(graph.state, found.farthest[:FARTHEST_NAMED]), key=problem.state_name)
    examples = [*map(problem.state_cell, states[:FARTHEST_SHOWN])]
    return Farthest(found.moves, len(found.farthest), examples, found.stranded)


def with_flat_seconds(row: Facts) -> Facts:
    """Return a row for a table, with `seconds` as their sum and a column for each phase."""
    phases = row.get("seconds")
    if not isinstance(phases, dict):
        return row
    flat = {f"seconds_{phase}": seconds for phase, seconds in phases.items()}
    return row | {"seconds": round(sum(phases.values()), 6)} | flat
