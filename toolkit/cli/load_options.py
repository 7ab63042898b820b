"""The options for reading a problem: those of `load`, and those that the kinds declare."""

from inspect import Parameter
from typing import Annotated, Any

from toolkit import problems
from toolkit.cli.options import option
from toolkit.cli.spelling import flags_of
from toolkit.model import Problem
from toolkit.problems.kinds import module_of
from toolkit.problems.loading import load, load_options
from toolkit.problems.options import Declared, options_of

READING, ENDS = "Reading any file", "Rules, start, goal and limits"


def _heading(name: str, declared: Declared) -> str:
    """Return the heading of an option in the help: that of its kind, if only one kind has it."""
    owners = [each for each in map(module_of, problems.KINDS) if name in options_of(each.read)]
    if len(owners) == 1 and name != "spend":
        return getattr(owners[0], "TITLE", owners[0].__name__.rpartition(".")[2].capitalize())
    return READING if declared.option.for_reading else ENDS


def parameter(name: str, declared: Declared) -> Parameter:
    about, flags = declared.option, flags_of(name, declared)
    written: Any = bool if declared.type is bool else list[str] if declared.type is list else None
    if declared.type is bool and declared.default is True:
        flags = (f"{flags[0]}/--no{flags[0][1:]}",)
    panel = _heading(name, declared)
    info = option(*flags, help=about.help, metavar=about.metavar, panel=panel, show_default=False)
    annotation: Any = Annotated[(written or declared.type) | None, info]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


class Reading:
    """`given` holds the options that were given, by their names in Python."""

    def __init__(self, **options: Any) -> None:
        self.given = {name: value for name, value in options.items() if value not in (None, [])}
        self.encoding: str | None = self.given.get("encoding")

    @classmethod
    def declared(cls) -> dict[str, Declared]:
        return load_options()

    @classmethod
    def parameters(cls) -> list[Parameter]:
        return [parameter(name, declared) for name, declared in cls.declared().items()]

    def load(self, name: str | None) -> Problem:
        return load(name, **self.given)
