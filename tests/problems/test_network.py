from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import igraph
import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, public, run
from tests.samples import CASES

ENDS = {"start": "s", "goal": "t"}
GRAPHML = """<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="w" for="edge" attr.name="Weight"><default>1.1</default></key>
<graph edgedefault="undirected"><node id="s"/><node id="a"/><node id="t"/>
<edge source="s" target="a"/><edge source="t" target="a"><data key="w">2.2</data></edge>
<edge source="s" target="t"><data key="w">3.3</data></edge></graph></graphml>"""
GML = """graph [ node [ id 0 label "s" ] node [ id 1 label "é" ] node [ id 2 label "t" ]
edge [ source 0 target 1 weight 1.1 ] edge [ source 2 target 1 weight 2.2 ]
edge [ source 0 target 2 weight 3.3 graphics [ weight 9 ] ] ]"""


@pytest.mark.parametrize(
    ("name", "length", "count"),
    [
        ("decimal-tie", Decimal("3.3"), 2),
        ("zero-at-start", 5, 1),
        ("zero-link", 2, 4),
        ("parallel", 2, 1),
        ("forced-node", 3, 2),
    ],
)
def test_known_answers(name, length, count):
    assert answer(toolkit.load(CASES / "graphs" / f"{name}.csv", **ENDS)) == (length, count)


def test_forced_nodes_and_an_order_that_ignores_the_file():
    graph = toolkit.load(CASES / "graphs" / "forced-node.csv", **ENDS)
    table = toolkit.chokepoints(graph)
    assert set(table["state"]) == set("sabmt")
    assert table["state"][table["on_every_path"]].tolist() == list("smt")
    assert toolkit.shortest_paths(graph)[0].moves == ("a", "m", "t")


COSTS = [
    "0",
    "0",
    "1",
    "2",
    "0.1",
    "0.2",
    "0.3",
    "1000000000000",
    "1000000000001",
    "1e30",
    f"{10**30 + 1}",
]
EDGE = st.tuples(st.sampled_from("sabcdt"), st.sampled_from("sabcdt"), st.sampled_from(COSTS))


@given(st.lists(EDGE, min_size=4, max_size=16), st.booleans(), st.sampled_from([2, 4, 7, 9, 11]))
def test_random_graphs_match_brute_force(edges, directed, kinds):
    edges = [(a, b, COSTS[COSTS.index(cost) % kinds]) for a, b, cost in edges]
    edges += [("s", "s", "1"), ("t", "t", "1")]
    cheapest = {}
    for a, b, cost in edges:
        for pair in [(a, b)] if directed else [(a, b), (b, a)]:
            cheapest[pair] = min(Fraction(cost), cheapest.get(pair, Fraction(cost)))

    def walks(path, cost):
        if path[-1] == "t":
            yield cost, path[1:]
            return
        for (a, b), step in cheapest.items():
            if a == path[-1] and b not in path:
                yield from walks((*path, b), cost + step)

    found = sorted(walks(("s",), 0))
    text = "source,target,weight\n" + "".join(",".join(edge) + "\n" for edge in edges)
    graph = load_text(text, directed=directed, undirected=not directed, **ENDS)
    paths = toolkit.shortest_paths(graph)
    assert [path.moves for path in paths] == [path for cost, path in found if cost == found[0][0]]
    assert paths.length == (found[0][0] if found else None)
    assert toolkit.graph_stats(graph)["path_count"][0] == paths.count
    assert toolkit.compare(graph)["agrees"].all()


def test_only_a_zero_cost_cluster_past_the_limit_is_refused():
    clique = "".join(f"{a},{b},0\n" for a, b in combinations("sabcdet", 2))
    assert answer(load_text(clique, **ENDS)) == (0, 1 + 5 + 20 + 60 + 120 + 120)
    with pytest.raises(toolkit.TooLargeError, match="zero cost"):
        answer(load_text(clique, max_states=50, **ENDS))


@pytest.mark.parametrize(
    "text",
    [
        "From;To;Cost\ns;a;1,1\na;t;2,2\ns;t;3,3\n",
        'source,target,weight\ns,a,"1,1"\na,t,"2,2"\ns,t,"3,3"\n',
        "Roads, north\n\nline|to_id|from_id|Time (min)\n1|a|s|1.10\n\n1|t|a|2.2\n2| t | s |33e-1\n",
        "# a list\n# FromNodeId\tToNodeId\tLength\ns\ta\t1.1\n# more\na t 2.2\ns\tt\t3.3\n",
        "% a list\ns  a 1.1\n a t   2.2 \ns t 3.3\n",
        "s,a,1.1\na,t,2.2\ns,t,3.3",
        "node1,node2,weight\ns,a,1.1,\na,t,2.2,\ns,t,3.3,\n",
        '[{"source": "s", "target": "a", "cost": 1.1}, {"source": "a", "target": "t", "cost": 2.2},'
        '{"source": "s", "target": "t", "cost": 3.3}]',
        GRAPHML,
        GRAPHML.replace("\n", "\r\n").encode("utf-16"),
        GML,
    ],
)
def test_the_same_graph_written_many_ways(text):
    assert answer(load_text(text, **ENDS)) == (Decimal("3.3"), 2)


