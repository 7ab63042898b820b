"""The HTML page, in a real browser."""

import io
import json
import re

import pytest

import toolkit
from tests.conftest import load_text, public
from tests.pictures.browsing import (
    PHONE,
    READ_BOARD,
    click_at,
    is_on_screen,
    letters_of,
    on_screen,
    point_at,
)
from tests.problems.test_contract import PROBLEMS
from tests.samples import CASES, ROOT
from toolkit.generate.org import workload
from toolkit.pictures.page import game
from toolkit.pictures.page import paths as page_paths

ROOM = CASES / "mazes" / "room-3.txt"
COURTYARDS, COMPANY = (ROOT / "examples" / name for name in ("courtyards.txt", "company.csv"))
DUNGEON, METRO = (ROOT / "examples" / name for name in ("dungeon.toml", "metro.csv"))
OPEN_FLOOR = "######\n#    #\n# $$ #\n#@ ..#\n#    #\n######\n"
OUTLINES = "paths => paths.map((each) => each.getAttribute('d'))"
AXES = ("x", "width"), ("y", "height")
HOSTILE = "</script><img src=x>"


def marker_is_in_view(page):
    marker, stage = (page.locator(name).bounding_box() for name in ("#marker", "#stage"))
    x, y = marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2
    on_stage = 0 < x - stage["x"] < stage["width"] and 0 < y - stage["y"] < stage["height"]
    return on_stage and 0 < y < page.viewport_size["height"] and page.is_visible("#marker")


@pytest.mark.parametrize("zooms", [0, 4])
def test_the_view_follows_the_marker_through_the_slices(visit, zooms):
    problem = toolkit.load(CASES / "mazes" / "cube-25.txt", permeability=10)
    page, states = visit(problem), toolkit.shortest_paths(problem)[0].states
    for _ in range(zooms):
        page.click("#zoom-in")
    page.focus("#forward")
    for state in states[1:]:
        page.keyboard.press("ArrowRight")
        assert marker_is_in_view(page)
        assert page.input_value("#slice") == f"{state.cell[0] + 1} of 25"
    assert "9,422,656,736" in page.inner_text("#budgets [aria-current]")


def test_a_cell_tells_its_share_and_its_edits(visit):
    page = visit(toolkit.load(COURTYARDS, permeability=2))
    assert "Block it: length 52, 100,359,000 shortest paths" in point_at(page, 16, 29)
    assert "Open it: length 48, 69,901,800" in point_at(page, 15, 30)
    page = visit(toolkit.load(ROOM))
    told = point_at(page, 2, 2)
    assert all(part in told for part in ("Row 2, column 2", "4 of 6", "length 4, 2 shortest"))
    page.click("#forced summary")
    page.get_by_role("button", name="3,3").click()
    assert "6 of 6" in page.inner_text("#cell")


def test_any_solution_can_be_steered_to_or_drawn(visit):
    problem = toolkit.load(COURTYARDS)
    page, paths = visit(problem), toolkit.shortest_paths(problem)
    for _ in range(10):
        page.locator("#steer button").last.click()
    assert page.inner_text("#moves")[:10] == str(paths[-1])[:10]
    page = visit(toolkit.load(ROOM))
    assert page.locator("#steer button").all_inner_texts() == ["E · 3 paths", "S · 3 paths"]
    drawn = page.evaluate(
        "Array.from({length: 600}, () => (byId('random').click(), byId('moves').textContent))"
    )
    assert sorted(set(drawn)) == [*map(str, toolkit.shortest_paths(toolkit.load(ROOM)))]
    assert min(map(drawn.count, set(drawn))) > 55  # five standard deviations below 100


def test_too_many_states_give_a_sample_and_the_page_says_so(visit, monkeypatch):
    monkeypatch.setattr(page_paths, "MOST_STATES", 400)
    page = visit(problem := toolkit.load(CASES / "mazes" / "room-35.txt"))
    assert "uniform sample of 5" in page.inner_text("#sample")
    page.click("#later")
    assert toolkit.check(problem, page.inner_text("#moves")).optimal


