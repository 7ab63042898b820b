"""A graph as a problem: a state is a node, and a move is named by the node that it enters.

A *link* is one row of the network's file, and a *place* is a node's number. A *zone* is a node at
which a route may begin or end, but which it never crosses. Zones have the lowest numbers.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import Self

import numpy as np

from toolkit.errors import no_such_link, too_many_states
from toolkit.model import Array, Exact, Facts, Move, Path, ProblemGraph
from toolkit.model.capabilities import Editable, HasNodes, HasStepColumns, MapProblem
from toolkit.model.editing import Editor
from toolkit.model.networks import LinkGraph, Zones, network_facts
from toolkit.model.origin import Choices
from toolkit.model.positions import Positions
from toolkit.problems.network.editing import LinkEditor, NodeEditor, RowEditor
from toolkit.problems.network.links import Links
from toolkit.results.cells import cell_text
from toolkit.results.columns import Length
from toolkit.search.nearby import subgraph_up_to_goals
from toolkit.type_names import AnyState
from toolkit.wording import listed

STEP_KEYS = ("number", "step", "move", "state", "running_cost", "spent")


class BaseNetwork(MapProblem, HasNodes):
    """The problem of a path between nodes, which networks and org charts share. The start and the
    goals are given as the numbers of nodes."""

    kind = "graph"
    places_recur = False
    separator = " > "

    def __init__(self, links: Links, start: int | None, goals: Sequence[int]) -> None:
        self.links = links
        self.start_node = start
        self.goal_nodes = [*dict.fromkeys(goals)]
        direction = "directed" if links.directed else "undirected"
        self.record(Choices({"direction": direction, "cost": links.cost_name}) | links.choices)
        self.record(Choices(links.unit.facts()))

    @property
    def has_ends(self) -> bool:  # type: ignore[override]
        return self.start_node is not None and bool(self.goal_nodes)

    @property
    def has_one_end(self) -> bool:  # type: ignore[override]
        return (self.start_node is not None) != bool(self.goal_nodes)

    # The rules

    @cached_property
    def start(self) -> AnyState:
        assert self.start_node is not None
        return self.state_at(self.start_node)

    def state_at(self, node: int) -> AnyState:
        return self.links.nodes[node]

    def node_of(self, state: AnyState) -> int:
        return self.links.numbers[state]

    def is_goal(self, state: AnyState) -> bool:
        return self.node_of(state) in self.goal_nodes

    def moves(self, state: AnyState) -> Iterator[Move[AnyState]]:
        graph = self.links.graph
        for edge in self.edges_from(graph, state):
            head, cost = graph.moves.item(edge), graph.edge_costs.item(edge)
            yield self.links.names[head], self.state_at(head), graph.unit.length(cost)

    def edges_from(self, graph: ProblemGraph, state: AnyState) -> Iterable[int]:
        """Return the edges that leave a state's node. A zone is left only where a route starts."""
        node = self.node_of(state)
        return graph.leaving(node) if node >= self.links.zones or node == self.start_node else ()

    @property
    def can_always_return(self) -> bool:
        return self.links.is_symmetric and not self.links.zones

    # The graphs

    @cached_property
    def map_graph(self) -> ProblemGraph:
        return self.with_start_and_goals(self.links.graph)

    def with_start_and_goals(self, graph: ProblemGraph) -> ProblemGraph:
        """Return a graph of these nodes with this problem's start and goals."""
        nodes, zones = len(self.links.names), self.links.zones
        if nodes > self.max_states:
            raise too_many_states(self.max_states)
        if graph.size > nodes + zones:  # a node has a vertex for each line that enters it
            assert graph.places is not None
            return graph.with_ends(
                self.start_node, np.flatnonzero(np.isin(graph.places, self.goal_nodes))
            )
        # Links arrive at a zone's second vertex.
        arrivals = [nodes + goal for goal in self.goal_nodes if goal < zones]
        return graph.with_ends(self.start_node, sorted(self.goal_nodes + arrivals))

    def whole_graph(self) -> ProblemGraph:
        return self.map_graph

    def within(self, slack: Exact) -> ProblemGraph:
        return subgraph_up_to_goals(self.map_graph, slack)

    # Places, which are the nodes

    def find_place(self, name: object, hint: bool = True) -> int:
        return self.links.find(name, repr(name), hint)

    def place_row(self, place: int) -> tuple[object, ...]:
        return self.place_cells(self.state_at(place))

    def first_vertex(self, place: int) -> int:
        return place

    def end_places(self) -> Sequence[int]:
        return range(len(self.links.names))

    @property
    def is_symmetric(self) -> bool:
        return self.links.is_symmetric

    def with_places(self, start: int | None, goals: Sequence[int]) -> Self:
        start_node = self.start_node if start is None else start
        return self.changed(
            start_node=start_node, goal_nodes=[*dict.fromkeys(goals)] or self.goal_nodes
        )

    def nodes_along(self, origin: int, moves: Sequence[str]) -> list[Hashable]:
        nodes, numbers = self.links.nodes, self.links.numbers_by_name
        return [nodes[origin], *(nodes[numbers[move]] for move in moves)]

    def place_text(self, place: int) -> str:
        return self.links.names[place]

    def without(self, places: Sequence[int], links: Sequence[tuple[int, int]]) -> Self:
        """Return the network with every link of the nodes `places` closed, and those between
        each pair of nodes in `links`. Raise `InputError` for a pair that has none."""
        is_closed = np.zeros(len(self.links.tails), bool)
        for one, other in links:
            between = self.links.between(one, other) + self.links.between(other, one)
            if not between:
                raise no_such_link(self.name, self.place_text(one), self.place_text(other))
            is_closed[between] = True
        return self.changed(links=self.links.only(~is_closed).closed_at(places))

    def positions(self) -> Positions | None:
        return self.links.read_positions()

    def place_cells(self, state: AnyState) -> tuple[object, ...]:
        return (self.place(state),)

    # Text

    def state_name(self, state: AnyState) -> str:
        return self.links.names[self.node_of(state)]

    def state_cell(self, state: AnyState) -> object:
        """Return a state for a table: the user's own object if the graph came from Python, and
        otherwise its name."""
        return self.state_name(state) if self.links.objects is None else self.place(state)

    def write_route(self, written_moves: str) -> str:
        """Put the start before the moves, so that "B > C" becomes "A > B > C"."""
        return self.separator.join(
            filter(None, [self.links.names[self.start_node or 0], written_moves])
        )

    def users_state(self, state: AnyState) -> AnyState:
        return self.place(state)

    def listed_moves(self, answer: Sequence[object]) -> list[str]:
        """Return the moves along a list of nodes, which may begin with the start, as networkx's
        paths do."""
        links = self.links
        if links.by_index is not None:
            nodes = dict(enumerate(links.by_index))
            answer = [
                nodes.get(int(number), number) if isinstance(number, Integral) else number
                for number in answer
            ]
        numbered = [
            links.numbers.get(node) if isinstance(node, Hashable) else None for node in answer
        ]
        moves = [
            str(node) if number is None else links.names[number]
            for node, number in zip(answer, numbered, strict=True)
        ]
        return moves[1:] if moves[:1] == [self.state_name(self.start)] else moves

    def facts(self, graph: ProblemGraph) -> Facts:
        """Describe the nodes and links themselves, whatever a state may add to a node."""
        graph = (replace(self.links, zones=0) if self.links.zones else self.links).graph
        return network_facts(graph, self.links.directed)

    def tidy_answer(self, answer: str) -> str:
        """Drop the start, which people list too, though it is not a move."""
        start, text = self.links.names[self.start_node or 0], answer.lstrip("[\"'")
        # Leave the answer alone if the start's name only begins another, as "A" does "AB".
        longer = (name for name in self.successors(self.start) if len(name) > len(start))
        if text.startswith(tuple(longer)) or text.removeprefix(start)[:1].isalnum():
            return answer
        return text.removeprefix(start) if text.startswith(start) else answer

    def why_unsolvable(self) -> str:
        names = self.links.names
        start, goal = names[self.start_node or 0], listed([names[node] for node in self.goal_nodes])
        if self.links.directed:
            return f"No path leads from {start} to {goal} along the edges' directions."
        return f"{start} and {goal} are not connected."


