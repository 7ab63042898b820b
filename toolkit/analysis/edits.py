"""The length and the count after each single edit, with as few new searches as will do.

A removal that some shortest path avoids only takes the paths through it off the count. One that
they all need is *forced*: the length then grows, and `replacement_paths.py` finds by how much. An
opening joins the paths up to it to the paths on from it. Any other edit is solved anew.

A *part* is what one edit changes, such as a cell or a link, and is known by its number.
`editor.parts(graph)` gives the part of each edge, or `FIXED` for an edge that no edit removes. An
*opening* adds a place, as when a wall becomes floor.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from toolkit.analysis.edit_outcomes import (
    Outcome,
    Refusal,
    WorkLimit,
    edits_to_solve,
    solve_each_edit,
)
from toolkit.analysis.openings import paths_through_openings
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.places import through_groups
from toolkit.analysis.replacement_paths import replacement_paths
from toolkit.analysis.required_mechanics import edits_that_force, solutions_without
from toolkit.model import Array, Cost
from toolkit.model.capabilities import MapProblem
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.notes import note
from toolkit.search.costs import Unit, least_of_ties
from toolkit.wording import counted

MOST_REASONS = 5


class SingleEdits(NamedTuple):
    """The edits that change the length or the count, and how many others gave an error.

    The most harmful comes first. Where there is no solution, the best repair comes first.
    """

    changes: list[tuple[Edit, Outcome]]
    left_out: int
    is_needed_already: bool  # whether no solution skips the `needs`, with no edit at all


def single_edits(
    editor: Editor, paths: ShortestPaths, effort: WorkLimit | None = None, needs: Sequence[str] = ()
) -> SingleEdits:
    """Return the edits that change the length or the count of the shortest paths. With `needs`,
    return instead those after which every solution uses those mechanics."""
    effort = effort or WorkLimit(paths.problem)
    # For each mechanic, such as a key or a push, the moves of a solution without it, or None.
    skips = solutions_without(paths.problem, needs)
    is_needed = bool(needs and paths) and all(moves is None for moves in skips.values())
    if needs:
        outcomes = edits_that_force(editor, paths.problem, skips, effort)
    else:
        outcomes = _outcomes(editor, paths, effort)

    def is_listed(outcome: Outcome) -> bool:
        """Return whether to report an edit. With `needs`, those that fail have a count of 0."""
        if needs:
            return outcome.path_count > 0
        return outcome.path_count != paths.count or not outcome.has_same_length_as(paths)

    changes, refusals = [], []
    for edit, outcome in sorted(outcomes.items()):
        if isinstance(outcome, Refusal):
            refusals.append(outcome.reason)
        elif is_listed(outcome):
            changes.append((edit, outcome))
    _note_left_out(refusals)
    changes = _with_tied_lengths_equal(changes, paths.graph.unit)
    changes.sort(key=lambda change: _harm(change[1]), reverse=bool(paths))
    return SingleEdits(changes, len(refusals), is_needed)


def _with_tied_lengths_equal(
    changes: list[tuple[Edit, Outcome]], unit: Unit
) -> list[tuple[Edit, Outcome]]:
    """Replace lengths that differ only by rounding, such as 0.3 and 0.30000000000000004, with
    the least of them, so that the counts decide their order."""
    lengths = [outcome.length for _, outcome in changes if outcome.length is not None]
    least = least_of_ties(lengths, unit.are_tied)
    return [
        (
            edit,
            outcome if outcome.length is None else outcome._replace(length=least[outcome.length]),
        )
        for edit, outcome in changes
    ]


def _harm(outcome: Outcome) -> tuple[Cost, int]:
    """Return a sort key that is larger for a worse outcome: a longer path, and then fewer paths."""
    return inf if outcome.length is None else outcome.length, -outcome.path_count


def _note_left_out(reasons: list[str]) -> None:
    """Count the edits that gave an error. One that recurs is shown apart, as it may be a bug in
    the user's rules and not their way to refuse a level."""
    others = Counter(reasons)
    for reason, count in others.most_common(MOST_REASONS):
        if count > 2:
            note(f"Left out: {count:,} edits that gave an error. {reason}")
            del others[reason]
    if others:
        edits = counted(others.total(), "edit")
        note(f"Left out: {edits} that gave an error, such as this. {next(iter(others))}")


def _outcomes(
    editor: Editor, paths: ShortestPaths, effort: WorkLimit
) -> dict[Edit, Outcome | Refusal]:
    """Return the outcome of every edit that could matter."""
    problem = paths.problem
    outcomes: dict[Edit, Outcome | Refusal] = {}
    paths_through: dict[int, int] = {}
    to_solve = edits_to_solve(editor, paths)
    effort.spend(len(to_solve), editor.size)
    # A removal loses the paths through its part. Where that is all of them, find the detours.
    if paths and editor.removes_edges:
        paths_through = _paths_through(paths, editor.parts(paths.graph))
        for part, count in paths_through.items():
            outcomes[Edit(editor.removal, part)] = Outcome(paths.length, paths.count - count)
        forced = [part for part, count in paths_through.items() if count == paths.count]
        outcomes |= replacement_paths(editor, paths, forced, effort)
    # An opening matters if the paths through it are no longer than the shortest.
    if isinstance(problem, MapProblem) and (openings := editor.openings()):
        least, limit = paths.graph.least_cost, min(problem.max_states, effort.max_work // 3)
        for part, (cost, count) in paths_through_openings(problem, openings, least, limit).items():
            # The paths that crossed the place before are among those that cross it now.
            count += paths.count - paths_through.get(part, 0) if cost == least else 0
            outcomes[Edit(openings.action, part)] = Outcome(openings.edges.unit.length(cost), count)
    return outcomes | solve_each_edit(editor, to_solve, effort)


def _paths_through(paths: ShortestPaths, parts: Array) -> dict[int, int]:
    """Return, for each part, how many of the paths take one of its edges."""
    through: Counter[int] = Counter()
    for edge, count in paths.through_edges.items():
        through[parts.item(edge)] += count
    del through[FIXED]
    if not paths.problem.places_recur:
        return through
    # A path may enter a part twice, so count the paths through the vertices that it leads into.
    dag = paths.counted.dag
    part_into = dict(zip(dag.heads.tolist(), parts[dag.edges].tolist(), strict=True))
    return through_groups(paths.counted, through, lambda vertex: part_into.get(vertex, FIXED))
