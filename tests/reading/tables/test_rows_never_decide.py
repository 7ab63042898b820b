"""The options, the format and the header decide what a table means. Its rows may only ask."""

import json
import shlex

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, run, solved
from tests.samples import SILENT


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [
        ("hill.csv", "B A --directed", "20: 1"),
        ("follows.csv", "a c --directed", "2: 1"),
        ("some-reverse-rows.txt", "0 3 --directed", "0.9: 1"),
        ("init-term.csv", "3 1", "None: 0"),
        ("init-term.csv", "3 1 --undirected", "10: 1"),
        ("triples.csv", "aspirin TXA2 --directed", "2: 1"),
        ("street-name.csv", "2 1", "5: 1"),
        ("oneway-and-reverse-cost.csv", "2 1 --directed", "5: 1"),
        ("centroids.csv", "1 3", "12: 1"),
        ("centroids.csv", "2 3", "2: 1"),
        ("aequilibrae-graph.csv", "0 2", "4: 1"),
        ("weighted-lists.txt", "1 3", "11: 1"),
        ("weighted-lists.txt", "1 3 --layout lists", "11: 1"),
        ("two-count-lines.txt", "0 3", "2: 2"),
        ("extra-field.tntp", "1 2", "3: 1"),
        ("inf.tntp", "1 2", "3: 1"),
        ("inf.tntp", "1 3", "None: 0"),
    ],
)
def test_routes(name, question, expected):
    assert solved(SILENT / name, *question.split()) == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("hill.csv", ["line 2", "--directed", "--undirected"]),
        ("follows.csv", ["--directed"]),
        ("some-reverse-rows.txt", ["--directed"]),
        ("oneway-and-reverse-cost.csv", ["oneway and reverse_cost disagree", "--directed"]),
        ("routes.dat", ["--source-column", "AAA, BBB"]),
    ],
)
def test_questions(name, words):
    outcome = run("graph-stats", SILENT / name)
    assert outcome.is_refusal(*words) and "lists" not in outcome.err.replace(name, "")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("station1,station2,km\nA,B,5\nB,A,5\nB,C,1\nC,D,1", 5),
        ("station1,station2,km\nA,B,5\nB,A,20\nB,C,1\nC,D,1", "--directed"),
        ("from,to,km\nA,B,5\nB,A,5\nB,C,1\nC,D,1", "--directed"),
        ("from,to,km,oneway\nA,B,5,no\nB,A,20,no\nB,C,1,no\nC,D,1,no\nD,E,1,yes", 5),
        ("from,to,km,oneway\nA,B,5,no\nB,A,20,no", "another cost"),
        ("u,v,km,oneway\nA,B,5,no\nB,A,20,no", 20),
        ("u,v,km,oneway\nA,B,5,no\nB,A,20,no\nB,C,1,no\nC,D,1,no", "--directed"),
        ("from,to,km,oneway,direction\nA,B,5,no,forward", "oneway says"),
        ("from,to,km,oneway,note\nA,B,5,no,one-way", 5),
        ("from,to,km,note\nA,B,5,one-way\nB,C,1,scenic", None),
        ("from,to,km,note\nA,B,5,directed", "call it direction"),
        ("from,to,km\nA,B,5\nB,A,inf", None),
        ("from,to,cost,reverse_cost\nA,B,Infinity,7", 7),
        ("from,to,cost,reverse_cost,oneway\nA,B,5,,yes", None),
        ("head,tail,km\nA,B,5", 5),
        ("head,tail,km,oneway\nA,B,5,yes", "--source-column"),
        ("head,tail,km,oneway,reliability\nA,B,5,yes,0.9", "--source-column"),
        ("tail,relation,head,oneway\nA,eats,B,yes", "--source-column"),
        ("from,to,km,street\nA,B,5,One Way", 5),
        ("from,to,km,oneway,direction\nA,B,5,no,north", "or rename the column"),
        ("A: B,5\nB: A,7", 7),
        ("A: B,5, C,20\nB: A,5", "could be a node or a cost"),
        ("A: B 5 C 20\nB: A 5", "could be a node or a cost"),
        ("1: 2,5\n2: 3,6", "two neighbours, or one with its cost"),
        ("tail,head,km,oneway\nB,A,5,yes", 5),
        ("from_id,to_id,from_zone,to_zone\nA,B,B,C\nB,C,C,D", "--source-column"),
        ("A: B,5 C,1\nB: A,7 C,9\nC: A,1 B,9", 7),
        ("Roads\nA\tB,5\tC,1\t\nB\tA,7\t\nC\tA,1\t", 7),
        ("A B,5 C,1\nB A,7\nC A;1", "line 3"),
    ],
)
def test_from_b_to_a(write, table, expected):
    outcome = run("solve", write("a.txt", table), "--from", "B", "--to", "A", "--json")
    if isinstance(expected, str):
        assert outcome.is_refusal(expected)
    else:
        assert outcome.json["length"] == expected


def test_an_infinite_cost_closes_its_way_with_a_note():
    assert "line 4: free_flow_time is infinite" in run("graph-stats", SILENT / "inf.tntp").err
    graph = nx.Graph(
        [(0, 1, {"weight": float("inf")}), (0, 2, {"weight": 2}), (2, 1, {"weight": 2})]
    )
    assert answer(toolkit.load(graph, start=0, goal=1)) == (4, 1)


def test_lists_with_costs_have_only_their_own_nodes():
    assert toolkit.graph_stats(SILENT / "weighted-lists.txt").iloc[0]["nodes"] == 4


def answer_or_question(ask):
    try:
        return ask()
    except toolkit.InputError:
        return "asked"


