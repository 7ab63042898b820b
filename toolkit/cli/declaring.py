"""What makes a function a command: shared groups of options, and errors as exit statuses."""

import dataclasses
import inspect
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any

import typer

from toolkit import progress
from toolkit.cli import terminal
from toolkit.cli.flags import with_command, with_flags
from toolkit.cli.help import PlainCommand, PlainGroup
from toolkit.errors import ToolkitError, unexpected
from toolkit.files import protecting_inputs
from toolkit.notes import collecting_notes

ANSWERED, NO, FAILED = 0, 1, 2
SIGNALLED, PIPE_CLOSED = 128, 141  # the first is added to the signal's number

MOST_NOTES = 10

Command = Callable[..., int]

_command_line: ContextVar[list[str]] = ContextVar("command_line")


class Stopped(KeyboardInterrupt):
    """A signal to end, which is treated as Ctrl-C is: drafts go, and finished rows stay."""


def stop_cleanly_on_signals() -> None:
    def stop(number: int, _: object) -> None:
        raise Stopped(number)

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), stop)


class StrictCommand(PlainCommand):
    """Left to itself, typer keeps the last value of an option that is given twice."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _command_line.set([*ctx.command_path.split()[1:], *args])
        given: Counter[Any] = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for option, times in given.items():
            if times > 1 and not (option.multiple or option.is_flag):
                terminal.note(
                    f"error: {option.opts[0]} takes one value, and got {times}. Give one."
                )
                raise typer.Exit(FAILED)
        return super().parse_args(ctx, args)


def group(name: str, help: str) -> typer.Typer:
    return typer.Typer(
        cls=PlainGroup, name=name, help=help, no_args_is_help=True, add_completion=False
    )


def command(
    parent: typer.Typer | None = None, cls: type[StrictCommand] = StrictCommand, **settings: Any
) -> Callable[[Command], Callable[[], typer.Typer]]:
    """Make a command of a function that returns its exit status.

    A parameter whose type is a dataclass, or has `parameters`, stands for a group of options. One
    without a parent is built when it is asked for, with the options of the kinds there are then.
    """

    def register(function: Command) -> Callable[[], typer.Typer]:
        def build() -> typer.Typer:
            app = parent or typer.Typer(add_completion=False)
            app.command(cls=cls, **settings)(_with_groups_spread(function))
            return app

        if parent:
            build()
        return build

    return register


def _with_groups_spread(function: Command) -> Callable[..., None]:
    own = inspect.signature(function).parameters
    groups = {name: found for name in own if (found := _options_in(own[name].annotation))}
    parameters = {name: own[name] for name in own if name not in groups}
    # Where a kind's option has the name of one of the command's, the command keeps it.
    for name in sorted(groups, key=lambda name: hasattr(own[name].annotation, "parameters")):
        groups[name] = [each for each in groups[name] if each.name not in parameters]
        parameters |= {each.name: each for each in groups[name]}

    @wraps(function)
    def run(**given: Any) -> None:
        def call() -> int:
            built = {
                name: own[name].annotation(**{each.name: given.pop(each.name) for each in options})
                for name, options in groups.items()
            }
            return function(**given, **built)

        raise typer.Exit(_status_of(call))

    spread = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters.values()]
    run.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in spread}
    return run


def _options_in(group: Any) -> list[inspect.Parameter]:
    if dataclasses.is_dataclass(group) and isinstance(group, type):
        return list(inspect.signature(group).parameters.values())
    return group.parameters() if isinstance(group, type) and hasattr(group, "parameters") else []


def _status_of(call: Callable[[], int]) -> int:
    bar = terminal.BAR
    try:
        with (
            terminal.other_output_aside(),
            protecting_inputs(),
            collecting_notes() as notes,
            progress.reporting_to(bar.update if sys.stderr.isatty() else None),
        ):
            status = call()
            terminal.results().flush()
            for note in notes[:MOST_NOTES]:
                terminal.note(f"note: {with_flags(note)}")
            return status
    except KeyboardInterrupt as stop:
        return SIGNALLED + int(stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit
        return PIPE_CLOSED
    except (ToolkitError, OSError) as error:
        terminal.note(f"error: {with_command(str(error), _command_line.get())}")
    except (
        Exception,
        SystemExit,
    ) as error:  # uncaught, it would exit with 1, which means "the answer is no"
        terminal.note(f"error: {with_flags(str(unexpected(error)))}")
    finally:
        bar.close()
    return FAILED
