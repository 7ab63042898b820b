"""Exact shortest-path answers for mazes, puzzles, graphs and org charts.

>>> import toolkit
>>> paths = toolkit.shortest_paths(toolkit.load("euler244"))
>>> paths.length, paths.count
(32, 1)
"""

from typing import TYPE_CHECKING

from toolkit import display


def _as_html(shown: display.Displayed) -> str:
    from toolkit.pictures.notebook import as_html

    return as_html(shown)


display.Displayed._as_html = _as_html

# Each name is imported on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "Company": "org.company",
    "Gallery": "contests.prints.gallery",
    "InputError": "errors",
    "Path": "model",
    "Problem": "model",
    "ShortestPaths": "analysis.paths",
    "TooLargeError": "errors",
    "ToolkitError": "errors",
    "check": "analysis.answers",
    "chokepoints": "reports.solutions",
    "compare": "reports.comparison",
    "compress": "contests.views.compressing",
    "count_within": "reports.solutions",
    "decompress": "contests.views.decompressing",
    "draw": "pictures.drawing",
    "edits": "reports.edits",
    "explore": "problems.rules",
    "export": "reports.exchange",
    "graph_stats": "reports.stats",
    "load": "problems.loading",
    "loads": "problems.loading",
    "make_unique": "reports.edits",
    "near_paths": "analysis.near",
    "one_path": "analysis.uncounted",
    "org_check": "org.questions",
    "org_diff": "org.questions",
    "org_scenarios": "org.questions",
    "org_stats": "org.questions",
    "org_what_if": "org.questions",
    "pair_chokepoints": "reports.pairs",
    "paths_table": "reports.solutions",
    "plan_tour": "contests.tour.planner",
    "scenarios": "problems.maze.formats.scenarios",
    "shortest_paths": "analysis.paths",
    "solve_maze": "contests.maze",
    "solve_pairs": "reports.pairs",
    "spy_match": "contests.spy.questions",
    "spy_move": "contests.spy.questions",
    "spy_score": "contests.spy.questions",
    "stuck": "reports.stuck",
    "to_igraph": "reports.exchange",
    "to_networkx": "reports.exchange",
    "tradeoff": "reports.budgets",
}

if TYPE_CHECKING:
    from toolkit.analysis.answers import check as check
    from toolkit.analysis.near import near_paths as near_paths
    from toolkit.analysis.paths import ShortestPaths as ShortestPaths
    from toolkit.analysis.paths import shortest_paths as shortest_paths
    from toolkit.analysis.uncounted import one_path as one_path
    from toolkit.contests.maze import solve_maze as solve_maze
    from toolkit.contests.prints.gallery import Gallery as Gallery
    from toolkit.contests.spy.questions import spy_match as spy_match
    from toolkit.contests.spy.questions import spy_move as spy_move
    from toolkit.contests.spy.questions import spy_score as spy_score
    from toolkit.contests.tour.planner import plan_tour as plan_tour
    from toolkit.contests.views.compressing import compress as compress
    from toolkit.contests.views.decompressing import decompress as decompress
    from toolkit.errors import InputError as InputError
    from toolkit.errors import TooLargeError as TooLargeError
    from toolkit.errors import ToolkitError as ToolkitError
    from toolkit.model import Path as Path
    from toolkit.model import Problem as Problem
    from toolkit.org.company import Company as Company
    from toolkit.org.questions import org_check as org_check
    from toolkit.org.questions import org_diff as org_diff
    from toolkit.org.questions import org_scenarios as org_scenarios
    from toolkit.org.questions import org_stats as org_stats
    from toolkit.org.questions import org_what_if as org_what_if
    from toolkit.pictures.drawing import draw as draw
    from toolkit.problems.loading import load as load
    from toolkit.problems.loading import loads as loads
    from toolkit.problems.maze.formats.scenarios import scenarios as scenarios
    from toolkit.problems.rules import explore as explore
    from toolkit.reports.budgets import tradeoff as tradeoff
    from toolkit.reports.comparison import compare as compare
    from toolkit.reports.edits import edits as edits
    from toolkit.reports.edits import make_unique as make_unique
    from toolkit.reports.exchange import export as export
    from toolkit.reports.exchange import to_igraph as to_igraph
    from toolkit.reports.exchange import to_networkx as to_networkx
    from toolkit.reports.pairs import pair_chokepoints as pair_chokepoints
    from toolkit.reports.pairs import solve_pairs as solve_pairs
    from toolkit.reports.solutions import chokepoints as chokepoints
    from toolkit.reports.solutions import count_within as count_within
    from toolkit.reports.solutions import paths_table as paths_table
    from toolkit.reports.stats import graph_stats as graph_stats
    from toolkit.reports.stuck import stuck as stuck
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module 'toolkit' has no attribute {name!r}")
        return getattr(import_module(f"toolkit.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
