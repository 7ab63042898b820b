"""The cells on which Tiled draws an object."""

from math import cos, radians, sin

import numpy as np

from toolkit.model import Array
from toolkit.problems.maze.tiles import Role
from toolkit.reading.maze.formats.tiled.document import Document, Part

# These are one thing on one cell, however large they are drawn.
ALWAYS_ONE = (Role.START, Role.PORTAL)
ONE_AS_A_PICTURE = (Role.KEY, Role.COIN)


def cells_of(document: Document, thing: Part, offset: Array, role: Role) -> Array:
    """Return the cells that an object covers, as `[[top, left], [bottom, right]]` with the ends
    excluded. `offset` is its layer's, in pixels.

    It covers the cells whose middles it covers, or else the cell under its own middle. Raises
    ValueError, with the reason, where that is in doubt.
    """
    if "polygon" in thing or "polyline" in thing:
        raise ValueError("is no rectangle")
    cell, is_picture = document.cell, "tileset" in thing
    if is_picture and thing["tileset"].get("absent"):
        raise ValueError(f"is placed by the tileset {thing['tileset']['source']}, which is missing")
    size = np.array([_side(document, thing, side) for side in ("height", "width")])
    to_middle = _from_anchor(document, thing["tileset"], size) if is_picture else size / 2
    degrees = float(thing.get("rotation", 0))
    if document.is_isometric and is_picture:
        if degrees or (role == Role.WALL and size[1] > float(document.map["tilewidth"])):
            raise ValueError("is turned or stretched on an isometric map")
        to_middle, size = _on_the_ground(document, to_middle, size), np.zeros(2)
    # Tiled rotates an object about its own x and y, which moves its middle.
    (down, right), turn = to_middle, radians(degrees)
    turned = down * cos(turn) + right * sin(turn), right * cos(turn) - down * sin(turn)
    middle = (offset + np.add([float(thing.get(axis, 0)) for axis in "yx"], turned)).round(6)
    if role in ALWAYS_ONE or (is_picture and role in ONE_AS_A_PICTURE):
        size = np.zeros(2)
    is_round = thing.get("ellipse") or thing.get("capsule")
    if (size > cell).any() and (is_round or degrees % 90 or (degrees and document.is_isometric)):
        raise ValueError("is turned, or is no rectangle")
    size = size[::-1] if degrees % 180 == 90 else size
    covered = np.ceil(np.array([middle - size / 2, middle + size / 2]) / cell - 0.5)
    under = np.floor(middle / cell)
    box: Array = np.where(size > cell, covered, [under, under + 1]).astype(np.int64)
    return box


def _side(document: Document, thing: Part, side: str) -> float:
    """Return an object's width or height. A tile object that gives no size has that of its tile."""
    if float(thing.get(side, 0)) or "tileset" not in thing:
        return float(thing.get(side, 0))
    return float(thing["tileset"].get(f"tile{side}", document.map[f"tile{side}"]))


def _from_anchor(document: Document, tileset: Part, size: Array) -> Array:
    """Return how far down and right a tile object's middle is drawn from its own x and y."""
    alignment = tileset.get("objectalignment", "unspecified")
    if alignment == "unspecified":
        alignment = "bottom" if document.is_isometric else "bottomleft"
    # On each axis: 1 if the anchor is at the top or left, -1 at the bottom or right, 0 if central.
    down, right = (
        (before in alignment) - (after in alignment)
        for before, after in (("top", "bottom"), ("left", "right"))
    )
    shift = tileset.get("tileoffset", {})
    to_middle: Array = np.add(
        size / 2 * [down, right], [float(shift.get(axis, 0)) for axis in "yx"]
    )
    return to_middle


def _on_the_ground(document: Document, to_middle: Array, size: Array) -> Array:
    """Return the offset from a tile object's x and y to the middle of the diamond that it stands
    on, along an isometric map's slanted axes. `to_middle` is the offset to its picture's middle
    on the screen, as (down, right), and `size` is the picture's (height, width)."""
    height, width = (float(document.map[side]) for side in ("tileheight", "tilewidth"))
    down, right = to_middle[0] + (size[0] - height) / 2, to_middle[1] * height / width
    return np.array([down - right, down + right])
