"""A picture as plain shapes, which the SVG and raster renderers both draw."""

from collections.abc import Callable, Mapping, Sequence
from colorsys import hls_to_rgb
from typing import NamedTuple

from toolkit.model import Array
from toolkit.type_names import AnyState

Point = tuple[float, float]

# Okabe and Ito's colours, and a ramp that darkens steadily, suit colour-blind readers.
INK, PAPER, FAINT, GREY = "#1f2430", "#ffffff", "#eef0f3", "#a7aebb"
WALL, BLUE, SKY, VERMILION = "#4a5261", "#0072b2", "#b5dcf5", "#d55e00"
# In the order of the colours' names in `looks`, and light enough to write on.
PIECES = ("#f2877c", "#7cc4ee", "#6fd09a", "#f0e442", "#bfa8e8", "#f5b870", "#f0b8d8", "#cdb79e")
GROUPS = (
    *("#a9d6f5", "#f8c48c", "#9fdfc4", "#f6ee8c", "#e9bfd9", "#c9bdf0"),
    *("#f3a59c", "#cfe39a", "#d9c7b0", "#8fe0e6", "#c3c8d2", "#e0c35c"),
)
HEAT = ("#fff3c4", "#fee08b", "#fdb44e", "#f1822a", "#d4550b", "#8f2d04")
HEAT_NAMES = ("under 1%", "1–10%", "10–25%", "25–50%", "over 50%", "every path")

SWATCH = 18
GOLDEN_RATIO = 0.618034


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
    """One line of text, whose middle is at `y`. `full` is the whole of a name that was
    shortened."""

    x: float
    y: float
    text: str
    size: float = 12
    colour: str = INK
    centred: bool = True
    full: str = ""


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
    scale: float = 1

    def at(self, x: float, y: float, scale: float = 1) -> "Scene":
        return self._replace(x=x, y=y, scale=scale)


Shape = Box | Dot | Polygon | Lines | Text | Cells | Scene


class Key(NamedTuple):
    """An entry of the legend."""

    label: str
    fill: str | None
    stroke: str | None = None
    icon: Scene | None = None

    @property
    def swatch(self) -> Scene:
        """The small square that stands beside the label, with the icon on it if there is one."""
        box = Box(0, 0, SWATCH, SWATCH, self.fill, self.stroke)
        return Scene(SWATCH, SWATCH, [box, *filter(None, [self.icon])])


class Picture(NamedTuple):
    """A scene with its legend and notes, before it gets its title.

    `locate` gives a state's point and the panel that it lies in. Without it, as for boards, each
    state is a scene of its own.
    """

    scene: Scene
    legend: Sequence[Key]
    locate: Callable[[AnyState], tuple[float, float, int]] | None = None
    notes: Sequence[str] = ()
    polylines: Mapping[int, Sequence[Point]] = {}  # of the graph's edges, where they are drawn
    for_slide: bool = False
    boxes: Sequence[tuple[float, ...]] = ()  # a chart's, each as left, top, width and height


def piece_colour(number: int) -> str:
    """Return one of `PIECES` or, beyond those, a light colour whose hue is far from the last."""
    if number < len(PIECES):
        return PIECES[number]
    parts = hls_to_rgb(number * GOLDEN_RATIO % 1, (0.62, 0.84)[number % 2], 0.55)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def heat_level(through: int, total: int) -> int:
    """Return the index in HEAT for something that `through` of the `total` paths cross.
    HEAT_NAMES has the bands: 30 of 100 gives 3, for "25–50%"."""
    if through == total:
        return len(HEAT) - 1
    thresholds_passed = through * 100 >= total, through * 10 >= total, through * 4 >= total
    return sum((*thresholds_passed, through * 2 > total))


def stroke_icon(colour: str, width: float) -> Scene:
    """Return a short horizontal line, as the legend's icon for a kind of line."""
    return Scene(0, 0, [Lines([[(2, SWATCH / 2), (SWATCH - 2, SWATCH / 2)]], colour, width)])
