"""Org charts. As a problem, a chart is a graph whose edges join each person to their manager.

Charts are read with pandas, which is slow to import, so only the options stand here.
"""

from typing import Annotated, Any

from toolkit.files.source import Source
from toolkit.model import Problem
from toolkit.problems.kinds import Offer
from toolkit.problems.options import (
    DecimalMark,
    Goals,
    LabelColumn,
    Separator,
    SheetName,
    Start,
    reading,
)

TITLE = "Org charts"
OFFER = Offer("an org chart", r"\w *[\t,;|] *\w", " with `id_column=` and `manager_column=`", True)
READS_TABLES = True


def recognises(source: Source, options: dict[str, Any]) -> float:
    from toolkit.problems.org.recognising import fit_of

    return fit_of(source, options)


def recognises_object(source: Any, options: dict[str, Any]) -> float:
    return hasattr(source, "columns") and recognises(source, options)


def read(
    source: Any,
    *,
    start: Start = None,
    goals: Goals = (),
    id_column: Annotated[str | None, reading("A chart's column of ids.", "NAME", True)] = None,
    manager_column: Annotated[str | None, reading("Its column of managers.", "NAME", True)] = None,
    label_column: LabelColumn = (),
    decimal: DecimalMark = None,
    repeated_rows: Annotated[
        str | None, reading("Add an amount that a post's rows repeat: once or each.", "HOW")
    ] = None,
    sheet: SheetName = None,
    separator: Separator = None,
) -> Problem[str]:
    from toolkit.org.reading.roster import Roster
    from toolkit.problems.org.rules import Organisation

    roster = Roster(
        source,
        id_column=id_column,
        manager_column=manager_column,
        sheet=sheet,
        separator=separator,
        label_column=label_column,
        decimal=decimal,
        repeated_rows=repeated_rows,
    )
    return Organisation(roster, start, goals)
