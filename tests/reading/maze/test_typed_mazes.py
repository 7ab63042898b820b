"""Mazes as textbooks, contest sites and generators print them."""

import json
import re
import shlex
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, run, solved
from tests.samples import CASES

FILES = CASES / "typed"


def outcome_of(file, options=""):
    found = run("solve", file, "--json", *shlex.split(options))
    assert found.status < 2, found.err
    return f"{found.json['length']}: {found.json['path_count']}"


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("stars.txt", "", "10: 1"),
        ("crosses.txt", "", "6: 3"),
        ("a-to-b.txt", "", "5: 1"),
        ("ring-of-ones.txt", "", "4: 2"),
        ("gaps.txt", "", "12: 1"),
        ("lines.txt", "", "3: 1"),
        ("lines-open.txt", "", "3: 1"),
        ("box.txt", "", "5: 1"),
        ("ones.txt", "--from 1,1 --to 4,5", "11: 1"),
        ("ones.txt", "--from 1,1 --to -1,-1", "11: 1"),
        ("ones.json", "--from 1,1 --to 1,3", "6: 1"),
        ("trailing-commas.csv", "--from 2,2 --to 2,4", "2: 1"),
        ("no-ring.txt", "--legend 1=wall", "4: 4"),
        ("open-border.txt", "--legend 1=wall", "5: 2"),
        ("zeros.txt", "--legend 0=floor", "4: 6"),
        ("emoji.txt", "--legend 🟩=start,🟥=goal", "2: 2"),
        ("digits.txt", "--from 1,1 --to -1,-1 --cell-costs", "17: 1"),
        ("spaced-sokoban.txt", "--legend +=wall,-=floor,*=player,@=crate,X=goal", "2: 1"),
    ],
)
def test_the_cases(name, options, expected):
    assert outcome_of(FILES / name, options) == expected


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("no-ring.txt", "which mark is the wall"),
        ("open-border.txt", "which mark is the wall"),
        ("ones.txt", "which mark is the wall"),
        ("zeros.txt", "floor or the wall"),
        ("emoji.txt", "which mark is the start"),
        ("ones.json", "a maze or a matrix"),
    ],
)
def test_one_question_is_asked_with_an_option_for_each_answer(name, question):
    asked = run("graph-stats", FILES / name)
    assert asked.is_refusal(question)
    options = re.findall(r"(--[a-z]+ \S+?)(?: or|\.$)", asked.err)
    assert len(options) == 2
    for option in options:
        assert question not in run("graph-stats", FILES / name, *shlex.split(option)).err


def test_a_grid_of_digits_names_its_option(write):
    for text in ((FILES / "digits.txt").read_text(), "1 1 6 3\n1 3 8 1\n2 1 3 6\n"):
        for ends in ([], ["--from", "1,1", "--to", "-1,-1"]):
            assert run("graph-stats", write("a.txt", text), *ends).is_refusal("--cell-costs")


def test_a_reading_is_not_picked_because_it_can_be_solved(write):
    assert outcome_of(write("a.txt", "*****\n*S*o*\n*o*E*\n*****")) == "None: 0"


@pytest.mark.parametrize(
    ("text", "options", "kind"),
    [
        ("0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n", {}, "graph"),
        ("1 1 1 1\n1 0 0 1\n1 0 0 1\n1 1 1 1\n", {}, "maze"),
        ("0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n", {"start": "1,1", "goal": "4,4"}, "maze"),
        ("0 4 5 1\n4 0 9 2\n5 9 0 3\n1 2 3 0\n", {}, "graph"),
        ("1 2\n2 3\n3 1\n", {}, "graph"),
        ("1 2 5\n2 3 1\n3 1 1\n1 4 1\n", {}, "graph"),
        ("S,A,1\nA,G,1\n", {}, "graph"),
        ("a,b,c,d\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", {}, "graph"),
        ("[[1, 2], [2, 3], [3, 4]]", {}, "graph"),
        ("1 2 3\n4 5 6\n7 0 8\n", {}, "tiles"),
        ("..BCCC\n..B..D\nAAB..D\n.....D\n.EE...\n......", {}, "blocks"),
        ("#####\n#@$.#\n#####\n", {}, "sokoban"),
        ("# # # # # #\n# @   $ . #\n# # # # # #\n", {}, "sokoban"),
    ],
)
def test_other_kinds_stay_what_they_are(text, options, kind):
    assert load_text(text, **options).kind == kind


def test_a_table_with_a_row_of_dashes_is_no_maze(write):
    table = "id,from,to,km,lanes\n,,,-,-\n1,1,2,1,3\n"
    assert run("graph-stats", write("a.csv", table)).is_refusal("line 2", "lacks an end")


