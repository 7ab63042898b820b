"""Mazes with keys, doors, coins, one-way cells, ice, portals, and costs."""

from decimal import Decimal
from math import sqrt

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

import toolkit
from tests import oracles, strategies
from tests.conftest import answer, load_text, run, solved
from tests.oracles import Level
from tests.samples import CASES
from toolkit.problems.maze.graphs import waypoints
from toolkit.problems.maze.rules import Maze

LEVELS = CASES / "levels"


def load_level(text, budget=0, turn_cost=0, facing="", **more):
    options = {"permeability": budget, "turn_cost": turn_cost, "facing": facing or None}
    return load_text(text, legend=Level.LEGEND, **options, **more)


@pytest.mark.parametrize(
    ("name", "length", "count", "first"),
    [
        ("key", 8, 1, "EEWWWWWW"),
        ("keys-only", 8, 1, "EEWWWWWW"),
        ("coin", 6, 1, "WWEEEE"),
        ("one-way", 2, 1, ""),
        ("portal", 4, 1, ""),
        ("ice", 4, 1, "ESES"),
        ("swamp", 4, 2, "EE"),
        ("turns", 24, 1, "SSEE"),
        ("castle", 37, 20, ""),
    ],
)
def test_the_cases(name, length, count, first):
    row = run("solve", LEVELS / f"{name}.toml", "--json").json
    assert (row["length"], row["path_count"]) == (length, str(count))
    assert row["moves"].startswith(first)


def test_a_cell_that_is_crossed_twice_has_a_share_of_one():
    assert toolkit.chokepoints(toolkit.load(LEVELS / "key.toml"))["share"].tolist() == [1] * 7
    shares = toolkit.chokepoints(toolkit.load(LEVELS / "castle.toml"))["share"]
    assert (len(shares), sum(shares == 1)) == (34, 24)


@settings(max_examples=400)
@given(strategies.levels())
def test_random_levels_agree_with_a_plain_search(level):
    plain, problem = Level(*level), load_level(*level)
    assert answer(problem) == oracles.cheapest(plain.start, plain.moves, plain.is_goal)
    graph = oracles.state_graph(plain.start, plain.moves)
    assert problem.whole_graph().size == len(graph)
    goals = set(filter(plain.is_goal, graph))
    graph.remove_edges_from(list(graph.out_edges(goals)))
    in_play = {plain.start} | nx.descendants(graph, plain.start)
    lost = in_play - goals.union(*(nx.ancestors(graph, goal) for goal in goals))
    assert toolkit.stuck(problem)["stuck_states"][0] == len(lost)


@given(strategies.levels(ground="....##PPPP__~>"))
def test_the_tradeoff_of_a_level_is_each_budget_solved_alone(level):
    text, _, *turning = level
    if "P" in text:
        rows = toolkit.tradeoff(load_level(*level))
        plain = [Level(text, budget, *turning) for budget in [*rows["permeability"], 40]]
        counts = [oracles.cheapest(each.start, each.moves, each.is_goal)[1] for each in plain]
        assert [*rows["path_count"], rows["path_count"].iloc[-1]] == counts


def test_twenty_six_keys():
    maze = toolkit.load(LEVELS / "keys-26.txt", legend="@=start,a-z=key,A-Z=door")
    assert answer(maze) == (2990, 4718592)


def test_many_things_in_a_row_or_off_the_way_need_no_table_of_all_their_sets():
    assert answer(load_text("$" * 20 + "S" + "$" * 30, legend="$=coin")) == (70, 1)
    assert answer(load_text("S" + "$" * 80 + "G", legend="$=coin")) == (81, 1)
    keys = "SG.........................\n###.#######################\n"
    keys += ".".ljust(27, ".") + "\nabcdefghijklmnopqrstuvwxyz."
    assert answer(load_text(keys, legend="a-z=key")) == (1, 1)


def test_computed_costs_between_keys_tie():
    legend = f"a=key a,A=door a,~=cost {1 / 3},_=cost {2 / 3}"
    assert answer(load_text("S~~\n_#.\n~_a\n##A\n##G", legend=legend)) == (pytest.approx(14 / 3), 2)


def test_a_level_too_large_for_the_table_of_waypoints_has_the_same_answer(monkeypatch):
    monkeypatch.setattr(waypoints, "MOST_DISTANCES", 0)
    assert answer(toolkit.load(LEVELS / "castle.toml")) == (37, 20)


