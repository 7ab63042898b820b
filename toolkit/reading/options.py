"""The options that a user gives beside a problem."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from toolkit.errors import InputError, suggest
from toolkit.model import Cost
from toolkit.reading.kinds import all_options
from toolkit.reading.option_types import IfApplicable, OptionValues, Weight
from toolkit.reading.recognising import NEEDS_LINKS

DEFAULT_WEIGHT = (
    ""  # the default weight: the problem's own costs. None counts moves, as in networkx
)
COMMON_OPTIONS = (
    "kind",
    "encoding",
    "rules",
    "rules_command",
    "max_states",
    "spend",
    "budget",
    "goal",
)
VIA_AND_AVOID = ("via", "avoid", "avoid_links")
NETWORKX_ENDS = {"source": "start", "target": "goal"}


@dataclass(frozen=True)
class Options:
    """The checked keyword arguments of `load` or of a question.

    The named fields can be changed on a problem that is already loaded. `reading` has the options
    that decide what the input means: `kind`, `encoding`, `rules`, and those of the kinds, such as
    `legend`. To change one of those, the input is read again.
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
        weight: Weight = DEFAULT_WEIGHT,
    ) -> "Options":
        """Check the keyword arguments of `load`. One that is None counts as not given."""
        values = {"start": start, "goal": goal, **keywords}
        if weight != DEFAULT_WEIGHT:
            values["weight"] = weight
        if values.get("weight", DEFAULT_WEIGHT) is None:
            values["weight"] = "none"
        values = {name: value for name, value in values.items() if value is not None}
        values = _resolve_aliases(values)
        if "rules_command" in values:  # from here on, it is one more form of `rules`
            from toolkit.reading.own.rules_command import RulesCommand

            if "rules" in values:
                raise InputError("`rules=` and `rules_command=` each give the rules. Give one.")
            values["rules"] = RulesCommand.of(values.pop("rules_command"))
        return cls(
            start=values.pop("start", None),
            goals=_pop_goals(values),
            spend=values.pop("spend", None),
            budget=values.pop("budget", None),
            via=checked_list(values.pop("via", ()), "via", may_be_empty=True),
            avoid=checked_list(values.pop("avoid", ()), "avoid", may_be_empty=True),
            avoid_links=checked_list(
                values.pop("avoid_links", ()), "avoid_links", may_be_empty=True
            ),
            max_states=values.pop("max_states", None),
            reading=values,
        )

    def keywords(self) -> OptionValues:
        """Return the options that were given, as keyword arguments for `load` or a kind's
        reader."""
        fields = {
            "start": self.start,
            "goals": list(self.goals) or None,
            "spend": self.spend,
            "budget": self.budget,
            "max_states": self.max_states,
            **self.via_and_avoid,
        }
        return {
            **{name: value for name, value in fields.items() if value is not None},
            **self.reading,
        }

    def __bool__(self) -> bool:
        return bool(self.keywords())

    def __or__(self, later: "Options") -> "Options":
        """Merge two sets of options. The later win, but `avoid` and `avoid_links` are joined."""
        closures = {
            name: (*getattr(self, name), *getattr(later, name)) for name in ("avoid", "avoid_links")
        }
        return Options.of(self.keywords() | later.keywords() | closures)

    @property
    def has_ends(self) -> bool:
        return self.start is not None or bool(self.goals)

    @property
    def via_and_avoid(self) -> dict[str, tuple[object, ...]]:
        """Those of `via`, `avoid` and `avoid_links` that are not empty."""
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
        """Return these options, changed so that the input need not mark a start and a goal. This
        is for a question that brings its own origins and destinations."""
        return replace(self, reading={"needs_ends": IfApplicable(0), **self.reading})

    def for_a_network(self) -> "Options":
        """Return these options, changed so that a table which could be a network or an org chart
        is read as a network. This is for a question about links, such as `traffic`."""
        return replace(self, reading={NEEDS_LINKS: IfApplicable(1), **self.reading})


def _resolve_aliases(options: OptionValues) -> OptionValues:
    """Replace each option's other name by its usual one, and refuse a name that is neither."""
    declared = all_options()
    aliases = {spec.option.alias: name for name, spec in declared.items() if spec.option.alias}
    aliases |= NETWORKX_ENDS
    known = [*declared, *aliases, *COMMON_OPTIONS, *VIA_AND_AVOID]
    for name in options:
        if name not in known and name != NEEDS_LINKS:
            remedy = suggest(name, known) or " `help(toolkit.load)` lists those that there are."
            raise InputError(f"there is no option {name!r}.{remedy}")
        if aliases.get(name) in options:
            raise InputError(f"{name} is another name for {aliases[name]}. Give one.")
    return {aliases.get(name, name): value for name, value in options.items()}


def _pop_goals(options: OptionValues) -> tuple[object, ...]:
    """Remove `goal` or `goals` from some options, and return the goals."""
    if "goals" not in options:
        return (options.pop("goal"),) if "goal" in options else ()
    if "goal" in options:
        raise InputError("give either `goal=` or `goals=`.")
    return checked_list(options.pop("goals"), "goals")


def checked_list(value: object, option: str, may_be_empty: bool = False) -> tuple[object, ...]:
    """Return the items of an option that must be a list, or an empty tuple for None."""
    if value is None:
        return ()
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        singular_hint = (
            f", or one `{option.removesuffix('s')}=`" if option in ("starts", "goals") else ""
        )
        raise InputError(f"{option} is {value!r}. Give a list{singular_hint}.")
    places = tuple(value)
    if not places and not may_be_empty:
        raise InputError(f"{option} is empty. Give at least one.")
    return places
