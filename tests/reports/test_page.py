"""The HTML page, in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import toolkit
from tests.conftest import load_text, need
from tests.samples import CASES
from toolkit.generate.org import workload

HOSTILE = "</script><img src=x>"


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = need(next(filter(None, map(shutil.which, names)), None), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "report.html"

    def visit(problem):
        toolkit.draw(problem, file)
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert (complaints, set(requests)) == ([], {file.as_uri()})


def test_the_player_steps_by_button_and_key_and_switches_solutions(visit):
    page = visit(toolkit.load(CASES / "mazes" / "room-3.txt"))
    start = page.locator("#marker").bounding_box()
    page.click("#forward")
    assert page.inner_text("#status") == "Move 1 of 4: E · 1,2"
    assert page.locator("#marker").bounding_box()["x"] > start["x"]
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.inner_text("#status") == "Move 2 of 4: E · 1,3"
    page.select_option("#solution", index=5)
    page.click("#play")
    page.get_by_text("Move 4 of 4: E").wait_for()


def test_boards_change_as_the_player_moves(visit):
    page = visit(toolkit.load("8-puzzle", start="123/45./786"))
    assert "".join(page.locator("#board text").all_text_contents()) == "12345786"
    page.keyboard.press("ArrowRight")
    assert "".join(page.locator("#board text").all_text_contents()) == "12345678"


def test_figures_and_tables_of_a_large_maze(visit):
    page = visit(toolkit.load(CASES / "mazes" / "cube-25.txt", permeability=2))
    assert "18,247,680" in page.inner_text(".figures")
    assert "22,643,712" in page.inner_text("#budgets")
    assert page.locator(".bars div").count() > 20


@pytest.mark.parametrize("header", ["id,manager\nb,", "from,to\nb,c"])
def test_a_name_stays_text(visit, header):
    page = visit(load_text(f"{header}\n{HOSTILE},b\n", "<img src=y>.csv", start="b", goal=HOSTILE))
    page.click("#forward")
    assert HOSTILE in page.inner_text("#status")
    assert HOSTILE in page.locator("figure text").all_text_contents()
    assert page.locator("img").count() == 0


def test_a_large_chart_folds_and_unfolds(visit):
    page = visit(load_text("".join(f"{a}\t{b}\n" for a, b in workload(30_000, 1).managers)))
    shown = page.locator("#tree span:visible")
    before = shown.count()
    assert page.locator("*").count() < 2000
    team = page.locator("#tree details details > summary").first
    team.click()
    shown.nth(before).wait_for()
    team.click()
    assert shown.count() == before
