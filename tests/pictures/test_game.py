"""A page as the game, against the rules that Python follows."""

import random
import re

import pytest

import toolkit
from tests.conftest import load_text
from tests.pictures.browsing import READ_BOARD, letters_of, point_at
from tests.problems.test_contract import PROBLEMS
from tests.samples import ROOT
from toolkit.model.looks import Board
from toolkit.pictures.page import embedded_graph, game
from toolkit.wording import readable

LAVA = ROOT / "examples" / "lava"
GAMES = {
    **{name: PROBLEMS[name] for name in ("maze", "diagonal", "castle", "sokoban", "pushes")},
    **{name: PROBLEMS[name] for name in ("tiles", "travels", "rush-hour", "costed rules", "rules")},
    "lava": lambda: toolkit.load(LAVA / "levels" / "1.txt", rules=LAVA / "game.py"),
}


@pytest.fixture
def play(visit):
    def play(problem):
        page = visit(problem)
        page.click("#mode")
        page.wait_for_selector("#undo")
        return page

    return play


def choose(page, move):
    page.evaluate(
        "move => [...byId('legal').children].find(b => b.textContent === move).click()", move
    )


@pytest.mark.parametrize("name", GAMES)
def test_a_random_walk_agrees_with_the_rules_and_with_check(play, name):
    page, chance = play(problem := GAMES[name]()), random.Random(name)
    moves, states = [], [problem.start]
    for _ in range(25):
        legal = {} if problem.is_goal(states[-1]) else problem.successors(states[-1])
        assert page.locator("#legal button").all_text_contents() == sorted(legal)
        if isinstance(problem.look(states[-1]), Board):
            assert page.evaluate(READ_BOARD) == letters_of(problem, states[-1])
        left = toolkit.check(problem, moves, hint=True).remaining
        assert not re.search("remain|lost", page.inner_text("body"))
        page.keyboard.press("h")
        told = " " + page.inner_text("#game-status") + " " + page.inner_text("#hint-text")
        assert ("lost" if left is None else f" {readable(left)} " if left else "Solved") in told
        if moves and (not legal or chance.random() < 0.2):
            page.keyboard.press("z")
            del moves[-1], states[-1]
        else:
            choose(page, move := chance.choice(sorted(legal)))
            moves.append(move)
            states.append(legal[move])


@pytest.mark.parametrize("name", GAMES)
def test_the_hints_lead_to_the_goal_by_a_shortest_path(play, name):
    page, moves = play(problem := GAMES[name]()), []
    while "Solved" not in page.inner_text("#game-status"):
        page.keyboard.press("h")
        moves.append(page.locator("#legal [aria-pressed]").last.text_content())
        choose(page, moves[-1])
    assert toolkit.check(problem, moves).optimal


def test_keys_and_taps_move_and_a_game_can_be_lost(play):
    page = play(load_text("#######\n#     #\n# @$ .#\n#######\n"))
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#game-status") == "1 move made."
    page.click("#restart")
    for cell in ((2, 3), (2, 4), (2, 5), (3, 5), (3, 4), (3, 3), (3, 3), (3, 2)):
        point_at(page, *cell)
    assert page.inner_text("#game-moves") == "urrdLL"
    page.click("#hint")
    assert "lost" in page.inner_text("#hint-text")
    page = play(load_text("S..\n..G\n"))
    point_at(page, 1, 3)
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#game-moves") == "ES"


@pytest.mark.parametrize("labels", ["wsad", "NSWE", "^v<>", ["up", "down", "left", "right"]])
def test_the_arrows_know_the_usual_labels(play, labels):
    steps = dict(zip(labels, (-5, 5, -1, 1), strict=True))
    page = play(
        toolkit.explore(
            12, lambda at: [(k, (at + v) % 25) for k, v in steps.items()], lambda at: not at
        )
    )
    for key in ("Up", "Down", "Left", "Right"):
        page.keyboard.press(f"Arrow{key}")
    assert page.inner_text("#game-moves").replace(" ", "") == "".join(labels)


