"""Every packed search against the plain one, and against networkx, on random rules."""

import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, run
from tests.samples import CASES
from toolkit.search.packed import sorted_sets

SPREAD = 0x9E3779B97F4A7C15  # so that states use all 64 bits
LABELS = "abcd"


def word(node):
    return node * SPREAD % 2**64


@st.composite
def games(draw, are_reversible=None):
    """A graph whose edges are keyed by their labels, with a start at 0, and some goals."""
    dice = random.Random(draw(st.integers(0, 2**32)))
    is_reversible = dice.random() < 0.5 if are_reversible is None else are_reversible
    size = dice.choice([3, 8, 20, 60])
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(map(word, range(size)))
    for _ in range(int(size * dice.choice([0.8, 1.5, 2.5]))):
        ends = [*map(word, dice.sample(range(size), 2))]
        ways = [ends, ends[::-1]] if is_reversible and not graph.has_edge(*ends) else [ends]
        if all(graph.out_degree(tail) < len(LABELS) for tail, _ in ways):
            for tail, head in ways:
                graph.add_edge(tail, head, LABELS[graph.out_degree(tail)])
    return graph, dice.sample([*graph], dice.choice([1, 1, 2, 3])), is_reversible


def plain_moves(graph):
    return lambda state: [(label, head) for _, head, label in graph.out_edges(state, keys=True)]


def in_arrays(moves):
    def of_all(states):
        each = [moves(state) for state in states.tolist()]
        for slot in range(max(map(len, each))):
            for label in LABELS:
                after = [
                    own[slot][1] if own[slot:] and own[slot][0] == label else state
                    for state, own in zip(states.tolist(), each, strict=True)
                ]
                yield label, np.array(after, np.uint64)

    return of_all


def fast_forms(graph, goals, is_reversible):
    moves, back = plain_moves(graph), plain_moves(graph.reverse())
    yield toolkit.explore(0, moves, goals=goals, moves_back=back)
    arrays = {"moves": in_arrays(moves), "vectorized": True}
    yield toolkit.explore(0, goals=goals, moves_back=in_arrays(back), **arrays)
    listed = np.array(goals, np.uint64)
    yield toolkit.explore(0, is_goal=lambda states: np.isin(states, listed), **arrays)
    if is_reversible:
        yield toolkit.explore(0, moves, goals=goals, reversible=True)
        yield toolkit.explore(0, goals=goals, reversible=True, **arrays)


@settings(max_examples=120)
@given(games(), st.integers(0, 3))
def test_every_search_gives_the_paths_of_the_plain_one(game, slack):
    graph, goals, _ = game
    plain = toolkit.explore(0, plain_moves(graph), goals.__contains__)
    expected = toolkit.near_paths(plain, within=slack)
    depths = nx.single_source_shortest_path_length(graph, 0)
    assert expected.length == min((depths[goal] for goal in goals if goal in depths), default=None)
    for problem in fast_forms(*game):
        found = toolkit.near_paths(problem, within=slack)
        assert found.by_length == expected.by_length
        assert [(p.moves, p.end) for p in found[:30]] == [(p.moves, p.end) for p in expected[:30]]
        assert dict(toolkit.growth(problem).to_numpy().tolist()) == Counter(depths.values())


@settings(max_examples=25)
@given(games())
def test_every_question_answers_as_for_plain_rules(game):
    graph, goals, _ = game
    plain = toolkit.explore(0, plain_moves(graph), goals.__contains__)

    def answers(problem):
        tables = [
            ask(problem).drop(columns=["reversible", "moves_back"], errors="ignore")
            for ask in (toolkit.chokepoints, toolkit.edits, toolkit.hints, toolkit.distances)
        ]
        rows = [sorted(table.astype(str).fillna("").to_numpy().tolist()) for table in tables]
        other_ends = toolkit.shortest_paths(problem, goals[0], word(1))
        stuck = toolkit.stuck(problem)["stuck_states"].tolist()
        return rows, stuck, other_ends.by_length, toolkit.graph_stats(problem)["edges"].tolist()

    expected = answers(plain)
    assert all(answers(problem) == expected for problem in fast_forms(*game))


