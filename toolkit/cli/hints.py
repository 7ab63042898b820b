"""`hints`."""

from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemName
from toolkit.reports.hints import hints_table
from toolkit.wording import counted


@command()
def hints(problem: ProblemName, reading: Reading, out: Output) -> int:
    """For every state that play reaches: what remains, and the best moves from there."""
    loaded = reading.load(problem)
    table = hints_table(loaded)

    def show() -> None:
        screen.heading(loaded.name, loaded.assumptions())
        lost = sum(remaining is None for _, remaining, _ in table.rows)
        screen.say(f"Play reaches {counted(table.size, 'state')}. In {lost:,}, the game is lost.")
        if not out.files:
            screen.table(table)

    out.emit_table(table, show)
    return ANSWERED
