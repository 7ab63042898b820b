"""`stuck`: can the player lose for good?"""

from typing import TYPE_CHECKING, Any

from toolkit.analysis.stuck import Traps, find_traps
from toolkit.files.table import Table
from toolkit.model import Facts, Problem

if TYPE_CHECKING:
    import pandas as pd


def stuck_record(problem: Problem[Any], traps: Traps) -> Facts:
    return problem.identity() | {
        "can_get_stuck": traps.stuck_states > 0,
        "stuck_states": traps.stuck_states,
        "moves": None if traps.way is None else str(traps.way),
    }


def stuck(*problems: Problem[Any]) -> "pd.DataFrame":
    """A row for each problem: whether play can come to a state that reaches no goal, how many
    such states there are, and a way to one in the fewest moves."""
    return Table.of([stuck_record(each, find_traps(each)) for each in problems]).frame()
