"""A bound for paths under a budget, by Lagrangian relaxation.

Give costs and tolls one *price*, such as 5 for a minute and 2 for a cent. If some path of 100
minutes keeps to a budget of 300 cents, then the best one has a price of at most 5 x 100 + 2 x 300.
A plain search gives the least price from each vertex to a goal, and so the most that a path may
have run up when it gets there. Any rates are safe, and good ones leave very few paths to try.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.costs import EXACT_SUM, WIDEST_TOLERANCE, Unit, as_python_numbers
from toolkit.search.graph import ProblemGraph


class PriceLimit(NamedTuple):
    """What holds if the best path costs no more than `length`.

    A way to a vertex is then useless unless `per_cost * cost + per_toll * toll <= room[vertex]`.
    """

    length: float
    per_cost: int
    per_toll: float
    room: list[Any]


class _Totals(NamedTuple):
    cost: float
    toll: int


def price_limits(
    graph: ProblemGraph, tolls: Array, budget: int, slack: float
) -> Iterator[PriceLimit]:
    """Yield limits for rising guesses at the best path's cost. The last guess is high enough.

    There must be a path within the budget. To find the rates, this holds one path that is over the
    budget and one within it, and gives both the same price. A path of a lower price replaces one of
    them, until there is none.
    """
    unit, start = graph.unit, graph.start or 0
    per_cost = 1
    per_toll: float = 0
    over, to_goal = _lowest_priced(graph, tolls, per_cost, per_toll)
    within = over if over.toll <= budget else _lowest_priced(graph, tolls, 0, 1)[0]
    while within.cost > over.cost:
        per_cost, per_toll = over.toll - within.toll, within.cost - over.cost
        found, to_goal = _lowest_priced(graph, tolls, per_cost, per_toll)
        if _price_tie(unit, to_goal[start]) >= per_cost * over.cost + per_toll * over.toll:
            break
        over, within = (over, found) if found.toll <= budget else (found, within)
    lowest = unit.cost(Fraction(to_goal[start] - per_toll * budget) / per_cost / unit.denominator)
    gap = Fraction(within.cost - lowest) / unit.denominator
    guesses = {lowest + unit.cost(gap / share) for share in (16, 8, 4, 2)}
    for length in sorted({min(guess, within.cost) for guess in (*guesses, inf)}):
        most = _price_tie(unit, per_cost * unit.tie(length + slack) + per_toll * budget)
        room = [-1 if rest == inf else most - rest for rest in to_goal]
        yield PriceLimit(length, per_cost, per_toll, room)


def _price_tie(unit: Unit, price: float) -> float:
    """Return the highest price that may be this one. Only floats add with an error."""
    return price * (1 + WIDEST_TOLERANCE) if unit.holds_floats else price


def _lowest_priced(
    graph: ProblemGraph, tolls: Array, per_cost: int, per_toll: float
) -> tuple[_Totals, list[Any]]:
    """Return one path of the lowest price, and the least price from each vertex to a goal."""
    costs, unit = graph.edge_costs, graph.unit
    highest = (per_cost + 1) * unit.held(costs.sum()) + (per_toll + 1) * int(tolls.sum())
    number_type = float if unit.holds_floats else np.int64 if highest < EXACT_SUM else object
    prices = per_cost * costs.astype(number_type) + per_toll * tolls.astype(number_type)
    to_goal = as_python_numbers(graph.to_goals(prices), unit)
    goals = set(graph.goals.tolist())
    reached = {graph.start or 0: _Totals(0, 0)}
    waiting = [graph.start or 0]
    while (tail := waiting.pop()) not in goals:
        cost, toll = reached[tail]
        for edge in graph.leaving(tail):
            head = graph.heads.item(edge)
            if head in reached or to_goal[head] == inf:
                continue
            if to_goal[head] + prices.item(edge) <= _price_tie(unit, to_goal[tail]):
                reached[head] = _Totals(cost + costs.item(edge), toll + tolls.item(edge))
                waiting.append(head)
    return reached[tail], to_goal
