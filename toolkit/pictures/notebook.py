"""A problem, its paths, one path or a company, as a notebook shows it."""

from typing import Any

from markupsafe import escape

from toolkit.analysis.paths import Paths
from toolkit.errors import TooLargeError, ToolkitError
from toolkit.model import Path, Problem
from toolkit.model.looks import Board
from toolkit.pictures.drawing import Drawing, subject_of
from toolkit.pictures.rendering.frames import framed
from toolkit.pictures.rendering.scene import Scene
from toolkit.pictures.subject import DrawOptions
from toolkit.pictures.views import trees
from toolkit.pictures.views.teams import Team

MOST_STATES = 500_000  # that a problem is searched to, just for being the last line of a cell
MOST_MEMBERS, MOST_MOVES = 60, 2000
MOST_SQUARES = 10_000  # over all the boards of a path. With more, it is drawn on one board


def as_html(shown: Any) -> str:
    """Return what a notebook shows. Where there can be no picture, the reason stands in its
    place."""
    try:
        html = Drawing(_scene(shown))._repr_html_()
    except ToolkitError as error:
        name = shown.name if isinstance(shown, Problem) else repr(shown)[:200]
        html = f"<p><b>{escape(name)}</b>: no picture, as {escape(str(error))}</p>"
    if isinstance(shown, Path) and len(shown.moves) <= MOST_MOVES:
        html += f'<p style="overflow-wrap: anywhere"><code>{escape(str(shown))}</code></p>'
    return html


def _scene(shown: Any) -> Scene:
    """Draw a problem, its paths, one path or a company, within limits that keep a notebook
    quick."""
    if isinstance(shown, Problem):
        try:
            subject = subject_of(shown.limited_to(MOST_STATES), DrawOptions())
        except TooLargeError:
            raise TooLargeError(
                "its search is long. Give it to `shortest_paths` or `draw`."
            ) from None
    elif isinstance(shown, Paths | Path):
        subject = subject_of(shown, DrawOptions())
    else:
        return _chart(Team(shown.tree, None, None, []), shown.name)
    if subject.team:
        return _chart(subject.team, subject.title)
    if isinstance(board := subject.look, Board) and (path := subject.chosen_path):
        squares = len(board.rows) * len(board.rows[0]) * len(path)
        if squares > MOST_SQUARES and board.player:
            subject.options = DrawOptions(view="map")
    return subject.framed(subject.picture())


def _chart(team: Team, title: str) -> Scene:
    """Draw the top layers of an org chart, with the team's statistics as the subtitle."""
    summary = " · ".join(f"{name} {text}" for name, text in team.figures.items())
    return framed(trees.draw_tree(team.upper_layers(MOST_MEMBERS), None, []), title, summary)
