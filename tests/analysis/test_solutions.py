"""Distinct solutions, against swapping moves by brute force."""

import random

import networkx as nx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import load_text, run
from tests.samples import CASES, ROOT

EXAMPLES = ROOT / "examples"
PILLARS = ["S.....", ".#....", "......", "....#.", ".....G"]


def by_brute_force(problem):
    """The first path of each solution, with how many there are of it."""
    states = {path.moves: path.replayed_states() for path in toolkit.shortest_paths(problem)}
    swaps = nx.empty_graph(states)
    for moves, visited in states.items():
        for at in range(len(moves) - 1):
            other = (*moves[:at], moves[at + 1], moves[at], *moves[at + 2 :])
            if other in states and states[other][at + 2] == visited[at + 2]:
                swaps.add_edge(moves, other)
    firsts = sorted((min(each), len(each)) for each in nx.connected_components(swaps))
    return [[problem.write_moves(moves), count] for moves, count in firsts]


def agrees(problem):
    paths = toolkit.shortest_paths(problem)
    assume(paths.count < 3000)
    table, expected = toolkit.paths_table(problem, distinct=True), by_brute_force(problem)
    assert table[["moves", "path_count"]].to_numpy().tolist() == expected
    assert paths.distinct_count == len(expected)


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.integers(0, 2), st.booleans())
def test_mazes_with_budgets_and_costs(seed, budget, diagonal):
    dice = random.Random(seed)
    marks = "." * dice.choice([3, 8, 20]) + dice.choice(["#", "#P", "#P2", "2"])
    rows = [dice.choices(marks, k=7) for _ in range(dice.randint(2, 7))]
    rows[0][0], rows[-1][-1] = "S", "G"
    rows[dice.randrange(len(rows))][-1] = "G"
    legend = "#=wall,.=floor,P=permeable,2=cost 2"
    text = "\n".join(map("".join, rows))
    agrees(load_text(text, legend=legend, budget=budget, diagonal=diagonal))


@settings(max_examples=30)
@given(st.permutations("ABC......"), st.sampled_from(["step", "slide", "piece"]))
def test_blocks(cells, metric):
    start = "/".join("".join(cells[at : at + 3]) for at in (0, 3, 6))
    agrees(load_text(f'kind="blocks"\nstart="{start}"\ngoal="A.B/.../..."\nmetric="{metric}"'))


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.booleans())
def test_own_rules_with_holes_costs_and_free_moves(seed, has_costs):
    dice = random.Random(seed)
    steps = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "w": (1, 1, 0), "v": (1, 0, 0)}
    costs = {label: dice.choice([0, 1, 1, 2]) if has_costs else 1 for label in steps}
    cells = [(x, y, z) for x in range(3) for y in range(3) for z in range(3)]
    closed = {(cell, label) for cell in cells for label in steps if dice.random() < 0.2}

    def moves(cell):
        for label, step in steps.items():
            after = tuple(map(sum, zip(cell, step, strict=True)))
            if max(after) < 3 and (cell, label) not in closed:
                yield label, after, costs[label]

    agrees(toolkit.explore((0, 0, 0), moves, goals=[(2, 2, 2), *dice.sample(cells, 1)]))


@pytest.mark.parametrize(
    ("given", "options", "paths", "distinct"),
    [
        (CASES / "mazes" / "room-35.txt", {}, 28453041475240576740, 1),
        (["S..", ".#.", "..G"], {}, 2, 2),
        (EXAMPLES / "courtyards.txt", {}, 1875000, 2),
        (EXAMPLES / "courtyards.txt", {"budget": 2}, 16510140, 18),
        (CASES / "mazes" / "cube-25.txt", {"budget": 3}, 22643712, 86),
        ("rush-hour", {}, 12096, 9),
        ("klotski", {}, 256, 8),
        ("8-puzzle", {"start": "867/254/3.1"}, 40, 40),
        (EXAMPLES / "lava/levels/3.txt", {"rules": EXAMPLES / "lava/game.py"}, 28, 2),
        (CASES / "levels" / "castle.toml", {}, 20, 2),
        (None, {"rules": CASES / "spaces" / "lights_out.py"}, 5230697472000, 4),
        (["S#G"], {}, 0, 0),
    ],
)
def test_known_counts(given, options, paths, distinct):
    problem = toolkit.load(given, **options)
    found, table = toolkit.shortest_paths(problem), toolkit.paths_table(problem, distinct=True)
    assert (found.count, found.distinct_count) == (paths, distinct)
    assert (sum(table["path_count"]), len(table)) == (paths, distinct)


