"""A chart's rows as the file gives them, and everything that is wrong with them.

A post is one position in the chart, known by its number. In a job share, several rows have one
post. A top is a post with no manager.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.forests import cyclic_components
from toolkit.notes import note
from toolkit.reading.org import titles
from toolkit.reading.org.ids import TOP_MARKERS, VACANT
from toolkit.reading.org.matching import TOP, UNKNOWN, ColumnMatch, IdColumns, find_match
from toolkit.reading.org.people import People
from toolkit.reading.source import Source, as_source
from toolkit.reading.tables.formats.frames import with_index_as_columns
from toolkit.reading.tables.layout.first_row import Role, TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.totals import without_total
from toolkit.reading.tables.values.amounts import is_amount
from toolkit.reading.tables.values.names import ROUNDED, normalize_names, read_names
from toolkit.reading.toml_file import TomlFile, is_toml
from toolkit.search.arrays import directed_graph
from toolkit.wording import listed

# A file's own word for no manager, such as `The Board`, `9999` or `???`.
OWN_MARKER = re.compile(r"(?i)(the )?board.*|ceo|top|root|self|no ?(one|body)|999+|#n/a|\W+")
# Such as `Grand total: 12`, `(12 rows affected)`, `Count: 12` or `Exported on Monday`.
FOOTER = (
    r"(?i)(grand |sub)?totals?( (rows|records|employees|staff|people|headcount|count))?\W*[0-9.,]*"
    r"|\(?\d+ (rows?|records|employees|people)\b.*|.*: *\d+"
    r"|(report )?(generated|exported|printed) (on|by|at|from|\d).*"
)
CODE = "[^ ]*[0-9][^ ]*"  # such as `E017`
# Words or a date, such as `Sales`, `Page 2` or `2024-03-01`.
NO_CODE = r"[^0-9]*|.*([a-z]{3}[ :]| [a-z]{3}).*|[0-9]{4}-[0-9]{2}-[0-9]{2}.*"

OPTIONS = (
    "id_column",
    "manager_column",
    "sheet",
    "separator",
    "label_column",
    "decimal",
    "repeated_rows",
)
REPEATED = "repeated_id"  # it is listed with the defects, but does not count as one
TOLERATED = ("several_tops", REPEATED)


class Defect(NamedTuple):
    name: str  # such as "cycle"
    ids: list[str]
    lines: list[int]
    detail: str


class Roster:
    """A chart's table with its ids and managers looked up. Unlike a `Chart`, it may have defects.

    For each row of `sheet`, `posts` holds its id's number (-1 for none), and `managers` its
    manager's, TOP or UNKNOWN. `non_person_rows` are those that hold no one, such as a total.
    `table` is the whole table, with those rows too.
    """

    def __init__(self, source: Any, *, encoding: str | None = None, **options: Any) -> None:
        """Read a file, a DataFrame, or a TOML file that names the file and holds its options."""
        source = as_source(source, encoding)
        chosen = {name: value for name, value in options.items() if value is not None}
        if isinstance(source, Source) and is_toml(source):
            spec = TomlFile(source).allow("file", "encoding", *OPTIONS)
            source = spec.named_file()
            chosen = spec.options(OPTIONS) | chosen
        if unknown := chosen.keys() - OPTIONS:
            raise InputError(f"`{unknown.pop()}=` does not apply to a chart. Leave it out.")
        self._read(source, **chosen)

    def _read(
        self,
        source: Any,
        *,
        id_column: str | None = None,
        manager_column: str | None = None,
        sheet: str | None = None,
        separator: str | None = None,
        label_column: str | Sequence[str] | None = None,
        decimal: str | None = None,
        repeated_rows: str | None = None,
    ) -> None:
        """Read the table, find its columns of ids and managers, and leave out the rows that hold
        no one. Tell the user if the ids came from a column with an unusual title."""
        if repeated_rows not in (None, "once", "each"):
            raise InputError(f"`repeated_rows=` is {repeated_rows!r}. Give once or each.")
        self.repeated_rows = repeated_rows
        self._frame = with_index_as_columns(source) if isinstance(source, pd.DataFrame) else None
        form = _table_form(id_column, manager_column)
        table = read_sheet(source, form, sheet=sheet, separator=separator, decimal=decimal)
        if table.cells.empty:
            raise table.source.error("the table has no people. Give a row for each.")
        labels = titles.one_or_more(label_column)
        self._label_columns = [table.column(name, "label_column") for name in labels]
        self.table = table
        match = _without_non_person_rows(find_match(table, id_column, manager_column))
        self.non_person_rows = table.only(~table.cells.index.isin(match.sheet.cells.index))
        named_ids = () if id_column is None else (table.column(id_column, "id_column"),)
        self._adopt(match, named_ids or match.id_columns)
        keys = [key for column, key in enumerate(table.keys) if column in self.id_columns]
        is_usual = not table.header or all(map(titles.ID_OR_NAME.matches, keys))
        if id_column is None and table.width > 2 and not is_usual:
            note(f"{table.source.name}: the ids were taken from {table.titles(self.id_columns)}.")

    def _adopt(self, match: ColumnMatch, id_columns: IdColumns) -> None:
        """Adopt a match of columns. `self.match` has the ids by which managers are written, and
        `self.id_match` those that results show. They differ if, say, managers are written by name
        and the user asks for codes."""
        self.match = match
        self.sheet = match.sheet
        self.manager_column = match.manager_column
        has_same_ids = id_columns == match.id_columns
        self.id_match = id_match = (
            match if has_same_ids else ColumnMatch(self.sheet, id_columns, self.manager_column)
        )
        self.id_columns = id_columns
        self.posts = id_match.posts
        self.ids = id_match.ids
        self.people = People(id_match, self._label_columns, self._frame)
        self._require_undamaged_ids()
        self.managers = self._mark_top(
            id_match.managers.copy() if has_same_ids else match.managers_numbered_as(id_match)
        )

    def with_sheet(self, sheet: Sheet) -> "Roster":
        """Return the roster of this table with other cells, or more rows. Those have no manager
        yet."""
        other = self._copy_with(
            ColumnMatch(sheet, self.match.id_columns, self.manager_column), self.id_columns
        )
        other.managers[np.flatnonzero(self.managers == TOP)] = TOP  # whatever marked them as tops
        other.managers[len(self.managers) :] = UNKNOWN
        return other

    def with_columns(self, id_columns: IdColumns, manager_column: int) -> "Roster":
        """Return the roster that other columns of this table give."""
        match = _without_non_person_rows(ColumnMatch(self.table, id_columns, manager_column))
        return self._copy_with(match, id_columns)

    def _copy_with(self, match: ColumnMatch, id_columns: IdColumns) -> "Roster":
        """Return a copy of this roster whose ids and managers come from another match of
        columns."""
        other = Roster.__new__(Roster)
        for name in ("repeated_rows", "table", "non_person_rows", "_frame", "_label_columns"):
            setattr(other, name, getattr(self, name))
        other._adopt(match, id_columns)
        return other

    def repeated_rows_mask(self, amounts: Array) -> Array:
        """Return a mask of the rows that have the id, the name and the amount of an earlier one."""
        if len(self.posts) == len(self.ids.names):
            return np.zeros(len(amounts), bool)
        names = [
            normalize_names(self.sheet.cells[column]) for column in self.people.usual_name_columns
        ]
        rows = pd.DataFrame(dict(enumerate([self.posts, amounts, *names])))
        is_repeat: Array = rows.duplicated().to_numpy() & (amounts != 0) & (self.posts >= 0)
        return is_repeat

    @cached_property
    def parents(self) -> Array:
        """Each post's manager or TOP; UNKNOWN where its rows name several, or no one known."""
        parents: Array = self.managers[self.first_rows]
        rows = np.flatnonzero(self.posts >= 0)
        posts = self.posts[rows]
        disagrees = self.managers[rows] != parents[posts]
        parents[posts[disagrees]] = UNKNOWN
        return parents

    @cached_property
    def vacant(self) -> Array:
        """A mask of the tops whose id begins with `(vacant)`, as a what-if writes a removed top."""
        marks: Array = self.ids.series.str.startswith(VACANT).to_numpy() & (self.parents == TOP)
        return marks

    @property
    def rows_with_id(self) -> int:
        return int((self.posts >= 0).sum())

    @property
    def first_rows(self) -> Array:
        """Each post's first row."""
        return self.id_match.first_rows

    def _require_undamaged_ids(self) -> None:
        """Refuse ids or managers that a spreadsheet has rounded, as in `1.23E+15`, or replaced
        with an error. `read_names` raises for those."""
        for column in {*self.id_columns, *self.match.id_columns}:
            read_names(self.sheet, column)
        managers = self.sheet.checked_cells(self.manager_column)
        if self.match.unknown_count and (rounded := managers.str.fullmatch(ROUNDED)).any():
            read_names(self.sheet.only(rounded.to_numpy()), self.manager_column)

    def _mark_top(self, managers: Array) -> Array:
        """Mark the top, if no row is marked as one. It is then someone who reports to themselves,
        or whose manager is a word such as `Board`."""
        cells = self.sheet.cells[self.manager_column]
        has_id = self.posts >= 0
        if not (has_id & (managers == TOP)).any():
            is_own_manager = has_id & (managers == self.posts)
            unknown = has_id & (managers == UNKNOWN)
            if is_own_manager.any():
                managers[is_own_manager] = TOP
            elif len(set(self.posts[unknown])) == 1 and self._is_own_top_marker(
                cells[unknown].iloc[0]
            ):
                managers[unknown] = TOP
        return managers

    def _is_own_top_marker(self, cell: str) -> bool:
        """Return whether an unknown manager is the file's own way to say "no manager": a word
        such as `Board`, or any text without a digit where every id has one."""
        coded = self.match.ids.series.str.contains("[0-9]").all()
        return bool(OWN_MARKER.fullmatch(cell) or (coded and not re.search("[0-9]", cell)))

    @cached_property
    def defects(self) -> list[Defect]:
        return [*self._row_defects(), *self._repeated_ids(), *self._cycles(), *self._several_tops()]

    @property
    def blocking_defects(self) -> list[Defect]:
        """The defects that would make a figure leave people out, so that no `Chart` can be
        built."""
        return [defect for defect in self.defects if defect.name not in TOLERATED]

    def require_valid(self) -> None:
        """Raise an error at the line of the first blocking defect, if there is one. Where no
        manager at all was found among the ids, suggest that the manager column is the wrong one."""
        if defects := self.blocking_defects:
            more = f" There are {len(defects)} defects in all." if len(defects) > 1 else ""
            row = int(np.argmax(self.sheet.cells.index == defects[0].lines[0]))
            if (
                not self.match.known_count
                and defects[0].name == "unknown_manager"
                and len(defects) > 1
            ):
                ids = self.sheet.titles(self.id_columns)
                more = f" No manager is among the ids in {ids}: check `manager_column=`."
            raise self.sheet.error(
                row, f"{defects[0].detail}{more} Run `org_check` on the file for the list."
            )

    def _row_defects(self) -> Iterator[Defect]:
        """Yield a defect for each row that has no id, has an unknown manager, or is its own
        manager."""
        cells, posts, managers = self.sheet.cells, self.posts, self.managers
        lines = cells.index.to_numpy()
        written = cells[self.manager_column]
        for row in np.flatnonzero(posts < 0):
            placeholder = cells[self.id_columns[0]].iloc[row]
            detail = (
                f"This row has no id of its own, only {placeholder}."
                if placeholder
                else "This row has no id."
            )
            yield Defect("missing_id", [], [int(lines[row])], detail)
        rows = np.flatnonzero((posts >= 0) & ((managers == UNKNOWN) | (managers == posts)))
        for row, manager in zip(rows, written.iloc[rows], strict=True):
            id = self.ids.names[posts[row]]
            line = int(lines[row])
            if managers[row] == UNKNOWN:
                detail = f"{id} reports to {manager}, who is not in the chart."
                yield Defect("unknown_manager", [id], [line], detail)
            else:
                yield Defect("self_report", [id], [line], f"{id} reports to themselves.")

    def _repeated_ids(self) -> Iterator[Defect]:
        """Yield an entry for each id that is on several rows: `two_managers` if the rows name
        different managers, and otherwise the harmless `REPEATED`."""
        row_counts = np.bincount(self.posts[self.posts >= 0])
        for post in np.flatnonzero(row_counts > 1).tolist():
            rows = self._rows_by_post[post]
            id = self.ids.names[post]
            if len(set(self.managers[rows])) > 1:
                managers = self.sheet.cells[self.manager_column].iloc[rows].unique()
                names = listed([name or "no one" for name in managers])
                yield self._defect("two_managers", [post], f"{id} has several managers: {names}.")
            else:
                detail = f"{id} is on {len(rows)} rows with one manager, and counts as one post."
                yield self._defect(REPEATED, [post], detail)

    def _cycles(self) -> Iterator[Defect]:
        """Yield a defect for each cycle of managers, and then one for all the posts below the
        cycles."""
        size = len(self.ids.names)
        posts, managers = self.posts, self.managers
        has_edge = (posts >= 0) & (managers != posts)
        # Edges lead down. Tops, and posts whose manager is unknown, hang from one extra vertex.
        root = size
        has_known_manager = managers >= 0
        above = np.where(has_known_manager, managers, root)
        graph = directed_graph(size + 1, above[has_edge], posts[has_edge])
        cycle_members = cyclic_components(graph)
        if not cycle_members:
            return
        for members in cycle_members:
            yield self._defect("cycle", members, f"{self._listed(members)} manage one another.")
        # Join each cycle to the extra vertex. What only then can be reached lies below a cycle.
        below_tops = set(graph.subcomponent(root, mode="out"))
        graph.add_edges((root, members[0]) for members in cycle_members)
        in_or_below_cycles = set(graph.subcomponent(root, mode="out")) - below_tops
        if cut_off := sorted(in_or_below_cycles.difference(*cycle_members)):
            detail = f"Cut off from the top, below a cycle: {self._listed(cut_off)}."
            yield self._defect("cut_off", cut_off, detail)

    def _several_tops(self) -> Iterator[Defect]:
        tops = np.unique(self.posts[(self.managers == TOP) & (self.posts >= 0)]).tolist()
        if len(tops) > 1:
            yield self._defect("several_tops", tops, f"{self._listed(tops)} have no manager.")

    @cached_property
    def _rows_by_post(self) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for row, post in enumerate(self.posts.tolist()):
            rows[post].append(row)
        return rows

    def _listed(self, posts: list[int]) -> str:
        return listed([self.ids.names[post] for post in posts])

    def _defect(self, name: str, posts: list[int], detail: str) -> Defect:
        lines = self.sheet.cells.index[[row for post in posts for row in self._rows_by_post[post]]]
        return Defect(name, [self.ids.names[post] for post in posts], sorted(lines), detail)


