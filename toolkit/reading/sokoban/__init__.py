"""Sokoban: one level, or a collection as they are published."""

import re
from functools import partial
from typing import Annotated, Any

from toolkit.model import Problem
from toolkit.model.level_text import LevelText
from toolkit.reading.kind import Confidence, Kind, Suggestion
from toolkit.reading.option_types import LegendOption, Option, OptionValues
from toolkit.reading.sokoban.collection import Row, find_levels
from toolkit.reading.sokoban.legend import read_letters
from toolkit.reading.source import Source
from toolkit.reading.square_arrays import is_adjacency_array as is_adjacency_array
from toolkit.reading.toml_file import TomlFile, is_toml
from toolkit.wording import counted

SUGGESTION = Suggestion("a Sokoban level", "###", " and any letters of its own in `legend=`")
MEANS_A_CRATE = re.compile(r"(?i)(=|: ')\s*(crate|box|player)\b")
METRICS = ("move", "push")
# A row of wall, and not far below it the player or a crate between walls.
LEVEL = re.compile(
    r"(###|[0-9]#)[-_ #*$.]*[\n|][-_ #.$*@+0-9()|\n]*?#[-_ .0-9]*[$*@+][-_ .0-9$*@+]*#"
)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    if not source.is_text:
        return Confidence.NONE
    opening = source.text[:20_000]
    if "<SokobanLevels" in opening or MEANS_A_CRATE.search(str(options.get("legend"))):
        return Confidence.CERTAIN
    # With a legend of a maze's meanings, $ and * are that maze's own marks.
    if "legend" in options or not re.search("[$*]", opening):
        return Confidence.NONE
    if "###" not in opening:  # a space may stand between all cells
        opening = re.sub(r"(?<=\S) ((?:  )*)", lambda gap: " " * (len(gap[1]) // 2), opening)
    return Confidence.certain_if(
        bool(LEVEL.search(opening)) and not re.search(r"#[-. $*@+]*[SG][-. $*@+]*#", opening)
    )


def levels(source: Source, options: OptionValues) -> list[dict[str, Any]]:
    """Return the options that pick each level of a collection; none where there is just one."""
    letters = read_letters(source, options.get("legend"))
    count = 1 if "level" in options or is_toml(source) else len(find_levels(source, letters))
    return [{"level": number + 1} for number in range(count)] if count > 1 else []


def read(
    source: Source,
    *,
    level: Annotated[
        int | None,
        Option("Which level of a collection, from 1.", "N"),
    ] = None,
    metric: Annotated[str | None, Option("What Sokoban counts: move or push.", "NAME")] = None,
    legend: LegendOption = None,
) -> Problem:
    from toolkit.problems.sokoban.rules import ByMoves, ByPushes
    from toolkit.reading.sokoban.level import read_warehouse
    from toolkit.reading.sokoban.write_back import saved

    metric = {"moves": "move", "pushes": "push"}.get(word := str(metric or "move").lower(), word)
    if metric not in METRICS:
        raise source.error(f"`metric=` is {metric!r}. Give move or push.")
    letters = read_letters(source, legend)
    rows_in = partial(_rows_of_level, letters, level)
    warehouse = read_warehouse(source, rows_in(source), level or 1)
    problem = (ByMoves if metric == "move" else ByPushes)(warehouse, level)
    rows = [re.sub("[-_]", " ", row) for row in warehouse.rows]
    save = partial(saved, source, rows_in, letters)
    problem.set_level_text(LevelText("level.xsb", rows, save, floors=" ", is_rewritten=True))
    return problem


def _rows_of_level(letters: dict[str, str], level: int | None, source: Source) -> list[Row]:
    if is_toml(source):
        source = TomlFile(source).allow("map").text_of("map")
    if not (found := find_levels(source, letters)):
        raise source.error("the file holds no level. Draw one with # for walls, @, $ and dots.")
    if (level is None and len(found) > 1) or level not in (None, *range(1, len(found) + 1)):
        raise source.error(
            f"the file has {counted(len(found), 'level')}. Give `level=` from 1 to {len(found)}."
        )
    return found[(level or 1) - 1]


KIND = Kind(
    "sokoban",
    "Sokoban",
    read,
    endings=(".xsb", ".sok", ".slc"),
    recognise_file=recognise_file,
    suggestion=SUGGESTION,
    levels=levels,
)
