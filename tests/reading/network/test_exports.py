"""Tables of links as other programs export them, each read by its own specification."""

import re
import shlex

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import load_text, run, solved
from tests.samples import CASES, ROOT
from toolkit.reading.network.dialects import DIALECTS

FILES = CASES / "exports"


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [
        ("osmnx.csv", "1 2", "9: 1"),
        ("gmns-shape-order.csv", "3 1", "150: 1"),
        ("gmns-blank.csv", "1 3 --directed", "8: 1"),
        ("gmns-modes.csv", "1 2 --mode auto", "5: 1"),
        ("gmns-modes.csv", "1 2 --mode any", "1: 1"),
        ("gmns-parents.csv", "1 3", "8: 1"),
        ("osm2pgrouting.csv", "2 1", "9: 1"),
        ("aequilibrae.csv", "2 1", "9: 1"),
        ("aequilibrae.csv", "3 2", "12: 1"),
        ("aequilibrae.csv", "1 3", "10: 1"),
        ("aequilibrae.csv", "2 1 --weight time_ab", "9: 1"),
        ("aequilibrae.csv", "1 3 --undirected", "7: 1"),
        ("sparse.tntp", "10 20", "1: 1"),
        ("extra-tag.tntp", "1 2", "1: 1"),
        ("destination-first.csv", "A C --directed", "10: 1"),
        ("restriction.csv", "C A", "20: 1"),
        ("total-row.csv", "A C", "2: 1"),
        ("numbered-labels.gexf", "1 3", "12: 1"),
    ],
)
def test_routes(name, question, expected):
    assert solved(FILES / name, *question.split()) == expected


@pytest.mark.parametrize(
    ("name", "trip", "rows", "most"),
    [
        ("row-each-way.csv", ("A", "C", 150), 4, 1.5),
        ("gmns-lanes.csv", (1, 2, 3000), 1, 5 / 9),
        ("pgrouting-capacity.csv", (2, 1, 300), 2, 3),
        ("decimal-mark.tsv", ("A", "C", 600), 4, 0.5),
        ("aequilibrae.csv", (2, 1, 100), 4, 2),
    ],
)
def test_utilisations(name, trip, rows, most):
    table = toolkit.traffic(FILES / name, [trip])
    assert (len(table), table["utilisation"].max()) == (rows, pytest.approx(most))


def test_a_column_by_direction_is_one_column():
    table = toolkit.traffic(FILES / "aequilibrae.csv", [(2, 1, 100)])
    assert table[["source", "target", "time", "capacity"]].to_numpy().tolist() == [
        ["1", "2", 5, 100],
        ["2", "1", 9, 50],
        ["2", "3", 5, 100],
        ["3", "1", 7, 100],
    ]
    closed = toolkit.edits(FILES / "aequilibrae.csv", pairs=[(2, 1, 1), (1, 2, 1)], links=True)
    assert closed[["link_id", "stranded"]].to_numpy().tolist() == [[1, 1]]


def test_a_result_names_its_dialect_and_the_manual_has_them_all():
    assert "dialect OSMnx" in run("graph-stats", FILES / "osmnx.csv").out.splitlines()[0]
    assert "dialect" not in run("graph-stats", FILES / "restriction.csv").out
    manual = (ROOT / "docs" / "graphs.md").read_text(encoding="utf-8")
    for dialect in DIALECTS:
        (row,) = re.findall(rf"(?m)^\| {dialect.name} \| (.*?) \|", manual)
        assert re.findall("[a-z_]+", row) == [*dialect.known_by]


def test_zones(write):
    links, demand = (FILES / "gmns-zones" / name for name in ("link.csv", "demand.csv"))

    def traffic(links, *options):
        return run("traffic", links, "--pairs", demand, "--json", *options)

    found = traffic(links).json
    assert (found["total_cost"], found["zones"]) == (500, "node.csv")
    assert traffic(links, "--zones", "nodes").json["total_cost"] == 100
    alone = write("link.csv", links.read_text())
    assert traffic(alone).is_refusal("node.csv", "--zones nodes")
    as_nodes = traffic(alone, "--zones", "nodes").json
    assert (as_nodes["total_cost"], as_nodes["zones"]) == (100, "nodes")
    for nodes, cause in [("1,1\n2,2.0\n3,2.0", "no node"), ("1,1\n2,2\n3,2", "several nodes")]:
        write("node.csv", f"node_id,zone_id\n{nodes}")
        assert traffic(alone).is_refusal("line 2", cause, "--zones nodes")


