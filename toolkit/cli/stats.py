"""`graph-stats`, `compare` and `growth`."""

from typing import Annotated

from toolkit.batch.running import Batch
from toolkit.cli import batches
from toolkit.cli.declaring import command
from toolkit.cli.load_options import LoadOptions
from toolkit.cli.options import Output, ProblemName, ProblemNames, option
from toolkit.questions.compare import CAP, CompareReport
from toolkit.questions.graph_stats import GraphStatsReport
from toolkit.questions.growth import GrowthReport


@command()
def graph_stats(
    load_options: LoadOptions,
    worker_options: batches.WorkerOptions,
    out: Output,
    problems: ProblemNames = None,
) -> int:
    """States, edges, distances, the shortest length, the exact path count, and timings."""
    return batches.run_batch(
        GraphStatsReport, Batch.of(problems or [], load_options.options), worker_options, out
    )


@command()
def compare(
    load_options: LoadOptions,
    out: Output,
    problems: ProblemNames = None,
    cap: Annotated[int, option(help="The most paths that networkx may list.", metavar="N")] = CAP,
) -> int:
    """Put the same question to toolkit and to networkx, and see that they agree."""
    jobs = Batch.of(problems or [], load_options.options).jobs
    return out.report(CompareReport.of((job.load() for job in jobs), cap))


@command()
def growth(problem: ProblemName, load_options: LoadOptions, out: Output) -> int:
    """How many states lie at each distance from the start, and the farthest ones."""
    return out.report(GrowthReport.of(problem, load_options.options))
