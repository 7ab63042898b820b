"""What a notebook asks of an object to show it. This is the one place that reaches up to the
pictures, and only when a notebook asks."""

from importlib import import_module


class Displayed:
    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(import_module("toolkit.pictures.notebook").as_html(self))
