"""The part of a game's graph that a page holds: all of it if that fits, and else the states that a
tester is likeliest to meet.

Those are the states on the solutions that are nearly shortest, and those near the start. Each state
that can be won comes with a best way on to the goal, so that the hints never leave the page.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.hints import is_best_move
from toolkit.analysis.paths import graph_of_play
from toolkit.analysis.without_counting import known_paths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Problem, ProblemGraph
from toolkit.search.best_first import explore_states
from toolkit.search.state_space import StateSpace
from toolkit.type_names import AnyMove, AnyState

EXACT_UP_TO = 10  # times as many states as fit, for which all of play is searched for the hints
FEWEST_SEARCHED = 50_000
MOST_FOR_NEAR_SOLUTIONS = 1_000_000  # states searched
LOST_WORTH_HOLDING = 2000  # states, however few can be won
WASTED_BY_A_MISTAKE = 2  # moves: one astray, and one back
BEYOND = object()  # the state that stands for all those that are not held


class Room(NamedTuple):
    """How much of a game a page may hold."""

    states: int
    moves: int


class EmbeddedGraph(NamedTuple):
    """A game's graph as a page holds it. The moves that leave it lead to the vertex `outside`.

    `remaining` has each vertex's cost to a goal, and `is_best` marks the edges that hints name.
    Unless it `is_exact`, those two know only the ways that stay within the page.
    """

    graph: ProblemGraph
    remaining: Array
    is_best: Array
    outside: int | None = None
    is_exact: bool = True


class GameSearch:
    """Searches a game no further than a page could use, and keeps what it has found."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.whole: ProblemGraph | None = None  # all of play, once that has been found
        self._limit = 0  # of the last search

    def search(self, room: Room) -> None:
        """Look for all of play, and give up where that is far more than fits the room."""
        limit = max(FEWEST_SEARCHED, EXACT_UP_TO * room.states)
        if self.whole is None and limit > self._limit:
            self._limit = limit
            with suppress(TooLargeError):
                self.whole = graph_of_play(self.problem.limited_to(limit))

    def embedded_graph(self, room: Room) -> EmbeddedGraph:
        """Return as much of the game as fits the room."""
        self.search(room)
        if (whole := self.whole) is None:
            return _explored_around_paths(self.problem, room)
        if whole.size <= room.states and len(whole.tails) <= room.moves:
            return EmbeddedGraph(whole, whole.remaining, is_best_move(whole))
        return _cut_to_size(whole, room)


def _cut_to_size(whole: ProblemGraph, room: Room) -> EmbeddedGraph:
    """Keep the likeliest states of a whole graph, and let all moves to others lead outside."""
    is_best = is_best_move(whole)
    kept = np.array(sorted(_likeliest_states(whole, is_best, room)))
    outside = len(kept)
    numbers = np.full(whole.size, outside)
    numbers[kept] = np.arange(outside)
    edges = np.flatnonzero(numbers[whole.tails] != outside)
    tails, heads = numbers[whole.tails[edges]], numbers[whole.heads[edges]]
    graph = replace(
        whole.with_copied_edges(tails, heads, lambda each: each[edges]),
        size=outside + 1,
        state=lambda vertex: BEYOND if vertex == outside else whole.state(kept.item(vertex)),
        start=numbers.item(whole.start or 0),
        goals=np.setdiff1d(numbers[whole.goals], [outside]),
    )
    is_hinted = is_best[edges] & (heads != outside)
    return EmbeddedGraph(graph, np.append(whole.remaining[kept], [inf]), is_hinted, outside)


