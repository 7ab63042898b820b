"""A team from the top down, in the shape of a slide."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from operator import add
from typing import NamedTuple

import numpy as np

from toolkit.errors import TooLargeError
from toolkit.model.forests import breadth_first_layers, forest
from toolkit.model.looks import Totals
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import BoxText
from toolkit.pictures.views.teams import Team
from toolkit.wording import natural_sort_key

MOST_NAMED, MOST_MEMBERS, MOST_LAYERS, MOST_COLOURS = 600, 50_000, 5_000, 12
ROOM = 1520, 690  # that a slide leaves for the picture
PAD, GAP, INDENT, DROP, STACKED = 8, 14, 18, 34, 10
STACKS, WRAPS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 40), (240, 190, 150, 125, 100)
NOTE_HEIGHT, LONGEST_SUM_NAME, SUMS_NOTE = 22, 12, "The sums are of"
LINE = s.Key("reporting line", None, icon=s.stroke_icon(s.GREY, 2))
ROUTE = s.Key("the route", None, icon=s.stroke_icon(s.VERMILION, 4))


class Boxes(NamedTuple):
    """The members' boxes, which have one width. Each is as high as its own words need."""

    words: list[BoxText]
    width: float
    heights: list[float]

    @classmethod
    def around(cls, texts: list[list[str]], widest_line: float) -> "Boxes":
        words = [BoxText(lines, 12, widest_line) for lines in texts]
        width = max(30, *(each.width for each in words)) + 2 * PAD
        return cls(words, width, [each.height + 1.5 * PAD for each in words])


class TreeLayout(NamedTuple):
    """Each member's middle across and top edge, and whether its line comes in from the side."""

    boxes: Boxes
    xs: list[float]
    ys: list[float]
    hangs: list[bool]
    width: float
    height: float

    @property
    def scale(self) -> float:
        """How much the picture can be enlarged, above the names that are given in full."""
        shortened = {full for words in self.boxes.words for _, full, _ in words.lines if full}
        room = max(ROOM[1] / 2, ROOM[1] - NOTE_HEIGHT * len(shortened))
        return min(ROOM[0] / self.width, room / self.height)


def draw_tree(team: Team, colours: Sequence[str] | None, sums: Sequence[Totals]) -> s.Picture:
    """Draw a team. `colours` has the value by which each of the tree's members is coloured."""
    if len(team.members) > MOST_MEMBERS or team.layers.max() > MOST_LAYERS:
        raise TooLargeError(
            f"a picture holds {MOST_MEMBERS:,} people in {MOST_LAYERS:,} layers. "
            "Cut the chart with `root=` or `depth=`, or draw it as an HTML page."
        )
    chain = " > ".join(map(team.name_of, team.route))
    notes = [team.cut_note, f"Route: {chain}. {team.route_note}" if chain else ""]
    if len(team.members) > MOST_NAMED:
        return _draw_without_names(team, notes)
    if len(sums) == 1 and len(sums[0].name) > LONGEST_SUM_NAME:  # it would fill every box
        notes.append(f"{SUMS_NOTE} {sums[0].name}.")
        sums = [sums[0]._replace(name="sum")]
    placed = _best_layout(team, [_box_texts(team, at, sums) for at in range(len(team.members))])
    words, width, heights = placed.boxes
    fills, legend = fills_of(team, colours)
    stretch = (
        min(2.0, ROOM[0] / placed.scale / placed.width),
        min(1.8, ROOM[1] / placed.scale / placed.height),
    )
    xs = [(x - width / 2) * stretch[0] + width / 2 for x in placed.xs]
    ys = [y * stretch[1] for y in placed.ys]
    links = {
        at: _reporting_line(at, above, xs, ys, placed)
        for at, above in enumerate(team.parents.tolist())
        if above >= 0
    }
    taken = [
        links[one if team.parents[one] == other else other] for one, other in pairwise(team.route)
    ]
    shapes: list[s.Shape] = [
        s.Lines([*links.values()], s.GREY, 1.5),
        s.Lines(taken, s.VERMILION, 3.5),
    ]
    for at, (x, y) in enumerate(zip(xs, ys, strict=True)):
        edge = s.VERMILION if at in team.route else s.GREY
        shapes += [
            s.Box(x - width / 2, y, width, heights[at], fills[at], edge, 5),
            *words[at].around(x, y + heights[at] / 2, s.INK, s.WALL),
        ]
    frames = {
        id: (x - width / 2, y, width, height)
        for id, x, y, height in zip(team.ids, xs, ys, heights, strict=True)
    }
    scene = s.Scene(max(xs) + width / 2, max(map(add, ys, heights)), shapes)
    return s.Picture(
        scene,
        [*legend, LINE, *([ROUTE] if chain else [])],
        lambda id: (frames[id][0], frames[id][1] + frames[id][3] / 2, -1),
        notes,
        for_slide=True,
        boxes=[*frames.values()],
    )


