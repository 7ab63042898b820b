"""Scenes, legends and tables as the payload holds them."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np

from toolkit.model import Array, Facts
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.templating import outline
from toolkit.pictures.sketches import binned
from toolkit.wording import readable

MOST_BARS = 30


class Shapes:
    """Each distinct shape once, as its name and its fields. Boards share most of theirs."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[Any, ...], int] = {}

    @property
    def table(self) -> list[tuple[Any, ...]]:
        return list(self._numbers)

    def number(self, shape: s.Shape) -> int:
        fields: tuple[Any, ...]
        match shape:
            case s.Scene():
                fields = (*shape[:2], tuple(map(self.number, shape.shapes)), *shape[3:])
            case s.Lines(runs, colour, width):
                fields = outline(runs), colour, width
            case s.Polygon(corners, fill):
                fields = outline([corners]), fill
            case s.Cells(x, y, side, numbers, palette):
                fields = x, y, side, numbers.shape[1], packed(numbers), tuple(palette)
            case _:
                fields = tuple(shape)
        row = type(shape).__name__, *(round(f, 2) if isinstance(f, float) else f for f in fields)
        return self._numbers.setdefault(row, len(self._numbers))

    def legend(self, keys: Sequence[s.Key]) -> list[tuple[str, int]]:
        return [(key.label, self.number(key.swatch)) for key in keys]


def packed(numbers: Array | Sequence[int]) -> tuple[int, str]:
    """Return how many bytes each number takes, and all of them in base 64."""
    numbers = np.asarray(numbers)
    size = next(size for size in (1, 2, 4) if numbers.max(initial=0) < 256**size)
    return size, b64encode(np.asarray(numbers, f"<u{size}").tobytes()).decode()


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Facts:
    texts = [["none" if cell is None else readable(cell) for cell in row] for row in rows]
    return {"title": title, "columns": columns, "rows": texts}


def bars(title: str, columns: Sequence[str], counts: Sequence[int], first: int) -> list[Facts]:
    found = binned(counts, MOST_BARS, first)
    rows = [(bar.label, readable(bar.value)) for bar in found]
    shares = [round(bar.share, 4) for bar in found]
    return [{"title": title, "columns": columns, "rows": rows, "bars": shares}] if found else []
