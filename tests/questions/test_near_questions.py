"""Near trips, catchments, matrices, stops and closures, against networkx."""

import math
import random
import re
from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import answer, run
from tests.samples import CASES, ROOT
from toolkit import suggestions
from toolkit.search import nearby

EXAMPLES = ROOT / "examples"
METRO = EXAMPLES / "metro.csv"
TRIP = METRO, "--from", "Airport", "--to", "Stadium"
# Each is a whole number of steps, so that networkx can be asked in integers.
STEPS = {"whole": 1, "decimal": 0.25, "computed": 1 / 3, "huge": 10**17}


@st.composite
def networks(draw, least_cost=1):
    dice = random.Random(draw(st.integers(0, 2**32)))
    size, step = dice.randint(4, 14), STEPS[draw(st.sampled_from([*STEPS]))]
    graph = nx.gnm_random_graph(size, 2 * size, dice.randrange(2**32), dice.random() < 0.5)
    for *_, edge in graph.edges(data=True):
        edge["steps"] = dice.randint(least_cost, 3)
        edge["km"] = edge["steps"] * step
    return graph, step, dice


def counted(graph, start, goal):
    if not nx.has_path(graph, start, goal):
        return None, 0
    lengths = [nx.path_weight(graph, p, "steps") for p in nx.all_simple_paths(graph, start, goal)]
    return min(lengths), lengths.count(min(lengths))


def in_steps(length, step):
    return None if length is None or length != length else round(float(length) / step)


def always_in_python(patch, share=1):
    patch.setattr(nearby, "SHARE_FOR_A_TRIP", share)
    patch.setattr(nearby, "SHARE_FOR_A_RADIUS", share)


@settings(max_examples=60)
@given(networks(least_cost=0), st.integers(0, 2))
def test_the_search_in_python_answers_as_igraph_does(network, slack):
    graph, step, dice = network
    ends = {"start": 0, "goals": dice.sample([*graph], 2), "weight": "km"}
    found = []
    for share in (0, 1):
        with pytest.MonkeyPatch.context() as patch:
            always_in_python(patch, share)
            paths = toolkit.near_paths(graph, within=slack * step, **ends)
            tables = toolkit.chokepoints(graph, **ends), toolkit.edits(graph, **ends)
            rows = [sorted(map(str, table.to_numpy().tolist())) for table in tables]
            found.append((paths.by_length, [*map(list, paths[:50])], rows))
    assert found[0] == found[1]


def test_a_near_trip_touches_little_of_a_network_or_a_maze():
    network = toolkit.load(nx.grid_2d_graph(150, 150))
    maze = toolkit.load(["S" + "2" * 149, *["2" * 150] * 148, "2" * 149 + "G"], legend="2=cost 2")
    for problem in (network, maze):
        paths = toolkit.shortest_paths(problem, (70, 70), (73, 73))
        assert (paths.count, paths.graph.size) == (20, 85)


@settings(max_examples=80)
@given(networks(least_cost=0), st.integers(1, 3), st.none() | st.integers(0, 4), st.booleans())
def test_distances_from_the_nearest_start(network, count, within, is_in_python):
    graph, step, dice = network
    starts = dice.sample([*graph], count)
    expected = {}
    for node in graph:
        ways = {start: counted(graph, start, node) for start in starts}
        least = min((length for length, _ in ways.values() if length is not None), default=None)
        if least is not None and (within is None or least <= within):
            tied = [start for start in starts if ways[start][0] == least]
            expected[node] = least, sum(ways[start][1] for start in tied), tied[0]
    with pytest.MonkeyPatch.context() as patch:
        always_in_python(patch, int(is_in_python))
        table = toolkit.distances(
            graph, weight="km", starts=starts, within=within and within * step
        )
    nearest = table.get("nearest", [starts[0]] * len(table))
    rows = zip(table["state"], table["length"], table["path_count"], nearest, strict=True)
    assert {node: (in_steps(length, step), *more) for node, length, *more in rows} == expected
    assert table["length"].is_monotonic_increasing


@settings(max_examples=40)
@given(networks(least_cost=0))
def test_a_matrix(network):
    graph, step, dice = network
    lengths = dict(nx.all_pairs_dijkstra_path_length(graph, weight="steps"))
    for starts, goals in ((None, None), (dice.sample([*graph], 2), dice.sample([*graph], 3))):
        table = toolkit.distance_matrix(graph, starts, goals, "km")
        assert ([*table.index], [*table.columns]) == (starts or [*graph], goals or [*graph])
        for start, goal in product(table.index, table.columns):
            assert in_steps(table.loc[start, goal], step) == lengths[start].get(goal)


