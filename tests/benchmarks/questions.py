"""Near paths, edits and pairs. On the roads of Rome, both sides start from the loaded graph."""

import random
from collections import Counter, defaultdict
from functools import lru_cache
from functools import partial as call
from itertools import islice, pairwise
from time import perf_counter

import toolkit
from tests import samples
from tests.benchmarks import ours, peers
from tests.benchmarks.measure import Timed, measure
from tests.benchmarks.report import needs, race, scaling, within

ROOM, CUBE = (str(samples.CASES / "mazes" / name) for name in ("room-35.txt", "cube-25.txt"))
ROME, START, GOAL = samples.DATA / "graphs" / "rome99.gr", 1, 3353


def on_rome(work, *args):
    problem, began = toolkit.load(ROME, start=START, goal=GOAL), perf_counter()
    return Timed(work(problem, *args), perf_counter() - began)


def on_rome_with_networkx(work, *args):
    import networkx as nx

    arcs = [line.split()[1:] for line in ROME.read_text().splitlines() if line.startswith("a")]
    graph = nx.DiGraph()
    # The dearest first, so that the cheapest of parallel arcs stays.
    graph.add_weighted_edges_from(sorted(([*map(int, arc)] for arc in arcs), key=lambda a: -a[2]))
    began = perf_counter()
    return Timed(work(nx, graph, *args), perf_counter() - began)


def counts_within(file, slack, **options):
    return toolkit.near_paths(toolkit.load(file, **options), within=slack).by_length


def best(problem):
    return [path.length for path in toolkit.near_paths(problem, best=100)]


def their_best(nx, graph):
    routes = islice(nx.shortest_simple_paths(graph, START, GOAL, "weight"), 100)
    return [nx.path_weight(graph, route, "weight") for route in routes]


def near(bench):
    for work, most, asked in (
        ("room-35 within 4", 1, call(counts_within, ROOM, 4)),
        ("cube-25, K = 10, within 2", 10, call(counts_within, CUBE, 2, budget=10)),
    ):
        within(work, measure(asked), bench.YARDSTICK, bench.yardstick, most)
    if needs(ROME):
        rival = "networkx", call(on_rome_with_networkx, their_best), 20
        race("The 100 best routes across Rome", call(on_rome, best), rival)


def count_edits(file, **options):
    return len(toolkit.edits(toolkit.load(file, **options)))


def closures(problem):
    table = toolkit.edits(problem)
    return sorted(zip(table["length"], table["path_count"], strict=True), key=str)


def their_closures(nx, graph):
    outcomes = []
    for one, other in pairwise(nx.shortest_path(graph, START, GOAL, "weight")):
        closed = [(a, b, graph[a][b]) for a, b in ((one, other), (other, one)) if b in graph[a]]
        graph.remove_edges_from(closed)
        try:
            outcomes.append(peers.count_on_predecessors(graph, START, [GOAL]))
        except ValueError:  # the goal is cut off
            outcomes.append((None, 0))
        graph.add_edges_from(closed)
    return sorted(outcomes, key=str)


def edits(bench):
    solve = measure(call(ours.solve, CUBE, budget=10))
    within(
        "All edits of cube-25, K = 10",
        measure(call(count_edits, CUBE, budget=10)),
        "one solve",
        solve,
        100,
    )
    short, long = (
        call(count_edits, bench.write(f"{n}.txt", samples.snake(n, 999))) for n in (10, 100)
    )
    scaling("All edits of a corridor of 100,000 cells", short, long)
    if needs(ROME):
        rival = "networkx", call(on_rome_with_networkx, their_closures), 10
        race("All closures of a route across Rome", call(on_rome, closures), rival)


def lengths(problem, asked):
    return toolkit.solve_pairs(problem, asked)["length"].tolist()


def their_lengths(nx, graph, asked):
    """One search from each origin that has several trips, and else one from both ends."""
    trips = Counter(origin for origin, _ in asked)
    searched = lru_cache(1)(lambda origin: nx.single_source_dijkstra_path_length(graph, origin))
    return [
        searched(origin)[goal]
        if trips[origin] > 2
        else nx.bidirectional_dijkstra(graph, origin, goal)[0]
        for origin, goal in asked
    ]


def pairs(bench):
    if not needs(ROME):
        return
    draw, nodes = random.Random(1), range(1, GOAL + 1)
    scattered = [draw.sample(nodes, 2) for _ in range(200)]
    fanned = [
        (origin, goal) for origin in draw.sample(nodes, 100) for goal in draw.sample(nodes, 100)
    ]
    for work, asked, target in (
        ("200 pairs in Rome, counted", scattered, 1),
        ("10,000 pairs from 100 origins", fanned, 1),
    ):
        rival = "networkx, lengths alone", call(on_rome_with_networkx, their_lengths, asked), target
        race(work, call(on_rome, lengths, asked), rival, cap=200)
    trips = [draw.sample(nodes, 2) for _ in range(5000)]
    mine, theirs = measure(call(on_rome, lengths, trips)), measure(call(igraph_lengths, trips))
    assert mine.answer == theirs.answer
    work = "5,000 random trips in Rome, with counts and routes"
    within(work, mine, "igraph, lengths alone", theirs, 2)


def igraph_lengths(trips):
    import igraph

    arcs = [
        [*map(int, line.split()[1:])] for line in ROME.read_text().splitlines() if line[0] == "a"
    ]
    graph = igraph.Graph([arc[:2] for arc in arcs], directed=True)
    weights, began, goals = [float(arc[2]) for arc in arcs], perf_counter(), defaultdict(set)
    for origin, goal in trips:
        goals[origin].add(goal)
    found = {
        (origin, goal): length
        for origin, ends in goals.items()
        for goal, length in zip(ends, graph.distances(origin, [*ends], weights)[0], strict=True)
    }
    return Timed([found[origin, goal] for origin, goal in trips], perf_counter() - began)


def toll_grid(side):
    """Each road takes 1 to 20 minutes. Half are free, and the others cost up to 500 cents."""
    draw = random.Random(1)
    roads = [
        f"{y}-{x},{y + down}-{x + right},{draw.randint(1, 20)},"
        f"{draw.choice([0, draw.randint(1, 500)])}\n"
        for y in range(side)
        for x in range(side)
        for down, right in ((0, 1), (1, 0))
        if max(y + down, x + right) < side
    ]
    return "from,to,minutes,toll\n" + "".join(roads)


def length_under(file, start, goal, budget):
    return ours.solve(file, start=start, goal=goal, weight="minutes", spend="toll", budget=budget)[
        0
    ]


def tolls(bench):
    file = bench.write("tolls.csv", toll_grid(95))
    for budget in (2000, 8000):
        asked = file, "0-0", "94-94", budget
        rival = "a label-setting search for one path", call(peers.label_setting, *asked), 1
        race(
            f"A 95×95 road grid, with {budget:,} cents for tolls", call(length_under, *asked), rival
        )
