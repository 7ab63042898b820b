"""An output file appears whole or not at all, and never replaces an input."""

import os
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from toolkit.errors import InputError

FileName = str | os.PathLike[str]
# The device and the inode of each file that has been read, which identify it under any name.
_inputs: ContextVar[set[tuple[int, int]] | None] = ContextVar("inputs", default=None)


def format_suffix(file: FileName, known: Collection[str]) -> str:
    """Return the file's ending, which must name one of the known formats."""
    suffix = Path(file).suffix.lower()
    if suffix not in known:
        raise InputError(f"{file}: the ending picks the format. Use {', '.join(known)}.")
    return suffix


def require_writable(file: FileName) -> None:
    """Refuse a file that cannot be written, before long work and not after it."""
    path = Path(file)
    if path.is_dir():
        raise InputError(f"{file}: this is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"{file}: there is no folder {path.parent}. Create it first.")
    if path.is_file() and (path.stat().st_dev, path.stat().st_ino) in (_inputs.get() or ()):
        raise InputError(f"{file}: this is an input, and would be lost. Write to another name.")


def require_distinct(files: Sequence[FileName]) -> None:
    """Refuse output files unless each can be written, and no two are the same file."""
    for index, file in enumerate(files):
        require_writable(file)
        if os.path.realpath(file) in map(os.path.realpath, files[:index]):
            raise InputError(f"{file}: two outputs have this name. Give each its own.")


@contextmanager
def atomic_write(file: FileName) -> Iterator[Path]:
    """Yield a temporary path to write, which replaces the file if the block raises no error."""
    require_writable(file)
    try:
        if Path(file).exists() and not Path(file).is_file():
            yield Path(file)  # a pipe or a device is written to, never replaced
            return
        path = Path(os.path.realpath(file))
        draft = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.part")
        try:
            draft.touch(0o600 if path.exists() else 0o666, exist_ok=False)
            if path.exists():
                _give_same_access(path.stat(), draft)
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"{file}: cannot be written ({error.strerror}). Choose another place."
        ) from None


def _give_same_access(old: os.stat_result, draft: Path) -> None:
    """Copy the owner, group and mode of the file to be replaced, as far as this user may."""
    mode = old.st_mode & 0o777
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
        if draft.stat().st_gid != old.st_gid:
            mode &= ~0o070 | (mode & 0o007) << 3  # another group gets what anyone has
    draft.chmod(mode)


def make_folder(folder: FileName) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Choose another folder.") from None


def require_absent(path: Path) -> None:
    """Refuse to replace a file whose name the user did not choose."""
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path}: this file exists and would be lost, so it is never overwritten. "
            "Choose a new folder."
        )


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Count each file that is read within this block as an input, which cannot be written."""
    token = _inputs.set(set())
    try:
        yield
    finally:
        _inputs.reset(token)


def register_input(file: FileName) -> None:
    """Note that a file was read, so that `require_writable` refuses to overwrite it.

    `-` means the file behind standard input. Outside `protecting_inputs`, this does nothing.
    """
    if (inputs := _inputs.get()) is not None:
        with suppress(OSError, ValueError):
            status = os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat()
            inputs.add((status.st_dev, status.st_ino))
