"""How much of each mechanic the shortest paths use, and whether a solution needs it at all."""

from typing import NamedTuple

from toolkit.analysis.counting import CountedDag
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.model import Cost, Path, Problem, ProblemGraph
from toolkit.model.variants import WithoutMechanic
from toolkit.search.arrays import Array


class Mechanic(NamedTuple):
    """`least` and `most` are over the shortest paths. The rest is with its moves forbidden.

    All but the name are None for a problem that has no solution.
    """

    name: str
    least: Cost | None = None
    most: Cost | None = None
    length_without: Cost | None = None
    path_count_without: int | None = None
    needed: bool | None = None


def find_mechanics(problem: Problem, graph: ProblemGraph) -> list[Mechanic]:
    """Return each mechanic that some move uses in the graph of play, by name."""
    used = {name: each for name, each in sorted(graph.amounts.items()) if each.values.any()}
    if graph.least_cost is None:
        return [*map(Mechanic, used)]
    paths, found = ShortestPaths(problem, graph), []
    for name, (values, unit) in used.items():
        least, most = _extremes(paths.counted, values)
        left = ShortestPaths(problem, graph.with_edges(values == 0)) if most else paths
        found.append(
            Mechanic(name, unit.length(least), unit.length(most), left.length, left.count, not left)
        )
    return found


def _extremes(counted: CountedDag, amounts: Array) -> tuple[int, int]:
    """Return the least and the most that the amounts of the edges add up to along a path."""
    dag, to_goal = counted.dag, counted.to_goal
    least, most = {dag.start: 0}, {dag.start: 0}
    for tail, head, amount in zip(
        dag.tails.data, dag.heads.data, amounts[dag.edges].tolist(), strict=True
    ):
        if to_goal[head] and tail in least:
            low, high = least[tail] + amount, most[tail] + amount
            least[head], most[head] = (
                min(low, least.get(head, low)),
                max(high, most.get(head, high)),
            )
    goals = [goal for goal in dag.goals.tolist() if goal in least]
    return min(least[goal] for goal in goals), max(most[goal] for goal in goals)


def way_without(problem: Problem, mechanic: str) -> Path | None:
    """Return a shortest path that does not use a mechanic. This needs no whole graph."""
    return next(iter(shortest_paths(WithoutMechanic(problem, mechanic))), None)
