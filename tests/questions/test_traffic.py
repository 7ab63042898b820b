"""Loads, closures and new links, against every path tried one by one, and against networkx."""

from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import public, run
from tests.samples import CASES, ROOT

CIRCUITS, DEMAND = (CASES / "networks" / name for name in ("circuits.csv", "demand.csv"))
NODES = range(7)
node = st.sampled_from(NODES)
links = st.lists(
    st.tuples(node, node, st.sampled_from([0.1, 0.2, 0.3]), st.integers(1, 9)),
    min_size=1,
    max_size=14,
)
demands = st.lists(st.tuples(node, node, st.integers(0, 9)), min_size=1, max_size=8)
splits = st.sampled_from(["paths", "hops"])


def network(links, directed):
    graph = (nx.MultiDiGraph if directed else nx.MultiGraph)()
    graph.add_nodes_from(NODES)
    for row, (tail, head, km, capacity) in enumerate(links):
        graph.add_edge(tail, head, row, km=km, tenths=round(10 * km), capacity=capacity, row=row)
    return graph


def plain_traffic(graph, demand, split):
    """Loads by (row, tail), then the total cost, the stranded volume and the most utilisation."""
    loads, cost, stranded = Counter(), 0, 0

    def cheapest(tail, head):
        least = min(each["tenths"] for each in graph[tail][head].values())
        return [row for row, each in graph[tail][head].items() if each["tenths"] == least]

    def forward(at, volume, paths):
        heads = {path[path.index(at) + 1] for path in paths if at in path[:-1]}
        ways = [(row, head) for head in heads for row in cheapest(at, head)]
        for row, head in ways:
            loads[row, at] += volume / len(ways)
            forward(head, volume / len(ways), paths)

    for origin, goal, volume in demand:
        if not nx.has_path(graph, origin, goal):
            stranded += volume
            continue
        paths = list(nx.all_shortest_paths(graph, origin, goal, "tenths"))
        cost += volume * nx.shortest_path_length(graph, origin, goal, "tenths") / 10
        if split == "hops":
            forward(origin, volume, paths)
        for tail, head in (ends for path in paths for ends in pairwise(path) if split == "paths"):
            rows = cheapest(tail, head)
            loads.update({(row, tail): volume / len(paths) / len(rows) for row in rows})
    capacities = {row: capacity for *_, row, capacity in graph.edges(keys=True, data="capacity")}
    most = max((load / capacities[row] for (row, _), load in loads.items()), default=0)
    return loads, (round(cost, 9), stranded, round(most, 9))


def totals(table, *keys):
    figures = table[["total_cost", "stranded", "max_utilisation"]].astype(float).round(9)
    return dict(
        zip(
            table[[*keys]].itertuples(index=False, name=None),
            figures.itertuples(index=False, name=None),
            strict=True,
        )
    )


@given(links, demands, st.booleans(), splits)
def test_loads_are_those_of_following_every_path(links, demand, directed, split):
    graph = network(links, directed)
    loads, (cost, stranded, _) = plain_traffic(graph, demand, split)
    table = toolkit.traffic(graph, demand, split, weight="km")
    assert len(table) == len(links) * (2 - directed)
    for row in table.itertuples():
        assert row.load == pytest.approx(loads[row.row, row.source])
        assert row.utilisation == pytest.approx(row.load / row.capacity)
    assert table.attrs == pytest.approx({"total_cost": cost, "stranded": stranded})


@given(links, st.booleans())
def test_with_no_demand_it_is_networkx_s_edge_betweenness(links, directed):
    graph = network(links, directed)
    theirs = nx.edge_betweenness_centrality(graph, normalized=False, weight="tenths")
    ours = toolkit.traffic(graph, weight="km").groupby("row")["load"].mean()
    assert ours.to_dict() == pytest.approx({row: share for (*_, row), share in theirs.items()})


