"""A tour's TOML file, and its table of places."""

import re
from itertools import product

import numpy as np

from toolkit.contests.tour.surfaces import Earth, Plane
from toolkit.contests.tour.trip import Trip
from toolkit.errors import InputError, TooLargeError
from toolkit.notes import note
from toolkit.reading.source import Source
from toolkit.reading.tables.coordinates import AXES, LONGITUDE, read_coordinates
from toolkit.reading.tables.schema import Column, read_table
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.totals import TOTAL
from toolkit.reading.tables.values.truths import BOOLEAN_WORDS, read_booleans
from toolkit.reading.toml_file import TomlFile

Point = tuple[float, float]

FUEL_KEYS = ("tank", "distance_per_litre")
HAS_FUEL = Column("fuel", "fuel|hasfuel|isfuel", "gas|petrol", "station")
NAME = Column("name", "(place|city|town|site|stop|location)(name)?|name|label")
# Columns that a tour cannot take into account, such as `rewards`, `servicetime` or `duedate`.
UNSUPPORTED_COLUMNS = {
    "counts places, whatever they are worth": (
        "(prize|score|reward|profit|value|point|priority|weight|revenue|demand)s?"
    ),
    "spends no time at a place": (
        r"(service|stop|visit|dwell|ready|due|open|clos)\w*(time|minutes|date)"
        "|opens|closes|duration|deadline"
    ),
}
MAX_PLACES, MAX_STATIONS = 10_000, 5_000
MAX_MAGNITUDE = 1e15


def read_trip(source: Source, decimal: str | None = None, separator: str | None = None) -> Trip:
    """Read a tour's TOML file and the table of places that it names. The start becomes place 0.
    `decimal` and `separator` override the file's own settings for that table."""
    spec = TomlFile(source)
    spec.choice("kind", ["tour"])
    spec.allow("places", "start", "speed", "hours", *FUEL_KEYS, "decimal", "separator", "sheet")
    speed, hours = _read_limit(spec, "speed"), _read_limit(spec, "hours")
    has_tank = any(key in spec.values for key in FUEL_KEYS)
    tank, per_litre = (_read_limit(spec, key) for key in FUEL_KEYS) if has_tank else (None, 1.0)
    try:
        table = source.beside(spec.get("places", str))
    except InputError as error:
        raise spec.error("places", f"must name a table that can be read. {error}") from None
    overrides = {"decimal": decimal, "separator": separator}
    options = spec.options(("decimal", "separator", "sheet"))
    options |= {name: value for name, value in overrides.items() if value}
    sheet, axes = read_table(table, *AXES, bare=("x", "y", "fuel"), **options)
    sheet = _without_totals(sheet)
    _refuse_prizes_and_timings(sheet)
    surface, points = _read_points(sheet, axes)
    fuel = _read_fuel_flags(sheet) if has_tank else [False] * len(points)
    names = _read_names(sheet)
    if len(fuel) > MAX_PLACES or sum(fuel) > MAX_STATIONS:
        raise TooLargeError(
            f"{table.name}: a tour takes up to {MAX_PLACES:,} places, {MAX_STATIONS:,} of them "
            "with fuel. Split the area."
        )
    start, name = _read_start(spec, surface, points, names)
    names = [name, *names] if names else []
    return Trip(
        source.name,
        surface([start, *points]),
        [False, *fuel],
        names,
        speed,
        hours,
        tank,
        per_litre or 1,
    )


def _is_number(value: object) -> bool:
    return (
        isinstance(value, int | float)
        and not isinstance(value, bool)
        and abs(value) < MAX_MAGNITUDE
    )


def _read_limit(spec: TomlFile, key: str) -> float:
    """Return a setting that must be a number above 0. `hours` and `tank` may also be 0."""
    value = spec.get(key, object)
    may_be_zero = key in ("hours", "tank")
    if not _is_number(value) or spec.values[key] < 0 or not (value or may_be_zero):
        least = "0 or more" if may_be_zero else "above 0"
        raise spec.error(key, f"is {value!r}. Give a number, {least}.")
    return float(spec.values[key])


