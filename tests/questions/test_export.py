import json
import shutil
import subprocess
from decimal import Decimal
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, need, run
from tests.samples import CASES, ROOT, SILENT

ROOM = CASES / "mazes" / "room-35.txt"
AWKWARD = 'from,to,cost\n"a ""b""",c\\,0.1\nc\\,<é&>,0.2\n'
ENDS = {"start": 'a "b"', "goal": "<é&>"}
READERS = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}


@pytest.mark.parametrize("ending", READERS)
def test_networkx_reads_names_moves_distances_and_exact_counts(write, ending):
    assert run("export", ROOM, "--shortest", "-o", f"dag.{ending}").status == 0
    graph = READERS[ending](f"dag.{ending}")
    assert nx.is_directed_acyclic_graph(graph)
    assert (len(graph), graph.number_of_edges()) == (35 * 35, 2 * 35 * 34)
    assert (graph.nodes["35,35"]["distance"], graph.nodes["35,35"]["paths_through"]) == (
        68,
        "28453041475240576740",
    )
    assert graph["1,1"]["1,2"]["move"] == "E"


@pytest.mark.parametrize("ending", READERS)
def test_awkward_names_and_parallel_moves_survive(tmp_path, ending):
    toolkit.export(load_text(AWKWARD, **ENDS), file := tmp_path / f"out.{ending}")
    assert nx.dijkstra_path_length(READERS[ending](file), 'a "b"', "c\\") == 0.1
    toolkit.export(toolkit.load(CASES / "puzzles" / "message.toml"), file)
    assert READERS[ending](file).number_of_edges() == 2 + 3 + 6


def test_an_edge_csv_holds_the_whole_graph(write):
    run("export", CASES / "mazes" / "sample.txt", "-k", 1, "-o", "edges.csv")
    graph = nx.from_pandas_edgelist(
        pd.read_csv("edges.csv"), edge_attr=True, create_using=nx.DiGraph
    )
    assert (len(graph), graph.number_of_edges()) == (31, 68)
    assert graph["2,2,2"]["3,2,2 used 1"]["move"] == "D"


@pytest.mark.parametrize("ending", ["graphml", "gexf", "csv"])
def test_an_export_reads_back_with_the_same_exact_answer(tmp_path, ending):
    graph = load_text(
        f"s,a,{10**20}\na,t,1.5\ns,t,{10**20 + 1}.5\ns,b,{10**20 + 1}\nb,t,1", start="s", goal="t"
    )
    toolkit.export(graph, file := tmp_path / f"out.{ending}")
    assert answer(toolkit.load(file, start="s", goal="t")) == answer(graph)
    assert answer(graph)[1] == 2


def test_graphviz_reads_dot(tmp_path):
    dot = need(shutil.which("dot"), "Graphviz")
    toolkit.export(load_text(AWKWARD, **ENDS), file := tmp_path / "out.dot", shortest=True)
    drawn = json.loads(
        subprocess.run([dot, "-Tjson", file], capture_output=True, check=True).stdout
    )
    shown = [
        step["text"] for node in drawn["objects"] for step in node["_ldraw_"] if "text" in step
    ]
    assert shown == ['a "b"', "c\\", "<é&>"]
    assert [edge["cost"] for edge in drawn["edges"]] == ["0.1", "0.2"]


def test_an_edge_csv_keeps_its_direction(tmp_path):
    toolkit.export(toolkit.load(nx.cycle_graph(3, nx.DiGraph)), file := tmp_path / "out.csv")
    assert answer(toolkit.load(file, start=0, goal=2)) == (2, 1)


def test_without_a_solution_the_dag_is_empty(write):
    assert run("export", CASES / "mazes" / "sealed.txt", "--shortest", "-o", "dag.csv").status == 1
    assert Path("dag.csv").read_text() == "source,target,move,weight\n"