def test_an_arrow_narrows_the_moves_of_blocks(play):
    page = play(PROBLEMS["steps"]())
    page.keyboard.press("ArrowRight")
    assert page.locator("#legal button").all_text_contents() == ["r1c3-r1c4", "r2c3-r2c4"]
    page.keyboard.press("2")
    assert page.inner_text("#game-moves") == "r2c3-r2c4"
    assert "metric: step" in page.inner_text("#game-rules")


def test_a_player_is_not_shown_the_answer(play):
    page = play(toolkit.load(ROOT / "examples" / "dungeon.toml"))
    assert not any(word in page.inner_text("body") for word in ("shortest", "every path", "trap"))
    assert page.locator("#trail *").count() == 0


def test_an_action_called_a_leaves_the_compass_to_the_arrows(play):
    steps = {"N": -5, "S": 5, "W": -1, "E": 1, "A": 2}
    page = play(
        toolkit.explore(12, lambda at: [(k, (at + v) % 25) for k, v in steps.items()], (0).__eq__)
    )
    for key in ("Up", "Down", "Left", "Right"):
        page.keyboard.press(f"Arrow{key}")
    assert page.inner_text("#game-moves") == "NSWE"


@pytest.mark.parametrize("is_searched", [True, False])
@pytest.mark.parametrize("name", ["maze", "sokoban", "pushes", "tiles", "lava"])
def test_a_large_level_holds_the_states_near_its_solutions(play, monkeypatch, name, is_searched):
    problem = GAMES[name]()
    size, solution = problem.play_graph().size, toolkit.shortest_paths(problem)[0]
    most = max(len(solution) + 1, size // 4)
    monkeypatch.setattr(game, "MOST_STATES", most)
    monkeypatch.setattr(game, "MOST_BY_THE_RULES", most)
    if not is_searched:
        monkeypatch.setattr(
            embedded_graph, "graph_of_play", lambda _: problem.limited_to(1).whole_graph()
        )
    with pytest.warns(UserWarning, match="holds only those nearest"):
        page = play(problem)
    chance, moves, state = random.Random(1), [], problem.start
    while "beyond" not in page.inner_text("#game-status"):
        legal = {} if problem.is_goal(state) else problem.successors(state)
        assert page.locator("#legal button").all_text_contents() == sorted(legal)
        if isinstance(problem.look(state), Board):
            assert page.evaluate(READ_BOARD) == letters_of(problem, state)
        page.keyboard.press("h")
        left = toolkit.check(problem, moves, hint=True).remaining
        if told := re.search("(At most )?([0-9]+) move", page.inner_text("#hint-text")):
            assert int(told[2]) == left or (told[1] and int(told[2]) > left)
        assert left is None or "lost" not in page.inner_text("#hint-text")
        if legal and len(moves) < 30:
            choose(page, move := chance.choice(sorted(legal)))
            moves, state = [*moves, move], legal[move]
        else:
            page.keyboard.press("r")
            moves, state = [], problem.start
    page.click("#legal button")
    assert page.inner_text("#game-status").startswith(f"{len(moves) - 1} move")
    page.keyboard.press("r")
    for _ in solution.moves:
        page.keyboard.press("h")
        choose(page, page.locator("#legal [aria-pressed]").first.text_content())
    assert "Solved" in page.inner_text("#game-status")


def test_a_reload_keeps_the_game_and_the_budget_is_shown(play):
    page = play(load_text("SP.P\n##.G\n", permeability=2))
    assert "Budget left: 2" in page.inner_text("#game-status")
    page.keyboard.press("ArrowRight")
    page.reload()
    assert page.inner_text("#game-status") == "1 move made. Budget left: 1."


def test_the_address_of_a_game_never_shows_a_solution(visit):
    page = visit(ROOT / "examples" / "roads.csv", start="Harbour", goal="Castle")
    page.goto(page.url + "#game")
    page.reload()
    assert "no game" in page.inner_text("body") and "Castle" not in page.inner_text("body")
    assert not page.is_visible("#stage")
