"""`export`: a problem's graph for igraph, networkx, GraphML, GEXF, DOT or an edge CSV."""

from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import networkx as nx

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.files import FileName, ending, require_writable
from toolkit.model import Facts, Problem, ProblemGraph
from toolkit.questions.arguments import problem_of
from toolkit.reading.option_types import Weight
from toolkit.reading.options import OWN, Options
from toolkit.results.cells import xml_text
from toolkit.results.columns import PATHS_THROUGH
from toolkit.writing.graphs import GRAPH_ENDINGS, write_graph


class Described(NamedTuple):
    """A graph in the terms that networkx and igraph share. Nodes are known by their `label`."""

    attributes: Facts
    nodes: list[Facts]
    edges: list[tuple[str, str, Facts]]
    cells: list[object]  # what stands for each node in a table: a name, or the user's own object


def to_networkx(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = OWN,
    *,
    shortest: bool = False,
    **options: Any,
) -> "nx.DiGraph[Any]":
    """Make a networkx graph of a problem's states and moves.

    Parameters
    ----------
    problem, start, goal, weight, **options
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
    return _as_networkx(
        problem_of(problem, Options.of(options, start, goal, weight)), shortest, own_nodes=True
    )


def to_igraph(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = OWN,
    *,
    shortest: bool = False,
    **options: Any,
) -> igraph.Graph:
    """Make a directed igraph graph of a problem's states and moves.

    Parameters
    ----------
    problem, start, goal, weight, shortest, **options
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
    return _as_igraph(problem_of(problem, Options.of(options, start, goal, weight)), shortest)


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
    loaded = problem_of(problem, Options.of(options, start, goal))
    suffix = ending(file, GRAPH_ENDINGS)
    require_writable(file)
    graph = _as_networkx(loaded, shortest)
    write_graph(graph, file, suffix)
    return len(graph), graph.number_of_edges()


def _as_networkx(problem: Problem, shortest: bool, own_nodes: bool = False) -> "nx.DiGraph[Any]":
    """Return the graph for networkx. With `own_nodes`, the nodes are the user's objects where each
    state has one of its own."""
    attributes, nodes, edges, cells = _described(problem, shortest)
    is_simple = len({edge[:2] for edge in edges}) == len(edges)
    result: nx.DiGraph[Any] = nx.DiGraph() if is_simple else nx.MultiDiGraph()
    result.graph |= attributes
    labels = [node["label"] for node in nodes]
    are_distinct = len({*cells}) == len(cells)
    keys = dict(zip(labels, cells if own_nodes and are_distinct else labels, strict=True))
    result.add_nodes_from((keys[node["label"]], node) for node in nodes)
    result.add_edges_from((keys[tail], keys[head], move) for tail, head, move in edges)
    return result


def _as_igraph(problem: Problem, shortest: bool) -> igraph.Graph:
    attributes, nodes, edges, cells = _described(problem, shortest)
    numbers = {node["label"]: number for number, node in enumerate(nodes)}
    return igraph.Graph(
        len(nodes),
        [(numbers[tail], numbers[head]) for tail, head, _ in edges],
        directed=True,
        graph_attrs=attributes,
        vertex_attrs={
            "name": cells if len({*cells}) == len(cells) else [*numbers],
            **_columns(nodes),
        },
        edge_attrs=_columns([move for _, _, move in edges]),
    )


def _columns(records: list[Facts]) -> dict[str, list[Any]]:
    names = dict.fromkeys(name for record in records for name in record)
    return {str(name): [record.get(name) for record in records] for name in names}


def _described(problem: Problem, shortest: bool) -> Described:
    paths: ShortestPaths | None
    if shortest:
        paths = shortest_paths(problem)
        graph = paths.graph
        vertices, edges = list(paths.through_vertices), list(paths.through_edges)
    else:
        graph = problem.whole_graph()
        paths = ShortestPaths(problem, graph) if problem.has_ends else None
        vertices, edges = list(range(graph.size)), list(range(len(graph.tails)))
    found = Described({"problem": Path(problem.name).name, **problem.assumptions()}, [], [], [])
    zones = _second_vertices(graph, vertices)
    unused = zones.keys() - set(graph.heads[edges].tolist()) if zones else set()
    vertices = [vertex for vertex in vertices if vertex not in unused]
    names, goals = _names(problem, graph, vertices), set(graph.goals.tolist())
    for done, (vertex, name) in enumerate(names.items()):
        progress.report("Collecting states", done, len(names))
        node = {"label": name, "is_start": vertex == graph.start, "is_goal": vertex in goals}
        if graph.start is not None and graph.distances[vertex] != inf:
            node["distance"] = graph.unit.length(graph.distances[vertex])
        if paths is not None:
            node["paths_through"] = paths.through_vertices.get(vertex, 0)
        found.nodes.append(node)
        found.cells.append(problem.state_cell(graph.state(vertex)))
    for done, edge in enumerate(edges):
        progress.report("Collecting moves", done, len(edges))
        move: Facts = {"move": graph.labels[graph.moves.item(edge)]}
        move["weight"] = graph.unit.length(graph.edge_costs.item(edge))
        if paths is not None:
            move[PATHS_THROUGH] = paths.through_edges.get(edge, 0)
        tail, head = graph.tails.item(edge), graph.heads.item(edge)
        if head in zones:
            move["arrives_at_zone"] = names[zones[head]]
        found.edges.append((names[tail], names[head], move))
    if paths is not None:
        found.attributes["path_count"] = paths.count
    return found


def _second_vertices(graph: ProblemGraph, vertices: list[int]) -> dict[int, int]:
    """Return each vertex at which a zone's edges arrive, with the one from which they leave."""
    if graph.bases is None or graph.links is None:
        return {}
    firsts: dict[object, int] = {}
    owners = {vertex: firsts.setdefault(graph.state(vertex), vertex) for vertex in vertices}
    return {vertex: first for vertex, first in owners.items() if vertex != first}


def _names(problem: Problem, graph: ProblemGraph, vertices: list[int]) -> dict[int, str]:
    """Return a name for each state. Two states may print alike, as 1 and "1" do; the second then
    gets its number."""
    named: dict[str, int] = {}
    for vertex in vertices:
        name = xml_text(problem.state_name(graph.state(vertex)))
        while name in named:
            name = f"{name} #{vertex}"
        named[name] = vertex
    return {vertex: name for name, vertex in named.items()}
