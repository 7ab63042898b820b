"""`stuck`."""

from toolkit.analysis.stuck import find_traps
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.options import Output, ProblemName
from toolkit.cli.reading import Reading
from toolkit.files.table import Table
from toolkit.reports.stuck import Stuck
from toolkit.wording import counted


@command()
def stuck(problem: ProblemName, reading: Reading, out: Output) -> int:
    """Can the player lose for good, and by which moves? Status 1 if so."""
    loaded = reading.load(problem)
    traps = find_traps(loaded)
    row = Stuck.of(loaded, traps).record()

    def show() -> None:
        screen.heading(loaded.name, loaded.assumptions())
        if traps.way is None:
            screen.say("The player cannot get stuck: a goal can be reached from every state.")
            return
        screen.say(f"The player can get stuck, in {counted(traps.stuck_states, 'state')}.")
        if traps.way.moves:
            screen.say(
                f"The quickest way takes {counted(len(traps.way.moves), 'move')}: {traps.way}"
            )
            screen.ending_of(traps.way)
        else:
            screen.say(f"The start is one of them. {loaded.why_unsolvable()}")

    out.emit(lambda: row, lambda: Table.of([row]), show)
    return NO if traps.stuck_states else ANSWERED
