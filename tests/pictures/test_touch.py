"""Pages under a finger, on a phone: whole solutions, a pack, a chart and a network."""

import shutil
from itertools import combinations, pairwise
from math import dist

import networkx as nx
import pandas as pd
import pytest

import toolkit
from tests.conftest import load_text, public, run
from tests.pictures.browsing import PHONE, READ_BOARD, letters_of, on_screen
from tests.pictures.test_game import LAVA
from tests.samples import ROOT

WAREHOUSE = "######\n# .  #\n# $$ #\n#.@  #\n######\n"
BOARDS = {
    "tiles": lambda: toolkit.load("8-puzzle", start="4 1 3/7 2 6/5 8 0"),
    "klotski": lambda: toolkit.load("klotski"),
    "rush-hour": lambda: toolkit.load("rush-hour"),
    "sokoban": lambda: load_text(WAREHOUSE),
    "pushes": lambda: load_text(WAREHOUSE, metric="push"),
    "public-microban": lambda: toolkit.load(public("sokoban/microban.xsb"), level=1),
    "lava": lambda: toolkit.load(LAVA / "levels" / "2.txt", rules=LAVA / "game.py"),
}


@pytest.fixture
def device():
    return {"viewport": PHONE, "has_touch": True, "is_mobile": True}


def tap(page, x, y):
    page.locator("#stage").scroll_into_view_if_needed()
    page.touchscreen.tap(*on_screen(page, x, y))


def tap_square(page, row, column):
    side = page.evaluate("data.stage.side")
    tap(page, side * (column + 0.5), side * (row + 0.5))


def squares_of(problem, state, letters):
    rows = problem.look(state).rows
    cells = ((y, x) for y, row in enumerate(rows) for x in range(len(row)))
    return {(y, x) for y, x in cells if rows[y][x].text.strip() in letters}


def piece_and_place(problem, before, after):
    """A square of what moves, which is a crate if one does, and the farthest that it comes to."""
    letters = {letter for letter, *_ in letters_of(problem, before)}
    kinds = [["$", "*"], ["@", "+"]] if letters & {"@", "+"} else [[each] for each in letters]
    changes = ([squares_of(problem, state, kind) for state in (before, after)] for kind in kinds)
    old, new = next((old, new) for old, new in changes if old != new)
    filled = squares_of(problem, before, ["~"]) - squares_of(problem, after, ["~"])
    place = max(new - old or filled, key=lambda at: min(dist(at, other) for other in old))
    return min(old - new) if letters & {"@", "+"} else max(old), place


@pytest.mark.parametrize("name", BOARDS)
def test_a_piece_and_then_its_place_is_one_move(visit, name):
    page = visit(problem := BOARDS[name]())
    page.click("#mode")
    page.wait_for_selector("#undo")
    path = toolkit.shortest_paths(problem)[0]
    for made, (before, after) in enumerate(pairwise(path.replayed_states())):
        piece, place = piece_and_place(problem, before, after)
        tap(page, -6, 20)  # the margin
        tap_square(page, *piece)
        assert page.evaluate(READ_BOARD) == letters_of(problem, before)
        tap_square(page, *place)
        assert page.evaluate(READ_BOARD) == letters_of(problem, after), made
    assert page.inner_text("#game-status") == f"{len(path.moves)} moves made. Solved!"


def test_a_pack_is_played_through_and_gives_a_report(visit, tmp_path):
    folder = shutil.copytree(LAVA / "levels", tmp_path / "levels")
    names = sorted(path.name for path in folder.glob("*.txt"))
    page = visit(folder, rules=LAVA / "game.py")
    keys = {"N": "ArrowUp", "S": "ArrowDown", "E": "ArrowRight", "W": "ArrowLeft"}
    expected = []
    for name in page.locator("#levels option").all_text_contents()[:-1]:
        problem = toolkit.load(folder / name.split()[1], rules=LAVA / "game.py")
        path = toolkit.shortest_paths(problem)[0]
        page.wait_for_function("byId('game-status').textContent === '0 moves made.'")
        assert "shortest" not in page.inner_text("body")
        for key in (keys[path.moves[0]], "z", "h"):
            page.keyboard.press(key)
        page.reload()
        for move, state in zip(path.moves, path.replayed_states()[1:], strict=True):
            page.keyboard.press(keys[move])
            assert page.evaluate(READ_BOARD) == letters_of(problem, state)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.tap("#next-level")
        outcome = f"solved in {path.length} moves (best: {path.length}); 1 undo, 1 hint, 0 restarts"
        expected += [f"{name.split()[1]}: {outcome}", f"  {path}"]
    page.wait_for_selector("#report")
    assert page.input_value("#report").split("\n") == ["levels", *expected]
    assert len(expected) == 2 * len(names)


