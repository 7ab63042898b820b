"""A graph as a problem: a move is named by the node that it enters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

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


class Network(Problem[str]):
    kind = "graph"
    separator = " > "

    def __init__(self, links: Links, start: int | None, goals: Sequence[int]) -> None:
        self.links, self.names, self._start = links, links.names, start
        self._goals = {self.names[goal]: goal for goal in goals}
        direction = "directed" if links.directed else "undirected"
        self.read_as = {"direction": direction, "cost": links.cost_name} | links.assumed
        self.has_ends = start is not None and bool(goals)
        if start is not None:
            self.start = self.names[start]

    def is_goal(self, state: str) -> bool:
        return state in self._goals

    def moves(self, state: str) -> Iterator[Move[str]]:
        graph = self._graph
        for edge in graph.igraph.incident(self._numbers[state]):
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
        start, text = self.start, answer.lstrip("[\"'")
        longer = (name for name in self.successors(start) if len(name) > len(start))
        if text.startswith(tuple(longer)) or text.removeprefix(start)[:1].isalnum():
            return answer
        return text.removeprefix(start) if text.startswith(start) else answer

    def why_unsolvable(self) -> str:
        start, goal = self.start, listed([*self._goals])
        if self.links.directed:
            return f"No path leads from {start} to {goal} along the edges' directions."
        return f"{start} and {goal} are not connected."

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _graph(self) -> ProblemGraph:
        links, size = self.links, len(self.names)
        if size > self.max_states:
            raise too_many_states(self.max_states)
        tails, heads, costs = _cheapest(links)
        if not links.directed:
            tails, heads = np.append(tails, heads), np.append(heads, tails)
            costs = None if costs is None else np.append(costs, costs)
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


def _cheapest(links: Links) -> tuple[Array, Array, Array | None]:
    """Parallel links are one, at the lowest cost. A loop is on no path, so it goes."""
    tails, heads = links.tails.astype(np.int64), links.heads.astype(np.int64)
    if not links.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    pairs = tails * len(links.names) + heads
    order = np.argsort(pairs)
    order = order[(tails != heads)[order]]
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    costs = None if links.costs is None else np.minimum.reduceat(links.costs[order], firsts)
    return tails[order[firsts]], heads[order[firsts]], costs


def find_node(links: Links, name: object, file: str, option: str) -> int:
    """The node with that name or alias; failing that, in another letter case, or without the
    brackets that end it."""
    text = str(name)
    place = f"{file}: `{option}={text!r}`"
    if text in links.names:
        return links.names.index(text)
    known = {**links.aliases, **{each: [node] for node, each in enumerate(links.names)}}
    for spelled in (str, str.casefold, lambda each: each.partition("(")[0].strip().casefold()):
        wanted = text if spelled is str else text.strip().casefold()
        found = {node for each in known if spelled(each) == wanted for node in known[each]}
        if len(found) == 1:
            return found.pop()
        if found:
            names = listed(sorted(links.names[node] for node in found))
            raise InputError(f"{place}: several nodes are called so. Give one of {names}.")
    hint = suggest(text, known) or f" The nodes have names such as {links.names[0]!r}."
    raise InputError(f"{place}: there is no such node.{hint}")
