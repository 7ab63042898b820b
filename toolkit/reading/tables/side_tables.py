"""A table that comes beside a problem, such as its demand, its positions or its new links."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from toolkit.errors import InputError
from toolkit.reading.source import Source


@contextmanager
def side_table(table: object, encoding: str | None) -> Iterator[tuple[Any, str | None]]:
    """Yield a path as a `Source`, with the worksheet that `book.xlsx#demand` names. Yield anything
    else, such as a DataFrame, unchanged.

    The option `sheet=` belongs to the problem's own file, so an error that asks for it is reworded.
    """
    if not isinstance(table, str | PathLike):
        yield table, None
        return
    file = fspath(table)
    sheet = None
    if not Path(file).exists() and (match := re.fullmatch(r"(?i)(.*?\.xls[xm])#(.+)", file)):
        file, sheet = match.groups()
    try:
        yield Source.read(file, encoding), sheet
    except InputError as error:
        if "`sheet=`" not in str(error):
            raise
        raise InputError(str(error).replace("`sheet=`", f"{file}#SHEET")) from None


def file_beside(source: Source, *names: str) -> Source | None:
    """Return the first of these files that lies beside a file, in any letter case."""
    file = Path(source.name)
    if not file.is_file():
        return None
    siblings = {path.name.lower(): path for path in file.parent.iterdir() if path != file}
    paths = [siblings[name.lower()] for name in names if name.lower() in siblings]
    return Source.read(paths[0], source.encoding) if paths else None
