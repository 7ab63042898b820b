"""Tells file formats by their first bytes, unpacks gzip, and refuses unsupported formats."""

import gzip
import io
import zlib

from toolkit.errors import InputError, TooLargeError

MAX_BYTES = 200_000_000
GZIP, ZIP, PARQUET = b"\x1f\x8b", b"PK\3\4", b"PAR1"
JPEG = b"\xff\xd8\xff"
PICTURES = (b"\x89PNG", b"GIF87a", b"GIF89a", JPEG)

SAVE_AS = "Open it, and save it as xlsx or CSV"
UNPACK = "Unpack it, or pack it with gzip"
UNSUPPORTED_BY_SIGNATURE = {
    b"\xd0\xcf\x11\xe0": f"an old Excel workbook (.xls), or one with a password. {SAVE_AS}",
    b"%PDF-": "a PDF. Export its table from where it came, as xlsx or CSV",
    b"SQLite format 3": "an SQLite database. Export the table as CSV",
    b"ARROW1": "an Arrow or Feather table. Save it as Parquet or CSV",
    b"\x93NUMPY": "a NumPy array (.npy). Save it as CSV",
    b"{\\rtf": "rich text (.rtf). Save it as plain text",
    b"BZh91AY": f"packed with bzip2. {UNPACK}",
    b"\xfd7zXZ": f"packed with xz. {UNPACK}",
    b"\x28\xb5\x2f\xfd": f"packed with Zstandard. {UNPACK}",
    b"7z\xbc\xaf": f"a 7-Zip archive. {UNPACK}",
}
UNSUPPORTED_BY_ZIP_MEMBER = {
    b"opendocument.spreadsheet": f"an OpenDocument spreadsheet (.ods). {SAVE_AS}",
    b"xl/workbook.bin": f"a binary Excel workbook (.xlsb). {SAVE_AS}",
    b"Index/Document.iwa": "an Apple Numbers document. Export it as xlsx or CSV",
    b"word/document.xml": "a Word document. Copy its table into a spreadsheet",
}


def unpacked(name: str, data: bytes) -> bytes:
    """Return the bytes, unpacked if gzipped. Refuse an unsupported format, and say which it is."""
    if data.startswith(GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{name}: the gzip file is damaged ({error}). Get it again.") from None
        if len(data) > MAX_BYTES:
            raise TooLargeError(f"{name}: it unpacks to over 200 MB, which is the limit. Split it.")
    if description := _unsupported_format(data):
        raise InputError(f"{name}: this is {description}.")
    return data


def _unsupported_format(data: bytes) -> str | None:
    """Return the name of the data's format and what to do about it, if it is one that we
    recognise but cannot read. Return None for any other data."""
    # An archive lists its members at its end, and a workbook cut short has no such list.
    if data.startswith(ZIP) and b"PK\5\6" in data[-70_000:] and b"xl/workbook.xml" not in data:
        matches = (
            description
            for member, description in UNSUPPORTED_BY_ZIP_MEMBER.items()
            if member in data
        )
        return next(matches, f"a zip archive, and no xlsx workbook. {UNPACK}")
    if data[257:263] in (b"ustar\0", b"ustar "):
        return "a tar archive. Unpack it, and give the file that is in it"
    return next(
        (
            description
            for signature, description in UNSUPPORTED_BY_SIGNATURE.items()
            if data.startswith(signature)
        ),
        None,
    )
