import csv
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import toolkit
from tests.conftest import load_text, run
from tests.samples import CASES
from toolkit.analysis import counting

ROOM = CASES / "mazes" / "room-35.txt"
COUNT = 28453041475240576740


def test_a_count_is_exact_in_every_format(write):
    for ending in ("csv", "json", "xlsx", "parquet"):
        assert run("solve", ROOM, "-o", f"out.{ending}").status == 0
    sheet = list(openpyxl.load_workbook("out.xlsx").active.values)
    rows = [
        next(csv.DictReader(Path("out.csv").read_text().splitlines())),
        json.loads(Path("out.json").read_text())[0],
        dict(zip(*sheet, strict=True)),
        pd.read_parquet("out.parquet").iloc[0],
    ]
    assert [row["path_count"] for row in rows] == [str(COUNT)] * 4
    assert [row["length"] for row in rows] == ["68", 68, 68, 68]


def test_a_dataframe_keeps_counts_exact_beside_a_missing_length():
    table = toolkit.graph_stats([toolkit.load(ROOM), load_text("S0G")])
    assert table["path_count"].tolist() == [COUNT, 0]
    assert list(map(repr, table["length"])) == ["68.0", "nan"]


def test_a_table_too_long_for_a_sheet_is_refused_not_cut(write, tmp_path):
    assert run("paths", ROOM, "--limit", 1_048_576, "-o", "out.xlsx").is_refusal("1,048,575")
    assert run("solve", write("long.txt", "S" + "-" * 40_000 + "G"), "-o", "out.xlsx").is_refusal(
        "32,767"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["long.txt"]


def test_a_huge_listing_needs_a_choice_in_python_too():
    with pytest.raises(toolkit.TooLargeError, match="limit="):
        toolkit.paths_table(toolkit.load(ROOM))
    assert toolkit.paths_table(toolkit.load(ROOM), nth=COUNT)["number"].tolist() == [COUNT]


def test_a_capped_listing_is_partial_and_never_agrees():
    outcome = run("compare", ROOM, "--cap", 50, "--json")
    assert [(row["path_count"], row["agrees"], row["partial"]) for row in outcome.json] == [
        (str(COUNT), None, False),
        ("50", None, True),
    ]
    assert outcome.status == 0
    assert toolkit.compare(toolkit.load(CASES / "mazes" / "room-3.txt"), cap=6)["agrees"].all()


def test_a_disagreement_is_status_1(monkeypatch):
    count = counting.count_paths
    monkeypatch.setattr(counting, "count_paths", lambda *a: ([2 * n for n in count(*a)[0]], True))
    outcome = run("compare", CASES / "mazes" / "room-3.txt", "--json")
    assert (outcome.status, outcome.json[1]["agrees"]) == (1, False)


def test_a_shared_graph_is_said_to_be_shared():
    graph = toolkit.load(CASES / "graphs" / "parallel.csv", start="s", goal="t")
    assert "same graph" in toolkit.compare(graph)["note"][1]
