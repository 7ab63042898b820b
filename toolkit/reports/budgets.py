"""What each budget buys."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import InputError, TooLargeError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Problem
from toolkit.model.abilities import Budgeted

if TYPE_CHECKING:
    import pandas as pd

PREVIEW_ROWS, PREVIEW_STATES = 12, 1_000_000


def budgeted(problem: Problem[Any]) -> Budgeted:
    if not isinstance(problem, Budgeted):
        raise InputError(f"{problem.name}: the {problem.kind} kind has no budget to trade.")
    return problem


def at_each_budget(problem: Problem[Any], up_to: int | None = None) -> Iterator[ShortestPaths]:
    variants = islice(budgeted(problem).budgets(), None if up_to is None else up_to + 1)
    for done, variant in enumerate(variants):
        progress.report("Trying budgets", done)
        yield shortest_paths(variant)


def tradeoff_table(problem: Problem[Any], up_to: int | None) -> Table:
    rows = [
        (budget, paths.length, paths.count, str(paths[0]) if paths else None)
        for budget, paths in enumerate(at_each_budget(problem, up_to))
    ]
    return Table((budgeted(problem).budget_name, LENGTH, PATH_COUNT, "moves"), rows, len(rows))


def budget_preview(problem: Problem[Any]) -> tuple[Table, bool]:
    """The trade-off, as far as a moment's work goes, and whether that is all of it.

    Of the budgets too small to help, only the last is kept.
    """
    rows: list[tuple[Any, ...]] = []
    whole, states = True, PREVIEW_STATES
    try:
        for budget, paths in enumerate(at_each_budget(problem)):
            if states <= 0 or len(rows) > PREVIEW_ROWS:
                whole = False
                break
            if not paths:
                rows.clear()
            rows.append((budget, paths.length, paths.count))
            states -= paths.graph.size
    except TooLargeError:
        whole = False
    return Table((budgeted(problem).budget_name, LENGTH, PATH_COUNT), rows, len(rows)), whole


def tradeoff(problem: Problem[Any], up_to: int | None = None) -> "pd.DataFrame":
    """The length, count and first path at each budget, up to the last that changes them."""
    return tradeoff_table(problem, up_to).frame()
