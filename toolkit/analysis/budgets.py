"""The shortest paths at each budget: the Pareto front of length against what is spent.

A *toll* is how much of the budget one move spends. A *front* is a graph whose states also record
what they have spent, so that its goals are reached with different amounts.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import floor, inf
from typing import NamedTuple

from toolkit import progress
from toolkit.analysis.counting import Moves
from toolkit.analysis.paths import ShortestPaths, require_start_and_goal, shortest_paths
from toolkit.analysis.single_source import SingleSourcePaths
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Problem, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem
from toolkit.model.spending import Spending
from toolkit.search.budgets import Budget, toll_of
from toolkit.search.costs import MAX_DIGITS, Exact, as_length

# Taken off an amount, this gives a budget that allows every smaller amount and not that one.
EPSILON = Fraction(1, 10 ** (2 * MAX_DIGITS))
QUICK_SEARCH_STATES = 100_000


class AtBudget(NamedTuple):
    """The shortest paths at one budget. `moves` are those of the first."""

    budget: Cost
    length: Cost | None = None
    path_count: int = 0
    moves: Moves | None = None
    states_searched: int = 0  # states, where this budget had a search of its own


def require_budgeted(problem: Problem) -> BudgetedProblem:
    """Return the problem, or raise `InputError` if it has nothing that a budget could limit."""
    if not isinstance(problem, BudgetedProblem):
        raise InputError(
            f"{problem.name}: the {problem.kind} kind has no budget to trade. Name the column "
            "or the mechanic that uses one, with `spend=` or `spend_changes=`."
        )
    return problem


def tradeoff_rows(problem: Problem, up_to: Exact | None = None) -> Iterator[AtBudget]:
    """Yield a row for the budget 0, and for each larger one that changes the length or the
    count, as far as `up_to`.

    A kind that `lists_every_budget`, such as the maze, also gets a row for each whole number
    between those.
    """
    budgeted_problem = require_budgeted(require_start_and_goal(problem))
    default_limit = (
        inf
        if budgeted_problem.budget is None or budgeted_problem.lists_every_budget
        else budgeted_problem.budget
    )
    previous = None
    largest = default_limit if up_to is None else up_to
    if isinstance(budgeted_problem, Spending):
        largest = _capped_at_most_useful(budgeted_problem, largest)
    for row in _pareto_points(budgeted_problem, largest):
        if previous and (row.length, row.path_count) == (previous.length, previous.path_count):
            continue
        if previous and budgeted_problem.lists_every_budget:
            yield from _repeated_up_to(previous, floor(row.budget) - 1)
        yield (previous := row)
    # Repeat the last row as far as `up_to`, but not beyond the largest budget that could be used.
    if (
        previous
        and budgeted_problem.lists_every_budget
        and up_to is not None
        and previous.budget < up_to
    ):
        last = budgeted_problem.budget_search.last_useful_budget(budgeted_problem.max_states)
        yield from _repeated_up_to(previous, floor(min(last, up_to)))


def lazy_tradeoff_rows(problem: Problem) -> Iterator[AtBudget]:
    """Yield what `tradeoff_rows` does, for a caller who may stop early and wants no large
    search."""
    budgeted_problem = require_budgeted(require_start_and_goal(problem))
    if not budgeted_problem.lists_every_budget:
        return tradeoff_rows(budgeted_problem)
    last = budgeted_problem.budget_search.last_useful_budget(budgeted_problem.max_states)
    return (_solved_at(budgeted_problem, budget) for budget in range(floor(last) + 1))


def _capped_at_most_useful(problem: Spending, budget: Budget) -> Budget:
    """Lower a budget to the most that a shortest path spends where there is no limit. A move that
    is free and spends would otherwise give a new state each time that it is made."""
    unlimited = problem.at_budget(None)
    if budget == inf:
        return _most_spent(shortest_paths(unlimited), problem.spends)
    with suppress(TooLargeError):  # as the budget may be what keeps the search small
        paths = shortest_paths(unlimited.limited_to(QUICK_SEARCH_STATES))
        return min(budget, _most_spent(paths, problem.spends))
    return budget


def _most_spent(paths: ShortestPaths, name: str) -> Exact:
    """Return the most of a named amount that any of the paths uses."""
    counted = paths.counted
    most: dict[int, Exact] = dict.fromkeys(counted.on_paths, 0)
    for tail in counted.on_paths:
        tolls = {move[0]: toll_of(move, name) for move in paths.problem.moves(counted.state(tail))}
        for label, head, _ in counted.edges_from(tail):
            if head in most:
                most[head] = max(most[head], most[tail] + tolls[label])
    return max(most.values(), default=0)


def _repeated_up_to(row: AtBudget, last: int) -> Iterator[AtBudget]:
    """Yield a copy of a row for each whole budget above its own: 3, 4 and 5 for a row at 2 and a
    `last` of 5."""
    return (row._replace(budget=budget) for budget in range(floor(row.budget) + 1, last + 1))


def _pareto_points(problem: BudgetedProblem, budget: Budget) -> list[AtBudget]:
    """Return a row for 0 and for each amount with which a goal is reached, the smallest first.

    One search gives the rows down to the least that any of its goals has spent. The next search has
    a budget just below that.
    """
    rows: list[AtBudget] = []
    least_spent: Budget = inf  # what the goals of the rows so far have spent
    while budget >= 0:
        progress.report("Trying budgets", len(rows))
        front = problem.budget_search.pareto_front(budget, problem.max_states)
        if not (goals := _goals_by_spent(front)):
            return [AtBudget(0), *reversed(rows)]
        unit = front.spent_unit
        rows_by_spent = zip(sorted(goals), _rows_of_front(problem, front, goals), strict=True)
        for spent, row in reversed([*rows_by_spent]):
            in_units = unit.cost(spent)
            # Of amounts that differ only by rounding, keep the highest. It allows them all.
            if least_spent > unit.exact_length(unit.highest_tie(in_units)):
                rows.append(row._replace(budget=unit.length(in_units)))
            least_spent = spent
        budget = least_spent - EPSILON
    return rows[::-1]


def _goals_by_spent(front: ProblemGraph) -> dict[Exact, list[int]]:
    """Group the goal vertices that can be reached by the amount that they have spent."""
    goals: dict[Exact, list[int]] = {}
    for goal in front.goals[front.distances[front.goals] != inf].tolist():
        spent = 0 if front.spent is None else front.spent.item(goal)
        goals.setdefault(Fraction(spent, front.spent_unit.denominator), []).append(goal)
    return goals


def _rows_of_front(
    problem: BudgetedProblem, front: ProblemGraph, goals: dict[Exact, list[int]]
) -> Iterator[AtBudget]:
    """Yield a row for each amount in `goals`, the smallest first. A budget allows the goals that
    have spent just that much, and the nearest of those that have spent less."""
    paths = SingleSourcePaths.find(front.ending_at_goals(), front.goals)
    nearest: list[int] = []
    for spent in sorted(goals):
        if paths is None:  # there is a cycle of zero cost
            yield _solved_at(problem, spent)
        else:
            arrival = paths.to_nearest(nearest + goals[spent])
            nearest = arrival.vertices
            yield AtBudget(as_length(spent), *paths.route(arrival))


def _solved_at(problem: BudgetedProblem, budget: Exact) -> AtBudget:
    """Return the row for one budget, by a search of its own."""
    paths = shortest_paths(problem.at_budget(budget))
    moves = paths[0].moves if paths else None
    return AtBudget(as_length(budget), paths.length, paths.count, moves, paths.graph.size)
