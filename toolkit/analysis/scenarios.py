"""What each closure or new link does to the traffic.

Only the roots (see `Assignment`) that it affects are routed again. A closure affects those
whose trips use it, and a new link those from which it ties or wins.

A *root* is a vertex that a search starts from. An edge's *load* is the volume that it carries, and
*stranded* volume has no route.
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.traffic import Assignment, flows_by_batch
from toolkit.errors import TooLargeError
from toolkit.search.arrays import Array

MOST_WORK = 1000  # edges searched over all the scenarios, for each state of the limit
SEARCHES_PER_STORED_ROOT = 50  # holding a root's loads counts as this many searches
ROUNDING = 1e-12


class Scenario(NamedTuple):
    """The totals of all trips after one change. With no capacities, there is no utilisation."""

    total_cost: float
    stranded: float
    max_utilisation: float | None


class Baseline:
    """The traffic as it is, kept root by root so that a part of it can be replaced.

    `is_open` is a mask of the edges, in which the proposed new links are closed. `loads[r, e]`
    is what the trips of root r put on edge e, and `is_affected[r, e]` says whether closing or
    opening e could change their routes.
    """

    def __init__(self, assignment: Assignment, is_open: Array, max_states: int) -> None:
        self.assignment = assignment
        self.is_open = is_open
        self.most_work = MOST_WORK * max_states
        network, roots = assignment.network, len(assignment.roots)
        self.capacities = None if network.capacities is None else network.capacities[network.rows]
        self._require_within_limit(roots * SEARCHES_PER_STORED_ROOT)
        self.costs, self.stranded = np.zeros((2, roots))
        self.loads = np.zeros((roots, len(is_open)))
        self.is_affected = np.zeros((roots, len(is_open)), bool)
        graph, new_edges = network.graph, np.flatnonzero(~is_open)
        # Hop by hop, the searches run backwards from the destinations.
        tails, heads = (
            (graph.heads, graph.tails) if assignment.by_hops else (graph.tails, graph.heads)
        )
        for batch, flows in flows_by_batch(assignment, is_open):
            self.costs[batch], self.stranded[batch] = flows.costs, flows.stranded
            self.loads[batch], self.is_affected[batch] = flows.loads, flows.loads > 0
            # A new edge affects a root if it reaches its head at no more than the present distance.
            before, after = (
                flows.distances[:, tails[new_edges]],
                flows.distances[:, heads[new_edges]],
            )
            by_new_edge = np.where(before == inf, 0, before) + graph.edge_costs[new_edges]
            self.is_affected[np.ix_(batch, new_edges)] = (before != inf) & (
                by_new_edge <= graph.unit.highest_tie(after)
            )
        self.total_loads = self.loads.sum(axis=0)

    def unchanged_totals(self) -> Scenario:
        """Return the totals with no edge changed."""
        return self._totals_after(edges=np.empty(0, int), roots=np.empty(0, int))

    def totals_after_each(self, changes: Sequence[Array]) -> Iterator[Scenario]:
        """Yield the totals after each change, which turns some edges from open to closed or
        back."""
        affected = [np.flatnonzero(self.is_affected[:, edges].any(axis=1)) for edges in changes]
        self._require_within_limit(sum(map(len, affected)))
        for done, (edges, roots) in enumerate(zip(changes, affected, strict=True)):
            progress.report("Trying edits", done, len(changes))
            yield self._totals_after(edges, roots)

    def _totals_after(self, edges: Array, roots: Array) -> Scenario:
        """Toggle some edges between open and closed, and route these roots' trips again."""
        is_open, costs, stranded = self.is_open.copy(), self.costs.copy(), self.stranded.copy()
        is_open[edges] ^= True
        loads, with_loads = self.total_loads.copy(), self.capacities is not None
        for batch in self.assignment.batches(roots):
            flows = self.assignment.flows(batch, is_open, with_loads)
            costs[batch], stranded[batch] = flows.costs, flows.stranded
            if with_loads:
                loads += (flows.loads - self.loads[batch]).sum(axis=0)
        max_utilisation = None
        if self.capacities is not None:
            loads[loads < ROUNDING * self.total_loads] = 0  # what subtraction leaves of no load
            max_utilisation = float(np.nanmax(utilisation(loads, self.capacities), initial=0))
        return Scenario(
            float(costs.sum()) / self.assignment.graph.unit.denominator,
            float(stranded.sum()),
            max_utilisation,
        )

    def _require_within_limit(self, searches: int) -> None:
        """Raise if this many searches, each over every edge, would be too much work."""
        if searches * len(self.is_open) > self.most_work:
            raise TooLargeError(
                "these edits need too many searches, for a network and a table of this size. Give "
                "fewer origins in `pairs=`, or raise `max_states=`."
            )


def utilisation(loads: Array, capacities: Array) -> Array:
    """Return `loads[i] / capacities[i]` for each i. 0 over 0 gives 0, and a missing capacity,
    which is NaN, gives NaN."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((loads == 0) & (capacities == 0), 0, loads / capacities)
