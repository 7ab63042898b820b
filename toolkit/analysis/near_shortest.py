"""The paths that are nearly as short as the shortest, and the best few.

A *slack* is how much longer than the shortest a path may be, and a path's *excess* is how much
longer it is. `graph.unit` converts between the user's lengths and the costs that a graph stores.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from math import inf
from numbers import Integral

import numpy as np

from toolkit.analysis.counting import CountedDag, Dag
from toolkit.analysis.paths import Paths, ShortestPaths, require_start_and_goal, shortest_paths
from toolkit.analysis.unrolling import Unrolled, excess_over_shortest, on_simple_paths, unrolled
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Exact, Path, Problem, ProblemGraph
from toolkit.model.capabilities import may_spend
from toolkit.search.costs import as_length, is_negligible_cost, parse_amount
from toolkit.wording import counted, readable

SLACK_GROWTH = Fraction(4, 3)  # of the slack, while too few paths are found
SMALL_GRAPH, MAX_SIZE_RATIO = 20_000, 8  # states that are quickly built, and a factor on those


def near_paths(
    problem: Problem, *, within: Cost | str | None = None, best: int | None = None
) -> Paths:
    """Return the paths that are at most `within` longer than the shortest, or the `best` so many.

    With neither, return the shortest paths. No path repeats a state.
    """
    if within is not None and best is not None:
        raise InputError("`within=` and `best=` each choose the paths. Give one.")
    if best is not None:
        if not isinstance(best, Integral) or best < 1:
            raise InputError(f"`best=` is {best}. Give a whole number, 1 or more.")
        return require_start_and_goal(problem).cached(
            "best", best, lambda: _best_paths(problem, int(best))
        )
    if within is None:
        return shortest_paths(problem)
    slack = parse_amount(within, "within")
    return require_start_and_goal(problem).cached(
        "within", slack, lambda: _paths_within(problem, slack)
    )


class NearPaths(Paths):
    """Paths of several lengths, ordered by length, and then by their labels, move by move.

    A *rank* numbers the lengths, from 0 for the shortest.
    """

    noun = "path"

    def __init__(self, problem: Problem, graph: ProblemGraph, unrolling: Unrolled) -> None:
        super().__init__(problem, graph, unrolling.dag, graph.least_cost)
        self.unrolling = unrolling
        goals_by_excess: dict[float, list[int]] = {}
        for goal, excess in zip(unrolling.dag.goals.tolist(), unrolling.excesses, strict=True):
            goals_by_excess.setdefault(excess, []).append(goal)
        # A rank is an index in this list, and so stands for one length.
        self._goals_by_excess = sorted(goals_by_excess.items())
        self._dag_of_rank = lru_cache(64)(self._build_dag_of_rank)

    @cached_property
    def by_length(self) -> dict[Cost, int]:
        counts: Counter[Cost] = Counter()
        for rank, (first, after_last) in enumerate(pairwise(self._first_indexes)):
            counts[self._length(rank)] += after_last - first
        return {length: count for length, count in counts.items() if count}

    def __iter__(self) -> Iterator[Path]:
        for rank in range(len(self._goals_by_excess)):
            yield from self._all_paths_of(self._dag_of_rank(rank), self._length(rank))

    def first(self, count: int) -> "NearPaths":
        """Return just the first `count` paths, on a DAG of their own."""
        if count >= self.count:
            return self
        dag, excesses = self.unrolling.dag, self.unrolling.excesses
        last_excess = self._goals_by_excess[bisect_right(self._first_indexes, count - 1) - 1][0]
        split = _split_at_path(self.counted, self[count - 1].moves)
        size = len(dag.vertices)
        # `split` has two copies of the DAG, for the paths whose labels come before and after those
        # of the last path to keep. Shorter paths stay in both, and equally long ones in the first.
        is_kept_before, is_kept_after = (
            np.less_equal(excesses, last_excess),
            np.less(excesses, last_excess),
        )
        goals = np.concatenate(
            [dag.goals[is_kept_before], dag.goals[is_kept_after] + size, split.goals]
        )
        all_excesses = np.array(excesses, object)
        truncated = Unrolled(
            split._replace(goals=goals),
            [*all_excesses[is_kept_before], *all_excesses[is_kept_after], last_excess],
            inf,
        )
        return NearPaths(self.problem, self.graph, truncated)

    @cached_property
    def _first_indexes(self) -> list[int]:
        """The index of the first path of each length, and then the total. With 3 paths of one
        length and 1 of the next, it is [0, 3, 4]."""
        paths_to = self.counted.from_start
        return [
            0,
            *accumulate(
                sum(paths_to[goal] for goal in goals) for _, goals in self._goals_by_excess
            ),
        ]

    def _length(self, rank: int) -> Cost:
        return self.graph.unit.length((self.graph.least_cost or 0) + self._goals_by_excess[rank][0])

    def _build_dag_of_rank(self, rank: int) -> CountedDag:
        """Return the DAG of just the paths that have the length of this rank."""
        return CountedDag(self.counted.leading_to(self._goals_by_excess[rank][1]), self.graph)

    def _path(self, index: int) -> Path:
        rank = bisect_right(self._first_indexes, index) - 1
        return self._nth_path_of(
            self._dag_of_rank(rank), index - self._first_indexes[rank], self._length(rank)
        )


def _split_at_path(counted: CountedDag, moves: tuple[str, ...]) -> Dag:
    """Return a DAG in which the paths before and after a given one end at different goals.

    It has two copies of the DAG, and a chain for the given path. A path that leaves the chain by an
    earlier move goes on in the first copy, and one that leaves by a later move in the second.
    """
    dag, size = counted.dag, len(counted.dag.vertices)
    # Vertex v is v in the first copy and `size + v` in the second. The chain begins at `2 * size`.
    chain = [dag.start]
    branches = []
    for step, move in enumerate(moves):
        for label, head, edge in counted.edges_from(chain[step]):
            if label == move:
                chain.append(head)
                new_head = 2 * size + step + 1
            else:
                new_head = head if label < move else head + size
            branches.append((2 * size + step, new_head, edge))
    tails, heads, edges = np.array(branches, np.int64).reshape(-1, 3).T
    return Dag(
        start=2 * size,
        goals=np.array([2 * size + len(moves)]),
        tails=np.concatenate([tails, dag.tails, dag.tails + size]),
        heads=np.concatenate([heads, dag.heads, dag.heads + size]),
        vertices=np.concatenate([dag.vertices, dag.vertices, dag.vertices[chain]]),
        edges=np.concatenate([edges, dag.edges, dag.edges]),
    )


def _paths_within(problem: Problem, full_slack: Exact) -> Paths:
    """Return the paths that are at most `full_slack` longer than the shortest.

    A large slack is reached by doubling a small one, so that an error can name one that fits.
    """
    fitting = Fraction(0)
    edge_count = 0
    slack = min(full_slack, 2) if full_slack > 4 else full_slack
    while True:
        try:
            graph = problem.within(slack)
            if graph.least_cost is None:
                return ShortestPaths(problem, graph)
            unrolling = unrolled(graph, graph.unit.cost(slack), problem.max_states)
        except TooLargeError:
            shortest_paths(problem)  # raises its own error if even a slack of 0 is too large
            raise TooLargeError(
                f"the paths within {readable(as_length(slack))} of the shortest need more than "
                f"{problem.max_states:,} states. `within={as_length(fitting)}` is known to fit; "
                "give that, or raise `max_states=`."
            ) from None
        if slack == full_slack:
            return NearPaths(problem, graph, unrolling)
        # Where doubling found no more paths, square the slack instead.
        factor = 2 if len(unrolling.dag.tails) > edge_count or slack < 8 else slack
        fitting, edge_count, slack = (
            Fraction(slack),
            len(unrolling.dag.tails),
            min(full_slack, slack * factor),
        )


def _best_paths(problem: Problem, count: int) -> Paths:
    """Return the `count` shortest paths, or all if there are fewer.

    Widen the slack until it holds enough. Each round builds the part of the graph within the
    slack, until the whole graph proves small enough to use instead. `slack` is a cost in the
    unit of the current `graph`, so it is converted whenever that is replaced.
    """
    graph = problem.within(0)
    is_whole = False  # whether `graph` is the whole graph
    slack: float = 0
    if graph.least_cost is None:
        return ShortestPaths(problem, graph)
    paths = NearPaths(problem, graph, unrolled(graph, 0, problem.max_states))
    widest = _cost_of_all_moves(problem) if paths.count < count else inf
    while paths.count < count and graph.unit.exact_length(slack) < widest:
        whole = None if is_whole else _whole_if_small(problem, graph)
        if whole:
            slack = whole.unit.cost(graph.unit.exact_length(slack))
            graph = whole
            is_whole = True
            paths = NearPaths(problem, graph, unrolled(graph, slack, problem.max_states))
        if is_whole and paths.unrolling.next_excess == inf:
            break  # no path is left to find
        # Only a whole graph shows how far off the next path is.
        next_slack = paths.unrolling.next_excess if is_whole else slack + _least_nonzero_cost(graph)
        slack = graph.unit.as_addable(max(next_slack, slack * SLACK_GROWTH))
        try:
            if not is_whole:
                length = graph.unit.exact_length(slack)
                graph = problem.within(length)
                slack = graph.unit.cost(length)
            paths = NearPaths(problem, graph, unrolled(graph, slack, problem.max_states))
        except TooLargeError:
            raise TooLargeError(
                f"to find more than {counted(paths.count, 'path')} takes over "
                f"{problem.max_states:,} states. Lower `best=`, or raise `max_states=`."
            ) from None
    return paths.first(count)


def _least_nonzero_cost(graph: ProblemGraph) -> float:
    """Return the least cost of a move that is not free, or the cost of a length of 1 if all are."""
    costs = graph.edge_costs[
        ~is_negligible_cost(graph.unit, graph.edge_costs, graph.least_cost or 0)
    ]
    return graph.unit.as_addable(costs.min()) if len(costs) else graph.unit.denominator


def _cost_of_all_moves(problem: Problem) -> Fraction | float:
    """Return the sum of the lengths of all moves, which no path can exceed. Return `inf` if the
    problem has no budget, or if its graph is not small.

    Under a budget, this shows when all paths are found. The whole graph may be too large to show
    it, as each round of spending in a circle gives new states.
    """
    if may_spend(problem):
        with suppress(TooLargeError):
            base = problem.budget_search.graph(None, None, SMALL_GRAPH)
            return base.unit.exact_length(base.edge_costs.sum())
    return inf


def _whole_if_small(problem: Problem, part: ProblemGraph) -> ProblemGraph | None:
    """Return the whole graph without its dead ends, if it is not much larger than this part."""
    trial = problem.limited_to(SMALL_GRAPH + MAX_SIZE_RATIO * part.size)
    with suppress(TooLargeError):
        whole = trial.whole_graph()
        return whole.with_edges(
            on_simple_paths(whole, np.flatnonzero(excess_over_shortest(whole) != inf))
        )
    return None
