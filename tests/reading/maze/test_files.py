import csv
import textwrap
from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, load_text, public, run
from tests.samples import CASES

SAMPLE = (CASES / "mazes" / "sample.txt").read_text()
MOUSE = "o---o---o\n| G     |\no---o   o\n| S     |\no---o---o\n"
MAP = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"

SAVED_WAYS = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "lower case": str.lower,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "extra blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n\n") + "\n\n",
    "an indent": lambda text: textwrap.indent(text, "    "),
    "a title": lambda text: "Level one: the cellar\n\n" + text,
}


@pytest.mark.parametrize("way", SAVED_WAYS)
@pytest.mark.parametrize(
    ("text", "options", "moves"),
    [
        (SAMPLE, {}, "SSDEEDNNWW"),
        ("#####\n#S# #\n#  E#\n#####\n", {}, "SEE"),
        (MOUSE, {}, "ENW"),
        (MAP, {"start": "1,1", "goal": "1,3"}, "S E E N"),
    ],
    ids=["contest", "hashes", "micromouse", "map"],
)
def test_files_as_people_save_them(text, options, moves, way):
    assert str(toolkit.shortest_paths(load_text(SAVED_WAYS[way](text), **options))[0]) == moves


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("S#G\n...", {}),
        ("S # G\n. . .", {}),
        ("S  #  G\n.  .  .", {}),
        ("S,0,G\n-,-,-", {}),
        ("S█G\n…", {}),
        ("S0G ---\n\n000 000", {}),
        ("AXB\nooo", {"legend": "X=wall,o=floor,A=start,B=goal"}),
        ("010\n000", {"legend": {"1": "wall", "0": "floor"}, "start": (1, 1), "goal": "1,3"}),
        (".#.\n...", {"start": "1,1", "goal": "1,1,3"}),
    ],
)
def test_other_ways_to_write_a_maze(text, options):
    assert str(toolkit.shortest_paths(load_text(text, **options))[0]) == "SEEN"


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("S--\n--\n--G", [], ["line 2", "2 cells", "equally long"]),
        (
            "Floor 1\n####\n#S.#\n####\n\nFloor 2\n####\n#G.#\n####",
            ["--kind", "maze"],
            ["line 6", "title"],
        ),
        ("S--\n-X-\n--G", [], ["line 2", "'X'", "column 2", "--legend"]),
        ("S--\n---\n\n--G", [], ["line 4", "slice"]),
        ("---\n--G", [], ["no start", "--from"]),
        ("S--\n-SG", [], ["line 2", "second start"]),
        ("S--\n---", [], ["no goal", "--to"]),
        ("S-- --- --G", [], ["one line"]),
        ("#S #\n    \n# G#", [], ["line 2", "dots"]),
        ("Maze\n---\nS#G\n...", [], ["line 2", "dashes"]),
        ("..BCCC\n..B..D\nRRB..D\n.....D\n.AA...\n......", [], ["car A", "--to"]),
        ("", [], ["empty"]),
        (",,", ["--kind", "maze"], ["no cells"]),
        (b"\x89PNG\r\n\x1a\n\0\0\0", [], ["damaged"]),
        ("S-G", ["-k", "-1"], ["-k", "0 or more"]),
        ("S0G", ["--from", "1,2"], ["1,2", "inside a wall"]),
        ("S-G", ["--to", "2,1"], ["2,1", "outside"]),
        ("S\n\nG", ["--to", "1,1"], ["SLICE,ROW,COLUMN"]),
        ("S\n\nG", ["--diagonal"], ["flat"]),
        ("S-G", ["--directed"], ["--directed does not apply"]),
        (MOUSE.replace("| S     |", "| S  ?  |"), [], ["line 4"]),
        (MAP.replace("...", ".X."), [], ["line 6", "'X'"]),
        (MAP, [], ["--from and --to"]),
        ("Dear reader,\nthis is no maze at all.", [], ["--kind"]),
    ],
)
def test_bad_input_gets_one_message(write, text, options, words):
    assert run("solve", write("bad.txt", text), *options).is_refusal("bad.txt", *words)


