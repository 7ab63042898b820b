"""Where the shortest paths are too many to count: one of them, and whether there is a second."""

from collections.abc import Sequence
from typing import Any

from toolkit.analysis.near import near_paths
from toolkit.analysis.paths import Paths, ShortestPaths
from toolkit.errors import TooLargeError
from toolkit.model import Cost, Problem
from toolkit.model.abilities import Completable
from toolkit.search.exploration import explore_states
from toolkit.search.state_space import StateSpace

Way = list[tuple[str, Any]]


def known_paths(
    problem: Problem, within: Cost | str | None = None, best: int | None = None
) -> Paths:
    """Return the paths that were asked for or, if they are too many to count, one or two."""
    return problem.remembered("known", (within, best), lambda: _known(problem, within, best))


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
        return _of_ways(problem, ways, is_counted=False)
    return _of_ways(problem, ways, is_counted=len(ways) < 2)


def along(known: Paths, moves: Sequence[str]) -> ShortestPaths:
    """Return one solution that begins with as many of these legal moves as any solution can."""
    problem = known.problem
    assert isinstance(problem, Completable)
    steps = [("", problem.start)]
    for move in moves:
        steps.append((move, problem.successors(steps[-1][1])[move]))
    while (rest := next(problem.completions(steps[-1][1], 1), None)) is None:
        steps.pop()
    return _of_ways(problem, [steps[1:] + rest], is_counted=False)


def _of_ways(problem: Problem, ways: list[Way], is_counted: bool) -> ShortestPaths:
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