def test_a_collection_and_a_manifest_are_packs_of_any_kinds(visit, write):
    page = visit(write("two.xsb", f"{WAREHOUSE}\n#####\n#@$.#\n#####\n"))
    options = page.locator("#levels option").all_text_contents()
    assert options == ["1. two.xsb, level 1", "2. two.xsb, level 2", "Results"]
    write("a.txt", "SPG")
    page = visit(write("m.csv", "problem,k,level\na.txt,1,\ntwo.xsb,,2\na.txt,1,\n"))
    for level, is_map in enumerate([True, False, True]):
        page.select_option("#levels", index=level)
        page.wait_for_function(f"data.stage.form === '{'map' if is_map else 'boards'}'")
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#game-status").startswith("1 move made.")
    assert run("draw", "m.csv", "-o", "a.html", "--edits").is_refusal("--title")


def test_a_tap_on_a_chart_selects_that_person(visit):
    staff = pd.DataFrame(
        {"id": range(40), "manager": [None, *((n - 1) // 3 for n in range(1, 40))]}
    )
    page = visit(staff.astype("Int64"))
    for person, left, top, width, height in page.evaluate("data.stage.boxes"):
        page.evaluate("""() => {
          byId("person-panel").scrollTop = 99;
          byId("person-panel").classList.remove("raised");
          byId("stage").scrollIntoView({ block: "end" });
        }""")
        page.touchscreen.tap(*on_screen(page, left + width / 2, top + height / 2))
        assert page.inner_text("#person h2") == page.evaluate(f"data.people.ids[{person}]")
        assert page.evaluate("byId('person-panel').scrollTop") == 0


def test_the_busiest_links_are_ranked_and_pinned(visit):
    examples = ROOT / "examples"
    page = visit(examples / "backbone.csv", pairs=examples / "demand.csv")
    loads = toolkit.traffic(examples / "backbone.csv", examples / "demand.csv").query("load > 0")
    busiest = loads.sort_values(["utilisation", "load"], ascending=False, kind="stable")
    names = [f"{a} to {b}" for a, b in zip(busiest["source"], busiest["target"], strict=True)]
    assert page.locator("#busiest li button").all_text_contents() == names
    page.locator("#busiest li button").first.tap()
    page.mouse.move(*on_screen(page, *page.evaluate("data.links.points[0]")))
    assert names[0] in page.inner_text("#cell") and "pinned" in page.inner_text("#cell-title")
    widths = "at => [...document.querySelectorAll(at)].map(l => +l.getAttribute('stroke-width'))"
    for _ in range(2):
        assert max(page.evaluate(widths, "#legend path")) == max(
            page.evaluate(widths, "#scene path")
        )
        page.evaluate("stage.zoom(4)")
    text = page.inner_text("body").lower()
    assert "trips" in text and "nodes" in text and "state" not in text and "player" not in text


def test_names_keep_their_size_and_their_room(visit):
    grid = nx.grid_2d_graph(9, 9)
    nx.set_node_attributes(grid, {node: node for node in grid}, "pos")
    names = {
        node: f"Station {node}" + " with a very long name" * 9 * (node == (0, 0)) for node in grid
    }
    page = visit(nx.relabel_nodes(grid, names), start=names[0, 0], goal=names[2, 2])
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    heights = set()
    for _ in range(3):
        frame = page.locator("#stage").bounding_box()
        boxes = [each.bounding_box() for each in page.locator("#names text").all()]
        assert len(boxes) > 1
        for box in boxes:
            assert frame["x"] <= box["x"] <= frame["x"] + frame["width"] - box["width"]
        for a, b in combinations(boxes, 2):
            apart = (
                a[at] + a[side] <= b[at] or b[at] + b[side] <= a[at]
                for at, side in (("x", "width"), ("y", "height"))
            )
            assert any(apart)
        heights.add(boxes[0]["height"])
        page.evaluate("stage.zoom(1.7)")
    assert max(heights) < 1.2 * min(heights)
    tied = page.get_attribute("#scene path[stroke='#56b4e9']", "stroke-width")
    chosen = page.locator("#trail path[stroke='#0072b2']").first.get_attribute("stroke-width")
    assert float(chosen) >= 2 * float(tied)


def test_a_name_from_right_to_left_stays_before_its_number(visit):
    page = visit(nx.Graph([("חיפה", "עכו")]), start="חיפה", goal="עכו")
    name, button = (page.locator(at).bounding_box() for at in ("#steer bdi", "#steer button"))
    assert name["x"] - button["x"] < 20
