"""`draw`: a problem as SVG, PNG, an animated GIF or an interactive page."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from io import BytesIO
from itertools import groupby
from typing import Any, overload

from PIL import Image

from toolkit.analysis.near_shortest import near_paths
from toolkit.analysis.paths import Paths
from toolkit.analysis.without_counting import known_paths
from toolkit.errors import InputError, TooLargeError
from toolkit.files import FileName, atomic_write, format_suffix, require_writable
from toolkit.model import Facts, Path, Problem
from toolkit.model.looks import Spot
from toolkit.pictures.packs import draw_pack, levels_of
from toolkit.pictures.page import render_page
from toolkit.pictures.rendering import raster
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import picture_transform
from toolkit.pictures.rendering.templating import render
from toolkit.pictures.sketches import step_captions
from toolkit.pictures.subject import DrawOptions, Subject
from toolkit.pictures.views import boards, heat_map
from toolkit.questions.arguments import network_of, problem_of
from toolkit.questions.screen import Heading
from toolkit.reading.options import Options
from toolkit.reading.source import suffix_of

MOST_NOTEBOOK_BYTES = 1_500_000
STILLS = (".svg", ".png")
MOST_FRAMES, MOST_GIF_PIXELS, MOST_GIF_SIDE = 150, 300_000_000, 65_535


@dataclass(frozen=True, repr=False)
class Drawing:
    """A picture, which a notebook shows. `draw` gives one where it is given no file.

    Attributes
    ----------
    svg : str
        The picture as SVG.

    Examples
    --------
    >>> picture = toolkit.draw("examples/maze.txt")
    >>> picture.save("maze.png")
    >>> "<svg" in picture.svg
    True
    """

    scene: s.Scene

    @property
    def svg(self) -> str:
        return render("picture.svg", scene=self.scene)

    def save(self, file: FileName) -> None:
        """Write the picture to a file that ends in `.svg` or `.png`."""
        scene, suffix = self.scene, format_suffix(file, STILLS)
        with atomic_write(file) as draft:
            if suffix == ".svg":
                draft.write_text(self.svg, encoding="utf-8")
            else:
                zoom = 2 if scene.width * scene.height < 1_500_000 else 1
                raster.paint(scene, zoom).save(draft, "PNG")

    def _repr_html_(self) -> str:
        """Return the picture for a notebook: as SVG or, where that would be large, as PNG."""
        style = 'style="max-width: 100%; height: auto"'
        if len(html := self.svg.replace("<svg ", f"<svg {style} ", 1)) <= MOST_NOTEBOOK_BYTES:
            return html
        image = raster.paint(self.scene, 1)
        while len(html) > MOST_NOTEBOOK_BYTES:
            image.save(png := BytesIO(), "PNG")
            html = f'<img {style} src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">'
            image = image.reduce(2)
        return html

    def __repr__(self) -> str:
        return f"Drawing({self.scene.width:.0f} by {self.scene.height:.0f})"


@overload
def draw(problem: object, file: None = None, **options: Any) -> Drawing: ...
@overload
def draw(problem: object, file: FileName, **options: Any) -> None: ...
def draw(problem: object, file: FileName | None = None, **options: Any) -> Drawing | None:
    """Draw a problem, its paths or one path.

    Parameters
    ----------
    problem
        As for `shortest_paths`; or the `Paths` that it gives, or one `Path`. For a page, it
        may be a folder, a manifest or a file of several levels, which a tester then plays in turn.
    file : str or path, optional
        Its ending picks the format: `.svg`, `.png`, `.gif`, or `.html` for a page.
    start, goal, **options
        As for `shortest_paths`.
    within, best : optional
        As for `near_paths`.
    distinct : bool
        Show the first path of each distinct solution.
    distances : bool
        Shade a maze or a network by the distance from the start, up to `within`. With a list of
        `starts`, colour it by the nearest.
    edits : bool
        Shade what each single edit does.
    view : str, optional
        "start" for the unsolved level, "boards" for a board for each move, or "map" for one board
        with the route and each cell's share. A network has "map" and "paths".
    positions : DataFrame, file or dict, optional
        Where a network's nodes lie, if they have no `x` and `y` or `pos` of their own.
    pairs, volume, split : optional
        As for `traffic`. The map then shows each link's load.
    title : str, optional
    root, depth, colour_by, sum, min_group : optional
        For an org chart: whose team to draw, how many layers, the column to colour by, the columns
        to add up, and the fewest people that a sum may tell of.

    Returns
    -------
    Drawing or None
        With no file, the picture, which a notebook shows.

    Examples
    --------
    >>> toolkit.draw("examples/roads.csv", "roads.svg", start="Harbour", goal="Castle")
    """
    names = [each.name for each in fields(DrawOptions) if each.name in options]
    draw_options = DrawOptions(**{name: options.pop(name) for name in names})
    return draw_given(problem, Options.of(options), file, draw_options)[0]


def draw_given(
    given: object, load_options: Options, file: FileName | None, draw_options: DrawOptions
) -> tuple[Drawing | None, Facts]:
    """Draw whatever the user gives. Also return the heading of the result, for its JSON."""
    if isinstance(given, Paths | Path):
        if load_options:
            raise InputError(
                "these paths are already found. Give other ends or options their problem."
            )
        return _write_or_return(given, file, draw_options), Heading.of(given.problem).facts
    if file is not None and suffix_of(file) == ".html" and (jobs := levels_of(given, load_options)):
        draw_pack(str(given), jobs, file, draw_options)
        return None, {"problem": str(given)}
    needs_network = draw_options.pairs is not None or draw_options.positions is not None
    problem = network_of(given, load_options) if needs_network else problem_of(given, load_options)
    problem.cache = problem.cache or {}  # a page asks several questions
    return _write_or_return(problem, file, draw_options), Heading.of(problem).facts


def _write_or_return(
    problem: Problem | Paths | Path, file: FileName | None, draw_options: DrawOptions
) -> Drawing | None:
    """Write a picture in the format of the file's ending. With no file, return it."""
    suffix = ".svg" if file is None else format_suffix(file, (*STILLS, ".gif", ".html"))
    if (suffix, draw_options.view) in ((".html", "start"), (".html", "boards"), (".gif", "start")):
        raise InputError(f"the view {draw_options.view} is for SVG or PNG. Leave out `view=`.")
    if file is not None:
        require_writable(file)
    subject = subject_of(problem, draw_options)
    if file is None or suffix in STILLS:
        drawing = Drawing(subject.framed(subject.picture()))
        if file is None:
            return drawing
        drawing.save(file)
        return None
    with atomic_write(file) as draft:
        if suffix == ".gif":
            raster.save_gif(_gif_frames(subject), draft)
        else:
            draft.write_text(render_page(subject), encoding="utf-8")
    return None


