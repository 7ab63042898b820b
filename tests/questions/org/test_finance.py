"""Sums, groups, spans, differences, scenarios, mending and names, for org charts."""

import csv
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.worksheet.table import Table

import toolkit
from tests.conftest import public, run
from tests.samples import CASES

pytestmark = pytest.mark.filterwarnings("ignore:.*(blank cell|not compared|No id is in both)")

STAFF = """id,name,manager,team,salary,fte
1,Ann Lee,,Office,"$1,200.50",1
2,Bo Chan,1,Sales,$800.25,0.5
2,Cy Dorn,1,Sales,$700,0.5
3,Di Eve,2,sales,,1
4,Ed Fox,3,Tech,$0.10,0.8
5,Ed Fox,1,Tech,$0.20,1
"""


def rows_of(outcome):
    assert outcome.status == 0, outcome.err
    return list(csv.DictReader(outcome.out.splitlines()))


def exact_json(outcome):
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out, parse_float=Decimal)


@st.composite
def charts(draw):
    """Each person's manager, pay and team."""
    dice = draw(st.randoms(use_true_random=True))
    ids = dice.sample(range(1, 25), dice.randint(2, 14))
    return {
        id: (
            dice.choice(ids[max(0, at - 3) : at] or [None]),
            Decimal(dice.randint(-99, 999)) / 100,
            dice.choice("xyz"),
        )
        for at, id in enumerate(ids)
    }


def as_frame(chart):
    frame = pd.DataFrame(
        [(id, *rest) for id, rest in chart.items()], columns=["id", "manager", "pay", "team"]
    )
    return frame.sample(frac=1, random_state=1)


def chain(chart, id):
    return [] if chart[id][0] is None else [chart[id][0], *chain(chart, chart[id][0])]


@given(charts())
def test_sums_and_groups_are_those_of_a_naive_walk(chart):
    table = toolkit.org_stats(as_frame(chart), sum="pay").set_index("id")
    below = {id: sum(chart[each][1] for each in chart if id in chain(chart, each)) for id in chart}
    assert table["pay_below"].to_dict() == below
    spans = {id: [each[0] for each in chart.values()].count(id) for id in chart}
    for row in toolkit.org_stats(as_frame(chart), sum="pay", by="team").itertuples():
        members = [id for id in chart if chart[id][2] == row.team]
        assert (row.employees, row.managers) == (len(members), sum(spans[id] > 0 for id in members))
        assert row.layers == len({len(chain(chart, id)) for id in members})
        assert row.pay == sum(chart[id][1] for id in members)
    heads = [id for id in chart if spans[id] == 1 and spans.get(chart[id][0]) != 1]
    assert toolkit.org_scenarios(as_frame(chart), [])["one_over_one_chains"][0] == len(heads)


@given(charts(), charts())
def test_a_diff_is_that_of_two_dicts(old, new):
    expected = {(id, "joined", "manager") for id in new.keys() - old}
    expected |= {(id, "left", "manager") for id in old.keys() - new}
    for at, kind in enumerate([("moved", "manager"), ("changed", "pay"), ("changed", "team")]):
        expected |= {(id, *kind) for id in old.keys() & new if old[id][at] != new[id][at]}
    table = toolkit.org_diff(as_frame(old), as_frame(new), columns="all")
    assert sorted(zip(table["id"], table["change"], table["column"], strict=True)) == sorted(
        expected
    )


@given(charts(), st.randoms(use_true_random=True))
def test_a_scenario_s_figures_are_those_of_the_chart_that_it_makes(chart, dice):
    after, changes = dict(chart), []
    for new in range(100, 105):
        if dice.random() < 0.5 or not (staff := [id for id in after if after[id][0]]):
            after[new] = dice.choice([*after]), Decimal("1.125"), "x"
            changes.append(("add", new, *after[new]))
        else:
            above = after.pop(gone := dice.choice(staff))[0]
            after = {id: (above if m == gone else m, *rest) for id, (m, *rest) in after.items()}
            changes.append(("remove", gone, None, None, None))
    plan = pd.DataFrame(changes, columns=["action", "id", "manager", "pay", "team"])
    tried = toolkit.org_scenarios(as_frame(chart), {"plan": plan}, sum="pay")
    made = toolkit.org_scenarios(as_frame(after), [], sum="pay")
    assert tried.iloc[1].tolist()[1:] == made.iloc[0].tolist()[1:]


