"""Each of the searches by which a maze is solved, forced in turn and held to the plain rules."""

import cProfile
import random
from collections import Counter
from functools import cache
from typing import NamedTuple

import networkx as nx
import pytest

import toolkit

LEGEND = {"~": "cost 3", "_": "ice", "k": "key", "D": "door"}


class Route(NamedTuple):
    runs: set  # the functions that show that this search was taken
    side: int
    marks: str  # to scatter, each as often as it stands here
    budget: int
    slack: int = 0
    goal_row: int = -1  # in the start's row, only one way to the goal is direct


ROUTES = {
    "frontier search": Route({"search_forwards"}, 38, "........#PP", 3),
    "no budget": Route({"with_solid_walls"}, 9, "......#P", 0),
    "enough budget": Route({"on_direct_ways"}, 9, ".....PP", 9),
    "a detour": Route({"_with_detour"}, 9, ".....PP", 1, goal_row=0),
    "a slack": Route({"unrolled", "on_direct_ways"}, 6, ".....#PP", 2, 2),
    "tiles on the graph of cells": Route({"level_graph", "_toll_free"}, 9, "......#~~_", 0),
    "tiles and a budget": Route({"_searched"}, 9, ".....PP~~_", 2),
    "keys under a bound": Route({"_moves_within", "_fill"}, 7, "........#PDDk", 1),
}


def level(route, seed):
    dice = random.Random(seed)
    rows = [dice.choices(route.marks, k=route.side) for _ in range(route.side)]
    rows[0][-1] = "k" if "k" in route.marks else "."
    rows[0][0], rows[route.goal_row][-1] = "S", "G"
    legend = {mark: meaning for mark, meaning in LEGEND.items() if mark in route.marks}
    return toolkit.load([*map("".join, rows)], legend=legend or None, permeability=route.budget)


def by_the_rules(problem):
    graph, states = nx.MultiDiGraph(), [problem.start]
    graph.add_node(problem.start)
    for state in states:
        for label, after, cost, *_ in () if problem.is_goal(state) else problem.moves(state):
            states += [] if after in graph else [after]
            graph.add_edge(state, after, label, weight=cost)
    return graph


def shortest_by_the_rules(problem):
    """The length and the count, from networkx's distances."""
    graph = by_the_rules(problem)
    distances = nx.single_source_dijkstra_path_length(graph, problem.start)

    @cache
    def count(state):
        before = graph.in_edges(state, data="weight")
        ways = (
            count(tail) for tail, _, cost in before if distances[tail] + cost == distances[state]
        )
        return sum(ways) or 1

    goals = [state for state in graph if problem.is_goal(state)]
    least = min(map(distances.get, goals), default=None)
    return {least: sum(count(goal) for goal in goals if distances[goal] == least)} if goals else {}


def near_by_the_rules(problem, slack):
    """How many paths that repeat no cell have each length, by trying them all."""
    graph, lengths = by_the_rules(problem), Counter()
    goals = [state for state in graph if problem.is_goal(state)]
    remaining = nx.multi_source_dijkstra_path_length(graph.reverse(), goals) if goals else {}

    def walk(state, length, cells):
        if length + remaining.get(state, 1e9) > remaining.get(problem.start, 0) + slack:
            return
        lengths[length] += problem.is_goal(state)
        for _, after, cost in graph.out_edges(state, data="weight"):
            if after.cell not in cells:
                walk(after, length + cost, cells | {after.cell})

    walk(problem.start, 0, {problem.start.cell})
    return dict(+lengths)


@pytest.mark.parametrize("name", ROUTES)
def test_each_search_agrees_with_the_plain_rules(name):
    route, taken = ROUTES[name], 0
    for seed in range(12):
        problem = level(route, seed)
        with cProfile.Profile() as profile:
            paths = toolkit.near_paths(problem, within=route.slack or None)
        called = {getattr(each.code, "co_name", "") for each in profile.getstats()}
        taken += bool(paths) and route.runs <= called
        if route.slack:
            assert paths.by_length == near_by_the_rules(problem, route.slack)
        else:
            assert paths.by_length == shortest_by_the_rules(problem)
        for path in paths.sample(3, seed):
            assert path.states[-1] == path.end and problem.is_goal(path.end)
    assert taken >= 4
