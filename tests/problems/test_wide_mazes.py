"""The searches and counts that work a layer at a time, against those that do not."""

from contextlib import contextmanager
from math import comb
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests import samples, strategies
from tests.benchmarks.peers import plain_maze
from tests.conftest import answer, load_text
from toolkit.analysis import layered_counting as wide
from toolkit.problems.maze.graphs import frontiers


@contextmanager
def at_any_size():
    with patch.object(frontiers, "FEWEST_CELLS", 0), patch.object(wide, "MIN_MEAN_WIDTH", 1):
        yield


@given(strategies.levels(7, 7, "....#PPP", ["G"]), st.integers(0, 6))
def test_small_mazes_give_the_same_answers_either_way(level, budget):
    def answers():
        maze = load_text(level[0], kind="maze", permeability=budget)
        paths, tables = toolkit.shortest_paths(maze), [toolkit.tradeoff(maze, budget)]
        tables += toolkit.tradeoff(maze), toolkit.edits(maze)
        tables += [
            toolkit.pair_chokepoints(
                maze,
                [
                    (maze.place_cells(maze.start), [at + 1 for at in goal])
                    for goal in maze.grid.goals
                ],
            ).round(9)
        ]
        crossed = toolkit.chokepoints(maze).to_numpy().tolist()
        return [*map(str, paths[:40])], paths.count, crossed, [each.to_csv() for each in tables]

    expected = answers()
    with at_any_size():
        assert answers() == expected


@pytest.mark.parametrize("budget", [0, 3, 70, 500])
def test_a_cube_against_a_plain_search(write, budget):
    file = write("cube.txt", samples.cube(30, 0.05, 0.6))
    assert answer(toolkit.load(file, permeability=budget)) == plain_maze(file, budget)


def test_a_trade_off_has_what_each_budget_gives_alone():
    text = samples.cube(12, 0.2, 0.4)
    for budget, length, count, moves in toolkit.tradeoff(load_text(text)).to_numpy().tolist():
        paths = toolkit.shortest_paths(load_text(text, permeability=budget))
        assert paths.count == count
        assert not count or (paths.length, str(paths[0])) == (length, moves)


def test_counts_of_many_digits_carry_and_rank():
    room = "S" + "\n".join(["." * 300] * 300)[1:-1] + "G"
    paths = toolkit.shortest_paths(load_text(room))
    assert paths.count == comb(598, 299)
    assert str(paths[-1]) == "S" * 299 + "E" * 299
    assert str(paths[paths.count // 2]) == "S" + "E" * 299 + "S" * 298
