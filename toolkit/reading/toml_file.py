"""Problem files in TOML."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from toolkit.errors import InputError, suggest
from toolkit.reading.source import Source
from toolkit.type_names import JsonValue

Value = TypeVar("Value")

TYPE_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    dict: "a table",
    list: "a list",
}
KIND_LINE = re.compile(r"""^[ \t]*["']?kind["']?[ \t]*=""", re.MULTILINE | re.IGNORECASE)


def is_toml(source: Source) -> bool:
    """Return whether a file ends in .toml, or has a line `kind = ...` near its start."""
    if source.suffix == ".toml":
        return True
    could_be = b"=" in source.data and source.is_text  # quicker to see than the text
    return could_be and bool(KIND_LINE.search(source.text[:4096]))


class TomlFile:
    """A TOML file's keys, in any letter case, with errors that name the key and its line."""

    def __init__(self, source: Source) -> None:
        import tomllib

        self.source, text = source, source.text
        try:
            values = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            quotes = ' Text needs quotes, and so does a key such as "R\'".'
            hint = quotes if re.match("Invalid value|Expected '='", str(error)) else ""
            message = f"this is not valid TOML: {error}. Correct that place.{hint}"
            raise source.error(message) from None
        self.values: dict[str, JsonValue] = {
            _normalise_key(key): value for key, value in values.items()
        }
        if duplicates := [
            key for key in values if self.values[_normalise_key(key)] is not values[key]
        ]:
            raise self.error(duplicates[0], "stands twice, as letter case is ignored. Keep one.")

    def allow(self, *keys: str) -> "TomlFile":
        """Refuse any key but these, `kind` and the options. Return this file."""
        for key in self.values:
            if key not in (*keys, "kind", *self.source.option_keys):
                hint = suggest(key, keys) or f" The keys are {', '.join(keys)}."
                raise self.error(key, f"is not a key of this kind.{hint}")
        return self

    def get(self, key: str, expected: type[Value], default: Value | None = None) -> Value:
        """Return a key's value, which must be of the `expected` type. With no default, the key
        is required."""
        value = self.values.get(key, default)
        if value is None and expected is dict:
            raise self.source.error(f"the table [{key}] is missing. Add it at the end.")
        if value is None:
            raise self.source.error(f"the key `{key}` is missing. Add it, above any [table].")
        if not isinstance(value, expected):
            raise self.error(key, f"must be {TYPE_NAMES[expected]}.")
        return value

    def choice(self, key: str, choices: Sequence[str], default: str | None = None) -> str:
        """Return a key's text in lower case, which must be one of the `choices`."""
        value = self.get(key, str, default).strip().lower()
        if value not in choices:
            raise self.error(key, f"is {value!r}. Use one of {', '.join(choices)}.")
        return value

    def text_of(self, key: str) -> Source:
        """Return a key's text as an input of its own. Empty lines are put before it, so that its
        errors give the line numbers of the TOML file."""
        text, line = self.get(key, str), self.line(key) or 1
        starts_below = re.search("(\"\"\"|''')$", self.source.text.split("\n")[line - 1])
        lines_above = line if starts_below else line - 1
        return Source.of(self.source.name, "\n" * lines_above + text)

    def named_file(self) -> Source:
        """Return the file that the key `file` names, read in the key `encoding` if there is one."""
        source = self.source
        if source.encoding is None and "encoding" in self.values:
            source = replace(source, encoding=self.get("encoding", str))
        return source.beside(self.get("file", str))

    def options(self, names: Iterable[str]) -> dict[str, JsonValue]:
        return {name: self.values[name] for name in names if name in self.values}

    def line(self, key: str) -> int | None:
        """Return the number, from 1, of the first line that has `key = ...` or `[key]`, or None."""
        name = re.escape(key).replace("_", "[-_]")
        pattern = rf"""^[ \t]*\[?["']?{name}["']?[ \t]*[=\]]"""
        match = re.search(pattern, self.source.text, re.MULTILINE | re.IGNORECASE)
        return self.source.text.count("\n", 0, match.start()) + 1 if match else None

    def error(self, key: str, message: str) -> InputError:
        return self.source.error(f"`{key}` {message}", self.line(key))


def _normalise_key(written: str) -> str:
    return written.lower().replace("-", "_")
