"""What a change to a problem would do: an edit, or another budget."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from toolkit.analysis.editors import editor_of, part_to_edit
from toolkit.analysis.edits import single_edits
from toolkit.analysis.paths import shortest_paths
from toolkit.analysis.trials import Effort
from toolkit.api.loading import problem_of
from toolkit.api.networks import without_ends
from toolkit.batch.workers import Workers
from toolkit.files.source import FileName
from toolkit.model import Cost
from toolkit.reports.budgets import tradeoff_table
from toolkit.reports.edits import edits_table, unique_edits, unique_table
from toolkit.reports.pairs import Trips, require_pairs
from toolkit.reports.traffic import additions_to_route, edits_under

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd


def edits(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    nodes: bool = False,
    links: bool = False,
    add: Any = None,
    pairs: Any = None,
    volume: str | None = None,
    split: str | None = None,
    jobs: int = 1,
    **options: Any,
) -> pd.DataFrame:
    """Find which wall or closure matters most.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    nodes : bool
        Close a graph's nodes, and not its links.
    links : bool
        Close one link at a time, and not its parallel links too.
    add : DataFrame or file, optional
        Try each link of this table instead. The best then comes first.
    pairs, volume, split : optional
        As for `traffic`. The table then has each edit's `total_cost`, its `stranded` volume, and
        its `max_utilisation` if links have capacities.
    jobs : int
        How many processes solve the edits of Sokoban or of your own rules.

    Returns
    -------
    DataFrame
        A row for each single `edit` that changes the `length` or the `path_count`, with where it is
        made. The most harmful comes first or, where there is no solution, the best repair.

    Examples
    --------
    >>> toolkit.edits(nx.cycle_graph(5), 0, 2)
        edit  source  target  length path_count
    0  close       0       1       3          1
    1  close       1       2       3          1
    """
    require_pairs(pairs, volume=volume, split=split)
    part = part_to_edit(nodes, links, add)
    if pairs is not None:
        trips = Trips(without_ends(problem, options | {"start": start, "goal": goal}, True), pairs)
        return edits_under(trips, volume, split, part, add).table.frame()
    loaded = problem_of(problem, start, goal, options)
    if add is not None:
        return additions_to_route(loaded, add).frame()
    editor = editor_of(loaded, part)
    found = single_edits(editor, shortest_paths(loaded), Effort(loaded, map=Workers(jobs).each))
    return edits_table(editor, found).frame()


def make_unique(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    nodes: bool = False,
    write: FileName | None = None,
    **options: Any,
) -> pd.DataFrame | None:
    """Find edits that together leave one shortest path of the same length.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    nodes : bool
        Close a graph's nodes, and not its links.
    write : str or path, optional
        Save the level with these edits, in the form that it came in.

    Returns
    -------
    DataFrame or None
        A row for each edit, none of which is needless. None if no such edits were found.

    Examples
    --------
    >>> toolkit.make_unique(["S.", ".G"])
        edit  slice  row  column
    0  block      1    2       1
    """
    loaded = problem_of(problem, start, goal, options)
    editor = editor_of(loaded, part_to_edit(nodes, False))
    chosen = unique_edits(editor, shortest_paths(loaded), write).edits
    return None if chosen is None else unique_table(editor, chosen).frame()


def tradeoff(
    problem: object,
    up_to: Cost | None = None,
    *,
    start: object = None,
    goal: object = None,
    **options: Any,
) -> pd.DataFrame:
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
    return tradeoff_table(problem_of(problem, start, goal, options), up_to).frame()
