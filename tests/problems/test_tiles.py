import csv
import random
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests import oracles
from tests.conftest import answer, load_text, public, run
from toolkit.problems.tiles import patterns, rules
from toolkit.problems.tiles.rules import Tiles, checksum
from toolkit.search.packed import iterative_deepening

A089473 = """1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 17110
23952 20224 24047 15578 14560 6274 3910 760 221 2"""


def test_euler_244():
    assert checksum("LULUR") == 19761398
    listing = run("paths", "euler244", "--json").json
    assert (listing["path_count"], listing["checksum_sum"]) == ("1", 96356848)
    row = toolkit.graph_stats(toolkit.load("euler244")).iloc[0]
    assert (row["states"], row["edges"], row["length"]) == (102960, 308880, 32)
    assert len(row["by_distance"]) - 1 == 48


@pytest.mark.parametrize(
    ("start", "goal", "length", "count", "states"),
    [
        ("867/254/3.1", "123/456/78.", 31, 40, 181440),
        ("647/85./321", "123/456/78.", 31, 40, 181440),
        ("45./123", "123/45.", 21, 4, 360),
        ("213/45.", "123/45.", None, 0, 360),
        ("213/4.5", "213/45.", 1, 1, 360),
        ("RR/B.", "RB/R.", 4, 1, 12),
        ("12.3", "1.23", 1, 1, 4),
        ("123.", "231.", None, 0, 4),
    ],
)
def test_known_answers(start, goal, length, count, states):
    puzzle = load_text(f'kind = "tiles"\nstart = "{start}"\ngoal = "{goal}"')
    assert answer(puzzle) == (length, count)
    assert puzzle.whole_graph().size == puzzle.space_size == states


def test_the_8_puzzle_by_distance():
    row = toolkit.graph_stats(toolkit.load("8-puzzle", start="123/456/78.")).iloc[0]
    assert row["by_distance"] == list(map(int, A089473.split()))
    assert (row["farthest_from_goal"], row["farthest_examples"]) == (
        31,
        ["647/85./321", "867/254/3.1"],
    )


def test_parity_is_explained_without_a_search():
    swapped = "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 ."
    assert (
        "parity"
        in toolkit.shortest_paths(toolkit.load("15-puzzle", start=swapped, max_states=1)).reason
    )


@given(
    st.sampled_from([(1, 5), (4, 1), (2, 2), (2, 3), (3, 2)]),
    st.sampled_from(["12345", "RRBBG", "RRRRB"]),
    st.data(),
)
def test_random_boards_match_networkx(shape, tiles, data):
    cells = [".", *tiles[: shape[0] * shape[1] - 1]]
    start, goal = (tuple(data.draw(st.permutations(cells))) for _ in range(2))
    graph, expected = oracles.tiles(start, goal, shape[1])
    puzzle = Tiles(start, [goal], shape[1])
    assert [str(path) for path in toolkit.shortest_paths(puzzle)] == expected
    assert puzzle.whole_graph().size == puzzle.space_size == len(graph)


def scrambled(rows, columns, seed, moves, shuffle_goal=False):
    draw = random.Random(seed)
    goal = [*map(str, range(1, rows * columns)), "."]
    if shuffle_goal:
        draw.shuffle(goal)
    walk = [tuple(goal)] * 2
    for _ in range(moves):
        walk.append(draw.choice([b for _, b in oracles.slides(walk[-1], columns) if b != walk[-2]]))
    return Tiles(walk[-1], walk[:1], columns)


@pytest.mark.parametrize(
    ("rows", "columns", "seed"),
    [*((4, 4, seed) for seed in range(8)), (3, 4, 1), (4, 3, 2), (2, 5, 3), (7, 2, 4)],
)
def test_pattern_tables_lose_no_path_that_an_unpruned_search_finds(
    monkeypatch, rows, columns, seed
):
    puzzle = scrambled(rows, columns, seed, 30, shuffle_goal=0 < seed < 5)
    monkeypatch.setattr(rules, "SHALLOW_STATES", 10**7)
    unpruned = list(toolkit.shortest_paths(puzzle))
    monkeypatch.setattr(rules, "SHALLOW_STATES", 0)
    assert list(toolkit.shortest_paths(puzzle)) == unpruned
    expected = oracles.tile_solutions(puzzle.start, puzzle.goal, columns, unpruned[0].length)
    assert list(map(str, unpruned)) == expected


