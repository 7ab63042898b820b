"""The states and moves of play, so that a page can be the game with no rules of its own."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from hashlib import sha256
from math import ceil, inf

import numpy as np

from toolkit.model import Array, Facts, Problem
from toolkit.model.capabilities import may_spend
from toolkit.model.looks import Board, Spot
from toolkit.pictures.page.embedded_graph import EmbeddedGraph, GameSearch, Room
from toolkit.pictures.page.paths import separator_of
from toolkit.pictures.page.shapes import packed_integers
from toolkit.pictures.page.stages import Stage
from toolkit.search.costs import Exact, as_length
from toolkit.type_names import AnyState
from toolkit.wording import readable

MOST_STATES, MOST_MOVES, MOST_SQUARES = 200_000, 600_000, 6_000_000
MOST_BY_THE_RULES = 30_000  # states whose moves must be replayed to be shown
ARROWS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight")
# The labels that those keys stand for. A maze's U and D are its stairs, so the compass comes first.
WASD = ("w", "s", "a", "d")
COMPASS = ("n north", "s south", "w west", "e east")
SIDES = ("u up ^ ↑", "d down v ↓", "l left < ←", "r right > →")
FROM_CELL_TO_CELL = re.compile(r"r([0-9]+)c([0-9]+)-r([0-9]+)c([0-9]+)")


def shares_of_page(games: Sequence[GameSearch], total: float) -> list[float]:
    """Divide a `total` share of a page among some games. One that needs less than an equal part
    gets just that, and the others share what it leaves."""
    needs = [*map(_share_needed, games)]
    shares = [0.0] * len(games)
    for done, at in enumerate(sorted(range(len(games)), key=needs.__getitem__)):
        shares[at] = min(needs[at], total / (len(games) - done))
        total -= shares[at]
    return shares


def _share_needed(game: GameSearch) -> float:
    """Return the share of a page that all of a game takes, or `inf` if its search found no end."""
    if game.whole is None:
        return inf
    page = room_in_page(game.problem, 1)
    return max((game.whole.size + 1) / page.states, (len(game.whole.tails) + 1) / page.moves)


def room_in_page(problem: Problem, share: float) -> Room:
    """Return what fits a share of a page. A state takes the more, the larger its board or name."""
    most = MOST_BY_THE_RULES if problem.look_depends_on_move else MOST_STATES
    look = problem.look(problem.start)
    if isinstance(look, Board):
        open_squares = sum(not square.is_wall for row in look.rows for square in row)
        most = min(most, MOST_SQUARES // max(1, open_squares))
    elif not isinstance(look, Spot):
        most = min(most, MOST_SQUARES // (10 + len(problem.state_name(problem.start))))
    return Room(ceil(share * most), ceil(share * MOST_MOVES))


def game_payload(game: GameSearch, stage: Stage, share: float) -> Facts:
    """Return the game's graph, in this share of a page.

    Moves come by their states and then by their labels. Each has the snapshot that it leads to.
    """
    problem = game.problem
    embedded = game.embedded_graph(room_in_page(problem, share))
    graph = embedded.graph
    used, moves = np.unique(graph.moves, return_inverse=True)
    labels = [graph.labels[each] for each in used.tolist()]
    order = np.lexsort((np.argsort(np.argsort(labels))[moves], graph.tails))
    states = [
        problem.start if at == embedded.outside else graph.state(at) for at in range(graph.size)
    ]
    lengths, remaining = np.unique(embedded.remaining, return_inverse=True)
    costs, cost_numbers = np.unique(graph.edge_costs, return_inverse=True)
    has_costs = bool((costs != graph.unit.denominator).any())
    budgets, budget_numbers = _budgets_left(problem, states)
    numbers = {
        "exits": np.bincount(graph.tails, minlength=graph.size),
        "heads": graph.heads[order],
        "moves": (2 * moves + embedded.is_best)[order],  # the lowest bit marks a best move
        "remaining": remaining,
        "costs": cost_numbers[order] if has_costs else [],
        "budgets": budget_numbers,
    }
    is_shown = stage.form in ("map", "boards")
    if is_shown:
        numbers |= _snapshots(stage, embedded, states, order)
    payload = {
        "start": graph.start,
        "goals": graph.goals.tolist(),
        "outside": embedded.outside,
        "size": graph.size - (embedded.outside is not None),
        "isExact": embedded.is_exact,
        "labels": labels,
        "separator": separator_of(problem, labels),
        "keys": _keyboard_map(labels),
        "costs": [float(graph.unit.length(cost)) for cost in costs.tolist()] if has_costs else None,
        "lengths": [None if each == inf else readable(graph.unit.length(each)) for each in lengths],
        "budgets": budgets,
        "first": stage.snapshot(problem.start) if is_shown else None,
        "names": None if stage.form == "boards" else _state_names(problem, states, is_shown),
        "packed": {name: packed_integers(values) for name, values in numbers.items()},
    }
    # So that a browser does not take what it kept of another game, or an earlier draft, for this.
    digest = sha256(f"{stage.subject.title}{payload}".encode(errors="replace")).hexdigest()
    return payload | {"id": f"toolkit-{digest[:16]}"}


def _snapshots(
    stage: Stage, embedded: EmbeddedGraph, states: list[AnyState], order: Array
) -> Facts:
    """Return the snapshot of each state or, where a state's look depends on the move that
    reached it, that after each move. A move that leaves the page's states changes nothing in
    sight."""
    problem, graph = stage.problem, embedded.graph
    if embedded.outside is None and not problem.look_depends_on_move:
        return {"snapshots": [*map(stage.snapshot, states)]}
    successors = lru_cache(1)(problem.successors)
    of_state = cache(lambda vertex: stage.snapshot(states[vertex]))
    after = []
    columns = (each[order].tolist() for each in (graph.tails, graph.heads, graph.moves))
    for tail, head, move in zip(*columns, strict=True):
        if head == embedded.outside:
            after.append(of_state(tail))
        elif problem.look_depends_on_move:
            after.append(stage.snapshot(successors(states[tail])[graph.labels[move]]))
        else:
            after.append(of_state(head))
    return {"snapshotsAfter": after}


def _budgets_left(problem: Problem, states: list[AnyState]) -> tuple[list[str] | None, list[int]]:
    """Return each amount that can be left of the budget, and which of them each state has."""
    if not (may_spend(problem) and problem.has_tolls and problem.budget):
        return None, []
    numbers: dict[Exact, int] = {}
    of_states = [numbers.setdefault(problem.spent_by(state), len(numbers)) for state in states]
    budget = Fraction(problem.budget)
    return [readable(as_length(budget - spent)) for spent in numbers], of_states


def _state_names(problem: Problem, states: list[AnyState], is_shown: bool) -> list[str] | None:
    """Return the states' names. A map shows where the player is, so its names are wanted only if
    they say more."""
    is_wanted = not is_shown or (problem.places_recur and len(states) <= MOST_BY_THE_RULES)
    return [*map(problem.state_name, states)] if is_wanted else None


def _keyboard_map(labels: list[str]) -> dict[str, list[int]]:
    """Return the numbers of the labels that each key stands for."""
    words = [_direction_of(label.lower()) for label in labels]

    def meaning(spellings: str) -> list[int]:
        return [at for at, word in enumerate(words) if word in spellings.split()]

    def count(ways: Sequence[str]) -> int:
        return sum(bool(meaning(spellings)) for spellings in ways)

    # W, S and D could each be two things. Only A shows the first, and only L or R the sides.
    candidates: list[Sequence[str]] = [COMPASS]
    if meaning(SIDES[2]) or meaning(SIDES[3]) or not count(COMPASS):
        candidates.append(SIDES)
    if "a" in words:
        candidates.append(WASD)
    ways = max(candidates, key=count)
    keys = dict(zip(ARROWS, map(meaning, ways), strict=True))
    if ways == COMPASS:
        keys |= {"PageUp": meaning(SIDES[0]), "PageDown": meaning(SIDES[1])}
    return {key: found for key, found in keys.items() if found}


def _direction_of(label: str) -> str:
    """Return the side that a move such as r1c1-r1c3 goes to, and any other label as it is."""
    if not (found := FROM_CELL_TO_CELL.fullmatch(label)):
        return label
    row, column, to_row, to_column = map(int, found.groups())
    if row == to_row:
        return "left" if to_column < column else "right"
    return label if column != to_column else "up" if to_row < row else "down"
