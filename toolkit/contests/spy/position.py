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


@dataclass(frozen=True, eq=False)
class Position:
    """A state of the game: the moves so far. Player 0 is red, and player 1 is blue."""

    rules: Rules
    moves: tuple[Piece, ...] = ()

    @property
    def turn(self) -> int:
        return len(self.moves) % 2

    def after(self, role: str, cells: Array) -> "Position":
        return Position(self.rules, (*self.moves, Piece(self.turn, role, cells)))

    @cached_property
    def owners(self) -> Array:
        """For each cell, the player whose piece covers it, or FREE."""
        owners = np.full(self.rules.size**2, FREE, np.int8)
        for piece in self.moves:
            owners[piece.cells] = piece.player
        return owners

    def pieces(self, player: int, role: str) -> list[Piece]:
        return [piece for piece in self.moves[player::2] if piece.role == role]

    def pieces_left(self, player: int, role: str) -> int:
        return self.rules.pieces[role] - len(self.pieces(player, role))

    def mask_within(self, player: int, role: str, distance: int) -> Array:
        """Return a mask of the cells within `distance` of one of the player's pieces of a role."""
        cells = np.array([piece.cells for piece in self.pieces(player, role)], int)
        return self.rules.mask_within(cells.ravel(), distance)

    def legal_placements(self, player: int, role: str) -> Array:
        """Return a row of five cells for each legal placement of the player's piece of a role."""
        placements = self.rules.placements[role]
        is_open = self.owners == FREE
        if not self.pieces_left(player, role):
            return placements[:0]
        if role == COMMAND:
            is_open &= ~self.mask_within(player, COMMAND, max(0, self.rules.command_distance - 1))
        return placements[is_open[placements].all(axis=1)]

    def can_move(self, player: int) -> bool:
        return any(len(self.legal_placements(player, role)) for role in reversed(ROLES))

    @property
    def is_over(self) -> bool:
        return not self.can_move(0) and not self.can_move(1)

    @cached_property
    def networks(self) -> Array:
        """For each cell, the number of its *network*: a group of one player's cells that are
        connected side by side. A free cell has a number of its own."""
        ends = self.owners[self.rules.edges]
        joined = np.flatnonzero((ends[:, 0] == ends[:, 1]) & (ends[:, 0] != FREE))
        graph = self.rules.board.subgraph_edges(joined.tolist(), delete_vertices=False)
        return np.array(graph.connected_components().membership)

    def centres_by_network(self, player: int) -> dict[int, list[Piece]]:
        """Group the player's command centres by the number of the connected pieces that they are
        part of, as `networks` gives it."""
        by_network: dict[int, list[Piece]] = {}
        for centre in self.pieces(player, COMMAND):
            by_network.setdefault(self.networks.item(centre.cells[0]), []).append(centre)
        return by_network

    def _unguarded_centres(self, player: int, *, spied_on: bool) -> list[Piece]:
        """Return the player's command centres that no bunker guards: either those that the enemy
        spies on, or those that it does not."""
        in_spy_range = self.mask_within(1 - player, COMMUNICATION, self.rules.spy_distance)
        guarded = self.mask_within(player, BUNKER, self.rules.guard_distance)
        return [
            centre
            for centre in self.pieces(player, COMMAND)
            if not guarded[centre.cells].any() and in_spy_range[centre.cells].any() == spied_on
        ]

    def scoring_rows(self) -> list[Facts]:
        """Return a row for each centre that is spied on, and for each linked pair of centres. A
        centre is named by its first cell."""
        rules = self.rules
        rows: list[Facts] = []
        for player, name in enumerate(PLAYERS):
            networks = self.centres_by_network(player).values()
            spied = [[centre] for centre in self._unguarded_centres(1 - player, spied_on=True)]
            linked = [list(pair) for centres in networks for pair in combinations(centres, 2)]
            for reason, points, groups in (
                ("spying", rules.spy_points, spied),
                ("link", rules.link_points, linked),
            ):
                for centres in groups:
                    cells = rules.format_cells(np.array([centre.cells[0] for centre in centres]))
                    rows.append({"player": name, "for": reason, "centres": cells, "points": points})
        return rows

    def points(self) -> dict[str, int]:
        rows = self.scoring_rows()
        return {
            name: sum(row["points"] for row in rows if row["player"] == name) for name in PLAYERS
        }

    def lead_gains(self, player: int, role: str, placements: Array) -> Array:
        """Return by how much each placement would raise the player's lead."""
        links = self._new_links(player, role, placements)
        spied = self._spying_gain(player, role, placements)
        return self.rules.link_points * links + self.rules.spy_points * spied

    def _new_links(self, player: int, role: str, placements: Array) -> Array:
        """Return how many more pairs of the player's centres each placement would join."""
        rules = self.rules
        joined_centres = np.full(len(placements), 1 if role == COMMAND else 0)
        links = np.zeros(len(placements), int)
        for network, centres in self.centres_by_network(player).items():
            # The centres of a network that the piece touches pair up with all that it has joined.
            touched_centres = len(centres) * rules.mask_adjacent(self.networks == network)[
                placements
            ].any(axis=1)
            links += joined_centres * touched_centres
            joined_centres += touched_centres
        return links

    def _spying_gain(self, player: int, role: str, placements: Array) -> Array:
        """Return by how many centres each placement would raise the player's lead in spying.

        A new command centre counts -1 if it is spied on at once. A bunker counts the player's
        centres that it rescues, and a communication piece the enemy's that it starts to spy on.
        """
        rules = self.rules
        gain = np.zeros(len(placements), int)
        if role == COMMAND:
            in_spy_range = self.mask_within(1 - player, COMMUNICATION, rules.spy_distance)[
                placements
            ].any(axis=1)
            guarded = self.mask_within(player, BUNKER, rules.guard_distance)[placements].any(axis=1)
            gain -= in_spy_range & ~guarded
        elif role == BUNKER:
            for centre in self._unguarded_centres(player, spied_on=True):
                gain += rules.mask_within(centre.cells, rules.guard_distance)[placements].any(
                    axis=1
                )
        elif role == COMMUNICATION:
            for centre in self._unguarded_centres(1 - player, spied_on=False):
                gain += rules.mask_within(centre.cells, rules.spy_distance)[placements].any(axis=1)
        return gain
