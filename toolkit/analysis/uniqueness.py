"""Finds removals that leave just one of the shortest paths, with none of them needless."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import CountedDag
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.solving_again import Effort, Outcome, edits_to_solve, solved_with
from toolkit.model import Array
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.search.arrays import Groups

END = (FIXED, FIXED)
FEWEST_PATHS_TRIED, EDGES_TRIED, ORDERS_TRIED = 20, 20_000_000, 8
EDGES_PER_TRY = 2000  # that setting one up is worth

Hop = tuple[int, int]  # along fixed edges and then one more: its part, and where it leads


class Uniqueness(NamedTuple):
    """The removals that leave one shortest path, or None where none were found."""

    edits: list[Edit] | None
    is_certain: bool = True  # False where none were found, but not all were tried


def make_unique(editor: Editor, paths: ShortestPaths) -> Uniqueness:
    """Choose a path that no other shares all its parts with, remove every other part, and put
    back those that let no second path through."""
    if paths.count <= 1:
        return Uniqueness([] if paths else None)
    if not editor.removes_edges:
        return _by_trial(editor, paths)
    dag = paths.counted.dag
    of_edges = editor.parts(paths.graph)
    parts, choices = of_edges[dag.edges], _choices(paths.counted, of_edges)
    for kept in islice(choices, FEWEST_PATHS_TRIED + EDGES_TRIED // (len(parts) + EDGES_PER_TRY)):
        is_open = np.isin(parts, [FIXED, *kept])
        left = dag._replace(
            tails=dag.tails[is_open], heads=dag.heads[is_open], edges=dag.edges[is_open]
        )
        if (alone := CountedDag(left, paths.graph)).count == 1:
            needed = _needed(paths.counted, parts, alone, {FIXED, *kept})
            return Uniqueness([Edit(editor.removal, part) for part in sorted(needed)])
    return Uniqueness(None, is_certain=next(choices, None) is None)


def _choices(counted: CountedDag, parts: Array) -> Iterator[list[int]]:
    """Yield the parts along each path, those with the fewest first. A path is left out if another
    differs from it only by fixed edges, since no removal could tell the two apart."""
    hops: dict[int, Counter[Hop]] = {}
    fewest: dict[int, float] = {FIXED: -1}

    def lone_hops(vertex: int) -> list[Hop]:
        ways = {END: hops[vertex][END]} if END in hops[vertex] else hops[vertex]
        lone = (hop for hop, times in ways.items() if times == 1 and fewest[hop[1]] < inf)
        return sorted(lone, key=lambda hop: (fewest[hop[1]], hop))

    for vertex in reversed(counted.on_paths):
        hops[vertex] = Counter([] if counted.steps(vertex) else [END])
        for _, head, edge in counted.edges_from(vertex):
            if head in hops:
                part = parts.item(edge)
                hops[vertex].update(hops[head] if part == FIXED else [(part, head)])
        fewest[vertex] = 1 + min((fewest[hop[1]] for hop in lone_hops(vertex)), default=inf)
    taken: list[int] = []
    forks = [iter(lone_hops(counted.dag.start))]
    while forks:
        if (hop := next(forks[-1], None)) is None:
            forks.pop()
            del taken[-1:]
        elif hop == END:
            yield list(taken)
        else:
            taken.append(hop[0])
            forks.append(iter(lone_hops(hop[1])))


def _needed(counted: CountedDag, parts: Array, alone: CountedDag, restored: set[int]) -> list[int]:
    """From the start outwards, put back each part unless that lets another path through."""
    dag, leaving = counted.dag, Groups(counted.dag.tails, len(counted.dag.vertices))
    tails, heads, of_edges = dag.tails.tolist(), dag.heads.tolist(), parts.tolist()
    reached = {vertex for vertex, ways in enumerate(alone.from_start) if ways}
    edges_of: dict[int, list[int]] = {}
    for edge, part in enumerate(of_edges):
        if part not in restored and counted.to_goal[heads[edge]]:
            edges_of.setdefault(part, []).append(edge)
    needed = []
    for part, edges in edges_of.items():
        restored.add(part)
        waiting, flooded = [heads[edge] for edge in edges if tails[edge] in reached], set()
        while waiting and not alone.to_goal[waiting[-1]]:
            if (vertex := waiting.pop()) not in reached and vertex not in flooded:
                flooded.add(vertex)
                waiting += (heads[edge] for edge in leaving(vertex) if of_edges[edge] in restored)
        if waiting:
            restored.remove(part)
            needed.append(part)
        else:
            reached |= flooded
    return needed


def _by_trial(editor: Editor, paths: ShortestPaths) -> Uniqueness:
    """Try each removal in turn, and keep those that lower the count and leave the length. This is
    for removals that also change moves elsewhere."""
    near = edits_to_solve(editor, paths)
    trials = [edit for edit in near if edit.action == editor.removal]
    Effort(paths.problem).spend(2 * len(trials), editor.size)
    for attempt in range(ORDERS_TRIED):
        chosen: list[Edit] = []
        count = paths.count
        for edit in trials if not attempt else random.Random(attempt).sample(trials, len(trials)):
            if (left := _paths_left(editor, [*chosen, edit], paths)) and left < count:
                chosen = [*chosen, edit]
                count = left
            if count == 1:
                return Uniqueness(sorted(_without_needless(editor, chosen, paths)))
    return Uniqueness(None, is_certain=not trials)


def _without_needless(editor: Editor, edits: list[Edit], paths: ShortestPaths) -> list[Edit]:
    for edit in edits:
        others = [each for each in edits if each != edit]
        if _paths_left(editor, others, paths) == 1:
            return _without_needless(editor, others, paths)
    return edits


def _paths_left(editor: Editor, edits: list[Edit], paths: ShortestPaths) -> int:
    """Return how many shortest paths there are after some edits, or 0 if their length changes."""
    after = solved_with(editor, edits)
    return after.path_count if isinstance(after, Outcome) and after.is_as_long_as(paths) else 0