@given(
    st.lists(
        st.tuples(st.sampled_from([*"abcdefg", ""]), st.sampled_from([*"abcdefgz", ""])),
        min_size=1,
        max_size=10,
    )
)
def test_the_fixes_mend_any_chart(tmp_path_factory, rows):
    chart, fixes, mended = (tmp_path_factory.getbasetemp() / f"{name}.csv" for name in "abc")
    chart.write_text("id,manager,pay\n" + "".join(f"{a},{b},1\n" for a, b in [("a", "b"), *rows]))
    columns = "--id-column", 1, "--manager-column", 2
    if run("org", "check", chart, *columns, "--write-fixes", fixes).status:
        outcome = run(
            "org", "what-if", chart, *columns, "--changes", fixes, "--write-chart", mended
        )
        assert outcome.status == 0, outcome.err
        assert run("org", "check", mended, *columns).status == 0


def test_sums_count_job_shares_and_report_blanks(write):
    outcome = run(
        "org", "stats", write("staff.csv", STAFF), "--sum", "Salary", "--sum", "fte", "--json"
    )
    figures = exact_json(outcome)
    assert figures["sums"] == {"salary": Decimal("2701.05"), "fte": Decimal("4.8")}
    assert figures["blanks"] == {"salary": 1, "fte": 0}
    assert "1 blank cell" in outcome.err
    rows = rows_of(
        run("org", "stats", "staff.csv", "--sum", "salary", "--columns", "all", "--csv", "-")
    )
    assert [row["salary_below"] for row in rows] == ["1500.55", "0.10", "0.10", "0.00", "0.00"]
    assert (rows[1]["name"], rows[1]["salary"], rows[2]["salary"]) == (
        "Bo Chan / Cy Dorn",
        "1500.25",
        "",
    )
    groups = rows_of(
        run("org", "stats", "staff.csv", "--sum", "salary", "--by", "team", "--csv", "-")
    )
    assert [list(row.values()) for row in groups] == [
        ["Office", "1", "1", "2", "1", "1200.50"],
        ["Sales", "2", "2", "1", "2", "1500.25"],
        ["Tech", "2", "0", "", "2", "0.30"],
    ]


def total_of(write, cells, header="pay", *options):
    rows = "".join(f"{at + 1}\t{at or ''}\t{cell}\n" for at, cell in enumerate(cells))
    return run(
        "org",
        "stats",
        write("pay.tsv", f"id\tmanager\t{header}\n{rows}"),
        "--sum",
        "pay",
        "--json",
        *options,
    )


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        (["1.200,50 €", "800 €"], "2000.5"),
        (["EUR 1 200,50", "€800"], "2000.5"),
        (["CHF 1'200.–", "CHF 0.5"], "1200.5"),
        (["$1,200.50", "($200)", "-$0.25", "$ -", "NULL", "10-"], "990.25"),
        (["80%", "100 %"], "1.8"),
        (["1e3", "0.1", "0.2"], "1000.3"),
        (["9" * 30, "1.000000000000000000001"], "1" + "0" * 30 + ".000000000000000000001"),
        (["", ""], "0"),
    ],
)
def test_money_reads_as_it_is_written(write, cells, total):
    assert exact_json(total_of(write, cells))["sums"]["pay"] == Decimal(total)


@pytest.mark.parametrize(
    ("cells", "header", "words"),
    [
        (["$5", "7", "€6"], "pay", ["line 4", "€", "two currencies"]),
        (["5\tUSD", "6\tGBP"], "pay\tCurrency", ["line 3", "GBP", "two currencies"]),
        (["80%", "80"], "pay", ["line 3"]),
        (["5", "lots"], "pay", ["line 3", "'lots'", "not a number"]),
        (["5", "90k"], "pay", ["line 3", "'90k'"]),
        (["1,200", "2,500"], "pay", ["line 2", "--decimal"]),
        (["5", "6"], "pays", ["--sum pay", "no column", "'pays'"]),
    ],
)
def test_what_cannot_be_added_up(write, cells, header, words):
    assert total_of(write, cells, header).is_refusal(*words)


