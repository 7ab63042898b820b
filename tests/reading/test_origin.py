"""The choices that were made in reading a problem, given back as options, read it again."""

import pandas as pd
import pytest

import toolkit
from tests.samples import CASES, ROOT
from toolkit.notes import collecting_notes

CODE = (".py", ".pyc", ".js")
FILES = [
    path
    for folder in (CASES, ROOT / "examples", ROOT / "toolkit" / "reading" / "builtin")
    for path in sorted(folder.rglob("*"))
    if path.is_file() and path.suffix not in CODE
]


def load_answering(source):
    """Load an input with the answers that its questions suggest. None if it is refused."""
    answers = {}
    for _ in range(2):
        try:
            return toolkit.load(source, **answers)
        except toolkit.ToolkitError as error:
            answers = getattr(error, "answer", {})
    return None


def description(problem):
    """The moves of the whole map or, for a puzzle, of its first states."""
    ends = (problem.start, problem.is_goal(problem.start)) if problem.has_ends else None
    if hasattr(problem, "map_graph"):
        graph = problem.map_graph
        states = [problem.state_name(graph.state(at)) for at in range(min(graph.size, 500))]
        arrays = [graph.tails, graph.heads, graph.edge_costs, graph.goals]
        return problem.kind, ends, states, graph.unit, [each.tolist() for each in arrays]
    states = [problem.start, *problem.successors(problem.start).values()]
    return problem.kind, ends, [[*problem.moves(state)] for state in states]


def test_on_every_case_the_choices_read_the_same_problem_and_leave_nothing_to_choose():
    kinds = []
    for file in FILES:
        with collecting_notes():
            problem = load_answering(file)
        if problem is not None:
            options = problem.origin.options
            with collecting_notes() as notes:
                again = toolkit.load(file, **options)
            assert description(again) == description(problem), file
            assert again.origin.options == options, file
            guesses = [note for note in notes if "assumed" in note or "were taken" in note]
            # No option can name an id that takes two columns.
            assert not guesses or " and " in again.assumptions()["id_column"], file
            kinds.append(problem.kind)
    assert len(kinds) > 120 and len(set(kinds)) == 9


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "XXXXXXX\nXA X  X\nX    BX\nXXXXXXX\n",
            {"kind": "maze", "legend": {"X": "wall", "A": "start", "B": "goal"}},
        ),
        (
            "Origin;Destination;km\nA;B;1,5\nB;C;2\n",
            {"kind": "graph", "layout": "edges", "separator": ";", "decimal": ",", "weight": "km"}
            | {"source_column": "Origin", "target_column": "Destination", "undirected": True},
        ),
        (
            "name\tid\tmanager\nAnn\t1\t\nBob\t2\t1\n",
            {"kind": "org", "separator": "\t", "id_column": "id", "manager_column": "manager"},
        ),
    ],
)
def test_the_options_name_each_guess(text, expected):
    assert toolkit.loads(text).origin.options == expected


def test_the_options_settle_what_other_rows_would_leave_open():
    options = toolkit.loads("from,to,km\nA,B,1\nB,C,2\n").origin.options
    later = "from,to,km,toll\nA,B,1,0\nB,A,5,0\nB,C,2,3\n"
    with pytest.raises(toolkit.InputError):
        toolkit.loads(later)
    assert toolkit.shortest_paths(toolkit.loads(later, **options), "C", "A").length == 3


def test_an_object_has_its_choices_too():
    frame = pd.DataFrame({"u": [1, 2], "v": [2, 3], "length": [4, 5]})
    problem = toolkit.load(frame)
    assert problem.origin.options["weight"] == "length"
    assert description(toolkit.load(frame, **problem.origin.options)) == description(problem)
