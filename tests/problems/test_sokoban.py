import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests import oracles
from tests.conftest import answer, load_text, public, run
from toolkit.problems.sokoban import search

ROOM = "######\n#@   #\n# $  #\n#   .#\n######\n"
COLLECTION = f"""; A few rooms
;
Title: Rooms
Comment:
#####
#####
#####
Comment-End:

1
{ROOM}Title: First
Author: Nobody

; 2: it has no player
#####
# $.#
#####

'Third'
5#|#@$.#|5#
"""


@st.composite
def warehouses(draw):
    dice = draw(st.randoms(use_true_random=True))
    rows, columns, crates = dice.randint(3, 4), dice.randint(3, 5), dice.randint(1, 3)
    cells = [(y, x) for y in range(rows) for x in range(columns)]
    inner = [(y, x) for y, x in cells if y % (rows - 1) or x % (columns - 1)]  # no corner
    boxes = dice.sample(inner, crates)
    goals = [at if dice.random() < 0.3 else dice.choice(cells) for at in boxes]
    goals = goals if len({*goals}) == crates else boxes
    player, wall = dice.sample([at for at in cells if at not in boxes], 2)

    def mark(at):
        marks = "$*" if at in boxes else "@+" if at == player else "#." if at == wall else " ."
        return marks[at in goals]

    lines = ["#" + "".join(mark((y, x)) for x in range(columns)) + "#" for y in range(rows)]
    return ["#" * (columns + 2), *lines, "#" * (columns + 2)]


@settings(max_examples=200)
@given(warehouses(), st.sampled_from(["move", "push"]))
def test_random_levels_agree_with_a_search_that_prunes_nothing(rows, metric):
    problem = load_text("\n".join(rows), "level.xsb", metric=metric)
    assert answer(problem) == oracles.sokoban(rows, metric == "push")


def test_the_public_levels_agree_with_their_answers():
    rows = csv.DictReader(public("sokoban/answers.csv").read_text().splitlines())
    for row in [row for row in rows if int(row["level"]) <= 20]:
        for metric, length in (("move", "moves"), ("push", "pushes")):
            file, level = public(f"sokoban/{row['file']}"), int(row["level"])
            if row[length]:
                expected = int(row[length]), int(row[f"{metric}_paths"])
                assert answer(toolkit.load(file, level=level, metric=metric)) == expected


@pytest.mark.parametrize(
    "text",
    [
        ROOM.replace(" ", "-"),
        ROOM.replace(" ", "_").replace("\n", "\r\n"),
        "6#|#@3-#|#-$2-#|#3-.#|6#",
        "".join(f"  {row} *\n" for row in ROOM.splitlines()),
        f"My level #1\n\n{ROOM}\nSolution:\ndRRurD\n",
        f'kind = "sokoban"\nmap = """\n{ROOM}"""',
    ],
    ids=range(6),
)
def test_a_level_as_it_is_published_under_any_name(text):
    assert answer(load_text(text)) == oracles.sokoban(ROOM.splitlines(), False) == (6, 2)


@pytest.mark.parametrize("command", ["solve", "graph-stats"])
def test_a_collection_gives_a_row_for_each_level_and_a_bad_one_costs_only_its_own(write, command):
    outcome = run(command, write("rooms.sok", COLLECTION), "--json")
    assert outcome.status == 2
    assert [(row["level"], row.get("length")) for row in outcome.json] == [
        (1, 6),
        (2, None),
        (3, 1),
    ]
    assert "line 20: level 2 has no player" in outcome.json[1]["error"]
    assert run("paths", "rooms.sok").is_refusal("3 levels", "--level")
    assert run("solve", "rooms.sok", "--level", 3, "--json").json["moves"] == "R"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#####\n#@ .#\n#####", ["level 1", "line 1", "too few crates"]),
        ("#####\n#@$.#\n## ##", ["level 1", "line 3", "hole"]),
        ("######\n#@$.@#\n######", ["line 2", "second player"]),
        ("99999999#|#@$.#|5#", ["run lengths"]),
    ],
)
def test_a_faulty_level_is_named(write, text, words):
    assert run("solve", write("a.xsb", text)).is_refusal(*words)


@pytest.mark.parametrize("metric", ["move", "push"])
@pytest.mark.parametrize("moves", ["dRRurD", "DRRURD", "drrurd", "d2RurD", "d 2(r) u r d"])
def test_check_takes_lurd_in_any_case_with_run_lengths(moves, metric):
    assert toolkit.check(load_text(ROOM, metric=metric), moves).optimal


def test_pushes_are_named_by_the_crate():
    paths = toolkit.shortest_paths(load_text(ROOM, metric="push"))
    assert [*map(str, paths)] == [
        "r3c3-r3c4 r3c4-r3c5 r3c5-r4c5",
        "r3c3-r3c4 r3c4-r4c4 r4c4-r4c5",
        "r3c3-r4c3 r4c3-r4c4 r4c4-r4c5",
    ]


def test_the_state_limit_counts_only_shortest_paths_and_the_search_has_its_own(monkeypatch):
    assert answer(load_text(ROOM, max_states=13)) == (6, 2)
    monkeypatch.setattr(search, "MOST_SEARCHED", 12)
    with pytest.raises(toolkit.TooLargeError, match="memory bound"):
        answer(load_text(ROOM))


@pytest.mark.parametrize(
    ("row", "length"),
    [("# x@$.#", None), ("  @$. x#", None), ("#  @$.#  <- push right", 1), ("#  @$.# ok", 1)],
)
def test_a_slip_or_a_note_in_a_row_leaves_the_levels_their_numbers(write, row, length):
    text = f"#######\n{row}\n#######\n\n{ROOM}"
    rows = run("solve", write("a.xsb", text), "--json").json
    assert [(each["level"], each.get("length")) for each in rows] == [(1, length), (2, 6)]


def test_a_crate_that_is_walled_off_is_refused_unless_it_is_on_a_goal_or_outside(write):
    assert run("solve", write("a.xsb", "########\n#@$.#$.#\n########")).is_refusal("sealed")
    for level in ("#######\n#@$.#*#\n#######", "#####  ###\n#@$.#  #$#\n#####  ###"):
        assert run("solve", write("a.xsb", level)).status == 0
