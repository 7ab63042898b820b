"""A user's own graph: its values stay values, and networkx's habits work."""

import subprocess
import sys
from decimal import Decimal

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit
from tests.conftest import answer

OWN = {"km": [1.5, 2.0], "lit": [False, True], "ref": ["007", "5"], "lanes": [0, 2]}
FRAME = pd.DataFrame({"source": [*"ab"], "target": [*"bc"], **OWN})


def streets():
    return nx.from_pandas_edgelist(FRAME, edge_attr=True)


def test_an_edge_s_columns_come_back_as_they_went_in(tmp_path):
    nx.write_graphml(streets(), tmp_path / "a.graphml")
    FRAME.to_parquet(tmp_path / "a.parquet")
    for source in (streets(), FRAME, tmp_path / "a.graphml", tmp_path / "a.parquet"):
        steps = toolkit.paths_table(source, "a", "c", "km", steps=True)
        loads = toolkit.traffic(source, [("a", "c")], weight="km").query("load > 0")
        for table in (steps, loads.reset_index()):
            pd.testing.assert_frame_equal(table[[*OWN]], FRAME[[*OWN]])


def test_parallel_edges_have_their_keys_and_list_what_differs():
    graph = nx.MultiDiGraph()
    graph.add_edges_from([(0, 1, {"km": 1, "line": each}) for each in ("red", "blue")])
    graph.add_edge(0, 1, "slow", km=2, line="green")
    (step,) = toolkit.paths_table(graph, 0, 1, "km", steps=True).to_dict("records")
    assert (step["key"], step["km"], step["line"]) == ([0, 1], 1, ["red", "blue"])
    assert toolkit.traffic(graph)["key"].tolist() == [0, 1, "slow"]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("uphill", [0, 1])
def test_a_function_as_the_weight_is_called_as_networkx_calls_it(kind, uphill):
    graph = kind(nx.gnm_random_graph(12, 40, seed=1))
    nx.set_edge_attributes(graph, 1, "km")

    def weight(a, b, edge):
        km = edge[0]["km"] if graph.is_multigraph() else edge["km"]
        return None if (a + b) % 5 == 0 else km + (a + b) % 3 + uphill * (a < b)

    for start, goal in [(0, 11), (11, 0), (3, 8)]:
        expected = sorted(nx.all_shortest_paths(graph, start, goal, weight))
        assert sorted(map(list, toolkit.shortest_paths(graph, start, goal, weight))) == expected


