"""Edits to delimited text. Quotes, spacing, line ends, titles and comments stay as they are.

A line is a line of the file, from 1. A record is the text of one row, which may span lines. A row
is an index into the sheet's cells, from 0, and `sheet.origins` maps its columns to those of the
file.
"""

import re
from collections.abc import Mapping

from toolkit.notes import note
from toolkit.reading.tables.edits import Edits, NewCell
from toolkit.reading.tables.formats.delimited import with_tabs
from toolkit.reading.tables.layout.headers import states_row_count
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import FORMULA

# These begin as a formula does, but can call nothing: +44 20 7946 x12, -5%, -$3, --, - see notes.
HARMLESS = re.compile(
    r"(?i)[-+][-0-9 \xa0.,/()%$€£¥]*(e[-+]?[0-9]+|(x|ext\.?) ?[0-9]+)?|[-+]( [^\W\d_]+[.,]?)+"
)
LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")
LINE_END = re.compile(r"\r\n?|\n")
QUOTED = r'"(?:[^"]|"")*+"'


def rewritten_text(sheet: Sheet, edits: Edits) -> str:
    """Return the text of the sheet's file with the edits made. It is copied record by record,
    leaving out the dropped rows, and the added rows follow the last of the old ones."""
    assert sheet.separator
    dialect, text = _Dialect(sheet.separator), sheet.source.as_written
    row_at_line = {line: row for row, line in enumerate(sheet.cells.index.tolist())}
    last_old_row = len(row_at_line) - edits.added - 1
    parts: list[str] = []
    position, line = 0, 1
    while position < len(text):
        row = row_at_line.get(line)  # None for a header, a title, a comment or a total
        # A record may span lines, within quotes. A title or a comment is one line.
        pattern = LINE if row is None and line not in edits.emptied else dialect.record
        match = pattern.match(text, position)
        assert match
        record, ending = match.groups()
        if row is None and line == len(sheet.above):  # the line just above the first row
            record = _with_row_count_corrected(sheet, record, len(edits.dropped) - edits.added)
        elif line in edits.emptied:  # a row of totals
            blanks = {sheet.origins[column]: "" for column in edits.emptied[line]}
            record = dialect.with_cells(record, blanks)
            note("The file's typed totals would be out of date, so they were emptied.")
        elif row in edits.cells:
            # In a file of tabs, a row that was typed by hand may have spaces in their place.
            if sheet.separator == "\t" and "\t" not in record and sheet.cells.iat[row, 1]:
                record = with_tabs(record, sheet.width)
            record = dialect.with_cells(record, _by_file_column(sheet, edits.cells[row]))
        if row not in edits.dropped:
            parts += [dialect.with_formulas_escaped(record), ending]
        if row == last_old_row and edits.added:
            lacks_line_end = not ending and row not in edits.dropped
            parts += _added_records(sheet, edits, dialect, start_new_line=lacks_line_end)
        position, line = match.end(), line + len(LINE_END.findall(match[0]))
    return "".join(parts)


def _added_records(
    sheet: Sheet, edits: Edits, dialect: "_Dialect", start_new_line: bool
) -> list[str]:
    """Return the text of each added row, with the kind of line end that the file uses first."""
    line_end = next(iter(LINE_END.findall(sheet.source.as_written[:20_000])), "\n")
    records = [
        dialect.new_record(_by_file_column(sheet, cells)) + line_end
        for cells in edits.new_rows(sheet).values()
    ]
    return [line_end, *records] if start_new_line else records


def _by_file_column(sheet: Sheet, cells: Mapping[int, NewCell]) -> dict[int, str]:
    """Return the cells' texts by their columns in the file, which may have more than the sheet."""
    return {sheet.origins[column]: cell.text for column, cell in cells.items()}


def _with_row_count_corrected(sheet: Sheet, line: str, dropped: int) -> str:
    """If this line states how many rows follow, as in a programming contest's input, return it
    less `dropped`. A wrong count would be read as a row. Return any other line as it is."""
    if sheet.header or not states_row_count([line.strip()], sheet.source.text, len(sheet.above)):
        return line
    return str(int(line) - dropped)


def _could_run_as_formula(text: str) -> bool:
    return bool(FORMULA.match(text)) and not HARMLESS.fullmatch(text)


class _Dialect:
    """Finds and replaces the cells of a record, in text with one separator."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        marks = r" \t" if separator == " " else re.escape(separator)
        cell = rf" *{QUOTED}[^{marks}\r\n]*|[^{marks}\r\n]*"
        self.record = re.compile(rf"((?:{cell})(?:[{marks}](?:{cell}))*)(\r\n?|\n|\Z)")
        self.cell = re.compile(
            rf"({QUOTED}|\S+)" if separator == " " else rf"(?:\A|[{marks}])({cell})"
        )

    def spans(self, record: str) -> list[tuple[int, int]]:
        """Return where each cell stands, without the spaces around it."""
        spans = []
        for match in self.cell.finditer(record):
            start = match.end(1) - len(match[1].lstrip())
            spans.append((start, start + len(match[1].strip())))
        return spans

    def with_cells(self, record: str, cells: Mapping[int, str]) -> str:
        """Return the record with the texts in `cells` put in their columns, from 0. A short
        record is extended, and a cell that was quoted stays so."""
        spans = self.spans(record)
        last = max((column for column, text in cells.items() if text), default=0)
        for column in range(len(spans), last + 1):
            record += self.separator + self._escaped(cells.get(column, ""), quoted=False)
        for column in sorted(cells, reverse=True):  # from the right, so that the spans stay valid
            if column < len(spans):
                start, end = spans[column]
                new = self._escaped(cells[column], quoted=record.startswith('"', start))
                record = record[:start] + new + record[end:]
        return record

    def new_record(self, cells: Mapping[int, str]) -> str:
        """Return a record with these texts, by column, and blanks in any columns between them."""
        return self.separator.join(
            self._escaped(cells.get(column, ""), quoted=False) for column in range(max(cells) + 1)
        )

    def with_formulas_escaped(self, record: str) -> str:
        """Put an apostrophe before each cell that a spreadsheet could run."""
        if re.search("[-=+@]", record):
            for start, end in reversed(self.spans(record)):
                cell = record[start:end].removeprefix('"').lstrip()
                if not cell.startswith("'") and _could_run_as_formula(
                    cell.removesuffix('"').rstrip()
                ):
                    record = f"{record[: end - len(cell)]}'{record[end - len(cell) :]}"
        return record

    def _escaped(self, text: str, quoted: bool) -> str:
        """Return text as a cell: after an apostrophe if it could run as a formula, and in quotes
        if it needs them or `quoted` is set."""
        text = "'" + text if _could_run_as_formula(text) else text
        needs_quotes = any(mark in text for mark in (self.separator, '"', "\r", "\n"))
        if quoted or needs_quotes or (self.separator == " " and not text):
            return '"' + text.replace('"', '""') + '"'
        return text
