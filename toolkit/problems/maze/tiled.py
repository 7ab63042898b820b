"""Maps from the Tiled editor: `.tmx`, `.tmj`, and its CSV. A tile's id is the number in the
file."""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import ceil, cos, floor, radians, sin
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from toolkit.errors import InputError, TooLargeError
from toolkit.files.markup import parse_xml
from toolkit.files.source import Source
from toolkit.model import MAX_STATES, Array
from toolkit.problems.maze.legend import Symbols
from toolkit.problems.maze.marks import Marked
from toolkit.problems.maze.tiles import Role, Tile, tile_of

ID_BITS = 0x0FFFFFFF  # the bits above say how a tile is flipped
MOST_CELLS = 4 * MAX_STATES
ROW_OF_IDS = re.compile(r" *-?[0-9]{1,10} *(?:[,;\t] *-?[0-9]{1,10} *)+[,;\t]? *")

Layer = dict[str, Any]


def is_map(source: Source) -> bool:
    opening = source.text[:2000]
    if opening.lstrip().startswith("{"):
        return '"tilewidth"' in source.text and '"layers"' in source.text
    return bool(re.search(r"<map\s[^>]*tilewidth", opening))


def is_csv(source: Source, legend: Symbols | None) -> bool:
    """Rows of ids that are not all single digits, or where another digit than 0 is the wall. With
    no legend, only few ids and a -1 tell them from a table."""
    lines = [
        line for line in source.text[:20_000].split("\n")[:-1] or [source.text] if line.strip()
    ]
    if not lines or not all(map(ROW_OF_IDS.fullmatch, lines)):
        return False
    rows = [re.findall("-?[0-9]+", line) for line in lines]
    ids = {id for row in rows for id in row}
    if legend is not None:
        walls = {id for id in ids if legend.get(id) == Tile(Role.WALL)}
        is_zero_open = "0" in ids and walls and not any("0" in marks for marks in legend)
        return bool(is_zero_open or re.search("-|[0-9]{2}", source.text))
    is_matrix = all(row[at : at + 1] in (["0"], ["-1"]) for at, row in enumerate(rows))
    return (
        "-1" in ids
        and len(rows[0]) > 3
        and 3 * len(ids) <= len(rows) * len(rows[0])
        and not is_matrix
    )


def read_csv(source: Source, legend: Symbols) -> Marked:
    rows = {n: text for n, text in enumerate(source.text.split("\n"), 1) if text.strip()}
    cells = [re.findall("-?[0-9]+", text) for text in rows.values()]
    for (line, text), row in zip(rows.items(), cells, strict=True):
        if len(row) != len(cells[0]) or not ROW_OF_IDS.fullmatch(text):
            raise source.error(f"expected {len(cells[0])} tile ids, as in the first row.", line)
    ids = np.array(cells).astype(np.int64)
    ids = np.where((ids < 0) & (ids > -(1 << 20)), ids, ids & ID_BITS)
    return replace(Marked.of(source, ids, legend, "tile id"), lines=list(rows))


