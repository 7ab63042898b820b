"""Which edits leave one shortest path? `analysis/uniqueness.py` looks for them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

from toolkit.analysis import uniqueness
from toolkit.analysis.editors import editor_of
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import InputError
from toolkit.files import FileName, atomic_write, require_writable
from toolkit.model.editing import Edit, Editor
from toolkit.questions.arguments import network_of, problem_of
from toolkit.questions.report import Report
from toolkit.questions.screen import FinalState, Screen, TablePreview, introduction
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, VIA_AND_AVOID, Options
from toolkit.results.table import DataFrame, Table
from toolkit.wording import counted, readable


@dataclass(frozen=True)
class MakeUniqueReport(Report):
    """Edits that together leave one shortest path.

    `chosen` is None if none were found. `is_certain` then says whether the search was exhaustive.
    """

    paths: ShortestPaths
    editor: Editor
    chosen: list[Edit] | None
    is_certain: bool
    written: FileName | None

    @classmethod
    def of(cls, source: object, options: Options, part: str | None, write: FileName | None) -> Self:
        """Look for the edits and, if they are found and `write` names a file, save the edited
        level.

        `part` is "nodes" or "links" to close those of a network, or None for the problem's usual
        edits.
        """
        problem = network_of(source, options) if part else problem_of(source, options)
        paths = shortest_paths(problem)
        editor = editor_of(problem, part)
        if write is not None:  # check that the level can be saved before the slow search
            if problem.assumptions().keys() & VIA_AND_AVOID:
                raise InputError("a level's file holds no stops or closures. Leave out `write=`.")
            require_writable(write)
            if editor.written([], str(write)) is None:
                raise InputError(
                    f"{problem.name}: only a level from a file can be written. Leave out `write=`."
                )
        chosen, is_certain = uniqueness.make_unique(editor, paths)
        if write is not None and chosen is not None:
            content = editor.written(chosen, str(write))
            with atomic_write(write) as draft:
                draft.write_bytes(content or b"")
        return cls(paths, editor, chosen, is_certain, write)

    @property
    def succeeded(self) -> bool:
        return self.chosen is not None

    def table(self) -> Table:
        rows = [(edit.action, *self.editor.cells(edit)) for edit in self.chosen or ()]
        return Table(("edit", *self.editor.columns), rows, len(rows))

    def side_notes(self, is_machine_readable: bool) -> Iterator[str]:
        """Yield why no edits were found, or else which file was written. A block is an edit that
        puts a wall on a cell or closes a part of a network."""
        if not self.paths:
            yield f"No solution. {self.paths.reason}"
        elif self.chosen is None and self.is_certain:
            yield "No blocks can leave just one shortest path."
        elif self.chosen is None:
            yield "Not all blocks were tried, but none of those leave just one shortest path."
        elif self.written is not None:
            yield f"Wrote {self.written}"

    def screen(self) -> Screen:
        """Yield the paths before the edits, the edits, and a picture of the one path that is
        left."""
        if self.chosen is not None:
            yield from introduction(self.paths)
        if self.chosen and self.paths.length is not None:
            edits, length = counted(len(self.chosen), "edit"), readable(self.paths.length)
            yield f"With {edits}, one of length {length} is left:"
            yield TablePreview(self.table())
            yield FinalState(shortest_paths(self.editor.edited(self.chosen))[0])


def make_unique(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    *,
    nodes: bool = False,
    write: FileName | None = None,
    **options: Any,
) -> "DataFrame | None":
    """Find edits that together leave one shortest path of the same length.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.
    nodes : bool
        Close a graph's nodes, and not its links.
    write : str or path, optional
        Save the level with these edits, in the form that it came in.

    Returns
    -------
    DataFrame or None
        A row for each edit, none of which is needless. None if no such edits were found.

    Examples
    --------
    >>> toolkit.make_unique(["S.", ".G"])
        edit  slice  row  column
    0  block      1    2       1
    """
    parsed = Options.of(options, start, goal, weight)
    report = MakeUniqueReport.of(problem, parsed, "nodes" if nodes else None, write)
    return report.frame() if report.succeeded else None
