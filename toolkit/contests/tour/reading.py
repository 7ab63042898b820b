"""A tour's TOML file, and its table of places."""

import numpy as np

from toolkit.contests.tour.trip import Trip
from toolkit.errors import InputError, TooLargeError
from toolkit.files.headers import keys_of
from toolkit.files.numbers import read_numbers
from toolkit.files.sheets import read_sheet
from toolkit.files.source import Source
from toolkit.files.spec import Spec

LIMITS = ("speed", "hours", "tank", "distance_per_litre")
FUEL_NAMES = ("fuel", "hasfuel", "isfuel", "gas", "petrol", "station")
YES, NO = ("1", "true", "yes", "y", "t", "x"), ("0", "false", "no", "n", "f", "")
MOST_PLACES, MOST_STATIONS, LARGEST = 10_000, 5_000, 1e15


def read_trip(source: Source, decimal: str | None = None, separator: str | None = None) -> Trip:
    spec = Spec(source)
    spec.choice("kind", ["tour"])
    spec.allow("places", "start", *LIMITS)
    start = spec.get("start", list, [0, 0])
    if len(start) != 2 or not all(map(_is_number, start)):
        raise spec.error("start", "must be two numbers, as in [0, 0].")
    for key in LIMITS:
        value = spec.get(key, object)
        may_be_zero = key in ("hours", "tank")
        if not _is_number(value) or spec.values[key] < 0 or not (value or may_be_zero):
            least = "0 or more" if may_be_zero else "above 0"
            raise spec.error(key, f"is {value!r}. Give a number, {least}.")
    try:
        table = source.beside(spec.get("places", str))
    except InputError as error:
        raise spec.error("places", f"must name a table that can be read. {error}") from None
    points, fuel = _read_places(table, decimal, separator)
    limits = (float(spec.values[key]) for key in LIMITS)
    return Trip(source.name, [(start[0], start[1]), *points], [False, *fuel], *limits)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < LARGEST


def _read_places(
    source: Source, decimal: str | None, separator: str | None
) -> tuple[list[tuple[float, float]], list[bool]]:
    sheet = read_sheet(source, lambda names: {"x", "y"} <= {*keys_of(names)}, separator=separator)
    keys = sheet.keys or (["x", "y", "fuel"] if sheet.width == 3 else [])
    fuel_at = next((at for at, key in enumerate(keys) if key in FUEL_NAMES), None)
    if fuel_at is None or sheet.cells.empty:
        raise source.error("expected the columns x, y and fuel, and a row for each place.")
    if twice := [axis for axis in "xy" if keys.count(axis) > 1]:
        raise source.error(f"two columns are called {twice[0]}. Keep one.")
    marks = sheet.needed(fuel_at).str.lower().str.replace(r"[.,]0+$", "", regex=True)
    if not (known := marks.isin(YES + NO)).all():
        row = int(known.argmin())
        raise sheet.error(row, f"fuel is {marks.iloc[row]!r}. Write 1 or 0, or yes or no.")
    fuel = marks.isin(YES).tolist()
    if len(fuel) > MOST_PLACES or sum(fuel) > MOST_STATIONS:
        raise TooLargeError(
            f"{source.name}: a tour takes up to {MOST_PLACES:,} places, {MOST_STATIONS:,} of them "
            "with fuel. Split the area."
        )
    columns = [
        read_numbers(sheet, keys.index(axis), f"the place's {axis}", decimal) for axis in "xy"
    ]
    points = np.array(columns, float).T
    if (far := (abs(points) >= LARGEST).any(axis=1)).any():
        raise sheet.error(int(far.argmax()), "this place is too far away. Use a larger unit.")
    return [(x, y) for x, y in points.tolist()], fuel
