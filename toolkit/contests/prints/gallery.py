"""A gallery of known prints: whose a further one is, and how well that goes."""

import re
from collections.abc import Iterable
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.contests.extras import require_images
from toolkit.errors import InputError, TooLargeError
from toolkit.files.columns import Share
from toolkit.files.pictures import open_picture, pictures_in
from toolkit.files.source import FileName, Source
from toolkit.files.table import Table
from toolkit.model import Array, Facts
from toolkit.notes import note

if TYPE_CHECKING:
    import pandas as pd

    from toolkit.contests.prints.matching import Match, Print

THRESHOLD = 0.5
MOST_PIXELS, MOST_SCALED_PIXELS, SMALLEST_SIDE = 50_000_000, 4_000_000, 48
MOST_PRINTS, MOST_EVALUATED = 5000, 600
OTHER_SENSOR = 1.5  # times the gallery's spacing of ridges, or that fraction of it
NUMBERED = re.compile(r"(.+?)[-_ ]+\(?([0-9]+)\)?")


class Verdict(NamedTuple):
    """`closest` is the number of the gallery's best print."""

    row: Facts
    probe: "Print"
    closest: int
    match: "Match"


class Gallery:
    """A folder with a subfolder of prints for each person, or with files named `PERSON_N.png`.

    It is read once, and nothing derived from it is stored. This is no security product.
    """

    def __init__(self, folder: FileName) -> None:
        require_images()
        from toolkit.contests.prints.ridges import ridge_period

        self.name, owners = str(folder), _owners(Path(folder))
        self.files, self.people = list(owners), list(owners.values())
        sample = self.files[:: max(1, len(self.files) // 100)]
        self._period = float(np.median([ridge_period(_grey(file)) for file in sample]))
        self.prints: list[Print] = []
        for file in self.files:
            progress.report("Reading prints", len(self.prints), len(self.files))
            self.prints.append(self._read(file))

    def identify(
        self, prints: FileName | Iterable[FileName], threshold: float = THRESHOLD
    ) -> "pd.DataFrame":
        """A row for each `print`: the `person`, if the `score` reaches the threshold, and the
        `runner_up`."""
        files = [prints] if isinstance(prints, str | PathLike) else prints
        return Table.of([self.verdict(file, threshold).row for file in files]).frame()

    def evaluate(self) -> "pd.DataFrame":
        """One row: `prints`, `leave_one_out`, `one_enrolled` and `equal_error_rate`."""
        return Table.of([self.figures()]).frame()

    def verdict(self, file: FileName, threshold: float) -> Verdict:
        from toolkit.contests.prints.matching import match

        if not 0 <= threshold <= 1:
            raise InputError(f"`threshold=` is {threshold}. Give a score from 0 to 1.")
        probe = self._read(file)
        matches = [match(probe, known) for known in self.prints]
        ranked = sorted(range(len(matches)), key=lambda at: -matches[at].score)
        score = matches[ranked[0]].score
        person = self.people[ranked[0]] if score >= threshold and score > 0 else None
        second = next((at for at in ranked if self.people[at] != person), None)
        row = {"print": str(file), "person": person, "score": round(score, 3)}
        row["runner_up"] = None if second is None else self.people[second]
        row["runner_up_score"] = None if second is None else round(matches[second].score, 3)
        return Verdict(row, probe, ranked[0], matches[ranked[0]])

    def scores(self) -> Array:
        """Of each print with each other."""
        from toolkit.contests.prints.matching import match

        size = len(self.prints)
        if size > MOST_EVALUATED:
            raise TooLargeError(
                f"{self.name}: at most {MOST_EVALUATED} prints are compared each with each. Give "
                "fewer."
            )
        scores = np.full((size, size), -1.0)
        for done, (one, other) in enumerate(combinations(range(size), 2)):
            progress.report("Comparing prints", done, size * (size - 1) // 2)
            scores[one, other] = scores[other, one] = match(
                self.prints[other], self.prints[one]
            ).score
        return scores

    def figures(self) -> Facts:
        if not 1 < len(set(self.people)) < len(self.people):
            raise InputError(
                f"{self.name}: to evaluate takes two people, and two prints of one. Add prints."
            )
        return measures(self.scores(), np.array(self.people))

    def _read(self, file: FileName) -> "Print":
        """At the gallery's scale, which is surer than a single print's, unless it is far off."""
        from toolkit.contests.prints.matching import FEWEST, Print
        from toolkit.contests.prints.ridges import PERIOD, ridge_period, scaled

        grey = _grey(file)
        own = ridge_period(grey)
        factor = PERIOD / (
            self._period if 1 / OTHER_SENSOR < own / self._period < OTHER_SENSOR else own
        )
        if grey.size * factor**2 > MOST_SCALED_PIXELS:
            raise TooLargeError(
                f"{file}: this is much larger than one finger. Crop it to the print."
            )
        found = Print.of(scaled(grey, factor))
        if len(found.minutiae.points) < FEWEST:
            note(f"{file} shows too few ridges to match anything.")
        return found


def measures(scores: Array, people: Array) -> Facts:
    """A tie with someone else counts as wrong."""
    same, pairs = people[:, None] == people, np.triu(np.ones(scores.shape, bool), 1)

    def are_right(known: Array) -> Array:
        own, others = (np.where(which & known, scores, -1).max(axis=1) for which in (same, ~same))
        return own > others

    turns, rounds = np.tril(same, -1).sum(axis=1), []
    for known in (turns == turn for turn in range(turns.max() + 1)):
        rounds.append(are_right(known)[~known & (same & known).any(axis=1)])
    genuine, impostor = (np.sort(scores[pairs & which]) for which in (same, ~same))
    levels = np.append(np.unique(scores), np.inf)
    refused, let_in = (
        np.searchsorted(genuine, levels) / len(genuine),
        1 - np.searchsorted(impostor, levels) / len(impostor),
    )
    closest = np.abs(refused - let_in).argmin()
    return {
        "prints": len(people),
        "people": len(set(people.tolist())),
        "leave_one_out": int(are_right(np.ones(len(people), bool)).sum()),
        Share("one_enrolled"): round(float(np.concatenate(rounds).mean()), 4),
        Share("equal_error_rate"): round(float(refused[closest] + let_in[closest]) / 2, 4),
    }


def _owners(folder: Path) -> dict[Path, str]:
    """Each print's person, with the prints in the order of their numbers."""
    owners = {
        file: found[1] if (found := NUMBERED.fullmatch(file.stem)) else file.stem
        for file in pictures_in(folder)
    }
    for own in folder.iterdir():
        if own.is_dir() and not own.name.startswith((".", "__")):
            owners |= dict.fromkeys(pictures_in(own), own.name)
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


def _grey(file: FileName) -> Array:
    """What is transparent is white."""
    source = Source.raw(file)
    picture = open_picture(source, MOST_PIXELS)
    if min(picture.size) < SMALLEST_SIDE:
        raise source.error(
            f"a print needs at least {SMALLEST_SIDE} pixels each way. Scan it larger."
        )
    if picture.mode[0] in "IF":
        return np.asarray(picture, np.float32)
    grey, alpha = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA"), np.float32), 2, 0)
    return 255 - (255 - grey) * alpha / 255
