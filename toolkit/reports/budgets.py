"""What each budget buys."""

from typing import Any

from toolkit.analysis.budgets import budgeted, each_budget, first_budgets
from toolkit.errors import TooLargeError
from toolkit.files.columns import LENGTH, PATH_COUNT, Length
from toolkit.files.table import Table
from toolkit.model import Cost, Problem
from toolkit.model.abilities import Budgeted
from toolkit.search.costs import amount

PREVIEW_ROWS, PREVIEW_STATES = 12, 1_000_000


def has_budget(problem: Problem) -> bool:
    return isinstance(problem, Budgeted) and problem.has_tolls


def tradeoff_table(problem: Problem, up_to: Cost | str | None) -> Table:
    try:
        bought = list(each_budget(problem, None if up_to is None else amount(up_to, "up_to")))
    except TooLargeError as error:
        raise TooLargeError(f"{error} Or list only the smaller budgets, with `up_to=`.") from None
    rows = [
        (*row[:3], None if row.moves is None else problem.write_moves(row.moves)) for row in bought
    ]
    return Table(
        (Length(budgeted(problem).budget_name), LENGTH, PATH_COUNT, "moves"), rows, len(rows)
    )


def budget_preview(problem: Problem) -> tuple[Table, bool]:
    """Return the trade-off as far as a moment's work goes, and whether that is all of it.

    Of the budgets too small to help, only the last is kept.
    """
    rows: list[tuple[Any, ...]] = []
    whole, trial, states = True, problem.limited_to(PREVIEW_STATES), PREVIEW_STATES
    try:
        for row in first_budgets(trial):
            if len(rows) > PREVIEW_ROWS or states <= 0:
                whole = False
                break
            if not row.path_count:
                rows.clear()
            rows.append(row[:3])
            states -= row.searched
    except TooLargeError:
        whole = False
    return Table((budgeted(problem).budget_name, LENGTH, PATH_COUNT), rows, len(rows)), whole
