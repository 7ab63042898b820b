"""A pack keeps its tester's work, and its controls do one thing each."""

import pytest

import toolkit
from tests.pictures.browsing import PHONE, is_on_screen, on_screen
from tests.samples import ROOT
from toolkit.pictures.page import game

KEYS = {"N": "ArrowUp", "S": "ArrowDown", "E": "ArrowRight", "W": "ArrowLeft"}


@pytest.fixture
def pack(write, visit):
    for name in "abc":
        write(f"levels/{name}.txt", "S..\n..G\n")
    return visit("levels")


def press(page, moves):
    for move in moves:
        page.keyboard.press(KEYS.get(move, move))


def report(page):
    page.evaluate("location.hash = 'results'")
    page.wait_for_selector("#report")
    return page.input_value("#report").split("\n")


def test_the_best_solution_is_kept_and_so_are_the_moves_of_a_level_given_up(pack):
    press(pack, "EESrSNEES")
    pack.click("#next-level")
    pack.wait_for_function("byId('game-status').textContent === '0 moves made.'")
    press(pack, "SNr")
    assert report(pack)[1:5] == [
        "a.txt: solved in 3 moves (best: 3); 0 undos, 0 hints, 1 restart",
        "  EES",
        "b.txt: not solved after 2 moves (best: 3); 0 undos, 0 hints, 1 restart",
        "  SN",
    ]


def test_a_second_tab_takes_nothing_away(browser, pack):
    context = browser.new_context()
    first, second = context.new_page(), context.new_page()
    for tab in (first, second):
        tab.goto(pack.url)
    press(first, "EES")
    second.wait_for_function("byId('levels').textContent.includes('✓')")
    press(second, "Sz")
    first.wait_for_function("byId('report').value.includes('1 undo')")
    first.reload()
    assert first.inner_text("#game-status") == "3 moves made. Solved!"
    assert report(first)[1] == "a.txt: solved in 3 moves (best: 3); 1 undo, 0 hints, 0 restarts"
    context.close()


def test_a_pack_with_another_title_is_another_game(pack, visit):
    press(pack, "EES")
    other = visit("levels", title="Second round")
    assert other.inner_text("#game-status") == "0 moves made."
    other.on("dialog", lambda dialog: dialog.accept())
    report(other)
    other.click("#forget")
    other.goto("about:blank")
    assert "a.txt: solved in 3" in report(visit("levels"))[1]


def test_the_way_back_from_beyond_the_page_counts_for_nothing(write, visit, monkeypatch):
    monkeypatch.setattr(game, "MOST_STATES", 6)
    for name in "ab":
        write(f"levels/{name}.txt", "S.G\n" + ".##\n" * 9)
    with pytest.warns(UserWarning, match="too many states"):
        page = visit("levels")
    while "beyond" not in page.inner_text("#game-status"):
        press(page, "S")
    press(page, "z")
    assert "0 undos" in report(page)[1]


def test_keys_in_the_list_a_double_click_and_a_right_click(pack):
    pack.focus("#levels")
    press(pack, "S")
    pack.wait_for_url("**#level-2")
    press(pack, "S")
    pack.wait_for_url("**#level-3")
    assert pack.inner_text("#game-status") == "0 moves made."
    press(pack, ["Enter", "E"])
    assert pack.inner_text("#game-status") == "1 move made."
    pack.mouse.click(*on_screen(pack, 60, 12), button="right")
    assert pack.inner_text("#game-status") == "1 move made."
    pack.select_option("#levels", index=0)
    pack.wait_for_url("**#level-1")
    pack.dblclick("#next-level", delay=50)
    pack.wait_for_function("byId('levels').selectedIndex > 0")
    assert pack.url.endswith("#level-2")


def test_a_maze_in_a_pack_shows_its_slices(write, visit):
    write("levels/a.txt", (ROOT / "examples" / "maze.txt").read_text())
    write("levels/b.txt", "S.G")
    page = visit("levels")
    assert page.is_visible("#slice") and page.inner_text("#slice option:checked") == "2 of 5"
    page.select_option("#slice", index=1)
    assert page.evaluate("stage.scene") == 1
    page.click("#next-level")
    page.wait_for_selector("#slice", state="hidden")


def test_the_status_tells_of_a_dead_end_and_of_the_cost(visit):
    moves = {"start": [("fall", "pit"), ("walk", "goal", 2.5)]}
    page = visit(toolkit.explore("start", lambda at: moves.get(at, []), goal="goal"))
    page.click("#mode")
    page.click("#legal >> text=fall")
    assert "No move is possible" in page.inner_text("#game-status")
    press(page, "z")
    page.click("#legal >> text=walk")
    assert page.inner_text("#game-status") == "1 move made, at a cost of 2.5. Solved!"


def test_the_goal_is_in_sight_on_a_phone(visit):
    page = visit("8-puzzle")
    page.set_viewport_size(PHONE)
    page.click("#mode")
    page.wait_for_selector("#undo")
    assert is_on_screen(page, "#small-goal svg") and is_on_screen(page, "#stage")
