"""A print's file, brought to the scale at which it is compared."""

from math import log

import numpy as np

from toolkit.contests.prints.matching import FEWEST, Match, Print, match
from toolkit.contests.prints.ridges import PERIOD, ridge_period, scaled
from toolkit.errors import TooLargeError
from toolkit.files import FileName
from toolkit.model import Array
from toolkit.notes import note
from toolkit.reading.images import open_picture
from toolkit.reading.source import Source

MOST_PIXELS, MOST_SCALED_PIXELS = 50_000_000, 4_000_000
SMALLEST_SIDE = 48
OTHER_SENSOR = 1.5  # times the gallery's spacing of ridges, or that fraction of it
STEP = 1.07  # between the scales that are tried


class Scan:
    """`usual` is the gallery's spacing of ridges. That is a surer guide to the scale than a single
    print's own, unless it is far off."""

    def __init__(self, file: FileName, usual: float) -> None:
        grey = grey_of(file)
        own = ridge_period(grey)
        self.file = file
        self.shape = grey.shape
        self._factor = PERIOD / (usual if 1 / OTHER_SENSOR < own / usual < OTHER_SENSOR else own)
        if grey.size * self._factor**2 > MOST_SCALED_PIXELS:
            raise TooLargeError(
                f"{file}: this is much larger than one finger. Crop it to the print."
            )
        self.spacing = own * self._factor
        self.print = Print.of(scaled(grey, self._factor))
        self._rescaled: dict[int, Print] = {}
        if len(self.print.minutiae.points) < FEWEST:
            note(f"{file} shows too few ridges to match anything.")

    def matched(self, known: "Scan") -> tuple[Match, Print]:
        """Return the match, and this print as it was scaled for it."""
        return match(self.print, known.print), self.print

    def rematched(self, known: "Scan", first: tuple[Match, Print]) -> tuple[Match, Print]:
        """Try this print again with its ridges spaced like the known one's, and keep the better
        match. A picture of another size may be at another scale."""
        steps = round(log(known.spacing / self.spacing, STEP))
        if self.shape == known.shape or not steps:
            return first
        if steps not in self._rescaled:
            self._rescaled[steps] = Print.of(scaled(grey_of(self.file), self._factor * STEP**steps))
        second = match(self._rescaled[steps], known.print), self._rescaled[steps]
        return max(first, second, key=lambda pair: pair[0].score)

    def forget_other_scales(self) -> None:
        self._rescaled.clear()


def grey_of(file: FileName) -> Array:
    """Return a picture in shades of grey. What is transparent is white."""
    source = Source.raw(file)
    picture = open_picture(source, MOST_PIXELS)
    if min(picture.size) < SMALLEST_SIDE:
        raise source.error(
            f"a print needs at least {SMALLEST_SIDE} pixels each way. Scan it larger."
        )
    if picture.mode[0] in "IF":
        return np.asarray(picture, np.float32)
    grey, alpha = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA"), np.float32), 2, 0)
    return 255 - (255 - grey) * alpha / 255
