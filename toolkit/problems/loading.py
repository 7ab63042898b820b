"""`load`: from any input to a problem."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any

from toolkit import problems
from toolkit.errors import FOR_EXAMPLE, Doubt, InputError, ToolkitError, suggest
from toolkit.files.source import FileName, Source, is_stream
from toolkit.files.spec import is_spec
from toolkit.model import MAX_STATES, Problem
from toolkit.model.abilities import Budgeted, Mapped
from toolkit.model.spending import require_mechanic, spending
from toolkit.model.variants import Variant, with_ends
from toolkit.problems.kinds import all_options, module_of, recognise
from toolkit.problems.options import Declared, IfItApplies, Option, options_of, reading
from toolkit.problems.toml_files import with_toml_options
from toolkit.search.costs import amount

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}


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
    return of_kinds | {
        "rules": Declared(rules, str, None),
        "max_states": Declared(limit, int, None, is_number=True),
        "kind": Declared(reading(f"One of {', '.join(problems.KINDS)}.", "NAME"), str, None),
        "encoding": Declared(encoding, str, None),
    }


def load(
    source: object,
    *,
    kind: str | None = None,
    encoding: str | None = None,
    max_states: int = MAX_STATES,
    rules: object = None,
    checks_spend: bool = True,
    **options: Any,
) -> Problem:
    """Read a problem from any input. An option that is None counts as not given.

    `checks_spend` is False for one level among many, which need not have the mechanic to spend.
    """
    began = perf_counter()
    options = spelled_alike(options)
    if max_states < 1:
        raise InputError(f"`max_states=` is {max_states}. Give 1 or more.")
    if source is None and rules is None:
        raise InputError("no problem is named. Give a file, a built-in name or `rules=`.")
    if isinstance(source, str | PathLike):
        source = open_source(source, encoding)
    elif is_stream(source):
        source = Source.of_stream(source, encoding)
    if isinstance(source, Source) and source.suffix == ".py":
        raise source.error("this is code, and no level. To run it, give it as `rules=`.")
    name = source.name if isinstance(source, Source) else type(source).__name__
    if rules is None:
        problem = _read_or_ask(source, name, kind, options)
    else:
        problem = _read_own(rules, source, options | ({"kind": kind} if kind else {}))
        name = name if source is not None else problem.name if callable(rules) else str(rules)
        max_states = problem.max_states if max_states == MAX_STATES else max_states
    problem.name, problem.max_states = name, max_states
    problem.encoding, problem.decimal = encoding, options.get("decimal")
    if isinstance(problem, Variant):
        problem.original.max_states = max_states
    given = {"kind": kind, "max_states": max_states, "rules": rules}
    if isinstance(source, Source | None):
        problem.reload = partial(_load_again, source, given | options)
    if text := problem.level_text:
        problem.level_text = replace(text, options=given | dict(text.options), load=_load_text)
    if checks_spend:
        require_mechanic(problem)
    problem.read_seconds = perf_counter() - began
    return problem


def _load_text(name: str, text: str, options: Mapping[str, Any]) -> Problem:
    return load(Source.of(name, text), checks_spend=False, **options)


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


def _load_again(source: Source | None, given: dict[str, Any], **options: Any) -> Problem:
    """Return the problem of a source that was loaded with some options, under these as well."""
    later = spelled_alike(options)
    overruled = {all_options()[name].option.opposite for name in later.keys() & all_options()}
    return load(source, **{name: v for name, v in given.items() if name not in overruled} | later)


def spelled_alike(options: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were given, each under its usual name."""
    options = _with_goals({name: value for name, value in options.items() if value is not None})
    for option, declared in all_options().items():
        if (alias := declared.option.alias) in options:
            if option in options:
                raise InputError(f"{alias} is another name for {option}. Give one.")
            options[option] = options.pop(alias)
    return options


def _read(source: object, name: str, kind: str | None, options: dict[str, Any]) -> Problem:
    kind = kind or recognise(source, options)
    module = module_of(kind)
    given, budget = options, dict[str, Any]()
    if "spend" not in options_of(module.read):
        options, budget = _apart_from_budget(options)
    if isinstance(source, Source):
        file, (source, options) = source, with_toml_options(source, kind, options)
        given = given if source.name == file.name else options | budget
    elif not hasattr(module, "recognises_object"):
        raise InputError(f"a {name} cannot be read as {kind}. Give a file, or text to `loads`.")
    taken = _for(options_of(module.read), options, name, kind)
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
    if not all(doubt.is_likeliest for doubt in doubts):
        raise Doubt(_all_at_once(doubts, name))
    example = " ".join(f"`{option}={value!r}`" for option, value in answers.items())
    raise Doubt(f"{_all_at_once(doubts, name)}{FOR_EXAMPLE}{example}.", answers)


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
    own = _apart_from_budget(options)[0].keys() - {"kind", "encoding", "max_states"}
    for module in map(module_of, [options["kind"]] if "kind" in options else problems.KINDS):
        if hasattr(module, "levels") and own <= options_of(module.read).keys():
            is_told = "kind" in options or source.suffix in module.ENDINGS
            if is_told or module.recognises(source, options):
                return list(module.levels(source, options))
    return []


def _with_goals(options: dict[str, Any]) -> dict[str, Any]:
    if "goals" in options:
        goals = options["goals"]
        if "goal" in options:
            raise InputError("give either `goal=` or `goals=`.")
        if isinstance(goals, str | bytes | Mapping) or not isinstance(goals, Iterable):
            raise InputError(f"goals is {goals!r}. Give a list, or one `goal=`.")
        if not (goals := list(goals)):
            raise InputError("goals is empty. Give at least one.")
        return options | {"goals": goals}
    return options | {"goals": [options.pop("goal")]} if "goal" in options else options


def _for(taken: dict[str, Declared], options: dict[str, Any], name: str, kind: str) -> Any:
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


def asked_of(problem: Problem, options: dict[str, Any]) -> Problem:
    """Return a loaded problem under further options of `load`. Each is applied, or refused."""
    options, other = spelled_alike(options), problem
    at_hand = {"max_states", "start", "goals", *["budget"] * isinstance(problem, Budgeted)}
    if "spend" in options and problem.reload is None and not isinstance(problem, Mapped):
        others, budget = _apart_from_budget(options)
        other = spending(
            asked_of(problem, others) if others else problem, budget["spend"], budget.get("budget")
        )
        require_mechanic(other)
        return other
    if reading := options.keys() - at_hand:
        if problem.reload is None:
            raise InputError(
                f"{problem.name}: `{min(reading)}=` cannot be applied to a problem that is already "
                "made. Give it to `load`, or ask about what was loaded itself."
            )
        return problem.reload(**options)
    if "max_states" in options:
        other = other.changed(max_states=options["max_states"])
    if options.keys() & {"start", "goals"}:
        other = with_ends(other, options.get("start"), options.get("goals", ()))
    if "budget" in options and isinstance(other, Budgeted):
        other = other.at_budget(amount(options["budget"], "budget"))
    if text := problem.level_text:
        other.level_text = replace(text, options={**text.options, **options})
    other.reload = problem.reload and partial(problem.reload, **options)
    other.max_states = options.get("max_states", problem.max_states)
    return other