def test_boards_of_over_64_bits():
    puzzle = scrambled(5, 5, 1, 16)
    paths = toolkit.shortest_paths(puzzle)
    assert list(map(str, paths)) == oracles.tile_solutions(puzzle.start, puzzle.goal, 5, 16)


@pytest.mark.parametrize("number", [12, 55, 79])
def test_easy_public_boards_of_korf(number):
    row = list(csv.DictReader(public("puzzles/korf100.csv").read_text().splitlines()))[number - 1]
    puzzle = toolkit.load("15-puzzle", start=row["tiles"], goal=" ".join(map(str, range(16))))
    paths = toolkit.shortest_paths(puzzle)
    assert paths.length == int(row["optimal_length"])
    assert list(map(str, paths)) == oracles.tile_solutions(
        puzzle.start, puzzle.goal, 4, paths.length
    )


def test_the_15_puzzle_is_described_by_its_corridor_which_alone_counts_as_states():
    row = toolkit.graph_stats(toolkit.load("15-puzzle", max_states=1000)).iloc[0]
    assert (row["graph"], row["whole_states"]) == ("corridor", factorial(16) // 2)


def test_the_search_has_a_memory_bound_of_its_own(monkeypatch):
    monkeypatch.setattr(iterative_deepening, "MOST_STATES", 20)
    with pytest.raises(toolkit.TooLargeError, match="memory bound"):
        answer(toolkit.load("15-puzzle"))


def test_a_damaged_or_unwritable_cache_only_costs_time(monkeypatch, tmp_path):
    table = patterns._table.__wrapped__
    monkeypatch.setattr(patterns, "user_cache_path", lambda *_, **__: tmp_path)
    right = table(3, 4, (0, 1, 2))
    (file,) = tmp_path.iterdir()
    sound = file.read_bytes()
    for damaged in (b"", sound[:900], sound[:900] + b"\1\1\1\1" + sound[904:]):
        file.write_bytes(damaged)
        assert np.array_equal(table(3, 4, (0, 1, 2)), right)
    monkeypatch.setattr(patterns, "user_cache_path", lambda *_, **__: file / "not a folder")
    assert np.array_equal(table(3, 4, (0, 1, 2)), right)


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n4 5 6\n0 7 8\n",
        "123\n456\n_78",
        "1,2,3\r\n4,5,6\r\n.,7,8\r\n\r\n",
        "My board\n01\t02\t03\n04\t05\t06\n00\t07\t08",
        "1 2 3 4 5 6 0 7 8",
        "3 3\n123\n456\n078",
        "3\n1 2 3\n4 5 6\nx 7 8",
    ],
)
def test_a_plain_file_of_numbers(text):
    assert str(toolkit.shortest_paths(load_text(text))[0]) == "LL"


def test_steps_show_the_boards():
    shown = run("solve", "8-puzzle", "--from", "123/456/7.8", "--steps").out
    assert "7 . 8   7 8 ." in shown


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('start = "RB/B."\ngoal = "RR/B."', ["line 3", "different tiles", "adds R", "lacks B"]),
        ('start = "RB/B."', ["no goal"]),
        ('start = "12/34"', ["0 blanks"]),
        ('start = "123/4."', ["row 2"]),
        ('start = "12/3."\ngoal = "123."', ["1×4", "2×2"]),
        ('strat = "12/3."', ["line 2", "`strat`", "'start'"]),
        ("start = 12", ["`start` must be text"]),
        ('start = "12', ["not valid TOML"]),
    ],
)
def test_bad_input_gets_one_message(write, keys, words):
    assert run("solve", write("bad.toml", f'kind = "tiles"\n{keys}')).is_refusal("bad.toml", *words)
