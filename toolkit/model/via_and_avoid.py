"""Applies the options `via`, `avoid` and `avoid_links` to a problem."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from toolkit.errors import InputError
from toolkit.model.capabilities import MapProblem
from toolkit.model.origin import Choices
from toolkit.model.problem import Problem
from toolkit.model.stops import Place, Via, via
from toolkit.model.variants import WithoutPlaces, find_reachable_place


def with_via_and_avoid(
    problem: Problem, stops: Sequence[object], closed: Sequence[object], links: Sequence[object]
) -> Problem:
    """Return a problem whose paths pass `stops` in order, and use no `closed` place and none of
    `links`. All are as the user names them. New stops replace any that the problem had."""
    if not (stops or closed or links):
        return problem
    earlier: Sequence[Place] = ()
    origin = problem.origin
    text = origin.level_text
    if isinstance(problem, Via):
        earlier = problem.stops
        problem = problem.original
    all_stops = [_find_place(problem, name, "via") for name in stops] or earlier
    places = [_find_place(problem, name, "avoid") for name in closed]
    other = _with_closures(problem, places, links) if places or links else problem
    other = via(other, all_stops) if all_stops else other
    other.origin = origin._replace(choices=other.origin.choices, level_text=None)
    # Pass these options on to edited copies of the level. That works only where places are not
    # whole states, since an edit keeps the places but changes the states.
    if text and (
        isinstance(problem, MapProblem) or problem.place(problem.start) is not problem.start
    ):
        avoid = [*text.options.get("avoid", ()), *places]
        changes = {"via": all_stops, "avoid": avoid, "avoid_links": links}
        options = {**text.options, **{name: value for name, value in changes.items() if value}}
        other.set_level_text(replace(text, options=options))
    return other


def _with_closures(problem: Problem, places: Sequence[Place], links: Sequence[object]) -> Problem:
    """Return the problem with some places and links closed, and record them in its origin."""
    other: Problem
    link_names = []
    if isinstance(problem, MapProblem):
        pairs = [_link_ends(problem, link) for link in links]
        other = problem.without([place.number for place in places], pairs)
        link_names = [" > ".join(map(problem.place_text, pair)) for pair in pairs]
    elif links:
        raise InputError(
            f"{problem.name}: `avoid_links=` needs a map or a network. Close a place with `avoid=`."
        )
    else:
        closed = {place.value for place in places}
        if problem.place(problem.start) in closed:
            raise InputError(
                f"{problem.name}: the start cannot be closed. Leave it out of `avoid=`."
            )
        other = WithoutPlaces(problem, closed)
    earlier = problem.origin.choices.facts
    for key, names in (("avoid", [place.name for place in places]), ("avoid_links", link_names)):
        if names:
            all_names = [earlier[key], *names] if key in earlier else names
            other.record(Choices({key: "; ".join(all_names)}))
    return other


def _find_place(problem: Problem, name: object, option: str) -> Place:
    """Return the `Place` that the user names in `option`: on a map by looking it up, and
    otherwise by searching the states."""
    if isinstance(name, Place):
        return name
    if not isinstance(problem, MapProblem):
        return Place(find_reachable_place(problem, name, option), str(name))
    number = _place_number(problem, name, option)
    state = problem.map_graph.state(problem.first_vertex(number))
    return Place(problem.place(state), problem.place_text(number), number)


def _place_number(problem: MapProblem, name: object, option: str) -> int:
    """Return the number of a named place. An error says which option had the name."""
    try:
        return problem.find_place(name)
    except InputError as error:
        raise InputError(f"{problem.name}: `{option}=` {error}") from None


def _link_ends(problem: MapProblem, link: object) -> tuple[int, int]:
    """Return the numbers of the two places of a link, given as a pair or as text like `A > B`.

    A name may itself have a `>`, so the text is split at each in turn, the first one last.
    """
    pairs: list[Sequence[object]] = [link] if isinstance(link, tuple | list) else []
    if isinstance(link, str):
        arrows = [at for at, mark in enumerate(link) if mark == ">"]
        pairs = [(link[:at].strip(), link[at + 1 :].strip()) for at in arrows]
    if not pairs or len(pairs[0]) != 2:
        raise InputError(f"`avoid_links=` has {link!r}. Give two places, as in 'A > B'.")
    for one, other in pairs[1:]:
        with suppress(InputError):
            return problem.find_place(one, hint=False), problem.find_place(other, hint=False)
    one, other = pairs[0]
    return _place_number(problem, one, "avoid_links"), _place_number(problem, other, "avoid_links")
