"""Trees, and the DAG of all shortest paths, placed by igraph's layouts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from toolkit.analysis.paths import Paths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Problem
from toolkit.model.forests import by_layer, forest
from toolkit.model.graph import directed_graph
from toolkit.model.looks import Member
from toolkit.pictures import scene as s
from toolkit.wording import readable

MOST_NAMED, MOST_MEMBERS, MOST_LAYERS = 600, 50_000, 5_000
MOST_STATES = 1500
NODE_HEIGHT = 22


def member_number(problem: Problem[Any], state: Any) -> int:
    look = problem.look(state)
    assert isinstance(look, Member)
    return look.number


def layers_below(parents: Array, root: int | None) -> Array:
    """Each member's layer, counted from 1 at the root or at the tops; `inf` outside the root."""
    members, found = by_layer(parents, root)
    layers = np.full(len(parents), np.inf)
    layers[members] = found
    return layers


def cut(tree: Member, shown: Array, route: Sequence[int]) -> tuple[Array, Array]:
    """The members that `shown` marks or the route visits, and each one's parent among those."""
    members = np.union1d(np.flatnonzero(shown), np.array(route, int))
    above = tree.parents[members]
    return members, np.where(np.isin(above, members), np.searchsorted(members, above), -1)


def draw_tree(problem: Problem[Any], tree: Member, shown: Array, route: Sequence[int]) -> s.Picture:
    """The members that `shown` marks, and those on the route, with the top on the left."""
    members, parents = cut(tree, shown, route)
    size, above = len(members), tree.parents[members]
    if size > MOST_MEMBERS or layers_below(parents, None).max() > MOST_LAYERS:
        raise TooLargeError(
            f"a picture holds {MOST_MEMBERS:,} people in {MOST_LAYERS:,} layers. "
            "Cut the chart with `root=` or `depth=`, or draw it as an HTML page."
        )
    rows, layers = np.array(forest(parents).layout_reingold_tilford(root=[size]).coords)[:-1].T
    rows, layers, named = rows - rows.min(), layers - 1, size <= MOST_NAMED
    hidden = np.bincount(np.delete(tree.parents, members) + 1, minlength=len(tree.parents) + 1)[1:]
    names = [s.clipped(tree.names[m]) + f" +{hidden[m]}" * bool(hidden[m]) for m in members]
    width = _node_width(names) if named else 0
    if named:
        xs, ys = layers * (width + 36) + width / 2, rows * (NODE_HEIGHT + 6) + NODE_HEIGHT / 2
    else:
        xs, ys = layers * 1400 / max(layers.max(), 1), rows * 1400 / max(rows.max(), 1)
    points = dict(zip(members.tolist(), zip(xs.tolist(), ys.tolist(), strict=True), strict=True))

    def link(one: int, other: int) -> list[s.Point]:
        (left, top), (right, bottom) = sorted((points[one], points[other]))
        bend = (left + right) / 2
        return [(left, top), *[(bend, top), (bend, bottom)] * named, (right, bottom)]

    links = [
        link(m, a) for m, a in zip(members.tolist(), above.tolist(), strict=True) if a in points
    ]
    shapes: list[s.Shape] = [s.Lines(links, s.GREY if named else s.WALL, 1 if named else 0.6)]
    shapes.append(s.Lines([link(*pair) for pair in pairwise(route)], s.VERMILION, 3))
    on_route = set(route)
    for member, name in zip(members.tolist(), names, strict=True) if named else ():
        fill = s.HEAT[2] if member in on_route else s.FAINT
        shapes += _node(points[member], width, name, fill)
    legend = [s.Key("person", s.FAINT, s.GREY)] if named else [s.Key("reporting line", s.WALL)]
    note = "+N: direct reports who are not shown." * bool(hidden[members].any())
    return s.Picture(
        s.Scene(xs.max() + width / 2, ys.max() + NODE_HEIGHT / 2, shapes),
        legend + [s.Key("on the route", s.HEAT[2] if named else s.VERMILION)] * bool(route),
        lambda state: (
            points[member_number(problem, state)][0] - width / 2,
            points[member_number(problem, state)][1],
            -1,
        ),
        note if named else "Too many people to name. Cut the chart to a team, or to fewer layers.",
    )