def _likeliest_states(graph: ProblemGraph, is_best: Array, room: Room) -> set[int]:
    """Return the vertices that fit the room, with a best way to a goal from each that has one.

    In a game such as Sokoban most states are lost ones, so those get a third of the room, or
    what the others leave of it, and are not to outnumber the others.
    """
    order = np.lexsort((graph.depths, _moves_astray(graph)))
    is_lost = graph.remaining == inf
    degrees = np.bincount(graph.tails, minlength=graph.size)
    mean_degree = max(1, degrees[order[: room.states + 1]].mean())
    most = max(1, min(room.states, int(room.moves / mean_degree)))
    winnable, lost = order[~is_lost[order]], order[is_lost[order]]
    if len(winnable):
        room_for_lost = max(most // 3, most - len(winnable))
        lost = lost[: min(room_for_lost, max(len(winnable), LOST_WORTH_HOLDING))]

    following = np.full(graph.size, -1)  # each vertex's next on one best way, or -1 at its end
    following[graph.tails[is_best]] = graph.heads[is_best]
    kept = set(lost[:most].tolist())
    for vertex in winnable[:most].tolist():
        while vertex >= 0 and vertex not in kept:
            kept.add(vertex)
            vertex = following.item(vertex)
        if len(kept) >= most:
            break
    return kept


def _moves_astray(graph: ProblemGraph) -> Array:
    """Return how many moves a player must waste to come to each vertex. One near the start counts
    as no further astray than its depth, since every tester tries things there."""
    costs, remaining = graph.edge_costs.astype(float), graph.remaining.astype(float)
    wasted = np.full(len(costs), float(WASTED_BY_A_MISTAKE))
    can_win = remaining[graph.heads] != inf
    tails, heads = graph.ends_of(np.flatnonzero(can_win))
    excess = costs[can_win] + remaining[heads] - remaining[tails]
    wasted[can_win] = excess.clip(0) / (costs.mean() or 1)
    return np.asarray(np.minimum(graph.distances_from_start(wasted), graph.depths.astype(float)))


def _explored_around_paths(problem: Problem, room: Room) -> EmbeddedGraph:
    """Go outwards by the rules, from the start and from the best solutions, where play is too
    large to search."""
    paths = known_paths(problem)
    near_start = _with_neighbours(problem, [problem.start], Room(room.states // 4, room.moves // 4))
    one_path = paths[0].replayed_states() if paths else []
    seeds = [*one_path, *_on_near_solutions(problem, room.states // 2), *near_start]
    held = set(_with_neighbours(problem, [*dict.fromkeys(seeds)], room))

    def moves(state: AnyState) -> Iterator[AnyMove]:
        if state is not BEYOND:
            for label, head, *cost in problem.moves(state):
                yield label, head if head in held else BEYOND, *cost[:1]

    space = StateSpace(
        problem.start, moves, lambda state: state is not BEYOND and problem.is_goal(state)
    )
    graph = explore_states(space, len(held) + 1, ends_at_goals=True)
    outside = next((at for at in range(graph.size) if graph.state(at) is BEYOND), None)
    return EmbeddedGraph(
        graph, graph.remaining, is_best_move(graph), outside, is_exact=outside is None
    )


def _on_near_solutions(problem: Problem, most: int) -> list[AnyState]:
    """Return up to `most` states of the solutions with one mistake at most, the shortest first.
    Where those are too many to search, the shortest alone will do."""
    paths = known_paths(problem)
    if not paths or not paths.is_counted:
        return []
    graph = paths.graph
    assert graph.least_cost is not None
    slack = (
        WASTED_BY_A_MISTAKE
        * graph.unit.exact_length(graph.least_cost)
        / max(1, len(paths[0].moves))
    )
    with suppress(TooLargeError):
        graph = problem.limited_to(MOST_FOR_NEAR_SOLUTIONS).within(slack)
    lengths = (graph.distances + graph.remaining).astype(float)
    longest = graph.unit.highest_tie((graph.least_cost or 0) + graph.unit.cost(slack))
    order = np.lexsort((graph.depths, lengths))
    return [*map(graph.state, order[lengths[order] <= longest][:most].tolist())]


def _with_neighbours(problem: Problem, seeds: list[AnyState], room: Room) -> list[AnyState]:
    """Return some states and then those that they lead to, breadth first, until the room is
    full."""
    states, seen = [*seeds], set(seeds)
    moves_seen = 0
    for done, state in enumerate(states, 1):
        after = () if problem.is_goal(state) else problem.successors(state).values()
        moves_seen += len(after)
        likely_moves = len(states) * moves_seen / done
        if len(states) >= room.states or likely_moves > room.moves:
            break
        for new in after:
            if new not in seen:
                seen.add(new)
                states.append(new)
    return states
