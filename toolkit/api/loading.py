"""From what a user has to the problem that a question is asked of."""

import textwrap
from collections.abc import Callable
from typing import Any

from toolkit import problems
from toolkit.errors import InputError
from toolkit.files.source import FileName, Source
from toolkit.model import MAX_STATES, Problem
from toolkit.problems import loading
from toolkit.problems.kinds import all_options, module_of
from toolkit.problems.options import options_of

NETWORKX_ENDS = {"source", "target"}


def load(
    source: object = None,
    *,
    kind: str | None = None,
    encoding: str | None = None,
    max_states: int = MAX_STATES,
    rules: FileName | Callable[..., Problem] | None = None,
    **options: Any,
) -> Problem:
    """Read a problem once, to ask many questions of it.

    Parameters
    ----------
    source
        A file, an open file or a built-in name such as "klotski"; a networkx or igraph graph, a
        DataFrame, an adjacency array or a sparse matrix; or a maze as a list of rows or an array.
    kind : str, optional
        The kind of problem, where the input leaves that open.
    encoding : str, optional
        A file's encoding, where it is not UTF-8, UTF-16 or Windows-1252.
    max_states : int
        The size of graph past which a question is refused.
    rules : str, path or callable, optional
        A Python file that defines `problem(text)`, or that function. It is run, and makes the
        problem from the source's text. With no source, it is called with no argument.
    spend, budget : optional
        A mechanic of any game, or a column of a graph; and how much of it a path may use.
    start, goal, goals : optional
        The start, and one goal or a list of them: nodes, people, boards, or (row, column) from 1.
    **options
        Those of the kind, as listed below. One that is None counts as not given, except that
        `weight=None` counts moves, as in networkx.

    Returns
    -------
    Problem

    Raises
    ------
    InputError
        If the input cannot be read for certain, or the kind does not have one of the options.

    Examples
    --------
    >>> network = toolkit.load("examples/roads.csv")
    >>> toolkit.shortest_paths(network, "Harbour", "Castle").count
    4
    """
    options = _in_our_words(options)
    return loading.load(
        source, kind=kind, encoding=encoding, max_states=max_states, rules=rules, **options
    )


def loads(text: str | bytes, **options: Any) -> Problem:
    """Read a problem from what a file would hold.

    Parameters
    ----------
    text : str or bytes
    **options
        Those of `load`.

    Returns
    -------
    Problem

    Examples
    --------
    >>> str(toolkit.shortest_paths(toolkit.loads("S#G\\n..."))[0])
    'SEEN'
    """
    if not isinstance(text, str | bytes):
        raise InputError(f"a {type(text).__name__} is no text. Give it to `load`.")
    return load(Source.of("text", text, options.get("encoding")), **options)


def problem_of(given: object, start: object, goal: object, options: dict[str, Any]) -> Problem:
    """Return the problem that a question's arguments stand for.

    A loaded problem remembers its answers from now on, and its latest other ends or options.
    """
    options = _in_our_words(options) | {"start": start, "goal": goal}
    options = {name: value for name, value in options.items() if value is not None}
    if not isinstance(given, Problem):
        return loading.load(given, **options)
    given.memory = given.memory or {}
    if not options:
        return given
    options = loading.spelled_alike(options)
    other = given.remembered(
        "options", _comparable(options), lambda: loading.asked_of(given, options)
    )
    other.memory = other.memory or {}
    return other


def _comparable(options: dict[str, Any]) -> object:
    """Return the options as values that a caller cannot change later, or else as a new object."""
    frozen = tuple((name, *(each if name == "goals" else [each])) for name, each in options.items())
    try:
        hash(frozen)
    except TypeError:
        return object()
    return frozen


def _in_our_words(options: dict[str, Any]) -> dict[str, Any]:
    if options.keys() & NETWORKX_ENDS:
        raise InputError(
            "the ends of a path are `start=` and `goal=` here, and not `source=` and `target=`. "
            "An edge table's columns are `source_column=` and `target_column=`."
        )
    if callable(options.get("weight")):
        raise InputError("`weight=` takes a name. Store the function's values under one.")
    return options | {"weight": "none"} if options.get("weight", "") is None else options


def _options_of_kinds() -> str:
    lines = ["", "The options of each kind", "------------------------"]
    for kind in problems.KINDS:
        declared = options_of(module_of(kind).read)
        names = [name for name in declared if name not in ("start", "goal", "goals")]
        lines.append(f'kind="{kind}"' + ("" if names else " has none."))
        for name in names:
            about = all_options()[name].option
            alias = f" (or {about.alias})" if about.alias else ""
            lines += textwrap.wrap(
                f"    {name}{alias}: {about.help}", 96, subsequent_indent=" " * 8
            )
    return textwrap.indent("\n".join(lines), "    ")


load.__doc__ = f"{(load.__doc__ or '').rstrip()}\n{_options_of_kinds()}\n"
