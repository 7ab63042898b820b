"""A maze drawn as a picture, at a whole number of pixels a cell."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageColor

from toolkit.files.pictures import open_picture
from toolkit.files.source import Source
from toolkit.model import Array
from toolkit.problems.maze.legend import Symbols
from toolkit.problems.maze.marks import Marked
from toolkit.problems.maze.tiles import Role, Tile

MOST_PIXELS, MOST_COLOURS = 50_000_000, 256
DARK, LIGHT = 128, 160  # a grey between the two could be wall or floor
GREYISH = 48  # the most that the channels of a light floor differ by


def read_marks(source: Source, legend: Symbols, cell_size: int | None) -> Marked:
    pixels = _pixels(source)
    side = _largest_cell(pixels)
    if cell_size is not None and (cell_size < 1 or side % cell_size):
        raise source.error(
            f"the picture is not made of squares of {cell_size} pixels, but of {side}. "
            "Leave out `cell_size=`."
        )
    side = cell_size or side
    colours, numbers = np.unique(pixels[::side, ::side], return_inverse=True)
    if len(colours) > MOST_COLOURS:
        raise source.error(
            f"the picture has {len(colours):,} colours, so it was smoothed or is a photograph. "
            "Draw the maze with hard edges, in a few colours."
        )
    names = [f"#{colour:06x}" for colour in colours.tolist()]
    symbols = {name: tile for name in names if (tile := _by_shade(name))}
    for written, tile in legend.items():
        try:
            symbols["#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(_hashed(written)))] = tile
        except ValueError:
            raise source.error(
                f"the legend's {written!r} is no colour. Write it as #ff0000 or red."
            ) from None
    marked = Marked(source, numbers.reshape(1, len(pixels) // side, -1), names, symbols, "colour")
    return replace(marked, assumed={"cell_size": side})


def _pixels(source: Source) -> Array:
    """Each pixel as 0xRRGGBB. What is transparent is white."""
    picture = open_picture(source, MOST_PIXELS, ("PNG", "GIF", "BMP"))
    if picture.mode.startswith("I"):  # 16 bits of grey, which Pillow would clip
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    on_white = Image.alpha_composite(
        Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
    )
    pixels: Array = np.frombuffer(on_white.tobytes(), ">u4").reshape(picture.height, -1) >> 8
    return pixels


def _largest_cell(pixels: Array) -> int:
    """The side of the largest squares within which no colour changes."""
    changes = [
        np.flatnonzero((each[1:] != each[:-1]).any(axis=1)) + 1 for each in (pixels, pixels.T)
    ]
    return int(np.gcd.reduce(np.concatenate([pixels.shape, *changes])))


def _by_shade(colour: str) -> Tile | None:
    channels = ImageColor.getrgb(colour)
    if max(channels) < DARK:
        return Tile(Role.WALL)
    is_light = max(channels) >= LIGHT and max(channels) - min(channels) <= GREYISH
    return Tile(Role.FLOOR) if is_light else None


def _hashed(colour: str) -> str:
    return (
        f"#{colour}"
        if len(colour) == 6 and not colour.lower().strip("0123456789abcdef")
        else colour
    )
