"""A breadth-first search over Sokoban states, a whole frontier to a numpy call.

Most moves only walk, and leave the crates as they are. So each *layout* of crates is numbered
once, and gets a row of a table with an entry for each cell: what blocks it, or how soon the player
stood there. A walk is then one look into the table, and only a push needs the numbering.

    layout 0:  3  2  CRATE  1  UNSEEN  WALL      the player began on cell 3
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.errors import TooLargeError
from toolkit.model import Array
from toolkit.problems.sokoban.warehouse import Warehouse
from toolkit.search.numbering import Numbering

UNSEEN, WALL, CRATE = 0, 0xFFFE, 0xFFFF  # other entries are 1 more than the depth
MOST_SEARCHED = 150_000_000  # places of the player, over all layouts of the crates
MOST_TABLE_BYTES = 1_800_000_000
STATES_AT_ONCE = 1 << 16


class States(NamedTuple):
    """Some states: state i has the layout numbered `layouts[i]`, and the player on `players[i]`."""

    layouts: Array
    players: Array

    @classmethod
    def joined(cls, parts: list["States"]) -> "States":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, which: Array | slice) -> "States":
        return States(self.layouts[which], self.players[which])


class Pushes(NamedTuple):
    """Some pushes or pulls, with an entry in each array for each."""

    sources: Array  # the index of the state that it is made from
    directions: Array
    keys: Array  # the packed crates after it
    players: Array  # the player's cell after it


class BreadthFirstSearch:
    """Searches forwards by pushing crates or, with `pulling`, backwards from the goal.

    With `by_pushes`, only pushes add to the depth. Crates stay on the first `crate_cells` cells.
    """

    def __init__(
        self, warehouse: Warehouse, crate_cells: int, by_pushes: bool, pulling: bool
    ) -> None:
        self.crate_cells, self.by_pushes, self.pulling = crate_cells, by_pushes, pulling
        self.neighbours, self.width = np.array(warehouse.neighbours), warehouse.wall + 1
        self.words = -(-crate_cells // 64)  # 64-bit words in a key, rounded up
        cells = np.arange(crate_cells)
        # Row c is the key of a layout whose one crate is on cell c.
        self._bits = np.zeros((crate_cells, self.words), np.uint64)
        self._bits[cells, cells // 64] = np.uint64(1) << (cells % 64).astype(np.uint64)
        self.layouts = Numbering(self.words)
        self.table = np.zeros((256, self.width), np.uint16)
        self.depth, self.size = 0, 0
        self.frontier = States(cells[:0], cells[:0])

    def pack_crates(self, crates: int) -> Array:
        """Return a layout's key: its set of crates, a bit for each cell, as 64-bit words."""
        return np.frombuffer(crates.to_bytes(8 * self.words, "little"), np.uint64)

    def begin(self, keys: Array, players: Array) -> None:
        """Make these states the first frontier. State i has the crates `keys[i]`, and the player
        on `players[i]`."""
        self.frontier = self._with_free_walks([self.enter(keys, players)])

    def advance(self, *others: "BreadthFirstSearch") -> None:
        """Go one move deeper. `others` are the searches that share the bound on memory."""
        self.depth += 1
        parts = [self.frontier.only(slice(0))]  # empty, and left out if one chunk follows
        for first in range(0, len(self.frontier.players), STATES_AT_ONCE):
            _check_memory(self, *others)
            states = self.frontier.only(slice(first, first + STATES_AT_ONCE))
            states = States(states.layouts.astype(np.intp), states.players.astype(np.intp))
            pushes = self.pushes(states)
            walked = [] if self.by_pushes else list(self._walks(states))
            parts.append(self._with_free_walks([*walked, self.enter(pushes.keys, pushes.players)]))
        self.frontier = States.joined(parts) if len(parts) > 2 else parts[-1]

    def enter(self, keys: Array, players: Array) -> States:
        """Mark states as reached at the present depth, and return those that are new. State i
        has the packed crates `keys[i]`, and the player on `players[i]`."""
        known = self.layouts.size
        layouts = self.layouts.add(keys)
        if self.layouts.size > len(self.table):
            self.table.resize((self.layouts.size * 5 // 4, self.width), refcheck=False)
        # Write the crates of each new layout into its row. The last column stands for any wall.
        rows, new_keys = self.table[known : self.layouts.size], self.layouts.keys[known:]
        crates = np.unpackbits(
            new_keys.view(np.uint8), axis=1, count=self.crate_cells, bitorder="little"
        )
        rows[:, : self.crate_cells], rows[:, -1] = crates * np.uint16(CRATE), WALL
        # Find the states' indexes in the flattened table, and keep each unseen one once.
        entries, indexes = self.table.reshape(-1), layouts * self.width + players
        indexes = np.sort(indexes[entries[indexes] == UNSEEN])
        indexes = indexes[np.diff(indexes, prepend=-1) > 0]
        entries[indexes] = self.depth + 1
        return States(*np.divmod(indexes, self.width))

    def pushes(self, states: States) -> Pushes:
        """Return every legal push from these states or, if this search is `pulling`, every pull."""
        entries = self.table.reshape(-1)
        rows = states.layouts * self.width
        # For each direction, find the states that have a crate next to the player to move that way.
        parts = []
        for direction in range(len(self.neighbours)):
            # A pulled crate is behind the player, and the opposite direction is two away.
            crates = self.neighbours[direction - 2 if self.pulling else direction][states.players]
            sources = np.flatnonzero(entries[rows + crates] == CRATE)
            parts.append((sources, np.full(len(sources), direction), crates[sources]))
        sources, directions, crates = map(np.concatenate, zip(*parts, strict=True))
        # The crate and the player each go one cell. Whichever leads needs a free cell.
        targets, players = (
            self.neighbours[directions, crates],
            self.neighbours[directions, states.players[sources]],
        )
        needs_room = players if self.pulling else targets
        legal = np.flatnonzero(
            (entries[rows[sources] + needs_room] < WALL) & (targets < self.crate_cells)
        )
        keys = self.layouts.keys[states.layouts[sources[legal]]]
        # Clear each crate's old bit, and set its new one.
        keys ^= self._bits[crates[legal]] ^ self._bits[targets[legal]]
        return Pushes(sources[legal], directions[legal], keys, players[legal])

    def depths(self, layouts: Array, players: Array) -> Array:
        """Return each state's depth, or -1 where it was not reached or its layout has no number."""
        return np.where(layouts < 0, -1, self.table[layouts, players].astype(np.int32) - 1)

    def _walks(self, states: States) -> Iterator[States]:
        """Mark and yield the new states that one step reaches. No two states step in one direction
        to the same cell, so marking a direction at a time leaves no duplicates."""
        entries, rows = self.table.reshape(-1), states.layouts * self.width
        for neighbours in self.neighbours:
            players = neighbours[states.players]
            indexes = rows + players
            new = np.flatnonzero(entries[indexes] == UNSEEN)
            entries[indexes[new]] = self.depth + 1
            yield States(states.layouts[new], players[new])

    def _with_free_walks(self, reached: list[States]) -> States:
        """Join newly reached states into a frontier. Where only pushes count, it includes all that
        the player can walk to from them."""
        while self.by_pushes and len(reached[-1].players):
            reached.append(States.joined(list(self._walks(reached[-1]))))
        layouts, players = States.joined(reached)
        self.size += len(players)
        return States(layouts.astype(np.int32), players.astype(np.int16))


def _check_memory(*searches: BreadthFirstSearch) -> None:
    """Report progress, and raise `TooLargeError` if the searches together are too large, or if
    the first one's depth no longer fits an entry of its table."""
    searched = sum(search.size for search in searches)
    progress.report("Exploring positions", searched)
    is_full = searched > MOST_SEARCHED or sum(s.table.nbytes for s in searches) > MOST_TABLE_BYTES
    if is_full or searches[0].depth + 1 >= WALL:
        raise TooLargeError(
            f"the search passes its memory bound after {searched:,} positions. "
            "Try a level with fewer crates."
        )
