"""Notes: warnings for the user that do not stop the work, such as an assumed encoding."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(text: str) -> None:
    """Give a Python warning, unless the caller collects the notes."""
    if (notes := _collected.get()) is None:
        warnings.warn(text, stacklevel=2)
    elif text not in notes:
        notes.append(text)


@contextmanager
def collecting_notes() -> Iterator[list[str]]:
    """Yield a list that gathers the notes given within this block, in place of warnings."""
    notes: list[str] = []
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)
