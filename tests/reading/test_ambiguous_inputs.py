"""What is only possible is asked about: the marks of a maze, and the kind of a file."""

import json
import random
from itertools import product

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, run
from tests.samples import SILENT

PUZZLESCRIPT = """title Push

OBJECTS

Wall
brown

LEGEND

# = Wall
@ = Crate and Target

RULES

[ > Player | Crate ] -> [ > Player | > Crate ]

LEVELS

######
#@P*.#
######
"""


@pytest.mark.parametrize(
    ("name", "ends", "legend", "length"),
    [
        ("open-room.txt", {}, "1=wall", 6),
        ("dash-walls.txt", {}, "-=wall", 8),
        ("dot-walls.txt", {}, ".=wall", 8),
        ("pacman.lay", {"start": "2,4", "goal": "2,2"}, "P=floor", 2),
        ("wall-path-letters.txt", {}, "P=floor", 6),
    ],
)
def test_a_mark_in_doubt_is_asked_about(name, ends, legend, length):
    with pytest.raises(toolkit.InputError, match=f"`legend='{legend}'`"):
        toolkit.load(SILENT / name, **ends)
    assert answer(toolkit.load(SILENT / name, legend=legend, **ends))[0] == length


def test_p_is_floor_under_an_end_and_permeable_under_a_budget():
    pacman = toolkit.load(SILENT / "pacman.lay", start="2,3", goal="2,2")
    assert answer(pacman) == (1, 1) and pacman.assumptions()["floor"] == "P"
    lengths = [
        answer(toolkit.load(SILENT / "pacman.lay", start="2,4", goal="2,2", budget=budget))[0]
        for budget in (0, 1)
    ]
    assert lengths == [6, 2]


def test_a_line_of_figures_is_the_size_only_if_it_is_right():
    assert answer(toolkit.load(SILENT / "first-row.txt", start="1,1", goal="-1,-1"))[0] == 5
    for size in ("3 5", "5 3", "3\n5", "1 3 5", "17"):
        assert answer(load_text(f"{size}\n#####\n#S.G#\n#####")) == (2, 1)
    with pytest.raises(toolkit.InputError, match="line 1: this line is neither a row nor the size"):
        load_text("4 5\n#####\n#S.G#\n#####")


def random_room(draw, is_bordered):
    """Return which cells are walls, and the two ends. An open room has a square of floor."""
    height, width = draw.randint(4, 7), draw.randint(4, 8)
    cells = [*product(range(height), range(width))]
    inner = [(y, x) for y, x in cells if 0 < y < height - 1 and 0 < x < width - 1]
    share = draw.choice([0.1, 0.3, 0.5])
    walls = {cell for cell in draw.choice([cells, inner]) if draw.random() < share}
    square = set()
    if is_bordered:
        walls |= {*cells} - {*inner}
    else:
        y, x = draw.randrange(height - 1), draw.randrange(width - 1)
        square = {*product((y, y + 1), (x, x + 1))}
    ends = draw.sample(
        [cell for cell in (inner if is_bordered else cells) if cell not in square], 2
    )
    return height, width, walls - square - {*ends}, ends


MARKS = "01XOox*+%@=~WwePpg#.- "


@settings(max_examples=600)
@given(st.permutations(MARKS), st.booleans(), st.integers(0, 2**32))
def test_any_two_marks_give_the_right_answer_or_a_question(marks, is_bordered, seed):
    wall, floor = marks[:2]
    # Against these, the manual gives the marks their meaning.
    is_contest_zero = floor == "0" and wall in ".-Pp"
    if wall == " " or floor == "#" or is_contest_zero or (floor in "Pp" and wall in "#0Pp"):
        return
    height, width, walls, (start, goal) = random_room(random.Random(seed), is_bordered)
    drawn = dict.fromkeys(walls, wall) | {start: "S", goal: "G"}
    text = "\n".join("".join(drawn.get((y, x), floor) for x in range(width)) for y in range(height))
    if (wall in ".-" and floor != " " and floor not in ".-") or text.count(wall) < 2:
        return  # a usual floor, or a single mark, is no wall
    room = nx.grid_2d_graph(height, width)
    room.remove_nodes_from(walls)
    try:
        found = answer(load_text(text))[0]
    except toolkit.InputError:
        return
    assert found == nx.shortest_path_length(room, start).get(goal), text


@pytest.mark.parametrize(
    ("name", "offered", "not_offered"),
    [
        ("nodes-then-edges.txt", ["'3', '0 0 0'", "--kind graph"], "--layout"),
        ("rush-numbers.csv", ["--kind blocks", "--kind maze"], "tile id"),
        ("titled-letters.txt", ["'Level: one'", "--kind sokoban", "--legend"], "graph"),
        ("cut-headers.csv", ["--kind graph", "--kind org"], "maze"),
    ],
)
def test_one_message_for_a_file_that_no_kind_is_sure_of(name, offered, not_offered):
    outcome = run("solve", SILENT / name)
    assert outcome.is_refusal("not clear which kind", "--rules", *offered)
    assert not_offered not in outcome.err.split(name)[1]


def test_puzzlescript_is_neither_a_maze_nor_sokoban(write):
    outcome = run("solve", write("game.txt", PUZZLESCRIPT))
    assert outcome.is_refusal("not clear which kind", "'title Push'", "--rules")


def test_nodes_and_then_edges_are_not_offered_as_lists():
    outcome = run("solve", SILENT / "nodes-then-edges.txt", "--kind", "graph")
    assert outcome.is_refusal("line 5") and "--layout" not in outcome.err


@pytest.mark.parametrize(
    ("name", "legend", "expected"),
    [
        ("range.tmx", "1-4=floor", 4),
        ("override.tmx", "*=floor", 2),
        ("enum.tmx", "*=floor", "the enum 'collision'"),
        ("class.tmx", "*=floor", "the class 'Rock' in game.tiled-project"),
        ("class.tmx", "*=floor,2=wall", 4),
        ("oversize.tmx", "*=floor", "larger than a cell"),
        ("oversize.tmx", "*=floor,5=wall", 2),
    ],
)
def test_tiled(name, legend, expected):
    outcome = run("solve", SILENT / "tiled" / name, "--legend", legend, "--json")
    if isinstance(expected, str):
        assert outcome.is_refusal(expected)
    else:
        assert outcome.json["length"] == expected


def test_a_tiled_project_is_read_through_nested_classes_or_named(write):
    order = (
        "solve",
        write("a.tmx", (SILENT / "tiled" / "class.tmx").read_text()),
        "--legend",
        "*=floor",
    )
    rock = {"name": "Rock", "members": [{"name": "body", "propertyType": "Body", "value": {}}]}
    body = {"name": "Body", "members": [{"name": "solid", "value": True}]}
    write("a.tiled-project", json.dumps({"propertyTypes": [rock, body]}))
    assert run(*order).is_refusal("the class 'Rock' in a.tiled-project")
    write("a.tiled-project", "<<<<<<< HEAD")
    assert run(*order).is_refusal("a.tiled-project: this is not a sound Tiled project")
