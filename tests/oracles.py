"""Slow, plain solvers that share no code with toolkit."""

from itertools import pairwise
from math import inf

import networkx as nx

STEPS = {
    "N": (0, -1, 0),
    "S": (0, 1, 0),
    "E": (0, 0, 1),
    "W": (0, 0, -1),
    "U": (-1, 0, 0),
    "D": (1, 0, 0),
}


def state_graph(start, moves):
    graph, states = nx.DiGraph(), [start]
    graph.add_node(start)
    for state in states:
        for label, after, *_ in moves(state):
            if after not in graph:
                states.append(after)
            graph.add_edge(state, after, move=label)
    return graph


def all_shortest(graph, start, is_goal):
    """Each shortest path's moves, in order."""
    depth = nx.single_source_shortest_path_length(graph, start)
    least = min((depth[state] for state in graph if is_goal(state)), default=inf)
    return sorted(
        "".join(graph.edges[edge]["move"] for edge in pairwise(path))
        for goal in graph
        if is_goal(goal) and depth[goal] == least
        for path in nx.all_shortest_paths(graph, start, goal)
    )


def maze(text, budget):
    """The layered graph, and its shortest paths."""
    cells = {
        (z, y, x): mark
        for z, level in enumerate(text.strip().split("\n\n"))
        for y, row in enumerate(level.split())
        for x, mark in enumerate(row)
    }

    def moves(state):
        for label, step in STEPS.items():
            cell = tuple(a + b for a, b in zip(state[0], step, strict=True))
            used = state[1] + (cells.get(cell) == "P")
            if cells.get(cell, "0") != "0" and used <= budget:
                yield label, (cell, used)

    start = next(cell for cell in cells if cells[cell] == "S"), 0
    graph = state_graph(start, moves)
    return graph, all_shortest(graph, start, lambda state: cells[state[0]] == "G")


def slides(board, width):
    blank = board.index(".")
    for label, tile in (
        ("L", blank + 1),
        ("R", blank - 1),
        ("U", blank + width),
        ("D", blank - width),
    ):
        if 0 <= tile < len(board) and (label in "UD" or tile // width == blank // width):
            after = list(board)
            after[blank], after[tile] = after[tile], "."
            yield label, tuple(after)


def tiles(start, goal, width):
    graph = state_graph(start, lambda board: slides(board, width))
    return graph, all_shortest(graph, start, goal.__eq__)


def tile_solutions(start, goal, width, length):
    """Every solution of exactly that length, by depth-first search under Manhattan distance."""
    home = {tile: divmod(at, width) for at, tile in enumerate(goal)}

    def away(tile, at):
        return abs(at // width - home[tile][0]) + abs(at % width - home[tile][1])

    def extend(board, blank_before, moves, distance):
        if not distance:
            yield moves
            return
        blank = board.index(".")
        for label, after in slides(board, width):
            left = after.index(".")
            nearer = distance + away(after[blank], blank) - away(after[blank], left)
            if left != blank_before and len(moves) + 1 + nearer <= length:
                yield from extend(after, blank, moves + label, nearer)

    distance = sum(away(tile, at) for at, tile in enumerate(start) if tile != ".")
    return sorted(extend(start, None, "", distance))
