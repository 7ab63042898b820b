"""Run-length encoding, in which both levels and their solutions are published."""

import re

from toolkit.errors import TooLargeError

RUN = re.compile(r"([0-9]+)(?:\(([^()]*)\)|([^0-9()]))")


def decode_run_lengths(text: str) -> str:
    """Spell out run-length encoding: `3#2(-$)` is `###-$-$`."""
    size = 0

    def repeated(run: re.Match[str]) -> str:
        """Spell out one run. Group 1 is its count, and 2 its text in brackets or 3 its
        character."""
        nonlocal size
        part = run[3] or run[2]
        size += int(run[1][:9]) * len(part)
        if size > 1_000_000:
            raise TooLargeError("the run lengths give over 1,000,000 characters. Correct them.")
        return part * int(run[1][:9])

    # Each pass spells out the innermost brackets, until no run is left.
    runs = 1
    while runs:
        text, runs = RUN.subn(repeated, text)
    return text
