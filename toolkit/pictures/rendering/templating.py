"""Scenes as SVG, through templates that escape every value."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from toolkit.pictures.rendering.scene import Cells, Point
from toolkit.results.cells import xml_text


def render(template: str, **values: object) -> str:
    return xml_text(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
    )
    environment.filters |= {"kind": _shape_name, "path": svg_path, "areas": _paths_by_colour}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _shape_name(shape: object) -> str:
    return type(shape).__name__


def svg_path(runs: Sequence[Sequence[Point]]) -> str:
    """Return SVG path data for some polylines: [[(0, 0), (1, 2)]] gives "M0.0 0.0L1.0 2.0"."""
    return "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in run) for run in runs)


def _paths_by_colour(cells: Cells) -> Iterator[tuple[str, str]]:
    """Yield each colour of a grid with the SVG path that covers its cells. Neighbours in a row
    share one rectangle, which keeps a large map's file small."""
    for number in np.unique(cells.numbers).tolist():
        edges = np.diff((cells.numbers == number).astype(np.int8), prepend=0, append=0)
        starts, ends = np.argwhere(edges == 1).tolist(), np.nonzero(edges == -1)[1].tolist()
        runs = (f"M{x} {y}H{end}v1H{x}z" for (y, x), end in zip(starts, ends, strict=True))
        yield cells.palette[number], "".join(runs)
