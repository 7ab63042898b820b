"""The paths that a reader can walk on a page: their whole DAG, or else a uniform sample.

A *node* is a vertex of the DAG as it is shown. Two ways to one vertex can leave different boards,
as when two like pieces have changed places. The vertex then has a node for each.
"""

from typing import NamedTuple

from toolkit.analysis.paths import Paths
from toolkit.model import Facts, Problem
from toolkit.pictures.page.stages import NetworkMapStage, Stage
from toolkit.pictures.subject import Subject
from toolkit.search.costs import Unit, least_of_ties
from toolkit.type_names import AnyState
from toolkit.wording import digits, readable

MOST_STATES, MOST_MOVES = 70_000, 220_000
MOST_BITS = 200_000_000  # over the counts of all states, which the page works out for itself
MOST_SAMPLED = 500


class PathNode(NamedTuple):
    """A vertex of the DAG, with one way in which it can look."""

    vertex: int
    state: AnyState
    snapshot: int
    cost: float
    exits: list[tuple[str, "PathNode", int]]  # each move's label, head, and edge in the graph


def paths_payload(subject: Subject, stage: Stage) -> Facts:
    """Return the paths for the page. Nodes come in topological order, from the start. Their moves
    are numbered on through."""
    paths, chosen = subject.paths, subject.chosen_path
    assert paths and chosen
    problem, graph = paths.problem, paths.graph
    whole = _all_nodes(paths, stage)
    nodes = whole or _sampled_nodes(paths, stage, MOST_STATES // stage.state_size // len(chosen))
    number = {id(node): at for at, node in enumerate(nodes)}
    moves = [
        (node, *move) for node in nodes for move in sorted(node.exits, key=lambda move: move[0])
    ]
    labels = {label: at for at, label in enumerate(dict.fromkeys(move[1] for move in moves))}
    marks = [stage.mark(edge, node.state, label) for node, label, _, edge in moves]
    ranks = _ranks({node.cost for node in nodes if not node.exits}, paths.graph.unit)
    return {
        "count": digits(paths.count),
        "noun": paths.noun,
        "isSample": whole is None,
        "opening": chosen.moves if whole else [],
        "labels": list(labels),
        "separator": separator_of(problem, [*labels]),
        "origin": problem.write_route(""),
        "exits": [len(node.exits) for node in nodes],
        "heads": [number[id(head)] for _, _, head, _ in moves],
        "moves": [labels[label] for _, label, _, _ in moves],
        "marks": marks if any(mark is not None for mark in marks) else None,
        "lengths": None
        if graph.costs is None
        else [readable(graph.unit.length(s.cost)) for s in nodes],
        # Paths are ordered by their length first. This has the rank of each goal's.
        "ranks": {at: ranks[node.cost] for at, node in enumerate(nodes) if not node.exits},
        "names": None if stage.form == "boards" else [problem.state_name(s.state) for s in nodes],
        "places": [stage.map.place_of(node.state) for node in nodes]
        if isinstance(stage, NetworkMapStage)
        else None,
        "snapshots": [node.snapshot for node in nodes],
    }


def separator_of(problem: Problem, labels: list[str]) -> str:
    """Return what the problem writes between two of these moves."""
    twice = [*labels, *labels]
    written = problem.write_moves(twice)
    gap = (len(written) - sum(map(len, twice))) // max(1, len(twice) - 1)
    return written[len(twice[0]) :][:gap] if twice else ""


def _start_node(paths: Paths, stage: Stage) -> PathNode:
    """Return the node at which all the paths begin."""
    return PathNode(
        paths.counted.dag.start, paths.problem.start, stage.snapshot(paths.problem.start), 0, []
    )


def _next_node(
    paths: Paths, stage: Stage, node: PathNode, move: str, vertex: int, edge: int
) -> PathNode:
    """Return the node that a move leads to, along an edge of the graph to a vertex of the DAG."""
    # By the rules a board keeps what the graph forgets, such as which piece is which.
    is_board = stage.form == "boards"
    state = paths.problem.successors(node.state)[move] if is_board else paths.counted.state(vertex)
    return PathNode(
        vertex, state, stage.snapshot(state), node.cost + paths.graph.edge_costs.item(edge), []
    )


def _all_nodes(paths: Paths, stage: Stage) -> list[PathNode] | None:
    """Return the nodes of all the paths, or None if they are too many."""
    counted = paths.counted
    most = min(MOST_STATES // stage.state_size, MOST_BITS // paths.count.bit_length())
    if len(counted.on_paths) > most:
        return None
    first = _start_node(paths, stage)
    moves = 0
    at_vertex: dict[int, dict[int, PathNode]] = {vertex: {} for vertex in counted.on_paths}
    at_vertex[first.vertex][first.snapshot] = first
    nodes: list[PathNode] = []
    for vertex, by_snapshot in at_vertex.items():
        for node in by_snapshot.values():
            for label, head, edge in counted.edges_from(vertex):
                if (there := at_vertex.get(head)) is not None:
                    if stage.form == "boards" or not there:
                        after = _next_node(paths, stage, node, label, head, edge)
                        after = there.setdefault(after.snapshot, after)
                    else:
                        (after,) = there.values()
                    node.exits.append((label, after, edge))
            nodes.append(node)
            moves += len(node.exits)
        if len(nodes) > most or moves > MOST_MOVES:
            return None
    return nodes


def _sampled_nodes(paths: Paths, stage: Stage, size: int) -> list[PathNode]:
    """Return a sample as a tree, in which paths share only their beginnings."""
    nodes = [_start_node(paths, stage)]
    for path in paths.sample(max(1, min(size, MOST_SAMPLED)), seed=0):
        node = nodes[0]
        for move in path.moves:
            if not (known := [head for label, head, _ in node.exits if label == move]):
                vertex, edge = paths.counted.follow(node.vertex, move)
                nodes.append(_next_node(paths, stage, node, move, vertex, edge))
                node.exits.append((move, nodes[-1], edge))
            node = known[0] if known else nodes[-1]
    return nodes


def _ranks(costs: set[float], unit: Unit) -> dict[float, int]:
    """Return the rank of each cost. Those that tie share one."""
    least = least_of_ties(costs, lambda low, high: high <= unit.highest_tie(low))
    rank_of_least = {cost: rank for rank, cost in enumerate(sorted({*least.values()}))}
    return {cost: rank_of_least[least[cost]] for cost in costs}
