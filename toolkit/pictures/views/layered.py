"""A DAG in rows, from the top down, with nothing on top of anything else.

Every second row holds the links' labels, and a link has a slot of its own in each row that it
passes. igraph's layouts know no widths, and can put two vertices on one point.
"""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from toolkit.errors import TooLargeError
from toolkit.pictures.rendering.scene import Point

Size = tuple[float, float]

GAP, ROW_GAP, SWEEPS, MOST_SLOTS = 14, 14, 6, 100_000


class Layout(NamedTuple):
    nodes: list[Point]
    labels: list[Point]
    runs: list[list[Point]]  # of each link, from its upper end
    width: float
    height: float


def layered_layout(
    nodes: Sequence[Size], links: Sequence[tuple[int, int]], labels: Sequence[Size]
) -> Layout:
    """Lay out a DAG in rows. `nodes` has each node's width and height. A link is a pair of
    indexes into `nodes`, the lower first, and `labels[i]` is the size of link i's label."""
    # A rank is the number of a row. Nodes take the even rows, which leaves the odd ones for labels.
    ranks = [0] * len(nodes)
    for tail, head in sorted(links):
        ranks[head] = max(ranks[head], ranks[tail] + 2)
    if sum(ranks[head] - ranks[tail] for tail, head in links) > MOST_SLOTS:
        raise TooLargeError(
            "the paths have too many long links for a picture. Export them instead."
        )
    # Slots are numbered with the nodes first. Each link adds one in every row between its ends, of
    # which the first holds its label. Its chain lists its slots from tail to head.
    sizes = list(nodes)
    chains = []
    for (tail, head), label in zip(links, labels, strict=True):
        between = range(ranks[tail] + 1, ranks[head])
        chains.append([tail, *range(len(sizes), len(sizes) + len(between)), head])
        sizes += [label, *[(0, 0)] * (len(between) - 1)]
        ranks += between
    rows: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for slot, rank in enumerate(ranks):
        rows[rank].append(slot)
    xs = _x_positions(rows, chains, [size[0] for size in sizes])
    heights = [max(sizes[slot][1] for slot in row) for row in rows]
    tops = [0.0]
    for height, above, below in zip(heights, rows, [*rows[1:], rows[-1]], strict=True):
        tops.append(tops[-1] + height + ROW_GAP + min(40, 2 * max(len(above), len(below))))
    points = [(x, tops[rank] + heights[rank] / 2) for x, rank in zip(xs, ranks, strict=True)]

    def run(chain: list[int]) -> list[Point]:
        """Return a link's line. It is upright within each row, so that it slants only where there
        is nothing to cross."""
        ends = [
            (xs[slot], tops[ranks[slot]] + y) for slot in chain for y in (0, heights[ranks[slot]])
        ]
        return [points[chain[0]], *ends[1:-1], points[chain[-1]]]

    right = max(x + size[0] / 2 for x, size in zip(xs, sizes, strict=True))
    return Layout(
        points[: len(nodes)],
        [points[chain[1]] for chain in chains],
        [*map(run, chains)],
        right,
        tops[-2] + heights[-1],
    )


def _x_positions(
    rows: list[list[int]], chains: list[list[int]], widths: list[float]
) -> list[float]:
    """Return the x of each slot (a node, a label, or a point that a link passes). `rows` lists
    the slots of each row, and is reordered in place. `chains` lists those along each link.

    This is the barycentre method: in sweeps down and up, each slot moves to the mean of its
    neighbours in the row before.
    """
    above: list[list[int]] = [[] for _ in widths]
    below: list[list[int]] = [[] for _ in widths]
    for upper, lower in (pair for chain in chains for pair in pairwise(chain)):
        above[lower].append(upper)
        below[upper].append(lower)
    xs = [0.0] * len(widths)
    for sweep in range(SWEEPS + 1):
        for row in rows if sweep % 2 == 0 else rows[::-1]:
            near = above if sweep % 2 == 0 else below
            if sweep == SWEEPS:  # the last one balances both sides
                targets = {
                    slot: fmean([xs[n] for n in above[slot] + below[slot]] or [xs[slot]])
                    for slot in row
                }
            else:
                targets = {slot: fmean([xs[n] for n in near[slot]] or [xs[slot]]) for slot in row}
                row.sort(key=targets.__getitem__)
            for slot, x in zip(
                row,
                _without_overlaps([targets[slot] for slot in row], [widths[slot] for slot in row]),
                strict=True,
            ):
                xs[slot] = x
    left = min(x - width / 2 for x, width in zip(xs, widths, strict=True))
    return [x - left for x in xs]


def _without_overlaps(targets: list[float], widths: list[float]) -> list[float]:
    """Return the centres of a row of boxes, in order, as near to their `targets` as the widths
    allow. Those that would overlap move as one block (pool adjacent violators)."""
    # offsets[i] is box i's centre if all are packed tightly, and a block shifts from there by the
    # mean that its boxes want. A block is (the sum of their wanted shifts, their count).
    offsets = [0.0]
    blocks: list[tuple[float, int]] = []
    for one, other in pairwise(widths):
        offsets.append(offsets[-1] + (one + other) / 2 + GAP)
    for target, offset in zip(targets, offsets, strict=True):
        total = target - offset
        count = 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            total, count = total + blocks[-1][0], count + blocks.pop()[1]
        blocks.append((total, count))
    shifts = (total / count for total, count in blocks for _ in range(count))
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
