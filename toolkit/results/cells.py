"""A value as the text of one cell, and the mark that keeps text from running as a formula."""

import json
import re
from datetime import datetime, time, timedelta
from decimal import Decimal

from toolkit.wording import digits

# A spreadsheet runs text that starts with = + - or @, unless an apostrophe comes first. Text
# that already has such apostrophes gets one more, so that reading undoes exactly what writing did.
FORMULA = re.compile(r"(?![-+][0-9.,]*\Z)'*[=+\-@\t\r]")
ESCAPED = r"^'('*[=+\-@\t\r])"
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def cell_text(value: object) -> str:
    """Return a value as a table's cell shows it: None as "", 2.0 as "2", [1, 2] as "1; 2".

    A datetime at midnight is only its date, and a duration of a day or more is in hours, as in
    "26:00:00".
    """
    match value:
        case None:
            return ""
        case str():
            return value
        case bytes():  # as some programs store text in Parquet
            return value.decode(errors="backslashreplace")
        case bool():
            return str(value).lower()
        case int() | Decimal():
            return digits(value)
        case float():
            return str(value).removesuffix(".0")
        case list() | tuple():
            return "; ".join(map(cell_text, value))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
        case datetime() if value.time() == time():
            return str(value.date())
        case timedelta() if value >= timedelta(days=1):
            minutes, seconds = divmod(value.seconds % 3600, 60)
            return f"{value // timedelta(hours=1)}:{minutes:02}:{seconds:02}"
    return str(value)


def csv_text(value: object) -> str:
    """Return a cell's text, after an apostrophe if a spreadsheet would run it as a formula."""
    text = cell_text(value)
    return "'" + text if FORMULA.match(text) else text


def xml_text(text: str) -> str:
    """Make text fit for XML. XML has no way to hold most control characters."""
    return NOT_IN_XML.sub("\ufffd", text)


def workbook_text(text: str) -> str:
    """Make text fit for a workbook. A workbook holds a control character as `_x000D_`, so text of
    that form is escaped too."""
    escaped = rf"_(?=x[0-9A-Fa-f]{{4}}_)|\r|{NOT_IN_XML.pattern}"
    return re.sub(escaped, lambda match: f"_x{ord(match[0]):04X}_", text)
