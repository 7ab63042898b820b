"""The cheapest link that a player can still make, as a shortest path over the board."""

from typing import NamedTuple

import numpy as np

from toolkit.contests.spy.position import FREE, Position
from toolkit.contests.spy.rules import COMMAND
from toolkit.model import Array


class Link(NamedTuple):
    """The shortest paths from a player's main network, which has the most command centres, to
    another centre or to where one could be placed.

    The arrays have a distance for each cell. It counts free cells, and is infinite where enemy
    pieces cut the cell off.
    """

    from_network: Array
    to_end: Array
    length: float

    def bottleneck_shares(self) -> Array:
        """Return how much of a bottleneck each cell is: 1/n if it is one of n cells on shortest
        paths at its distance from the network, and 0 if it is on none."""
        shares = np.zeros(len(self.to_end))
        on_shortest_path = self.from_network + self.to_end == self.length
        _, layer, layer_sizes = np.unique(
            self.from_network[on_shortest_path], return_inverse=True, return_counts=True
        )
        shares[on_shortest_path] = 1 / layer_sizes[layer]
        return shares


def cheapest_link(position: Position, player: int) -> Link | None:
    """Return the way over the fewest free cells from the player's main network (the connected
    pieces with the most command centres) to another centre, or to where one could be placed.
    Return None if there is no such way."""
    rules, owners = position.rules, position.owners
    centres = position.centres_by_network(player)
    if not centres:
        return None
    main_network = max(centres, key=lambda network: len(centres[network]))
    ends = np.isin(position.networks, [network for network in centres if network != main_network])
    ends[position.legal_placements(player, COMMAND)] = True
    # An edge costs half of each free cell that it joins.
    costs = np.where(owners == 1 - player, np.inf, (owners == FREE) / 2)[rules.edges].sum(axis=1)

    def distances(sources: Array) -> Array:
        """Return each cell's distance from the nearest cell of the mask `sources`."""
        graph = rules.board.copy()
        starts = np.flatnonzero(sources).tolist()
        source = graph.add_vertex().index  # a super-source, joined to every start at no cost
        graph.add_edges([(source, start) for start in starts])
        weights = costs.tolist() + [0] * len(starts)
        return np.array(graph.distances(source, weights=weights)[0][:-1])

    from_network = distances(position.networks == main_network)
    length = from_network[ends].min(initial=np.inf)
    if length == np.inf:
        return None
    return Link(from_network, distances(ends), float(length))
