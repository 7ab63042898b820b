"""Maps from the Tiled editor: `.tmx`, `.tmj`, and its CSV. A tile's id is as in the file."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from toolkit.errors import InputError
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.formats.tiled.document import ID_BITS, Document
from toolkit.reading.maze.formats.tiled.flattening import flattened
from toolkit.reading.maze.formats.tiled.meanings import IdLegend, unknown_marks
from toolkit.reading.maze.legend import Symbols
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.source import Source

ROW_OF_IDS = re.compile(r" *-?[0-9]{1,10} *(?:[,;\t] *-?[0-9]{1,10} *)+[,;\t]? *")


def is_map(source: Source) -> bool:
    """Return whether a text is a Tiled map, in JSON or in XML."""
    opening = source.text[:2000]
    if opening.lstrip().startswith("{"):
        return '"tilewidth"' in source.text and '"layers"' in source.text
    return bool(re.search(r"<map\s[^>]*tilewidth", opening))


def is_csv(source: Source, legend: Symbols | None) -> bool:
    """Return whether a text is Tiled's CSV export, which is rows of tile ids.

    With a legend, it is unless it reads as a plain maze of digits: some id is negative or has
    two digits, the legend has ranges, or another digit than 0 is the wall. With None, it must
    differ from a table of numbers: it has -1 (no tile), few distinct ids, and not the diagonal
    of a matrix.
    """
    lines = [
        line for line in source.text[:20_000].split("\n")[:-1] or [source.text] if line.strip()
    ]
    if not lines or not all(map(ROW_OF_IDS.fullmatch, lines)):
        return False
    rows = [re.findall("-?[0-9]+", line) for line in lines]
    ids = {id for row in rows for id in row}
    if legend is not None:
        walls = {id for id in ids if legend.get(id) == Tile(Role.WALL)}
        is_zero_open = (
            "0" in ids and len(ids) > 2 and walls and not any("0" in marks for marks in legend)
        )
        has_ranges = any(re.search(r"^\*$|[0-9](-|\.\.|,)[0-9]", marks) for marks in legend)
        return bool(is_zero_open or has_ranges or re.search("-|[0-9]{2}", source.text))
    is_matrix = all(row[at : at + 1] in (["0"], ["-1"]) for at, row in enumerate(rows))
    return (
        "-1" in ids
        and len(rows[0]) > 3
        and 3 * len(ids) <= len(rows) * len(rows[0])
        and not is_matrix
    )


def read_csv(source: Source, legend: Symbols) -> MarkedGrid:
    """Read Tiled's CSV export of one layer. The legend must give each tile id a meaning."""
    rows = {n: text for n, text in enumerate(source.text.split("\n"), 1) if text.strip()}
    cells = [re.findall("-?[0-9]+", text) for text in rows.values()]
    for (line, text), row in zip(rows.items(), cells, strict=True):
        if len(row) != len(cells[0]) or not ROW_OF_IDS.fullmatch(text):
            raise source.error(f"expected {len(cells[0])} tile ids, as in the first row.", line)
    ids = np.array(cells).astype(np.int64)
    # Clear the high bits that say how a tile is flipped, but keep small negatives such as -1.
    ids = np.where((ids < 0) & (ids > -(1 << 20)), ids, ids & ID_BITS)
    by_id = IdLegend(source, legend)
    meanings = {id: by_id.named(id) or by_id.others for id in np.unique(ids).tolist()}
    if unknown := [id for id, tile in meanings.items() if tile is None]:
        raise unknown_marks(source, unknown, [])
    symbols = legend | {str(id): tile for id, tile in meanings.items() if tile}
    return replace(MarkedGrid.of(source, ids, symbols, "tile id"), lines=list(rows))


def read_map(source: Source, legend: Symbols, layers: str | Sequence[str]) -> MarkedGrid:
    """Read a `.tmx` or `.tmj` map. What a malformed file raises is reported as an input error."""
    try:
        return flattened(Document(source), legend, [layers] if isinstance(layers, str) else layers)
    except InputError:
        raise
    except (KeyError, TypeError, IndexError, AttributeError, OverflowError, zlib.error) as error:
        raise source.error(f"this is not a sound Tiled map ({error!r}). Save it again.") from None
    except (ValueError, RecursionError) as error:
        raise source.error(f"this is not a sound Tiled map ({error}). Save it again.") from None