def book(name, formats=("$#,##0", "$#,##0")):
    made = openpyxl.Workbook()
    rows = [("id", "manager", "pay"), (7, None, 10.5), (8, 7, 20), ("Total", None, "=SUM(C2:C3)")]
    for row in rows:
        made.active.append(row)
    made.active["C2"].number_format, made.active["C3"].number_format = formats
    made.active["C4"] = None
    made.create_sheet("Notes")["A1"] = "=SUM(Sheet!C2:C3)"
    made.active.add_table(Table(displayName="Staff", ref="A1:C3"))
    made.save(name)
    return name


def test_a_workbook_s_formats_show_its_currencies(write):
    assert run("org", "stats", book("a.xlsx", ("$#,##0", "[$€-407] 0")), "--sum", "pay").is_refusal(
        "row 3", "€"
    )


def test_in_a_report_sums_are_numbers_and_ids_text(write):
    run(
        "org",
        "stats",
        write("a.csv", "id,manager,pay\n007,,1\n8,007,33333.333333333336\n"),
        "--sum",
        "pay",
        "--columns",
        "pay",
        "-o",
        "r.xlsx",
    )
    header, first, _ = openpyxl.load_workbook("r.xlsx").active.values
    row = dict(zip(header, first, strict=True))
    assert (row["id"], row["pay"], row["pay_below"]) == ("007", 1, pytest.approx(33333.3333333))


def test_public_salaries():
    file = public("orgs/oracle-hr-employees.csv")
    total = sum(Decimal(row["SALARY"]) for row in csv.DictReader(file.read_text().splitlines()))
    assert toolkit.org_stats(file, sum="salary")["SALARY_below"][0] == total - 24000


def test_spans_list_managers_with_their_names(write):
    assert "Di Eve" in run("org", "stats", write("staff.csv", STAFF), "--span-below", 2).out
    assert toolkit.org_stats("staff.csv", span_below=2)["id"].tolist() == ["2", "3"]
    assert toolkit.org_stats("staff.csv", span_above=1)["id"].tolist() == ["1"]


def test_a_diff_sees_through_format_order_and_columns(write):
    old = write(
        "old.csv",
        'id,manager,Pay,Start,site\n1,,"$1,200.00",25/01/2020,A\n02,1,$5,03/02/2021,A\n3,02,$6,,B\n4,3,$7,,B\n',
    )
    new = pd.DataFrame(
        {
            "start": pd.to_datetime([None, None, "2021-02-03", "2020-01-25"]),
            "Reports To": [3, 1, 1, None],
            "ID": [4, 3, 2, 1],
            "pay": [7.5, 6, 5, 1200],
        }
    )
    new.to_excel("new.xlsx", index=False)
    outcome = run("org", "diff", old, "new.xlsx", "--sum", "pay", "--columns", "all", "--json")
    assert [list(row.values()) for row in outcome.json["changes"]] == [
        ["3", "moved", "manager", "02", "1"],
        ["4", "changed", "pay", "$7", "7.5"],
    ]
    assert (outcome.json["before"]["layers"], outcome.json["after"]["sums"]) == (4, {"pay": 1218.5})
    assert "site" in outcome.err
    assert "0 joined, 0 left, 0 moved" in run("org", "diff", old, old).out


ADD = "action,id,manager,Name,salary\nadd,9,Ann Lee,Flo Gray,100.50\nmove,3,9,,\nremove,5,,,\n"


def test_a_new_post_is_counted_and_written(write):
    files = write("staff.csv", STAFF.rstrip()), "--changes", write("add.csv", ADD)
    found = exact_json(
        run("org", "what-if", *files, "--sum", "salary", "--write-chart", "new.csv", "--json")
    )
    assert (found["before"]["sums"]["salary"], found["after"]["sums"]["salary"]) == (
        Decimal("2701.05"),
        Decimal("2801.35"),
    )
    assert [row["change"] for row in found["affected"]] == [
        "affected",
        "affected",
        "new manager",
        "removed",
        "added",
    ]
    assert Path("new.csv").read_text().splitlines()[-3:] == [
        "3,Di Eve,9,sales,,1",
        "4,Ed Fox,3,Tech,$0.10,0.8",
        "9,Flo Gray,1,,100.50,",
    ]
    rows = rows_of(
        run(
            "org",
            "what-if",
            "staff.csv",
            "--scenario",
            "add.csv",
            "--scenario",
            write("cut.csv", "remove,2"),
            "--sum",
            "salary",
            "--csv",
            "-",
        )
    )
    assert [(row["scenario"], row["employees"], row["salary"]) for row in rows] == [
        ("current", "5", "2701.05"),
        ("add.csv", "5", "2801.35"),
        ("cut.csv", "4", "1200.80"),
    ]


