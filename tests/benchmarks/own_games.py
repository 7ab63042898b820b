"""The questions that a designer asks of their own rules."""

from functools import partial as call

import toolkit
from tests import samples
from tests.benchmarks.measure import measure
from tests.benchmarks.report import race, within

RULES = samples.ROOT / "examples" / "lava" / "game.py"
VAULT = samples.CASES / "rules" / "levels" / "vault.txt"
LARGE = "##########\n#S...#.k.#\n#.$..~...#\n#..$.#.#D#\n#.$..~.#G#\n##########\n"


def ask(question, file):
    return len(getattr(toolkit, question)(file, rules=RULES))


def hints(file):
    table = toolkit.hints(file, rules=RULES)
    return len(table), int(table["remaining"].sum()), sum(map(len, table["next"]))


def hints_by_networkx(file):
    import networkx as nx

    graph = toolkit.to_networkx(file, rules=RULES)
    goals = [state for state, is_goal in graph.nodes(data="is_goal") if is_goal]
    graph.remove_edges_from(list(graph.out_edges(goals)))
    start = next(state for state, is_start in graph.nodes(data="is_start") if is_start)
    in_play = {start} | nx.descendants(graph, start)
    left = nx.multi_source_dijkstra_path_length(graph.reverse(copy=False), goals)
    best = {
        state: [
            move["move"] for to, move in graph[state].items() if left.get(to) == left[state] - 1
        ]
        for state in in_play & left.keys()
    }
    return len(in_play), sum(map(left.get, best)), sum(map(len, best.values()))


def ten_levels(seed):
    order = {"length": "12..30", "count": 10, "unique": True, "seed": seed}
    return len(toolkit.generate_like(VAULT, rules=RULES, **order))


def own_games(bench):
    file = bench.write("lava.txt", LARGE)
    stuck, mechanics = (measure(call(ask, name, file)) for name in ("stuck", "mechanics"))
    within("`mechanics` of a level with three crates", mechanics, "`stuck`", stuck, 2)
    rival = "`to_networkx` and a search backwards", call(hints_by_networkx, file), 1
    race("Its `hints`", call(hints, file), rival)
    slowest = max(
        (measure(call(ten_levels, seed), runs=1) for seed in range(3)), key=lambda run: run.seconds
    )
    within(
        "Ten unique levels of 12 to 30 moves, the slowest of three seeds",
        slowest,
        bench.YARDSTICK,
        bench.yardstick,
        30,
    )
