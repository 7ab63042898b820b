"""JSON as a table: a list of records, one record to a line, or records nested as a tree."""

import json
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal

import pandas as pd

from toolkit.reading.source import Source
from toolkit.reading.tables.keys import name_key
from toolkit.reading.tables.layout.headers import IsHeader
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import cell_text
from toolkit.type_names import JsonValue

CHILDREN = re.compile("children|(direct)?reports|subordinates")
PARENT_KEY = re.compile("(?i)^(manager|parent|supervisor|boss|reports_?to)(_?id)?$")
WRAPPER_KEYS = ("attributes", "data", "properties", "metadata")
NAMING_KEYS = [re.compile(pattern) for pattern in ("id", "(employee|emp|u)id|key", "(full)?name")]

JsonObject = dict[str, JsonValue]


def is_json(source: Source) -> bool:
    opening = r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[[^a-zA-Z]'
    return source.suffix in (".json", ".jsonl") or bool(re.match(opening, source.text))


def parse_json(source: Source) -> JsonValue:
    """Parse JSON, or JSON Lines as a list. Decimals keep all their digits, and a key that stands
    twice in one object is an error."""

    def without_repeats(pairs: list[tuple[str, JsonValue]]) -> JsonObject:
        if len(record := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"the key {key!r} stands twice in one object")
        return record

    text = source.text
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text):  # one record to a line
        text = "[" + re.sub(r"\}(\s*\n\s*)\{", r"},\1{", text) + "]"
    try:
        return json.loads(text, parse_float=_parse_float, object_pairs_hook=without_repeats)
    except RecursionError:
        raise source.error("the JSON is nested too deeply. Give a flat list of records.") from None
    except ValueError as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise source.error(f"this is not valid JSON: {cause}. Correct it.", line) from None


def read_records(source: Source, is_header: IsHeader) -> Sheet:
    """Read JSON as a table: a list of records, a list of rows, or a tree of nested records. Any
    of these may be wrapped, as in `{"data": [...]}`."""
    records = parse_json(source)
    settings = []  # the wrappers' booleans, such as `directed: True`, which count as comments
    # Go down into each wrapper: to its one list that has known titles, or else to its only list,
    # or else to its only object.
    while isinstance(records, dict) and not _child_keys(records):
        settings += [f"{key}: {value}" for key, value in records.items() if type(value) is bool]
        lists, objects = (
            [value for value in records.values() if type(value) is json_type]
            for json_type in (list, dict)
        )
        tables = [rows for rows in lists if rows and _are_records(rows)]
        lists = [rows for rows in tables if is_header([*rows[-1]])] or lists
        records = (lists or objects)[0] if len(lists or objects) == 1 else None
    records = [records] if isinstance(records, dict) else records
    if isinstance(records, list) and records and all(isinstance(row, list) for row in records):
        sheet = Sheet.of_values(source, None, pd.DataFrame(records, dtype=object), "record")
        return replace(sheet, above=settings)
    if not _are_records(records):
        raise source.error('expected a list of records, such as [{"id": 1, "manager": null}].')
    # Records that name the one above them are flat, whatever lists they hold.
    is_flat = any(
        PARENT_KEY.search(key) and record[key] for record in records[:1000] for key in record
    )
    if not is_flat and any(map(_child_keys, records[:1000])):
        records = _flatten_tree(source, records)
    records = list(map(unnested, records))
    header = list(dict.fromkeys(key for record in records for key in record))
    values = pd.DataFrame([[record.get(key) for key in header] for record in records], dtype=object)
    return replace(Sheet.of_values(source, header, values, "record"), above=[*settings, ""])


def unnested(record: JsonObject) -> JsonObject:
    """Return a record with the contents of `attributes`, `data` and the like moved up a level.

    >>> unnested({"id": 1, "data": {"id": 7, "km": 2}})
    {'id': 1, 'data id': 7, 'km': 2}
    """
    if record.keys().isdisjoint(WRAPPER_KEYS):
        return record
    wrappers = {key: record[key] for key in WRAPPER_KEYS if isinstance(record.get(key), dict)}
    outer = {key: value for key, value in record.items() if key not in wrappers}
    inner = [
        (wrapper, key, value) for wrapper in wrappers for key, value in wrappers[wrapper].items()
    ]
    return outer | {
        f"{wrapper} {key}" if key in outer else key: value for wrapper, key, value in inner
    }


def _parse_float(number: str) -> float | Decimal | str:
    """Return a float where that loses no digits, and else a `Decimal`. A number with an absurd
    exponent stays text, so that it is refused as a cost."""
    if re.search("[eE][-+]?[0-9]{4}", number):
        return number
    exact, near = Decimal(number), float(number)
    return near if Decimal(repr(near)) == exact else exact


def _are_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _child_keys(record: JsonObject) -> list[str]:
    """Return the keys that hold a record's children in a tree: lists of records that have a name
    such as `children`, or that have the same fields as the record itself."""

    def non_list_keys(record: JsonObject) -> set[str]:
        return {key for key, value in record.items() if not isinstance(value, list)}

    lists = [key for key, value in record.items() if value and _are_records(value)]
    if not lists or not (fields := non_list_keys(record)):
        return []
    return [
        key
        for key in lists
        if CHILDREN.fullmatch(name_key(key))
        or all(non_list_keys(child) == fields for child in record[key])
    ]


def _flatten_tree(source: Source, roots: list[JsonObject]) -> list[JsonObject]:
    """Return a record for each member of a tree, which names the one above it under `parent`."""
    # Walk the tree depth first. The parent of `members[i]` is `members[parents[i]]`.
    members: list[JsonObject] = []
    parents: list[int | None] = []
    child_keys: set[str] = set()
    stack: list[tuple[JsonObject, int | None]] = [(root, None) for root in reversed(roots)]
    while stack:
        member, parent = stack.pop()
        child_keys.update(_child_keys(member))
        teams = [member[key] for key in member if key in child_keys and _are_records(member[key])]
        stack += reversed([(child, len(members)) for team in teams for child in team])
        members.append(member)
        parents.append(parent)
    # Name the members by the best key that they all have: an id, or else a name.
    shared_keys = [
        key for key in members[0] if all(member.get(key) is not None for member in members)
    ]
    keys = [key for naming in NAMING_KEYS for key in shared_keys if naming.fullmatch(name_key(key))]
    if not keys:
        raise source.error("the nested records have no `id` or `name` in common. Give each one.")
    names = [member[keys[0]] for member in members]
    if NAMING_KEYS[-1].fullmatch(name_key(keys[0])):  # namesakes differ by their place
        uses = Counter(map(cell_text, names))
        names = [
            name if uses[cell_text(name)] == 1 else f"{name} ({number})"
            for number, name in enumerate(names, 1)
        ]
    parent_key = "superior" if any("parent" in member for member in members) else "parent"
    return [
        {key: value for key, value in member.items() if key not in child_keys}
        | {keys[0]: name, parent_key: None if parent is None else names[parent]}
        for member, name, parent in zip(members, names, parents, strict=True)
    ]
