"""A team from the top down, in the shape of a slide."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from toolkit.errors import TooLargeError
from toolkit.model.forests import by_layer, forest
from toolkit.model.looks import Totals
from toolkit.pictures import scene as s
from toolkit.pictures.frames import Words
from toolkit.pictures.teams import Team

MOST_NAMED, MOST_MEMBERS, MOST_LAYERS, MOST_COLOURS = 600, 50_000, 5_000, 12
ROOM = 1520, 690  # that a slide leaves for the picture
PAD, GAP, INDENT, DROP, STACKED = 8, 14, 18, 34, 10
STACKS, WRAPS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 40), (240, 150, 100)
LINE = s.Key("reporting line", None, icon=s.stroke_icon(s.GREY, 2))
ROUTE = s.Key("the route", None, icon=s.stroke_icon(s.VERMILION, 4))


class Placed(NamedTuple):
    """Each member's middle across and top edge, and whether its line comes in from the side."""

    xs: list[float]
    ys: list[float]
    hangs: list[bool]
    width: float
    height: float

    @property
    def scale(self) -> float:
        return min(ROOM[0] / self.width, ROOM[1] / self.height)


def draw_tree(team: Team, colours: Sequence[str] | None, sums: Sequence[Totals]) -> s.Picture:
    """`colours` has the value by which each of the tree's members is coloured."""
    if len(team.members) > MOST_MEMBERS or team.layers.max() > MOST_LAYERS:
        raise TooLargeError(
            f"a picture holds {MOST_MEMBERS:,} people in {MOST_LAYERS:,} layers. "
            "Cut the chart with `root=` or `depth=`, or draw it as an HTML page."
        )
    chain = " > ".join(team.lines[member][0] for member in team.route)
    notes = [team.cut_note, f"Route: {chain}. {team.route_note}" if chain else ""]
    if len(team.members) > MOST_NAMED:
        return _lines_alone(team, notes)
    texts = [_texts(team, at, sums) for at in range(len(team.members))]
    words, box, placed = _best_fit(team, texts)
    fills, legend = fills_of(team, colours)
    stretch = (
        min(2.0, ROOM[0] / placed.scale / placed.width),
        min(1.8, ROOM[1] / placed.scale / placed.height),
    )
    xs = [(x - box[0] / 2) * stretch[0] + box[0] / 2 for x in placed.xs]
    ys = [y * stretch[1] for y in placed.ys]
    links = {
        at: _link(at, above, xs, ys, box, placed)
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
            s.Box(x - box[0] / 2, y, *box, fills[at], edge, 5),
            *words[at].around(x, y + box[1] / 2, s.INK, s.WALL),
        ]
    points = {
        id: (x - box[0] / 2, y + box[1] / 2, -1) for id, x, y in zip(team.ids, xs, ys, strict=True)
    }
    scene = s.Scene(max(xs) + box[0] / 2, max(ys) + box[1], shapes)
    return s.Picture(
        scene,
        [*legend, LINE, *([ROUTE] if chain else [])],
        points.__getitem__,
        notes,
        for_slide=True,
        box=box,
    )


def fills_of(team: Team, colours: Sequence[str] | None) -> tuple[list[str], list[s.Key]]:
    """The commonest values of those shown get a colour each."""
    if colours is None:
        return [s.FAINT] * len(team.members), []
    values = team.of(colours)
    spelled = {value.casefold(): value for value in reversed(values) if value}
    counts = dict(
        zip(*np.unique([value.casefold() for value in values], return_counts=True), strict=True)
    )
    common = sorted(spelled, key=lambda key: (-counts[key], key))[:MOST_COLOURS]
    common.sort(key=lambda key: re.sub("[0-9]+", lambda number: number[0].zfill(20), key))
    palette = dict(zip(common, s.GROUPS, strict=False))
    fills = [palette.get(value.casefold(), s.FAINT) for value in values]
    rest = [s.Key("other or blank", s.FAINT, s.GREY)] if s.FAINT in fills else []
    return fills, [*(s.Key(spelled[key], fill, s.GREY) for key, fill in palette.items()), *rest]


def _texts(team: Team, at: int, sums: Sequence[Totals]) -> list[str]:
    member, texts = int(team.members[at]), list(team.lines[at])
    if team.hidden[at]:
        texts.append(f"{team.direct[at]:,} direct, {team.totals[at]:,} in all")
    return texts + [f"{each.name} below: {each.below(member)}" for each in sums if team.direct[at]]


