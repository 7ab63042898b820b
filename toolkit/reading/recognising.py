"""Which kind of problem an input holds."""

import re
from collections.abc import Sequence

from toolkit.errors import AmbiguousInputError, InputError
from toolkit.reading.kind import Confidence, Kind
from toolkit.reading.kinds import KINDS, kind_named, kind_names
from toolkit.reading.option_types import OptionValues
from toolkit.reading.source import Source, name_of
from toolkit.reading.toml_file import TomlFile, is_toml

NEEDS_LINKS = "needs_links"  # an internal option, which is set when the question is about links


def recognise(source: object, options: OptionValues) -> Kind:
    """Return an input's kind: by the option `kind`, by what the file declares, by an option that
    only some kinds have, or else by its content."""
    if "kind" in options:
        return kind_named(options["kind"])
    if isinstance(source, Source) and (declared := _declared_kind(source)):
        return declared
    if implied := _kinds_implied_by(options):
        fitting = _best_fitting(source, options, implied) if len(implied) > 1 else []
        return (fitting or implied)[0]
    option_names = options.keys() - {"goals", NEEDS_LINKS}
    with_options = [kind for kind in KINDS if option_names <= kind.options.keys()]
    # The others are tried too, so that the message can name the option that does not apply.
    others = [kind for kind in KINDS if kind not in with_options]
    fitting = _best_fitting(source, options, with_options) or _best_fitting(source, options, others)
    if NEEDS_LINKS in options:
        fitting = [kind for kind in fitting if kind.has_links] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting or isinstance(source, Source):
        raise _ambiguous_kind_error(source, fitting)
    raise InputError(f"cannot load a {name_of(source)}. Give a file, rows, a graph or a DataFrame.")


def _declared_kind(file: Source) -> Kind | None:
    """Return the kind that a TOML file names, or that a file's ending stands for."""
    if is_toml(file):
        spec = TomlFile(file)
        if spec.get("kind", str).lower() == "tour":
            raise file.error("a tour is not a shortest-path problem. Use `plan_tour`.")
        return kind_named(spec.choice("kind", kind_names()))
    for kind in KINDS:
        if file.suffix in kind.endings:
            return kind
    if file.is_text and _is_puzzlescript(file):
        raise _ambiguous_kind_error(file, [])
    return None


def _is_puzzlescript(source: Source) -> bool:
    """Return whether a text is a PuzzleScript game, whose levels only look like a kind's own."""
    sections = re.findall("(?im)^ *(objects|legend|rules) *$", source.text[:500_000])
    return len({name.lower() for name in sections}) == 3


def _kinds_implied_by(options: OptionValues) -> list[Kind]:
    """Return the kinds that some options point to, as `id_column` does to an org chart."""
    implied = [
        kind
        for kind in KINDS
        if any(kind.options[name].option.implies_kind for name in options.keys() & kind.options)
    ]
    if "spend" in options:  # which a level's mechanics can use too
        implied += [kind for kind in KINDS if not kind.reads_tables and kind not in implied]
    return implied


def _best_fitting(source: object, options: OptionValues, kinds: Sequence[Kind]) -> list[Kind]:
    """Return those of these kinds that the input fits best. Almost any text is a table, and pandas
    is slow to import, so the kinds that read tables are asked only if no other fits."""
    for reads_tables in (False, True):
        confidences = {}
        errors = []
        for kind in kinds:
            recogniser = (
                kind.recognise_file if isinstance(source, Source) else kind.recognise_object
            )
            if recogniser and kind.reads_tables == reads_tables:
                try:
                    confidences[kind] = recogniser(source, options)  # type: ignore[arg-type]
                except InputError as error:  # another kind may make sense of the file
                    errors.append(error)
        best = max(confidences.values(), default=Confidence.NONE)
        if best == Confidence.DOUBTFUL:
            raise _ambiguous_kind_error(source, [])
        if best:
            return [kind for kind, confidence in confidences.items() if confidence == best]
        if errors:
            raise errors[0]
    return []


def _ambiguous_kind_error(source: object, fitting: list[Kind]) -> AmbiguousInputError:
    """Return the error that asks the user for `kind=`. It offers the `fitting` kinds, which fit
    the input equally well. If there are none, it offers each kind whose pattern is found in the
    text."""
    text = source.text[:20_000] if isinstance(source, Source) and source.is_text else ""
    choices = []
    for kind in fitting or KINDS:
        if kind.suggestion is None:
            choices += [f"for {kind.name}, `kind={kind.name!r}`"] if fitting else []
        elif fitting or (re.search(kind.suggestion.pattern, text) if text else kind.reads_tables):
            name, _, further_options = kind.suggestion
            choices.append(f"for {name}, `kind={kind.name!r}`{further_options}")
    opening = ""
    if text:
        choices.append("for a game with rules of its own, `rules=` and a Python file")
        lines = [line.strip().replace("`", "'") for line in text.split("\n") if line.strip()]
        opening = f" It begins {', '.join(repr(line[:40]) for line in lines[:3])}."
    return AmbiguousInputError(
        f"{name_of(source)}: it is not clear which kind of problem this holds.{opening} "
        f"Say which: {'; '.join(choices)}."
    )
