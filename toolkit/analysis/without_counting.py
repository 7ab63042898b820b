"""Where the shortest paths are too many to count: one of them, and whether there is a second."""

from collections.abc import Sequence
from typing import Any

from toolkit.analysis.near_shortest import near_paths
from toolkit.analysis.paths import Paths, ShortestPaths, corridor_of
from toolkit.errors import TooLargeError
from toolkit.model import Array, Cost, Path, Problem, ProblemGraph
from toolkit.model.capabilities import Completable
from toolkit.search.best_first import explore_states
from toolkit.search.state_space import StateSpace

Way = list[tuple[str, Any]]


def known_paths(
    problem: Problem, within: Cost | str | None = None, best: int | None = None
) -> Paths:
    """Return the paths that were asked for or, if they are too many to count, one or two."""
    return problem.remembered("known", (within, best), lambda: _known(problem, within, best))


def first_path(problem: Problem) -> Path | None:
    """Return the first of the shortest paths. Around moves that cost nothing they may be too many
    to count, so there a depth-first search finds it."""
    if not isinstance(problem, Completable):
        graph = corridor_of(problem)
        if graph.least_cost is not None and graph.costs is not None:
            edges = graph.tight_edges(up_to=graph.least_cost)
            has_free_moves = not graph.are_all_rising(edges)
            if has_free_moves and (found := _depth_first(graph, edges)):
                moves, goal = found
                return Path(moves, graph.unit.length(graph.least_cost), graph.state(goal), problem)
    return next(iter(known_paths(problem)), None)


def _depth_first(graph: ProblemGraph, edges: Array) -> tuple[tuple[str, ...], int] | None:
    """Return the first way along some edges to a nearest goal that repeats no state."""
    ends, bases = set(graph.nearest_goals.tolist()), graph.base_numbers
    graph = graph.with_edges(edges)
    moves: list[str] = []
    passed: dict[int, None] = {}  # the states of the way so far
    seen = set()
    waiting = [("", graph.start or 0, 0)]
    while waiting:
        label, vertex, depth = waiting.pop()
        while len(moves) > depth:
            moves.pop()
            passed.popitem()
        if vertex in seen or bases.item(vertex) in passed:
            continue
        seen.add(vertex)
        moves.append(label)
        passed[bases.item(vertex)] = None
        if vertex in ends:
            return tuple(moves[1:]), vertex
        exits = [
            (graph.labels[graph.moves.item(edge)], graph.heads.item(edge), depth + 1)
            for edge in graph.leaving(vertex)
        ]
        waiting += sorted(exits, reverse=True)
    return None


def _known(problem: Problem, within: Cost | str | None, best: int | None) -> Paths:
    try:
        return near_paths(problem, within=within, best=best)
    except TooLargeError:
        if not isinstance(problem, Completable) or within is not None or best is not None:
            raise
    ways: list[Way] = []
    try:
        ways.extend(problem.completions(problem.start, 2))
    except TooLargeError:
        if not ways:
            raise
        return _paths_from_move_lists(problem, ways, is_counted=False)
    return _paths_from_move_lists(problem, ways, is_counted=len(ways) < 2)


def along(known: Paths, moves: Sequence[str]) -> ShortestPaths:
    """Return one solution that begins with as many of these legal moves as any solution can."""
    problem = known.problem
    assert isinstance(problem, Completable)
    steps = [("", problem.start)]
    for move in moves:
        steps.append((move, problem.successors(steps[-1][1])[move]))
    while (rest := next(problem.completions(steps[-1][1], 1), None)) is None:
        steps.pop()
    return _paths_from_move_lists(problem, [steps[1:] + rest], is_counted=False)


def _paths_from_move_lists(problem: Problem, ways: list[Way], is_counted: bool) -> ShortestPaths:
    leaving: dict[Any, dict[str, Any]] = {}
    for way in ways:
        state = problem.start
        for move, after in way:
            leaving.setdefault(state, {})[move] = after
            state = after
    space = StateSpace(problem.start, lambda state: leaving.get(state, {}).items(), problem.is_goal)
    graph = explore_states(space, 1 + sum(map(len, ways)))
    paths = ShortestPaths(problem, graph)
    paths.is_counted = is_counted
    return paths
