"""The lists and the names on the page of a network, and of a chart."""

import networkx as nx
import pandas as pd

from tests.conftest import run
from tests.pictures.browsing import PHONE, on_screen
from tests.samples import ROOT

EXAMPLES = ROOT / "examples"
LINKS = "from,to,km,capacity\nA,B,1,10\nB,C,1,\nC,D,1,0\nD,E,1,100\n"
TRIPS = "from,to,volume\nA,B,5\nB,C,900\nC,D,1\nD,E,20\n"


def test_all_loaded_links_can_be_listed_and_those_over_capacity_are_marked(visit):
    road = nx.path_graph(131)
    nx.set_edge_attributes(
        road, {edge: 4 if edge[0] < 7 else 10 for edge in road.edges}, "capacity"
    )
    page = visit(road, pairs=[(0, 130, 5)], weight=None)
    assert page.inner_text("#busiest summary") == (
        "130 loaded links, the busiest first; 7 over capacity"
    )
    assert page.locator("#busiest .overloaded").count() == 7
    assert page.inner_text("#busiest li") == "0 to 1: load 5, utilisation 125.00% over capacity"
    while page.is_visible("#more-busiest"):
        page.click("#more-busiest")
    assert page.locator("#busiest li").count() == 130


def test_a_blank_capacity_ranks_by_its_load_and_none_is_put_in_words(write, visit):
    write("links.csv", LINKS)
    write("trips.csv", TRIPS)
    rows = visit("links.csv", pairs="trips.csv").locator("#busiest li").all_text_contents()
    assert rows[:2] == [
        "B to C: load 900, no capacity given",
        "C to D: load 1, utilisation infinite (capacity 0) over capacity",
    ]
    screen = run("traffic", "links.csv", "--pairs", "trips.csv").out
    assert screen.index("900") < screen.index("infinite (capacity 0)") and "inf%" not in screen


def test_two_clicks_on_a_listed_link_pin_it_and_let_it_go(visit):
    page = visit(EXAMPLES / "backbone.csv", pairs=EXAMPLES / "demand.csv")
    link = page.locator("#busiest li button").nth(2)
    box = link.bounding_box()
    for is_pinned in (True, False):
        page.mouse.click(box["x"] + 5, box["y"] + box["height"] / 2)
        assert link.bounding_box() == box and link.inner_text() in page.inner_text("#cell")
        assert ("pinned" in page.inner_text("#cell-title")) == is_pinned


def test_the_edits_of_a_route_are_listed_and_stay_in_sight(visit):
    page = visit(
        EXAMPLES / "metro.csv", start="Airport", goal="Stadium", weight="minutes", edits=True
    )
    assert page.locator("#edits li").all_text_contents() == [
        "Airport – Market: length 19, 1 shortest path",
        "Park – Stadium: length 19, 1 shortest path",
        "Market – Park: length 19, 2 shortest paths",
    ]
    assert page.evaluate("byId('scene').firstChild.firstChild.id") == "trail"


def test_the_list_of_nodes_is_in_order_and_follows_the_selection(visit):
    page = visit(nx.path_graph(["n10", "n2", "b", "A"]))
    assert page.locator("#node option").all_text_contents()[1:] == ["A", "b", "n2", "n10"]
    page.mouse.click(*on_screen(page, *page.evaluate("data.links.points[1]")))
    assert page.locator("#node option:checked").text_content() == "n2"
    page.mouse.click(*on_screen(page, *page.evaluate("data.links.runs[0]")[:2]))
    assert page.locator("#node option:checked").text_content() == "n10"


def test_long_names_that_begin_alike_can_be_told_apart(visit):
    names = [f"Metropolitan Central Railway Station, platform {n} for trains" for n in (1, 2, 3)]
    page = visit(nx.path_graph(names))
    assert len({*page.locator("#names text").all_text_contents()}) == 3
    staff = [f"عبد الرحمن بن محمد بن عبد الله بن عبد العزيز آل {end}" for end in ("سعود", "نهيان")]
    chart = pd.DataFrame({"id": [1, 2], "manager": [None, 1], "name": staff})
    page.set_viewport_size(PHONE)
    page = visit(chart, label_column="name")
    shown = page.locator("#rows .name")
    assert len({*shown.all_text_contents()}) == 2
    for box in (each.bounding_box() for each in shown.all()):
        assert box["x"] + box["width"] <= PHONE["width"]


def test_a_route_has_its_own_stops_named_and_no_other_name_on_it(visit):
    grid = nx.grid_2d_graph(30, 30)
    nx.set_node_attributes(grid, {node: node for node in grid}, "pos")
    page = visit(grid, start=(15, 4), goal=(15, 25))
    named = page.evaluate("""() => [...byId("names").children].map((text) => {
      const { x, y, width, height } = text.getBBox();
      return [text.textContent, x, x + width, y, y + height];
    })""")
    (x, bottom), (_, top) = (page.evaluate(f"data.links.points[{450 + at}]") for at in (4, 25))
    assert [name for name, *_ in named[:2]] == ["(15, 25)", "(15, 4)"]
    on_route = [name for name, a, b, c, d in named if a < x < b and c < bottom and d > top]
    assert len(on_route) > 5 and all(name.startswith("(15, ") for name in on_route)


def test_a_long_chain_is_whole_on_a_phone_and_a_shared_label_is_not_all(visit):
    titles = [f"Deputy Director of Corporate Services, grade {n}" for n in range(8)]
    managers = [None, 0, 1, 2, 0, 4, 5, 6]
    chart = pd.DataFrame({"id": range(8), "manager": managers, "name": "N/D", "title": titles})
    page = visit(chart, start=3, goal=7, label_column=["name", "title"])
    page.set_viewport_size(PHONE)
    assert page.inner_text("#route-note").endswith(f"Common manager: N/D · {titles[0]}.")
    assert page.evaluate("byId('route-chain').scrollHeight <= byId('route-chain').clientHeight")
