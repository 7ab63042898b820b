"""A problem's graph for other tools."""

from typing import Any

import igraph
import networkx as nx

from toolkit.api.loading import problem_of
from toolkit.files.source import FileName
from toolkit.reports import exchange


def to_networkx(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    shortest: bool = False,
    **options: Any,
) -> "nx.DiGraph[Any]":
    """Make a networkx graph of a problem's states and moves.

    Parameters
    ----------
    problem, start, goal, **options
        As for `shortest_paths`.
    shortest : bool
        Keep only the states and moves on shortest paths.

    Returns
    -------
    DiGraph
        Or a MultiDiGraph, where two moves join the same states. Nodes have `label`, `is_start`,
        `is_goal`, `distance` and `paths_through`; edges have `move`, `weight` and `paths_through`.

    Examples
    --------
    >>> list(toolkit.to_networkx(nx.cycle_graph(5), 0, 2, shortest=True).edges)
    [(0, 1), (1, 2)]
    """
    return exchange.to_networkx(problem_of(problem, start, goal, options), shortest, own_nodes=True)


def to_igraph(
    problem: object,
    start: object = None,
    goal: object = None,
    *,
    shortest: bool = False,
    **options: Any,
) -> igraph.Graph:
    """Make a directed igraph graph of a problem's states and moves.

    Parameters
    ----------
    problem, start, goal, shortest, **options
        As for `to_networkx`.

    Returns
    -------
    igraph.Graph
        With the attributes that `to_networkx` gives, and a `name` for each vertex.

    Examples
    --------
    >>> toolkit.to_igraph(["S.G"]).vs["name"]
    ['1,1', '1,2', '1,3']
    """
    return exchange.to_igraph(problem_of(problem, start, goal, options), shortest)


def export(
    problem: object,
    file: FileName,
    *,
    start: object = None,
    goal: object = None,
    shortest: bool = False,
    **options: Any,
) -> tuple[int, int]:
    """Write a problem's graph to a file.

    Parameters
    ----------
    problem, start, goal, shortest, **options
        As for `to_networkx`.
    file : str or path
        Its ending picks the format: `.graphml`, `.gexf`, `.dot` or `.csv`.

    Returns
    -------
    (int, int)
        How many states and edges were written.

    Examples
    --------
    >>> toolkit.export("examples/maze.txt", "maze.graphml")
    (14, 28)
    """
    return exchange.export(problem_of(problem, start, goal, options), file, shortest=shortest)
