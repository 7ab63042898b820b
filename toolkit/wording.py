"""Numbers and lists as a sentence writes them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction


def digits(number: int | Decimal) -> str:
    """Return every digit of a number; `str` refuses an integer of over 4,300."""
    return f"{Decimal(number):f}"


def readable(number: int | float | Decimal | Fraction) -> str:
    if isinstance(number, Fraction):
        return str(number)
    if isinstance(number, float):
        return f"{number:,.5f}".rstrip("0").rstrip(".")
    return f"{Decimal(number):,f}"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{readable(number)} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def natural_sort_key(name: str) -> str:
    """Return a key by which `level2` comes before `level10`."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), name)
