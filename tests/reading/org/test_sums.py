"""Sums and formulas are right, or refused, in files as spreadsheets save them."""

from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import toolkit
from tests.conftest import run
from tests.questions.org.test_privacy import CHARTS, parts_of, staff_book
from toolkit.writing.edited_tables.references import CannotMoveError, RowShift


def total(file, column, *options):
    outcome = run("org", "stats", file, "--sum", column, "--json", *options)
    assert outcome.status == 0, outcome.err
    return next(iter(outcome.json["sums"].values()))


def test_a_merged_amount_counts_once(write):
    file = CHARTS / "merged-amount.xlsx"
    assert total(file, "Budget") == 800
    assert toolkit.org_stats(file, sum="Budget", by="Team")["Budget"].tolist() == [300, 500]
    change = "org", "what-if", file, "--remove", 2
    assert run(*change, "--sum", "Budget").is_refusal("row 3", "merged")
    run(*change, "--write-chart", "new.xlsx")
    assert total("new.xlsx", "Budget") == 800
    rise = write("x.csv", "action,id,manager,budget\nmove,3,1,40")
    assert run("org", "what-if", file, "--changes", rise).is_refusal("line 2", "several rows")


@pytest.mark.parametrize(
    "header",
    [
        None,
        "ID,Manager,Salary,\n,,Base,Bonus",
        "ID,Manager,Salary,Salary\nID,Manager,Base,Bonus",
        "Employee ID,Reports to,Salary,\nemp_id,mgr,Base,Bonus",
    ],
)
def test_a_header_of_two_rows_names_each_column(write, header):
    rows = "\n1,,300,30\n2,1,200,20\n3,2,100,10\n"
    file = write("a.csv", header + rows) if header else CHARTS / "two-row-header.xlsx"
    assert run("org", "stats", file, "--sum", "Salary").is_refusal("--sum", "Base", "Bonus")
    assert (total(file, "Bonus"), total(file, "Salary Base")) == (60, 600)


def test_headings_above_the_id_and_the_manager(write):
    text = "Employee,,Manager,\nID,Name,ID,Name\n1,Ann,,\n2,Bo,1,Ann\n"
    assert toolkit.org_stats(write("a.csv", text))["manager"].fillna("").tolist() == ["", "1"]


def test_one_name_merged_over_two_columns_is_asked_about(write):
    def decorate(book, tab):
        tab.merge_range("D1:E1", "pay")
        tab.write("E2", 30)

    staff_book(decorate)
    assert run("org", "stats", "staff.xlsx", "--sum", "pay").is_refusal("several columns")


def test_a_row_that_is_there_twice_is_asked_about(write):
    file = CHARTS / "duplicate-row.csv"
    assert run("org", "stats", file, "--sum", "salary").is_refusal("line 4", "--repeated-rows once")
    assert [total(file, "salary", "--repeated-rows", how) for how in ("once", "each")] == [500, 700]
    twice = "id,name,manager,salary,exported\n1,Ann,,300,Mon\n2,Bo,1,200,Mon\n2,BO,1,200.0,Tue\n"
    assert run("draw", write("a.csv", twice), "--sum", "salary", "-o", "a.svg").is_refusal("line 4")
    assert total(write("b.csv", twice.replace("BO", "Cy")), "salary") == 700


def test_what_if_refuses_the_saved_values_that_it_makes_stale(write):
    change = "org", "what-if", CHARTS / "pool.xlsx"
    assert run(*change, "--remove", 2, "--sum", "bonus").is_refusal("row 2", "bonus", "formula")
    assert run(*change, "--remove", 2, "--by", "bonus").is_refusal("formula")
    assert run(*change, "--move", 3, 2, "--sum", "bonus", "--json").json["after"]["sums"] == {
        "bonus": 60
    }
    said = run(*change, "--remove", 2, "--write-chart", "new.csv").err
    assert pd.read_csv("new.csv")["bonus"].isna().all()
    assert "2 cells empty" in said


