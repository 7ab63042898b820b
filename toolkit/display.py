"""Lets a notebook show a problem or its paths, which know nothing of pictures themselves."""

from collections.abc import Callable
from typing import ClassVar


class Displayed:
    __slots__ = ()

    _as_html: ClassVar[Callable[["Displayed"], str]]  # `toolkit/__init__.py` supplies it

    def _repr_html_(self) -> str:
        return Displayed._as_html(self)