def test_a_puzzle_shows_its_goal_and_the_piece_that_moved(visit):
    page = visit(toolkit.load("8-puzzle", start="123/45./786"))
    assert "".join(page.locator("#things text").all_text_contents()) == "12345786"
    page.keyboard.press("ArrowRight")
    for board in ("#things", "#goal-panel"):
        assert "".join(page.locator(f"{board} text").all_text_contents()) == "12345678"
    assert page.locator("#trail path").count() == 1
    page = visit(toolkit.load("rush-hour"))
    assert "exit" in page.inner_text("#legend")
    assert "_" not in page.inner_text("body")


def test_a_graph_lists_the_chosen_path_with_its_running_cost(visit):
    page = visit(toolkit.load(ROOT / "examples" / "metro.csv", start="Airport", goal="Stadium"))
    page.locator("#listing td").first.wait_for()
    assert page.locator("#listing td:last-child").all_inner_texts() == ["8", "10", "17"]


def test_a_network_s_map_tells_of_its_links_and_nodes(visit):
    network, demand, sites = (
        ROOT / "examples" / f"{n}.csv" for n in ("backbone", "demand", "sites")
    )
    page = visit(network, pairs=demand, positions=sites)
    loads = toolkit.traffic(network, demand)
    for edge in (0, 8):
        x1, y1, x2, y2 = page.evaluate(f"data.links.runs[{edge}]")
        told, link = click_at(page, (x1 + x2) / 2, (y1 + y2) / 2), loads.iloc[edge]
        assert f"{link.source} to {link.target}" in told and f"load {link.load:g}" in told
        assert f"utilisation {link.utilisation:.2%}" in told
    page.select_option("#node", label="Hull")
    assert "load in 110, load out 20" in page.inner_text("#cell")


def test_the_keyboard_does_everything_and_the_player_leaves_it_to_others(visit):
    page = visit(toolkit.load(CASES / "mazes" / "sample.txt"))
    reached = set()
    for _ in range(24):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.id"))
    assert {"play", "step", "slice", "zoom-in", "stage", "copy"} <= reached
    for owner, key in (("#stage", "Shift+ArrowRight"), ("#slice", "ArrowLeft")):
        page.press(owner, key)
        assert page.inner_text("#status").startswith("Start")
    assert "row 2, column 3" in page.inner_text("#cell")
    page.press("#step", "ArrowRight")
    page.press("#steer button", "Enter")
    page.keyboard.press("Enter")
    assert page.inner_text("#status").startswith("Move 3 of 10")


def test_after_back_the_controls_and_the_picture_agree(visit):
    page = visit(toolkit.load(CASES / "mazes" / "sample.txt"))

    def shown():
        controls = page.input_value("#step"), page.input_value("#slice"), page.inner_text("#status")
        return *controls, page.locator("#marker").bounding_box()

    page.fill("#step", "7")
    before = shown()
    page.wait_for_function("() => history.state?.step === 7")
    page.goto("about:blank")
    page.go_back()
    assert shown() == before


@pytest.mark.parametrize("name", ["castle", "rush-hour", "org", "decode", "costed graph"])
@pytest.mark.parametrize("mode", [{"color_scheme": "dark"}, {"forced_colors": "active"}])
def test_a_phone_needs_no_sideways_scrolling(visit, name, mode):
    page = visit(PROBLEMS[name]())
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(**mode)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(0 < row.bounding_box()["height"] < 25 for row in page.locator("#tables tr").all())
    assert page.locator(".bar div").first.bounding_box()["height"] > 5
    ink, paper = page.evaluate(
        "(s => [s.color, s.backgroundColor])(getComputedStyle(document.body))"
    )
    assert ink != paper


@pytest.mark.parametrize("header", ["id,manager\nb,", "from,to\nb,c"])
def test_a_name_stays_text(visit, header):
    page = visit(load_text(f"{header}\n{HOSTILE},b\n", "<img src=y>.csv", start="b", goal=HOSTILE))
    assert HOSTILE in page.inner_text("#route" if "manager" in header else "#moves")
    assert HOSTILE in " ".join(page.locator("#stage text").all_text_contents())
    assert page.locator("img").count() == 0


