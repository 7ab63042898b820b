"""What a tile's id or an object means: by the legend, or else by what the map says of it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

from toolkit.errors import AmbiguousInputError, InputError
from toolkit.problems.maze.tiles import Tile
from toolkit.reading.maze.formats.tiled.collision import Collision, collision_of
from toolkit.reading.maze.formats.tiled.document import ID_BITS, Layer, Part
from toolkit.reading.maze.legend import FLOOR, WALL, Symbols, parse_tile
from toolkit.reading.source import Source
from toolkit.wording import listed

IDS = re.compile(r"\s*(-?[0-9]{1,10})(?:\s*(?:-|–|\.\.)\s*([0-9]{1,10}))?\s*")
UNSAID = Collision()


class IdLegend:
    """A legend whose marks are ids, lists of them, ranges such as `1-40`, or `*` for all others."""

    def __init__(self, source: Source, legend: Symbols) -> None:
        self.source = source
        self.others = legend.get("*")
        ranges = [
            (range(int(found[1]), int(found[2] or found[1]) + 1), tile)
            for marks, tile in legend.items()
            for part in re.split(r"[,;]|(?<=[0-9])\s+(?=[0-9])", marks)
            if (found := IDS.fullmatch(part))
        ]
        self._ranges = sorted(ranges, key=lambda entry: len(entry[0]))

    def named(self, id: int) -> Tile | None:
        """Return the meaning of the narrowest entry that holds this id."""
        return next((tile for ids, tile in self._ranges if id in ids), None)

    def named_outright(self, id: int) -> Tile | None:
        """Return the legend's meaning for an id, but None if it is floor only through a range.
        With `1-40=floor,7=floor`, 7 is floor and 8 is None."""
        is_named_alone = any(ids == range(id, id + 1) for ids, _ in self._ranges)
        return known if (known := self.named(id)) != FLOOR or is_named_alone else None

    def of_tile(
        self, id: int, tile: Part, tileset: Part, layer: Layer, placed: Collision = UNSAID
    ) -> Tile | None:
        """Return what a tile means, or None if that is unknown. The legend or the tile's class
        decides first, then what the map says of collision, and last the legend's `*`.

        Neither `*` nor a range makes floor of a tile that the map itself marks as colliding. If
        the tile is placed as an object, `placed` is what that object says of collision.
        """
        known = self.named(id) or _by_class(tile)
        if known and (known != FLOOR or self.named_outright(id)):
            return known
        if tileset.get("absent"):
            raise self.source.error(
                f"the tileset {tileset['source']} is missing, and may mark the tile {id} as a "
                f"wall. Put it where the map names it, or name each tile: `legend='{id}=floor'`."
            )
        own = placed.within(tile_collision(tile, tileset))
        collides, doubt = own.within(layer.collision)
        if doubt:
            raise not_understood(self.source, f"the tile {id}", doubt, str(id))
        if known and not own.collides:
            return known
        if id and collides:
            return WALL
        has_a_sign = tile.get("objectgroup") or re.search("(?i)colli[sd]", layer.name)
        may_collide = id and has_a_sign and placed.collides is None
        return None if may_collide and self.others != WALL else self.others


def tile_collision(tile: Part, tileset: Part) -> Collision:
    """Return what a tile says of collision, or else what its tileset says."""
    return collision_of(tile).within(collision_of(tileset))


def meaning_of(
    thing: Part, layer: Layer, legend: Symbols, by_id: IdLegend
) -> tuple[str, Tile | None]:
    """Return the name that an object goes by, and its meaning if it has one. That comes from its
    name, class or tile. A name such as `start` needs no legend, and a nameless object goes by its
    layer's name."""
    tile, tileset = thing.get("tile", {}), thing.get("tileset", {})
    written = (thing.get("name"), thing.get("type"), thing.get("class"), _class_of(tile))
    names = [str(name) for name in written if name]
    for name in names:
        if known := legend.get(name) or _by_word(name):
            return name, known
    if "gid" in thing and (known := by_id.named_outright(id := int(thing["gid"]) & ID_BITS)):
        return str(id), known
    if known := legend.get(layer.name) or (None if names else legend.get("object")):
        return layer.name or "object", known
    name = next(iter(names), layer.name or "object")
    said = collision_of(thing).within(tile_collision(tile, tileset))
    collides, doubt = said.within(layer.collision)
    if doubt:
        raise not_understood(by_id.source, f"the object {name!r}", doubt, name)
    if collides:
        return "colliding object", WALL
    if "gid" in thing and (not names or by_id.named(id)):
        return str(id), by_id.of_tile(id, tile, tileset, layer, collision_of(thing))
    return name, None


def not_understood(source: Source, part: str, doubt: str, mark: str) -> InputError:
    """Return the error for a property or class (`doubt`) that seems to be about the collision of
    a tile or object (`part`). `mark` is what the legend would call that part."""
    return source.error(
        f"{doubt} speaks of collision for {part}, and is not understood. Say what that is, with "
        f"`legend='{mark}=wall'` or `legend='{mark}=floor'`."
    )


def unknown_marks(source: Source, ids: Iterable[int], objects: Iterable[str]) -> InputError:
    """Return the error that lists the tile ids and the objects' names that have no meaning."""
    spans = as_ranges(ids)
    names = sorted(set(objects))
    unknown = []
    if spans:
        is_one = len(spans) == 1 and "-" not in spans[0][1:]
        unknown.append(f"the tile id{'' if is_one else 's'} {', '.join(spans)}")
    if names:
        unknown.append(f"the objects called {listed([*map(repr, names)], 20)}")
    return AmbiguousInputError(
        f"{source.name}: no meaning is known for {', or for '.join(unknown)}. Give each one, as in "
        f"`legend='{[*spans, *names][0]}=wall'`; an id may be a range, or * for all others. "
        "Or leave out a layer with `layers=`."
    )


def as_ranges(ids: Iterable[int]) -> list[str]:
    """Write numbers as ranges: 1, 2, 3 and 7 become `1-3` and `7`."""
    # A negative id stands alone, since `-1-1` could not be read.
    # Consecutive ids have the same difference between id and position.
    runs = groupby(enumerate(sorted(set(ids))), lambda pair: (pair[1] - pair[0], min(pair[1], 0)))
    members = ([id for _, id in run] for _, run in runs)
    return [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in members]


def _class_of(tile: Part) -> str | None:
    return tile.get("type") or tile.get("class")


def _by_class(tile: Part) -> Tile | None:
    """Return the meaning of a tile whose class is a legend's word, such as `wall`, or else None."""
    return _by_word(name) if (name := _class_of(tile)) else None


def _by_word(name: str) -> Tile | None:
    """Return the meaning of a name that is a legend's word, such as `door red`, or else None."""
    with suppress(ValueError):
        return parse_tile(name)
    return None
