"""Scenes, legends and tables as the payload holds them."""

from base64 import b64encode
from collections.abc import Sequence

import numpy as np

from toolkit.model import Array, Facts
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.templating import svg_path
from toolkit.pictures.sketches import binned
from toolkit.type_names import CellValue, JsonValue
from toolkit.wording import readable

MOST_BARS = 30


class ShapeTable:
    """Numbers the distinct shapes of a page, so that it holds each once. Boards share most."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[JsonValue, ...], int] = {}

    @property
    def table(self) -> list[tuple[JsonValue, ...]]:
        return list(self._numbers)

    def number(self, shape: s.Shape) -> int:
        """Return a shape's number in the table. A scene refers to its own shapes by theirs."""
        fields: tuple[JsonValue, ...]
        match shape:
            case s.Scene():
                fields = (*shape[:2], tuple(map(self.number, shape.shapes)), *shape[3:])
            case s.Lines(runs, colour, width):
                fields = svg_path(runs), colour, width
            case s.Polygon(corners, fill):
                fields = svg_path([corners]), fill
            case s.Cells(x, y, side, numbers, palette):
                fields = x, y, side, numbers.shape[1], packed_integers(numbers), tuple(palette)
            case _:
                fields = tuple(shape)
        row = type(shape).__name__, *(round(f, 2) if isinstance(f, float) else f for f in fields)
        return self._numbers.setdefault(row, len(self._numbers))

    def legend(self, keys: Sequence[s.Key]) -> list[tuple[str, int]]:
        return [(key.label, self.number(key.swatch)) for key in keys]


def packed_integers(numbers: Array | Sequence[int]) -> tuple[int, str]:
    """Return how many bytes each number takes, and all of them in base 64."""
    numbers = np.asarray(numbers)
    size = next(size for size in (1, 2, 4) if numbers.max(initial=0) < 256**size)
    return size, b64encode(np.asarray(numbers, f"<u{size}").tobytes()).decode()


def table_payload(title: str, columns: Sequence[str], rows: Sequence[Sequence[CellValue]]) -> Facts:
    texts = [["none" if cell is None else readable(cell) for cell in row] for row in rows]
    return {"title": title, "columns": columns, "rows": texts}


def bar_chart_payload(
    title: str, columns: Sequence[str], counts: Sequence[int], first: int
) -> list[Facts]:
    """Return a chart of counts by distance from `first` on, in a list that is empty if they are."""
    found = binned(counts, MOST_BARS, first)
    rows = [(bar.label, readable(bar.value)) for bar in found]
    shares = [round(bar.share, 4) for bar in found]
    return [{"title": title, "columns": columns, "rows": rows, "bars": shares}] if found else []
