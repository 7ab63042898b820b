"""From a Tiled map's layers to one mark in each cell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from toolkit.errors import AmbiguousInputError, TooLargeError, suggest
from toolkit.model import MAX_STATES, Array
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.formats.tiled.collision import collision_of
from toolkit.reading.maze.formats.tiled.document import (
    ID_BITS,
    Document,
    Layer,
    blocks_of,
    tile_ids,
)
from toolkit.reading.maze.formats.tiled.meanings import (
    IdLegend,
    meaning_of,
    tile_collision,
    unknown_marks,
)
from toolkit.reading.maze.formats.tiled.objects import cells_of
from toolkit.reading.maze.legend import FLOOR, WALL, Symbols
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.wording import listed

MOST_CELLS = 4 * MAX_STATES
EMPTY = 0  # the id of a cell with no tile, and the number of its mark


class Walls(NamedTuple):
    """Cells that one layer makes walls, whatever is drawn over them."""

    layer: Layer
    cells: Array  # their indexes in the flattened grid
    mark: int
    is_marked: bool  # as colliding, by the map itself


def flattened(document: Document, legend: Symbols, wanted: Sequence[str]) -> MarkedGrid:
    """Return one grid for all the layers of a map. The topmost tile decides a cell, and an object
    outranks any tile.

    The layers that count are those `wanted`, or else the visible ones. In that case a wall that
    is covered or hidden could still be meant to block: it does if the map marks it as colliding,
    and otherwise the user is asked.
    """
    layers = _named_layers(document, wanted) if wanted else document.layers
    shown = layers if wanted else [layer for layer in layers if layer.is_visible]
    canvas = _Canvas(document, legend, shown)
    for layer in layers:
        canvas.add_tiles(layer, layer in shown)
    covered = canvas.covered_walls() if not wanted else []
    canvas.walls.clear()  # an object may stand on a wall
    for layer in layers:
        canvas.add_objects(layer, counts_hidden=bool(wanted))
    if wanted:
        canvas.add_missing_ends([layer for layer in document.layers if layer not in layers])
    covered += canvas.covered_walls()
    marked = canvas.marked()
    for layer, cell in covered[:1]:
        row, column = np.add(np.unravel_index(cell, canvas.numbers.shape), 1)
        state = "hidden" if layer not in shown else "covered or hidden"
        raise _ask(document, f"has a wall that is {state}, at row {row}, column {column}", layer)
    if not wanted:
        for layer in canvas.with_passable_walls:
            raise _ask(document, "has walls, but is marked as not colliding", layer)
    return marked


def _ask(document: Document, cause: str, layer: Layer) -> AmbiguousInputError:
    """Return the error that says what is unclear about a layer, and asks the user for `layers=`."""
    names = listed([repr(each.name) for each in document.layers], 30)
    question = document.source.error(
        f"the layer {layer.name!r} {cause}. Name the layers that count with `layers=`; among "
        f"them the topmost decides. From the bottom up, they are {names}."
    )
    return AmbiguousInputError(str(question))


def _named_layers(document: Document, wanted: Sequence[str]) -> list[Layer]:
    """Return the layers that the user named. A group's name stands for all its layers."""
    known = {name.casefold(): name for layer in document.layers for name in layer.names}
    names = {
        part.strip().casefold()
        for name in map(str, wanted)
        for part in ([name] if name.casefold() in known else name.split(","))
    }
    for name in sorted(names - known.keys())[:1]:
        hint = suggest(name, known.values()) or f" It has {listed([*known.values()], 30)}."
        raise document.source.error(
            f"`layers=` names {name!r}, and the map has no such layer.{hint}"
        )
    return [layer for layer in document.layers if names & {*map(str.casefold, layer.names)}]


