"""A workbook reads as Excel shows it, and is written back with all that was not edited."""

import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import toolkit
from tests.conftest import run, solved
from tests.reading.org.test_charts import managers, workbook


def formatted(number, number_format):
    book = openpyxl.Workbook()
    for row in (["id", "manager"], [number]):
        book.active.append(row)
    book.active["A2"].number_format = number_format
    book.save("chart.xlsx")
    return "chart.xlsx"


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (7, "000", "007"),
        (12345, "000", "12345"),
        (7, '"E-"000', "E-007"),
        (1234567, "000\\-00\\-0000", "001-23-4567"),
        (7, "#00", "07"),
        (1000, "#,##0", "1000"),
        (0.1 + 0.2, "General", "0.3"),
    ],
)
def test_numbers_as_they_are_shown(write, number, number_format, shown):
    assert managers(formatted(number, number_format)) == {shown: ""}


def test_an_id_of_more_digits_than_excel_keeps_is_refused(write):
    assert run("org", "stats", formatted(10**17, "0")).is_refusal("row 2", "rounded")


def test_a_fault_matters_only_where_its_value_is_needed(write):
    rows = [["from", "to", "km", "note"], ["a", "b", 2, "#DIV/0!"], ["b", "c", "=1+1", "=A1"]]
    file = write("roads.xlsx", workbook(Roads=rows))
    assert solved(file, "a", "c", "--weight", "none") == "2: 1"
    assert run("graph-stats", file).is_refusal("C3", "no saved value")


@pytest.mark.parametrize(("saved", "refused"), [(0, True), (1, False)])
def test_a_library_s_zero_is_no_saved_value(write, saved, refused):
    with xlsxwriter.Workbook("chart.xlsx") as book:
        tab = book.add_worksheet()
        tab.write_column("A1", ["id", 1, 2])
        tab.write("B1", "manager")
        tab.write_formula("B3", "=A2", value=saved)
    if refused:
        assert run("org", "stats", "chart.xlsx").is_refusal("B3")
    else:
        assert managers("chart.xlsx") == {"1": "", "2": "1"}


def test_a_stray_cell_far_away_changes_nothing(write):
    rows = [{"A": "id", "B": "manager", "XFD": "x"}, [1], [2, 1]]
    assert managers(write("chart.xlsx", workbook(Staff=rows))) == {"1": "", "2": "1"}


def test_control_characters_survive_a_workbook(write):
    chart = write("chart.csv", 'id,manager\n"a\rb",\nc,"a\rb"\n')
    for ending in ("xlsx", "csv"):
        run("org", "stats", chart, "-o", f"out.{ending}")
        assert managers(f"out.{ending}") == {"a\rb": "", "c": "a\rb"}


@pytest.fixture
def staff(write):
    """As Excel would save it: shared strings, saved values, and much that points at the rows."""
    with xlsxwriter.Workbook("staff.xlsx") as book:
        totals, tab = book.add_worksheet("Totals"), book.add_worksheet("Our staff")
        padded, day = (book.add_format({"num_format": code}) for code in ("000", "yyyy-mm-dd"))
        tab.merge_range("A1:F1", "Staff")
        names = ["id", "name", "manager", "pay", "hired", "double"]
        tab.add_table("A2:F6", {"columns": [{"header": name} for name in names]})
        for row, (name, manager) in enumerate([("Ann", None), ("Bob", 1), ("Cy", 2), ("Di", 2)], 2):
            tab.write_formula(row, 0, "=ROW()-2", padded, row - 1)
            tab.write_row(row, 1, [name, manager, row * 10])
            tab.write_datetime(row, 4, datetime(2020, 1, row), day)
            tab.write_formula(row, 5, f"=D{row + 1}*2", value=row * 20)
        tab.write_comment("B4", "about Bob")
        tab.write_comment("B6", "about Di")
        tab.write_url("G4", "mailto:bob@example.com")
        tab.data_validation("D3:D6", {"validate": "integer", "criteria": ">", "value": 0})
        totals.write_formula("A1", "=SUM('Our staff'!D3:D6)+B4", value=140)
        totals.write_formula("A2", "='Our staff'!$D$4", value=30)
        totals.write_formula("B1", "=A1/2", value=70)
        totals.write_formula("E1", "=D1+5", value=5)
        totals.insert_textbox("C3", "A shape")
        book.define_name("Last", "='Our staff'!$B$6")
    return "staff.xlsx"


def test_a_workbook_is_written_back_with_its_types_formats_and_other_sheets(staff):
    said = run("org", "what-if", staff, "--remove", 2, "--write-chart", "new.xlsx").err
    book = openpyxl.load_workbook("new.xlsx")
    tab = book["Our staff"]
    assert [row[:6] for row in tab.values][2:] == [
        (1, "Ann", None, 20, datetime(2020, 1, 2), "=D3*2"),
        (3, "Cy", 1, 40, datetime(2020, 1, 4), "=D4*2"),
        (4, "Di", 1, 50, datetime(2020, 1, 5), "=D5*2"),
    ]
    assert (tab["A1"].value, tab["A5"].number_format) == ("Staff", "000")
    assert (tab["B4"].comment, tab["B5"].comment.text) == (None, "about Di")
    assert tab.tables["Table1"].ref == "A2:F5"
    assert str(tab.data_validations.dataValidation[0].sqref) == "D3:D5"
    assert book["Totals"]["A1"].value == "=SUM('Our staff'!D3:D5)+B4"
    assert book["Totals"]["A2"].value == "=#REF!"
    assert "1 reference to a removed row" in said
    assert book.defined_names["Last"].value == "'Our staff'!$B$5"
    saved = openpyxl.load_workbook("new.xlsx", data_only=True)
    assert saved["Our staff"]["F3"].value == 40
    assert [saved["Totals"][cell].value for cell in ("A1", "B1", "E1")] == [None, None, 5]
    assert managers("new.xlsx") == {"001": "", "003": "001", "004": "001"}
    with zipfile.ZipFile("new.xlsx") as archive:
        parts = b"".join(map(archive.read, archive.namelist()))
    assert b"A shape" in parts
    assert b"bob" not in parts.lower()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ("--move Cy Bob", "Bob:Ann Cy:Bob Di:Ann Ed:Bob Flo:Bob"),
        ("--remove Bob", "Cy:Ann Di:Ann Ed:Ann Flo:Ann"),
        ("--remove Di --remove Flo", "Bob:Ann Cy:Ann Ed:Bob"),
    ],
)
def test_merged_cells_stay_true_when_their_rows_change(write, changes, expected):
    file = Path(__file__).parents[2] / "cases" / "misreads" / "merged-managers.xlsx"
    run("org", "what-if", file, *changes.split(), "--write-chart", "new.xlsx")
    assert managers("new.xlsx") == {"Ann": ""} | dict(p.split(":") for p in expected.split())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mimetype", ["(.ods)", "save it as xlsx"]),
        ("xl/workbook.bin", ["(.xlsb)"]),
        ("staff.csv", ["zip archive", "Unpack"]),
    ],
)
def test_a_format_that_is_not_read_is_named(write, name, words):
    with zipfile.ZipFile("staff", "w") as archive:
        ods = "application/vnd.oasis.opendocument.spreadsheet"
        archive.writestr(name, ods if name == "mimetype" else "x")
    assert run("org", "stats", "staff").is_refusal(*words)
    with pytest.raises(toolkit.InputError, match=r"\(\.xls\).*save it as xlsx"):
        toolkit.load(write("old.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)))
