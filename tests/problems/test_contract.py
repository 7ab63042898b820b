"""Every kind, held to the same promises."""

import csv
from collections import Counter
from functools import cache
from itertools import islice
from math import sqrt

import networkx as nx
import pytest

import toolkit
from tests.conftest import load_text
from tests.samples import CASES
from toolkit.analysis.near_shortest import NearPaths
from toolkit.analysis.unrolling import unrolled
from toolkit.model import Problem
from toolkit.questions.stuck import StuckReport
from toolkit.reading.kinds import kind_names


def blocks(start, goal, metric):
    return load_text(f'kind = "blocks"\nstart = "{start}"\ngoal = "{goal}"\nmetric = "{metric}"')


WAREHOUSE = "######\n#@   #\n# $$ #\n#  ..#\n#    #\n######\n"
PRICED = {"a": (1, 0.5), "b": (1, 5), "c": (2, 1), "d": (3, 1.5), "e": (5, 2.5)}
PROBLEMS = {
    "maze": lambda: toolkit.load(CASES / "mazes" / "sample.txt", permeability=2),
    "diagonal": lambda: load_text("S..P.\n.#...\n...PG\n", diagonal=True, permeability=1),
    "micromouse": lambda: load_text(
        "o---o---o---o\n|       | G |\no   o   o   o\n| S         |\no---o---o---o", diagonal=True
    ),
    "map": lambda: load_text(
        "type octile\nheight 3\nwidth 4\nmap\nWWS.\nWW..\n.T.G", start="1,1", goal="3,4"
    ),
    "castle": lambda: toolkit.load(CASES / "levels" / "castle.toml"),
    "swamp": lambda: load_text("S~G\n...", legend="~=cost 2.5"),
    "sokoban": lambda: load_text(WAREHOUSE),
    "pushes": lambda: load_text(WAREHOUSE, metric="push"),
    "tiles": lambda: toolkit.load("8-puzzle", start="45./123"),
    "steps": lambda: blocks("AAB./A.C./#...", "..../..AA/..A.", "step"),
    "slides": lambda: blocks("AAB./A.C./#...", "..../..AA/..A.", "slide"),
    "travels": lambda: blocks(".AB./AAC./#...", "..../...A/..AA", "piece"),
    "wide blocks": lambda: blocks(
        "AB" + "#" * 31 + "/.." + "#" * 31, "." * 33 + "/.A" + "." * 31, "step"
    ),
    "rush-hour": lambda: toolkit.load(
        "rush-hour", start="..B.../..B..x/AAB..D/.....D/.EE.CC/......"
    ),
    "ring": lambda: toolkit.load(CASES / "spaces" / "one-way-ring.toml"),
    "wide permutations": lambda: toolkit.permutation_puzzle(
        "a" * 35 + "b" + "a" * 34, {"turn": [*range(1, 70), 0], "swap": "(1 60)"}, inverses=True
    ),
    "reversible rules": lambda: toolkit.explore(
        0,
        lambda n: [("+", (n + 1) % 9), ("-", (n - 1) % 9), ("x", -n % 9)],
        goal=4,
        reversible=True,
    ),
    "vectorized rules": lambda: toolkit.explore(
        0,
        lambda n: [("+", (n + 1) % 9), ("x", n * 2 % 9)],
        goals=[7, 8],
        moves_back=lambda n: [("+", (n + 8) % 9), ("x", n * 5 % 9)],
        vectorized=True,
    ),
    "graph": lambda: toolkit.load(CASES / "graphs" / "zero-link.csv", start="s", goal="t"),
    "costed graph": lambda: toolkit.load(CASES / "graphs" / "decimal-tie.csv", start="s", goal="t"),
    "tolls": lambda: toolkit.load(
        CASES / "graphs" / "tolls.csv", start="s", goal="t", spend="toll", budget=4, weight="none"
    ),
    "changes": lambda: toolkit.load(
        CASES / "graphs" / "tolls.csv",
        start="s",
        goal="t",
        spend_changes="toll",
        budget=1,
        weight="none",
    ),
    "org": lambda: toolkit.load(CASES / "orgs" / "small.csv", start="a", goal="c"),
    "decode": lambda: toolkit.load(CASES / "puzzles" / "message.toml"),
    "crossword": lambda: toolkit.load(CASES / "puzzles" / "ring.toml"),
    "costed rules": lambda: toolkit.explore(
        0,
        lambda n: [(move, (n + step) % 9, cost) for move, (step, cost) in PRICED.items()],
        lambda n: n == 7,
        place=lambda n: n % 3,
        look=lambda n: ["." * n + "o" + "." * (8 - n)],
    ),
    "rules": lambda: toolkit.explore(
        0, lambda n: [("a", (n + 1) % 7), ("b", (n + 1) % 7), ("c", n * 3 % 7)], lambda n: n == 5
    ),
}


