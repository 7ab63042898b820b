import io
from itertools import count

import openpyxl
import pandas as pd
import pytest

import toolkit
from tests.conftest import answer, load_text, public, run
from tests.samples import CASES

ORGS = CASES / "orgs"


def managers(file, **options):
    table = toolkit.org_stats(file, **options).fillna("")
    return dict(zip(table["id"], table["manager"], strict=True))


def workbook(**tabs):
    book = openpyxl.Workbook()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_ids_are_text():
    assert managers(ORGS / "text-ids.csv") == {"NA": "", "007": "NA", "7": "007", "1e5": "7"}


def test_a_manager_may_be_another_spelling_of_a_whole_number():
    assert managers(ORGS / "respelled-ids.csv") == {"1": "", "2": "1", "3": "2", "4": "2"}


def test_a_spelling_that_fits_two_ids_is_a_defect(write):
    file = write("chart.csv", "id,manager\n7,\n007,7\nx,7.0\n")
    assert toolkit.org_check(file)["defect"].tolist() == ["unknown_manager"]


@pytest.mark.parametrize(
    "content",
    [
        "id,manager\nZoë,\nAl B,Zoë\n",
        "id;manager\r\nZoë;NULL\r\nAl B;Zoë\r\n".encode("cp1252"),
        "Employee\tReports To\nZoë\t-1\nAl B\tZoë\n".encode("utf-16"),
        "Staff list,,\nMarch,,\nDept, NAME , Line Manager\nx, Zoë ,xx\n,,\ny,Al B, zoë\n",
        "sep=;\nemployee_id;manager_id\nZoë;0;\nAl B;Zoë;\n",
        "Zoë\t-1\nAl B\tZoë\n",
        "Zoë,\nAl B,Zoë\n",
        "Our staff\nZoë|N/A\nAl B|Zoë\n",
        "Zoë\nAl B\tZoë\n",
        "manager,id\nZoë,Zoë\nZoë,Al B\n",
        "id,manager\nZoë,The Board\nAl B,Zoë\nid,manager\nAl B,Zoë\n",
        'id,note,manager\n"Zoë" ,"two\n# lines",\n"Al B","a ""b"", c",Zoë\n',
        "row,id,name,manager_name\n1,8,Zoë,\n2,9,Al B,Zoë\n",
        '{"staff": [{"name": "Zoë"}, {"name": "Al B", "parent": "Zoë"}]}',
        '{"id": "Zoë", "boss": null}\n{"id": "Al B", "boss": "Zoë"}\n',
        workbook(
            Notes=[["Read me"]],
            Staff=[["Our staff"], [], ["ID", "Supervisor"], ["Zoë"], ["Al B", "Zoë"]],
        ),
    ],
)
def test_the_same_chart_as_people_save_it(write, content):
    assert managers(write("chart", content)) == {"Zoë": "", "Al B": "Zoë"}
    assert toolkit.load("chart").kind == "org"


def test_other_encodings_columns_and_sheets_can_be_named(write):
    russian = write("a.csv", "кто,кому\nИван,\nАнна,Иван\n".encode("cp1251"))
    options = {"encoding": "cp1251", "id_column": "кто", "manager_column": "2"}
    assert managers(russian, **options) == {"Иван": "", "Анна": "Иван"}
    book = write("b.xlsx", workbook(Old=[["id", "manager"], [1]], New=[["id", "manager"], [2]]))
    assert run("org", "stats", book).is_refusal("Old, New", "--sheet")
    assert managers(book, sheet="New") == {"2": ""}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "id,manager,supervisor\na,,\nb,a,a\nc,a,b\n",
            ["id, manager, supervisor", "--manager-column"],
        ),
        ("who,team,pay\na,x,1\nb,y,2\n", ["who, team, pay", "--id-column"]),
        ("id,manager\nSmith, Jo,\nLee, Al,Smith, Jo\n", ["line 3", "quotes"]),
        ('id,manager\na,\n"b,a\nc,a\n', ["line 3", "quote"]),
        ("id,manager\n", ["no people"]),
        ('id,note,manager\na,"x\ny",\nb,,ghost\n', ["line 4", "ghost", "org check"]),
        ('[{"id": 1,]', ["line 1", "JSON"]),
        (b"PK\3\4 broken", ["xlsx"]),
    ],
)
def test_bad_input_gets_one_message(write, text, words):
    assert run("org", "stats", write("bad.csv", text)).is_refusal("bad.csv", *words)


