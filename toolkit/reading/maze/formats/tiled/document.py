"""A Tiled map with its tilesets and templates, in the form of Tiled's JSON whatever its own."""

import base64
import json
import posixpath
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.reading.maze.formats.tiled.collision import Collision, collision_of
from toolkit.reading.maze.formats.tiled.project import colliding_classes, mark_classes
from toolkit.reading.safe_xml import parse_xml, require_known_tags
from toolkit.reading.source import Source

Part = dict[str, Any]  # a map, tileset, tile, layer or object

ID_BITS = 0x0FFFFFFF  # the bits above say how a tile is flipped
READ = "map template tileset tile group layer data chunk objectgroup object"
# These say how things look, or how the editor behaves. An object's shape is read by its tag alone.
OPAQUE = (
    "properties editorsettings imagelayer image animation grid tileoffset wangsets terraintypes "
    "transformations ellipse capsule point polygon polyline text"
)


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer of tiles or of objects, with what it takes on from the groups around it."""

    part: Part
    names: tuple[str, ...]  # its groups', and then its own
    is_visible: bool
    offset: Array  # down and right, in pixels
    parallax: Array  # how fast it scrolls, down and right
    collision: Collision

    @property
    def name(self) -> str:
        return self.names[-1]


class Document:
    """A parsed map. `map` is its JSON, `cell` is a cell's height and width in pixels, and
    `layers` lists its layers from the bottom up, with the groups dissolved."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._classes = colliding_classes(source)
        self.map = _parsed(source, self._classes)
        orientation = self.map.get("orientation", "orthogonal")
        if orientation not in ("orthogonal", "isometric"):
            raise source.error(
                f"the map is {orientation}, so its cells are not square. Give an orthogonal map."
            )
        self.is_isometric = orientation == "isometric"
        # An isometric map measures both of its axes in tile heights.
        sides = "tileheight", "tileheight" if self.is_isometric else "tilewidth"
        self.cell = np.array([self.map.get(side, 1) for side in sides], float)
        if not (self.cell > 0).all():
            raise ValueError("its tiles have no size")
        whole = Layer(self.map, (), True, np.zeros(2), np.ones(2), collision_of(self.map))
        self.layers = list(self._layers(whole))
        self._templates: dict[str, Part] = {}

    def tile(self, id: int) -> tuple[Part, Part]:
        """Return the tileset that a tile is from, and what that says of the tile."""
        return _tile_in(self._tilesets, id)

    def is_oversize(self, tileset: Part, tile: Part) -> bool:
        """Return whether a tile is drawn over more than its cell. On an isometric map, height alone
        does not make it so."""
        sides = ("width",) if self.is_isometric else ("width", "height")
        return tileset.get("tilerendersize") != "grid" and any(
            float(tile.get(f"image{side}") or tileset.get(f"tile{side}", 0))
            > float(self.map.get(f"tile{side}", "inf"))
            for side in sides
        )

    def completed(self, thing: Part) -> Part:
        """Return an object with its template's fields filled in. An object that is drawn as a
        tile (it has a `gid`) also gets the keys `tileset` and `tile`, which describe that tile."""
        template = self._template(thing["template"]) if "template" in thing else {}
        whole = template | thing
        whole["properties"] = [*template.get("properties", ()), *thing.get("properties", ())]
        if "gid" in thing:
            whole["tileset"], whole["tile"] = self.tile(int(thing["gid"]) & ID_BITS)
        return whole

    @cached_property
    def _tilesets(self) -> list[Part]:
        return [_tileset(self.source, each, self._classes) for each in self.map.get("tilesets", ())]

    def _template(self, name: str) -> Part:
        """Return the object that a template file describes. Its tile id (`gid`) counts within
        the template's own tileset, so it is renumbered to the map's id, or dropped if the map
        lacks that tileset."""
        if name not in self._templates:
            file = self.source.beside(name)
            template = _parsed(file, self._classes)
            thing = self._templates[name] = dict(template["object"])
            if "gid" in thing:
                entry = template.get("tileset") or template["tilesets"][0]
                own = _tileset(file, entry, self._classes)
                number = (int(thing.pop("gid")) & ID_BITS) - int(own["firstgid"])
                path = posixpath.normpath(posixpath.join(posixpath.dirname(name), own["source"]))
                for each in self._tilesets:
                    if posixpath.normpath(each.get("source", "")) == path:
                        thing["gid"] = int(each["firstgid"]) + number
                thing["tileset"], thing["tile"] = _tile_in([own], int(own["firstgid"]) + number)
        return self._templates[name]

    def _layers(self, group: Layer) -> Iterator[Layer]:
        """Yield the tile and object layers in a group, at any depth. Each inherits the
        visibility, offset, parallax and collision of the groups around it."""
        for part in group.part["layers"]:
            if (kind := part.get("type", "tilelayer")) == "imagelayer":
                continue
            if kind not in ("tilelayer", "objectgroup", "group"):
                raise self.source.error(f"a layer of the type {kind!r} is not read. Remove it.")
            layer = Layer(
                part,
                (*group.names, str(part.get("name", ""))),
                group.is_visible
                and part.get("visible", True)
                and float(part.get("opacity", 1)) > 0,
                group.offset + [float(part.get(key, 0)) for key in ("offsety", "offsetx")],
                group.parallax * [float(part.get(key, 1)) for key in ("parallaxy", "parallaxx")],
                collision_of(part).within(group.collision),
            )
            yield from self._layers(layer) if "layers" in part else [layer]


