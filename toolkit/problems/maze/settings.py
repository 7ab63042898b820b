"""A maze's options, from its TOML file and from the caller, who wins."""

from dataclasses import dataclass, field, fields
from typing import Any

from toolkit.files.source import Source
from toolkit.files.spec import Spec, is_spec
from toolkit.model import Exact
from toolkit.model.costs import amount, exact_amount
from toolkit.problems.maze.legend import Symbols, read_legend
from toolkit.problems.maze.tiles import compass_point

SPELLINGS = {"k": "permeability", "budget": "permeability", "from": "start", "to": "goal"}


@dataclass
class Settings:
    permeability: int = 0
    start: Any = None
    goals: list[Any] = field(default_factory=list)
    diagonal: bool = False
    turn_cost: Exact = 0
    facing: str = ""
    cell_costs: bool = False
    cell_size: int | None = None
    legend: Symbols = field(default_factory=dict)
    decimal: str | None = None
    separator: str | None = None
    sheet: str | None = None
    may_have_title: bool = field(default=True, init=False)


def settle(source: Source, given: dict[str, Any]) -> tuple[Source, Settings]:
    """The input that holds the cells, and the options in force."""
    own: dict[str, Any] = {}
    cells, legend, spec = source, {}, Spec(source) if source.data and is_spec(source) else None
    if spec:
        names = [each.name for each in fields(Settings) if each.init]
        spec.allow("map", "file", "goal", *names, *SPELLINGS)
        if ("map" in spec.values) == ("file" in spec.values):
            raise source.error("give the maze's rows as `map`, or the name of its `file`.")
        cells = (
            spec.text_of("map") if "map" in spec.values else source.beside(spec.get("file", str))
        )
        legend = read_legend(source, spec.values.get("legend"), spec.line("legend"))
        own = {SPELLINGS.get(key, key): value for key, value in spec.values.items()}
        own |= {"goals": [own["goal"]]} if "goal" in own else {}
        own = {name: value for name, value in own.items() if name in names}
        for name, kind in (
            ("diagonal", bool),
            ("cell_costs", bool),
            ("cell_size", int),
            ("goals", list),
        ):
            if name in spec.values:
                spec.get(name, kind)
    own |= {name: value for name, value in given.items() if value is not None}
    own["legend"] = legend | read_legend(source, given["legend"])
    settings = Settings(**own)
    settings.may_have_title = not spec or "file" in spec.values
    _check(source, settings)
    return cells, settings


def _check(source: Source, settings: Settings) -> None:
    budget = exact_amount(settings.permeability)
    if not isinstance(budget, int):
        raise source.error(f"`budget=` is {settings.permeability}. Give a whole number, 0 or more.")
    turn_cost = amount(settings.turn_cost, "turn_cost")
    if (facing := compass_point(settings.facing) if settings.facing else "") is None:
        raise source.error(f"`facing=` is {settings.facing!r}. Give N, S, E or W.")
    settings.permeability, settings.turn_cost = int(budget), turn_cost
    settings.facing = facing if turn_cost else ""
