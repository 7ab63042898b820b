"""The command line: parse, call, print. No other code prints or exits."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer

from toolkit.cli.help import PlainGroup

# Under each heading of the help: its commands, and the module of each. Only the command that is
# asked for is imported and built.
HEADINGS = {
    "Ask about a maze, a puzzle, a game or a network": {
        "solve": "solve",
        "paths": "paths",
        "chokepoints": "paths",
        "distances": "paths",
        "edits": "edits",
        "stuck": "levels",
        "mechanics": "levels",
        "hints": "levels",
        "tradeoff": "paths",
        "traffic": "edits",
        "check": "paths",
        "graph-stats": "stats",
        "growth": "stats",
    },
    "Ask about an org chart": {"org": "org"},
    "Draw, make and cross-check": {
        "draw": "files",
        "generate": "generate",
        "export": "files",
        "compare": "stats",
    },
    "Contest problems": {
        "tour": "tour",
        "prints": "prints",
        "compress": "compression",
        "decompress": "compression",
        "spy": "spy",
    },
    "More": {"help": "load_options"},
}
COMMANDS = {name: heading for heading, commands in HEADINGS.items() for name in commands}


class LazyCommands(PlainGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        """Import the module of a command and build the command, or return None for an unknown
        name."""
        if (heading := COMMANDS.get(cmd_name)) is None:
            return None
        module = import_module(f"{__name__}.{HEADINGS[heading][cmd_name]}")
        # A group such as `org` is a Typer already. A single command is a function that makes one.
        app_or_builder = getattr(module, cmd_name.replace("-", "_"))
        command: Any = typer.main.get_command(
            app_or_builder if isinstance(app_or_builder, typer.Typer) else app_or_builder()
        )
        command.rich_help_panel = heading
        return command


app = typer.Typer(cls=LazyCommands, no_args_is_help=True, add_completion=False)


def _show_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        print(version("graph-analysis-toolkit"))
        raise typer.Exit


@app.callback()
def toolkit(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Turns a maze, a puzzle, a game, a network or an org chart into a graph, and answers exactly:
    how short, how many shortest paths, which ones, and what they all cross.

    Try: toolkit graph-stats maze.txt, or toolkit paths euler244
    """


def main() -> None:
    """Set up the process, and run the command that its arguments name."""
    # Start-up makes many objects and no garbage; the usual threshold keeps rescanning them.
    gc.set_threshold(200_000)
    # No linear algebra is done, and starting its threads is a part of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    import_module(f"{__name__}.declaring").stop_cleanly_on_signals()
    try:
        app(prog_name="toolkit")
    finally:
        gc.freeze()  # nothing needs collecting on the way out
