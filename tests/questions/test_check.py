import pytest

import toolkit
from tests.conftest import load_text, run
from tests.samples import CASES

ROOM = "S--\n-0-\n--G\n"


@pytest.mark.parametrize(
    ("moves", "legal", "reaches_goal", "optimal", "wrong", "best", "words"),
    [
        ("EESS", True, True, True, None, [], "shortest path"),
        ("s s, e e", True, True, True, None, [], "shortest path"),
        ("", True, False, False, None, ["E", "S"], "Right so far"),
        ("EE", True, False, False, None, ["S"], "Right so far"),
        ("EWSSEE", True, True, False, 2, ["E"], "leaves every shortest path"),
        ("ES", False, False, False, 2, ["E"], "2,2 is a wall"),
        ("N", False, False, False, 1, ["E", "S"], "leaves the maze"),
        ("EWN", False, False, False, 2, ["E"], "Move 3"),
        ("EESSNS", True, True, False, 5, [], "after the goal"),
        ("EESS?", False, False, False, 5, [], "not legal"),
        ("none", True, False, False, None, ["E", "S"], "There is a solution"),
    ],
)
def test_verdicts(moves, legal, reaches_goal, optimal, wrong, best, words):
    verdict = toolkit.check(load_text(ROOM), moves)
    assert (verdict.legal, verdict.reaches_goal, verdict.optimal) == (legal, reaches_goal, optimal)
    assert (verdict.first_wrong_move, verdict.best_next) == (wrong, best)
    assert words in verdict.reason


def test_a_spent_budget_is_named():
    assert "budget of 1" in toolkit.check(load_text("SPPG\n----", permeability=1), "EE").reason


def test_none_is_right_only_without_a_solution():
    assert toolkit.check(load_text("S0G"), "None").optimal
    assert not toolkit.check(load_text("S0G"), "").optimal


@pytest.mark.parametrize("moves", ["New York > York", "New, New York, York", "New->New York->York"])
def test_a_graph_answer_may_list_the_start_and_hold_spaces(moves):
    graph = load_text("from,to\nNew,New York\nNew York,York\n", start="New", goal="York")
    assert toolkit.check(graph, moves).optimal


def test_crossword_entries_may_come_in_any_order():
    ring = toolkit.load(CASES / "puzzles" / "ring.toml")
    assert toolkit.check(ring, "2d:TAN 3a:win 1a:cat 1d:cow").optimal
    assert not toolkit.check(ring, "2d:dog 3a:win 1a:cat 1d:cow").optimal


def test_a_judge_can_tell_a_garbled_answer_from_a_broken_problem(write):
    maze = write("maze.txt", ROOM)
    assert run("check", maze, "EESS").status == 0
    assert run("check", maze, "-x?!").status == 1
    assert run("check", maze, "--moves-file", write("a", "E\r\nE\r\nS\r\nS\r\n")).status == 0
    assert run("check", maze, "--moves-file", write("b", b"\0\xff\xfe\1")).status == 1
    assert run("check", maze, "--moves-file", write("c", "")).status == 1
    assert run("check", write("bad.txt", "S-\n-"), "E").is_refusal("line 2")


def test_a_list_of_moves_is_taken_label_by_label():
    steps = {"a": 1, "b": 2, "ab": 5, 12: 12}
    problem = toolkit.explore(
        0, lambda n: [(label, n + steps[label]) for label in steps], (15).__eq__
    )
    assert toolkit.check(problem, ["a", "b", 12]).optimal
    assert all(toolkit.check(problem, path).optimal for path in toolkit.shortest_paths(problem))


def test_help_in_place_of_an_answer_is_not_accepted():
    assert run("check", "--help").status == 0
    for order in (["euler244", "--help"], ["--help", "euler244"], ["euler244", "LL", "--help"]):
        outcome = run("check", *order)
        assert outcome.status == 2 and "Usage" in outcome.out
