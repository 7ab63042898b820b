"""`paths`, `chokepoints`, `distances`, `tradeoff` and `check`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit

from toolkit.cli.declaring import FAILED, StrictCommand, command
from toolkit.cli.load_options import LoadOptions, LoadOptionsWithStarts
from toolkit.cli.options import Distinct, NearPathOptions, Output, PairOptions, ProblemName, option
from toolkit.errors import InputError
from toolkit.questions.check import CheckReport
from toolkit.questions.chokepoints import ChokepointsReport, PairChokepointsReport
from toolkit.questions.paths import PathsReport
from toolkit.questions.tradeoff import TradeoffReport
from toolkit.questions.trips import require_pairs
from toolkit.reading.source import Source


@command()
def paths(
    problem: ProblemName,
    load_options: LoadOptions,
    out: Output,
    near_options: NearPathOptions,
    limit: Annotated[int | None, option(help="Only the first N.", metavar="N", min=0)] = None,
    nth: Annotated[int | None, option(help="Only path number N, from 1.", metavar="N")] = None,
    sample: Annotated[
        int | None, option(help="N different paths, drawn uniformly.", metavar="N")
    ] = None,
    seed: Annotated[int | None, option(help="Makes --sample repeatable.", metavar="S")] = None,
    everything: Annotated[bool, option("--all", help="All of them, however many.")] = False,
    steps: Annotated[bool, option("--steps", help="One row for each move.")] = False,
    distinct: Distinct = False,
) -> int:
    """All shortest paths in a fixed order, or those nearly as short, or the best K."""
    if everything and any(choice is not None for choice in (limit, nth, sample)):
        raise InputError("--all goes with none of --limit, --nth and --sample. Give one.")
    report = PathsReport.of(
        load_options.load(problem),
        within=near_options.within,
        best=near_options.best,
        limit=limit,
        nth=nth,
        sample=sample,
        seed=seed,
        steps=steps,
        distinct=distinct,
        is_all=everything,
    )
    if out.exports and not report.is_explicit:
        report.selection.require_listable("Give --limit N, --sample N or --all.")
    return out.report(report)


@command()
def chokepoints(
    problem: ProblemName,
    load_options: LoadOptions,
    out: Output,
    near_options: NearPathOptions,
    pair_options: PairOptions,
    all_pairs: Annotated[bool, option("--all-pairs", help="Betweenness: over all pairs.")] = False,
) -> int:
    """How many shortest paths cross each place, and which places they all cross."""
    require_pairs(pair_options.pairs, volume=pair_options.volume)
    if sum((near_options.is_given, pair_options.pairs is not None, all_pairs)) > 1:
        raise InputError(
            "--within, --best, --pairs and --all-pairs each choose the paths. Give one."
        )
    if pair_options.pairs is not None or all_pairs:
        return out.report(
            PairChokepointsReport.of(
                problem, load_options.options, pair_options.pairs, pair_options.volume
            )
        )
    return out.report(
        ChokepointsReport.of(load_options.load(problem), near_options.within, near_options.best)
    )


@command()
def distances(
    problem: ProblemName,
    load_options: LoadOptionsWithStarts,
    out: Output,
    within: Annotated[
        str | None, option(help="Only the places that are at most N away.", metavar="N")
    ] = None,
    matrix: Annotated[
        bool, option("--matrix", help="A length for each --from and each --to; by default, all.")
    ] = False,
) -> int:
    """How far every place is from the nearest --from, and by how many shortest paths."""
    from toolkit.questions.distances import DistanceMatrixReport, DistancesReport

    options = load_options.options
    if not matrix:
        return out.report(DistancesReport.of(problem, options, load_options.starts, within))
    if within is not None:
        raise InputError("a matrix has every length. Leave out --within.")
    without_ends = replace(options, start=None, goals=())
    return out.report(
        DistanceMatrixReport.of(problem, without_ends, load_options.starts, options.goals)
    )


@command()
def tradeoff(problem: ProblemName, load_options: LoadOptions, out: Output) -> int:
    """The shortest length, path count and first path at each budget, up to -k if given."""
    return out.report(TradeoffReport.of(load_options.load(problem), load_options.options.budget))


class CheckCommand(StrictCommand):
    """Exits with 2 if `--help` comes with other arguments, since a grader would take 0 for an
    accepted answer."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except Exit as help_exit:
            raise (help_exit if args == ["--help"] else Exit(FAILED)) from None


# A garbled answer may begin with a dash, and is still an answer.
@command(cls=CheckCommand, context_settings={"ignore_unknown_options": True})
def check(
    problem: ProblemName,
    load_options: LoadOptions,
    out: Output,
    moves: Annotated[
        str | None, Argument(metavar="MOVES", help="The moves, or none for no solution.")
    ] = None,
    moves_file: Annotated[
        str | None, option(help="Read the moves from a file.", metavar="FILE")
    ] = None,
    within: Annotated[
        str | None, option(help="Accept an answer that is at most N longer.", metavar="N")
    ] = None,
    hint: Annotated[
        bool, option("--hint", help="Also what remains, and the best moves, from where they end.")
    ] = False,
) -> int:
    """Judge an answer, or give a hint after its first moves. Status 0 means accepted."""
    has_answer = moves is not None or moves_file is not None
    # With --rules, PROBLEM may be left out. A lone argument that is no file is then the answer.
    if load_options.options.has_rules and not has_answer and not Path(problem or "").is_file():
        problem, moves = None, problem
    if hint and moves is None and moves_file is None:
        moves = ""  # a hint from the start
    # Exactly one of the two must give the answer, and standard input can be read only once.
    if (moves is None) == (moves_file is None) or problem == moves_file == "-":
        raise InputError("give the answer once: as MOVES, or with --moves-file.")
    loaded = load_options.load(problem)
    answer = _read_answer(moves_file) if moves_file else moves or ""
    return out.report(CheckReport.of(loaded, answer, within, hint))


def _read_answer(file: str) -> str:
    """Return the text of an answer's file. An empty or binary file is a wrong answer, not a broken
    problem."""
    source = Source.read(file)
    try:
        return source.text
    except InputError:
        # Bytes that are not text become one character that is no move.
        return "\N{REPLACEMENT CHARACTER}" if source.data.strip() else ""
