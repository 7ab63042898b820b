"""JSON as a table: a list of records, one record to a line, or records nested as a tree."""

import json
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from typing import Any

import pandas as pd

from toolkit.reading.source import Source
from toolkit.reading.tables.keys import name_key
from toolkit.reading.tables.layout.headers import IsHeader
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import cell_text

CHILDREN = re.compile("children|(direct)?reports|subordinates")
ABOVE = re.compile("(?i)^(manager|parent|supervisor|boss|reports_?to)(_?id)?$")
HOLDERS = ("attributes", "data", "properties", "metadata")
NAMING_KEYS = [re.compile(pattern) for pattern in ("id", "(employee|emp|u)id|key", "(full)?name")]

Record = dict[str, Any]


def is_json(source: Source) -> bool:
    opening = r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[[^a-zA-Z]'
    return source.suffix in (".json", ".jsonl") or bool(re.match(opening, source.text))


def parse_json(source: Source) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> Record:
        if len(record := dict(pairs)) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"the key {key!r} stands twice in one object")
        return record

    text = source.text
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text):  # one record to a line
        text = "[" + re.sub(r"\}(\s*\n\s*)\{", r"},\1{", text) + "]"
    try:
        return json.loads(text, parse_float=_exact, object_pairs_hook=without_repeats)
    except RecursionError:
        raise source.error("the JSON is nested too deeply. Give a flat list of records.") from None
    except ValueError as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise source.error(f"this is not valid JSON: {cause}. Correct it.", line) from None


def read_records(source: Source, is_header: IsHeader) -> Sheet:
    records = parse_json(source)
    settings = []
    while isinstance(records, dict) and not _children(records):  # a wrapper around the records
        settings += [f"{key}: {value}" for key, value in records.items() if type(value) is bool]
        lists, objects = ([v for v in records.values() if type(v) is t] for t in (list, dict))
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
    is_flat = any(ABOVE.search(key) and record[key] for record in records[:1000] for key in record)
    if not is_flat and any(map(_children, records[:1000])):
        records = _flattened(source, records)
    records = list(map(unnested, records))
    header = list(dict.fromkeys(key for record in records for key in record))
    values = pd.DataFrame([[record.get(key) for key in header] for record in records], dtype=object)
    return replace(Sheet.of_values(source, header, values, "record"), above=[*settings, ""])


def unnested(record: Record) -> Record:
    """Return a record with what stands under a key such as `attributes` among its own keys."""
    if record.keys().isdisjoint(HOLDERS):
        return record
    held = {key: record[key] for key in HOLDERS if isinstance(record.get(key), dict)}
    own = {key: value for key, value in record.items() if key not in held}
    inner = [(holder, key, value) for holder in held for key, value in held[holder].items()]
    return own | {f"{holder} {key}" if key in own else key: value for holder, key, value in inner}


def _exact(number: str) -> float | Decimal | str:
    """Return a float where that loses nothing. An absurd exponent stays text, to be refused as a
    cost."""
    if re.search("[eE][-+]?[0-9]{4}", number):
        return number
    exact, near = Decimal(number), float(number)
    return near if Decimal(repr(near)) == exact else exact


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _children(record: Record) -> list[str]:
    """Return the keys that hold the records below this one: by name, or since those are like it."""

    def plain_keys(record: Record) -> set[str]:
        return {key for key, value in record.items() if not isinstance(value, list)}

    lists = [key for key, value in record.items() if value and _are_records(value)]
    if not lists or not (own := plain_keys(record)):
        return []
    return [
        key
        for key in lists
        if CHILDREN.fullmatch(name_key(key)) or all(plain_keys(each) == own for each in record[key])
    ]


def _flattened(source: Source, tops: list[Record]) -> list[Record]:
    """Return a record for each member of a tree, which names the one above it under `parent`."""
    members: list[Record] = []
    parents: list[int | None] = []
    nesting: set[str] = set()
    waiting: list[tuple[Record, int | None]] = [(top, None) for top in reversed(tops)]
    while waiting:
        member, parent = waiting.pop()
        nesting.update(_children(member))
        below = [member[key] for key in member if key in nesting and _are_records(member[key])]
        waiting += reversed([(each, len(members)) for team in below for each in team])
        members.append(member)
        parents.append(parent)
    shared = [key for key in members[0] if all(member.get(key) is not None for member in members)]
    keys = [key for naming in NAMING_KEYS for key in shared if naming.fullmatch(name_key(key))]
    if not keys:
        raise source.error("the nested records have no `id` or `name` in common. Give each one.")
    names = [member[keys[0]] for member in members]
    if NAMING_KEYS[-1].fullmatch(name_key(keys[0])):  # namesakes differ by their place
        uses = Counter(map(cell_text, names))
        names = [n if uses[cell_text(n)] == 1 else f"{n} ({at})" for at, n in enumerate(names, 1)]
    above = "superior" if any("parent" in member for member in members) else "parent"
    return [
        {key: value for key, value in member.items() if key not in nesting}
        | {keys[0]: name, above: None if parent is None else names[parent]}
        for member, name, parent in zip(members, names, parents, strict=True)
    ]