@settings(max_examples=150)
@given(games(are_reversible=False), st.booleans(), st.integers(0, 1))
def test_a_one_way_move_between_states_that_were_asked_about_is_refused(game, vectorized, slack):
    graph, goals, _ = game
    graph.add_edges_from(
        (head, tail, LABELS[graph.out_degree(head)])
        for tail, head in [*graph.edges()][2:]
        if graph.out_degree(head) < len(LABELS) and not graph.has_edge(head, tail)
    )
    asked = set()

    def moves(state):
        asked.add(state)
        return plain_moves(graph)(state)

    own = {"moves": in_arrays(moves) if vectorized else moves, "vectorized": vectorized}
    problem = toolkit.explore(0, goals=goals, reversible=True, **own)
    reached = graph.subgraph({0, *nx.descendants(graph, 0)})
    for ask in (toolkit.growth, toolkit.graph_stats, lambda p: toolkit.near_paths(p, within=slack)):
        asked.clear()
        try:
            found = ask(problem)
        except toolkit.InputError as error:
            assert "reversible=True is not so" in str(error)
            assert any(
                not graph.has_edge(head, tail) for tail, head in graph.subgraph(asked).edges()
            )
            continue
        if isinstance(found, toolkit.Paths):
            assert all(problem.is_goal(path.states[-1]) for path in found[:5])
        else:
            assert all(graph.has_edge(head, tail) for tail, head in reached.edges())


def ring(state):
    return [("on", (state + 1) % 50), ("back", (state - 1) % 50)]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"moves": lambda n: ring(n)[:1], "reversible": True}, "'on' leads from 0 to 1, and no"),
        ({"moves": lambda n: ring(n) * (n != 9), "reversible": True}, "leads from 8 to 9, and no"),
        (
            {"moves": ring, "moves_back": lambda n: ring(n)[1:]},
            r"but moves_back\(\d+\) does not give",
        ),
        ({"moves": lambda n: ring(n)[:1], "moves_back": ring}, "but no move leads from there"),
        ({"moves": ring, "moves_back": lambda n: [n]}, r"Yield \(label, earlier_state\)"),
        ({"moves": lambda n: [(*m, 1 + (n == 3)) for m in ring(n)], "reversible": True}, "costs 2"),
        ({"moves": lambda n: [("a", [n] if n else 1)], "reversible": True}, "not hashable"),
        ({"moves": lambda n: ring(n) if n < 3 else None, "reversible": True}, "gave None"),
        ({"moves": ring, "reversible": True, "moves_back": ring}, "Give one"),
        ({"moves": ring, "is_goal": bool}, "Give explore one of them"),
    ],
)
def test_mistakes_in_plain_rules(rules, words):
    with pytest.raises(toolkit.InputError, match=words):
        toolkit.shortest_paths(toolkit.explore(0, goal=9, **rules))


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"moves": lambda n: [("a", n.astype(int) + 1)]}, "an array of int64 for the move 'a'"),
        ({"moves": lambda n: [("a", np.append(n, n))]}, r"shape \(2,\) from 1 state"),
        ({"moves": lambda n: [("a", 3)]}, "the type int"),
        ({"moves": lambda n: [("a", n + 1, 2)]}, "with no cost"),
        ({"moves": lambda n: None}, "NoneType"),
        ({"moves": lambda n: [("a", n + 1), ("a", n + 2)]}, "the label 'a' to two moves from 0"),
        ({"is_goal": lambda n: n}, "is_goal gave an array of uint64"),
        ({"is_goal": lambda n: False}, "is_goal gave a value"),
        ({"start": -1}, "from 0 to 2"),
        ({"start": (0, 0)}, "give an integer"),
    ],
)
def test_mistakes_in_arrays(rules, words):
    usual = {"start": 0, "moves": lambda n: [("a", n + 1)], "is_goal": lambda n: n == 5}
    with pytest.raises(toolkit.InputError, match=words):
        toolkit.shortest_paths(toolkit.explore(**usual | rules, vectorized=True))


def test_rules_that_look_at_the_whole_array():
    def with_if(n):
        return [("add", n + 1), ("double", 2 * n)] if n < 20 else []

    def with_all(n):
        return [("add", n + 1), ("double", 2 * n)] if (n < 20).all() else []

    for moves in (with_if, with_all):
        with pytest.raises(ValueError, match=r"np\.where"):
            toolkit.shortest_paths(toolkit.explore(1, moves, goal=19, vectorized=True))


def test_an_answer_can_disprove_the_promise():
    heads = {0: [1, 4, 5, 6], 1: [0, 2], 2: [1, 3], 3: [2, 9], 9: [3], 4: [0, 7], 7: [4, 9]}
    moves = {tail: [(f"to{head}", head) for head in heads.get(tail, [0])] for tail in range(10)}
    problem = toolkit.explore(0, moves.get, goal=9, reversible=True)
    with pytest.raises(toolkit.InputError, match="reversible=True is wrong"):
        toolkit.check(problem, "to4 to7 to9")


def test_goals_of_the_wrong_form():
    with pytest.raises(toolkit.InputError, match="as is_goal"):
        toolkit.explore(0, ring, goal=lambda n: n == 7)
    with pytest.raises(toolkit.InputError, match="one state"):
        toolkit.explore((0, 0), ring, goals=(2, 1))


