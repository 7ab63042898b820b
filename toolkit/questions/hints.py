"""`hints`: what remains from every state, and the best moves from there."""

from dataclasses import dataclass
from typing import Any, Self

from toolkit.analysis.hints import all_hints
from toolkit.model import Cost, Problem
from toolkit.notes import note
from toolkit.questions.arguments import problem_of
from toolkit.questions.report import Report
from toolkit.questions.screen import Heading, Screen, TablePreview
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.columns import Length
from toolkit.results.table import DataFrame, Table
from toolkit.wording import counted


@dataclass(frozen=True)
class HintsReport(Report):
    """A row for each reachable state: its name, the least cost from it to a goal (None if no
    goal can be reached), and the moves that begin a shortest path from it."""

    problem: Problem
    rows: list[tuple[object, Cost | None, list[str]]]

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """Find the hints, and warn if two states have the same name but different hints."""
        rows = [(problem.state_cell(state), *hint) for state, hint in all_hints(problem)]
        by_name = {row[0]: row for row in rows}
        ambiguous = [row[0] for row in rows if row != by_name[row[0]]]
        if ambiguous:
            note(
                f"{problem.name}: states with different hints share a name, such as "
                f"{ambiguous[0]!r}. Before a game looks them up, tell them apart with "
                "`state_name` in `explore`."
            )
        return cls(problem, rows)

    def table(self) -> Table:
        return Table(("state", Length("remaining"), "next"), self.rows, len(self.rows))

    def brief_screen(self) -> Screen:
        yield Heading.of(self.problem)
        lost = sum(remaining is None for _, remaining, _ in self.rows)
        yield f"Play reaches {counted(len(self.rows), 'state')}. In {lost:,}, the game is lost."

    def screen(self) -> Screen:
        yield from self.brief_screen()
        yield TablePreview(self.table())


def hints(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    **options: Any,
) -> DataFrame:
    """Find the best moves from every state that play reaches.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.

    Returns
    -------
    DataFrame
        A row for each `state`, with the cost that is `remaining`, which is missing where the game
        is lost, and a list of the best moves as `next`.

    Examples
    --------
    >>> toolkit.hints(["S.", ".G"]).head(2)
      state  remaining    next
    0   1,1          2  [E, S]
    1   1,2          1     [S]
    """
    return HintsReport.of(problem_of(problem, Options.of(options, start, goal, weight))).frame()
