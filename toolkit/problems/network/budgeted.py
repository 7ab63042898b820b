"""A graph with a budget, which is spent on a column's amounts or on each change of its value.

A move's *toll* is how much of the budget it uses. Where changes count, a value of the column is
called a *line*, as on a metro, and a move has a toll of 1 if its line differs from the last one.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from toolkit.errors import InputError, too_many_states
from toolkit.model import Cost, Facts, Move, Path, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, HasPathColumns
from toolkit.model.looks import Named
from toolkit.problems.network.links import Links, SpentColumn
from toolkit.problems.network.rules import Network
from toolkit.results.columns import Length
from toolkit.search.amounts import Amount
from toolkit.search.arrays import Array, concatenated_ranges
from toolkit.search.budgets import BudgetSearch
from toolkit.search.costs import Exact, as_length
from toolkit.search.pareto import ParetoSearch
from toolkit.search.state_space import EDGES_PER_STATE
from toolkit.wording import readable

NO_LINE = -1  # at a start, before any link is taken


class NetworkState(NamedTuple):
    """A state of a graph with a budget. Where the budget has no limit, it is the node alone."""

    node: Hashable
    spent: Cost = 0
    line: str | None = None  # the last link's value, where changes count


class BudgetedNetwork(BudgetedProblem[NetworkState], Network, HasPathColumns):
    """A network whose paths may spend only so much: of an amount such as a fare, or in changes of a
    value such as the line."""

    path_columns = (Length("spent"),)

    def __init__(
        self,
        links: Links,
        start: int | None,
        goals: Sequence[int],
        spent_column: SpentColumn,
        budget: Exact | None,
    ) -> None:
        super().__init__(links, start, goals)
        self.spent_column = spent_column
        self.budget = budget
        self.spends = spent_column.column

    # The rules

    def state_at(self, node: int) -> NetworkState:
        return NetworkState(super().state_at(node))

    def node_of(self, state: NetworkState) -> int:
        return super().node_of(state.node)

    def unlimited_moves(self, state: NetworkState) -> Iterator[Move[NetworkState]]:
        """Yield the label, next state, cost and toll of each move, whatever the budget. Where
        changes count against a budget, the next state remembers the line taken."""
        graph = self._node_graph
        counts_changes = self.spent_column.amounts is None and self.budget is not None
        for edge in self.edges_from(graph, state):
            after, value = self.state_at(graph.entered_places.item(edge)), self._edge_values[edge]
            yield (
                graph.labels[edge],
                after._replace(line=self.spent_column.texts[value]) if counts_changes else after,
                graph.unit.length(graph.edge_costs.item(edge)),
                {self.spends: self._toll(state.line, value)},
            )

    def spent_by(self, state: NetworkState) -> Exact:
        return Fraction(state.spent)

    def with_spent(self, state: NetworkState, spent: Exact) -> NetworkState:
        return state._replace(spent=as_length(spent))

    def base(self, state: NetworkState) -> Hashable:
        """Return the node alone, so that a path which returns to it counts as a loop on any
        line."""
        return self.place(state)

    @property
    def can_always_return(self) -> bool:
        return self.budget is None and super().can_always_return

    def _toll(self, line: str | None, value: int) -> Exact:
        """Return the toll of a link whose value has the index `value`, for one who came by
        `line`. That is None at the start, where no line is a change."""
        if self.spent_column.amounts is None:
            return int(line is not None and line != self.spent_column.texts[value])
        return Fraction(int(self.spent_column.amounts[value]), self.spent_column.unit.denominator)

    # The graphs

    @cached_property
    def map_graph(self) -> ProblemGraph:
        return self.with_start_and_goals(
            self._node_graph if self.budget is None else self._toll_graph
        )

    @cached_property
    def budget_search(self) -> BudgetSearch:
        return ParetoSearch(self.with_start_and_goals(self._toll_graph), self.spends)

    def whole_graph(self) -> ProblemGraph:
        is_plain = self.budget is None or self.start_node is None
        return self.with_start_and_goals(self._node_graph) if is_plain else super().whole_graph()

    def within(self, slack: Exact) -> ProblemGraph:
        return Network.within(self, slack) if self.budget is None else super().within(slack)

    @cached_property
    def _node_graph(self) -> ProblemGraph:
        """The moves between nodes, by their tails. Parallel links that differ in their value are
        different moves, whose labels end in that value."""
        values, names = self.spent_column.values[self.links.rows], self.links.names
        graph = self.links.moves(values)
        graph = graph.with_edges(np.argsort(graph.tails, kind="stable"))
        ends = list(zip(graph.tails.tolist(), graph.entered_places.tolist(), strict=True))
        parallel, texts = Counter(ends), self.spent_column.texts
        labels = [
            f"{names[pair[1]]} ({texts[value]})" if parallel[pair] > 1 else names[pair[1]]
            for pair, value in zip(ends, values[graph.links].tolist(), strict=True)
        ]
        amounts = {}
        if self.spent_column.amounts is not None:
            amounts[self.spends] = Amount(
                self.spent_column.amounts[values[graph.links]], self.spent_column.unit
            )
        state = graph.state
        return replace(
            graph,
            moves=np.arange(len(ends)),
            labels=labels,
            state=lambda vertex: NetworkState(state(vertex)),
            amounts=amounts,
        )

    @cached_property
    def _edge_values(self) -> Array:
        """For each edge of `_node_graph`: the index of its value in the spent column."""
        values: Array = self.spent_column.values[self.links.rows[self._node_graph.links]]
        return values

    @cached_property
    def _toll_graph(self) -> ProblemGraph:
        """A graph in which each edge has a toll of its own. Where changes count, that takes a
        further vertex for each line by which a node is entered."""
        graph, values, size = self._node_graph, self._edge_values, self._node_graph.size
        if self.spent_column.amounts is not None:
            return graph
        # After the old vertices comes one for each distinct (head, line) of an edge. Vertex v
        # stands on the old vertex nodes[v], and was entered by lines[v].
        arrivals, arrival_of_edge = np.unique(
            np.stack([graph.heads, values]), axis=1, return_inverse=True
        )
        nodes = np.append(np.arange(size), arrivals[0])
        lines = np.append(np.full(size, NO_LINE), arrivals[1])
        # Each vertex gets a copy of every edge that leaves its node. New edge i copies edges[i].
        first_edges = np.searchsorted(graph.tails, np.arange(size + 1))
        out_degrees = np.diff(first_edges)[nodes]
        if out_degrees.sum() > EDGES_PER_STATE * self.max_states:
            raise too_many_states(self.max_states, "the graph of changes")
        tails, edges = (
            np.repeat(np.arange(len(nodes)), out_degrees),
            concatenated_ranges(first_edges[nodes], out_degrees),
        )
        is_change = (lines[tails] != NO_LINE) & (lines[tails] != values[edges])

        def state_of(vertex: int) -> NetworkState:
            line = None if lines[vertex] == NO_LINE else self.spent_column.texts[lines[vertex]]
            return NetworkState(graph.state(nodes.item(vertex)).node, line=line)

        return replace(
            graph.with_copied_edges(
                tails, size + arrival_of_edge.ravel()[edges], lambda array: array[edges]
            ),
            size=len(nodes),
            state=state_of,
            amounts={self.spends: Amount(is_change.astype(int))},
            places=nodes % len(self.links.names),
            bases=nodes % len(self.links.names),
        )

    # Places, text and pictures

    def place(self, state: NetworkState) -> Hashable:
        return state.node

    def look(self, state: NetworkState) -> Named:
        return Named(super().state_name(state))

    def state_name(self, state: NetworkState) -> str:
        line = "" if state.line is None else f" by {state.line}"
        spent = f" spent {readable(state.spent)}" if state.spent else ""
        return super().state_name(state) + line + spent

    def assumptions(self) -> Facts:
        option = "spend_changes" if self.spent_column.amounts is None else "spend"
        return super().assumptions() | {option: self.spent_column.column} | self.budget_facts()

    def why_unsolvable(self) -> str:
        return self.budget_needed() or super().why_unsolvable()

    def why_illegal(self, state: NetworkState, move: str) -> str:
        if any(unlimited[0] == move for unlimited in self.unlimited_moves(state)):
            return "it passes the budget"
        return super().why_illegal(state, move)

    def with_each_link(self, proposed: object) -> Iterator[Self]:
        raise InputError(f"{self.name}: `add=` does not go with a budget. Leave out `spend=`.")

    # What a path spends

    def path_cells(self, path: Path) -> tuple[Cost]:
        return ([0, *self._spent_along(path)][-1],)  # the last running total, or 0 with no moves

    @property
    def step_columns(self) -> tuple[str, ...]:
        return (*super().step_columns, *self.path_columns)

    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]:
        for cells, spent in zip(super().step_cells(path), self._spent_along(path), strict=True):
            yield *cells, spent

    def links_along(self, path: Path) -> Iterator[list[int]]:
        graph, values = self._node_graph, self.spent_column.values[self.links.rows]
        for edge in self._edges_along(path):
            between = self.links.between(graph.tails.item(edge), graph.entered_places.item(edge))
            yield [link for link in between if values[link] == self._edge_values[edge]]

    def _spent_along(self, path: Path) -> Iterator[Cost]:
        """Yield the total spent after each move of a path."""
        total: Exact = 0
        line = None
        for value in self._edge_values[[*self._edges_along(path)]].tolist():
            total, line = total + self._toll(line, value), self.spent_column.texts[value]
            yield self.spent_column.unit.length(self.spent_column.unit.cost(total))

    def nodes_along(self, origin: int, moves: Sequence[str]) -> list[Hashable]:
        entered = self._node_graph.entered_places[[*self._edges_for_moves(origin, moves)]].tolist()
        return [self.links.nodes[node] for node in (origin, *entered)]

    def _edges_along(self, path: Path) -> Iterator[int]:
        return self._edges_for_moves(self.start_node or 0, path.moves)

    def _edges_for_moves(self, node: int, moves: Sequence[str]) -> Iterator[int]:
        """Yield the edge of `_node_graph` that each move takes, on a path that begins at `node`."""
        graph = self._node_graph
        for move in moves:
            edge = next(edge for edge in graph.leaving(node) if graph.labels[edge] == move)
            node = graph.heads.item(edge)
            yield edge
