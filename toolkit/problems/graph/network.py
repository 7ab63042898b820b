"""A graph as a problem: a move is named by the node that it enters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from toolkit.errors import InputError, suggest, too_many_states
from toolkit.model import Array, Exact, Facts, Move, Problem, ProblemGraph, Unit
from toolkit.model.costs import WHOLE
from toolkit.wording import listed


@dataclass(frozen=True, eq=False)
class Links:
    """A graph as its file gives it."""

    names: Sequence[str]
    tails: Array
    heads: Array
    directed: bool = False
    costs: Array | None = None
    unit: Unit = WHOLE
    cost_name: str = "none"
    aliases: Mapping[str, list[int]] = field(default_factory=dict)  # other names for nodes
    assumed: Facts = field(default_factory=dict)
    rows: Array = field(default_factory=lambda: np.empty(0, int))  # each link's, in `columns`
    columns: Mapping[str, Any] = field(default_factory=dict)  # the edges' own, as text

    @cached_property
    def spellings(self) -> list[dict[str, set[int]]]:
        """The nodes by their names and aliases: as written, in lower case, and without brackets."""
        known = {**self.aliases, **{name: [node] for node, name in enumerate(self.names)}}
        found: list[dict[str, set[int]]] = [{}, {}, {}]
        for name, nodes in known.items():
            written = name, name.casefold(), name.partition("(")[0].strip().casefold()
            for spelling, text in zip(found, written, strict=True):
                spelling.setdefault(text, set()).update(nodes)
        return found


class Network(Problem[Any]):
    kind = "graph"
    places_recur = False
    separator = " > "

    def __init__(self, links: Links, start: int | None, goals: Sequence[int]) -> None:
        self.links, self.names, self._start = links, links.names, start
        self._goals = {self.names[goal]: goal for goal in goals}
        direction = "directed" if links.directed else "undirected"
        self.read_as = {"direction": direction, "cost": links.cost_name} | links.assumed
        self.has_ends = start is not None and bool(goals)
        self.has_one_end = (start is not None) != bool(goals)
        if start is not None:
            self.start = self.state_at(start)

    def state_at(self, node: int) -> Any:
        return self.names[node]

    def is_goal(self, state: Any) -> bool:
        return state in self._goals

    def moves(self, state: Any) -> Iterator[Move[Any]]:
        graph = self._graph
        for edge in graph.igraph.incident(self.numbers[state]):
            name = self.names[graph.heads[edge]]
            yield (
                name,
                name,
                1 if graph.costs is None else graph.unit.length(int(graph.costs[edge])),
            )

    @property
    def can_always_return(self) -> bool:
        return not self.links.directed

    def whole_graph(self) -> ProblemGraph:
        return self._graph

    def within(self, slack: Exact) -> ProblemGraph:
        return self._graph

    def facts(self, graph: ProblemGraph) -> Facts:
        degrees = np.bincount(graph.tails, minlength=graph.size)
        if self.links.directed:
            degrees += np.bincount(graph.heads, minlength=graph.size)
        components = np.bincount(graph.igraph.connected_components("weak").membership)
        return {
            "nodes": graph.size,
            "links": int(degrees.sum()) // 2,
            "components": len(components),
            "largest_component": int(components.max()),
            "min_degree": int(degrees.min()),
            "mean_degree": round(float(degrees.mean()), 3),
            "max_degree": int(degrees.max()),
        }

    def tidy_answer(self, answer: str) -> str:
        """People list the start too, though it is not a move."""
        start, text = self.names[self._start or 0], answer.lstrip("[\"'")
        longer = (name for name in self.successors(self.start) if len(name) > len(start))
        if text.startswith(tuple(longer)) or text.removeprefix(start)[:1].isalnum():
            return answer
        return text.removeprefix(start) if text.startswith(start) else answer

    def why_unsolvable(self) -> str:
        start, goal = self.names[self._start or 0], listed([*self._goals])
        if self.links.directed:
            return f"No path leads from {start} to {goal} along the edges' directions."
        return f"{start} and {goal} are not connected."

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _graph(self) -> ProblemGraph:
        links, size = self.links, len(self.names)
        if size > self.max_states:
            raise too_many_states(self.max_states)
        tails, heads, costs, _ = arcs_of(links)
        start, goals = self._start, np.array([*self._goals.values()], np.int64)
        return ProblemGraph(
            size,
            tails,
            heads,
            heads,
            self.names,
            self.names.__getitem__,
            start,
            goals,
            costs,
            links.unit,
        )


def arcs_of(links: Links, values: Array | None = None) -> tuple[Array, Array, Array | None, Array]:
    """Each move's tail, head, cost and value. Parallel links of one value are one, at the lowest
    cost. A loop is on no path, so it goes."""
    tails, heads = links.tails.astype(np.int64), links.heads.astype(np.int64)
    if not links.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    keys = tails * len(links.names) + heads
    if values is not None:
        keys = np.unique(keys, return_inverse=True)[1] * (values.max(initial=0) + 1) + values
    order = np.argsort(keys)
    order = order[(tails != heads)[order]]
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    costs = None if links.costs is None else np.minimum.reduceat(links.costs[order], firsts)
    kept = order[firsts]
    tails, heads, values = tails[kept], heads[kept], kept[:0] if values is None else values[kept]
    if links.directed:
        return tails, heads, costs, values
    costs = None if costs is None else np.tile(costs, 2)
    return np.append(tails, heads), np.append(heads, tails), costs, np.tile(values, 2)


def find_node(links: Links, name: object, place: str, hint: bool = True) -> int:
    """The node with that name or alias; failing that, in another letter case, or without the
    brackets that end it. `place` begins an error."""
    text = str(name)
    if hint and text in links.names:  # which saves indexing them all
        return links.names.index(text)
    for spelling, wanted in zip(
        links.spellings, (text, *[text.strip().casefold()] * 2), strict=True
    ):
        if len(found := spelling.get(wanted, set())) == 1:
            return min(found)
        if found:
            names = listed(sorted(links.names[node] for node in found))
            raise InputError(f"{place}: several nodes are called so. Give one of {names}.")
    close = suggest(text, links.spellings[0]) if hint else ""
    raise InputError(
        f"{place}: there is no such "
        f"node.{close or f' The nodes have names such as {links.names[0]!r}.'}"
    )
