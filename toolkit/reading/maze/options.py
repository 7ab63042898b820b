"""A maze's options, checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from toolkit.model import Exact
from toolkit.reading.legends import legend_entries
from toolkit.reading.maze.legend import Symbols, compass_point, read_legend
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml
from toolkit.search.costs import amount, exact_amount


@dataclass
class MazeOptions:
    permeability: int = 0
    start: Any = None
    goals: list[Any] = field(default_factory=list)
    diagonal: bool = False
    turn_cost: Exact = 0
    facing: str = ""
    cell_costs: bool = False
    cell_size: int | None = None
    legend: Symbols = field(default_factory=dict)
    layers: Sequence[str] = ()
    decimal: str | None = None
    separator: str | None = None
    sheet: str | None = None
    legend_entries: dict[str, str] = field(default_factory=dict, init=False)  # as they are written
    is_inline: bool = field(default=False, init=False)  # in a TOML file, and so with no title
    has_budget: bool = field(default=False, init=False)  # even one of 0


def checked_options(source: Source, given: dict[str, Any]) -> tuple[Source, MazeOptions]:
    """Return the input that holds the cells, and the options in force."""
    cells = source
    line = None
    if is_inline := bool(source.data) and is_toml(source):
        spec = TomlFile(source).allow("map")
        if "map" not in spec.values:
            raise source.error("give the maze's rows as `map`, or the name of its `file`.")
        cells, line = spec.text_of("map"), spec.line("legend")
    own = {name: value for name, value in given.items() if value is not None}
    own["legend"] = read_legend(source, given["legend"], line)
    settings = MazeOptions(**own)
    settings.is_inline = is_inline
    settings.has_budget = "permeability" in own
    settings.legend_entries = legend_entries(source, given["legend"])
    _check(source, settings)
    return cells, settings


def _check(source: Source, settings: MazeOptions) -> None:
    budget = exact_amount(settings.permeability)
    if not isinstance(budget, int):
        raise source.error(f"`budget=` is {settings.permeability}. Give a whole number, 0 or more.")
    turn_cost = amount(settings.turn_cost, "turn_cost")
    if (facing := compass_point(settings.facing) if settings.facing else "") is None:
        raise source.error(f"`facing=` is {settings.facing!r}. Give N, S, E or W.")
    settings.permeability, settings.turn_cost = int(budget), turn_cost
    settings.facing = facing if turn_cost else ""