def subject_of(shown: Problem | Paths | Path, draw_options: DrawOptions) -> Subject:
    """Return what is to be drawn. A single path is picked out among the shortest paths or, if it
    is longer than those, among all the paths up to its length."""
    if isinstance(shown, Paths):
        return Subject(shown.problem, draw_options, shown)
    if isinstance(shown, Path):
        paths = known_paths(shown.problem)
        if shown.length != paths.length:
            slack = float(shown.length) - float(paths.length or 0)
            paths = near_paths(shown.problem, within=slack * (1 + 1e-6))  # floats are rounded
        return Subject(shown.problem, draw_options, paths, shown)
    return Subject(shown, draw_options)


def _gif_frames(subject: Subject) -> Iterator[Image.Image]:
    """Yield a frame for each move of the chosen path, or for an even selection of them."""
    problem = subject.problem
    problem.require_ends()
    if not (path := subject.chosen_path):
        raise InputError(
            f"{problem.name}: there is no solution to animate. "
            f"{problem.why_unsolvable()} Draw it as SVG or PNG."
        )
    if subject.options.distinct or subject.options.distances:
        raise InputError("a GIF shows one path. Draw this as SVG, PNG or a page.")
    picture, states = subject.picture(), path.replayed_states()
    if picture.locate is None:  # states are no points in one picture, so each frame is a board
        captions = step_captions(path.moves)
        looks = [boards.board_of(problem, state) for state in states]
        scenes = [
            subject.framed(
                s.Picture(boards.step_scene(looks, step), picture.legend), captions[step]
            )
            for step in boards.evenly_spaced(len(states), 2 * MOST_FRAMES)
        ]
        size = max(scene.width for scene in scenes), max(scene.height for scene in scenes)
        _require_small_gif(*size)
        yield from (raster.paint(s.Scene(*size, scene.shapes)) for scene in scenes)
        return
    # Otherwise paint the picture once, and draw the path so far on a copy for each frame.
    scene = subject.framed(picture)
    _require_small_gif(scene.width, scene.height)
    base, points = raster.paint(scene), list(map(picture.locate, states))
    for step in boards.evenly_spaced(
        len(states), min(MOST_FRAMES, MOST_GIF_PIXELS // (base.width * base.height))
    ):
        # A point is (x, y, panel), and the trail breaks where the panel changes. Panel -1 is a
        # picture that has its own lines already, so it gets no trail.
        panels = groupby(points[: step + 1], lambda point: point[2])
        runs = [[point[:2] for point in run] for panel, run in panels if panel >= 0]
        if problem.has_passing_moves and isinstance(subject.look, Spot):
            centre = heat_map.SliceLayout.of(subject.look.terrain).centre
            runs = [
                [*map(centre, run)]
                for run in heat_map.trail_of(replace(path, moves=path.moves[:step]))
            ]
        x, y, _ = points[step]
        trail: list[s.Shape] = [
            s.Lines(runs, s.BLUE, 3),
            s.Dot(x, y, 8, s.PAPER),
            s.Dot(x, y, 6, s.BLUE),
        ]
        frame = base.copy()
        raster.overlay(frame, picture_transform(scene, picture)._replace(shapes=trail))
        yield frame


def _require_small_gif(width: float, height: float) -> None:
    """Refuse a frame whose side is too long for a GIF, or of which ten have too many pixels."""
    if max(width, height) > MOST_GIF_SIDE or 10 * width * height > MOST_GIF_PIXELS:
        raise TooLargeError(
            f"at {width:,.0f} by {height:,.0f} pixels, the picture is too large to animate. "
            "Draw it as an HTML page."
        )
