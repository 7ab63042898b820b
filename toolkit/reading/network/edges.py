"""A graph as any format gives it, before its costs and directions are settled.

A *dialect* is the conventions of one program that exports tables of links. A *zone* is a node at
which trips begin and end, and which no route passes through.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from toolkit.errors import AmbiguousInputError, suggest
from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.model.positions import Positions
from toolkit.reading.network.dialects import BACKWARD, BOTH, FORWARD, GENERAL, Dialect
from toolkit.reading.node_positions import positions_in
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import paired_columns
from toolkit.reading.tables.sheet import Sheet
from toolkit.search.arrays import sorted_unique
from toolkit.wording import listed

Values = dict[str, str]


def direction_of_arrows(at_source: str, at_target: str) -> int:
    """Return the directions that an edge's arrowheads allow, given their names or "none". With a
    head at one end it goes towards that end, and with two or none it goes both ways."""
    if (at_source == "none") == (at_target == "none"):
        return BOTH
    return FORWARD if at_source == "none" else BACKWARD


@dataclass(frozen=True, eq=False)
class EdgeTable:
    """A graph as a list of edges, whose attributes are still text.

    Edge `i` goes from `names[tails[i]]` to `names[heads[i]]`, and has row `i` of `sheet`.
    `directions` has the bits of `dialects.py` for each edge, or is None if the format does not say.
    """

    names: list[str]
    tails: Array
    heads: Array
    sheet: Sheet
    end_columns: tuple[int, ...] = ()
    directions: Array | None = None
    aliases: Mapping[str, list[int]] = field(default_factory=dict)  # other names for nodes
    choices: Choices = field(default_factory=Choices)
    objects: list[Hashable] | None = None  # the user's own nodes, where they came from Python
    dialect: Dialect = GENERAL
    lists_neighbours: bool = False  # True where a two-way link stands under both of its nodes
    zones: int = 0  # so many of the first nodes are never crossed
    centroids: int = 0  # so many of the first nodes stand for zones, whether or not they are
    positions: Positions | None = None
    typed: Mapping[int, Array] | None = None  # the columns' values, where the format declares types
    is_matrix: bool = False  # so that, if it is symmetric, it is directed as much as undirected
    merged: dict[int, int] = field(default_factory=dict)  # such as `time_ab` to `time_ba`
    start: str | None = None  # as the file marks them
    goals: Sequence[str] = ()
    # To raise if the graph proves not to be symmetric, where the titles leave the ends' order open.
    error_if_asymmetric: AmbiguousInputError | None = None

    def in_dialect(self, dialect: Dialect) -> "EdgeTable":
        """Return the edges marked with a dialect. If that has a column for each direction, such
        as `time_ab` and `time_ba`, rename the first to `time`, and record the pair in `merged`."""
        sheet = self.sheet
        if not (dialect.direction_suffixes and sheet.header):
            return replace(self, dialect=dialect)
        # The `_ab` of `time_ab`, or of `time_ab (min)`.
        ending = re.compile(rf"(?i)[\W_]*{dialect.direction_suffixes[0]}(?= *[(\[]|$)")
        twins = paired_columns(sheet.keys, [dialect.direction_suffixes])
        merged = {column: back for column, back in twins if ending.search(sheet.title(column))}
        header = [*sheet.header]
        other_titles = {**sheet.other_titles}
        for column in merged:
            other_titles[column] = [header[column]]
            header[column] = ending.sub("", header[column])
        sheet = replace(sheet, header=header, other_titles=other_titles)
        return replace(self, sheet=sheet, dialect=dialect, merged=merged)

    def with_zones(self, zones: Array, others: Array) -> "EdgeTable":
        """Renumber the nodes, with the zones first and then the others. Any not listed are
        dropped."""
        order = np.append(zones, others)
        numbers = np.zeros(len(self.names), np.int64)
        numbers[order] = np.arange(len(order))  # old node i is now `numbers[i]`
        return replace(
            self,
            names=[self.names[node] for node in order],
            tails=numbers[self.tails],
            heads=numbers[self.heads],
            aliases={name: numbers[nodes].tolist() for name, nodes in self.aliases.items()},
            objects=[self.objects[node] for node in order] if self.objects else self.objects,
            positions=self.positions.in_order(order) if self.positions else self.positions,
            zones=len(zones),
            centroids=len(zones),
        )

    def have_reverse_row(self, rows: Array) -> Array:
        """Return, for each of the rows, whether another of them joins the same nodes in reverse."""
        tails, heads = self.tails[rows], self.heads[rows]
        # One number for each row's unordered pair of nodes, so that A,B and B,A get the same.
        links = np.minimum(tails, heads) * np.int64(len(self.names)) + np.maximum(tails, heads)
        # With the direction as the lowest bit, a link stays once for each direction that it has.
        # The result is sorted, so a link that has both equals its neighbour.
        per_direction = sorted_unique(2 * links + (tails < heads)) // 2
        return (
            pd.Series(links)
            .isin(per_direction[1:][per_direction[1:] == per_direction[:-1]])
            .to_numpy()
        )

    def rows_sharing_link_id(self) -> Array:
        """Return the rows whose link's id stands on another row too, for the way back.

        AequilibraE exports a two-way link to GMNS so, and still calls one of the two undirected.
        """
        if self.dialect.link_id not in self.sheet.keys:
            return np.empty(0, int)
        ids = self.sheet.cells[self.sheet.keys.index(self.dialect.link_id)]
        if ids.is_unique:
            return np.empty(0, int)
        forward = pd.MultiIndex.from_arrays([ids, self.tails, self.heads])
        backward = pd.MultiIndex.from_arrays([ids, self.heads, self.tails])
        return np.flatnonzero(backward.isin(forward) & (ids != "") & (self.tails != self.heads))

    @property
    def attributes(self) -> list[int]:
        """The indexes of the sheet's columns, other than the two that hold the edges' ends."""
        return [column for column in range(self.sheet.width) if column not in self.end_columns]


@dataclass
class GraphBuilder:
    """Collects the nodes and edges of a graph file one by one, for an `EdgeTable`."""

    source: Source
    unit: str = "line"
    dialect: Dialect = GENERAL
    lists_neighbours: bool = False
    zones: int = 0
    centroids: int = 0
    types: dict[str, Callable[[str], object]] | None = None  # of the edges' attributes
    nodes: dict[str, Values] = field(default_factory=dict)
    ends: list[tuple[str, str]] = field(default_factory=list)
    values: list[Values] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # each edge's line or number, for messages
    directions: list[int | None] = field(default_factory=list)

    def add_node(self, id: str | None, values: Values, line: int | None = None) -> None:
        if not id or id in self.nodes:
            fault = f"two nodes have the id {id!r}" if id else "a node has no id"
            raise self.source.error(f"{fault}. Give each its own.", line)
        self.nodes[id] = values

    def add_edge(
        self, tail: str, head: str, values: Values, place: int, direction: int | None
    ) -> None:
        """Record an edge. `place` is its line or number, for messages. `direction` is `FORWARD`,
        `BACKWARD` or `BOTH`, or None if the file does not say."""
        self.ends.append((tail, head))
        self.values.append(values)
        self.places.append(place)
        self.directions.append(direction)

    def build(self, label_column: str | None, decimal: str) -> EdgeTable:
        """Return the finished table. Nodes are named by their labels if all have different ones,
        and else by their ids."""
        if not self.nodes:
            raise self.source.error("the graph has no nodes. Give one that has some.")
        sheet, numbers = self._sheet(decimal), {id: number for number, id in enumerate(self.nodes)}
        for edge, ends in enumerate(self.ends):
            for end in ends:
                if end not in numbers:
                    raise sheet.error(edge, f"the node {end!r} is not declared. Add it.")
        # The nodes' indexes, as tail, head, tail, head and so on.
        pairs = np.array([numbers[end] for ends in self.ends for end in ends], np.int64)
        labels = self._labels(label_column)
        by_label = all(labels) and max(Counter(labels).values()) == 1
        names, other_names = (labels, list(numbers)) if by_label else (list(numbers), labels)
        return EdgeTable(
            names,
            pairs[::2],
            pairs[1::2],
            sheet,
            directions=None if None in self.directions else np.array(self.directions, np.int8),
            aliases=_aliases(names, other_names),
            dialect=self.dialect,
            lists_neighbours=self.lists_neighbours,
            zones=self.zones,
            centroids=self.centroids,
            positions=positions_in(self.nodes.values()),
            typed=None if self.types is None else _typed_columns(sheet, self.types),
        )

    def _labels(self, column: str | None) -> list[str]:
        """Return each node's label, or "" if it has none. It is the attribute that `column`
        names, in any letter case, or by default `label` or else `name`."""
        label_keys = ("label", "name") if column is None else (column.casefold(),)
        known = list(dict.fromkeys(name for values in self.nodes.values() for name in values))
        names = [name for key in label_keys for name in known if name.casefold() == key]
        if column is not None and not names:
            hint = suggest(column, known) or f" They have {listed(known) or 'none'}."
            raise self.source.error(
                f"`label_column={column!r}` is no attribute of the nodes.{hint}"
            )
        return [
            next((values[name].strip() for name in names if values.get(name)), "")
            for values in self.nodes.values()
        ]

    def _sheet(self, decimal: str) -> Sheet:
        """Return the edges' attributes as a table of text, with a row for each edge. Where edges
        have no line numbers, an error names an edge by its two ends too."""
        header = list(dict.fromkeys(name for values in self.values for name in values))
        columns = {
            column: pd.array([values.get(name, "").strip() for values in self.values], dtype="str")
            for column, name in enumerate(header)
        }
        cells = pd.DataFrame(columns, self.places)
        sheet = Sheet(self.source, header, cells, unit=self.unit, decimal=decimal)
        if self.unit == "line":
            return sheet
        return replace(sheet, ends_of=lambda edge: self.ends[self.places.index(edge)])


def _aliases(names: list[str], other_names: list[str]) -> dict[str, list[int]]:
    """Map each second name, such as an id beside a label, to the nodes that have it. Node `i`
    has `names[i]` and `other_names[i]`. Return an empty dict if a second name is another node's
    first, since the user could then mean either."""
    numbers = {name: node for node, name in enumerate(names)}
    aliases: dict[str, list[int]] = {}
    for node, other in enumerate(other_names):
        if numbers.get(other, node) != node:
            return {}
        if other:
            aliases.setdefault(other, []).append(node)
    return aliases


def _typed_columns(sheet: Sheet, types: Mapping[str, Callable[[str], object]]) -> dict[int, Array]:
    """Convert each column to the type that `types` declares for its title. An empty cell becomes
    None, and one that cannot be converted stays text."""

    def value_of(text: str, convert: Callable[[str], object]) -> object:
        with suppress(ValueError, KeyError):
            return convert(text) if text else None
        return text

    columns = {}
    for column in range(sheet.width):
        codes, texts = sheet.cells[column].factorize()
        values = [value_of(text, types.get(sheet.title(column), str)) for text in texts]
        columns[column] = np.array(values, object)[codes]
    return columns
