"""A report's table: a DataFrame on request, and a stream of rows on the way to a file."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from toolkit.files.columns import Count

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]  # can be gone through more than once
    size: int
    headed: bool = True  # whether a text file starts with the columns' names

    @classmethod
    def of(cls, records: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> "Table":
        """The given columns, then the records' other keys, each after the key that it follows."""
        names = list(columns)
        for keys in dict.fromkeys(map(tuple, records)):
            for before, key in zip((None, *keys), keys, strict=False):
                if key not in names:
                    names.insert(names.index(before) + 1 if before else len(names), key)
        return cls(
            names, [[record.get(name) for name in names] for record in records], len(records)
        )

    @classmethod
    def of_frame(cls, frame: "pd.DataFrame") -> "Table":
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        return cls(list(frame.columns), rows, len(rows))

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(list(self.rows), columns=range(len(self.columns)), dtype=object)
        for at, name in enumerate(self.columns):
            # Integers beside a None would turn into floats, and 64-bit ones wrap when summed.
            if not isinstance(name, Count) and len(set(map(type, frame[at]))) == 1:
                with suppress(OverflowError):
                    frame[at] = frame[at].infer_objects()
        return frame.set_axis([*map(str, self.columns)], axis=1)
