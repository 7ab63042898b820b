"""The shortest paths after removing a part that every present one uses.

Three things save a search for each such part. The dominator tree shows those without which no goal
is reached. The parts along one unbranched passage of a map share their detour. And most detours are
short, so they are found among the paths that are nearly shortest, which one small graph holds.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.solving_again import Effort, Outcome, Refusal, each_solved
from toolkit.analysis.unrolling import excess_over_shortest
from toolkit.errors import TooLargeError
from toolkit.model import Problem, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.search.arrays import Array, directed_graph

FEW = 3  # up to this many parts, it is quicker to solve each anew than to build a shared graph
SHARED_STATES, SHARED_STATES_PER_PLACE = 200_000, 20  # limit the shared graph's size
SLACK_GROWTH = 3
IGRAPH_SPEED_UP = 8  # of a search on a graph that is built, over one that must build it


def replacement_paths(
    editor: Editor, paths: ShortestPaths, forced: list[int], effort: Effort
) -> dict[int, Outcome | Refusal]:
    """Return the outcome of removing each of the forced parts."""
    if not forced:
        return {}
    stand_in = {part: part for part in forced}
    cutting: set[int] = set()
    place_graph = paths.graph
    if isinstance(paths.problem, MapProblem):
        place_graph = _graph_of_places(paths.problem)
        parts = editor.parts(place_graph)
        stand_in = _in_series(place_graph, parts, forced)
        cutting = _unavoidable(place_graph, parts)
    found: dict[int, Outcome | Refusal] = dict.fromkeys(cutting, Outcome(None, 0))
    waiting = set(stand_in.values()) - cutting
    # An edited problem is searched from the start alone, which may be far beyond reach.
    few, fewest = (0, 0) if paths.problem.is_bidirectional else (FEW, 1)
    shared_graphs = _ever_wider(paths.problem, place_graph) if len(waiting) > few else iter(())
    for graph, most in shared_graphs:
        parts = editor.parts(graph)
        hopeful = waiting - _unavoidable(graph, parts)
        effort.spend(len(hopeful), graph.size // IGRAPH_SPEED_UP)
        for part in hopeful:
            left = ShortestPaths(paths.problem, graph.with_edges(parts != part))
            if left and graph.unit.tie(left.graph.least_cost or 0) <= most:
                found[part] = Outcome(left.length, left.count)
                waiting.remove(part)
        if len(waiting) <= fewest:
            break
    effort.spend(len(waiting), editor.size)
    solved = each_solved(editor, [Edit(editor.removal, part) for part in waiting], effort)
    found |= {edit.part: outcome for edit, outcome in solved.items()}
    return {part: found[stand_in[part]] for part in forced}


def _graph_of_places(problem: MapProblem) -> ProblemGraph:
    """Return the map's graph with one vertex for each place, and only moves that can be paid."""
    graph = problem.map_graph
    if isinstance(problem, BudgetedProblem) and problem.budget == 0:
        graph = graph.with_edges(graph.amount(problem.spends).values == 0)
    assert graph.places is not None
    places, firsts, vertex = np.unique(graph.places, return_index=True, return_inverse=True)
    if len(places) == graph.size:
        return graph
    return replace(
        graph,
        size=len(places),
        tails=vertex[graph.tails],
        heads=vertex[graph.heads],
        state=lambda place: graph.state(firsts.item(place)),
        start=vertex.item(graph.start or 0),
        goals=np.unique(vertex[graph.goals]),
        places=places,
        bases=None,
    )


def _ever_wider(
    problem: Problem, place_graph: ProblemGraph
) -> Iterator[tuple[ProblemGraph, float]]:
    """Yield graphs for ever larger slacks, each with the cost up to which it holds every path."""
    trial = problem.limited_to(SHARED_STATES + SHARED_STATES_PER_PLACE * place_graph.size)
    if problem.is_bidirectional:  # where the limit is on the search, and the graph stays small
        trial = problem
    costs, unit = place_graph.edge_costs, place_graph.unit
    # About one move. A grid's detours are even.
    slack = 2 * (unit.held(np.median(costs.astype(float)) / 2) or 1)
    with suppress(TooLargeError):
        while slack <= 4 * unit.held(costs.sum()):
            length = unit.exactly(slack)
            graph = trial.within(length)
            usable = excess_over_shortest(graph) <= graph.unit.cost(length)
            near = np.zeros(graph.size, bool)
            near[graph.tails[usable]] = near[graph.heads[usable]] = True
            most = (graph.least_cost or 0) + graph.unit.cost(length)
            yield graph.with_edges(usable).with_vertices(near), most
            slack *= SLACK_GROWTH


def _unavoidable(graph: ProblemGraph, parts: Array) -> set[int]:
    """Return the parts without whose edges no goal is reached.

    Lead all the edges of each part through one new vertex. These parts then dominate the goals.
    """
    if not len(graph.goals):
        return set()
    names, numbers = np.unique(parts, return_inverse=True)
    middles = np.where(parts == FIXED, graph.heads, graph.size + numbers)
    sink = graph.size + len(names)
    tails = np.concatenate([graph.tails, middles, graph.goals])
    heads = np.concatenate([middles, graph.heads, np.full(len(graph.goals), sink)])
    above = directed_graph(sink + 1, tails, heads).dominator(graph.start)
    found, vertex = set(), above[sink]
    while vertex >= 0:  # a sink that is out of reach gives NaN, which ends the loop
        if vertex >= graph.size:
            found.add(int(names[vertex - graph.size]))
        vertex = above[vertex]
    return found


def _in_series(graph: ProblemGraph, parts: Array, wanted: list[int]) -> dict[int, int]:
    """Return, for each of these parts, one that stands for all in the same passage.

    A passage is a chain of vertices that each have two neighbours. Removing any part of it closes
    it all, so the parts that follow each other in one are grouped.
    """
    is_passage = np.array(graph.igraph.as_undirected().degree()) == 2
    is_passage[graph.goals] = is_passage[graph.start] = False
    entering = np.full(graph.size, FIXED)
    entering[graph.heads] = parts
    inner = is_passage[graph.tails] & is_passage[graph.heads]
    pairs = np.stack([entering[graph.tails[inner]], parts[inner]])
    names = np.sort(wanted)
    tails, heads = np.searchsorted(names, pairs[:, np.isin(pairs, names).all(axis=0)]).copy()
    stretches = directed_graph(len(names), tails, heads).connected_components("weak").membership
    firsts: dict[int, int] = {}
    return {
        name: firsts.setdefault(stretch, name)
        for name, stretch in zip(names.tolist(), stretches, strict=True)
    }