def test_a_graph_is_solved_without_pandas():
    script = (
        "import sys, networkx as nx, toolkit\n"
        "assert toolkit.shortest_paths(nx.les_miserables_graph(), 'Napoleon', 'Javert')\n"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_demand_as_a_series_or_under_a_mask():
    graph = nx.path_graph(4)
    trips = pd.DataFrame({"from": [0, 0], "to": [1, 1], "volume": [5, 7]})
    matrix = np.ma.masked_equal([[0, 12, 99, 99]] + [[99] * 4] * 3, 99)
    for demand in (
        trips.set_index(["from", "to"]).volume,
        trips.groupby(["to", "from"]).volume.sum(),
        matrix,
        np.ma.masked_equal([[0, 1, 12], [1, 2, 99]], 99),
    ):
        assert toolkit.traffic(graph, demand).query("load > 0").to_numpy().tolist() == [[0, 1, 12]]


def test_what_cannot_be_meant_is_refused_in_its_own_words():
    with pytest.raises(toolkit.InputError, match="reverse_cost need a direction"):
        toolkit.load(nx.Graph([(0, 1, {"cost": 1, "reverse_cost": 5})]))
    with pytest.raises(toolkit.InputError, match="the edges have none"):
        toolkit.load(nx.path_graph(3), weight="weight")
    with pytest.raises(toolkit.InputError, match="for a networkx graph"):
        toolkit.load(FRAME, weight=lambda *_: 1)


def test_a_symmetric_array_may_be_called_directed():
    network = toolkit.load(nx.to_numpy_array(nx.cycle_graph(4)), directed=True)
    assert toolkit.graph_stats(network)[["direction", "links"]].iloc[0].tolist() == ["directed", 8]


def cheapest(tail, head, edges):
    return min(edge["minutes"] for edge in edges.values())


@pytest.mark.parametrize("kind", [nx.MultiGraph, nx.MultiDiGraph])
def test_a_weight_function_gives_each_parallel_edge_its_own_cost(kind):
    graph = kind([("a", "b", {"minutes": 9, "toll": 0}), ("a", "b", {"minutes": 1, "toll": 5})])
    assert toolkit.shortest_paths(graph, "a", "b", cheapest, spend="toll", budget=0).length == 9
    loads = toolkit.traffic(graph, [("a", "b", 7)], weight=cheapest)
    assert loads.query("load > 0")[["minutes", "load"]].to_numpy().tolist() == [[1, 7]]

    def free_of_tolls(tail, head, edges):
        return min((edge["minutes"] for edge in edges.values() if not edge["toll"]), default=None)

    assert toolkit.shortest_paths(graph, "a", "b", free_of_tolls).length == 9
    assert toolkit.traffic(graph, [("a", "b", 7)], weight=free_of_tolls).attrs["total_cost"] == 63


@pytest.mark.parametrize(
    "weight", [lambda a, b, edges: 1 / len(edges), lambda a, b, edges: edges[1]["minutes"]]
)
def test_a_function_of_parallel_edges_together_serves_only_where_they_are_one(weight):
    graph = nx.MultiGraph([("a", "b", {"minutes": 9, "toll": 0}), ("a", "b", {"minutes": 1})])
    graph.edges["a", "b", 1]["toll"] = 5
    network = toolkit.load(graph, weight=weight, start="a", goal="b")
    assert answer(network)[0] == nx.dijkstra_path_length(graph, "a", "b", weight)
    for ask in (
        lambda: toolkit.traffic(graph, weight=weight),
        lambda: toolkit.edits(network, links=True),
        lambda: toolkit.load(graph, weight=weight, spend="toll"),
    ):
        with pytest.raises(toolkit.InputError, match="not the least of their own"):
            ask()


@pytest.mark.parametrize("time", [pd.Timedelta, np.timedelta64])
def test_times_keep_their_nanoseconds(time):
    day = 86_400 * 10**9
    times = {"ab": day, "bc": 1, "ac": day + 2}
    graph = nx.Graph((*ends, {"weight": time(each, "ns")}) for ends, each in times.items())
    for given in (graph, nx.to_pandas_edgelist(graph)):
        assert answer(toolkit.load(given, start="a", goal="c")) == (Decimal("86400.000000001"), 1)


def test_an_integer_is_an_index_in_igraph_unless_the_names_are_integers():
    graph = igraph.Graph([(0, 1), (1, 2), (2, 3)], vertex_attrs={"name": [*"3210"]})
    assert [*toolkit.shortest_paths(graph, 0, 2)[0]] == ["3", "2", "1"]
    assert [*toolkit.shortest_paths(graph, "0", "2")[0]] == ["0", "1", "2"]
    assert toolkit.solve_pairs(graph, [(0, "0")])["length"].tolist() == [3]
    assert toolkit.check(graph, [0, 1, 2], start=0, goal=2).optimal
    with pytest.raises(toolkit.InputError, match="index, here from 0 to 3"):
        toolkit.shortest_paths(graph, 0, 4)
    graph.vs["name"] = [3, 2, 1, 0]
    assert [*toolkit.shortest_paths(graph, 0, 2)[0]] == [0, 1, 2]


def test_a_frame_may_end_in_a_total():
    frame = pd.DataFrame({"from": ["A", "B", "Total"], "to": ["B", "C", ""], "cost": [1, 2, 3]})
    with pytest.warns(UserWarning, match="taken for a total"):
        assert toolkit.shortest_paths(frame, "A", "C").length == 3
