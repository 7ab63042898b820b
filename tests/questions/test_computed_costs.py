"""Floats that stand for fractions and square roots, against the same graph in exact arithmetic."""

from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from math import sqrt

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, run, solved
from tests.samples import SILENT
from toolkit.search.rounding import is_computed

THIRDS = [Fraction(n, d) for n, d in ((1, 3), (2, 3), (1, 1), (1, 7), (6, 7), (4, 3))]
# Each cost as a float, and a stand-in that orders and ties as it does in so small a graph.
COSTS = [
    [(float(cost), cost) for cost in THIRDS],
    [(float(cost * 10**9), cost * 10**9) for cost in THIRDS],
    [(float(cost) * 1e-14, cost / 10**14) for cost in THIRDS],
    [(sqrt(2 * n * n), n * Fraction(sqrt(2))) for n in (1, 2, 3)] + [(1.0, 1), (2.0, 2)],
    [(float(cost), cost) for cost in THIRDS[:3]] + [(0.0, 0)],
    # Penalties, beside which other costs must still count.
    *(
        [(float(cost), cost) for cost in (*THIRDS[:3], Fraction(11, 10), penalty, penalty)]
        for penalty in (10**5, 10**10, 10**14)
    ),
]


@st.composite
def twins(draw):
    """A graph whose `float` stands for its `exact`, with a fare in thirds."""
    dice, costs = draw(st.randoms(use_true_random=True)), draw(st.sampled_from(COSTS))
    graph = nx.gnm_random_graph(7, dice.randint(8, 16), dice.getrandbits(32), dice.random() < 0.5)
    graph.add_edge(0, 1)
    for *_, edge in graph.edges(data=True):
        edge["float"], edge["exact"] = dice.choice(costs)
        edge["exact_fare"] = dice.choice([0, *THIRDS[:3]])
        edge["float_fare"] = float(edge["exact_fare"])
    graph.edges[0, 1]["float"], graph.edges[0, 1]["exact"] = costs[0]
    return graph


def assert_alike(ask, graph, *columns):
    ours, exact = (ask(toolkit.load(graph, weight=name), name) for name in ("float", "exact"))
    assert len(ours) == len(exact)
    for column in columns:
        assert ours[column].astype(float).tolist() == pytest.approx(
            exact[column].astype(float).tolist(), rel=1e-9, abs=0, nan_ok=True
        ), column


@settings(max_examples=90)
@given(twins())
def test_every_question_ties_as_exact_arithmetic_does(graph):
    slack = graph.edges[0, 1]
    pairs = [(a, b) for a in (0, 1, 2) for b in (4, 5, 6)]
    for ask, *columns in [
        (lambda net, _: toolkit.paths_table(net, 0, 6), "length"),
        (lambda net, _: toolkit.paths_table(net, 0, 6, best=6), "length"),
        (lambda net, by: toolkit.count_within(net, slack[by], start=0, goal=6), "path_count"),
        (lambda net, _: toolkit.chokepoints(net, 0, 6).sort_values("state"), "paths_through"),
        (lambda net, _: toolkit.distances(net, 0).sort_values("state"), "length", "path_count"),
        (lambda net, _: toolkit.edits(net, 0, 6), "length", "path_count"),
        (lambda net, _: toolkit.solve_pairs(net, pairs), "length", "path_count"),
        (lambda net, _: toolkit.pair_chokepoints(net).sort_values("state"), "share"),
        (lambda net, _: toolkit.traffic(net), "load"),
        (lambda net, _: toolkit.traffic(net, split="hops"), "load"),
        (lambda net, _: toolkit.hints(net, 0, 6).assign(n=lambda t: t.next.map(len)), "n"),
        (lambda net, _: toolkit.compare(net, start=0, goal=6), "path_count", "agrees"),
    ]:
        assert_alike(ask, graph, *columns)
    for path in toolkit.shortest_paths(graph, 0, 6, "exact"):
        assert toolkit.check(graph, [*path], start=0, goal=6, weight="float").optimal


@given(twins(), st.sampled_from([*THIRDS[:3], 2]))
def test_budgets(graph, budget):
    exact = toolkit.shortest_paths(graph, 0, 6, "exact", spend="exact_fare", budget=budget)
    ours = toolkit.shortest_paths(graph, 0, 6, "float", spend="float_fare", budget=float(budget))
    assert [*map(list, ours)] == [*map(list, exact)]