class _Canvas:
    """The grid onto which a map's layers are painted, from the bottom up.

    A mark is a tile id or an object's name, with its meaning (a `Tile`, or None if unknown).
    `marks` numbers them, and `numbers` holds the number of each cell's mark so far. An array
    called `cells` holds indexes into the flattened `numbers`. `is_marked` means that the map
    itself says that a thing collides.
    """

    def __init__(self, document: Document, legend: Symbols, shown: list[Layer]) -> None:
        self.document, self.source = document, document.source
        self.legend, self.by_id = legend, IdLegend(document.source, legend)
        boxes = np.array([self._box(layer, each) for layer in shown for each in blocks_of(layer)])
        if not len(boxes):
            raise self.source.error("the map has no visible layer of tiles. Show or name one.")
        self.corner = boxes[:, 0].min(axis=0)
        self.numbers = np.zeros(self._within_limit(boxes[:, 1].max(axis=0) - self.corner), np.int32)
        self.marks: dict[tuple[str, Tile | None], int] = {}
        self._number(str(EMPTY), self.by_id.named(EMPTY) or self.by_id.others)
        self.ground = next(layer for layer in shown if blocks_of(layer))
        self.walls: list[Walls] = []
        self.with_passable_walls: list[Layer] = []

    def add_tiles(self, layer: Layer, is_shown: bool) -> None:
        """Paint a layer's tiles, all the cells of one tile id at a time."""
        if is_shown and (layer.parallax != 1).any():
            raise _ask(self.document, "has parallax, so its tiles lie on no fixed cells", layer)
        for block in blocks_of(layer):
            box = self._box(layer, block) - self.corner
            self._within_limit(box[1] - box[0])
            cells, within = self._cells_in(box)
            written = tile_ids(layer, block)[within].ravel()
            # Group the cells by id: after sorting, `ids[i]` has the cells from `firsts[i]` to the
            # next.
            order = np.argsort(written, kind="stable")
            ids, firsts = np.unique(written[order], return_index=True)
            for id, own in zip(ids.tolist(), np.split(cells[order], firsts[1:]), strict=False):
                if id != EMPTY:
                    self._add_tile(layer, id, own, is_shown)

    def _add_tile(self, layer: Layer, written: int, cells: Array, is_shown: bool) -> None:
        """Work out what one tile means, and paint it on these cells. `written` is its id as in
        the file, with the high bits that say how it is flipped."""
        id = written & ID_BITS
        tileset, about = self.document.tile(id)
        tile = self.by_id.of_tile(id, about, tileset, layer)
        if tile and tile.role == Role.ONE_WAY and id != written:
            raise self.source.error(f"the one-way tile {id} is flipped. Use a tile for each way.")
        is_marked = (
            tile_collision(about, tileset).within(layer.collision).collides
            or "objectgroup" in about
        )
        is_wall_by_the_map = tile == WALL and is_marked and not self.by_id.named_outright(id)
        if is_wall_by_the_map and self.document.is_oversize(tileset, about):
            raise self.source.error(
                f"the tile {id} collides, and is larger than a cell. Split it into tiles or, if it "
                f"blocks only its own cell, give `legend='{id}=wall'`."
            )
        # A collision layer may be painted with any tile, even the ground's own.
        if tile == FLOOR and layer.collision.collides and is_marked and layer is not self.ground:
            tile = WALL
        self._add(layer, str(id), tile, cells, is_shown, is_marked)

    def add_objects(self, layer: Layer, counts_hidden: bool, roles: Sequence[Role] = ()) -> None:
        """Paint a layer's objects on the cells that they cover. With `counts_hidden`, hidden
        objects count as shown. With `roles`, add only those that have one of these."""
        for thing in map(self.document.completed, layer.part.get("objects", ())):
            name, tile = meaning_of(thing, layer, self.legend, self.by_id)
            is_shown = counts_hidden or (layer.is_visible and thing.get("visible", True))
            if "text" in thing or (roles and not (tile and tile.role in roles)):
                continue
            cells = np.empty(0, int)
            if tile and tile.role != Role.DECORATION and (is_shown or tile == WALL):
                cells = self._cells_under(thing, layer, name, tile.role)
            is_marked = bool(collision_of(thing).within(layer.collision).collides)
            self._add(layer, name, tile, cells, is_shown, is_marked)

    def add_missing_ends(self, other_layers: list[Layer]) -> None:
        """Add the start and the goal, which need not be on a layer that was named."""
        present = {tile.role for _, tile in self.marks if tile}
        if missing := [role for role in (Role.START, Role.GOAL) if role not in present]:
            for layer in other_layers:
                if layer.is_visible:
                    self.add_objects(layer, False, missing)

    def covered_walls(self) -> list[tuple[Layer, int]]:
        """Repaint the walls that the map marks as colliding, over whatever covers them. For each
        other group of walls that is partly covered or hidden, return its layer and the first
        such cell."""
        is_wall = np.array([tile == WALL for _, tile in self.marks])
        flat = self.numbers.ravel()
        for walls in self.walls:
            if walls.is_marked:
                flat[walls.cells] = walls.mark
        lost = ((each.layer, each.cells[~is_wall[flat[each.cells]]]) for each in self.walls)
        return [(layer, int(cells[0])) for layer, cells in lost if len(cells)]

    def marked(self) -> MarkedGrid:
        """Return the finished grid, with only the marks that are still on it. Refuse marks with
        no meaning."""
        is_empty_used = bool((self.numbers == EMPTY).any())
        unknown = [name for name, tile in self.marks if not tile and (name != "0" or is_empty_used)]
        if unknown:
            ids = [int(name) for name in unknown if name.isdigit()]
            raise unknown_marks(self.source, ids, [name for name in unknown if not name.isdigit()])
        used, numbers = np.unique(self.numbers, return_inverse=True)
        marks = list(self.marks)
        names = []
        symbols = Symbols()
        for name, tile in (marks[number] for number in used.tolist()):
            assert tile
            # One id may be a wall on one layer, and floor on another.
            names.append(name if symbols.get(name, tile) == tile else f"{name} as {tile.role}")
            symbols[names[-1]] = tile
        shape, corner = (1, *self.numbers.shape), (int(self.corner[0]), int(self.corner[1]))
        symbols = self.legend | symbols
        return MarkedGrid(
            self.source, numbers.reshape(shape), names, symbols, "tile id", corner=corner
        )

    def _add(
        self,
        layer: Layer,
        name: str,
        tile: Tile | None,
        cells: Array,
        is_shown: bool,
        is_marked: bool,
    ) -> None:
        """Paint a mark on some cells, if it is shown and is no decoration. Walls, even hidden
        ones, are also remembered, so that it can be checked later whether they were lost."""
        if tile and (tile.role == Role.DECORATION or not (is_shown or tile == WALL)):
            return
        mark = self._number(name, tile)
        if is_shown:
            self.numbers.ravel()[cells] = mark
        if tile == WALL and layer.collision.collides is False:
            self.with_passable_walls += [layer] if is_shown else []
        elif tile == WALL and not (is_shown and "objects" in layer.part):
            self.walls.append(Walls(layer, cells, mark, is_marked))

    def _number(self, name: str, tile: Tile | None) -> int:
        """Return a mark's number. A new mark gets the next one."""
        return self.marks.setdefault((name, tile), len(self.marks))

    def _cells_under(self, thing: dict[str, object], layer: Layer, name: str, role: Role) -> Array:
        """Return the flat indexes of the cells that an object covers, of which there must be one
        or more."""
        try:
            box = cells_of(self.document, thing, self._offset(layer), role) - self.corner
        except ValueError as why:
            raise self.source.error(
                f"the object {name!r} {why}, so its cells are in doubt. Draw it with tiles or "
                "upright rectangles, or call it decoration in the legend."
            ) from None
        if not len(cells := self._cells_in(box)[0]):
            raise self.source.error(f"the object {name!r} lies outside the map. Move it in.")
        return cells

    def _cells_in(self, box: Array) -> tuple[Array, tuple[slice, ...]]:
        """Return the flat indexes of a box's cells that lie on the map, and the slices that cut
        the same cells out of an array of the box's size. A box is `[[top, left], [bottom,
        right]]`, ends excluded."""
        first, after = box.clip(0, self.numbers.shape)
        rows, columns = map(np.arange, first, after)
        within = tuple(map(slice, first - box[0], np.maximum(after - box[0], 0)))
        return (rows[:, None] * len(self.numbers.T) + columns).ravel(), within

    def _box(self, layer: Layer, block: dict[str, object]) -> Array:
        """Return where a rectangle of tiles lies, in cells and with its layer's offset, as
        `[[top, left], [bottom, right]]`. The bottom and the right are excluded."""
        first, size = (
            np.array([block.get(side, 0) for side in sides], float).astype(np.int64)
            for sides in ("yx", ("height", "width"))
        )
        first += (self._offset(layer) / self.document.cell).round().astype(np.int64)
        return np.array([first, first + size])

    def _offset(self, layer: Layer) -> Array:
        """Return by how many pixels a layer is shifted, down and right. That is 0 on an
        isometric map, where an offset only lifts the layer on the screen."""
        return layer.offset * (not self.document.is_isometric)

    def _within_limit(self, shape: Array) -> Array:
        """Return the shape unchanged, or refuse it if it has too many cells."""
        if np.prod(shape, dtype=float) > MOST_CELLS:
            raise TooLargeError(
                f"{self.source.name}: the map has over {MOST_CELLS:,} cells, which is the limit."
            )
        return shape
