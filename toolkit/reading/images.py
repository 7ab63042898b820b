"""Opening a picture, with errors that name it."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

from toolkit.errors import InputError, TooLargeError
from toolkit.files import FileName
from toolkit.reading.source import Source

FORMATS = ("PNG", "GIF", "BMP", "JPEG", "TIFF", "WEBP")
ENDINGS = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
BITS_PER_SAMPLE, STRETCHES = 258, {"L;2": 85, "L;4": 17}


def open_picture(
    source: Source, most_pixels: int, formats: tuple[str, ...] = FORMATS
) -> Image.Image:
    """Return one frame, read in full. `info["deep"]` says that a channel had over 8 bits in the
    file."""
    too_large = TooLargeError(
        f"{source.name}: the picture has over {most_pixels:,} pixels. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(source.data), formats=formats)
            if picture.width * picture.height > most_pixels:
                raise too_large
            # A camera's JPEG may have a preview as its second frame.
            is_animated = picture.format != "MPO" and getattr(picture, "is_animated", False)
            # Pillow lowers deep colour to 8 bits without a word, and only these tell.
            layout = "".join(str(tile.args) for tile in picture.tile) * (picture.format == "PNG")
            bits = np.max(getattr(picture, "tag_v2", {}).get(BITS_PER_SAMPLE, 8))
            picture.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError):
        known = f"{', '.join(formats[:-1])} or {formats[-1]}"
        raise source.error(f"this picture is damaged, or no {known}. Save it again.") from None
    if is_animated:
        raise source.error("the picture has several frames. Save the one that is meant.")
    picture.info["deep"] = bits > 8 or ";16" in layout or picture.mode[0] in "IF"
    # It stretches few greys to 256, but not the one of them that is transparent.
    if (stretch := STRETCHES.get(layout)) and picture.info.get("transparency", 256) * stretch < 256:
        picture.info["transparency"] *= stretch
    return picture


def pictures_in(folder: FileName) -> list[Path]:
    """Return a folder's pictures in the order of their names, without hidden files."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: there is no such folder. Give a folder of pictures.")
    files = (each for each in Path(folder).iterdir() if not each.name.startswith("."))
    return sorted(each for each in files if each.suffix.lower() in ENDINGS and each.is_file())
