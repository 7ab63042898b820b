"""A chart's rows as the file gives them, and everything that is wrong with them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from toolkit.files.sheets import numbered, read_sheet
from toolkit.files.source import Source
from toolkit.model import Array
from toolkit.model.graph import directed_graph
from toolkit.problems.org import columns
from toolkit.problems.org.ids import Ids, is_top_marker
from toolkit.wording import listed

TOP, UNKNOWN = -1, -2  # in place of a manager's number

OWN_MARKER = re.compile(r"(?i)(the )?board.*|ceo|top|root|self|no ?(one|body)|999+|\W+")

REPEATED = "repeated_id"  # listed, but no defect
TOLERATED = ("several_tops", REPEATED)


class Defect(NamedTuple):
    defect: str
    ids: list[str]
    lines: list[int]
    detail: str


class Roster:
    """For each row of `sheet`, `posts` holds its id's number (-1 for none), and `managers` its
    manager's, TOP or UNKNOWN."""

    def __init__(
        self,
        source: Any,
        *,
        id_column: str | None = None,
        manager_column: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> None:
        if isinstance(source, str | PathLike):
            source = Source.read(source, encoding)
        table = read_sheet(source, columns.header_test(id_column, manager_column), sheet=sheet)
        table = columns.with_header_settled(table)
        if table.cells.empty:
            raise table.source.error("the table has no people. Give a row for each.")
        self.id_column, self.manager_column = columns.find_columns(table, id_column, manager_column)
        self.sheet = columns.without_footer(table, self.id_column, self.manager_column)
        ids = columns.id_cells(self.sheet, self.id_column)
        self.posts, names = numbered(ids.mask(ids == ""))
        self.ids = Ids(names)
        self.managers = self._find_managers()

    def _find_managers(self) -> Array:
        cells, people = self.sheet.cells[self.manager_column], self.posts >= 0
        managers = self.ids.find(cells)
        unmatched = np.flatnonzero(managers < 0)
        managers[unmatched] = np.where(is_top_marker(cells.iloc[unmatched]), TOP, UNKNOWN)
        if not (people & (managers == TOP)).any():
            own, unknown = people & (managers == self.posts), people & (managers == UNKNOWN)
            if own.any():
                managers[own] = TOP
            elif len(set(self.posts[unknown])) == 1 and self._is_no_id(cells[unknown].iloc[0]):
                managers[unknown] = TOP
        return managers

    def _is_no_id(self, cell: str) -> bool:
        """Whether a cell is a marker of the file's own, and not a manager who is missing."""
        coded = self.ids.series.str.contains("[0-9]").all()
        return bool(OWN_MARKER.fullmatch(cell) or (coded and not re.search("[0-9]", cell)))

    @cached_property
    def defects(self) -> list[Defect]:
        return [*self._row_defects(), *self._repeats(), *self._cycles(), *self._several_tops()]

    def require_sound(self) -> None:
        if found := [defect for defect in self.defects if defect.defect not in TOLERATED]:
            more = f" There are {len(found)} defects in all." if len(found) > 1 else ""
            row = int(np.argmax(self.sheet.cells.index == found[0].lines[0]))
            raise self.sheet.error(
                row, f"{found[0].detail}{more} Run `toolkit org check` on the file for the list."
            )

    def _row_defects(self) -> Iterator[Defect]:
        cells, posts, managers = self.sheet.cells, self.posts, self.managers
        lines, written = cells.index.to_numpy(), cells[self.manager_column]
        for row in np.flatnonzero(posts < 0):
            yield Defect("missing_id", [], [int(lines[row])], "This row has no id.")
        rows = np.flatnonzero((posts >= 0) & ((managers == UNKNOWN) | (managers == posts)))
        for row, manager in zip(rows, written.iloc[rows], strict=True):
            id, line = self.ids.names[posts[row]], int(lines[row])
            if managers[row] == UNKNOWN:
                detail = f"{id} reports to {manager}, who is not in the chart."
                yield Defect("unknown_manager", [id], [line], detail)
            else:
                yield Defect("self_report", [id], [line], f"{id} reports to themselves.")

    def _repeats(self) -> Iterator[Defect]:
        counts = np.bincount(self.posts + 1)
        for post in np.flatnonzero(counts[1:] > 1).tolist():
            rows, id = self._rows[post], self.ids.names[post]
            if len(set(self.managers[rows])) > 1:
                managers = self.sheet.cells[self.manager_column].iloc[rows].unique()
                names = listed([name or "no one" for name in managers])
                yield self._defect("two_managers", [post], f"{id} has several managers: {names}.")
            else:
                detail = f"{id} is on {len(rows)} rows with one manager, and counts as one post."
                yield self._defect(REPEATED, [post], detail)

    def _cycles(self) -> Iterator[Defect]:
        size, posts, managers = len(self.ids.names), self.posts, self.managers
        rows = (posts >= 0) & (managers != posts)
        # Edges lead down, and everyone without a known manager hangs from one extra vertex.
        above = np.where(managers < 0, size, managers)
        graph = directed_graph(size + 1, above[rows], posts[rows])
        if graph.is_dag():
            return
        clusters = np.array(graph.connected_components("strong").membership)
        in_cycle = np.bincount(clusters)[clusters] > 1
        cycles = defaultdict(list)
        for post in np.flatnonzero(in_cycle).tolist():
            cycles[clusters[post]].append(post)
        for members in cycles.values():
            yield self._defect("cycle", members, f"{self._listed(members)} manage one another.")
        attached = set(graph.subcomponent(size, mode="out"))
        graph.add_edges((size, members[0]) for members in cycles.values())
        below = sorted(set(graph.subcomponent(size, mode="out")) - attached)
        if cut_off := [post for post in below if not in_cycle[post]]:
            detail = f"Cut off from the top, below a cycle: {self._listed(cut_off)}."
            yield self._defect("cut_off", cut_off, detail)

    def _several_tops(self) -> Iterator[Defect]:
        tops = np.unique(self.posts[(self.managers == TOP) & (self.posts >= 0)]).tolist()
        if len(tops) > 1:
            yield self._defect("several_tops", tops, f"{self._listed(tops)} have no manager.")

    @cached_property
    def _rows(self) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for row, post in enumerate(self.posts.tolist()):
            rows[post].append(row)
        return rows

    def _listed(self, posts: list[int]) -> str:
        return listed([self.ids.names[post] for post in posts])

    def _defect(self, name: str, posts: list[int], detail: str) -> Defect:
        lines = self.sheet.cells.index[[row for post in posts for row in self._rows[post]]]
        return Defect(name, [self.ids.names[post] for post in posts], sorted(lines), detail)
