"""What is to be drawn, and the picture that its states' look calls for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import inf
from pathlib import PurePath
from typing import Any

import numpy as np

from toolkit.analysis.pairs import graph_from
from toolkit.analysis.paths import (
    DistinctPaths,
    Paths,
    ShortestPaths,
    distinct_needs_shortest_error,
    distinct_solutions_of,
)
from toolkit.analysis.without_counting import known_paths
from toolkit.errors import InputError, TooLargeError
from toolkit.model import Cost, Path, Problem
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.looks import (
    MIN_GROUP,
    WITHHELD,
    Board,
    Cell,
    Hierarchy,
    Member,
    Named,
    Spot,
    Totals,
)
from toolkit.model.stops import Via
from toolkit.notes import note
from toolkit.pictures.rendering.frames import framed
from toolkit.pictures.rendering.scene import Picture, Scene
from toolkit.pictures.views import boards, heat_map, path_graph, solutions, trees
from toolkit.pictures.views.catchments import catchment_keys
from toolkit.pictures.views.edit_colours import RAMP, edit_keys, shaded_edits
from toolkit.pictures.views.teams import Team
from toolkit.pictures.views.whole_network import NetworkMap
from toolkit.questions.distances import DistancesReport
from toolkit.questions.screen import paths_summary
from toolkit.questions.stuck import StuckReport
from toolkit.questions.traffic import TrafficReport
from toolkit.questions.trips import require_pairs
from toolkit.reading.options import VIA_AND_AVOID, Options, checked_list
from toolkit.results.cells import cell_text
from toolkit.results.columns import Implied, key_value_text
from toolkit.wording import counted, readable

VIEWS, NETWORK_VIEWS = ("start", "boards", "map"), ("map", "paths")
MAP_OPTIONS = ("positions", "pairs", "volume", "split")
FEW_TRAPS = 60
MOST_STATES_FOR_EXTRAS = 500_000  # for the traps, and for how far the start reaches


@dataclass(frozen=True, kw_only=True)
class DrawOptions:
    """The options of `draw`. The last five are for a chart."""

    within: Cost | str | None = None
    best: int | None = None
    distinct: bool = False
    distances: bool = False
    starts: Sequence[object] | None = None
    edits: bool = False
    view: str | None = None
    positions: object = None
    pairs: object = None
    volume: str | None = None
    split: str | None = None
    title: str | None = None
    root: object = None
    depth: int | None = None
    colour_by: str | None = None
    sum: str | Sequence[str] | None = None
    min_group: int | None = None


class Subject:
    """A problem to be drawn, with the options of `draw` checked, and all that its picture needs.

    The caller may give `paths` that are already found, or one `path` to show among them.
    """

    def __init__(
        self,
        problem: Problem,
        options: DrawOptions,
        paths: Paths | None = None,
        path: Path | None = None,
    ) -> None:
        self.problem, self.options, self.path = problem, options, path
        self.catchment = self._catchment(paths)
        is_near = (options.within is not None and not options.distances) or options.best is not None
        if options.edits and is_near:
            raise InputError(
                "`edits=True` is about the shortest paths. Leave out `within=` and `best=`."
            )
        if options.distinct and is_near:
            raise distinct_needs_shortest_error()
        shows_other = options.edits or options.view == "start" or options.pairs is not None
        if options.distinct and (shows_other or path is not None):
            raise InputError("this picture would show no solutions. Leave out `distinct=True`.")
        for option in ("root", "depth", "colour_by", "sum", "min_group"):
            if getattr(options, option) not in (None, []) and not isinstance(self.look, Member):
                raise InputError(
                    f"{problem.name}: `{option}=` applies only to a chart. Leave it out."
                )
        if options.depth is not None and options.depth < 1:
            raise InputError(
                f"`depth=` is {options.depth}. Give the number of layers to show, 1 or more."
            )
        if options.min_group is not None and options.min_group < 1:
            raise InputError(f"`min_group=` is {options.min_group}. Give 1 or more people.")
        self._check_view()
        is_asked = problem.has_ends or problem.has_one_end or is_near
        is_asked = is_asked or options.edits or options.distinct
        if options.view == "start" or options.distances:
            paths = self.path = None
        elif paths is None and is_asked:
            paths = known_paths(problem, within=options.within, best=options.best)
        self.paths = (
            distinct_solutions_of(paths) if options.distinct and paths is not None else paths
        )
        self.edits = (
            shaded_edits(paths) if options.edits and isinstance(paths, ShortestPaths) else None
        )

    def _catchment(self, paths: Paths | None) -> DistancesReport | None:
        """Return the distances that shade the map, if those are asked for."""
        options, problem = self.options, self.problem
        if not options.distances:
            if options.starts is not None:
                raise InputError(
                    "several starts are for `distances=True`. Give that, or one start."
                )
            return None
        if not (isinstance(problem, MapProblem) and isinstance(self.look, Spot | Named)) or paths:
            raise InputError(
                f"{problem.name}: only a maze or a network, with no stops, is shaded by distance, "
                "and for this `distances` has a table. Leave out `distances=True`."
            )
        for option in ("best", "distinct", "edits", "view", "pairs"):
            if getattr(options, option) is not None and getattr(options, option) is not False:
                raise InputError(f"the picture shows distances. Leave out `{option}=`.")
        starts = checked_list(options.starts, "starts")
        return DistancesReport.of(problem, Options(), starts, options.within)

    def _check_view(self) -> None:
        """Refuse what cannot be drawn together. Each message ends in a remedy that settles it."""
        options, problem = self.options, self.problem
        if options.edits and isinstance(self.look, Board):
            raise InputError(
                "only a maze or a network is shaded by its edits, and for this `edits` has a "
                "table. Leave out `edits=True`."
            )
        require_pairs(options.pairs, volume=options.volume, split=options.split)
        of_map = [f"`{name}=`" for name in MAP_OPTIONS if getattr(options, name) is not None]
        if of_map and (not self.is_network or options.view == "paths"):
            raise InputError(f"this is no network's map. Leave out {' and '.join(of_map)}.")
        if self.is_network:
            self._check_network_view()
        elif options.view is not None and not isinstance(self.look, Board | Spot):
            raise InputError(
                f"{problem.name}: only a maze or a board has views, such as your own rules with a "
                "`look`. Leave out `view=`."
            )
        elif options.view is not None:
            self._check_level_view()

    def _check_network_view(self) -> None:
        """Refuse the options that do not go with a network's view."""
        options = self.options
        if options.view not in (None, *NETWORK_VIEWS):
            raise InputError("a network's views are map and paths. Leave out `view=`.")
        if options.edits and self._asks_for_map:
            raise InputError("a map is not shaded by edits. Leave out `edits=True`.")
        near = [f"`{name}=`" for name in ("within", "best") if getattr(options, name) is not None]
        if options.pairs is not None and near:
            raise InputError(f"the trips take their shortest paths. Leave out {near[0]}.")

    def _check_level_view(self) -> None:
        """Refuse the options that do not go with the view of a maze or a board."""
        options = self.options
        if options.view not in VIEWS:
            raise InputError("a level's views are start, boards or map. Leave out `view=`.")
        is_shaded = options.edits or (options.view == "start" and (options.within or options.best))
        if is_shaded and options.view != "map":
            raise InputError(
                f"the view {options.view} would not show what else is asked. Leave out `view=`."
            )
        if options.view == "boards":
            self.problem.require_ends()
            if isinstance(self.look, Spot) and self.look.fences is not None:
                raise InputError("a board shows no walls between its squares. Leave out `view=`.")

    @property
    def is_network(self) -> bool:
        """Whether the problem's places are nodes, which have names and no cells or boards."""
        return isinstance(self._without_stops, MapProblem) and isinstance(self.look, Named)

    @property
    def _without_stops(self) -> Problem:
        return self.problem.original if isinstance(self.problem, Via) else self.problem

    @property
    def _asks_for_map(self) -> bool:
        options = self.options
        return options.view == "map" or options.positions is not None or options.pairs is not None

    @cached_property
    def network_map(self) -> NetworkMap | None:
        """The map of a network that has coordinates, or no ends, or whose map is asked for."""
        problem, options = self._without_stops, self.options
        if not self.is_network:
            return None
        assert isinstance(problem, MapProblem)
        positions = problem.positions()
        loads = None
        is_usual = (positions or self.paths is None) and not (options.view or options.edits)
        if not (is_usual or self._asks_for_map):
            return None
        if options.positions is not None:
            from toolkit.reading.position_tables import read_positions

            positions = read_positions(problem, options.positions)
        if options.pairs is not None:
            if self.paths is not None or problem is not self.problem:
                raise InputError("the pairs give the ends. Leave out `start=` and `goal=`.")
            loads = TrafficReport.of(
                problem, Options(), options.pairs, options.volume, options.split
            )
        return NetworkMap(problem, positions, loads, self.problem.place, self.catchment)

    @cached_property
    def look(self) -> Any:
        """How the start is drawn, which decides the kind of picture."""
        problem = self.problem
        return problem.look(problem.start if problem.has_ends else problem.whole_graph().state(0))

    @property
    def chosen_path(self) -> Path | None:
        return self.path or (self.paths[0] if self.paths else None)

    def picture(self) -> Picture:
        """Draw the view that suits the problem and the options, with no title yet."""
        if self.team:
            picture = trees.draw_tree(self.team, self.colours, self.sums)
            notes = [*picture.notes, *self.notes_on_blanks, self.report_withheld()]
            return picture._replace(notes=notes)
        if self.network_map:
            return self.network_map.picture(self.paths, self.chosen_path)
        view = self.options.view
        if isinstance(self.paths, DistinctPaths) and isinstance(self.look, Board | Spot):
            return solutions.draw_solutions(self.paths, view)
        if isinstance(self.look, Spot) and view != "boards":
            path = self.chosen_path if view == "map" else self.path
            trail = heat_map.trail_of(path) if path else []
            return heat_map.draw_map(self.problem, self.look, self.annotations, trail)
        if view == "start":
            return boards.draw_start(self.problem)
        if view == "map" and self.paths is not None:
            return boards.draw_route(self.paths, self.chosen_path)
        if isinstance(self.look, Board | Spot):
            return boards.draw_boards(self.problem, self.chosen_path)
        self.problem.require_ends()
        assert self.paths is not None
        return path_graph.draw_dag(self.paths, self.chosen_path, edit_keys(self.edits or []))

    def framed(self, picture: Picture, subtitle: str | None = None) -> Scene:
        return framed(picture, self.title, subtitle or self.summary)

    # A map

    @cached_property
    def crossings(self) -> dict[Cell, int]:
        """How many of the paths cross each cell, for both the shading and the page's figures."""
        return heat_map.crossings(self.paths)

    def _traps(self, problem: Problem, paths: Paths) -> list[Cell]:
        """Return the cells on which play can first be lost.

        Budget can be wasted anywhere along a good route, by walking back through a wall. A cross
        there would read as "keep out", so a state is no trap if it differs from one on the paths
        only in what it has spent.
        """
        entries = [] if problem.can_always_return else StuckReport.of(problem).entries
        if entries and isinstance(problem, BudgetedProblem):
            states = map(paths.graph.state, paths.through_vertices)
            on_paths = {problem.with_spent(state, 0) for state in states}
            entries = [state for state in entries if problem.with_spent(state, 0) not in on_paths]
        return sorted({heat_map.cell_of(problem, state) for state in entries})

    @cached_property
    def annotations(self) -> heat_map.Annotations:
        """The shading, the traps and the notes of a maze's map."""
        if self.catchment:
            keys, ramp = catchment_keys(self.catchment)
            reached = map(heat_map.cell_named, zip(*self.catchment.cells, strict=True))
            cells = dict(zip(reached, keys, strict=True))
            starts = [*map(heat_map.cell_named, self.catchment.start_cells)]
            return heat_map.Annotations(cells, ramp, [], [], starts)
        if self.edits is not None:
            cells = {heat_map.cell_named(cell): key for cell, key in edit_keys(self.edits).items()}
            return heat_map.Annotations(
                cells, RAMP, [], ["Shading: what one edit of each cell does."]
            )
        if self.paths is None:
            return heat_map.Annotations({}, [], [], [])
        trial = self.problem.limited_to(MOST_STATES_FOR_EXTRAS)
        if not self.paths:
            with suppress(TooLargeError):
                return heat_map.Annotations(
                    dict.fromkeys(_reachable_cells(trial), heat_map.REACHED),
                    [heat_map.REACHED],
                    [],
                    [],
                )
            return heat_map.Annotations(
                {}, [], [], ["The states are too many to show how far the start reaches."]
            )
        notes = [f"Shading: the share of the {self.paths.noun}s that cross each cell."]
        traps = []
        try:
            traps = self._traps(trial, self.paths)
        except TooLargeError:
            notes.append("The states are too many to look for traps.")
        if len(traps) > max(FEW_TRAPS, int(np.count_nonzero(self.look.terrain)) // 10):
            notes.append(f"Play can be lost on {len(traps):,} cells, which are too many to mark.")
            traps = []
        return heat_map.Annotations(
            heat_map.heat_keys(self.crossings, self.paths.count), heat_map.HEAT, traps, notes
        )

    # A chart

    @cached_property
    def team(self) -> Team | None:
        """The part of an org chart that is drawn. Any other problem has none."""
        if not isinstance(self.look, Member):
            return None
        chart, root = self.look.hierarchy, self.options.root
        looks = map(
            self.problem.look, self.chosen_path.replayed_states() if self.chosen_path else []
        )
        route = [look.number for look in looks if isinstance(look, Member)]
        return Team(
            chart.tree, None if root is None else chart.find(root), self.options.depth, route
        )

    @cached_property
    def colours(self) -> Sequence[str] | None:
        column = self.options.colour_by
        return self.look.hierarchy.column(column, "colour_by") if column else None

    @cached_property
    def sums(self) -> list[Totals]:
        chart: Hierarchy = self.look.hierarchy
        options = self.options
        return chart.totals(options.sum, options.min_group or MIN_GROUP, options.colour_by)

    @property
    def notes_on_blanks(self) -> list[str]:
        """A sentence for each summed column of a chart that has blank amounts."""
        assert self.team
        return [
            f"{each.name} has {counted(blanks, 'blank amount')}, counted as 0."
            for each in self.sums
            if (blanks := each.blanks(self.team.root))
        ]

    def report_withheld(self, other_sums: Iterable[str] = ()) -> str:
        """Tell the user how many of the managers' sums, and of these others, are withheld. Return
        that sentence for the picture, or nothing."""
        assert self.team
        managers = self.team.members[self.team.direct_reports > 0].tolist()
        sums = [*(each.below(member) for each in self.sums for member in managers), *other_sums]
        if WITHHELD not in sums:
            return ""
        sentence = (
            f"Withheld: {sums.count(WITHHELD):,} of {counted(len(sums), 'sum')}, so that none over "
            f"fewer than {self.options.min_group or MIN_GROUP} people can be worked out."
        )
        note(f"{sentence} `min_group=1` shows them all.")
        return sentence

    # Words

    @property
    def title(self) -> str:
        """Pictures get shared, so the folders on the way to the file stay out of them."""
        return self.options.title or PurePath(self.problem.name).name

    @property
    def assumptions(self) -> dict[str, str]:
        """What the result rests on, as people read it."""
        return {
            type(name)(name.replace("_", " ")): "yes" if value is True else cell_text(value)
            for name, value in self.problem.assumptions().items()
            if not isinstance(name, Implied)
        }

    @property
    def summary(self) -> str:
        """The line below the title, with the length and the count, or a chart's figures."""
        paths, parts = self.paths, [key_value_text(*each) for each in self.assumptions.items()]
        if self.team:
            apart = ["the two are in separate trees"] if paths is not None and not paths else []
            stated = self.problem.assumptions()
            apart += [
                key_value_text(name, stated[name]) for name in VIA_AND_AVOID if name in stated
            ]
            return " · ".join(
                [*(f"{name} {text}" for name, text in self.team.figures.items()), *apart]
            )
        if self.network_map and (loads := self.network_map.loads):
            parts = [
                f"total cost {readable(loads.total_cost)}",
                f"stranded {readable(loads.stranded)}",
                *parts,
            ]
        if self.catchment:
            parts = [self.catchment.summary, *parts]
        if self.path:
            parts = [
                f"length {readable(self.path.length)}",
                counted(len(self.path.moves), "move"),
                *parts,
            ]
        elif paths and not paths.is_counted:
            parts = ["one solution, of too many possibilities to count", *parts]
        elif paths and not isinstance(paths, ShortestPaths):
            parts = [paths_summary(paths), *parts]
        elif paths and paths.length is not None:
            is_huge = paths.count >= 10**24
            count = (
                f"about {Decimal(paths.count):.3e} shortest paths"
                if is_huge
                else counted(paths.count, paths.noun)
            )
            parts = [f"length {readable(paths.length)}", count, *parts]
        elif paths is not None:
            parts = [paths.problem.why_unsolvable(), *parts]
        return " · ".join(parts)


def _reachable_cells(problem: Problem) -> list[Cell]:
    """Return the cells that the start reaches."""
    if isinstance(problem, MapProblem):
        graph = graph_from(problem, problem.find_place(problem.place_cells(problem.start)))
        if graph and graph.places is not None:
            places = np.unique(graph.places[graph.distances != inf]).tolist()
            return [heat_map.cell_named(problem.place_row(place)) for place in places]
    graph = problem.whole_graph()
    return [heat_map.cell_of(problem, graph.state(vertex)) for vertex in range(graph.size)]
