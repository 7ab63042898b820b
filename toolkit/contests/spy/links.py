"""The cheapest link that a player can still make, as a shortest path over the board."""

from typing import NamedTuple

import numpy as np

from toolkit.contests.spy.position import FREE, Position
from toolkit.contests.spy.rules import COMMAND
from toolkit.model import Array


class Link(NamedTuple):
    """From the player's main network to another centre, or to where one could be placed.
    Distances count free cells, and are infinite for cells that are cut off."""

    from_network: Array
    to_end: Array
    length: float

    def chokepoints(self) -> Array:
        """Return each cell's share, if the cheapest links spread evenly at each distance."""
        shares = np.zeros(len(self.to_end))
        on_link = self.from_network + self.to_end == self.length
        _, level, widths = np.unique(
            self.from_network[on_link], return_inverse=True, return_counts=True
        )
        shares[on_link] = 1 / widths[level]
        return shares


def cheapest_link(position: Position, player: int) -> Link | None:
    rules, owners = position.rules, position.owners
    centres = position.centres_by_network(player)
    if not centres:
        return None
    main = max(centres, key=lambda network: len(centres[network]))
    ends = np.isin(position.networks, [network for network in centres if network != main])
    ends[position.legal(player, COMMAND)] = True
    # An edge costs half of each free cell that it joins.
    costs = np.where(owners == 1 - player, np.inf, (owners == FREE) / 2)[rules.sides].sum(axis=1)

    def distances(marks: Array) -> Array:
        graph = rules.board.copy()
        starts = np.flatnonzero(marks).tolist()
        source = graph.add_vertex().index
        graph.add_edges([(source, start) for start in starts])
        weights = costs.tolist() + [0] * len(starts)
        return np.array(graph.distances(source, weights=weights)[0][:-1])

    from_network = distances(position.networks == main)
    length = from_network[ends].min(initial=np.inf)
    if length == np.inf:
        return None
    return Link(from_network, distances(ends), float(length))