@given(links, demands, st.booleans(), splits)
def test_closures_are_those_of_routing_it_all_again(links, demand, directed, split):
    graph = network(links, directed)
    edges, before = list(graph.edges(keys=True)), plain_traffic(graph, demand, split)[1]

    def without(closed):
        after = {
            key: plain_traffic(nx.restricted_view(graph, [], gone), demand, split)[1]
            for key, gone in closed.items()
        }
        return {key: each for key, each in after.items() if each != before}

    def ours(**options):
        table = toolkit.edits(graph, pairs=demand, split=split, weight="km", **options)
        harm = list(zip(table["stranded"], table["total_cost"], strict=True))
        assert harm == sorted(harm, reverse=True)
        return table

    assert totals(ours(links=True), "row") == without({(edge[2],): [edge] for edge in edges})
    assert totals(ours(nodes=True), "state") == without(
        {(at,): [e for e in edges if at in e[:2]] for at in NODES}
    )
    pairs = {frozenset(edge[:2]): [e for e in edges if {*e[:2]} == {*edge[:2]}] for edge in edges}
    assert {
        frozenset(ends): each for ends, each in totals(ours(), "source", "target").items()
    } == without(pairs)


@given(links, links, demands, st.booleans(), splits)
def test_new_links_are_those_of_routing_it_all_again(links, proposed, demand, directed, split):
    table = pd.DataFrame(proposed[:3], columns=["from", "to", "km", "capacity"]).assign(
        new=lambda rows: rows.index
    )
    graph, options = network(links, directed), {"add": table, "weight": "km"}
    extended = [network([*links, link], directed) for link in proposed[:3]]
    expected = {(new,): plain_traffic(each, demand, split)[1] for new, each in enumerate(extended)}
    assert totals(toolkit.edits(graph, pairs=demand, split=split, **options), "new") == expected
    found = toolkit.edits(graph, 0, 1, **options).sort_values("new")["path_count"].tolist()
    assert found == [toolkit.shortest_paths(each, 0, 1, weight="km").count for each in extended]


@given(links, st.booleans())
def test_one_route_can_lose_one_link_of_several(links, directed):
    def answer(links):
        paths = toolkit.shortest_paths(network(links, directed), 0, 1, weight="km")
        return paths.length or 0, paths.count

    links = [*links, (2, 3, 0.1, 1), (3, 4, 0.1, 1)]
    after = {row: answer(links[:row] + links[row + 1 :]) for row in range(len(links))}
    table = toolkit.edits(network(links, directed), 0, 1, links=True, weight="km").fillna(0)
    assert {row.row: (row.length, row.path_count) for row in table.itertuples()} == {
        row: each for row, each in after.items() if each != answer(links)
    }


def loads_of(*arguments):
    found = run("traffic", *arguments, "--json").json
    return found, [link["load"] for link in found["links"] if link["load"]]


def test_the_cases():
    found, loads = loads_of(CIRCUITS, "--pairs", DEMAND)
    assert (loads, found["total_cost"], found["stranded"]) == (
        [15, 15, 60, 30, 30, 30, 30, 30],
        180,
        0,
    )
    assert loads_of(CIRCUITS, "--pairs", DEMAND, "--split", "hops")[1] == [
        30,
        30,
        30,
        60,
        15,
        15,
        15,
        15,
    ]
    assert (
        sorted(loads_of(CASES / "networks" / "betweenness.csv")[1])
        == [2.5] * 4 + [3.5] * 4 + [4] * 2
    )
    assert run("chokepoints", CIRCUITS, "--pairs", DEMAND, "--json").json[0] == {
        "state": "C",
        "share": 60,
    }


