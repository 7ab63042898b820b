"""What a page holds of a game that is too large for it."""

import json
import re
import shutil
from math import inf

import pytest

import toolkit
from tests.conftest import public, run
from tests.pictures.test_game import GAMES, LAVA
from toolkit.pictures.page import embedded_graph, game
from toolkit.pictures.page.embedded_graph import GameSearch, Room


def assert_hints_lead_home(embedded):
    """From every state, each hinted move stays on the page and comes nearer, or there is none."""
    graph, goals = embedded.graph, set(embedded.graph.goals.tolist())
    hinted = graph.with_edges(embedded.is_best)
    assert embedded.outside not in hinted.heads.tolist()
    assert hinted.igraph.is_dag()
    has_hint = set(hinted.tails.tolist())
    for vertex, remaining in enumerate(embedded.remaining.tolist()):
        assert (vertex in has_hint) == (remaining != inf and vertex not in goals)
    assert {*hinted.heads.tolist()} <= has_hint | goals


def holds(embedded, moves):
    graph, vertex = embedded.graph, embedded.graph.start
    for move in moves:
        edges = [at for at in graph.leaving(vertex) if graph.labels[graph.moves[at]] == move]
        if not edges or (vertex := graph.heads[edges[0]]) == embedded.outside:
            return False
    return True


@pytest.mark.parametrize("is_searched", [True, False])
@pytest.mark.parametrize("name", GAMES)
def test_from_every_state_the_hints_reach_the_goal_or_there_are_none(
    name, is_searched, monkeypatch
):
    problem = GAMES[name]()
    size = problem.play_graph().size
    if not is_searched:
        monkeypatch.setattr(GameSearch, "search", lambda *_: None)
    for states in (1, size // 7 + 1, size // 2 + 1):
        embedded = GameSearch(problem).embedded_graph(Room(states, 4 * states))
        assert_hints_lead_home(embedded)
        assert embedded.remaining[embedded.graph.start] != inf


def test_public_microban_5_holds_what_a_tester_meets():
    level = toolkit.load(public("sokoban/microban.xsb"), level=5)
    embedded = GameSearch(level).embedded_graph(game.room_in_page(level, 1))
    assert_hints_lead_home(embedded)
    assert holds(embedded, "LddrruL")
    can_win = embedded.remaining != inf
    assert can_win.sum() == (level.play_graph().remaining != inf).sum() >= (~can_win).sum() - 1


@pytest.mark.parametrize(
    ("number", "opening", "is_searched"), [(5, "Lddr", True), (7, "rUdl", False)]
)
def test_public_a_little_room_holds_the_near_solutions_and_the_opening(
    number, opening, is_searched, monkeypatch
):
    level = toolkit.load(public("sokoban/microban.xsb"), level=number)
    monkeypatch.setattr(embedded_graph, "FEWEST_SEARCHED", 10**6 if is_searched else 1)
    embedded = GameSearch(level).embedded_graph(Room(1500, 6000))
    assert embedded.is_exact == is_searched
    assert holds(embedded, opening)
    near = toolkit.near_paths(level, within=2).sample(50, seed=1)
    assert all(holds(embedded, path.moves) for path in near)


def sizes_in(page):
    payloads = re.findall('class="payload">(.*?)</script>', page.read_text(encoding="utf-8"))
    return [json.loads(payload)["game"]["size"] for payload in payloads]


def test_small_levels_leave_their_room_to_a_large_one(write, tmp_path, monkeypatch):
    monkeypatch.setattr(game, "MOST_STATES", 400)
    for name in "abc":
        write(f"levels/{name}.txt", "S..\n..G\n")
    write("levels/d.txt", "S" + "." * 29 + "\n" + ("." * 30 + "\n") * 28 + "." * 29 + "G\n")
    with pytest.warns(UserWarning, match="d.txt"):
        toolkit.draw("levels", "pack.html")
    *small, large = sizes_in(tmp_path / "pack.html")
    assert small == [6, 6, 6] and 370 < large < 440


@pytest.mark.parametrize("function", ["problem", "moves", "look"])
def test_an_error_of_the_rules_names_the_level_of_a_pack(function, write, tmp_path):
    shutil.copytree(LAVA / "levels", tmp_path / "levels")
    write("levels/odd.txt", "S.?\n..G\n")
    rules = (LAVA / "game.py").read_text()
    check = r"\g<0>\1    assert '?' not in text\n"
    write("game.py", re.sub(rf"(?m)^( *)def {function}\(\w+\):\n", check, rules))
    outcome = run("draw", "levels", "--rules", "game.py", "-o", "pack.html")
    assert outcome.is_refusal("odd.txt", "game.py, line")
