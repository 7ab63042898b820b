from collections import Counter
from itertools import permutations

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given

import toolkit
from tests import brute
from tests.conftest import run
from tests.samples import ROOT

ROADS = ROOT / "examples" / "roads.csv"


def assert_same(problem, alone):
    """`alone` has the plain rules for each pair."""
    found = {pair: brute.paths(rules, 0) for pair, rules in alone.items()}
    table, totals = toolkit.solve_pairs(problem, list(alone)), Counter()
    for row, (pair, paths) in zip(table.itertuples(), found.items(), strict=True):
        assert row.path_count == len(paths)
        assert not paths or (row.length, row.moves) == (
            float(paths[0].length),
            problem.write_moves(paths[0].moves),
        )
        totals.update(
            {at: n / len(paths) for at, n in brute.crossings(paths).items() if at not in pair}
        )
    shares = toolkit.pair_chokepoints(problem, list(alone))
    assert dict(zip(brute.places_of(shares), shares["share"], strict=True)) == pytest.approx(totals)
    return totals


@given(brute.roads())
def test_a_graph_s_pairs_are_those_of_brute_force(roads):
    pairs = [*permutations("abcdef", 2), ("a", "a")]
    totals = assert_same(roads.load(), {(a, b): roads.but(start=a, goals=b) for a, b in pairs})
    table = toolkit.pair_chokepoints(roads.load())
    expected = {node: totals[node] / (1 if roads.directed else 2) for node in "abcdef"}
    assert dict(zip(table["state"], table["share"], strict=True)) == pytest.approx(expected)


@given(brute.mazes)
def test_a_maze_s_pairs_are_those_of_brute_force(maze):
    floor = [tuple(at + 1 for at in cell) for cell in sorted(maze.where(".SG"))]
    bare = dict.fromkeys(floor, ".")
    pairs = [(a, b) for a in floor[::5] for b in floor[1::2] if a != b]
    assert_same(maze.load(), {(a, b): maze.with_cells(bare | {a: "S", b: "G"}) for a, b in pairs})


def test_all_pairs_are_networkx_s_betweenness(write):
    graph = nx.karate_club_graph()
    table = toolkit.pair_chokepoints(toolkit.load(graph))
    expected = nx.betweenness_centrality(graph, normalized=False, weight="weight")
    assert dict(zip(map(int, table["state"]), table["share"], strict=True)) == pytest.approx(
        expected
    )
    assert table["share"].is_monotonic_decreasing
    rows = run("chokepoints", write("m.txt", "..#\n...\n#..\n"), "--all-pairs", "--json").json
    grid = nx.grid_2d_graph((1, 2, 3), (1, 2, 3))
    grid.remove_nodes_from([(1, 3), (3, 1)])
    expected = nx.betweenness_centrality(grid, normalized=False)
    assert {(row["row"], row["column"]): row["share"] for row in rows} == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        "from,to\nHarbour,Castle\n",
        "Trips\n\nid;Destination;Origin\n1;castle;HARBOUR\n",
        "Harbour Castle\n",
    ],
)
def test_a_table_of_pairs_as_people_write_it(write, text):
    (row,) = run("solve", ROADS, "--pairs", write("pairs.csv", text), "--json").json
    alone = run("solve", ROADS, "--from", "Harbour", "--to", "Castle", "--json").json
    assert all(row[key] == alone[key] for key in ("length", "path_count", "moves"))


@pytest.mark.parametrize(
    "text",
    [
        'from,to\n"1,1","2,3"',
        "from;to\n1,1;2,3",
        "1,1,2,3",
        "from_row,from_col,to_row,to_col\n1,1,2,3",
        "1,1\t2,3",
    ],
)
def test_cells_as_people_write_them(write, text):
    (row,) = run(
        "solve", write("m.txt", "...\n#.."), "--pairs", write("p.csv", text), "--json"
    ).json
    assert (row["from"], row["to"], row["length"], row["path_count"]) == ("1,1", "2,3", 3, "2")


def test_an_unknown_end_costs_only_its_row(write):
    file = write("pairs.csv", "from,to\nHarbor,Castle\nHarbour,Castle\n")
    outcome = run("solve", ROADS, "--pairs", file, "--json")
    assert outcome.status == 2
    assert "pairs.csv, line 2: 'Harbor'" in outcome.json[0]["error"]
    assert outcome.json[1]["length"]
    frame = pd.read_csv(file)
    assert toolkit.solve_pairs(toolkit.load(ROADS), frame)["error"].notna().tolist() == [
        True,
        False,
    ]


def test_any_problem_has_pairs():
    doubling = toolkit.explore(1, lambda n: [("+", n + 1), ("*", n * 2)][: 2 * (n < 20)], bool)
    table = toolkit.solve_pairs(doubling, [(1, 10), (3, 7), ("2", "8"), ("2", "eight")])
    assert table["length"].tolist()[:3] == [4, 2, 2] and table["path_count"][0] == 2
    assert "no such state" in table["error"][3]
    shares = toolkit.pair_chokepoints(doubling, [(1, 10), (2, 8)])
    assert dict(shares.values.tolist()) == {4: 2, 2: 1, 5: 1}
    boards = [("123/456/.78", "123/456/78."), ("867/254/3.1", "123/456/78."), ("12/3.", "1")]
    table = toolkit.solve_pairs(toolkit.load("8-puzzle"), boards)
    assert table["path_count"].tolist() == [1, 40, None] and "pair 3" in table["error"][2]
    with pytest.raises(toolkit.InputError, match="map or a network"):
        toolkit.pair_chokepoints(doubling)


def test_a_manifest_s_rows_say_their_ends(write):
    file = write("levels.csv", f"problem,from,to\n{ROADS},Harbour,Castle\n{ROADS},Castle,Nowhere\n")
    rows = run("solve", "--manifest", file, "--json").json
    assert [(row["from"], row["to"]) for row in rows] == [
        ("Harbour", "Castle"),
        ("Castle", "Nowhere"),
    ]
