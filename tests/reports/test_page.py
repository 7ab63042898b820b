"""The HTML page, in a real browser."""

import io
import re

import pytest
from playwright.sync_api import sync_playwright

import toolkit
from tests.conftest import load_text, need
from tests.problems.test_contract import PROBLEMS
from tests.samples import CASES, ROOT, chromium
from toolkit.generate.org import workload
from toolkit.pictures.page import walks

ROOM = CASES / "mazes" / "room-3.txt"
COURTYARDS, COMPANY = (ROOT / "examples" / name for name in ("courtyards.txt", "company.csv"))
HOSTILE = "</script><img src=x>"


@pytest.fixture(scope="module")
def browser():
    program = need(chromium(), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    file = tmp_path / "report.html"

    def visit(problem, **options):
        toolkit.draw(problem, file, **options)
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert (complaints, {url for url in requests if not url.startswith("data:")}) == (
        [],
        {file.as_uri()},
    )


def marker_is_in_view(page):
    marker, stage = (page.locator(name).bounding_box() for name in ("#marker", "#stage"))
    x, y = marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2
    on_stage = 0 < x - stage["x"] < stage["width"] and 0 < y - stage["y"] < stage["height"]
    return on_stage and 0 < y < page.viewport_size["height"] and page.is_visible("#marker")


def point_at(page, row, column):
    return click_at(page, 24 * column - 12, 24 * row - 12)


def click_at(page, x, y):
    page.mouse.click(
        *page.evaluate(
            "([x, y]) => { const at = new DOMPoint(x, "
            "y).matrixTransform(byId('stage').getScreenCTM()); return [at.x, at.y]; }",
            [x, y],
        )
    )
    return page.inner_text("#cell")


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
    monkeypatch.setattr(walks, "MOST_STATES", 400)
    page = visit(problem := toolkit.load(CASES / "mazes" / "room-35.txt"))
    assert "uniform sample of 5" in page.inner_text("#sample")
    page.click("#later")
    assert toolkit.check(problem, page.inner_text("#moves")).optimal


def test_a_puzzle_shows_its_goal_and_the_piece_that_moved(visit):
    page = visit(toolkit.load("8-puzzle", start="123/45./786"))
    assert "".join(page.locator("#scene text").all_text_contents()) == "12345786"
    page.keyboard.press("ArrowRight")
    for board in ("#scene", "#goal-panel"):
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
    for _ in range(16):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.id"))
    assert {"play", "step", "slice", "zoom-in", "stage", "copy"} <= reached
    for owner in ("#stage", "#slice", "#moves"):
        page.press(owner, "ArrowRight")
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