def draw_dag(problem: Problem[Any], paths: Paths, edits: Mapping[Any, s.Key]) -> s.Picture:
    """The start at the top. Darker states and thicker moves lie on more of the paths."""
    graph = paths.graph
    through = paths.through_vertices or {graph.start or 0: 0}
    if len(through) > MOST_STATES or len(paths.through_edges) > 10 * MOST_STATES:
        raise TooLargeError(
            f"the shortest paths cross {len(through):,} states, and a picture holds "
            f"{MOST_STATES:,}. Export them with `shortest=True` for a graph tool."
        )
    names = {vertex: s.clipped(problem.state_name(graph.state(vertex))) for vertex in through}
    links: dict[tuple[int, int], list[int]] = defaultdict(list)
    for edge in paths.through_edges:
        links[int(graph.tails[edge]), int(graph.heads[edge])].append(edge)
    width = _node_width(list(names.values()))
    points, bends = _layered(list(through), list(links), width + 24)
    shapes: list[s.Shape] = []
    words: list[s.Shape] = []
    for ((tail, head), edges), between in zip(links.items(), bends, strict=True):
        run = [points[tail], *between, points[head]]
        share = sum(paths.through_edges[edge] for edge in edges) / paths.count
        ends = [problem.place_cells(graph.state(end))[0] for end in (tail, head)]
        key = edits and (edits.get(tuple(ends)) or edits.get(tuple(ends[::-1])))
        shapes.append(s.Lines([run], key.fill or s.GREY if key else s.GREY, 1 + 3 * share))
        labels = [graph.labels[graph.moves[edge]] for edge in edges]
        if graph.costs is not None:
            labels = [readable(graph.unit.length(int(graph.costs[edges[0]])))]
        if (text := s.clipped(", ".join(labels))) != names[head]:
            x, y = (0.55 * one + 0.45 * other for one, other in zip(*run[:2], strict=True))
            size = len(text) * 11 * s.LETTER + 4
            words += [s.Box(x - size / 2, y - 7, size, 14, s.PAPER), s.Text(x, y, text, 11, s.BLUE)]
    heats = {
        vertex: s.heat(count, paths.count) if paths else 0 for vertex, count in through.items()
    }
    for vertex, heat in heats.items():
        ink = s.PAPER if heat >= len(s.HEAT) - 2 else s.INK
        words += _node(points[vertex], width, names[vertex], s.HEAT[heat], ink)
    right, bottom = np.max([*points.values(), *(point for run in bends for point in run)], axis=0)
    located = {graph.state(vertex): point for vertex, point in points.items()}
    return s.Picture(
        s.Scene(right + max(width / 2, 90), bottom + NODE_HEIGHT / 2, shapes + words),
        [s.Key(s.HEAT_NAMES[heat], s.HEAT[heat]) for heat in sorted(set(heats.values())) if paths]
        + [*{key.label: key for key in edits.values()}.values()],
        lambda state: (located[state][0] - width / 2, located[state][1], -1),
        "From the top down. Shading: the share of all shortest paths." if paths else "",
    )


def _layered(
    vertices: list[int], links: list[tuple[int, int]], spacing: float
) -> tuple[dict[int, s.Point], list[list[s.Point]]]:
    """Each vertex's point, and the points at which each link bends."""
    number = {vertex: at for at, vertex in enumerate(vertices)}
    tails, heads = (np.array([number[link[end]] for link in links], int) for end in (0, 1))
    layout = directed_graph(len(vertices), tails, heads).layout_sugiyama()
    bends = layout.edge_routing
    left = min(x for run in (layout.coords, *bends) for x, _ in run)

    def scaled(run: list[list[float]]) -> list[s.Point]:
        margin = max(spacing / 2, 90)
        return [((x - left) * spacing + margin, y * 64 + NODE_HEIGHT / 2) for x, y in run]

    return dict(zip(vertices, scaled(layout.coords), strict=True)), list(map(scaled, bends))


def _node_width(names: list[str]) -> float:
    return max(2, *map(len, names)) * 12 * s.LETTER + 14


def _node(at: s.Point, width: float, name: str, fill: str, ink: str = s.INK) -> list[s.Shape]:
    x, y = at
    box = s.Box(x - width / 2, y - NODE_HEIGHT / 2, width, NODE_HEIGHT, fill, s.GREY, 5)
    return [box, s.Text(x, y, name, 12, ink)]
