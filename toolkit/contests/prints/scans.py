"""A print's file, brought to the scale at which it is compared."""

from math import log

import numpy as np

from toolkit.contests.prints.matching import MIN_MINUTIAE, Match, Print, match
from toolkit.contests.prints.ridges import PERIOD, ridge_period, scaled
from toolkit.errors import TooLargeError
from toolkit.files import FileName
from toolkit.model import Array
from toolkit.notes import note
from toolkit.reading.images import open_picture
from toolkit.reading.source import Source

MAX_PIXELS, MAX_SCALED_PIXELS = 50_000_000, 4_000_000
MIN_SIDE = 48
MAX_PERIOD_RATIO = 1.5  # a ridge period this far from the gallery's means another sensor
SCALE_STEP = 1.07  # between the scales that are tried


class Scan:
    """A fingerprint file, scaled so that its ridges are about PERIOD pixels apart.

    The scale comes from the gallery's median ridge period, which is more reliable than the estimate
    from one print, unless the two differ widely.
    """

    def __init__(self, file: FileName, gallery_period: float) -> None:
        grey = read_grey(file)
        own_period = ridge_period(grey)
        self.file = file
        self.shape = grey.shape
        self._factor = PERIOD / (
            gallery_period
            if 1 / MAX_PERIOD_RATIO < own_period / gallery_period < MAX_PERIOD_RATIO
            else own_period
        )
        if grey.size * self._factor**2 > MAX_SCALED_PIXELS:
            raise TooLargeError(
                f"{file}: this is much larger than one finger. Crop it to the print."
            )
        self.period = own_period * self._factor
        self.print = Print.of(scaled(grey, self._factor))
        self._rescaled: dict[int, Print] = {}
        if len(self.print.minutiae.points) < MIN_MINUTIAE:
            note(f"{file} shows too few ridges to match anything.")

    def match(self, known: "Scan") -> Match:
        return match(self.print, known.print)

    def retry_rescaled(self, known: "Scan", first_try: Match) -> Match:
        """Match again with this print scaled to the known one's ridge period, and return the better
        of the two matches. Only a picture of another size is taken to be at another scale."""
        steps = round(log(known.period / self.period, SCALE_STEP))
        if self.shape == known.shape or not steps:
            return first_try
        if steps not in self._rescaled:
            self._rescaled[steps] = Print.of(
                scaled(read_grey(self.file), self._factor * SCALE_STEP**steps)
            )
        second_try = match(self._rescaled[steps], known.print)
        return second_try if second_try.score > first_try.score else first_try

    def clear_rescaled(self) -> None:
        self._rescaled.clear()


def read_grey(file: FileName) -> Array:
    """Return a picture in shades of grey. What is transparent is white."""
    source = Source.raw(file)
    picture = open_picture(source, MAX_PIXELS)
    if min(picture.size) < MIN_SIDE:
        raise source.error(f"a print needs at least {MIN_SIDE} pixels each way. Scan it larger.")
    if picture.mode[0] in "IF":
        return np.asarray(picture, np.float32)
    grey, alpha = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA"), np.float32), 2, 0)
    return 255 - (255 - grey) * alpha / 255
