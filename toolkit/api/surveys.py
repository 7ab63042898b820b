"""Questions that give a row for each of several problems."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from toolkit.analysis.stuck import find_traps
from toolkit.api.loading import problem_of
from toolkit.files.table import Table
from toolkit.model import Problem
from toolkit.problems.loading import BUILT_IN
from toolkit.reports.comparison import CAP, compare_engines, runs_table
from toolkit.reports.stats import describe, with_flat_seconds
from toolkit.reports.stuck import Stuck

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd

ENDING = re.compile(r"\.[a-z]{3,9}$")  # of a file's name, so that a missing file is called one


def graph_stats(
    *problems: object, start: object = None, goal: object = None, **options: Any
) -> pd.DataFrame:
    """Describe the size and shape of each problem's graph.

    Parameters
    ----------
    *problems
        Each a problem or anything that `load` takes.
    start, goal, **options
        As for `shortest_paths`. They hold for every problem.

    Returns
    -------
    DataFrame
        With `states`, `edges`, `length`, `path_count`, `by_distance`, the kind's own figures, and
        the `seconds` that each phase took.

    Examples
    --------
    >>> toolkit.graph_stats("examples/maze.txt", permeability=1)[["states", "edges"]]
       states  edges
    0      31     68
    """
    described = map(describe, _each(problems, start, goal, options))
    return Table.of([with_flat_seconds(stats.record()) for stats in described]).frame()


def compare(
    *problems: object, start: object = None, goal: object = None, cap: int = CAP, **options: Any
) -> pd.DataFrame:
    """Put the same question to toolkit's search and to networkx's, as a cross-check.

    Parameters
    ----------
    *problems
        Each a problem or anything that `load` takes.
    start, goal, **options
        As for `shortest_paths`. They hold for every problem.
    cap : int
        The most paths that networkx may list in order to count them.

    Returns
    -------
    DataFrame
        A row for each `engine`, with its `length`, `path_count` and `seconds`, and whether it
        `agrees`.

    Examples
    --------
    >>> toolkit.compare("examples/maze.txt")["agrees"].tolist()
    [True, True]
    """
    each = _each(problems, start, goal, options)
    return runs_table([run for problem in each for run in compare_engines(problem, cap)]).frame()


def stuck(
    *problems: object, start: object = None, goal: object = None, **options: Any
) -> pd.DataFrame:
    """Find whether play can come to a state from which no goal can be reached.

    Parameters
    ----------
    *problems
        Each a problem or anything that `load` takes.
    start, goal, **options
        As for `shortest_paths`. They hold for every problem.

    Returns
    -------
    DataFrame
        With `can_get_stuck`, the number of `stuck_states`, and the fewest `moves` to one.

    Examples
    --------
    >>> toolkit.stuck(["GS>."], legend={">": "one-way E"})[["stuck_states", "moves"]]
       stuck_states moves
    0             2     E
    """
    each = _each(problems, start, goal, options)
    return Table.of([Stuck.of(problem, find_traps(problem)).record() for problem in each]).frame()


def _each(
    given: Iterable[Any], start: object, goal: object, options: dict[str, Any]
) -> Iterator[Problem]:
    for one in given:
        for problem in one if _are_several(one) else [one]:
            yield problem_of(problem, start, goal, options)


def _are_several(given: Any) -> bool:
    """Return whether something is a list of problems, and not the rows of one maze."""
    if isinstance(given, list | tuple):
        return all(map(_is_whole_problem, given))
    is_object = any(hasattr(given, each) for each in ("ndim", "is_directed", "read"))
    is_one = is_object or isinstance(given, str | bytes | Mapping)
    return isinstance(given, Iterable) and (getattr(given, "ndim", 0) == 1 or not is_one)


def _is_whole_problem(given: object) -> bool:
    if isinstance(given, str):
        with suppress(OSError):  # that a row is too long for a name
            return given.lower() in BUILT_IN or Path(given).is_file() or bool(ENDING.search(given))
    return not isinstance(given, str | list | tuple | np.ndarray)
