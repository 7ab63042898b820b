"""How wide text is, and which font can show it."""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache

from PIL import ImageFont, features

from toolkit.errors import InputError

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# In order of choice. Pillow's own font, which comes last, has few letters beyond ASCII.
FILES = (
    *("DejaVuSans.ttf", "Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf"),
    *("NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "msyh.ttc", "malgun.ttf"),
)
MEASURED_AT = 100
WIDER_THAN_ARIAL = 1.16  # is DejaVu Sans, which an SVG asks for
NO_LETTER = "\U0010fffd"
PLAINER = str.maketrans({"–": "-", "…": "...", "·": "|", "→": ">"})


def width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


def wrapped(text: str, size: float, most: float) -> list[str]:
    """Return lines no wider than `most`, broken between words where that can be done."""
    lines = [""]
    room = most
    for word in re.findall(r"[\S\xa0]+", text):
        word_width = width(f" {word}", size)
        if lines[-1] and word_width > room:
            lines = [*lines, ""]
            room = most
        for letter in f" {word}" if lines[-1] else word:
            if lines[-1] and width(letter, size) > room:
                lines.append("")
                room = most
            lines[-1] += letter
            room -= width(letter, size)
    return lines


def font_for(text: str, size: float) -> tuple[Font, str]:
    """Return the first font with all the letters, and the text to draw in it. If no font has
    them all, try again with plain punctuation, such as "..." for "…"."""
    is_right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    # Pillow can lay out right-to-left text only with the library Raqm.
    if features.check("raqm") or not is_right_to_left:
        for shown in (text, text.translate(PLAINER)):
            for file in _installed_fonts():
                if all(_has_letter(file, letter) for letter in shown):
                    return _font(file, size), shown
    raise InputError(
        f"no installed font can show {text!r}. Draw it as SVG or HTML, or install DejaVu Sans "
        "and, for Chinese, Japanese or Korean, Noto Sans CJK."
    )


@cache
def _advance(letter: str) -> float:
    """Return a letter's width at the size 1."""
    file = _installed_fonts()[0]
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.3 if ord(letter) >= 0x1F000 else 1.05  # emoji are wider still
    if not _has_letter(file, letter):
        return 0.95
    measured = _font(file, MEASURED_AT).getlength(letter) / MEASURED_AT
    return measured if file == FILES[0] else measured * WIDER_THAN_ARIAL


@cache
def _has_letter(file: str | None, letter: str) -> bool:
    """Return whether a font has a letter. A font draws what it lacks as one and the same box."""
    font = _font(file, 24)
    return letter.isspace() or bytes(font.getmask(letter)) != bytes(font.getmask(NO_LETTER))


@cache
def _installed_fonts() -> list[str | None]:
    """Return those of FILES that are installed, and then None, for Pillow's own font."""
    found: list[str | None] = []
    for file in FILES:
        with suppress(OSError):
            _font(file, 24)
            found.append(file)
    return [*found, None]


@lru_cache
def _font(file: str | None, size: float) -> Font:
    size = max(1, size)
    return ImageFont.truetype(file, size) if file else ImageFont.load_default(size)
