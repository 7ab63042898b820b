"""Many origins and destinations on one problem."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from toolkit.api.loading import problem_of
from toolkit.model import Problem
from toolkit.problems.options import IfItApplies
from toolkit.reports.pairs import (
    OF_A_NETWORK,
    Routes,
    Trips,
    require_no_ends,
    require_pairs,
    shares_table,
)
from toolkit.reports.traffic import loads_under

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
        only its row, which has an `error`. A table keeps its other columns, and its index.

    Examples
    --------
    >>> trips = pd.DataFrame({"from": [0, 1], "to": [2, 2]}, index=["far", "near"])
    >>> toolkit.solve_pairs(nx.cycle_graph(4), trips)[["length", "path_count"]]
          length path_count
    far        2          2
    near       1          1
    """
    loaded = without_ends(problem, options)
    trips = Trips(loaded, pairs)
    frame = Routes.of(trips).table().frame()
    return frame if trips.table.index is None else frame.set_axis(trips.table.index)


def pair_chokepoints(
    problem: object, pairs: Any = None, *, volume: str | None = None, **options: Any
) -> pd.DataFrame:
    """Add up each place's share of the shortest paths of many pairs.

    Parameters
    ----------
    problem, **options
        As for `shortest_paths`.
    pairs : optional
        As for `solve_pairs`. Without them, all pairs count, which gives the betweenness.
    volume : str, optional
        As for `traffic`. Each pair counts by its volume, if the table has one.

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
    loaded = without_ends(problem, options)
    require_pairs(pairs, volume=volume)
    if trips := None if pairs is None else Trips(loaded, pairs):
        trips.require_known()
    return shares_table(loaded, trips, volume).frame()


def traffic(
    network: object,
    pairs: Any = None,
    split: str = "paths",
    *,
    volume: str | None = None,
    start: object = None,
    goal: object = None,
    **options: Any,
) -> pd.DataFrame:
    """Find each link's load when every trip takes its shortest paths.

    Costs are fixed, so no congestion is modelled.

    Parameters
    ----------
    network, **options
        As for `shortest_paths`.
    pairs : DataFrame, file or list, optional
        The demand: a table of origins, destinations and volumes, a square matrix, or a list of
        (from, to, volume). Without it, every ordered pair has 1, which gives edge betweenness.
    split : "paths" or "hops"
        Share a volume evenly among its shortest paths; or at each node among the links that stay
        on one, as routers do.
    volume : str, optional
        The column of volumes, if it is not called volume, demand, trips or flow; or "none".
    start, goal : optional
        One trip, in place of the pairs.

    Returns
    -------
    DataFrame
        A row for each link in each direction: `source`, `target`, `load`, its own columns, and its
        `utilisation` if it has a capacity. `attrs` has the `total_cost` and the `stranded` volume.

    Examples
    --------
    >>> toolkit.traffic(nx.cycle_graph(4), [(0, 2, 10)]).query("load > 0")
       source  target  load
    0       0       1   5.0
    2       0       3   5.0
    4       1       2   5.0
    7       3       2   5.0
    """
    if pairs is None and start is not None and goal is not None:
        pairs, start, goal = [(start, goal)], None, None
    require_pairs(pairs, volume=volume)
    loaded = without_ends(network, options | {"start": start, "goal": goal}, of_network=True)
    found = loads_under(loaded, None if pairs is None else Trips(loaded, pairs), volume, split)
    frame = found.table().frame()
    frame.attrs = {"total_cost": found.total_cost, "stranded": found.stranded}
    return frame


def without_ends(problem: object, options: dict[str, Any], of_network: bool = False) -> Problem:
    require_no_ends(options)
    reading = {"needs_ends": IfItApplies(0)} | (OF_A_NETWORK if of_network else {})
    reading = {} if isinstance(problem, Problem) else reading
    return problem_of(problem, None, None, reading | options)
