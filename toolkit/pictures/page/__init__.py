"""One HTML file that loads nothing: a JSON payload, and a small script for each panel."""

from contextlib import suppress

from toolkit.analysis.budgets import budgeted
from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import TooLargeError
from toolkit.model import Facts
from toolkit.model.looks import Board, Spot
from toolkit.pictures.page.cells import cells_payload
from toolkit.pictures.page.chart import chart_payload
from toolkit.pictures.page.game import game_payload, is_playable
from toolkit.pictures.page.links import links_payload
from toolkit.pictures.page.shapes import Shapes, bars, table
from toolkit.pictures.page.stages import BoardStage, MapStage, NetworkMapStage, NetworkStage, Stage
from toolkit.pictures.page.walks import walks_payload
from toolkit.pictures.rendering.templating import render
from toolkit.pictures.subject import Subject
from toolkit.questions.graph_stats import GraphStats
from toolkit.questions.tradeoff import budget_preview, has_budget
from toolkit.wording import readable

MOST_BYTES = 9_500_000
TOO_LARGE = "Its graph is too large for it to be played on this page."


def render_page(subject: Subject) -> str:
    page = _rendered(subject, with_game=True)
    return page if len(page) < MOST_BYTES or subject.team else _rendered(subject, with_game=False)


def _rendered(subject: Subject, with_game: bool) -> str:
    shapes = Shapes()
    if subject.team:
        payload, scripts = chart_payload(subject, shapes), ["chart"]
    else:
        payload = _problem_payload(subject, shapes, with_game)
        scripts = ["stands", "cells", "links", "player", "game"]
    payload |= {"shapes": shapes.table}
    return render(
        "page.html",
        title=subject.title,
        is_chart=bool(subject.team),
        payload=payload,
        scripts=scripts,
    )


def _problem_payload(subject: Subject, shapes: Shapes, with_game: bool) -> Facts:
    problem, paths, look = subject.problem, subject.paths, subject.look
    is_counted = paths is None or paths.is_counted
    stats = GraphStats.of(problem) if is_counted else None
    figures: dict[str, str] = {}
    tables = []
    if paths and paths.length is not None:
        figures = {
            "shortest length": readable(paths.length),
            f"{paths.noun}s": readable(paths.count) if is_counted else "not counted",
        }
    if paths and not isinstance(paths, ShortestPaths):
        tables.append(
            table("Paths by length", ("length", "paths"), list(paths.by_length.items())[:200])
        )
    if has_budget(problem) and problem.has_ends and stats:
        tables.append(_budgets(subject, stats))
    if stats:
        whole = "states" if stats.graph == "whole" else "states searched"
        figures |= {
            whole: readable(stats.states),
            "moves between them": readable(stats.edges),
        }
        tables += bars(
            "States by distance from the start", ("moves", "states"), stats.by_distance, 0
        )
    if subject.network_map and (loads := subject.network_map.loads):
        figures = {"total cost": readable(loads.total_cost), "stranded": readable(loads.stranded)}
    notices = [paths.problem.why_unsolvable()] if paths is not None and not paths else []
    stage = Stage(subject, shapes)
    try:
        by_look: dict[type, type[Stage]] = {Spot: MapStage, Board: BoardStage}
        make = NetworkMapStage if subject.network_map else by_look.get(type(look), NetworkStage)
        stage = make(subject, shapes)
    except TooLargeError as error:
        notices.append(f"There is no picture: {error}")
    walks = walks_payload(subject, stage) if paths else None
    cells = cells_payload(subject) if isinstance(stage, MapStage) else None
    is_game = problem.has_ends and not subject.is_network
    game = (
        game_payload(problem, stage)
        if is_game and with_game and is_playable(problem, stage, stats)
        else None
    )
    return {
        "game": game,
        "gameRules": ", ".join(f"{name}: {value}" for name, value in subject.assumptions.items()),
        "gameNote": TOO_LARGE if is_game and not game else "",
        "figures": list((figures | subject.assumptions).items()),
        "notices": notices,
        "stage": stage.payload(),
        "walks": walks,
        "cells": cells,
        "links": links_payload(stage.map, paths) if isinstance(stage, NetworkMapStage) else None,
        "tables": tables,
    }


def _budgets(subject: Subject, stats: GraphStats) -> Facts:
    """Return the table of budgets, with the page's own among the rows wherever the preview
    stops."""
    preview, is_whole = budget_preview(subject.problem)
    name, rows = budgeted(subject.problem).budget_name, {row[0]: tuple(row) for row in preview.rows}
    own = None
    with suppress(KeyError):
        own = subject.problem.assumptions()[name]
        rows[own] = own, stats.length, stats.path_count
    found = table(
        "What each budget buys",
        (name, "length", "shortest paths"),
        [rows[at] for at in sorted(rows)],
    )
    note = "" if is_whole else "Larger budgets change it further: toolkit tradeoff has them all."
    return found | {
        "id": "budgets",
        "own": None if own is None else sorted(rows).index(own),
        "note": note,
    }
