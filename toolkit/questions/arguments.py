"""Turns a question's arguments, such as a file's name and some options, into a problem."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeGuard, cast

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Problem
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.spending import require_mechanic, with_budget
from toolkit.model.stops import Via
from toolkit.model.variants import with_ends
from toolkit.model.via_and_avoid import with_via_and_avoid
from toolkit.reading.loading import BUILT_IN, read_problem
from toolkit.reading.options import VIA_AND_AVOID, Options
from toolkit.search.costs import parse_budget

# Tells the name of a missing file from a row of a maze, so that the error is about the file.
FILE_SUFFIX = re.compile(r"\.[a-z]{3,9}$")


def problem_of(source: object, options: Options) -> Problem:
    """Return the problem that a question's arguments stand for.

    A problem that is already loaded starts to cache its answers. It also caches the variant of
    itself that the latest options made, so that asking again with them solves nothing twice.
    """
    if not isinstance(source, Problem):
        return read_problem(source, options)
    # A cache of None means "do not cache", so an empty dict turns caching on.
    source.cache = source.cache or {}
    if not options:
        return source
    variant = source.cached("options", _cache_key(options), lambda: _with_options(source, options))
    variant.cache = variant.cache or {}
    return variant


def network_of(source: object, options: Options) -> Problem:
    """Do what `problem_of` does, but read a file as a network, for a question about links."""
    return problem_of(source, options if isinstance(source, Problem) else options.for_a_network())


def problem_without_ends(source: object, options: Options, as_network: bool = False) -> Problem:
    """Return the problem for a question that brings its own origins and destinations."""
    if options.has_ends:
        raise InputError("the pairs give the ends. Leave out `start=` and `goal=`.")
    if options.via or isinstance(source, Via):
        raise InputError("`via=` is for one trip, and not for many pairs. Leave it out.")
    if not isinstance(source, Problem):
        options = options.without_ends()
    return network_of(source, options) if as_network else problem_of(source, options)


def each_problem(arguments: Iterable[object], options: Options) -> Iterator[Problem]:
    """Yield the problems of some arguments, each of which is one problem or a list of them."""
    for argument in arguments:
        for source in argument if _is_collection_of_problems(argument) else [argument]:
            yield problem_of(source, options)


def _cache_key(options: Options) -> object:
    """Return the options as an immutable key. If one is unhashable, the key equals no other."""
    values = options.keywords() | {"goals": options.goals}
    frozen = tuple(values.items())
    try:
        hash(frozen)
    except TypeError:
        return object()
    return frozen


def _with_options(problem: Problem, options: Options) -> Problem:
    """Return a loaded problem with further options applied.

    Some options, such as another start, only need a changed copy. The others change how the
    input is read, so it is read again, which is an error for a problem that has no input.
    """
    # A problem that was made in Python cannot be read again, so wrap its rules in the budget.
    if (
        options.spend is not None
        and problem.origin.reload is None
        and not isinstance(problem, MapProblem)
    ):
        other_options = replace(options, spend=None, budget=None)
        unlimited = _with_options(problem, other_options) if other_options else problem
        limited = with_budget(unlimited, options.spend, options.budget)
        require_mechanic(limited)
        return limited
    need_no_reload = {"max_states", "start", "goals", *VIA_AND_AVOID}
    if isinstance(problem, BudgetedProblem):
        need_no_reload.add("budget")
    need_reload = options.keywords().keys() - need_no_reload
    if not need_reload:
        return _variant_of(problem, options)
    if problem.origin.reload is None:
        raise InputError(
            f"{problem.name}: `{min(need_reload)}=` cannot be applied to a problem that is "
            "already made. Give it to `load`, or ask about what was loaded itself."
        )
    return cast(Problem, problem.origin.reload(**options.keywords()))


def _variant_of(problem: Problem, options: Options) -> Problem:
    """Return a copy of a problem with the options that need no new reading of its input:
    `start`, `goals`, `budget`, `max_states`, `via`, `avoid` and `avoid_links`.

    A problem's `origin` records how it was read. The copy's also records these options, so that
    they still hold if the copy is read again, from its file or from its level's text.
    """
    variant = problem
    if options.max_states is not None:
        variant = variant.changed(max_states=options.max_states)
    if options.has_ends:
        variant = with_ends(variant, options.start, options.goals)
    if options.budget is not None and isinstance(variant, BudgetedProblem):
        variant = variant.at_budget(parse_budget(options.budget))
    # `origin` is assigned below, and the caller's problem must not change. `changed()` copies it.
    variant = variant.changed() if variant is problem else variant
    text, reload = problem.origin.level_text, problem.origin.reload
    variant.origin = variant.origin._replace(
        level_text=None
        if text is None
        else replace(text, options={**text.options, **options.without_via_and_avoid().keywords()}),
        reload=None if reload is None else partial(reload, **options.keywords()),
    )
    variant = with_via_and_avoid(variant, options.via, options.avoid, options.avoid_links)
    variant.max_states = options.max_states or problem.max_states
    return variant


def _is_collection_of_problems(source: object) -> TypeGuard[Iterable[object]]:
    """Return whether something is a list of problems, and not the rows of one maze."""
    if isinstance(source, list | tuple):
        return all(map(_is_whole_problem, source))
    # These attributes mark an array or a DataFrame, a graph, and an open file.
    is_object = any(hasattr(source, name) for name in ("ndim", "is_directed", "read"))
    is_one_problem = is_object or isinstance(source, str | bytes | Mapping)
    # An array of one dimension cannot be a maze, so it is taken as a list of problems.
    return isinstance(source, Iterable) and (getattr(source, "ndim", 0) == 1 or not is_one_problem)


def _is_whole_problem(source: object) -> bool:
    """Return whether an item of a list is a problem by itself, such as "maze.txt" or a graph,
    and not a row of a maze, such as "S.#G" or a list of cells."""
    if isinstance(source, str):
        with suppress(OSError):  # a maze's row may be too long for a file's name
            return (
                source.lower() in BUILT_IN
                or Path(source).is_file()
                or bool(FILE_SUFFIX.search(source))
            )
    return not isinstance(source, str | list | tuple | np.ndarray)
