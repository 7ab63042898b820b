"""Optional interfaces of a problem, such as having a map or a budget.

A kind inherits from those that it offers, and implements their abstract methods.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Self, TypeGuard

import numpy as np

from toolkit.errors import InputError, takes_no_links
from toolkit.model.editing import Editor
from toolkit.model.networks import LinkGraph, Zones
from toolkit.model.positions import Positions
from toolkit.model.problem import Path, Problem
from toolkit.results.columns import Facts, Length
from toolkit.search.arrays import Array
from toolkit.search.budgets import Budget, BudgetSearch, ExploringSearch, toll_of
from toolkit.search.costs import Exact, as_length
from toolkit.search.graph import ProblemGraph
from toolkit.search.state_space import Move, State, StateSpace
from toolkit.type_names import AnyMove, AnyState
from toolkit.wording import readable


class MapProblem(Problem[State]):
    """Play moves over a map of numbered places, any of which can be the start or a goal.

    One search then answers for all the destinations of an origin.
    """

    carries_items = False  # True where a state holds more than the map shows, such as keys

    @property
    @abstractmethod
    def map_graph(self) -> ProblemGraph:
        """Every move of the map, with no budget and with all doors open, and with its `places`.

        Play that starts on a place starts at the first of its vertices.
        """

    @abstractmethod
    def find_place(self, name: object, hint: bool = True) -> int:
        """Return the place that the user names, or raise `InputError`.

        With `hint`, the error suggests similar names, which is slow on a large map.
        """

    @abstractmethod
    def place_row(self, place: int) -> tuple[object, ...]:
        """Return the cells that name a place in a table, as `place_cells` does for a state."""

    def place_rows(self, places: Array) -> Sequence[Sequence[object]]:
        """Return the cells of `place_row` for many places, column by column."""
        return [*zip(*map(self.place_row, places.tolist()), strict=True)]

    def place_name(self, place: int) -> object:
        """Return a place as a value that `find_place` takes: a node, or a maze's cell as a
        tuple."""
        return self.place_row(place)[0]

    def place_text(self, place: int) -> str:
        """Return a place as the user types it."""
        return str(self.place_name(place))

    @abstractmethod
    def without(self, places: Sequence[int], links: Sequence[tuple[int, int]]) -> Self:
        """Return this problem with some places closed, and all the links between some pairs."""

    def first_vertex(self, place: int) -> int:
        """Return the vertex of `map_graph` at which play starts on a place. This default is for
        vertices that come in the order of their places."""
        assert self.map_graph.places is not None
        return int(self.map_graph.places.searchsorted(place))

    @abstractmethod
    def end_places(self) -> Sequence[int]:
        """Return the places that count as origins and destinations among all pairs."""

    @property
    @abstractmethod
    def is_symmetric(self) -> bool:
        """Whether each pair of places has the same paths both ways."""

    @abstractmethod
    def with_places(self, start: int | None, goals: Sequence[int]) -> Self:
        """Return this problem with another start and other goals. None and [] keep its own."""

    def link_graph(self, proposed: object = None) -> LinkGraph:
        """Return the map as traffic uses it, with an edge for each direction of each link.

        A kind that can add links puts those of the table `proposed` last. This default refuses
        them, and also a map with several states on one place. Edges that spend a budget are left
        out.
        """
        graph = self.map_graph
        if isinstance(self, BudgetedProblem):
            graph = graph.with_edges(graph.amount(self.spends).values == 0)
        if proposed is not None:
            raise takes_no_links(self.name)
        if self.carries_items or len(np.unique(np.asarray(graph.places))) < graph.size:
            raise InputError(
                f"{self.name}: traffic needs a plain map, with no keys, coins or turn costs."
            )
        return LinkGraph(graph)

    def with_each_link(self, proposed: object) -> Iterator[Self]:
        """For each link in a table of proposed ones, yield this problem with that link added."""
        raise takes_no_links(self.name)

    def zones(self) -> Zones | None:
        """Return which place each zone is, if the problem's own files say so."""
        return None

    def positions(self) -> Positions | None:
        """Return where the places lie, if the problem's own file says so."""
        return None


