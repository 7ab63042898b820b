"""Run-length encoding, in which both levels and their solutions are published."""

import re

from toolkit.errors import TooLargeError

RUN = re.compile(r"([0-9]+)(?:\(([^()]*)\)|([^0-9()]))")


def decode_run_lengths(text: str) -> str:
    """Spell out run-length encoding: `3#2(-$)` is `###-$-$`."""
    size = 0

    def repeated(run: re.Match[str]) -> str:
        nonlocal size
        part = run[3] or run[2]
        size += int(run[1][:9]) * len(part)
        if size > 1_000_000:
            raise TooLargeError("the run lengths give over 1,000,000 characters. Correct them.")
        return part * int(run[1][:9])

    runs = 1
    while runs:
        text, runs = RUN.subn(repeated, text)
    return text
