from collections import Counter
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests import brute, oracles
from tests.conftest import public, run
from tests.samples import CASES, ROOT, snake

MAZES = CASES / "mazes"


def listed(paths):
    return [(path.length, path.moves) for path in paths]


def assert_same(problem, found, **how):
    paths = toolkit.near_paths(problem, **how)
    assert listed(paths) == listed(paths[:]) == listed(found)
    assert paths.by_length == Counter(path.length for path in found)
    table = toolkit.chokepoints(problem, **how)
    assert dict(
        zip(brute.places_of(table), table["paths_through"], strict=True)
    ) == brute.crossings(found)


@settings(max_examples=400)
@given(brute.problems, st.sampled_from([0, 1, 2, 4, 5, Fraction(3, 10)]))
def test_paths_within_a_slack_are_those_of_brute_force(rules, slack):
    found, problem = brute.paths(rules, slack), rules.load()
    assert_same(problem, found, within=slack)
    for path in brute.paths(rules, slack + 1)[::7]:
        assert toolkit.check(problem, path.moves, within=slack).accepted == (path in found)


@settings(max_examples=200)
@given(brute.roads() | brute.plain_mazes(), st.integers(1, 12))
def test_the_best_paths_are_the_first_of_all(rules, best):
    assert_same(rules.load(), brute.paths(rules, 99)[:best], best=best)


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        (MAZES / "room-3.txt", {4: 6, 6: 4, 8: 2}),
        (ROOT / "examples" / "courtyards.txt", {48: 1875000, 50: 84152500, 52: 1894414800}),
        (
            MAZES / "room-35.txt",
            {68: 28453041475240576740, 70: 1722899406662662732504, 72: 55296414815138362658880},
        ),
    ],
)
def test_the_cases(file, counts):
    row = run("solve", file, "--within", 4, "--json").json
    assert row["within"] == [{"length": at, "path_count": str(n)} for at, n in counts.items()]
    assert row["path_count"] == str(counts[row["length"]])


def test_public_london():
    problem = toolkit.load(public("graphs/london.connections.csv"), start=1, goal=247)
    assert toolkit.count_within(problem, 4)["path_count"].tolist() == [2, 6, 16, 36, 66]


def test_an_open_room_has_the_paths_of_oeis_a007764():
    assert (
        toolkit.near_paths(toolkit.load(["S...", "....", "....", "...G"]), within=10**9).count
        == 184
    )


@pytest.mark.parametrize("start", ["45./123", "2.3/145", "RB./BRR"])
def test_tiles_within_a_slack(start):
    goal = "123/45." if "1" in start else "RRB/.BR"
    first, last = (tuple(board.replace("/", "")) for board in (start, goal))
    graph, (shortest, *_) = oracles.tiles(first, last, 3)
    found = oracles.nx.all_simple_paths(graph, first, last, len(shortest) + 4)
    moves = ["".join(graph.edges[edge]["move"] for edge in pairwise(path)) for path in found]
    paths = toolkit.near_paths(toolkit.load("8-puzzle", start=start, goal=goal), within=4)
    assert [*map(str, paths)] == sorted(moves, key=lambda each: (len(each), each))


def test_the_search_under_pattern_tables_agrees_with_that_from_both_ends(monkeypatch):
    problem = toolkit.load("15-puzzle", start="5 1 3 4/2 7 11 8/9 6 0 12/13 10 14 15")
    expected = toolkit.near_paths(problem, within=6).by_length
    monkeypatch.setattr("toolkit.problems.tiles.rules.SHALLOW_STATES", 1)
    assert toolkit.near_paths(problem, within=6).by_length == expected
    assert len(expected) > 1


def test_a_side_room_does_not_hold_up_the_best_paths():
    problem = toolkit.load(["S....G" + "#" * 24, "#." + "#" * 28, *["." * 30] * 30])
    assert [*map(str, toolkit.near_paths(problem, best=5))] == ["EEEEE"]


def test_a_long_corridor_needs_no_memory_of_its_cells():
    assert toolkit.near_paths(toolkit.loads(snake(20, 200)), within=5000).count == 1


def test_the_commands_take_the_same_paths(write):
    room = MAZES / "room-3.txt"
    rows = run("paths", room, "--within", 4, "--json").json["paths"]
    assert run("paths", room, "--best", 8, "--json").json["paths"] == rows[:8]
    assert run("paths", room, "--within", 4, "--nth", 11, "--json").json["paths"] == [rows[10]]
    sample = run("paths", room, "--within", 4, "--sample", 5, "--seed", 1, "--json").json["paths"]
    assert [rows[int(row["number"]) - 1] for row in sample] == sample
    assert run("solve", room, "--within", 2, "--csv", "-").out.count("\n") == 3
    assert run("draw", room, "--within", 4, "-o", "near.svg").status == 0
    assert "12 paths of length 4 to 8" in Path("near.svg").read_text()


def test_check_accepts_what_is_good_enough():
    def judged(moves, slack):
        return run("check", MAZES / "room-3.txt", moves, "--within", slack, "--json")

    assert [judged("ESWSEE", slack).status for slack in (1, 2)] == [1, 0]
    assert not judged("ESWSEE", 2).json["optimal"]
    assert judged("EWEESS", 2).json["accepted"]
    assert judged("EWEWEESS", 2).json["first_wrong_move"] == 4


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--within", -2], ["--within is -2", "0 or more"]),
        (["--within", "lots"], ["--within"]),
        (["--best", 0], ["--best", "1 or more"]),
        (["--best", 2, "--within", 2], ["Give one"]),
        (["--within", 1000, "--max-states", 20_000], ["--within 2 is known to fit"]),
    ],
)
def test_what_cannot_be_asked(options, words):
    assert run("paths", MAZES / "room-35.txt", *options).is_refusal(*words)
