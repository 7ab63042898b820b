"""A user's own rules, through every command."""

import json
import shutil
from pathlib import Path

import pytest

import toolkit
from tests.conftest import answer, run
from tests.samples import CASES, ROOT
from toolkit.pictures.rendering.scene import piece_colour

LAVA, LEVELS = CASES / "rules" / "lava.py", CASES / "rules" / "levels"
BRIDGE, VAULT, RULES = LEVELS / "bridge.txt", LEVELS / "vault.txt", ("--rules", LAVA)
COUNTING = """import toolkit

def problem():
    def moves(n):
        print("at", n)
        {}
    return toolkit.explore(1, moves, lambda n: n == 4)
"""


def cells(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_a_pack_is_solved_by_several_processes_and_its_code_is_no_level(write):
    shutil.copytree(LEVELS, "pack")
    write("pack/helper.py", "raise SystemExit")
    rows = run("solve", "pack", *RULES, "--jobs", 2, "--json").json
    assert cells(rows, "length", "path_count") == [(5, "1"), (9, "1")]
    trapping = run("stuck", "pack", *RULES, "--jobs", 2, "--json")
    assert (trapping.status, cells(trapping.json, "stuck_states")) == (1, [(0,), (198,)])


def test_the_cases_mechanics():
    keys = "mechanic", "least", "most", "length_without", "path_count_without", "needed"
    assert cells(run("mechanics", LEVELS, *RULES, "--json").json, *keys) == [
        ("door", 0, 0, 5, "1", False),
        ("fill", 1, 1, 9, "6", False),
        ("push", 2, 2, 9, "6", False),
        *(
            (name, used, used, None, "0", True)
            for name, used in [("door", 1), ("fill", 1), ("push", 2)]
        ),
    ]
    assert "fill can be skipped in 1 of 2 levels" in run("mechanics", LEVELS, *RULES).out


def test_the_cases_hints_edits_and_budgets():
    rows = run("hints", VAULT, *RULES, "--json").json
    assert (len(rows), sum(row["remaining"] is None for row in rows)) == (481, 198)
    for moves, hint in (("ES", (15, ["E", "W"])), ("SSEN", (None, [])), ("", (9, ["S"]))):
        assert cells(
            [run("check", VAULT, moves, "--hint", *RULES, "--json").json], "remaining", "next"
        ) == [hint]
    keys = "edit", "row", "column", "length", "path_count"
    edits = cells(run("edits", BRIDGE, *RULES, "--json").json, *keys)
    assert edits == [("block", 2, 3, 9, "3"), ("block", 2, 5, 9, "6")]
    edits = cells(run("edits", VAULT, *RULES, "--jobs", 2, "--json").json, *keys)
    assert len(edits) == 7 and ("open", 2, 5, 9, "3") in edits
    front = run("tradeoff", BRIDGE, *RULES, "--spend", "push", "--json").json
    assert cells(front, "budget", "length", "path_count") == [(0, 9, "6"), (2, 5, "1")]
    limited = run("paths", BRIDGE, *RULES, "--spend", "push", "--budget", 1, "--json").json
    assert (limited["length"], limited["paths"][0]["spent"]) == (9, 0)
    assert run("solve", BRIDGE, *RULES, "--spend", "puhs").is_refusal("door, fill, push")
    assert run("solve", BRIDGE, *RULES, "--budget", 1).is_refusal("--spend")


@pytest.mark.parametrize("command", ["graph-stats", "paths", "chokepoints", "compare", "hints"])
def test_rules_that_need_no_level_keep_standard_output_clean(command, write):
    file = write(
        "count.py", COUNTING.format('yield from [("add", n + 1), ("double", n * 2)][: 9 - n]')
    )
    assert run(command, "--rules", file, "--json").json
    assert run("check", "add double", "--rules", file).status == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("yield 'a', n + missing", ["bad.py, line 6, in moves", "NameError"]),
        ("yield n + 1", ["bad.py, line 6", "(label, next_state)"]),
        ("yield n + 1, 1, 1, 1, 1", ["bad.py, line 6", "(label, next_state)"]),
        ("yield 'a', n + 1, 'push'", ["the cost 'push'", "after its cost"]),
        ("return", ["bad.py, line 4", "gave None"]),
        ("yield (", ["bad.py, line 6", "never closed"]),
        ("raise SystemExit(0)", ["bad.py, line 6", "SystemExit"]),
    ],
)
def test_a_mistake_is_reported_in_the_user_s_own_file(line, words, write):
    code = COUNTING.format(line).replace('print("at", n)', "pass")
    assert run("solve", "--rules", write("bad.py", code)).is_refusal(*words)