def test_graphs_in_memory():
    edges = [("s", "a", 0.1), ("a", "t", 0.2), ("s", "t", 0.3)]
    graph = nx.Graph()
    graph.add_weighted_edges_from(edges)
    frame = pd.DataFrame(edges, columns=["source", "target", "weight"])
    for source in (graph, frame, igraph.Graph.TupleList(edges, weights=True)):
        assert answer(toolkit.load(source, **ENDS)) == (0.3, 2)
    assert answer(toolkit.load(nx.grid_2d_graph(3, 3), start=(0, 0), goal=(2, 2))) == (4, 6)
    assert answer(toolkit.load(nx.DiGraph([(1, 2)]), start=2, goal=1)) == (None, 0)


def test_direction_and_cost_are_chosen_and_reported(write):
    file = write("roads.csv", "from,to,time,toll\nt,s,5,1\ns,a,1,7\na,t,1,7\n")

    def solve(*options):
        row = run("solve", file, "--from", "s", "--to", "t", "--json", *options).json
        return row["length"], row["direction"], row["cost"]

    assert solve() == (2, "undirected", "time")
    assert solve("--weight", "TOLL") == (1, "undirected", "toll")
    assert solve("--weight", "none", "--directed") == (2, "directed", "none")


def test_a_file_keeps_its_own_direction():
    assert answer(load_text("c roads\np sp 2 1\na 1 2 7\n", start=1, goal=2)) == (7, 1)
    assert answer(load_text("c roads\np sp 2 1\na 1 2 7\n", start=2, goal=1)) == (None, 0)
    assert answer(load_text(GRAPHML.replace("undirected", "directed"), **ENDS))[1] == 1
    assert answer(load_text(GML.replace("graph [", "graph [ directed 1"), **ENDS))[1] == 1


def test_very_large_lengths_stay_exact_in_json(write):
    file = write("far.csv", f"s,a,{10**25}\na,t,0.25\n")
    assert f'"length": {10**25}.25' in run("solve", file, "--from", "s", "--to", "t", "--json").out


def test_without_ends_the_graph_is_described():
    row = toolkit.graph_stats(load_text("from,to\na,b\nb,c\nc,b\nx,y\n", undirected=True)).iloc[0]
    facts = ["nodes", "links", "edges", "components", "largest_component", "max_degree"]
    assert row[facts].tolist() == [5, 3, 6, 2, 3, 2]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("source,target,weight\ns,a,1\na,t,-1\n", ["line 3", "negative"]),
        ("source,target,weight\ns,a,1\n\na,t,\n", ["line 4", "empty"]),
        ("source,target,weight\ns,a,soon\na,t,1\n", ["line 2", "'soon'"]),
        ("source,target,weight\ns,a,-inf\na,t,1\n", ["line 2", "'-inf'"]),
        ('source,target,weight\ns,t,"1,234"\n', ["line 2", "1234 or 1.234", "--decimal"]),
        ("source,target,weight\ns,t,1e999\n", ["line 2", "digits"]),
        ("source,target\ns,t\na,\n", ["line 3", "lacks an end"]),
        ("source,target,time,cost\ns,t,1,2\n", ["time or cost", "--weight"]),
        ("source,target\nss,t\n", ["--from s", "'ss'"]),
        ("person,friend\ns,t\n", ["header or an edge", "--kind"]),
        ("id,manager,source,target\n1,,s,t\n", ["--kind org", "--kind graph"]),
        ("p sp 2 2\na 1 2 1\n", ["promises 2 arcs"]),
        ("p sp 2 1\na 1 3 1\n", ["line 2", "'3'"]),
        (GML[:-1], ["never closed"]),
        (GRAPHML[:-20], ["XML"]),
        (
            GRAPHML.replace("<graphml", '<!DOCTYPE g [<!ENTITY x SYSTEM "other.txt">]><graphml'),
            ["entities"],
        ),
        (
            GRAPHML.replace(
                "<graphml", '<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml'
            ),
            ["entities"],
        ),
    ],
)
def test_bad_input_gets_one_message(write, text, words):
    assert run("solve", write("bad.txt", text), "--from", "s", "--to", "t").is_refusal(
        "bad.txt", *words
    )


