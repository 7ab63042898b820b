"""What makes a function a command: shared groups of options, and errors as exit statuses."""

import dataclasses
import inspect
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from toolkit import progress
from toolkit.cli import screen
from toolkit.errors import ToolkitError, unexpected
from toolkit.files.source import protecting_inputs

ANSWERED, NO, FAILED = 0, 1, 2
INTERRUPTED, PIPE_CLOSED = 130, 141

Command = Callable[..., int]


def group(name: str, help: str) -> typer.Typer:
    return typer.Typer(name=name, help=help, no_args_is_help=True, add_completion=False)


def command(parent: typer.Typer | None = None, **settings: Any) -> Callable[[Command], typer.Typer]:
    """Register a function that returns its exit status.

    A parameter whose type is a dataclass stands for that class's fields as options.
    """

    def register(function: Command) -> typer.Typer:
        groups: dict[str, Any] = {}
        parameters: list[inspect.Parameter] = []
        for parameter in inspect.signature(function).parameters.values():
            if dataclasses.is_dataclass(parameter.annotation):
                groups[parameter.name] = parameter.annotation
                parameters += inspect.signature(groups[parameter.name]).parameters.values()
            else:
                parameters.append(parameter)

        @wraps(function)
        def run(**given: Any) -> None:
            def call() -> int:
                for name, options in groups.items():
                    fields = dataclasses.fields(options)
                    given[name] = options(**{field.name: given.pop(field.name) for field in fields})
                return function(**given)

            raise typer.Exit(_status_of(call))

        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        app = parent or typer.Typer(add_completion=False)
        app.command(**settings)(run)
        return app

    return register


def _status_of(call: Callable[[], int]) -> int:
    bar = screen.BAR
    try:
        with (
            protecting_inputs(),
            progress.reporting_to(bar.update if sys.stderr.isatty() else None),
        ):
            status = call()
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes on exit
        return PIPE_CLOSED
    except (ToolkitError, OSError) as error:
        screen.note(f"error: {error}")
    except Exception as error:  # uncaught, it would exit with 1, which means "the answer is no"
        screen.note(f"error: {unexpected(error)}")
    finally:
        bar.close()
    return FAILED
