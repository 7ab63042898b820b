"""An input: its bytes, its text, and errors that say where."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from toolkit.errors import InputError, TooLargeError

FileName = str | PathLike[str]

MAX_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # with more on offer, short Western text is misread

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this block, a file that was read counts as an input and cannot be written."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def protect(path: Path) -> None:
    if (inputs := _inputs.get()) is not None:
        inputs.add(path)


def is_input(path: Path) -> bool:
    return path.exists() and any(
        read.exists() and path.samefile(read) for read in _inputs.get() or ()
    )


@dataclass(frozen=True)
class Source:
    """`attached` holds files that this one names, for a reader that cannot see the disk."""

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None
    attached: dict[str, "Source"] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, file: FileName, encoding: str | None = None) -> "Source":
        """Read a file, or standard input for `-`."""
        name = "standard input" if file == "-" else str(file)
        try:
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if file == "-" else _read_file(Path(file))
        except FileNotFoundError:
            raise InputError(f"{name}: there is no such file. Check the path.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"{name[:200]}: {cause}. Give a file that can be read.") from None
        if data is None or len(data) > MAX_BYTES:
            raise TooLargeError(f"{name}: the file is over 200 MB, which is the limit. Split it.")
        return cls(name, data, encoding)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\3\4")

    @cached_property
    def text(self) -> str:
        """The text, with every line ended by `\\n`."""
        try:
            allowed = [codecs.lookup(self.encoding).name] if self.encoding else ENCODINGS
        except LookupError:
            raise InputError(f"no encoding is called {self.encoding!r}. Try cp1251.") from None
        doubt = 100 if self.encoding else 0.2
        match = from_bytes(self.data, cp_isolation=allowed, threshold=doubt).best()
        if match is None or "\0" in (text := str(match)):
            raise self.error(
                f"this is not text in {self.encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
                "Save it as UTF-8 text or xlsx, or name its encoding with --encoding."
            )
        if not text or text.isspace():
            raise self.error("the file is empty. Give a file that holds something to read.")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def beside(self, name: str) -> "Source":
        """A file that this one names, by a path relative to it."""
        return self.attached.get(name) or Source.read(Path(self.name).parent / name, self.encoding)

    def error(self, message: str, line: int | None = None) -> InputError:
        place = self.name if line is None else f"{self.name}, line {line}"
        return InputError(f"{place}: {message}")


def _read_file(path: Path) -> bytes | None:
    """The file's bytes, or None where its size alone rules it out."""
    if path.is_dir():
        raise OSError(0, "this is a folder")
    if path.stat().st_size > MAX_BYTES:
        return None
    protect(path)
    with path.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)