def test_every_defect_in_one_pass():
    outcome = run("org", "check", ORGS / "defects.csv", "--json")
    assert {row["defect"]: (row["ids"], row["lines"]) for row in outcome.json} == {
        "cycle": (["a", "b", "c"], [4, 5, 6]),
        "cut_off": (["f"], [9]),
        "self_report": (["d"], [7]),
        "unknown_manager": (["e"], [8]),
    }
    assert outcome.status == 1
    assert run("graph-stats", ORGS / "defects.csv").is_refusal("org check")


def test_a_row_without_an_id_is_not_left_out_silently(write):
    assert toolkit.org_check(write("chart.csv", "id,manager\na,\n,a\n"))["lines"].tolist() == [[3]]


def test_a_job_share_is_one_post_and_no_defect(write):
    file = write("chart.csv", "id,manager\na,\nb,a\nb,a\n")
    outcome, figures = run("org", "check", file, "--json"), run("org", "stats", file, "--json").json
    assert (outcome.status, outcome.json[0]["lines"]) == (0, [3, 4])
    assert (figures["employees"], figures["rows"], figures["largest_span"]) == (2, 3, 1)


def test_a_chart_is_a_problem_like_any_other():
    assert answer(toolkit.load(ORGS / "contest.txt", start=5, goal=8)) == (5, 1)
    assert load_text("id,manager\na,\nb,\n").assumptions() == {"tops": ["a", "b"]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("oracle-hr-employees.csv", [107, 4, 14]),
        ("classicmodels-employees.csv", [23, 4, 6]),
        ("northwind-employees.csv", [9, 3, 5]),
        ("uk-hefce-2011-senior.csv", [4, 2, 3]),
        ("flare.json", [252, 5, 32]),
    ],
)
def test_public_charts(name, expected):
    figures = run("org", "stats", public(f"orgs/{name}"), "--json").json
    assert [figures[key] for key in ("employees", "layers", "largest_span")] == expected
    assert run("graph-stats", public(f"orgs/{name}"), "--json").json[0]["states"] == expected[0]


def test_public_charts_with_defects_and_a_separation():
    assert (
        toolkit.Company(public("orgs/oracle-hr-employees.csv")).degrees_of_separation(107, 206) == 5
    )
    found = toolkit.org_check(public("orgs/uk-dwp-2013-senior.csv"))
    assert sorted(found["defect"]) == ["cycle", *["repeated_id"] * 3, "two_managers"]
    assert set(found["ids"].iloc[-1]) == {"DWP135", "DWP29", "DWP202"}
    assert "225 posts in 229 rows" in run("org", "check", public("orgs/uk-dwp-2013-senior.csv")).out
    assert "1 defect among 20 posts" in run("org", "check", public("orgs/hierarchy-case.xlsx")).out


@pytest.mark.parametrize(
    "extra",
    [
        *["\nReport generated on Monday by HR", "Total,2,", "Total,,2", "(2 rows)", "```"],
        *["# the sales team, left", "2 rows,,", "Source: Workday,,", "Summe,2,", "2024-05-01,,"],
    ],
)
def test_footers_and_comments_are_no_people(write, extra):
    chart = write("chart.csv", f'Employee ID,Name,Manager ID\n1,"Ann",\n2,Bob,1\n{extra}\n')
    assert managers(chart) == {"1": "", "2": "1"}


