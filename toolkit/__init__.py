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
_MODULES = {
    "api.loading": "load loads",
    "problems.own.rules": "explore",
    "api.paths": "shortest_paths near_paths one_path paths_table chokepoints count_within check",
    "api.changes": "edits make_unique tradeoff",
    "api.surveys": "graph_stats compare stuck",
    "api.networks": "solve_pairs pair_chokepoints traffic",
    "api.exchange": "to_networkx to_igraph export",
    "api.pictures": "draw",
    "api.generating": "generate_mazes generate_tiles generate_rush_hour generate_orgs "
    "generate_like write_levels",
    "api.games": "mechanics hints",
    "problems.maze.formats.scenarios": "scenarios",
    "model": "Problem Path",
    "analysis.paths": "Paths ShortestPaths",
    "analysis.answers": "Verdict",
    "pictures.drawing": "Drawing",
    "generate.levels": "Level",
    "errors": "ToolkitError InputError TooLargeError",
    "org.company": "Company Separation",
    "org.questions": "org_stats org_check org_diff org_what_if org_scenarios",
    "contests.maze": "solve_maze",
    "contests.tour.planner": "plan_tour",
    "contests.tour.trip": "Route",
    "contests.prints.gallery": "Gallery",
    "contests.compression.compressing": "compress Compressed",
    "contests.compression.decompressing": "decompress",
    "contests.spy.questions": "spy_score spy_move spy_match",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if TYPE_CHECKING:
    from toolkit.analysis.answers import Verdict as Verdict
    from toolkit.analysis.paths import Paths as Paths
    from toolkit.analysis.paths import ShortestPaths as ShortestPaths
    from toolkit.api.changes import edits as edits
    from toolkit.api.changes import make_unique as make_unique
    from toolkit.api.changes import tradeoff as tradeoff
    from toolkit.api.exchange import export as export
    from toolkit.api.exchange import to_igraph as to_igraph
    from toolkit.api.exchange import to_networkx as to_networkx
    from toolkit.api.games import hints as hints
    from toolkit.api.games import mechanics as mechanics
    from toolkit.api.generating import generate_like as generate_like
    from toolkit.api.generating import generate_mazes as generate_mazes
    from toolkit.api.generating import generate_orgs as generate_orgs
    from toolkit.api.generating import generate_rush_hour as generate_rush_hour
    from toolkit.api.generating import generate_tiles as generate_tiles
    from toolkit.api.generating import write_levels as write_levels
    from toolkit.api.loading import load as load
    from toolkit.api.loading import loads as loads
    from toolkit.api.networks import pair_chokepoints as pair_chokepoints
    from toolkit.api.networks import solve_pairs as solve_pairs
    from toolkit.api.networks import traffic as traffic
    from toolkit.api.paths import check as check
    from toolkit.api.paths import chokepoints as chokepoints
    from toolkit.api.paths import count_within as count_within
    from toolkit.api.paths import near_paths as near_paths
    from toolkit.api.paths import one_path as one_path
    from toolkit.api.paths import paths_table as paths_table
    from toolkit.api.paths import shortest_paths as shortest_paths
    from toolkit.api.pictures import draw as draw
    from toolkit.api.surveys import compare as compare
    from toolkit.api.surveys import graph_stats as graph_stats
    from toolkit.api.surveys import stuck as stuck
    from toolkit.contests.compression.compressing import Compressed as Compressed
    from toolkit.contests.compression.compressing import compress as compress
    from toolkit.contests.compression.decompressing import decompress as decompress
    from toolkit.contests.maze import solve_maze as solve_maze
    from toolkit.contests.prints.gallery import Gallery as Gallery
    from toolkit.contests.spy.questions import spy_match as spy_match
    from toolkit.contests.spy.questions import spy_move as spy_move
    from toolkit.contests.spy.questions import spy_score as spy_score
    from toolkit.contests.tour.planner import plan_tour as plan_tour
    from toolkit.contests.tour.trip import Route as Route
    from toolkit.errors import InputError as InputError
    from toolkit.errors import TooLargeError as TooLargeError
    from toolkit.errors import ToolkitError as ToolkitError
    from toolkit.generate.levels import Level as Level
    from toolkit.model import Path as Path
    from toolkit.model import Problem as Problem
    from toolkit.org.company import Company as Company
    from toolkit.org.company import Separation as Separation
    from toolkit.org.questions import org_check as org_check
    from toolkit.org.questions import org_diff as org_diff
    from toolkit.org.questions import org_scenarios as org_scenarios
    from toolkit.org.questions import org_stats as org_stats
    from toolkit.org.questions import org_what_if as org_what_if
    from toolkit.pictures.drawing import Drawing as Drawing
    from toolkit.problems.maze.formats.scenarios import scenarios as scenarios
    from toolkit.problems.own.rules import explore as explore
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module 'toolkit' has no attribute {name!r}")
        return getattr(import_module(f"toolkit.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
