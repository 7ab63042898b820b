"""The shortest paths at each budget: the Pareto front of length against what is spent."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import floor, inf
from typing import NamedTuple

from toolkit import progress
from toolkit.analysis.counting import Moves
from toolkit.analysis.paths import ShortestPaths, ready, shortest_paths
from toolkit.analysis.single_source import SingleSourcePaths
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Problem, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem
from toolkit.model.spending import Spending
from toolkit.search.budgets import Budget, toll_of
from toolkit.search.costs import MAX_DIGITS, Exact, as_length

# Taken off an amount, this gives a budget that allows every smaller amount and not that one.
A_HAIR = Fraction(1, 10 ** (2 * MAX_DIGITS))
QUICK_STATES = 100_000


class AtBudget(NamedTuple):
    """The shortest paths at one budget. `moves` are those of the first."""

    budget: Cost
    length: Cost | None = None
    path_count: int = 0
    moves: Moves | None = None
    searched: int = 0  # states, where this budget had a search of its own


def budgeted(problem: Problem) -> BudgetedProblem:
    if not isinstance(problem, BudgetedProblem):
        raise InputError(
            f"{problem.name}: the {problem.kind} kind has no budget to trade. Name the column "
            "or the mechanic that uses one, with `spend=` or `spend_changes=`."
        )
    return problem


def each_budget(problem: Problem, up_to: Exact | None = None) -> Iterator[AtBudget]:
    """Yield the budget 0, and each larger one that changes the shortest paths.

    Where the kind lists every budget, also yield the whole numbers between those.
    """
    spender = budgeted(ready(problem))
    own = inf if spender.budget is None or spender.lists_every_budget else spender.budget
    before = None
    largest = own if up_to is None else up_to
    if isinstance(spender, Spending):
        largest = _no_more_than_needed(spender, largest)
    for row in _pareto_points(spender, largest):
        if before and (row.length, row.path_count) == (before.length, before.path_count):
            continue
        if before and spender.lists_every_budget:
            yield from _repeated(before, floor(row.budget) - 1)
        yield (before := row)
    if before and spender.lists_every_budget and up_to is not None and before.budget < up_to:
        last = spender.budget_search.last_useful_budget(spender.max_states)
        yield from _repeated(before, floor(min(last, up_to)))


def first_budgets(problem: Problem) -> Iterator[AtBudget]:
    """Yield what `each_budget` does, for a caller who may stop early and wants no large search."""
    spender = budgeted(ready(problem))
    if not spender.lists_every_budget:
        return each_budget(spender)
    last = spender.budget_search.last_useful_budget(spender.max_states)
    return (_solved_at(spender, budget) for budget in range(floor(last) + 1))


def _no_more_than_needed(spender: Spending, budget: Budget) -> Budget:
    """Lower a budget to the most that a shortest path spends where there is no limit. A move that
    is free and spends would otherwise give a new state each time that it is made."""
    unlimited = spender.at_budget(None)
    if budget == inf:
        return _most_spent(shortest_paths(unlimited), spender.spends)
    with suppress(TooLargeError):  # as the budget may be what keeps the search small
        paths = shortest_paths(unlimited.limited_to(QUICK_STATES))
        return min(budget, _most_spent(paths, spender.spends))
    return budget


def _most_spent(paths: ShortestPaths, name: str) -> Exact:
    counted = paths.counted
    most: dict[int, Exact] = dict.fromkeys(counted.on_paths, 0)
    for tail in counted.on_paths:
        tolls = {move[0]: toll_of(move, name) for move in paths.problem.moves(counted.state(tail))}
        for label, head, _ in counted.edges_from(tail):
            if head in most:
                most[head] = max(most[head], most[tail] + tolls[label])
    return max(most.values(), default=0)


def _repeated(row: AtBudget, last: int) -> Iterator[AtBudget]:
    return (row._replace(budget=budget) for budget in range(floor(row.budget) + 1, last + 1))


def _pareto_points(spender: BudgetedProblem, budget: Budget) -> list[AtBudget]:
    """Return a row for 0 and for each amount with which a goal is reached, the smallest first.

    Each search answers down to the least that its goals have spent. The next goes on below that.
    """
    rows: list[AtBudget] = []
    least_above: Budget = inf  # what the goals of the rows so far have spent
    while budget >= 0:
        progress.report("Trying budgets", len(rows))
        front = spender.budget_search.pareto_front(budget, spender.max_states)
        if not (goals := _goals_by_spent(front)):
            return [AtBudget(0), *reversed(rows)]
        unit = front.spent_unit
        found = zip(sorted(goals), _rows_of(spender, front, goals), strict=True)
        for spent, row in reversed([*found]):
            held = unit.cost(spent)
            # Of computed amounts that tie, the highest has the paths of them all.
            if least_above > unit.exactly(unit.tie(held)):
                rows.append(row._replace(budget=unit.length(held)))
            least_above = spent
        budget = least_above - A_HAIR
    return rows[::-1]


def _goals_by_spent(front: ProblemGraph) -> dict[Exact, list[int]]:
    goals: dict[Exact, list[int]] = {}
    for goal in front.goals[front.distances[front.goals] != inf].tolist():
        spent = 0 if front.spent is None else front.spent.item(goal)
        goals.setdefault(Fraction(spent, front.spent_unit.denominator), []).append(goal)
    return goals


def _rows_of(
    spender: BudgetedProblem, front: ProblemGraph, goals: dict[Exact, list[int]]
) -> Iterator[AtBudget]:
    paths = SingleSourcePaths.at(front.ending_at_goals(), front.goals)
    nearest: list[int] = []
    for spent in sorted(goals):
        if paths is None:
            yield _solved_at(spender, spent)
            continue
        cost, count, nearest = arrival = paths.at_any(nearest + goals[spent])
        if cost is None:
            yield AtBudget(as_length(spent))
        else:
            length = front.unit.length(cost)
            yield AtBudget(as_length(spent), length, count, paths.first_moves(arrival))


def _solved_at(spender: BudgetedProblem, budget: Exact) -> AtBudget:
    paths = shortest_paths(spender.at_budget(budget))
    moves = paths[0].moves if paths else None
    return AtBudget(as_length(budget), paths.length, paths.count, moves, paths.graph.size)
