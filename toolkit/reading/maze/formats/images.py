"""A maze drawn as a picture: in squares of wall and floor, or with thin walls between its cells."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageColor, ImageOps

from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.file_formats import JPEG
from toolkit.reading.images import open_picture
from toolkit.reading.maze.formats.thin_walls import find_thin_walls
from toolkit.reading.maze.legend import Symbols
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.source import Source

MOST_PIXELS, MOST_COLOURS = 50_000_000, 256
DARK, LIGHT = 128, 160  # a grey between the two could be wall or floor
GREYISH = 48  # the most that the channels of a light floor differ by
BLUR = 64  # the most that JPEG moves a channel of a cell's colour
MARGIN = 4  # pixels, from which a blank border or a square is no accident
STRAY_PIXELS = 0.08  # the share of a JPEG's square that may be of the other shade


def read_marks(
    source: Source, legend: Symbols, cell_size: int | None, finds_ends: bool
) -> MarkedGrid:
    """Read a maze from a picture, first as thin walls and otherwise as equal squares of
    `cell_size` pixels, which is worked out if None. With `finds_ends`, two openings in the
    border are the start and the goal, unless the legend has colours for those."""
    pixels, colours = _pixels(source), _colours_of(source, legend)
    is_wall = _walls(pixels, colours)
    if not is_wall.any():
        return _of_squares(source, pixels, colours, cell_size)
    (top, bottom), (left, right) = (np.flatnonzero(is_wall.any(axis))[[0, -1]] for axis in (1, 0))
    within_walls = np.s_[top : bottom + 1, left : right + 1]
    if cell_size is None and (thin := find_thin_walls(is_wall[within_walls])):
        middles = pixels[within_walls][np.ix_(thin.rows, thin.columns)]
        marked = _marked(source, middles, colours)
        return replace(
            marked,
            fences=thin.fences[None],
            openings=thin.openings,
            choices=Choices({"walls": "thin"}),
        )
    marks_ends = any(tile.role in (Role.START, Role.GOAL) for tile in colours.values())
    if finds_ends and not marks_ends:
        # A margin would be a way round the maze, from one opening to the other.
        inner = pixels[within_walls] if cell_size else _evened(pixels[within_walls])
        marked = _of_squares(source, inner, colours, cell_size)
        if openings := marked.openings_in_border():
            is_evened = inner.shape != pixels[within_walls].shape  # so that no `cell_size` fits it
            choices = Choices(marked.choices.facts) if is_evened else marked.choices
            return replace(marked, openings=openings, corner=(int(top), int(left)), choices=choices)
    marked = _of_squares(source, pixels, colours, cell_size)
    has_margin = min(top, left, len(pixels) - 1 - bottom, pixels.shape[1] - 1 - right) >= MARGIN
    if cell_size is None and has_margin and marked.choices.facts["cell_size"] < MARGIN:
        raise source.error(
            "the picture has a blank margin, but no grid of cells was found within it. Crop it to "
            "the maze, without a title, axes or a frame. If each small square is a cell, give "
            f"`cell_size={marked.choices.facts['cell_size']}`."
        )
    return marked


def _walls(pixels: Array, colours: Symbols) -> Array:
    """Return which pixels are wall: those that the legend calls so, and other dark ones."""
    is_wall: Array = pixels.max(axis=2) < DARK
    for colour, tile in colours.items():
        is_wall[(pixels == ImageColor.getrgb(colour)).all(axis=2)] = tile.role == Role.WALL
    return is_wall


def _evened(pixels: Array) -> Array:
    """Redraw a picture whose squares differ by a pixel after scaling, so that all have the
    smaller size: widths of 7, 8, 7 become 7, 7, 7. Any other picture is returned as it is."""
    sides, samples = [], []
    for changes, size in zip(_changes(pixels), pixels.shape, strict=False):
        widths = np.diff([0, *changes, size])
        if widths.min() < MARGIN or np.ptp(widths) != 1:
            return pixels
        sides.append(int(widths.min()))
        samples.append(np.append([0], changes))
    # `samples` has the first pixel of each band of rows, and of columns. Repeat each equally often.
    evened: Array = pixels[np.ix_(*(each.repeat(min(sides)) for each in samples))]
    return evened if np.ptp(sides) <= 1 else pixels


def _of_squares(
    source: Source, pixels: Array, colours: Symbols, cell_size: int | None
) -> MarkedGrid:
    """Return the maze of a picture that is made of equal squares. Each cell takes the colour at
    its square's middle. Without `cell_size`, the squares are the largest that fit the picture."""
    is_blurred = source.data.startswith(JPEG)
    side = _largest_blurred_square(source, pixels) if is_blurred else _largest_square(pixels)
    if cell_size is not None and (cell_size < 1 or side % cell_size):
        raise source.error(
            f"the picture is not made of squares of {cell_size} pixels, but of {side}. "
            "Leave out `cell_size=`."
        )
    side = cell_size or side
    marked = _marked(source, pixels[side // 2 :: side, side // 2 :: side], colours)
    return replace(marked, choices=Choices({"cell_size": side}, {"cell_size": side}))


def _marked(source: Source, cells: Array, known: Symbols) -> MarkedGrid:
    """Return the maze whose cells have these RGB colours. `known` is the user's legend by
    `#rrggbb`. Other colours are wall if dark, and floor if light grey or white."""
    if source.data.startswith(JPEG):
        cells = _nearest(cells, ["#000000", "#ffffff", *known])
    colours, numbers = np.unique(_packed(cells), return_inverse=True)
    if len(colours) > MOST_COLOURS:
        raise source.error(
            f"the picture has {len(colours):,} colours, so it was smoothed or is a photograph. "
            "Draw the maze with hard edges, in a few colours."
        )
    names = [f"#{colour:06x}" for colour in colours.tolist()]
    symbols = {name: tile for name in names if (tile := _by_shade(name))} | known
    return MarkedGrid(source, numbers.reshape(1, *cells.shape[:2]), names, symbols, "colour")


def _pixels(source: Source) -> Array:
    """Return each pixel's red, green and blue. What is transparent is white."""
    picture = open_picture(source, MOST_PIXELS, ("PNG", "GIF", "BMP", "JPEG"))
    if picture.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    upright = ImageOps.exif_transpose(picture).convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    return np.asarray(on_white.convert("RGB"))


def _packed(pixels: Array) -> Array:
    """Return each pixel as the number 0xRRGGBB."""
    red, green, blue = (pixels[..., at].astype(np.uint32) for at in range(3))
    return red << 16 | green << 8 | blue


def _largest_square(pixels: Array) -> int:
    """Return the side of the largest squares within which no colour changes."""
    return int(np.gcd.reduce(np.concatenate([pixels.shape[:2], *_changes(pixels)])))


def _changes(pixels: Array) -> list[Array]:
    """Return the indexes of the pixel rows that differ from the row before, and likewise of the
    columns."""
    colours = _packed(pixels)
    return [
        np.flatnonzero((each[1:] != each[:-1]).any(axis=1)) + 1 for each in (colours, colours.T)
    ]


def _largest_blurred_square(source: Source, pixels: Array) -> int:
    """Return the side of the largest squares that are each nearly all dark or all light."""
    is_dark, (height, width) = pixels.mean(axis=2) < DARK, pixels.shape[:2]
    common = int(np.gcd(height, width))
    for side in (side for side in range(common, 1, -1) if common % side == 0):
        # The share of dark pixels in each square.
        dark = is_dark.reshape(height // side, side, width // side, side).mean(axis=(1, 3))
        if (np.minimum(dark, 1 - dark) <= STRAY_PIXELS).all():
            return side
    raise source.error(
        "this JPEG shows neither equal squares nor thin walls on a grid. Save the original as PNG."
    )


def _nearest(cells: Array, palette: list[str]) -> Array:
    """Undo JPEG's noise. A cell takes the nearest colour of the palette, if no channel is over
    BLUR away. Otherwise its channels are rounded to multiples of 51, so that similar shades
    become one."""
    colours = np.array([ImageColor.getrgb(name) for name in palette], np.int16)
    # `gaps[row, column, i]` is the largest difference in any channel from palette colour i.
    gaps = np.abs(cells[:, :, None].astype(np.int16) - colours).max(axis=3)
    rounded = (cells / 51).round() * 51
    return np.where((gaps.min(axis=2) <= BLUR)[..., None], colours[gaps.argmin(axis=2)], rounded)


def _colours_of(source: Source, legend: Symbols) -> Symbols:
    """Return the legend with each colour written as #rrggbb."""
    colours = {}
    for written, tile in legend.items():
        is_bare_code = len(written) == 6 and not written.lower().strip("0123456789abcdef")
        try:
            channels = ImageColor.getrgb(("#" if is_bare_code else "") + written)
        except ValueError:
            raise source.error(
                f"the legend's {written!r} is no colour. Write it as #ff0000 or red."
            ) from None
        colours["#{:02x}{:02x}{:02x}".format(*channels)] = tile
    return colours


def _by_shade(colour: str) -> Tile | None:
    """Return wall for a dark colour, floor for light grey or white, and None for any other."""
    channels = ImageColor.getrgb(colour)
    if max(channels) < DARK:
        return Tile(Role.WALL)
    is_light = max(channels) >= LIGHT and max(channels) - min(channels) <= GREYISH
    return Tile(Role.FLOOR) if is_light else None
