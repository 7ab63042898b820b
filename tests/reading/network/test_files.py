"""Every format of graph, and every column or comment that could change an answer."""

import gzip
import json
import re
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, public, run, solved
from toolkit.cli.flags import with_flags

ROWS = "A,B,1\nB,C,1\nA,C,50\n"


def length(text, start="A", goal="C", name="input.txt", **options):
    return answer(load_text(text, name, start=start, goal=goal, **options))[0]


@pytest.mark.parametrize("column", ["km", "Miles", "minutes", "Hours", "metres", "EUR"])
def test_a_unit_alone_names_a_cost(column):
    assert length(f"from,to,{column}\n{ROWS}") == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"from,to,fare\n{ROWS}", "fare.*--weight"),
        ("from,to,fare\nA,B,$1.50\nB,C,$2\n", "fare.*--weight"),
        ("from,to,run\nA,B,0:05\nB,C,0:07\n", "run.*--weight"),
        (f"Roads,,\nVon,Nach,Strecke\n{ROWS}", "Von, Nach, Strecke.*--source-column"),
        ("from,to,km,minutes\nA,C,1,2\n", "km or minutes"),
        ("# source target timestamp\nA B 5\nB C 6\n", "timestamp"),
        ("from,to,oneway\nA,B,yes\nB,C,sometimes\n", "line 3.*--directed"),
        ("from,to,direction\nA,B,N\nB,C,E\n", "line 2.*--undirected"),
        ("from,to,type\nA,B,Directed\nB,C,\n", "line 3"),
        ("from,to\nA,Rome\nROME,C\n", "--node-names"),
        ("from,to\nA,07\n7,C\n", "--node-names"),
        ("from,to\nA,NULL\nC,NULL\n", "line 2.*missing end"),
        ("from,to\nA,#N/A\nC,#N/A\n", "line 2.*#N/A"),
        ("from,to\nA,B\n#B,A\n#B,C\n", "line 3.*comment"),
        ("from,to\nA,1.23457E+11\nC,1.23457E+11\n", "rounded"),
        ("from,to\nA,B\nB;C\n", "line 3.*';'"),
        ("A B\nB C D\nD\n", "--layout lists"),
        ("A: B\nB: C\n", "--directed or --undirected"),
        ('{"A": ["B"], "B": ["C"]}', "--directed or --undirected"),
        (",A,B,C\nA,,,\nB,1,,\nC,5,1,\n", "half of the matrix"),
        ("0,4,5\n4,0,9\n5,9,0\n", "--layout matrix"),
        ("A,B,x;y\nC,D,z;w\n", "--separator"),
        (",A,B,C,Total\nA,0,1,0,1\nB,1,0,1,2\nC,0,1,0,1\n", "matrix.*total"),
        ("id,from,to\n1,1,2\n2,2,3\nTotal,3,5\n", "line 4.*total"),
        ("from,to,km\nA,B,1\nB,C,\n", "km is empty"),
        ("from,to,km\n-,-,km\nA,B,1\nB,C,1\nA,C,50\n", "line 2.*not a number"),
        ("from,to\n# north side, added later\nA,B\nB,C\n", "line 2.*comment"),
        (",A,C,Total\nA,0,1,1\nC,1,0,1\nTotal,1,1,2\n", "line 4.*total"),
        ("from,to,duration\nA,B,1h 5m\nB,C,PT50M\n", "duration.*--weight"),
        ("0,1,2,3\n1,0,5,50\n2,5,0,5\n3,50,5,0\n", "names or costs"),
        ("node,neighbor1,neighbor2\nA,B,D\nB,A,C\nC,B,D\nD,A,C\n", "--layout lists"),
        ("1 2 4\n2 1 3\n3 2 4\n4 1 3\n", "--layout lists"),
        ("1 2 4\n2 3\n3 4\n4\n", "--kind"),
        ("A,B,D\nB,C\nD,C\n", "--layout lists"),
        ("0,1,2\n0,2,5\n2,3,5\n", "pandas"),
        ('from,to\nA,"B,D"\nB,C\nD,C\n', "several nodes"),
        ("*Vertices 2\n1 A\n2 C\n*Edges\n1 2 1.0 km 50\n", "weight or km"),
        ("1 A\n2 C\n#\n1 2\n", "Trivial Graph Format"),
        ("digraph {\n A -> C\n}", "DOT.*gv2gml"),
    ],
)
def test_what_could_change_the_answer_is_asked(text, words):
    with pytest.raises(toolkit.InputError) as raised:
        length(text)
    assert re.search(words, with_flags(str(raised.value)))