@pytest.mark.parametrize(
    ("formula", "stale_after"),
    [
        ("=D{}*2", "rise hire"),
        ("=D{}*Rate", "rise hire"),
        ("=F{}+1", "rise hire"),
        ("=Everyone/3+A{}*0", "rise hire cut"),
        ("=COUNTIF(C:C,A{})", "move hire cut"),
        ("=SUM($D$2:D{})", "rise hire cut"),
        ('=INDIRECT("D{}")', "move rise hire cut"),
        ("=Table1[[#This Row],[pay]]*2", "rise hire"),
        ("=SUM(Table1[pay])", "rise hire cut"),
    ],
)
def test_only_formulas_that_read_a_change_are_stale(write, formula, stale_after):
    def decorate(book, tab):
        names = ["id", "name", "manager", "pay", "cost", "half"]
        tab.add_table("A1:F4", {"columns": [{"header": name} for name in names]})
        book.add_worksheet("Settings").write("A1", 2)
        book.define_name("Rate", "=Settings!$A$1")
        book.define_name("Everyone", "=SUM(Staff!$D$2:$D$4)")
        for row in (2, 3, 4):
            tab.write_formula(f"E{row}", formula.format(row), value=7)
            tab.write_formula(f"F{row}", f"=D{row}/2", value=7)

    staff_book(decorate)
    plans = {"move": "move,3,1,", "rise": "move,3,2,120", "hire": "add,4,1,9", "cut": "remove,2,,"}
    for name, row in plans.items():
        changes = write("x.csv", f"action,id,manager,pay\n{row}\n")
        outcome = run("org", "what-if", "staff.xlsx", "--changes", changes, "--sum", "cost")
        assert ("is a formula" in outcome.err) == (name in stale_after), (name, outcome.err)


def without_2(name):
    outcome = run("org", "what-if", CHARTS / name, "--remove", 2, "--write-chart", "new.xlsx")
    assert outcome.status == 0 and "#REF" not in outcome.err, outcome.err
    return openpyxl.load_workbook("new.xlsx")


def test_every_form_of_a_range_follows_the_rows(write):
    book = without_2("index.xlsx")
    assert [cell for (cell,) in book["Sums"].values] == [
        "=SUM(Staff!D3:INDEX(Staff!D:D,COUNTA(Staff!A:A)))",
        "=SUM(Staff!D3:D5)",
        "=SUM(Staff!D3:Staff!D5)",
    ]
    assert sum(row[0].value for row in book["Staff"]["D3:D5"]) == 380
    assert book.defined_names["Pay"].value.startswith("Staff!$D$2:INDEX(")


def test_column_formulas_and_rules_follow_the_rows(write):
    share = without_2("table.xlsx")["Staff"].tables["Table1"].tableColumns[5]
    assert share.calculatedColumnFormula.attr_text.endswith("/SUM($D$2:$D$5)")
    tab = without_2("cf.xlsx")["Staff"]
    (rules,), (validation,) = tab.conditional_formatting, tab.data_validations.dataValidation
    assert (str(rules.sqref), rules.rules[0].formula) == ("A2:D5", ["$D2>100"])
    assert validation.formula1 == "COUNTIF($A$2:$A$5,A2)=1"


def test_a_new_post_takes_on_the_formulas_of_its_columns(write):
    def decorate(book, tab):
        tab.write_row("E1", ["share", "running"])
        for row in (2, 3, 4):
            tab.write_row(f"E{row}", [f"=D{row}/SUM($D$2:$D$4)", f"=SUM($D$2:D{row})"])

    staff_book(decorate)
    changes = write("x.csv", "action,id,manager,pay\nadd,4,1,9")
    run("org", "what-if", "staff.xlsx", "--changes", changes, "--write-chart", "new.xlsx")
    assert [row[4:] for row in openpyxl.load_workbook("new.xlsx").active.values][3:] == [
        ("=D4/SUM($D$2:$D$5)", "=SUM($D$2:D4)"),
        ("=D5/SUM($D$2:$D$5)", "=SUM($D$2:D5)"),
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('LOG10(B5)&"B5 ""B5"""&Q1.total', 'LOG10(B4)&"B5 ""B5"""&Q1.total'),
        ("SUM(2:5,$B:$C,b5,1E5)", "SUM(2:4,$B:$C,b4,1E5)"),
        ("'Ann''s'!B5+Other!B5+[1]Staff!B5", "'Ann''s'!B4+Other!B5+[1]Staff!B5"),
        ("SUM(B3:INDEX(B:B,9))+SUM(INDEX(B:B,1):B3)", "SUM(B3:INDEX(B:B,9))+SUM(INDEX(B:B,1):B2)"),
        ("T[[#This Row],[B5]]+B3+#REF!+B5#", "T[[#This Row],[B5]]+#REF!+#REF!+B4#"),
        ("SUM(B5:B9 A6:C6)+SUM(Other:Last!B5)", "SUM(B4:B8 A5:C5)+SUM(Other:Last!B5)"),
        ("SUM('Ann''s:Last'!B5)", None),
        ("B5+'unclosed", None),
    ],
)
def test_references_without_row_3(before, after):
    shift = RowShift("Ann's", ["Ann's", "Other", "Last"], [3])
    if after:
        assert shift.formula(before, on_the_tab=True) == after
    else:
        with pytest.raises(CannotMoveError):
            shift.formula(before, on_the_tab=True)


