"""What remains from a state, and the best moves from there, by one search back from the goals."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.paths import graph_of_play
from toolkit.model import Cost, Problem, ProblemGraph
from toolkit.search.arrays import Array
from toolkit.search.costs import Exact, is_free


class Hint(NamedTuple):
    """`remaining` is the cost to a goal. It is None where the game is lost."""

    remaining: Cost | None
    next: list[str]


def all_hints(problem: Problem) -> Iterator[tuple[Any, Hint]]:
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
        graph = problem.remembered(f"graph {slack}", None, partial(_graph_within, problem, slack))
        if graph.least_cost is None:
            return Hint(None, [])
        if after := _followed(graph, moves):
            vertex, so_far = after
            # The graph holds every way on from here only if those are within its slack.
            longest = graph.unit.tie(graph.least_cost + graph.unit.cost(slack))
            if so_far + graph.remaining[vertex] <= longest:
                return _hint_at(graph, vertex)
        slack = 2 * slack or Fraction(2 * cost, len(moves) or 1) or 1
    graph = graph_of_play(problem)
    after = _followed(graph, moves)
    assert after
    return _hint_at(graph, after[0])


def _graph_within(problem: Problem, slack: Exact) -> ProblemGraph:
    return problem.within(slack).ending_at_goals()


def _followed(graph: ProblemGraph, moves: Sequence[str]) -> tuple[int, int] | None:
    """Follow moves as far as a goal. Return the vertex and the cost, or None if they leave."""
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
    if (left := graph.remaining[vertex]) == inf:
        return Hint(None, [])
    edges = np.flatnonzero(is_best_move(graph) & (graph.tails == vertex))
    return Hint(graph.unit.length(left), sorted(graph.labels[at] for at in graph.moves[edges]))


def _best_moves(graph: ProblemGraph) -> dict[int, list[str]]:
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
    is_open = after != inf
    is_best: Array = is_open & (
        np.where(is_open, after, 0) + graph.edge_costs <= graph.unit.tie(before)
    )
    if is_free(graph.unit, graph.edge_costs[is_best], before[is_best]).any():
        best = graph.with_edges(is_best)
        cycles = np.array(best.igraph.connected_components("strong").membership)
        moves = best.to_goals(None)
        leaves_cycle = cycles[graph.tails] != cycles[graph.heads]
        is_best &= leaves_cycle | (moves[graph.heads] < moves[graph.tails])
    return is_best
