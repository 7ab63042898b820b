"""`hints`: the best moves from every state."""

from toolkit.analysis.hints import all_hints
from toolkit.files.columns import Length
from toolkit.files.table import Table
from toolkit.model import Problem
from toolkit.notes import note


def hints_table(problem: Problem) -> Table:
    rows = [(problem.state_cell(state), *hint) for state, hint in all_hints(problem)]
    by_name = {row[0]: row for row in rows}
    if len(by_name) < len(rows) and (twin := next((r for r in rows if r != by_name[r[0]]), None)):
        note(
            f"{problem.name}: states with different hints share a name, such as {twin[0]!r}. "
            "Before a game looks them up, tell them apart with `state_name` in `explore`."
        )
    return Table(("state", Length("remaining"), "next"), rows, len(rows))
