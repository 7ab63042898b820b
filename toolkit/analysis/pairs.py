"""Many origins and destinations on one problem, with one search for each origin."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.arrivals import Arrival, Arrivals
from toolkit.analysis.counting import Moves
from toolkit.analysis.paths import shortest_paths
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Problem
from toolkit.model.abilities import Paired, Spread

Pair = tuple[int, int]
Place = tuple[object, ...]

# igraph ties costs within a tolerance, which is below 1 while all costs add up to less than this.
SAFE_FOR_IGRAPH = 10**9
# Moves followed for all pairs, for each state that the limit allows: by igraph, and otherwise.
WORK_BY_IGRAPH, WORK = 400, 40
WORK_OF_A_SOLVE = 2000


class Route(NamedTuple):
    length: Cost | None
    path_count: int
    moves: Moves | None


def paired(problem: Problem[Any]) -> Paired:
    if not isinstance(problem, Paired):
        raise InputError(
            f"{problem.name}: the {problem.kind} kind has no pairs. Give a level or a graph."
        )
    return problem


def routes(problem: Paired, pairs: Sequence[Pair]) -> dict[Pair, Route]:
    found = {}
    for origin, goals, search in _searches(problem, _by_origin(pairs)):
        for goal in goals:
            if search is None:
                paths = shortest_paths(problem.between(origin, goal))
                route = Route(paths.length, paths.count, paths[0].moves if paths else None)
            elif (arrival := search.to(goal)).cost is None:
                route = Route(None, 0, None)
            else:
                length = search.arrivals.graph.unit.length(arrival.cost)
                route = Route(length, arrival.paths, search.arrivals.first_moves(arrival))
            found[origin, goal] = route
    return found


def shares(problem: Paired, pairs: Sequence[Pair]) -> Counter[Place]:
    """For each place: its share of each pair's shortest paths, added up. Ends are left out."""
    return _shares(problem, _by_origin(pairs))


def betweenness(problem: Paired, max_states: int) -> Counter[Place]:
    """The shares over all pairs: unordered ones, where both ways are alike."""
    ends, totals = problem.all_ends(), Counter[Place]()
    spread = problem.spread(ends[0])
    work = len(ends) * (len(spread.graph.tails) if spread else len(ends) * WORK_OF_A_SOLVE)
    by_igraph = spread is not None and _suits_igraph(spread)
    if work > max_states * (WORK_BY_IGRAPH if by_igraph else WORK):
        raise TooLargeError(
            f"all pairs of {len(ends):,} places are too many. Give a sample of them as `pairs=`, "
            "or raise `max_states=`."
        )
    if spread and by_igraph:
        weights = None if spread.graph.costs is None else spread.graph.costs.astype(float).data
        found = spread.graph.igraph.betweenness(weights=weights, sources=ends, targets=ends)
        by_igraph = bool(np.isfinite(found).all())  # its counts are doubles
        totals.update({problem.end_cells(end): found[end] for end in ends} if by_igraph else {})
    if not by_igraph:
        every_end = Counter(ends)
        totals = _shares(problem, dict.fromkeys(ends, every_end))
    totals.update(dict.fromkeys(map(problem.end_cells, ends), 0))
    return Counter({at: total / (2 if problem.is_symmetric else 1) for at, total in totals.items()})


def _suits_igraph(spread: Spread) -> bool:
    graph, costs = spread.graph, spread.graph.edge_costs
    is_plain = graph.spent is None and np.array_equal(spread.ends, np.arange(graph.size))
    return bool(is_plain and costs.all() and costs.sum() < SAFE_FOR_IGRAPH)


class _Search:
    def __init__(self, spread: Spread, arrivals: Arrivals, targets: Any) -> None:
        self.ends, self.arrivals, self._vertices = spread.ends, arrivals, dict[int, list[int]]()
        for vertex, end in zip(targets.tolist(), spread.ends[targets].tolist(), strict=True):
            self._vertices.setdefault(end, []).append(vertex)

    def to(self, goal: int) -> Arrival:
        return self.arrivals.at_any(self._vertices.get(goal, []))

    def shares(self, goals: Mapping[int, int]) -> dict[int, float]:
        """As Brandes does: back from the goals, each vertex passes on its part of their paths."""
        arrivals, counts = self.arrivals, self.arrivals.counts
        ending, passing = [0.0] * len(counts), [0.0] * len(counts)
        for goal, times in goals.items():
            arrival = self.to(goal)
            for vertex in arrival.vertices:
                ending[vertex] = times * counts[vertex] / arrival.paths
        for tail, head in zip(
            arrivals.tails[::-1].tolist(), arrivals.heads[::-1].tolist(), strict=True
        ):
            passing[tail] += counts[tail] / counts[head] * (ending[head] + passing[head])
        passing[arrivals.graph.start or 0] = 0
        totals = np.bincount(self.ends, passing)
        return dict(zip(np.flatnonzero(totals).tolist(), totals[totals > 0].tolist(), strict=True))


def _by_origin(pairs: Sequence[Pair]) -> dict[int, Counter[int]]:
    goals: dict[int, Counter[int]] = {}
    for origin, goal in pairs:
        goals.setdefault(origin, Counter())[goal] += 1
    return goals


def _searches(
    problem: Paired, wanted: Mapping[int, Counter[int]]
) -> Iterator[tuple[int, Counter[int], _Search | None]]:
    for done, (origin, goals) in enumerate(wanted.items()):
        progress.report("Searching from each origin", done, len(wanted))
        search = None
        if spread := problem.spread(origin):
            targets = np.flatnonzero(np.isin(spread.ends, list(goals)))
            if arrivals := Arrivals.at(spread.graph, targets):
                search = _Search(spread, arrivals, targets)
        yield origin, goals, search


def _shares(problem: Paired, wanted: Mapping[int, Counter[int]]) -> Counter[Place]:
    by_end, totals = Counter[int](), Counter[Place]()
    for origin, goals, search in _searches(problem, wanted):
        by_end.update(search.shares(goals) if search else {})
        for goal, times in () if search else goals.items():
            paths = shortest_paths(problem.between(origin, goal))
            own = problem.end_cells(origin), problem.end_cells(goal)
            for state, through in paths.through_places:
                if (place := paths.problem.place_cells(state)) not in own:
                    totals.update({place: times * through / paths.count})
    totals.update({problem.end_cells(end): total for end, total in by_end.items()})
    return totals
