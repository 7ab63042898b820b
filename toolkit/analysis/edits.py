"""The length and the count after each single edit, with as few new searches as will do."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.openings import through_gates
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.analysis.places import Crossings
from toolkit.analysis.unrolling import excess_over_shortest
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Array, Cost, Problem, ProblemGraph
from toolkit.model.abilities import Cuts, Edit, Editable
from toolkit.model.graph import directed_graph

FEW = 3  # edits, which are quicker solved anew than on a graph that they share
STATES_PER_SEARCH = 1000  # that setting one up is worth
SOLVED_STATES = 40  # over all the edits that are solved anew, for each state of the limit


class Outcome(NamedTuple):
    length: Cost | None
    path_count: int


class Effort:
    """Refuses a round of searches before it begins, if it would pass the limit."""

    def __init__(self, problem: Problem[Any], most: int | None = None) -> None:
        self.name, self.most, self._spent = (
            problem.name,
            most or SOLVED_STATES * problem.max_states,
            0,
        )

    def spend(self, searches: int, states: int) -> None:
        self._spent += searches * (states + STATES_PER_SEARCH)
        if self._spent > self.most:
            raise TooLargeError(
                f"{self.name}: each of {searches:,} edits needs a search of its own, which is too "
                "many for a problem of this size. Cut it down, or raise `max_states=`."
            )


def editable(problem: Problem[Any], nodes: bool = False) -> Editable:
    if not isinstance(problem, Editable):
        raise InputError(
            f"{problem.name}: the {problem.kind} kind has no edits. Give a level or a graph."
        )
    if not nodes:
        return problem
    if (by_nodes := problem.with_node_edits()) is None:
        raise InputError(f"{problem.name}: `nodes=True` applies only to a graph. Leave it out.")
    return by_nodes


def single_edits(
    editor: Editable, paths: ShortestPaths, most_work: int | None = None
) -> list[tuple[Edit, Outcome]]:
    """Those that change the length or the count, the most harmful first. `most_work` bounds
    the states over all the searches that this takes."""
    effort = Effort(paths.problem, most_work)
    found: dict[Edit, Outcome] = {}
    through: dict[int, int] = {}
    cuts = editor.cuts()
    others = editor.other_edits(
        [state for state, _ in paths.through_places] if cuts is None else []
    )
    effort.spend(len(others), editor.size)
    if paths and cuts:
        through = _paths_through(paths, cuts.targets(paths.graph))
        forced = [target for target, count in through.items() if count == paths.count]
        outcomes = {at: Outcome(paths.length, paths.count - count) for at, count in through.items()}
        outcomes |= _without_forced(editor, paths, cuts, forced, effort)
        found = {Edit(editor.removal, target): outcome for target, outcome in outcomes.items()}
    if gates := editor.gates():
        least = paths.graph.least_cost
        for target, (cost, count) in through_gates(
            gates, least, min(paths.problem.max_states, effort.most // 3)
        ).items():
            # The paths that crossed the place before are among those that cross it now.
            count += paths.count - through.get(target, 0) if cost == least else 0
            found[Edit(gates.action, target)] = Outcome(gates.graph.unit.length(cost), count)
    for done, edit in enumerate(others):
        progress.report("Trying edits", done, len(others))
        found[edit] = solved_with(editor, [edit])
    changes = [each for each in found.items() if each[1] != (paths.length, paths.count)]
    changes.sort(key=lambda each: (each[1].path_count, each[0]))
    return sorted(
        changes, key=lambda each: inf if each[1].length is None else each[1].length, reverse=True
    )


def solved_with(editor: Editable, edits: list[Edit]) -> Outcome:
    paths = shortest_paths(editor.edited(edits))
    return Outcome(paths.length, paths.count)


def _paths_through(paths: ShortestPaths, targets: Array) -> dict[int, int]:
    """For each target: the paths that take one of its edges."""
    through: Counter[int] = Counter()
    for edge, count in paths.through_edges.items():
        through[targets.item(edge)] += count
    del through[-1]
    if not paths.problem.places_recur:
        return through
    counted, crossings = paths.counted, Crossings(paths.counted)
    entered = dict(
        zip(counted.dag.heads.tolist(), targets[counted.dag.edges].tolist(), strict=True)
    )
    vertices: dict[int, list[int]] = {target: [] for target in through}
    for vertex in counted.on_paths:
        vertices.get(entered.get(vertex, -1), []).append(vertex)
    return {target: crossings.of_any(each) for target, each in vertices.items()}


def _without_forced(
    editor: Editable, paths: ShortestPaths, cuts: Cuts, forced: list[int], effort: Effort
) -> dict[int, Outcome]:
    """Most detours are short, so they are looked for among the paths that are nearly shortest."""
    if not forced:
        return {}
    alike = _in_series(cuts.outline, cuts.outline_targets, forced)
    fatal = _unavoidable(cuts.outline, cuts.outline_targets)
    found = dict.fromkeys(fatal, Outcome(None, 0))
    waiting = {alike[target] for target in forced} - fatal
    for graph, targets, most in _ever_wider(paths, cuts) if len(waiting) > FEW else ():
        hopeful = waiting - _unavoidable(graph, targets)
        effort.spend(len(hopeful), graph.size // 8)  # igraph alone is that much quicker
        for target in hopeful:
            left = ShortestPaths(paths.problem, graph.with_edges(targets != target))
            if left and (left.graph.least_cost or 0) <= most:
                found[target] = Outcome(left.length, left.count)
                waiting.remove(target)
        if len(waiting) <= 1:
            break
    effort.spend(len(waiting), editor.size)
    for done, target in enumerate(waiting):
        progress.report("Trying edits", done, len(waiting))
        found[target] = solved_with(editor, [Edit(editor.removal, target)])
    return {target: found[alike[target]] for target in forced}


def _ever_wider(paths: ShortestPaths, cuts: Cuts) -> Iterator[tuple[ProblemGraph, Array, int]]:
    """Graphs, their edges' targets, and the cost up to which each holds every path."""
    trial = paths.problem.limited_to(200_000 + 20 * cuts.outline.size)
    costs = cuts.outline.edge_costs
    slack = 2 * max(1, int(np.median(costs.astype(float)) // 2))
    with suppress(TooLargeError):
        while slack <= 4 * int(costs.sum()):
            graph = trial.within(Fraction(slack, paths.graph.unit.denominator))
            usable = excess_over_shortest(graph) <= slack
            near = np.zeros(graph.size, bool)
            near[graph.tails[usable]] = near[graph.heads[usable]] = True
            most = (graph.least_cost or 0) + slack
            yield graph.with_edges(usable).only(near), cuts.targets(graph)[usable], most
            slack *= 3


def _unavoidable(graph: ProblemGraph, targets: Array) -> set[int]:
    """Targets without whose edges no goal is reached. With a vertex for each target, in the
    middle of all its edges, they are among the dominators of the goals."""
    if not len(graph.goals):
        return set()
    names, numbers = np.unique(targets, return_inverse=True)
    middles, sink = (
        np.where(targets < 0, graph.heads, graph.size + numbers),
        graph.size + len(names),
    )
    tails = np.concatenate([graph.tails, middles, graph.goals])
    heads = np.concatenate([middles, graph.heads, np.full(len(graph.goals), sink)])
    above = directed_graph(sink + 1, tails, heads).dominator(graph.start)
    found, vertex = set(), above[sink]
    while vertex >= 0:  # which NaN, for a goal out of reach, is not
        if vertex >= graph.size:
            found.add(int(names[vertex - graph.size]))
        vertex = above[vertex]
    return found


def _in_series(graph: ProblemGraph, targets: Array, wanted: list[int]) -> dict[int, int]:
    """For each of these targets, one that stands for all in its stretch of corridor."""
    is_corridor = np.array(graph.igraph.as_undirected().degree()) == 2
    is_corridor[graph.goals] = is_corridor[graph.start] = False
    entering = np.full(graph.size, -1)
    entering[graph.heads] = targets
    inner = is_corridor[graph.tails] & is_corridor[graph.heads]
    pairs = np.stack([entering[graph.tails[inner]], targets[inner]])
    names = np.sort(wanted)
    tails, heads = np.searchsorted(names, pairs[:, np.isin(pairs, names).all(axis=0)]).copy()
    stretches = directed_graph(len(names), tails, heads).connected_components("weak").membership
    firsts: dict[int, int] = {}
    return {
        name: firsts.setdefault(at, name)
        for name, at in zip(names.tolist(), stretches, strict=True)
    }
