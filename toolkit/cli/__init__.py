"""The command line: parse, call, print. No other code prints or exits."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# Each command's module. Only the one that is asked for is imported and built.
COMMANDS = {
    "graph-stats": "stats",
    "solve": "solve",
    "paths": "paths",
    "chokepoints": "paths",
    "tradeoff": "paths",
    "edits": "edits",
    "stuck": "stuck",
    "check": "check",
    "draw": "files",
    "export": "files",
    "compare": "stats",
    "generate": "generate",
    "org": "org",
    "tour": "tour",
    "prints": "prints",
    "compress": "views",
    "decompress": "views",
    "spy": "spy",
}


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        found = getattr(module, cmd_name.replace("-", "_"))
        return typer.main.get_command(found if isinstance(found, typer.Typer) else found())


app = typer.Typer(cls=Commands, no_args_is_help=True, add_completion=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("graph-analysis-toolkit"))
        raise typer.Exit


@app.callback()
def toolkit(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Exact shortest-path answers for mazes, puzzles, graphs and org charts.

    Try: toolkit paths euler244
    """


def main() -> None:
    # Start-up makes many objects and no garbage; the usual threshold keeps rescanning them.
    gc.set_threshold(200_000)
    # No linear algebra is done, and starting its threads is a part of numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    import_module(f"{__name__}.commands").stop_cleanly_on_signals()
    try:
        app(prog_name="toolkit")
    finally:
        gc.freeze()  # nothing needs collecting on the way out
