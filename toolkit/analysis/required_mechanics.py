"""The single edits after which a level can be solved, and not without some mechanics.

An edit need not touch the shortest paths to do that, so all are tried. After most of them, a known
solution that skips a mechanic still works, and replaying it spares a search.

A *mechanic* is a named feature of the rules that some moves use, such as pushing a box. `skips`
has, for each mechanic, the moves of a solution that does without it, or None.
"""

from collections.abc import Sequence
from functools import partial

from toolkit.analysis.edit_outcomes import (
    NO_SOLUTION,
    Outcome,
    Refusal,
    WorkLimit,
    outcome_of,
    solve_each_edit,
)
from toolkit.analysis.paths import shortest_paths
from toolkit.model import Path, Problem
from toolkit.model.editing import Edit, Editor
from toolkit.model.variants import WithoutMechanic

# For each mechanic: the moves of a way without it, if there is one.
Skips = dict[str, tuple[str, ...] | None]


def shortest_path_without(problem: Problem, mechanic: str) -> Path | None:
    """Return a shortest path that does not use a mechanic. This needs no whole graph."""
    return next(iter(shortest_paths(WithoutMechanic(problem, mechanic))), None)


def solutions_without(problem: Problem, mechanics: Sequence[str]) -> Skips:
    """Return, for each mechanic, the moves of a shortest path without it, or None if there is
    none."""
    ways = {name: shortest_path_without(problem, name) for name in mechanics}
    return {name: None if way is None else way.moves for name, way in ways.items()}


def edits_that_force(
    editor: Editor, problem: Problem, skips: Skips, effort: WorkLimit
) -> dict[Edit, Outcome | Refusal]:
    """Try every edit. Its outcome is "no solution" unless all its solutions use the mechanics."""
    edits = editor.every_edit(problem)
    effort.spend(searches=len(edits), states=0)
    return solve_each_edit(editor, edits, effort, partial(_outcome_if_forced, skips))


def _outcome_if_forced(skips: Skips, edited: Problem) -> Outcome:
    """Return the shortest paths, or no solution if the player could skip one of the mechanics."""
    if any(_still_solves(WithoutMechanic(edited, name), moves) for name, moves in skips.items()):
        return NO_SOLUTION
    outcome = outcome_of(edited)
    if outcome.path_count and any(
        shortest_path_without(edited, name) is not None for name in skips
    ):
        return NO_SOLUTION
    return outcome


def _still_solves(problem: Problem, moves: Sequence[str] | None) -> bool:
    """Return whether these moves are all legal and end at a goal. None is taken as no moves."""
    state = problem.start
    for move in moves or ():
        legal = problem.successors(state)
        if move not in legal:
            return False
        state = legal[move]
    return problem.is_goal(state)
