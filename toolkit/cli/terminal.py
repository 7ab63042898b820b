"""Printing for people. Users' text is printed as it is, and never as markup or escape codes."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from decimal import Decimal
from itertools import chain, islice
from time import monotonic
from typing import Any, TextIO

import typer

from toolkit.cli.flags import with_flags
from toolkit.model import Facts, Path
from toolkit.model.looks import Board
from toolkit.pictures import sketches
from toolkit.questions.screen import (
    MAX_SCREEN_ROWS,
    Advice,
    BarChart,
    Bold,
    Figures,
    FinalState,
    Heading,
    Screen,
    StateSequence,
    TablePreview,
)
from toolkit.results.columns import Code, Implied, Share, key_value_text
from toolkit.results.table import Table
from toolkit.wording import listed, percentage, readable

CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
MAX_ERRORS = 5
NUMBERS = (int, float, Decimal)


class ProgressBar:
    """One bar on standard error, for work that has lasted half a second."""

    def __init__(self) -> None:
        self._next_redraw: float | None = None
        self._progress: Any = None
        self._task = ""

    def update(self, task: str, done: int, total: int | None) -> None:
        now = monotonic()
        self._next_redraw = self._next_redraw or now + 0.5
        if now < self._next_redraw:
            return
        self._next_redraw = now + 0.1
        if self._progress is None:
            from rich import console, progress

            columns = "{task.description}", progress.BarColumn(), "{task.completed:,}"
            self._progress = progress.Progress(
                *columns,
                console=console.Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            self._progress.start()
        if task != self._task:
            for old in self._progress.task_ids:
                self._progress.remove_task(old)
            self._task = task
            self._progress.add_task(task, total=total if total is None or total < 10**18 else None)
        self._progress.update(self._progress.task_ids[0], completed=done, refresh=True)

    def close(self) -> None:
        if self._progress is not None:
            self._progress.stop()
        self._next_redraw, self._progress, self._task = None, None, ""


BAR = ProgressBar()


_results: ContextVar[TextIO] = ContextVar("results")


def results_stream() -> TextIO:
    """Return standard output, which is for results alone, since a script may be reading it."""
    return _results.get(sys.stdout)


@contextmanager
def other_output_to_stderr() -> Iterator[None]:
    """Send whatever else is printed, as by the user's rules, to standard error."""
    token = _results.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _results.reset(token)


def escape_controls(text: str) -> str:
    return CONTROL.sub(lambda match: repr(match[0])[1:-1], text)  # the repr without its quotes


def styled(text: str, **style: Any) -> str:
    plain = (
        not results_stream().isatty()
        or os.environ.get("NO_COLOR")
        or os.environ.get("TERM") == "dumb"
    )
    return text if plain else typer.style(text, **style)


def say(text: str = "", **style: Any) -> None:
    BAR.close()
    print(
        styled(escape_controls(text), **style) if style else escape_controls(text),
        file=results_stream(),
    )


def note(text: str) -> None:
    BAR.close()
    print(escape_controls(text), file=sys.stderr)


def note_errors(errors: Sequence[str], others: str) -> None:
    """Print the first few errors, and then a line of the form "... and 3 more `others`"."""
    for error in errors[:MAX_ERRORS]:
        note(f"error: {error}")
    if len(errors) > MAX_ERRORS:
        note(f"... and {len(errors) - MAX_ERRORS:,} more {others}")


def size() -> os.terminal_size:
    return shutil.get_terminal_size((100, 50))


def format_value(value: object, name: str = "") -> str:
    """Return a value as text for people. The type of its column's `name` may choose the format."""
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int() | float() | Decimal() if not isinstance(name, Code):
            return percentage(float(value)) if isinstance(name, Share) else readable(value)
        case Advice():
            return with_flags(value)
        case list():
            return listed([format_value(item, name) for item in value], most=12) or "-"
        case dict():
            return ", ".join(key_value_text(key, format_value(item)) for key, item in value.items())
    return escape_controls(str(value))


def heading(name: str, assumptions: Facts) -> None:
    stated = {key: value for key, value in assumptions.items() if not isinstance(key, Implied)}
    say(f"{name}  ({format_value(stated)})" if stated else name, bold=True)


