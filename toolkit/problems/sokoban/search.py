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
    layouts: Array
    players: Array

    @classmethod
    def joined(cls, parts: list["States"]) -> "States":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, which: Array | slice) -> "States":
        return States(self.layouts[which], self.players[which])


class Pushes(NamedTuple):
    """Pushes or pulls: the states that they are made from, and the layouts that they leave."""

    makers: Array
    ways: Array
    keys: Array
    players: Array


class BreadthFirstSearch:
    """With `pulling`, it goes back in time. Crates stay on the first `usable` cells."""

    def __init__(self, house: Warehouse, usable: int, by_pushes: bool, pulling: bool) -> None:
        self.usable, self.by_pushes, self.pulling = usable, by_pushes, pulling
        self.beside, self.width = np.array(house.beside), house.wall + 1
        self.words = -(-usable // 64)
        cells = np.arange(usable)
        self._bits = np.zeros((usable, self.words), np.uint64)
        self._bits[cells, cells // 64] = np.uint64(1) << (cells % 64).astype(np.uint64)
        self.layouts = Numbering(self.words)
        self.table = np.zeros((256, self.width), np.uint16)
        self.depth, self.size = 0, 0
        self.frontier = States(cells[:0], cells[:0])

    def key_of(self, crates: int) -> Array:
        return np.frombuffer(crates.to_bytes(8 * self.words, "little"), np.uint64)

    def begin(self, keys: Array, players: Array) -> None:
        self.frontier = self._settled([self.enter(keys, players)])

    def advance(self, *others: "BreadthFirstSearch") -> None:
        """Go one move deeper. `others` are the sweeps that share the bound on memory."""
        self.depth += 1
        parts = [self.frontier.only(slice(0))]
        for first in range(0, len(self.frontier.players), STATES_AT_ONCE):
            _require_room(self, *others)
            states = self.frontier.only(slice(first, first + STATES_AT_ONCE))
            states = States(states.layouts.astype(np.intp), states.players.astype(np.intp))
            shoves = self.pushes(states)
            walked = [] if self.by_pushes else list(self._walks(states))
            parts.append(self._settled([*walked, self.enter(shoves.keys, shoves.players)]))
        self.frontier = States.joined(parts) if parts[2:] else parts[-1]

    def enter(self, keys: Array, players: Array) -> States:
        """Mark states as reached now, and give those that are new."""
        known = self.layouts.size
        layouts = self.layouts.add(keys)
        if self.layouts.size > len(self.table):
            self.table.resize((self.layouts.size * 5 // 4, self.width), refcheck=False)
        rows, fresh = self.table[known : self.layouts.size], self.layouts.keys[known:]
        crates = np.unpackbits(fresh.view(np.uint8), axis=1, count=self.usable, bitorder="little")
        rows[:, : self.usable], rows[:, -1] = crates * np.uint16(CRATE), WALL
        entries, places = self.table.reshape(-1), layouts * self.width + players
        places = np.sort(places[entries[places] == UNSEEN])
        places = places[np.diff(places, prepend=-1) > 0]
        entries[places] = self.depth + 1
        return States(*np.divmod(places, self.width))

    def pushes(self, states: States) -> Pushes:
        entries = self.table.reshape(-1)
        rows = states.layouts * self.width
        parts = []
        for way in range(len(self.beside)):
            crates = self.beside[way - 2 if self.pulling else way][states.players]
            makers = np.flatnonzero(entries[rows + crates] == CRATE)
            parts.append((makers, np.full(len(makers), way), crates[makers]))
        makers, ways, crates = map(np.concatenate, zip(*parts, strict=True))
        targets, players = self.beside[ways, crates], self.beside[ways, states.players[makers]]
        needs_room = players if self.pulling else targets
        able = np.flatnonzero((entries[rows[makers] + needs_room] < WALL) & (targets < self.usable))
        keys = self.layouts.keys[states.layouts[makers[able]]]
        keys ^= self._bits[crates[able]] ^ self._bits[targets[able]]
        return Pushes(makers[able], ways[able], keys, players[able])

    def depths(self, layouts: Array, players: Array) -> Array:
        """Return each state's depth, or -1 where it was not reached or its layout has no number."""
        return np.where(layouts < 0, -1, self.table[layouts, players].astype(np.int32) - 1)

    def _walks(self, states: States) -> Iterator[States]:
        """Return the new states that a step reaches. No two states walk one way to the same place,
        so marking way by way leaves no repeat."""
        entries, rows = self.table.reshape(-1), states.layouts * self.width
        for beside in self.beside:
            players = beside[states.players]
            places = rows + players
            new = np.flatnonzero(entries[places] == UNSEEN)
            entries[places[new]] = self.depth + 1
            yield States(states.layouts[new], players[new])

    def _settled(self, reached: list[States]) -> States:
        """Add all that the player can walk to, which is just as deep where only pushes count."""
        while self.by_pushes and len(reached[-1].players):
            reached.append(States.joined(list(self._walks(reached[-1]))))
        layouts, players = States.joined(reached)
        self.size += len(players)
        return States(layouts.astype(np.int32), players.astype(np.int16))


def _require_room(*sweeps: BreadthFirstSearch) -> None:
    searched = sum(sweep.size for sweep in sweeps)
    progress.report("Exploring positions", searched)
    is_full = searched > MOST_SEARCHED or sum(s.table.nbytes for s in sweeps) > MOST_TABLE_BYTES
    if is_full or sweeps[0].depth + 1 >= WALL:
        raise TooLargeError(
            f"the search passes its memory bound after {searched:,} positions. "
            "Try a level with fewer crates."
        )