def _table_form(id_name: str | None, manager_name: str | None) -> TableForm:
    """Return what the table reader should expect of a chart: how to know its header, and which
    two columns name people. Those are the first two, unless an option gives a column's number.

    A first row whose cells are no one's manager, and have no manager, is a header.
    """
    # An option may give a column by its number, from 1.
    positions = [
        int(name) - 1 if str(name).isdigit() and name and int(name) else default
        for name, default in ((id_name, 0), (manager_name, 1))
    ]
    is_header = titles.header_test(id_name, manager_name)
    return TableForm(
        is_header,
        name_columns=positions,
        is_known=lambda name: name.lower() in TOP_MARKERS,
        otherwise=Role.HEADER,
    )


def _without_non_person_rows(match: ColumnMatch) -> ColumnMatch:
    """Return the match without the rows that hold no one, such as `Total`, `Exported on Monday`
    or a section's name. Such a row has no id, no reports, and nothing else but amounts."""
    sheet, skipped = match.sheet, _find_non_person_rows(match)
    is_kept = ~np.isin(np.arange(len(sheet.cells)), list(skipped))
    if not is_kept.any():
        return match
    if skipped:
        note(
            f"{sheet.source.name}: no person was seen in {listed([*map(repr, skipped.values())])}."
        )
        sheet = sheet.only(is_kept)
    # A last row with no manager and no reports may still be a row of totals.
    has_reports = match.posts[is_kept][-1] in match.managers
    if sheet.cells[match.manager_column].iloc[-1] == "" and not has_reports:
        sheet = without_total(sheet, [match.id_columns[0], match.manager_column])
    return (
        match
        if sheet is match.sheet
        else ColumnMatch(sheet, match.id_columns, match.manager_column)
    )