def test_modes(write):
    links = write(
        "link.csv",
        "from_node_id,to_node_id,directed,length,allowed_uses\n"
        '1,2,1,1,"WALK, BIKE"\n1,2,1,2,auto\n1,2,1,3,ALL\n',
    )
    found = [solved(links, 1, 2, "--mode", mode) for mode in ("bike", "AUTO", "bus")]
    assert found == ["1: 1", "2: 1", "3: 1"]
    write("use_group.csv", 'use_group,uses\nauto,"car, bus"\ncar,sov\n')
    assert solved(links, 1, 2, "--mode", "sov") == "2: 1"
    assert run("graph-stats", FILES / "gmns-modes.csv", "--mode", "aut").is_refusal("auto, walk")
    letters = write("a.csv", "a_node,b_node,direction,distance,modes\n1,2,0,1,wb\n1,2,0,2,cw\n")
    assert solved(letters, 2, 1, "--mode", "c") == "2: 1"
    assert (
        solved(write("b.csv", "a_node,b_node,direction,modes\n1,2,0,cw\n2,3,0,wc"), 3, 1) == "2: 1"
    )


def test_a_manifest_still_carries_a_column_called_mode(write):
    manifest = write("m.csv", f"problem,length,mode,zone\n{write('a.txt', 'S.G')},2,easy,1\n")
    assert run("solve", "--manifest", manifest, "--json").json[0]["mode"] == "easy"


def test_tntp_as_it_is_published(write):
    assert [*toolkit.traffic(FILES / "lanes.tntp")][-3:-1] == ["critical_speed", "lanes"]
    table = toolkit.traffic(FILES / "zero-cycle.tntp", [(1, 4, 10)])
    assert (table["load"].tolist(), table.attrs["total_cost"]) == ([10, 10, 0, 10], 20)
    head = "<NUMBER OF NODES> 2\n<END OF METADATA>\n"
    older = "~ Init node  Term node  Capacity (veh/h)  Free Flow Time (min)  Length ;\n"
    assert solved(write("a.tntp", f"{head}~ by the city\n{older}1 2 9 3 7 ;"), 1, 2) == "3: 1"
    endless = write("b.tntp", f"{head}1 2 9 4 inf ;")
    assert solved(endless, 1, 2) == "None: 0"
    assert solved(endless, 1, 2, "--weight", "length") == "4: 1"
    assert run("graph-stats", write("c.tntp", f"<TOLL FACTOR> 2\n{head}")).is_refusal("TOLL")


@pytest.mark.parametrize("part", [[], ["--links"]])
def test_a_zone_s_own_connector_is_closed_last(write, part):
    links = [(1, 3, 0), (2, 5, 0), (3, 4, 1), (4, 5, 1), (3, 5, 5)]
    rows = "".join(f"{a} {b} 9 1 {time} ;\n{b} {a} 9 1 {time} ;\n" for a, b, time in links)
    network = write("a.tntp", f"<NUMBER OF ZONES> 2\n<NUMBER OF NODES> 5\n{rows}")
    order = "edits", network, "--pairs", write("trips.csv", "from,to\n1,2\n"), *part
    assert [row["stranded"] for row in run(*order, "--json").json] == [0, 0, 1, 1]
    assert "Listed last: 2 closures" in run(*order).out


def test_totals_and_short_rows(write):
    found = run("org", "stats", FILES / "footer-chart.csv", "--sum", "salary", "--json").json
    assert (found["employees"], found["sums"]["salary"]) == (3, 150)
    dated = write("dated.csv", (FILES / "footer-chart.csv").read_text() + "Exported on Monday;;\n")
    assert run("org", "stats", dated, "--sum", "salary", "--json").json["sums"]["salary"] == 150
    network = FILES / "restriction.csv"
    short = run("traffic", network, "--pairs", FILES / "short-row-demand.csv")
    assert short.is_refusal("line 4", "short")
    assert (
        solved(write("a.csv", "von;nach;km\nA;B;1,5\nB;C;1\nGesamt;;2,5\n"), "A", "C") == "2.5: 1"
    )
    assert run("graph-stats", write("b.csv", "from,to,km\nA,B,1\nB,C,1\nD,,3\n")).is_refusal(
        "line 4"
    )
    trips = write("c.csv", "from,to,trips\nA,B,1\nA,C,2\nYhteensä,,3\n")
    assert toolkit.traffic(network, trips).attrs["total_cost"] == 25


