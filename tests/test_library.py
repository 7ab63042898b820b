"""The library, used as a networkx user would."""

import inspect
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import toolkit
from tests.conftest import answer
from tests.samples import ROOT
from toolkit.reading.kinds import kind_names
from toolkit.reading.loading import load_options

ROADS, MAZE = ROOT / "examples" / "roads.csv", ROOT / "examples" / "maze.txt"
NODES = [0, 1, "1", "", (0, 1), "(0, 1)", frozenset({2}), 2.5, " a", "a", "A"]
# Each question, with the arguments that stand between the problem and its ends.
QUESTIONS = {
    "shortest_paths": (),
    "near_paths": (),
    "one_path": (),
    "paths_table": (),
    "chokepoints": (),
    "edits": (),
    "make_unique": (),
    "to_networkx": (),
    "to_igraph": (),
    "count_within": (1,),
    "check": ("b c",),
    "export": ("graph.csv",),
    "draw": (None,),
    "tradeoff": (9,),
}


def triangle():
    graph = nx.Graph()
    for *ends, km in [("a", "b", 1), ("b", "c", 1), ("a", "c", 2), ("c", "d", 7)]:
        graph.add_edge(*ends, km=km, toll=1)
    return graph


def comparable(result):
    if isinstance(result, toolkit.Paths | toolkit.Path):
        return [*map(str, result)]
    if isinstance(result, nx.Graph):
        return list(result.edges(data=True))
    return result.svg if isinstance(result, toolkit.Drawing) else str(result)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_question_takes_a_graph_or_a_loaded_problem_with_any_ends(name, write):
    ask, between = getattr(toolkit, name), QUESTIONS[name]
    options = {"weight": "km"} | ({"spend": "toll"} if name == "tradeoff" else {})
    expected = comparable(ask(toolkit.load(triangle(), start="a", goal="c", **options), *between))
    other_ends = toolkit.load(triangle(), start="d", goal="a", **options)
    for problem, more in (
        (triangle(), options),
        (toolkit.load(triangle(), **options), {}),
        (other_ends, {}),
    ):
        assert comparable(ask(problem, *between, start="a", goal="c", **more)) == expected
        if not between:
            assert comparable(ask(problem, "a", "c", **more)) == expected
    assert comparable(ask(triangle(), *between, source="a", target="c", **options)) == expected
    with pytest.raises(toolkit.InputError, match="`start=` and `goal=`"):
        toolkit.load(triangle(), target="c")
    with pytest.raises(toolkit.InputError, match="`weight=` cannot be applied"):
        ask(other_ends, *between, weight=None)


@pytest.mark.parametrize("name", ["graph_stats", "compare", "stuck"])
def test_questions_about_several_problems_take_ends_too(name):
    table = getattr(toolkit, name)(triangle(), [triangle()], start="a", goal="c", weight="km")
    assert set(table["cost"]) == {"km"} and len(table) == (4 if name == "compare" else 2)
    assert getattr(toolkit, name)(["S.", ".G"])["problem"][0] == "list"


def test_options_are_applied_to_a_loaded_file_and_leave_it_as_it_was():
    maze, roads = toolkit.load(MAZE), toolkit.load(ROADS, start="Harbour", goal="Castle")
    assert toolkit.shortest_paths(maze, permeability=1).length == 2
    assert toolkit.shortest_paths(roads, weight=None).length == 2
    rerouted = toolkit.shortest_paths(roads, "Bridge").problem
    assert toolkit.shortest_paths(rerouted, weight=None)[0].states[0] == "Bridge"
    assert toolkit.shortest_paths(toolkit.load("8-puzzle"), "123/456/.78").length == 2
    assert toolkit.shortest_paths(toolkit.load(["SPG"]), budget=1).length == 2
    assert answer(maze) == (10, 1) and answer(roads) == (Decimal("7.3"), 4)
    for wrong in ({"spend_changes": "line"}, {"budget": 0.5}, {"colour": 1}, {"weight": None}):
        with pytest.raises(toolkit.InputError):
            toolkit.shortest_paths(maze, **wrong)
    with pytest.raises(toolkit.TooLargeError):
        toolkit.shortest_paths(toolkit.load("klotski"), max_states=10)


