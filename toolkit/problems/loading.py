"""`load`: from any input to a problem."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from toolkit import problems
from toolkit.errors import Doubt, InputError, ToolkitError, suggest
from toolkit.files.source import FileName, Source, is_stream
from toolkit.files.spec import is_spec
from toolkit.model import MAX_STATES, Problem
from toolkit.model.spending import require_mechanic, spending
from toolkit.model.variants import Variant
from toolkit.problems.given import DETOURS, Options
from toolkit.problems.kinds import all_options, module_of, recognise
from toolkit.problems.options import Declared, IfItApplies, Option, options_of, reading
from toolkit.problems.toml_files import with_toml_options

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}
NO_SOURCE_AND_TARGET = (
    "`load` takes the ends as `start=` and `goal=`, since its `source` is the input. An edge "
    "table's columns are `source_column=` and `target_column=`."
)


def load_options() -> dict[str, Declared]:
    """Return the options that a user may give: those of the kinds, and `load`'s own."""
    of_kinds = {
        name: each
        for name, each in all_options().items()
        if name != "goal" and not each.option.hidden
    }
    limit = Option(f"Refuse a larger graph; {MAX_STATES:,} by default.", "N")
    encoding = reading("Where it is not UTF-8, UTF-16 or Windows-1252.", "NAME")
    rules = Option("A Python file that defines problem(text). It is run.", "FILE.py", is_code=True)
    program = Option(
        "A program with the rules: 'node game.js'. It is run.", "COMMAND", is_code=True
    )
    stop = Option("Pass this place; may be repeated, in order.", "PLACE")
    place = Option("As if this place were closed; may be repeated.", "PLACE")
    link = Option(
        "As if this link were closed.", "'A > B'", ("--avoid-link",), spellings=("avoidlink",)
    )
    return of_kinds | {
        "via": Declared(stop, list, None),
        "avoid": Declared(place, list, None),
        "avoid_links": Declared(link, list, None),
        "rules": Declared(rules, str, None),
        "rules_command": Declared(program, str, None),
        "max_states": Declared(limit, int, None, is_number=True),
        "kind": Declared(reading(f"One of {', '.join(problems.KINDS)}.", "NAME"), str, None),
        "encoding": Declared(encoding, str, None),
    }