def test_the_decimal_mark_is_the_file_s(write):
    mixed = write("a.tsv", "from\tto\tkm\tcapacity\nA\tB\t1,5\t1.200\nB\tC\t2\t2.5\n")
    assert run("traffic", mixed).is_refusal("1.200 could be", "--decimal")
    names = write("b.csv", 'from,to,km,lines\nA,B,1.200,"1,2"\n')
    assert solved(names, "A", "B") == "1.2: 1"
    chart = write("c.tsv", "id\tmanager\tbonus\tsalary\na\t\t0,5\t1.200\nb\ta\t1\t2.400\n")
    assert run("org", "stats", chart, "--sum", "salary", "--json").json["sums"]["salary"] == 3600


@pytest.mark.parametrize(
    ("network", "proposal", "there", "back"),
    [
        ("from,to,km\nA,B,9\n", "from,to,km\nA,B,1", 1, 1),
        ("from,to,km\nA,B,9\n", "from,to,km,oneway\nA,B,1,yes", 1, 9),
        ("from,to,km\nA,B,9\nB,A,9\n", "from,to,km\nA,B,1", 1, 1),
        ("from,to,km,oneway\nA,B,9,1\nB,A,9,1\n", "from,to,km\nA,B,1", 1, 9),
        ("from,to,km,oneway\nA,B,9,1\nB,A,9,1\n", "from,to,km,oneway\nA,B,1,no", 1, 1),
        ("from,to,km,oneway\nA,B,9,1\nB,A,9,1\n", "from,to,km,km_back\nA,B,1,2", 1, 2),
    ],
)
def test_a_proposal_s_own_direction_holds(write, network, proposal, there, back):
    network, add = write("n.csv", network), write("p.csv", proposal)
    for ends, expected in (("AB", there), ("BA", back)):
        assert toolkit.edits(network, *ends, add=add)["length"].tolist() == [expected]
        assert toolkit.edits(network, pairs=[[*ends]], add=add)["total_cost"].tolist() == [expected]


@pytest.mark.parametrize(
    "text",
    ["A: B\nB: A, C\nC: B\n", ",A,B,C\nA,0,1,0\nB,1,0,1\nC,0,1,0\n", "from,to\nA,B\nB,A\nB,C\nC,B"],
)
def test_a_link_that_is_written_both_ways_is_one_link(text):
    assert sorted(toolkit.traffic(load_text(text), [("A", "C", 6)])["load"]) == [0, 0, 6, 6]
    assert toolkit.pair_chokepoints(load_text(text))["share"].tolist() == [1, 0, 0]


def test_what_has_one_real_candidate_is_not_asked(write):
    assert solved(write("a.csv", "from,to,length,cost\nA,B,4,\nB,C,1,\n"), "A", "C") == "5: 1"
    rows = "LINK,A,B,a0,a1,a2\n1,1,2,6,0,0\n2,1,3,4,0,0\n3,2,1,6,0,0\n4,3,1,4,0,0\n"
    assert solved(write("b.csv", rows), 2, 3, "--weight", "a0") == "10: 1"
    both = write("c.csv", "id,manager,source,target\n1,,s,t\n")
    assert run("traffic", both).status == 0 and run("graph-stats", both).is_refusal("--kind")


def test_a_choice_that_is_the_user_s_shows_samples_and_picks_nothing(write):
    asked = run("graph-stats", write("a.csv", "from,to,km,minutes\nA,B,4,7\nB,C,2.5,3\n"))
    assert asked.is_refusal("km: 4, 2.5; minutes: 7, 3") and "For example" not in asked.err