@given(
    st.lists(st.tuples(*[st.sampled_from(NODES)] * 2, st.integers(1, 3)), max_size=25),
    st.sampled_from([nx.Graph, nx.DiGraph, nx.MultiDiGraph]),
    st.sampled_from(["weight", None]),
    st.sampled_from([{}, {"spend": "toll", "budget": 99}]),
)
def test_paths_are_networkx_s_with_the_same_nodes(edges, kind, weight, budget):
    graph = kind()
    graph.add_nodes_from(NODES)
    graph.add_weighted_edges_from([(1, "a", 99), *edges], toll=1)
    network = toolkit.load(graph, weight=weight, **budget)
    for goal in ("1", (0, 1), "a"):
        theirs = (
            nx.all_shortest_paths(graph, 1, goal, weight) if nx.has_path(graph, 1, goal) else []
        )
        paths = toolkit.shortest_paths(network, 1, goal)
        theirs = set(map(tuple, theirs))
        assert {tuple(path) for path in paths} == theirs
        assert set(toolkit.chokepoints(network, 1, goal)["state"]) == set().union(*theirs)
        for path in theirs:
            assert toolkit.check(network, path, start=1, goal=goal).optimal


@pytest.mark.parametrize("as_given", [nx.Graph, nx.to_pandas_edgelist])
def test_nodes_are_the_user_s_own_in_every_table(as_given):
    graph = nx.grid_2d_graph(2, 3)
    network, ends = toolkit.load(as_given(graph)), ((0, 0), (1, 2))
    assert nx.is_connected(graph.subgraph(toolkit.shortest_paths(network, *ends)[0]))
    pairs = toolkit.solve_pairs(network, pd.DataFrame([ends], columns=["from", "to"]))
    for nodes in (
        toolkit.paths_table(network, *ends, steps=True)["state"],
        toolkit.edits(network, *ends)["target"],
        toolkit.edits(network, *ends, nodes=True)["state"],
        toolkit.make_unique(network, *ends)["source"],
        toolkit.pair_chokepoints(network)["state"],
        pairs["to"],
        toolkit.to_networkx(network),
        toolkit.to_igraph(network).vs["name"],
    ):
        assert set() < set(nodes) <= set(graph)


def test_a_frame_s_numbers_stay_numbers_and_differ_from_text():
    table = toolkit.chokepoints(pd.DataFrame({"from": [1, 2], "to": [2, 3]}), 1, 3)
    assert table.merge(pd.DataFrame({"state": [2], "city": ["Rome"]}))["city"].item() == "Rome"
    mixed = pd.DataFrame({"from": [0, "1", 1], "to": [1, 2, "1"]})
    with pytest.warns(UserWarning, match="different nodes"):
        assert toolkit.one_path(mixed, 0, 2).states == [0, 1, "1", 2]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("size", [3, 9])
def test_matrices_are_numbered_from_0(directed, size):
    graph = nx.gnp_random_graph(size, 0.4, seed=size, directed=directed)
    nx.add_path(graph, range(size))
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 3 for edge in graph.edges}, "weight")
    expected, array = sorted(nx.all_shortest_paths(graph, 0, 2, "weight")), nx.to_numpy_array(graph)
    forms = [array, array.astype(int), sparse.csr_array(array), sparse.coo_matrix(array)]
    for form in [
        *forms,
        igraph.Graph.from_networkx(graph),
        *[nx.to_pandas_adjacency(graph)][: size > 3],
    ]:
        assert [path.states for path in toolkit.shortest_paths(form, 0, 2)] == expected
    with pytest.raises(toolkit.InputError, match="square"):
        toolkit.load(sparse.csr_array(array[1:]))


def test_a_square_array_with_cells_for_ends_is_still_a_maze():
    legend = {0: "floor", 1: "wall"}
    assert toolkit.shortest_paths(np.zeros((3, 3), int), (1, 1), (3, 3), legend=legend).count == 6


