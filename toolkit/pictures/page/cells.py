"""What a page says of each cell of a map: what it is, its share, and what an edit of it does."""

from decimal import Decimal

import numpy as np

from toolkit.analysis.edit_outcomes import Outcome, WorkLimit
from toolkit.analysis.editors import editor_of
from toolkit.analysis.edits import single_edits
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import TooLargeError
from toolkit.model import Facts
from toolkit.pictures.page.shapes import packed_integers
from toolkit.pictures.subject import Subject
from toolkit.pictures.views import heat_map
from toolkit.pictures.views.edit_colours import MORE, RAMP, key_of
from toolkit.wording import digits, readable

MOST_DIGITS = 3_000_000  # over the counts of all cells
MOST_CELLS_EDITED, MOST_EDITS, MOST_STATES_SOLVED = 300_000, 150_000, 3_000_000


def cells_payload(subject: Subject) -> Facts:
    """Return the figures of the cells, which are known by their places in the flattened map."""
    spot, paths = subject.look, subject.paths
    shape = spot.terrain.shape
    names = [key.label for key in heat_map.GROUND.values()]
    kinds = spot.terrain
    if spot.markers:
        special = np.array(
            [at + len(names) if each else -1 for at, each in enumerate(spot.markers.kinds)]
        )[spot.markers.numbers]
        kinds = np.where(special < 0, kinds, special)
        names += [
            each and (f"cost {each.text}" if each.text else each.label)
            for each in spot.markers.kinds
        ]
    through = {_flat(cell, shape): count for cell, count in subject.crossings.items()}
    stopping = (
        {_flat(heat_map.cell_of(subject.problem, at), shape): n for at, n in paths.through_places}
        if paths
        else {}
    )
    is_exact = not paths or len(through) * len(digits(paths.count)) <= MOST_DIGITS
    total = Decimal(paths.count if paths else 1)
    return {
        "shape": shape,
        "kinds": packed_integers(kinds),
        "names": names,
        "crossed": list(through),
        "through": [digits(n) if is_exact else float(f"{n / total:.4g}") for n in through.values()],
        "forced": [cell for cell, count in through.items() if paths and count == paths.count],
        "passed": [cell for cell, count in through.items() if count != stopping.get(cell)],
        "traps": [_flat(cell, shape) for cell in subject.annotations.traps],
        "edits": _edits(subject, through) if is_exact else None,
    }


def _edits(subject: Subject, through: dict[int, int]) -> Facts | None:
    """Return the edits in rank, each as its cell, its action, its shade and its outcome.

    Outcomes are numbered from 1. A block that only loses the paths through its cell has 0.
    """
    problem, shape = subject.problem, subject.look.terrain.shape
    if not problem.has_ends or (editor := editor_of(problem)).size > MOST_CELLS_EDITED:
        return None
    if editor.columns != problem.place_columns:  # as those of a text, which may have a title
        return None
    is_shortest = isinstance(subject.paths, ShortestPaths)
    paths = subject.paths if isinstance(subject.paths, ShortestPaths) else shortest_paths(problem)
    try:
        found = single_edits(editor, paths, WorkLimit(problem, MOST_STATES_SOLVED)).changes
    except TooLargeError:
        return None
    outcomes: dict[Outcome, int] = {}
    actions: dict[str, int] = {}
    ranked: list[int] = []
    for edit, after in found:
        cell = _flat(heat_map.cell_named(editor.cells(edit)), shape)
        is_plain = is_shortest and after == (paths.length, paths.count - through.get(cell, 0))
        outcome = 0 if is_plain else outcomes.setdefault(after, len(outcomes) + 1)
        ranked += (
            cell,
            actions.setdefault(edit.action, len(actions)),
            RAMP.index(key_of(after, paths)),
            outcome,
        )
    texts = [
        (None if length is None else readable(length), digits(count)) for length, count in outcomes
    ]
    if len(found) > MOST_EDITS or sum(len(count) for _, count in texts) > MOST_DIGITS:
        return None
    return {
        "length": None if paths.length is None else readable(paths.length),
        "outcomes": texts,
        "actions": list(actions),
        "ranked": packed_integers(ranked),
        "shades": [(key.label, key.fill) for key in RAMP],
        "firstHelpfulShade": RAMP.index(MORE),
        "untried": packed_integers(editor.untried_places()),
    }


def _flat(cell: tuple[int, ...], shape: tuple[int, ...]) -> int:
    return int((cell[0] * shape[1] + cell[1]) * shape[2] + cell[2])
