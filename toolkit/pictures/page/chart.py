"""A chart's page. Only those within the cut are in it: the others must not travel with the file."""

import numpy as np

from toolkit.model import Facts
from toolkit.pictures.page.shapes import ShapeTable, bar_chart_payload
from toolkit.pictures.subject import Subject
from toolkit.pictures.views import trees

MOST_DRAWN = 120


def chart_payload(subject: Subject, shapes: ShapeTable) -> Facts:
    """Return all that a chart's page shows. Its people are numbered as `team.members` are."""
    team, options = subject.team, subject.options
    assert team
    members, staffed = team.members.tolist(), ~team.tree.vacant[team.members]
    # A team's sum in all, less the sum below its head, would be the head's own amount.
    in_all = {f"{each.name} in all": each.in_all for each in subject.sums if team.root is None}
    figures = team.figures | in_all
    notices = [team.cut_note, *subject.notes_on_blanks, subject.report_withheld(in_all.values())]
    managers = list(zip(members, team.direct_reports.tolist(), strict=True))
    if subject.paths is not None and not subject.paths:
        notices.append("There is no route: the two are in separate trees.")
    tables = []
    if not team.is_cut:
        spans = np.bincount(team.direct_reports[staffed], minlength=1)[1:].tolist()
        tables += bar_chart_payload(
            "People by layer",
            ("layer", "people"),
            np.bincount(team.layers[staffed])[1:].tolist(),
            1,
        )
        tables += bar_chart_payload("Managers by span", ("direct reports", "managers"), spans, 1)
    colours = subject.colours and team.values_in(subject.colours)
    return {
        "figures": list(figures.items()),
        "notices": list(filter(None, notices)),
        "stage": _stage(subject, shapes),
        "tables": tables,
        "people": {
            "ids": team.ids,
            "labels": [team.values_in(line) for line in team.tree.lines],
            "parents": team.parents.tolist(),
            "layers": team.layers.tolist(),
            "direct": team.direct_reports.tolist(),
            "totals": team.team_sizes.tolist(),
            "group": colours and {"name": options.colour_by, "values": colours},
            "sums": [
                {"name": each.name, "below": [direct and each.below(at) for at, direct in managers]}
                for each in subject.sums
            ],
            "route": team.route,
            "hasRoot": team.root is not None,
            "routeNote": team.route_note,
        },
    }


def _stage(subject: Subject, shapes: ShapeTable) -> Facts:
    """Return the upper layers as a picture, with the box of each person in it."""
    assert subject.team
    upper = subject.team.upper_layers(
        MOST_DRAWN if len(subject.team.members) <= MOST_DRAWN else MOST_DRAWN // 3
    )
    if len(upper.members) > trees.MOST_NAMED:
        return {"form": "none", "scenes": [], "legend": [], "notes": []}
    picture = trees.draw_tree(upper, subject.colours, subject.sums)
    people = np.searchsorted(subject.team.members, upper.members).tolist()
    boxes = [(person, *map(round, box)) for person, box in zip(people, picture.boxes, strict=True)]
    notes = [note for note in picture.notes if note.startswith(trees.SUMS_NOTE)]
    if upper is not subject.team:
        notes.append("The picture has the upper layers. The list has everyone.")
    return {
        "form": "chart",
        "scenes": [shapes.number(picture.scene)],
        "legend": shapes.legend(picture.legend),
        "notes": notes,
        "boxes": boxes,
    }