@pytest.mark.parametrize(
    ("text", "defects"),
    [
        ("Employee ID,Name,Manager ID\n1,Ann,\n2,Bob,1\n,Cy,\n", ["missing_id"]),
        ("Jo Lone\t\nAnn Lee\t\nBob\tAnn Lee\n", ["several_tops"]),
        ("E4,E99\nE1,\nE2,E1\n", ["unknown_manager"]),
        ("Manager,Employee\nAnn,Bob\n", ["unknown_manager"]),
        ("Employee ID,Name,Manager ID\n1,Ann,\n2,Bob,8\n3,Cy,9\n", ["unknown_manager"] * 2),
        (
            "Employee ID,Name,Manager\n1,Ann,\n2,Bob,Ann\n3,Bob,Ann\n4,Di,Ann\n5,Ed,Bob\n",
            ["unknown_manager"],
        ),
    ],
)
def test_no_one_is_left_out_silently(write, text, defects):
    assert toolkit.org_check(write("chart.csv", text))["defect"].tolist() == defects


def test_ditto_marks_do_not_swallow_a_row(write):
    chart = write("chart.tsv", 'id\tdept\tmanager\n1\tHQ\t\n2\t"\t1\n3\t"\t1\n')
    assert run("org", "stats", chart).is_refusal("line 3", "quote")


def test_namesakes_with_different_codes_are_different_people(write):
    chart = write(
        "chart.csv", "Employee ID,Name,Manager\n1,Ann Lee,\n2,Bob,Ann\xa0Lee\n3,Bob,Ann Lee\n"
    )
    assert managers(chart) == {"Ann Lee": "", "Bob (2)": "Ann Lee", "Bob (3)": "Ann Lee"}


@pytest.mark.parametrize("spelling", ["1,000", "1\xa0000", "1.0E+03", "１０００"])
def test_more_spellings_of_a_whole_number(write, spelling):
    assert managers(write("chart.csv", f"id;manager\n1000;\n7;{spelling}\n"))["7"] == "1000"


def test_charts_are_recognised_without_the_usual_header():
    assert load_text("1,,50000\n2,1,40000\n3,1,30000\n").kind == "org"
    assert load_text("1,-1,Ann\n2,1,Bob\n3,1,Cy\n").kind == "org"
    assert load_text("id,manager,Valid From,Valid To\n1,,a,b\n").kind == "org"
    assert toolkit.load(pd.DataFrame({"id": [1, 2], "manager": [-1, 1]})).kind == "org"


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("name,manager\nAnn,\nBob,Ann\nMary Jo,\n", {"Ann", "Bob", "Mary Jo"}),
        ("Ann Lee,\nBob,\nCy,Bob\n", {"Ann Lee", "Bob", "Cy"}),
        (
            "CEO,\nManager,CEO\nAnalyst,Manager\nEmployee,Manager\n",
            {"CEO", "Manager", "Analyst", "Employee"},
        ),
        ("Sam\nBrian\tSam\nCarol\tSam\n", {"Sam", "Brian", "Carol"}),
        ("People\nname,manager\nAlice,\nBrian,Alice\n", {"Alice", "Brian"}),
        ("3\n1\t-1\n2\t1\n3\t1\n", {"1", "2", "3"}),
        ("3\n1\t3\n2\t3\n", {"1", "2", "3"}),
        ("Staff,\n1,-1\n2,1\n", {"1", "2"}),
        (",1,-1\n,2,1\n", {"1", "2"}),
    ],
)
def test_people_are_told_from_titles_headers_and_footers(text, people):
    assert set(load_text(text).links.names) == people


@pytest.mark.parametrize(
    "text",
    [
        "id,login,manager\n7,a,\n8,b,a\n9,c,b\n",
        "Staff\nBadge No,Team,Supervisor\na,x,\nb,x,a\nc,x,b\n",
        "id,Manager,Approving Manager ID\na,Yes,\nb,Yes,a\nc,No,b\n",
        "email,name,manager\na,Ann,\nb,Bob,Ann <a>\nc,Cy,Bob <b>\n",
        "id,manager id,dotted line manager id\na,,\nb,a,\nc,b,a\n",
        "team,id,manager\nx,a,\nTotal,b,a\nx,c,b\nTotal,,\n",
        "USERID,MANAGER\nUser ID,Manager\na,\nb,a\nc,b\n",
        "id|manager\n---|---\na|\nb|a\nc|b\n",
        'id,manager\n="a",\n="b",="a"\n="c",b (On Leave)\n',
        'Name,Title,Manager\na,x,\nb,x,"CN=a,DC=x"\nc,x,"CN=b,DC=x"\n',
        '{"fields": [{"x": 1}], "staff": [{"id": "a", "reports": [{"id": "b"}]},'
        '{"id": "b", "manager": {"id": "a"}}, {"id": "c", "manager": {"id": "b"}}]}',
        '{"org": {"name": "a", "reports": [{"name": "b", "reports": [{"name": "c"}]}]}}',
        '[{"id": "a", "team": [{"id": "b", "team": [{"id": "c", "team": []}]}]}]',
        pd.DataFrame({"manager": [None, "a", "b"]}, pd.Index([*"abc"], name="id")).to_parquet(),
    ],
    ids=count(),
)
def test_the_columns_are_those_that_the_data_bears_out(write, text):
    assert managers(write("chart", text)) == {"a": "", "b": "a", "c": "b"}
    assert toolkit.load("chart").kind == "org"


