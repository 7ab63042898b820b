"""The length and the count after each single edit, with as few new searches as will do.

A removal that some shortest path avoids only takes the paths through it off the count. One that
they all need is *forced*: the length then grows, and `detours.py` finds by how much. An opening
joins the paths up to it to the paths on from it. Any other edit is solved anew.
"""

from collections import Counter
from math import inf

from toolkit.analysis.detours import detours
from toolkit.analysis.openings import through_openings
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.places import Crossings
from toolkit.analysis.trials import Effort, Outcome, each_solved, edits_to_solve
from toolkit.model.abilities import Mapped
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.search.arrays import Array


def single_edits(
    editor: Editor, paths: ShortestPaths, effort: Effort | None = None
) -> list[tuple[Edit, Outcome]]:
    """Return the edits that change the length or the count, the most harmful first."""
    effort, problem = effort or Effort(paths.problem), paths.problem
    found: dict[Edit, Outcome] = {}
    through: dict[int, int] = {}
    others = edits_to_solve(editor, paths)
    effort.spend(len(others), editor.size)
    if paths and editor.removes_edges:
        through = _paths_through(paths, editor.parts(paths.graph))
        forced = [part for part, count in through.items() if count == paths.count]
        outcomes = {at: Outcome(paths.length, paths.count - count) for at, count in through.items()}
        outcomes |= detours(editor, paths, forced, effort)
        found = {Edit(editor.removal, part): outcome for part, outcome in outcomes.items()}
    if isinstance(problem, Mapped) and (openings := editor.openings()):
        least, limit = paths.graph.least_cost, min(problem.max_states, effort.most // 3)
        for part, (cost, count) in through_openings(problem, openings, least, limit).items():
            # The paths that crossed the place before are among those that cross it now.
            count += paths.count - through.get(part, 0) if cost == least else 0
            found[Edit(openings.action, part)] = Outcome(openings.edges.unit.length(cost), count)
    found |= each_solved(editor, others, effort)
    changes = [
        (edit, after)
        for edit, after in found.items()
        if after.path_count != paths.count or not after.is_as_long_as(paths)
    ]
    changes.sort(key=lambda each: (each[1].path_count, each[0]))
    return sorted(
        changes, key=lambda each: inf if each[1].length is None else each[1].length, reverse=True
    )


def _paths_through(paths: ShortestPaths, parts: Array) -> dict[int, int]:
    """Return, for each part, how many of the paths take one of its edges."""
    through: Counter[int] = Counter()
    for edge, count in paths.through_edges.items():
        through[parts.item(edge)] += count
    del through[FIXED]
    if not paths.problem.places_recur:
        return through
    counted, crossings = paths.counted, Crossings(paths.counted)
    entered = dict(zip(counted.dag.heads.tolist(), parts[counted.dag.edges].tolist(), strict=True))
    vertices: dict[int, list[int]] = {part: [] for part in through}
    for vertex in counted.on_paths:
        vertices.get(entered.get(vertex, FIXED), []).append(vertex)
    return {part: crossings.of_any(each) for part, each in vertices.items()}
