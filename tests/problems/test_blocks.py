import csv

import pytest

import toolkit
from tests.benchmarks import peers, rules
from tests.conftest import answer, load_text, public, run


def rows(name):
    return csv.DictReader(public(f"puzzles/{name}.csv").read_text(encoding="utf-8").splitlines())


def test_classic_klotski_matches_networkx():
    expected = peers.with_networkx(rules.klotski, "BAAC/BAAC/DEEF/DGHF/I..J")
    assert answer(toolkit.load("klotski")) == expected == (81, 256)


@pytest.mark.parametrize("metric", ["piece", "slide", "step"])
def test_public_klotski_layouts(metric):
    for row in rows("klotski"):
        keys = f'start = "{row["start"]}"\ngoal = "..../..../..../.AA./.AA."\nmetric = "{metric}"'
        puzzle = load_text(f'kind = "blocks"\n{keys}')
        length = int(row[f"{metric}_length"]) if row[f"{metric}_length"] else None
        assert answer(puzzle) == (length, int(row[f"{metric}_paths"]))
        assert puzzle.whole_graph().size == int(row["states"])


def test_public_rush_hour_boards():
    for row in rows("rushhour"):
        puzzle = toolkit.load("rush-hour", start=row["board"])
        assert answer(puzzle) == (int(row["length"]), int(row["path_count"]))
        assert puzzle.whole_graph().size == int(row["states"])


@pytest.mark.parametrize(("metric", "moves"), [("step", 4), ("slide", 2), ("piece", 1)])
def test_three_ways_to_count_a_move(metric, moves):
    puzzle = load_text(
        f'kind = "blocks"\nstart = "A../.../..."\ngoal = ".../.../..A"\nmetric = "{metric}"'
    )
    assert answer(puzzle)[0] == moves


def test_pieces_are_interchangeable_unless_the_goal_names_them():
    def states(goal):
        return load_text(f'kind = "blocks"\nstart = "ABC/..."\ngoal = "{goal}"').whole_graph().size

    assert (states(".../A.."), states(".../AB.")) == (6 * 10, 6 * 5 * 4)


def test_letters_stay_with_their_pieces_along_a_path():
    puzzle = load_text('kind = "blocks"\nstart = "ABC/#.#"\ngoal = ".A./..."')
    path = toolkit.shortest_paths(puzzle)[0]
    assert str(path) == "r1c2-r2c2 r1c1-r1c2"
    assert puzzle.state_name(path.states[-1]) == ".AC/#B#"


def test_the_farthest_states_and_those_that_reach_no_goal():
    line = toolkit.graph_stats(load_text('kind = "blocks"\nstart = ".A.."\ngoal = "...A"')).iloc[0]
    assert (line["farthest_from_goal"], line["farthest_examples"], line["dead_states"]) == (
        3,
        ["A..."],
        0,
    )
    stuck = toolkit.graph_stats(load_text('kind = "blocks"\nstart = ".A#."\ngoal = "...A"')).iloc[0]
    assert stuck["dead_states"] == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('start = "ABA/.B."\ngoal = ".../B.."', ["piece A", "two parts"]),
        ('start = "AA./..."\ngoal = ".../.ZZ"', ["piece Z", "lacks"]),
        ('start = "AA./..."\ngoal = "..A/..A"', ["piece A", "shape"]),
        ('start = "AA./..#"\ngoal = ".../.AA"', ["piece A", "overlapping"]),
        ('start = "AA./B.."\nslide = "lengthwise"', ["piece B", "bar"]),
        ('start = "AA./..."\nmetrik = "step"', ["`metrik`", "'metric'"]),
        ('start = "AA./..."\nmetric = "hop"', ["step, slide, piece"]),
        ('start = "AA./..."', ["`goal` is missing"]),
    ],
)
def test_bad_input_names_the_piece_or_key(write, keys, words):
    assert run("solve", write("bad.toml", f'kind = "blocks"\n{keys}')).is_refusal(*words)


def test_the_car_to_free_is_the_one_in_the_exit_row():
    puzzle = toolkit.load("rush-hour", start="AA..../..B.../XXB.../....../....../......")
    assert (puzzle.assumptions()["goal_pieces"], answer(puzzle)[0]) == ("X", 2)
    assert run("solve", "rush-hour", "--from", "AA" + "o" * 33).is_refusal("35 cells")


@pytest.mark.parametrize(
    "text",
    [
        "ooBCCCooBooDAABooDoooooDoEEooooooooo",
        "04 ooBCCCooBooDAABooDoooooDoEEooooooooo 120\n",
        "Card one\r\n\r\n..BCCC\r\n..B..D\r\nXXB..D\r\n.....D\r\n.EE...\r\n......\r\n",
        ". . b c c c\n. . b . . d\na a b . . d\n. . . . . d\n. e e . . .\n. . . . . .",
    ],
)
def test_a_plain_rush_hour_board(text):
    assert answer(load_text(text)) == (4, 6)


@pytest.mark.parametrize("metric", ["step", "slide", "piece"])
@pytest.mark.parametrize(("rows", "columns"), [(9, 9), (3, 64), (4, 70), (70, 3)])
def test_a_box_of_many_words_has_the_moves_of_the_plain_rules(metric, rows, columns):
    cells = [["."] * columns for _ in range(rows)]
    cells[0][1] = cells[1][0] = cells[1][1] = "A"
    cells[-1][-1], cells[-1][0], cells[2][1], cells[-2][-1] = "B", "C", "#", "#"
    start = "/".join(map("".join, cells))
    goal = start.replace("B", ".").replace("C", ".")
    puzzle = load_text(f'kind = "blocks"\nmetric = "{metric}"\nstart = "{start}"\ngoal = "{goal}"')
    graph = puzzle.within(1 if metric == "piece" else 2)
    for tail in sorted(set(graph.tails.tolist()))[::23][:15]:
        leaving = graph.tails == tail
        found = zip(graph.moves[leaving], graph.heads[leaving], strict=True)
        moves = {graph.labels[move]: graph.state(head) for move, head in found}
        assert moves == puzzle.successors(graph.state(tail))
