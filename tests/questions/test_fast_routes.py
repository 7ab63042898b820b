"""The searches that skip most of a graph, against those that skip nothing."""

import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import toolkit
from toolkit.problems.org.tree import sums_from_top, team_sizes


def roads(seed, size, edges, scale=1):
    draw = random.Random(seed)
    graph = nx.gnm_random_graph(size, edges, seed, directed=bool(seed % 2))
    for *_, road in graph.edges(data=True):
        road.update(km=draw.randint(seed % 3 > 0, 4) * scale, toll=draw.randint(0, 9) * scale)
    return graph


@pytest.mark.parametrize("seed", range(40))
def test_prices_lose_no_path_under_a_budget(seed):
    scale = 10**14 if seed % 5 == 0 else 1
    graph = roads(seed, 9, 22, scale)
    every = [
        [nx.path_weight(graph, path, name) for name in ("km", "toll")]
        for path in nx.all_simple_paths(graph, 0, 8)
    ]
    for budget in range(scale, 24 * scale, 3 * scale):
        lengths = [km for km, toll in every if toll <= budget]
        for slack in (0, 2 * scale):
            found = toolkit.near_paths(
                graph, 0, 8, weight="km", spend="toll", budget=budget, within=slack
            )
            assert found.by_length == Counter(km for km in lengths if km <= min(lengths) + slack)


@pytest.mark.parametrize("seed", range(1, 13))
def test_traced_routes_are_those_of_one_question_each(seed):
    graph, draw = roads(seed, 30, 60), random.Random(seed)
    pairs = [(draw.randrange(30), draw.randrange(30)) for _ in range(40)]
    network = toolkit.load(graph, weight="km")
    for row in toolkit.solve_pairs(network, pairs).itertuples(index=False):
        paths = toolkit.shortest_paths(network, row[0], row[1])
        assert row.path_count == paths.count
        assert not paths or (row.length, row.moves) == (paths.length, str(paths[0]))


@pytest.mark.parametrize("reach", [1, 3, 200])
def test_sums_over_a_forest_are_those_of_networkx(reach):
    draw = random.Random(reach)
    parents = np.array([draw.randrange(max(-1, at - reach), at) for at in range(200)])
    tree = nx.DiGraph((parent, at) for at, parent in enumerate(parents.tolist()))
    assert team_sizes(parents).tolist() == [1 + len(nx.descendants(tree, at)) for at in range(200)]
    above = [at + sum(nx.ancestors(tree, at) - {-1}) for at in range(200)]
    assert sums_from_top(parents, np.arange(200)).tolist() == above


def test_prices_take_costs_of_many_digits():
    graph = nx.Graph()
    graph.add_edges_from(
        [("a", "b", {"km": 1, "toll": 1 / 3000}), ("b", "c", {"km": 1, "toll": 1 / 7})]
    )
    graph.add_edge("a", "c", km=1, toll=2000)
    assert toolkit.shortest_paths(graph, "a", "c", weight="km", spend="toll", budget=3).length == 2
    assert (
        toolkit.shortest_paths(graph, "a", "c", weight="toll", spend="km", budget=1).length == 2000
    )


@pytest.mark.parametrize("km", [0, 2])
def test_best_ends_where_a_loose_budget_has_no_more_paths(km):
    graph = nx.cycle_graph(4)
    nx.set_edge_attributes(graph, {edge: {"km": km, "toll": 3} for edge in graph.edges})
    assert (
        toolkit.near_paths(graph, 0, 1, weight="km", spend="toll", budget=10**9, best=5).count == 2
    )
