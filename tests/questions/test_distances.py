"""`distances`, against networkx and against a solve for each place."""

from collections import defaultdict

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import load_text, run
from tests.problems.test_contract import COSTS, PROBLEMS, plain_graph


def found(*arguments, **options):
    table = toolkit.distances(*arguments, **options)
    assert table["length"].is_monotonic_increasing
    return {tuple(place): (length, count) for *place, length, count in table.to_numpy().tolist()}


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_kind_has_the_distances_that_its_rules_give(name):
    problem, cost = PROBLEMS[name](), COSTS.get(name, lambda *_: 1)
    plain = plain_graph(problem, cost)
    lengths = defaultdict(list)
    for state, length in nx.single_source_dijkstra_path_length(plain, problem.start).items():
        lengths[problem.place(state)].append(length)
    ours = toolkit.distances(problem)["length"].astype(float).tolist()
    assert ours == pytest.approx(sorted(map(min, lengths.values())))


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(0, 2)), max_size=16))
def test_counts_are_those_of_the_simple_paths_even_round_cycles_of_zero_cost(edges):
    graph = nx.DiGraph([(0, 1, {"weight": 1})])
    graph.add_weighted_edges_from(edges)
    expected = {(0,): (0, 1)}
    for node in nx.descendants(graph, 0):
        lengths = [nx.path_weight(graph, p, "weight") for p in nx.all_simple_paths(graph, 0, node)]
        expected[node,] = min(lengths), lengths.count(min(lengths))
    assert found(graph, 0) == expected


def test_a_path_ends_where_it_first_comes_to_a_place():
    def moves(state):
        at, is_lit = state
        yield "switch", (at, not is_lit), 0
        if at < 2:
            yield "on", (at + 1, is_lit)

    game = toolkit.explore((0, False), moves, lambda _: False, place=lambda state: state[0])
    assert [*found(game).values()] == [(0, 1), (1, 2), (2, 4)]


def test_goals_and_coins_play_no_part():
    assert found(["SG."])[1, 1, 3] == (2, 1)
    assert found(load_text("$S.\n..G", legend="$=coin"))[1, 2, 3] == (2, 2)
    field = "\n".join(["S$$$$$$", *["$$$$$$$"] * 6])
    assert found(load_text(field, legend="$=coin"))[1, 7, 7] == (12, 924)
    assert found(["..", ".."], (1, 1))[1, 2, 2] == (2, 2)


def test_the_command(write):
    roads = write("a.csv", "from,to,km\nA,B,1.5\nB,C,1\nA,C,2.5\nD,E,1\n")
    told = run("distances", roads, "--from", "A", "--csv", "-")
    assert (told.status, told.out) == (0, "state,length,path_count\nA,0,1\nB,1.5,1\nC,2.5,2\n")
    assert "reaches 3 places" in run("distances", roads, "--from", "A").out
    assert run("distances", roads).is_refusal("--from")
    assert run("solve", roads, "--from", "A").is_refusal("toolkit distances")