def test_a_workbook_grows_by_the_new_post(write):
    changes = write("add.csv", "action,id,manager,pay\nadd,9,8,$30\nadd,10,9,\n")
    assert (
        run(
            "org", "what-if", book("a.xlsx"), "--changes", changes, "--write-chart", "b.xlsx"
        ).status
        == 0
    )
    made = openpyxl.load_workbook("b.xlsx")
    assert list(made.active.values)[3:] == [(9, 8, 30), (10, 9, None), ("Total", None, None)]
    assert made.active["C4"].number_format == "$#,##0"
    assert (made["Notes"]["A1"].value, made.active.tables["Staff"].ref) == (
        "=SUM(Sheet!C2:C5)",
        "A1:C5",
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ("action,id,manager\nmove,4,1\nadd,3,1", ["c.csv, line 3", "'3'", "in use"]),
        ("action,id,manager\nadd,9,", ["line 2", "no manager"]),
        ("action,id,manager,salry\nadd,9,1,5", ["line 2", "'salary'"]),
        ("action,id,manager,salary\nadd,9,1,€5", ["c.csv, line 2", "two currencies"]),
        ("action,id,manager\nmove,Ed Fox,1", ["line 2", "2 people", "4, 5"]),
    ],
)
def test_changes_that_cannot_be_made(write, changes, words):
    assert run(
        "org",
        "what-if",
        write("staff.csv", STAFF),
        "--changes",
        write("c.csv", changes),
        "--sum",
        "salary",
    ).is_refusal(*words)


def test_a_chart_with_defects_can_be_mended_but_not_left_so():
    file = CASES / "orgs" / "defects.csv"
    fixes = {row["defect"]: row["fix"] for row in run("org", "check", file, "--json").json}
    assert fixes["unknown_manager"] == ["move e under ceo"]
    assert run("org", "what-if", file, "--move", "e", "ceo").is_refusal("cycle")
    found = run(
        "org",
        "what-if",
        file,
        "--move",
        "e",
        "ceo",
        "--move",
        "a",
        "ceo",
        "--remove",
        "d",
        "--json",
    ).json
    assert (found["before"]["layers"], found["after"]["layers"]) == (None, 4)


def test_people_are_found_and_shown_by_their_labels(write):
    file, labels = write("staff.csv", STAFF), ["--label-column", "name", "--label-column", "team"]
    assert run("org", "separation", file, "cy dorn", "Ann Lee", "--json").json["distance"] == 1
    assert run("org", "separation", file, "Ed Fox", 1).is_refusal("4, 5")
    row = run("org", "separation", file, "Di Eve, sales", 5, *labels, "--json").json
    assert (row["a_label"], row["common_manager_label"]) == ("Di Eve, sales", "Ann Lee, Office")
    assert "Bo Chan" in run("solve", file, "--from", "Di Eve", "--to", 5, *labels).out
    assert (
        rows_of(run("org", "what-if", file, "--remove", "Di Eve", *labels, "--csv", "-"))[0][
            "label"
        ]
        == "Ann Lee, Office"
    )


@pytest.mark.parametrize("ids", [[1, 2, 3], [1.0, 2.0, 3.0], ["a", "b", "c"]])
def test_from_a_dataframe_ids_keep_their_type(ids):
    frame = pd.DataFrame({"id": ids, "manager": [None, *ids[:2]]})
    tables = (
        toolkit.org_stats(frame),
        toolkit.org_what_if(frame, [ids[1]]),
        toolkit.org_diff(frame, frame[:2]),
    )
    assert [len(frame.merge(table, on="id")) for table in tables] == [3, 3, 1]
    assert {table["id"].dtype for table in tables} == {frame["id"].dtype}
    assert len(frame.merge(tables[0], left_on="id", right_on="manager")) == 2
    company = toolkit.Company(frame.set_index("id"))
    assert (
        company.separation(*ids[1:]).common_manager
        == company.separations([ids[1:]])["a"][0]
        == ids[1]
    )


