"""Subclasses of `str` that tag a column's name, or a result's key, with how to write its values.

`Count("path_count")` equals "path_count", and also tells a writer to keep every digit.
"""

from toolkit.type_names import JsonValue

Facts = dict[str, JsonValue]  # named values, on their way to a table or to JSON


class Count(str):
    """An exact count of any size: a Python integer in a DataFrame, and digits as text elsewhere."""


class Length(str):
    """A length, which JSON holds as a number however large it is."""


class Amount(Length):
    """A `Length` that a spreadsheet also holds as a number, even if that rounds it to 15 digits."""


class Share(str):
    """A fraction, which a screen shows as a percentage."""


class Code(str):
    """A number that serves as a name, so its digits are not grouped."""


class Implied(str):
    """A value that is obvious for this problem, so a screen leaves it out. Files keep it."""


class Phrase(str):
    """A value that explains itself, as `from A to B` does, so a screen shows it with no key."""


LENGTH, PATH_COUNT = Length("length"), Count("path_count")
DISTINCT_COUNT = Count("distinct_count")
PATHS_THROUGH, SHARE = Count("paths_through"), Share("share")


def key_value_text(key: str, value: str) -> str:
    """Return a value with its key, as a heading shows it."""
    return value if isinstance(key, Phrase) else f"{key.replace('_', ' ')} {value}"
