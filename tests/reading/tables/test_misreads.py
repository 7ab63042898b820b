"""Ordinary files that are easy to misread, each with its right result."""

import csv
from pathlib import Path

import pytest

import toolkit
from tests.conftest import answer, run, solved
from tests.samples import CASES

FILES = CASES / "misreads"


def figures(name, *options):
    found = run("org", "stats", FILES / name, "--json", *options).json
    return found["employees"], found["layers"], found["largest_span"], len(found["tops"])


def written(name, *changes):
    outcome = run("org", "what-if", FILES / name, *changes, "--write-chart", "new.csv")
    assert outcome.status == 0, outcome.err
    return Path("new.csv").read_bytes(), outcome.err


@pytest.mark.parametrize(
    ("name", "question", "expected"),
    [
        ("summed-cost.xlsx", "a c", "3.3: 2"),
        ("titled-edges.csv", "A C", "2: 1"),
        ("edges-or-chart.txt", "1 3 --kind graph", "12: 1"),
        ("km.csv", "A C", "2: 1"),
        ("mixed-types.csv", "A C", "2: 1"),
        ("mixed-types.csv", "C B", "1: 1"),
        ("snap-directed.txt", "0 2", "2: 1"),
        ("snap-directed.txt", "0 2 --undirected", "1: 1"),
        ("reverse-cost.csv", "3 1", "7: 1"),
        ("reverse-cost.csv", "1 4", "4: 1"),
        ("reverse-cost.csv", "1 4 --directed", "4: 1"),
        ("reverse-cost.csv", "2 1 --weight none", "3: 1"),
        ("one-way.csv", "1 4", "200.75: 1"),
        ("one-way.csv", "4 1", "210.75: 1"),
        ("percent-name.csv", "A C", "2: 1"),
        ("respelled-nodes.csv", "1 3 --node-names loose", "1: 1"),
        ("respelled-nodes.csv", "1 3 --node-names exact", "9: 1"),
        ("unknown-header.txt", "ann cy --source-column user --target-column friend", "2: 1"),
        ("neighbours.adjlist", "1 6", "2: 1"),
        ("matrix.csv", "Ash Elm", "8: 3"),
        ("two-attributes.edgelist", "a c --weight weight", "2: 1"),
        ("two-attributes.edgelist", "a c --weight length", "20: 1"),
        ("nested.graphml", "b c", "2: 1"),
        ("yed.graphml", "Depot Tower", "2: 2"),
        ("latin2.graphml", "Łódź Kraków", "1: 1"),
        ("value.gml", "0 2 --weight value", "2: 1"),
    ],
)
def test_graphs(name, question, expected):
    assert solved(FILES / name, *question.split()) == expected


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unsaved-formulas.xlsx", ["B3", "no saved value"]),
        ("error-cell.xlsx", ["B2", "#N/A"]),
        ("rounded-ids.csv", ["line 2", "a spreadsheet has rounded these ids"]),
        ("dotted-line.csv", ["Solid Line Manager ID and Dotted", "--manager-column"]),
        ("edges-or-chart.txt", ["--kind"]),
        ("respelled-nodes.csv", ["line 4", "'2.0' and '2'", "--node-names"]),
        ("unknown-header.txt", ["line 1", "header", "--source-column"]),
        ("two-attributes.edgelist", ["length or weight", "--weight"]),
        ("two-graphs.gml", ["line 2", "second graph"]),
        ("value.gml", ["value", "--weight"]),
        ("row-of-spaces.txt", ["line 2", "dots"]),
    ],
)
def test_what_is_asked_or_refused(name, words):
    assert run("graph-stats", FILES / name).is_refusal(name, *words)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("merged-managers.xlsx", "", (6, 3, 3, 1)),
        ("total-rewards.csv", "", (3, 2, 1, 2)),
        ("dotted-line.csv", "--id-column 1 --manager-column 3", (5, 3, 2, 1)),
        ("directory.csv", "", (5, 3, 2, 1)),
        ("directory.csv", "--id-column SamAccountName", (5, 3, 2, 1)),
        ("name-and-id.csv", "", (5, 3, 2, 1)),
        ("nested.json", "", (5, 3, 2, 1)),
    ],
)
def test_charts(name, options, expected):
    assert figures(name, *options.split()) == expected
    assert run("graph-stats", FILES / name, "--json", *options.split()).json[0]["kind"] == "org"


def test_utf_8_is_never_taken_for_windows_1252(write):
    text, said = written("euro-bands.csv", "--remove", 3)
    assert text.decode() == "id,name,manager,band\n1,Ann,,€90k\n2,Cy,1,€50k\n"
    assert "assumed" not in said


def test_an_assumed_encoding_is_said_and_the_bytes_are_kept(write):
    file = FILES / "cp1250.csv"
    text, said = written("cp1250.csv", "--move", 3, 1)
    assert text == file.read_bytes().replace(b"Anna,2", b"Anna,1")
    assert "Windows-1252 was assumed" in said
    assert run("org", "stats", file, "--json").json["encoding"] == "Windows-1252"
    assert run("graph-stats", file, "--json").json[0]["encoding"] == "Windows-1252"
    assert "encoding" not in run("org", "stats", file, "--json", "--encoding", "cp1250").json
    with pytest.warns(UserWarning, match="Windows-1252"):
        toolkit.org_stats(file)


def test_padded_numbers_read_as_they_are_shown(write):
    assert toolkit.org_stats(FILES / "padded-numbers.xlsx")["id"][0] == "00007"
    text, _ = written("padded-numbers.xlsx", "--move", 43, 42)
    assert text.split()[1:] == [b"00007,,02134", b"00042,00007,00501", b"00043,00042,00501"]


def test_phone_numbers_are_written_back_and_formulas_are_not(write):
    text, _ = written("phones.csv", "--remove", "003")
    assert text.splitlines()[1:] == [
        b"001,,+44 20 7946,02134,-5%,'@ann",
        b"002,001,+1-555-0100,00501,-,- ok",
    ]


def test_every_column_about_the_manager_follows(write):
    text, _ = written("manager-columns.csv", "--remove", 2)
    assert text.split()[-1] == b"3,Cy,Dunn,1,Ann,Lee,CEO"
    text, said = written("manager-columns.csv", "--move", 3, 1, "--move", 2, 3)
    assert list(csv.reader(text.decode().splitlines()))[2][3:] == ["3", "Cy", "Dunn", ""]
    assert "manager title was emptied on 1 row" in said


def test_boards():
    assert answer(toolkit.load(FILES / "spaced-maze.txt")) == (6, 1)
    assert answer(toolkit.load(FILES / "rush-hour.txt")) == (4, 6)


def test_scenarios_pass_at_their_own_decimals_and_a_bad_one_fails_alone():
    outcome = run("solve", FILES / "two-decimals.scen", "--json")
    assert [row["passed"] for row in outcome.json] == [True, True, False]
    assert "line 4: x 9, y 9" in outcome.json[2]["error"]
