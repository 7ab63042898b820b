"""Demand, new links and arrays as people have them, each with its right total."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import toolkit

NETWORK = "from,to,km\n1,2,1\n2,3,2\n1,3,3\n3,4,4\n"
LOADS = {(1, 2): 600, (2, 3): 630, (1, 3): 600, (3, 4): 1200}  # 1,200 from 1 to 4; 30 from 2 to 3


def loads(write, demand, **options):
    table = toolkit.traffic(write("network.csv", NETWORK), demand, **options)
    return {(int(a), int(b)): load for a, b, load, *_ in table.itertuples(index=False) if load}


@pytest.mark.parametrize(
    "text",
    [
        "Demand 2025,,\n,,\nfrom,to,volume\n1,4,1200\n2,3,30\nTotal,,1230\n",
        "from,to,volume\n1,4,1200\n2,3,30\n,,1230\n",
        "o,d,volume\n1.0,4.0,1200\n2.0,3.0,30\n",
        "egress,ingress,volume\n4,1,1200\n3,2,30\n",
        "DOLocationID,PULocationID,trips\n4,1,1200\n3,2,30\n",
        "period,site_a,site_b,volume\n1,1,4,1200\n1,2,3,30\n",
        "Sum of trips,Column Labels,,\nRow Labels,3,4,Grand Total\n1,,1200,1200\n2,30,,30\n",
        "STORE,PURCHASER,volume\n1,4,1200\n2,3,30\n",
        "workshop,department,volume\n1,4,1200\n2,3,30\n",
        "destination,zone,volume\n4,1,1200\n3,2,30\n",
        "to/from,1,2\n3,0,30\n4,1200,0\n",
    ],
)
def test_a_table_gives_the_loads_of_a_clean_one(write, text):
    assert loads(write, write("demand.csv", text)) == LOADS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("from,to,traffic\n1,4,1200 Mbps\n", "could be traffic"),
        ("from,to,riders\n1,4,500\n2,3,-\n1,2,tbd\n", "could be riders"),
        ("from,to,traffic\n1,4,5G\n", "could be traffic"),
        ("von,nach,q1,q2\n1,4,2,3\n", "clearly the ends"),
        ("tons,from,to\n1,1,4\n2,2,3\n", "could be tons"),
        ("from,to,\n1,4,1200\n", "could be column 3"),
        ("from,to,volume\n1,4,\n", "line 2.*empty"),
        ("flow,from,to,mbps\n1,1,4,1200\n2,2,3,30\n", "could be mbps"),
        ("hour,a,b,volume\n3,1,9,1200\n4,2,3,30\n", "'9'"),
        ("from,to,volume\n1,4,1200\n2,3,30\n,,7\n", "line 4"),
        ("destination,1,2\n3,0,30\n4,1200,0\n", "rows or the columns"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(write, text, cause):
    with pytest.raises(toolkit.InputError, match=cause):
        loads(write, write("demand.csv", text))


def test_reading_options_reach_the_demand(write, tmp_path):
    assert loads(write, write("d.csv", 'from,to,flow\n1,4,"1,200"\n2,3,30\n'), decimal=".") == LOADS
    trips = pd.DataFrame({"from": [1, 2], "to": [4, 3], "volume": [1200, 30]})
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        trips.assign(volume=1).to_excel(writer, sheet_name="old", index=False)
        trips.to_excel(writer, sheet_name="new", index=False)
    with pytest.raises(toolkit.InputError, match=r"book\.xlsx#SHEET"):
        loads(write, book)
    assert loads(write, f"{book}#new") == LOADS
    assert loads(write, trips.groupby(["from", "to"])["volume"].sum()) == LOADS
    assert loads(write, trips.pivot(index="to", columns="from", values="volume")) == LOADS


def test_a_square_array_of_demand_is_a_matrix_or_is_asked_about():
    for ones in (np.ones((4, 4)), pd.DataFrame(np.ones((4, 4)))):
        assert toolkit.traffic(nx.path_graph(4), ones).attrs["total_cost"] == 20
    with pytest.raises(toolkit.InputError, match="could be a matrix"):
        toolkit.traffic(nx.path_graph(3), 1 - np.eye(3))


@pytest.mark.parametrize("column", ["cost", "miles"])
def test_a_new_link_s_cost_is_in_the_network_s_own_column(write, column):
    with pytest.raises(toolkit.InputError, match="costs are in km"):
        toolkit.edits(
            write("n.csv", NETWORK), 1, 4, add=write("a.csv", f"from,to,{column}\n1,4,5\n")
        )


@pytest.mark.parametrize("size", [3, 4, 34])
@pytest.mark.parametrize(
    "make",
    [
        lambda graph: nx.to_numpy_array(graph, nonedge=np.inf),
        lambda graph: nx.to_numpy_array(graph, nonedge=np.nan),
        lambda graph: np.ma.masked_equal(nx.to_numpy_array(graph, dtype=int, nonedge=-9), -9),
        lambda graph: scipy.sparse.bsr_array(nx.to_numpy_array(graph), blocksize=(len(graph), 1)),
    ],
)
def test_arrays_give_networkx_s_lengths(size, make):
    graph = nx.karate_club_graph().subgraph(range(size))
    for goal in range(size):
        found = toolkit.shortest_paths(make(graph), 1, goal)
        assert found.length == nx.shortest_path_length(graph, 1, goal, "weight")
    joined = nx.to_numpy_array(graph) > 0
    assert toolkit.shortest_paths(joined, 1, size - 1).length == nx.shortest_path_length(
        graph, 1, size - 1
    )


def test_a_node_has_one_position(write, tmp_path):
    sites = write("sites.csv", "site,x,y\n1,0,0\n2,0,1\n3,1,1\n4,1,0\n1,5,5\n")
    with pytest.raises(toolkit.InputError, match="line 6: this node has another position"):
        toolkit.draw(write("n.csv", NETWORK), tmp_path / "map.svg", positions=sites)


def test_a_new_link_s_columns_match_in_any_letter_case(write):
    table = toolkit.edits(write("n.csv", NETWORK), 1, 4, add=write("a.csv", "FROM,TO,KM\n1,4,5\n"))
    assert [*table] == ["edit", "source", "target", "km", "length", "path_count"]
    assert table.iloc[0].tolist() == ["add", "1", "4", 5, 5, 1]


def test_edges_that_are_indexed_by_their_targets_are_no_matrix():
    edges = pd.DataFrame({"source": [*"ab"], "target": [*"bc"], "weight": [1, 2]})
    edges = edges.set_index("target").rename_axis(columns="field")
    assert toolkit.shortest_paths(edges, "a", "c", directed=True).length == 3


def test_a_time_of_day_is_no_volume(write):
    trips = write("d.csv", "from,to,leaves,back\n3,4,08:15,5 pm\n3,4,09:00,6 pm\n")
    assert loads(write, trips) == {(3, 4): 2}


def test_o_and_d_are_titles_though_a_node_is_called_d(write):
    network, trips = write("n.csv", "from,to\nA,B\nB,D\n"), write("d.csv", "o,d\nA,D\n")
    assert toolkit.traffic(network, trips).attrs["total_cost"] == 2
