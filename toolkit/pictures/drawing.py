"""`draw`: a problem as SVG, PNG, an animated GIF or an interactive page."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from PIL import Image

from toolkit.errors import InputError, TooLargeError
from toolkit.files.output import ending, whole_file
from toolkit.files.source import FileName
from toolkit.model import Cost, Problem
from toolkit.pictures import boards, raster
from toolkit.pictures import scene as s
from toolkit.pictures.markup import render
from toolkit.pictures.page import render_page
from toolkit.pictures.sketches import step_captions
from toolkit.pictures.subject import Subject

STILLS = (".svg", ".png")
MOST_FRAMES, MOST_GIF_PIXELS = 150, 300_000_000


def draw(
    problem: Problem[Any],
    file: FileName,
    *,
    root: object = None,
    depth: int | None = None,
    within: Cost | str | None = None,
    best: int | None = None,
    edits: bool = False,
) -> None:
    """Draw a problem in the format of the file's ending: `.svg`, `.png`, `.gif` or `.html`."""
    suffix = ending(file, (*STILLS, ".gif", ".html"))
    subject = Subject(problem, root, depth, within, best, edits)
    if suffix in STILLS:
        save_still(subject.framed(subject.picture()), file)
        return
    with whole_file(file) as draft:
        if suffix == ".gif":
            raster.save_gif(_frames(subject), draft)
        else:
            draft.write_text(render_page(subject), encoding="utf-8")


def save_still(scene: s.Scene, file: FileName) -> None:
    with whole_file(file) as draft:
        if ending(file, STILLS) == ".svg":
            draft.write_text(render("picture.svg", scene=scene), encoding="utf-8")
        else:
            raster.paint(scene, zoom=2 if scene.width * scene.height < 600_000 else 1).save(
                draft, "PNG"
            )


def _frames(subject: Subject) -> Iterator[Image.Image]:
    problem = subject.problem
    problem.require_ends()
    if not subject.paths:
        raise InputError(
            f"{problem.name}: there is no solution to animate. "
            f"{problem.why_unsolvable()} Draw it as SVG or PNG."
        )
    path, picture = subject.paths[0], subject.picture()
    states = path.states
    if picture.locate is None:
        captions = step_captions(path.moves)
        for step in boards.evenly(len(states), 2 * MOST_FRAMES):
            board = s.Picture(boards.board_scene(problem, states[step]), picture.legend)
            yield raster.paint(subject.framed(board, s.clipped(captions[step], 48)))
        return
    base = raster.paint(subject.framed(picture))
    if (most := min(MOST_FRAMES, MOST_GIF_PIXELS // (base.width * base.height))) < 10:
        raise TooLargeError("the picture is too large to animate. Draw it as an HTML page.")
    points = list(map(picture.locate, states))
    for step in boards.evenly(len(states), most):
        # Panel -1 has its own lines already, so it gets no trail.
        panels = groupby(points[: step + 1], lambda point: point[2])
        runs = [[point[:2] for point in run] for panel, run in panels if panel >= 0]
        x, y, _ = points[step]
        trail: list[s.Shape] = [
            s.Lines(runs, s.BLUE, 3),
            s.Dot(x, y, 8, s.PAPER),
            s.Dot(x, y, 6, s.BLUE),
        ]
        frame = base.copy()
        raster.overlay(frame, s.Scene(0, 0, trail, s.MARGIN, s.HEADING))
        yield frame
