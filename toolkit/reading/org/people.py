"""Who is meant by an id or a label, and how each post is shown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError, suggest
from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.reading.org import titles
from toolkit.reading.org.ids import as_list, as_text
from toolkit.reading.org.matching import Match
from toolkit.reading.tables.values.names import loosely
from toolkit.wording import listed

NO_ONE, SEVERAL = -1, -2  # in place of a post's number
SHARED = " / "  # between the values of those who share a post


class People:
    """`label_columns` are those that the user asked for. With none, names still find people."""

    def __init__(
        self, match: Match, label_columns: Sequence[int], frame: pd.DataFrame | None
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

    def find(self, person: Any) -> int:
        found = self.ids.numbers.get(str(person))
        return int(self.find_all([person])[0]) if found is None else found

    def find_alone(self, person: Any) -> int:
        found = self.ids.numbers.get(str(person))
        return int(self.find_all_alone([person])[0]) if found is None else found

    def find_all_alone(self, people: Iterable[Any]) -> Array:
        """Find the posts that a change is to. One job sharer's name does not mean both."""
        people = as_list(people, "ids")
        posts = self.find_all(people)
        if len(self.match.posts) == len(self.ids.names):  # a row for each post, so none is shared
            return posts
        for post in posts[self.ids.find(as_text(people)) < 0].tolist():
            names = self._shared_posts.get(post, [])
            if len(names) > 1:
                id = self.ids.names[post]
                raise InputError(
                    f"{listed(names)} share the post {id}, and a change is to the whole post. "
                    f"Give the id {id}, or edit one row in the chart."
                )
        return posts

    @cached_property
    def _shared_posts(self) -> dict[int, list[str]]:
        posts = pd.Series(self.match.posts)
        rows = np.flatnonzero(posts.duplicated(keep=False))
        names = self._joined(self.name_columns).iloc[rows]
        return {
            int(post): each.unique().tolist()  # type: ignore[call-overload]
            for post, each in names.groupby(self.match.posts[rows])
        }

    def find_all(self, people: Iterable[Any]) -> Array:
        people = as_list(people, "ids")
        if (found := self.ids.find_numbers(people)) is not None:
            return found
        names = as_text(people)
        found = self.look_up(names)
        if (found < 0).any():
            first_unknown = names.iloc[int((found < 0).argmax())]
            raise InputError(f"{self.name}: {self.why_not(first_unknown)}")
        return found

    def look_up(self, names: pd.Series[str]) -> Array:
        """Return the post that each name means. An id outranks a label."""
        found = self.ids.find(names)
        missing = np.flatnonzero(found < 0)
        if len(missing) and len(self._by_label):
            known = self._by_label
            posts = known.mask(known.index.duplicated(keep=False), SEVERAL)
            posts = posts[~posts.index.duplicated()]
            found[missing] = posts.reindex(loosely(names.iloc[missing]), fill_value=NO_ONE)
        return found

    def why_not(self, name: str) -> str:
        known = self._by_label
        posts = known[known.index == loosely(as_text([name]))[0]]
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
        return self.label_columns or self.usual_names

    def labels(self, of_columns: Sequence[int]) -> pd.Series[str]:
        """Return each post's label. A first and a last name make one name, and other columns a
        list."""
        return self.by_post(self._joined(of_columns))

    def label_lines(self, of_columns: Sequence[int]) -> list[pd.Series[str]]:
        return [self.by_post(line) for line in self._lines(of_columns)]

    def by_post(self, cells: pd.Series[str]) -> pd.Series[str]:
        """Return a column's value for each post. A job share has each value of its rows, once."""
        posts = self.match.posts
        texts = cells.iloc[self.match.first_rows].reset_index(drop=True)
        if len(texts) < len(cells):
            is_shared = (np.bincount(posts + 1)[posts + 1] > 1) & (posts >= 0)
            values: dict[int, dict[str, None]] = {}
            for post, text in zip(posts[is_shared].tolist(), cells[is_shared], strict=True):
                values.setdefault(post, {})[text] = None
            texts.array[np.array(list(values), int)] = [
                SHARED.join(filter(None, each)) for each in values.values()
            ]
        return texts

    def typed(self, ids: pd.Series[Any]) -> pd.Series[Any]:
        """Return ids as a DataFrame gave them, so that a result joins back to it. Those of a file
        are text."""
        if (given := self._given) is None:
            return ids
        posts = self.ids.find(as_text(ids.fillna("").tolist()))
        is_given = (posts >= 0) & (posts < len(given))
        is_new = ids.notna().to_numpy() & ~is_given
        if is_new.any():
            values = pd.Series(
                given.astype(object).array.take(np.where(is_new, -1, posts), allow_fill=True),
                ids.index,
                dtype=object,
            )
            return values.mask(is_new, ids[is_new].map(self._like_the_others)).convert_dtypes()
        if ids.isna().any() and given.dtype.kind in "iu":
            given = given.convert_dtypes()
        return pd.Series(given.array.take(posts, allow_fill=True), ids.index, dtype=given.dtype)

    def typed_id(self, post: int) -> Any:
        if self._given is None:
            return self.ids.names[post]
        return self._given.iloc[post : post + 1].tolist()[0]

    def _like_the_others(self, id: str) -> Any:
        with suppress(ValueError):
            if self._given is not None and self._given.dtype.kind in "iuf":
                return int(id)
        return id

    @cached_property
    def _given(self) -> pd.Series[Any] | None:
        """Each post's id in the DataFrame, where that is a cell of it."""
        column, *others = self.match.id_columns
        rows = self.match.first_rows
        if self._frame is None or others or self.sheet.values is None:
            return None
        rows = rows[np.array([not isinstance(line, str) for line in self.sheet.cells.index[rows]])]
        if self.sheet.cells[column].iloc[rows].tolist() != self.ids.names[: len(rows)]:
            return None  # namesakes have their codes added
        own = self._frame.iloc[:, self.sheet.origins[column]]
        return own.iloc[[line - 1 for line in self.sheet.cells.index[rows]]].reset_index(drop=True)

    @cached_property
    def usual_names(self) -> Sequence[int]:
        """The columns that hold people's names, going by their titles."""
        keys = self.sheet.keys
        if first_and_last := titles.full_name(keys):
            return first_and_last[0]
        whole = [at for at in titles.NAME.among(keys) if "email" not in keys[at]]
        whole = [at for at in whole if (at,) != self.match.id_columns]
        return whole[:1]

    @cached_property
    def _by_label(self) -> pd.Series[Any]:
        """The posts that each way of writing a label means."""
        spellings = []
        for chosen in filter(None, (self.label_columns, self.usual_names)):
            cells = [self.sheet.cells[at] for at in chosen]
            spellings += [self._joined(chosen), *self._lines(chosen), *cells]
            spellings += [_with(" ", cells), _with(", ", cells[::-1])]
        if not spellings:
            return pd.Series([], dtype=int)
        posts = np.tile(self.match.posts, len(spellings))
        pairs = pd.DataFrame({"label": pd.concat(spellings, ignore_index=True), "post": posts})
        pairs = pairs[(pairs["label"] != "") & (posts >= 0)].drop_duplicates()
        pairs["label"] = loosely(pairs["label"]).array
        return pairs.drop_duplicates().set_index("label")["post"]

    def _lines(self, of_columns: Sequence[int]) -> list[pd.Series[str]]:
        cells = {at: self.sheet.needed(at) for at in of_columns}
        for first, last in titles.full_name(self.sheet.keys):
            if first in cells and last in cells:
                cells[first] = _with(" ", [cells[first], cells.pop(last)])
        return list(cells.values())

    def _joined(self, of_columns: Sequence[int]) -> pd.Series[str]:
        return _with(", ", self._lines(of_columns))


def _with(gap: str, parts: list[pd.Series[str]]) -> pd.Series[str]:
    joined = parts[0]
    for part in parts[1:]:
        joined = (joined + gap + part).where((joined != "") & (part != ""), joined + part)
    return joined