def read_map(source: Source, legend: Symbols) -> Marked:
    """The topmost tile of the visible layers decides a cell, and an object outranks any tile."""
    is_json = source.text.lstrip().startswith("{")
    try:
        layout = json.loads(source.text) if is_json else _as_json(parse_xml(source))
        if layout.get("orientation", "orthogonal") not in ("orthogonal", "isometric"):
            raise source.error("the map's cells are not square. Give an orthogonal map.")
        return _flattened(source, layout, legend)
    except (KeyError, TypeError, IndexError, AttributeError, OverflowError, zlib.error) as error:
        raise source.error(f"this is not a sound Tiled map ({error!r}). Save it again.") from None
    except (ValueError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise source.error(f"this is not a sound Tiled map ({error}). Save it again.") from None


def _flattened(source: Source, layout: Layer, legend: Symbols) -> Marked:
    layers = list(_visible(layout, np.zeros(2)))
    # An isometric layer's offset only lifts it on the screen.
    is_flat = layout.get("orientation") != "isometric"
    sides = "tileheight", "tilewidth" if is_flat else "tileheight"
    cell = np.array([layout.get(side, 1) for side in sides], float)
    if not (cell > 0).all():
        raise ValueError("its tiles have no size")
    parts = [
        (layer, part)
        for layer in layers
        if "objects" not in layer
        for part in layer.get("chunks", [layer])
        if "data" in part
    ]
    if not parts:
        raise source.error("the map has no visible layer of tiles. Show one.")
    boxes = np.array(
        [[int(part.get(side, 0)) for side in ("y", "x", "height", "width")] for _, part in parts]
    )
    boxes[:, :2] += [
        [round(each) for each in is_flat * layer["offset"] / cell] for layer, _ in parts
    ]
    corner, far = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    if np.prod(far - corner, dtype=float) > MOST_CELLS:
        raise TooLargeError(
            f"{source.name}: the map has over {MOST_CELLS:,} cells, which is the limit."
        )
    ids = np.zeros(far - corner, np.int64)
    clear = [
        0,
        *(int(id) for id, tile in legend.items() if tile.role == Role.DECORATION and id.isdigit()),
    ]
    for (layer, part), (top, left, height, width) in zip(
        parts, boxes - [*corner, 0, 0], strict=True
    ):
        tiles = _tile_ids(part["data"], layer.get("compression"), height * width).reshape(
            height, width
        )
        np.copyto(ids[top : top + height, left : left + width], tiles, where=~np.isin(tiles, clear))
    marks, symbols = ids.astype(str).astype(object), dict(legend)
    things = [(each["offset"], thing) for each in layers for thing in each.get("objects", ())]
    for offset, thing in things:
        name = _mark_of(thing, symbols)
        role = symbols[name].role if name in symbols else None
        if not thing.get("visible", True) or "text" in thing or role == Role.DECORATION:
            continue
        box = _cells_of(thing, cell, is_flat * offset, role in (Role.START, Role.PORTAL))
        if box is None:
            raise source.error(
                f"the object {name!r} is turned, or is no rectangle, so its cells are in doubt. "
                "Draw it with tiles or upright rectangles, or call it decoration in the legend."
            )
        (top, left), (bottom, right) = box = box - corner
        if (box[1] <= 0).any() or (box[0] >= ids.shape).any():
            raise source.error(f"the object {name!r} lies outside the map. Move it in.")
        marks[max(top, 0) : bottom, max(left, 0) : right] = name
    return replace(
        Marked.of(source, marks.astype(str), symbols, "tile id"), corner=(*corner.tolist(),)
    )


def _visible(group: Layer, offset: Array) -> Iterator[Layer]:
    for layer in group["layers"]:
        if layer.get("visible", True):
            own = offset + [float(layer.get(key, 0)) for key in ("offsety", "offsetx")]
            yield from _visible(layer, own) if "layers" in layer else [layer | {"offset": own}]


def _tile_ids(data: str | list[int], compression: str | None, count: int) -> Array:
    if isinstance(data, list):
        return np.array(data, np.int64) & ID_BITS
    packed = base64.b64decode(data)
    if compression == "zstd":
        import pyarrow

        packed = pyarrow.decompress(packed, 4 * count, "zstd", asbytes=True)
    elif compression:
        packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, 4 * count + 4)
    return np.frombuffer(packed, "<u4").astype(np.int64) & ID_BITS


def _mark_of(thing: Layer, symbols: Symbols) -> str:
    """An object goes by its name, class or tile. A name such as `start` needs no legend."""
    names = [str(thing[key]) for key in ("name", "type", "class") if thing.get(key)]
    names += [str(int(thing["gid"]) & ID_BITS)] if "gid" in thing else []
    for name in names:
        with suppress(ValueError):
            symbols.setdefault(name, tile_of(name))
    return next((name for name in names if name in symbols), next(iter(names), "object"))


def _cells_of(thing: Layer, cell: Array, offset: Array, is_one_cell: bool) -> Array | None:
    """The first row and column, and those after the last: of the cells whose middles a rectangle
    covers, or else of the cell under its own middle. A tile object is placed by its lower edge."""
    y, x, height, width = (float(thing.get(key, 0)) for key in ("y", "x", "height", "width"))
    is_tile, turn = "gid" in thing, radians(float(thing.get("rotation", 0)))
    down, right = -height / 2 if is_tile else height / 2, width / 2
    turned = down * cos(turn) + right * sin(turn), right * cos(turn) - down * sin(turn)
    middle = offset + np.add((y, x), turned)
    half = np.zeros(2) if is_tile or is_one_cell else np.array([height, width]) / 2
    is_odd = (turn or thing.get("ellipse")) and (2 * half > cell).any()
    if is_odd or "polygon" in thing or "polyline" in thing:
        return None
    first, after = (
        [ceil(at - 0.5) for at in edge / cell] for edge in (middle - half, middle + half)
    )
    under = np.array([floor(at) for at in middle / cell])
    return np.where(2 * half > cell, [first, after], [under, under + 1])


def _as_json(element: Element) -> Layer:
    """A map, layer or object of a `.tmx` file, as a `.tmj` file has it."""
    layer: Layer = {**element.attrib, "visible": element.get("visible") != "0"}
    if element.tag in ("map", "group"):
        layer["layers"] = [
            _as_json(e) for e in element if e.tag in ("layer", "objectgroup", "group")
        ]
    elif element.tag == "objectgroup":
        layer["objects"] = [*map(_as_json, element.iterfind("object"))]
    elif element.tag == "object":
        layer |= {shape.tag: True for shape in element}
    elif (data := element.find("data")) is not None:

        def content(holder: Element) -> str | list[int]:
            if data.get("encoding") == "base64":
                return holder.text or ""
            written = re.findall("[0-9]+", holder.text or "") or [t.get("gid", 0) for t in holder]
            return [*map(int, written)]

        layer["compression"] = data.get("compression")
        if chunks := data.findall("chunk"):
            layer["chunks"] = [{**chunk.attrib, "data": content(chunk)} for chunk in chunks]
        else:
            layer["data"] = content(data)
    return layer
