"""Levels from editors: Tiled's maps, and pictures."""

import base64
import gzip
import json
import zlib

import numpy as np
import pyarrow
import pytest
from PIL import Image

import toolkit
from tests.conftest import answer, load_text, run

IDS = "0=floor,12=wall,3=start,4=goal"
FLIPPED = 0xA0000000
CELLS = [3, 12 | FLIPPED, 4, 0, 12, 0, 0, 0, 0]  # 3 by 3, and 6 moves round the wall
PACKED = np.array(CELLS, "<u4").tobytes()


def tmx(layers, extra=""):
    return f'<?xml version="1.0"?>\n<map tilewidth="8" tileheight="8" {extra}>{layers}</map>'


def layer(cells, extra=""):
    data = f'<data encoding="csv">{",".join(map(str, cells))}</data>'
    return f'<layer width="3" height="3" {extra}>{data}</layer>'


def packed(compression, data):
    data = f'<data encoding="base64" {compression}>\n {base64.b64encode(data).decode()}\n</data>'
    return f'<layer width="3" height="3">{data}</layer>'


MAPS = {
    "csv": layer(CELLS),
    "base64": packed("", PACKED),
    "zlib": packed('compression="zlib"', zlib.compress(PACKED)),
    "gzip": packed('compression="gzip"', gzip.compress(PACKED)),
    "zstd": packed('compression="zstd"', pyarrow.compress(PACKED, "zstd", asbytes=True)),
    "elements": '<layer width="3" height="3"><data>'
    + "".join(f'<tile gid="{id}"/>' if id else "<tile/>" for id in CELLS)
    + "</data></layer>",
    "layers": layer([3, 0, 4, *[0] * 6])
    + f"<group>{layer([0, 12, 0, 0, 12, 0, 0, 0, 0])}</group>"
    + layer([4] * 9, 'visible="0"'),
    "objects": layer([0, 12, 0, 0, 12, 0, 0, 0, 0])
    + '<objectgroup><object name="Start" x="3" y="4"/>'
    '<object gid="4" x="16" y="8" width="8" height="8"/></objectgroup>',
    "chunks": '<layer><data encoding="csv"><chunk x="-1" y="5" width="1" height="3">3,0,0</chunk>'
    '<chunk x="0" y="5" width="2" height="3">12,4,12,0,0,0</chunk></data></layer>',
}


@pytest.mark.parametrize("form", MAPS)
def test_a_tiled_map_in_each_form(form):
    assert answer(load_text(tmx(MAPS[form]), "level.tmx", legend=IDS)) == (6, 1)


def test_a_tiled_map_as_json_or_csv():
    tiles = {"type": "tilelayer", "width": 3, "height": 3, "x": 0, "y": 0, "data": CELLS}
    text = json.dumps({"tilewidth": 8, "tileheight": 8, "layers": [tiles]})
    assert answer(load_text(text, "level.tmj", legend=IDS)) == (6, 1)
    assert answer(load_text(text, "level.json", legend=IDS)) == (6, 1)
    rows = f"3,{12 - 0x60000000},4\n-1,12,-1\n-1,-1,-1\n"
    assert answer(load_text(rows, "level.csv", legend=f"-1=floor,{IDS}")) == (6, 1)


def test_decoration_leaves_the_cell_to_the_layer_below():
    text = tmx(layer(CELLS) + layer([7] * 9))
    assert answer(load_text(text, "level.tmx", legend=f"{IDS},7=decoration")) == (6, 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tmx(layer([*CELLS[:-1], 99])), ["tile id 99", "--legend"]),
        (tmx(layer(CELLS[:-1])), ["not a sound Tiled map"]),
        (tmx(layer(CELLS), 'orientation="hexagonal"'), ["orthogonal"]),
        (tmx(""), ["no visible layer"]),
        (tmx('<layer width="99999" height="99999"><data>1</data></layer>'), ["limit"]),
    ],
    ids=range(5),
)
def test_a_faulty_map_gets_one_message(write, text, words):
    assert run("solve", write("level.tmx", text), "--legend", IDS).is_refusal(*words)


