"""`solve`."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import Annotated

from toolkit.batch.running import Batch, is_one_file
from toolkit.cli import batches, scenarios
from toolkit.cli.declaring import command
from toolkit.cli.load_options import LoadOptions
from toolkit.cli.options import Distinct, Output, Pairs, ProblemNames, Within, option
from toolkit.errors import InputError
from toolkit.files import require_distinct
from toolkit.questions.solve import SolveReport, with_expectations
from toolkit.reading.batches.jobs import Expected


@command()
def solve(
    load_options: LoadOptions,
    worker_options: batches.WorkerOptions,
    out: Output,
    problems: ProblemNames = None,
    within: Within = None,
    distinct: Distinct = False,
    pairs: Pairs = None,
    expect_length: Annotated[
        str | None, option(help="Fail unless the length is N.", metavar="N")
    ] = None,
    expect_unique: Annotated[
        bool,
        option(
            "--expect-unique",
            help="Fail unless there is one shortest path or, with --distinct, one solution.",
        ),
    ] = False,
    steps: Annotated[
        bool, option("--steps", help="Show each state from the start to the goal.")
    ] = False,
    manifest: batches.Manifest = None,
) -> int:
    """The shortest length, the number of shortest paths, and the first of them."""
    names, options = problems or [], load_options.options
    length = None if expect_length is None else _parse_expected_length(expect_length)
    expected = Expected(length=length)
    if expect_unique:
        expected = (
            replace(expected, distinct_count=1) if distinct else replace(expected, unique=True)
        )
    require_distinct(out.files)
    # --pairs and a scenario file each bring their own questions, and refuse these options.
    has_other_options = (
        any((manifest, within, steps, distinct))
        or expected != Expected()
        or worker_options != batches.WorkerOptions()
    )
    if pairs is not None:
        if has_other_options or (names and not is_one_file(names)):
            raise InputError("--pairs takes one problem, and only the options for reading it.")
        from toolkit.questions.pairs import PairsReport

        return out.report(PairsReport.of(names[0] if names else None, options, pairs))
    if manifest is None and scenarios.is_scenario_file(names, options):
        return scenarios.solve(names[0], options, has_other_options, out)
    batch = with_expectations(Batch.of(names, options, manifest), expected, within, distinct)
    if not steps:
        return batches.run_batch(SolveReport, batch, worker_options, out)
    if not worker_options.runs_in_this_process(batch):
        raise InputError("--steps shows one problem, solved here. Give one, and no --cluster.")
    return out.report(replace(SolveReport.of_job(batch.jobs[0]), has_steps=True))


def _parse_expected_length(text: str) -> Decimal:
    """Return the value of --expect-length as an exact number. Infinity, NaN and extreme
    exponents, as in 1e1000, are refused."""
    with suppress(InvalidOperation):
        if (number := Decimal(text)).is_finite() and abs(number.adjusted()) < 1000:
            return number
    raise InputError(f"--expect-length is {text!r}. Give a number, such as 20 or 3.5.")
