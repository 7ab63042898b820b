"""`decompress`: from a file to the pictures that it holds. It needs no OpenCV."""

from contextlib import suppress
from pathlib import Path

from toolkit import progress
from toolkit.contests.compression import container
from toolkit.contests.compression.rans import CorruptDataError
from toolkit.contests.compression.stills import Picture, digest_of
from toolkit.contests.compression.stored import Reference, StoredPicture
from toolkit.errors import ToolkitError
from toolkit.files import (
    FileName,
    atomic_write,
    format_suffix,
    make_folder,
    protecting_inputs,
    require_absent,
    require_writable,
)
from toolkit.model import Array
from toolkit.reading.images import pictures_in
from toolkit.reading.source import Source


def decompress(
    file: FileName, output: FileName, *, references: FileName | None = None
) -> list[Path]:
    """Get back a picture that `compress` wrote, as PNG.

    Parameters
    ----------
    file : str or path
    output : str or path
        The picture to write or, if a folder was compressed, the folder to write into.
    references : str or path, optional
        The folder that it was compressed with, as it was then.

    Returns
    -------
    list of path
        The files that were written.

    Examples
    --------
    >>> from PIL import Image
    >>> Image.linear_gradient("L").resize((32, 32)).save("a.png")
    >>> _ = toolkit.compress("a.png", "a.tkv")
    >>> [file.name for file in toolkit.decompress("a.tkv", "again.png")]
    ['again.png']
    """
    with protecting_inputs():
        source = Source.raw(file)
        try:
            pictures = container.deserialise(source.name, source.data)
            targets = _output_files(pictures, Path(output))
            decoded: dict[bytes, Array] = {}
            for done, picture in enumerate(pictures):
                progress.report("Decompressing", done, len(pictures))
                reference_pixels = [
                    decoded[reference.digest]
                    if reference.digest in decoded
                    else _find_reference(source, reference, references)
                    for reference in picture.references
                ]
                decoded[picture.digest] = picture.decode(reference_pixels)
        except CorruptDataError:
            raise source.error("the file is damaged or cut short. Get another copy.") from None
        if pictures[0].name:  # only the pictures of a folder have names
            make_folder(output)
        for picture, target in zip(pictures, targets, strict=True):
            with atomic_write(target) as draft:
                draft.write_bytes(Picture(decoded[picture.digest], picture.display).as_png())
    return targets


def _output_files(pictures: list[StoredPicture], output: Path) -> list[Path]:
    """Return the files to write. The names in a folder come from the compressed file and not from
    the user, so they may not replace existing files."""
    if not pictures[0].name:
        format_suffix(output, [".png"])
        require_writable(output)
        if len(pictures) > 1:
            raise CorruptDataError
        return [output]
    targets = [output / picture.name for picture in pictures]
    for target in targets:
        if target.parent != output or target.suffix != ".png" or targets.count(target) > 1:
            raise CorruptDataError
        require_absent(target)
    return targets


def _find_reference(source: Source, reference: Reference, folder: FileName | None) -> Array:
    """Find a reference by its pixels, so that it may have been renamed."""
    if folder is None:
        raise source.error(
            f"it needs the reference {reference.name}. Give its folder with `references=`."
        )
    files = sorted(pictures_in(folder), key=lambda file: file.name != reference.name)
    for file in files:
        with suppress(ToolkitError):
            pixels = Picture.read(file).pixels
            if digest_of(pixels) == reference.digest:
                return pixels
    fault = "has changed" if files and files[0].name == reference.name else "is missing"
    raise source.error(
        f"the reference {Path(folder, reference.name)} {fault}. Put the original there."
    )
