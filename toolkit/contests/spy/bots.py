"""Players. Each is asked only when it can move."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from toolkit.contests.spy.links import cheapest_link
from toolkit.contests.spy.position import FREE, PASS, Position
from toolkit.contests.spy.rules import BUNKER, CIVILIAN, COMMAND, COMMUNICATION, ROLES
from toolkit.model import Array

Dice = np.random.Generator
Judge = Callable[[str, Array], Array]  # a value for each placement of a role

USUAL_STUDIED, MOST_STUDIED = 8, 300  # moves that the planner looks past
# What a move that scores nothing is worth. Spies and guards are best kept for when they score.
IDLE = {CIVILIAN: 0, BUNKER: -1.5, COMMUNICATION: -2, COMMAND: -3}
PROGRESS, BLOCK, REPLY, CELL = 0.4, 0.3, 0.2, 0.05  # points for a cell of a link, and so on


def play(position: Position, bot: str, dice: Dice, seconds: float | None) -> Position:
    if not position.can_move(position.turn):
        return position.after(PASS, np.empty(0, int))
    return BOTS[bot](position, dice, seconds)


def _random(position: Position, dice: Dice, seconds: float | None) -> Position:
    return _ranked(position, dice, lambda _, placements: np.zeros(len(placements)), 1)[0][1]


def _greedy(position: Position, dice: Dice, seconds: float | None) -> Position:
    return _ranked(position, dice, partial(position.gains, position.turn), 1)[0][1]


def _planner(position: Position, dice: Dice, seconds: float | None) -> Position:
    """Rank all moves by what they build and block, and study the best while there is time."""
    deadline = time.monotonic() + (np.inf if seconds is None else 0.9 * seconds)
    most = USUAL_STUDIED if seconds is None else MOST_STUDIED
    studied = []
    for promise, after in _ranked(position, dice, _promise(position), most):
        studied.append((promise + _outlook(after, position.turn), after))
        if time.monotonic() > deadline:
            break
    return max(studied, key=lambda each: each[0])[1]


def _promise(position: Position) -> Judge:
    rules = position.rules
    us, them = position.turn, 1 - position.turn
    ours, theirs = cheapest_link(position, us), cheapest_link(position, them)
    blocks = theirs.chokepoints() * (position.owners == FREE) if theirs else np.zeros(rules.size**2)
    cramped = position.near(them, COMMAND, rules.spy_distance + 1) | rules.beside(
        position.owners != FREE
    )
    off_centre = np.abs(np.indices((rules.size, rules.size)) - rules.size / 2).max(axis=0).ravel()

    def judge(role: str, placements: Array) -> Array:
        gains = position.gains(us, role, placements)
        # There is no hurry to guard, nor to spy while the enemy can still answer with a bunker.
        can_wait = role == BUNKER or (role == COMMUNICATION and position.left(them, BUNKER))
        values = np.where(gains > 0, -0.5 + gains / 100 if can_wait else gains, gains + IDLE[role])
        if role == COMMAND and not position.pieces(us, COMMAND):
            return gains + 2 - CELL * (off_centre + 5 * cramped)[placements].mean(axis=1)
        if ours and role != COMMAND:
            is_attached = ours.from_network[placements].min(axis=1) < 1
            nearer = (ours.length - ours.to_end[placements].min(axis=1)).clip(0)
            values = values + PROGRESS * is_attached * nearer
        return values + BLOCK * blocks[placements].sum(axis=1).clip(max=2)

    return judge


def _outlook(after: Position, us: int) -> float:
    """Return the enemy's best reply, and how far each side is from its next link."""
    them = 1 - us
    reply = max(after.gains(them, role, after.legal(them, role)).max(initial=0) for role in ROLES)
    ours, theirs = cheapest_link(after, us), cheapest_link(after, them)
    unlinked = len(after.centres_by_network(us)) > 1 or after.left(us, COMMAND)
    farthest = after.rules.size / 2
    to_go = 0.0
    if unlinked:
        to_go = ours.length if ours else farthest
    their_to_go = min(farthest, theirs.length) if theirs and theirs.length else farthest
    return float(CELL * (their_to_go - to_go) - REPLY * reply)


def _ranked(
    position: Position, dice: Dice, judge: Judge, most: int
) -> list[tuple[float, Position]]:
    """Return the best moves, with ties in a random order."""
    legal = {role: position.legal(position.turn, role) for role in ROLES}
    values = np.concatenate([judge(role, placements) for role, placements in legal.items()])
    roles = np.repeat(ROLES, [*map(len, legal.values())])
    cells = np.concatenate([*legal.values()])
    best = np.lexsort((dice.random(len(values)), -values))[:most]
    return [(values[at], position.after(str(roles[at]), cells[at])) for at in best]


BOTS = {"random": _random, "greedy": _greedy, "planner": _planner}
