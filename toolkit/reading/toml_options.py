"""A problem's TOML file may hold its kind's options, and may name the `file` that they are for."""

from contextlib import suppress
from dataclasses import replace

from toolkit.errors import InputError
from toolkit.reading.kind import Kind
from toolkit.reading.kinds import KINDS
from toolkit.reading.option_types import MergedValues, OptionSpec, OptionValues
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml


def with_toml_options(
    source: Source, kind: Kind, user_options: OptionValues
) -> tuple[Source, OptionValues]:
    """Return the input for the kind's reader, and the file's options overridden by the user's."""
    if not is_toml(source):
        return source, user_options
    spec = TomlFile(source)
    declared, names_a_file = kind.options, "file" in spec.values
    option_of_key = {
        key: name
        for name, declaration in declared.items()
        for key in (name, *declaration.option.spellings)
        # A puzzle's `start` and `goal` are its content, which its reader takes from the file.
        if names_a_file or key not in kind.content_keys
    }
    keys = spec.values.keys() & option_of_key.keys()
    options = {
        option_of_key[key]: _option_value(spec, key, declared[option_of_key[key]]) for key in keys
    }
    if len(options) < len(keys):
        raise source.error("two keys give the same option. Keep one.")
    # The user's option removes its opposite from the file's options, and replaces the file's value,
    # or is merged with it if it `adds_up`, as a legend does.
    for name, value in user_options.items():
        if name in declared and declared[name].option.opposite not in user_options:
            options.pop(declared[name].option.opposite or "", None)
        adds_up = name in options and declared[name].option.adds_up
        options[name] = MergedValues((options[name], value)) if adds_up else value
    if not names_a_file:
        return replace(source, option_keys=frozenset(option_of_key)), options
    spec.allow("file", "encoding", *option_of_key)
    return spec.named_file(), options


def _option_value(spec: TomlFile, key: str, declared: OptionSpec) -> object:
    """Return a key's value as its option takes it. For an option that takes a list, a lone value
    is wrapped: `goal = "B"` gives `["B"]`."""
    value = spec.values[key]
    if declared.type in (bool, int):
        return spec.get(key, declared.type)
    # `goal = [2, 3]` is one cell, where `goals` is always a list.
    if declared.type is list and key != "goals" and (key in ("goal", "to") or type(value) is str):
        return [value]
    return spec.get(key, list) if declared.type is list else value


def with_named_files(source: Source, depth: int = 3) -> Source:
    """Return the source with the files that it names attached, to be sent to a worker. Files
    that those name are attached in turn, `depth` levels deep."""
    values = TomlFile(source).values if is_toml(source) else {}
    names = [values[key] for key in ("words", "file") if isinstance(values.get(key), str)]
    attached = {name: source.beside(name) for name in names}
    for kind in KINDS:
        for name in kind.files_named(source) if kind.files_named else ():
            with suppress(InputError):  # the kind's reader says so, if it needs that file
                attached[name] = source.beside(name)
    nested = {name: with_named_files(file, depth - 1) for name, file in attached.items() if depth}
    return replace(source, attached=nested)
