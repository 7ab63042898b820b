"""The whole graph of play, so that a page can be the game with no rules of its own."""

import re
from functools import lru_cache
from math import inf
from typing import Any

import numpy as np

from toolkit.analysis.hints import is_best_move
from toolkit.analysis.paths import graph_of_play
from toolkit.model import Facts, Problem
from toolkit.pictures.page.shapes import packed
from toolkit.pictures.page.stages import Stage
from toolkit.pictures.page.walks import separator_of
from toolkit.questions.graph_stats import GraphStats
from toolkit.questions.tradeoff import has_budget
from toolkit.wording import readable

MOST_STATES, MOST_MOVES, MOST_SQUARES = 200_000, 600_000, 6_000_000
MOST_BY_THE_RULES = 30_000  # states whose moves must be replayed to be shown
ARROWS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
# The labels that those keys stand for. A maze's U and D are its stairs, so the compass comes first.
WASD = ("w", "s", "a", "d")
COMPASS = ("n north", "s south", "w west", "e east")
SIDES = ("u up ^ ↑", "d down v ↓", "l left < ←", "r right > →")
FROM_CELL_TO_CELL = re.compile(r"r([0-9]+)c([0-9]+)-r([0-9]+)c([0-9]+)")


def is_playable(problem: Problem, stage: Stage, stats: GraphStats | None) -> bool:
    most = MOST_BY_THE_RULES if problem.look_depends_on_move else MOST_STATES
    if stage.form == "boards":
        most = min(most, MOST_SQUARES // sum(map(len, stage.subject.look.rows)))
    elif stage.form != "map":  # whose states are known by their names
        most = min(most, MOST_SQUARES // (10 + len(problem.state_name(problem.start))))
    return bool(
        stats and stats.graph == "whole" and stats.states <= most and stats.edges <= MOST_MOVES
    )


def game_payload(problem: Problem, stage: Stage) -> Facts:
    """Return the game's graph. Moves come by their states and then by their labels. Each has the
    stand that it leads to."""
    graph = graph_of_play(problem)
    used, moves = np.unique(graph.moves, return_inverse=True)
    labels = [graph.labels[each] for each in used.tolist()]
    order = np.lexsort((np.argsort(np.argsort(labels))[moves], graph.tails))
    states = [*map(graph.state, range(graph.size))]
    lengths, remaining = np.unique(graph.remaining, return_inverse=True)
    is_shown = stage.form in ("map", "boards")
    stands = None
    if is_shown and problem.look_depends_on_move:
        successors = lru_cache(1)(problem.successors)
        ends = zip(graph.tails[order].tolist(), moves[order].tolist(), strict=True)
        stands = [stage.stand(successors(states[tail])[labels[move]]) for tail, move in ends]
    return {
        "start": graph.start,
        "goals": graph.goals.tolist(),
        "labels": labels,
        "separator": separator_of(problem, labels),
        "keys": _keys(labels),
        "exits": packed(np.bincount(graph.tails, minlength=graph.size)),
        "heads": packed(graph.heads[order]),
        "moves": packed((2 * moves + is_best_move(graph))[order]),
        "hasCosts": bool((graph.edge_costs != graph.unit.denominator).any()),
        "lengths": [None if each == inf else readable(graph.unit.length(each)) for each in lengths],
        "remaining": packed(remaining),
        "first": stage.stand(problem.start) if is_shown else None,
        "stands": packed([*map(stage.stand, states)]) if is_shown and stands is None else None,
        "standsAfter": None if stands is None else packed(stands),
        "names": None if stage.form == "boards" else _names(problem, states, is_shown),
    }


def _names(problem: Problem, states: list[Any], is_shown: bool) -> list[str] | None:
    """Return the states' names. A map shows where the player is, so its names are wanted only if
    they say more."""
    is_wanted = not is_shown or (
        (problem.places_recur or has_budget(problem)) and len(states) <= MOST_BY_THE_RULES
    )
    return [*map(problem.state_name, states)] if is_wanted else None


def _keys(labels: list[str]) -> dict[str, list[int]]:
    """Return the numbers of the labels that each key stands for."""
    words = [_side_of(label.lower()) for label in labels]

    def meaning(spellings: str) -> list[int]:
        return [at for at, word in enumerate(words) if word in spellings.split()]

    is_wasd = "a" in words and not {"w", "s", "d"}.isdisjoint(words)
    is_compass = any(map(meaning, COMPASS))
    ways = WASD if is_wasd else COMPASS if is_compass else SIDES
    keys = dict(zip(ARROWS, map(meaning, ways), strict=True))
    if ways == COMPASS:
        keys |= {"PageUp": meaning(SIDES[0]), "PageDown": meaning(SIDES[1])}
    return {key: found for key, found in keys.items() if found}


def _side_of(label: str) -> str:
    """Return the side that a move such as r1c1-r1c3 goes to, and any other label as it is."""
    if not (found := FROM_CELL_TO_CELL.fullmatch(label)):
        return label
    row, column, to_row, to_column = map(int, found.groups())
    if row == to_row:
        return "left" if to_column < column else "right"
    return label if column != to_column else "up" if to_row < row else "down"
