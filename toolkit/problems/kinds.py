"""Which kind of problem an input holds."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from toolkit import problems
from toolkit.errors import Doubt, InputError
from toolkit.files.source import Source
from toolkit.files.spec import Spec, is_spec
from toolkit.model.results import Result
from toolkit.problems.options import Declared, options_of

NEEDS_LINKS = "needs_links"  # among the options: the question is one for a network
LOOSELY = 0.5  # from `recognises`: the input could be of this kind, unless another is sure of it
DOUBTFULLY = 0.25  # it could be of this kind or of none, so the user is asked


class Offer(NamedTuple):
    """How a kind is offered for an input that no kind is sure of."""

    what: str
    sign: str  # a pattern that any text of this kind has
    further: str = ""  # what else it is likely to need
    is_table: bool = False


def module_of(kind: str) -> ModuleType:
    if str(kind).lower() not in problems.KINDS:
        raise InputError(f"there is no kind {kind!r}. Use one of {', '.join(problems.KINDS)}.")
    return import_module(f"{problems.__name__}.{kind.lower()}")


def all_options(kinds: Iterable[str] | None = None) -> dict[str, Declared]:
    """Return the options of all kinds. Kinds share one by its name, and the first to describe it
    speaks for all."""
    found: dict[str, Declared] = {}
    for kind in kinds or problems.KINDS:
        for name, declared in options_of(module_of(kind).read).items():
            if name not in found or not found[name].option.help:
                found[name] = declared
    return found


def question_files() -> dict[str, Callable[[Source, int], Sequence[Result]]]:
    """Return what answers each kind of file that asks many questions at once, by its ending."""
    modules = map(module_of, problems.KINDS)
    return {
        end: work for each in modules for end, work in getattr(each, "QUESTION_FILES", {}).items()
    }


def recognise(source: Any, options: Mapping[str, Any]) -> str:
    """Return an input's kind: by what the file declares, by its ending, by an option of one kind
    alone, or else by its content."""
    modules = {kind: module_of(kind) for kind in problems.KINDS}
    is_file = isinstance(source, Source)
    if is_file and is_spec(source):
        spec = Spec(source)
        if spec.get("kind", str).lower() == "tour":
            raise source.error("a tour is not a shortest-path problem. Use `plan_tour`.")
        return spec.choice("kind", problems.KINDS)
    taken = {kind: options_of(module.read) for kind, module in modules.items()}
    for kind, module in modules.items():
        if is_file and source.suffix in getattr(module, "ENDINGS", ()):
            return kind
    if is_file and source.is_text and _is_puzzlescript(source):
        raise _unsure(source, source.name, [])
    implied = [
        kind
        for kind in modules
        if any(taken[kind][name].option.implies_kind for name in options.keys() & taken[kind])
    ]
    if "spend" in options:  # which a level's mechanics can use too
        implied += [kind for kind in modules if not getattr(modules[kind], "READS_TABLES", False)]
        implied = [*dict.fromkeys(implied)]
    if implied:
        return [*_fitting(source, options, implied if implied[1:] else []), *implied][0]
    suiting = [
        kind for kind in modules if options.keys() - {"goals", NEEDS_LINKS} <= taken[kind].keys()
    ]
    fitting = _fitting(source, options, suiting)
    # An option that does not apply is then named as such.
    fitting = fitting or _fitting(source, options, [k for k in modules if k not in suiting])
    name = source.name if is_file else type(source).__name__
    if len(fitting) > 1 and NEEDS_LINKS in options:
        fitting = [kind for kind in fitting if hasattr(modules[kind], "HAS_LINKS")] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting or is_file:
        raise _unsure(source, name, fitting)
    raise InputError(f"cannot load a {name}. Give a file, rows, a graph or a DataFrame.")


def _is_puzzlescript(source: Source) -> bool:
    """Return whether a text is a PuzzleScript game, whose levels only look like a kind's own."""
    sections = re.findall("(?im)^ *(objects|legend|rules) *$", source.text[:500_000])
    return len({name.lower() for name in sections}) == 3


def _unsure(source: Any, name: str, fitting: list[str]) -> Doubt:
    """Return the question about an input that no kind is sure of, or that several are."""
    is_text = isinstance(source, Source) and source.is_text
    text = source.text[:20_000] if is_text else ""
    choices = []
    for kind in fitting or problems.KINDS:
        if not hasattr(module := module_of(kind), "OFFER"):
            choices += [f"for {kind}, `kind={kind!r}`"] if fitting else []
        elif fitting or (re.search(module.OFFER.sign, text) if is_text else module.OFFER.is_table):
            choices.append(f"for {module.OFFER.what}, `kind={kind!r}`{module.OFFER.further}")
    opening = ""
    if is_text:
        choices.append("for a game with rules of its own, `rules=` and a Python file")
        lines = [line.strip().replace("`", "'") for line in text.split("\n") if line.strip()]
        opening = f" It begins {', '.join(repr(line[:40]) for line in lines[:3])}."
    return Doubt(
        f"{name}: it is not clear which kind of problem this holds.{opening} "
        f"Say which: {'; '.join(choices)}."
    )


def is_adjacency_array(source: Any, options: Mapping[str, Any]) -> bool:
    """Return whether an object is a square array of numbers that is not asked about as a grid."""
    if not isinstance(source, np.ndarray) or source.dtype.kind not in "biuf":
        return False
    ends = [options.get("start", 0), *options.get("goals", ())]
    is_grid = options.keys() & {"legend", "cell_costs"} or options.get("needs_ends") is False
    are_numbers = all(str(end).isdigit() for end in ends)
    if source.shape != (len(source),) * 2 or is_grid or not are_numbers:
        return False
    # With no ends to tell by, a square of 0 and 1 is a grid if its corners are 1, as a ring's are.
    has_corners = len(source) > 2 and source[:: len(source) - 1, :: len(source) - 1].all()
    has_ring = has_corners and np.isin(source, (0, 1)).all() and source[0].sum() >= len(source) - 2
    return "start" in options or not has_ring


def _fitting(source: Any, options: Mapping[str, Any], kinds: list[str]) -> list[str]:
    """Return those of these kinds that the input fits best. Almost any text is a table, and pandas
    is slow to import, so those kinds are asked last."""
    test = "recognises" if isinstance(source, Source) else "recognises_object"
    for of_tables in (False, True):
        fits = {}
        errors = []
        for kind, module in zip(kinds, map(module_of, kinds), strict=True):
            if hasattr(module, test) and getattr(module, "READS_TABLES", False) == of_tables:
                try:
                    fits[kind] = getattr(module, test)(source, options)
                except InputError as error:  # another kind may make sense of the file
                    errors.append(error)
        if (best := max(fits.values(), default=0)) == DOUBTFULLY:
            raise _unsure(source, source.name, [])
        if best:
            return [kind for kind, fit in fits.items() if fit == best]
        if errors:
            raise errors[0]
    return []