class Network(BaseNetwork, HasStepColumns, Editable):
    """A graph from a file or an object. Its links have columns of their own, and can be closed."""

    read_new_links: Callable[[object, "Network"], Links]  # from a table of proposed ones

    def place_rows(self, places: Array) -> Sequence[Sequence[object]]:
        return [[*map(self.links.nodes.__getitem__, places.tolist())]]

    def editor(self, part: str | None) -> Editor | None:
        """Return the editor that closes "nodes", single "links" or, for None, all the links
        between two nodes. Return None for any other part."""
        editor = {None: LinkEditor, "nodes": NodeEditor, "links": RowEditor}.get(part)
        return (
            editor(self, self.links, with_links=lambda links: self.changed(links=links))
            if editor
            else None
        )

    def link_graph(self, proposed: object = None) -> LinkGraph:
        """Return a graph that keeps parallel links apart, with each link's columns and capacity.
        `proposed` is a table of further links, whose rows follow the network's own."""
        links = self.links
        if proposed is not None:
            links = links.extended_with(self.read_new_links(proposed, self))
        graph = links.with_parallel_edges().with_states(
            lambda vertex: self.state_at(vertex % len(links.names))
        )
        return LinkGraph(
            replace(graph, links=links.rows[graph.links]),
            [*links.columns],
            lambda row: [links.cell(name, row) for name in links.columns],
            links.read_capacities(),
            links.file_rows,
            proposed_from=None if proposed is None else len(self.links.file_rows),
            centroids=np.arange(links.centroids),
        )

    def zones(self) -> Zones | None:
        return self.links.read_zones()

    def with_each_link(self, proposed: object) -> Iterator[Self]:
        """Yield, for each row of a table of proposed links, the network with just that row
        added."""
        new_links = self.read_new_links(proposed, self).closed_at(self.links.closed)
        rows = new_links.file_rows[new_links.rows]
        for row in np.unique(rows).tolist():
            yield self.changed(links=self.links.extended_with(new_links.only(rows == row)))

    @property
    def step_columns(self) -> tuple[str, ...]:
        link_columns = (
            f"edge_{name}" if name in STEP_KEYS else name for name in self.links.columns
        )
        return (*link_columns, Length("running_cost"))

    def step_cells(self, path: Path) -> Iterator[tuple[object, ...]]:
        """Yield each move's columns. Where parallel links tie, a cell has the values of them
        all."""
        links = self.links
        total: float = 0
        for parallel in self.links_along(path):
            cost: float = 1
            if links.costs is not None:
                cost = links.unit.as_addable(min(links.costs[parallel]))
                parallel = [
                    link for link in parallel if links.costs[link] <= links.unit.highest_tie(cost)
                ]
            total += cost
            rows = links.rows[parallel].tolist()
            yield *(self._cell_of(name, rows) for name in links.columns), links.unit.length(total)

    def _cell_of(self, column: str, rows: list[int]) -> object:
        """Return the one value that some parallel links have, or else all of theirs."""
        by_text = {repr(cell): cell for cell in (self.links.cell(column, row) for row in rows)}
        values = [cell for cell in by_text.values() if cell is not None]
        if len(values) < 2:
            return values[0] if values else None
        return values if self.links.are_typed else " / ".join(map(cell_text, values))

    def links_along(self, path: Path) -> Iterator[list[int]]:
        """Yield, for each move of a path, the links that it can stand for."""
        nodes = [self.start_node or 0, *(self.links.numbers_by_name[move] for move in path.moves)]
        return (self.links.between(*ends) for ends in pairwise(nodes))
