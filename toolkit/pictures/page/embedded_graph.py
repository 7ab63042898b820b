"""The part of play that a page holds: all of it if that fits, and else the shortest paths with the
states that are fewest moves from them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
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
BEYOND = object()  # the state that stands for all those that are not held


class EmbeddedGraph(NamedTuple):
    """Moves that leave what is held lead to the vertex `outside`. Unless it `is_exact`, `remaining`
    and `is_best` know only the ways that stay within."""

    graph: ProblemGraph
    remaining: Array
    is_best: Array
    outside: int | None = None
    is_exact: bool = True


def embedded_graph(problem: Problem, most_states: int, most_moves: int) -> EmbeddedGraph:
    try:
        whole = graph_of_play(problem.limited_to(max(FEWEST_SEARCHED, EXACT_UP_TO * most_states)))
    except TooLargeError:
        return _explored_around_paths(problem, most_states, most_moves)
    if whole.size <= most_states and len(whole.tails) <= most_moves:
        return EmbeddedGraph(whole, whole.remaining, is_best_move(whole))
    return _cut_to_size(whole, most_states, most_moves)


def _cut_to_size(whole: ProblemGraph, most_states: int, most_moves: int) -> EmbeddedGraph:
    is_best = is_best_move(whole)
    one_path = _one_shortest_path(whole, is_best)
    nearness = _moves_from_the_paths(whole)
    nearness[one_path] = -1
    nearest = np.lexsort((whole.depths, nearness))[:most_states]
    moves_so_far = np.bincount(whole.tails, minlength=whole.size)[nearest].cumsum()
    kept = np.union1d(nearest[moves_so_far <= most_moves], one_path)

    outside = len(kept)
    numbers = np.full(whole.size, outside)
    numbers[kept] = np.arange(outside)
    edges = np.flatnonzero(numbers[whole.tails] != outside)
    graph = replace(
        whole.with_copied_edges(
            numbers[whole.tails[edges]], numbers[whole.heads[edges]], lambda each: each[edges]
        ),
        size=outside + 1,
        state=lambda vertex: BEYOND if vertex == outside else whole.state(kept.item(vertex)),
        start=numbers.item(whole.start or 0),
        goals=np.setdiff1d(numbers[whole.goals], [outside]),
    )
    return EmbeddedGraph(graph, np.append(whole.remaining[kept], inf), is_best[edges], outside)


def _one_shortest_path(graph: ProblemGraph, is_best: Array) -> list[int]:
    """Return the vertices of one shortest path, which is held however many others there are."""
    following = np.full(graph.size, -1)
    following[graph.tails[is_best]] = graph.heads[is_best]
    path = [graph.start or 0]
    while following[path[-1]] >= 0:
        path.append(following.item(path[-1]))
    return path


def _moves_from_the_paths(graph: ProblemGraph) -> Array:
    if graph.least_cost is None:
        return graph.depths.astype(float)
    is_on_a_path = graph.distances + graph.remaining <= graph.unit.highest_tie(graph.least_cost)
    backwards = graph.with_copied_edges(graph.heads, graph.tails, lambda values: values)
    return replace(backwards, goals=np.flatnonzero(is_on_a_path)).distances_to_goals(None)


def _explored_around_paths(problem: Problem, most_states: int, most_moves: int) -> EmbeddedGraph:
    """Go outwards from the shortest paths by the rules, where play is too large to search."""
    paths = known_paths(problem)
    states = paths[0].replayed_states() if paths else [problem.start]
    on_paths = map(paths.graph.state, paths.through_vertices)
    states = [*dict.fromkeys(chain(states, islice(on_paths, most_states)))]
    held = set(states)
    moves_seen = 0
    for done, state in enumerate(states, 1):
        after = () if problem.is_goal(state) else problem.successors(state).values()
        moves_seen += len(after)
        likely_moves = len(states) * moves_seen / done
        if len(states) >= most_states or likely_moves > most_moves:
            break
        for new in after:
            if new not in held:
                held.add(new)
                states.append(new)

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
