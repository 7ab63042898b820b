"""The small figures for a map's special cells, and for its traps."""

from toolkit.model.looks import Marker, Shape
from toolkit.pictures.rendering import scene as s

# Shape tells keys, doors and portals apart. Colour only pairs them, with a letter where it fits.
COLOURS = ("#c62828", "#0072b2", "#00845f", "#a88400", "#5b4b9a", "#d55e00", "#c2559a", "#6d4c33")
GLAZE, GOLD = "#c9f0f2", "#f0c020"
ARROWS = {"^": -1j, "v": 1j, ">": 1, "<": -1}
SMALLEST_LETTERED = 18  # pixels to a cell


def ground_colour(marker: Marker) -> str:
    """Return a special cell's background: pale blue for glaze (ice), or else a green that runs
    from light to dark as the marker's `depth` goes from 0 to 1."""
    if marker.shape == Shape.GLAZE:
        return GLAZE
    light, dark = (0xDD, 0xE6, 0xD0), (0x7F, 0x9A, 0x66)
    mixed = (round(a + (b - a) * marker.depth) for a, b in zip(light, dark, strict=True))
    return "#{:02x}{:02x}{:02x}".format(*mixed)


def icon(marker: Marker, side: float) -> s.Scene:
    """Return a marker's icon, for a cell of `side` pixels whose top left corner is the origin."""
    half, colour = side / 2, COLOURS[marker.colour % len(COLOURS)]

    def polygon(corners: list[complex], fill: str) -> s.Polygon:
        """Each corner is x + iy, in cells from the centre. Multiplying by 1j is a quarter turn."""
        return s.Polygon(
            [(half + point.real * side, half + point.imag * side) for point in corners], fill
        )

    shapes: list[s.Shape] = []
    match marker.shape:
        case Shape.DIAMOND:
            layers = (0.5, s.PAPER), (0.42, colour)  # a rim, to stand out on any ground
            shapes = [
                polygon([size * 1j**turn for turn in range(4)], fill) for size, fill in layers
            ]
        case Shape.SQUARE:
            layers = (0.42, s.PAPER), (0.36, colour)
            shapes = [
                polygon([size * (1 + 1j) * 1j**turn for turn in range(4)], fill)
                for size, fill in layers
            ]
        case Shape.RING:
            shapes = [
                s.Dot(half, half, side * 0.42, colour),
                s.Dot(half, half, side * 0.28, s.PAPER),
            ]
        case Shape.DISC:
            shapes = [s.Dot(half, half, side * 0.3, s.INK), s.Dot(half, half, side * 0.25, GOLD)]
        case Shape.ARROW:
            direction = ARROWS[marker.symbol]
            shapes = [
                polygon(
                    [direction * point for point in (0.32, -0.22 + 0.26j, -0.22 - 0.26j)], s.INK
                )
            ]
        case Shape.SHADE if side >= SMALLEST_LETTERED and len(marker.text) <= 3:
            shapes = [s.Text(side * 0.04, side * 0.14, marker.text, side * 0.3, centred=False)]
    if marker.shape in (Shape.DIAMOND, Shape.SQUARE, Shape.RING) and side >= SMALLEST_LETTERED:
        ink = s.INK if marker.shape == Shape.RING else s.PAPER
        shapes.append(s.Text(half, half, marker.symbol, side * 0.42, ink))
    return s.Scene(side, side, shapes)


def trap(side: float) -> s.Scene:
    """Return a red cross with a white rim, for a cell of `side` pixels."""
    near, far = side * 0.14, side * 0.86
    runs = [[(near, near), (far, far)], [(near, far), (far, near)]]
    strokes = (s.PAPER, side / 5), ("#b00020", max(1, side / 10))
    return s.Scene(side, side, [s.Lines(runs, colour, width) for colour, width in strokes])