def test_terrain_follows_the_format():
    def length(row, start, goal):
        text = f"type octile\nheight 1\nwidth 3\nmap\n{row}"
        return answer(load_text(text, start=(1, start), goal=(1, goal)))[0]

    assert [length(f".{letter}.", 1, 3) for letter in ".GS@OTW"] == [
        2,
        2,
        2,
        None,
        None,
        None,
        None,
    ]
    assert (length("WW.", 1, 3), length("WW.", 3, 1)) == (2, None)


def test_a_micromouse_maze_with_no_marks_runs_from_the_corner_to_the_centre():
    room = "+---+---+---+\n" + "|           |\n+   +   +   +\n" * 2 + "|   .       |\n+---+---+---+"
    assert [str(path) for path in toolkit.shortest_paths(load_text(room))] == ["NE"]


def test_scenarios_are_set_beside_their_published_lengths(write):
    write("small.map", MAP.replace("@", "."))
    rows = (
        "version 1\n0 maps/small.map 3 2 0 0 2 1 2.41421\n0\tmaps/small.map\t3\t2\t0\t0\t2\t0\t3\n"
    )
    outcome = run("solve", write("small.scen", rows), "--json")
    assert [(row["length"], row["passed"]) for row in outcome.json] == [
        (1 + sqrt(2), True),
        (2, False),
    ]
    assert outcome.status == 1
    assert run("solve", write("bad.scen", "0 small.map 3 2 9 0 2 1 2")).is_refusal("line 1", "x 9")


def test_public_micromouse_mazes():
    folder = public("micromouse")
    for row in csv.DictReader((folder / "answers.csv").read_text().splitlines()):
        assert answer(toolkit.load(folder / row["file"])) == (
            int(row["length"]),
            int(row["path_count"]),
        )


@pytest.mark.parametrize("name", ["arena", "Berlin_0_256", "maze512-1-0"])
def test_public_scenarios(name):
    table = toolkit.scenarios(public(f"movingai/{name}.map.scen"))
    assert len(table) == 100
    assert (table["length"] - table["published"]).abs().max() < 0.001


@given(st.randoms(use_true_random=True), st.integers(1, 5), st.integers(2, 6))
def test_spaces_as_floor_read_as_dots_do_or_are_refused(draw, rows, columns):
    cells = draw.choices("#..", k=rows * columns)
    start, goal = draw.sample(range(len(cells)), 2)
    cells[start], cells[goal] = "S", "G"
    text = "".join("".join(cells[at : at + columns]) + "\n" for at in range(0, len(cells), columns))
    try:
        spaced = answer(load_text(text.replace(".", " "), kind="maze"))
    except toolkit.InputError as error:
        assert "dot" in str(error)
    else:
        assert spaced == answer(load_text(text, kind="maze"))


def test_words_and_a_size_around_a_maze_are_passed_over_but_no_row_of_it():
    assert answer(load_text("Level one\n3 5\n#####\n#S.G#\n#####\nby Bob\n")) == (2, 1)
    with pytest.raises(toolkit.InputError, match=r"line 1: .*unknown character.*legend="):
        load_text("..a.b.c\nS#####G\n")


@pytest.mark.parametrize(
    "text", ["S . G", "S - G", "S,-,G,", "#,#,#\nS,,G\n#,#,#", "Easy\nS-G", "S P G\n0 0 0"]
)
def test_gaps_between_cells_are_no_cells(text):
    assert answer(load_text(text, permeability=1)) == (2, 1)


def test_gaps_that_could_be_floor_are_refused():
    with pytest.raises(toolkit.InputError, match="floor, or gaps"):
        load_text("S P\nP G\n")


@pytest.mark.parametrize(
    ("published", "passes"),
    [
        ("1.41", True),
        ("1.414", True),
        ("1.4", False),
        ("1.40", False),
        ("1.42", False),
        ("1", False),
    ],
)
def test_a_published_length_passes_from_two_decimals(write, published, passes):
    write("a.map", MAP.replace(".@.", "..@"))
    rows = (
        f"0 a.map 3 2 0 0 2 0 2\nnonsense\n0 b.map 3 2 0 0 1 1 1\n0 a.map 3 2 0 0 1 1 {published}"
    )
    table = toolkit.scenarios(write("a.scen", rows))
    assert table["passed"].tolist() == [False, False, False, passes]
    assert table["error"].notna().tolist() == [True, True, True, False]
