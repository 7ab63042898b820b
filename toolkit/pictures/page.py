"""One self-contained HTML page: figures, picture, player and tables."""

from itertools import islice
from math import inf

import numpy as np

from toolkit.errors import TooLargeError
from toolkit.model import Facts
from toolkit.model.abilities import has_budget
from toolkit.model.looks import Board, Member
from toolkit.pictures import boards, networks
from toolkit.pictures.markup import render
from toolkit.pictures.scene import Picture, Scene
from toolkit.pictures.sketches import binned
from toolkit.pictures.subject import Subject
from toolkit.reports.budgets import budget_preview
from toolkit.reports.stats import describe
from toolkit.wording import readable

MOST_SOLUTIONS = 12
MOST_STEPS, MOST_BOARDS = 20_000, 400  # over all the listed solutions
MOST_MEMBERS_DRAWN = 120
HEADLINES = {
    "length": "shortest length",
    "path_count": "shortest paths",
    "states": "states",
    "edges": "edges",
}


def render_page(subject: Subject) -> str:
    problem = subject.problem
    stats = describe(problem)
    picture, no_picture = None, ""
    try:
        picture = subject.picture(MOST_MEMBERS_DRAWN)
    except TooLargeError as error:
        no_picture = f"There is no picture: {error}"
    solutions, scenes = _solutions(subject, picture)
    budgets, all_budgets, budget_name = [], True, ""
    if has_budget(problem):
        table, all_budgets = budget_preview(problem)
        budget_name = table.columns[0]
        budgets = [["none" if n is None else readable(n) for n in row] for row in table.rows]
    labels = HEADLINES | {
        "states": "states" if stats["graph"] == "whole" else "states in the corridor"
    }
    return render(
        "page.html",
        name=subject.title,
        figures=[
            (readable(stats[key]), label) for key, label in labels.items() if stats[key] is not None
        ],
        assumptions=subject.assumptions,
        reason=stats.get("reason"),
        picture=picture,
        no_picture=no_picture,
        boards=scenes,
        bars=binned(stats["by_distance"], 60),
        budgets=budgets,
        budget_name=budget_name,
        all_budgets=all_budgets,
        data={"solutions": solutions, "tree": _tree(subject)},
    )


def _solutions(subject: Subject, picture: Picture | None) -> tuple[list[Facts], list[Scene]]:
    """Each listed solution's steps, and the boards that they show by number."""
    problem, paths = subject.problem, subject.paths
    if not paths:
        return [], []
    has_boards = isinstance(subject.look, Board)
    room = (MOST_BOARDS if has_boards else MOST_STEPS) // (len(paths[0].moves) + 1)
    numbers: dict[str, int] = {}
    scenes: list[Scene] = []
    solutions = []
    for path in islice(paths, max(1, min(MOST_SOLUTIONS, room))):
        states = path.states
        solution: Facts = {"moves": path.moves, "states": list(map(problem.state_name, states))}
        if has_boards:
            for name, state in zip(solution["states"], states, strict=True):
                if numbers.setdefault(name, len(numbers)) == len(scenes):
                    scenes.append(boards.board_scene(problem, state))
            solution["boards"] = [numbers[name] for name in solution["states"]]
        elif picture and picture.locate:
            solution["points"] = list(map(picture.locate, states))
        solutions.append(solution)
    return solutions, scenes


def _tree(subject: Subject) -> Facts | None:
    """Only the members within the cut: the others' names must not travel with the page."""
    if not isinstance(subject.look, Member):
        return None
    members, parents = networks.cut(subject.look, subject.layers != inf, subject.route)
    return {
        "names": [subject.look.names[member] for member in members.tolist()],
        "parents": parents.tolist(),
        "route": np.searchsorted(members, subject.route).tolist(),
    }
