"""`generate maze`, `tiles`, `rush-hour`, `org` and `like`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.batches import WorkerOptions
from toolkit.cli.declaring import ANSWERED, command, group
from toolkit.cli.load_options import LoadOptions
from toolkit.cli.options import Output, option
from toolkit.generate.levels import MANIFEST, Level, require_unused_folder, save_levels
from toolkit.generate.mazes import generate_mazes
from toolkit.generate.org import generate_orgs
from toolkit.generate.rush_hour import generate_rush_hour
from toolkit.generate.similar_levels import generate_like
from toolkit.generate.tiles import generate_tiles
from toolkit.wording import counted

generate = group("generate", "Make problems to order, in a folder with their answers.")

LENGTH_HELP = "The exact shortest length, or a range such as 10..48 to rise through."
Unique = Annotated[bool, option("--unique", help="With exactly one shortest path.")]


@dataclass(frozen=True, kw_only=True)
class GenerateOptions(WorkerOptions):
    """The options that every generator takes: how many problems, and where they go."""

    folder: Annotated[
        str, option("-o", "--output", help="The folder to write into.", metavar="FOLDER")
    ]
    count: Annotated[
        int | None, option(help="How many: 1, or one for each figure of a range.", metavar="N")
    ] = None
    seed: Annotated[int, option(help="The same seed gives the same files.", metavar="S")] = 0
    json: Annotated[bool, option("--json", help="Print the answers as JSON.")] = False
    csv: Annotated[
        str | None,
        option(help="Also write the answers here; - is standard output.", metavar="FILE"),
    ] = None

    def generate_and_save(self, make: Callable[..., list[Level]]) -> int:
        """Generate problems with `make`, save them in the folder, print the table of their
        answers, and return the exit status."""
        require_unused_folder(self.folder)
        out = Output(self.json, self.csv)
        levels = make(count=self.count, seed=self.seed, jobs=self.workers())
        answers = save_levels(levels, self.folder)
        terminal.note(f"Wrote {counted(len(levels), 'problem')} and {MANIFEST} to {self.folder}")
        shown_columns = [name for name in answers.columns if name != "moves"]
        out.emit_table(answers, show=lambda: terminal.table(answers, most=None, only=shown_columns))
        return ANSWERED


@command(generate)
def like(
    file: Annotated[str, Argument(metavar="LEVEL", help="A maze, Sokoban or your own level.")],
    load_options: LoadOptions,
    generate_options: GenerateOptions,
    length: Annotated[
        str | None,
        option(help="A length or a range such as 12..30; by default its own.", metavar="N"),
    ] = None,
    unique: Unique = False,
    needs: Annotated[
        list[str] | None,
        option(help="No solution may skip this; may be repeated.", metavar="MECHANIC"),
    ] = None,
) -> int:
    """Levels with the same outer wall and the same characters as this one, rearranged."""
    # This only checks: it refuses to send the user's own rules to a cluster.
    generate_options.workers().for_options(load_options.options.reading)
    problem = load_options.load(file)
    return generate_options.generate_and_save(
        partial(generate_like, problem, length=length, unique=unique, needs=needs or ())
    )


@command(generate)
def maze(
    generate_options: GenerateOptions,
    size: Annotated[
        str, option(help="9 for 9x9, ROWSxCOLUMNS, or SLICESxROWSxCOLUMNS.", metavar="SIDES")
    ] = "9",
    permeability: Annotated[
        int, option("-k", "--permeability", help="The budget that it needs.", metavar="K")
    ] = 0,
    length: Annotated[str | None, option(help=LENGTH_HELP, metavar="N")] = None,
    unique: Unique = False,
) -> int:
    """Mazes with an exact shortest length, at a budget that matters."""
    return generate_options.generate_and_save(
        partial(generate_mazes, size, permeability=permeability, length=length, unique=unique)
    )


@command(generate)
def tiles(
    generate_options: GenerateOptions,
    size: Annotated[
        str | None, option(help="3 for 3x3, the default, or ROWSxCOLUMNS.", metavar="SIDES")
    ] = None,
    goal: Annotated[
        str | None, option("--to", help="A goal other than 1, 2, 3...", metavar="BOARD")
    ] = None,
    depth: Annotated[
        str | None, option("--depth", "--length", help=LENGTH_HELP, metavar="N")
    ] = None,
    hardest: Annotated[
        bool, option("--hardest", help="The hardest boards that there are.")
    ] = False,
    unique: Unique = False,
) -> int:
    """Tile boards at an exact depth from their goal, or the hardest."""
    return generate_options.generate_and_save(
        partial(generate_tiles, size, goal=goal, depth=depth, hardest=hardest, unique=unique)
    )


@command(generate)
def rush_hour(
    generate_options: GenerateOptions,
    length: Annotated[str, option(help=LENGTH_HELP, metavar="N")] = "15",
    unique: Unique = False,
    tries: Annotated[
        int | None, option(help="How many sets of vehicles to try for each board.", metavar="N")
    ] = None,
) -> int:
    """Rush Hour boards that take an exact number of slides."""
    return generate_options.generate_and_save(
        partial(generate_rush_hour, length, unique=unique, tries=tries)
    )


@command(generate)
def org(
    generate_options: GenerateOptions,
    employees: Annotated[
        int, option("--employees", "--size", help="The headcount.", metavar="N")
    ] = 30_000,
) -> int:
    """The contest's company, with its files of questions and removals."""
    return generate_options.generate_and_save(partial(generate_orgs, employees))
