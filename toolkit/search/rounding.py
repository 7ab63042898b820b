"""How far a number that was computed may lie from the one that it stands for.

0.3333333333333 was rounded to 13 digits, so it may be off by half of its last one. 1.1 and
10000000000 are what they say, however large they are.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from typing import Self

import numpy as np
from numpy.typing import NDArray

FEWEST_DIGITS, FEWEST_DECIMALS, DIGITS_OF_A_DOUBLE = 13, 5, 17  # of a computed number
DIGITS_KEPT = 15  # that any double keeps exactly
FEWEST_ROUNDED_DIGITS = 11  # among computed costs, one this long counts as rounded too
EPSILON = 2.0**-52
# A difference of two coordinates loses digits, so a computed cost may be off by this share of
# itself, up to this much.
CANCELLATION_SHARE, MOST_CANCELLATION = 1e-13, 1e-6
TRUSTED_DIGITS = 14  # of a computed amount


def is_computed(number: float | Decimal) -> bool:
    """Return whether a float, or a number in a file, has the digits that a computation leaves.

    >>> is_computed(1 / 3), is_computed(0.1 + 0.2), is_computed(0.3), is_computed(1234567890123.5)
    (True, True, False, False)
    """
    whole, _, decimals = f"{Decimal(str(number)):f}".partition(".")
    decimals = decimals.rstrip("0")
    digits = len((whole + decimals).lstrip("-0"))
    if digits < FEWEST_DIGITS or len(decimals) < FEWEST_DECIMALS:
        return False
    # `np.savetxt` prints a double to more digits than it has.
    return digits <= DIGITS_OF_A_DOUBLE or Decimal(f"{float(number):.{digits - 1}e}") == number


def rounding_errors(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return by how much each of some costs above 0 may be off, where some of them were computed.

    >>> rounding_errors(np.array([1.1, 1e10, 0.3333333333333])).round(16).tolist()
    [0.0, 0.0, 5e-14]
    """
    whole_digits = np.floor(np.log10(costs)) + 1
    digits = _significant_digits(costs, whole_digits)
    last_digit = 10.0 ** (whole_digits - digits)
    is_rounded = (digits >= FEWEST_ROUNDED_DIGITS) & (digits - whole_digits >= FEWEST_DECIMALS)
    possible_error = np.maximum(
        last_digit / 2, np.minimum(CANCELLATION_SHARE * costs, MOST_CANCELLATION)
    )
    errors = np.where(is_rounded, possible_error, 0)
    return np.where(digits > DIGITS_KEPT, np.maximum(errors, EPSILON * costs), errors)


def _significant_digits(
    numbers: NDArray[np.float64], whole_digits: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Return how many significant digits each double has: 10 for up to 10, and 17 for over 15.

    `whole_digits[i]` is how many digits `numbers[i]` has before its point. Each number is
    rounded to 15 digits, then 14 and so on, for as long as that leaves it the same.
    """
    digits = np.full(len(numbers), DIGITS_OF_A_DOUBLE)
    candidates = np.arange(len(numbers))
    for count in range(DIGITS_KEPT, FEWEST_ROUNDED_DIGITS - 2, -1):
        places = count - whole_digits[candidates]
        scale = 10.0 ** np.clip(places, -300, 300)
        off_by = np.abs((numbers[candidates] * scale).round() / scale - numbers[candidates])
        # Only these powers of ten are doubles themselves.
        is_exact = (places >= 0) & (places <= 22)
        candidates = candidates[off_by <= np.where(is_exact, 0, EPSILON * numbers[candidates])]
        digits[candidates] = count
    return digits


class RoundedDown(Fraction):
    """A computed amount, rounded down. Its true value is at most `error` more."""

    error: Fraction

    @classmethod
    def of(cls, number: float | Decimal) -> Self:
        """Return the least that a computed number may stand for, with its `error` set."""
        least = cls(_round_outwards(number, ROUND_FLOOR))
        least.error = Fraction(rounded_up(number)) - least
        return least


def rounded_up(number: float | Decimal) -> Decimal:
    """Return the most that a computed amount may stand for: 1 / 3 gives 0.33333333333335."""
    return _round_outwards(number, ROUND_CEILING)


def _round_outwards(number: float | Decimal, rounding: str) -> Decimal:
    """Round up or down to at most `TRUSTED_DIGITS` digits, and go one step further in the last
    digit. So 0.333 gives 0.334 with `ROUND_CEILING`, and 0.332 with `ROUND_FLOOR`."""
    written = Decimal(str(number)).normalize()
    digits = min(len(written.as_tuple().digits), TRUSTED_DIGITS)
    step = Decimal(1).scaleb(written.adjusted() + 1 - digits)
    return written.quantize(step, rounding) + (step if rounding == ROUND_CEILING else -step)
