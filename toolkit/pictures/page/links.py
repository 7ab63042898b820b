"""What a page says of each node and link of a network's map. None of the file's text is in it but
the nodes' names."""

from collections import Counter
from math import isnan

import numpy as np

from toolkit.analysis.paths import Paths
from toolkit.model import Facts
from toolkit.pictures.subject import Subject
from toolkit.pictures.views.whole_network import NetworkMap
from toolkit.results.cells import cell_text
from toolkit.search.arrays import Array
from toolkit.wording import digits, percentage, readable

MOST_EDGES = 60_000


def links_payload(drawn: NetworkMap, paths: Paths | None) -> Facts | None:
    """Return what the page says of a network. Figures are lists over the edges or the nodes, by
    their names."""
    network, loads, graph = drawn.network, drawn.loads, drawn.network.graph
    if len(graph.tails) > MOST_EDGES:
        return None
    size = len(drawn.names)
    of_links: Facts = {
        "cost": [readable(graph.unit.length(each)) for each in graph.edge_costs.tolist()]
    }
    of_nodes: Facts = {"links out": np.bincount(drawn.tails, minlength=size).tolist()}
    overloaded = None
    if network.capacities is not None:
        of_links["capacity"] = _texts(network.capacities[network.rows])
    if loads:
        of_links["load"] = _texts(loads.loads)
        of_nodes["load in"] = _texts(np.bincount(drawn.heads, loads.loads, size))
        of_nodes["load out"] = _texts(np.bincount(drawn.tails, loads.loads, size))
        if loads.utilisations is not None:
            of_links["utilisation"] = [
                None if isnan(each) else percentage(each) for each in loads.utilisations.tolist()
            ]
            overloaded = np.flatnonzero(loads.utilisations > 1).tolist()
    if paths:
        through = Counter({drawn.place_of(state): count for state, count in paths.through_places})
        of_nodes[f"{paths.noun}s through it"] = [readable(through[place]) for place in range(size)]
    busiest = [edge for edge in loads.busiest_first() if loads.loads[edge]] if loads else []
    importance = np.bincount(drawn.tails, loads.loads if loads else None, size).astype(float)
    importance[drawn.ends_of(paths)] = np.inf
    return {
        "busiest": busiest,
        "overloaded": overloaded,
        "byImportance": np.argsort(-importance, kind="stable").tolist(),
        "radius": drawn.radius,
        "names": drawn.names,
        "points": drawn.points.round(1).tolist(),
        "ends": np.stack([drawn.tails, drawn.heads], axis=1).tolist(),
        "runs": np.reshape(drawn.polylines, (-1, 4)).round(1).tolist(),
        "ofNodes": list(of_nodes.items()),
        "ofLinks": list(of_links.items()),
    }


def link_edits_payload(subject: Subject) -> list[Facts] | None:
    """Return the edits that colour the picture of a network's paths, the most harmful first."""
    if subject.edits is None:
        return None
    return [
        {
            "ends": [*map(cell_text, edit.cells[:2])],
            "shade": (edit.key.label, edit.key.fill),
            "length": None if edit.after.length is None else readable(edit.after.length),
            "count": digits(edit.after.path_count),
        }
        for edit in subject.edits
    ]


def _texts(numbers: Array) -> list[str | None]:
    return [None if isnan(each) else readable(each) for each in numbers.tolist()]