def test_the_same_in_python():
    rows = [[0, 1, 0], [0, 1, 0], [0, 0, 0]]
    array = np.array(rows)
    for maze in (rows, 1 - array, array.astype(bool), array.astype(float), ["010", "010", "000"]):
        paths = toolkit.shortest_paths(maze, (1, 1), (1, -1))
        assert (paths.length, paths.count) == (6, 1)
    assert toolkit.graph_stats(np.pad(array, 1, constant_values=1))["nodes"].tolist() == [7]


def test_a_maze_with_no_ends_is_described(write):
    row = run("graph-stats", write("a.txt", "#####\n#.#.#\n#.###\n#####"), "--json").json[0]
    assert [row[key] for key in ("nodes", "links", "components", "length")] == [3, 1, 2, None]
    assert run("graph-stats", "a.txt", "--from", "2,2", "--json").json[0]["by_distance"] == [1, 1]
    assert run("solve", "a.txt").is_refusal("no start and no goal", "--from", "--to")


def test_legends_take_ranges(write):
    keys = write("a.txt", "S.b-A\n.#B#G\na####")
    assert outcome_of(keys, "--legend a-z=key,A-Z=door") == "9: 1"
    assert outcome_of(write("b.txt", "Sx-\n-q-\n--G"), "--legend a-z=wall") == "4: 1"
    assert outcome_of(write("c.txt", "S+-\n.|.\n..G"), "--legend +-|=wall") == "4: 1"
    assert run("solve", keys, "--legend", "ab=key,AB=door").is_refusal("a=key a,b=key b")
    assert run("solve", keys, "--legend", "z-a=key").is_refusal("backwards")
    level = toolkit.load(CASES / "levels" / "keys-26.txt", legend="@=start,a-z=key,A-Z=door")
    assert len({tile for tile in level.grid.tiling.tiles if tile.role == "door"}) == 20


def test_the_first_line_and_the_sketch_show_the_user_s_own_marks(write):
    told = run("solve", write("a.txt", "*****\n*A  *\n* *B*\n*****")).out
    assert told.startswith("a.txt  (wall *, from A to B)\n")
    assert told.endswith("  *****\n  *Aoo*\n  * *B*\n  *****\n  o path\n")
    assert "│S│" in run("solve", FILES / "box.txt").out


def test_two_doors_are_never_drawn_alike(write):
    legend = "1=start,2=goal,3=floor,11=key x,12=key y,21=door x,22=door y"
    told = run("solve", write("a.csv", "1,11,12,3\n2,22,21,3\n"), "--legend", legend).out
    assert len(set(re.findall(r"(\S) (?:door|key)", told))) == 4


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", "XXXXX\nXA  X\nX  BX\nXXXXX\n", ""),
        ("a.txt", "0 0 0\n0 0 0\n0 0 1\n1 0 0\n", "--from 1,1 --to 3,2"),
        ("a.json", "[[0, 0, 1],\n [0, 0, 0]]\n", "--from 1,1 --to 2,3"),
        ("a.txt", "+--+--+\n|S    |\n+  +  +\n|    E|\n+--+--+\n", ""),
        ("a.txt", "┌──┬──┐\n│S    │\n│  ╷  │\n│    E│\n└──┴──┘\n", ""),
    ],
)
def test_a_written_maze_keeps_its_characters(write, name, text, options):
    run("edits", write(name, text), "--make-unique", "--write", f"b{name}", *options.split())
    written = Path(f"b{name}").read_text()
    assert written != text and set(written) <= set(text)
    assert outcome_of(f"b{name}", options).endswith(": 1")


def by_networkx(graph, start, goal):
    if not nx.has_path(graph, start, goal):
        return None, 0
    paths = list(nx.all_shortest_paths(graph, start, goal))
    return len(paths[0]) - 1, len(paths)


def answer_or_question(text, **options):
    """The answer, or None for a question, which must be about a maze."""
    try:
        maze = load_text(text, **options)
        assert maze.kind == "maze"
        return answer(maze)
    except toolkit.InputError as question:
        assert re.search("maze|floor|wall|crate|not a cell", str(question)), question
        return None


def as_saved(dice, lines):
    """With or without a title, an indent, and the spaces that end its lines."""
    indent, trim = dice.choice(["", "", "  "]), dice.choice([str, str.rstrip])
    title = dice.choice(["", "", "My first level\n\n"])
    return title + "".join(trim(indent + line) + "\n" for line in lines)