def test_search_jumps_deep_into_a_large_chart(visit):
    rows = "".join(f"{a},{b},Zoë {a}x,1\n" for a, b in workload(30_000, 1).managers)
    problem = load_text(f"id,manager,name,pay\n{rows}", label_column="name")
    table = toolkit.org_stats(io.StringIO(f"id,manager,name,pay\n{rows}"), columns="name")
    deepest = table.loc[table["layer"].idxmax()]
    page = visit(problem, sum="pay", min_group=1)
    page.fill("#search", f"zoe {deepest['id']}x")
    page.keyboard.press("Enter")
    assert page.inner_text("#person h2") == deepest["name"]
    assert f"layer\n{deepest['layer']}" in page.inner_text("#person")
    row, tree = (page.locator(each).bounding_box() for each in ("[aria-selected=true]", "#tree"))
    assert 0 < row["y"] - tree["y"] < tree["height"]
    assert page.locator("*").count() < 2000
    page.press("#tree", "ArrowLeft")
    assert page.inner_text("#person h2") == f"Zoë {deepest['manager']}x"
    page.go_back()
    assert "pay below\n29,999" in page.inner_text("#person")


def test_a_route_is_a_chain_of_names_in_an_analyst_s_words(visit):
    page = visit(toolkit.load(COMPANY, label_column="name", start=112, goal=121))
    assert "4 degrees of separation. Common manager: Chief Executive" in page.inner_text("#route")
    assert page.locator("#route li").all_inner_texts()[:2] == ["Platform Engineer", "Platform Lead"]
    assert not re.search("(?i)state|solution|shortest", page.inner_text("body"))


def test_a_cut_chart_says_so_and_has_true_team_sizes(visit):
    page = visit(toolkit.load(COMPANY, label_column="name"), root=110, depth=1)
    assert "This chart is cut" in page.inner_text("#notices")
    assert "2 direct, 5 in all" in page.inner_text("#tree")
    assert page.locator("#figures dd").all_inner_texts() == ["6", "1"]
    assert not re.search("Chief|Lead|Sales", page.content())


@pytest.mark.parametrize(
    "make",
    [
        lambda: toolkit.load("klotski"),
        lambda: load_text(OPEN_FLOOR, metric="push"),
        pytest.param(
            lambda: toolkit.load(public("sokoban/microban.xsb"), level=5, metric="push"),
            id="public",
        ),
    ],
)
def test_every_solution_shows_the_boards_that_the_rules_give(visit, make, monkeypatch):
    monkeypatch.setattr(game, "MOST_STATES", 0)
    monkeypatch.setattr(game, "MOST_BY_THE_RULES", 0)
    page, paths = visit(problem := make()), toolkit.shortest_paths(problem)
    shown = page.evaluate(
        f"""() => JSON.stringify(Array.from({{length: {paths.count}}}, () => {{
          const boards = Array.from({{length: {paths.length}}}, () =>
            (byId("forward").click(), ({READ_BOARD})()));
          const moves = byId("moves").textContent;
          byId("later").click();
          return [moves, boards];
        }}))"""
    )
    for path, (moves, boards) in zip(paths, json.loads(shown), strict=True):
        assert moves == str(path)
        state = problem.start
        for move, board in zip(path.moves, boards, strict=True):
            state = problem.successors(state)[move]
            assert board == letters_of(problem, state)


@pytest.mark.parametrize("wanted", [{"best": 5}, {"within": 5}])
def test_near_paths_come_in_the_order_of_paths_with_their_lengths(visit, wanted):
    problem = toolkit.load(METRO, start="Airport", goal="Stadium")
    page, paths = visit(problem, **wanted), toolkit.near_paths(problem, **wanted)
    for number, path in enumerate(paths, 1):
        assert page.inner_text("#which") == f"Path {number} of {paths.count}, length {path.length}"
        assert page.inner_text("#moves") == f"Airport > {path}"
        page.click("#later")


def test_what_is_said_of_game_tiles_is_true(visit):
    page = visit(toolkit.load(DUNGEON))
    for cell in ((5, 4), (3, 2)):  # the ice that is slid over, and the portal that is jumped from
        told = point_at(page, *cell)
        assert "2 of 2 shortest paths" in told and "without stopping" in told
    for cell in ((5, 4), (1, 8), (5, 3)):
        assert "none was tried" in point_at(page, *cell)
    assert "trap" in point_at(page, 3, 8) and "trap" not in point_at(page, 2, 8)


def test_a_key_goes_when_it_is_taken_and_a_jump_has_no_line(visit):
    page = visit(toolkit.load(DUNGEON))
    for step, keys in ((7, 1), (8, 0), (18, 0), (0, 1)):
        page.fill("#step", str(step))
        assert page.locator("#things text").all_text_contents().count("a") == keys
    trail = page.locator("#trail path").first.get_attribute("d")
    lines = [[*map(float, each)] for each in re.findall(r"M(\S+) (\d+)[L ]+(\d+) (\d+)", trail)]
    assert len(lines) > 10 and all(x1 == x2 or y1 == y2 for x1, y1, x2, y2 in lines)