DOUBTS = [
    ("from,to,km,minutes\nA,B,1,2\n", "--weight km"),
    ("from,to,fare\nA,B,1\n", "--weight fare"),
    ("id,one,two\n1,A,B\n2,B,C\n", "--source-column one --target-column two"),
    ("user friend\nA B\nB C\n", "--source-column user --target-column friend"),
    ("from,to\nA,B\nB,A\nB,C\n", ""),
    ("from,to,oneway\nA,B,no\nB,A,no\nB,C,no\nC,D,yes\n", ""),
    ("from,to,oneway\nA,B,sometimes\n", ""),
    ("from,to,direction\nA,B,N\n", ""),
    ("from,to,cost,reverse_cost,oneway\nA,B,1,1,maybe\n", ""),
    ("from,to,km,car_forward,car_backward\nA,B,1,yes,no\n", ""),
    ("from_node_id,to_node_id,directed\n1,2,\n2,3,true\n", ""),
    ((FILES / "gmns-blank.csv").read_text(), ""),
    ((FILES / "gmns-modes.csv").read_text(), "--mode walk"),
    ("from,to\nA,Rome\nROME,C\n", ""),
    ("from,to\nA,NULL\n", ""),
    ("from,to\nA,B\n#B,A\n", ""),
    ('from,to\nA,"B,D"\nB,C\nD,C\n', ""),
    ("id,from,to\n1,1,2\n2,2,3\nTotal,3,5\n", ""),
    ('from,to,km\nA,B,"1,234"\n', "--decimal ."),
    ("A: B\nB: C\n", ""),
    (",A,B,C\nA,,,\nB,1,,\nC,5,1,\n", ""),
    ("0,4,5\n4,0,9\n5,9,0\n", ""),
    ("1 2 4\n2 1 3\n3 2 4\n4 1 3\n", ""),
    ("A,B,D\nB,C\nD,C\n", ""),
    ("0,1,2\n0,2,5\n2,3,5\n", ""),
    ("A,B,x;y\nC,D,z;w\n", "--separator ,"),
    ("id,manager,source,target\n1,,s,t\n", ""),
]
WHOLE_OPTION = r"--(?:un)?directed|--(?:layout|node-names|kind|weight|mode) (?:[a-z]+)"


@pytest.mark.parametrize(("text", "chosen"), DOUBTS, ids=range(len(DOUBTS)))
def test_each_option_that_a_message_names_settles_it(write, text, chosen):
    asked = run("graph-stats", write("a.txt", text))
    assert asked.is_refusal(*re.findall("--[a-z-]+", chosen))
    question = asked.err.partition(" For example")[0].partition(" Also,")[0]
    options = [each for each in re.findall(WHOLE_OPTION, question) if not each.endswith(" one")]
    for command in re.findall("`toolkit graph-stats a.txt (.*)`", asked.err):
        assert run("graph-stats", "a.txt", *shlex.split(command)).status == 0
        options.append(command)
    assert options or chosen
    for option in filter(None, [*options, chosen]):
        assert question.strip() not in run("graph-stats", "a.txt", *shlex.split(option)).err, option


def as_table(columns, rows):
    return pd.DataFrame(rows, columns=columns.split()).to_csv(index=False)


def in_every_dialect(streets):
    """A street is two nodes, and a cost and capacity for each way, or None where that is closed."""
    arcs = [(a, b, *there, bool(back)) for a, b, there, back in streets if there]
    arcs += [(b, a, *back, bool(there)) for a, b, there, back in streets if back]
    yield as_table("from to cost capacity oneway", [(*arc[:4], "yes") for arc in arcs])
    yield as_table("u v length capacity oneway", [(*arc[:4], not arc[4]) for arc in arcs])
    yield as_table(
        "from_node_id to_node_id length capacity lanes directed dir_flag",
        [(a, b, cost, room / 2, 2, True, -1) for a, b, cost, room, _ in arcs],
    )
    closed = -1, 0
    yield as_table(
        "source target cost capacity reverse_cost reverse_capacity oneway",
        [(a, b, *(there or closed), *(back or closed), "UNKNOWN") for a, b, there, back in streets],
    )
    blank = "", ""
    yield as_table(
        "a_node b_node time_ab capacity_ab time_ba capacity_ba direction",
        [
            (a, b, *(there or blank), *(back or blank), bool(there) - bool(back))
            for a, b, there, back in streets
        ],
    )
    rows = "".join(f"{a} {b} {room} 1 {cost} ;\n" for a, b, cost, room, _ in arcs)
    yield f"<NUMBER OF NODES> 6\n<END OF METADATA>\n{rows}"


way = st.tuples(st.sampled_from([0, 1, 1, 2, 2.5]), st.integers(1, 9))
street = st.tuples(st.integers(1, 6), st.integers(1, 6), st.none() | way, st.none() | way)


