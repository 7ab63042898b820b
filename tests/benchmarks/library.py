"""The library beside networkx, on a graph that is already in memory."""

import random
from functools import partial as call
from time import perf_counter

import toolkit
from tests.benchmarks import ours
from tests.benchmarks.measure import Timed, measure
from tests.benchmarks.questions import CUBE
from tests.benchmarks.report import race, within

SIDES = 141, 142
CORNERS = (0, 0), (140, 141)


def grid(are_floats):
    import networkx as nx

    graph, draw = nx.grid_2d_graph(*SIDES), random.Random(1)
    for *_, values in graph.edges(data=True):
        values["km"] = draw.random() if are_floats else draw.randint(1, 100)
    return graph


def first_question(are_floats):
    graph, began = grid(are_floats), perf_counter()
    paths = toolkit.shortest_paths(graph, *CORNERS, weight="km")
    return Timed(paths.count, perf_counter() - began)


def further_question(are_floats):
    network = toolkit.load(grid(are_floats), weight="km")
    toolkit.shortest_paths(network, (5, 5), (9, 9))
    began = perf_counter()
    return Timed(toolkit.shortest_paths(network, *CORNERS).count, perf_counter() - began)


def all_shortest_paths(are_floats):
    import networkx as nx

    graph, began = grid(are_floats), perf_counter()
    count = sum(1 for _ in nx.all_shortest_paths(graph, *CORNERS, weight="km"))
    return Timed(count, perf_counter() - began)


def hundred_checks():
    maze = toolkit.load(CUBE, budget=30)
    answers = [str(path) for path in toolkit.shortest_paths(CUBE, budget=30).sample(100, seed=1)]
    began = perf_counter()
    assert all(toolkit.check(maze, answer).optimal for answer in answers)
    return Timed(None, perf_counter() - began)


def library(bench):
    for are_floats, weights in ((False, "whole weights"), (True, "weights of 17 digits")):
        theirs, name = call(all_shortest_paths, are_floats), "networkx's `all_shortest_paths`"
        mine, peer = measure(call(first_question, are_floats)), measure(theirs)
        assert mine.answer == peer.answer
        work = f"A networkx grid of 20,000 nodes with {weights}: the first question"
        within(work, mine, name, peer, 2.5)
        race("Each further question", call(further_question, are_floats), (name, theirs, 2.5))
    solve = measure(call(ours.solve, CUBE, budget=30))
    within(
        "100 answers to cube-25 checked, K = 30", measure(hundred_checks), "one solve", solve, None
    )