def blocks_of(layer: Layer) -> list[Part]:
    """Return the rectangles of a layer's tiles: its chunks, or itself. An empty layer has none."""
    return [each for each in layer.part.get("chunks", [layer.part]) if each.get("data")]


def tile_ids(layer: Layer, block: Part) -> Array:
    """Return a block's ids by row and column, with the bits that say how each tile is flipped."""
    data, compression = block["data"], layer.part.get("compression")
    shape = int(block["height"]), int(block["width"])
    if isinstance(data, list):
        return np.array(data, np.int64).reshape(shape)
    packed, size = base64.b64decode(data), 4 * shape[0] * shape[1]
    if compression == "zstd":
        import pyarrow

        packed = pyarrow.decompress(packed, size, "zstd", asbytes=True)
    elif compression in ("zlib", "gzip"):
        packed = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, size + 4)
    elif compression:
        raise ValueError(f"the compression {compression} is not read")
    return np.frombuffer(packed, "<u4").astype(np.int64).reshape(shape)


def _tileset(holder: Source, entry: Part, classes: dict[str, str]) -> Part:
    """Return a tileset with its `tiles` as a dict by number. `entry` is the tileset, or a
    reference to its file, in the map or template `holder`. If that file is missing, the result
    has the key `absent`."""
    if "source" in entry:
        try:
            file = holder.beside(entry["source"])
        except InputError:
            return entry | {"absent": True, "tiles": {}}
        entry = _parsed(file, classes) | entry
    tiles = entry.get("tiles", ())
    if isinstance(tiles, dict):  # as before Tiled 1.2, which kept their properties apart
        older = entry.get("tileproperties", {})
        tiles = [
            tiles.get(id, {}) | {"id": id, "properties": older.get(id)} for id in tiles | older
        ]
    return entry | {"tiles": {int(tile["id"]): tile for tile in tiles}}


def _tile_in(tilesets: list[Part], id: int) -> tuple[Part, Part]:
    """Return the tileset that holds a tile id, and its entry for that tile; either may be empty.
    A tileset's ids begin at its `firstgid`, so with firstgids 1 and 50, id 53 is the second
    one's tile 3."""
    earlier = (each for each in tilesets if int(each["firstgid"]) <= id)
    tileset = max(earlier, key=lambda each: int(each["firstgid"]), default={})
    return tileset, tileset["tiles"].get(id - int(tileset["firstgid"]), {}) if tileset else {}


def _parsed(source: Source, classes: dict[str, str]) -> Part:
    """Parse a map, a tileset or a template. `classes` are those that its project makes collide."""
    if source.text.lstrip().startswith("{"):
        part: Part = json.loads(source.text)
    else:
        require_known_tags(source, root := parse_xml(source), READ, OPAQUE)
        part = _as_json(root)
    mark_classes(part, classes)
    return part


def _as_json(element: Element) -> Part:
    """Convert an XML element, and all within it, to the dict that Tiled's JSON format would
    have."""
    part: Part = dict(element.attrib)
    if "visible" in part:
        part["visible"] = part["visible"] != "0"
    part["properties"] = _properties(element)
    for inner in element:
        match element.tag, inner.tag:
            case "map" | "group", "layer" | "objectgroup" | "group":
                part.setdefault("layers", []).append(_as_json(inner))
            case ("map" | "template", "tileset") | ("tileset", "tile") | ("objectgroup", "object"):
                part.setdefault(f"{inner.tag}s", []).append(_as_json(inner))
            case ("template", "object") | ("tile", "objectgroup") | ("tileset", "tileoffset"):
                part[inner.tag] = _as_json(inner)
            case "object", "ellipse" | "capsule" | "point" | "polygon" | "polyline" | "text":
                part[inner.tag] = True
            case "tile", "image":
                part |= {f"image{side}": inner.get(side) for side in ("width", "height")}
            case "layer", "data":
                part |= _data(inner)
    if element.tag in ("map", "group"):
        part.setdefault("layers", [])
    return part


def _properties(element: Element) -> list[Part]:
    """Return an element's custom properties as in Tiled's JSON. A property whose type is a class
    has a dict of its members as its value."""
    properties: list[Part] = []
    for each in element.iterfind("properties/property"):
        value: object = each.get("value", each.text or "")
        if each.get("type") == "class":
            value = {member["name"]: member["value"] for member in _properties(each)}
        properties.append({**each.attrib, "value": value})
    return properties


def _data(data: Element) -> Part:
    """Convert a layer's `<data>` element to JSON's keys: `compression`, and `data` or, on an
    infinite map, `chunks`. Base64 stays text, and CSV or `<tile>` elements become a list of ids."""

    def content(holder: Element) -> str | list[int]:
        if data.get("encoding") == "base64":
            return (holder.text or "").strip()
        if data.get("encoding") not in (None, "csv"):
            raise ValueError(f"the encoding {data.get('encoding')} is not read")
        written = re.findall("[0-9]+", holder.text or "") or [t.get("gid", 0) for t in holder]
        return [*map(int, written)]

    chunks = [{**chunk.attrib, "data": content(chunk)} for chunk in data.iterfind("chunk")]
    held = {"chunks": chunks} if chunks else {"data": content(data)}
    return {"compression": data.get("compression"), **held}
