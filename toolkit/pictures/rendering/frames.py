"""A picture with its title, notes and legend, and text in boxes."""

from collections.abc import Iterator, Sequence
from math import ceil

from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.fonts import width, wrapped

MARGIN, NARROWEST, WIDEST_WORDS = 20, 420, 900
ROOM = 1150  # for a row of panels
SLIDE = 1600, 900
LEADING = 1.35
MOST_LINES = 4  # of one name. A longer one is shortened, and stands in full below the picture


class BoxText:
    """Names, wrapped and centred, for a box.

    `size` is the font's, and `most` the greatest width of a line. A name of over MOST_LINES
    lines is cut short, unless `is_whole`. Each of `lines` is its text, the full name if that was
    cut short, and the index of its name.
    """

    def __init__(
        self, names: Sequence[str], size: float, most: float, is_whole: bool = False
    ) -> None:
        self.size = size
        self.lines: list[tuple[str, str, int]] = []
        for name_index, name in enumerate(names):
            lines = wrapped(name, size, most)
            full = ""
            if len(lines) > MOST_LINES and not is_whole:
                lines = [*lines[: MOST_LINES - 1], lines[MOST_LINES - 1][:-1] + "…"]
                full = name
            self.lines += ((line, full, name_index) for line in lines)
        self.width = max((width(line, size) for line, _, _ in self.lines), default=0)
        self.height = len(self.lines) * size * LEADING

    def around(self, x: float, y: float, ink: str = s.INK, later_ink: str = "") -> list[s.Shape]:
        """Return the lines, centred on a point. `later_ink` is for the names after the first."""
        step, top = self.size * LEADING, y - self.height / 2
        return [
            s.Text(
                x,
                top + (index + 0.5) * step,
                line,
                self.size,
                later_ink if name_index and later_ink else ink,
                full=full,
            )
            for index, (line, full, name_index) in enumerate(self.lines)
        ]


def framed(picture: s.Picture, title: str, subtitle: str) -> s.Scene:
    """Add the title and the legend. The picture is the first of the shapes, under its title and
    over its legend."""
    if picture.for_slide:
        return _slide(picture, title, subtitle)
    text_width = max(
        width(title, 16), width(subtitle, 12), *(width(note, 12) for note in picture.notes), 0
    )
    room = max(picture.scene.width, min(text_width + 2, WIDEST_WORDS), NARROWEST)
    head, foot = _title_block(title, subtitle, room, 16, 12), _legend_block(picture, room, 12)
    top = 10 + head.height + 8
    below = top + picture.scene.height + 12
    shapes = [picture.scene.at(MARGIN, top), head.at(MARGIN, 10), foot.at(MARGIN, below)]
    return s.Scene(room + 2 * MARGIN, below + foot.height + 10, shapes)


def _slide(picture: s.Picture, title: str, subtitle: str) -> s.Scene:
    """Return a slide of 16:9. Where the picture would get too small to read, the slide grows
    instead."""
    margin, scene = 2 * MARGIN, picture.scene
    room = SLIDE[0] - 2 * margin
    head, foot = _title_block(title, subtitle, room, 32, 18), _legend_block(picture, room, 16)
    height = max(SLIDE[1], head.height + foot.height + 2 * margin + SLIDE[1] / 2)
    free = height - head.height - foot.height - 2 * margin
    scale = min(room / scene.width, free / scene.height, 2.4)
    corner = (
        margin + (room - scene.width * scale) / 2,
        head.height + margin + (free - scene.height * scale) / 2,
    )
    shapes = [
        scene.at(*corner, scale),
        head.at(margin, MARGIN),
        foot.at(margin, height - foot.height - MARGIN),
    ]
    # Enlarge the whole slide by a whole factor, until the picture has at least 0.8 of its size.
    growth = ceil(0.8 / scale)
    return s.Scene(
        SLIDE[0] * growth, height * growth, [s.Scene(SLIDE[0], height, shapes, scale=growth)]
    )


def picture_transform(frame: s.Scene, picture: s.Picture) -> s.Scene:
    """Return an empty scene with the offset and scale that `framed` gave the picture in `frame`.
    Shapes that are put in it line up with the picture."""
    inner = frame.shapes[0]
    assert isinstance(inner, s.Scene)
    if not picture.for_slide:
        return inner._replace(shapes=[])
    own = picture_transform(inner, picture._replace(for_slide=False))
    return own.at(own.x * inner.scale, own.y * inner.scale, own.scale * inner.scale)


def _title_block(title: str, subtitle: str, room: float, large: float, small: float) -> s.Scene:
    """Return the title over the subtitle, in the font sizes `large` and `small`, `room` wide."""
    first = _paragraphs([title], room, large, s.INK)
    second = _paragraphs([subtitle], room, small, s.WALL)
    return s.Scene(room, first.height + second.height, [first, second.at(0, first.height)])


def _legend_block(picture: s.Picture, room: float, size: float) -> s.Scene:
    """Return what stands below a picture: its notes, the full text of any shortened names, and
    the legend's entries, which flow into rows of the width `room`."""
    in_full = [f"In full: {name}" for name in dict.fromkeys(_shortened_names(picture.scene))]
    notes = _paragraphs([*picture.notes, *in_full], room, size, s.WALL)
    shapes: list[s.Shape] = [notes]
    x = 0.0
    y = notes.height + 4
    step = max(s.SWATCH + 4, size * LEADING)
    for key in picture.legend:
        label = _paragraphs([key.label], room - s.SWATCH - 6, size, s.INK)
        if x and x + s.SWATCH + 6 + label.width > room:
            x, y = 0, y + step
        shapes += (
            key.swatch.at(x, y),
            label.at(x + s.SWATCH + 6, y + (s.SWATCH - size * LEADING) / 2),
        )
        x, y = x + s.SWATCH + 26 + label.width, y + label.height - size * LEADING
    return s.Scene(room, y + (step if picture.legend else 0), shapes)


def _paragraphs(texts: Sequence[str], room: float, size: float, ink: str) -> s.Scene:
    """Return left-aligned text, wrapped to the width `room`. Each text starts a new line."""
    lines = [line for text in texts if text for line in wrapped(text, size, room)]
    shapes = [
        s.Text(0, (index + 0.5) * size * LEADING, line, size, ink, False)
        for index, line in enumerate(lines)
    ]
    widest = max((width(line, size) for line in lines), default=0)
    return s.Scene(widest, len(lines) * size * LEADING, shapes)


def _shortened_names(scene: s.Scene) -> Iterator[str]:
    """Yield the full text of each name that was cut short, here or in a nested scene."""
    for shape in scene.shapes:
        if isinstance(shape, s.Scene):
            yield from _shortened_names(shape)
        elif isinstance(shape, s.Text) and shape.full:
            yield shape.full


def in_rows(panels: Sequence[tuple[str, s.Scene]], gap: int, text_size: int) -> s.Scene:
    """Return some scenes in as few rows as fit, each under its caption."""
    above = text_size + 7
    step_x = max(max(width(caption, text_size), scene.width) for caption, scene in panels) + gap
    step_y = max(scene.height for _, scene in panels) + gap + above
    across = max(1, min(len(panels), int(ROOM // step_x)))
    shapes: list[s.Shape] = []
    for index, (caption, scene) in enumerate(panels):
        x, y = index % across * step_x, index // across * step_y
        shapes += [s.Text(x, y + 7, caption, text_size, centred=False), scene.at(x, y + above)]
    return s.Scene(across * step_x - gap, ceil(len(panels) / across) * step_y - gap, shapes)
