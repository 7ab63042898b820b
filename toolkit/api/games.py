"""What a level's designer and its player want to know."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from toolkit.api.loading import problem_of
from toolkit.reports.hints import hints_table
from toolkit.reports.mechanics import Mechanics

if TYPE_CHECKING:
    import pandas as pd


def mechanics(
    problem: object, start: object = None, goal: object = None, **options: Any
) -> pd.DataFrame:
    """Find which mechanics a solution needs, and which the player can skip.

    A maze's mechanics are its tiles. Your own rules name those that each move uses.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.

    Returns
    -------
    DataFrame
        A row for each `mechanic` that play can reach. `least` and `most` say how much of it the
        shortest paths use. `length_without` and `path_count_without` are with its moves forbidden,
        and it is `needed` if that leaves no solution.

    Examples
    --------
    >>> toolkit.mechanics(["S~G", "..."], legend={"~": "cost 2"})[["mechanic", "most", "needed"]]
      mechanic  most  needed
    0   cost 2     1   False
    """
    return Mechanics.of(problem_of(problem, start, goal, options)).table().frame()


def hints(
    problem: object, start: object = None, goal: object = None, **options: Any
) -> pd.DataFrame:
    """Find the best moves from every state that play reaches.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.

    Returns
    -------
    DataFrame
        A row for each `state`, with the cost that is `remaining`, which is missing where the game
        is lost, and a list of the best moves as `next`.

    Examples
    --------
    >>> toolkit.hints(["S.", ".G"]).head(2)
      state  remaining    next
    0   1,1          2  [E, S]
    1   1,2          1     [S]
    """
    return hints_table(problem_of(problem, start, goal, options)).frame()