@given(twins())
def test_the_floats_of_own_rules(graph):
    def moves(node):
        return [(after, after, edge["float"]) for after, edge in graph[node].items()]

    ours = toolkit.shortest_paths(toolkit.explore(0, moves, lambda node: node == 6))
    assert [*map(list, ours)] == [*map(list, toolkit.shortest_paths(graph, 0, 6, "exact"))]


def test_betweenness_on_les_miserables_is_that_of_fractions():
    graph = nx.les_miserables_graph()
    expected = nx.betweenness_centrality(
        graph, weight=lambda a, b, edge: Fraction(1, edge["weight"]), normalized=False
    )
    ours = toolkit.pair_chokepoints(graph, weight=lambda a, b, edge: 1 / edge["weight"])
    assert dict(ours.to_numpy().tolist()) == pytest.approx(expected)


def test_a_cost_that_ties_with_nothing_at_all_is_free():
    tiny = 0.1 + 0.2 - 0.3
    edges = [(0, 1, tiny), (0, 2, tiny), (1, 2, tiny), (2, 3, 1 / 3), (3, 4, tiny), (4, 5, 1.0)]
    graph = nx.Graph((a, b, {"weight": cost}) for a, b, cost in edges)
    assert [*map(list, toolkit.shortest_paths(graph, 0, 5))] == [
        [0, 1, 2, 3, 4, 5],
        [0, 2, 3, 4, 5],
    ]
    assert toolkit.traffic(graph, [(2, 5, 7)])["load"].sum() == 21
    assert toolkit.distances(graph, 2)["path_count"].tolist()[-1] == 1


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("0.3333333333333", True),
        ("0.333333333333", False),
        ("123456789012.1234", False),
        ("3.333333333333333148e-01", True),
        ("5.000000000000000000e-01", False),
        ("1.000000000000000000001", False),
    ],
)
def test_which_numbers_are_computed(number, expected):
    assert is_computed(Decimal(number)) == expected


@pytest.mark.parametrize("third", ["0.3333333333333333", "3.333333333333333148e-01"])
def test_files_and_grids_say_how_they_tie(write, third):
    file = write("a.csv", f"from,to,km\na,b,{third}\nb,c,{third}\nc,d,{third}\na,d,1\n")
    row = run("solve", file, "--from", "a", "--to", "d", "--expect-length", 1, "--json").json
    assert (row["path_count"], row["ties"], row["passed"]) == ("2", "within rounding", True)
    grid = f"1,{third},{third}\n0.5,0,{third}\n0.25,0.25,1\n"
    assert answer(load_text(grid, cell_costs=True, start="1,1", goal="3,3"))[1] == 2
    assert solved(write("b.csv", "from,to,km\na,b,0.1\nb,c,0.2\na,c,0.3"), "a", "c") == "0.3: 2"
    assert "ties" not in run("solve", "b.csv", "--from", "a", "--to", "c", "--json").json


def test_exact_types_stay_exact():
    def triangle(*costs):
        graph = nx.Graph(
            (*ends, {"w": cost}) for ends, cost in zip(["ab", "bc", "ac"], costs, strict=True)
        )
        frame = nx.to_pandas_edgelist(graph)
        first, second = (toolkit.shortest_paths(each, "a", "c", "w") for each in (graph, frame))
        assert (first.length, first.count) == (second.length, second.count)
        return first.length, first.count

    third = Decimal("0.3333333333333333")
    assert triangle(Fraction(1, 3), Fraction(2, 3), 1) == (1, 2)
    assert triangle(third, 2 * third, 1) == (3 * third, 1)
    assert triangle(10**30, 1, 10**30 + 2) == (10**30 + 1, 1)
    assert triangle(*np.array([0.1, 0.2, 0.3], np.float32)) == (0.3, 2)
    assert triangle(*(timedelta(minutes=each) for each in (1, 0.5, 1.5))) == (90, 2)


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "Sparse[float32]"])
def test_a_float32_is_the_same_in_every_type(dtype):
    frame = pd.DataFrame({"from": [*"aba"], "to": [*"bcc"], "km": [0.1, 0.2, 0.3]})
    for km in (frame["km"].astype(dtype), frame["km"].astype("float32").astype("category")):
        assert answer(toolkit.load(frame.assign(km=km), start="a", goal="c")) == (0.3, 2)