def test_every_path_of_a_network_is_distinct():
    paths = toolkit.shortest_paths(nx.grid_2d_graph(60, 60), (0, 0), (59, 59))
    assert paths.distinct_count == paths.count
    assert toolkit.shortest_paths(nx.path_graph(2), 0, 0).distinct_count == 1


def rooms(count):
    """Rooms with a pillar, each of which is left through one door."""
    rows = [["#"] * (4 * count + 1) for _ in range(3 * count + 1)]
    for room in range(count):
        for row, line in enumerate(("....#", ".#..#", ".....", "####.")):
            for column, mark in enumerate(line):
                if mark == ".":
                    rows[3 * room + row][4 * room + column] = mark
    rows[0][0], rows[-1][-1] = "S", "G"
    return [*map("".join, rows)]


def test_solutions_multiply_across_doors_and_can_be_sampled():
    maze = toolkit.load(rooms(70))
    assert toolkit.shortest_paths(maze).distinct_count == 2**70
    last = toolkit.paths_table(maze, distinct=True, nth=2**70)
    assert last["path_count"].tolist() == [1]
    assert toolkit.paths_table(maze, distinct=True, limit=1)["path_count"].tolist() == [3**70]


def test_too_many_to_tell_apart(write):
    rows = [("." * 61, "..#" * 20 + ".")[row % 3 == 2] for row in range(61)]
    maze = write("pillars.txt", "S" + "\n".join(rows)[1:-1] + "G")
    assert run("solve", maze, "--distinct", "--max-states", 50_000).is_refusal("too many differ")
    outcome = run("solve", maze, "klotski", "--distinct", "--max-states", 50_000, "--json")
    assert [(row["length"], row["distinct_count"]) for row in outcome.json] == [
        (120, None),
        (81, "8"),
    ]
    assert outcome.status == 2


def test_commands(write):
    maze = write("maze.txt", "\n".join(PILLARS))
    assert run("solve", maze, "--distinct", "--json").json["distinct_count"] == "4"
    assert "distinct_count" not in run("solve", maze, "--json").json
    listed = run("paths", maze, "--distinct", "--json").json
    assert (listed["path_count"], listed["distinct_count"]) == ("26", "4")
    assert [(row["moves"], row["path_count"]) for row in listed["paths"]] == [
        ("EEEEESSSS", "10"),
        ("EEESSSSEE", "5"),
        ("SSEEEEESS", "1"),
        ("SSEEESSEE", "10"),
    ]
    assert "4 distinct solutions of length 9, among 26" in run("paths", maze, "--distinct").out


def test_expectations(write):
    room, maze = write("room.txt", "S..\n..G"), write("maze.txt", "\n".join(PILLARS))
    assert run("solve", room, "--expect-unique").status == 1
    assert run("solve", room, "--expect-unique", "--distinct").status == 0
    assert run("solve", maze, "--expect-unique", "--distinct").status == 1
    manifest = write("pack.csv", "problem,Distinct count\nroom.txt,1\nmaze.txt,3\nmaze.txt,\n")
    assert [row["missed"] for row in run("solve", "--manifest", manifest, "--json").json] == [
        None,
        "Expected 3 distinct solutions, but found 4.",
        None,
    ]


def test_refusals(write):
    maze = write("maze.txt", "\n".join(PILLARS))
    for arguments in (
        ["solve", "--within", 2],
        ["paths", "--best", 2],
        ["draw", "-o", "a.svg", "--within", 1],
    ):
        assert run(*arguments, maze, "--distinct").is_refusal("only the shortest paths")
    assert run("draw", maze, "--distinct", "-o", "a.gif").is_refusal("one path")
    with pytest.raises(toolkit.InputError, match="only the shortest paths"):
        _ = toolkit.near_paths(PILLARS, within=2).distinct_count
    free = write("free.csv", "from,to,cost\na,b,1\nb,c,0\nc,d,1\nb,d,1\n")
    assert run("solve", free, "--from", "a", "--to", "d", "--distinct").is_refusal("zero cost")


@pytest.mark.parametrize(
    ("given", "options", "count"),
    [
        (PILLARS, {}, 4),
        ("klotski", {}, 8),
        (EXAMPLES / "lava/levels/3.txt", {"rules": EXAMPLES / "lava/game.py", "view": "map"}, 2),
    ],
)
def test_a_picture_has_a_panel_for_each(given, options, count):
    svg = toolkit.draw(given, distinct=True, **options).svg
    assert f"{count} distinct solutions" in svg
    assert svg.count(">Solution ") == min(count, 6)
