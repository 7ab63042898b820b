from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

import toolkit
from tests.conftest import load_text, run
from tests.samples import CASES
from toolkit.pictures import maps
from toolkit.pictures import scene as s

CHART = "id,manager,name\n1,,Ada\n2,1,<b>Bo</b> & co\n3,1,Cy\n4,2,Di\n5,4,Ed\n"


def texts(file):
    return [each.text for each in ElementTree.parse(file).iterfind(".//{*}text")]


def test_a_heat_map_shades_each_cell_by_its_share(tmp_path):
    toolkit.draw(load_text("S-P0\n---P\n--G0", permeability=1), file := tmp_path / "map.png")
    image = Image.open(file)

    def corner(row, column):
        return image.getpixel((2 * (s.MARGIN + 32 * column + 2), 2 * (s.HEADING + 32 * row + 2)))

    expected = {(0, 0): s.HEAT[5], (1, 1): s.HEAT[4], (0, 1): s.HEAT[3], (2, 0): s.HEAT[2]}
    expected |= {(0, 2): maps.WALL_USED.fill, (1, 3): s.SKY, (0, 3): s.WALL}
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
    assert {"<b>Bo</b> & co", "Di +1"} <= set(texts("tree.svg"))
    run("draw", chart, "--root", 2, "--depth", 2, "--label-column", "name", "-o", "tree.html")
    for file in ("tree.svg", "tree.html"):
        assert not any(name in Path(file).read_text() for name in ("Ada", '"Cy"', ">Cy<", '"Ed"'))
    run("draw", chart, "--depth", 1, "--from", 3, "--to", 4, "-o", "route.svg")
    assert {"1", "2", "3", "4 +1", "on the route"} <= set(texts("route.svg"))


@pytest.mark.parametrize("file", ["tree.svg", "tree.html"])
def test_a_team_is_drawn_without_the_charts_other_tops(write, file):
    chart = write("chart.csv", "id,manager\nada@x,\nzed@x,\nbo@x,ada@x\ncy@x,bo@x\n")
    run("draw", chart, "--root", "bo@x", "-o", file)
    drawn = Path(file).read_text()
    assert [id for id in ("ada@x", "zed@x", "bo@x", "cy@x") if id in drawn] == ["bo@x", "cy@x"]
    run("draw", chart, "-o", file)
    assert "ada@x; zed@x" in Path(file).read_text()


def test_what_cannot_be_drawn_is_refused(write):
    sealed = CASES / "mazes" / "sealed.txt"
    assert run("draw", sealed, "-o", "map.svg").status == 0
    assert run("draw", sealed, "-o", "map.gif").is_refusal("no solution")
    assert run("draw", sealed, "-o", "map.svg", "--depth", 2).is_refusal("--depth")
    assert run("draw", sealed, "-o", "map.bmp").is_refusal(".png")
    assert run("draw", CASES / "graphs" / "parallel.csv", "-o", "dag.svg").is_refusal("--from")
