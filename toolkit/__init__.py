"""Exact shortest-path answers for mazes, puzzles, graphs and org charts.

>>> import toolkit
>>> paths = toolkit.shortest_paths(toolkit.load("euler244"))
>>> paths.length, paths.count
(32, 1)
"""

from importlib.util import find_spec

import lazy_loader

from toolkit import display


def _as_html(shown: display.Displayed) -> str:
    from toolkit.pictures.notebook import as_html

    return as_html(shown)


display.Displayed._as_html = _as_html

# So that a command pays only for the libraries that it needs.
_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """Import a public name on first use. For an unknown one, suggest what to call instead."""
    if name in __all__:
        return _public(name)
    if name.isidentifier() and find_spec(f"{__name__}.{name}"):  # a module
        raise AttributeError(name)  # so that Python imports it, as it does if asked to
    from toolkit.suggestions import advice_for

    raise AttributeError(f"toolkit has no {name!r}.{advice_for(name, __all__)}")
