"""From the places that the user names as stops or as closed, to a variant of a problem."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from toolkit.errors import InputError
from toolkit.model.abilities import Mapped
from toolkit.model.problem import Problem
from toolkit.model.stops import Stop, Via, via
from toolkit.model.variants import Avoiding, place_called


def with_detours(
    problem: Problem, stops: Sequence[object], closed: Sequence[object], links: Sequence[object]
) -> Problem:
    """Return a problem whose paths pass some places in order, and avoid others, and some links."""
    earlier: Sequence[Stop] = ()
    if isinstance(problem, Via):
        earlier = problem.stops
        problem = problem.original
    all_stops = [_stop(problem, name) for name in stops] or earlier
    if closed or links:
        problem = _without(problem, closed, links)
    return via(problem, all_stops) if all_stops else problem


def _without(problem: Problem, closed: Sequence[object], links: Sequence[object]) -> Problem:
    other: Problem
    if isinstance(problem, Mapped):
        places = [_found(problem, name, "avoid") for name in closed]
        pairs = [_link(problem, link) for link in links]
        other = problem.without(places, pairs)
        names = [*map(problem.place_text, places)]
        link_names = [" > ".join(map(problem.place_text, pair)) for pair in pairs]
    elif links:
        raise InputError(
            f"{problem.name}: `avoid_links=` needs a map or a network. Close a place with `avoid=`."
        )
    else:
        other = Avoiding(problem, {place_called(problem, name, "avoid") for name in closed})
        names, link_names = [*map(str, closed)], []
    facts = dict(problem.read_as)
    for key, added in (("avoid", names), ("avoid_links", link_names)):
        if added:
            facts[key] = "; ".join([*filter(None, [str(facts.get(key, ""))]), *added])
    other.read_as = facts
    return other


def _stop(problem: Problem, name: object) -> Stop:
    if not isinstance(problem, Mapped):
        return Stop(place_called(problem, name, "via"), str(name))
    number = _found(problem, name, "via")
    place: Hashable = problem.place(problem.map_graph.state(problem.first_vertex(number)))
    return Stop(place, problem.place_text(number), number)


def _found(problem: Mapped, name: object, option: str) -> int:
    try:
        return problem.find_place(name)
    except InputError as error:
        raise InputError(f"{problem.name}: `{option}=` {error}") from None


def _link(problem: Mapped, link: object) -> tuple[int, int]:
    """Find the two ends of a pair, or of text such as `A > B`. A name may itself have a `>`."""
    pairs: list[Sequence[object]] = [link] if isinstance(link, tuple | list) else []
    if isinstance(link, str):
        marks = [at for at, mark in enumerate(link) if mark == ">"]
        pairs = [(link[:at].strip(), link[at + 1 :].strip()) for at in marks]
    if not pairs or len(pairs[0]) != 2:
        raise InputError(f"`avoid_links=` has {link!r}. Give two places, as in 'A > B'.")
    for one, other in pairs[1:]:
        with suppress(InputError):
            return problem.find_place(one, hint=False), problem.find_place(other, hint=False)
    one, other = pairs[0]
    return _found(problem, one, "avoid_links"), _found(problem, other, "avoid_links")
