"""All shortest paths of a problem, held as counts on a DAG and never as a list."""

import operator
import random
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, overload

from toolkit.analysis.counting import CountedDag, Dag
from toolkit.analysis.dag import shortest_dag
from toolkit.analysis.places import through_places
from toolkit.display import Displayed
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Path, Problem, ProblemGraph
from toolkit.type_names import AnyState
from toolkit.wording import readable

if TYPE_CHECKING:  # few questions need it
    from toolkit.analysis.solutions import Solutions

MAX_LISTED = 10_000_000  # paths in one sample or slice


def shortest_paths(problem: Problem) -> "ShortestPaths":
    """Find and count every shortest path of a problem."""
    return require_start_and_goal(problem).cached(
        "shortest paths", None, lambda: ShortestPaths(problem, corridor_of(problem))
    )


def corridor_of(problem: Problem) -> ProblemGraph:
    """Return a subgraph that holds every shortest path, which a loaded problem remembers."""
    return require_start_and_goal(problem).cached("corridor", None, problem.corridor)


def graph_of_play(problem: Problem) -> ProblemGraph:
    """Return the graph of all states that a player can reach, which a loaded problem remembers."""
    return require_start_and_goal(problem).cached("play", None, problem.play_graph)


def require_start_and_goal(problem: Problem) -> Problem:
    """Return the problem, or raise `InputError` if it has no start and goal to ask about."""
    problem.require_ends()
    return problem


class Paths(Displayed):
    """Paths in a fixed order, which are counted exactly and made only when they are asked for.

    Index them from 0, slice them, iterate over them or draw a `sample`. There is no `len`, which
    could not hold 10**23; use `count`. With no solution, they are false.

    Attributes
    ----------
    length : int, float, Decimal, Fraction or None
        The length of the shortest, or None if there is no solution.
    count : int
        How many there are.
    by_length : dict
        How many have each length.
    reason : str or None
        Why there is no solution.

    Examples
    --------
    >>> paths = toolkit.near_paths(["S..", "..G"], within=2)
    >>> paths.by_length, str(paths[-1])
    ({3: 3, 5: 1}, 'SENES')
    """

    noun = "shortest path"
    is_counted = True  # False where these are only a few of too many

    def __init__(self, problem: Problem, graph: ProblemGraph, dag: Dag, cost: float | None) -> None:
        self.problem = problem
        self.graph = graph
        self.counted = CountedDag(dag, graph)
        self.count = self.counted.count
        self.length: Cost | None = None if cost is None else graph.unit.length(cost)

    @property
    def by_length(self) -> dict[Cost, int]:
        """How many paths have each length, the shortest first."""
        return {} if self.length is None else {self.length: self.count}

    @property
    def reason(self) -> str | None:
        return None if self.count else self.problem.why_unsolvable()

    @property
    def distinct_count(self) -> int:
        raise distinct_needs_shortest_error()

    def __dir__(self) -> list[str]:
        return ["by_length", "count", "length", "problem", "reason", "sample"]

    def __bool__(self) -> bool:
        return self.count > 0

    def __repr__(self) -> str:
        cost = self.problem.origin.choices.facts.get("cost", "none")
        weight = "" if cost == "none" else f", weight={cost!r}"
        return f"{type(self).__name__}(length={self.length}, count={readable(self.count)}{weight})"

    @overload
    def __getitem__(self, index: int) -> Path: ...

    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...

    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        """Make the path at an index, which may be negative, or a list of the paths in a slice."""
        if isinstance(index, slice):
            chosen = range(self.count)[index]
            if chosen[MAX_LISTED:]:  # `len` would overflow on a huge range
                raise _too_many()
            return [self._path(each) for each in chosen]
        if not -self.count <= operator.index(index) < self.count:
            raise IndexError(f"there are {readable(self.count)} paths")
        return self._path(operator.index(index) % self.count)

    def __iter__(self) -> Iterator[Path]:
        return iter(()) if self.length is None else self._all_paths_of(self.counted, self.length)

    def sample(self, size: int, seed: int | None = None) -> list[Path]:
        """Return `size` different paths, each as likely as any other, or all if there are fewer."""
        return [self[index] for index in self.sample_indexes(size, seed)]

    def sample_indexes(self, size: int, seed: int | None = None) -> list[int]:
        """Return `size` different indexes of paths at random, sorted, or all if there are fewer."""
        if size < 0:
            raise InputError(f"a sample cannot have {size} paths. Ask for 0 or more.")
        if min(size, self.count) > MAX_LISTED:
            raise _too_many()
        # Floyd's method, since random.sample needs a range that fits 63 bits.
        rng = random.Random(seed)
        chosen: set[int] = set()
        for last in range(max(0, self.count - size), self.count):
            index = rng.randrange(last + 1)
            chosen.add(last if index in chosen else index)
        return sorted(chosen)

    @property
    def through_vertices(self) -> dict[int, int]:
        return self.counted.through_vertices

    @property
    def through_edges(self) -> dict[int, int]:
        return self.counted.through_edges

    @cached_property
    def through_places(self) -> list[tuple[AnyState, int]]:
        """For each place that a path crosses: a state on it, and how many paths cross it."""
        return through_places(self.counted, self.problem.place, self.problem.places_recur)

    def _path(self, index: int) -> Path:
        assert self.length is not None
        return self._nth_path_of(self.counted, index, self.length)

    def _nth_path_of(self, counted: CountedDag, index: int, length: Cost) -> Path:
        moves, end = counted.nth_path(index)
        return Path(moves, length, counted.state(end), self.problem)

    def _all_paths_of(self, counted: CountedDag, length: Cost) -> Iterator[Path]:
        """Yield every path of a DAG in order. They all have this length."""
        problem, state = self.problem, lru_cache(256)(counted.state)
        for prefix, suffixes in counted.prefixes_with_suffixes():
            for suffix, end in suffixes:
                yield Path(prefix + suffix, length, state(end), problem)


