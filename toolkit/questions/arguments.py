"""From what a user has to the problem that a question is asked of."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Problem
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.spending import require_mechanic, spending
from toolkit.model.stops import Via
from toolkit.model.variants import with_ends
from toolkit.model.via_and_avoid import with_via_and_avoid
from toolkit.reading.loading import BUILT_IN, read_problem
from toolkit.reading.options import VIA_AND_AVOID, Options
from toolkit.search.costs import budget_of

ENDING = re.compile(r"\.[a-z]{3,9}$")  # of a file's name, so that a missing file is called one


def problem_of(given: object, options: Options) -> Problem:
    """Return the problem that a question's arguments stand for.

    A loaded problem remembers its answers from now on, and its latest other ends or options.
    """
    if not isinstance(given, Problem):
        return read_problem(given, options)
    given.memory = given.memory or {}
    if not options:
        return given
    other = given.remembered("options", _comparable(options), lambda: _under(given, options))
    other.memory = other.memory or {}
    return other


def network_of(given: object, options: Options) -> Problem:
    """Return the problem for a question about links."""
    return problem_of(given, options if isinstance(given, Problem) else options.for_a_network())


def without_ends(given: object, options: Options, of_links: bool = False) -> Problem:
    """Return the problem for a question that brings its own origins and destinations."""
    if options.has_ends:
        raise InputError("the pairs give the ends. Leave out `start=` and `goal=`.")
    if options.via or isinstance(given, Via):
        raise InputError("`via=` is for one trip, and not for many pairs. Leave it out.")
    if not isinstance(given, Problem):
        options = options.without_ends()
    return network_of(given, options) if of_links else problem_of(given, options)


def each_problem(arguments: Iterable[Any], options: Options) -> Iterator[Problem]:
    """Yield the problems of some arguments, each of which is one problem or a list of them."""
    for argument in arguments:
        for given in argument if _are_several(argument) else [argument]:
            yield problem_of(given, options)


def _comparable(options: Options) -> object:
    """Return the options as values that a caller cannot change later, or else as a new object."""
    values = options.keywords() | {"goals": options.goals}
    frozen = tuple(values.items())
    try:
        hash(frozen)
    except TypeError:
        return object()
    return frozen


def _under(problem: Problem, options: Options) -> Problem:
    """Return a loaded problem under further options. Each is applied, or refused."""
    if (
        options.spend is not None
        and problem.origin.reload is None
        and not isinstance(problem, MapProblem)
    ):
        others = replace(options, spend=None, budget=None)
        unlimited = _under(problem, others) if others else problem
        limited = spending(unlimited, options.spend, options.budget)
        require_mechanic(limited)
        return limited
    can_change = {"max_states", "start", "goals", *VIA_AND_AVOID}
    if isinstance(problem, BudgetedProblem):
        can_change.add("budget")
    must_be_read = options.keywords().keys() - can_change
    if not must_be_read:
        return _changed(problem, options)
    if problem.origin.reload is None:
        raise InputError(
            f"{problem.name}: `{min(must_be_read)}=` cannot be applied to a problem that is "
            "already made. Give it to `load`, or ask about what was loaded itself."
        )
    return cast(Problem, problem.origin.reload(**options.keywords()))


def _changed(problem: Problem, options: Options) -> Problem:
    """Return a problem with other ends, another budget or another limit."""
    other = problem
    if options.max_states is not None:
        other = other.changed(max_states=options.max_states)
    if options.has_ends:
        other = with_ends(other, options.start, options.goals)
    if options.budget is not None and isinstance(other, BudgetedProblem):
        other = other.at_budget(budget_of(options.budget))
    other = other.changed() if other is problem else other
    text, reload = problem.origin.level_text, problem.origin.reload
    other.origin = other.origin._replace(
        level_text=text
        and replace(text, options={**text.options, **options.without_via_and_avoid().keywords()}),
        reload=reload and partial(reload, **options.keywords()),
    )
    other = with_via_and_avoid(other, options.via, options.avoid, options.avoid_links)
    other.max_states = options.max_states or problem.max_states
    return other


def _are_several(given: Any) -> bool:
    """Return whether something is a list of problems, and not the rows of one maze."""
    if isinstance(given, list | tuple):
        return all(map(_is_whole_problem, given))
    is_object = any(hasattr(given, each) for each in ("ndim", "is_directed", "read"))
    is_one = is_object or isinstance(given, str | bytes | Mapping)
    return isinstance(given, Iterable) and (getattr(given, "ndim", 0) == 1 or not is_one)


def _is_whole_problem(given: object) -> bool:
    if isinstance(given, str):
        with suppress(OSError):  # that a row is too long for a name
            return given.lower() in BUILT_IN or Path(given).is_file() or bool(ENDING.search(given))
    return not isinstance(given, str | list | tuple | np.ndarray)
