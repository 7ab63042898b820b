from collections import Counter
from itertools import islice
from math import comb

import pytest

import toolkit
from tests import samples
from tests.conftest import answer, load_text
from tests.samples import CASES


def room(name):
    return toolkit.shortest_paths(toolkit.load(CASES / "mazes" / name))


def test_paths_come_in_the_order_of_their_moves():
    paths = room("room-3.txt")
    assert " ".join(map(str, paths)) == "EESS ESES ESSE SEES SESE SSEE"
    assert str(paths[-1]) == "SSEE"
    with pytest.raises(IndexError):
        paths[6]


def test_counts_pass_64_bits_and_listing_is_lazy():
    paths = room("room-35.txt")
    assert paths.count == comb(68, 34) == 28453041475240576740
    assert list(islice(paths, 300)) == [paths[index] for index in range(300)]
    assert str(paths[paths.count - 1]) == "S" * 34 + "E" * 34
    assert len(set(paths.sample(20, seed=1))) == 20


def test_samples_are_uniform_where_a_coin_at_each_fork_is_not():
    paths = room("room-3.txt")
    drawn = Counter(str(paths.sample(1, seed)[0]) for seed in range(3000))
    assert len(drawn) == 6
    assert all(430 < times < 570 for times in drawn.values())  # a coin would give EESS 750


def test_a_sample_repeats_with_its_seed_and_never_passes_the_total():
    paths = room("room-3.txt")
    assert paths.sample(3, seed=7) == paths.sample(3, seed=7)
    assert paths.sample(50) == list(paths)


def test_paths_through_each_cell():
    table = toolkit.chokepoints(toolkit.load(CASES / "mazes" / "room-3.txt"))
    table = table.sort_values(["row", "column"])
    assert table["paths_through"].tolist() == [6, 3, 1, 3, 4, 3, 1, 3, 6]
    assert table["on_every_path"].sum() == 2


def test_a_place_is_a_cell_whatever_the_layer():
    table = toolkit.chokepoints(toolkit.load(CASES / "mazes" / "two-layers.txt", permeability=1))
    assert table["paths_through"].tolist() == [2, 1, 1, 2]


def test_a_path_of_100_000_moves_needs_no_recursion():
    paths = toolkit.shortest_paths(load_text(samples.snake(101, 999)))
    assert [len(path.moves) for path in paths] == [100_998]


def test_a_start_that_is_the_goal_has_one_empty_path():
    problem = load_text("S-G", goal="1,1")
    assert answer(problem) == (0, 1)
    assert [str(path) for path in toolkit.shortest_paths(problem)] == [""]


@pytest.mark.parametrize(
    "part", [slice(2), slice(-2, None), slice(1, 99, 2), slice(None, None, -1)]
)
def test_a_slice_is_that_of_the_list(part):
    paths = toolkit.shortest_paths(toolkit.loads("S..\n...\n..G"))
    assert paths[part] == list(paths)[part]


def test_a_huge_slice_or_sample_is_refused_at_once():
    paths = toolkit.shortest_paths(toolkit.load(CASES / "mazes" / "room-35.txt"))
    assert paths[-2:][1] == paths[paths.count - 1]
    for ask in (lambda: paths[:], lambda: paths.sample(10**12)):
        with pytest.raises(toolkit.TooLargeError):
            ask()


def test_counts_too_large_to_keep_for_every_state_stay_exact():
    forks = 20_000
    paths = toolkit.shortest_paths(
        toolkit.explore(0, lambda n: [("a", n + 1), ("b", n + 1)], forks.__eq__)
    )
    assert paths.count == 2**forks
    for index in (0, 5, 2**300 + 1, 2**forks - 2):
        assert str(paths[index]) == f"{index:0{forks}b}".replace("0", "a").replace("1", "b")
