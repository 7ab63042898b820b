import json
import re
from itertools import combinations
from math import inf
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import toolkit
from tests import brute, strategies
from tests.conftest import answer, public, run
from tests.reading.maze.test_editor_files import IDS, layer, picture, tmx
from tests.samples import CASES, FAULTS, ROOT, snake
from toolkit.analysis import edit_outcomes, replacement_paths


def as_dict(table):
    table = table.astype(object).where(table.notna(), None)
    return {row[:-2]: row[-2:] for row in table.itertuples(index=False, name=None)}


def changed(before, after):
    """With lengths as a DataFrame has them."""
    return {
        edit: (length and float(length), count)
        for edit, (length, count) in after.items()
        if (length, count) != before
    }


def each_edit(maze):
    for cell, mark in maze.cells.items():
        at = tuple(each + 1 for each in cell)
        if mark in ".P":
            yield ("block", *at), maze.with_cells({at: "#"})
        if mark in "#P":
            yield ("open", *at), maze.with_cells({at: "."})


@pytest.fixture(autouse=True)
def shared_graphs_even_for_few_edits(monkeypatch):
    monkeypatch.setattr(replacement_paths, "MAX_SOLVED_SEPARATELY", 1)


@settings(max_examples=250)
@given(brute.mazes)
def test_a_maze_s_edits_are_those_of_solving_each_anew(maze):
    table = toolkit.edits(maze.load())
    outcomes = {edit: brute.outcome(after) for edit, after in each_edit(maze)}
    assert as_dict(table) == changed(brute.outcome(maze), outcomes)
    harm = [(-inf if at is None else -at, count) for at, count in as_dict(table).values()]
    assert harm == sorted(harm, reverse=not brute.outcome(maze)[1])


@given(strategies.levels(6, 7, "......###P", extras=["G"]), st.booleans())
def test_larger_mazes_and_diagonals(level, diagonal):
    maze = brute.Maze(level[0], level[1], 0, "")

    def load(each):
        text = each.level[0]
        return toolkit.loads(text, budget=level[1], diagonal=diagonal and "\n\n" not in text)

    outcomes = {edit: answer(load(after)) for edit, after in each_edit(maze)}
    assert as_dict(toolkit.edits(load(maze))) == changed(answer(load(maze)), outcomes)


@settings(max_examples=200)
@given(brute.roads())
def test_a_graph_s_closures_are_those_of_solving_each_anew(roads):
    def without(is_closed):
        return brute.outcome(
            roads.but(rows=[row for row in roads.rows if not is_closed({*row[:2]})])
        )

    before, problem = brute.outcome(roads), roads.load()
    links = {ends: without(ends.__eq__) for ends in map(frozenset, combinations("abcdef", 2))}
    found = as_dict(toolkit.edits(problem))
    assert {frozenset(key[1:]): found[key] for key in found} == changed(before, links)
    nodes = {("close", n): without({n}.issubset) for n in set("bcdf") - {*roads.goals}}
    assert as_dict(toolkit.edits(problem, nodes=True)) == changed(before, nodes)


def test_the_cases():
    rows = run("edits", ROOT / "examples" / "courtyards.txt", "-k", 2, "--json").json
    found = {(r["edit"], r["row"], r["column"]): (r["length"], r["path_count"]) for r in rows}
    assert [sum(key[0] == each for key in found) for each in ("block", "open")] == [206, 49]
    assert found["block", 16, 29] == (52, "100359000")
    assert found["open", 15, 30] == (48, "69901800")


def test_public_london():
    table = toolkit.edits(toolkit.load(public("graphs/london.connections.csv"), start=1, goal=247))
    assert len(table) == 18
    assert [({*ends[1:]}, after) for ends, after in as_dict(table[:2]).items()] == [
        ({"17", "110"}, (45, 2)),
        ({"99", "236"}, (43, 2)),
    ]


def test_a_corridor_is_not_solved_once_for_each_cell(monkeypatch):
    monkeypatch.setattr(edit_outcomes, "shortest_paths", None)
    table = toolkit.edits(toolkit.loads(snake(9, 40)))
    assert table["path_count"].tolist().count(0) == 9 * 41 - 3