def test_public_sioux_falls(write):
    given = public("tntp/SiouxFalls_net.tntp"), "--pairs", public("tntp/SiouxFalls_trips.tntp")
    for split, load in (("paths", 9200), ("hops", 9300)):
        found = loads_of(*given, "--split", split)[0]
        loads = {(link["source"], link["target"]): link["load"] for link in found["links"]}
        assert (found["total_cost"], loads["3", "4"]) == (3_176_000, load)
    loads = loads_of(*given)[1]
    assert max(loads) == 28_200

    def first(*options):
        rows = run("edits", *given, *options, "--json").json
        return [(row["source"], row["target"], row["total_cost"]) for row in rows]

    assert first()[:3] == [("9", "10", 3_408_100), ("6", "8", 3_396_800), ("16", "17", 3_377_400)]
    assert first("--links")[0] == ("10", "9", 3_292_700)
    assert first("--add", write("new.csv", "from,to,cost\n1,10,5\n")) == [("1", "10", 3_122_900)]
    nodes = public("tntp/SiouxFalls_node.tntp")
    assert "over capacity" in toolkit.draw(given[0], pairs=given[2], positions=nodes).svg


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("O,D,Ton\nA,D,60\nB,C,3\nA,D,30", ["--volume", "Ton"]),
        ("orig_taz,dest_taz,total\nA,D,90\nB,C,3", ["--volume", "total"]),
        ("o_zone_id,d_zone_id,volume\nA,D,90\nB,C,3", ["--zones", "nodes"]),
        ("id,d_zone_id,o_zone_id,Trips\n1,D,A,90\n2,C,B,3\n3,A,A,7", ["--zones", "nodes"]),
        ("Demand in 2026\n\nsite a;site b;flow\nA;D;90,0\n\nB;C;3", []),
        ("A D 90\nB C 3", []),
        (",A,B,C,D\nA,5,,0,90\nB,0,0,3,0\nC,0,0,0,0\nD,0,0,0,0", []),
        ("zone,C,D,Total\nA,0,90,90\nB,3,0,3\nTotal,3,90,93", []),
        ("to\\from,A,B\nC,0,3\nD,90,0", []),
    ],
)
def test_demand_as_people_have_it(text, options, write):
    expected = loads_of(CIRCUITS, "--pairs", write("plain.csv", "from,to,volume\nA,D,90\nB,C,3"))[0]
    found = loads_of(CIRCUITS, "--pairs", write("demand.csv", text), *options)[0]
    assert found.items() >= expected.items()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("O,D,Ton\nA,D,90", ["Ton", "--volume Ton"]),
        ("from,to,trips,flow\nA,D,1,2", ["trips or flow"]),
        ("from,to,volume\nA,D,90\nA,Z,1", ["line 3", "'Z'"]),
        ("from,to,volume\nA,D,-1", ["line 2", "negative"]),
        ("from,to,volume\nA,D,", ["line 2", "empty"]),
        ("one,two,three\nA,B,C", ["no two columns"]),
        ("<TOTAL OD FLOW> 50\nOrigin 1\n 2 : 10.0;", ["total of 50"]),
    ],
)
def test_demand_that_is_in_doubt_is_refused(text, words, write):
    for command in ("traffic", "edits"):
        assert run(command, CIRCUITS, "--pairs", write("demand.csv", text)).is_refusal(*words)


def test_pairs_keep_their_other_columns_and_routes_show_their_origin(write):
    given = CIRCUITS, "--pairs", write("trips.csv", "from,to,Ton,length\nA,D,007,far")
    (row,) = run("solve", *given, "--json").json
    assert (row["Ton"], row["length (pairs)"], row["moves"]) == ("007", "far", "B > D")
    ends = CIRCUITS, "--from", "A", "--to", "D"
    assert all(
        "A > B > D" in run(*each).out
        for each in (("solve", *given), ("solve", *ends), ("paths", *ends))
    )


TNTP = (
    "<NUMBER OF NODES> 5\n<FIRST THRU NODE> 4\n<NUMBER OF LINKS> 8\n<END OF METADATA>\n"
    + "".join(
        f"{a} {b} 10 99 {time} ;\n{b} {a} 10 99 {time} ;\n"
        for a, b, time in [(1, 2, 0), (2, 3, 1), (1, 4, 2), (4, 3, 2)]
    )
)


