"""The result of one problem in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from toolkit.results.columns import Facts


@dataclass(frozen=True)
class BatchRow:
    """One problem's results and whether they meet the expectations, or else its error."""

    name: str
    found: Facts | None = None
    passed: bool = False
    missed: str | None = None  # a sentence for each expectation that was not met
    error: str | None = None
    pick: Facts = field(default_factory=dict)  # the options that select it within its file
    carried: Facts = field(default_factory=dict)  # a manifest's other columns

    def record(self, keys: Sequence[str] = ()) -> Facts:
        """Return this result as a table's row: its name, its results, `passed` and `error`.

        `keys` are the columns that the batch's rows have. If there are no results, they are
        filled with None, so that scripts still find them. A manifest's column whose name is
        taken gets `(manifest)` after it.
        """
        blanks = dict.fromkeys(key for key in keys if key != "missed")
        row = {"problem": self.name, **self.pick, **(self.found or blanks)}
        row |= {"passed": self.passed} | ({"missed": self.missed} if "missed" in keys else {})
        for name, value in self.carried.items():
            row[f"{name} (manifest)" if name in (*row, "error") else name] = value
        return row | {"error": self.error}
