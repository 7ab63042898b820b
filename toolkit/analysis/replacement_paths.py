"""The shortest paths after removing a part that every present one uses.

Three things save a search for each such part. The dominator tree shows those without which no goal
is reached. The parts along one unbranched passage of a map share their detour. And most detours are
short, so they are found among the paths that are nearly shortest, which one small graph holds.

A *part* is what one edit changes, such as a cell or a link, and is known by its number.
`editor.parts(graph)` gives the part of each edge, or `FIXED` for an edge that no edit removes. A
part is *forced* if every shortest path uses it. A *slack* is how much longer than the shortest a
path may be.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from toolkit.analysis.edit_outcomes import NO_SOLUTION, Outcome, Refusal, WorkLimit, solve_each_edit
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.unrolling import excess_over_shortest
from toolkit.errors import TooLargeError
from toolkit.model import Problem, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.search.arrays import Array, directed_graph

# Up to this many parts, it is quicker to solve each anew than to build a shared graph.
MAX_SOLVED_SEPARATELY = 3
SHARED_STATES, SHARED_STATES_PER_PLACE = 200_000, 20  # limit the shared graph's size
SLACK_GROWTH = 3
IGRAPH_SPEED_UP = 8  # of a search on a graph that is built, over one that must build it


def replacement_paths(
    editor: Editor, paths: ShortestPaths, forced: list[int], effort: WorkLimit
) -> dict[Edit, Outcome | Refusal]:
    """Return the outcome of removing each of the forced parts."""
    if not forced:
        return {}
    # On a map, one part stands for its whole passage, and some parts have no detour at all.
    representative = {part: part for part in forced}
    unavoidable: set[int] = set()
    place_graph = paths.graph
    if isinstance(paths.problem, MapProblem):
        place_graph = _graph_of_places(paths.problem)
        parts = editor.parts(place_graph)
        representative = _passage_representatives(place_graph, parts, forced)
        unavoidable = _unavoidable_parts(place_graph, parts)
    outcomes: dict[int, Outcome | Refusal] = dict.fromkeys(unavoidable, NO_SOLUTION)
    pending = set(representative.values()) - unavoidable
    # Look for detours in shared graphs if over `share_above` parts are pending, until only
    # `stop_at` are. A problem that is searched from both ends shares all that it can, since an
    # edited one is searched from the start alone, which may be far beyond reach.
    share_above, stop_at = (0, 0) if paths.problem.is_bidirectional else (MAX_SOLVED_SEPARATELY, 1)
    shared_graphs = (
        _graphs_of_growing_slack(paths.problem, place_graph)
        if len(pending) > share_above
        else iter(())
    )
    for graph, max_cost in shared_graphs:
        parts = editor.parts(graph)
        avoidable = pending - _unavoidable_parts(graph, parts)
        effort.spend(len(avoidable), graph.size // IGRAPH_SPEED_UP)
        for part in avoidable:
            detours = ShortestPaths(paths.problem, graph.with_edges(parts != part))
            # Above `max_cost`, this graph may lack some of the shortest detours.
            if detours and graph.unit.highest_tie(detours.graph.least_cost or 0) <= max_cost:
                outcomes[part] = Outcome(detours.length, detours.count)
                pending.remove(part)
        if len(pending) <= stop_at:
            break
    # Solve the problem anew for each part that is left.
    effort.spend(len(pending), editor.size)
    solved = solve_each_edit(editor, [Edit(editor.removal, part) for part in pending], effort)
    outcomes |= {edit.part: outcome for edit, outcome in solved.items()}
    return {Edit(editor.removal, part): outcomes[representative[part]] for part in forced}


def _graph_of_places(problem: MapProblem) -> ProblemGraph:
    """Return the map's graph with one vertex for each place, and only moves that can be paid."""
    graph = problem.map_graph
    if isinstance(problem, BudgetedProblem) and problem.budget == 0:
        graph = graph.with_edges(graph.amount(problem.spends).values == 0)
    assert graph.places is not None
    places, first_vertices, new_vertex = np.unique(
        graph.places, return_index=True, return_inverse=True
    )
    if len(places) == graph.size:
        return graph
    return replace(
        graph,
        size=len(places),
        tails=new_vertex[graph.tails],
        heads=new_vertex[graph.heads],
        state=lambda place: graph.state(first_vertices.item(place)),
        start=new_vertex.item(graph.start or 0),
        goals=np.unique(new_vertex[graph.goals]),
        places=places,
        bases=None,
    )


