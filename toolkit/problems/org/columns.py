"""Which columns hold the id and the manager."""

import re
from itertools import product

import numpy as np
import pandas as pd

from toolkit.files.headers import IsHeader, given_keys
from toolkit.files.sheets import Sheet, numbered
from toolkit.model import Array
from toolkit.problems.org.ids import Ids, as_text, is_top_marker

PERSON = "(employee|emp|staff|person|personnel|worker|associate|user|post|position|child|node)"
CODE = "(id|number|num|no|nr|code|key|ref|reference|uniquereference)"
ID = re.compile(f"{PERSON}{CODE}|u?id|eid")
NAME = re.compile(f"{PERSON}|{PERSON}?(name|fullname|email|emailaddress|workemail)")
ID_OR_NAME = re.compile(f"{ID.pattern}|{NAME.pattern}")
MANAGER = re.compile(
    "(line|direct|reporting)?(manager|mgr|supervisor|superior|boss|parent|reports?to|reportingto)s?"
    f"(senior|manager)?{PERSON}?({CODE}|name|fullname|email|emailaddress)?"
)
FOOTER = re.compile(r"(?i)(grand )?total\b|\(\d+ rows?\b|(report )?(generated|exported|printed) ")


def is_header(keys: list[str]) -> bool:
    return all(any(map(kind.fullmatch, keys)) for kind in (MANAGER, ID_OR_NAME))


def header_test(*given: str | None) -> IsHeader:
    """A test for the header that also knows the columns that the user named."""
    names = given_keys(*given)
    return lambda keys: all(name in keys for name in names) if names else is_header(keys)


def with_header_settled(sheet: Sheet) -> Sheet:
    """A first row whose cells are no one's manager, and have no manager, is a header."""
    if sheet.header is not None or sheet.width < 2 or len(sheet.cells) < 2:
        return sheet
    first = as_text(sheet.first_row[:2])
    if first.str.contains("[0-9]").any() or is_top_marker(first).any() or first[0] == first[1]:
        return sheet
    below = Ids(numbered(pd.concat([sheet.cells[0].iloc[1:], sheet.cells[1].iloc[1:]]))[1])
    return sheet if (below.find(first) >= 0).any() else sheet.with_first_row_as_header()


def find_columns(sheet: Sheet, id_name: str | None, manager_name: str | None) -> tuple[int, int]:
    def candidates(name: str | None, flag: str, usual: re.Pattern[str], place: int) -> list[int]:
        if name is not None:
            return [sheet.column(name, flag)]
        if sheet.header is None:
            return [place] if place < sheet.width else []
        return [at for at, key in enumerate(sheet.keys) if usual.fullmatch(key)]

    ids = candidates(id_name, "--id-column", ID_OR_NAME, 0)
    managers = candidates(manager_name, "--manager-column", MANAGER, 1)
    if sheet.header and sheet.width == 2 and len(ids) + len(managers) == 1:
        ids, managers = ids or [1 - managers[0]], managers or [1 - ids[0]]
    pairs = [(id, manager) for id, manager in product(ids, managers) if id != manager]
    guessed = sheet.header is None and sheet.width > 2 and not (id_name and manager_name)
    if len(pairs) > 1 or guessed:
        # In a chart with few known managers nothing fits, and `org check` must still say so.
        coded = [pair for pair in pairs if sheet.header and ID.fullmatch(sheet.keys[pair[0]])]
        pairs = _pairs_that_fit(sheet, pairs) or coded
    if len(pairs) != 1:
        raise sheet.source.error(
            f"it is not clear which columns hold the id and the manager: {sheet.titles()}. "
            "Name them with --id-column and --manager-column."
        )
    return pairs[0]


def id_cells(sheet: Sheet, column: int) -> "pd.Series[str]":
    """The ids. Where names serve as ids, namesakes with different codes are `Name (code)`."""
    ids = sheet.cells[column]
    codes = [at for at, key in enumerate(sheet.keys) if ID.fullmatch(key)]
    if codes and NAME.fullmatch(sheet.keys[column]) and not ids.is_unique:
        namesakes = (sheet.cells[codes[0]].groupby(ids).transform("nunique") > 1) & (ids != "")
        ids = ids.mask(namesakes, ids + " (" + sheet.cells[codes[0]] + ")")
    return ids


def without_footer(sheet: Sheet, id_column: int, manager_column: int) -> Sheet:
    """Drop closing lines such as `Total` or `Exported on Monday`, which name no one."""
    ids, managers = sheet.cells[id_column], sheet.cells[manager_column]
    end = len(ids)
    while end > max(1, len(ids) - 10) and not managers.iloc[end - 1]:
        first, *rest = sheet.cells.iloc[end - 1]
        id, staffed = ids.iloc[end - 1], sheet.cells[0][managers != ""]
        is_phrase = " " in first and not any(rest) and staffed.str.fullmatch(r"\S*\d\S*").all()
        if not (FOOTER.match(first) or is_phrase) or (id and (managers == id).any()):
            break
        end -= 1
    return sheet.only(np.arange(len(ids)) < end) if end < len(ids) else sheet


def _pairs_that_fit(sheet: Sheet, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The pairs in which most managers are ids: codes before names, and one for each tree."""
    trees: dict[tuple[int, int], Array] = {}
    for id, manager in pairs:
        numbers, names = numbered(sheet.cells[id])
        found = Ids(names).find(sheet.cells[manager])
        named = ~is_top_marker(sheet.cells[manager])
        if 2 * (found[named] >= 0).sum() >= max(named.sum(), 1):
            trees[id, manager] = np.stack([numbers, found])
    coded = [pair for pair in trees if sheet.header and ID.fullmatch(sheet.keys[pair[0]])]
    return list({trees[pair].tobytes(): pair for pair in reversed(coded or list(trees))}.values())