def test_nothing_else_holds_a_column_that_was_not_asked_for(write):
    file, ends = write("staff.csv", STAFF), ["--from", 4, "--to", 5]
    for name in ("a.html", "a.svg"):
        run("draw", file, *ends, "-o", name)
    run("export", file, *ends, "-o", "a.graphml")
    printed = [
        run(*command, "--json").out
        for command in (
            ["solve", file, *ends, "--steps"],
            ["org", "what-if", file, "--remove", 3],
            ["org", "check", file],
            ["org", "separation", file, 4, 5],
        )
    ]
    for text in (*printed, *(Path(name).read_text() for name in ("a.html", "a.svg", "a.graphml"))):
        assert text and not any(secret in text for secret in ("800.25", "Ann Lee", "Sales"))


@pytest.mark.parametrize("total", ['Total,,,,"$2,701.05",4.8', ',Grand total,,,"$2,701.05",'])
def test_a_total_row_is_not_added_again(write, total):
    found = run("org", "stats", write("staff.csv", STAFF + total), "--sum", "salary", "--json").json
    assert (found["employees"], found["sums"]["salary"]) == (5, 2701.05)


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        (["45.000 €", "1.200 €"], 46_200),
        (["$145,000", "$900"], 145_900),
        (["1.200,-", "800,-"], 2_000),
        (["Rs.50000", "Rs. 500"], 50_500),
        (["$1.125", "$0.50"], Decimal("1.625")),
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_three_digits_beside_a_currency_are_thousands(write, cells, total, separator):
    rows = [["id", "manager", "salary"], ["1", "", f'"{cells[0]}"'], ["2", "1", f'"{cells[1]}"']]
    file = write("c.csv", "\n".join(map(separator.join, rows)))
    sums = exact_json(run("org", "stats", file, "--sum", "salary", "--json"))["sums"]
    assert sums == {"salary": total}


def test_a_bare_salary_with_three_digits_is_asked_about(write):
    file = write("c.csv", "id,manager,salary\n1,,45.000\n2,1,900\n")
    assert run("org", "stats", file, "--sum", "salary").is_refusal("line 2", "--decimal")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ("action,id,manager\nremove,Cy Dorn,", ["Bo Chan", "share the post 2"]),
        ("action,id,manager,salary\nmove,2,1,$9", ["several rows", "salary"]),
        ("action;id;manager;fte\nadd;9;1;1,125", ["fte 1,125", "--decimal"]),
    ],
)
def test_a_change_that_would_do_more_or_less_than_it_says_is_refused(write, changes, words):
    files = write("c.csv", STAFF), "--changes", write("x.csv", changes)
    assert run("org", "what-if", *files).is_refusal("line 2", *words)


def test_a_question_does_not_remove_a_shared_post_by_one_name(write):
    question = "org", "separation", write("c.csv", STAFF), "Ann Lee", "Di Eve"
    assert run(*question, "--remove", "Cy Dorn").is_refusal("Bo Chan", "share the post 2")
    leavers = write("gone.txt", "Cy Dorn\n")
    assert run(*question, "--remove-list", leavers).is_refusal("share the post 2")
    assert run(*question, "--remove", "2").status == 0


def test_a_company_removes_a_shared_post_only_by_its_id(write):
    company = toolkit.Company(write("c.csv", STAFF))
    with pytest.raises(toolkit.InputError, match="share the post 2"):
        company.remove_employee("Cy Dorn")
    with pytest.raises(toolkit.InputError, match="share the post 2"):
        company.remove_employees(iter(["Di Eve", "Bo Chan"]))
    assert company.degrees_of_separation("Ann Lee", "Di Eve") == 1
    company.remove_employee(2)
    assert company.degrees_of_separation("Ann Lee", "Di Eve") == 0
    company.remove_employees(["Di Eve"])
    assert company.degrees_of_separation(1, 4) == 0


def test_a_move_may_repeat_what_the_chart_says(write):
    changes = write("x.csv", "action,id,manager,name,team,why\nmove,4,1,Ed,tech,growth")
    assert run("org", "what-if", write("c.csv", STAFF), "--changes", changes).status == 0