def test_gexf_has_only_the_attributes_that_its_schema_allows(tmp_path):
    toolkit.export(load_text(AWKWARD, **ENDS), file := tmp_path / "out.gexf")
    allowed = {
        "graph": {"defaultedgetype", "idtype", "mode"},
        "node": {"id", "label"},
        "edge": {"id", "type", "label", "source", "target", "weight"},
    }
    for tag, names in allowed.items():
        assert set(ElementTree.parse(file).find(f".//{{*}}{tag}").keys()) <= names


@pytest.mark.parametrize("shortest", [False, True])
def test_igraph_gets_the_graph_that_networkx_does(shortest):
    problem = toolkit.load(ROOT / "examples" / "maze.txt", permeability=1)
    ours, theirs = (
        to(problem, shortest=shortest) for to in (toolkit.to_igraph, toolkit.to_networkx)
    )
    names = ours.vs["name"]
    assert {(names[e.source], names[e.target]): e.attributes() for e in ours.es} == {
        (tail, head): move for tail, head, move in theirs.edges(data=True)
    }
    assert ours.vs["paths_through"] == [through for _, through in theirs.nodes("paths_through")]
    start, goals = ours.vs.find(is_start=True), ours.vs.select(is_goal=True)
    assert min(ours.distances(start, goals, weights="weight")[0]) == 2 and ours["path_count"] == 1


NAMES = ["1", "1.0", "01", "a", "A", "NULL", "Total", "#a", "a,A", "=1", "one way", "Directed", "é"]


@settings(max_examples=60)
@given(
    st.permutations(NAMES),
    st.lists(st.tuples(*[st.integers(1, 5)] * 2, st.integers(0, 3)), min_size=3, max_size=12),
    st.sampled_from(["graphml", "gexf", "csv"]),
    st.sampled_from(["zones", 1, Decimal("0.1"), Fraction(1, 3), 2**0.5]),
)
def test_any_network_reads_back_with_the_same_routes(tmp_path_factory, names, rows, ending, unit):
    rows = [(1, 2, 1), *(row for row in rows if row[0] != row[1])]
    if unit == "zones":
        links = "".join(f"{tail} {head} 9 1 {cost} ;\n" for tail, head, cost in rows)
        network = load_text(f"<NUMBER OF NODES> 5\n<FIRST THRU NODE> 3\n{links}", "a.tntp")
        names = [*map(str, range(6))]
    else:
        edges = [(names[tail], names[head], {"km": cost * unit}) for tail, head, cost in rows]
        network = toolkit.load(nx.MultiDiGraph(edges))
    toolkit.export(network, file := tmp_path_factory.mktemp("export") / f"a.{ending}")
    pairs = [*permutations({names[end] for row in rows for end in row[:2]}, 2)]
    before, after = (toolkit.solve_pairs(each, pairs) for each in (network, toolkit.load(file)))
    assert after[["path_count", "moves"]].equals(before[["path_count", "moves"]])
    assert after["length"].astype(float).equals(before["length"].astype(float))


@pytest.mark.parametrize("ending", ["graphml", "gexf"])
def test_the_ends_that_an_export_marks_are_heeded(tmp_path, ending):
    file = tmp_path / f"a.{ending}"
    toolkit.export(SILENT / "zones.tntp", file, start="1", goal="2")
    assert [*toolkit.shortest_paths(file)[0]] == ["1", "3", "2"]
    assert toolkit.shortest_paths(file, goal="3").length == 1
    toolkit.export(CASES / "mazes" / "two-layers.txt", file, budget=1)
    assert answer(toolkit.load(file)) == (2, 2)


def test_no_other_program_s_route_crosses_an_exported_zone():
    graph = toolkit.to_networkx(SILENT / "centroids.csv")
    (arrival,) = {head for _, head, zone in graph.edges(data="arrives_at_zone") if zone == "3"}
    assert nx.dijkstra_path_length(graph, "1", arrival) == 12
    assert toolkit.shortest_paths(graph, "1", "3").length == 12
