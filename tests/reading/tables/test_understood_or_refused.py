"""A reader understands each part of its format that could change the answer, or names it."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import toolkit
from tests.conftest import answer, load_text, run, solved
from tests.reading.network.test_files import length
from tests.reading.org.test_charts import managers, workbook
from tests.samples import CASES

FILES = CASES / "misreads"


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [
        ("linkoping.adjlist", "Linköping Oslo", "2: 1"),
        ("comment.adjlist", "a d", "3: 1"),
        ("gmns-links.csv", "4 1 --directed", "None: 0"),
        ("gmns-links.csv", "4 1 --undirected", "650: 1"),
        ("yedlive.graphml", "B A", "1: 1"),
        ("jgf.json", "a c", "2: 1"),
        ("bin.parquet", "a c", "0.3: 2"),
        ("money.csv", "A C --spend fare --budget 5", "9: 1"),
        ("money.csv", "A C --weight fare", "1: 1"),
        ("clock.csv", "A C", "12: 1"),
    ],
)
def test_graphs(name, question, expected):
    assert solved(FILES / "graphs" / name, *question.split()) == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gmns-links.csv", ["line 4", "way back", "--directed"]),
        ("spells.gexf", ["over time", "start"]),
        ("time.net", ["line 2", "[1-9]"]),
        ("rel.net", ["line 7", "second relation"]),
    ],
)
def test_graphs_that_are_asked_about_or_refused(name, words):
    assert run("graph-stats", FILES / "graphs" / name).is_refusal(*words)


NODES = '<node id="A"/><node id="C"/>'
EDGE = '<edge source="A" target="C"'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"<graphml><graph>{NODES}<hyperedge/></graph></graphml>", "<hyperedge>"),
        (f'<graphml><graph>{NODES}<node id="B"><locator/></node></graph></graphml>', "<locator>"),
        (f'<graphml><graph edgedefault="mixed">{NODES}{EDGE}/></graph></graphml>', "'mixed'"),
        (f"<gexf><graph>{NODES}{EDGE}><spells><spell/></spells></edge></graph></gexf>", "<spells>"),
        (f'<gexf><graph>{NODES}{EDGE} kind="likes"/>{EDGE} kind="hates"/></graph></gexf>', "hates"),
        ("graph [ directed 2 node [ id 1 ] ]", "directed is '2'"),
        ("graph [ node [ id 1 graph [ node [ id 2 ] ] ] ]", "within a graph"),
        (
            "graph [ node [ id A ] node [ id C ] edge [ source A target C cost 1 cost 5 ] ]",
            "'1; 5'",
        ),
        ("graph [ node [ id A ] node [ id C ] edge [ source A target C by [ car 5 ] ] ]", "by car"),
        ("*Vertices 2\n1 A\n2 C\n*Arcs\n1: 1 2\n2: 2 1\n", "second relation"),
        ("*Vertices 2\n1 A\n2 C\n*Matrix\n0 1\n", "1 rows for 2"),
        ('{"graph": {"nodes": {"A": {}}, "hyperedges": [{"nodes": ["A"]}]}}', "hyperedges"),
        ('{"graphs": [{"nodes": [], "edges": []}, {"nodes": [], "edges": []}]}', "several"),
        ("A: B #x\nB: A, C #x\nC: B\n", "#x could be a node"),
        ("from,to,time\nA,B,0:05\nB,C,0:07:30\n", "line 3.*h:mm"),
        ("from,to,time\nA,B,0:05\nB,C,7\n", "line 3.*h:mm"),
        ("from,to,cost\nA,B,$5\nB,C,€7\n", "two currencies"),
        ("from,to,cost\nA,B,$5\nB,C,\n", "line 3.*empty"),
        ("from,to,cost\nA,B,$5\nB,C,($2)\n", "line 3.*negative"),
    ],
)
def test_what_is_not_understood_is_refused_by_name(text, words):
    with pytest.raises(toolkit.InputError, match=words):
        length(text)


def yed_live(style, shared=""):
    edge = f'<edge source="A" target="C"><data key="s">{style}</data></edge>'
    graph = f'<graph edgedefault="directed">{NODES}{edge}</graph>'
    return f'<graphml xmlns:y="y" xmlns:x="x"><data key="d">{shared}</data>{graph}</graphml>'


@pytest.mark.parametrize(
    "text",
    [
        yed_live('<y:PolylineEdgeStyle sourceArrow="TRIANGLE"/>'),
        yed_live(
            '<y:GraphMLReference ResourceKey="1"/>',
            '<y:PolylineEdgeStyle x:Key="1" sourceArrow="{y:GraphMLReference 2}"'
            ' targetArrow="{y:GraphMLReference 3}"/><y:Arrow x:Key="2" type="TRIANGLE"/>'
            '<y:Arrow x:Key="3" type="NONE"/>',
        ),
        '{"graph": {"nodes": {"A": {}, "C": {}}, "edges": [{"source": "C", "target": "A"}]}}',
        '{"directed": true, "edges": [["C", "A"]]}',
        '{"directed": true, "elements": {"nodes": [{"data": {"id": "A"}}, {"data": {"id": "C"}}],'
        ' "edges": [{"data": {"source": "C", "target": "A"}}]}}',
        "from,to,dir_flag\nA,C,-1\n",
    ],
    ids=range(6),
)
def test_direction_is_found_wherever_a_format_keeps_it(text):
    assert (length(text), length(text, "C", "A")) == (None, 1)


def test_an_edge_of_json_may_have_a_direction_of_its_own():
    edges = [{"source": "C", "target": "A", "directed": False}]
    assert length(json.dumps({"graph": {"nodes": ["A", "C"], "edges": edges}})) == 1


def test_a_gml_label_keeps_what_is_no_entity():
    labels = ["Sales&reg", "R&amp;D&regional;", "&#233;"]
    nodes = "".join(f'node [ id {at} label "{label}" ]' for at, label in enumerate(labels))
    assert load_text(f"graph [ {nodes} ]").links.names == ["Sales&reg", "R&D&regional;", "é"]


def test_times_and_money_in_a_workbook_and_with_seconds(write):
    from datetime import time

    rows = [["from", "to", "time"], ["A", "B", time(0, 5)], ["B", "C", time(1, 7)]]
    assert solved(write("a.xlsx", workbook(Roads=rows)), "A", "C") == "4320: 1"
    assert (
        solved(write("a.csv", "from;to;dist\nA;B;1.200,50 €\nB;C;0,25 €"), "A", "C") == "1200.75: 1"
    )


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a_end,z_end,igp_metric\nA,B,1\nB,C,1\nA,C,5\n", "a_end z_end igp_metric", 2),
        ("circuit,Site A,Site Z,gbps,igp metric\n1,A,B,9,1\n2,B,C,1,3\n", "Site metric", 4),
        ("von,nach,toll\nA,B,1\nB,A,1\nB,C,2\n", "von nach toll --directed", 3),
        ("user friend\nA B\nB C\n", "user friend", 2),
    ],
)
def test_all_is_asked_at_once_with_a_command_that_works(write, text, options, expected):
    asked = run("solve", write("my links.csv", text), "--from", "A", "--to", "C", "--json")
    assert asked.is_refusal()
    command = re.search("`toolkit (.*)`", asked.err)[1]
    assert all(word in command for word in options.split())
    assert run(*shlex.split(command)).json["length"] == expected


def test_no_command_is_offered_that_would_fail(write):
    file = write("a.csv", "a_end,z_end,igp_metric\nA,B,1\nB,C,-1\n")
    asked = run("graph-stats", file)
    assert asked.is_refusal("--source-column", "--weight") and "`toolkit" not in asked.err


def test_a_chart_of_units_needs_no_question(write):
    chart = write("a.csv", "Name,OrgID,ParentOrgID,CostCentreID\nAll,1,,2\nIT,2,1,1\nOps,3,1,1\n")
    assert managers(chart) == {"1": "", "2": "1", "3": "1"}
    assert run("graph-stats", chart, "--json").json[0]["kind"] == "org"


def test_pairs_under_numbered_titles_and_bytes_in_a_frame(write):
    roads = pd.DataFrame({"from": [b"a", b"b"], "to": [b"b", b"c"]})
    pairs = write("p.csv", "station1,station2\na,c\n")
    assert toolkit.solve_pairs(toolkit.load(roads), pairs)["length"].tolist() == [2]


@pytest.mark.parametrize(
    ("keys", "name", "text", "expected"),
    [
        (
            'kind="graph"\nsource-column="a"\ntarget_column="z"\nweight="m"\nfrom="A"\nto="C"',
            "links.csv",
            "a,z,m\nA,B,1\nB,C,2\n",
            3,
        ),
        ('kind="org"\nstart=2\ngoal=3\nmanager_column=3', "c.csv", "id,x,y\n1,,\n2,3,1\n3,,1", 2),
        ('kind="tiles"\ngoal="12/3."', "b.txt", "1 2\n0 3", 1),
        (
            'kind="sokoban"\nmetric="push"\n[legend]\nB="crate"',
            "s.txt",
            "######\n#@ B.#\n######",
            1,
        ),
        ('kind="maze"\nk=1\n[legend]\nX="permeable"', "m.txt", "SXG", 2),
    ],
)
def test_any_kind_s_toml_may_name_a_file_and_hold_its_options(write, keys, name, text, expected):
    write(f"in/{name}", text)
    file = write("in/p.toml", f'file = "{name}"\n{keys}')
    assert answer(toolkit.load(file))[0] == expected
    assert [row["problem"] for row in run("solve", "in", "--json").json] == [str(Path(file))]
    assert run("solve", write("in/q.toml", f'wieght = 1\nfile = "{name}"\n{keys}')).is_refusal(
        "wieght"
    )


def test_the_command_line_wins_over_a_toml_file_and_adds_to_its_legend(write):
    write("m.txt", "SXoG")
    file = write("p.toml", 'kind="maze"\nfile="m.txt"\nk=0\n[legend]\nX="permeable"')
    assert answer(toolkit.load(file, permeability=1, legend="o=floor")) == (3, 1)
    write("c.csv", "a,b,c\n1,,\n2,3,1\n3,,1")
    chart = write("c.toml", 'kind="org"\nfile="c.csv"\nid_column="a"\nmanager_column="b"')
    assert managers(chart) == {"1": "", "2": "3", "3": ""}
    assert managers(chart, manager_column="c") == {"1": "", "2": "1", "3": "1"}


def test_sokoban_collections_and_other_letters():
    folder = FILES / "sokoban"
    assert [row["length"] for row in run("solve", folder / "comment.sok", "--json").json] == [
        1,
        2,
        3,
        4,
    ]
    assert answer(toolkit.load(folder / "pack.slc")) == (2, 1)
    assert answer(load_text((folder / "pack.slc").read_text(), "pack.xml")) == (2, 1)
    assert run("solve", folder / "sealed-room.xsb").is_refusal("line 2", "sealed off")
    legend = "B=crate,X=crate on a goal,&=player"
    found = run("solve", folder / "letters.txt", "--legend", legend, "--json").json
    assert (found["length"], found["path_count"]) == (17, "2")


def test_a_level_with_strange_letters_is_a_row_of_its_own(write):
    text = "#####\n#@$.#\n#####\n\n########\n# && XX#\n########\n"
    assert [row["passed"] for row in run("solve", write("a.sok", text), "--json").json] == [
        True,
        False,
    ]


def test_a_manifest_checks_whether_the_player_can_get_stuck():
    outcome = run("solve", "--manifest", FILES / "tables" / "manifest.csv", "--json")
    assert outcome.status == 1
    assert "cannot get stuck, but they are after WS" in outcome.json[0]["missed"]


def test_a_manifest_applies_every_option_and_checks_every_expectation(write):
    write("room.txt", "S.\n.G")
    write("shut.txt", "S#G")
    write("two.xsb", "#####\n#@$.#\n#####\n\n######\n#@ $.#\n######")
    rows = [
        "problem,Turn cost,diagonal,level,metric,length,unique,solvable,can get stuck,Author",
        "room.txt,5,no,1,,7,no,yes,no,Ann",
        "room.txt,,TRUE,2,,,yes,,,",
        "two.xsb,0,no,2,push,1,yes,,,",
        "shut.txt,,,,,,,no,,",
        "room.txt,,,,,,yes,,,",
        "room.txt,,,,,,,no,,",
        "room.txt,,,,,,,,yes,",
        "two.xsb,,,1,,,no,,,",
    ]
    outcome = run("solve", "--manifest", write("m.csv", "\n".join(rows)), "--json")
    assert [row["passed"] for row in outcome.json] == [True] * 4 + [False] * 4
    assert outcome.json[0]["Author"] == "Ann"
    assert re.search("not checked.*Author", outcome.err)
    assert run("solve", "--manifest", write("m.csv", "problem,uniqe\nroom.txt,1")).is_refusal(
        "'unique'"
    )
    assert run("solve", "--manifest", write("m.csv", "problem,unique\nroom.txt,maybe")).is_refusal(
        "line 2"
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("SP#G", {"turn_cost": 1}),
        ("S~P#G", {"legend": "~=cost 3"}),
        ("SP.>#G", {"legend": ">=one-way E"}),
    ],
)
def test_a_sealed_goal_ends_a_tradeoff_at_once(text, options):
    table = toolkit.tradeoff(load_text(text, max_states=1000, **options))
    assert table["path_count"].tolist() == [0]


def test_our_own_answer_is_accepted_where_one_label_is_two_others():
    ways = {0: {"go": 1, "go left": 5}, 1: {"left": 2}, 5: {"go": 6}, 6: {"left": 2}}
    problem = toolkit.explore(
        0, lambda state: ways.get(state, {}).items(), lambda state: state == 2
    )
    assert str(path := toolkit.shortest_paths(problem)[0]) == "go left"
    assert toolkit.check(problem, str(path)).optimal
    longer = toolkit.check(problem, "go left go left")
    assert (longer.reaches_goal, longer.optimal) == (True, False)


@pytest.mark.parametrize(
    ("columns", "one_way", "two_way", "options"),
    [
        ("ONEWAY_YN", "Y", "N", ()),
        ("TRAFDIR", "FT", "both", ()),
        ("one_way", "1", "2", ()),
        ("FT_Minutes,TF_Minutes", "1,-1", "1,1", ("--weight", "FT_Minutes")),
    ],
)
def test_one_way_roads_as_map_tools_mark_them(write, columns, one_way, two_way, options):
    rows = f"source,target,{columns}\nA,B,{one_way}\nB,C,{two_way}\nA,C,{two_way}\n"
    assert solved(write("roads.csv", rows), "B", "A", *options) == "2: 1"


def test_columns_that_close_one_way_for_some_traffic_are_asked_about(write):
    rows = "source,target,length,car_forward,car_backward\nA,B,1,Residential,Forbidden\n"
    asked = run("solve", write("roads.csv", rows), "--from", "B", "--to", "A")
    assert asked.is_refusal("line 2", "car_backward", "--undirected")


def test_the_command_line_overrules_a_toml_file_s_direction(write):
    write("roads.csv", "source,target\nA,B\n")
    spec = write("roads.toml", 'kind = "graph"\nfile = "roads.csv"\ndirected = true\n')
    assert solved(spec, "B", "A") == "None: 0"
    assert solved(spec, "B", "A", "--undirected") == "1: 1"


def test_a_filling_station_called_total_is_a_place(write):
    write("places.csv", "name,x,y,fuel\nShell,1,1,1\nTotal,7,2,1\nEsso,3,9,1\n")
    spec = write("t.toml", 'kind = "tour"\nplaces = "places.csv"\nspeed = 80\nhours = 100\n')
    assert "Total" in run("tour", spec, "--seconds", "0.1", "--csv", "-").out
