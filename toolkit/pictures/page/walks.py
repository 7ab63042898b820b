"""The paths that a reader can walk on a page: their whole DAG, or else a uniform sample."""

from typing import Any, NamedTuple

from toolkit.analysis.paths import Paths, ShortestPaths
from toolkit.model import Facts
from toolkit.pictures.page.stages import BoardStage, Stage
from toolkit.pictures.subject import Subject
from toolkit.wording import digits, readable

MOST_STATES, MOST_MOVES = 70_000, 220_000
MOST_BITS = 200_000_000  # over the counts of all states, which the page works out for itself
MOST_SAMPLED = 500

Exit = tuple[str, int, int]  # a move's label, the stop that it leads to, and its edge in the graph


class Stop(NamedTuple):
    vertex: int  # of the DAG
    exits: list[Exit]


def walks_payload(subject: Subject, stage: Stage) -> Facts:
    """Stops come in topological order, from the start. Their moves are numbered on through."""
    paths, chosen = subject.paths, subject.chosen
    assert paths and chosen
    problem, graph, counted = paths.problem, paths.graph, paths.counted
    whole = _whole(paths, stage)
    stops = whole or _sample(paths, MOST_STATES // stage.state_size // (len(chosen.moves) + 1))
    labels = {label: 0 for stop in stops for label, _, _ in stop.exits}
    labels = {label: at for at, label in enumerate(labels)}
    states: list[Any] = [problem.start] + [None] * (len(stops) - 1)
    costs, marks = [0] * len(stops), []
    for at, stop in enumerate(stops):
        # By the rules a board keeps what the graph forgets, such as which piece is which.
        after = (
            problem.successors(states[at]) if isinstance(stage, BoardStage) and stop.exits else {}
        )
        for label, head, edge in stop.exits:
            if states[head] is None:
                states[head] = after[label] if after else counted.state(stops[head].vertex)
                costs[head] = costs[at] + graph.edge_costs.item(edge)
            marks.append(stage.mark(edge, states[at], after[label] if after else states[head]))
    scenes, xs, ys = zip(*map(stage.stand, states), strict=True)
    twice = [*labels, *labels]
    gaps = (len(problem.write_moves(twice)) - sum(map(len, twice))) // max(1, len(twice) - 1)
    return {
        "count": digits(paths.count),
        "noun": paths.noun,
        "isSample": whole is None,
        "isRanked": whole is not None and isinstance(paths, ShortestPaths),
        "opening": chosen.moves if whole else [],
        "labels": list(labels),
        "separator": problem.write_moves(twice)[len(twice[0]) :][:gaps] if twice else "",
        "exits": [len(stop.exits) for stop in stops],
        "heads": [head for stop in stops for _, head, _ in stop.exits],
        "moves": [labels[label] for stop in stops for label, _, _ in stop.exits],
        "marks": marks if any(mark is not None for mark in marks) else None,
        "lengths": None
        if graph.costs is None
        else [readable(graph.unit.length(cost)) for cost in costs],
        "names": None if isinstance(stage, BoardStage) else [*map(problem.state_name, states)],
        "scenes": scenes,
        "xs": xs,
        "ys": ys,
    }


def _whole(paths: Paths, stage: Stage) -> list[Stop] | None:
    counted, vertices = paths.counted, paths.counted.on_paths
    if (
        len(vertices) * stage.state_size > MOST_STATES
        or len(vertices) * paths.count.bit_length() > MOST_BITS
    ):
        return None
    number = {vertex: at for at, vertex in enumerate(vertices)}
    stops = [
        Stop(
            vertex,
            sorted(
                (label, number[head], edge)
                for label, head, edge in counted.edges_from(vertex)
                if head in number
            ),
        )
        for vertex in vertices
    ]
    return stops if sum(len(stop.exits) for stop in stops) <= MOST_MOVES else None


def _sample(paths: Paths, size: int) -> list[Stop]:
    """As a tree, in which paths share only their beginnings, so that it holds no others."""
    stops = [Stop(paths.counted.dag.start, [])]
    for path in paths.sample(max(1, min(size, MOST_SAMPLED)), seed=0):
        stop = stops[0]
        for move in path.moves:
            if not (known := [head for label, head, _ in stop.exits if label == move]):
                vertex, edge = paths.counted.follow(stop.vertex, move)
                stop.exits.append((move, len(stops), edge))
                stops.append(Stop(vertex, []))
            stop = stops[known[0] if known else -1]
    return stops
