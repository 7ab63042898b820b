"""Two prints side by side, with the minutiae that match."""

from pathlib import PurePath

import numpy as np

from toolkit.contests.prints.gallery import Gallery, Verdict
from toolkit.contests.prints.matching import DOWNSAMPLING
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import framed

GAP = 30
GREYS = ("#ffffff", "#e4e6ea", "#c3c8d2", "#a7aebb", "#868e9c")


def match_scene(gallery: Gallery, verdict: Verdict) -> s.Scene:
    """Draw the unknown print on the left and the gallery's closest on the right, with a line
    between each pair of matched minutiae (ridge endings and forks)."""
    prints = verdict.match.probe, gallery.scans[verdict.closest].print
    matched = verdict.match.probe_indices, verdict.match.known_indices
    lefts = 0, DOWNSAMPLING * verdict.match.probe.ridge_map.shape[1] + GAP
    shapes: list[s.Shape] = []
    marks: list[s.Shape] = []
    matched_points = []
    for fingerprint, left, indices in zip(prints, lefts, matched, strict=True):
        darkness = (fingerprint.ridge_map[..., 0] + 1) / 2 * fingerprint.ridge_map[..., 1]
        shapes.append(
            s.Cells(left, 0, DOWNSAMPLING, np.rint(darkness * (len(GREYS) - 1)).astype(int), GREYS)
        )
        points = [(left + point.real, point.imag) for point in fingerprint.minutiae.points.tolist()]
        matched_points.append([points[index] for index in indices])
        marks += [
            *(s.Dot(x, y, 2.5, s.BLUE) for x, y in points),
            *(s.Dot(x, y, 4, s.VERMILION) for x, y in matched_points[-1]),
        ]
    shapes += [s.Lines(list(zip(*matched_points, strict=True)), s.VERMILION, 0.8), *marks]
    size = (
        lefts[1] + DOWNSAMPLING * prints[1].ridge_map.shape[1],
        DOWNSAMPLING * max(len(fingerprint.ridge_map) for fingerprint in prints),
    )
    legend = [
        s.Key("ridge", GREYS[-1]),
        s.Key("minutia", s.BLUE),
        s.Key("matched minutia", s.VERMILION),
    ]
    row = verdict.row
    title = f"{PurePath(row['print']).name} and {gallery.files[verdict.closest].name}"
    person = row["person"] or "nobody matches well enough"
    summary = f"{person} · score {row['score']} · {len(matched_points[0])} minutiae match"
    return framed(s.Picture(s.Scene(*size, shapes), legend), title, summary)