class BudgetedProblem(Problem[State]):
    """The moves of a path may together use only so much of the amount that is called `spends`."""

    spends: str
    budget: Budget | None  # with None there is no limit, and states do not count what is spent
    budget_name = "budget"  # in reports
    lists_every_budget = False  # True gives a trade-off a row for each whole number

    @abstractmethod
    def unlimited_moves(self, state: State) -> Iterable[Move[State]]:
        """Yield the moves as if there were no budget, each to a state with nothing spent."""

    @abstractmethod
    def spent_by(self, state: State) -> Exact:
        """Return how much of the budget was used on the way to a state."""

    @abstractmethod
    def with_spent(self, state: State, spent: Exact) -> State:
        """Return the same state, but with this much of the budget used."""

    @property
    def has_tolls(self) -> bool:
        """Whether a budget could make any difference to this problem."""
        return True

    @cached_property
    def budget_search(self) -> BudgetSearch:
        """What builds the graphs. A kind that knows its graph in advance has a faster one."""
        return ExploringSearch(replace(self.state_space, moves=self.unlimited_moves), self.spends)

    def moves(self, state: State) -> Iterator[AnyMove]:
        """Yield the moves that the budget still allows, each to a state that counts its
        spending."""
        for move in self.unlimited_moves(state):
            if self.budget is None:
                yield move
            elif (spent := self.spent_by(state) + toll_of(move, self.spends)) <= self.budget:
                yield (move[0], self.with_spent(move[1], spent), *move[2:])

    def base(self, state: State) -> Hashable:
        """Return a state with nothing spent. A path that repeats such a state has a cycle."""
        return self.with_spent(state, 0)

    @property
    def state_space(self) -> StateSpace[State]:
        return replace(super().state_space, base=self.base)

    def whole_graph(self) -> ProblemGraph:
        return self._with_spent_states(self.budget_search.graph(self.budget, None, self.max_states))

    def within(self, slack: Exact) -> ProblemGraph:
        return self._with_spent_states(
            self.budget_search.graph(self.budget, slack, self.max_states)
        )

    def at_budget(self, budget: Budget | None) -> Self:
        """Return a copy with another budget. It shares `budget_search`, which serves any budget."""
        return self.changed(budget=budget, budget_search=self.budget_search)

    def budget_facts(self) -> Facts:
        """Return the budget as a result states it, or nothing where there is no limit."""
        return {} if self.budget is None else {Length("budget"): as_length(Fraction(self.budget))}

    def budget_needed(self) -> str | None:
        """Say what budget a solution needs. Return None if no budget would help."""
        if (least := self.budget_search.least_budget(self.max_states)) == inf:
            return None
        return f"The goal needs a budget of at least {readable(as_length(Fraction(least)))}."

    def _with_spent_states(self, graph: ProblemGraph) -> ProblemGraph:
        """Return a graph from the search with states that include what they have spent."""
        state, spent, scale = graph.state, graph.spent, graph.spent_unit.denominator
        if spent is None:
            return graph

        def spent_state(vertex: int) -> State:
            amount = spent.item(vertex)
            return self.with_spent(state(vertex), amount if scale == 1 else Fraction(amount, scale))

        return graph.with_states(spent_state)


def may_spend(problem: Problem) -> TypeGuard[BudgetedProblem]:
    """Return whether a problem has a budget above 0, so that its states count what is spent."""
    return isinstance(problem, BudgetedProblem) and bool(problem.budget)


class AcceptsEnds(ABC):
    """A problem that can change its own start and goals, and so keeps its fast searches."""

    @abstractmethod
    def with_ends(self, start: object, goals: Sequence[object]) -> Problem:
        """Return this problem with ends as the user gives them. None and [] keep its own."""


class HasNodes(ABC):
    """The places are nodes, and a route is best known by them."""

    @abstractmethod
    def nodes_along(self, origin: int, moves: Sequence[str]) -> list[Hashable]:
        """Return the nodes of the route that starts at `origin` and makes these moves."""


class Editable(ABC):
    """The kind has edits of its own. Any other problem's edit is to close one of its places."""

    @abstractmethod
    def editor(self, part: str | None) -> Editor | None:
        """Return the default editor, or the one for a `part` such as "nodes", if there is one."""


class HasPathColumns(ABC):
    """The kind adds columns of its own to a table of paths, such as a checksum."""

    path_columns: tuple[str, ...]

    @abstractmethod
    def path_cells(self, path: Path) -> tuple[object, ...]:
        """Return a path's value for each of `path_columns`."""

    def totals(self, paths: Iterable[Path]) -> Facts:
        """Return named values that sum up all the shortest paths, such as their total checksum."""
        return {}


class HasStepColumns(ABC):
    """The kind adds columns of its own to a table of moves, such as the line that each takes."""

    @property
    @abstractmethod
    def step_columns(self) -> tuple[str, ...]: ...

    @abstractmethod
    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]:
        """Yield a row for each move of a path, with a value for each of `step_columns`."""


class Completable(ABC):
    """All solutions are equally long, so one can be given where they are too many to count."""

    @abstractmethod
    def completions(self, state: AnyState, most: int) -> Iterator[list[tuple[str, AnyState]]]:
        """Yield up to `most` different paths from a state to a goal, as moves and the states after
        them. Fewer means that there are no more: a search that gives up raises `TooLargeError`."""
