"""A street network as OSMnx gives it: a MultiDiGraph with six attributes and float lengths."""

import random
from functools import partial as call
from itertools import pairwise
from time import perf_counter

import toolkit
from tests.benchmarks.measure import Timed, measure
from tests.benchmarks.report import race, scaling, within

SMALL, USUAL, LARGE = 45, 200, 633  # sides, for 2,000, 40,000 and 400,000 nodes


def street_graph(side, are_whole=False):
    import networkx as nx

    graph, draw = nx.MultiDiGraph(), random.Random(1)
    graph.add_nodes_from((node, {"x": node % side, "y": node // side}) for node in range(side**2))
    for node in range(side**2):
        beside = [node + 1] if (node + 1) % side else []
        for other in (each for each in [*beside, node + side] if each < side**2):
            length = draw.uniform(20, 300)
            for tail, head in ((node, other), (other, node)):
                graph.add_edge(
                    tail,
                    head,
                    osmid=node,
                    name=f"Street {node // side}",
                    highway="residential",
                    oneway=False,
                    reversed=tail > head,
                    length=round(length * 1000) if are_whole else length,
                )
    return graph


def timed(work):
    began = perf_counter()
    return Timed(work(), perf_counter() - began)


def first_question(side):
    graph, solve = street_graph(side), toolkit.shortest_paths
    return timed(lambda: round(solve(graph, 0, side**2 - 1, "length").length, 4))


def further_question(side):
    network = toolkit.load(street_graph(side), weight="length")
    toolkit.shortest_paths(network, 5, side**2 - 9)  # a far trip, which builds igraph's graph
    return timed(lambda: round(toolkit.shortest_paths(network, 0, side**2 - 1).length, 4))


def by_networkx(side):
    import networkx as nx

    def work():
        paths = list(nx.all_shortest_paths(graph, 0, side**2 - 1, "length"))
        return round(nx.path_weight(graph, paths[0], "length"), 4)

    graph = street_graph(side)
    return timed(work)


def as_igraph(graph):
    import igraph

    return igraph.Graph.TupleList(graph.edges(data="length"), directed=True, weights=True)


def by_igraph(side, is_converted):
    def work():
        network = converted or as_igraph(graph)
        start, goal = (network.vs["name"].index(node) for node in (0, side**2 - 1))
        nodes = network.get_all_shortest_paths(start, goal, "weight")[0]
        edges = network.get_eids(pairwise(nodes))
        return round(sum(network.es[edges]["weight"]), 4)

    graph = street_graph(side)
    converted = as_igraph(graph) if is_converted else None
    return timed(work)


def by_scipy(side, is_converted):
    import networkx as nx
    from scipy.sparse.csgraph import dijkstra

    def work():
        matrix = converted if is_converted else nx.to_scipy_sparse_array(graph, weight="length")
        return round(float(dijkstra(matrix, indices=0)[-1]), 4)

    graph = street_graph(side)
    converted = nx.to_scipy_sparse_array(graph, weight="length") if is_converted else None
    return timed(work)


def betweenness(side):
    import pandas  # noqa: F401, since imports are not timed

    network = toolkit.load(street_graph(side), weight="length")
    return timed(lambda: round(toolkit.pair_chokepoints(network)["share"].max()))


def betweenness_by_igraph(side):
    network = as_igraph(street_graph(side))
    return timed(lambda: round(max(network.betweenness(weights="weight"))))


def other_question(name, are_whole):
    import pandas  # noqa: F401

    side, draw = USUAL // 2, random.Random(2)
    network = toolkit.load(street_graph(side, are_whole), weight="length")
    pairs = [(draw.randrange(100), draw.randrange(side**2)) for _ in range(1000)]
    questions = {
        "`traffic`": lambda: toolkit.traffic(network, pairs),
        "`solve_pairs`": lambda: toolkit.solve_pairs(network, pairs),
        "The 50 best": lambda: toolkit.paths_table(network, 0, side**2 - 1, best=50),
        "`edits`": lambda: toolkit.edits(network, 0, side**2 - 1),
    }
    return timed(lambda: len(questions[name]()))


def streets(bench):
    for side in (USUAL, LARGE):
        for which, mine, target in (("first", first_question, 1.5), ("next", further_question, 4)):
            is_converted = which == "next"
            race(
                f"A street network of {side**2:,} nodes: the {which} question",
                call(mine, side),
                ("networkx's `all_shortest_paths`", call(by_networkx, side), target),
                ("igraph's `get_all_shortest_paths`", call(by_igraph, side, is_converted), None),
                ("scipy's `dijkstra`, the length alone", call(by_scipy, side, is_converted), None),
                runs=3 if side == USUAL else 1,
            )
    scaling("The first question again", call(first_question, USUAL), call(first_question, LARGE))
    mine, peer = measure(call(betweenness, SMALL)), measure(call(betweenness_by_igraph, SMALL))
    assert mine.answer == peer.answer
    within("Betweenness on 2,000 of its nodes", mine, "igraph", peer, 2)
    for name in ("`traffic`", "`solve_pairs`", "The 50 best", "`edits`"):
        mine, whole = (measure(call(other_question, name, each), runs=3) for each in (False, True))
        within(f"{name} on 10,000 of its nodes", mine, "the same with whole costs", whole, 1.5)
