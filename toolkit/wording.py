"""Numbers and lists as a sentence writes them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction


def digits(number: int | Decimal) -> str:
    """Return every digit of a number; `str` refuses an integer of over 4,300."""
    return f"{Decimal(number):f}"


def readable(number: int | float | Decimal | Fraction) -> str:
    """Return a number for a sentence: 1234.5 as "1,234.5". A float keeps at most 5 decimals."""
    if isinstance(number, Fraction):
        return str(number)
    if isinstance(number, float):
        return f"{number:,.5f}".rstrip("0").rstrip(".")
    return f"{Decimal(number):,f}"


def percentage(share: float) -> str:
    """Return a share such as a link's utilisation, which is infinite over a capacity of 0."""
    return "infinite (capacity 0)" if share == float("inf") else f"{share:.2%}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun, as in "1 move" and "1,200 moves"."""
    return f"{readable(number)} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    """Join up to `most` items with commas, and count the rest, as in "a, b and 3 more"."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def natural_sort_key(name: str) -> str:
    """Return a key by which `level2` comes before `level10`."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), name)