@settings(max_examples=40)
@given(st.lists(street.filter(lambda each: each[0] != each[1] and any(each[2:])), max_size=10))
def test_one_network_gives_the_same_in_every_dialect(streets):
    streets = [(1, 2, (3, 5), (4, 6)), (2, 3, (1, 1), None), *streets]
    graph = nx.MultiDiGraph()
    for a, b, there, back in streets:
        graph.add_weighted_edges_from([(a, b, there[0])] if there else [])
        graph.add_weighted_edges_from([(b, a, back[0])] if back else [])
    trips = [(a, b, a + 2 * b) for a in graph for b in graph]
    lengths = dict(nx.all_pairs_dijkstra_path_length(graph))
    results = []
    for text in in_every_dialect(streets):
        network = load_text(text)
        routes, loads = toolkit.solve_pairs(network, trips), toolkit.traffic(network, trips)
        assert routes["length"].fillna(-1).tolist() == [lengths[a].get(b, -1) for a, b, _ in trips]
        cost = sum(volume * lengths[a].get(b, 0) for a, b, volume in trips)
        assert loads.attrs["total_cost"] == pytest.approx(cost)
        loads = loads[["source", "target", "load", "utilisation"]].round(8).to_numpy().tolist()
        results.append(
            (routes[["path_count", "moves"]].fillna("").to_numpy().tolist(), sorted(loads))
        )
    assert all(each == results[0] for each in results)


def test_a_link_that_is_marked_as_closed_is_refused_unless_a_budget_spends_it(write):
    text = "from,to,km,closed\nA,B,1,0\nB,C,1,{}\nA,C,5,0\n"
    ends = ("--from", "A", "--to", "C")
    assert solved(write("open.csv", text.format(0)), "A", "C") == "2: 1"
    closed = write("closed.csv", text.format(1))
    assert run("solve", closed, *ends).is_refusal("line 3", "closed", "Delete")
    assert solved(closed, "A", "C", "--spend", "closed", "-k", 0) == "5: 1"


@pytest.mark.parametrize(("separator", "mark", "other"), [",.,", ";,."])
def test_a_cost_that_may_be_thousands_beside_hundreds_is_asked_about(write, separator, mark, other):
    text = "from|to|km\nA|B|1#200\nB|C|1#100\nA|C|900\n".replace("|", separator)
    roads = write("roads.csv", text.replace("#", mark))
    assert run("solve", roads, "--from", "A", "--to", "C").is_refusal("line 2", "1200", "--decimal")
    assert solved(roads, "A", "C", "--decimal", other) == "900: 1"
    assert solved(roads, "A", "C", "--decimal", mark) == "2.3: 1"


@pytest.mark.parametrize("digits", range(13, 18))
def test_three_printed_thirds_tie_with_one(write, digits):
    third = "0." + "3" * digits
    roads = write("thirds.csv", f"from,to,km\nA,B,{third}\nB,C,{third}\nC,D,{third}\nA,D,1\n")
    assert solved(roads, "A", "D").endswith(": 2")


def test_an_undirected_osmnx_table_has_its_one_way_streets_in_from_and_to(write):
    rows = "1,2,0,True,5,2,1\n2,3,0,False,1,2,3\n1,3,0,False,9,3,1\n"
    streets = write("edges.csv", f"u,v,key,oneway,length,from,to\n{rows}")
    assert (solved(streets, 2, 1), solved(streets, 1, 2)) == ("5: 1", "10: 1")


def test_gmns_from_aequilibrae_has_a_letter_for_each_mode(write):
    rows = "1,2,1,1,w\n1,2,1,2,cw\n1,2,1,3,c\n"
    links = write("link.csv", f"from_node_id,to_node_id,directed,length,allowed_uses\n{rows}")
    assert run("graph-stats", links, "--mode", "c").is_refusal("a letter for each", "commas")
    write("use_definition.csv", "use,pce,mode_id\ncar,1,c\nwalk,1,w\n")
    assert [solved(links, 1, 2, "--mode", mode) for mode in ("c", "car", "w")] == [
        "2: 1",
        "2: 1",
        "1: 1",
    ]


def test_an_undirected_file_has_no_way_back(write):
    graph = nx.path_graph(2)
    graph.add_edge(1, 0, cost=1, reverse_cost=9)  # which networkx writes as from 0 to 1
    nx.write_graphml(graph, write("a.graphml", ""))
    assert run("graph-stats", "a.graphml").is_refusal("undirected", "cost and reverse_cost")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_closed_link_of_a_networkx_graph_is_refused_or_hidden(kind):
    graph = kind(
        [("A", "B", {"km": 1, "closed": True}), ("A", "C", {"km": 2}), ("C", "B", {"km": 2})]
    )
    with pytest.raises(toolkit.InputError, match="marked in closed"):
        toolkit.shortest_paths(graph, "A", "B", "km")

    def km(tail, head, edge):
        return None if edge.get("closed") else edge["km"]

    assert toolkit.shortest_paths(graph, "A", "B", km).length == 4


def test_a_weight_function_may_differ_by_direction_beside_a_column_of_closures():
    graph = nx.Graph([("A", "B", {"closed": False})])
    assert toolkit.shortest_paths(graph, "B", "A", lambda a, b, _: 1 if a == "A" else 5).length == 5