MAZES = [
    (["S.P..", ".#.#.", "..P.G"], {"budget": 1}),
    (["S.#..", ".....", ".#..G"], {"diagonal": True}),
    (["S.3..", ".#~~.", "....G"], {"legend": "3=cost 3,~=ice"}),
    (["S.a#.", ".#.A.", "...#G"], {"legend": "a=key red,A=door red"}),
    (["S....", ".#.#.", "....G"], {"turn_cost": 2}),
]


@pytest.mark.parametrize(("rows", "options"), MAZES)
def test_mazes_from_several_starts_agree_with_each_trip(rows, options):
    maze, starts = toolkit.load(rows, **options), [(3, 1), (1, 2)]
    table = toolkit.distances(maze, starts=starts, within=4)
    matrix = toolkit.distance_matrix(maze, starts)
    assert 2 < len(table) < 14
    for row in table.itertuples():
        trips = [
            toolkit.shortest_paths(rows, at, (row.row, row.column), **options) for at in starts
        ]
        tied = [trip for trip in trips if trip and trip.length == pytest.approx(row.length)]
        assert row.length == pytest.approx(min(trip.length for trip in trips if trip))
        assert row.path_count == sum(trip.count for trip in tied)
        assert row.nearest == starts[trips.index(tied[0])]
        if (row.row, row.column) in matrix:
            assert matrix[(row.row, row.column)].min() == pytest.approx(row.length)


def test_the_commands(tmp_path):
    starts = "--from", "Airport", "--from", "Stadium"
    assert run("distances", METRO, *starts, "--within", 7, "--csv", "-").out.split() == [
        "state,length,path_count,nearest",
        "Airport,0,1,Airport",
        "Stadium,0,1,Stadium",
        "Museum,6,1,Stadium",
        "Park,7,1,Stadium",
    ]
    assert run("distances", *TRIP, "--to", "Park", "--matrix", "--json").json == [
        {"from": "Airport", "Stadium": 17, "Park": 10}
    ]
    assert run("distances", "klotski", "--matrix").is_refusal("a map or a network")
    assert run("draw", METRO, *starts, "-o", tmp_path / "a.svg").is_refusal("--distances")
    for arguments, words in (
        ([METRO, *starts], "nearest to Stadium"),
        ([EXAMPLES / "my-maze.txt", "--within", 10], "up to 10"),
        ([EXAMPLES / "my-maze.txt", "--from", "2,2", "--from", "6,10"], "nearest to 6,10"),
    ):
        for name in ("a.svg", "a.html"):
            assert run("draw", *arguments, "--distances", "-o", tmp_path / name).status == 0
            assert words in (tmp_path / name).read_text("utf-8")


def test_distances_on_a_chart_and_on_rules_with_no_end(write):
    chart = write("chart.csv", "id,manager\na,\nb,a\nc,b\nd,c\n")
    table = toolkit.distances(chart, starts=["a", "d"], within=1)
    assert table["nearest"].tolist() == ["a", "d", "a", "d"]
    assert toolkit.distance_matrix(chart, avoid=["c"]).loc["a"].tolist()[:2] == [0, 1]
    endless = toolkit.explore(0, lambda n: [("up", n + 1), ("down", n - 1)])
    assert sorted(toolkit.distances(endless, within=2)["state"]) == [-2, -1, 0, 1, 2]
    assert toolkit.shortest_paths(endless, goal=1, via=[3], avoid=[-1]).length == 5


@settings(max_examples=60)
@given(networks())
def test_stops_and_closures_against_networkx(network):
    graph, step, dice = network
    closed, (one, other) = dice.choice([*graph][2:]), dice.choice([*graph.edges])
    stops = dice.choices([*graph], k=dice.randint(0, 2))
    left = nx.restricted_view(graph, [], [*graph.edges(closed), (one, other), (other, one)])
    left = nx.restricted_view(left, [], [(node, closed) for node in graph])
    legs = [counted(left, *leg) for leg in pairwise([0, *stops, 1])]
    count = math.prod(paths for _, paths in legs)
    detours = {"via": stops, "avoid": [closed], "avoid_links": [(one, other)]}
    for problem in (graph, toolkit.load(graph, weight="km")):
        weight = {"weight": "km"} if problem is graph else {}
        paths = toolkit.shortest_paths(problem, source=0, target=1, **weight, **detours)
        assert paths.count == count
        assert in_steps(paths.length, step) == (sum(each for each, _ in legs) if count else None)
        for path in paths[:5]:
            assert nx.is_path(left, path.states) and {*stops} <= {*path.states}


@settings(max_examples=25)
@given(networks())
def test_edits_with_a_stop_are_its_closures(network):
    graph, _, dice = network
    trip = {"start": 0, "goal": 1, "weight": "km", "via": [dice.choice([*graph])]}
    table = toolkit.edits(graph, **trip)
    listed = {frozenset(row[1:3]): row[4] for row in table.to_numpy().tolist()}
    before = toolkit.shortest_paths(graph, **trip)
    for link in graph.edges:
        after = toolkit.shortest_paths(graph, avoid_links=[link], **trip)
        is_same = after.count == before.count and after.length == pytest.approx(before.length)
        assert listed.get(frozenset(link)) == (None if is_same else after.count)


