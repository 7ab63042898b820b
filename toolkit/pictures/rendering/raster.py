"""Scenes as PNG and GIF."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from toolkit.errors import TooLargeError
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.fonts import font_for

MOST_PIXELS = 80_000_000


def paint(scene: s.Scene, zoom: int = 1) -> Image.Image:
    """Return a scene as an image, with `zoom` pixels to each of its units."""
    pixels = scene.width * scene.height * zoom**2
    if pixels > MOST_PIXELS:
        raise TooLargeError(f"the picture has over {MOST_PIXELS:,} pixels. Draw it as SVG.")
    smoothing = 2 if pixels < 8_000_000 else 1  # Pillow's edges are jagged, so draw large
    scale = zoom * smoothing
    image = Image.new("RGB", (int(scene.width) * scale, int(scene.height) * scale), s.PAPER)
    overlay(image, scene, scale)
    return image.reduce(smoothing)


def overlay(image: Image.Image, scene: s.Scene, outer: float = 1, origin: s.Point = (0, 0)) -> None:
    """Paint a scene onto an image. For a nested scene, `outer` is its parent's scale, and
    `origin` its parent's top left corner in pixels."""
    pen, scale = ImageDraw.Draw(image), outer * scene.scale
    left, top = origin[0] + scene.x * outer, origin[1] + scene.y * outer

    def at(x: float, y: float) -> tuple[int, int]:
        return round(left + x * scale), round(top + y * scale)

    for shape in scene.shapes:
        match shape:
            case s.Scene():
                overlay(image, shape, scale, (left, top))
            case s.Box(x, y, width, height, fill, stroke, radius):
                corners = at(x, y), at(x + width - 1 / scale, y + height - 1 / scale)
                pen.rounded_rectangle(corners, radius * scale, fill, stroke, round(1.5 * scale))
            case s.Dot(x, y, radius, fill):
                pen.circle(at(x, y), radius * scale, fill)
            case s.Polygon(points, fill):
                pen.polygon([at(*point) for point in points], fill)
            case s.Lines(runs, colour, width):
                for run in runs:
                    pen.line([at(*point) for point in run], colour, max(1, round(width * scale)))
            case s.Text(x, y, text, size, colour, centred):
                font, shown = font_for(" ".join(text.split()), size * scale)
                pen.text(at(x, y), shown, colour, font, "mm" if centred else "lm")
            case s.Cells(x, y, side, numbers, palette):
                colours = np.array([ImageColor.getrgb(each) for each in palette], np.uint8)
                tile = Image.fromarray(colours[numbers])
                size_in_pixels = round(tile.width * side * scale), round(tile.height * side * scale)
                image.paste(tile.resize(size_in_pixels, Image.Resampling.NEAREST), at(x, y))


def save_gif(frames: Iterable[Image.Image], path: Path) -> None:
    """Write a looping GIF of about 12 seconds, at 60 to 450 ms a frame. The last stays 1.5 s."""
    first, *rest = (frame.quantize(128, Image.Quantize.FASTOCTREE) for frame in frames)
    each = max(60, min(450, 12_000 // (len(rest) + 1)))  # milliseconds
    first.save(path, "GIF", save_all=True, append_images=rest, loop=0,
               duration=[each] * len(rest) + [1500] if rest else 1500)  # fmt: skip
