import io
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

import toolkit
from tests import brute
from tests.conftest import load_text, public, run
from tests.samples import CASES
from toolkit.model.looks import COLOUR_NAMES
from toolkit.pictures.rendering import fonts
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.subject import DrawOptions, Subject
from toolkit.pictures.views import heat_map

CHART = "id,manager,name\n1,,Ada\n2,1,<b>Bo</b> & co\n3,1,Cy\n4,2,Di\n5,4,Ed\n"


def texts(file):
    return [each.text for each in ElementTree.parse(file).iterfind(".//{*}text")]


def test_a_heat_map_shades_each_cell_by_its_share(tmp_path):
    drawing = toolkit.draw(load_text("S-P0\n---P\n--G0", permeability=1))
    drawing.save(file := tmp_path / "map.png")
    image, cells = Image.open(file), drawing.scene.shapes[0]

    def corner(row, column):
        return image.getpixel((2 * (cells.x + 32 * column + 2), 2 * (cells.y + 32 * row + 2)))

    expected = {(0, 0): s.HEAT[5], (1, 1): s.HEAT[4], (0, 1): s.HEAT[3], (2, 0): s.HEAT[2]}
    expected |= {(0, 2): heat_map.WALL_USED.fill, (1, 3): s.SKY, (0, 3): s.WALL}
    assert {cell: corner(*cell) for cell in expected} == {
        c: ImageColor.getrgb(v) for c, v in expected.items()
    }


def test_a_picture_has_a_legend_and_no_folder_name(tmp_path):
    toolkit.draw(
        toolkit.load(CASES / "mazes" / "sample.txt", permeability=1), file := tmp_path / "map.svg"
    )
    assert {"sample.txt", "on every path", "permeable wall used", "slice 3"} <= set(texts(file))
    assert "cases" not in file.read_text()


def test_an_animation_has_a_frame_for_each_state(tmp_path):
    for problem in (load_text("S--\n00G"), toolkit.load("8-puzzle", start="123/.56/478")):
        toolkit.draw(problem, file := tmp_path / "moves.gif")
        assert Image.open(file).n_frames == 4


def test_a_chart_is_cut_and_named(write):
    chart = write("chart.csv", CHART)
    run("draw", chart, "--root", 2, "--depth", 2, "--label-column", "name", "-o", "tree.svg")
    assert {"<b>Bo</b> & co", "Di", "1 direct, 1 in all"} <= set(texts("tree.svg"))
    run("draw", chart, "--root", 2, "--depth", 2, "--label-column", "name", "-o", "tree.html")
    for file in ("tree.svg", "tree.html"):
        assert not any(name in Path(file).read_text() for name in ("Ada", '"Cy"', ">Cy<", '"Ed"'))
    run("draw", chart, "--depth", 1, "--from", 3, "--to", 4, "-o", "route.svg")
    assert {"1", "2", "3", "4", "the route"} <= set(texts("route.svg"))
    assert run("draw", chart, "--root", 2, "--from", 3, "--to", 4, "-o", "a.svg").is_refusal(
        "leaves the team"
    )
    assert run("draw", chart, "--from", 3, "-o", "a.svg").is_refusal("--to")


@pytest.mark.parametrize("file", ["tree.svg", "tree.html"])
def test_a_team_is_drawn_without_the_charts_other_tops(write, file):
    chart = write("chart.csv", "id,manager\nada@x,\nzed@x,\nbo@x,ada@x\ncy@x,bo@x\n")
    run("draw", chart, "--root", "bo@x", "-o", file)
    drawn = Path(file).read_text()
    assert [id for id in ("ada@x", "zed@x", "bo@x", "cy@x") if id in drawn] == ["bo@x", "cy@x"]


def test_what_cannot_be_drawn_is_refused(write):
    sealed = CASES / "mazes" / "sealed.txt"
    assert run("draw", sealed, "-o", "map.svg").status == 0
    assert run("draw", sealed, "-o", "map.gif").is_refusal("no solution")
    assert run("draw", sealed, "-o", "map.svg", "--depth", 2).is_refusal("--depth")
    assert run("draw", sealed, "-o", "map.bmp").is_refusal(".png")
    assert run("draw", CASES / "graphs" / "parallel.csv", "--to", "t", "-o", "dag.svg").is_refusal(
        "--from"
    )


def shapes_of(scene, kind):
    for shape in scene.shapes:
        yield from (
            shapes_of(shape, kind)
            if isinstance(shape, s.Scene)
            else [shape] * isinstance(shape, kind)
        )


def assert_nothing_overlaps(picture):
    boxes = list(shapes_of(picture.scene, s.Box))
    for one, other in combinations(boxes, 2):
        apart_across = one.x + one.width <= other.x or other.x + other.width <= one.x
        assert apart_across or one.y + one.height <= other.y or other.y + other.height <= one.y
    for text in shapes_of(picture.scene, s.Text):
        half = fonts.width(text.text, text.size) / 2
        assert any(
            b.x <= text.x - half
            and text.x + half <= b.x + b.width
            and b.y < text.y < b.y + b.height
            for b in boxes
        )


