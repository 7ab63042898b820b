"""Stops a search before memory is full. Counting states is not enough, since the rules decide how
large a state is."""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from toolkit.errors import TooLargeError
from toolkit.search.graph import MAX_STATES

BYTES_PER_STATE = 800
SHARE_OF_FREE = 0.6  # the rest is for the graph that is built from the states
SECONDS_BETWEEN_CHECKS = 0.02
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class MemoryWatch:
    """Raises once the process has grown by more than `max_states` allows, or memory runs low."""

    def __init__(self, max_states: int) -> None:
        self._allowed = BYTES_PER_STATE * max(max_states, MAX_STATES)
        self._next_check = monotonic() + SECONDS_BETWEEN_CHECKS
        self._baseline: int | None = None

    def check(self, states: int) -> None:
        """Raise `TooLargeError` if the process has grown too much since it was first measured.

        This measures only now and then, so it is cheap to call. `states` is for the message.
        """
        if monotonic() < self._next_check:
            return
        import psutil  # only once a search has lasted long enough to hide its import

        used = psutil.Process().memory_info().rss
        if self._baseline is None:
            free = psutil.virtual_memory().available
            with suppress(OSError, ValueError):
                free = min(free, int(CONTAINER_LIMIT.read_text()) - used)
            self._baseline, self._allowed = used, min(self._allowed, int(SHARE_OF_FREE * free))
        if used - self._baseline > self._allowed:
            raise out_of_memory_error(states)
        self._next_check = monotonic() + SECONDS_BETWEEN_CHECKS


def out_of_memory_error(states: int) -> TooLargeError:
    return TooLargeError(
        f"{states:,} states fill the memory that the search may use. Make a state smaller or, "
        "if the machine has more to spare, raise `max_states=`."
    )
