"""Edits that leave one shortest path of the same length, none of them needless."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import CountedDag
from toolkit.analysis.edits import Effort, solved_with
from toolkit.analysis.paths import ShortestPaths
from toolkit.model import Array
from toolkit.model.abilities import Edit, Editable
from toolkit.model.graph import grouped

FIXED = -1  # the target of an edge that no edit takes away
END = (FIXED, FIXED)
EDGES_TRIED, ORDERS_TRIED = 20_000_000, 8

Hop = tuple[int, int]  # along fixed edges and then one more: its target, and where it leads


class Uniqueness(NamedTuple):
    edits: list[Edit] | None
    is_certain: bool = True  # False where none were found, but not all were tried


def make_unique(editor: Editable, paths: ShortestPaths) -> Uniqueness:
    """Choose a path that is alone on its places, remove all else, and put back what does no
    harm."""
    if paths.count <= 1:
        return Uniqueness([] if paths else None)
    if (cuts := editor.cuts()) is None:
        return _by_trial(editor, paths)
    dag = paths.counted.dag
    of_edges = cuts.targets(paths.graph)
    targets, choices = of_edges[dag.edges], _choices(paths.counted, of_edges)
    for kept in islice(choices, 20 + EDGES_TRIED // (len(targets) + 2000)):
        is_open = np.isin(targets, [FIXED, *kept])
        left = dag._replace(
            tails=dag.tails[is_open], heads=dag.heads[is_open], edges=dag.edges[is_open]
        )
        if (alone := CountedDag(left, paths.graph)).count == 1:
            needed = _needed(paths.counted, targets, alone, {FIXED, *kept})
            return Uniqueness([Edit(editor.removal, target) for target in sorted(needed)])
    return Uniqueness(None, is_certain=next(choices, None) is None)


def _choices(counted: CountedDag, targets: Array) -> Iterator[list[int]]:
    """The targets along each path that has no twin over fixed edges, those with the fewest
    first."""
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
                target = targets.item(edge)
                hops[vertex].update(hops[head] if target == FIXED else [(target, head)])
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


def _needed(
    counted: CountedDag, targets: Array, alone: CountedDag, restored: set[int]
) -> list[int]:
    """From the start outwards, put back each target unless that lets another path through."""
    dag, leaving = counted.dag, grouped(counted.dag.tails, len(counted.dag.vertices))
    tails, heads, of_edges = dag.tails.tolist(), dag.heads.tolist(), targets.tolist()
    reached = {vertex for vertex, ways in enumerate(alone.from_start) if ways}
    edges_of: dict[int, list[int]] = {}
    for edge, target in enumerate(of_edges):
        if target not in restored and counted.to_goal[heads[edge]]:
            edges_of.setdefault(target, []).append(edge)
    needed = []
    for target, edges in edges_of.items():
        restored.add(target)
        waiting, flooded = [heads[edge] for edge in edges if tails[edge] in reached], set()
        while waiting and not alone.to_goal[waiting[-1]]:
            if (vertex := waiting.pop()) not in reached and vertex not in flooded:
                flooded.add(vertex)
                waiting += (heads[edge] for edge in leaving(vertex) if of_edges[edge] in restored)
        if waiting:
            restored.remove(target)
            needed.append(target)
        else:
            reached |= flooded
    return needed


def _by_trial(editor: Editable, paths: ShortestPaths) -> Uniqueness:
    """Where an edit also changes moves elsewhere: keep each one that lowers the count."""
    near = editor.other_edits([state for state, _ in paths.through_places])
    trials = [edit for edit in near if edit.action == editor.removal]
    Effort(paths.problem).spend(2 * len(trials), editor.size)
    for attempt in range(ORDERS_TRIED):
        chosen, count = list[Edit](), paths.count
        for edit in trials if not attempt else random.Random(attempt).sample(trials, len(trials)):
            length, left = solved_with(editor, [*chosen, edit])
            if length == paths.length and left < count:
                chosen, count = [*chosen, edit], left
            if count == 1:
                return Uniqueness(sorted(_without_needless(editor, chosen, paths)))
    return Uniqueness(None, is_certain=not trials)


def _without_needless(editor: Editable, edits: list[Edit], paths: ShortestPaths) -> list[Edit]:
    before = None
    while before != (before := len(edits)):
        for edit in list(edits):
            others = [each for each in edits if each != edit]
            if solved_with(editor, others) == (paths.length, 1):
                edits = others
    return edits
