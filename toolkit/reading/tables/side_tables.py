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
def side_table(given: Any, encoding: str | None) -> Iterator[tuple[Any, str | None]]:
    """Give a file as a `Source`, with the sheet that `book.xlsx#demand` names, or else what came.

    The option `sheet=` is the problem's own, so a message that asks for it is reworded.
    """
    if not isinstance(given, str | PathLike):
        yield given, None
        return
    file = fspath(given)
    sheet = None
    if not Path(file).exists() and (named := re.fullmatch(r"(?i)(.*?\.xls[xm])#(.+)", file)):
        file, sheet = named.groups()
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
    beside = {each.name.lower(): each for each in file.parent.iterdir() if each != file}
    found = [beside[name.lower()] for name in names if name.lower() in beside]
    return Source.read(found[0], source.encoding) if found else None
