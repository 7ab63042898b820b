"""How a level for own rules is found in its file, and what is said of mistakes in the rules."""

import pytest

import toolkit
from tests.conftest import run
from tests.samples import ROOT
from toolkit.model.level_text import LevelText

RULES = """import toolkit

def problem(text):
    rows = [row for row in text.splitlines() if row.startswith("##") or row[:1] + row[-1:] == "##"]
    at = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    def moves(cell):
        for label, (y, x) in zip("NSWE", ((-1, 0), (1, 0), (0, -1), (0, 1))):
            if at.get(there := (cell[0] + y, cell[1] + x), "#") != "#":
                yield label, there
    is_goal = lambda cell: at[cell] == "X"
    return toolkit.explore((1, 1), moves, is_goal)
"""
LEVEL = "######\n#@.#X#\n#....#\n######\n"


def edits(write, level, rules=RULES, *options):
    return run("edits", write("l.txt", level), "--rules", write("g.py", rules), *options, "--json")


@pytest.mark.parametrize(
    "level", [f"Moat...\n{LEVEL}", f"v1/L#2\n{LEVEL}", f"{LEVEL}v1.2.3\n", LEVEL.replace(".", " ")]
)
def test_titles_and_spaces_change_no_edit(write, level):
    assert edits(write, level).json == edits(write, LEVEL).json != []


def test_an_unknown_floor_is_asked_about(write):
    level = LEVEL.replace(".", "_")
    assert "which character is the floor" in edits(write, level).err
    assert edits(write, level, RULES, "--legend", "_=floor").json == edits(write, LEVEL).json


def test_edits_that_meet_a_bug_are_counted(write):
    told = edits(
        write,
        LEVEL,
        RULES.replace("yield label, there", "yield label, there != (1, 3) and there or bug"),
    ).err
    assert "edits that gave an error. g.py, line 9, in moves: NameError" in told


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("moves, is_goal)", "is_goal, moves)", "The order is"),
        ("moves, is_goal)", "moves, (1, 4))", "Give a function"),
        ("def moves(cell)", "def moves(cell, level)", "one argument"),
        ("yield label, there", "yield label, there, 'swim'", "the cost 'swim'"),
        ("yield label, there", "yield label, [*there]", "not hashable"),
    ],
)
def test_a_mistake_has_its_file_and_line(write, old, new, cause):
    told = run(
        "solve", write("l.txt", LEVEL), "--rules", write("g.py", RULES.replace(old, new))
    ).err
    assert "g.py, line" in told and cause in told


def test_a_misspelt_need_is_refused_at_once():
    lava = ROOT / "examples" / "lava"
    with pytest.raises(toolkit.InputError, match="fill"):
        toolkit.generate_like(lava / "levels" / "2.txt", rules=lava / "game.py", needs=["fil"])


def test_a_level_of_a_collection_can_be_rearranged(tmp_path):
    order = "generate", "like", ROOT / "examples" / "crates.xsb", "--level", 1, "--length", "4..40"
    assert 4 <= run(*order, "--count", 1, "-o", tmp_path / "more", "--json").json[0]["length"] <= 40


def test_a_row_beside_a_wall_is_no_title():
    for rows in (["S...G", "#####", "....."], [".....", "#####", "S.k.G"]):
        assert LevelText.found_in("level", "\n".join(rows), "#", ".").rows == rows
