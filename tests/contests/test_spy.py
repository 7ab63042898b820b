import csv
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import toolkit
from tests.conftest import run
from tests.samples import ROOT
from toolkit.contests.spy.bots import play
from toolkit.contests.spy.position import Position
from toolkit.contests.spy.rules import ROLES, Rules

GAME = (ROOT / "examples" / "spy.csv").read_text()
CROWDED = "size = 12\ncommand_distance = 3\n"


def plain_score(file):
    """By the rules as they are written."""
    pieces = [
        (
            row["player"],
            row["role"],
            [tuple(map(int, cell[1:].split("c"))) for cell in row["cells"].split()],
        )
        for row in csv.DictReader(Path(file).read_text(encoding="utf-8-sig").splitlines())
    ]

    def of(player, role):
        return [cells for who, what, cells in pieces if (who, what) == (player, role)]

    def is_near(cells, others, distance):
        return any(
            max(abs(y - v), abs(x - u)) <= distance
            for y, x in cells
            for other in others
            for v, u in other
        )

    points = {}
    for us, them in (("red", "blue"), ("blue", "red")):
        own = nx.grid_2d_graph(31, 31).subgraph(
            cell for who, _, cells in pieces if who == us for cell in cells
        )
        links = sum(nx.has_path(own, a[0], b[0]) for a, b in combinations(of(us, "command"), 2))
        spied = sum(
            is_near(centre, of(us, "communication"), 2)
            and not is_near(centre, of(them, "bunker"), 1)
            for centre in of(them, "command")
        )
        points[us] = 2 * links + 3 * spied
    return points


def test_the_ways_to_lay_each_piece():
    counts = {role: len(rows) for role, rows in Rules().placements.items()}
    assert list(counts.values()) == [28 * 28, 4 * 28 * 28, 4 * 29 * 28, 8 * 29 * 27]


@pytest.mark.parametrize("rules", ["size = 30", CROWDED])
@pytest.mark.parametrize("bots", [("random", "greedy"), ("planner", "planner")])
def test_played_games_are_legal_and_score_as_the_rules_say(write, bots, rules):
    options = {"rules": write("rules.toml", rules)}
    results = toolkit.spy_match(*bots, games=3, seed=5, folder="games", **options)
    for row in results.to_dict("records"):
        file = f"games/game-{row['game']}.csv"
        score = toolkit.spy_score(file, **options)
        assert score["over"]
        assert all(score[who] == row[who] == points for who, points in plain_score(file).items())
        assert toolkit.spy_move(file, **options)["role"] is None


def test_a_gain_is_the_change_in_the_lead():
    position, dice = Position(Rules(size=14, command_distance=3)), np.random.default_rng(2)

    def lead(after):
        red, blue = after.points().values()
        return (blue - red) if position.turn else (red - blue)

    while not position.is_over:
        for role in ROLES:
            legal = position.legal_placements(position.turn, role)
            gains = position.lead_gains(position.turn, role, legal)
            for at in np.unique(gains, return_index=True)[1]:
                assert gains[at] == lead(position.after(role, legal[at])) - lead(position)
        position = play(position, "planner" if position.turn else "greedy", dice, None)


@pytest.mark.parametrize(("rival", "margin"), [("random", 8), ("greedy", 1)])
def test_the_planner_wins_with_either_colour_and_a_seed_repeats(rival, margin):
    first, second = (
        toolkit.spy_match(*bots, games=2, seed=3)
        for bots in (("planner", rival), (rival, "planner"))
    )
    assert min(*(first["red"] - first["blue"]), *(second["blue"] - second["red"])) >= margin
    assert first.equals(toolkit.spy_match("planner", rival, games=2, seed=3))


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("red,civilian,r20c1 r20c2 r20c3 r20c4 r21c4", "blue's turn"),
        ("blue,civilian,r20c1 r20c2 r20c3 r20c4 r20c5", "L pentomino"),
        ("blue,civilian,r1c1 r1c2 r1c3 r1c4 r2c4", "r1c2 is taken"),
        ("blue,civilian,r30c1 r30c2 r30c3 r30c4 r31c4", "off the board"),
        ("blue,civilian,r20c1 r20c2 r20c3 r20c4 r20c4", "five different"),
        ("blue,command,r18c9 r19c8 r19c9 r19c10 r20c9", "8 apart"),
        ("blue,pass,", "may not pass"),
        ("blue,tank,r1c1", "no role"),
    ],
)
def test_the_first_illegal_move_is_named(write, row, words):
    file = write("game.csv", f"{GAME}{row}\nred,pass,\n")
    assert run("spy", "score", file).is_refusal("line 9", "move 8", words)


def test_centres_may_stand_exactly_eight_apart(write):
    file = write("game.csv", f"{GAME}blue,command,r19c9 r20c8 r20c9 r20c10 r21c9\n")
    assert toolkit.spy_score(file)["moves"] == 8


@pytest.mark.parametrize(
    "text",
    [GAME, GAME.upper().replace(",", ";"), f"My game\n\n{GAME}\n\n", GAME.partition("\n")[2]],
)
def test_a_game_as_people_save_it(write, text):
    score = run("spy", "score", write("game.csv", text), "--json", "--draw", "board.png").json
    assert (score["red"], score["blue"], len(score["earned"])) == (2, 3, 2)


@pytest.mark.parametrize("text", ["", "player,role,cells\n", GAME])
def test_a_move_can_be_added_to_the_game(write, text):
    row = run("spy", "move", write("game.csv", text), "--seconds", 0.1).out
    assert toolkit.spy_score(write("game.csv", text + row))["moves"] == max(1, text.count("\n"))


def test_a_game_as_a_frame_and_other_points(write):
    frame, rules = pd.read_csv(write("g.csv", GAME)), write("r.toml", "link_points = 7")
    assert toolkit.spy_score(frame, rules=rules)["red"] == 7
    for text, words in [
        ("size = 2", "5 to 50"),
        ("[shapes]\nbunker = 'Q'", "'Q'"),
        ("sise = 9", "size"),
    ]:
        assert run("spy", "score", "g.csv", "--rules", write("r.toml", text)).is_refusal(words)
    assert run("spy", "match", "--red", "clever", "--blue", "random").is_refusal("no bot")
