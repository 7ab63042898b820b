"""The options that a user gives beside a problem."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from toolkit.errors import InputError, suggest
from toolkit.model import Cost
from toolkit.reading.kinds import all_options
from toolkit.reading.option_types import IfApplicable, Weight
from toolkit.reading.recognising import NEEDS_LINKS

OWN = ""  # as a weight: the problem's own. None counts moves, as it does in networkx
OF_LOAD = ("kind", "encoding", "rules", "rules_command", "max_states", "spend", "budget", "goal")
VIA_AND_AVOID = ("via", "avoid", "avoid_links")
NETWORKX_ENDS = {"source": "start", "target": "goal"}


@dataclass(frozen=True)
class Options:
    """What a question may change of a problem that is loaded, and apart from that its `reading`.

    `reading` has whatever decides what the input means: `kind`, `encoding`, `rules`, and the
    options of the kinds, such as `legend`. To change one of those, the input is read again.
    """

    start: object = None
    goals: tuple[object, ...] = ()
    spend: str | None = None
    budget: Cost | str | None = None
    via: tuple[object, ...] = ()
    avoid: tuple[object, ...] = ()
    avoid_links: tuple[object, ...] = ()
    max_states: int | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        keywords: Mapping[str, Any],
        start: object = None,
        goal: object = None,
        weight: Weight = OWN,
    ) -> "Options":
        """Check the keyword arguments of `load`. One that is None counts as not given."""
        given = {"start": start, "goal": goal, **keywords}
        if weight != OWN:
            given["weight"] = weight
        if given.get("weight", OWN) is None:
            given["weight"] = "none"
        given = {name: value for name, value in given.items() if value is not None}
        given = _with_command_as_rules(_under_usual_names(given))
        return cls(
            start=given.pop("start", None),
            goals=_take_goals(given),
            spend=given.pop("spend", None),
            budget=given.pop("budget", None),
            via=listed_places(given.pop("via", ()), "via", may_be_empty=True),
            avoid=listed_places(given.pop("avoid", ()), "avoid", may_be_empty=True),
            avoid_links=listed_places(
                given.pop("avoid_links", ()), "avoid_links", may_be_empty=True
            ),
            max_states=given.pop("max_states", None),
            reading=given,
        )

    def keywords(self) -> dict[str, Any]:
        """Return those that are given, as `load` and the kinds' readers take them."""
        own = {
            "start": self.start,
            "goals": list(self.goals) or None,
            "spend": self.spend,
            "budget": self.budget,
            "max_states": self.max_states,
            **self.via_and_avoid,
        }
        return {**{name: value for name, value in own.items() if value is not None}, **self.reading}

    def __bool__(self) -> bool:
        return bool(self.keywords())

    def __or__(self, later: "Options") -> "Options":
        """The later options win, but closures add up."""
        closures = {
            name: (*getattr(self, name), *getattr(later, name)) for name in ("avoid", "avoid_links")
        }
        return Options.of(self.keywords() | later.keywords() | closures)

    @property
    def has_ends(self) -> bool:
        return self.start is not None or bool(self.goals)

    @property
    def via_and_avoid(self) -> dict[str, tuple[object, ...]]:
        """Those of the stops and the closures that are given."""
        return {name: places for name in VIA_AND_AVOID if (places := getattr(self, name))}

    @property
    def encoding(self) -> str | None:
        return self.reading.get("encoding")

    @property
    def has_rules(self) -> bool:
        return "rules" in self.reading

    def without_via_and_avoid(self) -> "Options":
        return replace(self, via=(), avoid=(), avoid_links=())

    def without_ends(self) -> "Options":
        """Return these options for a question that brings its own origins and destinations."""
        return replace(self, reading={"needs_ends": IfApplicable(0), **self.reading})

    def for_a_network(self) -> "Options":
        """Return these options for a question about links, which settles what kind a table is."""
        return replace(self, reading={NEEDS_LINKS: IfApplicable(1), **self.reading})


def _under_usual_names(given: dict[str, Any]) -> dict[str, Any]:
    """Replace each option's other name by its usual one, and refuse a name that is neither."""
    declared = all_options()
    aliases = {each.option.alias: name for name, each in declared.items() if each.option.alias}
    aliases |= NETWORKX_ENDS
    known = [*declared, *aliases, *OF_LOAD, *VIA_AND_AVOID]
    for name in given:
        if name not in known and name != NEEDS_LINKS:
            remedy = suggest(name, known) or " `help(toolkit.load)` lists those that there are."
            raise InputError(f"there is no option {name!r}.{remedy}")
        if aliases.get(name) in given:
            raise InputError(f"{name} is another name for {aliases[name]}. Give one.")
    return {aliases.get(name, name): value for name, value in given.items()}


def _with_command_as_rules(given: dict[str, Any]) -> dict[str, Any]:
    """A command is one more form of `rules`, so all that holds for those holds for it."""
    if "rules_command" in given:
        from toolkit.reading.own.rules_command import RulesCommand

        if "rules" in given:
            raise InputError("`rules=` and `rules_command=` each give the rules. Give one.")
        given["rules"] = RulesCommand.of(given.pop("rules_command"))
    return given


def _take_goals(given: dict[str, Any]) -> tuple[object, ...]:
    """Remove `goal` or `goals` from some options, and return the goals."""
    if "goals" not in given:
        return (given.pop("goal"),) if "goal" in given else ()
    if "goal" in given:
        raise InputError("give either `goal=` or `goals=`.")
    return listed_places(given.pop("goals"), "goals")


def listed_places(given: object, option: str, may_be_empty: bool = False) -> tuple[object, ...]:
    """Return the items of an option that takes a list. None is no list at all."""
    if given is None:
        return ()
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        one = f", or one `{option.removesuffix('s')}=`" if option in ("starts", "goals") else ""
        raise InputError(f"{option} is {given!r}. Give a list{one}.")
    places = tuple(given)
    if not places and not may_be_empty:
        raise InputError(f"{option} is empty. Give at least one.")
    return places
