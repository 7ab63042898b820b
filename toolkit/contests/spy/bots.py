"""The bots. Each returns the position after its move, and is called only when it can move."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from toolkit.contests.spy.links import cheapest_link
from toolkit.contests.spy.position import FREE, PASS, Position
from toolkit.contests.spy.rules import BUNKER, CIVILIAN, COMMAND, COMMUNICATION, ROLES
from toolkit.model import Array

MoveHeuristic = Callable[[str, Array], Array]  # a value for each placement of a role

DEFAULT_LOOKAHEAD, MAX_LOOKAHEAD = 8, 300  # moves, without and with a time limit
# What a move that scores nothing is worth. Spies and guards are best kept for when they score.
IDLE_VALUE = {CIVILIAN: 0, BUNKER: -1.5, COMMUNICATION: -2, COMMAND: -3}
# Weights in points: for each cell by which a move extends our link, for a bottleneck of the enemy's
# link that it blocks, for each point of the enemy's best reply, and for each cell of distance.
PROGRESS_WEIGHT, BLOCK_WEIGHT, REPLY_WEIGHT, DISTANCE_WEIGHT = 0.4, 0.3, 0.2, 0.05


def play(position: Position, bot: str, rng: np.random.Generator, seconds: float | None) -> Position:
    """Return the position after the named bot's move, or after a pass if it has no move."""
    if not position.can_move(position.turn):
        return position.after(PASS, np.empty(0, int))
    return BOTS[bot](position, rng, seconds)


def _random(position: Position, rng: np.random.Generator, seconds: float | None) -> Position:
    """Play any legal move: all get the same value, and ties are broken at random."""
    return _best_moves(
        position, rng, heuristic=lambda role, placements: np.zeros(len(placements)), limit=1
    )[0][1]


def _greedy(position: Position, rng: np.random.Generator, seconds: float | None) -> Position:
    """Play the move that raises our lead in points the most."""
    return _best_moves(position, rng, partial(position.lead_gains, position.turn), limit=1)[0][1]


def _planner(position: Position, rng: np.random.Generator, seconds: float | None) -> Position:
    """Rank all moves by a heuristic, and then look one reply ahead from the best of them, while
    there is time."""
    deadline = time.monotonic() + (np.inf if seconds is None else 0.9 * seconds)
    limit = DEFAULT_LOOKAHEAD if seconds is None else MAX_LOOKAHEAD
    evaluated = []
    for value, after in _best_moves(position, rng, _move_heuristic(position), limit):
        evaluated.append((value + _evaluate_position(after, position.turn), after))
        if time.monotonic() > deadline:
            break
    return max(evaluated, key=lambda scored: scored[0])[1]


def _move_heuristic(position: Position) -> MoveHeuristic:
    """Return a function that estimates, in points, what each placement is worth to the player to
    move.

    A player's *link* is the shortest chain of free cells that would join another command centre
    to their pieces. The value is the points gained now, plus a bonus for building along our
    link, plus a bonus for covering cells that the enemy's link needs.
    """
    rules = position.rules
    us, them = position.turn, 1 - position.turn
    our_link, their_link = cheapest_link(position, us), cheapest_link(position, them)
    # Three arrays with an entry for each cell: how much the enemy's link depends on it, whether it
    # is near an enemy centre or beside any piece, and its distance from the middle.
    bottlenecks = (
        their_link.bottleneck_shares() * (position.owners == FREE)
        if their_link
        else np.zeros(rules.size**2)
    )
    cramped = position.mask_within(them, COMMAND, rules.spy_distance + 1) | rules.mask_adjacent(
        position.owners != FREE
    )
    off_centre = np.abs(np.indices((rules.size, rules.size)) - rules.size / 2).max(axis=0).ravel()

    def heuristic(role: str, placements: Array) -> Array:
        """Return a value for each row of `placements`, which holds a piece's five cell numbers."""
        gains = position.lead_gains(us, role, placements)
        # There is no hurry to guard, nor to spy while the enemy can still answer with a bunker.
        can_wait = role == BUNKER or (role == COMMUNICATION and position.pieces_left(them, BUNKER))
        # A gain that can wait is valued at about -0.5, just below an idle civilian.
        values = np.where(
            gains > 0, -0.5 + gains / 100 if can_wait else gains, gains + IDLE_VALUE[role]
        )
        if role == COMMAND and not position.pieces(us, COMMAND):
            # Our first centre comes early (+2), near the middle, and clear of cramped cells (each
            # of which counts as 5 cells further out).
            return gains + 2 - DISTANCE_WEIGHT * (off_centre + 5 * cramped)[placements].mean(axis=1)
        if our_link and role != COMMAND:
            # A piece that touches our network shortens the link by `cells_gained`.
            is_attached = our_link.from_network[placements].min(axis=1) < 1
            cells_gained = (our_link.length - our_link.to_end[placements].min(axis=1)).clip(0)
            values = values + PROGRESS_WEIGHT * is_attached * cells_gained
        # Blocking counts for at most two whole bottlenecks.
        return values + BLOCK_WEIGHT * bottlenecks[placements].sum(axis=1).clip(max=2)

    return heuristic


def _evaluate_position(after: Position, us: int) -> float:
    """Return the value for `us` of the position after our move. It is higher the nearer we are to
    our next link than the enemy is, and the less the enemy's best reply gains."""
    them = 1 - us
    reply = max(
        after.lead_gains(them, role, after.legal_placements(them, role)).max(initial=0)
        for role in ROLES
    )
    our_link, their_link = cheapest_link(after, us), cheapest_link(after, them)
    needs_link = len(after.centres_by_network(us)) > 1 or after.pieces_left(us, COMMAND)
    # The distance that stands for having no link to make.
    farthest = after.rules.size / 2
    our_distance = our_link.length if our_link else farthest
    if not needs_link:
        our_distance = 0.0
    their_distance = (
        min(farthest, their_link.length) if their_link and their_link.length else farthest
    )
    return float(DISTANCE_WEIGHT * (their_distance - our_distance) - REPLY_WEIGHT * reply)


def _best_moves(
    position: Position, rng: np.random.Generator, heuristic: MoveHeuristic, limit: int
) -> list[tuple[float, Position]]:
    """Return the value and the resulting position of the `limit` best moves, best first. Ties are
    broken at random."""
    legal = {role: position.legal_placements(position.turn, role) for role in ROLES}
    values = np.concatenate([heuristic(role, placements) for role, placements in legal.items()])
    roles = np.repeat(ROLES, [*map(len, legal.values())])
    cells = np.concatenate([*legal.values()])
    best = np.lexsort((rng.random(len(values)), -values))[:limit]
    return [(values[index], position.after(str(roles[index]), cells[index])) for index in best]


BOTS = {"random": _random, "greedy": _greedy, "planner": _planner}