@pytest.mark.parametrize(("rows", "options"), MAZES)
def test_a_maze_with_a_stop_answers_as_its_rules_do(rows, options):
    maze = toolkit.load(rows, via=[(3, 1), (1, 2)], avoid=[(1, 5)], **options)
    plain = toolkit.explore(maze.start, maze.moves, maze.is_goal)
    paths, expected = toolkit.shortest_paths(maze), toolkit.shortest_paths(plain)
    assert paths.count and [p.moves for p in paths] == [p.moves for p in expected]
    cells = [maze.place_cells(state)[1:] for state in paths[0].replayed_states()]
    assert (1, 2) in cells[cells.index((3, 1)) :] and (1, 5) not in cells


PROBLEMS = {
    "network": ([*TRIP], "Museum", "Docks"),
    "tolled": ([*TRIP, "--spend", "fare", "--budget", 9], "Museum", "Docks"),
    "maze": ([EXAMPLES / "my-maze.txt"], "6,2", "2,10"),
    "permeable": ([EXAMPLES / "courtyards.txt", "-k", 1], "8,2", "2,3"),
    "rules": ([EXAMPLES / "lava/levels/2.txt", "--rules", EXAMPLES / "lava/game.py"], "4,1", "1,3"),
    "tiles": (["8-puzzle", "--from", "1.2/453"], ".12/453", "152/4.3"),
}


@pytest.mark.parametrize("option", ["--via", "--avoid"])
@pytest.mark.parametrize("name", PROBLEMS)
def test_every_question_takes_them(name, option, tmp_path):
    problem, stop, closed = PROBLEMS[name]
    place = stop if option == "--via" else closed
    solved = run("solve", *problem, option, place, "--json").json
    assert solved[option[2:]] == place and solved["solvable"]
    for command in (
        ["solve", "--steps", "--distinct"],
        ["paths", "--within", 2, "--limit", 3, "--steps"],
        ["paths", "--best", 3],
        ["chokepoints"],
        ["distances", "--within", 20],
        ["edits"],
        ["stuck"],
        ["mechanics"],
        ["hints"],
        ["growth"],
        ["graph-stats"],
        ["compare", "--cap", 100],
        ["export", "-o", tmp_path / "a.graphml"],
        ["draw", "-o", tmp_path / "a.png"],
        ["draw", "-o", tmp_path / "a.html"],
        *[["tradeoff"]] * (name in ("tolled", "maze", "permeable")),
    ):
        outcome = run(command[0], *problem, *command[1:], option, place)
        assert outcome.status < 2, (command, outcome.err)
    assert run("check", problem[0], solved["moves"], *problem[1:], option, place).status == 0


def test_the_metro_s_cases():
    for option in (["--via", "Museum"], ["--avoid", "Market"], ["--avoid-link", "Park > Stadium"]):
        row = run("solve", *TRIP, *option, "--json").json
        assert (row["length"], row["path_count"]) == (19, "1")


def test_a_second_failure_and_its_picture(write, tmp_path):
    network, demand = EXAMPLES / "backbone.csv", ["--pairs", EXAMPLES / "demand.csv"]
    rows = [row for row in network.read_text().split() if not row.startswith("Leeds,York")]
    without = write("without.csv", "\n".join(rows))
    for command in ("edits", "traffic", "solve", "chokepoints"):
        closed = run(command, network, *demand, "--avoid-link", "York > Leeds", "--csv", "-")
        assert sorted(closed.out.split()) == sorted(
            run(command, without, *demand, "--csv", "-").out.split()
        )
    run("draw", network, *demand, "--avoid-link", "York > Leeds", "-o", tmp_path / "a.svg")
    assert "total cost 14,950" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_wall_between_two_cells():
    assert answer(toolkit.load(["S.", ".G"], avoid_links=[((1, 1), (1, 2))])) == (2, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([*TRIP, "--via", "Musem"], ["--via", "Did you mean 'Museum'"]),
        ([*TRIP, "--avoid", "Moon"], ["--avoid", "no such node"]),
        ([*TRIP, "--avoid-link", "Airport > Stadium"], ["no link joins", "--avoid-link"]),
        ([*TRIP, "--avoid-link", "Airport"], ["two places"]),
        ([*TRIP, "--budget", 3], ["--budget does not apply"]),
        ([METRO, "--pairs", EXAMPLES / "demand.csv", "--via", "Park"], ["one trip"]),
        ([EXAMPLES / "my-maze.txt", "--avoid", "2,2"], ["the start"]),
        ([EXAMPLES / "my-maze.txt", "--via", "1,1"], ["inside a wall"]),
        (["8-puzzle", "--from", "1.2/453", "--via", "x"], ["no such place"]),
    ],
)
def test_refusals(arguments, words):
    assert run("solve", *arguments).is_refusal(*words)


