from itertools import count
from math import comb

import pytest

import toolkit
from tests.conftest import answer


def plane(point):
    x, y = point
    return [("E", (x + 1, y)), ("W", (x - 1, y)), ("N", (x, y + 1)), ("S", (x, y - 1))]


def test_an_infinite_space_gives_all_shortest_paths():
    problem = toolkit.explore((0, 0), plane, (4, 3).__eq__, max_states=1000)
    assert answer(problem) == (7, comb(7, 3))
    assert str(toolkit.shortest_paths(problem)[0]) == "EEEENNN"
    assert toolkit.graph_stats(problem)["graph"][0] == "corridor"


@pytest.mark.parametrize("moves", [plane, lambda _: ((n, n) for n in count())])
def test_the_state_limit_stops_an_endless_search(moves):
    with pytest.raises(toolkit.TooLargeError, match="500 states"):
        answer(toolkit.explore((0, 0), moves, lambda _: False, max_states=500))


def test_two_labels_between_the_same_states_are_two_paths_and_a_repeat_is_one():
    assert answer(toolkit.explore(0, lambda n: [("a", 1), ("b", 1), ("a", 1)], bool)) == (1, 2)


@pytest.mark.parametrize(
    ("start", "moves", "words"),
    [
        ([0], plane, r"\[0\] is not hashable"),
        (0, lambda n: [("a", {1})], r"\{1\} is not hashable"),
        (0, lambda n: [1], "label, next_state"),
        (0, lambda n: [("a", 1), ("a", 2)], "label 'a'"),
    ],
)
def test_bad_rules_are_named(start, moves, words):
    with pytest.raises(toolkit.InputError, match=words):
        answer(toolkit.explore(start, moves, lambda _: False))