@pytest.mark.parametrize("move", [lambda y, x: (y, x + 1), lambda y, x: ((y, x + 1), 1)])
def test_a_move_with_no_label_is_shown_the_form(move):
    with pytest.raises(toolkit.InputError, match=r"Yield \(label, next_state\)"):
        answer(toolkit.explore((0, 0), lambda at: [move(*at)], (0, 3).__eq__))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_level_that_breaks_the_rules_costs_only_its_row(jobs, write):
    write("pack/a.txt", "###\n#G#\n###"), write("pack/b.txt", BRIDGE.read_text())
    outcome = run("solve", "pack", *RULES, "--jobs", jobs, "--json")
    assert outcome.status == 2 and outcome.json[1]["length"] == 5
    assert "lava.py, line" in outcome.json[0]["error"] and "toolkit" not in outcome.json[0]["error"]


def test_only_the_option_runs_code(write):
    code = write("game.py", "open('ran', 'w')")
    assert run("solve", code).is_refusal("--rules")
    assert run("solve", "--manifest", write("m.csv", f"problem,rules\n{BRIDGE},{code}")).is_refusal(
        "code"
    )
    assert run("solve", write("l.toml", f'kind = "maze"\nmap = "SG"\nrules = "{code}"')).is_refusal(
        "rules"
    )
    for command in (
        ["solve", LEVELS],
        ["mechanics", LEVELS],
        ["generate", "like", BRIDGE, "-o", "x"],
    ):
        assert run(*command, *RULES, "--cluster", "nowhere").is_refusal("--cluster")
    assert not Path("ran").exists()
    assert run(
        "hints", BRIDGE, "--rules", shutil.copy(LAVA, "own.py"), "--csv", "own.py"
    ).is_refusal("input")


def test_a_manifest_checks_what_a_level_needs(write):
    file = write("m.csv", f"problem,needs\n{VAULT},fill; door\n{BRIDGE},fill\n")
    outcome = run("solve", "--manifest", file, *RULES, "--json")
    assert (outcome.status, cells(outcome.json, "passed")) == (1, [(True,), (False,)])
    assert "fill is needed, but ESEESEENN does without" in outcome.json[1]["missed"]


def test_edits_take_other_characters_skip_a_title_and_leave_out_what_the_rules_refuse():
    def problem(text):
        rows = text.split("\n")[1:-1]
        if rows[0][0] != "X":
            raise ValueError("the corner is a wall")
        return toolkit.load(rows, legend="X=wall,_=floor")

    level = toolkit.loads("Level no. 1\nXS_\n_XG\n", rules=problem, legend="X=wall,_=floor")
    assert len(toolkit.edits(level)) == 2
    level = toolkit.loads(
        "Level no. 1\n" + BRIDGE.read_text().replace("#", "X").replace(".", "_"),
        rules=lambda text: toolkit.loads(text[12:].replace("X", "#").replace("_", "."), rules=LAVA),
        legend="X=wall,_=floor",
    )
    assert toolkit.edits(level).equals(toolkit.edits(BRIDGE, rules=LAVA))


def test_sokoban_s_edits_are_those_of_writing_each_wall():
    text = (ROOT / "examples" / "crates.xsb").read_text()
    rows = list(toolkit.loads(text, kind="sokoban", level=1).warehouse.rows)
    before, expected = answer(toolkit.loads("\n".join(rows))), {}
    for y, row in enumerate(rows):
        for x, mark in enumerate(row):
            edited = [
                *rows[:y],
                row[:x] + {"#": " ", " ": "#"}.get(mark, mark) + row[x + 1 :],
                *rows[y + 1 :],
            ]
            try:
                after = answer(toolkit.loads("\n".join(edited), kind="sokoban"))
            except toolkit.InputError:
                continue
            expected |= {(y + 1, x + 1): after[1]} if after != before else {}
    table = toolkit.edits(toolkit.loads(text, kind="sokoban", level=1))
    assert (
        expected
        and {(row.row, row.column): row.path_count for row in table.itertuples()} == expected
    )


