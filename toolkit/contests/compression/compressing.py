"""`compress`: from a picture or a folder to a file."""

import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from toolkit import progress
from toolkit.contests.compression import container
from toolkit.contests.compression.lossy import require_avif
from toolkit.contests.compression.stills import Picture
from toolkit.contests.compression.stored import StoredPicture
from toolkit.contests.extras import require_images
from toolkit.errors import InputError, TooLargeError, ToolkitError
from toolkit.files import (
    FileName,
    atomic_write,
    protecting_inputs,
    register_input,
    require_writable,
)
from toolkit.model import Array
from toolkit.notes import note
from toolkit.reading.file_formats import MAX_BYTES
from toolkit.reading.images import ENDINGS, pictures_in
from toolkit.wording import listed

MAX_CANDIDATES = 500


class Compressed(NamedTuple):
    """What `compress` wrote.

    Attributes
    ----------
    bytes : int
        The file's size.
    references : list of str
        The pictures that it needs to be opened.
    psnr : float or None
        None where nothing was lost. For a folder, it is the lowest.
    pictures : dict
        For a folder, the picture that each is coded from.

    Examples
    --------
    >>> from PIL import Image
    >>> Image.linear_gradient("L").resize((32, 32)).save("a.png")
    >>> toolkit.compress("a.png", "a.tkv").psnr is None
    True
    """

    bytes: int
    references: list[str]
    psnr: float | None
    pictures: dict[str, str | None]


def compress(
    image: FileName,
    file: FileName,
    *,
    references: FileName | None = None,
    psnr: float | None = None,
) -> Compressed:
    """Compress a picture by using others of the same scene. This needs the extra `images`.

    Parameters
    ----------
    image : str or path
        A picture, or a folder of pictures to code from each other.
    file : str or path
        The `.tkv` file to write.
    references : str or path, optional
        A folder of pictures that whoever opens the file has too.
    psnr : float, optional
        The quality to reach, in decibels. Without it, nothing is lost.

    Returns
    -------
    Compressed

    Examples
    --------
    >>> from PIL import Image
    >>> Image.linear_gradient("L").resize((32, 32)).save("a.png")
    >>> toolkit.compress("a.png", "a.tkv").references
    []
    """
    require_images()
    if psnr is not None and not 0 < psnr < math.inf:
        raise InputError(f"`psnr=` is {psnr}. Give decibels, such as 36.")
    if psnr is not None:
        require_avif()
    if Path(file).suffix.lower() in ENDINGS:
        raise InputError(f"{file}: the result is no ordinary picture. End its name in .tkv.")
    is_folder = Path(image).is_dir()
    if is_folder and references is not None:
        raise InputError(
            "a folder's pictures are each other's references. Leave out `references=`."
        )
    with protecting_inputs():
        register_input(image)
        require_writable(file)
        coded = (
            _encode_folder(Path(image), psnr)
            if is_folder
            else [_encode_picture(image, references, psnr)]
        )
        data = container.serialise([stored for stored, _ in coded])
        if len(data) > MAX_BYTES:
            raise TooLargeError(f"{image}: the file would be over 200 MB. Split the folder.")
        with atomic_write(file) as draft:
            draft.write_bytes(data)
    if is_folder or image != "-":
        _note_if_larger(image, file, len(data), psnr)
    reference_names = {
        stored.name: [reference.name for reference in stored.references] for stored, _ in coded
    }
    lowest_psnr = min(picture_psnr for _, picture_psnr in coded)
    return Compressed(
        len(data),
        reference_names.get("", []),  # a single picture is stored with no name
        None if lowest_psnr == math.inf else math.ceil(lowest_psnr * 1000) / 1000,
        {name: next(iter(names), None) for name, names in reference_names.items() if name},
    )


