"""For each defect, changes that would mend it. Who should really manage whom is for the user.

Posts are known by their numbers. `parents[post]` is the post's manager, or TOP for none, or
UNKNOWN.
"""

from difflib import get_close_matches

import numpy as np

from toolkit.model.forests import cyclic_components, forest
from toolkit.reading.org.matching import TOP, UNKNOWN
from toolkit.reading.org.roster import REPEATED, Defect, Roster
from toolkit.results.columns import Code
from toolkit.results.table import Table

Fix = tuple[str, str, str | None]  # a row of a table of changes: action, id and manager

MOST_COMPARISONS = 300_000  # of a misspelt manager with the names in the chart


def defects_table(roster: Roster) -> Table:
    """Return a row for each defect: its name, ids, labels if those were asked for, lines,
    description, and fixes in words, such as `move 7 under 3`."""
    moves = _mending_moves(roster)
    people = roster.people
    labels = people.labels(people.label_columns).tolist() if people.label_columns else None
    rows = []
    for defect in roster.defects:
        fixes = [
            f"move {id} under {manager}" if manager else f"remove {id}"
            for _, id, manager in _fixes(roster, defect, moves)
        ]
        label_cell = (
            [] if labels is None else [[labels[roster.ids.numbers[id]] for id in defect.ids]]
        )
        rows.append((defect.name, defect.ids, *label_cell, defect.lines, defect.detail, fixes))
    columns = (
        "defect",
        "ids",
        *([] if labels is None else ["labels"]),
        Code("lines"),
        "detail",
        "fix",
    )
    return Table(columns, rows, len(rows))


def fixes_table(roster: Roster) -> Table:
    """Return all the changes, as `what-if` takes them."""
    moves = _mending_moves(roster)
    fixes = [fix for defect in roster.defects for fix in _fixes(roster, defect, moves)]
    rows = list(dict.fromkeys(fixes))
    return Table(("action", "id", "manager"), rows, len(rows))


def _fixes(roster: Roster, defect: Defect, moves: dict[int, int]) -> list[Fix]:
    """Return the changes that mend one defect. A row with no id is removed. Otherwise each post
    concerned moves to the new manager that `moves` has for it, if it has one."""
    names, numbers = roster.ids.names, roster.ids.numbers
    if defect.name == "missing_id":
        return [("remove", f"{roster.sheet.unit} {defect.lines[0]}", None)]
    posts = [] if defect.name == REPEATED else [numbers[id] for id in defect.ids]
    if defect.name == "cut_off":  # they are mended with the cycles above them
        posts = [
            numbers[id] for other in roster.defects if other.name == "cycle" for id in other.ids
        ]
    return [
        ("move", names[post], "-1" if moves[post] == TOP else names[moves[post]])
        for post in posts
        if post in moves
    ]


def _mending_moves(roster: Roster) -> dict[int, int]:
    """Return a new manager for each post that needs one: someone whom the file names or nearly
    names, or else the top of the largest tree."""
    if not roster.defects or not roster.ids.names:
        return {}
    parents = roster.parents.copy()
    size = len(parents)
    unmanaged = set(np.flatnonzero(parents == UNKNOWN).tolist())
    parents[parents == np.arange(size)] = UNKNOWN  # those who report to themselves
    for post, manager in _likely_managers(roster, unmanaged).items():
        parents[post] = manager
    report_counts = np.bincount(parents[parents >= 0], minlength=size)
    # Break each cycle at a post that is moved anyway, or else at the one with most reports.
    for members in cyclic_components(forest(parents)):
        parents[max(members, key=lambda post: (post in unmanaged, report_counts[post]))] = UNKNOWN
    graph = forest(parents)
    graph.delete_vertices(size)  # the extra vertex above all the tops
    # Now the posts form trees. Hang every root from one of them: a real top if there is one, and of
    # those the one with the largest tree. `trees[post]` is the number of its tree.
    trees = np.array(graph.connected_components("weak").membership)
    roots = np.flatnonzero(parents < 0).tolist()
    sizes = np.bincount(trees)
    top = max(roots, key=lambda root: (parents[root] == TOP, sizes[trees[root]]))
    parents[roots] = top
    parents[top] = TOP
    return {post: int(parents[post]) for post in np.flatnonzero(parents != roster.parents).tolist()}


def _likely_managers(roster: Roster, posts: set[int]) -> dict[int, int]:
    """Return a manager for each of these posts that has a likely one: the first of several, or the
    one name that a misspelt one is close to."""
    managers: dict[int, int] = {}
    ids = roster.match.ids
    rows = np.flatnonzero(np.isin(roster.posts, list(posts)))
    may_compare = len(rows) * len(ids.names) <= MOST_COMPARISONS
    cells = roster.sheet.cells[roster.manager_column].iloc[rows]
    for row, written in zip(rows.tolist(), cells, strict=True):
        post, manager = int(roster.posts[row]), int(roster.managers[row])
        if manager == UNKNOWN and may_compare and not any(map(str.isdigit, written)):
            close = get_close_matches(written, ids.names, cutoff=0.85)
            if len(close) == 1:
                manager_row = roster.match.first_rows[ids.numbers[close[0]]]
                manager = int(roster.posts[manager_row])
        if manager >= 0 and manager != post:
            managers.setdefault(post, manager)
    return managers
