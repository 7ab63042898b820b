"""Everyday questions on a loaded network, beside networkx's fastest call, igraph and scipy."""

import random
from functools import partial as call
from time import perf_counter

import toolkit
from tests.benchmarks.measure import Timed, measure
from tests.benchmarks.questions import ROME
from tests.benchmarks.report import needs, race, within

DEPOTS = 20


def grid(side):
    import networkx as nx

    graph, draw = nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)), random.Random(1)
    for *_, values in graph.edges(data=True):
        values["km"] = draw.randint(1, 9)
    return graph


def rome():
    import networkx as nx

    arcs = [
        [*map(int, line.split()[1:])] for line in ROME.read_text().splitlines() if line[:2] == "a "
    ]
    graph = nx.DiGraph()
    graph.add_nodes_from(range(max(tail for tail, _, _ in arcs)))
    dearest_first = sorted(arcs, key=lambda arc: -arc[2])  # so that the cheapest twin stays
    graph.add_weighted_edges_from(((a - 1, b - 1, km) for a, b, km in dearest_first), "km")
    return graph


def trips(graph, links):
    """Five trips whose routes have so many links or, with None, are the longest from there."""
    import networkx as nx

    found = []
    for start in random.Random(2).sample([*graph], 5):
        _, routes = nx.single_source_dijkstra(graph, start, weight="km")
        ends = [goal for goal, route in routes.items() if links in (None, len(route) - 1)]
        found.append((start, ends[-1] if links is None else ends[len(ends) // 2]))
    return found


def depots(graph):
    return random.Random(3).sample([*graph], DEPOTS)


# Each side is given the graph, prepares what it needs, and gives a function for each question.


def ours(graph, is_loaded=True):
    given, weight = (
        (toolkit.load(graph, weight="km"), {}) if is_loaded else (graph, {"weight": "km"})
    )
    return {
        "trip": lambda ends: toolkit.shortest_paths(given, *ends, **weight).length,
        "catchment": lambda ask: toolkit.distances(given, starts=ask[0], within=ask[1])[
            "length"
        ].sum(),
        "everything": lambda start: toolkit.distances(given, start)["length"].sum(),
        "matrix": lambda _: toolkit.distance_matrix(given).to_numpy().sum(),
    }


def networkx(graph):
    import networkx as nx

    def total(starts, radius=None):
        return sum(nx.multi_source_dijkstra_path_length(graph, starts, radius, "km").values())

    return {
        "trip": lambda ends: nx.bidirectional_dijkstra(graph, *ends, "km")[0],
        "catchment": lambda ask: total(*ask),
        "everything": lambda start: total([start]),
        "matrix": lambda _: sum(total([start]) for start in graph),
    }


def igraph(graph):
    import igraph as ig
    import numpy as np

    own = ig.Graph(len(graph), [*graph.edges], graph.is_directed())
    km = [float(km) for *_, km in graph.edges(data="km")]

    def catchment(ask):
        lengths = np.min(own.distances(ask[0], weights=km), axis=0)
        return lengths[lengths <= ask[1]].sum()

    return {
        "trip": lambda ends: own.distances(*ends, weights=km)[0][0],
        "catchment": catchment,
        "everything": lambda start: sum(own.distances(start, weights=km)[0]),
        "matrix": lambda _: sum(map(sum, own.distances(weights=km))),
    }


def scipy(graph):
    import networkx as nx
    import numpy as np
    from scipy.sparse.csgraph import dijkstra

    matrix = nx.to_scipy_sparse_array(graph, weight="km", dtype=float)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)

    def catchment(ask):
        lengths = dijkstra(matrix, indices=ask[0], limit=ask[1], min_only=True)
        return lengths[np.isfinite(lengths)].sum()

    return {
        "trip": lambda ends: dijkstra(matrix, indices=ends[0])[ends[1]],
        "catchment": catchment,
        "everything": lambda start: dijkstra(matrix, indices=start).sum(),
        "matrix": lambda _: dijkstra(matrix).sum(),
    }


def timed(side, make, question, asked):
    """The mean over what is asked, of the best of a few rounds. No answer is remembered."""
    graph = make()
    ask, each = side(graph)[question], asked(graph)
    rounds, began = [], perf_counter()
    while len(rounds) < 2 or (len(rounds) < 20 and perf_counter() - began < 1):
        start = perf_counter()
        answers = [int(ask(one)) for one in each]
        rounds.append((perf_counter() - start) / len(each))
    return Timed(answers, min(rounds))


def catchments(graph, radius):
    return [(depots(graph), radius)]


def compared(work, make, question, asked, **targets):
    rivals = [
        (side.__name__, call(timed, side, make, question, asked), targets.get(side.__name__))
        for side in (networkx, igraph, scipy)
    ]
    race(work, call(timed, ours, make, question, asked), *rivals, runs=1, cap=120)


def everyday(bench):
    short, far = call(trips, links=10), call(trips, links=None)
    large, small = call(grid, 316), call(grid, 32)
    on_large, on_small = (
        measure(call(timed, ours, make, "trip", short), runs=1) for make in (large, small)
    )
    within("A trip of ten links among 100,000 nodes", on_large, "among 1,000", on_small, 2)
    networks = {"100,000 nodes": (large, (15, 55))}
    if needs(ROME):
        networks["Rome"] = rome, (1000, 3000)
    for name, (make, radii) in networks.items():
        compared(f"{name}: a trip of ten links", make, "trip", short, networkx=0.1)
        compared("A trip across it", make, "trip", far)
        for radius in radii:
            asked = call(catchments, radius=radius)
            compared(f"Within {radius} of {DEPOTS} depots", make, "catchment", asked, networkx=0.5)
        compared(
            "The distances to everything", make, "everything", call(depots_of, 2), networkx=1.5
        )
    for name, make in {"361 nodes": call(grid, 19), "3,025 nodes": call(grid, 55)}.items():
        compared(f"A matrix of {name}", make, "matrix", call(depots_of, 1), igraph=0.67)
    if needs(ROME):
        compared("A matrix of Rome", rome, "matrix", call(depots_of, 1), igraph=0.67)
    unloaded = call(ours, is_loaded=False)
    for name, make in {"100,000 nodes": large, "25 nodes": call(grid, 5)}.items():
        asked = short if make is large else far
        rival = "networkx", call(timed, networkx, make, "trip", asked), None
        race(
            f"A trip among {name} that are not loaded",
            call(timed, unloaded, make, "trip", asked),
            rival,
            runs=1,
        )


def depots_of(count, graph):
    return depots(graph)[:count]