def test_managers_may_be_written_by_first_and_last_name(write):
    chart = write("chart.csv", "id,First Name,Last Name,Manager\n1,Ann,Lee,\n2,Bob,Ray,Ann Lee\n")
    assert managers(chart) == {"Ann Lee": "", "Bob Ray": "Ann Lee"}
    assert managers(chart, id_column="id") == {"1": "", "2": "1"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,name,manager id,manager name\n1,A,,\n2,B,1,A\n3,C,,B\n", ["--manager-column"]),
        ("id,badge,manager\n1,5,\n2,1,5\n3,2,1\n4,9,2\n", ["id, badge", "--id-column"]),
        ("id,name,manager id,manager name\n1,A,,\n2,B,1,A\n3,C,,Z\n", ["--manager-column"]),
        ("id,Cost Center Manager,N+1\n1,,\n2,1,1\n3,1,2\n", ["--manager-column"]),
        ("name,manager\nAnn,\nVacant,Ann\nVacant,Ann\n", ["line 3", "only Vacant"]),
        ("id,badge,manager\n1,2,\n2,1,2\n3,3,2\n4,4,1\n", ["--id-column"]),
        ("id,name,previous manager\n1,A,\n2,B,1\n", ["--manager-column"]),
        ("id,manager\n1,\n2,#N/A\n", ["line 3", "#N/A"]),
        ("id,manager\n1;\n2;1\n", ["line 2", "';'"]),
        ("id,manager\n123456789012,\n2,1.23457E+11\n", ["line 3", "rounded"]),
    ],
)
def test_readings_that_differ_are_asked_about(write, text, words):
    assert run("org", "stats", write("chart.csv", text)).is_refusal(*words)


def test_row_numbers_do_not_hide_a_missing_manager(write):
    chart = write("chart.csv", "#,id,manager\n1,1,\n2,2,1\n3,4,2\n4,5,3\n")
    assert toolkit.org_check(chart)["defect"].tolist() == ["unknown_manager"]


@pytest.mark.parametrize("last", ["Total Rewards,Jo,", "EMP 9,,", "Generated,Al,", "#9,,", "x,Cy,"])
def test_a_last_row_with_an_id_is_no_footer(write, last):
    assert len(managers(write("chart.csv", f"id,name,manager\nE1,A,\nE2,B,E1\n{last}\n"))) == 3


def test_namesakes_in_nested_records_are_different_people(write):
    text = '{"name": "a", "children": [{"name": "b"}, {"name": "b"}]}'
    assert managers(write("chart.json", text)) == {"a": "", "b (2)": "a", "b (3)": "a"}


def test_namesakes_differ_by_their_email_and_sections_are_no_people(write):
    chart = write("a.csv", "Name,Email,Manager\nAnn,a@x,\nJo,j@x,Ann\nJo,k@x,Ann\n")
    assert list(managers(chart)) == ["Ann", "Jo (j@x)", "Jo (k@x)"]
    chart = write("b.csv", "id,name,manager\nExec,,\n1,A,\nTech,,\n2,B,1\nSubtotal,1,\n3,C,1\n")
    with pytest.warns(UserWarning, match="'Exec', 'Tech', 'Subtotal'"):
        assert list(managers(chart)) == ["1", "2", "3"]
