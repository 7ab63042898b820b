"""A maze's file with more walls in it, and all else as it was."""

import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np

from toolkit.files import FileName
from toolkit.model import Array
from toolkit.model.looks import Cell
from toolkit.problems.maze.graphs.cell_graph import cell_graph
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.file_formats import JPEG
from toolkit.reading.maze.formats import wall_diagrams
from toolkit.reading.maze.formats.rows import TYPESET
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.source import Source, suffix_of

STRUCTURED_FORMATS = {".toml", ".tmx", ".tmj", ".png", ".gif", ".bmp", ".svg", ".xlsx"}
TOML_MAP = re.compile(
    r'''(?ims)^[ \t]*["']?map["']?[ \t]*=[ \t]*(""".*?"""|\'\'\'.*?\'\'\'|"[^\n]*"|'[^\n]*')'''
)


class MazeWriter(NamedTuple):
    """Writes a maze's file again with more walls.

    `cells` is the input that holds the grid: `file` itself, its TOML `map`, or the file it names.
    """

    file: Source
    cells: Source
    marked: MarkedGrid | None
    reread: Callable[[Source], Grid]

    def with_walls(self, edited: Grid, walls: Sequence[Cell], name: FileName) -> bytes:
        """Return the bytes of the maze's file with `walls` added, to be saved as `name`.
        `edited` is the grid with those walls. New text is read again and compared with it, so
        that no unusual layout gives another maze."""
        cells = self.cells
        is_inline = cells is not self.file and cells.name == self.file.name
        old_suffix, new_suffix = (self.file if is_inline else cells).suffix, suffix_of(name)
        if str(name) == "-":
            raise cells.error("`write=` needs the name of a file. Give one.")
        if old_suffix != new_suffix and (
            not cells.is_text or {old_suffix, new_suffix} & STRUCTURED_FORMATS
        ):
            raise cells.error(
                f"the maze is written as it came. "
                f"End the name of `write=` in {old_suffix or '.txt'}."
            )
        if cells.is_picture:
            return self._picture_with_walls(walls)
        if not cells.is_text:
            raise cells.error("a workbook's maze cannot be written. Save it as CSV first.")
        text = self._text_with_walls(walls)
        if not _have_same_moves(self.reread(Source.of(cells.name, text)), edited):
            raise cells.error("this layout cannot be written. Give the maze as plain rows.")
        if is_inline:
            text, cells = self._toml_with_map(text), self.file
        return cells.encode(text.replace("\n", "\r\n") if "\r\n" in cells.as_written else text)

    def _text_with_walls(self, walls: Sequence[Cell]) -> str:
        """Return the text that holds the grid, with these cells made walls, in whichever format
        it has."""
        source, marked = self.cells, self.marked
        lines = source.text.split("\n")
        if not walls:
            return source.text
        if marked is None:
            return "\n".join(_movingai_with_walls(lines, walls))
        if marked.fences is not None:  # thin walls between the cells
            return "\n".join(wall_diagrams.with_cells_closed(source, walls))
        if marked.noun == "mark":  # which only nested lists have
            return self._json_with_walls(marked, walls)
        if not marked.lines:
            return self._tiled_map_with_walls(marked, walls)
        wall, (_, height, width) = self._wall_mark(marked), marked.numbers.shape
        for slice_index, row, column in sorted(walls, reverse=True):
            line = marked.lines[row_index := slice_index * height + row]
            rows_before = row_index - marked.lines.index(line)  # a pasted line holds several rows
            lines[line - 1] = _replace_cell(
                lines[line - 1],
                marked,
                rows_before * width + column,
                wall,
                marked.numbers[slice_index, row],
            )
        return "\n".join(lines)

    def _json_with_walls(self, marked: MarkedGrid, walls: Sequence[Cell]) -> str:
        """Return JSON's nested lists with these cells made walls. Each cell must be one
        character, so that the nth character that is no punctuation is the nth cell."""
        characters = list(self.cells.text)
        offsets = [index for index, mark in enumerate(characters) if mark not in '[],"\n\t ']
        if len(offsets) != marked.numbers.size:
            raise self.cells.error("this layout cannot be written. Give the maze as plain rows.")
        for cell in walls:
            characters[offsets[np.ravel_multi_index(cell, marked.numbers.shape)]] = self._wall_mark(
                marked
            )
        return "".join(characters)

    def _wall_mark(self, marked: MarkedGrid) -> str:
        """Return the mark to write for a new wall: of the marks that mean wall, the one that the
        maze uses most. A tie goes to the usual one, which is 0 among costs or beside `-`, and
        otherwise `#`."""
        counts = dict(zip(marked.names, np.bincount(marked.numbers.ravel()).tolist(), strict=False))
        usual = ["0"] if marked.noun == "cost" or "-" in counts else ["#"]
        walls = [mark for mark, tile in marked.symbols.items() if tile.role == Role.WALL]
        if not (walls := walls or (usual if marked.noun == "cost" else [])):
            raise self.cells.error("nothing in the legend is a wall. Give one with `legend=`.")
        return max(walls, key=lambda mark: (counts.get(mark, 0), mark in usual))

    def _toml_with_map(self, rows: str) -> str:
        """Return the TOML file's text with `rows` as its `map`. The quotes are kept, unless the
        old rows were written with escapes."""
        text = self.file.text
        old = self.cells.text.lstrip("\n")
        new = rows.lstrip("\n")
        if not (match := TOML_MAP.search(text)):
            raise self.file.error("this layout cannot be written. Put the map in triple quotes.")
        value = (
            match[1].replace(old, new, 1)
            if old in match[1]
            else json.dumps(new, ensure_ascii=False)
        )
        return text[: match.start(1)] + value + text[match.end(1) :]

    def _picture_with_walls(self, walls: Sequence[Cell]) -> bytes:
        """Return the picture's bytes with each of these cells painted in the colour of a wall."""
        from PIL import Image

        assert self.marked
        if self.marked.fences is not None or self.cells.data.startswith(JPEG):
            raise self.cells.error("only a PNG, GIF or BMP of square cells can be written again.")
        picture, side = (
            Image.open(io.BytesIO(self.cells.data)),
            self.marked.choices.facts["cell_size"],
        )
        symbols = {"#000000": Tile(Role.WALL)} | self.marked.symbols
        wall = self._wall_mark(replace(self.marked, symbols=symbols))
        painted = picture.convert("RGBA" if picture.format == "PNG" else "RGB")
        stream = io.BytesIO()
        if picture.mode.startswith("I") or (
            picture.format != "PNG" and "transparency" in picture.info
        ):
            raise self.cells.error("this picture cannot be written. Save it as an 8-bit PNG first.")
        for _, row, column in walls:
            top, left = np.add(self.marked.corner, (row * side, column * side)).tolist()
            painted.paste(wall, (left, top, left + side, top + side))
        painted.save(stream, picture.format)
        return stream.getvalue()

    def _tiled_map_with_walls(self, marked: MarkedGrid, walls: Sequence[Cell]) -> str:
        """Return a Tiled map with the new walls in a top layer, which the designer can hide or
        merge."""
        if not (wall := self._wall_mark(marked)).isdigit() or not int(wall):
            raise self.cells.error("no tile is a wall. Give one with `legend=`.")
        ids, text = np.zeros(marked.numbers.shape, int), self.cells.text
        for cell in walls:
            ids[cell] = int(wall)
        # The new layer needs an id above every id in the file.
        layer_id = 1 + max(
            map(int, re.findall(r'(?:\bid"?\s*[=:]\s*"?)([0-9]{1,9})', text)), default=0
        )
        box = dict(
            zip(("y", "x", "height", "width"), (*marked.corner, *ids.shape[1:]), strict=True)
        )
        layer = {"id": layer_id, "name": "blocks", **box, "x": 0, "y": 0}
        text = re.sub(r'(nextlayerid"?\s*[=:]\s*"?)[0-9]+', rf"\g<1>{layer_id + 1}", text)
        if text.lstrip().startswith("{"):
            document = json.loads(text)
            data = {"data": ids.ravel().tolist()}
            content = {"chunks": [box | data]} if document.get("infinite") else data
            document["layers"].append(
                layer | content | {"type": "tilelayer", "visible": True, "opacity": 1}
            )
            return json.dumps(document, ensure_ascii=False) + "\n"
        rows = "\n" + ",\n".join(",".join(map(str, row)) for row in ids[0].tolist()) + "\n"
        rows = f"<chunk {_xml_attributes(box)}>{rows}</chunk>" if "<chunk" in text else rows
        above, end, rest = text.rpartition("</map>")
        added = (
            f' <layer {_xml_attributes(layer)}>\n  <data encoding="csv">{rows}</data>\n </layer>\n'
        )
        return above + added + end + rest


