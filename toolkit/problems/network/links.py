"""A graph as its file gives it, and the moves that its links allow."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from math import lcm
from numbers import Integral
from typing import NamedTuple

import numpy as np

from toolkit.errors import InputError, suggest
from toolkit.model import ProblemGraph
from toolkit.model.networks import Zones
from toolkit.model.origin import Choices
from toolkit.model.positions import Positions
from toolkit.search.arrays import Array, IndexesByKey, stable_argsort
from toolkit.search.costs import INTEGER_UNIT, Unit, as_integers, computed_costs
from toolkit.type_names import CellValue
from toolkit.wording import listed

PLAIN_NUMBER = re.compile(r"(?=.{1,15}$)-?(0|[1-9][0-9]*)(\.[0-9]+)?")


class SpentColumn(NamedTuple):
    """The column that uses the budget. Each link has one of its distinct values."""

    column: str
    values: Array  # for each row: the index of its value
    texts: Sequence[str]  # for each value
    amounts: Array | None  # for each value; None where only a change of value counts
    unit: Unit


@dataclass(frozen=True, eq=False)
class Links:
    """A network's edge list, with all else that its file says. Link `i` joins the node `tails[i]`
    to `heads[i]`. Nodes are numbered as in `names`."""

    names: Sequence[str]
    tails: Array
    heads: Array
    directed: bool = False
    is_listed_both_ways: bool = False  # directed only since each row has one for the way back
    costs: Array | None = None
    unit: Unit = INTEGER_UNIT
    cost_name: str = "none"
    aliases: Mapping[str, list[int]] = field(default_factory=dict)  # other names for nodes
    choices: Choices = field(default_factory=Choices)
    rows: Array = field(default_factory=lambda: np.empty(0, int))  # each link's, in `columns`
    # For each row of `columns`: that of the file, which gives two where its two ways differ.
    file_rows: Array = field(default_factory=lambda: np.empty(0, int))
    columns: Mapping[str, Sequence[CellValue] | Array] = field(default_factory=dict)  # cells by row
    are_typed: bool = False  # whether those hold values, or else the text of a file
    objects: Sequence[Hashable] | None = None  # the user's own, where the graph came from Python
    by_index: Sequence[Hashable] | None = None  # the node that each integer stands for, in igraph
    parallel_links_error: str | None = None  # why parallel links have no costs of their own
    start: str | None = None  # as the file marks them
    goals: Sequence[str] = ()
    zones: int = 0  # the first `zones` nodes may begin or end a route, but are never crossed
    centroids: int = 0  # the first `centroids` nodes stand for zones, even if routes cross them
    closed: Sequence[int] = ()  # the nodes that have no links, and can be given none
    read_positions: Callable[[], Positions | None] = lambda: None
    read_zones: Callable[[], Zones | None] = lambda: None  # where a table of demand names zones
    read_capacities: Callable[[], Array | None] = lambda: None  # of the rows; few questions ask

    @property
    def nodes(self) -> Sequence[Hashable]:
        return self.names if self.objects is None else self.objects

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        """Each node's number."""
        return dict(zip(self.nodes, count(), strict=False))

    @cached_property
    def numbers_by_name(self) -> dict[Hashable, int]:
        return (
            self.numbers if self.objects is None else dict(zip(self.names, count(), strict=False))
        )

    @cached_property
    def graph(self) -> ProblemGraph:
        """The moves between the nodes, with no start and no goals."""
        return self.moves(None)

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether the file means its links as two-way, and each costs the same both ways."""
        if not (self.directed and self.is_listed_both_ways):
            return not self.directed
        graph = self.graph  # whose edges are sorted by their tails, and then their heads
        # Sorted by head and then tail instead, edge i is the reverse of edge i if all have one.
        reverse_edges = np.lexsort((graph.tails, graph.heads))
        forward, mirrored = (
            (graph.tails, graph.heads),
            (graph.heads[reverse_edges], graph.tails[reverse_edges]),
        )
        is_no_dearer = graph.edge_costs <= graph.unit.highest_tie(graph.edge_costs[reverse_edges])
        return all(map(np.array_equal, forward, mirrored)) and bool(is_no_dearer.all())

    def require_cost_per_link(self) -> None:
        """Refuse to tell parallel links apart, where only their cost together is known."""
        if self.parallel_links_error:
            raise InputError(self.parallel_links_error)

    def cell(self, column: str, row: int) -> object:
        """Return what one of the links' own columns says of a row."""
        cell: object = self.columns[column][row]
        return cell if self.are_typed else typed_cell(cell)

    def moves(self, values: Array | None) -> ProblemGraph:
        """Return a graph of the moves, each of which is named by the node that it enters.

        Parallel links are one move, along the cheapest of them, unless `values` tells them apart.
        A loop is on no path, so it is left out.
        """
        tails, heads = self.tails.astype(np.int64), self.heads.astype(np.int64)
        if not self.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        # Links have the same key if they have the same tail, head and, where given, value.
        keys = tails * len(self.names) + heads
        if values is not None:
            keys = np.unique(keys, return_inverse=True)[1] * (values.max(initial=0) + 1) + values
        links = self._cheapest_per_key(keys, np.flatnonzero(tails != heads))
        tails, heads = tails[links], heads[links]
        if not self.directed:
            tails, heads = np.append(tails, heads), np.append(heads, tails)
            links = np.tile(links, 2)
        return self._graph_of(tails, heads, links)

    def with_parallel_edges(self) -> ProblemGraph:
        """Return a graph with an edge for each direction of each link, in the file's order."""
        self.require_cost_per_link()
        links = np.argsort(self.file_rows[self.rows], kind="stable")
        tails, heads = self.tails[links].astype(np.int64), self.heads[links].astype(np.int64)
        if not self.directed:
            ends = np.stack([tails, heads], axis=1)
            tails, heads, links = ends.ravel(), ends[:, ::-1].ravel(), links.repeat(2)
        return self._graph_of(tails, heads, links)

    def _graph_of(self, tails: Array, heads: Array, links: Array) -> ProblemGraph:
        """Return the graph of these edges. A zone gets a second vertex, at which its links arrive,
        so that no route goes on."""
        nodes, size = self.nodes, len(self.names)
        return ProblemGraph(
            size=size + self.zones,
            tails=tails,
            heads=np.where(heads < self.zones, heads + size, heads) if self.zones else heads,
            moves=heads,
            labels=self.names,
            state=lambda vertex: nodes[vertex % size],
            start=None,
            goals=np.empty(0, np.int64),
            costs=None if self.costs is None else self.costs[links],
            unit=self.unit,
            links=links,
            places=(places := np.arange(size + self.zones) % size),
            bases=places if self.zones else None,
        )

    def _cheapest_per_key(self, keys: Array, links: Array) -> Array:
        """Return the cheapest of these links for each key, in the order of the keys."""
        links = links[stable_argsort(keys[links])]
        is_first = np.diff(keys[links], prepend=-1) != 0
        if self.costs is not None and not is_first.all():
            # Among the links of one key, keep those of the least cost, and then the first of them.
            costs, group_starts = self.costs[links], np.flatnonzero(is_first)
            links = links[
                costs == np.minimum.reduceat(costs, group_starts)[np.cumsum(is_first) - 1]
            ]
            is_first = np.diff(keys[links], prepend=-1) != 0
        kept: Array = links[is_first]
        return kept

    def only(self, is_kept: Array) -> "Links":
        """Return the same nodes with the links of a mask."""
        return replace(
            self,
            tails=self.tails[is_kept],
            heads=self.heads[is_kept],
            costs=None if self.costs is None else self.costs[is_kept],
            rows=self.rows[is_kept] if len(self.rows) else self.rows,
        )

    def closed_at(self, nodes: Sequence[int]) -> "Links":
        """Return the network without the links of these nodes, which are recorded as closed."""
        is_closed = np.isin(self.tails, nodes) | np.isin(self.heads, nodes)
        return replace(self.only(~is_closed), closed=[*self.closed, *nodes])

    def as_directed(self) -> "Links":
        """Return the same network as a directed one, in which a two-way link is one each way."""
        if self.directed:
            return self
        return replace(
            self,
            tails=np.append(self.tails, self.heads),
            heads=np.append(self.heads, self.tails),
            costs=None if self.costs is None else np.tile(self.costs, 2),
            rows=np.tile(self.rows, 2),
            directed=True,
        )

    def extended_with(self, others: "Links") -> "Links":
        """Return these links and then some others between the same nodes, in further rows."""
        if self.directed != others.directed:
            return self.as_directed().extended_with(others.as_directed())
        others = others.closed_at(self.closed)
        rows = len(self.file_rows)
        costs, unit = self._concatenated_costs(others)

        def read_capacities() -> Array | None:
            """Return the capacities of the old rows and then the new, with NaN if the new have
            none."""
            capacities, added = self.read_capacities(), others.read_capacities()
            if capacities is None:
                return None
            return np.append(
                capacities, np.full(len(others.file_rows), np.nan) if added is None else added
            )

        return replace(
            self,
            tails=np.append(self.tails, others.tails),
            heads=np.append(self.heads, others.heads),
            costs=costs,
            unit=unit,
            rows=np.append(self.rows, others.rows + rows),
            file_rows=np.append(
                self.file_rows, others.file_rows + self.file_rows.max(initial=0) + 1
            ),
            columns={
                name: self._column_cells(name) + others._column_cells(name)
                for name in {**self.columns, **others.columns}
            },
            are_typed=True,
            read_capacities=read_capacities,
        )

    def _column_cells(self, column: str) -> list[object]:
        """Return a column's value in each row, or None in each if these links lack the column."""
        rows = range(len(self.file_rows))
        return [self.cell(column, row) if column in self.columns else None for row in rows]

    def _concatenated_costs(self, others: "Links") -> tuple[Array | None, Unit]:
        """Return the costs of these links and then of some others, in one unit."""
        if self.costs is None or others.costs is None:
            return None, self.unit
        both = (self.costs, self.unit), (others.costs, others.unit)
        if self.unit.is_computed or others.unit.is_computed:
            floats = [(costs / old_unit.denominator).astype(float) for costs, old_unit in both]
            return computed_costs(np.concatenate(floats))
        unit = replace(self.unit, denominator=lcm(self.unit.denominator, others.unit.denominator))
        scaled = [
            costs.astype(object) * (unit.denominator // old_unit.denominator)
            for costs, old_unit in both
        ]
        return as_integers(np.concatenate(scaled).tolist())[0], unit

    def between(self, tail: int, head: int) -> list[int]:
        """Return the links along which one node leads to another, in the file's order."""
        directions = [(tail, head)] if self.directed else [(tail, head), (head, tail)]
        return sorted(
            link for a, b in directions for link in self._leaving(a) if self.heads[link] == b
        )

    @cached_property
    def _leaving(self) -> Callable[[int], memoryview]:
        """A function from a node to the indexes of the links whose tail it is."""
        return IndexesByKey(self.tails, len(self.names))

    def find(self, name: object, where: str, hint: bool = True) -> int:
        """Return the number of a node, or of the one with a name or alias. Failing that, try
        another letter case, and then leave off the brackets that end a name. `where` begins an
        error."""
        if self.by_index is not None and isinstance(name, Integral):
            if not 0 <= int(name) < len(self.by_index):
                raise InputError(
                    f"{where}: in an igraph graph an integer is a vertex's index, here from 0 to "
                    f"{len(self.by_index) - 1}. Give a name as text."
                )
            name = self.by_index[int(name)]
        if isinstance(name, Hashable) and name in self.numbers:
            return self.numbers[name]
        if (text := str(name)) in self.numbers_by_name:
            return self.numbers_by_name[text]
        folded = text.strip().casefold()
        for nodes_by_key, key in zip(self._spellings, (text, folded, folded), strict=True):
            if len(matches := nodes_by_key.get(key, set())) == 1:
                return min(matches)
            if matches:
                names = listed(sorted(self.names[node] for node in matches))
                raise InputError(f"{where}: several nodes are called so. Give one of {names}.")
        if isinstance(name, list | set):
            raise InputError(f"{where}: this is no node. Give several goals as `goals=`.")
        suggestion = suggest(text, self._spellings[0]) if hint else ""
        example = f" The nodes have names such as {self.nodes[0]!r}."
        raise InputError(f"{where}: there is no such node.{suggestion or example}")

    @cached_property
    def _spellings(self) -> list[dict[str, set[int]]]:
        """The nodes by their names and aliases: as written, in lower case, and without brackets."""
        known = {**self.aliases, **{name: [node] for node, name in enumerate(self.names)}}
        indexes: list[dict[str, set[int]]] = [{}, {}, {}]
        for name, nodes in known.items():
            written = name, name.casefold(), name.partition("(")[0].strip().casefold()
            for index, text in zip(indexes, written, strict=True):
                index.setdefault(text, set()).update(nodes)
        return indexes


def typed_cell(text: object) -> object:
    """Return a link's cell as a number if it is plainly one, so that it can be sorted and added."""
    if isinstance(text, str) and PLAIN_NUMBER.fullmatch(text):
        return float(text) if "." in text else int(text)
    return text or None
