"""An input: its bytes, its text, and errors that say where."""

import codecs
import io
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, TypeVar

from ftfy import guess_bytes

from toolkit.errors import InputError, TooLargeError
from toolkit.files import FileName, register_input
from toolkit.model.origin import Choices
from toolkit.notes import note
from toolkit.reading.file_formats import MAX_BYTES, PARQUET, PICTURES, ZIP, unpacked

Content = TypeVar("Content", bound=str | bytes)

# Any bytes are valid in these codecs, so nothing in a file can confirm them.
GUESSED_ENCODINGS = {"sloppy-windows-1252": "Windows-1252", "macroman": "MacRoman"}
XML_ENCODING = re.compile(rb"""(?i)\s*<\?xml[^>]*encoding=["'](?!utf)([-\w.]+)""")
BYTE_ORDER_MARK = "\ufeff"


def name_of(source: object) -> str:
    """Return what messages call an input: a file's name, or an object's type."""
    return source.name if isinstance(source, Source) else type(source).__name__


def suffix_of(name: FileName) -> str:
    """Return the ending that tells the format: `.csv` for `Roads.CSV.gz`."""
    return PurePath(str(name).lower().removesuffix(".gz")).suffix


@dataclass(frozen=True, eq=False)
class Source:
    """An input file held in memory, with its name for error messages.

    `attached` holds the files that this one names, for a worker that cannot see the disk.
    `option_keys` are the keys of a TOML file that were already taken as options.
    """

    name: str
    data: bytes = field(repr=False)
    encoding: str | None = None
    attached: dict[str, "Source"] = field(default_factory=dict, repr=False)
    option_keys: frozenset[str] = frozenset()

    @classmethod
    def read(cls, file: FileName, encoding: str | None = None) -> "Source":
        """Read a file, or standard input for `-`."""
        raw = cls.raw(file)
        return cls.of(raw.name, raw.data, encoding)

    @classmethod
    def raw(cls, file: FileName) -> "Source":
        """Return a file with its bytes as they are, of whatever format."""
        name = "standard input" if file == "-" else str(file)
        try:
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if file == "-" else _read_file(Path(file))
        except FileNotFoundError:
            raise InputError(f"{name}: there is no such file. Check the path.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"{name}: {cause}. Give a file that can be read.") from None
        register_input(file)
        return cls(name, _check_size(name, data))

    @classmethod
    def of(cls, name: str, content: str | bytes, encoding: str | None = None) -> "Source":
        """Make a source of what a file holds."""
        content = _check_size(name, content)
        if isinstance(content, str):
            return cls(name, content.encode(errors="replace"), "utf-8")
        return cls(name, unpacked(name, content), encoding)

    @classmethod
    def of_stream(cls, stream: Any, encoding: str | None = None) -> "Source":
        """Make a source of all that an open file holds, in text or binary mode."""
        stream_name = getattr(stream, "name", None)
        name = stream_name if isinstance(stream_name, str) and stream_name else "open file"
        try:
            return cls.of(name, stream.read(MAX_BYTES + 1), encoding)
        except UnicodeError as error:
            raise InputError(f"{name}: {error}. Open it in binary mode, with 'rb'.") from None

    @cached_property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(ZIP)

    @property
    def is_parquet(self) -> bool:
        return self.data.startswith(PARQUET) and b"\0" in self.data

    @property
    def is_picture(self) -> bool:
        return self.data.startswith(PICTURES) or (
            self.data[:2] == b"BM" and b"\0" in self.data[:20]
        )

    @property
    def is_text(self) -> bool:
        return not (self.is_workbook or self.is_parquet or self.is_picture)

    @cached_property
    def text(self) -> str:
        """The text, with every line ended by `\\n`."""
        if not self.as_written or self.as_written.isspace():
            raise self.error("the file is empty. Give a file that holds something to read.")
        return self.as_written.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def as_written(self) -> str:
        """The text, with the file's own line ends."""
        return self._decoded[0].removeprefix(BYTE_ORDER_MARK)

    @property
    def choices(self) -> Choices:
        """The encoding, as a guess to report to the user. It is empty unless the encoding was
        guessed to be Windows-1252 or MacRoman."""
        if not self.is_text or (codec := self._decoded[1]) not in GUESSED_ENCODINGS:
            return Choices()
        return Choices({"encoding": GUESSED_ENCODINGS[codec]}, {"encoding": codec})

    def encode(self, text: str) -> bytes:
        """Return other text in this file's encoding, with its byte-order mark if it has one."""
        original, codec = self._decoded
        has_mark = original.startswith(BYTE_ORDER_MARK)
        if codecs.lookup(codec).name == "utf-16":  # which drops the mark, and forgets the order
            codec = "utf-16-be" if self.data.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
            has_mark = True
        return (BYTE_ORDER_MARK + text if has_mark else text).encode(codec)

    def with_characters(self, changes: Mapping[tuple[int, int], str]) -> bytes:
        """Return the file with other characters at some lines and columns, which count from 0."""
        lines = io.StringIO(self.as_written, newline="").readlines()
        for (line, column), character in changes.items():
            text = lines[line].rstrip("\r\n")
            ending = lines[line][len(text) :]
            lines[line] = text[:column].ljust(column) + character + text[column + 1 :] + ending
        return self.encode("".join(lines))

    def beside(self, name: str) -> "Source":
        """Return a file that this one names, by a path relative to it."""
        return self.attached.get(name) or Source.read(Path(self.name).parent / name, self.encoding)

    def error(self, message: str, line: int | None = None) -> InputError:
        place = self.name if line is None else f"{self.name}, line {line}"
        return InputError(f"{place}: {message}")

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        """The text, and the name of its codec."""
        declared = XML_ENCODING.match(self.data)
        encoding = self.encoding or (declared[1].decode() if declared else None)
        not_text = self.error(
            f"this is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Save it as UTF-8 text or xlsx, or name its encoding with `encoding=`."
        )
        try:
            text, codec = (
                (self.data.decode(encoding), encoding) if encoding else guess_bytes(self.data)
            )
        except LookupError:
            raise self.error(
                f"no encoding is called {encoding!r}. Try `encoding='cp1251'`."
            ) from None
        except UnicodeError:
            raise not_text from None
        if "\0" in text:
            raise not_text
        if not encoding and codec in GUESSED_ENCODINGS:
            note(
                f"{self.name} is not UTF-8, so {GUESSED_ENCODINGS[codec]} was assumed. "
                "If its letters look wrong, give `encoding=`."
            )
        return text, codec


def as_source(file: Any, encoding: str | None) -> Any:
    """Return a file or an open file as a `Source`, and anything else as it is."""
    if isinstance(file, str | os.PathLike):
        return Source.read(file, encoding)
    is_stream = hasattr(file, "read") and hasattr(file, "close")
    return Source.of_stream(file, encoding) if is_stream else file


def _check_size(name: str, content: Content | None) -> Content:
    """Return the content, unless it is too large. None stands for a file too large to read."""
    if content is None or len(content) > MAX_BYTES:
        raise TooLargeError(f"{name}: the file is over 200 MB, which is the limit. Split it.")
    return content


def _read_file(path: Path) -> bytes | None:
    """Return the file's bytes, or None where its size alone rules it out."""
    if path.is_dir():
        raise OSError(0, "this is a folder")
    if path.stat().st_size > MAX_BYTES:
        return None
    with path.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)
