"""One HTML file that loads nothing: a JSON payload, and a small script for each panel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from toolkit import progress
from toolkit.analysis.budgets import require_budgeted
from toolkit.analysis.near_shortest import NearPaths
from toolkit.analysis.without_counting import known_paths
from toolkit.errors import InputError, TooLargeError, error_in_user_rules
from toolkit.model import Facts
from toolkit.model.capabilities import may_spend
from toolkit.model.looks import Board, Spot
from toolkit.notes import note
from toolkit.pictures.page.cells import cells_payload
from toolkit.pictures.page.chart import chart_payload
from toolkit.pictures.page.embedded_graph import GameSearch
from toolkit.pictures.page.game import game_payload, room_in_page, shares_of_page
from toolkit.pictures.page.links import link_edits_payload, links_payload
from toolkit.pictures.page.paths import paths_payload
from toolkit.pictures.page.shapes import ShapeTable, bar_chart_payload, table_payload
from toolkit.pictures.page.stages import BoardStage, MapStage, NetworkMapStage, NetworkStage, Stage
from toolkit.pictures.rendering.templating import render
from toolkit.pictures.subject import Subject
from toolkit.questions.graph_stats import GraphStatsReport
from toolkit.questions.tradeoff import budget_preview, has_budget
from toolkit.wording import listed, readable

MOST_BYTES, MOST_TRIES, MOST_LENGTHS = 9_500_000, 3, 200
STAGES: dict[type, type[Stage]] = {Spot: MapStage, Board: BoardStage}
GAME_SCRIPTS = ["boards", "snapshots", "records", "play", "taps", "game"]


def render_page(subject: Subject) -> str:
    """Return the page of one problem or chart, as HTML."""
    if subject.team:
        shapes = ShapeTable()
        payload = chart_payload(subject, shapes) | {"shapes": shapes.table}
        return _rendered(subject.title, [payload], ["tables", "chart"], is_chart=True)
    scripts = ["tables", *GAME_SCRIPTS, "lists", "cells", "nodes", "links", "player", "mode"]
    game = GameSearch(subject.problem)
    return _page_that_fits(
        subject.title, [subject], lambda share: [_problem_payload(subject, game, share)], scripts
    )


def render_pack(title: str, subjects: Sequence[Subject]) -> str:
    """Return a page on which some levels are played, and which shows none of their answers."""
    games = [GameSearch(subject.problem) for subject in subjects]

    def payloads_in(total: float) -> list[Facts]:
        for done, (subject, game) in enumerate(zip(subjects, games, strict=True)):
            progress.report("Searching levels", done, len(subjects))
            with naming_level(subject.title):
                game.search(room_in_page(game.problem, total / len(games)))
        payloads: list[Facts] = []
        for subject, game, share in zip(subjects, games, shares_of_page(games, total), strict=True):
            progress.report("Preparing levels", len(payloads), len(subjects))
            with naming_level(subject.title):
                payloads.append(_level_payload(subject, game, share))
        return payloads

    return _page_that_fits(title, subjects, payloads_in, [*GAME_SCRIPTS, "pack"])


@contextmanager
def naming_level(name: str) -> Iterator[None]:
    """Name a pack's level in any error that the user's rules raise about it."""
    try:
        yield
    except Exception as error:
        mistake = error if isinstance(error, InputError) else error_in_user_rules(error)
        if mistake is None or name.partition(", ")[0] in str(mistake):
            raise
        raise InputError(f"{name}: {mistake}") from None


def _page_that_fits(
    title: str,
    subjects: Sequence[Subject],
    payloads_in: Callable[[float], list[Facts]],
    scripts: list[str],
) -> str:
    """Return a page, with less of its games for as long as that helps it to fit. `payloads_in`
    takes the share of the usual room that the games may have."""
    share = 1.0
    for _ in range(MOST_TRIES):
        payloads = payloads_in(share)
        page = _rendered(title, payloads, scripts)
        if len(page) < MOST_BYTES or not payloads[0]["game"]:
            break
        share *= 0.8 * min(0.8, MOST_BYTES / len(page))
    _note_partial_games(subjects, [payload["game"] for payload in payloads])
    if any(subject.problem.lacks_look for subject in subjects):
        note("the rules have no `look`, so the page shows names and no board. Give them one.")
    return page


def _rendered(title: str, payloads: list[Facts], scripts: list[str], is_chart: bool = False) -> str:
    """Fill the page's template with the data of each level, and the scripts that it needs."""
    levels = [payload["level"] for payload in payloads if "level" in payload]
    return render(
        "page.html",
        title=title,
        is_chart=is_chart,
        payloads=payloads,
        levels=levels,
        scripts=scripts,
    )


