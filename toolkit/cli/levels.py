"""`stuck`, `mechanics` and `hints`."""

from toolkit.batch.running import Batch
from toolkit.cli import many
from toolkit.cli.declaring import command
from toolkit.cli.load_options import Reading
from toolkit.cli.options import Output, ProblemName, ProblemNames
from toolkit.questions.hints import Hints
from toolkit.questions.mechanics import Mechanics
from toolkit.questions.stuck import Traps


@command()
def stuck(
    reading: Reading,
    workforce: many.Workforce,
    out: Output,
    problems: ProblemNames = None,
    manifest: many.Manifest = None,
) -> int:
    """Can the player lose for good, and by which moves? Status 1 if so."""
    return many.survey(Traps, Batch.of(problems or [], reading.options, manifest), workforce, out)


@command()
def mechanics(
    reading: Reading,
    workforce: many.Workforce,
    out: Output,
    problems: ProblemNames = None,
    manifest: many.Manifest = None,
) -> int:
    """Which doors, crates or other mechanics a solution needs, and which it can skip."""
    batch = Batch.of(problems or [], reading.options, manifest)
    return many.survey(Mechanics, batch, workforce, out)


@command()
def hints(problem: ProblemName, reading: Reading, out: Output) -> int:
    """For every state that play reaches: what remains, and the best moves from there."""
    return out.report(Hints.of(reading.load(problem)))
