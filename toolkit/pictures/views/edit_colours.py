"""The colours of single edits: warm where one harms the paths, and cool where it helps them."""

from typing import NamedTuple

from toolkit.analysis.edit_outcomes import Outcome
from toolkit.analysis.editors import editor_of
from toolkit.analysis.edits import single_edits
from toolkit.analysis.paths import ShortestPaths
from toolkit.pictures.rendering import scene as s

FATAL, LONGER, HALVED, FEWER, MORE, SHORTER = RAMP = [
    s.Key("removing it leaves no path", s.HEAT[5]),
    s.Key("removing it lengthens the way", s.HEAT[4]),
    s.Key("removing it loses half the paths or more", s.HEAT[2]),
    s.Key("removing it loses fewer", s.HEAT[0]),
    s.Key("opening it adds paths", "#8fd0c0"),
    s.Key("opening it shortens the way", "#00845f"),
]


def key_of(after: Outcome, paths: ShortestPaths) -> s.Key:
    if after.length is None:
        return FATAL
    if not after.has_same_length_as(paths):
        return SHORTER if paths.length is None or after.length < paths.length else LONGER
    if after.path_count > paths.count:
        return MORE
    return HALVED if 2 * after.path_count <= paths.count else FEWER


class ShadedEdit(NamedTuple):
    cells: tuple[object, ...]  # that name what is edited
    after: Outcome
    key: s.Key


def shaded_edits(paths: ShortestPaths) -> list[ShadedEdit]:
    """Return the edits that change the length or the count, the most harmful first."""
    editor = editor_of(paths.problem)
    changes = single_edits(editor, paths).changes
    return [ShadedEdit(editor.cells(edit), after, key_of(after, paths)) for edit, after in changes]


def edit_keys(edits: list[ShadedEdit]) -> dict[tuple[object, ...], s.Key]:
    """Return each edit's shade, by the cells that name it. A place with two edits shows the more
    harmful."""
    return {edit.cells: edit.key for edit in reversed(edits)}
