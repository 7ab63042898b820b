"""Permutation puzzles against published figures, and against their plain rules."""

import random
import tomllib
from collections import Counter

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, run
from tests.samples import CASES

SPACES = CASES / "spaces"
CUBE = tomllib.loads((SPACES / "pocket-cube.toml").read_text())
QUARTER_TURNS = {name: CUBE["moves"][name] for name in "URF"}


def flips(count):
    return {str(n): [*reversed(range(n)), *range(n, count)] for n in range(2, count + 1)}


def test_the_pocket_cube():
    assert answer("pocket-cube") == answer(SPACES / "pocket-cube.toml") == (10, 20)
    by_quarters = toolkit.permutation_puzzle(CUBE["start"], QUARTER_TURNS, CUBE["goal"], True)
    assert answer(by_quarters) == (13, 736)
    assert toolkit.check("pocket-cube", "f r' f r2 f' u f r2 f2 u").optimal
    published = "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644"
    row = run("growth", "pocket-cube", "--max-states", 200_000, "--json").json
    assert row["by_distance"] == [*map(int, published.split())]
    assert (row["states"], row["farthest"]) == (3_674_160, 11)
    hardest = {"start": row["farthest_examples"][0], "goal": CUBE["start"]}
    assert toolkit.shortest_paths("pocket-cube", **hardest).length == 11


def test_nine_pancakes():
    table = toolkit.growth(toolkit.permutation_puzzle(range(9), flips(9)))
    assert table["states"].tolist() == [
        1,
        8,
        56,
        391,
        2278,
        10666,
        38015,
        93585,
        132697,
        79379,
        5804,
    ]


def test_a_ring_that_turns_one_way():
    text = (SPACES / "one-way-ring.toml").read_text()
    assert answer(load_text(text)) == (12, 2)
    totals = toolkit.growth(load_text(text)).attrs
    assert (totals["states"], totals["farthest"]) == (720, 18)
    both_ways = load_text(f"inverses = true\n{text}")
    assert answer(both_ways) == (10, 3)
    assert [move[0] for move in both_ways.moves(both_ways.start)] == ["swap", "turn", "turn'"]


def test_the_two_notations_and_the_usual_goal():
    for move in ("(1 2 3)", "(1, 2, 3)(4)", [2, 0, 1, 3]):
        assert [*toolkit.permutation_puzzle("abcd", {"m": move}).moves(tuple("abcd"))] == [
            ("m", tuple("cabd"))
        ]
    assert toolkit.shortest_paths(toolkit.permutation_puzzle("10 9", {"m": "(1 2)"}))[0].end == (
        "9",
        "10",
    )


@settings(max_examples=80)
@given(st.integers(0, 2**32), st.integers(0, 2), st.sampled_from([1, 1, 12]))
def test_random_puzzles_against_their_plain_rules(seed, slack, copies):
    """With twelve copies side by side, a state has over 64 bits."""
    dice = random.Random(seed)
    size = dice.randint(2, 6)

    def copied(places):
        return [place + size * copy for copy in range(copies) for place in places]

    def some_permutation():
        moved = dice.sample(range(size), dice.randint(2, size))
        sources = dict(zip(moved, dice.sample(moved, len(moved)), strict=True))
        return copied([sources.get(place, place) for place in range(size)])

    pieces = dice.choices(range(dice.randint(1, 8)), k=size)
    goals = [tuple(dice.sample(pieces, size) * copies) for _ in range(dice.randint(1, 3))]
    moves = {name: some_permutation() for name in "abc"[: dice.randint(1, 3)]}
    puzzle = toolkit.permutation_puzzle(pieces * copies, moves, inverses=dice.random() < 0.5)
    plain = toolkit.explore(puzzle.start, puzzle.moves, goals.__contains__)
    expected = toolkit.near_paths(plain, within=slack)
    found = toolkit.near_paths(puzzle, within=slack, goals=goals)
    assert found.by_length == expected.by_length
    assert [(p.moves, p.end) for p in found[:20]] == [(p.moves, p.end) for p in expected[:20]]
    graph = toolkit.to_networkx(plain)
    depths = nx.single_source_shortest_path_length(graph, next(iter(graph)))
    assert dict(toolkit.growth(puzzle).to_numpy().tolist()) == Counter(depths.values())


def test_a_goal_that_cannot_be_reached():
    apart = toolkit.shortest_paths(toolkit.permutation_puzzle("3 2 1", {"swap": "(1 2)"}))
    assert not apart and "out of place 3" in apart.reason
    even = {"a": "(1 2 3)", "b": "(2 3 4)"}
    assert not toolkit.shortest_paths(toolkit.permutation_puzzle("2134", even))
    even = {f"m{first}": f"({first} {first + 1} {first + 2})" for first in range(1, 19)}
    large = toolkit.permutation_puzzle([2, 1, *range(3, 21)], even)
    with pytest.raises(toolkit.TooLargeError, match="may also be that no moves lead to this goal"):
        toolkit.shortest_paths(large, max_states=10_000)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('[moves]\na = "(1 4)"', ["line 4", "`a` is no permutation", "place 4", "1 to 3"]),
        ('[moves]\na = "(0 1)"', ["place 0"]),
        ('[moves]\na = "(1 2)(2 3)"', ["2 more than once"]),
        ('[moves]\na = "(123)"', ["place 123"]),
        ('[moves]\na = "(2)"', ["moves nothing"]),
        ('[moves]\na = "1 2"', ["Write cycles"]),
        ("[moves]\na = [1, 2, 3]", ["place 3", "0 to 2"]),
        ("[moves]\na = [1, 0]", ["lists 2 places"]),
        ("[moves]\na = [1, 1, 0]", ["1 more than once"]),
        ("[moves]", ["`moves` is empty"]),
        ("", ["[moves] is missing"]),
        ('[moves]\na = "(1 2)"\ninverses = true', ["line 5", "Put it above"]),
        ('goal = "1 2 4"\n[moves]\na = "(1 2)"', ["line 3", "adds 4 and lacks 3"]),
        ('inverses = true\n[moves]\na = "(1 2 3)"\n"a\'" = "(1 2)"', ["does not undo a"]),
    ],
)
def test_refusals(write, lines, words):
    file = write("a.toml", f'kind = "permutations"\nstart = "3 1 2"\n{lines}\n')
    assert run("solve", file).is_refusal("a.toml", *words)


def test_edits_find_detours_where_one_end_is_too_far():
    turns = {"turn": "(1 2 3 4 5 6 7)", "swap": "(1 2)"}
    puzzle = toolkit.permutation_puzzle("3714625", turns, inverses=True)
    plain = toolkit.explore(puzzle.start, puzzle.moves, puzzle.is_goal)
    found = toolkit.edits(puzzle, max_states=1500)
    assert found["length"].max() > toolkit.shortest_paths(puzzle).length
    expected = toolkit.edits(plain).assign(state=lambda table: table["state"].map("".join))
    assert sorted(found.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())
    with pytest.raises(toolkit.TooLargeError):
        toolkit.shortest_paths(plain, max_states=1500)


def test_a_cube_that_is_held_another_way_names_its_fixed_corner():
    reason = toolkit.shortest_paths("pocket-cube", "WWWWGGGGOOOOYYYYBBBBRRRR").reason
    assert "into or out of place 19" in reason


def test_two_moves_whose_names_are_the_same_text():
    with pytest.raises(toolkit.InputError, match="names two moves"):
        toolkit.permutation_puzzle("213", {1: "(1 2)", "1": "(2 3)"})