@pytest.mark.parametrize(
    "text",
    [
        "id,from,to,days\n1,A,B,Mon\n2,B,C,Tue\n",
        ",from,to,type\n0,A,B,road\n1,B,C,rail\n",
        "from,to,oneway\nA,B,1\nB,C,0\n",
        "from,to,since\nA,B,2020-01-01\nB,C,2021-05-01\n",
        "The roads of the north\nA B\nB C\n",
        "Our roads\nA B 1\nB C 1\n",
        "Roads, north\nA,B,1\nB,C,1\n",
        'from,to\n"# 1 dock",A\n"# 1 dock",C\n',
        "from,to\n#python,A\n#python,C\n",
        "from\tto\n% Arabica\tA\n% Arabica\tC\n",
        "from,to,note\n% Arabica,A\n% Arabica,C,x\n# checked by Jo,,\n",
        "% Arabica,A,1\n% Arabica,C,1\n",
        "A,Lee;Ann\nLee;Ann,C\n".replace("Lee;Ann", "B") + "x;y,A\n",
        "A;Lee, Ann\nLee, Ann;C\n",
        "A,a\na,C\n",
        '{"A":{"A":0,"B":1,"C":0},"B":{"A":1,"B":0,"C":1},"C":{"A":0,"B":1,"C":0}}',
        '[{"from": "A", "to": "C", "properties": {"km": 2}}]',
        '<graphml><graph><node id="A"/><node id="C"/><edge source="A" target="C" weight="2"/>'
        "</graph></graphml>",
        'Creator "yFiles"\ngraph [ directed 1 node [ id 0 label "A" ] node [ id 1 label "C" ]'
        " edge [ source 1 target 0 weight 2 graphics [ width 1 ] ] ]",
        ",A,B,C\nA,,x,\nB,x,,x\nC,,x,\n",
        ",A,B,C\nA,0,1,-1\nB,1,0,1\nC,-1,1,0\n",
        "A,B,C\n0,1,50\n1,0,1\n50,1,0\n",
        "A: New York\nNew York: A, C\nC: New York\n",
        "Distances,,,\n,,,\n,A,B,C\nA,,1,\nB,1,,1\nC,,1,\n",
        "A,source\nsource,target\nsource,C\n",
    ],
)
def test_what_cannot_change_it_is_not(text):
    assert length(text) == 2


@pytest.mark.parametrize(
    "text",
    [
        "from,to,oneway\nA,B,yes\nB,C,\nA,C,-1\n",
        "from,to,One-way?\nA,B,TRUE\nC,B,FALSE\nC,A,TRUE\n",
        "from,to,directed\nA,B,1\nC,B,0\nC,A,1\n",
        "from,to,bidirectional\nA,B,no\nC,B,yes\nC,A,no\n",
        "from,to,direction\nA,B,forward\nC,B,Both\nA,C,backward\n",
        "from,to,type\nA,B,one-way\nC,B,two-way\nC,A,One way\n",
        "from,to,cost,reverse_cost\nB,A,-1,1\nB,C,1,9\nC,A,1,-1\n",
        "from,to,time\nA,C,2\nC,A,1\n",
        "from,to,km,km_back\nB,A,7,1\nB,C,1,9\nC,A,1,8\n",
        "# Directed graph\nA B\nB C\nC A\n",
        "# The edges are directed\nA B\nB C\nC A\n",
        "from,to,time,return_time\nC,A,1,2\n",
        "from,to,road_type\nA,B,two-way\nB,C,two-way\nC,A,one-way\n",
        "To/From,A,B,C\nA,0,9,1\nB,1,0,9\nC,5,1,0\n",
        '{"options": {"type": "directed"}, "nodes": [{"key": "A"}, {"key": "C"}], "edges": ['
        '{"source": "A", "target": "C", "attributes": {"weight": 2}},'
        '{"source": "C", "target": "A", "attributes": {"weight": 1}}]}',
        "% asym unweighted\nA B\nB C\nC A\n",
        '{"directed": true, "edges": [{"from": "A", "to": "B"}, {"from": "B", "to": "C"},'
        '{"from": "C", "to": "A"}]}',
        '*Vertices 3\n1 "A"\n2 "B"\n3 "C"\n*Arcs\n1 2\n3 1\n*Edges\n3 2 1 c Blue\n',
        "x;A;B;C\nA;0;1;0\nB;0;0;1\nC;1;0;0\n",
        ",C,A,B\nA,inf,0,0\nB,2,inf,0\nC,0,1,inf\n",
    ],
)
def test_direction_is_never_passed_over(text):
    assert (length(text), length(text, "C", "A")) == (2, 1)


def test_a_comment_that_says_undirected_is_not_misread():
    assert length("# Undirected graph, not a directed graph\nA B\nB C\nC A\n") == 1


def test_yed_edges_go_as_their_arrows_are_drawn():
    def edge(tail, head, source, target):
        arrows = f'<y:Line><y:Arrows source="{source}" target="{target}"/></y:Line>'
        return f'<edge source="{tail}" target="{head}"><data key="d">{arrows}</data></edge>'

    text = '<graphml xmlns:y="y"><graph edgedefault="directed"><node id="A"/><node id="B"/>'
    text += '<node id="C"/>' + edge("B", "A", "none", "none") + edge("C", "B", "standard", "none")
    assert length(text + "</graph></graphml>") == 2


