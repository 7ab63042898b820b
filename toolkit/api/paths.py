"""The shortest paths, those nearly as short, and what they cross."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from toolkit.analysis import answers, near
from toolkit.analysis import paths as shortest
from toolkit.analysis.answers import Verdict
from toolkit.analysis.paths import Paths, ShortestPaths
from toolkit.analysis.uncounted import known_paths
from toolkit.api.loading import problem_of
from toolkit.model import Cost, Path
from toolkit.reports.solutions import Listing, chokepoints_table, lengths_table

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd


def shortest_paths(
    problem: object, start: object = None, goal: object = None, **options: Any
) -> ShortestPaths:
    """Find every shortest path, and count them exactly without listing them.

    Parameters
    ----------
    problem
        A problem from `load` or `explore`, or anything that `load` takes, such as a file or a
        networkx graph. A loaded problem is not solved again for a second question.
    start, goal : optional
        The ends, in place of the problem's own. Give several goals as `goals=[...]`.
    **options
        Those of `load`, such as `weight="km"`. With a loaded problem, each is applied or refused.

    Returns
    -------
    ShortestPaths
        With `length` and `count`. They can be indexed, sliced, iterated over and sampled. Where
        there is no solution, `count` is 0 and `reason` says why.

    Raises
    ------
    InputError
        If the problem cannot be read, or an end is unknown.
    TooLargeError
        If the search would pass `max_states`.

    Notes
    -----
    Costs add up exactly, so 0.1 + 0.2 ties with 0.3. Paths are ordered by their moves as text.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> paths = toolkit.shortest_paths(G, 16, 29, weight=None)
    >>> paths.length, paths.count
    (5, 14)
    >>> G.subgraph(paths[0]).number_of_nodes()
    6
    """
    return shortest.shortest_paths(problem_of(problem, start, goal, options))


def near_paths(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    within: Cost | str | None = None,
    best: int | None = None,
    **options: Any,
) -> Paths:
    """Find the paths that are nearly as short as the shortest. None repeats a state.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    within : number, optional
        Take the paths that are at most this much longer than the shortest.
    best : int, optional
        Take this many of the shortest. With neither, take the shortest paths.

    Returns
    -------
    Paths
        In order of length.

    Examples
    --------
    >>> toolkit.near_paths(["S..", "...", "..G"], within=4).by_length
    {4: 6, 6: 4, 8: 2}
    """
    return near.near_paths(problem_of(problem, start, goal, options), within=within, best=best)


def one_path(
    problem: object, start: object = None, goal: object = None, **options: Any
) -> Path | None:
    """Find one shortest path, even of a crossword that has too many fills to count.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.

    Returns
    -------
    Path or None
        None if there is no solution.

    Examples
    --------
    >>> list(toolkit.one_path("examples/metro.csv", "Airport", "Park"))
    ['Airport', 'Market', 'Park']
    """
    return next(iter(known_paths(problem_of(problem, start, goal, options))), None)


def paths_table(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    within: Cost | None = None,
    best: int | None = None,
    limit: int | None = None,
    nth: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    steps: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """List the shortest paths in a table.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    within, best : optional
        As for `near_paths`.
    limit, nth, sample : int, optional
        List only the first so many, the one with this number from 1, or a uniform sample.
    seed : int, optional
        Makes the sample repeatable.
    steps : bool
        Give a row for each move, with the `state` that it reaches.

    Returns
    -------
    DataFrame
        With `number`, `length` and `moves`.

    Raises
    ------
    TooLargeError
        If there are over a million paths, and neither `limit` nor `sample` is given.

    Examples
    --------
    >>> toolkit.paths_table(["S.", ".G"])["moves"].tolist()
    ['ES', 'SE']
    """
    paths = near_paths(problem, start, goal, within=within, best=best, **options)
    listing = Listing(paths, limit=limit, nth=nth, sample=sample, seed=seed)
    if limit is None and sample is None:
        listing.require_few("Give `limit=` or `sample=`, or iterate over shortest_paths.")
    return (listing.steps() if steps else listing.table()).frame()


def chokepoints(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    within: Cost | None = None,
    best: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Count the shortest paths that cross each place.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    within, best : optional
        As for `near_paths`.

    Returns
    -------
    DataFrame
        A row for each place that some path crosses: its `state`, or a maze's `slice`, `row` and
        `column`; and `paths_through`, `share` and `on_every_path`.

    Examples
    --------
    >>> table = toolkit.chokepoints(nx.karate_club_graph(), 16, 29, weight=None)
    >>> table.loc[table["on_every_path"], "state"].tolist()
    [16, 0, 29]
    """
    paths = near_paths(problem, start, goal, within=within, best=best, **options)
    return chokepoints_table(paths).frame()


def count_within(
    problem: object, within: Cost, *, start: object = None, goal: object = None, **options: Any
) -> pd.DataFrame:
    """Count the paths of each length, from the shortest up to `within` more.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    within : number

    Returns
    -------
    DataFrame
        With `length` and `path_count`.

    Examples
    --------
    >>> toolkit.count_within("examples/metro.csv", 2, start="Airport", goal="Stadium")
       length path_count
    0      17          1
    1      19          2
    """
    return lengths_table(near_paths(problem, start, goal, within=within, **options)).frame()


def check(
    problem: object,
    answer: str | Path | Iterable[object],
    *,
    start: object = None,
    goal: object = None,
    within: Cost | str | None = None,
    hint: bool = False,
    **options: Any,
) -> Verdict:
    """Judge someone's answer. Many answers to one loaded problem cost about one solve.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    answer : str, Path or list
        The moves, or a graph's nodes. "none" claims that there is no solution.
    within : number, optional
        Also accept an answer that is at most this much longer than the shortest.
    hint : bool
        Also find what remains, and the best moves, from where the answer ends.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> G = nx.cycle_graph(5)
    >>> toolkit.check(G, [0, 1, 2], start=0, goal=2).optimal
    True
    >>> toolkit.check(G, [0, 4, 3, 2], start=0, goal=2).reason
    'Move 1, 4, leaves every shortest path.'
    """
    return answers.check(
        problem_of(problem, start, goal, options), answer, within=within, hint=hint
    )
