"""Which character separates a table's cells. Each is tried, and must give a consistent table."""

import csv
import io
import re
from contextlib import suppress
from functools import cached_property

from toolkit.reading.source import Source
from toolkit.reading.tables.layout import headers
from toolkit.reading.tables.layout.comments import LONE_MARK, Record, without_comments
from toolkit.reading.tables.layout.headers import IsHeader

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SEP_LINE = re.compile(r'"?sep=(.)"?\n')  # Excel's own first line
FENCE = re.compile(r"(?m)^```\w*(?=\r|$)")  # around a table that was copied from Markdown
DECIMAL_COMMA = re.compile(r"(?<![\w,])[0-9][0-9.]*,[0-9]+(?![\w,])")
# Any comments, and then so many rows.
OPENING = re.compile(rf"\A(?:\s*[#%].*)*+(?:[\s,;|]*+.+){{,{headers.SAMPLE}}}")
SAMPLE_CHARACTERS = 300_000


class Split:
    """The first records of a text, as one separator splits them."""

    def __init__(self, text: str, separator: str, is_header: IsHeader, one_column: bool) -> None:
        self.separator = separator
        self.records = _parse_records(text, separator)
        self.width = headers.usual_width(self.records)
        header = headers.find_header(self.records, is_header)
        if separator == " ":  # which splits any title into words
            fits = header is not None and len(header.cells) == self.width
            header = header if fits else self._header_in_comment(text, is_header)
        self.header = header if header and (len(header.cells) > 1 or one_column) else None

    def rows_below(self, line: int) -> list[list[str]]:
        """Return the cells of each record after this line of the file, comments apart."""
        return [row.cells for row in without_comments(self.records, self.width) if row.line > line]

    @cached_property
    def rows(self) -> list[list[str]]:
        """The records that are surely data: from the first of the usual width."""
        rows = self.rows_below(self.header.line if self.header else 0)
        return rows[next((at for at, row in enumerate(rows) if len(row) == self.width), 0) :]

    @property
    def score(self) -> tuple[bool, bool, int]:
        """How well the separator fits, as a key to compare: whether it reveals a header, whether
        the first two columns share names, and how many rows it gives the usual width."""
        pairs = [row[:2] for row in self.rows if len(row) > 1]
        firsts, seconds = ({pair[column] for pair in pairs} - {""} for column in (0, 1))
        linked = bool(firsts & seconds) and 2 * len(pairs) >= len(self.rows)
        return (
            bool(self.header),
            linked,
            sum(self.width > 1 and len(row) == self.width for row in self.rows),
        )

    def holds(self, marks: str) -> bool:
        """Return whether a cell has one of these characters in it, decimal commas apart."""
        cells = DECIMAL_COMMA.sub("", "\n".join(cell for row in self.rows for cell in row))
        return any(mark in cells for mark in marks)

    @property
    def holds_spaces(self) -> bool:
        """Whether a space stands inside a cell, in some row that the separator does split."""
        return any(" " in "".join(row) for row in self.rows if len(row) > 1)

    def _header_in_comment(self, text: str, is_header: IsHeader) -> Record | None:
        """Return a header such as `# source target weight`, just above the rows."""
        above = self.records[0].line - 1 if self.records else 0
        cells = text.split("\n")[above - 1].lstrip("#% \t").split() if above else []
        return Record(above, cells) if len(cells) == self.width and is_header(cells[:2]) else None


def looks_like_table(source: Source, is_header: IsHeader) -> bool:
    """Return whether a text has a table's ending, a known header, rows that name each other, or
    mostly even rows with something other than spaces between their cells."""
    if source.suffix in (".csv", ".tsv"):
        return True
    for mark in SEPARATORS.values():
        split = Split(_sample_text(source), mark, is_header, one_column=False)
        has_header, is_linked, even_rows = split.score
        if has_header or is_linked or (mark != " " and 2 * even_rows > len(split.records)):
            return True
    return False


def _sample_text(source: Source) -> str:
    """Return the file's opening comments and first rows, without Markdown's code fences."""
    return FENCE.sub("", OPENING.findall(source.text[:SAMPLE_CHARACTERS])[0])


def choose_split(
    source: Source, is_header: IsHeader, given_separator: str | None, one_column: bool
) -> Split:
    """Split the first rows by the separator that the user or the file states, or else by the one
    with the best score. A tab wins a tie, a comma may lose one, and any other tie is an error."""
    text = _sample_text(source)
    if given_separator is not None:
        separator = SEPARATORS.get(given_separator.lower().replace("\\t", "tab"), given_separator)
        if len(separator) != 1 or separator.isalnum() or separator in '"\r\n':
            raise source.error(
                f"`separator=` is {given_separator!r}. Give one mark, or tab or space."
            )
        return Split(text, separator, is_header, one_column)
    if stated := SEP_LINE.match(text):
        return Split(text, stated[1], is_header, one_column)
    splits = {mark: Split(text, mark, is_header, one_column) for mark in SEPARATORS.values()}
    # Spaces also stand inside cells, so they separate only where nothing else does.
    by_tabs = splits["\t"]
    is_tabbed = 2 * sum(len(row) > 1 for row in by_tabs.rows) > len(by_tabs.rows)
    if one_column or is_tabbed or by_tabs.holds_spaces or splits[" "].holds(",;|"):
        del splits[" "]
    best = max(split.score for split in splits.values())
    tied = [split for split in splits.values() if split.score == best]
    if tied[0].separator == "\t" or not any(best):
        return tied[0]
    # A comma loses to a separator that leaves no commas in the cells but decimal ones.
    if any(split.separator != "," and not split.holds(",") for split in tied):
        tied = [split for split in tied if split.separator != ","]
    if len(tied) > 1:
        rivals = " or ".join(repr(split.separator) for split in tied)
        raise source.error(
            f"the cells could be separated by {rivals}. Say which with `separator=`, "
            "or add a header."
        )
    return tied[0]


def normalize_spaces(text: str) -> str:
    """Prepare text whose cells are split at spaces: a tab is one too, and a lone # begins a
    comment."""
    text = LONE_MARK.sub("", text) if "#" in text or "%" in text else text
    if not any(gap in f"\n{text}\n" for gap in ("\t", "\n ", " \n")):
        return text
    return "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))


def _parse_records(text: str, separator: str) -> list[Record]:
    """Return the records that hold anything."""
    lines = io.StringIO(normalize_spaces(text) if separator == " " else text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records: list[Record] = []
    lines_read = 0
    with suppress(csv.Error):  # the full parse reports it
        for raw_cells in reader:
            if any(cells := [cell.strip() for cell in raw_cells]):
                records.append(Record(reader.line_num, cells, lines[lines_read]))
            lines_read = reader.line_num
    return records