def _xml_attributes(values: Mapping[str, object]) -> str:
    return " ".join(f"{name}={quoteattr(str(value))}" for name, value in values.items())


def _replace_cell(line: str, marked: MarkedGrid, index: int, wall: str, row: Array) -> str:
    """Return a line of the file with its cell number `index`, from 0, replaced by `wall`. `row`
    has the cells of the maze's row, as indexes into `marked.names`."""
    if marked.noun == "character":
        for mark, plain in TYPESET.items():
            line = line if mark in marked.symbols else line.replace(mark, plain)
    # Cells between separators, as in `#, ., #`. The spaces around the cell are kept.
    for separator in "\t;|,":
        if separator not in marked.symbols and line.count(separator) >= max(1, len(row) - 1):
            cells = line.split(separator)
            cells[index] = re.sub(r"\S(.*\S)?|$", lambda match: wall, cells[index], count=1)
            return separator.join(cells)
    # Cells side by side, as in `#.#`. The row may begin with spaces, after any indent.
    written = "".join(marked.names[number] for number in row.tolist())
    if index < len(row) and len(written) == len(row) and line.strip() == written.strip():
        start = len(line) - len(line.lstrip()) - (len(written) - len(written.lstrip())) + index
        return line[:start] + wall + line[start + 1 :]
    # Cells with spaces between them, as in `# . #`.
    matches = list(re.finditer(r"\S" if marked.noun == "character" else r"\S+", line))[index:]
    return line[: matches[0].start()] + wall + line[matches[0].end() :] if matches else line


def _movingai_with_walls(lines: list[str], walls: Sequence[Cell]) -> list[str]:
    """Put `@`, MovingAI's wall, in these cells. The rows are the lines below the line `map`."""
    top = next(index for index, line in enumerate(lines) if line.strip().lower() == "map")
    rows = [index for index in range(top + 1, len(lines)) if lines[index].strip()]
    for _, row, column in walls:
        cells = lines[rows[row]].strip()
        lines[rows[row]] = f"{cells[:column]}@{cells[column + 1 :]}"
    return lines


def _have_same_moves(one: Grid, other: Grid) -> bool:
    if one.terrain.shape != other.terrain.shape or one.start != other.start:
        return False
    return np.array_equal(_edges(one), _edges(other))


def _edges(grid: Grid) -> Array:
    """Return a grid's moves as two rows: move i goes from the cell `[0, i]` to the cell `[1,
    i]`."""
    graph = cell_graph(grid)
    return np.stack([grid.open_cells[graph.tails], grid.open_cells[graph.heads]])
