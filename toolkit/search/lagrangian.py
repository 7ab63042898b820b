"""A bound for paths under a budget, by Lagrangian relaxation.

Give costs and tolls one *price*, such as 5 for a minute and 2 for a cent. If some path of 100
minutes keeps to a budget of 300 cents, then the best one has a price of at most 5 x 100 + 2 x 300.
A plain search gives the least price from each vertex to a goal, and so the most that a path may
have paid when it gets there. Any rates are safe, and good ones leave very few paths to try.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.costs import EXACT_SUM, WIDEST_TOLERANCE, Unit, as_python_numbers
from toolkit.search.graph import ProblemGraph
from toolkit.type_names import Distance


class PriceLimit(NamedTuple):
    """A pruning rule, which is valid if the best path costs no more than `length`.

    A path to a vertex is dropped unless
    `per_cost * cost + per_toll * toll <= max_prices[vertex]`.
    """

    length: float
    per_cost: int
    per_toll: float
    max_prices: list[Distance]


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
    infeasible, to_goal = _cheapest_path(graph, tolls, per_cost, per_toll)
    feasible = infeasible if infeasible.toll <= budget else _cheapest_path(graph, tolls, 0, 1)[0]
    while feasible.cost > infeasible.cost:
        per_cost, per_toll = infeasible.toll - feasible.toll, feasible.cost - infeasible.cost
        cheapest, to_goal = _cheapest_path(graph, tolls, per_cost, per_toll)
        if (
            _highest_tied_price(unit, to_goal[start])
            >= per_cost * infeasible.cost + per_toll * infeasible.toll
        ):
            break
        infeasible, feasible = (
            (infeasible, cheapest) if cheapest.toll <= budget else (cheapest, feasible)
        )
    # The best path's cost lies between this bound and the cost of `feasible`. Guess 1/16, 1/8, 1/4
    # and 1/2 of the way up, and then all of it.
    lower_bound = unit.cost(
        Fraction(to_goal[start] - per_toll * budget) / per_cost / unit.denominator
    )
    gap = Fraction(feasible.cost - lower_bound) / unit.denominator
    guesses = {lower_bound + unit.cost(gap / divisor) for divisor in (16, 8, 4, 2)}
    for length in sorted({min(guess, feasible.cost) for guess in (*guesses, inf)}):
        max_price = _highest_tied_price(
            unit, per_cost * unit.highest_tie(length + slack) + per_toll * budget
        )
        # No price is as low as -1, so that rules out the vertices that reach no goal.
        max_prices = [-1 if rest == inf else max_price - rest for rest in to_goal]
        yield PriceLimit(length, per_cost, per_toll, max_prices)


def _highest_tied_price(unit: Unit, price: float) -> float:
    """Return the highest price that counts as equal to this one. Only floats need a margin."""
    return price * (1 + WIDEST_TOLERANCE) if unit.holds_floats else price


def _cheapest_path(
    graph: ProblemGraph, tolls: Array, per_cost: int, per_toll: float
) -> tuple[_Totals, list[Distance]]:
    """Return the total cost and toll of one path of the lowest price from the start to a goal,
    and each vertex's lowest price to a goal.

    An edge's price is `per_cost * cost + per_toll * toll`.
    """
    costs, unit = graph.edge_costs, graph.unit
    highest = (per_cost + 1) * unit.as_addable(costs.sum()) + (per_toll + 1) * int(tolls.sum())
    integer_type = np.int64 if highest < EXACT_SUM else object
    number_type = float if unit.holds_floats else integer_type
    prices = per_cost * costs.astype(number_type) + per_toll * tolls.astype(number_type)
    to_goal = as_python_numbers(graph.distances_to_goals(prices), unit)
    # Walk depth first to a goal, along the edges that keep to the lowest price.
    goals = set(graph.goals.tolist())
    reached = {graph.start or 0: _Totals(0, 0)}
    stack = [graph.start or 0]
    while (tail := stack.pop()) not in goals:
        cost, toll = reached[tail]
        for edge in graph.leaving(tail):
            head = graph.heads.item(edge)
            if head in reached or to_goal[head] == inf:
                continue
            if to_goal[head] + prices.item(edge) <= _highest_tied_price(unit, to_goal[tail]):
                reached[head] = _Totals(cost + costs.item(edge), toll + tolls.item(edge))
                stack.append(head)
    return reached[tail], to_goal
