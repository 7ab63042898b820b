"""The paths that a reader can walk on a page: their whole DAG, or else a uniform sample.

A *stop* is a vertex of the DAG as it is shown. Two ways to one vertex can leave different boards,
as when two like pieces have changed places. The vertex then has a stop for each.
"""

from typing import Any, NamedTuple

from toolkit.analysis.paths import Paths
from toolkit.model import Facts, Problem
from toolkit.pictures.page.stages import Stage
from toolkit.pictures.subject import Subject
from toolkit.search.costs import Unit, least_of_ties
from toolkit.wording import digits, readable

MOST_STATES, MOST_MOVES = 70_000, 220_000
MOST_BITS = 200_000_000  # over the counts of all states, which the page works out for itself
MOST_SAMPLED = 500


class Stop(NamedTuple):
    vertex: int
    state: Any
    stand: int
    cost: float
    exits: list[tuple[str, "Stop", int]]  # each move's label, head, and edge in the graph


def walks_payload(subject: Subject, stage: Stage) -> Facts:
    """Return the paths for the page. Stops come in topological order, from the start. Their moves
    are numbered on through."""
    paths, chosen = subject.paths, subject.chosen
    assert paths and chosen
    problem, graph = paths.problem, paths.graph
    whole = _whole(paths, stage)
    stops = whole or _sample(paths, stage, MOST_STATES // stage.state_size // len(chosen))
    number = {id(stop): at for at, stop in enumerate(stops)}
    moves = [
        (stop, *move) for stop in stops for move in sorted(stop.exits, key=lambda move: move[0])
    ]
    labels = {label: at for at, label in enumerate(dict.fromkeys(move[1] for move in moves))}
    marks = [stage.mark(edge, stop.state, label) for stop, label, _, edge in moves]
    ranks = _ranks({stop.cost for stop in stops if not stop.exits}, paths.graph.unit)
    return {
        "count": digits(paths.count),
        "noun": paths.noun,
        "isSample": whole is None,
        "opening": chosen.moves if whole else [],
        "labels": list(labels),
        "separator": separator_of(problem, [*labels]),
        "origin": problem.write_route(""),
        "exits": [len(stop.exits) for stop in stops],
        "heads": [number[id(head)] for _, _, head, _ in moves],
        "moves": [labels[label] for _, label, _, _ in moves],
        "marks": marks if any(mark is not None for mark in marks) else None,
        "lengths": None
        if graph.costs is None
        else [readable(graph.unit.length(s.cost)) for s in stops],
        # Paths are ordered by their length first. This has the rank of each goal's.
        "ranks": {at: ranks[stop.cost] for at, stop in enumerate(stops) if not stop.exits},
        "names": None if stage.form == "boards" else [problem.state_name(s.state) for s in stops],
        "stands": [stop.stand for stop in stops],
    }


def separator_of(problem: Problem, labels: list[str]) -> str:
    """Return what the problem writes between two of these moves."""
    twice = [*labels, *labels]
    written = problem.write_moves(twice)
    gap = (len(written) - sum(map(len, twice))) // max(1, len(twice) - 1)
    return written[len(twice[0]) :][:gap] if twice else ""


def _first(paths: Paths, stage: Stage) -> Stop:
    return Stop(
        paths.counted.dag.start, paths.problem.start, stage.stand(paths.problem.start), 0, []
    )


def _next(paths: Paths, stage: Stage, stop: Stop, move: str, vertex: int, edge: int) -> Stop:
    # By the rules a board keeps what the graph forgets, such as which piece is which.
    is_board = stage.form == "boards"
    state = paths.problem.successors(stop.state)[move] if is_board else paths.counted.state(vertex)
    return Stop(
        vertex, state, stage.stand(state), stop.cost + paths.graph.edge_costs.item(edge), []
    )


def _whole(paths: Paths, stage: Stage) -> list[Stop] | None:
    """Return the stops of all the paths, or None if they are too many."""
    counted = paths.counted
    most = min(MOST_STATES // stage.state_size, MOST_BITS // paths.count.bit_length())
    if len(counted.on_paths) > most:
        return None
    first = _first(paths, stage)
    moves = 0
    at_vertex: dict[int, dict[int, Stop]] = {vertex: {} for vertex in counted.on_paths}
    at_vertex[first.vertex][first.stand] = first
    stops: list[Stop] = []
    for vertex, by_stand in at_vertex.items():
        for stop in by_stand.values():
            for label, head, edge in counted.edges_from(vertex):
                if (there := at_vertex.get(head)) is not None:
                    if stage.form == "boards" or not there:
                        after = _next(paths, stage, stop, label, head, edge)
                        after = there.setdefault(after.stand, after)
                    else:
                        (after,) = there.values()
                    stop.exits.append((label, after, edge))
            stops.append(stop)
            moves += len(stop.exits)
        if len(stops) > most or moves > MOST_MOVES:
            return None
    return stops


def _sample(paths: Paths, stage: Stage, size: int) -> list[Stop]:
    """Return a sample as a tree, in which paths share only their beginnings."""
    stops = [_first(paths, stage)]
    for path in paths.sample(max(1, min(size, MOST_SAMPLED)), seed=0):
        stop = stops[0]
        for move in path.moves:
            if not (known := [head for label, head, _ in stop.exits if label == move]):
                vertex, edge = paths.counted.follow(stop.vertex, move)
                stops.append(_next(paths, stage, stop, move, vertex, edge))
                stop.exits.append((move, stops[-1], edge))
            stop = known[0] if known else stops[-1]
    return stops


def _ranks(costs: set[float], unit: Unit) -> dict[float, int]:
    """Return the rank of each cost. Those that tie share one."""
    least = least_of_ties(costs, lambda low, high: high <= unit.tie(low))
    rank_of_least = {cost: rank for rank, cost in enumerate(sorted({*least.values()}))}
    return {cost: rank_of_least[least[cost]] for cost in costs}
