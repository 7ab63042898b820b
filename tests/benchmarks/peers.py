"""What toolkit is measured against. Searches give (length, number of shortest paths)."""

import csv
from collections import Counter, defaultdict
from heapq import heappop, heappush
from itertools import islice, pairwise
from math import dist, inf, sqrt
from pathlib import Path
from time import perf_counter

from tests.benchmarks import rules
from tests.benchmarks.measure import Timed


def _explore(start, successors):
    numbers, states, edges = {start: 0}, [start], []
    for tail, state in enumerate(states):
        for after in successors(state):
            head = numbers.get(after)
            if head is None:
                head = numbers[after] = len(states)
                states.append(after)
            edges.append((tail, head))
    return states, edges


def _count_back(before, goals, start, length):
    """Count on the predecessors, a layer at a time, without listing."""
    layer = Counter(goals)
    for _ in range(length):
        counts, layer = layer, Counter()
        for node, count in counts.items():
            for other in before(node):
                layer[other] += count
    return length, layer[start]


def with_networkx(make, *args):
    import networkx as nx

    start, successors, is_goal = make(*args)
    graph, seen, states = nx.DiGraph(), {start}, [start]

    def edges():
        for state in states:
            for after in successors(state):
                if after not in seen:
                    seen.add(after)
                    states.append(after)
                yield state, after

    graph.add_node(start)
    graph.add_edges_from(edges())
    before, depth = nx.predecessor(graph, start, return_seen=True)
    if not (goals := list(filter(is_goal, states))):
        return None, 0
    length = depth[goals[0]]
    return _count_back(before.get, [g for g in goals if depth[g] == length], start, length)


def with_rustworkx(make, *args):
    import rustworkx as rx

    start, successors, is_goal = make(*args)
    states, edges = _explore(start, successors)
    graph = rx.PyDiGraph()
    graph.add_nodes_from(states)
    graph.extend_from_edge_list(edges)
    layers = rx.bfs_layers(graph, [0])
    depth = {node: at for at, layer in enumerate(layers) for node in layer}
    for length, layer in enumerate(layers):
        if goals := [node for node in layer if is_goal(states[node])]:

            def before(node):
                return [n for n in graph.predecessor_indices(node) if depth[n] < depth[node]]

            return _count_back(before, goals, 0, length)
    return None, 0


def with_igraph_listing(make, *args):
    import igraph

    start, successors, is_goal = make(*args)
    states, edges = _explore(start, successors)
    sink = len(states)
    edges += [(node, sink) for node, state in enumerate(states) if is_goal(state)]
    paths = igraph.Graph(sink + 1, edges, directed=True).get_all_shortest_paths(0, sink)
    return (len(paths[0]) - 2, len(paths)) if paths else (None, 0)


def _advance(layer, seen, successors):
    after = {}
    for state, count in layer.items():
        for other in successors(state):
            if other not in seen:
                after[other] = after.get(other, 0) + count
    seen.update(after)
    return after


def plain_from_both_ends(start, goal):
    first, successors, _ = rules.tiles(start, goal)
    layers = [{first: 1}, {rules.tiles(goal, start)[0]: 1}]
    seen, length = [set(layer) for layer in layers], 0
    while not (met := layers[0].keys() & layers[1].keys()):
        side = len(layers[1]) < len(layers[0])
        layers[side], length = _advance(layers[side], seen[side], successors), length + 1
    return length, sum(layers[0][state] * layers[1][state] for state in met)


def plain_count(make, *args):
    start, successors, is_goal = make(*args)
    layer, seen, length = {start: 1}, {start}, 0
    while layer:
        if count := sum(layer[state] for state in filter(is_goal, layer)):
            return length, count
        layer, length = _advance(layer, seen, successors), length + 1
    return None, 0


def plain_maze(file, budget):
    """A counting search that drops a state if its cell was reached sooner with no more used."""
    cells, offsets = rules.flat_maze(file)
    least = [-1 if mark == "0" else budget + 1 for mark in cells]
    start = cells.index("S")
    layer, length = {(start, 0): 1}, 0
    while layer:
        if count := sum(n for (cell, _), n in layer.items() if cells[cell] == "G"):
            return length, count
        for cell, used in layer:
            least[cell] = min(least[cell], used)
        after = {}
        for (cell, used), count in layer.items():
            for offset in offsets:
                there = cell + offset
                spent = used + (cells[there] == "P")
                if spent < least[there]:
                    after[there, spent] = after.get((there, spent), 0) + count
        layer, length = after, length + 1
    return None, 0


