"""The pieces on the board: which moves are legal, and what is scored."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from toolkit.contests.spy.rules import BUNKER, COMMAND, COMMUNICATION, PLAYERS, ROLES, Rules
from toolkit.model import Array, Facts

FREE = -1
PASS = "pass"


class Piece(NamedTuple):
    """A move. A pass has no cells."""

    player: int
    role: str
    cells: Array


class Watch(NamedTuple):
    centre: Piece
    is_heard: np.bool
    is_guarded: np.bool


@dataclass(frozen=True, eq=False)
class Position:
    rules: Rules
    moves: tuple[Piece, ...] = ()

    @property
    def turn(self) -> int:
        return len(self.moves) % 2

    def after(self, role: str, cells: Array) -> "Position":
        return Position(self.rules, (*self.moves, Piece(self.turn, role, cells)))

    @cached_property
    def owners(self) -> Array:
        owners = np.full(self.rules.size**2, FREE, np.int8)
        for piece in self.moves:
            owners[piece.cells] = piece.player
        return owners

    def pieces(self, player: int, role: str) -> list[Piece]:
        return [each for each in self.moves[player::2] if each.role == role]

    def left(self, player: int, role: str) -> int:
        return self.rules.pieces[role] - len(self.pieces(player, role))

    def near(self, player: int, role: str, distance: int) -> Array:
        """Return whether each cell is within the distance of such a piece."""
        cells = np.array([each.cells for each in self.pieces(player, role)], int)
        return self.rules.near(cells.ravel(), distance)

    def legal(self, player: int, role: str) -> Array:
        """Return a row of cells for each placement."""
        placements = self.rules.placements[role]
        is_open = self.owners == FREE
        if not self.left(player, role):
            return placements[:0]
        if role == COMMAND:
            is_open &= ~self.near(player, COMMAND, max(0, self.rules.command_distance - 1))
        return placements[is_open[placements].all(axis=1)]

    def can_move(self, player: int) -> bool:
        return any(len(self.legal(player, role)) for role in reversed(ROLES))

    @property
    def is_over(self) -> bool:
        return not self.can_move(0) and not self.can_move(1)

    @cached_property
    def networks(self) -> Array:
        """For each cell, its component in the graph that joins a player's cells side by side."""
        ends = self.owners[self.rules.sides]
        joined = np.flatnonzero((ends[:, 0] == ends[:, 1]) & (ends[:, 0] != FREE))
        graph = self.rules.board.subgraph_edges(joined.tolist(), delete_vertices=False)
        return np.array(graph.connected_components().membership)

    def centres_by_network(self, player: int) -> dict[int, list[Piece]]:
        found: dict[int, list[Piece]] = {}
        for centre in self.pieces(player, COMMAND):
            found.setdefault(self.networks.item(centre.cells[0]), []).append(centre)
        return found

    def watches(self, player: int) -> list[Watch]:
        """Return how each of the player's command centres stands."""
        heard = self.near(1 - player, COMMUNICATION, self.rules.spy_distance)
        guarded = self.near(player, BUNKER, self.rules.guard_distance)
        centres = self.pieces(player, COMMAND)
        return [Watch(each, heard[each.cells].any(), guarded[each.cells].any()) for each in centres]

    def earnings(self) -> list[Facts]:
        """Return each thing that scores. A command centre goes by its first cell."""
        rules = self.rules
        rows: list[Facts] = []
        for player, name in enumerate(PLAYERS):
            watches = self.watches(1 - player)
            networks = self.centres_by_network(player).values()
            spied = [[each.centre] for each in watches if each.is_heard and not each.is_guarded]
            linked = [list(pair) for centres in networks for pair in combinations(centres, 2)]
            for way, points, found in (
                ("spying", rules.spy_points, spied),
                ("link", rules.link_points, linked),
            ):
                for centres in found:
                    cells = rules.written(np.array([each.cells[0] for each in centres]))
                    rows.append({"player": name, "for": way, "centres": cells, "points": points})
        return rows

    def points(self) -> dict[str, int]:
        rows = self.earnings()
        return {
            name: sum(row["points"] for row in rows if row["player"] == name) for name in PLAYERS
        }

    def gains(self, player: int, role: str, placements: Array) -> Array:
        """Return by how much each placement would raise the player's lead."""
        links = self._new_links(player, role, placements)
        spied = self._lead_in_spying(player, role, placements)
        return self.rules.link_points * links + self.rules.spy_points * spied

    def _new_links(self, player: int, role: str, placements: Array) -> Array:
        """Return how many more pairs of the player's centres each placement would join."""
        rules = self.rules
        joined = np.full(len(placements), 1 if role == COMMAND else 0)
        links = np.zeros(len(placements), int)
        for network, centres in self.centres_by_network(player).items():
            more = len(centres) * rules.beside(self.networks == network)[placements].any(axis=1)
            links += joined * more
            joined += more
        return links

    def _lead_in_spying(self, player: int, role: str, placements: Array) -> Array:
        """Return by how many centres each placement would raise the player's lead in spying."""
        rules = self.rules
        spied = np.zeros(len(placements), int)
        if role == COMMAND:
            heard = self.near(1 - player, COMMUNICATION, rules.spy_distance)[placements].any(axis=1)
            guarded = self.near(player, BUNKER, rules.guard_distance)[placements].any(axis=1)
            spied -= heard & ~guarded
        elif role in (COMMUNICATION, BUNKER):
            is_guard = role == BUNKER
            distance = rules.guard_distance if is_guard else rules.spy_distance
            for centre, is_heard, is_guarded in self.watches(player if is_guard else 1 - player):
                if not is_guarded and is_heard == is_guard:
                    spied += rules.near(centre.cells, distance)[placements].any(axis=1)
        return spied
