import csv
import tomllib
from pathlib import Path

import pytest

from tests import oracles
from tests.conftest import run
from tests.reading.org.test_charts import managers

ORDER = ("generate", "maze", "--size", 9, "-k", 2, "--length", 20, "--unique", "--count", 6)


def made(folder):
    rows = csv.DictReader(Path(folder, "answers.csv").read_text().splitlines())
    return [(row, Path(folder, row["problem"]).read_text()) for row in rows]


@pytest.mark.parametrize(
    ("size", "shape", "budget", "length", "unique"),
    [
        ("9", (1, 9, 9), 2, 20, True),
        ("4×7", (1, 4, 7), 0, 15, True),
        ("3x4x5", (3, 4, 5), 3, 12, False),
    ],
)
def test_mazes_meet_their_order_by_an_independent_solver(
    write, size, shape, budget, length, unique
):
    run(
        "generate",
        "maze",
        "--size",
        size,
        "-k",
        budget,
        "--length",
        length,
        *["--unique"] * unique,
        "--count",
        8,
        "-o",
        "out",
    )
    assert len({text for _, text in made("out")}) == 8
    for row, text in made("out"):
        levels = text.split("\n\n")
        assert (len(levels), len(levels[0].split()), text.index("\n")) == shape
        paths = oracles.maze(text, budget)[1]
        assert (len(paths[0]), str(len(paths)), paths[0]) == (
            length,
            row["path_count"],
            row["moves"],
        )
        assert len(paths) == 1 or not unique
        assert not budget or all(len(path) > length for path in oracles.maze(text, budget - 1)[1])
    assert run("solve", "out").status == run("solve", "--manifest", "out/answers.csv").status == 0


def test_the_seed_alone_decides_the_files(write):
    for folder, options in {"a": [], "b": ["--jobs", 2], "c": ["--seed", 1]}.items():
        run(*ORDER, *options, "-o", folder)
    assert made("a") == made("b") != made("c")


@pytest.mark.parametrize("name", ["answers.csv", "maze-003.txt"])
def test_nothing_is_overwritten(write, name):
    write(f"out/{name}", "mine")
    assert run(*ORDER, "-o", "out").is_refusal(name, "never overwritten")
    assert [path.read_text() for path in Path("out").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "length"),
    [
        (["--depth", 14, "--unique"], 14),
        (["--size", 4, "--depth", 22, "--unique"], 22),
        (["--size", "2x3", "--depth", 20], 20),
    ],
)
def test_boards_lie_at_their_depth_by_an_independent_solver(write, options, length):
    run("generate", "tiles", *options, "--count", 3, "-o", "out")
    assert len({text for _, text in made("out")}) == 3
    for row, text in made("out"):
        boards = [tomllib.loads(text)[key].split("/") for key in ("start", "goal")]
        start, goal = (
            tuple(c for line in board for c in (line.split() if " " in line else line))
            for board in boards
        )
        solutions = oracles.tile_solutions(start, goal, len(start) // len(boards[0]), length)
        assert {len(moves) for moves in solutions} == {length}
        assert len(solutions) == (1 if "--unique" in options else int(row["path_count"]))


def test_the_hardest_boards(write):
    run("generate", "tiles", "--hardest", "--count", 2, "-o", "out")
    assert {tomllib.loads(text)["start"] for _, text in made("out")} == {
        "867/254/3.1",
        "647/85./321",
    }


def test_a_company_comes_with_its_workload(write):
    run("generate", "org", "--employees", 300, "-o", "out")
    assert len(managers("out/org-001.txt")) == 300
    files = [f"out/workload/org-001-{end}.txt" for end in ("later-questions", "removals")]
    outcome = run(
        "org",
        "separation",
        "out/org-001.txt",
        "--pairs",
        files[0],
        "--remove-list",
        files[1],
        "--json",
    )
    assert (outcome.status, len(outcome.json)) == (0, 600)
    assert run("solve", "out").status == 0


@pytest.mark.parametrize(
    ("order", "words"),
    [
        (["maze", "--size", 3, "--length", 8], ["over 6 moves"]),
        (["maze", "--size", 3, "--count", 100_000], ["different problems", "--count"]),
        (["maze", "--length", "20..10"], ["falls"]),
        (["maze", "--length", "long"], ["10..48"]),
        (["tiles", "--size", 4, "--depth", 100], ["80 moves"]),
        (["rush-hour", "--length", 52], ["1 to 51"]),
        (["rush-hour", "--length", 51, "--tries", 1], ["the hardest had", "--tries"]),
        (["maze", "--size", "1x2", "--length", 1, "--count", 3], ["only 2"]),
        (["maze", "-k", 5, "--length", 5], ["budget of 5"]),
        (["maze", "--size", "big"], ["--size"]),
        (["tiles", "--depth", 32], ["31 moves"]),
        (["tiles", "--size", 4, "--hardest"], ["--depth"]),
    ],
)
def test_an_order_that_cannot_be_met_says_what_came_closest(write, order, words):
    assert run("generate", *order, "-o", "out").is_refusal(*words)
    assert not Path("out").exists()


def test_a_pack_of_mazes_rises_evenly(write):
    run("generate", "maze", "--length", "10..48", "--count", 20, "-o", "out")
    lengths = [len(oracles.maze(text, 0)[1][0]) for _, text in made("out")]
    assert lengths == [int(row["length"]) for row, _ in made("out")] == [*range(10, 49, 2)]


def test_a_range_with_no_count_gives_a_level_for_each_depth(write):
    run("generate", "tiles", "--size", "2x3", "--depth", "3..7", "-o", "out")
    boards = [tuple(tomllib.loads(text)["start"].replace("/", "")) for _, text in made("out")]
    assert [len(oracles.tiles(b, tuple("12345."), 3)[1][0]) for b in boards] == [3, 4, 5, 6, 7]


def test_rush_hour_boards_meet_their_order_by_an_independent_solver(write):
    order = "generate", "rush-hour", "--length", "3..6", "--unique"
    run(*order, "-o", "out")
    boards = ["".join(tomllib.loads(text)["start"].split()) for _, text in made("out")]
    assert [*map(oracles.rush_hour, boards)] == [(3, 1), (4, 1), (5, 1), (6, 1)]
    run(*order, "-j", 2, "-o", "again")
    assert made("again") == made("out")
