"""A whole network at its coordinates, with a route on it or with its links by their load."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import ROUND_UP, Context, Decimal
from math import sqrt

import igraph
import numpy as np

from toolkit.analysis.paths import Paths
from toolkit.errors import TooLargeError
from toolkit.model import Path
from toolkit.model.capabilities import MapProblem
from toolkit.model.positions import Positions
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.fonts import width
from toolkit.pictures.views.catchments import catchment_keys
from toolkit.pictures.views.heat_map import TRAIL
from toolkit.questions.distances import DistancesReport
from toolkit.questions.traffic import TrafficReport
from toolkit.search.arrays import Array, directed_graph
from toolkit.type_names import AnyState
from toolkit.wording import readable

MOST_LINKS, MOST_NAMED, MOST_LAID_OUT_EXACTLY = 200_000, 120, 500
SIDE, MARGIN = 900, 16
WIDTHS = 6  # into which the loads are sorted
MADE_UP = "The layout is made up, as the nodes have no coordinates."
LINK = s.Key("link", None, icon=s.stroke_icon(s.GREY, 1.2))
TIED = s.Key("on another of the paths", None, icon=s.stroke_icon("#56b4e9", 2.5))
OVERLOADED = s.Key("over capacity", None, icon=s.stroke_icon(s.VERMILION, 5))


class NetworkMap:
    """The layout of a whole network: a point for each node, and a line for each edge."""

    def __init__(
        self,
        problem: MapProblem,
        positions: Positions | None,
        loads: TrafficReport | None,
        place: Callable[[AnyState], Hashable],
        catchment: DistancesReport | None,
    ) -> None:
        """`place` gives the node of a path's state."""
        self.problem, self.loads, self.place, self.catchment = problem, loads, place, catchment
        self.network = network = loads.network if loads else problem.link_graph()
        if len(network.rows) > MOST_LINKS:
            raise TooLargeError(
                f"a map holds {MOST_LINKS:,} links. `export` writes them for a graph tool."
            )
        self.tails, self.heads = network.places[network.graph.tails], network.graph.entered_places
        size, self.is_laid_out = len(problem.end_places()), positions is None
        x, y = positions or _force_layout(size, self.tails, self.heads)
        side = np.clip(SIDE, 20 * sqrt(size), 180 * sqrt(size))  # names stay legible on a phone
        scale = side / (max(np.ptp(x), np.ptp(y)) or 1)
        self.names = [problem.state_name(network.graph.state(place)) for place in range(size)]
        self.is_named = size <= MOST_NAMED
        self.radius = 4.0 if self.is_named else 1.5
        # Names are centred over their nodes, so the outer ones need room.
        left = MARGIN + min(80, max(width(name, 11) for name in self.names) / 2)
        self.points = np.stack(
            [(x - x.min()) * scale + left, (y.max() - y) * scale + 2 * MARGIN], 1
        )
        self.size: s.Point = self.points[:, 0].max() + left, self.points[:, 1].max() + MARGIN
        self.polylines = self._link_lines()

    def _link_lines(self) -> list[list[s.Point]]:
        """Return each link's line. Under loads, each direction keeps to its right, and parallel
        links lie side by side."""
        starts, ends = self.points[self.tails], self.points[self.heads]
        if self.loads:
            lanes = []
            seen: Counter[tuple[int, int]] = Counter()
            for pair in zip(self.tails.tolist(), self.heads.tolist(), strict=True):
                lanes.append(seen[pair] + 0.5)
                seen[pair] += 1
            along = (ends - starts) / np.hypot(*(ends - starts).T).clip(1e-9)[:, None]
            to_the_right = along[:, ::-1] * (-1, 1)
            lane_width = self._line_width(WIDTHS) + 1
            aside = to_the_right * lane_width * np.array(lanes)[:, None]
            starts, ends = starts + aside, ends + aside
        return [[tuple(a), tuple(b)] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def _line_width(self, rank: int) -> float:
        return max(0.6, rank * self.radius / 3.5)

    def place_of(self, state: AnyState) -> int:
        return self.problem.find_place(self.place(state))

    def point_of(self, state: AnyState) -> s.Point:
        x, y = self.points[self.place_of(state)].tolist()
        return x, y

    def ends_of(self, paths: Paths | None) -> list[int]:
        """Return the places of the start and the goals, if paths were asked for."""
        if self.catchment:
            return [self.problem.find_place(cells[0]) for cells in self.catchment.start_cells]
        if paths is None:
            return []
        graph = self.problem.map_graph
        places: list[int] = np.asarray(graph.places)[[graph.start or 0, *graph.goals]].tolist()
        return places

    def picture(self, paths: Paths | None, path: Path | None, has_nodes: bool = True) -> s.Picture:
        """Draw the network. A page draws the nodes itself, so that names keep their size."""
        shapes: list[s.Shape] = [s.Lines(self.polylines, s.GREY, 1.2)]
        legend = [LINK]
        if self.loads:
            shapes, legend = self._loaded_links()
        notes = [MADE_UP] if self.is_laid_out else []
        if paths and paths.count > 1 and paths.graph.places is not None:
            edges = [*paths.through_edges]
            graph = paths.graph
            ends = np.stack(
                [paths.graph.places[graph.tails[edges]], graph.entered_places[edges]], axis=1
            )
            shapes.append(s.Lines(self.points[ends].tolist(), "#56b4e9", 2.5))
            legend.append(TIED)
        if path:
            shapes.append(s.Lines([[*map(self.point_of, path.replayed_states())]], s.BLUE, 4))
            legend.append(TRAIL)
            notes.append(f"Path: {self.problem.write_route(str(path))}")
        if self.catchment:
            keys, ramp = catchment_keys(self.catchment)
            points = self.points[self.catchment.arrivals.places].tolist()
            radius = 11 if self.is_named else 5
            dots = zip(points[::-1], keys[::-1], strict=True)  # the nearest on top
            shapes += [s.Dot(x, y, radius, key.fill or s.PAPER) for (x, y), key in dots]
            legend += ramp
        if has_nodes:
            stops = [*map(self.place_of, path.replayed_states())] if path else []
            # The route's own names come last, and so lie on top.
            in_order = sorted(range(len(self.names)), key=set(stops).__contains__)
            shapes += self._nodes(in_order if self.is_named else self.ends_of(paths))
        return s.Picture(
            s.Scene(*self.size, shapes), legend, lambda state: (*self.point_of(state), 0), notes
        )

    def _nodes(self, named: Iterable[int]) -> list[s.Shape]:
        """Return a dot for each node, and a name above each of those that are `named`."""
        shapes: list[s.Shape] = [s.Dot(x, y, self.radius, s.INK) for x, y in self.points.tolist()]
        for place in named:
            x, y = self.points[place].tolist()
            across = width(self.names[place], 11) + 4
            shapes.append(s.Box(x - across / 2, y - 20, across, 14, s.PAPER, None, 3))
            shapes.append(s.Text(x, y - 13, self.names[place], 11))
        return shapes

    def _loaded_links(self) -> tuple[list[s.Shape], list[s.Key]]:
        """Return the links, drawn the wider the more they carry, and the legend of those widths."""
        assert self.loads
        loads, most = self.loads.loads, float(self.loads.loads.max(initial=0))
        ranks = np.ceil(loads / (most or 1) * WIDTHS).astype(int)
        is_over = (
            np.zeros(len(loads), bool)
            if self.loads.utilisations is None
            else self.loads.utilisations > 1
        )
        groups = defaultdict(list)
        for run, rank, over in zip(self.polylines, ranks.tolist(), is_over.tolist(), strict=True):
            groups[over, rank].append(run)
        shapes: list[s.Shape] = [
            s.Lines(
                runs, s.VERMILION if over else s.BLUE if rank else s.GREY, self._line_width(rank)
            )
            for (over, rank), runs in sorted(groups.items())
        ]
        legend = [
            s.Key(
                f"load up to {readable(_rounded_up(most * rank / WIDTHS))}",
                None,
                icon=s.stroke_icon(s.BLUE, self._line_width(rank)),
            )
            for rank in (1, WIDTHS // 2, WIDTHS)
            if most
        ]
        if 0 in ranks:
            legend.insert(
                0, s.Key("no load", None, icon=s.stroke_icon(s.GREY, self._line_width(0)))
            )
        if is_over.any():
            legend.append(OVERLOADED)
        return shapes, legend


def _rounded_up(load: float) -> Decimal:
    return Context(prec=3, rounding=ROUND_UP).create_decimal(f"{load:.12g}")


def _force_layout(size: int, tails: Array, heads: Array) -> Positions:
    """Make up positions for the nodes of a network that has none."""
    graph = directed_graph(size, tails, heads).as_undirected()
    igraph.set_random_number_generator(random.Random(0))  # so that the picture is always the same
    try:
        is_small = size <= MOST_LAID_OUT_EXACTLY and graph.is_connected()
        layout = graph.layout_kamada_kawai() if is_small else graph.layout_fruchterman_reingold()
    finally:
        igraph.set_random_number_generator(random)
    return Positions(*np.array(layout.coords).T)