def test_edits_are_listed_in_rank_and_lead_to_their_cells(visit):
    page, table = visit(problem := toolkit.load(DUNGEON)), toolkit.edits(problem)
    names = [f"{edit.edit.title()} {edit.row},{edit.column}" for edit in table.itertuples()]
    harmful, helpful = (
        page.locator(f"#{at} li button").all_inner_texts() for at in ("edits", "helps")
    )
    assert harmful + helpful[::-1] == names
    page.locator("#edits li button").first.click()
    assert "Row 2, column 8" in page.inner_text("#cell")
    page.check("#shade")
    assert "".join(page.locator("#shading path").evaluate_all(OUTLINES)).count("M") == len(table)


def test_the_opening_that_helps_most_heads_a_list(visit):
    page = visit(COURTYARDS, budget=2)
    best = toolkit.edits(COURTYARDS, budget=2).iloc[-1]
    first = page.locator("#helps li").first.inner_text()
    assert first.startswith(f"Open {best['row']},{best['column']}: length {best['length']:.0f}")


def test_arrows_step_after_any_click_and_the_list_follows(visit):
    page = visit(toolkit.load(COURTYARDS))
    page.click("#listing summary")
    for control in ("#later", "#random", "#fit", "#stage"):
        page.click(control)
        before = int(page.input_value("#step"))
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#listing [aria-current] td") == str(before + 1)


def test_a_click_pins_a_cell_and_plus_zooms_where_the_pointer_is(visit):
    page = visit(toolkit.load(COURTYARDS))
    told, place = point_at(page, 8, 12), on_screen(page, 24 * 20, 24 * 10)
    page.mouse.move(*place)
    assert page.inner_text("#cell") == told
    for _ in range(4):
        page.keyboard.press("+")
    before = on_screen(page, 24 * 20, 24 * 10)
    page.mouse.move(*before)
    page.keyboard.press("+")
    assert on_screen(page, 24 * 20, 24 * 10) == pytest.approx(before, abs=2)


def test_the_start_covers_one_cell_once_cells_can_be_seen(visit):
    page = visit(
        load_text(("." * 200 + "\n") * 200, "m.txt", kind="maze", start="100,100", goal="100,105")
    )
    for _ in range(6):
        page.click("#zoom-in")
    cell = on_screen(page, 24, 0)[0] - on_screen(page, 0, 0)[0]
    assert page.locator("#things circle").last.bounding_box()["width"] <= cell


def test_on_a_phone_answers_and_controls_are_in_sight(visit):
    page = visit(toolkit.load(DUNGEON))
    page.set_viewport_size(PHONE)
    page.wait_for_function("() => stage.scale < 2")
    point_at(page, 5, 4)
    panel, cell = (page.locator(name).bounding_box() for name in ("#cell-panel", "#overlay rect"))
    assert is_on_screen(page, "#cell") and cell["y"] + cell["height"] <= panel["y"]
    page = visit(toolkit.load(COMPANY, label_column="name"))
    page.click("#person-1 .name")
    assert is_on_screen(page, "#person h2")
    page = visit(PROBLEMS["travels"]())
    assert is_on_screen(page, "#later") and is_on_screen(page, "#play")


def test_a_chart_s_lists_and_search_tell_people_apart(visit):
    column = "Salary cost of all those who report to this post and to its posts (£)"
    rows = "".join(f"{n},{n // 10 or ''},N/D,Clerk {n},{n}\n" for n in range(1, 80))
    problem = load_text(f"id,manager,name,job,{column}\n{rows}", label_column=["name", "job"])
    page = visit(problem, sum=column)
    assert "N/D · Clerk 1" in page.inner_text("#tree")
    assert page.locator("#person dd").last.bounding_box()["width"] > 100
    page.fill("#search", "clerk")
    assert "79 found; these are the first 50" in page.inner_text("#found")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#person dd") == "2"
    mark = page.locator("#selected").bounding_box()
    name = page.locator("#scene").get_by_text("Clerk 2", exact=True).bounding_box()
    assert all(0 < name[axis] - mark[axis] < mark[side] for axis, side in AXES)
