import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import count
from math import comb, hypot, inf, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer
from toolkit.search import memory


def plane(point):
    x, y = point
    return [("E", (x + 1, y)), ("W", (x - 1, y)), ("N", (x, y + 1)), ("S", (x, y - 1))]


def test_an_infinite_space_gives_all_shortest_paths():
    problem = toolkit.explore((0, 0), plane, (4, 3).__eq__, max_states=1000)
    assert answer(problem) == (7, comb(7, 3))
    assert str(toolkit.shortest_paths(problem)[0]) == "EEEENNN"
    assert toolkit.graph_stats(problem)["graph"][0] == "corridor"


@pytest.mark.parametrize("moves", [plane, lambda _: ((n, (n, n)) for n in count())])
def test_the_state_limit_stops_an_endless_search(moves):
    with pytest.raises(toolkit.TooLargeError, match="500 states"):
        answer(toolkit.explore((0, 0), moves, lambda _: False, max_states=500))


def test_two_labels_between_the_same_states_are_two_paths_and_a_repeat_is_one():
    assert answer(toolkit.explore(0, lambda n: [("a", 1), ("b", 1), ("a", 1)], bool)) == (1, 2)


@pytest.mark.parametrize(
    ("start", "moves", "words"),
    [
        ([0], plane, r"\[0\] is not hashable"),
        (0, lambda n: [("add", np.where(n < 9, n + 1, n))], "not hashable.*vectorized=True"),
        (0, lambda n: [("a", {1})], r"\{1\} is not hashable"),
        (0, lambda n: [("a", 1, -1)], "the cost -1"),
        (0, lambda n: [("a", 1, "2")], "the cost '2'"),
        (0, lambda n: [("a", 1, inf)], "the cost inf"),
        (0, lambda n: [("a", 1, [])], "the cost"),
        (0, lambda n: [("a", 1, 1), ("a", 1, 2)], "label 'a'"),
        (0, lambda n: [1], "label, next_state"),
        (0, lambda n: [("a", 1), ("a", 2)], "label 'a'"),
    ],
)
def test_bad_rules_are_named(start, moves, words):
    with pytest.raises(toolkit.InputError, match=words):
        answer(toolkit.explore(start, moves, lambda _: False))


COSTS = [0, 0, 1, 1, 2, 0.1, 0.2, Decimal("0.3"), Fraction(1, 3), np.int64(2), 10**20]
MOVE = st.tuples(st.integers(0, 6), st.integers(0, 6), st.sampled_from(COSTS))


@given(st.lists(MOVE, min_size=8, max_size=20), st.sets(st.integers(1, 6), min_size=1, max_size=2))
def test_costs_places_and_bounds_match_brute_force(edges, goals):
    def moves(state):
        return [(f"m{at:02}", b, cost) for at, (a, b, cost) in enumerate(edges) if a == state]

    def walks(states, labels, cost):
        if states[-1] in goals:
            yield cost, labels, states
            return
        for label, after, step in moves(states[-1]):
            if after not in states:
                yield from walks((*states, after), (*labels, label), cost + Fraction(str(step)))

    def half_way(state):
        return min((cost for cost, *_ in walks((state,), (), 0)), default=10**30) * Fraction(1, 2)

    found = sorted(walks((0,), (), 0))
    best = [walk for walk in found if walk[0] == found[0][0]]
    for bound in (None, half_way):
        problem = toolkit.explore(
            0, moves, goals.__contains__, place=lambda n: n % 3, lower_bound=bound
        )
        paths = toolkit.shortest_paths(problem)
        assert [(Fraction(str(path.length)), path.moves) for path in paths] == [w[:2] for w in best]
        table = toolkit.chokepoints(problem)
        crossed = [{state % 3 for state in states} for *_, states in best]
        expected = {place: sum(place in c for c in crossed) for place in set().union(*crossed)}
        assert dict(zip(table["state"], table["paths_through"], strict=True)) == expected
        assert toolkit.compare(problem)["agrees"].all()


def test_a_free_move_out_of_the_last_layer_is_not_missed():
    moves = {0: [("a", "goal"), ("b", 1)], 1: [("c", "goal", 0)]}
    assert answer(toolkit.explore(0, moves.get, lambda state: state == "goal")) == (1, 2)


def test_a_bound_keeps_the_search_to_what_could_matter():
    seen = set()

    def moves(point):
        seen.add(point)
        return [(label, after, 0.5) for label, after in plane(point)]

    def bound(point):
        return (abs(point[0] - 40) + abs(point[1] - 30)) / 2

    problem = toolkit.explore((0, 0), moves, (40, 30).__eq__, lower_bound=bound, max_states=9000)
    assert answer(problem) == (35, comb(70, 30))
    assert len(seen) == 41 * 31 - 1
    assert toolkit.graph_stats(problem)["graph"][0] == "corridor"
    assert toolkit.compare(problem, cap=10)["length"].tolist() == [35, 35]


def test_a_straight_line_in_floats_is_a_consistent_bound():
    def moves(point):
        steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
        return [((x, y), (point[0] + x, point[1] + y), hypot(x, y)) for x, y in steps]

    def bound(point):
        return hypot(point[0] - 30, point[1] - 20)

    length, paths = answer(toolkit.explore((0, 0), moves, (30, 20).__eq__, lower_bound=bound))
    assert (float(length), paths) == (pytest.approx(10 + 20 * sqrt(2)), comb(30, 10))


@pytest.mark.parametrize(
    ("bound", "words"),
    [
        (lambda point: 2 * abs(point[0] - 3), r"inconsistent: it is 6 at \(0, 0\) and 4"),
        (lambda point: 1, "not 0"),
        (lambda point: -1, "0 or more"),
        (lambda point: None, "0 or more"),
    ],
)
def test_a_bound_that_breaks_its_promise_is_an_error(bound, words):
    with pytest.raises(toolkit.InputError, match=words):
        answer(toolkit.explore((0, 0), plane, (3, 0).__eq__, lower_bound=bound))


def test_a_look_is_drawn_as_a_board(tmp_path):
    problem = toolkit.explore(
        0, lambda n: [("E", n + 1)], (2).__eq__, look=lambda n: ["###", "." * n + "@"]
    )
    assert toolkit.paths_table(problem, steps=True)["state"].tolist() == ["###/.@", "###/..@"]
    toolkit.draw(problem, file := tmp_path / "boards.svg")
    assert file.read_text().count(">@</text>") == 3 + 1  # and in the legend


def test_states_that_would_fill_memory_are_refused_first(monkeypatch):
    monkeypatch.setattr(memory, "BYTES_PER_STATE", 20)
    large = toolkit.explore((0, b""), lambda s: [("a", (s[0] + 1, b"x" * 10**5))], lambda _: False)
    with pytest.raises(toolkit.TooLargeError, match="fill the memory"):
        answer(large)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
def test_a_limit_that_the_system_sets_is_a_refusal_too():
    script = """
import resource, toolkit
problem = toolkit.explore((0, b""), lambda s: [("a", (s[0] + 1, b"x" * 10**6))], lambda _: False)
toolkit.shortest_paths
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
try:
    toolkit.shortest_paths(problem)
except toolkit.TooLargeError:
    print("refused")
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True).stdout == b"refused\n"
    )
