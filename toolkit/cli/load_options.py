"""The options for reading a problem: those of `load`, and those that the kinds declare."""

from functools import cached_property
from inspect import Parameter
from typing import Annotated, Any

from typer import Exit

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, FAILED, StrictCommand, command
from toolkit.cli.flags import flags_of
from toolkit.cli.options import option
from toolkit.model import Problem
from toolkit.reading.kinds import KINDS
from toolkit.reading.loading import load_options, read_problem
from toolkit.reading.option_types import OptionSpec
from toolkit.reading.options import Options

READING_PANEL, RULES_PANEL = "Reading any file", "Rules, start, goal and limits"
# The options that the help of every command shows. `toolkit help files` has them all.
COMMON_OPTIONS = (
    "start",
    "goals",
    "via",
    "avoid",
    "avoid_links",
    "budget",
    "legend",
    "weight",
    "rules",
    "rules_command",
    "max_states",
)
COMMON_PANEL = "The problem (for all the options that read a file: toolkit help files)"


def _typer_parameter(name: str, spec: OptionSpec, panel: str | None) -> Parameter:
    """Return an option for typer. With no `panel`, it works but is left out of the help."""
    settings, flags = spec.option, flags_of(name, spec)
    value_type: Any = list[str] if spec.type is list else spec.type
    if spec.type is bool and spec.default is True:
        flags = (f"{flags[0]}/--no{flags[0][1:]}",)  # --name/--no-name
    info = option(
        *flags,
        help=settings.help,
        metavar=settings.metavar,
        panel=panel,
        show_default=False,
        hidden=panel is None,
    )
    annotation: Any = Annotated[value_type | None, info]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


class LoadOptions:
    """The group of options that say how to read a problem. It keeps those that the user gave, by
    their names in Python."""

    def __init__(self, **options: Any) -> None:
        self.keywords = {name: value for name, value in options.items() if value not in (None, [])}

    @cached_property
    def options(self) -> Options:
        return Options.of(self.keywords)

    @classmethod
    def declared(cls) -> dict[str, OptionSpec]:
        """Return the specification of each option of this group, by its name in Python."""
        return load_options()

    @classmethod
    def panel_of(cls, name: str, spec: OptionSpec) -> str | None:
        """Return the heading under which the help lists an option, or None to hide the option."""
        return COMMON_PANEL if name in COMMON_OPTIONS else None

    @classmethod
    def parameters(cls) -> list[Parameter]:
        """Return the options as the parameters that typer adds to a command with this group."""
        options = cls.declared().items()
        return [_typer_parameter(name, spec, cls.panel_of(name, spec)) for name, spec in options]

    def load(self, name: str | None) -> Problem:
        return read_problem(name, self.options)


class LoadOptionsWithStarts(LoadOptions):
    """`--from` may be repeated. `starts` has them all, and the options have the first."""

    def __init__(self, start: list[str] | None, **options: Any) -> None:
        self.starts = start or []
        super().__init__(start=start[0] if start else None, **options)

    @classmethod
    def declared(cls) -> dict[str, OptionSpec]:
        """Return the usual options, with `start` as a list so that its flag may be repeated."""
        specs = super().declared()
        return specs | {"start": specs["start"]._replace(type=list)}


class DocumentedLoadOptions(LoadOptions):
    """Shows every option in the help, under the title of its kind if only one kind has it."""

    @classmethod
    def panel_of(cls, name: str, spec: OptionSpec) -> str:
        owners = [kind for kind in KINDS if name in kind.options]
        if len(owners) == 1 and name != "spend":
            return owners[0].title
        return READING_PANEL if spec.option.for_reading else RULES_PANEL


class _OnlyHelp(StrictCommand):
    """A command that only prints its own help, for `toolkit help` and `toolkit help files`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args in ([], ["files"], ["--help"]):
            return super().parse_args(ctx, ["--help"])
        terminal.note(f"error: the only topic is files. For a command: toolkit {args[0]} --help")
        raise Exit(FAILED)


@command(cls=_OnlyHelp, options_metavar="files")
def help(options: DocumentedLoadOptions) -> int:
    """The options for reading each kind of file. Every command about a problem takes them."""
    return ANSWERED
