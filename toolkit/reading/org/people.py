"""Who is meant by an id or a label, and how each post is shown.

A post is one position in the chart, known by its number. In a job share, several rows have one
post. A label is the text that is shown for a post, such as a name.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from toolkit.errors import InputError, suggest
from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.reading.org import titles
from toolkit.reading.org.ids import as_list, as_text
from toolkit.reading.org.matching import ColumnMatch
from toolkit.reading.tables.values.names import normalize_names
from toolkit.type_names import CellValue
from toolkit.wording import listed

NO_ONE, SEVERAL = -1, -2  # in place of a post's number
SHARED = " / "  # between the values of those who share a post


class People:
    """Finds the post that an id, a name or a label means, and gives each post's label.

    `label_columns` are those that the user asked for. With none, names still find people. `frame`
    is the DataFrame that the chart came as, if it did.
    """

    def __init__(
        self, match: ColumnMatch, label_columns: Sequence[int], frame: pd.DataFrame | None
    ) -> None:
        self.match = match
        self.label_columns = label_columns
        self._frame = frame
        self.ids = match.ids
        self.sheet = match.sheet
        self.name = match.sheet.source.name

    @property
    def choices(self) -> Choices:
        """How the chart was read. A result names its two columns, if the header has others."""
        sheet = self.sheet
        ids = [*map(sheet.option_for, self.match.id_columns)]
        manager = sheet.option_for(self.match.manager_column)
        columns = {"id_column": " and ".join(ids), "manager_column": manager}
        facts = columns if sheet.header and sheet.width > 2 else {}
        # No option can name an id that takes two columns, as a first and a last name do.
        options = columns if len(ids) == 1 else {"manager_column": manager}
        return sheet.source.choices | sheet.choices | Choices(facts, options)

    def find(self, person: object) -> int:
        """Return the post that an id, a name or a label means. Raise an error if there is not
        just one."""
        post = self.ids.numbers.get(str(person))
        return int(self.find_all([person])[0]) if post is None else post

    def find_whole_post(self, person: object) -> int:
        """Do as `find` does, but refuse the name of one of several people who share a post."""
        post = self.ids.numbers.get(str(person))
        return int(self.find_whole_posts([person])[0]) if post is None else post

    def find_whole_posts(self, people: Iterable[object]) -> Array:
        """Find the posts to remove or move. Refuse the name of one job sharer, since the change
        would also hit the other."""
        people = as_list(people, "ids")
        posts = self.find_all(people)
        if len(self.match.posts) == len(self.ids.names):  # a row for each post, so none is shared
            return posts
        # Only the posts that were given by a name, and not by their id, need the check.
        for post in posts[self.ids.find(as_text(people)) < 0].tolist():
            names = self._sharers_by_post.get(post, [])
            if len(names) > 1:
                id = self.ids.names[post]
                raise InputError(
                    f"{listed(names)} share the post {id}, and a change is to the whole post. "
                    f"Give the id {id}, or edit one row in the chart."
                )
        return posts

    @cached_property
    def _sharers_by_post(self) -> dict[int, list[str]]:
        """The distinct names on the rows of each post that has several rows."""
        posts = pd.Series(self.match.posts)
        rows = np.flatnonzero(posts.duplicated(keep=False))
        names = self._row_labels(self.name_columns).iloc[rows]
        return {
            int(post): sharers.unique().tolist()  # type: ignore[call-overload]
            for post, sharers in names.groupby(self.match.posts[rows])
        }

    def find_all(self, people: Iterable[object]) -> Array:
        """Return the post of each id, name or label. Raise an error for the first that means no
        post, or several."""
        people = as_list(people, "ids")
        if (posts := self.ids.find_integers(people)) is not None:
            return posts
        names = as_text(people)
        posts = self.look_up(names)
        if (posts < 0).any():
            first_unknown = names.iloc[int((posts < 0).argmax())]
            raise InputError(f"{self.name}: {self.not_found_message(first_unknown)}")
        return posts

    def look_up(self, names: pd.Series[str]) -> Array:
        """Return the post that each name means, or NO_ONE or SEVERAL. An id outranks a label."""
        named_posts = self.ids.find(names)
        missing = np.flatnonzero(named_posts < 0)
        if len(missing) and len(self._posts_by_label):
            by_label = self._posts_by_label
            # One entry for each label: its post, or SEVERAL if more than one post has it.
            posts = by_label.mask(by_label.index.duplicated(keep=False), SEVERAL)
            posts = posts[~posts.index.duplicated()]
            named_posts[missing] = posts.reindex(
                normalize_names(names.iloc[missing]), fill_value=NO_ONE
            )
        return named_posts

    def not_found_message(self, name: str) -> str:
        """Say why a name finds no one post. If several people have it, list their ids. Otherwise
        suggest a similar name, or show what an id looks like."""
        by_label = self._posts_by_label
        posts = by_label[by_label.index == normalize_names(as_text([name]))[0]]
        if len(posts):
            ids = listed([self.ids.names[post] for post in sorted(posts)], most=30)
            return f"{len(posts):,} people are called {name!r}. Give one of their ids: {ids}."
        labels = self.labels(self.name_columns).tolist() if self.name_columns else []
        hint = (
            suggest(name, [*self.ids.names, *labels])
            or f" Its ids are such as {self.ids.names[0]!r}."
        )
        return f"{name!r} is not in the chart.{hint}"

    @cached_property
    def name_columns(self) -> Sequence[int]:
        """The labels that were asked for, or else the columns that hold names."""
        return self.label_columns or self.usual_name_columns

    def labels(self, columns: Sequence[int]) -> pd.Series[str]:
        """Return each post's label. A first and a last name make one name, and other columns a
        list."""
        return self.by_post(self._row_labels(columns))

    def by_post(self, cells: pd.Series[str]) -> pd.Series[str]:
        """Turn a cell for each row into a cell for each post. A job share joins the distinct
        values of its rows, as in `Ann / Bo`."""
        posts = self.match.posts
        texts = cells.iloc[self.match.first_rows].reset_index(drop=True)
        if len(texts) < len(cells):
            # `posts + 1` makes room for the rows with no id, whose post is -1.
            is_shared = (np.bincount(posts + 1)[posts + 1] > 1) & (posts >= 0)
            values: dict[int, dict[str, None]] = {}
            for post, text in zip(posts[is_shared].tolist(), cells[is_shared], strict=True):
                values.setdefault(post, {})[text] = None
            texts.array[np.array(list(values), int)] = [
                SHARED.join(filter(None, distinct)) for distinct in values.values()
            ]
        return texts

    def typed(self, ids: pd.Series[CellValue]) -> pd.Series[CellValue]:
        """Return ids in the type that the DataFrame gave them, so that a result joins back to it.
        Those of a file stay text."""
        if (frame_ids := self._frame_ids) is None:
            return ids
        posts = self.ids.find(as_text(ids.fillna("").tolist()))
        is_in_frame = (posts >= 0) & (posts < len(frame_ids))
        is_new = ids.notna().to_numpy() & ~is_in_frame
        # The ids of posts that a what-if added are not in the DataFrame, and are converted one by
        # one.
        if is_new.any():
            values = pd.Series(
                frame_ids.astype(object).array.take(np.where(is_new, -1, posts), allow_fill=True),
                ids.index,
                dtype=object,
            )
            return values.mask(is_new, ids[is_new].map(self._typed_new_id)).convert_dtypes()
        if ids.isna().any() and frame_ids.dtype.kind in "iu":
            frame_ids = frame_ids.convert_dtypes()
        return pd.Series(
            frame_ids.array.take(posts, allow_fill=True), ids.index, dtype=frame_ids.dtype
        )

    def typed_id(self, post: int) -> CellValue:
        """Return a post's id in the type that the DataFrame gave it, or else as text."""
        if self._frame_ids is None:
            return self.ids.names[post]
        return self._frame_ids.iloc[post : post + 1].tolist()[0]

    def _typed_new_id(self, id: str) -> int | str:
        """Return the id of an added post as an integer, if it is one and the DataFrame's ids are
        numbers."""
        with suppress(ValueError):
            if self._frame_ids is not None and self._frame_ids.dtype.kind in "iuf":
                return int(id)
        return id

    @cached_property
    def _frame_ids(self) -> pd.Series[CellValue] | None:
        """Each post's id as the DataFrame holds it, with its type. None if the chart came from a
        file, or if an id is made of several cells."""
        column, *others = self.match.id_columns
        rows = self.match.first_rows
        if self._frame is None or others or self.sheet.values is None:
            return None
        # A post that a what-if added has text in place of a line number.
        rows = rows[np.array([not isinstance(line, str) for line in self.sheet.cells.index[rows]])]
        if self.sheet.cells[column].iloc[rows].tolist() != self.ids.names[: len(rows)]:
            return None  # namesakes have their codes added
        id_cells = self._frame.iloc[:, self.sheet.origins[column]]
        return id_cells.iloc[[line - 1 for line in self.sheet.cells.index[rows]]].reset_index(
            drop=True
        )

    @cached_property
    def usual_name_columns(self) -> Sequence[int]:
        """The columns that hold people's names, going by their titles."""
        keys = self.sheet.keys
        if first_and_last := titles.full_name_columns(keys):
            return first_and_last[0]
        names = [
            column for column in titles.NAME.matching_columns(keys) if "email" not in keys[column]
        ]
        return [column for column in names if (column,) != self.match.id_columns][:1]

    @cached_property
    def _posts_by_label(self) -> pd.Series[CellValue]:
        """The posts, indexed by each spelling of their labels, such as `ada stone`, `stone, ada`
        and `ada`."""
        spellings = []
        for columns in filter(None, (self.label_columns, self.usual_name_columns)):
            cells = [self.sheet.cells[column] for column in columns]
            spellings += [self._row_labels(columns), *self.label_lines(columns), *cells]
            spellings += [_join_nonblank(" ", cells), _join_nonblank(", ", cells[::-1])]
        if not spellings:
            return pd.Series([], dtype=int)
        posts = np.tile(self.match.posts, len(spellings))
        pairs = pd.DataFrame({"label": pd.concat(spellings, ignore_index=True), "post": posts})
        pairs = pairs[(pairs["label"] != "") & (posts >= 0)].drop_duplicates()
        pairs["label"] = normalize_names(pairs["label"]).array
        return pairs.drop_duplicates().set_index("label")["post"]

    def label_lines(self, columns: Sequence[int]) -> list[pd.Series[str]]:
        """Return a Series for each line of the labels, with a text for each row. Each column
        makes a line, but a first and a last name share one."""
        cells = {column: self.sheet.checked_cells(column) for column in columns}
        for first, last in titles.full_name_columns(self.sheet.keys):
            if first in cells and last in cells:
                cells[first] = _join_nonblank(" ", [cells[first], cells.pop(last)])
        return list(cells.values())

    def _row_labels(self, columns: Sequence[int]) -> pd.Series[str]:
        return _join_nonblank(", ", self.label_lines(columns))


def _join_nonblank(separator: str, parts: list[pd.Series[str]]) -> pd.Series[str]:
    """Join several Series row by row. The separator goes only between texts that are not blank."""
    joined = parts[0]
    for part in parts[1:]:
        joined = (joined + separator + part).where((joined != "") & (part != ""), joined + part)
    return joined
