"""Many origins and destinations on one problem."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from toolkit.api.loading import problem_of
from toolkit.errors import InputError
from toolkit.model import Problem
from toolkit.problems.options import IfItApplies
from toolkit.reports.pairs import Routes, read_pairs, require_no_ends, shares_table

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd


def solve_pairs(problem: object, pairs: Any, **options: Any) -> pd.DataFrame:
    """Find the shortest paths for each of many origins and destinations.

    Parameters
    ----------
    problem, **options
        As for `shortest_paths`.
    pairs : DataFrame, file or list
        A table with the columns `from` and `to`, or a list of (from, to).

    Returns
    -------
    DataFrame
        With `from`, `to`, `length`, `path_count` and the first path's `moves`. An unknown end costs
        only its row, which has an `error`. A DataFrame of pairs keeps its index.

    Examples
    --------
    >>> trips = pd.DataFrame({"from": [0, 1], "to": [2, 2]}, index=["far", "near"])
    >>> toolkit.solve_pairs(nx.cycle_graph(4), trips)[["length", "path_count"]]
          length path_count
    far        2          2
    near       1          1
    """
    loaded = _without_ends(problem, options)
    asked = read_pairs(loaded, pairs)
    frame = Routes.of(loaded, asked).table().frame()
    return frame.set_axis([row.label for row in asked]) if hasattr(pairs, "columns") else frame


def pair_chokepoints(problem: object, pairs: Any = None, **options: Any) -> pd.DataFrame:
    """Add up each place's share of the shortest paths of many pairs.

    Parameters
    ----------
    problem, **options
        As for `shortest_paths`.
    pairs : optional
        As for `solve_pairs`. Without them, all pairs count, which gives the betweenness.

    Returns
    -------
    DataFrame
        Each place with its `share`, the busiest first. A pair's own ends are left out.

    Examples
    --------
    >>> toolkit.pair_chokepoints(nx.path_graph(3)).head(1)
       state  share
    0      1    1.0
    """
    loaded = _without_ends(problem, options)
    asked = None if pairs is None else read_pairs(loaded, pairs)
    for row in asked or ():
        if row.error:
            raise InputError(row.error)
    return shares_table(loaded, asked).frame()


def _without_ends(problem: object, options: dict[str, Any]) -> Problem:
    require_no_ends(options)
    reading = {} if isinstance(problem, Problem) else {"needs_ends": IfItApplies(0)}
    return problem_of(problem, None, None, reading | options)
