"""The interface of a search under a budget, and an implementation for any rules."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from math import inf

from toolkit.search.amounts import amounts_used, unit_of_totals
from toolkit.search.best_first import explore_states
from toolkit.search.costs import Exact, as_integers
from toolkit.search.graph import ProblemGraph
from toolkit.search.state_space import Move, StateSpace
from toolkit.type_names import AnyMove, AnyState

Budget = Exact | float  # a float only as `inf`, which has no limit but still counts what is spent


def uses_of(move: Move[AnyState]) -> dict[str, Exact]:
    """Return how much of each named amount a move uses."""
    return amounts_used(move[3]) if len(move) == 4 else {}


def toll_of(move: Move[AnyState], name: str) -> Exact:
    """Return how much of a named amount a move uses."""
    if len(move) < 4 or not move[3]:
        return 0
    # A bare name, which is the usual case, uses 1 and needs no dict.
    return int(move[3] == name) if isinstance(move[3], str) else amounts_used(move[3]).get(name, 0)


class BudgetSearch(ABC):
    """Builds a problem's graphs at any budget. `limit` is the most states that one may have.

    In those graphs, `state` gives a state with nothing spent, and `spent` has the amounts.
    """

    @abstractmethod
    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        """Return a graph that holds the paths that keep to the budget, and are at most `slack`
        longer than the shortest of those.

        With `slack=None`, return the whole graph. With `budget=None`, spending is not counted.
        """

    @abstractmethod
    def least_budget(self, limit: int) -> Budget:
        """Return the budget that a solution needs, or `inf` if none helps."""

    def pareto_front(self, budget: Budget, limit: int) -> ProblemGraph:
        """Return a graph that holds the shortest paths at this budget and at some smaller ones.

        It serves every budget down to the least that one of its goals has spent. This default
        keeps only the paths of one length. A subclass may keep longer ones that spend less.
        """
        graph = self.graph(budget, 0, limit)
        return replace(graph, goals=graph.nearest_goals, known_distances=graph.distances)

    def last_useful_budget(self, limit: int) -> Exact:
        """Return the most that a shortest path spends where there is no limit."""
        graph = self.graph(inf, 0, limit)
        most = 0 if graph.spent is None else int(graph.spent[graph.nearest_goals].max(initial=0))
        return Fraction(most, graph.spent_unit.denominator)

    def from_vertex(self, vertex: int, budget: Budget | None, limit: int) -> ProblemGraph:
        """Return a graph that holds the shortest paths from a vertex of the map to all others."""
        raise TypeError(f"{type(self).__name__} searches no map")


class ExploringSearch(BudgetSearch):
    """Tries every move that the budget allows, so the states need not be known in advance.

    With no limit on the budget, a move that is free and spends would lead on for ever.
    """

    def __init__(self, space: StateSpace[AnyState], name: str) -> None:
        self.space, self.name = space, name

    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        """Search over pairs of (state, amount spent), with only the moves that the budget
        allows."""
        space = self.space
        if budget is None:
            return explore_states(space, limit, slack)

        if budget == inf and slack is not None:  # with no goal in reach, this would never end
            unbudgeted = explore_states(space, limit, slack=0)
            if unbudgeted.least_cost is None:
                return unbudgeted

        tolls: set[Exact] = set()

        def moves(state: tuple[Hashable, Exact]) -> Iterator[AnyMove]:
            for move in space.moves(state[0]):
                tolls.add(toll := toll_of(move, self.name))
                if (spent := state[1] + toll) <= budget:
                    yield move[0], (move[1], spent), *move[2:]

        bound, base = space.lower_bound, space.base
        space_with_spent = StateSpace(
            start=(space.start, 0),
            moves=moves,
            is_goal=lambda state: space.is_goal(state[0]),
            lower_bound=None if bound is None else (lambda state: bound(state[0])),
            where=space.where,
            base=lambda state: base(state[0]) if base else state[0],
        )
        graph = explore_states(space_with_spent, limit, slack)

        # Split the pairs again, into plain states and an array of what each has spent.
        states, amounts = zip(*map(graph.state, range(graph.size)), strict=True)
        spent, unit = as_integers([*amounts])
        unit = unit_of_totals(unit, tolls, graph.size)
        return replace(graph, state=states.__getitem__, spent=spent, spent_unit=unit)

    def least_budget(self, limit: int) -> Budget:
        """Return the least that any path to a goal spends, or `inf` if there is no such path.

        This is a plain search in which each move costs what it spends.
        """

        def moves_costing_tolls(state: Hashable) -> Iterator[Move[Hashable]]:
            return (
                (move[0], move[1], toll_of(move, self.name)) for move in self.space.moves(state)
            )

        graph = explore_states(
            StateSpace(self.space.start, moves_costing_tolls, self.space.is_goal), limit, slack=0
        )
        return inf if graph.least_cost is None else graph.unit.exact_length(graph.least_cost)
