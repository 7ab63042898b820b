"""`traffic`."""

from collections.abc import Sequence
from dataclasses import replace

from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemName, Routed
from toolkit.model.networks import RESULTS
from toolkit.reports.pairs import OF_A_NETWORK, Trips, load_for_pairs, require_pairs
from toolkit.reports.traffic import loads_under

MOST_OWN_COLUMNS = 3


@command()
def traffic(problem: ProblemName, reading: Reading, demand: Routed, out: Output) -> int:
    """Each link's load when every trip takes its shortest paths. No congestion is modelled."""
    require_pairs(demand.pairs, volume=demand.volume)
    network, split = load_for_pairs(problem, reading.given | OF_A_NETWORK), demand.split or "paths"
    trips = None if demand.pairs is None else Trips(network, demand.pairs)
    found = loads_under(network, trips, demand.volume, split)
    table, totals = found.table(), {"total_cost": found.total_cost, "stranded": found.stranded}
    assumed = (trips.assumed if trips else {}) | {"split": split}

    def show() -> None:
        screen.heading(network.name, network.assumptions() | assumed)
        over = None if found.utilisations is None else int((found.utilisations > 1).sum())
        screen.pairs(totals | {"over_capacity": over})
        screen.say("The busiest links first, at fixed costs and with no congestion:")
        busy = -1 if over is not None else 2
        rows = sorted(table.rows, key=lambda row: (-(row[busy] or 0), -row[2]))
        screen.table(replace(table, rows=rows), only=narrow(table.columns))

    out.emit(
        lambda: network.identity() | {**assumed, **totals, "links": table}, lambda: table, show
    )
    return ANSWERED


def narrow(columns: Sequence[str]) -> list[str]:
    """Return the columns for a screen, which has room for only the first few of a link's own."""
    own = [name for name in columns if name not in (*RESULTS, "max_utilisation", "length")]
    return [name for name in columns if name not in own[MOST_OWN_COLUMNS:]]
