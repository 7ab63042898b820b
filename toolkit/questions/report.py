"""What the result of every question offers, to the command line, to Python and to batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from toolkit.model import Facts, Problem
from toolkit.questions.screen import Heading, Screen
from toolkit.reading.batches.jobs import Job
from toolkit.results.batch_row import BatchRow
from toolkit.results.table import Table


class Report(ABC):
    """What one question found about one problem."""

    @abstractmethod
    def table(self) -> Table: ...

    @abstractmethod
    def screen(self) -> Screen:
        """Yield what people are told."""

    def brief_screen(self) -> Screen:
        """Yield what people are told where the table has gone to a file."""
        return self.screen()

    def json_value(self) -> object:
        return self.table()

    @property
    def succeeded(self) -> bool:
        """Whether the answer is the one that a script hopes for, which gives the status 0."""
        return True

    def errors(self) -> list[str]:
        """Return what was wrong with the parts of the question that could not be answered."""
        return []

    def side_notes(self, is_bare: bool) -> Iterable[str | Heading]:
        """Return what is said aside. A table that `is_bare` comes with none of the words."""
        return ()


class BatchReport(Report):
    """A finding that is also one row of a table about many problems."""

    KEYS: ClassVar[Sequence[str]]  # that the row has, even after an error
    IS_ONE_OBJECT: ClassVar = False  # True if the JSON for one problem is its row, and no list

    @classmethod
    @abstractmethod
    def of(cls, problem: Problem) -> Self: ...

    @classmethod
    def of_job(cls, job: Job) -> Self:
        return cls.of(job.load())

    @abstractmethod
    def record(self) -> Facts:
        """Return its row."""

    def result(self, job: Job) -> BatchRow:
        return job.result(self.record(), self.succeeded, self.errors())

    @classmethod
    def work_on(cls, job: Job) -> BatchRow:
        """Do one job. Only its row comes back, so that it can travel from another process."""
        return cls.of_job(job).result(job)

    @classmethod
    def rows_of(cls, record: Facts) -> list[Facts]:
        """Return the rows that one problem has among many."""
        return [record]

    @classmethod
    def batch_table(cls, rows: list[Facts]) -> Table:
        return Table.of(rows)

    @classmethod
    @abstractmethod
    def batch_screen(cls, rows: list[Facts]) -> Screen: ...
