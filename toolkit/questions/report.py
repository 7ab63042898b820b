"""What the report of every question offers, to the command line, to Python and to batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from toolkit.model import Facts, Problem
from toolkit.questions.screen import Heading, Screen
from toolkit.reading.batches.jobs import Job
from toolkit.results.batch_row import BatchRow
from toolkit.results.table import DataFrame, Table


class Report(ABC):
    """The answer to one question about one problem: a table for programs, and a screen for
    people."""

    @abstractmethod
    def table(self) -> Table: ...

    @abstractmethod
    def screen(self) -> Screen:
        """Yield the parts of the screen: sentences, figures, tables and charts."""

    def brief_screen(self) -> Screen:
        """Yield the screen to show when the table has been written to a file."""
        return self.screen()

    def frame(self) -> DataFrame:
        return self.table().frame()

    def json_value(self) -> object:
        """Return what is printed as JSON. By default it is the table."""
        return self.table()

    @property
    def succeeded(self) -> bool:
        """Whether the answer is the one that a script hopes for, which gives the status 0."""
        return True

    def errors(self) -> list[str]:
        """Return what was wrong with the parts of the question that could not be answered."""
        return []

    def side_notes(self, is_machine_readable: bool) -> Iterable[str | Heading]:
        """Return remarks for standard error. `is_machine_readable` means that only JSON or CSV was
        printed."""
        return ()


class BatchReport(Report):
    """A report that is also one row of a table about many problems."""

    KEYS: ClassVar[Sequence[str]]  # the columns that every row has, even after an error
    IS_ONE_OBJECT: ClassVar = False  # True if the JSON for one problem is its row, and no list

    @classmethod
    @abstractmethod
    def of(cls, problem: Problem) -> Self: ...

    @classmethod
    def of_job(cls, job: Job) -> Self:
        return cls.of(job.load())

    @abstractmethod
    def record(self) -> Facts:
        """Return its row of the table, as a dict."""

    def result(self, job: Job) -> BatchRow:
        """Return the job's row in a batch: the record, whether it passed, and its errors."""
        return job.result(self.record(), self.succeeded, self.errors())

    @classmethod
    def work_on(cls, job: Job) -> BatchRow:
        """Do one job. Only its row comes back, so that it can travel from another process."""
        return cls.of_job(job).result(job)

    @classmethod
    def rows_of(cls, record: Facts) -> list[Facts]:
        """Return the rows that one problem's record becomes in the table of a batch."""
        return [record]

    @classmethod
    def batch_table(cls, rows: list[Facts]) -> Table:
        return Table.of(rows)

    @classmethod
    @abstractmethod
    def batch_screen(cls, rows: list[Facts]) -> Screen: ...