def test_the_rules_cannot_change_a_frontier_in_place(write):
    rules = "import toolkit\ndef moves(n):\n    n += 1\n    yield 'a', n\n"
    rules += "def problem():\n    return toolkit.explore(0, moves, goal=3, vectorized=True)\n"
    assert run("solve", "--rules", write("a.py", rules)).is_refusal("line 3", "read-only")


def test_a_search_from_one_end_names_the_faster_ways():
    endless = toolkit.explore(0, lambda n: [("a", 2 * n + 1), ("b", 2 * n + 2)], goal=-1)
    with pytest.raises(toolkit.TooLargeError) as refusal:
        toolkit.shortest_paths(endless, max_states=1000)
    for words in ("goal=STATE", "reversible=True if every move", "moves_back", "vectorized=True"):
        assert words in str(refusal.value)


def test_rules_with_no_goal_serve_the_questions_that_need_none(tmp_path):
    problem = toolkit.explore(3, ring)
    assert toolkit.growth(problem).attrs["farthest_examples"] == ["28"]
    assert toolkit.distances(problem)["length"].max() == 25
    assert toolkit.graph_stats(problem)["states"].tolist() == [50]
    assert toolkit.export(problem, tmp_path / "a.csv") == (50, 100)
    assert toolkit.shortest_paths(problem, goal=5).length == 2
    with pytest.raises(toolkit.InputError, match="these rules have no goal"):
        toolkit.shortest_paths(problem)


def test_lights_out():
    row = run("solve", "--rules", CASES / "spaces" / "lights_out.py", "--json").json
    assert (row["length"], row["path_count"]) == (15, "5230697472000")
    assert row["reversible"] == "moves taken as reversible"


def test_hanoi_with_nine_discs():
    def moves(pegs):
        for source in "ABCD":
            disc = pegs.find(source)
            for target in "ABCD" if disc >= 0 else "":
                if target not in pegs[: disc + 1]:
                    yield source + target, pegs[:disc] + target + pegs[disc + 1 :]

    tower = toolkit.explore("A" * 9, moves, goal="D" * 9, reversible=True, max_states=100_000)
    assert answer(tower) == (41, 11426)


@given(
    st.lists(st.lists(st.integers(0, 300), max_size=60), max_size=12), st.sets(st.integers(0, 300))
)
def test_large_sets_are_merged_in_ranges_on_threads(found, known):
    with pytest.MonkeyPatch.context() as patch:
        for name, size in (("BATCH", 20), ("MOST_UNMERGED", 50), ("STATES_PER_RANGE", 7)):
            patch.setattr(sorted_sets, name, size)
        arrays = (np.array(each, np.uint64) for each in found)
        new = sorted_sets.new_states(arrays, [np.array(sorted(known), np.uint64)], lambda _: None)
    assert new.tolist() == sorted(set().union(*found) - known)


@given(st.sets(st.integers(0, 2**64 - 1), min_size=1), st.lists(st.integers(0, 2**64 - 1)))
def test_membership(words, others):
    are_members = sorted_sets.membership(np.array([*words], np.uint64))
    wanted = [*others, *words, 0, 2**64 - 1]
    assert are_members(np.array(wanted, np.uint64)).tolist() == [each in words for each in wanted]


@pytest.mark.parametrize("in_rows", [False, True])
def test_growth_forgets_all_but_two_frontiers(in_rows):
    problem = toolkit.explore(0, ring, reversible=True, max_states=2)
    if in_rows:
        turn = {"turn": [*range(1, 70), 0]}
        problem = toolkit.permutation_puzzle("b" + "a" * 69, turn, inverses=True)
    counts = toolkit.growth(problem, max_states=2 - in_rows)["states"].tolist()
    assert counts == [1, *[2] * (34 if in_rows else 24), 1]


@pytest.mark.parametrize("vectorized", [False, True])
def test_growth_refuses_what_it_cannot_hold_or_finish(vectorized):
    tree = toolkit.explore(0, lambda n: [("a", 2 * n + 1), ("b", 2 * n + 2)], vectorized=vectorized)
    with pytest.raises(toolkit.TooLargeError, match="more than 3,000 states at once"):
        toolkit.growth(tree, max_states=100)
    steps = {"moves": lambda n: [("a", n + 1), ("b", n - 1)], "vectorized": vectorized}
    with pytest.raises(toolkit.TooLargeError, match="there are still more"):
        toolkit.growth(toolkit.explore(2**40, reversible=True, **steps), max_states=1)
    if not vectorized:
        with pytest.raises(toolkit.TooLargeError, match="there are still more"):
            toolkit.growth(toolkit.explore(0, **steps), max_states=100)
