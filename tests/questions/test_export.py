import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import toolkit
from tests.conftest import answer, load_text, need, run
from tests.samples import CASES, ROOT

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
