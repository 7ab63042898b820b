"""The kinds of problem, and `load`, which picks one."""

from importlib import import_module
from inspect import signature
from os import PathLike
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any

from toolkit.errors import InputError, suggest
from toolkit.files.source import FileName, Source
from toolkit.files.spec import Spec, is_spec
from toolkit.model import MAX_STATES, Problem

# Each kind is the module of that name. It has `read(source, **its_options)` and, if it reads
# files other than TOML, `recognises(source, options)`. The first to recognise a file takes it.
KINDS = ("tiles", "blocks", "maze", "org", "graph", "decode", "crossword")

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}

FLAGS = {"start": "--from", "goal": "--to", "permeability": "-k"}


def load(
    source: object,
    *,
    kind: str | None = None,
    encoding: str | None = None,
    max_states: int = MAX_STATES,
    **options: Any,
) -> Problem[Any]:
    """Read a problem from a file, a built-in name, or a networkx, igraph or pandas object.

    The options are those of the command line, with `start` for `--from` and `goal` for `--to`.
    One that the kind does not have is an `InputError`; one that is None counts as not given.
    """
    began = perf_counter()
    options = {name: value for name, value in options.items() if value is not None}
    if max_states < 1:
        raise InputError(f"--max-states is {max_states}. Give 1 or more.")
    if isinstance(source, str | PathLike):
        source = open_source(source, encoding)
    if isinstance(source, Source):
        name, kind = source.name, kind or _recognise(source, options)
    else:
        name = type(source).__name__
        is_chart = not kind and name == "DataFrame" and _module("org").recognises(source, options)
        kind = kind or ("org" if is_chart else "graph")
        if kind not in ("graph", "org"):
            raise InputError(f"a {name} cannot be read as {kind}. Give the name of a file.")
    read = _module(kind).read
    for option in options:
        if option not in signature(read).parameters:
            flag = FLAGS.get(option, "--" + option.replace("_", "-"))
            raise InputError(f"{name}: {flag} does not apply to the {kind} kind. Leave it out.")
    problem: Problem[Any] = read(source, **options)
    problem.name, problem.max_states = name, max_states
    problem.read_as = source.assumptions() if isinstance(source, Source) else {}
    problem.read_seconds = perf_counter() - began
    return problem


def open_source(name: FileName, encoding: str | None = None) -> Source:
    """A built-in problem, a file, or standard input for `-`."""
    if isinstance(name, str) and name != "-" and len(name) < 40 and not Path(name).is_file():
        if name.lower() in BUILT_IN:
            return Source(name.lower(), BUILT_IN[name.lower()].read_bytes())
        if name.replace("-", "").isalnum() and not Path(name).exists():
            hint = suggest(name, BUILT_IN) or f" The built-in names are {', '.join(BUILT_IN)}."
            raise InputError(f"{name}: there is no such file or built-in problem.{hint}")
    return Source.read(name, encoding)


def with_named_files(source: Source) -> Source:
    """The source together with the word list that it names, so that it can travel."""
    words = Spec(source).values.get("words") if is_spec(source) else None
    attached = {words: source.beside(words)} if isinstance(words, str) else {}
    return Source(source.name, source.data, source.encoding, attached)


def _module(kind: str) -> ModuleType:
    if kind.lower() not in KINDS:
        raise InputError(f"there is no kind {kind!r}. Use one of {', '.join(KINDS)}.")
    return import_module(f"{__name__}.{kind.lower()}")


def _recognise(source: Source, options: dict[str, Any]) -> str:
    if is_spec(source):
        spec = Spec(source)
        if spec.get("kind", str).lower() == "tour":
            raise source.error("a tour is not a shortest-path problem. Use `toolkit tour`.")
        return spec.choice("kind", KINDS)
    for kind in KINDS:
        recognises = getattr(_module(kind), "recognises", None)
        if recognises and recognises(source, options):
            return kind
    raise source.error(
        "the file does not show which kind of problem it holds. "
        "Say so with --kind maze, tiles, blocks, graph or org."
    )
