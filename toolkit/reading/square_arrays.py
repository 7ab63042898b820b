"""Whether a square array of numbers is an adjacency matrix, or the grid of a maze."""

import numpy as np

from toolkit.reading.option_types import OptionValues


def is_adjacency_array(source: object, options: OptionValues) -> bool:
    """Return whether an object is to be read as an adjacency matrix. It must be a square array
    of numbers. A maze's option, such as `legend`, or a start or goal that is no node number,
    makes it a maze instead."""
    if not isinstance(source, np.ndarray) or source.dtype.kind not in "biuf":
        return False
    ends = [options.get("start", 0), *options.get("goals", ())]
    is_grid = options.keys() & {"legend", "cell_costs"} or options.get("needs_ends") is False
    are_numbers = all(str(end).isdigit() for end in ends)
    if source.shape != (len(source),) * 2 or is_grid or not are_numbers:
        return False
    # With no ends to tell by, a square of 0 and 1 is a grid if it has an outer wall of 1.
    last = len(source) - 1
    has_corners = last > 1 and source[::last, ::last].all()  # all four are nonzero
    has_outer_wall = has_corners and np.isin(source, (0, 1)).all() and source[0].sum() >= last - 1
    return "start" in options or not has_outer_wall
