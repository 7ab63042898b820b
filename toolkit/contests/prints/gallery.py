"""A gallery of known fingerprints: identifies a probe print, and measures its own accuracy."""

import re
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.contests.extras import require_images
from toolkit.errors import InputError, TooLargeError
from toolkit.files import FileName
from toolkit.model import Array, Facts
from toolkit.reading.images import pictures_in
from toolkit.results.columns import Share
from toolkit.results.table import Table

if TYPE_CHECKING:
    import pandas as pd

    from toolkit.contests.prints.matching import Match
    from toolkit.contests.prints.scans import Scan

THRESHOLD = 0.5
MAX_PRINTS, MAX_EVALUATED = 5000, 600
# A person and a number, such as `ada_2` or `Ada Stone (2)`.
NUMBERED = re.compile(r"(.+?)[-_ ]+\(?([0-9]+)\)?")


class Verdict(NamedTuple):
    """The identification of one probe: its result row, the index of the gallery's closest print,
    and the match with that print."""

    row: Facts
    closest: int
    match: "Match"


class Gallery:
    """Known people's fingerprints, among which to `identify` a print. This is no security product.

    It is read once, and nothing derived from it is stored. It needs the extra `images`.

    Parameters
    ----------
    folder : str or path
        It has a subfolder of prints for each person, or files named `PERSON_N.png`.

    Examples
    --------
    >>> import runpy
    >>> _ = runpy.run_path("examples/prints.py", run_name="__main__")
    >>> toolkit.Gallery("gallery").identify("known.png")["person"].item()
    'index'
    """

    def __init__(self, folder: FileName) -> None:
        require_images()
        self.name = str(folder)
        owners = _people_by_file(Path(folder))
        self.files, self.people = list(owners), list(owners.values())

    @cached_property
    def scans(self) -> "list[Scan]":
        """The prints, which are read when they are first needed."""
        from toolkit.contests.prints.scans import Scan

        scans: list[Scan] = []
        for file in self.files:
            progress.report("Reading prints", len(scans), len(self.files))
            scans.append(Scan(file, self._median_period))
        return scans

    @cached_property
    def _median_period(self) -> float:
        """The usual number of pixels from ridge to ridge, over an even sample of the prints."""
        from toolkit.contests.prints.ridges import ridge_period
        from toolkit.contests.prints.scans import read_grey

        sample = self.files[:: max(1, len(self.files) // 100)]
        return float(np.median([ridge_period(read_grey(file)) for file in sample]))

    def identify(
        self, prints: FileName | Iterable[FileName], threshold: float = THRESHOLD
    ) -> "pd.DataFrame":
        """Return a row for each `print`: the `person`, if the `score` reaches the threshold, and
        the `runner_up`."""
        files = [prints] if isinstance(prints, str | PathLike) else prints
        return Table.of([self.verdict(file, threshold).row for file in files]).frame()

    def evaluate(self) -> "pd.DataFrame":
        """Return one row: `prints`, `leave_one_out`, `one_enrolled` and `equal_error_rate`."""
        return Table.of([self.figures()]).frame()

    def verdict(self, file: FileName, threshold: float) -> Verdict:
        """Match one print against all the gallery's, and name the best match's person if its
        score reaches the threshold. The runner-up is the best of those who were not named."""
        from toolkit.contests.prints.scans import Scan

        if not 0 <= threshold <= 1:
            raise InputError(f"`threshold=` is {threshold}. Give a score from 0 to 1.")
        probe = Scan(file, self._median_period)
        matches = [probe.match(known) for known in self.scans]
        if max(match.score for match in matches) < max(threshold, THRESHOLD):
            matches = [*map(probe.retry_rescaled, self.scans, matches)]
        ranked = sorted(range(len(matches)), key=lambda index: -matches[index].score)
        best = matches[ranked[0]]
        person = self.people[ranked[0]] if best.score >= threshold and best.score > 0 else None
        runner_up = next((index for index in ranked if self.people[index] != person), None)
        row = {
            "print": str(file),
            "person": person,
            "score": round(best.score, 3),
            "runner_up": None if runner_up is None else self.people[runner_up],
            "runner_up_score": None if runner_up is None else round(matches[runner_up].score, 3),
        }
        return Verdict(row, ranked[0], best)

    def scores(self) -> Array:
        """Return the symmetric matrix of all pairs' scores, with -1 on its diagonal."""
        size = len(self.files)
        if size > MAX_EVALUATED:
            raise TooLargeError(
                f"{self.name}: at most {MAX_EVALUATED} prints are compared each with each. Give "
                "fewer."
            )
        scores = np.full((size, size), -1.0)
        for index, scan in enumerate(self.scans):
            progress.report("Comparing prints", index * (index - 1) // 2, size * (size - 1) // 2)
            scores[index, :index] = scores[:index, index] = [
                scan.retry_rescaled(known, scan.match(known)).score for known in self.scans[:index]
            ]
            scan.clear_rescaled()
        return scores

    def figures(self) -> Facts:
        """Measure how accurately the gallery's own prints are identified from each other."""
        if not 1 < len(set(self.people)) < len(self.people):
            raise InputError(
                f"{self.name}: to evaluate takes two people, and two prints of one. Add prints."
            )
        return evaluation_metrics(self.scores(), np.array(self.people))


def evaluation_metrics(scores: Array, people: Array) -> Facts:
    """Measure accuracy, where `scores[i, j]` compares prints i and j, and `people[i]` owns print
    i.

    `leave_one_out` counts the prints whose best match among all others is their own person's.
    `one_enrolled` is the share for which that holds when only one print of each person is known.
    A tie with another person counts as wrong.
    """
    same_person = people[:, None] == people

    def is_identified(enrolled: Array) -> Array:
        """For each print, say whether its best match in the mask `enrolled` is its own person's."""
        best_genuine, best_impostor = (
            np.where(mask & enrolled, scores, -1).max(axis=1)
            for mask in (same_person, ~same_person)
        )
        return best_genuine > best_impostor

    # Each print's number among its person's. Round n enrols only the nth print of each person.
    print_numbers = np.tril(same_person, -1).sum(axis=1)
    rounds: list[Array] = []
    for number in range(print_numbers.max() + 1):
        enrolled = print_numbers == number
        rounds.append(is_identified(enrolled)[~enrolled & (same_person & enrolled).any(axis=1)])
    return {
        "prints": len(people),
        "people": len(set(people.tolist())),
        "leave_one_out": int(is_identified(np.ones(len(people), bool)).sum()),
        Share("one_enrolled"): round(float(np.concatenate(rounds).mean()), 4),
        Share("equal_error_rate"): round(_equal_error_rate(scores, same_person), 4),
    }


def _equal_error_rate(scores: Array, same_person: Array) -> float:
    """Return the error rate at the threshold where false rejects and false accepts are most nearly
    equal."""
    pairs = np.triu(np.ones(scores.shape, bool), 1)
    genuine = np.sort(scores[pairs & same_person])
    impostor = np.sort(scores[pairs & ~same_person])
    thresholds = np.append(np.unique(scores), [np.inf])
    false_rejects = np.searchsorted(genuine, thresholds) / len(genuine)
    false_accepts = 1 - np.searchsorted(impostor, thresholds) / len(impostor)
    closest = np.abs(false_rejects - false_accepts).argmin()
    return float(false_rejects[closest] + false_accepts[closest]) / 2


def _without_number(stem: str) -> str:
    """Return the person in a file's name: "ada" for "ada_2"."""
    numbered = NUMBERED.fullmatch(stem)
    return numbered[1] if numbered else stem


def _people_by_file(folder: Path) -> dict[Path, str]:
    """Return each print's person, with the prints in the order of their numbers."""
    owners = {file: _without_number(file.stem) for file in pictures_in(folder)}
    for subfolder in folder.iterdir():
        if subfolder.is_dir() and not subfolder.name.startswith((".", "__")):
            for directory in (subfolder, *subfolder.glob("**/[!._]*/")):
                if directory.is_dir():
                    owners |= dict.fromkeys(pictures_in(directory), subfolder.name)
    if not owners:
        raise InputError(
            f"{folder}: there are no prints. Give each person a subfolder, or name files "
            "PERSON_N.png."
        )
    if len(owners) > MAX_PRINTS:
        raise TooLargeError(f"{folder}: a gallery may have {MAX_PRINTS:,} prints. Split it.")
    # Names that differ only in case are one person, spelled as for the first of their files.
    spellings = {person.casefold(): person for _, person in sorted(owners.items(), reverse=True)}

    def sort_key(file: Path) -> tuple[str, list[int], Path]:
        return owners[file].casefold(), [*map(int, re.findall("[0-9]+", file.stem))], file

    return {file: spellings[owners[file].casefold()] for file in sorted(owners, key=sort_key)}