def _note_partial_games(subjects: Sequence[Subject], games: list[Facts | None]) -> None:
    """Tell the user which games did not fit the page whole."""
    cut = [
        f"{subject.title} ({game['size']:,} states)"
        for subject, game in zip(subjects, games, strict=True)
        if game and game["outside"] is not None
    ]
    if cut:
        note(
            "the game has too many states for a page, so it holds only those nearest to the "
            f"start and to the best solutions: {listed(cut, 4)}. "
            "A tester who leaves them is asked to undo."
        )


def _level_payload(subject: Subject, search: GameSearch, share: float) -> Facts:
    """Return what a pack's page needs of one level, which has none of its answers."""
    shapes = ShapeTable()
    stage = STAGES.get(type(subject.look), Stage)(subject, shapes)
    game = game_payload(search, stage, share)
    best = known_paths(subject.problem).length
    return {
        "game": game,
        "gameRules": _rules_in_words(subject),
        "level": {
            "id": game["id"],
            "name": subject.title,
            "best": None if best is None else readable(best),
        },
        "stage": stage.payload(),
        "shapes": shapes.table,
    }


def _problem_payload(subject: Subject, search: GameSearch, share: float) -> Facts:
    """Return all that one problem's page shows. Its game gets this `share` of the usual room."""
    problem, paths = subject.problem, subject.paths
    shapes = ShapeTable()
    notices = [paths.problem.why_unsolvable()] if paths is not None and not paths else []
    stage = Stage(subject, shapes)
    try:
        make = STAGES.get(type(subject.look), NetworkStage)
        stage = (NetworkMapStage if subject.network_map else make)(subject, shapes)
    except TooLargeError as error:
        notices.append(f"There is no picture: {error}")
    figures, tables = _figures_and_tables(subject)
    is_game = problem.has_ends and not subject.is_network
    # The stage comes after all that asks it for snapshots, and the shapes after all that draws.
    return {
        "walks": paths_payload(subject, stage) if paths else None,
        "cells": cells_payload(subject) if isinstance(stage, MapStage) else None,
        "game": game_payload(search, stage, share) if is_game else None,
        "gameRules": _rules_in_words(subject),
        "moveWord": "link" if subject.is_network else "move",
        "figures": list((figures | subject.assumptions).items()),
        "notices": notices,
        "links": links_payload(stage.map, paths) if isinstance(stage, NetworkMapStage) else None,
        "linkEdits": link_edits_payload(subject) if isinstance(stage, NetworkStage) else None,
        "tables": tables,
        "stage": stage.payload(),
        "shapes": shapes.table,
    }


def _rules_in_words(subject: Subject) -> str:
    return ", ".join(f"{name}: {value}" for name, value in subject.assumptions.items())


def _figures_and_tables(subject: Subject) -> tuple[dict[str, str], list[Facts]]:
    """Return the figures at the top of a page, and the tables at its foot."""
    problem, paths = subject.problem, subject.paths
    figures: dict[str, str] = {}
    tables = []
    if paths and paths.length is not None:
        figures["shortest length"] = readable(paths.length)
        figures[f"{paths.noun}s"] = readable(paths.count) if paths.is_counted else "not counted"
    if isinstance(paths, NearPaths):
        by_length = list(paths.by_length.items())[:MOST_LENGTHS]
        tables.append(table_payload("Paths by length", ("length", "paths"), by_length))
    if paths is not None and not paths.is_counted:
        return figures, tables
    stats = problem.cached("stats", None, lambda: GraphStatsReport.of(problem, is_incidental=True))
    if has_budget(problem) and problem.has_ends:
        tables.append(_budget_table(subject, stats))
    if subject.is_network:
        figures |= {
            name: readable(stats.kind_facts[name])
            for name in ("nodes", "links")
            if name in stats.kind_facts
        }
        title = "Nodes by links from the start"
        columns = ("links", "nodes")
    else:
        figures["states" if stats.graph == "whole" else "states searched"] = readable(stats.states)
        figures["moves between them"] = readable(stats.edges)
        title = "States by distance from the start"
        columns = ("moves", "states")
    if not (subject.is_network and may_spend(problem)):  # whose states are more than nodes
        tables += bar_chart_payload(title, columns, stats.by_distance, 0)
    if subject.network_map and (loads := subject.network_map.loads):
        totals = {"trips": loads.volume, "total cost": loads.total_cost, "stranded": loads.stranded}
        figures |= {name: readable(total) for name, total in totals.items()}
    return figures, tables


def _budget_table(subject: Subject, stats: GraphStatsReport) -> Facts:
    """Return the table of budgets, with the page's own among the rows wherever the preview
    stops."""
    preview, is_whole = budget_preview(subject.problem)
    name, rows = (
        require_budgeted(subject.problem).budget_name,
        {row[0]: tuple(row) for row in preview.rows},
    )
    if (own := subject.problem.assumptions().get(name)) is not None:
        rows[own] = own, stats.length, stats.path_count
    found = table_payload(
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
