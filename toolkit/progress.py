"""Long work reports how far it is; whoever runs it decides whether to show that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, done: int, total: int | None = None) -> None:
    """Tell the listener, if there is one, that `done` of a task's `total` steps are finished."""
    if listener := _listener.get():
        listener(task, done, total)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    """Send the progress reported within this block to `listener`. None silences it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