@pytest.fixture(params=PROBLEMS)
def problem(request):
    return PROBLEMS[request.param]()


def test_every_kind_is_here():
    assert {make().kind for make in PROBLEMS.values()} == {*kind_names(), "rules"}


def costs_in(name):
    rows = list(csv.reader((CASES / "graphs" / name).read_text().splitlines()))[1:]
    costs = {frozenset(ends): float(cost) for *ends, cost in rows}
    return lambda state, label: costs[frozenset((state, label))]


def diagonal(_, label):
    return sqrt(len(label))


def entering(name, text, price):
    problem, rows = cache(PROBLEMS[name]), text.split()

    def cost(state, label):
        _, row, column = problem().successors(state)[label].cell
        return price if rows[row][column] == "~" else 1

    return cost


# What each move should cost, worked out apart from the kind. Elsewhere it is 1.
COSTS = {
    **dict.fromkeys(("diagonal", "micromouse", "map"), diagonal),
    "castle": entering("castle", (CASES / "levels" / "castle.toml").read_text().split('"""')[1], 3),
    "swamp": entering("swamp", "S~G ...", 2.5),
    "costed rules": lambda _, label: PRICED[label][1],
    "graph": costs_in("zero-link.csv"),
    "costed graph": costs_in("decimal-tie.csv"),
}


def plain_graph(problem, cost):
    """By the rules alone, with none of toolkit's builders."""
    graph, states = nx.MultiDiGraph(), [problem.start]
    graph.add_node(problem.start)
    for state in states:
        for label, after, *_ in problem.moves(state):
            states += [] if after in graph else [after]
            graph.add_edge(state, after, label, weight=cost(state, label))
    return graph


def edges(graph):
    costs = [1] * len(graph.tails) if graph.costs is None else graph.costs.tolist()
    rows = zip(graph.tails.tolist(), graph.heads.tolist(), graph.moves.tolist(), costs, strict=True)
    return Counter(
        (graph.state(tail), graph.state(head), graph.labels[move], float(graph.unit.length(cost)))
        for tail, head, move, cost in rows
    )


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_builders_follow_the_plain_rules_and_their_costs(name):
    problem = PROBLEMS[name]()
    plain = plain_graph(problem, COSTS.get(name, lambda *_: 1))
    expected = Counter(plain.edges(keys=True, data="weight"))
    whole, corridor = problem.whole_graph(), problem.corridor()
    assert edges(whole) == expected
    assert edges(Problem.whole_graph(problem)) == expected  # from the costs that `moves` gives
    assert edges(corridor) <= expected
    assert whole.state(whole.start) == corridor.state(corridor.start) == problem.start
    goals = set(filter(problem.is_goal, plain))
    assert {*map(whole.state, whole.goals.tolist())} == goals
    distances = nx.single_source_dijkstra_path_length(plain, problem.start)
    least = min(distances[goal] for goal in goals)
    assert float(toolkit.shortest_paths(problem).length) == pytest.approx(least)


