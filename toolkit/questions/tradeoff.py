"""`tradeoff`: what does each budget buy?

A budget limits a resource that moves use up, such as fares or passes through walls.
"""

from dataclasses import dataclass
from typing import Any, Self

from toolkit.analysis.budgets import lazy_tradeoff_rows, require_budgeted, tradeoff_rows
from toolkit.errors import TooLargeError
from toolkit.model import Cost, Problem
from toolkit.model.capabilities import BudgetedProblem
from toolkit.questions.arguments import problem_of
from toolkit.questions.report import Report
from toolkit.questions.screen import Heading, Screen, preview_of_routes
from toolkit.reading.options import Options
from toolkit.results.columns import LENGTH, PATH_COUNT, Length
from toolkit.results.table import DataFrame, Table
from toolkit.search.costs import parse_budget

PREVIEW_ROWS, PREVIEW_STATES = 12, 1_000_000


@dataclass(frozen=True)
class TradeoffReport(Report):
    """What each budget buys. A row has the budget, the shortest length, the number of shortest
    paths, and the first one's moves."""

    problem: Problem
    rows: list[tuple[Cost, Cost | None, int, str | None]]

    @classmethod
    def of(cls, problem: Problem, up_to: Cost | str | None) -> Self:
        """Solve the problem at each budget up to `up_to` or, by default, up to the last that
        changes anything."""
        max_budget = None if up_to is None else parse_budget(up_to, "up_to")
        rows = []
        try:
            for row in tradeoff_rows(problem, max_budget):
                moves = None if row.moves is None else problem.write_moves(row.moves)
                rows.append((*row[:3], moves))
        except TooLargeError as error:
            raise TooLargeError(
                f"{error} Or list only the smaller budgets, with `up_to=`."
            ) from None
        return cls(problem, rows)

    def table(self) -> Table:
        budget = Length(require_budgeted(self.problem).budget_name)
        return Table((budget, LENGTH, PATH_COUNT, "moves"), self.rows, len(self.rows))

    def screen(self) -> Screen:
        """Yield the table, and the reason if no budget gives a solution. The heading leaves out
        the problem's own budget, since each row has another."""
        assumptions = self.problem.assumptions()
        assumptions.pop(require_budgeted(self.problem).budget_name, None)
        yield Heading(self.problem.name, assumptions)
        yield preview_of_routes(self.problem, self.table(), most=100)
        if not any(count for _, _, count, _ in self.rows):
            yield f"  {self.problem.why_unsolvable()}"


def tradeoff(
    problem: object,
    up_to: Cost | None = None,
    *,
    start: object = None,
    goal: object = None,
    **options: Any,
) -> DataFrame:
    """Find what each budget buys: of permeable walls, or of what `spend=` names.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    up_to : number, optional
        The largest budget to list. By default it is the last that changes anything.

    Returns
    -------
    DataFrame
        The budget, with the `length`, the `path_count` and the first path's `moves` at it.

    Examples
    --------
    >>> toolkit.tradeoff("examples/maze.txt")
       permeability  length path_count       moves
    0             0      10          1  SSDEEDNNWW
    1             1       2          1          DD
    """
    return TradeoffReport.of(problem_of(problem, Options.of(options, start, goal)), up_to).frame()


def has_budget(problem: Problem) -> bool:
    """Return whether the problem takes a budget, and a budget could change its answer."""
    return isinstance(problem, BudgetedProblem) and problem.has_tolls


def budget_preview(problem: Problem) -> tuple[Table, bool]:
    """Return the first rows of the trade-off, within a small limit of work, and whether they are
    all of it.

    Of the budgets that are too small for any solution, only the largest is kept.
    """
    rows: list[tuple[object, ...]] = []
    is_whole = True
    states_left = PREVIEW_STATES
    try:
        for row in lazy_tradeoff_rows(problem.limited_to(PREVIEW_STATES)):
            if len(rows) > PREVIEW_ROWS or states_left <= 0:
                is_whole = False
                break
            if not row.path_count:
                rows.clear()
            rows.append(row[:3])
            states_left -= row.states_searched
    except TooLargeError:
        is_whole = False
    return Table(
        (require_budgeted(problem).budget_name, LENGTH, PATH_COUNT), rows, len(rows)
    ), is_whole
