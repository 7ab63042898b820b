"""The shortest paths through each new place: those up to it, joined to those on from it."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import counts_from_start
from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.model.abilities import Gates


class Reach(NamedTuple):
    """The least cost and the number of paths, for each state or for each gate."""

    costs: Array
    counts: Array


def through_gates(gates: Gates, least: int | None, limit: int) -> dict[int, tuple[int, int]]:
    """For each target with paths that cost no more than `least`: their cost, and how many."""
    graph, opened, size = gates.graph, gates.opened, gates.graph.size
    most_moves = (
        size if least is None else least // int(graph.edge_costs.min(initial=least + 1) or 1)
    )
    binds = gates.budget < min(most_moves, len(np.unique(graph.heads[gates.tolls > 0])))
    layers = gates.budget + 1 if binds else 1
    if layers * size > limit:
        raise too_many_states(limit, "the graph for all openings")
    layered = _layered(graph, gates.tolls * binds, layers)
    before, after = _reach(layered), _reach(_reversed(layered))
    into, out_of = np.flatnonzero(opened.heads >= size), np.flatnonzero(opened.tails >= size)
    found: dict[int, tuple[int, int]] = {}
    for used in range(layers):
        then = used + gates.opened_tolls[out_of].astype(int) * binds
        out = out_of[then < layers]
        ways_in = _Side(
            before,
            used * size + opened.tails[into],
            opened.edge_costs[into],
            opened.heads[into] - size,
            len(gates.targets),
        )
        ways_out = _Side(
            after,
            then[then < layers] * size + opened.heads[out],
            opened.edge_costs[out],
            opened.tails[out] - size,
            len(gates.targets),
        )
        costs = ways_in.least + ways_out.least - 1  # the move from the sink
        useful = costs < (inf if least is None else least + 1)
        counts = ways_in.counts(useful) * ways_out.counts(useful)
        for target, cost, count in zip(
            gates.targets[useful].tolist(), costs[useful].tolist(), counts, strict=True
        ):
            known = found.setdefault(target, (int(cost), 0))
            if cost <= known[0]:
                found[target] = int(cost), count + (known[1] if cost == known[0] else 0)
    return found


class _Side:
    """The edges on one side of the gates, with the states at their far ends."""

    def __init__(self, reach: Reach, states: Array, costs: Array, gates: Array, size: int) -> None:
        self.reach, self.states, self.gates = reach, states, gates
        self.costs, self.least = reach.costs[states] + costs, np.full(size, inf)
        np.minimum.at(self.least, gates, self.costs)

    def counts(self, wanted: Array) -> Array:
        best = wanted[self.gates] & (self.costs == self.least[self.gates])
        totals = np.zeros(len(wanted), object)
        np.add.at(totals, self.gates[best], self.reach.counts[self.states[best]])
        counts: Array = totals[wanted]
        return counts


def _reach(graph: ProblemGraph) -> Reach:
    return Reach(graph.distances, np.array(counts_from_start(graph), object))


def _layered(graph: ProblemGraph, tolls: Array, layers: int) -> ProblemGraph:
    """Vertex `v` with `u` spent is `u * graph.size + v`, whether the start reaches it or not."""
    open_ended = ~np.isin(graph.tails, graph.goals)
    used, edges = np.nonzero((np.arange(layers)[:, None] + tolls < layers) & open_ended)
    return replace(
        graph,
        size=layers * graph.size,
        tails=used * graph.size + graph.tails[edges],
        heads=(used + tolls[edges]) * graph.size + graph.heads[edges],
        costs=None if graph.costs is None else graph.costs[edges],
        goals=(np.arange(layers)[:, None] * graph.size + graph.goals).ravel(),
    )


def _reversed(graph: ProblemGraph) -> ProblemGraph:
    """From a sink that lies one move beyond every goal."""
    sinks = np.full(len(graph.goals), graph.size)
    return replace(
        graph,
        size=graph.size + 1,
        tails=np.append(graph.heads, sinks),
        heads=np.append(graph.tails, graph.goals),
        costs=None if graph.costs is None else np.append(graph.costs, np.ones_like(sinks)),
        start=graph.size,
    )