def test_edits_that_would_take_too_long_are_refused():
    with pytest.raises(toolkit.TooLargeError, match="max_states"):
        toolkit.edits(VAULT, rules=LAVA, max_states=600)


@pytest.mark.parametrize(
    ("text", "name", "options", "needs"),
    [
        (VAULT.read_text(), "vault.txt", RULES, "fill"),
        (
            "My maze\n#######\n#S.a..#\n#.#.#A#\n#..#.G#\n#######\n",
            "maze.txt",
            ("--legend", "a=key x,A=door x"),
            "door x",
        ),
        ("  ####\n###  #\n# $ .#\n# @  #\n#    #\n######\n", "crates.xsb", (), "push"),
    ],
)
def test_levels_like_one_keep_its_ring_and_characters_and_meet_the_order(
    text, name, options, needs, write
):
    order = "--length", "7..10", "--count", 3, "--unique", "--needs", needs
    assert run("generate", "like", write(name, text), *options, *order, "-o", "more").status == 0
    made = [file.read_text() for file in sorted(Path("more").glob("level-*"))]
    assert len({text, *made}) == 4
    for new in made:
        assert sorted(new) == sorted(text)
        lines = list(zip(new.split("\n"), text.split("\n"), strict=True))
        assert (
            all(a[:1] + a[-1:] == b[:1] + b[-1:] for a, b in lines) and lines[-2][0] == lines[-2][1]
        )
    code = options if options == RULES else ()
    rows = run("solve", "more", *code, "--json").json
    assert all(
        row["passed"] and row["path_count"] == "1" and 7 <= row["length"] <= 10 for row in rows
    )
    found = run("mechanics", "more", *code, "--json").json
    assert [row["needed"] for row in found if row["mechanic"] == needs] == [True] * 3
    run("generate", "like", name, *options, *order, "--jobs", 2, "-o", "again")
    assert [file.read_text() for file in sorted(Path("again").glob("level-*"))] == made


def test_what_cannot_be_made_is_refused(write):
    small = write("small.txt", "#####\n#S.G#\n#####\n")
    assert run("generate", "like", small, "--length", 9, "-o", "a").is_refusal(
        "no level of length 9"
    )
    assert run("generate", "like", "klotski", "-o", "a").is_refusal("flat maze")


def test_the_views_of_a_level(write):
    level = toolkit.load(ROOT / "examples/lava/levels/2.txt", rules=ROOT / "examples/lava/game.py")
    start, boards, route = (
        toolkit.draw(level, view=view).svg for view in ("start", "boards", "map")
    )
    assert "$ crate" in start and "length" not in start and start.count(">@<") == 1
    assert boards.count(">@<") == 10 and route.count(">@<") == 1 and "SEEEEEESS" in route
    maze = ROOT / "examples" / "dungeon.toml"
    assert "every path" not in toolkit.draw(maze, view="start").svg
    assert toolkit.draw(maze, view="boards").svg.count(">@<") == 19
    assert run("draw", "klotski", "--view", "map", "-o", "a.svg").is_refusal("place")
    assert run("draw", maze, "--view", "side", "-o", "a.svg").is_refusal("start, boards or map")


def test_each_character_has_a_colour_of_its_own():
    marks = "@$~kD08HPXhpxRrGg"
    key = toolkit.explore(0, lambda _: [], bool, look=lambda _: [marks]).look(0).rows[0]
    assert len({piece_colour(square.colour) for square in key}) == len(marks)


@pytest.mark.parametrize("place", [None, lambda at: at])
def test_a_notebook_s_cell_stays_small(place):
    def look(at):
        return [["@" if (y, x) == at else ".~"[(y + x) % 2] for x in range(60)] for y in range(60)]

    def moves(at):
        return [("S", (min(at[0] + 1, 59), at[1])), ("E", (at[0], min(at[1] + 1, 59)))]

    problem = toolkit.explore((0, 0), moves, (59, 59).__eq__, look=look, place=place)
    html = problem._repr_html_()
    assert len(json.dumps(html)) < 2_000_000 and html.startswith(("<svg", "<img"))