def _find_non_person_rows(match: ColumnMatch) -> dict[int, str]:
    """Return the rows that hold no one, each with the first text in it. Only the last row, and rows
    with no manager, are considered."""
    cells = match.sheet.cells
    ids, managers = cells[match.id_columns[0]], cells[match.manager_column]
    unmanaged = (managers == "").to_numpy() | (np.arange(len(ids)) == len(ids) - 1)
    rows = np.flatnonzero(unmanaged)
    # Anyone who has reports is a person.
    rows = rows[(match.posts[rows] < 0) | ~np.isin(match.posts[rows], match.managers)]
    managed_ids = ids[~unmanaged]
    are_codes = len(managed_ids) > 0 and managed_ids.head(1000).str.fullmatch(CODE).all()
    non_person_rows = {}
    for row, values in zip(rows.tolist(), cells.iloc[rows].to_numpy().tolist(), strict=True):
        # A row holds no one if its first text is a footer, or is mere words where the ids are codes
        # such as `E017`, and if only amounts follow.
        first, *rest = filter(None, values)
        is_words = are_codes and not values[match.manager_column] and re.fullmatch(NO_CODE, first)
        has_id = values[match.id_columns[0]] not in ("", first)
        has_only_amounts = not has_id and all(map(is_amount, rest))
        if has_only_amounts and (re.fullmatch(FOOTER, first) or (is_words and first == values[0])):
            non_person_rows[row] = first
    return non_person_rows
