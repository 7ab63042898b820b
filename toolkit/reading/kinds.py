"""The kinds of problem that a file or an object can hold."""

from toolkit.errors import InputError
from toolkit.reading import (
    blocks,
    crossword,
    decode,
    maze,
    network,
    org,
    permutations,
    sokoban,
    tiles,
)
from toolkit.reading.kind import Kind
from toolkit.reading.option_types import OptionSpec

KINDS = [
    maze.KIND,
    tiles.KIND,
    blocks.KIND,
    permutations.KIND,
    sokoban.KIND,
    org.KIND,
    network.KIND,
    decode.KIND,
    crossword.KIND,
]


def kind_names() -> list[str]:
    return [kind.name for kind in KINDS]


def kind_named(name: str) -> Kind:
    for kind in KINDS:
        if kind.name == str(name).lower():
            return kind
    raise InputError(f"there is no kind {name!r}. Use one of {', '.join(kind_names())}.")


def all_options() -> dict[str, OptionSpec]:
    """Return the options of all kinds. Kinds that have one of the same name share it."""
    return {name: spec for kind in KINDS for name, spec in kind.options.items()}
