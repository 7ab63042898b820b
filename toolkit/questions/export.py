"""`export`: a problem's graph for igraph, networkx, GraphML, GEXF, DOT or an edge CSV."""

from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import igraph
import networkx as nx

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.files import FileName, format_suffix, require_writable
from toolkit.model import Facts, Problem, ProblemGraph
from toolkit.questions.arguments import problem_of
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.cells import xml_text
from toolkit.results.columns import PATHS_THROUGH
from toolkit.type_names import Node
from toolkit.writing.graphs import GRAPH_ENDINGS, write_graph


class GraphData(NamedTuple):
    """A graph in the terms that networkx and igraph share. Nodes are known by their `label`."""

    attributes: Facts
    nodes: list[Facts]
    edges: list[tuple[str, str, Facts]]
    cells: list[object]  # what stands for each node in a table: a name, or the user's own object


def to_networkx(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    *,
    shortest: bool = False,
    **options: Any,
) -> "nx.DiGraph[Node]":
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
        problem_of(problem, Options.of(options, start, goal, weight)), shortest, keep_objects=True
    )


def to_igraph(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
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
    loaded = problem_of(problem, Options.of(options, start, goal, weight))
    attributes, nodes, edges, cells = _graph_data(loaded, shortest)
    numbers = {node["label"]: number for number, node in enumerate(nodes)}
    return igraph.Graph(
        len(nodes),
        [(numbers[tail], numbers[head]) for tail, head, _ in edges],
        directed=True,
        graph_attrs=attributes,
        vertex_attrs={
            # Names must be unique, so use the labels if two nodes have the same cell.
            "name": cells if len({*cells}) == len(cells) else list(numbers),
            **_attribute_lists(nodes),
        },
        edge_attrs=_attribute_lists([move for _, _, move in edges]),
    )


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
    suffix = format_suffix(file, GRAPH_ENDINGS)
    require_writable(file)
    graph = _as_networkx(loaded, shortest)
    write_graph(graph, file, suffix)
    return len(graph), graph.number_of_edges()


def _as_networkx(
    problem: Problem, shortest: bool, keep_objects: bool = False
) -> "nx.DiGraph[Node]":
    """Build the networkx graph. Its nodes are labels or, with `keep_objects`, the user's own
    objects, provided that no two states share one."""
    attributes, nodes, edges, cells = _graph_data(problem, shortest)
    is_simple = len({edge[:2] for edge in edges}) == len(edges)
    result: nx.DiGraph[Node] = nx.DiGraph() if is_simple else nx.MultiDiGraph()
    result.graph |= attributes
    labels = [node["label"] for node in nodes]
    are_distinct = len({*cells}) == len(cells)
    keys = dict(zip(labels, cells if keep_objects and are_distinct else labels, strict=True))
    result.add_nodes_from((keys[node["label"]], node) for node in nodes)
    result.add_edges_from((keys[tail], keys[head], move) for tail, head, move in edges)
    return result


def _attribute_lists(records: list[Facts]) -> dict[str, list[object]]:
    """Turn records into a list for each key: [{"a": 1}, {"b": 2}] gives {"a": [1, None], "b":
    [None, 2]}."""
    names = dict.fromkeys(name for record in records for name in record)
    return {str(name): [record.get(name) for record in records] for name in names}


def _graph_data(problem: Problem, shortest: bool) -> GraphData:
    """Collect the nodes and edges of a problem's whole graph, or of its shortest paths alone."""
    paths: ShortestPaths | None
    if shortest:
        paths = shortest_paths(problem)
        graph = paths.graph
        vertices, edges = list(paths.through_vertices), list(paths.through_edges)
    else:
        graph = problem.whole_graph()
        paths = ShortestPaths(problem, graph) if problem.has_ends else None
        vertices, edges = list(range(graph.size)), list(range(len(graph.tails)))
    data = GraphData({"problem": Path(problem.name).name, **problem.assumptions()}, [], [], [])
    # A zone (a node that routes may not pass through) has one vertex to depart from and one to
    # arrive at. Leave out the second if none of the edges enters it.
    departure_of = _zone_departures(graph, vertices)
    unused = departure_of.keys() - set(graph.heads[edges].tolist()) if departure_of else set()
    vertices = [vertex for vertex in vertices if vertex not in unused]
    names, goals = _unique_names(problem, graph, vertices), set(graph.goals.tolist())
    for done, (vertex, name) in enumerate(names.items()):
        progress.report("Collecting states", done, len(names))
        node = {"label": name, "is_start": vertex == graph.start, "is_goal": vertex in goals}
        if graph.start is not None and graph.distances[vertex] != inf:
            node["distance"] = graph.unit.length(graph.distances[vertex])
        if paths is not None:
            node["paths_through"] = paths.through_vertices.get(vertex, 0)
        data.nodes.append(node)
        data.cells.append(problem.state_cell(graph.state(vertex)))
    for done, edge in enumerate(edges):
        progress.report("Collecting moves", done, len(edges))
        attributes: Facts = {"move": graph.labels[graph.moves.item(edge)]}
        attributes["weight"] = graph.unit.length(graph.edge_costs.item(edge))
        if paths is not None:
            attributes[PATHS_THROUGH] = paths.through_edges.get(edge, 0)
        tail, head = graph.tails.item(edge), graph.heads.item(edge)
        if head in departure_of:
            attributes["arrives_at_zone"] = names[departure_of[head]]
        data.edges.append((names[tail], names[head], attributes))
    if paths is not None:
        data.attributes["path_count"] = paths.count
    return data


def _zone_departures(graph: ProblemGraph, vertices: list[int]) -> dict[int, int]:
    """Map each zone's arrival vertex to its departure vertex.

    A zone is a node that routes may not pass through, so the graph splits it into two vertices with
    the same state. The first has the edges out, and the second has the edges in.
    """
    if graph.bases is None or graph.links is None:  # a network with zones has both
        return {}
    first_with_state: dict[object, int] = {}
    departure_of = {
        vertex: first_with_state.setdefault(graph.state(vertex), vertex) for vertex in vertices
    }
    return {vertex: departure for vertex, departure in departure_of.items() if vertex != departure}


def _unique_names(problem: Problem, graph: ProblemGraph, vertices: list[int]) -> dict[int, str]:
    """Return a different name for each vertex. If two states print alike, as 1 and "1" do, the
    second gets its vertex number too, as in "1 #7"."""
    named: dict[str, int] = {}
    for vertex in vertices:
        name = xml_text(problem.state_name(graph.state(vertex)))
        while name in named:
            name = f"{name} #{vertex}"
        named[name] = vertex
    return {vertex: name for name, vertex in named.items()}
