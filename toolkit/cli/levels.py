"""`stuck`, `mechanics` and `hints`."""

from toolkit.batch.running import Batch
from toolkit.cli import batches
from toolkit.cli.declaring import command
from toolkit.cli.load_options import LoadOptions
from toolkit.cli.options import Output, ProblemName, ProblemNames
from toolkit.questions.hints import HintsReport
from toolkit.questions.mechanics import MechanicsReport
from toolkit.questions.stuck import StuckReport


@command()
def stuck(
    load_options: LoadOptions,
    worker_options: batches.WorkerOptions,
    out: Output,
    problems: ProblemNames = None,
    manifest: batches.Manifest = None,
) -> int:
    """Can the player lose for good, and by which moves? Status 1 if so."""
    return batches.run_batch(
        StuckReport, Batch.of(problems or [], load_options.options, manifest), worker_options, out
    )


@command()
def mechanics(
    load_options: LoadOptions,
    worker_options: batches.WorkerOptions,
    out: Output,
    problems: ProblemNames = None,
    manifest: batches.Manifest = None,
) -> int:
    """Which doors, crates or other mechanics a solution needs, and which it can skip."""
    batch = Batch.of(problems or [], load_options.options, manifest)
    return batches.run_batch(MechanicsReport, batch, worker_options, out)


@command()
def hints(problem: ProblemName, load_options: LoadOptions, out: Output) -> int:
    """For every state that play reaches: what remains, and the best moves from there."""
    return out.report(HintsReport.of(load_options.load(problem)))