def load(
    source: object = None,
    *,
    kind: str | None = None,
    encoding: str | None = None,
    max_states: int = MAX_STATES,
    rules: FileName | Callable[..., Problem] | None = None,
    rules_command: str | Sequence[FileName] | None = None,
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
    rules_command : list or str, optional
        In place of `rules`: a program in any language, such as `["node", "game.js"]`. It is run,
        and answers lines of JSON.
    spend, budget : optional
        A mechanic of any game, or a column of a graph; and how much of it a path may use.
    start, goal, goals : optional
        The start, and one goal or a list of them: nodes, people, boards, or (row, column) from 1.
    via, avoid : list, optional
        Places that a path must pass, in this order; and places that are closed.
    avoid_links : list, optional
        Pairs of places between which all links are closed.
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
    if "target" in options:
        raise InputError(NO_SOURCE_AND_TARGET)
    own = {"kind": kind, "encoding": encoding, "rules": rules, "rules_command": rules_command}
    limit = {} if max_states == MAX_STATES else {"max_states": max_states}
    return read_problem(source, Options.of(own | limit | options))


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
    if "source" in options:
        raise InputError(NO_SOURCE_AND_TARGET)
    return load(Source.of("text", text, options.get("encoding")), **options)


def read_problem(source: object, options: Options, checks_spend: bool = True) -> Problem:
    """Read a problem from any input.

    `checks_spend` is False for one level among many, which need not have the mechanic to spend.
    """
    began = perf_counter()
    if options.max_states is not None and options.max_states < 1:
        raise InputError(f"`max_states=` is {options.max_states}. Give 1 or more.")
    if source is None and not options.has_rules:
        raise InputError("no problem is named. Give a file, a built-in name or `rules=`.")
    source = _opened(source, options.encoding)
    name = source.name if isinstance(source, Source) else type(source).__name__
    for_reader = options.undetoured().keywords()
    for_reader.pop("encoding", None)
    for_reader.pop("max_states", None)
    rules = for_reader.pop("rules", None)
    if rules is None:
        problem = _read_or_ask(source, name, for_reader.pop("kind", None), for_reader)
    else:
        problem = _read_own(rules, source, for_reader)
    if source is None:
        name = problem.name if callable(rules) else str(rules)

    problem.name = name
    problem.max_states = options.max_states or problem.max_states
    problem.encoding = options.encoding
    problem.decimal = options.reading.get("decimal")
    if isinstance(problem, Variant):
        problem.original.max_states = problem.max_states
    if isinstance(source, Source | None):
        problem.reload = partial(_load_again, source, options)
    if text := problem.level_text:
        of_load = {"max_states": problem.max_states, "rules": rules}
        problem.level_text = replace(text, options=of_load | dict(text.options), load=_load_text)
    if checks_spend:
        require_mechanic(problem)
    problem = detoured(problem, options)
    problem.read_seconds = perf_counter() - began
    return problem


def detoured(problem: Problem, options: Options) -> Problem:
    """Return a problem with the options' stops and closures, and with what it knows of its file."""
    if not options.detours:
        return problem
    from toolkit.model.detouring import with_detours

    other = with_detours(problem, options.via, options.avoid, options.avoid_links)
    other.encoding, other.decimal, other.reload = problem.encoding, problem.decimal, problem.reload
    return other


def _opened(source: object, encoding: str | None) -> object:
    """Return a file or a stream as a `Source`, and any other object as it is."""
    if isinstance(source, str | PathLike):
        source = open_source(source, encoding)
    elif is_stream(source):
        source = Source.of_stream(source, encoding)
    if isinstance(source, Source) and source.suffix == ".py":
        raise source.error("this is code, and no level. To run it, give it as `rules=`.")
    return source


def _load_text(name: str, text: str, options: Mapping[str, Any]) -> Problem:
    return read_problem(Source.of(name, text), Options.of(options), checks_spend=False)


def _read_own(rules: object, level: object, options: dict[str, Any]) -> Problem:
    from toolkit.problems.own.rules_file import read_own

    if isinstance(level, list | tuple):
        level = Source.of("rows", "\n".join("".join(map(str, row)) for row in level))
    if not isinstance(level, Source | None):
        raise InputError("your own rules get a level as text. Give a file, or text to `loads`.")
    own, budget = _apart_from_budget(options)
    return _finished(read_own(rules, level, own), budget, options)


def _apart_from_budget(options: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split off the options that put a budget on a mechanic, which any problem can have."""
    budget: dict[str, Any] = {
        name: options[name] for name in ("spend", "budget") if name in options
    }
    if "spend" not in budget:
        return options, {}
    return {name: value for name, value in options.items() if name not in budget}, budget


def _finished(problem: Problem, budget: dict[str, Any], options: dict[str, Any]) -> Problem:
    """Put a problem under its budget, and give its level's text the options for reading it."""
    text = problem.level_text
    if budget:
        problem = spending(problem, budget["spend"], budget.get("budget"))
    if text:
        done = ("level", "legend") if text.is_rewritten else ()
        problem.level_text = replace(
            text, options={n: v for n, v in options.items() if n not in done}
        )
    return problem


def _load_again(source: Source | None, given: Options, **keywords: Any) -> Problem:
    """Return the problem of a source that was loaded with some options, under these as well."""
    later, declared = Options.of(keywords), all_options()
    overruled = {declared[name].option.opposite for name in later.reading if name in declared}
    kept = {name: value for name, value in given.reading.items() if name not in overruled}
    return read_problem(source, replace(given, reading=kept) | later)


def _read(source: object, name: str, kind: str | None, options: dict[str, Any]) -> Problem:
    kind = kind or recognise(source, options)
    module = module_of(kind)
    given = options
    budget: dict[str, Any] = {}
    if "spend" not in options_of(module.read):
        options, budget = _apart_from_budget(options)
    if isinstance(source, Source):
        source, options = with_toml_options(source, kind, options)
        if source.name != name:  # the file only named another, which has none of its options
            given = options | budget
    elif not hasattr(module, "recognises_object"):
        raise InputError(f"a {name} cannot be read as {kind}. Give a file, or text to `loads`.")
    taken = _as_taken(options_of(module.read), options, name, kind)
    problem: Problem = module.read(source, **taken)
    if isinstance(source, Source):
        problem.read_as = {**problem.read_as, **source.assumptions()}
    return _finished(problem, budget, given | {"kind": kind})


def _read_or_ask(source: object, name: str, kind: str | None, options: dict[str, Any]) -> Problem:
    """Where the reader is in doubt, try an answer, to find its further questions. The user then
    gets them all at once, and only such options as are sensible and were seen to work."""
    doubts: list[Doubt] = []
    answers: dict[str, Any] = {}
    while True:
        try:
            problem = _read(source, name, kind, options | answers)
        except Doubt as doubt:
            doubts.append(doubt)
            if doubt.answer.keys() <= answers.keys():
                raise Doubt(_all_at_once(doubts, name)) from None
            answers |= doubt.answer
        except ToolkitError:
            if not doubts:
                raise
            raise Doubt(_all_at_once(doubts, name)) from None
        else:
            break
    if not doubts:
        return problem
    is_likeliest = all(doubt.is_likeliest for doubt in doubts)
    raise Doubt(_all_at_once(doubts, name), answers, is_likeliest).with_example()


def _all_at_once(doubts: list[Doubt], name: str) -> str:
    first, *others = map(str, doubts)
    return " Also, ".join([first, *(other.removeprefix(f"{name}: ") for other in others)])


def open_source(name: FileName, encoding: str | None = None) -> Source:
    """Return a built-in problem, a file, or standard input for `-`."""
    if isinstance(name, str) and "\n" in name:
        raise InputError("this is a problem's text, and no file's name. Give it to `loads`.")
    if isinstance(name, str) and name != "-" and len(name) < 40 and not Path(name).is_file():
        if name.lower() in BUILT_IN:
            return Source(name.lower(), BUILT_IN[name.lower()].read_bytes())
        if name.replace("-", "").isalnum() and not Path(name).exists():
            hint = suggest(name, BUILT_IN) or f" The built-in names are {', '.join(BUILT_IN)}."
            raise InputError(f"{name}: there is no such file or built-in problem.{hint}")
    return Source.read(name, encoding)


def levels_in(source: Source, options: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the options that pick each level of a collection. Any other file has none."""
    if "rules" in options:
        return []
    if is_spec(source):
        kind = options.get("kind") or recognise(source, options)
        source, options = with_toml_options(source, kind, options | {"kind": kind})
    own = _apart_from_budget(options)[0].keys() - {"kind", "encoding", "max_states", *DETOURS}
    for module in map(module_of, [options["kind"]] if "kind" in options else problems.KINDS):
        if hasattr(module, "levels") and own <= options_of(module.read).keys():
            is_told = "kind" in options or source.suffix in module.ENDINGS
            if is_told or module.recognises(source, options):
                return list(module.levels(source, options))
    return []


def _as_taken(taken: dict[str, Declared], options: dict[str, Any], name: str, kind: str) -> Any:
    """Return the options as a kind takes them: it may have one `goal`, or several `goals`."""
    options = {
        option: value
        for option, value in options.items()
        if option != "goal" and (option in taken or not isinstance(value, IfItApplies))
    }
    if "goal" in taken and len(options.get("goals", ())) == 1:
        options["goal"] = options.pop("goals")[0]
    for option in options:
        if option == "goals" and "goal" in taken:
            raise InputError(f"{name}: the {kind} kind has one goal. Give `goal=` once.")
        if option not in taken:
            raise InputError(
                f"{name}: `{option}=` does not apply to the {kind} kind. Leave it out."
            )
    return options


def _options_of_kinds() -> str:
    lines = ["", "The options of each kind", "------------------------"]
    described = all_options()
    for kind in problems.KINDS:
        declared = options_of(module_of(kind).read)
        names = [name for name in declared if name not in ("start", "goal", "goals")]
        lines.append(f'kind="{kind}"' + ("" if names else " has none."))
        for name in names:
            about = described[name].option
            alias = f" (or {about.alias})" if about.alias else ""
            lines += textwrap.wrap(
                f"    {name}{alias}: {about.help}", 96, subsequent_indent=" " * 8
            )
    return textwrap.indent("\n".join(lines), "    ")


load.__doc__ = f"{(load.__doc__ or '').rstrip()}\n{_options_of_kinds()}\n"
