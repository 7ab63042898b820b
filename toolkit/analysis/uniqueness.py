"""Finds removals that leave just one of the shortest paths, with none of them needless.

A *part* is what one edit changes, such as a cell or a link, and is known by its number.
`editor.parts(graph)` gives the part of each edge, or `FIXED` for an edge that no edit removes. A
*hop* follows any fixed edges and then one removable edge, and is written as (that edge's part, its
head).
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import CountedDag
from toolkit.analysis.edit_outcomes import Outcome, WorkLimit, edits_to_solve, outcome_after
from toolkit.analysis.paths import ShortestPaths
from toolkit.model import Array
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.search.arrays import IndexesByKey

END = (FIXED, FIXED)  # the hop that reaches a goal along fixed edges alone
FEWEST_PATHS_TRIED, EDGES_TRIED, ORDERS_TRIED = 20, 20_000_000, 8
EDGES_PER_TRY = 2000  # setting up a try takes as long as this many edges

Hop = tuple[int, int]


class Uniqueness(NamedTuple):
    """The removals that leave one shortest path, or None where none were found."""

    edits: list[Edit] | None
    is_certain: bool = True  # False where none were found, but not all were tried


def make_unique(editor: Editor, paths: ShortestPaths) -> Uniqueness:
    """Return removals that leave one shortest path, of the same length.

    Choose a path whose parts carry no second path, remove every other part, and put back those
    that let no second path through.
    """
    if paths.count <= 1:
        return Uniqueness([] if paths else None)
    if not editor.removes_edges:
        return _make_unique_by_trial(editor, paths)
    dag = paths.counted.dag
    graph_parts = editor.parts(paths.graph)
    parts, candidates = graph_parts[dag.edges], _candidate_paths(paths.counted, graph_parts)
    for kept in islice(
        candidates, FEWEST_PATHS_TRIED + EDGES_TRIED // (len(parts) + EDGES_PER_TRY)
    ):
        is_open = np.isin(parts, [FIXED, *kept])
        remaining = dag._replace(
            tails=dag.tails[is_open], heads=dag.heads[is_open], edges=dag.edges[is_open]
        )
        if (only_path := CountedDag(remaining, paths.graph)).count == 1:
            needed = _needed_removals(paths.counted, parts, only_path, {FIXED, *kept})
            return Uniqueness([Edit(editor.removal, part) for part in sorted(needed)])
    return Uniqueness(None, is_certain=next(candidates, None) is None)


def _candidate_paths(counted: CountedDag, parts: Array) -> Iterator[list[int]]:
    """Yield the parts along each path, those with the fewest first. A path is left out if another
    differs from it only by fixed edges, since no removal could tell the two apart."""
    # For each vertex: in how many ways it can make each hop, and the fewest hops to a goal.
    hops: dict[int, Counter[Hop]] = {}
    fewest_hops: dict[int, float] = {FIXED: -1}

    def unambiguous_hops(vertex: int) -> list[Hop]:
        """Return the hops that a vertex can make in just one way and that lead on to a goal, the
        nearest to it first. If fixed edges alone reach a goal, no other hop can be the only way."""
        counts = {END: hops[vertex][END]} if END in hops[vertex] else hops[vertex]
        unique = (hop for hop, times in counts.items() if times == 1 and fewest_hops[hop[1]] < inf)
        return sorted(unique, key=lambda hop: (fewest_hops[hop[1]], hop))

    for vertex in reversed(counted.on_paths):
        hops[vertex] = Counter([] if counted.steps(vertex) else [END])
        for _, head, edge in counted.edges_from(vertex):
            if head in hops:
                part = parts.item(edge)
                hops[vertex].update(hops[head] if part == FIXED else [(part, head)])
        fewest_hops[vertex] = 1 + min(
            (fewest_hops[hop[1]] for hop in unambiguous_hops(vertex)), default=inf
        )
    # List the paths of such hops, depth first.
    path_parts: list[int] = []
    stack = [iter(unambiguous_hops(counted.dag.start))]
    while stack:
        if (hop := next(stack[-1], None)) is None:
            stack.pop()
            del path_parts[-1:]
        elif hop == END:
            yield list(path_parts)
        else:
            path_parts.append(hop[0])
            stack.append(iter(unambiguous_hops(hop[1])))


def _needed_removals(
    counted: CountedDag, parts: Array, only_path: CountedDag, restored: set[int]
) -> list[int]:
    """Return the parts that must stay removed for `only_path` to be the only one. From the start
    outwards, each part is put back unless that lets another path through.

    `parts[e]` is the part of the DAG's edge e. `restored` has the parts that are in place, and
    grows.
    """
    dag, leaving = counted.dag, IndexesByKey(counted.dag.tails, len(counted.dag.vertices))
    tails, heads, edge_parts = dag.tails.tolist(), dag.heads.tolist(), parts.tolist()
    reached = {vertex for vertex, count in enumerate(only_path.from_start) if count}
    edges_by_part: dict[int, list[int]] = {}
    for edge, part in enumerate(edge_parts):
        if part not in restored and counted.to_goal[heads[edge]]:
            edges_by_part.setdefault(part, []).append(edge)
    needed = []
    for part, edges in edges_by_part.items():
        restored.add(part)
        # Search on from the edges of this part, until a vertex is met from which a goal is reached.
        stack, newly_reached = [heads[edge] for edge in edges if tails[edge] in reached], set()
        while stack and not only_path.to_goal[stack[-1]]:
            if (vertex := stack.pop()) not in reached and vertex not in newly_reached:
                newly_reached.add(vertex)
                stack += (heads[edge] for edge in leaving(vertex) if edge_parts[edge] in restored)
        if stack:  # the search stopped at a vertex of the path, so this part opens a second one
            restored.remove(part)
            needed.append(part)
        else:
            reached |= newly_reached
    return needed


def _make_unique_by_trial(editor: Editor, paths: ShortestPaths) -> Uniqueness:
    """Try each removal in turn, and keep those that lower the count and leave the length. This is
    for removals that also change moves elsewhere."""
    trials = [edit for edit in edits_to_solve(editor, paths) if edit.action == editor.removal]
    WorkLimit(paths.problem).spend(2 * len(trials), editor.size)
    for attempt in range(ORDERS_TRIED):
        chosen: list[Edit] = []
        count = paths.count
        # The first attempt takes the removals in order, and later ones shuffle them.
        for edit in trials if not attempt else random.Random(attempt).sample(trials, len(trials)):
            if 0 < (left := _paths_left(editor, [*chosen, edit], paths)) < count:
                chosen = [*chosen, edit]
                count = left
            if count == 1:
                return Uniqueness(sorted(_without_needless(editor, chosen, paths)))
    return Uniqueness(None, is_certain=not trials)


def _without_needless(editor: Editor, edits: list[Edit], paths: ShortestPaths) -> list[Edit]:
    """Drop edits one at a time, for as long as the others still leave just one shortest path."""
    for edit in edits:
        others = [each for each in edits if each != edit]
        if _paths_left(editor, others, paths) == 1:
            return _without_needless(editor, others, paths)
    return edits


def _paths_left(editor: Editor, edits: list[Edit], paths: ShortestPaths) -> int:
    """Return how many shortest paths there are after some edits, or 0 if their length changes."""
    after = outcome_after(editor, edits)
    return after.path_count if isinstance(after, Outcome) and after.has_same_length_as(paths) else 0