@pytest.mark.parametrize(
    "options", [{}, {"spend": "length", "budget": 999}, {"spend_changes": "length", "budget": 1}]
)
def test_no_route_crosses_a_zone(options):
    zoned = toolkit.loads(TNTP, **options)
    assert toolkit.shortest_paths(zoned, 1, 3)[0].states == ["1", "4", "3"]
    assert not toolkit.check(zoned, [2, 3], start=1, goal=3).legal
    assert toolkit.solve_pairs(zoned, [(1, 3), (2, 3), (3, 3), (2, 4)])["length"].fillna(
        -1
    ).tolist() == [4, 1, 0, -1]
    for split in ("paths", "hops"):
        table = toolkit.traffic(
            toolkit.loads(TNTP), [(1, 3, 5), (2, 1, 1), (1, 1, 9), (1, 5, 2)], split
        )
        assert table["load"].tolist() == [0, 1, 0, 0, 5, 0, 5, 0] and table.attrs["stranded"] == 2


@pytest.mark.parametrize("split", ["paths", "hops"])
def test_links_may_form_cycles_of_no_cost(split):
    graph = nx.Graph((a, b, {"km": int(km)}) for a, b, km in ["ya0", "ab1", "bz0", "bx0"])
    loads = toolkit.traffic(graph, [("y", "z", 2), ("x", "z", 1), ("a", "y", 4)], split)
    used = {row.source + row.target: row.load for row in loads.itertuples() if row.load}
    assert used == {"ya": 2, "ab": 2, "bz": 3, "xb": 1, "ay": 4}
    graph.add_edge("x", "z", km=0)
    loads = toolkit.traffic(graph, [("a", "z", 2), ("x", "z", 1)], split)
    used = {row.source + row.target: row.load for row in loads.itertuples() if row.load}
    assert used == {"ab": 2, "bz": 2, "xz": 1}


@given(st.lists(st.tuples(node, node, st.integers(0, 1)), min_size=1, max_size=16), demands, splits)
def test_with_free_cycles_every_trip_arrives_by_a_shortest_path(links, demand, split):
    graph = network([(*link, 1) for link in links], directed=True)
    table, balance = toolkit.traffic(graph, demand, split, weight="km"), Counter()
    routed = [trip for trip in demand if nx.has_path(graph, *trip[:2])]
    carried = [(row.target, row.source, row.load) for row in table.itertuples()]
    for tail, head, volume in routed + carried:
        balance[tail] += volume
        balance[head] -= volume
    assert [*balance.values()] == pytest.approx([0] * len(balance), abs=1e-9)
    cost = sum(volume * nx.shortest_path_length(graph, a, b, "km") for a, b, volume in routed)
    assert (table["load"] * table["km"]).sum() == pytest.approx(cost)


def test_costs_too_large_for_doubles_and_a_maze():
    graph = nx.Graph([(0, 1, {"km": 10**30}), (1, 2, {"km": 1}), (0, 2, {"km": 10**30 + 2})])
    graph.add_node(3)
    assert toolkit.traffic(graph, np.ones((4, 4)))["load"].tolist() == [2, 2, 0, 0, 2, 2]
    assert toolkit.traffic(["..", ".."], start=(1, 1), goal=(2, 2))["load"].sum() == 2
    metro = ROOT / "examples" / "metro.csv"
    assert run("traffic", metro, "--spend", "fare", "-k", 2).is_refusal("no budget")
    assert run("traffic", "klotski").is_refusal("network")


def test_a_map_lies_at_the_nodes_coordinates(write):
    graph = nx.path_graph(["west", "middle", "east"])
    assert "layout is made up" in toolkit.draw(graph).svg
    points = {"west": (0, 0), "middle": (1, 1), "east": (2, 0)}
    expected = toolkit.draw(graph, positions=points, start="west", goal="east").svg
    assert "west &gt; middle &gt; east" in expected and "made up" not in expected
    table = write("at.csv", "Name;Y;X\neast;0;2\nmiddle;1;1\nelsewhere;9;9\nwest;0;0")
    assert toolkit.draw(graph, positions=table, start="west", goal="east").svg == expected
    with pytest.raises(toolkit.InputError, match="no position for east"):
        toolkit.draw(graph, positions={"west": (0, 0), "middle": (1, 1)})
    for name, (x, y) in points.items():
        graph.nodes[name].update(x=x, y=y)
    assert toolkit.draw(graph, start="west", goal="east").svg == expected
    nx.write_graphml(graph, "own.graphml")
    assert "made up" not in toolkit.draw("own.graphml").svg
