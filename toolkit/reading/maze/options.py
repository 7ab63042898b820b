"""A maze's options, checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from toolkit.model import Exact
from toolkit.reading.legends import legend_entries
from toolkit.reading.maze.legend import Symbols, compass_point, read_legend
from toolkit.reading.option_types import OptionValues
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml
from toolkit.search.costs import parse_amount, try_parse_amount


@dataclass
class MazeOptions:
    permeability: int = 0
    start: object = None
    goals: list[object] = field(default_factory=list)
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
    legend_entries: dict[str, str] = field(default_factory=dict)  # as they are written
    is_inline: bool = False  # the rows are in a TOML file, and so have no title
    has_budget: bool = False  # the user gave one, even if it is 0


def checked_options(source: Source, keywords: OptionValues) -> tuple[Source, MazeOptions]:
    """Return the input that holds the cells, which for a TOML file is its `map`, and the user's
    options, parsed and checked."""
    cells, line = source, None  # `line` is where a TOML file has its legend
    if is_inline := bool(source.data) and is_toml(source):
        spec = TomlFile(source).allow("map")
        if "map" not in spec.values:
            raise source.error("give the maze's rows as `map`, or the name of its `file`.")
        cells, line = spec.text_of("map"), spec.line("legend")
    entries = legend_entries(source, keywords["legend"])
    values = {name: value for name, value in keywords.items() if value is not None}
    values["legend"] = read_legend(source, entries, line)
    options = MazeOptions(
        **values, legend_entries=entries, is_inline=is_inline, has_budget="permeability" in values
    )
    budget = try_parse_amount(options.permeability)
    if not isinstance(budget, int):
        raise source.error(f"`budget=` is {options.permeability}. Give a whole number, 0 or more.")
    turn_cost = parse_amount(options.turn_cost, "turn_cost")
    if (facing := compass_point(options.facing) if options.facing else "") is None:
        raise source.error(f"`facing=` is {options.facing!r}. Give N, S, E or W.")
    options.permeability, options.turn_cost = int(budget), turn_cost
    options.facing = facing if turn_cost else ""
    return cells, options
