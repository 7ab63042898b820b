"""How a level for own rules is found in its file, and what is said of mistakes in the rules."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import toolkit
from tests.conftest import run
from tests.samples import FAULTS, ROOT, SILENT
from toolkit.reading.level_text import find_level
from toolkit.reading.source import Source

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
    "level",
    [f"Moat...\n{LEVEL}", f"v1/L#12\n{LEVEL}", f"{LEVEL}v1.2.13\n", LEVEL.replace(".", " ")],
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
        assert found_in("\n".join(rows)).rows == rows


def found_in(text):
    return find_level(Source.of("level", text), "#", ".")


@pytest.mark.parametrize("row", ["S.abc.", "Sabcde", "the ke", "#.#", "key."])
def test_a_line_as_wide_as_the_rows_or_of_their_marks_is_a_row(row):
    rows = ["#.key#", "#....#"]
    assert found_in("\n".join(["Level one", row, *rows])).rows == [row, *rows]
    assert found_in("\n".join([*rows, row, "By someone"])).rows == [*rows, row]


def test_a_wordy_first_row_shifts_no_edit():
    rows = run("edits", FAULTS / "wordy-row.txt", "--rules", FAULTS / "walker.py", "--json").json
    assert [(row["edit"], row["row"]) for row in rows] == [("open", 2)] * 6


def test_a_maze_s_wordy_first_row_is_not_dropped(write):
    assert run("solve", write("m.txt", "..abcd\nS####G\n......")).is_refusal(
        "line 1", "'a'", "title"
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_written_level_keeps_its_title_encoding_and_line_ends(write, encoding):
    text = "Zoë's level\r\n######\r\n#@...#\r\n#...X#\n######\r\n"
    found = edits(write, text.encode(encoding), RULES, "--make-unique", "--write", "new.txt").json
    lines = text.splitlines(keepends=True)
    for edit in found:
        line, column = lines[edit["row"]], edit["column"]
        lines[edit["row"]] = line[: column - 1] + "#" + line[column:]
    assert found and Path("new.txt").read_bytes() == "".join(lines).encode(encoding)


def test_rules_that_remember_are_refused():
    outcome = run("solve", "--rules", FAULTS / "remembering.py")
    assert outcome.is_refusal("remembering.py, line", "answers differently", "in the state")


@pytest.mark.parametrize("question", [toolkit.shortest_paths, toolkit.stuck, toolkit.hints])
@pytest.mark.parametrize("spend", [{}, {"spend": "toss", "budget": 50}])
def test_rules_that_draw_at_random_are_refused(question, spend):
    dice = random.Random(1)

    def moves(at):
        return [("toss", min(20, at + dice.randint(1, 3)), 1, "toss")] if at < 20 else []

    with pytest.raises(toolkit.InputError, match="answers differently"):
        question(toolkit.explore(0, moves, (20).__eq__), **spend)


def test_moves_may_come_in_any_order():
    dice = random.Random(1)
    problem = toolkit.explore(0, lambda n: dice.sample([("a", n + 1), ("b", n + 2)], 2), (9).__eq__)
    assert toolkit.shortest_paths(problem).count == 5


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_the_rules_print_stays_out_of_the_result(write, jobs):
    noisy = RULES.replace("import toolkit", "import pprint, sys, toolkit\nprint('loaded')").replace(
        "def moves(cell):", "def moves(cell):\n        pprint.pprint(cell); sys.stdout.write('!')"
    )
    quiet = edits(write, LEVEL).json
    order = ["edits", "l.txt", "--rules", write("noisy.py", noisy), "--json", "--jobs", str(jobs)]
    ended = subprocess.run(
        [sys.executable, "-m", "toolkit", *order], capture_output=True, text=True
    )
    assert json.loads(ended.stdout) == quiet
    assert "loaded" in ended.stderr and "(1, 1)" in ended.stderr


def test_a_level_is_a_rectangle(write):
    short = {"rules": SILENT / "field.py", "legend": "space=floor"}
    padded = toolkit.edits(write("padded.txt", "S  \n#  \nG #\n"), **short)
    assert len(padded) == 4 and toolkit.edits(SILENT / "short-lines.txt", **short).equals(padded)
    level = toolkit.load(write("a.txt", b"S\r\n#\r\nG #\r\n"), **short).origin.level_text
    assert level.save({(0, 2): "#"}, "b.txt") == b"S #\r\n#\r\nG #\r\n"


def test_a_floor_or_a_wall_that_the_level_lacks_is_asked_about():
    order = "edits", SILENT / "letter-walls.txt", "--rules", SILENT / "letter_walls.py", "--legend"
    assert run(*order, "w=wall,.=floor").is_refusal("no '.'", "a space", "space=floor")
    assert run(*order, "space=floor").is_refusal("no '#'", "w=wall")
    assert len(run(*order, "w=wall,space=floor", "--json").json) == 7
    short = "edits", SILENT / "short-lines.txt", "--rules", SILENT / "field.py"
    assert run(*short).is_refusal("space=floor")


def test_levels_like_one_with_no_outer_wall():
    given = {"rules": SILENT / "field.py", "legend": "space=floor"}
    for level in toolkit.generate_like(SILENT / "short-lines.txt", count=3, **given):
        assert sorted("".join(level.text.split())) == [*"##GS"]
        assert toolkit.shortest_paths(toolkit.loads(level.text, **given)).length == 4
