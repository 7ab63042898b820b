"""Exact shortest-path answers for mazes, puzzles, graphs and org charts.

>>> import toolkit
>>> paths = toolkit.shortest_paths(toolkit.load("euler244"))
>>> paths.length, paths.count
(32, 1)
"""

import lazy_loader

from toolkit import display


def _as_html(shown: display.Displayed) -> str:
    from toolkit.pictures.notebook import as_html

    return as_html(shown)


display.Displayed._as_html = _as_html

# So that a command pays only for the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