def picture(name, side, rows=("g#r", ".#.", "...")):
    colours = {"g": (0, 255, 0), "r": (255, 0, 0), "#": (20, 20, 40), ".": (250, 250, 240)}
    cells = np.array([[colours[mark] for mark in row] for row in rows], np.uint8)
    Image.fromarray(cells.repeat(side, 0).repeat(side, 1)).save(name)
    return name


@pytest.mark.parametrize("ending", ["png", "gif", "bmp"])
@pytest.mark.parametrize("side", [1, 7])
def test_a_picture_at_any_whole_number_of_pixels(write, ending, side):
    problem = toolkit.load(picture(f"m.{ending}", side), legend="#00FF00=start,red=goal")
    assert answer(problem) == (6, 1)
    assert problem.assumptions()["cell_size"] == side


def test_a_picture_with_strange_colours_lists_them(write):
    assert run("solve", picture("m.png", 2)).is_refusal("#00ff00", "#ff0000", "--legend")
    plain = picture("plain.png", 4, [".#.", "..."])
    ends = "--from", "1,1", "--to", "1,3"
    assert run("solve", plain, *ends, "--json").json["length"] == 4
    assert run("solve", plain, *ends, "--cell-size", 3).is_refusal("but of 4")


def test_a_toml_file_can_carry_a_picture_and_its_legend(write):
    picture("m.png", 3)
    text = 'kind = "maze"\nfile = "m.png"\n[legend]\nlime = "start"\n"#ff0000" = "goal"\n'
    assert answer(toolkit.load(write("level.toml", text))) == (6, 1)


OPEN = layer([3, 0, 4, *[0] * 6])


@pytest.mark.parametrize(
    "more",
    [
        '<objectgroup><object name="wall" x="8" y="0" width="8" height="16"/>'
        '<object x="0" y="0" width="90" height="9"><text>Hello</text></object></objectgroup>',
        '<group offsetx="8"><objectgroup><object name="wall" x="1" y="-9" width="6" height="24"/>'
        "</objectgroup></group>",
        '<layer width="1" height="2" offsetx="8"><data encoding="csv">12,12</data></layer>',
    ],
    ids=["rectangle", "group", "layer"],
)
def test_rectangles_and_offsets_put_walls_where_the_editor_shows_them(more):
    assert answer(load_text(tmx(OPEN + more), "level.tmx", legend=IDS)) == (6, 1)


def test_an_object_whose_cells_are_in_doubt_is_refused(write):
    line = '<object name="wall" x="8" y="0"><polyline points="0,0 0,16"/></object>'
    file = write("level.tmx", tmx(f"{OPEN}<objectgroup>{line}</objectgroup>"))
    assert run("solve", file, "--legend", IDS).is_refusal("'wall'", "no rectangle")


def test_tile_0_is_no_wall_where_another_id_is(write):
    file = write("level.csv", "3,1,4\n0,1,0\n0,0,0\n")
    assert run("solve", file, "--legend", "1=wall,3=start,4=goal").is_refusal("tile id 0")


def test_a_middle_grey_is_asked_about(write):
    Image.fromarray(np.array([[255, 128, 255]], np.uint8)).save("m.png")
    assert run("solve", "m.png", "--from", "1,1", "--to", "1,3").is_refusal("#808080")


def test_no_wall_is_painted_in_the_colour_of_the_floor(write):
    Image.new("L", (2, 2)).save("m.png")
    options = "--from", "1,1", "--to", "2,2", "--legend", "black=floor", "--cell-size", 1
    outcome = run("edits", "m.png", *options, "--make-unique", "--write", "new.png")
    assert outcome.is_refusal("nothing in the legend is a wall")