def paths_to_csv(side, rows, file):
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_edges_from((n, n + side) for n in range(side * side - side))
    graph.add_edges_from((n, n + 1) for n in range(side * side) if (n + 1) % side)
    with Path(file).open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["number", "length", "moves", "permeability_used"])
        for number, path in enumerate(
            islice(nx.all_shortest_paths(graph, 0, side * side - 1), rows), 1
        ):
            moves = "".join(["E" if b - a == 1 else "S" for a, b in pairwise(path)])
            writer.writerow([number, len(moves), moves, 0])
    return number


def _read_tree(file):
    import networkx as nx

    pairs = (line.split() for line in Path(file).read_text().splitlines())
    return nx.DiGraph((int(boss), int(person)) for person, boss in pairs)


def _remove(tree, person):
    """The top's post stays, vacant."""
    if person in tree and (boss := next(tree.predecessors(person))) != -1:
        tree.add_edges_from([(boss, report) for report in tree.successors(person)])
        tree.remove_node(person)


def company(file, questions, removals, later):
    import networkx as nx

    def total(pairs):
        depth = nx.single_source_shortest_path_length(tree, -1)
        common = dict(nx.tree_all_pairs_lowest_common_ancestor(tree, -1, pairs))
        return sum(max(depth[a] + depth[b] - 2 * depth[common[a, b]] - 1, 0) for a, b in pairs)

    tree = _read_tree(file)
    before = total(questions)
    for person in removals:
        _remove(tree, person)
    return before, total(later)