def fills_of(team: Team, colours: Sequence[str] | None) -> tuple[list[str], list[s.Key]]:
    """Return the boxes' colours and their legend. The commonest values of those shown get a colour
    each."""
    if colours is None:
        return [s.FAINT] * len(team.members), []
    values = team.values_in(colours)
    spelled = {value.casefold(): value for value in reversed(values) if value}
    counts = dict(
        zip(*np.unique([value.casefold() for value in values], return_counts=True), strict=True)
    )
    common = sorted(spelled, key=lambda key: (-counts[key], key))[:MOST_COLOURS]
    common.sort(key=natural_sort_key)
    palette = dict(zip(common, s.GROUPS, strict=False))
    fills = [palette.get(value.casefold(), s.FAINT) for value in values]
    rest = [s.Key("other or blank", s.FAINT, s.GREY)] if s.FAINT in fills else []
    return fills, [*(s.Key(spelled[key], fill, s.GREY) for key, fill in palette.items()), *rest]


def _box_texts(team: Team, at: int, sums: Sequence[Totals]) -> list[str]:
    member, texts = int(team.members[at]), list(team.lines[at])
    if team.hidden_reports[at]:
        texts.append(f"{team.direct_reports[at]:,} direct, {team.team_sizes[at]:,} in all")
    return texts + [
        f"{each.name} below: {each.below(member)}" for each in sums if team.direct_reports[at]
    ]


def _best_layout(team: Team, texts: list[list[str]]) -> TreeLayout:
    """Choose the wrapping and stacking that give the largest print, or a plainer one if close."""
    wrappings = [Boxes.around(texts, widest_line) for widest_line in WRAPS]
    layouts = [_lay_out(team, boxes, stack) for stack in STACKS for boxes in wrappings]
    enough = 0.93 * min(1.7, max(each.scale for each in layouts))
    return next(each for each in layouts if each.scale >= enough)