@settings(max_examples=400)
@given(st.randoms(use_true_random=True))
def test_any_marks_give_the_right_answer_or_a_question(dice):
    height, width, has_ring = dice.randint(3, 7), dice.randint(4, 9), dice.random() < 0.7
    cells = {(y, x) for y in range(height) for x in range(width)}
    inner = {(y, x) for y, x in cells if 0 < y < height - 1 and 0 < x < width - 1}
    floor = {cell for cell in (inner if has_ring else cells) if dice.random() < 0.7}
    how = dice.choice(["marks", "marks", "options", "openings"][: 3 + has_ring])
    ends = dice.sample(sorted(inner if has_ring else cells), 2)
    if how == "openings":
        ends = [(0, dice.randint(1, width - 2)), (dice.randint(1, height - 2), width - 1)]
        floor.add((ends[1][0], width - 2))
    elif not has_ring:  # or else its border might be a ring of floor, which no one could tell
        floor -= {(0, 0)} - {*ends}
        floor.add((0, width - 1))
    floor |= {*ends}
    wall, open_cell = dice.choice(
        ["* ", "X ", "# ", "#.", "X.", "10", "01", "Xo", "#o", "█ ", "⬛⬜", "W_", "%-", "0-", "1."]
    )
    marks = {cell: open_cell if cell in floor else wall for cell in cells}
    if how == "marks":
        marks |= dict(zip(ends, dice.choice(["SG", "SE", "SF", "ST", "AB", "se"]), strict=True))
    rows = [[marks[y, x] for x in range(width)] for y in range(height)]
    gap = dice.choice(["", "", " ", ",", ", "] if open_cell != " " else [""])
    text = as_saved(dice, map(gap.join, rows))
    if dice.random() < 0.1:
        text = json.dumps([[int(mark) if mark.isdigit() else mark for mark in row] for row in rows])
    start, goal = ((y + 1, x + 1) for y, x in ends)
    found = answer_or_question(text, **{"start": start, "goal": goal} if how == "options" else {})
    expected = by_networkx(nx.grid_2d_graph(height, width).subgraph(floor), *ends)
    assert found in (expected, None), text
    is_square_of_digits = wall.isdigit() and open_cell.isdigit() and height == width
    squares = ({(y, x), (y + 1, x), (y, x + 1), (y + 1, x + 1)} for y, x in cells)
    is_thick = any(each <= cells - floor for each in squares) or len(inner - floor) > len(inner) / 2
    could_be_a_room = is_thick and wall not in "#█" and open_cell not in ".- "
    if has_ring and len(floor) > 3 and not (is_square_of_digits or could_be_a_room):
        assert found == expected, text


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_thin_walls_of_any_width_give_the_right_answer(dice):
    height, width = dice.randint(2, 5), dice.randint(2, 6)
    tall, wide = dice.choice([2, 2, 3]), dice.randint(2, 6)
    graph = nx.random_spanning_tree(
        grid := nx.grid_2d_graph(height, width), seed=dice.getrandbits(32)
    )
    is_box = dice.random() < 0.4
    graph.add_edges_from(edge for edge in grid.edges if dice.random() < 0.2 and not is_box)
    level, upright = "─│" if is_box else "-|"
    drawing = np.full((height * tall + 1, width * wide + 1), " ")
    for y in range(height + 1):
        for x in range(width + 1):
            if x < width and not graph.has_edge((y - 1, x), (y, x)):
                drawing[y * tall, x * wide + 1 : (x + 1) * wide] = level
            if y < height and not graph.has_edge((y, x - 1), (y, x)):
                drawing[y * tall + 1 : (y + 1) * tall, x * wide] = upright
    ends = dice.sample(sorted(graph), 2)
    if dice.random() < 0.3:
        ends = [(0, 0), (height - 1, width - 1)]
        drawing[1:tall, 0] = drawing[-tall:-1, -1] = " "
    else:
        for (y, x), mark in zip(ends, dice.choice(["SG", "SE", "AB"]), strict=True):
            drawing[y * tall + 1, x * wide + dice.randint(1, wide - 1)] = mark
    around = np.pad(drawing, 1, constant_values=" ")
    for y in range(0, len(drawing), tall):
        for x in range(0, drawing.shape[1], wide):
            near = around[y, x + 1], around[y + 2, x + 1], around[y + 1, x], around[y + 1, x + 2]
            arms = sum(2**at for at, mark in enumerate(near) if mark in (level, upright))
            drawing[y, x] = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"[arms] if is_box else "+"
    text = as_saved(dice, map("".join, drawing))
    assert answer_or_question(text) == by_networkx(graph, *ends), text


@pytest.mark.parametrize(
    "text",
    [
        "maze = [\n [0,1,0,0],\n [0,0,0,1],\n [1,0,0,0],\n]\n",
        "grid = ['.#..', '...#', '#...'];\n",
    ],
)
def test_a_list_that_is_pasted_from_a_program_is_a_maze(write, text):
    assert solved(write("maze.txt", text), "1,1", "3,4") == "5: 2"


def test_letters_in_both_cases_are_offered_as_keys_and_doors(write):
    maze = write("keys.txt", "#########\n#S.a#..G#\n#.###A###\n#.......#\n#########\n")
    assert run("solve", maze).is_refusal("a-z=key,A-Z=door")


def test_a_grid_of_costs_says_that_it_took_zero_for_a_wall(write):
    grid = write("costs.txt", "24134\n32054\n32552\n34465\n")
    assert run("solve", grid).is_refusal("--cell-costs", "0 a wall")
    assert "wall 0" in run("solve", grid, "--cell-costs", "--from", "1,1", "--to", "3,3").out
