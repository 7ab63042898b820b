"""What the columns of a chart are usually called.

A key is a title in lower case, without spaces or punctuation: `Manager ID` has the key `managerid`.
The patterns match keys, unless they show capitals.
"""

import re
from collections.abc import Sequence

from toolkit.reading.tables.keys import given_keys, keys_of
from toolkit.reading.tables.layout.headers import IsHeader
from toolkit.reading.tables.schema import Column

Names = str | Sequence[str] | None  # of the columns that an option asks for

PERSON = "(employee|emp|staff|person|personnel|worker|associate|user|post|position|child|node)"
CODE = "(id|number|num|no|nr|code|key|ref|reference|uniquereference)"
ID = Column("id", f"{PERSON}{CODE}|u?id|eid")
NAME = Column("name", f"{PERSON}|{PERSON}?(name|fullname|email|emailaddress|workemail)")
ID_OR_NAME = Column("id", f"{ID.pattern}|{NAME.pattern}")
FIRST_NAME = Column("first name", f"{PERSON}?(firstname|givenname|forename|first)")
LAST_NAME = Column("last name", f"{PERSON}?(lastname|familyname|surname|last)")
# Such as `Badge No.` or `memberId`.
ENDS_AS_ID = re.compile(r".*((?i:[\W_](id|number|no|code|name|email))|[a-z](ID|Id|Name))\W*")

A_PERSON_ABOVE = re.compile("manager|mgr|supervisor|superior|boss")
ABOVE = re.compile(f"{A_PERSON_ABOVE.pattern}|parent|reports?to|reportingto")
POST = re.compile("post|position")
MANAGER = Column(
    "manager",
    f"(line|direct|reporting)?({ABOVE.pattern})s?"
    f"(senior|manager)?{PERSON}?({CODE}|name|fullname|email|emailaddress)?",
)
# Of the other columns that speak of a manager, only these surely mean the one above the person.
OWN_MANAGER = re.compile(f"(solid(line)?|primary|current|immediate|approving){MANAGER.pattern}")
# Such as `costcentrecode` or `department`.
UNIT = re.compile(f"({CODE}|name)$|^(org|unit|dep)")
LOGIN = Column("login", f"{PERSON}?(work)?(e?mail(address)?|login|username|samaccountname)")


def one_or_more(names: Names) -> list[str]:
    """Return an option's value as a list, whether it is one name, several or None."""
    return [names] if isinstance(names, str | int) else list(names or ())


def is_header(names: list[str]) -> bool:
    """Return whether a row is a chart's header. Either the manager has a usual title and another
    title looks like an id's (`Badge No.`), or the id has a usual title and another mentions a
    manager, or the two are like `OrgID` and `ParentOrgID`."""
    keys = keys_of(names)
    if unit_and_parent(keys):
        return True
    if any(map(MANAGER.matches, keys)):
        others = [name for name, key in zip(names, keys, strict=True) if not ABOVE.search(key)]
        return any(map(ID_OR_NAME.matches, keys)) or any(map(ENDS_AS_ID.fullmatch, others))
    return any(map(ID_OR_NAME.matches, keys)) and any(map(ABOVE.search, keys))


def unit_and_parent(keys: list[str]) -> tuple[int, int] | None:
    """Return the columns of a chart of units, such as `OrgID` and `ParentOrgID`."""
    for column, key in enumerate(keys):
        unit_key = key.replace("parent", "", 1)
        if unit_key != key and unit_key in keys and UNIT.search(unit_key):
            return keys.index(unit_key), column
    return None


def codes_named_by(keys: list[str], manager: int) -> list[int]:
    """Return the columns of ids that the title of a column of managers points to.

    `ManagerID` goes with `EmpID`, and `Manager Position ID` with `PositionID`. A title such as
    `Reports To` points to none, as it could hold any code or name.
    """
    key = keys[manager]
    if not re.search(f"{CODE}$", key):
        return []
    codes = [column for column in ID.matching_columns(keys) if column != manager]
    if POST.search(key):
        return [column for column in codes if POST.match(keys[column])]
    if A_PERSON_ABOVE.search(key):
        return [column for column in codes if not POST.match(keys[column])]
    return codes


def header_test(*column_names: str | None) -> IsHeader:
    """Return a test for the header that also knows the columns that the user named."""
    named_keys = set(given_keys(*column_names))
    if not named_keys:
        return is_header
    return lambda names: named_keys <= set(keys_of(names))


def full_name_columns(keys: list[str]) -> list[tuple[int, ...]]:
    """Return the columns of the first and the last name, if there are both."""
    first, last = FIRST_NAME.matching_columns(keys), LAST_NAME.matching_columns(keys)
    return [(first[0], last[0])] if first and last else []
