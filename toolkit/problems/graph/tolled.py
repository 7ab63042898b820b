"""A graph with a budget: for a column's values, or for each change of its value."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import NamedTuple, Self

import numpy as np

from toolkit.errors import too_many_states
from toolkit.files.columns import Length
from toolkit.model import Array, Cost, Exact, Facts, Move, Path, ProblemGraph, Unit
from toolkit.model.abilities import Budgeted, PathFigures, Spread
from toolkit.model.costs import as_length
from toolkit.model.exploration import EDGES_PER_STATE
from toolkit.model.graph import grouped, runs
from toolkit.model.looks import Named
from toolkit.model.spending import Spending
from toolkit.problems.graph.network import Links, Network, arcs_of
from toolkit.problems.graph.rules import Graph
from toolkit.wording import readable


class Fare(NamedTuple):
    """The column that uses the budget. Each row of the table has one of its distinct values."""

    column: str
    values: Array
    texts: Sequence[str]
    amounts: Array | None  # for each value; None where only a change of value counts
    unit: Unit


class Stop(NamedTuple):
    """A state. With no limit on the budget, it is the node alone."""

    node: str
    spent: Cost = 0
    line: str | None = None  # the last edge's value, where changes count


class Board(NamedTuple):
    """The graph before any budget. Its vertices are nodes or, where changes count, the nodes once
    more for each value that they are entered by."""

    graph: ProblemGraph
    tolls: Array
    lines: Array  # each vertex's value, or -1


class Tolled(Graph, Budgeted, PathFigures):
    lists_every_budget = False
    path_columns = (Length("spent"),)

    def __init__(
        self,
        links: Links,
        start: int | None,
        goals: Sequence[int],
        fare: Fare,
        budget: Exact | None,
    ) -> None:
        self.fare, self.budget, self.budget_unit = fare, budget, fare.unit
        super().__init__(links, start, goals)

    def state_at(self, node: int) -> Stop:
        return Stop(self.names[node])

    def is_goal(self, state: Stop) -> bool:
        return state.node in self._goals

    def moves(self, state: Stop) -> Iterator[Move[Stop]]:
        (graph, values), fare = self._arcs, self.fare
        for arc in self._arcs_from(self.numbers[state.node]):
            after, value = Stop(self.names[graph.heads[arc]]), values[arc]
            if self.budget is not None:
                spent = Fraction(state.spent) + self._toll(state.line, value)
                if spent > self.budget:
                    continue
                line = fare.texts[value] if fare.amounts is None else None
                after = Stop(after.node, as_length(spent), line)
            yield graph.labels[arc], after, graph.unit.length(int(graph.edge_costs[arc]))

    @property
    def can_always_return(self) -> bool:
        return self.budget is None and super().can_always_return

    def whole_graph(self) -> ProblemGraph:
        if self.budget is None or self._start is None:
            return self._arcs[0]
        return self._with_stops(self._spending(self.budget).whole())

    def within(self, slack: Exact) -> ProblemGraph:
        if self.budget is None:
            return self._arcs[0]
        return self._with_stops(self._spending(self.budget).within(self.links.unit.cost(slack)))

    def front(self, up_to: Exact | None) -> ProblemGraph:
        return self._with_stops(self._spending(self.budget if up_to is None else up_to).front())

    def spread(self, start: int) -> Spread:
        if self.budget is None:
            return Spread(self._arcs[0].starting_at(start), np.arange(len(self.names)))
        spending = self._spending(self.budget)
        spending.graph = replace(spending.graph, start=start, goals=np.empty(0, int))
        graph = spending.front()
        return Spread(graph, self.nodes_of(graph))

    def at_budget(self, budget: Exact) -> Self:
        other = copy(self)
        other.budget = budget
        return other

    def assumptions(self) -> Facts:
        spend = {"spend_changes" if self.fare.amounts is None else "spend": self.fare.column}
        limit = {} if self.budget is None else {Length("budget"): as_length(self.budget)}
        return super().assumptions() | spend | limit

    def facts(self, graph: ProblemGraph) -> Facts:
        return super().facts(self._graph)

    def place(self, state: Stop) -> str:
        return state.node

    def place_cells(self, state: Stop) -> tuple[str]:
        return (state.node,)

    def look(self, state: Stop) -> Named:
        return Named(state.node)

    def state_name(self, state: Stop) -> str:
        line = "" if state.line is None else f" by {state.line}"
        return state.node + line + (f" spent {readable(state.spent)}" if state.spent else "")

    def path_cells(self, path: Path) -> tuple[Cost]:
        return ([0, *self._spent_along(path)][-1],)

    @property
    def step_columns(self) -> tuple[str, ...]:
        return (*super().step_columns, *self.path_columns)

    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]:
        for cells, spent in zip(super().step_cells(path), self._spent_along(path), strict=True):
            yield *cells, spent

    def why_unsolvable(self) -> str:
        board = self._board
        if (least := board.graph.to_goals(board.tolls)[self._start]) == inf:
            return Network.why_unsolvable(self)
        return f"The goal needs a budget of at least {readable(self.fare.unit.length(int(least)))}."

    def why_illegal(self, state: Stop, move: str) -> str:
        if move in self.at_budget(10**300).successors(state):
            return "it passes the budget"
        return super().why_illegal(state, move)

    def _toll(self, line: str | None, value: int) -> Exact:
        if self.fare.amounts is None:
            return int(line not in (None, self.fare.texts[value]))
        return Fraction(int(self.fare.amounts[value]), self.fare.unit.denominator)

    def _spent_along(self, path: Path) -> Iterator[Cost]:
        total: Exact = 0
        line, tail = None, self._start or 0
        for move in path.moves:
            arc = self._arc(tail, move)
            tail, value = self._arcs[0].heads[arc], self._arcs[1][arc]
            total, line = total + self._toll(line, value), self.fare.texts[value]
            yield as_length(total)

    def _taken_by(self, tail: int, move: str) -> tuple[int, list[int]]:
        arc, rows = self._arc(tail, move), self.links.rows
        head, value = int(self._arcs[0].heads[arc]), self._arcs[1][arc]
        between = self._links_between(tail, head)
        return head, [link for link in between if self.fare.values[rows[link]] == value]

    def _arc(self, tail: int, move: str) -> int:
        return next(arc for arc in self._arcs_from(tail) if self._arcs[0].labels[arc] == move)

    @cached_property
    def _arcs(self) -> tuple[ProblemGraph, Array]:
        """A graph in which parallel links that differ in their value stay apart, and the values."""
        tails, heads, costs, values = arcs_of(self.links, self.fare.values[self.links.rows])
        order = np.argsort(tails, kind="stable")
        tails, heads, values = tails[order], heads[order], values[order]
        ends = list(zip(tails.tolist(), heads.tolist(), strict=True))
        parallel, texts = Counter(ends), self.fare.texts
        labels = [
            f"{self.names[pair[1]]} ({texts[value]})" if parallel[pair] > 1 else self.names[pair[1]]
            for pair, value in zip(ends, values.tolist(), strict=True)
        ]
        graph = replace(
            self._graph,
            tails=tails,
            heads=heads,
            moves=np.arange(len(tails)),
            labels=labels,
            costs=None if costs is None else costs[order],
            state=self.state_at,
        )
        return graph, values

    @cached_property
    def _arcs_from(self) -> Callable[[int], memoryview]:
        return grouped(self._arcs[0].tails, len(self.names))

    @cached_property
    def _board(self) -> Board:
        (graph, values), size = self._arcs, len(self.names)
        if self.fare.amounts is not None:
            return Board(graph, self.fare.amounts[values], np.full(size, -1))
        entries, entered = np.unique(np.stack([graph.heads, values]), axis=1, return_inverse=True)
        nodes, lines = (
            np.append(np.arange(size), entries[0]),
            np.append(np.full(size, -1), entries[1]),
        )
        first = np.searchsorted(graph.tails, np.arange(size + 1))
        exits = np.diff(first)[nodes]
        if exits.sum() > EDGES_PER_STATE * self.max_states:
            raise too_many_states(self.max_states, "the graph of changes")
        tails, arcs = np.repeat(np.arange(len(nodes)), exits), runs(first[nodes], exits)
        graph = replace(
            graph,
            size=len(nodes),
            tails=tails,
            heads=size + entered.ravel()[arcs],
            moves=arcs,
            costs=None if graph.costs is None else graph.costs[arcs],
            goals=np.flatnonzero(np.isin(nodes, graph.goals)),
            bases=nodes,
        )
        return Board(
            graph, ((lines[tails] >= 0) & (lines[tails] != values[arcs])).astype(int), lines
        )

    def _spending(self, budget: Exact | None) -> Spending:
        most = inf if budget is None else self.fare.unit.cost(budget)
        return Spending(self._board.graph, self._board.tolls, most, self.max_states)

    def _with_stops(self, graph: ProblemGraph) -> ProblemGraph:
        nodes, lines, state = self.nodes_of(graph), self._board.lines, graph.state

        def stop(vertex: int) -> Stop:
            on_board, spent = state(vertex)
            line = None if lines[on_board] < 0 else self.fare.texts[lines[on_board]]
            return Stop(self.names[nodes[vertex]], self.fare.unit.length(spent), line)

        return replace(graph, state=stop)