class ShortestPaths(Paths):
    """The shortest paths, ordered by their move labels as text, move by move.

    `shortest_paths` gives them, and `Paths` says what they offer.

    Attributes
    ----------
    distinct_count : int
        How many solutions really differ. Two paths are the same solution if one turns into the
        other by swapping neighbouring moves that lead to the same state in either order.

    Examples
    --------
    >>> paths = toolkit.shortest_paths(nx.grid_2d_graph(60, 60), (0, 0), (59, 59))
    >>> paths.count
    24356699707654619143838606602026720
    >>> paths[10**34].length
    118
    >>> around_a_pillar = toolkit.shortest_paths(["S...", ".#..", "...G"])
    >>> around_a_pillar.count, around_a_pillar.distinct_count
    (4, 2)
    """

    def __init__(self, problem: Problem, graph: ProblemGraph) -> None:
        super().__init__(problem, graph, shortest_dag(graph, problem.max_states), graph.least_cost)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), "distinct_count"]

    @property
    def distinct_count(self) -> int:
        return self.solutions.count if self else 0

    @cached_property
    def solutions(self) -> "Solutions":
        """These paths, grouped into the distinct solutions that `distinct_count` counts."""
        from toolkit.analysis.solutions import Solutions

        if not self.is_counted:
            raise TooLargeError(
                "there are too many possibilities to count the solutions. Raise `max_states=`."
            )
        return Solutions(self.counted, self.problem.max_states)


class DistinctPaths(Paths):
    """The first path of each distinct solution. There must be at least one shortest path."""

    noun = "distinct solution"

    def __init__(self, shortest: ShortestPaths) -> None:
        dag, self._factors = shortest.solutions.first_paths()
        super().__init__(shortest.problem, shortest.graph, dag, shortest.graph.least_cost)
        self.shortest = shortest

    def count_equivalent_paths(self, path: Path) -> int:
        """Return how many of the shortest paths are the same solution as `path`, which is one of
        these. That is the product of the factors that `Solutions.first_paths` gave its edges."""
        count = 1
        vertex = self.counted.dag.start
        for move in path.moves:
            head, edge = self.counted.follow(vertex, move)
            count *= self._factors.get((vertex, edge), 1)
            vertex = head
        return count


def distinct_solutions_of(paths: Paths) -> Paths:
    """Return the first path of each distinct solution."""
    if not isinstance(paths, ShortestPaths):
        raise distinct_needs_shortest_error()
    return DistinctPaths(paths) if paths else paths


def distinct_needs_shortest_error() -> InputError:
    return InputError(
        "only the shortest paths are sorted into distinct solutions. Leave out `within=` and "
        "`best=`."
    )


def _too_many() -> TooLargeError:
    return TooLargeError(
        f"a sample or slice may have {MAX_LISTED:,} paths. Ask for fewer, or list them in order."
    )