def _read_start(
    spec: TomlFile, surface: type[Plane], points: list[Point], names: list[str]
) -> tuple[Point, str]:
    """Return the start's point and its name. `start` is a place's name or two coordinates.
    Without it, a tour starts at (0, 0) on a plane, and at the first place on the earth."""
    start = spec.values.get("start", [0, 0] if surface is Plane else None)
    if start is None:
        note(f"{spec.source.name} gives no `start`, so the tour starts at the first place.")
        return points[0], names[0] if names else ""
    if isinstance(start, str):
        matches = [index for index, name in enumerate(names) if name.casefold() == start.casefold()]
        if len(matches) != 1:
            raise spec.error("start", f"is {start!r}, which is not the name of one place.")
        return points[matches[0]], names[matches[0]]
    if not isinstance(start, list) or len(start) != 2 or not all(map(_is_number, start)):
        raise spec.error("start", "must be two numbers, as in [0, 0], or a place's name.")
    if surface is Earth:
        # The two numbers seem swapped if that would bring a far start ten times nearer a place.
        both = Earth([(start[0], start[1]), (start[1], start[0]), *points])
        as_given, swapped = (
            both.distances(np.arange(2, len(both.points)), index).min() for index in (0, 1)
        )
        if abs(start[0]) > 90 or (as_given > 1000 and swapped < as_given / 10):
            raise spec.error("start", "seems to have its longitude first. Give the latitude first.")
    return (start[0], start[1]), "start"


def _without_totals(sheet: Sheet) -> Sheet:
    """Leave out the rows of totals. A filling station may be called Total, but then it says that it
    has fuel."""
    is_total = sheet.cells.apply(lambda cells: cells.str.fullmatch(TOTAL.pattern)).any(axis=1)
    for index in HAS_FUEL.matching_columns(sheet.keys):
        marks = sheet.cells[index].str.lower()
        has_fuel = marks.isin([word for word, truth in BOOLEAN_WORDS.items() if truth])
        # A 1 in the last row may be the sum of the column, if exactly one other row has fuel.
        could_be_sum = has_fuel[~is_total].sum() == 1 and bool(is_total.iloc[-1:].all())
        is_total &= ~has_fuel | ((marks == "1") & could_be_sum)
    if is_total.any():
        note(f"{sheet.source.name}: a row of totals is no place, and was left out.")
    return sheet.only(~is_total.to_numpy())


def _read_points(sheet: Sheet, axes: dict[Column, int]) -> tuple[type[Plane], list[Point]]:
    """Return the surface and the places' points: (latitude, longitude) on the earth if the table
    has a longitude, or else (x, y) on a plane. `axes` has each coordinate's column number."""
    if sheet.cells.empty:
        raise sheet.source.error("the table has no places. Give a row for each.")
    x, y = read_coordinates(sheet, axes)
    surface = Earth if LONGITUDE in axes else Plane
    points = np.column_stack((y, x) if surface is Earth else (x, y))
    limits = [90, 360] if surface is Earth else MAX_MAGNITUDE
    remedy = "Give degrees" if surface is Earth else "Use a larger unit"
    sheet.refuse_rows((abs(points) > limits).any(axis=1), f"this place is too far away. {remedy}.")
    return surface, [(x, y) for x, y in points.tolist()]


def _refuse_prizes_and_timings(sheet: Sheet) -> None:
    """Refuse a filled column such as `reward` or `deadline`, which the planner would ignore."""
    for (index, key), (rule, titles) in product(enumerate(sheet.keys), UNSUPPORTED_COLUMNS.items()):
        if re.fullmatch(titles, key) and sheet.cells[index].any():
            raise sheet.source.error(
                f"a tour {rule}, so it cannot heed {sheet.title(index)}. Remove that column."
            )


def _read_fuel_flags(sheet: Sheet) -> list[bool]:
    column = HAS_FUEL.find(sheet)
    if column is None:
        raise sheet.source.error(
            "a tour with a tank needs the column fuel. Add it, or drop the tank."
        )
    return [bool(truth) for truth in read_booleans(sheet, column)]


def _read_names(sheet: Sheet) -> list[str]:
    columns = NAME.matching_columns(sheet.keys)
    return sheet.checked_cells(columns[0]).tolist() if columns else []
