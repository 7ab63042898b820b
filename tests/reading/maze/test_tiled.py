"""Tiled maps as real games have them: hidden and covered walls, many ids, and objects."""

import json
import pickle

import pytest

import toolkit
from tests.conftest import answer, load_text, run, solved
from tests.reading.maze.test_editor_files import IDS, OPEN, layer, tmx
from tests.samples import CASES, FAULTS
from toolkit.reading.batches.jobs import Job
from toolkit.reading.options import Options

MAPS = CASES / "misreads" / "tiled"
WALLS = [0, 12, 0, 0, 12, 0, 0, 0, 0]
FLOOR = layer([3, 1, 4, *[1] * 6], 'name="floor"')
COLLIDES = '<properties><property name="collides" type="bool" value="true"/></properties>'


@pytest.mark.parametrize("name", ["collides-under.tmj", "collides-hidden.tmj"])
@pytest.mark.parametrize("legend", ["1=floor,2=wall", "*=floor", "1=floor"])
def test_a_wall_that_is_marked_as_colliding_blocks_wherever_it_is(name, legend):
    assert solved(MAPS / name, "3,3", "3,5", "--legend", legend) == "6: 1"


def test_a_layer_can_be_left_out():
    file, legend = MAPS / "overlay.tmj", ("--legend", "1=floor,2=wall")
    assert solved(file, "3,3", "3,5", *legend, "--layers", "Floor") == "6: 1"
    assert run("stuck", file, *legend).is_refusal("'overlay'", "not colliding", "--layers")
    assert run("solve", file, *legend, "--layers", "flor").is_refusal("'floor'")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, (7, 21)) for name in ("iso", "align", "template", "tileclass")),
        ("infinite-empty-layer", (7, 21)),
        ("stretched", (None, 0)),
    ],
)
def test_objects_lie_where_tiled_draws_them(name, expected):
    assert answer(toolkit.load(MAPS / f"{name}.tmx", legend="0=wall,1=floor,2=wall")) == expected


@pytest.mark.parametrize(
    "layers",
    [
        layer(WALLS, 'name="walls"') + FLOOR,
        FLOOR + layer(WALLS, 'name="walls" visible="0"'),
        FLOOR + layer(WALLS, 'name="walls" opacity="0"'),
        FLOOR + f'<group name="walls" visible="0">{layer(WALLS)}</group>',
        FLOOR + '<objectgroup name="walls" visible="0">'
        '<object name="wall" x="8" y="0" width="8" height="16"/></objectgroup>',
    ],
    ids=["covered", "hidden", "transparent", "group", "objects"],
)
def test_any_other_covered_or_hidden_wall_is_asked_about(write, layers):
    ask = "solve", write("a.tmx", tmx(layers)), "--legend", f"{IDS},1=floor"
    assert run(*ask).is_refusal("row 1, column 2", "--layers")
    assert run(*ask, "--layers", "floor", "--json").json["length"] == 2
    on_top = layers.startswith(FLOOR)
    assert run(*ask, "--layers", "floor,walls", "--json").json["length"] == (6 if on_top else 2)


def test_a_layer_may_be_marked_as_colliding():
    walls = layer([0, 9, 0, 0, 9, 0, 0, 0, 0], 'visible="0"').replace("<data", COLLIDES + "<data")
    assert answer(load_text(tmx(walls + FLOOR), "a.tmx", legend="3=start,4=goal,*=floor")) == (6, 1)


def test_a_star_does_not_make_floor_of_a_collision_layer(write):
    file = write("a.tmx", tmx(FLOOR + layer(WALLS, 'name="Collisions" visible="0"')))
    assert run("solve", file, "--legend", "3=start,4=goal,*=floor").is_refusal("tile id 12")


@pytest.mark.parametrize(
    "legend", ["0-400=floor,200-210=wall", "*=floor,200..210=wall", "201,205=wall,*=floor"]
)
@pytest.mark.parametrize("form", ["tmx", "csv"])
def test_a_legend_takes_ranges_lists_and_a_star(legend, form):
    cells = [3, 201, 4, 100, 205, 101, 102, 103, 300]
    rows = "3,201,4\n100,205,101\n102,103,300\n"
    text = tmx(layer(cells)) if form == "tmx" else rows
    assert answer(load_text(text, f"a.{form}", legend=f"{legend},3=start,4=goal")) == (6, 1)


def test_all_unknown_ids_are_listed_once_as_ranges(write):
    ids = [*range(1, 301), *range(400, 1000, 2)]
    tiles = {"type": "tilelayer", "width": 30, "height": 20, "data": ids}
    file = write("a.tmj", json.dumps({"tilewidth": 8, "tileheight": 8, "layers": [tiles]}))
    said = run("solve", file, "--legend", "1=start,2=goal").err
    assert f"ids 3-300, {', '.join(map(str, ids[300:]))}." in said


def things(objects, tileset=""):
    return tmx(f"{tileset}{OPEN}<objectgroup>{objects}</objectgroup>")


