"""Where the shortest paths are too many to count: one of them, and whether there is a second.

A `Completable` problem has a solver of its own: `completions(state, n)` yields up to n ways from a
state to a goal.
"""

from collections.abc import Sequence

from toolkit.analysis.near_shortest import near_paths
from toolkit.analysis.paths import Paths, ShortestPaths, corridor_of
from toolkit.errors import TooLargeError
from toolkit.model import Array, Cost, Path, Problem, ProblemGraph
from toolkit.model.capabilities import Completable
from toolkit.search.best_first import explore_states
from toolkit.search.state_space import StateSpace
from toolkit.type_names import AnyState

Steps = list[tuple[str, AnyState]]  # the label of each move, and the state after it


def known_paths(
    problem: Problem, within: Cost | str | None = None, best: int | None = None
) -> Paths:
    """Return the paths that were asked for or, if they are too many to count, one or two."""
    return problem.cached(
        "known", (within, best), lambda: _counted_or_few_paths(problem, within, best)
    )


def first_path(problem: Problem) -> Path | None:
    """Return the first of the shortest paths. Around moves that cost nothing they may be too many
    to count, so there a depth-first search finds it."""
    if not isinstance(problem, Completable):
        graph = corridor_of(problem)
        if graph.least_cost is not None and graph.costs is not None:
            edges = graph.tight_edges(up_to=graph.least_cost)
            has_free_moves = not graph.all_increase_distance(edges)
            if has_free_moves and (found := _first_simple_path(graph, edges)):
                moves, goal = found
                return Path(moves, graph.unit.length(graph.least_cost), graph.state(goal), problem)
    return next(iter(known_paths(problem)), None)


def _first_simple_path(graph: ProblemGraph, edges: Array) -> tuple[tuple[str, ...], int] | None:
    """Return the moves and the last vertex of the first path, in label order, along these edges
    to a nearest goal. The path repeats no *base*, which is a state without the budget it has
    spent."""
    goals, bases = set(graph.nearest_goals.tolist()), graph.base_numbers
    graph = graph.with_edges(edges)
    path: dict[int, str] = {}  # each base of the path so far, with the move into it
    seen = set()
    stack = [("", graph.start or 0, 0)]  # the move into a vertex, that vertex, and its depth
    while stack:
        label, vertex, depth = stack.pop()
        while len(path) > depth:
            path.popitem()
        if vertex in seen or bases.item(vertex) in path:
            continue
        seen.add(vertex)
        path[bases.item(vertex)] = label
        if vertex in goals:
            return tuple(path.values())[1:], vertex  # no move leads into the start
        exits = [
            (graph.labels[graph.moves.item(edge)], graph.heads.item(edge), depth + 1)
            for edge in graph.leaving(vertex)
        ]
        stack += sorted(exits, reverse=True)
    return None


def _counted_or_few_paths(problem: Problem, within: Cost | str | None, best: int | None) -> Paths:
    """Return the paths that were asked for. If the shortest are too many to count, ask the
    problem's own solver for two. The result `is_counted` only if that proves there are fewer
    than two."""
    try:
        return near_paths(problem, within=within, best=best)
    except TooLargeError:
        if not isinstance(problem, Completable) or within is not None or best is not None:
            raise
    solutions: list[Steps] = []
    try:
        solutions.extend(problem.completions(problem.start, 2))
    except TooLargeError:
        if not solutions:
            raise
        return _paths_from_move_lists(problem, solutions, is_counted=False)
    return _paths_from_move_lists(problem, solutions, is_counted=len(solutions) < 2)


def solution_following(known: Paths, moves: Sequence[str]) -> ShortestPaths:
    """Return one solution that begins with as many of these legal moves as any solution can."""
    problem = known.problem
    assert isinstance(problem, Completable)
    steps = [("", problem.start)]
    for move in moves:
        steps.append((move, problem.successors(steps[-1][1])[move]))
    # Take back moves until the rest can be completed.
    while (rest := next(problem.completions(steps[-1][1], 1), None)) is None:
        steps.pop()
    return _paths_from_move_lists(problem, [steps[1:] + rest], is_counted=False)


def _paths_from_move_lists(
    problem: Problem, solutions: list[Steps], is_counted: bool
) -> ShortestPaths:
    """Return the shortest paths of a graph that has only the moves of these solutions.
    `is_counted` says whether the problem has no other solutions."""
    successors: dict[AnyState, dict[str, AnyState]] = {}
    for steps in solutions:
        state = problem.start
        for move, after in steps:
            successors.setdefault(state, {})[move] = after
            state = after
    space = StateSpace(
        problem.start, lambda state: successors.get(state, {}).items(), problem.is_goal
    )
    graph = explore_states(space, 1 + sum(map(len, solutions)))
    paths = ShortestPaths(problem, graph)
    paths.is_counted = is_counted
    return paths