def _best_fit(team: Team, texts: list[list[str]]) -> tuple[list[Words], s.Point, Placed]:
    """The wrapping and stacking that give the largest print. A plainer one wins if it is close."""
    wrappings = []
    for most in WRAPS:
        words = [Words(lines, 12, most) for lines in texts]
        width, height = max(30, *(each.width for each in words)), max(each.height for each in words)
        wrappings.append((words, (width + 2 * PAD, height + 1.5 * PAD)))
    best: Any = None
    for stack in STACKS:
        for words, box in wrappings:
            placed = _place(team, box, stack)
            if best is None or min(placed.scale, 1.7) > 1.12 * best[2].scale:
                best = words, box, placed
    return best  # type: ignore[no-any-return]


def _place(team: Team, box: s.Point, stack: int) -> Placed:
    """A team of up to `stack` people hangs below its head as an indented list, and so do
    colleagues without reports. All other teams spread out side by side."""
    size, parents = len(team.members), team.parents.tolist()
    order, below = by_layer(team.parents)[0].tolist(), [list[int]() for _ in range(size + 1)]
    counts, depths = [1] * (size + 1), [0] * (size + 1)
    for member in reversed(order):
        below[parents[member]].insert(0, member)
        counts[parents[member]] += counts[member]
        depths[parents[member]] = max(depths[parents[member]], depths[member] + 1)
    widths, columns = [0.0] * (size + 1), dict[int, list[list[int]]]()
    for member in [*reversed(order), size]:
        if counts[member] <= stack and member < size:
            widths[member] = box[0] + INDENT * depths[member]
            continue
        alone = [
            each for each in below[member] if counts[each] == 1 and member < size and stack > 1
        ]
        columns[member] = [[each] for each in below[member] if each not in alone]
        stacks = -(-len(alone) // stack)
        columns[member] += (
            [part.tolist() for part in np.array_split(alone, stacks)] if alone else []
        )
        widths[member] = (
            sum(widths[each[0]] + GAP + (INDENT if each[1:] else 0) for each in columns[member])
            - GAP
        )
    lefts, ys, hangs = [0.0] * (size + 1), [0.0] * size + [-box[1] - DROP], [False] * size
    for member in [size, *order]:
        left, row = lefts[member], 1
        for column in columns.get(member, ()):
            left += INDENT if column[1:] else 0
            for at, each in enumerate(column):
                lefts[each], hangs[each] = left, len(column) > 1
                ys[each] = ys[member] + box[1] + DROP + at * (box[1] + STACKED)
            left += widths[column[0]] + GAP
        for each in () if member in columns else below[member]:
            lefts[each], ys[each], hangs[each] = (
                left + INDENT,
                ys[member] + row * (box[1] + STACKED),
                True,
            )
            row += counts[each]
    xs = [left + box[0] / 2 for left in lefts]
    for member in reversed(order):
        if member in columns:
            xs[member] = (xs[columns[member][0][0]] + xs[columns[member][-1][0]]) / 2
    return Placed(xs[:-1], ys[:-1], hangs, widths[size], max(ys) + box[1])


def _link(
    member: int, above: int, xs: list[float], ys: list[float], box: s.Point, placed: Placed
) -> list[s.Point]:
    x, y, bottom = xs[member], ys[member], ys[above] + box[1]
    rail, middle = x - box[0] / 2 - INDENT / 2, y + box[1] / 2
    if not placed.hangs[member]:
        return [(xs[above], bottom), (xs[above], bottom + DROP / 2), (x, bottom + DROP / 2), (x, y)]
    if abs(placed.xs[member] - placed.xs[above] - INDENT) < 1e-6:  # in its manager's own list
        return [
            (xs[above] - box[0] / 2 + INDENT / 2, bottom),
            (xs[above] - box[0] / 2 + INDENT / 2, middle),
            (x, middle),
        ]
    bar = bottom + DROP / 2
    return [(xs[above], bottom), (xs[above], bar), (rail, bar), (rail, middle), (x, middle)]


def _lines_alone(team: Team, notes: list[str]) -> s.Picture:
    size = len(team.members)
    xs, ys = np.array(forest(team.parents).layout_reingold_tilford(root=[size]).coords)[:-1].T
    xs, ys = (
        (xs - xs.min()) * ROOM[0] / max(np.ptp(xs), 1),
        (ys - 1) * ROOM[1] / max(ys.max() - 1, 1),
    )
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
