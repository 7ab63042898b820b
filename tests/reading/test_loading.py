"""Input without a file, several goals, and how a kind is picked."""

import io

import numpy as np
import pytest

import toolkit
from tests.conftest import answer, load_text, run

ROWS = ["S#G", "..."]
CELLS = [list(row) for row in ROWS]


@pytest.mark.parametrize(
    "make",
    [
        lambda: toolkit.loads("S#G\n..."),
        lambda: toolkit.loads("S#G\n...".encode("utf-16")),
        lambda: toolkit.load(io.StringIO("S#G\n...")),
        lambda: toolkit.load(io.BytesIO(b"S#G\n...")),
        lambda: toolkit.load(ROWS),
        lambda: toolkit.load(["S#G\n", "   \n"]),
        lambda: toolkit.load(CELLS),
        lambda: toolkit.load([ROWS, ["###", "###"]]),
        lambda: toolkit.load(np.array(CELLS)),
        lambda: toolkit.load(np.array([CELLS])),
        lambda: toolkit.load(
            np.array([[0, 1, 0], [0, 0, 0]]),
            legend={0: "floor", 1: "wall"},
            start=(1, 1),
            goal=(1, 3),
        ),
        lambda: toolkit.load(
            np.array(CELLS) == "#", legend={True: "wall", False: "floor"}, start="1,1", goal="1,3"
        ),
    ],
)
def test_a_maze_without_a_file(make):
    assert str(toolkit.shortest_paths(make())[0]) == "SEEN"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (["S.", "G"], "differ in size"),
        ([], "no maze"),
        ([1, 2], "no maze"),
        (np.zeros((2, 2, 2, 2)), "4 dimensions"),
        (np.eye(2, 3), "which mark is the wall.*`legend="),
        (["SS", ".G"], "row 1, column 2: this is a second start"),
        ("S.\n.G", "`loads`"),
        (7, "cannot load"),
    ],
)
def test_what_is_no_maze_is_named(given, words):
    with pytest.raises(toolkit.InputError, match=words):
        toolkit.load(given)


def test_other_kinds_from_text_and_open_files():
    assert answer(toolkit.loads("from,to,km\na,b,2", start="a", goal="b")) == (2, 1)
    assert answer(toolkit.load([("a", "b", 2)], kind="graph", start="a", goal="b")) == (2, 1)
    assert len(toolkit.org_stats(io.StringIO("id,manager\n1,\n2,1"))) == 2


@pytest.mark.parametrize(
    ("text", "start", "goals", "expected"),
    [
        ("..S..", None, ["1,1", "1,5", "1,1"], (2, 2)),
        ("from,to\ns,a\ns,b\nb,c", "s", ["a", "b", "c"], (1, 2)),
        ("id,manager\n1,\n2,1\n3,1", "1", ["2", "3"], (1, 2)),
        ("123\n456\n78.", None, ["123/456/7.8", "123/45./786", "213/456/78."], (1, 2)),
        ('kind = "blocks"\nstart = ".AB."', None, ["A...", "...B"], (1, 2)),
    ],
)
def test_several_goals_are_one_target(write, text, start, goals, expected):
    problem = load_text(text, start=start, goals=goals)
    assert answer(problem) == expected
    assert toolkit.compare(problem, cap=5)["agrees"].all()
    options = [f"--to={goal}" for goal in goals] + ([f"--from={start}"] if start else [])
    assert run("solve", write("in.txt", text), *options, "--json").json["path_count"] == "2"


@pytest.mark.parametrize("goals", [{"goals": "ab"}, {"goals": []}, {"goals": ["a"], "goal": "b"}])
def test_goals_are_a_list(goals):
    with pytest.raises(toolkit.InputError, match="goals"):
        load_text("from,to\na,b", start="a", **goals)


def test_each_front_end_spells_an_option_its_own_way(write):
    file = write("roads.csv", "from,to,fare\na,b,1\n")
    with pytest.raises(toolkit.InputError, match="`weight='none'`"):
        toolkit.load(file)
    assert run("graph-stats", file).is_refusal("give --weight none to")
    assert "--weight none" in run("graph-stats", file, file, "-j", 2, "--json").json[0]["error"]
    with pytest.raises(toolkit.InputError, match="`start='x'`"):
        toolkit.load(file, weight="fare", start="x")
    assert run("solve", file, "--weight", "fare", "--from", "it's").is_refusal("--from it's:")


def test_an_ending_comes_before_the_content():
    assert load_text("1 2\n3 0\n", "a.txt").kind == "tiles"
    assert load_text("1 2\n3 0\n", "a.edgelist").kind == "graph"
    assert load_text("1 2\n3 0\n", "a.txt", directed=True).kind == "graph"