def test_lists_of_neighbours_keep_each_way_s_own_cost_and_direction(write):
    costs = write("a.json", '{"A": {"B": 1}, "B": {"A": 5}}')
    assert (solved(costs, "A", "B"), solved(costs, "B", "A")) == ("1: 1", "5: 1")
    marked = write("b.json", '{"A": {"B": {"km": 1, "oneway": true}}, "B": {}}')
    assert (solved(marked, "A", "B"), solved(marked, "B", "A")) == ("1: 1", "None: 0")


def test_a_column_of_geometry_in_hex_is_no_cost(write):
    line = "0102000020E610000002000000" + "4075" * 12 + "BD7ED29A"
    assert solved(write("ways.csv", f"source,target,the_geom\n1,2,{line}\n"), 1, 2) == "1: 1"


def test_gmns_from_aequilibrae_has_a_row_for_each_way_of_a_link(write):
    rows = "7,1,2,0,1,100\n8,2,3,0,1,100\n7,2,1,1,4,100\n"
    links = write("link.csv", f"link_id,from_node_id,to_node_id,directed,length,capacity\n{rows}")
    table = toolkit.traffic(links, [(3, 1, 150)])
    assert (len(table), table["utilisation"].max(), table.attrs["total_cost"]) == (4, 1.5, 750)
    assert len(toolkit.traffic(links, [(3, 1, 150)], undirected=True)) == 6


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=12))
def test_rows_go_one_way_just_where_each_has_a_row_back(rows):
    links = [(a, b) for a, b in rows if a != b]
    with_row_back = sum((b, a) in links for a, b in links)
    table = pd.DataFrame(rows, columns=["from", "to"])
    if 0 < with_row_back < len(links):
        with pytest.raises(toolkit.InputError, match="a row for the way back"):
            toolkit.load(table)
    else:
        assert toolkit.load(table).links.directed == (0 < with_row_back == len(links))


def test_letters_of_modes_keep_their_case_and_words_stay_words(write):
    rows = "1,2,1,1,ct\n1,2,1,2,cT\n1,2,1,3,all\n1,2,1,0,taxi\n"
    links = write("link.csv", f"from_node_id,to_node_id,directed,length,allowed_uses\n{rows}")
    write("use_definition.csv", "use,mode_id\ncar,c\ntruck,T\nair,a\nlight,l\ntaxi,\n")
    found = [solved(links, 1, 2, "--mode", mode) for mode in ("car", "T", "truck", "air")]
    assert found == ["1: 1", "2: 1", "2: 1", "3: 1"]


def test_opposite_rows_of_different_links_both_stay_two_way(write):
    rows = "1,1,2,0,1\n1,2,3,0,1\n2,2,1,0,9\n2,1,4,0,9\n"
    links = write("link.csv", f"link_id,from_node_id,to_node_id,directed,length\n{rows}")
    assert solved(links, 3, 1) == "2: 1"


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("from,to,minutes\nA,B,5\nB,C,NULL\nA,C,NULL\n", "", "line 3"),
        ("(km),from,to\n5,1,2\n5,2,3\n", "", "--weight"),
        ("von,nach,q1,q2\nA,B,1,2\nB,C,3,4\n", "", "--source-column"),
        ("from,to,FT_Minutes,TF_Minutes\n1,2,1,\n", "--weight FT_Minutes", "empty"),
    ],
)
def test_no_column_that_matters_is_passed_over(write, text, options, words):
    asked = run("graph-stats", write("a.csv", text), *options.split())
    assert asked.is_refusal(words)


def test_a_one_way_proposal_needs_no_column_for_the_way_back(write):
    add = write("p.csv", "a_node,b_node,direction,time_ab\n1,3,1,1\n")
    assert toolkit.edits(FILES / "aequilibrae.csv", 1, 3, add=add)["length"].tolist() == [1]


def test_costs_may_be_whole_money(write):
    assert solved(write("a.csv", "from;to;cost\nA;B;1.200,-\nB;C;12,-\n"), "A", "C") == "1212: 1"


@pytest.mark.parametrize("empty", ["", ",cost"])
def test_a_reverse_cost_with_no_cost_beside_it_goes_with_the_length(write, empty):
    links = write("a.csv", f"from,to,length,reverse_cost{empty}\nA,B,1,5\n")
    assert (solved(links, "A", "B"), solved(links, "B", "A")) == ("1: 1", "5: 1")
