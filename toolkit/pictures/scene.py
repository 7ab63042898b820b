"""A picture as plain shapes, which the SVG and raster renderers both draw."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from toolkit.model import Array

Point = tuple[float, float]

# Okabe and Ito's colours, and a ramp that darkens steadily, suit colour-blind readers.
INK, PAPER, FAINT, GREY = "#1f2430", "#ffffff", "#eef0f3", "#a7aebb"
WALL, BLUE, SKY, VERMILION = "#4a5261", "#0072b2", "#b5dcf5", "#d55e00"
PIECES = ("#f0a070", "#7cc4ee", "#f0e442", "#5fcfae", "#dfa5c8", "#c3c8d2", "#e6bf5f")
HEAT = ("#fff3c4", "#fee08b", "#fdb44e", "#f1822a", "#d4550b", "#8f2d04")
HEAT_NAMES = ("under 1%", "1–10%", "10–25%", "25–50%", "over 50%", "every path")

SWATCH = 18
LETTER = 0.62  # a character's width, for each unit of font size


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str | None
    stroke: str | None = None
    radius: float = 0


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str


class Polygon(NamedTuple):
    corners: Sequence[Point]
    fill: str


class Lines(NamedTuple):
    runs: Sequence[Sequence[Point]]
    colour: str
    width: float = 1


class Text(NamedTuple):
    """`y` is the middle of the line."""

    x: float
    y: float
    text: str
    size: float = 12
    colour: str = INK
    centred: bool = True


class Cells(NamedTuple):
    """A grid of squares, each in the palette's colour of its number."""

    x: float
    y: float
    side: int
    numbers: Array
    palette: Sequence[str]


class Scene(NamedTuple):
    width: float
    height: float
    shapes: Sequence["Shape"]
    x: float = 0
    y: float = 0

    def at(self, x: float, y: float) -> "Scene":
        return self._replace(x=x, y=y)


Shape = Box | Dot | Polygon | Lines | Text | Cells | Scene


class Key(NamedTuple):
    """An entry of the legend."""

    label: str
    fill: str | None
    stroke: str | None = None
    icon: Scene | None = None

    @property
    def swatch(self) -> Scene:
        box = Box(0, 0, SWATCH, SWATCH, self.fill, self.stroke)
        return Scene(SWATCH, SWATCH, [box, *filter(None, [self.icon])])


class Picture(NamedTuple):
    """`locate` gives a state's point and the panel that it lies in. Without it, as for boards,
    each state is a scene of its own."""

    scene: Scene
    legend: Sequence[Key]
    locate: Callable[[Any], tuple[float, float, int]] | None = None
    note: str = ""


def heat(through: int, total: int) -> int:
    """The index in HEAT for a share of all shortest paths."""
    if through == total:
        return len(HEAT) - 1
    return (
        (through * 100 >= total)
        + (through * 10 >= total)
        + (through * 4 >= total)
        + (through * 2 > total)
    )


def clipped(text: str, most: int = 26) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


MARGIN, HEADING = 20, 56


def framed(picture: Picture, title: str, subtitle: str) -> Scene:
    """The picture at (MARGIN, HEADING), under its title and over its legend."""
    words = max(len(title) * 16, len(subtitle) * 12, len(picture.note) * 12) * LETTER * 0.92
    width = max(picture.scene.width, words, 360)
    shapes: list[Shape] = [
        Text(MARGIN, 20, title, 16, centred=False),
        Text(MARGIN, 40, subtitle, 12, WALL, centred=False),
        picture.scene.at(MARGIN, HEADING),
    ]
    x, y = 0.0, HEADING + picture.scene.height + 20
    if picture.note:
        shapes.append(Text(MARGIN, y, picture.note, 12, WALL, centred=False))
        y += 22
    for key in picture.legend:
        needs = 44 + len(key.label) * 12 * LETTER * 0.92
        if x and x + needs > width:
            x, y = 0, y + 22
        shapes.append(key.swatch.at(MARGIN + x, y - SWATCH / 2))
        shapes.append(Text(MARGIN + x + SWATCH + 6, y, key.label, centred=False))
        x += needs
    return Scene(width + 2 * MARGIN, y + MARGIN, shapes)
