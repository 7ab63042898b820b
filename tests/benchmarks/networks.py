"""Loads and closures under a table of demand. Both sides start from the loaded network."""

import csv
import random
from collections import defaultdict
from functools import partial as call
from heapq import heappop, heappush
from itertools import permutations
from math import inf
from time import perf_counter

import toolkit
from tests import samples
from tests.benchmarks.measure import Timed, measure
from tests.benchmarks.questions import ROME
from tests.benchmarks.report import figures, needs, race, row, verdict, within

LONDON = samples.DATA / "graphs" / "london.connections.csv"


def cheapest(arcs):
    graph = defaultdict(dict)
    for tail, head, cost in arcs:
        graph[tail][head] = min(cost, graph[tail].get(head, inf))
    return graph


def plain_loads(graph, demand):
    """Dijkstra's search with counts, then Brandes' accumulation. Gives the loads and the cost."""
    loads, total = defaultdict(float), 0
    for origin, volumes in demand.items():
        distance, count, before, order, heap = (
            {origin: 0},
            {origin: 1},
            {origin: []},
            [],
            [(0, origin)],
        )
        while heap:
            so_far, tail = heappop(heap)
            if so_far > distance[tail]:
                continue
            order.append(tail)
            for head, cost in graph[tail].items():
                known = distance.get(head, inf)
                if so_far + cost < known:
                    distance[head], count[head], before[head] = so_far + cost, count[tail], [tail]
                    heappush(heap, (so_far + cost, head))
                elif so_far + cost == known:
                    count[head] += count[tail]
                    before[head].append(tail)
        total += sum(volume * distance.get(goal, 0) for goal, volume in volumes.items())
        passing = defaultdict(float, volumes)
        for head in reversed(order):
            for tail in before[head] if passing[head] else ():
                carried = passing[head] * count[tail] / count[head]
                loads[tail, head] += carried
                passing[tail] += carried
    return loads, total


def demand_in(file):
    demand = defaultdict(dict)
    for origin, goal, volume in rows_of(file):
        demand[origin][goal] = int(volume)
    return demand


def rows_of(file):
    with file.open() as stream:
        return list(csv.reader(stream))[1:]


def their_loads(arcs, pairs):
    graph, began = cheapest(arcs), perf_counter()
    loads, total = plain_loads(graph, demand_in(pairs))
    return Timed((total, round(sum(loads.values()))), perf_counter() - began)


def our_loads(file, pairs):
    network, began = toolkit.load(file, directed=True), perf_counter()
    table = toolkit.traffic(network, pairs)
    return Timed((table.attrs["total_cost"], round(table["load"].sum())), perf_counter() - began)


def their_closures(links, pairs):
    graph, began = cheapest([*links, *((b, a, cost) for a, b, cost in links)]), perf_counter()
    demand, totals = demand_in(pairs), set()
    for a, b in {tuple(sorted(link[:2])) for link in links}:
        cost = graph[a].pop(b), graph[b].pop(a)
        totals.add(plain_loads(graph, demand)[1])
        graph[a][b], graph[b][a] = cost
    return Timed(sorted(totals - {plain_loads(graph, demand)[1]}), perf_counter() - began)


def our_closures(pairs):
    network, began = toolkit.load(LONDON, weight="time"), perf_counter()
    totals = set(toolkit.edits(network, pairs=pairs)["total_cost"])
    seconds = perf_counter() - began
    return Timed(sorted(totals - {toolkit.traffic(network, pairs).attrs["total_cost"]}), seconds)


def networks(bench):
    draw = random.Random(1)

    def table(name, header, rows):
        bench.write(name, header + "\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))
        return bench.folder / name

    def trips(name, zones):
        return table(
            name,
            "from,to,volume",
            ((*pair, draw.randint(1, 50)) for pair in permutations(zones, 2)),
        )

    if needs(ROME):
        arcs = [
            (a, b, int(c))
            for _, a, b, c in (
                line.split() for line in ROME.read_text().splitlines() if line[:1] == "a"
            )
        ]
        zones = draw.sample(sorted({arc[0] for arc in arcs}), 300)
        pairs, file = trips("rome-trips.csv", zones), table("rome.csv", "from,to,cost", arcs)
        rival = "plain Python, with Brandes' accumulation", call(their_loads, arcs, pairs), 4
        race("Loads for 300 zones on Rome, 89,700 pairs", call(our_loads, file, pairs), rival)
        hooks = [ends for zone in zones for ends in ((zone, f"z{zone}", 0), (f"z{zone}", zone, 0))]
        hooked = (
            table("zones.csv", "from,to,cost", arcs + hooks),
            trips("zone-trips.csv", [f"z{zone}" for zone in zones]),
        )
        plain, zoned = measure(call(our_loads, file, pairs)), measure(call(our_loads, *hooked))
        within("The same, with connectors that cost 0", zoned, "without them", plain, 2)
    if needs(LONDON):
        links = [(a, b, int(time)) for a, b, _, time in rows_of(LONDON)]
        pairs = trips("london.csv", draw.sample(sorted({link[0] for link in links}), 50))
        rival = "routing it all again, in plain Python", call(their_closures, links, pairs), 10
        race("Every closure of London, under 50 zones", call(our_closures, pairs), rival)
    side = 123
    steps = [
        (at, to)
        for at in range(side**2)
        for to in (at + 1, at + side)
        if to < side**2 and (to == at + side or to % side)
    ]
    grid = table(
        "grid.csv",
        "from,to,cost",
        ((*ends, draw.randint(1, 60)) for a, b in steps for ends in ((a, b), (b, a))),
    )
    large = measure(
        call(our_loads, grid, trips("grid-trips.csv", draw.sample(range(side**2), 2000))), 600, 1
    )
    row(
        "2,000 zones on 15,000 nodes, 4,000,000 pairs",
        figures(large),
        "",
        "",
        "",
        verdict("1,500 MB", large.megabytes < 1500),
    )