def note_heading(name: str, assumptions: Facts) -> None:
    """Print the assumptions to standard error, since JSON or CSV output has no heading."""
    if assumptions:
        note(f"{name}: {format_value(assumptions)}")


def print_facts(facts: Facts) -> None:
    """Print each fact that has a value, on a line of its own."""
    known = {name: value for name, value in facts.items() if value is not None and value != []}
    width = max(map(len, known), default=0)
    for name, value in known.items():
        say(f"  {name.replace('_', ' '):<{width}}  {format_value(value, name)}")


def titled_facts(title: str, facts: Facts) -> None:
    say(title, bold=True)
    print_facts(facts)


def table(
    content: Table, most: int | None = MAX_SCREEN_ROWS, only: Collection[str] | None = None
) -> None:
    """Print the first rows, and a line that says if there are more. Empty columns are left out.

    The first thousand rows decide the layout, so that any number can stream.
    """
    rows = islice(content.rows, most)
    first_rows = list(islice(rows, 1000))
    layout = []
    for index, name in enumerate(content.columns):
        values = [row[index] for row in first_rows if row[index] is not None]
        is_implied = isinstance(name, Implied) and len(set(values)) == 1
        if values and not is_implied and (only is None or name in only):
            width = min(100, max(len(format_value(value, name)) for value in (name, *values)))
            layout.append((index, name, f">{width}" if type(values[0]) in NUMBERS else f"<{width}"))

    def line(row: Sequence[object]) -> str:
        return "".join(
            f"  {format_value(row[index], name):{alignment}}" for index, name, alignment in layout
        ).rstrip()

    if first_rows:
        say(line(content.columns), dim=True)
    for row in chain(first_rows, rows):
        say(line(row))
    if most is not None and content.size > most:
        say(f"  ... the first {most} of {readable(content.size)} rows; --csv FILE has them all.")


def print_bar_chart(title: str, counts: Sequence[int], first: int = 0, most_rows: int = 25) -> None:
    """Print a bar chart, whose counts are labelled from `first` upwards."""
    if not (rows := sketches.binned(counts, most_rows, first)):
        return
    say()
    say(title, bold=True)
    label_width = max(len(row.label) for row in rows)
    value_width = max(len(f"{row.value:,}") for row in rows)
    room = max(10, min(50, size().columns - label_width - value_width - 8))
    for row in rows:
        min_length = 1 if row.value else 0  # so that a small count differs from none
        bar = styled("█" * max(min_length, round(row.share * room)), fg="blue")
        print(
            f"  {row.label:>{label_width}}  {row.value:>{value_width},}  {bar}".rstrip(),
            file=results_stream(),
        )


def _print_picture(lines: Iterable[str], colours: dict[str, str] | None = None) -> None:
    paint = {
        ord(mark): styled(mark, fg=colour, bold=True) for mark, colour in (colours or {}).items()
    }
    say()
    for line in lines:
        print(f"  {escape_controls(line).translate(paint)}".rstrip(), file=results_stream())


def _print_final_state(path: Path) -> None:
    """Print the board that a path ends with, or the path on its map, if that fits."""
    width, height = size()
    if isinstance(path.problem.look(path.end), Board):
        _print_picture(sketches.state_lines(path.problem, path.end))
    elif sketch := sketches.map_sketch(path, width - 2, height - 2):
        _print_picture(sketch.lines, sketch.colours)
        say(f"  {sketch.legend}", dim=True)


def _print_state_sequence(path: Path) -> None:
    captions = sketches.step_captions(path.moves)
    states = (sketches.state_lines(path.problem, state) for state in path.replayed_states())
    panels = [[caption, *lines] for caption, lines in zip(captions, states, strict=True)]
    _print_picture(sketches.side_by_side(panels, size().columns - 2))


def print_screen(screen: Screen) -> None:
    for part in screen:
        match part:
            case Heading(name, assumptions):
                heading(name, assumptions)
            case Figures(facts):
                print_facts(facts)
            case TablePreview(content, most, only, without):
                table(content, most, set(content.columns if only is None else only) - set(without))
            case BarChart(title, counts, most_rows):
                print_bar_chart(title, counts, most_rows=most_rows)
            case FinalState(path):
                _print_final_state(path)
            case StateSequence(path):
                _print_state_sequence(path)
            case Bold():
                say(part, bold=True)
            case _:
                say(format_value(part))
