"""From files and folders to the list of jobs."""

from contextlib import suppress
from pathlib import Path

from toolkit.errors import InputError, ToolkitError
from toolkit.files import protecting_inputs, register_input
from toolkit.reading.batches.jobs import Job
from toolkit.reading.loading import BUILT_IN
from toolkit.reading.source import Source, suffix_of
from toolkit.reading.toml_options import with_named_files
from toolkit.wording import natural_sort_key

TABLES = (".csv", ".tsv", ".xlsx", ".json")
NOT_LEVELS = (
    ".md",
    ".png",
    ".svg",
    ".gif",
    ".html",
    ".py",
    ".js",
    ".mjs",
    ".gd",
    ".cs",
    ".pdf",
    ".parquet",
    ".scen",
    ".tsx",
    ".tsj",
    ".tx",
    ".tj",
    ".tiled-project",
    ".tiled-session",
    ".jpg",
    ".jpeg",
)
RESULT_COLUMNS = {"passed", "engine", "seconds"}  # these make a table an earlier run's results


def jobs_for(
    names: list[str], encoding: str | None = None, manifest: str | None = None
) -> list[Job]:
    """Return a job for each row of the manifest, each name, and each level in a folder."""
    jobs = [] if manifest is None else _manifest_jobs(manifest, encoding)
    in_manifest = {Path(job.name).resolve() for job in jobs}
    for name in names:
        is_folder = Path(name).is_dir() and name not in BUILT_IN
        new_jobs = _folder_jobs(Path(name), encoding) if is_folder else [Job(name)]
        jobs += (
            job
            for job in new_jobs
            if not in_manifest or Path(job.name).resolve() not in in_manifest
        )
    for job in jobs:
        register_input(job.name)
    return jobs


def _folder_jobs(folder: Path, encoding: str | None) -> list[Job]:
    """Return the jobs of a folder's manifests, and then one for each of its other levels."""
    try:
        files = [path for path in folder.iterdir() if path.is_file()]
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Give a folder that can be read.") from None
    files.sort(key=lambda path: (natural_sort_key(path.name), path.name))
    headers = {path: _manifest_columns(path) for path in files if _may_be_level(path)}
    manifests = [path for path, keys in headers.items() if keys and not RESULT_COLUMNS & set(keys)]
    manifest_jobs = [job for path in manifests for job in _manifest_jobs(str(path), encoding)]
    already_used = {Path(job.name) for job in manifest_jobs} | {
        used for path in files for used in _files_named(path)
    }
    others = [
        Job(str(path)) for path, keys in headers.items() if not keys and path not in already_used
    ]
    if not manifest_jobs and not others:
        raise InputError(
            f"{folder}: this folder holds no levels. Give a problem file, or a folder of them."
        )
    return manifest_jobs + others


def is_manifest(path: Path) -> bool:
    """Return whether a file is a table that lists levels, and is not an earlier run's results."""
    keys = _manifest_columns(path) if path.is_file() else []
    return bool(keys) and not RESULT_COLUMNS & set(keys)


def _may_be_level(path: Path) -> bool:
    is_ignored = path.name.startswith((".", "~$")) or path.stem.upper() in ("README", "LICENSE")
    return not is_ignored and suffix_of(path) not in NOT_LEVELS


def _manifest_columns(path: Path) -> list[str]:
    """Return the columns of a table that lists levels, as a manifest or results do. Any other file
    has none."""
    if suffix_of(path) in TABLES:
        from toolkit.reading.batches.manifest import header_of

        with suppress(ToolkitError), protecting_inputs():  # earlier results may be replaced
            return header_of(Source.read(path))
    return []


def _files_named(path: Path) -> list[Path]:
    """Return the files that a TOML file names, such as a word list, which are no levels."""
    if suffix_of(path) == ".toml":
        with suppress(ToolkitError):
            return [
                Path(file.name) for file in with_named_files(Source.read(path)).attached.values()
            ]
    return []


def _manifest_jobs(file: str, encoding: str | None) -> list[Job]:
    # Imported here, since it needs pandas, which is slow to import.
    from toolkit.reading.batches.manifest import read_manifest

    return read_manifest(file, encoding)
