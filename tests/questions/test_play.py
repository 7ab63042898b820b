"""Mechanics, hints and budgets for mechanics, against every path tried by brute force."""

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import run
from tests.samples import CASES, ROOT

GOAL = 6
arcs = st.lists(
    st.tuples(
        st.integers(0, GOAL),
        st.integers(0, GOAL),
        st.integers(0, 3),
        st.sampled_from([{}, {}, {"a": 1}, {"b": 2}, {"a": 1, "b": 1}]),
    ),
    max_size=18,
)


def game(arcs):
    """The problem, and the graph of its play."""
    graph = nx.MultiDiGraph()
    graph.add_nodes_from([0, GOAL])
    for label, (tail, head, cost, uses) in enumerate(arcs):
        if tail != GOAL:
            graph.add_edge(tail, head, f"m{label:02}", weight=cost, uses=uses)

    def moves(at):
        return [
            (label, to, *each.values()) for _, to, label, each in graph.edges(at, True, keys=True)
        ]

    return toolkit.explore(0, moves, GOAL.__eq__), graph.subgraph({0} | nx.descendants(graph, 0))


def every_path(graph, name):
    """The length of each, and how much of a mechanic it uses."""
    paths = nx.all_simple_edge_paths(graph, 0, GOAL) if GOAL in graph else []
    moves = ([graph.edges[edge] for edge in path] for path in paths)
    return [
        (sum(m["weight"] for m in path), sum(m["uses"].get(name, 0) for m in path))
        for path in moves
    ]


def shortest(paths):
    least = min((length for length, _ in paths), default=None)
    return least, sum(length == least for length, _ in paths)


def rows(table):
    return [*table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)]


@given(arcs)
def test_mechanics_are_those_of_all_the_paths(arcs):
    problem, graph = game(arcs)
    expected = []
    for name in sorted({name for *_, uses in graph.edges(data="uses") for name in uses}):
        paths = every_path(graph, name)
        used = [amount for length, amount in paths if length == shortest(paths)[0]]
        without = shortest([path for path in paths if not path[1]])
        expected.append(
            (name, min(used), max(used), *without, not without[1]) if paths else (name, *[None] * 5)
        )
    assert rows(toolkit.mechanics(problem)) == expected


@given(arcs)
def test_a_budget_for_a_mechanic(arcs):
    problem, graph = game([*arcs, (0, 1, 9, {"b": 1})])
    paths, expected = every_path(graph, "b"), {}
    for budget in range(14):
        found = shortest([path for path in paths if path[1] <= budget])
        expected.setdefault(found, budget)
        if budget < 3:
            ours = toolkit.shortest_paths(problem, spend="b", budget=budget)
            assert (ours.length, ours.count) == found
    table = rows(toolkit.tradeoff(problem, spend="b"))
    assert [row[:3] for row in table] == [(budget, *found) for found, budget in expected.items()]


@given(arcs, st.randoms())
def test_hints_are_those_of_a_search_backwards_and_always_arrive(arcs, dice):
    problem, graph = game(arcs)
    remaining = nx.shortest_path_length(graph, None, GOAL, "weight") if GOAL in graph else {}
    hints = {int(state): hint for state, *hint in rows(toolkit.hints(problem))}
    assert {at: left for at, (left, _) in hints.items()} == {at: remaining.get(at) for at in graph}
    followed = nx.DiGraph()
    for at, (left, best) in hints.items():
        moves = {label: (to, cost) for _, to, label, cost in graph.edges(at, "weight", keys=True)}
        tight = {
            label for label, (to, cost) in moves.items() if cost + remaining.get(to, 99) == left
        }
        assert {label for label in tight if moves[label][1]} <= set(best) <= tight
        assert bool(best) == (left is not None and at != GOAL)
        followed.add_edges_from((at, moves[label][0]) for label in best)
    assert nx.is_directed_acyclic_graph(followed)
    at, walk = 0, []
    while len(walk) < 5 and (moves := list(graph.edges(at, keys=True))):
        _, at, label = dice.choice(moves)
        walk.append(label)
        verdict = toolkit.check(problem, walk, hint=True)
        assert [verdict.remaining, verdict.next] == hints[at]


def test_built_in_tiles_are_mechanics():
    slide = toolkit.mechanics(["S___.G", "......"], legend={"_": "ice"})
    assert rows(slide) == [("ice", 1, 1, 7, 2, False)]
    dungeon = toolkit.mechanics(ROOT / "examples" / "dungeon.toml").set_index("mechanic")
    assert dungeon.loc[["door red", "key red", "ice"], "needed"].all()
    assert dungeon.loc["portal blue", ["least", "needed"]].tolist() == [1, False]
    steps = CASES / "mazes" / "budget-steps.txt"
    assert rows(toolkit.mechanics(steps, budget=1)) == [("permeable", 1, 1, 10, 1, False)]
    assert toolkit.mechanics(steps).empty
    front = run("tradeoff", steps, "--spend", "permeable", "--json").json
    assert [row["length"] for row in front] == [10, 8, 4]
    assert (
        toolkit.shortest_paths(["S___.G", "......"], legend="_=ice", spend="ice", budget=0).length
        == 7
    )


def test_sokoban_s_pushes_and_a_hint_on_a_board_too_large_for_its_whole_graph():
    level = toolkit.loads("######\n#@$ .#\n#    #\n######")
    assert rows(toolkit.mechanics(level)) == [("push", 2, 2, None, 0, True)]
    assert toolkit.shortest_paths(level, spend="push", budget=1).reason.endswith("at least 2.")
    board = toolkit.load("15-puzzle", start="1 2 3 4/5 6 7 8/9 10 11 12/13 . 14 15")
    verdict = toolkit.check(board, "DD", hint=True)
    assert (verdict.remaining, verdict.next) == (4, ["U"])