def _graphs_of_growing_slack(
    problem: Problem, place_graph: ProblemGraph
) -> Iterator[tuple[ProblemGraph, float]]:
    """Yield graphs for ever larger slacks, each with the cost up to which it holds every path."""
    limit = SHARED_STATES + SHARED_STATES_PER_PLACE * place_graph.size
    # A bidirectional search needs its full limit, though the graph that it gives stays small.
    limited = problem if problem.is_bidirectional else problem.limited_to(limit)
    costs, unit = place_graph.edge_costs, place_graph.unit
    # Begin with about the cost of one move, made even, since the detours on a grid are.
    slack = 2 * (unit.as_addable(np.median(costs.astype(float)) / 2) or 1)
    with suppress(TooLargeError):
        while slack <= 4 * unit.as_addable(costs.sum()):
            length = unit.exact_length(slack)
            graph = limited.within(length)
            usable = excess_over_shortest(graph) <= graph.unit.cost(length)
            near = np.zeros(graph.size, bool)
            near[graph.tails[usable]] = near[graph.heads[usable]] = True
            max_cost = (graph.least_cost or 0) + graph.unit.cost(length)
            yield graph.with_edges(usable).with_vertices(near), max_cost
            slack *= SLACK_GROWTH


def _unavoidable_parts(graph: ProblemGraph, parts: Array) -> set[int]:
    """Return the parts without whose edges no goal is reached.

    Lead all the edges of each part through one new vertex. These parts then dominate the goals.
    """
    if not len(graph.goals):
        return set()
    distinct_parts, numbers = np.unique(parts, return_inverse=True)
    # Edge e becomes tail -> `part_vertices[e]` -> head, and every goal leads to one sink.
    part_vertices = np.where(parts == FIXED, graph.heads, graph.size + numbers)
    sink = graph.size + len(distinct_parts)
    tails = np.concatenate([graph.tails, part_vertices, graph.goals])
    heads = np.concatenate([part_vertices, graph.heads, np.full(len(graph.goals), sink)])
    dominators = directed_graph(sink + 1, tails, heads).dominator(graph.start)
    unavoidable, vertex = set(), dominators[sink]
    while vertex >= 0:  # a sink that is out of reach gives NaN, which ends the loop
        if vertex >= graph.size:
            unavoidable.add(int(distinct_parts[vertex - graph.size]))
        vertex = dominators[vertex]
    return unavoidable


def _passage_representatives(
    graph: ProblemGraph, parts: Array, forced: list[int]
) -> dict[int, int]:
    """Return, for each of these parts, one that stands for all in the same passage.

    A passage is a chain of vertices that each have two neighbours. Removing any part of it closes
    it all, so the parts that follow each other in one are grouped.
    """
    is_passage = np.array(graph.igraph.as_undirected().degree()) == 2
    is_passage[graph.goals] = is_passage[graph.start] = False
    # `entering[v]` is the part of an edge into v. Each column of `pairs` then has two parts that
    # follow each other in a passage.
    entering = np.full(graph.size, FIXED)
    entering[graph.heads] = parts
    inner = is_passage[graph.tails] & is_passage[graph.heads]
    pairs = np.stack([entering[graph.tails[inner]], parts[inner]])
    sorted_parts = np.sort(forced)
    # Link the pairs in which both are forced, by their indexes in `sorted_parts`.
    tails, heads = np.searchsorted(
        sorted_parts, pairs[:, np.isin(pairs, sorted_parts).all(axis=0)]
    ).copy()
    passages = (
        directed_graph(len(sorted_parts), tails, heads).connected_components("weak").membership
    )
    representatives: dict[int, int] = {}
    return {
        part: representatives.setdefault(passage, part)
        for part, passage in zip(sorted_parts.tolist(), passages, strict=True)
    }
