"""The states and moves of all the paths, with one of them picked out."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from toolkit.analysis.paths import Paths
from toolkit.errors import TooLargeError
from toolkit.model import Path, Problem, ProblemGraph
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import BoxText
from toolkit.pictures.views.layered import layered_layout
from toolkit.wording import readable

MOST_STATES = 1500
NODE_WIDTH, LABEL_WIDTH, PAD = 170, 200, 7
CHOSEN = s.Key("the path that is listed", None, icon=s.stroke_icon(s.BLUE, 5))
LINK = s.Key("a move: the thicker, the more paths take it", None, icon=s.stroke_icon(s.GREY, 2))
UPWARD = s.Key(
    "a move that leads upwards",
    None,
    icon=s.Scene(0, 0, [s.Polygon([(9, 3), (4, 14), (14, 14)], s.WALL)]),
)


def draw_dag(paths: Paths, chosen: Path | None, edits: Mapping[Any, s.Key]) -> s.Picture:
    """Draw the states and moves of all the paths, with the start at the top. Darker states and
    thicker moves lie on more paths, and `chosen` is drawn over them in blue.

    `edits` maps a pair of places to the legend entry for editing the link between them. If it
    has any, their colours replace the states' shading and the chosen path.
    """
    problem, graph = paths.problem, paths.graph
    paths_through = paths.through_vertices or {graph.start or 0: 0}
    if len(paths_through) > MOST_STATES or len(paths.through_edges) > 10 * MOST_STATES:
        raise TooLargeError(
            f"the paths cross {len(paths_through):,} states, and a picture holds "
            f"{MOST_STATES:,}. Export them with `shortest=True` for a graph tool."
        )
    # Lay out a box for each state, and one link for all the parallel edges between two states.
    number = {vertex: index for index, vertex in enumerate(paths_through)}
    states = [*map(graph.state, paths_through)]
    links: dict[tuple[int, int], list[int]] = defaultdict(list)
    for edge in paths.through_edges:
        links[number[graph.tails.item(edge)], number[graph.heads.item(edge)]].append(edge)
    names = [BoxText([problem.state_name(state)], 12, NODE_WIDTH) for state in states]
    labels = [
        BoxText(_label(problem, graph, edges), 11, LABEL_WIDTH, is_whole=True)
        for edges in links.values()
    ]
    layout = layered_layout(
        [(name.width + 2 * PAD, name.height + PAD) for name in names],
        [(min(link), max(link)) for link in links],
        [(label.width + 6, label.height) for label in labels],
    )
    runs = {
        edge: run for edges, run in zip(links.values(), layout.runs, strict=True) for edge in edges
    }
    # Draw the links. All lines lie under all of `words`: the boxes, labels and arrowheads.
    lines: list[s.Shape] = []
    words: list[s.Shape] = []
    legend = dict[str, s.Key]()
    for ((tail, head), edges), label, (x, y) in zip(
        links.items(), labels, layout.labels, strict=True
    ):
        ends = tuple(problem.place_cells(states[end])[0] for end in (tail, head)) if edits else ()
        edit_key = edits.get(ends) or edits.get(ends[::-1])
        share = min(1, sum(paths.through_edges[edge] for edge in edges) / paths.count)
        lines.append(
            s.Lines(
                [runs[edges[0]]],
                (edit_key.fill or s.GREY) if edit_key else s.GREY,
                6 if edit_key else 1 + 3 * share,
            )
        )
        if head < tail:  # only a move that leads upwards gets an arrowhead
            tip = layout.nodes[head][0], layout.nodes[head][1] + (names[head].height + PAD) / 2
            words.append(
                s.Polygon([tip, (tip[0] - 5, tip[1] + 9), (tip[0] + 5, tip[1] + 9)], s.WALL)
            )
        legend |= {
            each.label: each for each in (edit_key or LINK, UPWARD if head < tail else None) if each
        }
        if label.width:
            words += _boxed(label, x, y, pad=3, fill=s.PAPER, stroke=None, ink=s.INK)
    # Draw the states, each shaded by the share of the paths that cross it.
    heats = [
        s.heat_level(min(count, paths.count), paths.count) if paths else 0
        for count in paths_through.values()
    ]
    for name, point, heat in zip(names, layout.nodes, heats, strict=True):
        fill = s.FAINT if edits or not paths else s.HEAT[heat]
        words += _boxed(name, *point, PAD, fill, s.GREY, s.PAPER if fill in s.HEAT[-2:] else s.INK)
    shades = (
        [s.Key(s.HEAT_NAMES[heat], s.HEAT[heat]) for heat in sorted(set(heats))]
        if paths and not edits
        else []
    )
    notes = [
        "From the top down." + (" Shading: the share of the paths that cross it." if shades else "")
    ]
    if chosen and not edits:
        taken = _edges_of(paths, chosen)
        lines.append(s.Lines([runs[edge] for edge in taken], s.BLUE, 5))
        legend[CHOSEN.label] = CHOSEN
        notes.append(_path_note(graph, chosen, taken))
    # An animation marks a state just left of its box. The panel -1 tells it to draw no trail.
    points = dict(zip(states, layout.nodes, strict=True))
    lefts = {state: name.width / 2 + PAD + 5 for state, name in zip(states, names, strict=True)}
    return s.Picture(
        s.Scene(layout.width, layout.height, [s.Scene(0, 0, lines), s.Scene(0, 0, words)]),
        [*shades, *legend.values()],
        locate=lambda state: (points[state][0] - lefts[state], points[state][1], -1),
        notes=notes if paths else [],
        polylines=runs,
    )


def _label(problem: Problem, graph: ProblemGraph, edges: list[int]) -> list[str]:
    """Return the label of some parallel edges, such as ["bus: 3, train: 5"], or [] if it is
    empty. A move's name is left out where it only repeats that of the state which it leads to."""
    head = graph.state(graph.heads.item(edges[0]))
    moves = []
    for edge in sorted(edges, key=lambda edge: graph.labels[graph.moves.item(edge)]):
        name = graph.labels[graph.moves.item(edge)]
        name = "" if name in (problem.state_name(head), str(problem.place_cells(head)[0])) else name
        cost = "" if graph.costs is None else readable(graph.unit.length(graph.costs[edge]))
        moves.append(f"{name}: {cost}" if name and cost else name or cost)
    return [text] if (text := ", ".join(moves)) else []


