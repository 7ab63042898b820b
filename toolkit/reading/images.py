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
BITS_PER_SAMPLE = 258  # a TIFF tag
GREY_SCALE_FACTORS = {"L;2": 85, "L;4": 17}  # from 2-bit and 4-bit grey to 0..255


def open_picture(
    source: Source, max_pixels: int, formats: tuple[str, ...] = FORMATS
) -> Image.Image:
    """Load a still picture. Its `info["deep"]` says whether the file had over 8 bits a channel."""
    too_large = TooLargeError(
        f"{source.name}: the picture has over {max_pixels:,} pixels. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(source.data), formats=formats)
            if picture.width * picture.height > max_pixels:
                raise too_large
            # A camera's JPEG may have a preview as its second frame.
            is_animated = picture.format != "MPO" and getattr(picture, "is_animated", False)
            # Pillow silently reduces colour to 8 bits, so the depth is looked up before loading.
            raw_mode = (
                "".join(str(tile.args) for tile in picture.tile) if picture.format == "PNG" else ""
            )
            bits = np.max(getattr(picture, "tag_v2", {}).get(BITS_PER_SAMPLE, 8))
            picture.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError):
        format_names = f"{', '.join(formats[:-1])} or {formats[-1]}"
        raise source.error(
            f"this picture is damaged, or no {format_names}. Save it again."
        ) from None
    if is_animated:
        raise source.error("the picture has several frames. Save the one that is meant.")
    picture.info["deep"] = bits > 8 or ";16" in raw_mode or picture.mode[0] in "IF"
    # Pillow scales 2-bit and 4-bit greys to 0..255, but not the value that means transparent.
    if (scale := GREY_SCALE_FACTORS.get(raw_mode)) and picture.info.get(
        "transparency", 256
    ) * scale < 256:
        picture.info["transparency"] *= scale
    return picture


def pictures_in(folder: FileName) -> list[Path]:
    """Return a folder's pictures in the order of their names, without hidden files."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: there is no such folder. Give a folder of pictures.")
    files = (path for path in Path(folder).iterdir() if not path.name.startswith("."))
    return sorted(path for path in files if path.suffix.lower() in ENDINGS and path.is_file())
