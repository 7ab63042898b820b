"""`load`: from any input to a problem."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from toolkit.errors import AmbiguousInputError, InputError, ToolkitError, suggest
from toolkit.files import FileName
from toolkit.model import MAX_STATES, Problem
from toolkit.model.origin import Choices, Origin
from toolkit.model.spending import require_mechanic, with_budget
from toolkit.model.variants import Variant
from toolkit.model.via_and_avoid import with_via_and_avoid
from toolkit.reading.kind import Kind
from toolkit.reading.kinds import KINDS, all_options, kind_named, kind_names
from toolkit.reading.option_types import (
    IfApplicable,
    Option,
    OptionSpec,
    OptionValues,
    reading_option,
)
from toolkit.reading.options import VIA_AND_AVOID, Options
from toolkit.reading.recognising import recognise
from toolkit.reading.source import Source, as_source, name_of
from toolkit.reading.toml_file import is_toml
from toolkit.reading.toml_options import with_toml_options

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}
NOT_FOR_READERS = ("encoding", "max_states", "rules", *VIA_AND_AVOID)
NO_SOURCE_AND_TARGET = (
    "`load` takes the ends as `start=` and `goal=`, since its `source` is the input. An edge "
    "table's columns are `source_column=` and `target_column=`."
)


def load_options() -> dict[str, OptionSpec]:
    """Return the options that a user may give: those of the kinds, and `load`'s own."""
    of_kinds = {name: spec for name, spec in all_options().items() if not spec.option.hidden}
    return of_kinds | {
        "via": OptionSpec(Option("Pass this place; may be repeated, in order.", "PLACE"), list),
        "avoid": OptionSpec(
            Option("As if this place were closed; may be repeated.", "PLACE"), list
        ),
        "avoid_links": OptionSpec(
            Option(
                "As if this link were closed.",
                "'A > B'",
                ("--avoid-link",),
                spellings=("avoidlink",),
            ),
            list,
        ),
        "rules": OptionSpec(
            Option("A Python file that defines problem(text). It is run.", "FILE.py", is_code=True),
            str,
        ),
        "rules_command": OptionSpec(
            Option("A program with the rules: 'node game.js'. It is run.", "COMMAND", is_code=True),
            str,
        ),
        "max_states": OptionSpec(
            Option(f"Refuse a larger graph; {MAX_STATES:,} by default.", "N"), int, is_number=True
        ),
        "kind": OptionSpec(reading_option(f"One of {', '.join(kind_names())}.", "NAME"), str),
        "encoding": OptionSpec(
            reading_option("Where it is not UTF-8, UTF-16 or Windows-1252.", "NAME"), str
        ),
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
    named = {"kind": kind, "encoding": encoding, "rules": rules, "rules_command": rules_command}
    limit = {} if max_states == MAX_STATES else {"max_states": max_states}
    return read_problem(source, Options.of(named | limit | options))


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


def read_problem(source: object, options: Options, require_spent_mechanic: bool = True) -> Problem:
    """Read a problem from any input, and record its origin.

    `require_spent_mechanic` is False for one level among many, which need not have the mechanic to
    spend.
    """
    start_time = perf_counter()
    if options.max_states is not None and options.max_states < 1:
        raise InputError(f"`max_states=` is {options.max_states}. Give 1 or more.")
    if source is None and not options.has_rules:
        raise InputError("no problem is named. Give a file, a built-in name or `rules=`.")
    source = _open_if_file(source, options.encoding)
    keywords = options.keywords()
    for_reader = {name: value for name, value in keywords.items() if name not in NOT_FOR_READERS}
    rules = keywords.get("rules")
    if rules is None:
        problem = _read_or_ask(source, for_reader)
    else:
        problem = _read_with_user_rules(rules, source, for_reader)

    if source is not None or not callable(rules):
        problem.name = str(rules) if source is None else name_of(source)
    problem.max_states = options.max_states or problem.max_states
    if isinstance(problem, Variant):
        problem.original.name, problem.original.max_states = problem.name, problem.max_states
    if require_spent_mechanic:
        require_mechanic(problem)
    if level_text := problem.origin.level_text:
        text_options = {"max_states": problem.max_states, "rules": rules, **level_text.options}
        level_text = replace(level_text, options=text_options, load=_load_text)
    # A graph or a DataFrame may have changed since, so only a file is read again.
    reload = partial(_load_again, source, options) if isinstance(source, Source | None) else None
    problem.origin = Origin(
        problem.origin.choices, keywords, perf_counter() - start_time, reload, level_text
    )
    return with_via_and_avoid(problem, options.via, options.avoid, options.avoid_links)


def _open_if_file(source: object, encoding: str | None) -> object:
    """Return a file or a stream as a `Source`, and any other object as it is."""
    if isinstance(source, str | PathLike):
        source = open_source(source, encoding)  # which also knows the built-in names
    source = as_source(source, encoding)
    if isinstance(source, Source) and source.suffix == ".py":
        raise source.error("this is code, and no level. To run it, give it as `rules=`.")
    return source


def _load_text(name: str, text: str, options: Mapping[str, object]) -> Problem:
    """Read a level from its text, as is done after that text has been edited."""
    return read_problem(Source.of(name, text), Options.of(options), require_spent_mechanic=False)


def _read_with_user_rules(rules: object, level: object, options: OptionValues) -> Problem:
    """Return the problem that the user's own rules make of a level, which is a file, a list of
    rows or None."""
    from toolkit.reading.own.rules_file import problem_from_rules

    if isinstance(level, list | tuple):
        level = Source.of("rows", "\n".join("".join(map(str, row)) for row in level))
    if not isinstance(level, Source | None):
        raise InputError("your own rules get a level as text. Give a file, or text to `loads`.")
    problem = problem_from_rules(rules, level, _without_budget(options))
    return _apply_budget(_record_reload_options(problem, options), options)


def _without_budget(options: OptionValues) -> OptionValues:
    """Leave out the options that put a budget on a mechanic, which any problem can have."""
    left_out = ("spend", "budget") if "spend" in options else ()
    return {name: value for name, value in options.items() if name not in left_out}


def _apply_budget(problem: Problem, options: OptionValues) -> Problem:
    """Put a problem under the budget for a mechanic, if the options have one."""
    if "spend" not in options:
        return problem
    limited = with_budget(problem, options["spend"], options.get("budget"))
    limited.origin = problem.origin
    return limited


def _record_reload_options(problem: Problem, options: OptionValues) -> Problem:
    """Store in the problem's level text the options with which to read it after an edit."""
    if text := problem.origin.level_text:
        # Rewritten text is a single level in the standard characters.
        applied = ("level", "legend") if text.is_rewritten else ()
        needed = {name: value for name, value in options.items() if name not in applied}
        problem.set_level_text(replace(text, options=needed))
    return problem


def _load_again(source: Source | None, original: Options, **keywords: object) -> Problem:
    """Read a source again with further options, which override the original ones."""
    added, declared = Options.of(keywords), all_options()
    overruled = {declared[name].option.opposite for name in added.reading if name in declared}
    kept = {name: value for name, value in original.reading.items() if name not in overruled}
    return read_problem(source, replace(original, reading=kept) | added)


def _read_as_recognised_kind(source: object, user_options: OptionValues) -> Problem:
    """Choose an input's kind, and then let the reader of that kind parse it."""
    kind, name = recognise(source, user_options), name_of(source)
    # A network spends a column of its own. Any other kind is put under its budget afterwards.
    reads_budget = "spend" in kind.options
    options = {option: value for option, value in user_options.items() if option != "kind"}
    options = options if reads_budget else _without_budget(options)
    if isinstance(source, Source):
        source, options = with_toml_options(source, kind, options)
        if source.name != name:  # it names another file, so a reload needs its options too
            user_options = user_options | options
    elif kind.recognise_object is None:
        raise InputError(
            f"a {name} cannot be read as {kind.name}. Give a file, or text to `loads`."
        )
    problem = kind.read(source, **_applicable_options(kind, options, name))
    problem.record(Choices(options={"kind": kind.name}))
    if isinstance(source, Source):
        problem.record(source.choices)
    problem = _record_reload_options(problem, user_options | {"kind": kind.name})
    return problem if reads_budget else _apply_budget(problem, user_options)


def _applicable_options(kind: Kind, options: OptionValues, name: str) -> OptionValues:
    """Return the options that a kind has. Refuse any other, unless it is only `IfApplicable`."""
    for option, value in options.items():
        if option not in kind.options and not isinstance(value, IfApplicable):
            raise InputError(
                f"{name}: `{option}=` does not apply to the {kind.name} kind. Leave it out."
            )
    return {option: value for option, value in options.items() if option in kind.options}


def _read_or_ask(source: object, options: OptionValues) -> Problem:
    """Read a problem, or raise all the questions about an ambiguous input at once.

    After each question, its suggested answer is tried, to find the next one. The answers are shown
    as an example only if the input could be read with them.
    """
    questions: list[AmbiguousInputError] = []
    answers: OptionValues = {}
    while True:
        try:
            problem = _read_as_recognised_kind(source, options | answers)
        except AmbiguousInputError as question:
            questions.append(question)
            # It suggests no new option, so trying again would only repeat it.
            if question.answer.keys() <= answers.keys():
                raise AmbiguousInputError(_combined_message(questions, source)) from None
            answers |= question.answer
        except ToolkitError:
            if not questions:
                raise
            raise AmbiguousInputError(_combined_message(questions, source)) from None
        else:
            if not questions:
                return problem
            is_likeliest = all(question.is_likeliest for question in questions)
            raise AmbiguousInputError(
                _combined_message(questions, source), answers, is_likeliest
            ).with_example()


def _combined_message(questions: list[AmbiguousInputError], source: object) -> str:
    """Return several questions about an input as one message, which names the input once."""
    first, *others = map(str, questions)
    name = f"{name_of(source)}: "
    return " Also, ".join([first, *(other.removeprefix(name) for other in others)])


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


def levels_in(source: Source, options: OptionValues) -> list[OptionValues]:
    """Return the options that pick each level of a collection. Any other file has none."""
    if "rules" in options:
        return []
    if is_toml(source):
        kind = recognise(source, options)
        source, options = with_toml_options(source, kind, options | {"kind": kind.name})
    for_reader = _without_budget(options).keys() - {"kind", *NOT_FOR_READERS}
    for kind in [kind_named(options["kind"])] if "kind" in options else KINDS:
        if kind.levels and for_reader <= kind.options.keys():
            is_declared = "kind" in options or source.suffix in kind.endings
            if is_declared or (kind.recognise_file and kind.recognise_file(source, options)):
                return kind.levels(source, options)
    return []


def _options_docstring() -> str:
    """Return the last section of the docstring of `load`."""
    lines = ["", "The options of each kind", "------------------------"]
    for kind in KINDS:
        names = [name for name in kind.options if name not in ("start", "goals")]
        lines.append(f'kind="{kind.name}"' + ("" if names else " has none."))
        for name in names:
            option = kind.options[name].option
            alias = f" (or {option.alias})" if option.alias else ""
            lines += textwrap.wrap(
                f"    {name}{alias}: {option.help}", 96, subsequent_indent=" " * 8
            )
    return textwrap.indent("\n".join(lines), "    ")


load.__doc__ = f"{(load.__doc__ or '').rstrip()}\n{_options_docstring()}\n"
