"""The reader of Sokoban: one level, or a collection as they are published.

`read`, in this file, is the way in. `collection.py` finds the rows of each level, and `level.py`
checks them and builds the warehouse.
"""

import re
from functools import partial
from typing import Annotated

from toolkit.model import Problem
from toolkit.model.level_text import LevelText
from toolkit.reading.kind import Confidence, Kind, Suggestion
from toolkit.reading.option_types import LegendOption, Option, OptionValues
from toolkit.reading.sokoban.collection import Row, find_levels
from toolkit.reading.sokoban.legend import read_legend
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml
from toolkit.wording import counted

MEANS_A_CRATE = re.compile(r"(?i)(=|: ')\s*(crate|box|player)\b")
# A row of wall, and not far below it the player or a crate between walls.
LEVEL = re.compile(
    r"(###|[0-9]#)[-_ #*$.]*[\n|][-_ #.$*@+0-9()|\n]*?#[-_ .0-9]*[$*@+][-_ .0-9$*@+]*#"
)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    """Recognise Sokoban by its XML, by a legend that names a crate or a player, or by rows of
    wall around a crate. An S or G between the walls shows a maze instead."""
    if not source.is_text:
        return Confidence.NONE
    sample = source.text[:20_000]
    if "<SokobanLevels" in sample or MEANS_A_CRATE.search(str(options.get("legend"))):
        return Confidence.CERTAIN
    # With a legend of a maze's meanings, $ and * are that maze's own marks.
    if "legend" in options or not re.search("[$*]", sample):
        return Confidence.NONE
    if "###" not in sample:  # a space may stand between all cells
        # Remove those gaps: a run of 2n + 1 spaces stands for n cells of floor.
        sample = re.sub(r"(?<=\S) ((?:  )*)", lambda gap: " " * (len(gap[1]) // 2), sample)
    return Confidence.certain_if(
        bool(LEVEL.search(sample)) and not re.search(r"#[-. $*@+]*[SG][-. $*@+]*#", sample)
    )


def levels(source: Source, options: OptionValues) -> list[OptionValues]:
    """Return the options that pick each level of a collection; none where there is just one."""
    translation = read_legend(source, options.get("legend"))
    count = 1 if "level" in options or is_toml(source) else len(find_levels(source, translation))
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
    """Read one level of a file. `metric` says whether a path's length counts all the player's
    moves, or only the pushes."""
    from toolkit.problems.sokoban.rules import ByMoves, ByPushes
    from toolkit.reading.sokoban.level import read_warehouse
    from toolkit.reading.sokoban.write_back import file_with_walls

    metric = {"moves": "move", "pushes": "push"}.get(word := str(metric or "move").lower(), word)
    if metric not in ("move", "push"):
        raise source.error(f"`metric=` is {metric!r}. Give move or push.")
    translation = read_legend(source, legend)
    find_rows = partial(_rows_of_level, translation, level)
    warehouse = read_warehouse(source, find_rows(source), level or 1)
    problem = (ByMoves if metric == "move" else ByPushes)(warehouse, level)
    rows = [re.sub("[-_]", " ", row) for row in warehouse.rows]
    save = partial(file_with_walls, source, find_rows, translation)
    problem.set_level_text(LevelText("level.xsb", rows, save, floors=" ", is_rewritten=True))
    return problem


def _rows_of_level(translation: dict[str, str], level: int | None, source: Source) -> list[Row]:
    """Return the rows of level number `level`, from 1, which may be None if the file has only
    one. `translation` maps a legend's characters to the standard ones."""
    if is_toml(source):
        source = TomlFile(source).allow("map").text_of("map")
    if not (all_levels := find_levels(source, translation)):
        raise source.error("the file holds no level. Draw one with # for walls, @, $ and dots.")
    is_clear = len(all_levels) == 1 if level is None else level in range(1, len(all_levels) + 1)
    if not is_clear:
        raise source.error(
            f"the file has {counted(len(all_levels), 'level')}. "
            f"Give `level=` from 1 to {len(all_levels)}."
        )
    return all_levels[(level or 1) - 1]


KIND = Kind(
    "sokoban",
    "Sokoban",
    read,
    endings=(".xsb", ".sok", ".slc"),
    recognise_file=recognise_file,
    suggestion=Suggestion("a Sokoban level", "###", " and any letters of its own in `legend=`"),
    levels=levels,
)