@settings(max_examples=200)
@given(brute.mazes)
def test_blocks_leave_one_path_and_none_is_needless(maze):
    def after(blocks):
        return brute.outcome(maze.with_cells(dict.fromkeys(blocks, "#")))

    unique, table = (brute.outcome(maze)[0], 1), toolkit.make_unique(maze.load())
    if table is not None:
        blocks = set(brute.places_of(table))
        assert after(blocks) == unique
        assert all(after(blocks - {each}) != unique for each in blocks)
    else:
        floor = {edit[1:] for edit, _ in each_edit(maze) if edit[0] == "block"}
        alone = (after(floor - path.places) for path in brute.paths(maze, 0))
        assert "_" in maze.level[0] or unique not in alone


def test_where_no_blocks_can_nothing_is_written(write):
    room = "S" + "." * 29 + "#\n" + ("." * 30 + "#\n") * 28 + "." * 30 + "G\n" + "#" * 29 + "G#\n"
    for text in ("GSG", room):
        outcome = run("edits", write("m.txt", text), "--make-unique", "--write", "out.txt")
        assert (outcome.status, outcome.err[:13]) == (1, "No blocks can")
        assert not Path("out.txt").exists()


ENDS = ["--from", "1,1", "--to", "3,3"]
ROOM = [3, 0, 0, 0, 0, 0, 0, 0, 4]
FORMS = {
    "plain.txt": ("My room\r\n\r\n  S..\r\n  ...\r\n  ..G\r\n", []),
    "contest.txt": ("S--\n---\n\n---\n--G\n", []),
    "spaces.txt": ("#####\n#S  #\n#   #\n#  G#\n#####\n", []),
    "gaps.txt": ("S . .\n. . .\n. . G\n", []),
    "sheet.csv": ("S;;\n;.;\n;;G\n", []),
    "own.txt": ("Sooo\noooX\nooGX\n", ["--legend", "X=wall,o=floor"]),
    "level.toml": (
        '# Mine\nkind = "maze"\nmap = """\nS..\n...\n.$G\n"""\n[legend]\n"$" = "coin"\n',
        [],
    ),
    "line.toml": ('kind = "maze"\nmap = "S..\\n...\\n..G"\n', []),
    "digits.txt": ("111\n111\n111\n", ["--cell-costs", *ENDS]),
    "costs.csv": ("1.5, 1.5, 1.5\n1.5, 1.5, 1.5\n1.5, 1.5, 1.5\n", ["--cell-costs", *ENDS]),
    "tiled.csv": ("3,-1,-1\n-1,-1,-1\n-1,-1,4\n", ["--legend", f"-1=floor,{IDS}"]),
    "level.tmx": (tmx(layer(ROOM)), ["--legend", IDS]),
    "level.tmj": (
        json.dumps({"tilewidth": 8, "layers": [{"width": 3, "height": 3, "data": ROOM}]}),
        ["--legend", IDS],
    ),
    "arena.map": (
        "type octile\nheight 3\nwidth 4\nmap\n....\n....\n....\n",
        ["--from", "1,1", "--to", "2,4"],
    ),
    "mouse.txt": ("o---o---o\n|     G |\no   o   o\n| S     |\no---o---o\n", []),
}


@pytest.mark.parametrize("name", FORMS)
def test_the_level_is_written_in_the_form_that_it_came_in(write, name):
    text, options = FORMS[name]
    before = run("solve", write(name, text), "--json", *options).json
    outcome = run("edits", name, "--make-unique", "--write", f"new-{name}", "--json", *options)
    assert outcome.status == 0, outcome.err
    after = run("solve", f"new-{name}", "--json", *options).json
    assert (after["length"], after["path_count"]) == (before["length"], "1")
    if name in ("plain.txt", "contest.txt", "spaces.txt", "gaps.txt", "own.txt", "level.toml"):
        differences = zip(text, Path(f"new-{name}").read_bytes().decode(), strict=True)
        assert sum(old != new for old, new in differences) == len(outcome.json) > 0


@pytest.mark.parametrize("ending", ["png", "gif", "bmp"])
def test_a_picture_is_written_as_a_picture(write, ending):
    file, legend = picture(f"m.{ending}", 5, ["g..", "...", "..r"]), "lime=start,red=goal"
    toolkit.make_unique(toolkit.load(file, legend=legend), write=f"new.{ending}")
    assert answer(toolkit.load(f"new.{ending}", legend=legend)) == (4, 1)
    assert run("edits", file, "--legend", legend, "--make-unique", "--write", "a.txt").is_refusal(
        ending
    )


