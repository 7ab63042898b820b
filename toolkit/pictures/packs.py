"""A folder, a manifest or a file of several levels, as one page for a play-tester."""

from os import PathLike, fspath
from pathlib import Path

from toolkit.analysis.without_counting import known_paths
from toolkit.batch.running import Batch
from toolkit.errors import InputError, TooLargeError
from toolkit.files import FileName, atomic_write, require_writable
from toolkit.model.looks import Board, Spot
from toolkit.notes import note
from toolkit.pictures.page import naming_level, render_pack
from toolkit.pictures.subject import DrawOptions, Subject
from toolkit.questions.arguments import problem_of
from toolkit.reading.batches.folders import is_manifest
from toolkit.reading.batches.jobs import Job
from toolkit.reading.options import Options


def levels_of(given: object, load_options: Options) -> list[Job] | None:
    """Return the levels of a pack, and None for anything else."""
    if not isinstance(given, str | PathLike) or "\n" in str(given):
        return None
    name = fspath(given)
    if not (Path(name).is_dir() or Path(name).is_file()):
        return None
    if is_manifest(Path(name)):
        return Batch.of([], load_options, manifest=name).jobs
    batch = Batch.of([name], load_options)
    return None if batch.is_single else batch.jobs


def draw_pack(name: str, jobs: list[Job], file: FileName, draw_options: DrawOptions) -> None:
    """Write the page on which a tester plays some levels in turn."""
    if draw_options != DrawOptions(title=draw_options.title):
        raise InputError(f"{name}: a pack's page is only its game. Give no option but `title=`.")
    require_writable(file)
    subjects = [subject for subject in map(_subject_of, jobs) if subject]
    if not subjects:
        raise TooLargeError(f"{name}: every level has too many states. Raise `max_states=`.")
    page = render_pack(draw_options.title or Path(name).resolve().name, subjects)
    with atomic_write(file) as draft:
        draft.write_text(page, encoding="utf-8")


def _subject_of(job: Job) -> Subject | None:
    """Return a level as it is to be drawn, or None if it is too large to solve."""
    picks = [f"{name} {value}" for name, value in job.pick.items() if value is not None]
    title = ", ".join([Path(job.name).name, *picks])
    with naming_level(title):
        problem = problem_of(job.load(), Options())  # which then remembers its answers
        try:
            known_paths(problem)
        except TooLargeError as error:
            note(f"{title} is left out, since {error}")
            return None
        has_picture = isinstance(problem.look(problem.start), Board | Spot)
    subject = Subject(problem, DrawOptions(title=title, view="start" if has_picture else None))
    if subject.is_network or subject.team:
        raise InputError(f"{job.name}: a network is no game. Take it out of the pack.")
    return subject
