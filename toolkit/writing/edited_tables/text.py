"""Edits to delimited text. Quotes, spacing, line ends, titles and comments stay as they are."""

import re
from collections.abc import Mapping

from toolkit.notes import note
from toolkit.reading.tables.edits import Edits
from toolkit.reading.tables.formats.delimited import with_tabs
from toolkit.reading.tables.layout.headers import states_row_count
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import FORMULA

# These begin as a formula does, but can call nothing: +44 20 7946 x12, -5%, -$3, --, - see notes.
HARMLESS = re.compile(
    r"(?i)[-+][-0-9 \xa0.,/()%$€£¥]*(e[-+]?[0-9]+|(x|ext\.?) ?[0-9]+)?|[-+]( [^\W\d_]+[.,]?)+"
)
LINE = re.compile(r"([^\r\n]*)(\r\n?|\n|\Z)")
QUOTED = r'"(?:[^"]|"")*+"'


def rewritten_text(sheet: Sheet, edits: Edits) -> str:
    assert sheet.separator
    dialect, text = _Dialect(sheet.separator), sheet.source.as_written
    rows = {line: row for row, line in enumerate(sheet.cells.index.tolist())}
    parts: list[str] = []
    position = 0
    line = 1
    last_old_row = len(rows) - edits.added - 1
    while position < len(text):
        row = rows.get(line)
        # A record may span lines, within quotes. A title or a comment is one line.
        pattern = LINE if row is None and line not in edits.emptied else dialect.record
        match = pattern.match(text, position)
        assert match
        record, ending = match.groups()
        if row is None and line == len(sheet.above):
            record = _with_row_count_corrected(sheet, record, len(edits.dropped) - edits.added)
        elif line in edits.emptied:
            blanks = {sheet.origins[column]: "" for column in edits.emptied[line]}
            record = dialect.with_cells(record, blanks)
            note("The file's typed totals would be out of date, so they were emptied.")
        elif row in edits.cells:
            if sheet.separator == "\t" and "\t" not in record and sheet.cells.iat[row, 1]:
                record = with_tabs(record, sheet.width)
            new = {sheet.origins[column]: cell.text for column, cell in edits.cells[row].items()}
            record = dialect.with_cells(record, new)
        if row not in edits.dropped:
            parts += dialect.with_formulas_escaped(record), ending
        if row == last_old_row and edits.added:
            line_end = next(iter(re.findall(r"\r\n?|\n", text[:20_000])), "\n")
            parts.append("" if ending or row in edits.dropped else line_end)
            for cells in edits.new_rows(sheet).values():
                parts += (
                    dialect.new_record(
                        {sheet.origins[column]: cell.text for column, cell in cells.items()}
                    ),
                    line_end,
                )
        position, line = match.end(), line + len(re.findall(r"\r\n?|\n", match[0]))
    return "".join(parts)


def _with_row_count_corrected(sheet: Sheet, line: str, dropped: int) -> str:
    """Correct the number of rows. A contest's first line counts the rows, and would be read as a
    row if it were wrong."""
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
        spans = self.spans(record)
        last = max((column for column, text in cells.items() if text), default=0)
        for column in range(len(spans), last + 1):
            record += self.separator + self._escaped(cells.get(column, ""), quoted=False)
        for column in sorted(cells, reverse=True):
            if column < len(spans):
                start, end = spans[column]
                new = self._escaped(cells[column], quoted=record.startswith('"', start))
                record = record[:start] + new + record[end:]
        return record

    def new_record(self, cells: Mapping[int, str]) -> str:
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
        text = "'" + text if _could_run_as_formula(text) else text
        needs_quotes = any(mark in text for mark in (self.separator, '"', "\r", "\n"))
        if quoted or needs_quotes or (self.separator == " " and not text):
            return '"' + text.replace('"', '""') + '"'
        return text