def test_what_cannot_be_asked(write):
    roads, room = (
        [ROOT / "examples" / "roads.csv", "--from", "Harbour", "--to", "Castle"],
        write("m.txt", "S.\n.G"),
    )
    assert run("edits", "8-puzzle", "--nodes").is_refusal("--nodes", "graph")
    assert run("edits", room, "--nodes").is_refusal("--nodes", "graph")
    assert run("edits", room, "--write", "new.txt").is_refusal("--make-unique")
    assert run("edits", room, "--make-unique", "--write", room).is_refusal("input")
    assert run("edits", *roads, "--make-unique", "--write", "new.csv").is_refusal("only a level")


def test_draw_shades_the_edits(write):
    assert run("draw", write("m.txt", "S#G\n..."), "--edits", "-o", "m.svg").status == 0
    assert all(words in Path("m.svg").read_text() for words in ("leaves no path", "shortens"))


@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(0, 3)), max_size=24),
    st.sampled_from([1, 2]),
)
def test_rules_alone_have_edits_that_close_a_place(arcs, states_to_a_place):
    def problem(closed=None):
        def moves(state):
            for label, (tail, head, cost) in enumerate(arcs):
                if tail == state and (head // states_to_a_place != closed or head == 7):
                    yield label, head, cost

        return toolkit.explore(0, moves, (7).__eq__, place=lambda at: at // states_to_a_place)

    after = {("close", place): answer(problem(place)) for place in range(8)}
    assert as_dict(toolkit.edits(problem())) == changed(answer(problem()), after)


def test_a_puzzle_and_a_chart_have_them_too():
    table = toolkit.edits(toolkit.load("8-puzzle", start="123/4.6/758"))
    assert table["state"].tolist() == ["123/456/7.8"] and table["length"][0] > 2
    rows = run("edits", CASES / "orgs" / "small.csv", "--from", "a", "--to", "c", "--json").json
    assert {(row["state"], row["length"]) for row in rows} == {("vp", None), ("ceo", None)}


def own_rules(arcs, closed=None):
    def moves(state):
        for label, (tail, head, cost, toll) in enumerate(arcs):
            if tail == state and head != closed:
                yield label, head, cost, {"toll": toll}

    return toolkit.explore(0, moves, (5).__eq__)


def by_trying_every_path(arcs, budget, closed=None):
    def lengths(path, spent, length):
        if path[-1] == 5:
            yield length
            return
        for tail, head, cost, toll in arcs:
            if tail == path[-1] and head not in (*path, closed) and spent + toll <= budget:
                yield from lengths([*path, head], spent + toll, length + cost)

    found = list(lengths([0], 0, 0))
    return (min(found), found.count(min(found))) if found else (None, 0)


nodes, small = st.integers(0, 5), st.sampled_from([0, 0, 1, 2])
tolled_arcs = st.lists(st.tuples(nodes, nodes, small, small), min_size=6, max_size=16).map(
    lambda arcs: [(0, 5, 9, 1), *arcs]
)


@settings(max_examples=200)
@given(tolled_arcs, st.integers(0, 6))
def test_edits_of_own_rules_under_a_budget_are_those_of_solving_each_anew(arcs, budget):
    after = {("close", at): by_trying_every_path(arcs, budget, at) for at in range(1, 5)}
    table = toolkit.edits(own_rules(arcs), spend="toll", budget=budget)
    assert as_dict(table) == changed(by_trying_every_path(arcs, budget), after)


@given(tolled_arcs)
def test_a_tradeoff_ends_though_moves_are_free_and_spend(arcs):
    expected = {}
    for budget in range(12):
        expected.setdefault(by_trying_every_path(arcs, budget), budget)
    table = toolkit.tradeoff(own_rules(arcs), spend="toll", max_states=2000)
    table = table[["budget", "length", "path_count"]]
    assert as_dict(table) == {(budget,): after for after, budget in expected.items()}


@given(strategies.levels(3, 4, "....,,,##PP", extras=["G"]), st.integers(0, 3), st.booleans())
def test_edits_of_a_maze_with_free_cells_are_those_of_solving_each_anew(level, most, spends):
    assume("\n\n" not in level[0])
    maze = brute.Maze(level[0], level[1], 0, "")
    options = {"spend": "permeable", "budget": most} if spends else {"budget": level[1]}

    def load(each):
        return toolkit.loads(each.level[0], legend={",": "cost 0"}, kind="maze", **options)

    outcomes = {edit: answer(load(after)) for edit, after in each_edit(maze)}
    assert as_dict(toolkit.edits(load(maze))) == changed(answer(load(maze)), outcomes)


def test_a_free_loop_that_spends():
    order = "edits", "--rules", FAULTS / "free_loop.py", "--spend", "toll", "--budget", 5, "--json"
    assert [(row["state"], row["length"], row["path_count"]) for row in run(*order).json] == [
        ("b", 1, "1")
    ]


@pytest.mark.parametrize("limit", [[], ["-k", 10**9]])
def test_a_free_switch(limit):
    order = "tradeoff", "--rules", FAULTS / "free_switch.py", "--spend", "switch", "--json"
    rows = run(*order, "--max-states", 100, *limit).json
    assert [(row["budget"], row["length"], row["path_count"]) for row in rows] == [
        (0, None, "0"),
        (1, 2, "3"),
        (3, 2, "4"),
    ]


@pytest.mark.parametrize(("row", "fatal"), [("#@ $.#", 3), ("#@$ .#", 4)])
def test_a_wall_that_cuts_off_a_crate_or_a_goal_leaves_no_solution(write, row, fatal):
    found = run("edits", write("a.xsb", f"######\n{row}\n######\n"), "--json").json
    assert [(edit["column"], edit["length"]) for edit in found] == [(fatal, None)]


def test_every_edit_of_a_text_has_an_outcome_or_is_counted():
    outcome = run("edits", FAULTS / "cut-off-crate.xsb")
    assert "block    2       3" in outcome.out
    # Of the 14 walls, only the 4 corners can be opened and leave the player walled in.
    assert sum(map(int, re.findall("Left out: ([0-9]+)", outcome.err))) == 10


def test_no_claim_is_made_of_tiles_that_were_not_tried(write):
    told = run("edits", write("m.txt", "S~G"), "--legend", "~=cost 3").out
    assert "Not tried: game tiles" in told and "No single edit" not in told
    assert "No single edit" in run("edits", write("m.txt", "SG")).out


def test_repairs_come_best_first(write):
    level = write("m.txt", "S#G\n.#.\n.#.")
    assert "Best repair first" in run("edits", level).out
    assert [row["length"] for row in run("edits", level, "--json").json] == [2, 4, 6]


SOKOBAN = "#####\n#@  #\n# $ #\n#  .#\n#   #\n#####\n"
SLC = "".join(f"  <L>{row}</L>\n" for row in SOKOBAN.splitlines())
SOKOBAN_FORMS = {
    "titled.xsb": ((FAULTS / "titled.xsb").read_bytes(), []),
    "two.sok": (
        f"One\n{SOKOBAN}\nTwo\n{SOKOBAN.replace(' ', '-')}".encode("utf-16"),
        ["--level", 2],
    ),
    "pack.slc": (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<SokobanLevels><Title>Zoë</Title>'
        f"<LevelCollection><Level>\n{SLC}</Level></LevelCollection></SokobanLevels>".encode(
            "latin-1"
        ),
        [],
    ),
    "own.txt": (SOKOBAN.replace("#", "W").encode(), ["--legend", "W=wall,$=crate"]),
    "level.toml": (f'kind = "sokoban"\nmap = """\n{SOKOBAN}"""\n'.encode(), []),
}


@pytest.mark.parametrize("name", SOKOBAN_FORMS)
def test_only_the_cells_of_a_sokoban_file_change(write, name):
    old, options = SOKOBAN_FORMS[name]
    order = "edits", write(name, old), "--make-unique", "--write", f"new-{name}", "--json"
    blocks = run(*order, *options).json
    differences = zip(old, Path(f"new-{name}").read_bytes(), strict=True)
    assert sum(before != after for before, after in differences) == len(blocks) > 0
    assert run("solve", f"new-{name}", "--json", *options).json["path_count"] == "1"


def test_a_sokoban_file_that_cannot_be_written_as_it_came_is_refused(write):
    order = "--make-unique", "--write"
    assert run("edits", write("a.xsb", SOKOBAN), *order, "b.slc").is_refusal(".xsb")
    packed = write("a.sok", SOKOBAN.replace("#####", "5#"))
    assert run("edits", packed, *order, "b.sok").is_refusal("run lengths")
    assert not [*Path().glob("b.*")]
