"""What remains from a state, and the best moves from there, by one search back from the goals.

A *slack* is how much longer than the shortest a path may be. `graph.remaining` has the least cost
from each vertex to a goal.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.paths import graph_of_play
from toolkit.model import Array, Cost, Problem, ProblemGraph
from toolkit.search.costs import Exact, is_negligible_cost
from toolkit.type_names import AnyState


class Hint(NamedTuple):
    """The cost from a state to a goal, or None where the game is lost, and the best moves."""

    remaining: Cost | None
    next: list[str]


def all_hints(problem: Problem) -> Iterator[tuple[AnyState, Hint]]:
    """Yield each state that play reaches, with its hint. The start comes first."""
    graph = graph_of_play(problem)
    best, length = _best_moves(graph), cache(graph.unit.length)
    remaining = graph.remaining.tolist()
    for done, vertex in enumerate(np.argsort(graph.depths, kind="stable").tolist()):
        if not done % 4096:
            progress.report("Listing states", done, graph.size)
        left = None if remaining[vertex] == inf else length(remaining[vertex])
        yield graph.state(vertex), Hint(left, best.get(vertex, []))


def hint_after(problem: Problem, moves: Sequence[str], cost: Exact) -> Hint:
    """Return the hint for where some legal moves lead, which together have this cost.

    A player is seldom far from a shortest path, so the graphs of small slacks are tried first.
    """
    slack: Exact = 0
    while slack <= 4 * cost:  # undoing every move would take a slack of twice the cost
        graph = problem.cached(f"graph {slack}", None, partial(_graph_within, problem, slack))
        if graph.least_cost is None:
            return Hint(None, [])
        if reached := _follow_moves(graph, moves):
            vertex, cost_so_far = reached
            # The graph holds every way on from here only if those are within its slack.
            longest = graph.unit.highest_tie(graph.least_cost + graph.unit.cost(slack))
            if cost_so_far + graph.remaining[vertex] <= longest:
                return _hint_at(graph, vertex)
        # Double the slack. From 0, go to twice the mean cost of a move, or to 1.
        slack = 2 * slack or Fraction(2 * cost, len(moves) or 1) or 1
    graph = graph_of_play(problem)
    reached = _follow_moves(graph, moves)
    assert reached
    return _hint_at(graph, reached[0])


def _graph_within(problem: Problem, slack: Exact) -> ProblemGraph:
    """Return a graph that holds every path within the slack, with no moves on from a goal."""
    return problem.within(slack).ending_at_goals()


def _follow_moves(graph: ProblemGraph, moves: Sequence[str]) -> tuple[int, int] | None:
    """Follow moves from the start, as far as a goal. Return the vertex and the cost, or None if
    one of the moves is not in the graph."""
    vertex = graph.start or 0
    cost = 0
    for move in moves:
        if vertex in graph.goals:
            break
        edges = {graph.labels[graph.moves[edge]]: edge for edge in graph.leaving(vertex)}
        if move not in edges:
            return None
        vertex, cost = graph.heads.item(edges[move]), cost + graph.edge_costs.item(edges[move])
    return vertex, cost


def _hint_at(graph: ProblemGraph, vertex: int) -> Hint:
    """Return the cost from a vertex to a goal, and the labels of the moves that begin a cheapest
    way."""
    if (remaining := graph.remaining[vertex]) == inf:
        return Hint(None, [])
    edges = np.flatnonzero(is_best_move(graph) & (graph.tails == vertex))
    return Hint(
        graph.unit.length(remaining), sorted(graph.labels[move] for move in graph.moves[edges])
    )


def _best_moves(graph: ProblemGraph) -> dict[int, list[str]]:
    """Return, by vertex, the sorted labels of the moves that begin a cheapest way to a goal."""
    best: dict[int, list[str]] = {}
    edges = np.flatnonzero(is_best_move(graph))
    for tail, move in zip(graph.tails[edges].tolist(), graph.moves[edges].tolist(), strict=True):
        best.setdefault(tail, []).append(graph.labels[move])
    return {vertex: sorted(labels) for vertex, labels in best.items()}


def is_best_move(graph: ProblemGraph) -> Array:
    """Return a mask of the edges that begin a cheapest way to a goal.

    Within a cycle of zero cost, only those count that take fewest moves, so that a player who
    follows the hints always arrives.
    """
    before, after = graph.remaining[graph.tails], graph.remaining[graph.heads]
    can_win = after != inf
    is_best: Array = can_win & (
        np.where(can_win, after, 0) + graph.edge_costs <= graph.unit.highest_tie(before)
    )
    if is_negligible_cost(graph.unit, graph.edge_costs[is_best], before[is_best]).any():
        best = graph.with_edges(is_best)
        components = np.array(best.igraph.connected_components("strong").membership)
        moves_to_goal = best.distances_to_goals(None)
        leaves_cycle = components[graph.tails] != components[graph.heads]
        is_best &= leaves_cycle | (moves_to_goal[graph.heads] < moves_to_goal[graph.tails])
    return is_best
