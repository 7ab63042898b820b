"""A tour's TOML file, and its table of places."""

import re
from typing import Any

import numpy as np

from toolkit.contests.tour.surfaces import Earth, Plane
from toolkit.contests.tour.trip import Trip
from toolkit.errors import InputError, TooLargeError
from toolkit.files.first_row import TableForm
from toolkit.files.headers import keys_of
from toolkit.files.layout import read_sheet
from toolkit.files.numbers import read_numbers
from toolkit.files.sheet import Sheet
from toolkit.files.source import Source
from toolkit.files.spec import Spec
from toolkit.notes import note

Point = tuple[float, float]

FUEL = ("tank", "distance_per_litre")
AXES = {Plane: ("x", "y"), Earth: ("(stop)?lat|latitude", "(stop)?lon|lng|long|longitude")}
FUEL_NAMES = ("fuel", "hasfuel", "isfuel", "gas", "petrol", "station")
NAME = re.compile("(place|city|town|site|stop|location)?(name)?|label")
# What a tour would have to heed, and cannot.
PRIZE = re.compile("(prize|score|reward|profit|value|point|priority|weight|revenue|demand)s?")
TIMING = re.compile(
    "(service|stop|visit|dwell|ready|due|open|clos)\\w*(time|minutes|date)|opens|closes|duration|deadline"
)
TOTAL = r"(?i)(grand |sub)?totals?:?|sum|average|mean"
YES, NO = ("1", "true", "yes", "y", "t", "x"), ("0", "false", "no", "n", "f", "")
MOST_PLACES, MOST_STATIONS, LARGEST = 10_000, 5_000, 1e15


def read_trip(source: Source, decimal: str | None = None, separator: str | None = None) -> Trip:
    spec = Spec(source)
    spec.choice("kind", ["tour"])
    spec.allow("places", "start", "speed", "hours", *FUEL, "decimal", "separator", "sheet")
    speed, hours = _limit(spec, "speed"), _limit(spec, "hours")
    has_tank = any(key in spec.values for key in FUEL)
    tank, per_litre = (_limit(spec, key) for key in FUEL) if has_tank else (None, 1.0)
    try:
        table = source.beside(spec.get("places", str))
    except InputError as error:
        raise spec.error("places", f"must name a table that can be read. {error}") from None
    given = {"decimal": decimal, "separator": separator}
    options: dict[str, Any] = spec.options(("decimal", "separator", "sheet")) | {
        k: v for k, v in given.items() if v
    }
    sheet = _without_totals(read_sheet(table, TableForm(_has_axes), **options))
    surface, points = _points(sheet)
    fuel, names = _fuel(sheet) if has_tank else [False] * len(points), _names(sheet)
    if len(fuel) > MOST_PLACES or sum(fuel) > MOST_STATIONS:
        raise TooLargeError(
            f"{table.name}: a tour takes up to {MOST_PLACES:,} places, {MOST_STATIONS:,} of them "
            "with fuel. Split the area."
        )
    start, name = _start(spec, surface, points, names)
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
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < LARGEST


def _limit(spec: Spec, key: str) -> float:
    value, may_be_zero = spec.get(key, object), key in ("hours", "tank")
    if not _is_number(value) or spec.values[key] < 0 or not (value or may_be_zero):
        least = "0 or more" if may_be_zero else "above 0"
        raise spec.error(key, f"is {value!r}. Give a number, {least}.")
    return float(spec.values[key])


def _start(
    spec: Spec, surface: type[Plane], points: list[Point], names: list[str]
) -> tuple[Point, str]:
    """Return the start's point and its name."""
    start = spec.values.get("start", [0, 0] if surface is Plane else None)
    if start is None:
        note(f"{spec.source.name} gives no `start`, so the tour starts at the first place.")
        return points[0], names[0] if names else ""
    if isinstance(start, str):
        if (
            len(
                found := [
                    at for at, name in enumerate(names) if name.casefold() == start.casefold()
                ]
            )
            != 1
        ):
            raise spec.error("start", f"is {start!r}, which is not the name of one place.")
        return points[found[0]], names[found[0]]
    if not isinstance(start, list) or len(start) != 2 or not all(map(_is_number, start)):
        raise spec.error("start", "must be two numbers, as in [0, 0], or a place's name.")
    if surface is Earth:
        both = Earth([(start[0], start[1]), (start[1], start[0]), *points])
        as_given, swapped = (both.gaps(np.arange(2, len(both.points)), at).min() for at in (0, 1))
        if abs(start[0]) > 90 or (as_given > 1000 and swapped < as_given / 10):
            raise spec.error("start", "seems to have its longitude first. Give the latitude first.")
    return (start[0], start[1]), "start"


