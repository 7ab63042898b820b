"""Tables of edits: what each one does, and those that leave one solution."""

from toolkit.analysis import uniqueness
from toolkit.analysis.edits import SingleEdits
from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.output import require_writable, whole_file
from toolkit.files.source import FileName
from toolkit.files.table import Table
from toolkit.model.editing import Edit, Editor


def edits_table(editor: Editor, found: SingleEdits) -> Table:
    rows = [(edit.action, *editor.cells(edit), *after) for edit, after in found.changes]
    return Table(("edit", *editor.columns, LENGTH, PATH_COUNT), rows, len(rows))


def unique_table(editor: Editor, chosen: list[Edit]) -> Table:
    rows = [(edit.action, *editor.cells(edit)) for edit in chosen]
    return Table(("edit", *editor.columns), rows, len(rows))


def unique_edits(
    editor: Editor, paths: ShortestPaths, write: FileName | None
) -> uniqueness.Uniqueness:
    if write is not None:
        require_writable(write)
        if editor.written([], str(write)) is None:
            raise InputError(
                f"{paths.problem.name}: only a level from a file can be written. Leave out "
                "`write=`."
            )
    found = uniqueness.make_unique(editor, paths)
    if write is not None and found.edits is not None:
        content = editor.written(found.edits, str(write))
        with whole_file(write) as draft:
            draft.write_bytes(content or b"")
    return found
