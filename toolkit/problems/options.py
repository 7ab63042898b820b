"""A kind's options are the keyword parameters of its `read`. `Option` says more of one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from inspect import signature
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

from toolkit.model import Cost


@dataclass(frozen=True)
class Option:
    help: str = ""
    metavar: str | None = None
    flags: tuple[str, ...] = ()  # on the command line, where `--the-name` is not all
    for_reading: bool = False  # it settles how the file is read, and is no part of the question
    implies_kind: bool = False  # so that a file which is given with it needs no recognising
    spellings: tuple[str, ...] = ()  # its other names in a manifest or a TOML file
    adds_up: bool = False  # the caller's value adds to a TOML file's, where others replace it
    alias: str | None = None  # another name for it in Python
    opposite: str | None = None  # the option that this one overrules in a TOML file
    is_code: bool = False  # so that only the caller may give it, and no file
    is_common_word: bool = False  # so that a manifest's column of this name is only carried along
    hidden: bool = False  # from the command line


class Declared(NamedTuple):
    option: Option
    type: type  # what a word on the command line becomes: bool, int, float, str or list
    default: Any
    is_number: bool = False


class IfItApplies(int):
    """A manifest's 0 asks for nothing, and so also suits a kind that lacks the option."""


class Several(tuple[Any, ...]):
    """The values of an option that adds up. The later ones win."""


def reading(help: str, metavar: str | None = None, implies_kind: bool = False) -> Option:
    return Option(help, metavar, for_reading=True, implies_kind=implies_kind)


Start = Annotated[
    Any,
    Option(
        "The start: a board, node, person, or ROW,COLUMN from 1.",
        "START",
        ("--from",),
        spellings=("from",),
    ),
]
Goals = Annotated[
    Sequence[Any],
    Option(
        "The goal, written likewise; may be repeated.", "GOAL", ("--to",), spellings=("to", "goal")
    ),
]
Budget = Annotated[
    Cost | str | None,
    Option(
        "The budget: permeable cells of a maze, 0 by default; or how much a path may spend.",
        "K",
        ("-k", "--permeability", "--budget"),
        spellings=("permeability", "k"),
        alias="permeability",
    ),
]
Legend = Annotated[
    str | Mapping[Any, str] | None,
    Option(
        "What a level's marks mean: X=wall,a=key red.",
        "MAP",
        for_reading=True,
        implies_kind=True,
        adds_up=True,
    ),
]
SheetName = Annotated[str | None, reading("A workbook's sheet.", "NAME")]
Separator = Annotated[str | None, reading("What splits the cells: , ; | tab or space.", "MARK")]
DecimalMark = Annotated[str | None, reading("The decimal mark: a point or a comma.", "MARK")]
LabelColumn = Annotated[
    Sequence[str], reading("Name nodes or people by this; for a chart, may be repeated.", "NAME")
]


@cache
def options_of(read: Callable[..., Any]) -> dict[str, Declared]:
    names = list(signature(read).parameters.values())[1:]
    # The return type may be imported for type checkers alone, so only the options are evaluated.
    holder = type("Options", (), {"__annotations__": {}, "__module__": read.__module__})
    holder.__annotations__ = {p.name: p.annotation for p in names if p.annotation is not p.empty}
    hints = get_type_hints(holder, include_extras=True)
    return {each.name: _declared(hints.get(each.name), each.default) for each in names}


def _declared(hint: Any, default: Any) -> Declared:
    option = Option()
    if get_origin(hint) is Annotated:
        hint, *extras = get_args(hint)
        option = next((extra for extra in extras if isinstance(extra, Option)), option)
    if get_origin(hint) is Sequence:
        return Declared(option, list, default)
    types = [type(default) if hint is None else hint, *get_args(hint)]
    written = next((each for each in (str, bool, float, int) if each in types), str)
    return Declared(option, written, default, int in types)
