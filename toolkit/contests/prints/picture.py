"""Two prints side by side, with the minutiae that match."""

from pathlib import PurePath

import numpy as np

from toolkit.contests.prints.gallery import Gallery, Verdict
from toolkit.contests.prints.matching import HALF
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import framed

GAP = 30
GREYS = ("#ffffff", "#e4e6ea", "#c3c8d2", "#a7aebb", "#868e9c")


def match_scene(gallery: Gallery, verdict: Verdict) -> s.Scene:
    prints = verdict.probe, gallery.scans[verdict.closest].print
    matched = verdict.match.ones, verdict.match.others
    lefts = 0, HALF * verdict.probe.layers.shape[1] + GAP
    shapes: list[s.Shape] = []
    marks: list[s.Shape] = []
    ends = []
    for each, left, chosen in zip(prints, lefts, matched, strict=True):
        darkness = (each.layers[..., 0] + 1) / 2 * each.layers[..., 1]
        shapes.append(
            s.Cells(left, 0, HALF, np.rint(darkness * (len(GREYS) - 1)).astype(int), GREYS)
        )
        points = [(left + at.real, at.imag) for at in each.minutiae.points.tolist()]
        ends.append([points[at] for at in chosen])
        marks += [
            *(s.Dot(x, y, 2.5, s.BLUE) for x, y in points),
            *(s.Dot(x, y, 4, s.VERMILION) for x, y in ends[-1]),
        ]
    shapes += [s.Lines(list(zip(*ends, strict=True)), s.VERMILION, 0.8), *marks]
    size = (
        lefts[1] + HALF * prints[1].layers.shape[1],
        HALF * max(len(each.layers) for each in prints),
    )
    legend = [
        s.Key("ridge", GREYS[-1]),
        s.Key("minutia", s.BLUE),
        s.Key("matched minutia", s.VERMILION),
    ]
    row = verdict.row
    title = f"{PurePath(row['print']).name} and {gallery.files[verdict.closest].name}"
    person = row["person"] or "nobody matches well enough"
    summary = f"{person} · score {row['score']} · {len(ends[0])} minutiae match"
    return framed(s.Picture(s.Scene(*size, shapes), legend), title, summary)
