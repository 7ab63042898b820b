"""Budgets on graphs."""

from decimal import Decimal

import pytest
from hypothesis import given, settings

import toolkit
from tests import brute
from tests.conftest import public, run, solved
from tests.samples import CASES

TOLLS = [CASES / "graphs" / "tolls.csv", "--from", "s", "--to", "t"]
LINES = "from,to,line,minutes,step\na,b,Red,2,x\na,b,Blue,2,y\nb,c,blue,1.5,z\n"


def front(*arguments):
    rows = run("tradeoff", *arguments, "--json").json
    return [(row["budget"], row["length"], int(row["path_count"])) for row in rows]


@settings(max_examples=200)
@given(brute.roads().filter(lambda roads: roads.spend))
def test_the_tradeoff_is_each_budget_tried_by_brute_force(roads):
    expected = []
    for budget in (Decimal(halves) / 2 for halves in range(21)):
        found = brute.paths(roads.but(budget=budget), 0)
        row = (
            (float(found[0].length), len(found), " > ".join(found[0].moves))
            if found
            else (None, 0, None)
        )
        if not expected or (
            row[:2] != expected[-1][1:3] and (roads.budget is None or budget <= roads.budget)
        ):
            expected.append((budget, *row))
    table = toolkit.tradeoff(roads.load()).astype(object)
    assert list(table.where(table.notna(), None).itertuples(index=False, name=None)) == expected
    assert toolkit.compare(roads.load())["agrees"].all()


def test_tolls():
    assert front(*TOLLS, "--spend", "toll") == [(0, 9, 1), (2, 4, 1), (4, 4, 3), (6, 2, 1)]
    for option in ("-k", "--budget"):
        assert solved(TOLLS[0], "s", "t", "--spend", "toll", option, 4.5) == "4: 3"
    assert solved(TOLLS[0], "s", "t", "--spend", "toll") == "2: 1"


def test_public_london_by_changes_of_line():
    route = [public("graphs/london.connections.csv"), "--from", 1, "--to", 247]
    assert front(*route, "--spend-changes", "line") == [
        *[(0, None, 0), (1, 41, 1), (3, 40, 3), (4, 38, 5), (5, 38, 24)],
        *[(6, 37, 8), (7, 37, 36), (8, 37, 72), (9, 37, 92), (10, 37, 96)],
    ]
    assert "at least 1" in run("solve", *route, "--spend-changes", "line", "-k", 0).out


def test_steps_show_each_edge_s_columns_and_the_running_cost(write):
    route = [
        "solve",
        write("lines.csv", LINES),
        "--from",
        "a",
        "--to",
        "c",
        "--steps",
        "--csv",
        "-",
    ]
    assert run(*route).out.split() == [
        "number,step,move,state,line,minutes,edge_step,running_cost",
        *["1,1,b,b,Red", "/", "Blue,2,x", "/", "y,2"],
        "1,2,c,c,blue,1.5,z,3.5",
    ]
    assert run(*route, "--spend-changes", "line", "-k", 0).out.splitlines()[1:] == [
        "1,1,b (Blue),b by Blue,Blue,2,y,2,0",
        "1,2,c,c by Blue,blue,1.5,z,3.5,0",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--spend", "tol"], ["--spend tol", "no column", "'toll'"]),
        (["--spend-changes", "line"], ["--spend-changes line", "no column"]),
        (["--spend", "toll", "--spend-changes", "toll"], ["one budget"]),
        (["--spend", "toll", "-k", -1], ["-k is -1"]),
        (["--weight", "time", "-k", 2], ["--spend"]),
    ],
)
def test_what_cannot_be_asked(options, words):
    assert run("solve", *TOLLS, *options).is_refusal(*words)


def test_a_cluster_at_no_cost_that_is_entered_from_two_sides():
    edges = ["da11", "dc00", "cf11", "fa00", "ae01", "ef00", "ab00"]
    rows = [(one, other, int(time), int(toll), "x") for one, other, time, toll in edges]
    paths = toolkit.shortest_paths(brute.Roads(rows, False, "toll", 4, "d", "b").load())
    assert [*map(str, paths)] == ["a > b", "c > f > a > b", "c > f > e > a > b"]
