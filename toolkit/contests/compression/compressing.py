"""`compress`: from a picture or a folder to a file."""

import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from toolkit import progress
from toolkit.contests.compression import container
from toolkit.contests.compression.lossy import require_avif
from toolkit.contests.compression.stills import Still
from toolkit.contests.compression.stored import Stored
from toolkit.contests.extras import require_images
from toolkit.errors import InputError, TooLargeError, ToolkitError
from toolkit.files import FileName, protect, protecting_inputs, require_writable, whole_file
from toolkit.model import Array
from toolkit.notes import note
from toolkit.reading.containers import MAX_BYTES
from toolkit.reading.images import ENDINGS, pictures_in
from toolkit.wording import listed

MOST_CANDIDATES = 500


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
        protect(image)
        require_writable(file)
        coded = _folder(Path(image), psnr) if is_folder else [_single(image, references, psnr)]
        data = container.packed([stored for stored, _ in coded])
        if len(data) > MAX_BYTES:
            raise TooLargeError(f"{image}: the file would be over 200 MB. Split the folder.")
        with whole_file(file) as draft:
            draft.write_bytes(data)
    if is_folder or image != "-":
        _note_if_larger(image, file, len(data), psnr)
    used = {stored.name: [each.name for each in stored.references] for stored, _ in coded}
    lowest = min(reached for _, reached in coded)
    return Compressed(
        len(data),
        used.get("", []),
        None if lowest == math.inf else math.ceil(lowest * 1000) / 1000,
        {name: next(iter(names), None) for name, names in used.items() if name},
    )


def _note_if_larger(image: FileName, file: FileName, written: int, psnr: float | None) -> None:
    originals = pictures_in(image) if Path(image).is_dir() else [Path(image)]
    size = sum(each.stat().st_size for each in originals)
    if 0 < size < written:
        remedy = "allow some loss with `psnr=36`" if psnr is None else "give a lower `psnr=`"
        note(
            f"{file} has {written:,} bytes, which is larger than the {size:,} of {image}. "
            f"A JPEG, for one, has lost detail already. Keep the original, or {remedy}."
        )


def _single(image: FileName, folder: FileName | None, psnr: float | None) -> tuple[Stored, float]:
    from toolkit.contests.compression.aligning import Thumbnail
    from toolkit.contests.compression.choosing import best_references
    from toolkit.contests.compression.encoding import Chosen, encode, psnr_of

    still = Still.read(image)
    files = [] if folder is None else pictures_in(folder)
    if len(files) > MOST_CANDIDATES:
        raise TooLargeError(f"{folder}: there are over {MOST_CANDIDATES} references. Give fewer.")
    usable: list[Path] = []
    thumbnails: list[Thumbnail] = []
    for file in files:
        if image != "-" and file.samefile(image):
            continue
        try:
            thumbnails.append(Thumbnail(Still.read(file).pixels))
            usable.append(file)
        except ToolkitError as error:
            note(f"Not used as a reference: {error}")
    chosen = [
        Chosen(usable[at].name, Still.read(usable[at]).pixels, homography)
        for at, homography in best_references(Thumbnail(still.pixels), thumbnails)
    ]
    stored, decoded = encode("", still, chosen, psnr)
    return stored, psnr_of(still.pixels, decoded)


def _folder(folder: Path, psnr: float | None) -> list[tuple[Stored, float]]:
    from toolkit.contests.compression.aligning import Thumbnail
    from toolkit.contests.compression.choosing import cheapest_arborescence
    from toolkit.contests.compression.encoding import Chosen, encode, psnr_of

    files = pictures_in(folder)
    if not files:
        raise InputError(f"{folder}: there are no pictures. Give a folder of PNG or JPEG files.")
    too_many = TooLargeError(
        f"{folder}: a folder may have {container.MOST_PICTURES} pictures, and "
        f"{container.MOST_PIXELS_IN_ALL:,} pixels in all. Split it."
    )
    if len(files) > container.MOST_PICTURES:
        raise too_many
    thumbnails = [Thumbnail(Still.read(file).pixels) for file in files]
    if sum(math.prod(each.shape) for each in thumbnails) > container.MOST_PIXELS_IN_ALL:
        raise too_many
    others = sorted(
        each.name for each in folder.iterdir() if each not in files and each.name[0] != "."
    )
    if others:
        note(f"Only pictures are compressed, so the file does not hold {listed(others)}.")
    names = _stored_names(folder, files)
    coded: list[tuple[Stored, float]] = []
    decoded: dict[int, Array] = {}
    for at, links in cheapest_arborescence(thumbnails).items():
        progress.report("Compressing", len(coded), len(files))
        still = Still.read(files[at])
        chosen = [Chosen(names[known], decoded[known], homography) for known, homography in links]
        stored, decoded[at] = encode(names[at], still, chosen, psnr)
        coded.append((stored, psnr_of(still.pixels, decoded[at])))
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