def test_diagonals_pay_the_cost_of_the_cell_and_pass_no_locked_corner():
    assert answer(load_level("S..\n.~.\n..G", diagonal=True)) == (pytest.approx(2 + sqrt(2)), 2)
    assert answer(load_level("SA#a\n.G#.", diagonal=True)) == (2, 1)
    assert answer(load_level("S.\n.G", 0, 2, "E", diagonal=True)) == (pytest.approx(1 + sqrt(2)), 1)


def test_a_legend_of_unused_tiles_keeps_the_plain_maze():
    assert type(load_level("S.P\n#.G")) is Maze


def test_the_command_line_outranks_the_file():
    def length(*options):
        return run("solve", LEVELS / "turns.toml", "--json", *options).json["length"]

    assert [length(), length("--turn-cost", 0), length("--facing", "east")] == [24, 4, 14]
    assert solved(LEVELS / "swamp.toml", "1,1", "1,3", "--legend", "~=cost 0.5") == "1.5: 1"


@pytest.mark.parametrize(
    ("text", "legend", "words"),
    [
        ("S.T\n..G", "T=portal x", ["'T'", "line 1", "twin"]),
        ("TST\nT.G", "T=portal x", ["'T'", "3 cells"]),
        ("S..\n.AG", "A=door red", ["'A'", "line 2", "key red"]),
        ("S.x\n..G", "x=lava", ["'x'", "lava", "meanings are"]),
        ("S.x\n..G", "x=cost -2", ["'x'", "negative"]),
        ("S.x\n..G", "x=one-way up", ["'x'", "N, S, E or W"]),
    ],
)
def test_a_faulty_legend_names_the_character(write, text, legend, words):
    assert run("solve", write("m.txt", text), "--legend", legend).is_refusal(*words)


@pytest.mark.parametrize(
    "text",
    [
        "131\n191\n111\n",
        "Risk levels\n\n131\n191\n111",
        "1,3,1\n1,9,1\n1,1,1",
        "1;3,0;1\n1;9;1\n1;1;1",
    ],
)
def test_a_grid_of_costs_as_people_write_it(write, text):
    assert solved(write("c.txt", text), "1,1", "3,3", "--cell-costs") == "4: 1"


def test_cell_costs_are_exact_and_0_is_a_wall(write):
    assert solved(LEVELS / "cell-costs.csv", "1,1", "1,4", "--cell-costs") == "5: 2"
    costs = np.array([[9, 0.1, 0.2], [0.3, 0, 0.3], [0.1, 0.2, 0.3]])
    problem = toolkit.load(costs, cell_costs=True, start=(1, 1), goal=(3, 3))
    assert answer(problem) == (Decimal("0.9"), 2)
    outcome = run(
        "solve", write("c.csv", "1,2\n-3,4"), "--cell-costs", "--from", "1,1", "--to", "2,2"
    )
    assert outcome.is_refusal("line 2", "-3", "negative")


def test_stuck_says_how():
    outcome = run("stuck", LEVELS / "one-way.toml", "--json")
    assert outcome.status == 1
    assert [outcome.json[key] for key in ("can_get_stuck", "stuck_states", "moves")] == [
        True,
        3,
        "E",
    ]
    castle = run("stuck", LEVELS / "castle.toml", "--json").json
    assert (castle["stuck_states"], len(castle["moves"])) == (1, 2)


def test_what_lies_beyond_the_goal_is_no_trap():
    outcome = run("stuck", "-", "-k", 1, input="SGP.")
    assert outcome.status == 0
    assert "cannot get stuck" in outcome.out


@pytest.mark.parametrize(
    ("maze", "has_trap"), [("S.P.P.G", False), ("S.P.P.G\nP######\n.######", True)]
)
def test_a_wasted_budget_is_a_trap_only_off_the_shortest_paths(maze, has_trap, tmp_path):
    level = load_text(maze, permeability=2)
    assert toolkit.stuck(level)["stuck_states"].item() > 0
    toolkit.draw(level, file := tmp_path / "maze.svg")
    assert (">trap" in file.read_text()) == has_trap


def test_pictures_and_sketches_show_each_tile(tmp_path):
    toolkit.draw(toolkit.load(LEVELS / "castle.toml"), file := tmp_path / "castle.svg")
    for label in (
        "key red",
        "door blue",
        "coin",
        "one-way E",
        "ice",
        "portal one",
        "cost 3",
    ):
        assert f">{label}" in file.read_text()
    assert set("aAbB$^_T~") <= set(run("solve", LEVELS / "castle.toml").out.split("path,")[1])