def links(nodes):
    ends = st.lists(st.sampled_from(nodes), min_size=2, max_size=2, unique=True)
    words = st.sampled_from(["", "", "no", "yes", "one-way", "directed", "Undirected", "forward"])
    link = st.tuples(ends, st.sampled_from(["1", "5", "inf"]), words, st.sampled_from([0, 1, 5]))

    def rows(chosen):
        there = [(*ends, cost, word) for ends, cost, word, _ in chosen]
        return there + [(*ends[::-1], str(back), word) for ends, _, word, back in chosen if back]

    return st.lists(link, min_size=1, max_size=4).map(rows)


@settings(max_examples=300)
@given(
    st.sampled_from(["from,to", "node1,node2", "u,v", "head,tail", "init_node,term_node"]),
    st.sampled_from([None, None, "oneway", "type", "note", "relation"]),
    links(["Ayr", "Bath", "Cork"]),
    links(["Ulm", "Vigo", "York", "Zug"]),
)
def test_rows_about_other_nodes_leave_a_route_as_it_was_or_ask(ends, column, own, others):
    def routes(rows):
        lines = [f"{ends},km,{column}".split(","), *rows]
        table = "\n".join(",".join(line[: 4 if column else 3]) for line in lines)
        network = load_text(table, name="a.csv")
        return [toolkit.shortest_paths(network, *way).length for way in ways]

    ways = [way for row in own for way in (row[:2], row[1::-1])]
    alone, together = (answer_or_question(lambda r=r: routes(r)) for r in (own, own + others))
    assert "asked" in (alone, together) or alone == together


@st.composite
def teams(draw, first):
    """Rows of an id, a position and a manager. Any number may be a position, or be missing."""
    ids = range(first, first + draw(st.integers(2, 5)))
    numbers = st.integers(first, ids[-1] + 1)
    return [(id, draw(numbers), "" if id == first else draw(numbers)) for id in ids]


@settings(max_examples=200)
@given(st.sampled_from(["ManagerID", "Reports To", "Manager Position ID"]), teams(1), teams(11))
def test_rows_about_other_people_leave_the_defects_as_they_were_or_ask(title, own, others):
    def defects(rows):
        chart = pd.DataFrame(rows, columns=["EmpID", "PositionID", title])
        found = toolkit.org_check(chart).query("defect != 'several_tops'")
        return [row.detail for row in found.itertuples() if min(row.lines) <= len(own)]

    alone, together = (answer_or_question(lambda r=r: defects(r)) for r in (own, own + others))
    assert "asked" in (alone, together) or alone == together


def test_the_titles_name_a_chart_s_ids(write):
    outcome = run("org", "check", SILENT / "position.csv")
    assert outcome.status == 1 and "1 defect among 5 posts" in outcome.out
    assert "id column EmpID, manager column ManagerID" in outcome.out.splitlines()[0]
    by_name = run("org", "check", SILENT / "position.csv", "--id-column", "Name", "--json").json
    assert [row["defect"] for row in by_name] == ["unknown_manager"]
    chart = write("a.csv", "EmpID,PositionID,ManagerID\n1,P1,\n2,P2,P1\n3,P3,P1\n")
    assert run("org", "stats", chart).is_refusal("EmpID", "PositionID", "--id-column")
    assert run("org", "stats", chart, "--id-column", "PositionID", "--json").json["layers"] == 2


def test_other_people_do_not_change_which_codes_are_the_ids(write):
    own = "id,employee_number,manager_id\n1,1,\n2,8,1\n3,6,1\n"
    assert solved(write("a.csv", own), 2, 3) == "2: 1"
    more = write("b.csv", own + "4,4,1\n5,5,1\n6,3,4\n7,2,8\n")
    assert run("solve", more, "--from", 2, "--to", 3).is_refusal("--id-column")


def test_ordinary_charts():
    named = shlex.split("--id-column 'Employee #' --manager-column 'Immediate Supervisor'")
    assert run("org", "stats", SILENT / "last-first.csv", *named, "--json").json["layers"] == 3
    outcome = run("org", "stats", SILENT / "undisclosed.csv", "--sum", "pay", "--json")
    assert outcome.json["sums"] == {"pay": 140} and "1 blank cell" in outcome.err


def test_a_result_names_the_choices_that_could_have_gone_otherwise(tmp_path):
    book = SILENT / "people-and-teams.xlsx"
    for command in ("org stats", "org check", "graph-stats"):
        assert "sheet teams" in run(*command.split(), book).out.splitlines()[0]
    assert run("org", "stats", book, "--json").json["sheet"] == "teams"
    assert "sheet teams" in run("org", "check", book, "--json").err
    row = json.loads(
        run("solve", SILENT / "triples.csv", "--from", "COX1", "--to", "TXA2", "--json").out
    )
    assert (row["source_column"], row["target_column"]) == ("head", "tail")
    with pd.ExcelWriter(file := tmp_path / "a.xlsx") as writer:
        pd.DataFrame({"remark": ["draft"]}).to_excel(writer, sheet_name="notes", index=False)
        pd.DataFrame({"from": ["a"], "to": ["b"]}).to_excel(writer, sheet_name="roads", index=False)
    outcome = run("solve", file, "--pairs", file)
    assert "sheet roads" in outcome.out and "the sheet roads was read" in outcome.err


def test_a_one_way_link_is_named_in_its_own_direction():
    closed = toolkit.edits(SILENT / "one-way-row.csv", "a", "z", directed=True)
    assert {*zip(closed["source"], closed["target"], strict=True)} == {
        *map(tuple, ["ac", "cb", "bz"])
    }


def test_positions_in_json():
    x, y = toolkit.load(SILENT / "pos.json").positions()
    assert (x.tolist(), y.tolist()) == ([0, 1, 1], [0, 0, 5])