@pytest.mark.parametrize("penalty", [10**4, 10**10, 10**13, 10**20])
@pytest.mark.parametrize("third", ["1.3333333333333333", "1.333333333333"])
def test_a_penalty_swallows_no_cost(penalty, third):
    table = (SILENT / "drift.csv").read_text().replace("1.3333333333333333", third)
    network = load_text(table.replace(str(10**10), str(penalty)), start="s", goal="n50")
    (path,) = toolkit.shortest_paths(network)
    assert [*path] == ["s", *(f"n{at}" for at in range(51))]
    assert not toolkit.check(network, ["s", "n0", "m0", *path[2:]]).optimal
    shares = dict(toolkit.pair_chokepoints(load_text(table)).to_numpy().tolist())
    assert (shares["m7"], shares["n0"]) == (0, 100)


def test_betweenness_ties_no_more_than_paths_do():
    square = nx.cycle_graph(4)
    nx.set_edge_attributes(square, 1 / 3, "weight")
    square.edges[0, 1]["weight"] += 1e-11
    assert toolkit.shortest_paths(square, 0, 2).count == 1
    assert dict(toolkit.pair_chokepoints(square).to_numpy().tolist()) == {0: 0, 1: 0, 2: 1, 3: 1}


def test_costs_tie_to_their_written_digits_and_lengths_from_coordinates_do():
    rows = "a,b,0.6666666666667\nb,c,0.6666666666667\nc,d,0.6666666666667\na,d,2"
    assert answer(load_text(rows, start="a", goal="d"))[1] == 2
    assert answer(load_text(f"{rows}.000000001", start="a", goal="d"))[1] == 1
    grid, at = nx.grid_2d_graph(5, 5), np.linspace(51.5, 51.9, 5)

    def length(one, other, _):
        return float(np.hypot(*(at[[*one]] - at[[*other]]))) / 3

    assert toolkit.shortest_paths(grid, (0, 0), (4, 4), length).count == 70


def test_a_penalty_in_a_grid_of_costs():
    third = 1 / 3
    grid = f"1,{third},{third},0\n1.1,0,{third},0\n1.1,1.1,1,{10**14}\n"
    assert answer(load_text(grid, cell_costs=True, start="1,1", goal="3,4"))[1] == 1


@pytest.mark.parametrize(
    ("first", "second", "direct"), [(1 / 3, 2 / 3, 1), (sqrt(2), sqrt(8), sqrt(18))]
)
def test_spent_amounts_tie(first, second, direct):
    graph = nx.DiGraph()
    graph.add_edges_from([("a", "b", {"toll": first}), ("b", "c", {"toll": second})], weight=1)
    graph.add_edge("a", "c", toll=direct, weight=2)

    def moves(node):
        return [
            (to, to, edge["weight"], {"toll": edge["toll"]}) for to, edge in graph[node].items()
        ]

    own_rules = toolkit.explore("a", moves, lambda node: node == "c")
    for problem, ends in ((graph, {"start": "a", "goal": "c"}), (own_rules, {})):
        table = toolkit.tradeoff(problem, spend="toll", **ends)
        assert table["path_count"].tolist() == [0, 2]
        budget = table["budget"].iloc[-1]
        assert float(budget) == pytest.approx(direct, rel=1e-12)
        assert toolkit.shortest_paths(problem, spend="toll", budget=budget, **ends).count == 2


def test_thirds_spend_a_whole():
    given = {"start": "a", "goal": "c", "weight": "min", "spend": "toll"}
    table = toolkit.tradeoff(SILENT / "spend.csv", **given)
    assert table[["budget", "length"]].to_numpy().tolist()[1:] == [[1, 1]]
    paths = toolkit.paths_table(SILENT / "spend.csv", within=1, budget=1, **given)
    assert paths["spent"].tolist() == [1, 1]


def test_a_rounded_cost_elsewhere_widens_no_tie():
    rows = "s,t,10000000000\ns,a,5000000000\na,t,5000000000.5\n"
    rows += "x,y,10345.123456\nx,z,33333.333333333336"
    assert answer(load_text(rows, start="s", goal="t")) == (10**10, 1)
