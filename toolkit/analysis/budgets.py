"""The shortest paths at each budget."""

from collections.abc import Iterator
from fractions import Fraction
from math import floor
from typing import Any, NamedTuple

from toolkit import progress
from toolkit.analysis.arrivals import Arrivals
from toolkit.analysis.counting import Moves
from toolkit.analysis.paths import ready, shortest_paths
from toolkit.errors import InputError
from toolkit.model import Cost, Exact, Problem, ProblemGraph
from toolkit.model.abilities import Budgeted


class Bought(NamedTuple):
    """What a budget buys."""

    budget: Cost
    length: Cost | None
    path_count: int
    moves: Moves | None
    searched: int = 0  # states, for this budget alone


def budgeted(problem: Problem[Any]) -> Budgeted:
    if not isinstance(problem, Budgeted):
        raise InputError(
            f"{problem.name}: the {problem.kind} kind has no budget to trade. A graph gets one "
            "with `spend=` or `spend_changes=`."
        )
    return problem


def each_budget(
    problem: Problem[Any], up_to: Exact | None = None, *, first_few: bool = False
) -> Iterator[Bought]:
    """From 0 to the last budget that changes the shortest paths. `first_few` is for a caller who
    may stop early, and so has no use for one large search."""
    spender = budgeted(problem)
    ready(problem)

    def last() -> int:
        return (
            spender.last_useful_budget
            if up_to is None
            else min(spender.last_useful_budget, floor(up_to))
        )

    if first_few and spender.lists_every_budget:
        yield from (solved_at(spender, budget) for budget in range(1 + last()))
        return
    if (front := spender.front(up_to)) is None:
        largest = solved_at(spender, most := last())  # first, as it is likeliest to be refused
        yield from (solved_at(spender, budget) for budget in range(most))
        yield largest
        return
    before = None
    for row in _along(spender, front):
        if before and row[1:3] == before[1:3]:
            continue
        if before and spender.lists_every_budget:
            yield from _repeated(before, floor(row.budget) - 1)
        yield (before := row)
    if before and spender.lists_every_budget and up_to is not None and before.budget < up_to:
        yield from _repeated(before, last())


def _repeated(row: Bought, last: int) -> Iterator[Bought]:
    return (row._replace(budget=budget) for budget in range(floor(row.budget) + 1, last + 1))


def solved_at(spender: Budgeted, spent: int) -> Bought:
    progress.report("Trying budgets", spent)
    unit = spender.budget_unit
    paths = shortest_paths(spender.at_budget(Fraction(spent, unit.denominator)))
    return Bought(
        unit.length(spent),
        paths.length,
        paths.count,
        paths[0].moves if paths else None,
        paths.graph.size,
    )


def _along(spender: Budgeted, front: ProblemGraph) -> Iterator[Bought]:
    """At 0, and at each amount with which a goal is reached."""
    spending = front.goals if front.spent is None else front.spent[front.goals]  # None: no goals
    goals_by_spent: dict[int, list[int]] = {0: []}
    for goal, spent in zip(front.goals.tolist(), spending.tolist(), strict=True):
        goals_by_spent.setdefault(spent, []).append(goal)
    arrivals, nearest = Arrivals.at(front.ending_at_goals(), front.goals), list[int]()
    for spent, goals in sorted(goals_by_spent.items()):
        if arrivals is None:
            yield solved_at(spender, spent)
            continue
        cost, count, nearest = arrival = arrivals.at_any(nearest + goals)
        budget = spender.budget_unit.length(spent)
        if cost is None:
            yield Bought(budget, None, 0, None)
        else:
            yield Bought(budget, front.unit.length(cost), count, arrivals.first_moves(arrival))
