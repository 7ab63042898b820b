"""How a kind declares its options: as the keyword parameters of its `read`.

    def read(source, *, diagonal: Annotated[bool, Option("Give 8-way moves.")] = False): ...

The command line, `load`, TOML files and manifests all learn them from there.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from inspect import Parameter, signature
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from toolkit.model import Cost

OptionValues = dict[str, Any]  # by the options' names in Python
Weight = str | int | Callable[..., object] | None


@dataclass(frozen=True)
class Option:
    """How an option is shown in the help, and how files and the command line may give it."""

    help: str = ""
    metavar: str | None = None
    flags: tuple[str, ...] = ()  # its command-line flags, if `--the-name` is not the only one
    for_reading: bool = False  # it settles how the file is read, and is no part of the question
    implies_kind: bool = False  # so that a file which is given with it needs no recognising
    spellings: tuple[str, ...] = ()  # its other names in a manifest or a TOML file
    adds_up: bool = False  # the caller's value is merged with a TOML file's, not put in its place
    alias: str | None = None  # another name for it in Python
    opposite: str | None = None  # the option that this one overrules in a TOML file
    is_code: bool = False  # so that only the caller may give it, and no file
    is_common_word: bool = False  # so that a manifest's column of this name is only carried along
    hidden: bool = False  # from the command line


class OptionSpec(NamedTuple):
    """An option, with what its parameter's type and default say of it."""

    option: Option
    type: type  # what a word on the command line becomes: bool, int, float, str or list
    default: Any = None
    is_number: bool = False


class IfApplicable(int):
    """An option's value that a kind without the option ignores, such as a manifest's 0."""


class MergedValues(tuple[object, ...]):
    """An option's value from a TOML file and then the caller's, to be merged. The later wins."""


def reading_option(help: str, metavar: str | None = None, implies_kind: bool = False) -> Option:
    """Return an option that settles how a file is read, such as its separator."""
    return Option(help, metavar, for_reading=True, implies_kind=implies_kind)


StartOption = Annotated[
    object,
    Option(
        "The start: a board, node, person, or ROW,COLUMN from 1.",
        "START",
        ("--from",),
        spellings=("from",),
    ),
]
GoalsOption = Annotated[
    Sequence[object],
    Option(
        "The goal, written likewise; may be repeated.", "GOAL", ("--to",), spellings=("to", "goal")
    ),
]
BudgetOption = Annotated[
    Cost | str | None,
    Option(
        "The budget: permeable cells of a maze, 0 by default; or how much a path may spend.",
        "K",
        ("-k", "--permeability", "--budget"),
        spellings=("permeability", "k"),
        alias="permeability",
    ),
]
LegendOption = Annotated[
    str | Mapping[Any, str] | None,
    Option(
        "What a level's marks mean: X=wall,a=key red.",
        "MAP",
        for_reading=True,
        implies_kind=True,
        adds_up=True,
    ),
]
SheetOption = Annotated[str | None, reading_option("A workbook's sheet.", "NAME")]
SeparatorOption = Annotated[
    str | None, reading_option("What splits the cells: , ; | tab or space.", "MARK")
]
DecimalOption = Annotated[
    str | None, reading_option("The decimal mark: a point or a comma.", "MARK")
]
LabelOption = Annotated[
    Sequence[str],
    reading_option("Name nodes or people by this; for a chart, may be repeated.", "NAME"),
]


@cache
def options_of(read: Callable[..., object]) -> dict[str, OptionSpec]:
    """Return the options that a reader declares, which are all its parameters but the first."""
    _, *parameters = signature(read, eval_str=True).parameters.values()
    return {parameter.name: _option_spec(parameter) for parameter in parameters}


def _option_spec(parameter: Parameter) -> OptionSpec:
    """Describe one parameter of a reader. If its type is a union, a word on the command line is
    parsed as the first of str, bool, float and int that the union has."""
    hint, option = get_args(parameter.annotation)  # of `Annotated[hint, option]`
    if get_origin(hint) is Sequence:
        return OptionSpec(option, list, parameter.default)
    types = [hint, *get_args(hint)]
    parsed_as = next(
        (candidate for candidate in (str, bool, float, int) if candidate in types), str
    )
    return OptionSpec(option, parsed_as, parameter.default, int in types)
