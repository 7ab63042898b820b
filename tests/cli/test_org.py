import csv
from pathlib import Path

import openpyxl
import pytest

import toolkit
from tests.conftest import run
from tests.reading.org.test_charts import managers, workbook
from tests.samples import CASES

SMALL, CONTEST = CASES / "orgs" / "small.csv", CASES / "orgs" / "contest.txt"


def test_separation_of_two():
    expected = {"a": "a", "b": "c", "separation": 2, "distance": 3, "common_manager": "ceo"}
    assert run("org", "separation", SMALL, "a", "c", "--json").json == expected
    assert (
        run("org", "separation", SMALL, "a", "c", "--remove", "vp", "--json").json["distance"] == 2
    )
    assert run("org", "separation", SMALL, "a", "vp", "--remove", "vp").is_refusal(
        "'vp' was removed"
    )


@pytest.mark.parametrize(
    "pairs",
    ["5\t8\n3\t5\n", "a,b\n5,8\n\n3.0,5\n", "Pairs\nnote;Employee 1;Employee 2\nx;5;8\ny;3;5\n"],
)
@pytest.mark.parametrize("removals", ["40000\n7\n", "ID\n40000\n\n7\n7\n", "40000, 7"])
def test_files_of_pairs_and_removals(write, pairs, removals):
    files = "--pairs", write("pairs", pairs), "--remove-list", write("removals", removals)
    rows = run("org", "separation", CONTEST, *files, "--json").json
    assert [(row["separation"], row["common_manager"]) for row in rows] == [(3, None), (0, "3")]


def test_a_first_pair_is_not_taken_for_a_header_and_an_unknown_one_has_its_line(write):
    assert (
        len(run("org", "separation", SMALL, "--pairs", write("p", "a,b\nb,c\n"), "--json").json)
        == 2
    )
    assert run("org", "separation", SMALL, "--pairs", write("q", "a,c\nb,z\n")).is_refusal(
        "line 2", "'z'"
    )


def test_several_tops_work_and_are_listed(write):
    chart = write("chart.csv", "id,manager\na,\nb,\nc,a\n")
    outcome = run("org", "separation", chart, "b", "c")
    assert (outcome.status, "not connected" in outcome.out, "2 tops: a, b" in outcome.err) == (
        1,
        True,
        True,
    )
    tops = run("org", "stats", chart, "--json").json["tops"]
    assert tops == [{"id": "a", "total_reports": 1}, {"id": "b", "total_reports": 0}]
    assert run("org", "check", chart, "--json").json[0]["defect"] == "several_tops"


def test_stats_for_each_person():
    lines = run("org", "stats", SMALL, "--csv", "-").out.splitlines()
    assert lines[:4] == [
        "id,manager,layer,direct_reports,total_reports",
        "ceo,,1,2,4",
        "vp,ceo,2,2,2",
        "a,vp,3,0,0",
    ]


def test_what_if_shows_before_after_and_who_is_affected():
    report = run("org", "what-if", SMALL, "--remove", "vp", "--json").json
    assert (report["before"]["layers"], report["after"]["layers"]) == (3, 2)
    affected = {row["id"]: row for row in report["affected"]}
    assert set(affected) == {"ceo", "vp", "a", "b"}
    assert (affected["ceo"]["direct_reports_before"], affected["ceo"]["direct_reports_after"]) == (
        2,
        3,
    )
    assert toolkit.org_what_if(SMALL, [("vp",)])["id"].tolist() == list(affected)


def test_changes_apply_in_order_and_a_team_moves_with_its_manager(write):
    changes = write(
        "changes.csv", "Action;ID;New manager\nMove;vp;c\nremove;c;\nmove;vp;a\nmove;a;ceo\n"
    )
    run("org", "what-if", SMALL, "--changes", changes, "--write-chart", "new.csv")
    assert managers("new.csv") == {"ceo": "", "vp": "a", "a": "ceo", "b": "vp"}
    late = write("late.csv", "remove,vp\nmove,c,vp\n")
    assert run("org", "what-if", SMALL, "--changes", late).is_refusal("line 2", "'vp' was removed")


@pytest.mark.parametrize("move", [("vp", "a"), ("a", "a"), ("ceo", "b")])
def test_a_cycle_is_refused(write, move):
    assert run("org", "what-if", SMALL, "--move", *move, "--write-chart", "new.csv").is_refusal(
        "cycle", move[1]
    )
    assert not Path("new.csv").exists()


def test_a_removed_top_stays_as_a_vacant_post(write):
    after = run(
        "org", "what-if", SMALL, "--remove", "ceo", "--write-chart", "new.csv", "--json"
    ).json["after"]
    assert run("org", "stats", "new.csv", "--json").json == after
    assert after["employees"] == 4
    assert toolkit.Company("new.csv").separation("vp", "c") == (1, 2, None)