@given(brute.roads(), st.sampled_from([None, 3]))
def test_no_two_nodes_or_labels_overlap_and_each_link_has_its_cost(roads, within):
    subject = Subject(roads.load(), DrawOptions(within=within))
    assert_nothing_overlaps(picture := subject.picture())
    graph, written = subject.paths.graph, " ".join(t.text for t in shapes_of(picture.scene, s.Text))
    assert all(
        str(graph.unit.length(int(graph.costs[edge]))) in written
        for edge in subject.paths.through_edges
    )


def test_public_london_has_no_station_under_another():
    problem = toolkit.load(public("graphs/london.connections.csv"), start=29, goal=288)
    assert_nothing_overlaps(Subject(problem, DrawOptions()).picture())


@settings(max_examples=30)
@given(st.randoms(use_true_random=True), st.integers(1, 70))
def test_a_chart_fills_a_slide_and_no_two_boxes_overlap(dice, size):
    names = ["Ann", "WWWWWWWWWWWW", "山田 太郎", "Head of " * 5]
    rows = [(at, dice.randrange(at) if at else "", dice.choice(names)) for at in range(size)]
    problem = toolkit.load(
        pd.DataFrame(rows, columns=["id", "manager", "name"]), kind="org", label_column="name"
    )
    assert_nothing_overlaps(Subject(problem, DrawOptions()).picture())
    scene = toolkit.draw(problem).scene
    assert scene.width * 9 == scene.height * 16


def test_a_slide_has_its_title_lines_colours_and_both_job_sharers(write):
    chart = write("a.csv", "id,manager,name,team\n1,,Ada,Top\n2,1,Bo,Sales\n2,1,Cy,Sales\n")
    run(
        "draw",
        chart,
        "--title",
        "Q3",
        "--label-column",
        "name",
        "--label-column",
        "id",
        "--colour-by",
        "team",
        "-o",
        "a.svg",
    )
    assert {"Q3", "Bo / Cy", "2", "Sales", "Top"} <= set(texts("a.svg"))


def test_a_shortened_name_can_be_read_in_full():
    name = " ".join(f"word{at}" for at in range(30))
    drawing = toolkit.draw(toolkit.loads(f"from,to\na,{name}", start="a", goal=name))
    assert f"<title>{name}</title>" in drawing.svg
    assert f"In full: {name}" in " ".join(text.text for text in shapes_of(drawing.scene, s.Text))


def test_letters_that_no_font_has_and_a_gif_too_wide_are_refused(write):
    chart = write("a.csv", "id,manager\n\U00013000\U0001b170,\nb,\U00013000\U0001b170\n")
    assert run("draw", chart, "-o", "a.png").is_refusal("font", "SVG")
    assert run("draw", write("m.txt", "S" + "." * 70_000 + "G"), "-o", "a.gif").is_refusal(
        "too large"
    )
    assert not list(Path().glob("a.[pg]*"))


def test_tiles_named_after_colours_have_them():
    board = toolkit.load("8-puzzle", start="YG/B.", goal="GB/Y.").goal_look()
    assert [COLOUR_NAMES[square.colour] for square in (*board.rows[0], board.rows[1][0])] == [
        "green",
        "blue",
        "yellow",
    ]


def test_an_unsolvable_maze_shows_how_far_the_start_reaches():
    assert set(Subject(load_text("S.#.\n#.#G"), DrawOptions()).annotations.shading) == {
        (0, 0, 0),
        (0, 0, 1),
        (0, 1, 1),
    }


def test_a_notebook_shows_pictures_with_their_figures():
    problem = toolkit.load(CASES / "mazes" / "room-3.txt")
    company = toolkit.Company(io.StringIO(CHART), label_column="name")
    company.remove_employee("Di")
    shown = {
        "6 shortest paths": (problem, toolkit.shortest_paths(problem), toolkit.draw(problem)),
        "length 8": (toolkit.near_paths(problem, within=4)[-1],),
        "headcount 4": (company,),
    }
    for figures, objects in shown.items():
        assert all(part in each._repr_html_() for each in objects for part in ("<svg", figures))
    assert "<b>Bo" not in company._repr_html_()
    assert "layout is made up" in toolkit.loads("from,to\na,b")._repr_html_()
    assert "needs a start" in toolkit.loads("from,to\na,b", goal="b")._repr_html_()


def test_a_slide_of_three_layers_can_be_read(tmp_path):
    jobs = ["Director of Personal Independence Payment and Incapacity Benefit Reassessment"]
    jobs += ["Head of Operations"] * 8
    rows = "".join(
        f"{n},{(n + 6) // 8 or ''},Person {n},{jobs[n % 9]},£{n}000\n" for n in range(1, 300)
    )
    chart = load_text(f"id,manager,name,job,pay\n{rows}", label_column=["name", "job"])
    toolkit.draw(chart, file := tmp_path / "slide.svg", depth=3, sum="pay")
    text = file.read_text()
    scale = min(map(float, re.findall(r"scale\(([\d.]+)\)", text)))
    assert 12 * scale > 8 and "In full" not in text and re.search(r"£[\d,]+<", text)