def _has_axes(names: list[str]) -> bool:
    return any(all(_columns(keys_of(names), axis) for axis in axes) for axes in AXES.values())


def _columns(keys: list[str], name: str) -> list[int]:
    return [at for at, key in enumerate(keys) if re.fullmatch(name, key)]


def _keys(sheet: Sheet) -> list[str]:
    return sheet.keys or (["x", "y", "fuel"][: sheet.width] if sheet.width in (2, 3) else [])


def _without_totals(sheet: Sheet) -> Sheet:
    """Leave out the rows of totals. A filling station may be called Total, but then it says that it
    has fuel."""
    is_total = sheet.cells.apply(lambda cells: cells.str.fullmatch(TOTAL)).any(axis=1)
    for at in _columns(_keys(sheet), "|".join(FUEL_NAMES)):
        marks = sheet.cells[at].str.lower()
        could_be_sum = marks[~is_total].isin(YES).sum() == 1 and bool(is_total.iloc[-1:].all())
        is_total &= ~marks.isin(set(YES) - {"1"} if could_be_sum else YES)
    if is_total.any():
        note(f"{sheet.source.name}: a row of totals is no place, and was left out.")
    return sheet.only(~is_total.to_numpy())


def _points(sheet: Sheet) -> tuple[type[Plane], list[Point]]:
    keys = _keys(sheet)
    surfaces = [each for each, axes in AXES.items() if all(_columns(keys, axis) for axis in axes)]
    if not surfaces or sheet.cells.empty:
        raise sheet.source.error(
            "expected the columns x and y, or latitude and longitude, and a row for each place."
        )
    for at, key in enumerate(keys):
        if (PRIZE.fullmatch(key) or TIMING.fullmatch(key)) and sheet.cells[at].any():
            heeds = (
                "counts places, whatever they are worth"
                if PRIZE.fullmatch(key)
                else "spends no time at a place"
            )
            raise sheet.source.error(
                f"a tour {heeds}, so it cannot heed {sheet.title(at)}. Remove that column."
            )
    surface, columns = surfaces[0], []
    for axis, name in zip(AXES[surface], surface.axes, strict=True):
        if (found := _columns(keys, axis))[1:]:
            raise sheet.source.error(f"two columns are called {name}. Keep one.")
        columns.append(read_numbers(sheet, found[0], f"the place's {name}"))
    points = np.array(columns, float).T
    if (far := (abs(points) > ([90, 360] if surface is Earth else LARGEST)).any(axis=1)).any():
        remedy = "Give degrees" if surface is Earth else "Use a larger unit"
        raise sheet.error(int(far.argmax()), f"this place is too far away. {remedy}.")
    return surface, [(x, y) for x, y in points.tolist()]


def _fuel(sheet: Sheet) -> list[bool]:
    if not (columns := _columns(_keys(sheet), "|".join(FUEL_NAMES))):
        raise sheet.source.error(
            "a tour with a tank needs the column fuel. Add it, or drop the tank."
        )
    marks = sheet.needed(columns[0]).str.lower().str.replace(r"[.,]0+$", "", regex=True)
    if not (known := marks.isin(YES + NO)).all():
        row = int(known.argmin())
        raise sheet.error(row, f"fuel is {marks.iloc[row]!r}. Write 1 or 0, or yes or no.")
    return marks.isin(YES).tolist()


def _names(sheet: Sheet) -> list[str]:
    columns = [at for at, key in enumerate(sheet.keys) if key and NAME.fullmatch(key)]
    return sheet.needed(columns[0]).tolist() if columns else []