def test_three_questions_that_ran_away():
    tolled = toolkit.load(
        CASES / "networks/budget-400.csv", weight="minutes", spend="toll", budget=200
    )
    table = toolkit.distances(tolled, "n0")
    for row in table.iloc[::40].itertuples():
        paths = toolkit.shortest_paths(tolled, "n0", row.state)
        assert (float(paths.length), paths.count) == (row.length, row.path_count)
    assert len(table) > 100
    free = CASES / "networks" / "zero-cost-3000.csv"
    assert run("chokepoints", free, "--all-pairs").is_refusal("zero cost", "--pairs")
    grid = nx.grid_2d_graph(30, 30)
    nx.set_edge_attributes(grid, 0, "km")
    path = toolkit.one_path(grid, (0, 0), (29, 29), "km")
    assert path.length == 0 and nx.is_simple_path(grid, path.states) and path[-1] == (29, 29)


@settings(max_examples=60)
@given(networks(least_cost=0))
def test_one_path_is_the_first(network):
    first = next(iter(toolkit.shortest_paths(network[0], 0, 1, "km")), None)
    assert toolkit.one_path(network[0], 0, 1, "km") == first


def test_a_guess_gets_the_call_that_the_manual_lists():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    for each in suggestions.EQUIVALENTS:
        assert f"| `{each.theirs}` | `{each.ours}` |" in manual
        with pytest.raises(AttributeError, match=re.escape(each.ours)):
            getattr(toolkit, each.names[-1])


def test_other_first_calls():
    for name, words in (("pagerank", "networkx.pagerank"), ("solve", "shortest_paths(")):
        with pytest.raises(AttributeError, match=re.escape(words)):
            getattr(toolkit, name)
    graph = nx.Graph([("a", "b", {"km": 1}), ("b", "c", {"km": 2})])
    assert repr(toolkit.shortest_paths(graph, source="a", target="c")).endswith("weight='km')")
    assert toolkit.solve_pairs(graph, [("a", "c"), ("a", "x")])["states"].tolist() == [
        ["a", "b", "c"],
        None,
    ]
    graph["b"]["c"]["km"] = np.nan
    with pytest.raises(toolkit.InputError, match="from b to c"):
        toolkit.load(graph, weight="km")


def test_an_edit_that_cuts_off_a_stop_of_own_rules_leaves_no_path():
    rows = ["######", "#S..G#", "##.###", "##.###", "######"]
    own = toolkit.edits(rows, rules=EXAMPLES / "lava/game.py", via=[(3, 2)])
    built_in = toolkit.edits(rows, via=[(4, 3)])
    fatal = [
        sorted(t[t["path_count"] == 0][["row", "column"]].values.tolist()) for t in (own, built_in)
    ]
    assert fatal[0] == fatal[1] and len(fatal[0]) == 4


def test_what_is_closed_stays_closed():
    network, proposed = EXAMPLES / "backbone.csv", EXAMPLES / "proposed.csv"
    assert toolkit.edits(network, "Leeds", "Hull", add=proposed)["length"].notna().any()
    table = toolkit.edits(network, "Leeds", "Hull", add=proposed, avoid=["Hull"])
    assert table["length"].isna().all()
    loads = toolkit.edits(network, pairs=EXAMPLES / "demand.csv", add=proposed, avoid=["Hull"])
    assert "Hull" not in {*loads["source"], *loads["target"]}
    table = toolkit.edits(["S....", ".###.", "....G"], avoid=[(1, 3)])
    assert [1, 3] not in table[["row", "column"]].to_numpy().tolist()
    with pytest.raises(toolkit.InputError, match="the start cannot be closed"):
        toolkit.shortest_paths(toolkit.explore(0, lambda n: [("a", n + 1)], goal=2), avoid=[0])


def test_a_stop_that_no_budget_reaches():
    rows = ["SPcG", "####", ".###"]
    table = toolkit.tradeoff(rows, legend="c=coin", via=[(3, 1)], max_states=1000)
    assert table["path_count"].tolist() == [0]


def test_a_manifest_s_stops_and_closures(write):
    rows = f"{METRO},Airport,Stadium,Docks; Museum,,22\n{METRO},Airport,Stadium,,Market,19\n"
    manifest = write("trips.csv", f"problem,from,to,via,avoid,length\n{rows}")
    assert [row["passed"] for row in run("solve", "--manifest", manifest, "--json").json] == [
        True
    ] * 2


def test_hints_tell_the_legs_apart():
    assert toolkit.hints(METRO, "Airport", "Stadium", via=["Museum"])["state"].is_unique
