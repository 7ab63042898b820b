"""A bound for paths under a budget, by Lagrangian relaxation.

Give costs and tolls one *price*, such as 5 for a minute and 2 for a cent. If some path of 100
minutes keeps to a budget of 300 cents, then the best one has a price of at most 5 x 100 + 2 x 300.
A plain search gives the least price from each vertex to a goal, and so the most that a path may
have run up when it gets there. Any rates are safe, and good ones leave very few paths to try.
"""

from collections.abc import Iterator
from math import inf
from typing import Any, NamedTuple

from toolkit.search.arrays import Array
from toolkit.search.costs import EXACT_SUM, as_python_integers
from toolkit.search.graph import ProblemGraph


class PriceLimit(NamedTuple):
    """What holds if the best path costs no more than `length`.

    A way to a vertex is then useless unless `per_cost * cost + per_toll * toll <= room[vertex]`.
    """

    length: float
    per_cost: int
    per_toll: int
    room: list[Any]


class _Totals(NamedTuple):
    cost: int
    toll: int


def price_limits(
    graph: ProblemGraph, tolls: Array, budget: int, slack: int
) -> Iterator[PriceLimit]:
    """Yield limits for rising guesses at the best path's cost. The last guess is high enough.

    There must be a path within the budget. To find the rates, this holds one path that is over the
    budget and one within it, and gives both the same price. A path of a lower price replaces one of
    them, until there is none.
    """
    per_cost, per_toll = 1, 0
    over, to_goal = _lowest_priced(graph, tolls, per_cost, per_toll)
    within = over if over.toll <= budget else _lowest_priced(graph, tolls, 0, 1)[0]
    while within.cost > over.cost:
        per_cost, per_toll = over.toll - within.toll, within.cost - over.cost
        found, to_goal = _lowest_priced(graph, tolls, per_cost, per_toll)
        if to_goal[graph.start or 0] == per_cost * over.cost + per_toll * over.toll:
            break
        over, within = (over, found) if found.toll <= budget else (found, within)
    lowest = (to_goal[graph.start or 0] - per_toll * budget) // per_cost
    gap = within.cost - lowest
    for length in sorted({lowest + gap // share for share in (16, 8, 4, 2, 1)}):
        most = per_cost * (length + slack) + per_toll * budget
        room = [-1 if rest == inf else most - rest for rest in to_goal]
        yield PriceLimit(length, per_cost, per_toll, room)


def _lowest_priced(
    graph: ProblemGraph, tolls: Array, per_cost: int, per_toll: int
) -> tuple[_Totals, list[Any]]:
    """Return one path of the lowest price, and the least price from each vertex to a goal."""
    costs = graph.edge_costs
    is_small = (per_cost + 1) * int(costs.sum()) + (per_toll + 1) * int(tolls.sum()) < EXACT_SUM
    exact_type = "int64" if is_small else object
    prices = per_cost * costs.astype(exact_type) + per_toll * tolls.astype(exact_type)
    to_goal, goals = as_python_integers(graph.to_goals(prices)), set(graph.goals.tolist())
    reached, waiting = {graph.start or 0: _Totals(0, 0)}, [graph.start or 0]
    while (tail := waiting.pop()) not in goals:
        cost, toll = reached[tail]
        for edge in graph.leaving(tail):
            head = graph.heads.item(edge)
            if head not in reached and to_goal[head] == to_goal[tail] - prices.item(edge):
                reached[head] = _Totals(cost + costs.item(edge), toll + tolls.item(edge))
                waiting.append(head)
    return reached[tail], to_goal
