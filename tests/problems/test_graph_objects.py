"""A user's own graph: its values stay values, and networkx's habits work."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit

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
