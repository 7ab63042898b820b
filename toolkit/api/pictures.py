"""Pictures and pages."""

from dataclasses import fields
from typing import Any, overload

from toolkit.analysis.paths import Paths
from toolkit.api.loading import problem_of
from toolkit.errors import InputError
from toolkit.files.source import FileName
from toolkit.model import Path
from toolkit.pictures import drawing
from toolkit.pictures.drawing import Drawing
from toolkit.pictures.subject import Wishes


@overload
def draw(problem: object, file: None = None, **options: Any) -> Drawing: ...
@overload
def draw(problem: object, file: FileName, **options: Any) -> None: ...
def draw(problem: object, file: FileName | None = None, **options: Any) -> Drawing | None:
    """Draw a problem, its paths or one path.

    Parameters
    ----------
    problem
        As for `shortest_paths`; or the `Paths` that it gives, or one `Path`.
    file : str or path, optional
        Its ending picks the format: `.svg`, `.png`, `.gif`, or `.html` for a page.
    start, goal, **options
        As for `shortest_paths`.
    within, best : optional
        As for `near_paths`.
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
    wishes = {each.name: options.pop(each.name) for each in fields(Wishes) if each.name in options}
    start, goal = options.pop("start", None), options.pop("goal", None)
    if not isinstance(problem, Paths | Path):
        problem = problem_of(problem, start, goal, options)
    elif options or start is not None or goal is not None:
        raise InputError("these paths are already found. Give other ends or options their problem.")
    return drawing.draw(problem, file, Wishes(**wishes))