def _boxed(
    words: BoxText, x: float, y: float, pad: float, fill: str, stroke: str | None, ink: str
) -> list[s.Shape]:
    """Return text in a rounded box, centred on (x, y). `stroke` colours the border, `ink` the
    text."""
    width, height = words.width + 2 * pad, words.height + (pad if stroke else 0)
    return [
        s.Box(x - width / 2, y - height / 2, width, height, fill, stroke, 5),
        *words.around(x, y, ink),
    ]


def _edges_of(paths: Paths, path: Path) -> list[int]:
    """Return the graph's edge for each move of a path, by following the moves from the start."""
    vertex = paths.counted.dag.start
    edges = []
    for move in path.moves:
        vertex, edge = paths.counted.follow(vertex, move)
        edges.append(edge)
    return edges


def _path_note(graph: ProblemGraph, path: Path, edges: list[int]) -> str:
    """Spell out a path for the note below the picture, with the cost so far after each move if
    the graph has costs."""
    if graph.costs is None:
        return f"Path: {path.problem.write_route(str(path))}"
    totals = (readable(graph.unit.length(total)) for total in graph.costs[edges].cumsum())
    steps = (f"{move} ({total})" for move, total in zip(path.moves, totals, strict=True))
    return f"Path, with the running cost: {path.problem.write_route(' > '.join(steps))}"
