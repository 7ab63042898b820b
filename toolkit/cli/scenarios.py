"""`solve` on a MovingAI scenario file, which brings its own questions."""

from toolkit.batch.running import is_one_file
from toolkit.cli import batches
from toolkit.cli.options import Output
from toolkit.errors import InputError
from toolkit.model import MAX_STATES
from toolkit.questions.solve import SolveReport
from toolkit.reading.options import Options
from toolkit.reading.source import Source, suffix_of


def is_scenario_file(names: list[str], options: Options) -> bool:
    return is_one_file(names) and suffix_of(names[0]) == ".scen" and not options.has_rules


def solve(file: str, options: Options, has_other_options: bool, out: Output) -> int:
    """Solve and print every scenario of the file, and return the exit status. The file names its
    own maps, starts and goals, so only `encoding` and `max_states` may be given."""
    from toolkit.contests.movingai import solve_scenarios

    if has_other_options or options.keywords().keys() - {"encoding", "max_states"}:
        raise InputError(f"{file}: this file brings its own questions. Drop the options.")
    source = Source.read(file, options.encoding)
    return batches.BatchOutput(SolveReport, out).emit(
        solve_scenarios(source, options.max_states or MAX_STATES)
    )