@pytest.mark.parametrize(
    ("name", "options", "nodes", "length", "count"),
    [
        ("london.connections.csv", {"start": 1, "goal": 247}, 302, 37, 2),
        ("london.connections.csv", {"start": 1, "goal": 247, "weight": "none"}, 302, 16, 3),
        ("karate.gml", {"start": 17, "goal": 30}, 34, 5, 14),
        ("airlines.graphml", {"start": 0, "goal": 200}, 235, 2, 9),
        ("CA-GrQc.txt", {"start": 3466, "goal": 21012}, 5242, 3, 1),
        ("rome99.gr", {"start": 1, "goal": 3353}, 3353, 30305, 1),
    ],
)
def test_public_graphs(name, options, nodes, length, count):
    row = toolkit.graph_stats(toolkit.load(public(f"graphs/{name}"), **options)).iloc[0]
    assert (row["nodes"], row["length"], row["path_count"]) == (nodes, length, count)
    assert name != "CA-GrQc.txt" or row["largest_component"] == 4158


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("node1,node2,valid_from,valid_to,distance_km\ns,a,1,2,1.5\na,t,1,2,2\n", {}),
        ("Start Time,End Time,Start Station,End Station,cost\n1,2,s,a,1.5\n2,3,a,t,2\n", {}),
        ("who,x,whom,cost\ns,,a,1.5\na,,t,2\n", {"source_column": "who", "target_column": "3"}),
        ("s a 1,5\na t 2\n", {}),
        ("s a {'weight': 1.5, 'colour': 'red'}\na t {'weight': 2}\n", {}),
        (
            '```csv\nsource,target,cost,note\n"s",a,1.5,see graph [1]\n# by Jo, March\na,t,2,\n```',
            {},
        ),
        ("0,1,2\ns,a,1.5\na,t,2\n", {"weight": "3"}),
        ("parent,child,cost\ns,a,1.5\na,t,2\n", {"kind": "graph"}),
        ("Source,Target,Type,Weight\ns,a,Directed,1.5\na,t,Directed,2\nt,s,Directed,1\n", {}),
    ],
)
def test_the_right_columns_are_the_ends_and_the_cost(text, options):
    assert answer(load_text(text, **ENDS, **options)) == (Decimal("3.5"), 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("from_city,to_city,from_tz,to_tz\ns,t,a,b\n", "source_column="),
        ("parent,child,cost\ns,t,1\n", "kind="),
    ],
)
def test_ends_that_are_ambiguous_are_not_guessed(text, words):
    with pytest.raises(toolkit.InputError, match=words):
        load_text(text, **ENDS)


def test_numbers_that_have_a_type_are_taken_as_they_are():
    mixed = pd.DataFrame([("s", "a", 1.125), ("a", "t", "2,5")])
    assert answer(toolkit.load(mixed, **ENDS))[0] == Decimal("3.625")
    short = pd.DataFrame({"from": ["s"], "to": ["t"], "cost": pd.Series([3.3], dtype="float32")})
    assert answer(toolkit.load(short, **ENDS))[0] == 3.3
    long = '[{"from": "s", "to": "t", "cost": 1.00000000000000000001}]'
    assert answer(load_text(long, **ENDS))[0] == Decimal("1.00000000000000000001")


def test_graphml_nodes_go_by_their_labels_and_answer_to_their_ids(tmp_path):
    igraph.Graph.TupleList([("s", "a"), ("a", "t")]).write_graphml(
        str(file := tmp_path / "g.graphml")
    )
    assert str(toolkit.shortest_paths(toolkit.load(file, start="n0", goal="t"))[0]) == "a > t"


def test_a_bare_table_still_says_how_the_file_was_read():
    ends = "--from", "s", "--to", "t"
    outcome = run("chokepoints", CASES / "graphs" / "parallel.csv", *ends, "--csv", "-")
    assert "direction undirected, cost weight" in outcome.err


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("source,a\na,b\nb,target\nsource,target\ntarget,c\nc,source\n", 6),
        ("source,target\n0,1\n2,3\n", 2),
        ("source target weight\n0 1 4\n2 3 5\n", 2),
        ("Edges\nsource,target\nParis,Lyon\nLyon,Milan\n", 2),
        ("4\n1 2\n2 3\n1 4\n", 3),
        ("4 2\n1 2 9\n2 4 9\n", 2),
        ("s p\np g\n", 2),
    ],
)
def test_small_edge_lists_are_read_whole_and_as_graphs(text, links):
    assert toolkit.graph_stats(load_text(text))["links"][0] == links


def test_a_count_line_that_could_be_an_edge_is_not_guessed():
    with pytest.raises(toolkit.InputError, match=r"line 1.*Put # before it"):
        load_text("4 3\n1 2\n2 3\n1 4\n")
