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
from toolkit.cli.flags import with_flags, with_flags_and_command
from toolkit.cli.help import PlainCommand, PlainGroup
from toolkit.errors import ToolkitError, as_toolkit_error
from toolkit.files import protecting_inputs
from toolkit.notes import collecting_notes

ANSWERED, NO, FAILED = 0, 1, 2  # exit statuses
SIGNALLED, PIPE_CLOSED = 128, 141  # as in a shell, a signal exits with 128 plus its number

MAX_NOTES = 10

Command = Callable[..., int]

_command_line: ContextVar[list[str]] = ContextVar("command_line")


class Stopped(KeyboardInterrupt):
    """SIGTERM or SIGHUP, treated as Ctrl-C is: temporary files go, and finished rows are saved."""


def stop_cleanly_on_signals() -> None:
    """Make SIGTERM and SIGHUP raise `Stopped`, unless the system lacks the signal or the process
    was told to ignore it, as by `nohup`."""

    def stop(number: int, _frame: object) -> None:
        raise Stopped(number)

    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), stop)


class StrictCommand(PlainCommand):
    """A command that refuses an option that is given twice, where typer would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parse the arguments, but exit with an error if an option that takes one value is
        repeated."""
        # Keep what was typed after the program's name, for errors that suggest a better command.
        _command_line.set([*ctx.command_path.split()[1:], *args])
        # The parser's third result lists each parameter once for every time that it was given.
        options_typed: list[Any] = self.make_parser(ctx).parse_args(list(args))[2]
        for option, times in Counter(options_typed).items():
            if times > 1 and not (option.multiple or option.is_flag):
                terminal.note(
                    f"error: {option.opts[0]} takes one value, and got {times}. Give one."
                )
                raise typer.Exit(FAILED)
        return super().parse_args(ctx, args)


def group(name: str, help: str) -> typer.Typer:
    """Return a command that has subcommands, as `generate` has `generate maze`."""
    return typer.Typer(
        cls=PlainGroup, name=name, help=help, no_args_is_help=True, add_completion=False
    )


def command(
    parent: typer.Typer | None = None, cls: type[StrictCommand] = StrictCommand, **settings: Any
) -> Callable[[Command], Callable[[], typer.Typer]]:
    """Make a command of a function that returns its exit status.

    A parameter whose type is a dataclass, or has a method `parameters`, stands for a group of
    options. A command without a `parent` is built only when it is run, so that it has the options
    of every kind that is registered by then.
    """

    def register(function: Command) -> Callable[[], typer.Typer]:
        """Return a function that builds the command. A subcommand joins its parent at once."""

        def build() -> typer.Typer:
            app = parent or typer.Typer(add_completion=False)
            app.command(cls=cls, **settings)(_flatten_option_groups(function))
            return app

        if parent:
            build()
        return build

    return register


def _flatten_option_groups(function: Command) -> Callable[..., None]:
    """Wrap a command so that typer sees each option of its groups as a parameter.

    A group is a class that bundles options, as `Output` bundles `json`, `csv` and `output`. For
    `f(problem, out: Output)`, typer sees `f(problem, json, csv, output)`. The wrapper builds the
    `Output` from those three values, calls `f`, and exits with the status that `f` returns.
    """
    declared = inspect.signature(function).parameters
    # The options of each parameter that is a group: {"out": [json, csv, output]}.
    groups = {
        name: members
        for name in declared
        if (members := _options_of_group(declared[name].annotation))
    }

    # Collect what typer will see: the plain parameters, and then the options of each group. If two
    # share a name, the first keeps it, so the general options for loading a file come last. Theirs
    # is the group whose class has a method `parameters`.
    parameters = {name: declared[name] for name in declared if name not in groups}
    for name in sorted(groups, key=lambda name: hasattr(declared[name].annotation, "parameters")):
        groups[name] = [option for option in groups[name] if option.name not in parameters]
        parameters |= {option.name: option for option in groups[name]}

    @wraps(function)
    def run(**values: Any) -> None:
        # Building a group checks its options, so it happens inside `call`, whose errors
        # `_run_for_status` turns into a message and a status.
        def call() -> int:
            # Call each group's class with its options' values. The plain ones stay in `values`.
            group_objects = {
                name: declared[name].annotation(
                    **{option.name: values.pop(option.name) for option in options}
                )
                for name, options in groups.items()
            }
            return function(**values, **group_objects)

        raise typer.Exit(_run_for_status(call))

    # typer finds a command's options in its signature and annotations, so replace both.
    flattened = [option.replace(kind=option.KEYWORD_ONLY) for option in parameters.values()]
    run.__signature__ = inspect.Signature(flattened)  # type: ignore[attr-defined]
    run.__annotations__ = {option.name: option.annotation for option in flattened}
    return run


def _options_of_group(annotation: object) -> list[inspect.Parameter]:
    """Return the options that a parameter's type bundles: the fields of a dataclass, or what its
    method `parameters` lists. Any other type, such as `int`, has none."""
    if not isinstance(annotation, type):
        return []
    if dataclasses.is_dataclass(annotation):
        return list(inspect.signature(annotation).parameters.values())
    return annotation.parameters() if hasattr(annotation, "parameters") else []


def _run_for_status(call: Callable[[], int]) -> int:
    """Run a command, print its notes or its error, and return the exit status."""
    try:
        with (
            terminal.other_output_to_stderr(),
            protecting_inputs(),
            collecting_notes() as notes,
            progress.reporting_to(terminal.BAR.update if sys.stderr.isatty() else None),
        ):
            status = call()
            terminal.results_stream().flush()
            for note in notes[:MAX_NOTES]:
                terminal.note(f"note: {with_flags(note)}")
            return status
    except KeyboardInterrupt as stop:
        return SIGNALLED + int(stop.args[0] if isinstance(stop, Stopped) else signal.SIGINT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit
        return PIPE_CLOSED
    except (ToolkitError, OSError) as error:
        terminal.note(f"error: {with_flags_and_command(str(error), _command_line.get())}")
    except (Exception, SystemExit) as error:
        # Uncaught, it would exit with 1, which means "the answer is no".
        terminal.note(f"error: {with_flags(str(as_toolkit_error(error)))}")
    finally:
        terminal.BAR.close()
    return FAILED