def scenarios(file):
    import networkx as nx

    rows = Path(file).with_suffix("").read_text().split("\n")[4:]
    free = {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."}
    graph = nx.Graph()
    graph.add_weighted_edges_from(
        ((x, y), (x + dx, y + dy), sqrt(2) if dx and dy else 1)
        for x, y in free
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        if (x + dx, y + dy) in free and (x + dx, y) in free and (x, y + dy) in free
    )
    ends = [list(map(int, row.split()[4:8])) for row in Path(file).read_text().splitlines()[1:]]
    return [round(nx.bidirectional_dijkstra(graph, (x, y), (u, v))[0], 3) for x, y, u, v in ends]


def edge_table(file, start, goal):
    import networkx as nx

    graph = nx.Graph()
    with Path(file).open() as stream:
        rows = islice(csv.reader(stream), 1, None)
        graph.add_weighted_edges_from((a, b, int(cost)) for a, b, cost in rows)
    before, cost = nx.dijkstra_predecessor_and_distance(graph, start)

    def count(node):
        return 1 if node == start else sum(map(count, before[node]))

    return cost[goal], count(goal)


def read_and_encode(file):
    code = str.maketrans({chr(96 + n): str(n) for n in range(1, 27)})
    words = {}
    for word in Path(file).read_text().lower().split():
        if word.isascii() and word.isalpha():
            words.setdefault(word.translate(code), set()).add(word)


def sliding_puzzle(board):
    """Its A* with linear conflicts. Its goal is Korf's turned half round."""
    import slidingpuzzle

    turned = slidingpuzzle.from_iter(4, 4, [-int(tile) % 16 for tile in board.split()[::-1]])
    heuristic = slidingpuzzle.linear_conflict_distance
    return len(slidingpuzzle.search(turned, "a*", heuristic=heuristic).solution)


def nearest_neighbour_tour(file, budget, tank_range):
    """Go to the nearest new place that leaves fuel and time enough; else to the nearest fuel."""
    rows = list(csv.reader(Path(file).with_suffix(".csv").read_text().splitlines()[1:]))
    left = {(float(x), float(y)) for x, y, _ in rows}
    stations = {(float(x), float(y)) for x, y, fuel in rows if fuel == "1"}
    to_fuel = {place: min(dist(place, s) for s in stations) for place in left}
    here, total, driven = (0, 0), 0, 0
    while left:
        there = min(left, key=lambda place: dist(here, place))
        if driven + dist(here, there) + to_fuel[there] > tank_range:
            there = min(stations, key=lambda place: dist(here, place))
        if there == here or total + dist(here, there) + dist(there, (0, 0)) > budget:
            break
        total += dist(here, there)
        driven = 0 if there in stations else driven + dist(here, there)
        left.discard(here := there)
    return len(rows) - len(left), total + dist(here, (0, 0))


def count_on_predecessors(graph, start, goals):
    import networkx as nx

    before, cost = nx.dijkstra_predecessor_and_distance(graph, start)
    counts = {start: 1}
    for node in islice(cost, 1, None):  # nearest first
        counts[node] = sum(counts[other] for other in before[node])
    least = min(cost[goal] for goal in goals if goal in cost)
    return least, sum(counts[goal] for goal in goals if cost.get(goal) == least)


def weighted_networkx(make, *args):
    import networkx as nx

    start, moves, is_goal = make(*args)
    graph, seen, states = nx.DiGraph(), {start}, [start]

    def edges():
        for state in states:
            for _, after, cost in moves(state):
                if after not in seen:
                    seen.add(after)
                    states.append(after)
                yield state, after, cost

    graph.add_weighted_edges_from(edges())
    return count_on_predecessors(graph, start, list(filter(is_goal, states)))


def counting_dijkstra(make, *args):
    start, moves, is_goal = make(*args)
    least, counts, waiting = {start: 0}, {start: 1}, [(0, start)]
    length, total = None, 0
    while waiting:
        cost, state = heappop(waiting)
        if length is not None and cost > length:
            break
        if cost > least[state]:
            continue
        if is_goal(state):
            length, total = cost, total + counts[state]
            continue
        for _, after, step in moves(state):
            known = least.get(after)
            if known is None or cost + step < known:
                least[after], counts[after] = cost + step, counts[state]
                heappush(waiting, (cost + step, after))
            elif cost + step == known:
                counts[after] += counts[state]
    return length, total


def label_setting(file, start, goal, budget):
    """The length of one path. A label is dropped if it cannot reach the goal on the budget."""
    roads = defaultdict(list)
    with Path(file).open() as stream:
        for a, b, minutes, toll in islice(csv.reader(stream), 1, None):
            roads[a].append((b, int(minutes), int(toll)))
            roads[b].append((a, int(minutes), int(toll)))
    owed, waiting = {}, [(0, goal)]
    while waiting:
        toll, node = heappop(waiting)
        if node not in owed:
            owed[node] = toll
            for other, _, more in roads[node]:
                if other not in owed:
                    heappush(waiting, (toll + more, other))
    least_spent, waiting = {}, [(0, 0, start)]
    while waiting:
        minutes, spent, node = heappop(waiting)
        if node == goal:
            return minutes
        if spent < least_spent.get(node, inf):
            least_spent[node] = spent
            for other, more, toll in roads[node]:
                if (
                    spent + toll < least_spent.get(other, inf)
                    and spent + toll + owed[other] <= budget
                ):
                    heappush(waiting, (minutes + more, spent + toll, other))
    return None


def open_cells(file, wall):
    rows = Path(file).read_text().splitlines()
    return len({(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != wall})


class PlainCompany:
    """Each person's manager in a dict. A removed person stays in it, and is passed over."""

    def __init__(self, file):
        lines = Path(file).read_text().splitlines()
        self.managers = {int(a): int(b) for a, b in map(str.split, lines)}
        self.removed = set()

    def chain(self, person):
        while person in self.managers:
            if person not in self.removed:
                yield person
            person = self.managers[person]

    def separation(self, a, b):
        steps = {person: up for up, person in enumerate(self.chain(a))}
        ways = (up + steps[person] for up, person in enumerate(self.chain(b)) if person in steps)
        return max(next(ways) - 1, 0)


def plain_company(file, questions, removals, later):
    staff = PlainCompany(file)
    before = sum(staff.separation(*pair) for pair in questions)
    staff.removed.update(removals)
    kept = [person for person in staff.managers if person not in staff.removed]
    staff.managers = {person: next(islice(staff.chain(person), 1, 2), None) for person in kept}
    return before, sum(staff.separation(*pair) for pair in later)


def plain_single_questions(file, steps):
    staff, total, began = PlainCompany(file), 0, perf_counter()
    for person, a, b in steps:
        staff.removed.add(person)
        total += staff.separation(a, b)
    return Timed(total, perf_counter() - began)