def test_lists_and_bare_matrices():
    assert length("A: B\nB: A, C\nC: B\n") == length("A -> B\nB -> C\n", directed=True) == 2
    assert length("A B\nB C D\nD\n", layout="lists") == 2
    assert length('{"A": {"B": 0.5}, "B": {"C": 1.5}}', undirected=True) == 2
    assert length("node,neighbours\nA,B\nB,C,D\n", layout="lists") == 2
    assert length('"","V1","V2"\n"1",0,7\n"2",7,0\n', 1, 2) == 7
    bare = load_text("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", start=1, goal=4)
    assert (answer(bare), bare.assumptions()["numbering"]) == ((3, 1), "from 1")
    assert length("0,4,5\n4,0,9\n5,9,0\n", 2, 3, layout="matrix") == 9


def test_numpy_costs_in_an_edge_list_stay_exact():
    text = "A B {'weight': np.float64(0.1), 'tags': {'time': 1}}\nB C {'weight': np.float64(0.2)}\n"
    assert length(text) == Decimal("0.3")


WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "edgelist": nx.write_edgelist,
    "edgelist.gz": nx.write_weighted_edgelist,
    "json": lambda graph, file: file.write_text(
        json.dumps(nx.node_link_data(graph, edges="links"))
    ),
    "matrix.csv": lambda graph, file: nx.to_pandas_adjacency(graph).to_csv(file),
    "matrix.xlsx": lambda graph, file: nx.to_pandas_adjacency(graph).to_excel(file),
    "matrix.parquet": lambda graph, file: nx.to_pandas_adjacency(graph).to_parquet(file),
    "parquet": lambda graph, file: nx.to_pandas_edgelist(graph).to_parquet(file),
}


@pytest.mark.parametrize("ending", WRITERS)
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_what_networkx_writes_gives_what_networkx_finds(tmp_path, ending, directed, seed):
    graph = nx.relabel_nodes(nx.gnm_random_graph(9, 24, seed, directed), "n{}".format)
    draw = np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {e: int(draw.integers(1, 5)) / 2 for e in graph.edges}, "weight")
    WRITERS[ending](graph, file := tmp_path / f"graph.{ending}")
    says_direction = "edgelist" not in ending and ending != "parquet"
    options = {"directed": True} if directed and not says_direction else {}
    goal, far = max(
        nx.single_source_dijkstra_path_length(graph, "n0").items(), key=lambda item: item[1]
    )
    count = len(list(nx.all_shortest_paths(graph, "n0", goal, "weight")))
    assert answer(toolkit.load(file, start="n0", goal=goal, **options)) == (far, count)


def test_an_adjacency_list_and_a_matrix_from_networkx(tmp_path):
    nx.write_adjlist(
        graph := nx.hypercube_graph(3), file := tmp_path / "cube.adjlist", delimiter=";"
    )
    assert answer(toolkit.load(file, start="(0, 0, 0)", goal="(1, 1, 1)")) == (3, 6)
    assert len(toolkit.load(file).links.names) == 8
    frame = nx.to_pandas_adjacency(nx.convert_node_labels_to_integers(graph))
    assert answer(toolkit.load(frame, start=0, goal=7)) == (3, 6)


def test_labels_by_an_attribute(write):
    graph = nx.path_graph(4)
    nx.set_node_attributes(graph, dict(enumerate(["LIT", "ORD", "ORD", "SEA"])), "code")
    nx.write_graphml(graph, "air.graphml")
    assert solved("air.graphml", "LIT", "SEA", "--label-column", "code") == "3: 1"
    ask = "solve", "air.graphml", "--from", "ORD", "--to", "3", "--label-column"
    assert run(*ask, "code").is_refusal("several nodes", "1, 2")
    assert run(*ask, "cod").is_refusal("'code'")


def test_public_airports_by_their_codes():
    file = public("graphs/airlines.graphml")
    assert solved(file, "LIT", 200, "--label-column", "tooltip") == "2: 9"


NAMES = st.sampled_from(["Ann Lee", "Ray, Bob", "#7", "% x", "a;b", "p|q", "é", "1,5", 'x"y'])


@given(st.lists(NAMES, min_size=4, unique=True), st.sampled_from(",;|\t"), st.booleans())
def test_a_table_is_read_right_or_asked_about(names, separator, header):
    frame = pd.DataFrame({"from": names[:-1], "to": names[1:]})
    text = frame.to_csv(sep=separator, index=False, header=header)
    assert length(text, names[0], names[-1], separator=separator) == len(names) - 1
    try:
        assert load_text(text, kind="graph").links.names == names
    except toolkit.InputError as error:
        assert not header and "separator=" in str(error)


def test_any_input_may_be_gzipped(write):
    assert run("solve", write("maze.txt.gz", gzip.compress(b"S-G")), "--json").json["length"] == 2
    assert run("solve", "-", "--json", input=gzip.compress(b"S-G")).json["length"] == 2
    assert run("solve", write("cut.gz", gzip.compress(b"S-G")[:-9])).is_refusal("damaged")
    bomb = gzip.compress(bytes(10**7), 1) * 21
    assert run("solve", write("bomb.gz", bomb)).is_refusal("unpacks to over 200 MB")
