"""The reader of org charts. `roster.py` has a table's rows, and `chart.py` the tree that they form.

Charts are read with pandas, which is slow to import, so only the options stand here.
"""

from typing import Annotated, Any

from toolkit.model import Problem
from toolkit.reading.kind import Confidence, Kind, Suggestion
from toolkit.reading.option_types import (
    DecimalOption,
    GoalsOption,
    LabelOption,
    OptionValues,
    SeparatorOption,
    SheetOption,
    StartOption,
    reading_option,
)
from toolkit.reading.source import Source


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    from toolkit.reading.org.recognising import confidence_in

    return confidence_in(source, options)


def recognise_object(source: Any, options: OptionValues) -> Confidence:
    return recognise_file(source, options) if hasattr(source, "columns") else Confidence.NONE


def read(
    source: Any,
    *,
    start: StartOption = None,
    goals: GoalsOption = (),
    id_column: Annotated[
        str | None, reading_option("A chart's column of ids.", "NAME", True)
    ] = None,
    manager_column: Annotated[
        str | None, reading_option("Its column of managers.", "NAME", True)
    ] = None,
    label_column: LabelOption = (),
    decimal: DecimalOption = None,
    repeated_rows: Annotated[
        str | None, reading_option("Add an amount that a post's rows repeat: once or each.", "HOW")
    ] = None,
    sheet: SheetOption = None,
    separator: SeparatorOption = None,
) -> Problem[str]:
    """Read a chart as a problem whose paths run along its reporting lines. `start` and `goals`
    name people."""
    from toolkit.reading.org.organisation import organisation_of
    from toolkit.reading.org.roster import Roster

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
    return organisation_of(roster, start, goals)


KIND = Kind(
    "org",
    "Org charts",
    read,
    recognise_file=recognise_file,
    recognise_object=recognise_object,
    suggestion=Suggestion(
        "an org chart", r"\w *[\t,;|] *\w", " with `id_column=` and `manager_column=`"
    ),
    reads_tables=True,
)