def _lay_out(team: Team, boxes: Boxes, stack: int) -> TreeLayout:
    """Lay out the boxes. A team of up to `stack` people hangs below its head as an indented list.

    So do colleagues without reports. All other teams spread out side by side.
    """
    size, parents = len(team.members), team.parents.tolist()
    order, below = (
        breadth_first_layers(team.parents)[0].tolist(),
        [list[int]() for _ in range(size + 1)],
    )
    counts, depths = [1] * (size + 1), [0] * (size + 1)
    for member in reversed(order):
        below[parents[member]].insert(0, member)
        counts[parents[member]] += counts[member]
        depths[parents[member]] = max(depths[parents[member]], depths[member] + 1)
    widths = [0.0] * (size + 1)
    columns: dict[int, list[list[int]]] = {}
    for member in [*reversed(order), size]:
        if counts[member] <= stack and member < size:
            widths[member] = boxes.width + INDENT * depths[member]
            continue
        alone = [
            each for each in below[member] if counts[each] == 1 and member < size and stack > 1
        ]
        columns[member] = [[each] for each in below[member] if each not in alone]
        stacks = ceil(len(alone) / stack)
        columns[member] += (
            [part.tolist() for part in np.array_split(alone, stacks)] if alone else []
        )
        widths[member] = (
            sum(widths[each[0]] + GAP + (INDENT if each[1:] else 0) for each in columns[member])
            - GAP
        )
    heights = [*boxes.heights, 0.0]
    lists = [height + STACKED for height in heights]  # of each member with all who hang below
    for member in reversed(order):
        lists[parents[member]] += lists[member]
    lefts, ys, hangs = [0.0] * (size + 1), [0.0] * size + [-DROP], [False] * size
    for member in [size, *order]:
        left, bottom = lefts[member], ys[member] + heights[member]
        for column in columns.get(member, ()):
            left, top = left + (INDENT if column[1:] else 0), bottom + DROP
            for each in column:
                lefts[each], ys[each], hangs[each] = left, top, len(column) > 1
                top += lists[each]
            left += widths[column[0]] + GAP
        if member not in columns:
            for each in below[member]:
                lefts[each], ys[each], hangs[each] = left + INDENT, bottom + STACKED, True
                bottom += lists[each]
    xs = [left + boxes.width / 2 for left in lefts]
    for member in reversed(order):
        if member in columns:
            xs[member] = (xs[columns[member][0][0]] + xs[columns[member][-1][0]]) / 2
    return TreeLayout(boxes, xs[:-1], ys[:-1], hangs, widths[size], max(map(add, ys, heights)))


def _reporting_line(
    member: int, above: int, xs: list[float], ys: list[float], placed: TreeLayout
) -> list[s.Point]:
    """Return the corners of the line from a manager down to a member."""
    _, width, heights = placed.boxes
    x = xs[member]
    y = ys[member]
    bottom = ys[above] + heights[above]
    rail, middle = x - width / 2 - INDENT / 2, y + heights[member] / 2
    if not placed.hangs[member]:
        return [(xs[above], bottom), (xs[above], bottom + DROP / 2), (x, bottom + DROP / 2), (x, y)]
    if abs(placed.xs[member] - placed.xs[above] - INDENT) < 1e-6:  # in its manager's own list
        return [
            (xs[above] - width / 2 + INDENT / 2, bottom),
            (xs[above] - width / 2 + INDENT / 2, middle),
            (x, middle),
        ]
    bar = bottom + DROP / 2
    return [(xs[above], bottom), (xs[above], bar), (rail, bar), (rail, middle), (x, middle)]


def _draw_without_names(team: Team, notes: list[str]) -> s.Picture:
    """Draw a team that is too large for boxes as its reporting lines alone."""
    size = len(team.members)
    xs, ys = np.array(forest(team.parents).layout_reingold_tilford(root=[size]).coords)[:-1].T
    xs = (xs - xs.min()) * ROOM[0] / max(np.ptp(xs), 1)
    ys = (ys - 1) * ROOM[1] / max(ys.max() - 1, 1)
    points = list(zip(xs.tolist(), ys.tolist(), strict=True))
    links = [
        [points[at], points[above]] for at, above in enumerate(team.parents.tolist()) if above >= 0
    ]
    shapes = [
        s.Lines(links, s.WALL, 0.6),
        s.Lines([[points[at] for at in team.route]] if team.route else [], s.VERMILION, 3),
    ]
    legend = [
        s.Key("reporting line", None, icon=s.stroke_icon(s.WALL, 1)),
        *([ROUTE] if team.route else []),
    ]
    notes.append("Too many people to name. Cut the chart to a team, or to fewer layers.")
    located = {id: (*point, -1) for id, point in zip(team.ids, points, strict=True)}
    return s.Picture(s.Scene(*ROOM, shapes), legend, located.__getitem__, notes, for_slide=True)
