"""Slow, plain solvers that share no code with toolkit."""

from fractions import Fraction
from heapq import heappop, heappush
from itertools import count, pairwise, product
from math import inf
from typing import ClassVar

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


def cheapest(start, moves, is_goal):
    """Dijkstra with counts, for costs above 0: the length, and the number of paths."""
    best, counts, waiting = {start: 0}, {start: 1}, [(0, 0, start)]
    length, total, order = None, 0, count(1)
    while waiting:
        cost, _, state = heappop(waiting)
        if length is not None and cost > length:
            break
        if cost > best[state]:
            continue
        if is_goal(state):
            length, total = cost, total + counts[state]
            continue
        for _, after, *price in moves(state):
            reached = cost + (price[0] if price else 1)
            if reached < best.get(after, inf):
                best[after], counts[after] = reached, 0
                heappush(waiting, (reached, next(order), after))
            if reached == best[after]:
                counts[after] += counts[state]
    return length, total


def rush_hour(board):
    def moves(board):
        for letter in set(board) - {"."}:
            cells = [at for at, mark in enumerate(board) if mark == letter]
            stride, rest = cells[1] - cells[0], board.replace(letter, ".")
            for step in (stride, -stride):
                there = cells
                while (there := [at + step for at in there]) and all(
                    0 <= at < 36 and rest[at] == "." and (stride == 6 or at // 6 == cells[0] // 6)
                    for at in there
                ):
                    yield "", "".join(letter if at in there else rest[at] for at in range(36))

    return cheapest(board, moves, lambda board: board[17] == "A")


class Level:
    """A game level. Keys are a and b, doors A and B, coins $, ice _, portals T, swamps ~."""

    LEGEND = (
        "a=key red,A=door red,b=key blue,B=door blue,$=coin,_=ice,T=portal one,~=cost 2.5,"
        "^=one-way N,v=one-way S,>=one-way E,<=one-way W"
    )
    ARROWS: ClassVar = {"^": "N", "v": "S", ">": "E", "<": "W"}

    def __init__(self, text, budget=0, turn_cost=0, facing=""):
        self.budget, self.turn_cost = budget, turn_cost
        self.cells = {
            (z, y, x): mark
            for z, level in enumerate(text.strip().split("\n\n"))
            for y, row in enumerate(level.split())
            for x, mark in enumerate(row)
        }
        (cell,) = self.where("S")
        self.start = cell, frozenset(), facing if turn_cost else "", 0

    def where(self, marks):
        return {cell for cell, mark in self.cells.items() if mark in marks}

    def is_goal(self, state):
        if goals := self.where("G"):
            return state[0] in goals and self.where("$") <= state[1]
        return self.where("$ab") <= state[1]

    def step(self, cell, way, held):
        after = tuple(a + b for a, b in zip(cell, STEPS[way], strict=True))
        mark, back = self.cells.get(after, "#"), "SNWEDU"["NSEWUD".index(way)]
        locked = mark in "AB" and not self.where(mark.lower()) & held
        wrong_way = self.ARROWS.get(self.cells[cell], way) != way or self.ARROWS.get(mark) == back
        return None if mark == "#" or locked or wrong_way else after

    def moves(self, state):
        here, held, facing, used = state
        for way in STEPS:
            if (cell := self.step(here, way, held)) is None:
                continue
            while self.cells[cell] == "_":
                if (onward := self.step(cell, way, held)) is None or self.cells[onward] == "P":
                    break
                cell = onward
            mark = self.cells[cell]
            cost, faces = Fraction(5, 2) if mark == "~" else 1, facing
            if self.turn_cost and way in "NESW":
                quarters = ("NESW".index(way) - "NESW".index(facing or way)) % 4
                cost, faces = cost + self.turn_cost * min(quarters, 4 - quarters), way
            if mark == "T":
                (cell,) = self.where("T") - {cell}
            if used + (mark == "P") <= self.budget:
                holds = held | {cell} if mark in "$ab" else held
                yield way, (cell, holds, faces, used + (mark == "P")), cost


def sokoban(rows, by_pushes):
    """With no pruning at all."""
    marks = {complex(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    floor = {at for at in marks if marks[at] != "#"}
    crates, goals, (player,) = (
        frozenset(at for at in marks if marks[at] in each) for each in ("$*", ".*+", "@+")
    )

    def stands(crates, player):
        reach = [player]
        for at in reach if by_pushes else ():
            reach += {at + 1, at - 1, at + 1j, at - 1j} & floor - crates - {*reach}
        return crates, frozenset(reach)

    def moves(state):
        crates, reach = state
        for at, way in product(reach, (1, -1, 1j, -1j)):
            if at + way in crates and at + 2 * way in floor - crates:
                yield "", stands(crates - {at + way} | {at + 2 * way}, at + way)
            elif not by_pushes and at + way in floor - crates:
                yield "", stands(crates, at + way)

    return cheapest(stands(crates, player), moves, lambda state: state[0] == goals)