def _note_if_larger(image: FileName, file: FileName, written: int, psnr: float | None) -> None:
    """Tell the user if the `written` bytes of the compressed file exceed those of the originals."""
    originals = pictures_in(image) if Path(image).is_dir() else [Path(image)]
    size = sum(original.stat().st_size for original in originals)
    if 0 < size < written:
        remedy = "allow some loss with `psnr=36`" if psnr is None else "give a lower `psnr=`"
        note(
            f"{file} has {written:,} bytes, which is larger than the {size:,} of {image}. "
            f"A JPEG, for one, has lost detail already. Keep the original, or {remedy}."
        )


def _encode_picture(
    image: FileName, folder: FileName | None, psnr: float | None
) -> tuple[StoredPicture, float]:
    """Code one picture from the best references in `folder`, if any. Return it with its PSNR."""
    from toolkit.contests.compression import (
        choosing,
        encoding,  # these need OpenCV
        registration,
    )

    still = Picture.read(image)
    files = [] if folder is None else pictures_in(folder)
    if len(files) > MAX_CANDIDATES:
        raise TooLargeError(f"{folder}: there are over {MAX_CANDIDATES} references. Give fewer.")
    usable: list[Path] = []
    thumbnails: list[registration.Thumbnail] = []
    for file in files:
        if image != "-" and file.samefile(image):
            continue
        try:
            thumbnails.append(registration.Thumbnail(Picture.read(file).pixels))
            usable.append(file)
        except ToolkitError as error:
            note(f"Not used as a reference: {error}")
    chosen = [
        encoding.ChosenReference(usable[index].name, Picture.read(usable[index]).pixels, homography)
        for index, homography in choosing.best_references(
            registration.Thumbnail(still.pixels), thumbnails
        )
    ]
    stored, decoded = encoding.encode("", still, chosen, psnr)
    return stored, encoding.psnr_of(still.pixels, decoded)


def _encode_folder(folder: Path, psnr: float | None) -> list[tuple[StoredPicture, float]]:
    """Code a folder's pictures, each from at most one earlier one. Return each with its PSNR.

    A picture is predicted from its reference as that decodes, since the decoder has no original.
    """
    from toolkit.contests.compression import (
        choosing,
        encoding,  # these need OpenCV
        registration,
    )

    files = pictures_in(folder)
    if not files:
        raise InputError(f"{folder}: there are no pictures. Give a folder of PNG or JPEG files.")
    too_many = TooLargeError(
        f"{folder}: a folder may have {container.MAX_PICTURES} pictures, and "
        f"{container.MAX_TOTAL_PIXELS:,} pixels in all. Split it."
    )
    if len(files) > container.MAX_PICTURES:
        raise too_many
    thumbnails = [registration.Thumbnail(Picture.read(file).pixels) for file in files]
    if sum(math.prod(thumbnail.shape) for thumbnail in thumbnails) > container.MAX_TOTAL_PIXELS:
        raise too_many
    skipped = sorted(
        entry.name for entry in folder.iterdir() if entry not in files and entry.name[0] != "."
    )
    if skipped:
        note(f"Only pictures are compressed, so the file does not hold {listed(skipped)}.")
    names = _stored_names(folder, files)
    coded: list[tuple[StoredPicture, float]] = []
    decoded: dict[int, Array] = {}
    for index, links in choosing.cheapest_arborescence(thumbnails).items():
        progress.report("Compressing", len(coded), len(files))
        still = Picture.read(files[index])
        chosen = [
            encoding.ChosenReference(names[parent], decoded[parent], homography)
            for parent, homography in links
        ]
        stored, decoded[index] = encoding.encode(names[index], still, chosen, psnr)
        coded.append((stored, encoding.psnr_of(still.pixels, decoded[index])))
    return coded


def _stored_names(folder: Path, files: list[Path]) -> list[str]:
    """Return the name under which each picture comes back: `a.png` for `a.jpg`, but `a.jpg.png`
    where another picture is called `a` too."""
    stems = Counter(file.stem.casefold() for file in files)
    names = [
        (file.stem if stems[file.stem.casefold()] == 1 else file.name) + ".png" for file in files
    ]
    for name, times in Counter(map(str.casefold, names)).items():
        if times > 1:
            raise InputError(f"{folder}: two pictures would come back as {name}. Rename one.")
    return names
