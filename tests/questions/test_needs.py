"""Which wall makes a mechanic necessary, and what is still said of a level that is too large."""

from pathlib import Path

import pytest
from hypothesis import given, settings

import toolkit
from tests import oracles, strategies
from tests.conftest import run
from tests.oracles import Level
from tests.problems.test_game import load_level
from tests.samples import ROOT

LAVA = ROOT / "examples" / "lava"
# A gate and a bridge lead straight to the goal. The counter has no end, and a ferry stays unused.
ENDLESS = """
import toolkit

def problem(text):
    def moves(state):
        at, count = state
        yield "count", (at, count + 1)
        if at == 0:
            yield "gate", (1, count), 1, "gate"
            yield "round", (1, count), 3
            yield "ferry", (-1, count), 1, "ferry"
        if at == 1:
            yield "bridge", (2, count), 1, "bridge"

    return toolkit.explore((0, 0), moves, lambda state: state[0] == 2, max_states=500)
"""


def by_the_rules(text, *options):
    level = Level(text, *options)
    return oracles.cheapest(level.start, level.moves, level.is_goal)


@settings(max_examples=60)
@given(strategies.levels(ground="......##PP_>"))
def test_the_edits_are_those_after_which_no_way_skips_the_mechanic(level):
    text, _, *turning = level
    problem = load_level(text, 1, *turning)
    expected = set()
    for at, mark in enumerate(text):
        for new in {".": "#", "#": ".", "P": "#."}.get(mark, ""):
            edited = text[:at] + new + text[at + 1 :]
            length, count = by_the_rules(edited, 1, *turning)
            if count and not by_the_rules(edited, 0, *turning)[1]:
                *above, own = text[:at].split("\n\n")
                cell = len(above) + 1, own.count("\n") + 1, len(own.split("\n")[-1]) + 1
                expected.add(("block" if new == "#" else "open", *cell, length, count))
    try:
        table = toolkit.edits(problem, needs="permeable")
    except toolkit.InputError as error:
        assert "no move uses that" in str(error) and not expected
    else:
        assert {*table.itertuples(index=False)} == expected


def test_own_rules_and_several_mechanics(write):
    level, rules = LAVA / "levels" / "1.txt", ("--rules", LAVA / "game.py")
    rows = run("edits", level, *rules, "--needs", "fill", "--needs", "push", "--json").json
    assert rows
    for row in rows:
        lines = [[*line] for line in Path(level).read_text().split()]
        lines[row["row"] - 1][row["column"] - 1] = "#" if row["edit"] == "block" else "."
        edited = write("a.txt", "\n".join(map("".join, lines)))
        found = run("mechanics", edited, *rules, "--json").json
        assert {"fill", "push"} <= {each["mechanic"] for each in found if each["needed"]}
    assert run("edits", level, *rules, "--needs", "fil").is_refusal("--needs fil", "fill")


@pytest.mark.parametrize(
    ("length", "passes"), [("2..9", True), ("1 .. 2", True), ("1.5-2.5", True), ("3..9", False)]
)
def test_a_manifest_s_length_may_be_a_range(write, length, passes):
    write("a.txt", "S.G")
    manifest = write("m.csv", f"problem,length\na.txt,{length}\na.txt,2\n")
    rows = run("solve", "--manifest", manifest, "--json").json
    assert [row["passed"] for row in rows] == [passes, True]
    assert passes or rows[0]["missed"] == "Expected length 3 to 9, but it is 2."
    falling = write("m.csv", "problem,length\na.txt,9..2\n")
    assert run("solve", "--manifest", falling).is_refusal("line 2", "falls")


def test_a_manifest_keeps_what_was_decided(write):
    write("a.txt", "level")
    manifest = write("m.csv", "problem,needs,can_get_stuck\na.txt,gate;bridge,no\n")
    told = run("solve", "--manifest", manifest, "--rules", write("game.py", ENDLESS), "--json")
    (row,) = told.json
    assert (told.status, row["length"], row["passed"]) == (2, 2, False)
    assert "round bridge does without it" in row["missed"]
    assert "whether bridge is needed" in row["error"] and "can get stuck" in row["error"]


def test_mechanics_keeps_what_was_decided(write):
    told = run("mechanics", write("a.txt", "level"), "--rules", write("game.py", ENDLESS), "--json")
    assert [[*row.values()] for row in told.json] == [
        ["bridge", 1, 1, None, None, None],
        ["ferry", 0, 0, 2, "1", False],
        ["gate", 1, 1, 4, "1", False],
    ]
    assert told.status == 2 and "needs bridge" in told.err and "--max-states" in told.err


def test_edits_says_when_the_level_needs_the_mechanic_already(write):
    def said(maze):
        return run("edits", write("maze.txt", maze), "-k", 1, "--needs", "permeable").out

    assert "needs permeable already" in said("SPG\n000\n000\n")
    assert "already" not in said("SPG\n---\n000\n")