@pytest.mark.parametrize(
    ("objects", "tileset"),
    [
        ('<object name="wall" x="16" y="0" width="16" height="8" rotation="90"/>', ""),
        ('<object gid="12" x="8" y="16" width="8" height="16"/>', ""),
        ('<object gid="12" x="12" y="8" width="8" height="16"/>', 'objectalignment="center">'),
        ('<object gid="12" x="0" y="16" width="8" height="16"/>', '><tileoffset x="8" y="0"/>'),
        ('<object gid="7" x="8" y="16"/>', 'tileheight="16"><tile id="6" class="wall"/>'),
        (f'<object x="8" y="0" width="8" height="16">{COLLIDES}</object>', ""),
    ],
)
def test_turned_stretched_and_shifted_objects(objects, tileset):
    tileset = tileset and f'<tileset firstgid="1" {tileset}</tileset>'
    assert answer(load_text(things(objects, tileset), "a.tmx", legend=IDS)) == (6, 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            things('<object gid="12" x="8" y="8"/>', '<tileset firstgid="1" source="t.tsx"/>'),
            "t.tsx",
        ),
        (things('<object template="gone.tx" x="8" y="8"/>'), "gone.tx"),
        (tmx(OPEN + layer(WALLS, 'parallaxx="0.5"')), "parallax"),
        (tmx(OPEN + "<heightmap/>"), "<heightmap>"),
        (tmx(OPEN.replace('"csv"', '"hex"')), "hex"),
        (tmx(layer([3, 5 | 0x80000000, 4, *[0] * 6])), "flipped"),
    ],
    ids=range(6),
)
def test_what_is_not_understood_is_refused_by_name(write, text, words):
    assert run("solve", write("a.tmx", text), "--legend", f"{IDS},5=one-way E").is_refusal(words)


def test_the_ends_may_stand_on_a_layer_that_was_not_named():
    options = {"legend": "0=wall,1=floor,2=wall", "layers": "g"}
    assert answer(toolkit.load(MAPS / "stretched.tmx", **options)) == (7, 21)


def test_a_map_travels_with_its_templates_and_tilesets(write):
    files = [
        write(name, (MAPS / name).read_text()) for name in ("template.tmx", "hero.tx", "t.tsx")
    ]
    job = pickle.loads(pickle.dumps(Job(files[0], Options.of({"legend": "1=floor"})).packed()))
    for name in files:
        write(name, "gone")
    assert answer(job.load()) == (7, 21)


@pytest.mark.parametrize("mark", [f'visible="0">{COLLIDES}', 'class="wall">'])
@pytest.mark.parametrize("ground", ["1", "1-2"])
def test_a_collision_layer_may_be_painted_with_the_ground(mark, ground):
    walls = layer([0, 1, 0, 0, 1, 0, 0, 0, 0], 'name="above"').replace(">", f" {mark}", 1)
    legend = f"{ground}=floor,3=start,4=goal"
    assert answer(load_text(tmx(FLOOR + walls), "m.tmx", legend=legend)) == (6, 1)


@pytest.mark.parametrize("name", ["nested-property", "collision-class"])
@pytest.mark.parametrize("legend", ["*=floor", "1-9=floor"])
def test_collision_by_a_class(name, legend):
    assert solved(FAULTS / f"{name}.tmx", "1,1", "1,3", "--legend", legend) == "4: 1"


@pytest.mark.parametrize(
    ("name", "cause"), [("missing-tileset", "gone.tsx"), ("one-sided", "'ge_collide_left'")]
)
def test_what_may_collide_is_refused_until_the_legend_names_it(name, cause):
    file = FAULTS / f"{name}.tmx"
    for legend in ("*=floor", "1-2=floor"):
        ask = "solve", file, "--from", "1,1", "--to", "1,3", "--legend", legend
        assert run(*ask).is_refusal(cause, "--legend")
    assert solved(file, "1,1", "1,3", "--legend", "1=floor,2=floor") == "2: 1"
    assert solved(file, "1,1", "1,3", "--legend", "1=floor,2=wall") == "4: 1"


def test_a_group_s_parallax_holds_for_its_layers():
    ask = "solve", FAULTS / "group-parallax.tmx", "--legend", "1=floor,2=wall"
    assert run(*ask).is_refusal("'cloud'", "parallax")


def said(name, value, **more):
    return {"properties": [{"name": name, "value": value, **more}]}


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (said("physics", {"body": {"solid": True}}), 4),
        (said("collides", "yes"), 4),
        (said("type", "solid"), 4),
        ({"class": "Obstacles"}, 4),
        (said("collide_left", False), 2),
        (said("wall_colour", "red"), 2),
        (said("collision", "top"), "'collision'"),
        (said("blocksLeft", True), "'blocksLeft'"),
        (said("walkable_north", False), "'walkable_north'"),
        (said("body", {}, propertytype="Collider"), "'Collider'"),
        ({"class": "OneWayCollider"}, "'OneWayCollider'"),
    ],
)
@pytest.mark.parametrize("holder", ["tile", "tileset", "layer", "group"])
def test_whatever_speaks_of_collision_is_understood_or_refused(write, holder, part, expected):
    def of(name):
        return part if holder == name else {}

    size = {"width": 3, "height": 2}
    top = {"data": [0, 2, 0, 0, 0, 0], **size, **of("layer")}
    level = {
        "tilewidth": 8,
        "tilesets": [{"firstgid": 2, "tiles": [{"id": 0, **of("tile")}], **of("tileset")}],
        "layers": [{"data": [1] * 6, **size}, {"type": "group", "layers": [top], **of("group")}],
    }
    ends = "--from", "1,1", "--to", "1,3"
    outcome = run(
        "solve", write("a.tmj", json.dumps(level)), *ends, "--legend", "*=floor", "--json"
    )
    if isinstance(expected, str):
        assert outcome.is_refusal(expected)
    else:
        assert outcome.json["length"] == expected
