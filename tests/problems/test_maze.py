from math import comb, sqrt

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import toolkit
from tests import oracles, samples
from tests.benchmarks.peers import plain_maze
from tests.conftest import answer, load_text
from tests.samples import CASES

MAZES = CASES / "mazes"


@pytest.mark.parametrize(
    ("name", "budget", "length", "count"),
    [
        ("budget-steps", 0, 10, 1),
        ("budget-steps", 1, 8, 1),
        ("budget-steps", 2, 4, 1),
        ("save-the-budget", 0, None, 0),
        ("save-the-budget", 1, 6, 1),
        ("save-the-budget", 2, 4, 1),
        ("two-layers", 1, 2, 2),
        ("sealed", 5, None, 0),
        ("cube-25", 0, None, 0),
        ("cube-25", 1, None, 0),
        ("cube-25", 2, 76, 18247680),
        ("cube-25", 3, 74, 22643712),
        ("cube-25", 10, 66, 9422656736),
        ("cube-25", 30, 66, 4803618931186919459),
        ("cube-25", 3000, 66, 6545719272513384989),
        ("cube-25", 10**30, 66, 6545719272513384989),
    ],
)
def test_known_answers(name, budget, length, count):
    assert answer(toolkit.load(MAZES / f"{name}.txt", permeability=budget)) == (length, count)


@pytest.mark.parametrize("name", ["sample.txt", "sample-pasted.txt"])
@pytest.mark.parametrize(
    ("budget", "moves", "states", "edges"),
    [(0, "SSDEEDNNWW", 14, 28), (1, "DD", 31, 68), (2, "DD", 48, 110)],
)
def test_the_contest_sample(name, budget, moves, states, edges):
    assert toolkit.solve_maze(MAZES / name, budget) == moves
    row = toolkit.graph_stats(toolkit.load(MAZES / name, permeability=budget)).iloc[0]
    assert (row["states"], row["edges"], row["path_count"]) == (states, edges, 1)
    assert (row["by_layer"][0], len(row["by_layer"])) == (14, budget + 1)


def test_no_path_says_why():
    assert (
        "at least 1" in toolkit.shortest_paths(toolkit.load(MAZES / "save-the-budget.txt")).reason
    )
    assert "sealed" in toolkit.shortest_paths(toolkit.load(MAZES / "sealed.txt")).reason
    assert toolkit.solve_maze(MAZES / "sealed.txt", 5) is None


@st.composite
def mazes(draw, slices=3):
    levels, rows, columns = (
        draw(st.integers(1, slices)),
        draw(st.integers(1, 5)),
        draw(st.integers(2, 5)),
    )
    marks = draw(st.sampled_from(["0--P", "-PPP0", "0---", "0------PPG"]))
    dice = draw(st.randoms(use_true_random=True))
    cells = dice.choices(marks, k=levels * rows * columns)
    start, goal = dice.sample(range(len(cells)), 2)
    cells[start], cells[goal] = "S", "G"
    assume("-" in cells or "P" in cells)  # a room of nothing but 0 is asked about
    lines = ["".join(cells[at : at + columns]) + "\n" for at in range(0, len(cells), columns)]
    return "\n".join("".join(lines[at : at + rows]) for at in range(0, len(lines), rows))


@given(mazes(), st.integers(0, 6))
def test_the_corridor_and_the_whole_graph_match_networkx(text, budget):
    graph, expected = oracles.maze(text, budget)
    maze = load_text(text, permeability=budget)
    assert [str(path) for path in toolkit.shortest_paths(maze)] == expected
    whole = maze.whole_graph()
    assert (whole.size, len(whole.tails)) == (len(graph), graph.number_of_edges())


@given(mazes())
def test_the_tradeoff_ends_with_the_last_budget_that_changes_the_paths(text):
    table = toolkit.tradeoff(load_text(text))
    expected = [oracles.maze(text, budget)[1] for budget in range(len(table))]
    assert table["path_count"].tolist() == list(map(len, expected))
    assert expected[-1] == oracles.maze(text, text.count("P"))[1]
    assert len(expected) == 1 or expected[-1] != expected[-2]


@given(mazes(slices=1), st.integers(0, 3))
def test_diagonal_moves_match_a_search_on_the_plain_rules(text, budget):
    maze = load_text(text, permeability=budget, diagonal=True)
    graph = oracles.state_graph(maze.start, maze.moves)
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = round(10**9 * sqrt(len(edge["move"])))
    graph.add_weighted_edges_from([(state, "end", 0) for state in graph if maze.is_goal(state)])
    length, count = answer(maze)
    if "end" not in graph:
        assert count == 0
        return
    assert count == len(list(nx.all_shortest_paths(graph, maze.start, "end", "weight")))
    assert length == pytest.approx(nx.dijkstra_path_length(graph, maze.start, "end") / 10**9)


def test_a_diagonal_costs_root_two_and_cuts_no_corner():
    assert answer(load_text("S...\n...G", diagonal=True)) == (2 + sqrt(2), 3)
    assert answer(load_text("S#\n.G", diagonal=True)) == (2, 1)
    assert answer(load_text("SP\nPG", diagonal=True)) == (None, 0)


@pytest.mark.parametrize(
    ("walls", "permeable", "budget"), [(0.2, 0.4, 8), (0.05, 0.9, 50), (0, 0.98, 9000)]
)
def test_large_cubes_match_a_counting_search(write, walls, permeable, budget):
    file = write("cube.txt", samples.cube(25, walls, permeable))
    assert answer(toolkit.load(file, permeability=budget)) == plain_maze(file, budget)


def test_a_cube_of_nothing_but_permeable_walls():
    assert answer(load_text(samples.cube(25, 0, 1), permeability=15_000)) == (
        72,
        comb(72, 24) * comb(48, 24),
    )


def test_a_winding_snake_of_permeable_walls():
    text = samples.snake(80, 99, "P")
    assert answer(load_text(text, permeability=7997)) == (7998, 1)
    assert "7997" in toolkit.shortest_paths(load_text(text, permeability=7996)).reason


def test_too_many_layers_are_described_by_the_corridor():
    row = toolkit.graph_stats(toolkit.load(MAZES / "cube-25.txt", permeability=3000)).iloc[0]
    assert (row["graph"], row["length"], row["path_count"]) == ("corridor", 66, 6545719272513384989)