def test_a_new_top_beside_one_who_reports_to_themselves(write):
    chart = write("chart.csv", "id,manager\na,a\nb,a\n")
    run("org", "what-if", chart, "--move", "b", "-1", "--write-chart", "new.csv")
    assert managers("new.csv") == {"a": "", "b": ""}


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "json"])
def test_a_written_chart_keeps_its_rows_and_columns_and_its_text_stays_text(write, ending):
    chart = write(
        "chart.csv",
        'id,manager,note\n=1+1,,"a, b"\n[interim],=1+1,007\nx,=1+1,@home\n-y,x,\n-y,x,share\n',
    )
    shown = run("org", "what-if", chart, "--remove", "x", "--write-chart", f"new.{ending}").out
    assert "x -> =1+1" in shown
    assert managers(f"new.{ending}") == {"=1+1": "", "[interim]": "=1+1", "-y": "=1+1"}
    if ending == "csv":
        rows = list(csv.reader(Path("new.csv").read_text().splitlines()))
        assert rows[1:] == [
            ["'=1+1", "", "a, b"],
            ["[interim]", "'=1+1", "007"],
            ["'-y", "'=1+1", ""],
            ["'-y", "'=1+1", "share"],
        ]
    if ending == "xlsx":
        cell = openpyxl.load_workbook("new.xlsx").active["A2"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_workbook_keeps_its_numbers_and_a_contest_file_its_form(write):
    book = write(
        "chart.xlsx",
        workbook(Staff=[["id", "manager", "pay"], [1, None, 9.5], [2, 1, 8], [3, 2, 7]]),
    )
    run("org", "what-if", book, "--remove", 2, "--write-chart", "new.xlsx")
    assert list(openpyxl.load_workbook("new.xlsx")["Staff"].values)[1:] == [
        (1, None, 9.5),
        (3, 1, 7),
    ]
    run("org", "what-if", CONTEST, "--remove", 40000, "--write-chart", "new.txt")
    assert Path("new.txt").read_text() == "7\t-1\n12\t7\n3\t7\n99999\t7\n5\t3\n8\t12\n"
    assert run("org", "what-if", book, "--remove", 2, "--write-chart", book).is_refusal(
        "is an input"
    )


def test_names_reach_the_screen_as_text(write):
    shown = run(
        "org",
        "stats",
        write(
            "chart.csv",
            "id,manager\n[interim] :100: \x1b[31m,\nsomeone else,[interim] :100: \x1b[31m\n",
        ),
        "--encoding",
        "utf-8",
    ).out
    assert r"[interim] :100: \x1b[31m" in shown


def test_the_surest_column_of_a_list_is_the_one_read(write):
    for header in ("id,employee_a,employee_b\nvp,", "mentor,mentee\n"):
        (row,) = run(
            "org", "separation", SMALL, "--pairs", write("p", f"{header}a,c\n"), "--json"
        ).json
        assert (row["a"], row["b"]) == ("a", "c")
    changes = write("changes.csv", "id,action,employee_id,manager,new manager\nb,move,a,vp,c\n")
    run("org", "what-if", SMALL, "--changes", changes, "--write-chart", "new.csv")
    assert (managers("new.csv")["a"], managers("new.csv")["b"]) == ("c", "vp")


def test_a_written_chart_has_no_stale_manager_name(write):
    rows = "id,name,manager_id,manager_name\n1,Ann,,\n2,Bob,1,Ann\n3,Cy,2,Bob\n4,Di,2,Bob\n"
    run(
        "org",
        "what-if",
        write("chart.csv", rows),
        "--move",
        4,
        3,
        "--remove",
        2,
        "--write-chart",
        "new.csv",
    )
    assert Path("new.csv").read_text().split()[1:] == ["1,Ann,,", "3,Cy,1,Ann", "4,Di,3,Cy"]


def test_one_id_is_never_taken_for_a_list_of_its_letters():
    assert toolkit.org_what_if(SMALL, ["vp"])["change"].tolist().count("removed") == 1
    with pytest.raises(toolkit.InputError, match="list"):
        toolkit.Company(SMALL).remove_employees("ab")


def test_a_file_of_pairs_with_no_pair_is_refused(write):
    assert run("org", "separation", CONTEST, "--pairs", write("p", "a,b\n")).is_refusal(
        "only a header"
    )


@pytest.mark.parametrize("marks", ["x,", "1,0", "yes,", "no,no"])
def test_a_column_that_may_choose_among_removals_is_refused(write, marks):
    removals = write("r.csv", "id,leaving\n7,{}\n3,{}\n".format(*marks.split(",")))
    asked = run("org", "separation", CONTEST, 5, 8, "--remove-list", removals)
    assert asked.is_refusal("leaving may choose")


def test_other_columns_beside_removals_and_pairs_change_nothing(write):
    removals = write("r.csv", "id,fte,gender\n7,1.0,F\n40000,1.0,F\n")
    pairs = write("p.csv", "employee1,employee2,level1,level2\n5,8,3,3\n")
    rows = run("org", "separation", CONTEST, "--pairs", pairs, "--remove-list", removals, "--json")
    assert [row["separation"] for row in rows.json] == [3]
