"""Every view of every kind of question draws, or is refused with a remedy that works."""

import re
from itertools import product

import pandas as pd
import pytest

import toolkit
from tests.samples import ROOT

EXAMPLES = ROOT / "examples"
METRO = EXAMPLES / "metro.csv"
ROUTE = {"start": "Airport", "goal": "Stadium"}
STOPS = ["Airport", "Docks", "Market", "Museum", "Park", "Stadium"]
MOUSE = "o---o---o\n|     G |\no   o   o\n| S     |\no---o---o\n"
PROBLEMS = {
    "maze": lambda: toolkit.loads("S.P\n..G", budget=1),
    "maze with no solution": lambda: toolkit.loads("S#G"),
    "maze with a mechanic": lambda: toolkit.loads(
        "S_.\n..G", legend="_=ice", spend="ice", budget=1
    ),
    "micromouse": lambda: toolkit.loads(MOUSE),
    "tiles": lambda: toolkit.loads('kind = "tiles"\nstart = "12/.3"\ngoal = "12/3."'),
    "sokoban": lambda: toolkit.loads("######\n#@ $.#\n######", spend="push", budget=2),
    "rules": lambda: toolkit.explore(1, lambda n: [("+", min(n + 1, 4))], (4).__eq__),
    "chart": lambda: toolkit.load(EXAMPLES / "company.csv", start=112, goal=121),
    "route": lambda: toolkit.load(METRO, **ROUTE),
    "fares": lambda: toolkit.load(METRO, **ROUTE, spend="fare", budget=4),
    "unlimited fares": lambda: toolkit.load(METRO, **ROUTE, spend="fare"),
    "changes": lambda: toolkit.load(METRO, **ROUTE, spend_changes="line", budget=1),
    "network": lambda: toolkit.load(METRO),
    "network with fares": lambda: toolkit.load(METRO, spend="fare"),
}
QUESTIONS = [
    {},
    {"within": 2},
    {"best": 2},
    {"edits": True},
    {"edits": True, "best": 2},
]
EXTRAS = [
    {},
    {"positions": pd.DataFrame({"node": STOPS, "x": range(6), "y": [0, 2, 1] * 2})},
    {"pairs": [("Airport", "Park", 5)]},
]
VIEWS = [None, "start", "boards", "map", "paths"]
# What is wrong with the problem itself is mended where it is loaded.
OF_THE_PROBLEM = "needs a start and a goal|no solution to animate|Leave out `(start|budget)=`"


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("ending", ["svg", "html", "gif"])
def test_each_view_draws_or_has_a_remedy(tmp_path, name, ending):
    problem, file, drawn = PROBLEMS[name](), tmp_path / f"a.{ending}", []
    for question, extra, view in product(QUESTIONS, EXTRAS, VIEWS):
        options = question | extra | ({"view": view} if view else {})
        while [*options, options.get("view")] not in drawn:
            try:
                toolkit.draw(problem, file, **options)
                drawn.append([*options, options.get("view")])
            except toolkit.InputError as refusal:
                if re.search(OF_THE_PROBLEM, str(refusal)):
                    break
                remedy = re.findall(r"`(\w+)=", str(refusal).partition("Leave out")[2])
                assert options.keys() & remedy, refusal
                options = {key: value for key, value in options.items() if key not in remedy}
    assert file.exists() or ending == "gif"


def test_a_map_under_a_budget_shows_the_route_that_the_budget_allows():
    svg = toolkit.draw(METRO, **ROUTE, spend="fare", budget=4, view="map").svg
    assert "Airport &gt; Docks &gt; Park &gt; Stadium" in svg
