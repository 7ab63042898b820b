"""The name of a column, or a key of a result, may say what kind of number it holds."""

from toolkit.type_names import JsonValue

Facts = dict[str, JsonValue]  # named values, on their way to a table or to JSON


class Count(str):
    """Exact at any size: Python integers in a DataFrame, and strings of digits in other formats."""


class Length(str):
    """A number in JSON, however large."""


class Amount(Length):
    """A number in a spreadsheet too, so that it can be added there, if rounded to 15 digits."""


class Share(str):
    """A fraction, which a screen shows as a percentage."""


class Code(str):
    """More a name than an amount, so its digits are not grouped."""


class Implied(str):
    """It goes without saying for this problem, so a screen leaves it out. Files keep it."""


class Phrase(str):
    """Its value says what it is, as `from A to B` does, so a screen shows only that."""


LENGTH, PATH_COUNT = Length("length"), Count("path_count")
DISTINCT_COUNT = Count("distinct_count")
PATHS_THROUGH, SHARE = Count("paths_through"), Share("share")


def named(key: str, value: str) -> str:
    """Return a value with its key, as a heading shows it."""
    return value if isinstance(key, Phrase) else f"{key.replace('_', ' ')} {value}"
