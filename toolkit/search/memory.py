"""Stops a search before memory is full. Counting states is not enough, since the rules decide how
large a state is."""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from toolkit.errors import TooLargeError
from toolkit.search.graph import MAX_STATES

BYTES_PER_STATE = 800
SHARE_OF_FREE = 0.6  # the rest is for the graph that is built from the states
SECONDS_BETWEEN_LOOKS = 0.02
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class MemoryWatch:
    """Refuses once the process has grown by more than the state limit allows, or than is free."""

    def __init__(self, max_states: int) -> None:
        self._allowed = BYTES_PER_STATE * max(max_states, MAX_STATES)
        self._due = monotonic() + SECONDS_BETWEEN_LOOKS
        self._at_first: int | None = None

    def check(self, states: int) -> None:
        if monotonic() < self._due:
            return
        import psutil  # only once a search has lasted long enough to hide its import

        used = psutil.Process().memory_info().rss
        if self._at_first is None:
            free = psutil.virtual_memory().available
            with suppress(OSError, ValueError):
                free = min(free, int(CONTAINER_LIMIT.read_text()) - used)
            self._at_first, self._allowed = used, min(self._allowed, int(SHARE_OF_FREE * free))
        if used - self._at_first > self._allowed:
            raise memory_filled(states)
        self._due = monotonic() + SECONDS_BETWEEN_LOOKS


def memory_filled(states: int) -> TooLargeError:
    return TooLargeError(
        f"{states:,} states fill the memory that the search may use. Make a state smaller or, "
        "if the machine has more to spare, raise `max_states=`."
    )
