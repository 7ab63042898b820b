"""`check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from toolkit.analysis import answers
from toolkit.cli import screen
from toolkit.cli.commands import ANSWERED, NO, command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemName, option
from toolkit.errors import InputError
from toolkit.files.source import Source
from toolkit.files.table import Table


# A garbled answer may begin with a dash, and is still an answer.
@command(context_settings={"ignore_unknown_options": True})
def check(
    problem: ProblemName,
    reading: Reading,
    out: Output,
    moves: Annotated[
        str | None, Argument(metavar="MOVES", help="The moves, or none for no solution.")
    ] = None,
    moves_file: Annotated[
        str | None, option(help="Read the moves from a file.", metavar="FILE")
    ] = None,
    within: Annotated[
        str | None, option(help="Accept an answer that is at most N longer.", metavar="N")
    ] = None,
    hint: Annotated[
        bool, option("--hint", help="Also what remains, and the best moves, from where they end.")
    ] = False,
) -> int:
    """Judge an answer, or give a hint after its first moves. Status 0 means accepted."""
    if (
        "rules" in reading.given
        and moves is moves_file is None
        and not Path(problem or "").is_file()
    ):
        problem, moves = None, problem  # the rules need no level
    if hint and moves is moves_file is None:
        moves = ""
    if (moves is None) == (moves_file is None) or problem == moves_file == "-":
        raise InputError("give the answer once: as MOVES, or with --moves-file.")
    loaded = reading.load(problem)
    answer = _text_of(moves_file) if moves_file else moves or ""
    verdict = asdict(answers.check(loaded, answer, within=within, hint=hint))
    if not hint:
        del verdict["remaining"], verdict["next"]
    accepted = verdict.pop("accepted") if within is None else verdict["accepted"]
    row = {**loaded.identity(), **verdict}

    def show() -> None:
        screen.heading(loaded.name, loaded.assumptions())
        screen.pairs(verdict)
        if hint and verdict["remaining"] is None:
            screen.say("  From there, the game is lost.")

    out.emit(lambda: row, lambda: Table.of([row]), show)
    return ANSWERED if accepted else NO


def _text_of(file: str) -> str:
    """Return the text of an answer's file. An empty or binary file is a wrong answer, not a broken
    problem."""
    source = Source.read(file)
    try:
        return source.text
    except InputError:
        return "\N{REPLACEMENT CHARACTER}" if source.data.strip() else ""
