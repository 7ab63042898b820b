"""A colour for each place: by its distance, or by the nearest of several starts."""

from math import ceil, floor, log10

import numpy as np

from toolkit.pictures.rendering import scene as s
from toolkit.questions.distances import DistancesReport
from toolkit.wording import readable

BANDS = s.HEAT[:0:-1]  # the nearest is the darkest
NEAR_ENOUGH = 1 + 1e-9  # for a length that is on the edge of a band, but for its rounding


def catchment_keys(found: DistancesReport) -> tuple[list[s.Key], list[s.Key]]:
    """Return the legend entry (label and colour) of each place that was reached, and the entries
    in use, in order. There is one for each start if starts were listed, or else for each band of
    distance."""
    if found.starts:
        keys = [
            s.Key(f"nearest to {name}", s.piece_colour(index))
            for index, (_, name) in enumerate(found.starts)
        ]
        ranks = found.arrivals.starts
    else:
        lengths = found.arrivals.costs.astype(float) / found.arrivals.unit.denominator
        step = _round_step(float(found.within or lengths.max() or 1) / len(BANDS))
        keys = [
            s.Key(f"up to {readable(_without_float_noise(step * band))}", fill)
            for band, fill in enumerate(BANDS, 1)
        ]
        ranks = (np.ceil(lengths / step / NEAR_ENOUGH).astype(int) - 1).clip(0, len(BANDS) - 1)
    return [*map(keys.__getitem__, ranks.tolist())], [keys[rank] for rank in np.unique(ranks)]


def _round_step(least: float) -> float:
    """Round a band's width up to two significant digits: 123 to 130, and 0.456 to 0.46. Between
    1 and 10, round up to a whole number: 3.2 to 4."""
    unit = 1 if 1 <= least < 10 else 10.0 ** (floor(log10(least)) - 1)
    return ceil(least / unit / NEAR_ENOUGH) * unit


def _without_float_noise(number: float) -> float:
    """Round to six digits for a label: 0.30000000000000004 becomes 0.3, and 2.0 becomes 2."""
    rounded = float(f"{number:.6g}")
    return int(rounded) if rounded.is_integer() else rounded