def test_pairs_keep_the_frame_s_index():
    trips = pd.DataFrame({"from": [3, 0, None, 1], "to": [0, 1, None, 3]}, index=[7, 2, 4, 5])
    trips["length"] = toolkit.solve_pairs(nx.path_graph(4), trips)["length"]
    assert trips["length"].fillna(-1).to_dict() == {7: 3, 2: 1, 4: -1, 5: 2}


def test_lengths_are_plain_numbers_unless_that_would_lose_digits():
    def line(*costs):
        return nx.Graph((at, at + 1, {"weight": cost}) for at, cost in enumerate(costs))

    assert repr(toolkit.shortest_paths(line(0.1, 0.2), 0, 2).length) == "0.3"
    assert repr(toolkit.shortest_paths(line(1.0, 2.0), 0, 2)[0].length) == "3.0"
    assert repr(toolkit.shortest_paths(line(1, 2), 0, 2).length) == "3"
    halves = toolkit.explore(0, lambda at: [("on", at + 1, 0.1)], (3).__eq__)
    assert repr(toolkit.shortest_paths(halves).length) == "0.3"
    assert toolkit.paths_table(ROADS, "Harbour", "Castle")["length"].dtype == float
    assert toolkit.edits(["S..", "#.G"])["length"].dtype == float
    for cost in (Decimal("0.12345678901234567890123"), 10**30 + 1):
        assert toolkit.paths_table(line(cost), 0, 1)["length"][0] == cost
    thirds = toolkit.explore(0, lambda at: [("on", 1, Fraction(1, 3))], bool)
    assert toolkit.paths_table(thirds)["length"][0] == Fraction(1, 3)


def test_a_second_question_does_not_search_again():
    expanded = []

    def moves(number):
        expanded.append(number)
        return [("a", number + 1), ("b", number + 2)] if number < 500 else []

    problem = toolkit.explore(0, moves, (400).__eq__)
    for ends in ((), (100, 300)):
        toolkit.shortest_paths(problem, *ends)
        expanded.clear()
        toolkit.chokepoints(problem, *ends), toolkit.paths_table(problem, *ends, limit=1)
        assert not expanded
    for within in (None, 1):
        toolkit.check(problem, "b", within=within)
        expanded.clear()
        assert all(toolkit.check(problem, "b b", within=within).legal for _ in range(100))
        assert set(expanded) <= {0, 2, 4}


def test_tab_completion_offers_only_what_users_need():
    paths = toolkit.shortest_paths(triangle(), "a", "c", weight="km")
    for each, most in ((paths, 7), (paths[0], 3), (paths.problem, 7), (toolkit.load(ROADS), 6)):
        assert len(dir(each)) == most and all(hasattr(each, name) for name in dir(each))


def test_the_help_of_load_lists_every_kind_s_options():
    text = inspect.getdoc(toolkit.load)
    assert all(f'kind="{kind}"' in text for kind in kind_names())
    assert all(name in text for name in load_options())


def test_a_type_checker_sees_real_types(tmp_path):
    revealed = {
        "toolkit.load('a')": "Problem[Any]",
        "paths.count": "int",
        "paths[0]": "problem.Path",
        "paths[:2]": "Path]",
        "toolkit.chokepoints('a', 1, 2)": "DataFrame",
        "toolkit.check('a', 'b').optimal": "bool",
        "toolkit.draw('a')": "Drawing",
        "toolkit.generate_mazes()": "Level]",
    }
    lines = ["import toolkit", "paths = toolkit.shortest_paths('a', 1, 2, weight=None)"]
    script = "\n".join([*lines, *(f"reveal_type({each})" for each in revealed), "toolkit.nope"])
    options = ["--config-file=", "--follow-imports=silent", f"--cache-dir={tmp_path}", "-c", script]
    said = subprocess.run(
        [sys.executable, "-m", "mypy", *options], cwd=ROOT, capture_output=True, text=True
    )
    *types, error, _ = said.stdout.splitlines()
    assert all(line.endswith(f'{end}"') for line, end in zip(types, revealed.values(), strict=True))
    assert "nope" in error