def test_the_corridor_holds_every_shortest_path(problem):
    paths = toolkit.shortest_paths(problem)
    listed = list(paths)
    assert listed == list(toolkit.ShortestPaths(problem, problem.whole_graph()))
    assert [path.moves for path in listed] == sorted({path.moves for path in listed})
    assert listed == [paths[index] for index in range(paths.count)] != []


def test_networkx_agrees(problem):
    assert toolkit.compare(problem)["agrees"].tolist() == [True, True]


def test_each_listed_path_checks_as_optimal(problem):
    for path in islice(toolkit.shortest_paths(problem), 10):
        assert toolkit.check(problem, str(path)).optimal
        assert path.replayed_states()[-1] == path.end
        assert not toolkit.check(problem, path.moves[:-1]).optimal


def test_chokepoints_count_the_listed_paths(problem):
    paths = toolkit.shortest_paths(problem)
    visits = [{*map(problem.place, path.replayed_states())} for path in paths]
    expected = {place: sum(place in each for each in visits) for place in set().union(*visits)}
    assert {problem.place(state): count for state, count in paths.through_places} == expected


def test_the_reports_agree_with_each_other(problem):
    row = toolkit.graph_stats(problem).iloc[0]
    graph = toolkit.to_networkx(problem)
    assert row["states"] == sum(row["by_distance"]) == len(graph)
    assert row["edges"] == graph.number_of_edges()
    assert row["path_count"] == len(toolkit.paths_table(problem))


@pytest.mark.parametrize(
    ("ending", "opening"),
    [("svg", b"<svg"), ("png", b"\x89PNG"), ("gif", b"GIF8"), ("html", b"<!doctype")],
)
def test_it_can_be_drawn(problem, tmp_path, ending, opening):
    toolkit.draw(problem, tmp_path / f"picture.{ending}")
    assert (tmp_path / f"picture.{ending}").read_bytes().startswith(opening)


def test_the_state_limit_holds(problem):
    problem.max_states = 2
    with pytest.raises(toolkit.TooLargeError, match="max_states"):
        toolkit.shortest_paths(problem)


def test_stuck_states_are_those_that_play_reaches_and_that_reach_no_goal(problem):
    plain = plain_graph(problem, lambda *_: 1)
    goals = set(filter(problem.is_goal, plain))
    plain.remove_edges_from(list(plain.out_edges(goals, keys=True)))
    depths = nx.single_source_shortest_path_length(plain, problem.start)
    lost = depths.keys() - goals.union(*(nx.ancestors(plain, goal) for goal in goals))
    row = toolkit.stuck(problem).iloc[0]
    assert (row["can_get_stuck"], row["stuck_states"]) == (bool(lost), len(lost))
    if lost:
        way = StuckReport.of(problem).path_to_stuck
        assert way.replayed_states()[-1] in lost
        assert len(way.moves) == min(map(depths.get, lost))


def test_the_graph_within_a_slack_holds_all_the_near_paths(problem):
    whole = problem.whole_graph()
    expected = NearPaths(problem, whole, unrolled(whole, whole.unit.cost(2), 10**6))
    found = toolkit.near_paths(problem, within=2)
    assert (found.by_length, found[:50]) == (expected.by_length, expected[:50])
    assert list(toolkit.near_paths(problem, best=min(7, found.count))) == found[:7]


def test_growth_counts_the_states_by_their_moves(problem):
    depths = nx.single_source_shortest_path_length(
        plain_graph(problem, lambda *_: 1), problem.start
    )
    table = toolkit.growth(problem)
    assert dict(table.to_numpy().tolist()) == Counter(depths.values())
    farthest = {state for state in depths if depths[state] == table.attrs["farthest"]}
    examples = table.attrs["farthest_examples"]
    assert len(examples) == min(5, len(farthest))
    # A state's name may depend on the way to it, as where Sokoban is counted by pushes.
    graph = problem.whole_graph()
    entered = [move[1] for state in depths for move in problem.moves(state)]
    entered += map(graph.state, range(graph.size))
    names = [problem.state_cell(state) for state in entered if state in farthest]
    assert all(example in names for example in examples)
