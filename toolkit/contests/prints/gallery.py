"""A gallery of known prints: whose a further one is, and how well that goes."""

import re
from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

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

    from toolkit.contests.prints.matching import Match, Print
    from toolkit.contests.prints.scans import Scan

THRESHOLD = 0.5
MOST_PRINTS, MOST_EVALUATED = 5000, 600
# A person and a number, such as `ada_2` or `Ada Stone (2)`.
NUMBERED = re.compile(r"(.+?)[-_ ]+\(?([0-9]+)\)?")


class Verdict(NamedTuple):
    """`closest` is the number of the gallery's best print."""

    row: Facts
    probe: "Print"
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
        owners = _owners(Path(folder))
        self.files, self.people = list(owners), list(owners.values())

    @cached_property
    def scans(self) -> "list[Scan]":
        """The prints, which are read when they are first needed."""
        from toolkit.contests.prints.scans import Scan

        scans: list[Scan] = []
        for file in self.files:
            progress.report("Reading prints", len(scans), len(self.files))
            scans.append(Scan(file, self._period))
        return scans

    @cached_property
    def _period(self) -> float:
        from toolkit.contests.prints.ridges import ridge_period
        from toolkit.contests.prints.scans import grey_of

        sample = self.files[:: max(1, len(self.files) // 100)]
        return float(np.median([ridge_period(grey_of(file)) for file in sample]))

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
        from toolkit.contests.prints.scans import Scan

        if not 0 <= threshold <= 1:
            raise InputError(f"`threshold=` is {threshold}. Give a score from 0 to 1.")
        probe = Scan(file, self._period)
        tries = [*map(probe.matched, self.scans)]
        if max(match.score for match, _ in tries) < max(threshold, THRESHOLD):
            tries = [*map(probe.rematched, self.scans, tries)]
        matches, probes = zip(*tries, strict=True)
        ranked = sorted(range(len(matches)), key=lambda at: -matches[at].score)
        score = matches[ranked[0]].score
        person = self.people[ranked[0]] if score >= threshold and score > 0 else None
        second = next((at for at in ranked if self.people[at] != person), None)
        row = {"print": str(file), "person": person, "score": round(score, 3)}
        row["runner_up"] = None if second is None else self.people[second]
        row["runner_up_score"] = None if second is None else round(matches[second].score, 3)
        return Verdict(row, probes[ranked[0]], ranked[0], matches[ranked[0]])

    def scores(self) -> Array:
        """Return the score of each print against each other."""
        size = len(self.files)
        if size > MOST_EVALUATED:
            raise TooLargeError(
                f"{self.name}: at most {MOST_EVALUATED} prints are compared each with each. Give "
                "fewer."
            )
        scores = np.full((size, size), -1.0)
        for at, scan in enumerate(self.scans):
            progress.report("Comparing prints", at * (at - 1) // 2, size * (size - 1) // 2)
            scores[at, :at] = scores[:at, at] = [
                scan.rematched(known, scan.matched(known))[0].score for known in self.scans[:at]
            ]
            scan.forget_other_scales()
        return scores

    def figures(self) -> Facts:
        if not 1 < len(set(self.people)) < len(self.people):
            raise InputError(
                f"{self.name}: to evaluate takes two people, and two prints of one. Add prints."
            )
        return measures(self.scores(), np.array(self.people))


def measures(scores: Array, people: Array) -> Facts:
    """Return the figures of an evaluation. A tie with someone else counts as wrong."""
    same = people[:, None] == people

    def are_right(known: Array) -> Array:
        own, others = (np.where(which & known, scores, -1).max(axis=1) for which in (same, ~same))
        return own > others

    turns = np.tril(same, -1).sum(axis=1)
    rounds: list[Array] = []
    for turn in range(turns.max() + 1):
        known = turns == turn
        rounds.append(are_right(known)[~known & (same & known).any(axis=1)])
    return {
        "prints": len(people),
        "people": len(set(people.tolist())),
        "leave_one_out": int(are_right(np.ones(len(people), bool)).sum()),
        Share("one_enrolled"): round(float(np.concatenate(rounds).mean()), 4),
        Share("equal_error_rate"): round(_equal_error_rate(scores, same), 4),
    }


def _equal_error_rate(scores: Array, same: Array) -> float:
    """Return the rate of errors at the threshold where refusals and admissions err most alike."""
    pairs = np.triu(np.ones(scores.shape, bool), 1)
    genuine = np.sort(scores[pairs & same])
    impostor = np.sort(scores[pairs & ~same])
    levels = np.append(np.unique(scores), np.inf)
    refused = np.searchsorted(genuine, levels) / len(genuine)
    let_in = 1 - np.searchsorted(impostor, levels) / len(impostor)
    closest = np.abs(refused - let_in).argmin()
    return float(refused[closest] + let_in[closest]) / 2


def _without_number(stem: str) -> str:
    found = NUMBERED.fullmatch(stem)
    return found[1] if found else stem


def _owners(folder: Path) -> dict[Path, str]:
    """Return each print's person, with the prints in the order of their numbers."""
    owners = {file: _without_number(file.stem) for file in pictures_in(folder)}
    for own in folder.iterdir():
        if own.is_dir() and not own.name.startswith((".", "__")):
            for each in (own, *own.glob("**/[!._]*/")):
                if each.is_dir():
                    owners |= dict.fromkeys(pictures_in(each), own.name)
    if not owners:
        raise InputError(
            f"{folder}: there are no prints. Give each person a subfolder, or name files "
            "PERSON_N.png."
        )
    if len(owners) > MOST_PRINTS:
        raise TooLargeError(f"{folder}: a gallery may have {MOST_PRINTS:,} prints. Split it.")
    spelled = {person.casefold(): person for _, person in sorted(owners.items(), reverse=True)}

    def order(file: Path) -> Any:
        return owners[file].casefold(), [*map(int, re.findall("[0-9]+", file.stem))], file

    return {file: spelled[owners[file].casefold()] for file in sorted(owners, key=order)}