def test_a_reference_that_cannot_be_moved_is_refused_by_its_cell(write):
    def decorate(book, tab):
        book.add_worksheet("More")
        book.add_worksheet("Sums").write_formula("C7", "=SUM(Staff:More!D4)")

    command = staff_book(decorate)
    assert run(*command).is_refusal("Sums!C7", ".csv", "plain values")
    assert run(*command[:-1], "new.csv").status == 0
    command = staff_book(lambda book, tab: tab.write_array_formula("E2:E4", "{=D2:D4*2}"))
    assert run(*command).is_refusal("Staff!E2:E4")


def test_a_workbook_with_macros_keeps_its_ending(write):
    with xlsxwriter.Workbook("staff.xlsm") as book:
        tab = book.add_worksheet()
        tab.write_column("A1", ["id", 1, 2])
        tab.write_column("B1", ["manager", None, 1])
        book.add_vba_project(write("macros.bin", b"not run"))
    command = "org", "what-if", "staff.xlsm", "--remove", 2, "--write-chart"
    assert run(*command, "new.xlsx").is_refusal("macros", ".xlsm", ".csv")
    assert run(*command, "new.xlsm").status == 0
    assert parts_of("new.xlsm")["xl/vbaProject.bin"] == b"not run"
    assert not Path("new.xlsx").exists()


def test_a_formula_that_gives_text_goes_stale_too(write):
    def decorate(book, tab):
        tab.write("E1", "under")
        for row, name in ((2, "-"), (3, "Ann"), (4, "Bobby")):
            tab.write_formula(f"E{row}", f'=IFERROR(VLOOKUP(C{row},A:B,2,0),"-")', value=name)

    command = staff_book(decorate)[:-2]
    assert run(*command, "--by", "under").is_refusal("formula")
    run(*command, "--write-chart", "new.csv")
    assert "Bobby" not in Path("new.csv").read_text()


def test_a_merged_amount_is_written_once_as_text(write):
    run("org", "what-if", CHARTS / "merged-amount.xlsx", "--move", 4, 1, "--write-chart", "new.csv")
    assert toolkit.org_stats("new.csv", sum="Budget", by="Team")["Budget"].tolist() == [300, 500]


def test_a_new_post_takes_the_usual_formula_and_not_the_last(write):
    staff_book(lambda book, tab: tab.write_column("E1", ["bonus", "=D2*0.1", "=D3*0.1", "=D4*0.5"]))
    changes = write("x.csv", "action,id,manager,pay\nadd,4,1,9")
    run("org", "what-if", "staff.xlsx", "--changes", changes, "--write-chart", "new.xlsx")
    assert openpyxl.load_workbook("new.xlsx").active["E5"].value == "=D5*0.1"


def test_a_text_that_may_be_thousands_is_asked_about_beside_numbers_with_cents():
    chart = pd.DataFrame({"id": [1, 2], "manager": [None, 1], "salary": [50_000.5, "45.000"]})
    with pytest.raises(toolkit.InputError, match=r"45\.000 could be"):
        toolkit.org_stats(chart, sum="salary")


@pytest.mark.parametrize("pay", [1.125, Decimal("1.125")])
def test_a_number_in_a_table_of_changes_stays_that_number(pay):
    chart = pd.DataFrame({"id": [1, 2], "manager": [None, 1], "pay": [5, 2]})
    plan = pd.DataFrame({"action": ["add"], "id": [3], "manager": [1], "pay": [pay]})
    assert toolkit.org_scenarios(chart, {"plan": plan}, sum="pay")["pay"].tolist() == [7, 8.125]


def test_sums_of_computed_amounts_show_no_noise(write):
    pay = [1000 / 3, 1000 / 3, 1000 / 3, "32339.989999999998"]
    rows = "".join(f"{id},{'' if id == 0 else 0},{each}\n" for id, each in enumerate(pay))
    chart = write("a.csv", f"id,manager,pay\n{rows}")
    assert str(toolkit.org_stats(chart, sum="pay")["pay_below"].iloc[1]) == "0"
    assert "33,339.99\n" in run("org", "stats", chart, "--sum", "pay").out
    exact = pd.DataFrame(
        {"id": [1, 2], "manager": [None, 1], "pay": [Decimal("0." + "3" * 20)] * 2}
    )
    assert toolkit.org_stats(exact, sum="pay")["pay_below"].iloc[0] == exact["pay"].iloc[0]
