"""A picture, a table or a written chart holds only what was asked for."""

import io
import json
import random
import re
import zipfile
from itertools import combinations
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import load_text, run
from tests.samples import CASES, FAULTS, SILENT
from toolkit.generate.org import workload

CHARTS = CASES / "misreads" / "charts"
PAY = CHARTS / "pay.csv"
SECRETS = re.compile("70,?003|1981-04-04|Long-term sick|Maternity")

pytestmark = pytest.mark.filterwarnings("ignore:.*(blank cell|Withheld)")


def as_csv(managers, pay):
    rows = "".join(
        f"p{id},{'' if m is None else f'p{m}'},{pay[id]}\n" for id, m in managers.items()
    )
    return "id,manager,pay\n" + rows


def sums_in_page(problem, file, **options):
    """Each sum that the written page holds, by the id that it is below; None for in all."""
    toolkit.draw(problem, file, sum="pay", **options)
    data = json.loads(re.search('application/json"[^>]*>(.*?)</script>', file.read_text())[1])
    people = data["people"]
    found = dict(zip(people["ids"], people["sums"][0]["below"], strict=True))
    found[None] = dict(data["figures"]).get("pay in all")
    found = {id: text for id, text in found.items() if text and text != "withheld"}
    drawn = set(re.findall("pay below: ([0-9,]+)", file.read_text()))
    assert drawn <= set(found.values())
    return {id and int(id[1:]): int(text.replace(",", "")) for id, text in found.items()}


def equations(managers, pay, sums):
    """A row for each sum, with a 1 for each paid person in it. The sums are checked on the way."""
    paid = [id for id in managers if pay[id]]

    def chain(id):
        while id is not None:
            yield (id := managers[id])

    chains = [set(chain(id)) for id in paid]
    rows = np.array([[head in above for above in chains] for head in sums], int)
    rows = rows.reshape(len(sums), len(paid))
    assert (rows @ np.array([pay[id] for id in paid], int)).tolist() == list(sums.values())
    return rows


def can_derive_a_sum_over(size, rows):
    """Whether some combination of the equations involves only that many people, or fewer."""
    rank, people = np.linalg.matrix_rank(rows) if rows.size else 0, range(rows.shape[1])
    if rank and rows.shape[1] <= size:
        return True
    return bool(rank) and any(
        np.linalg.matrix_rank(np.delete(rows, few, axis=1)) < rank
        for few in combinations(people, size)
    )


@settings(max_examples=25)
@given(st.randoms(use_true_random=True))
def test_no_small_sum_follows_from_any_pictures_of_one_file(tmp_path_factory, dice):
    managers = {id: dice.choice([*range(max(1, id - 3), id)] or [None]) for id in range(1, 14)}
    managers[dice.randint(1, 13)] = None
    pay = {id: dice.choice([0, "", *[dice.randint(10**5, 10**6)] * 8]) for id in managers}
    problem, file = load_text(as_csv(managers, pay)), tmp_path_factory.getbasetemp() / "a.html"
    cuts = [{}, {"depth": 2}, {"root": f"p{dice.randint(1, 13)}"}]
    found = {size: {} for size in (2, 3, 4, 5)}
    for size in found:
        for cut in cuts if size == 3 else cuts[:1]:
            found[size] |= sums_in_page(problem, file, min_group=size, **cut)
        assert not can_derive_a_sum_over(size - 1, equations(managers, pay, found[size]))
    together = found[3] | found[4] | found[5]
    assert not can_derive_a_sum_over(2, equations(managers, pay, together))
    assert not can_derive_a_sum_over(1, equations(managers, pay, together | found[2]))


def test_a_page_of_2000_gives_away_no_salary_unless_asked_to(tmp_path):
    managers = {id: None if boss < 0 else boss for id, boss in workload(2000, 1).managers}
    dice = random.Random(1)
    pay = {id: dice.randint(30_000, 200_000) for id in managers}
    problem = load_text(as_csv(managers, pay))

    def smallest_group(**options):
        sums = sums_in_page(problem, tmp_path / "a.html", **options)
        assert len(sums) > 200
        # People who stand in exactly the same sums cannot be told apart by any arithmetic.
        columns = equations(managers, pay, sums).T
        return np.unique(columns[columns.any(axis=1)], axis=0, return_counts=True)[1].min()

    assert (smallest_group(), smallest_group(min_group=1)) == (3, 1)


@pytest.mark.parametrize("cut", [[], ["--depth", 2], ["--root", "Dan"], ["--root", "Bob"]])
@pytest.mark.parametrize("name", ["a.svg", "a.html"])
def test_a_withheld_sum_is_shown_as_that_and_counted(write, cut, name):
    outcome = run("draw", PAY, "--sum", "salary", "-o", name, *cut)
    text = Path(name).read_text()
    assert set(re.findall('[ ">]([0-9]{2,3},[0-9]{3})["<]', text)) <= {"191,018", "491,027"}
    assert "withheld" in text
    assert re.search("Withheld: [1-3] of [1-5] sum.*--min-group 1", outcome.err)


def test_a_group_size_of_two_or_one_shows_more():
    def drawn(size):
        svg = toolkit.draw(toolkit.load(PAY), sum="salary", min_group=size).svg
        return set(re.findall("[0-9]{2,3},[0-9]{3}", svg))

    assert drawn(4) == {"491,027"}
    assert drawn(3) == drawn(2) == {"191,018", "491,027"}
    assert drawn(1) == {"191,018", "491,027", "70,003", "101,013"}
    pair = load_text("id,manager,pay\n1,,0\n2,1,5003\n3,1,4007\n")
    assert "9,010" in toolkit.draw(pair, sum="pay", min_group=2).svg
    assert "9,010" not in toolkit.draw(pair, sum="pay").svg


def test_a_job_share_is_one_post_in_a_group():
    chart = load_text("id,manager,pay\n1,,0\n2,1,5003\n3,1,4007\n3,1,1000\n")
    assert "10,010" not in toolkit.draw(chart, sum="pay").svg


@pytest.mark.parametrize("options", [[], ["--span-below", 2], ["--sum", "salary", "--root", 4]])
def test_a_table_has_none_of_the_file_s_columns_unless_asked(write, options):
    screen = run("org", "stats", PAY, *options, "-o", "a.csv").out
    assert not SECRETS.search(screen + run("org", "stats", PAY, *options, "--json").out)
    own = ["id", "manager", "layer", "direct_reports", "total_reports"]
    assert [name for name in pd.read_csv("a.csv") if name != "salary_below"] == own


def test_columns_are_asked_for_by_name_or_all():
    def added(columns):
        return toolkit.org_stats(PAY, columns=columns).columns.tolist()[5:]

    assert added("Team, name") == added(["team", "name"]) == ["team", "name"]
    assert added("all") == ["name", "team", "salary", "dob", "leave_reason"]
    assert run("org", "stats", PAY, "--columns", "salry").is_refusal("--columns", "'salary'")
    assert "Sales" in run("org", "stats", PAY, "--span-below", 2, "--columns", "team").out
    with_comma = io.StringIO('id,manager,"a,b",a,b\n1,,x,y,z\n')
    assert toolkit.org_stats(with_comma, columns="a,b").iloc[0, 5:].tolist() == ["x"]


def test_a_diff_counts_the_changed_cells_and_lists_only_those_asked_for(write):
    text = PAY.read_text().replace("70003,1990-03-03,", "75000,1990-03-03,Maternity")
    command = "org", "diff", PAY, write("new.csv", text.replace("7,5,", "7,4,"))
    assert not SECRETS.search(
        "".join(run(*command, *o).out for o in ([], ["--json"], ["--csv", "-"]))
    )
    found = run(*command, "--json").json
    assert found["changed_cells"] == {"salary": 1, "leave_reason": 1}
    assert [row["change"] for row in found["changes"]] == ["moved"]
    table = toolkit.org_diff(PAY, "new.csv", columns="salary")
    assert table.to_numpy().tolist()[1:] == [["3", "changed", "salary", "70003", "75000"]]


def parts_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_chart_s_cache_loses_a_removed_person(write):
    run("org", "what-if", CHARTS / "chart.xlsx", "--remove", 2, "--write-chart", "new.xlsx")
    parts = parts_of("new.xlsx")
    assert not re.search(b">(Ann|50)<", b"".join(parts.values()))
    assert b"Staff!$D$2:$D$5" in parts["xl/charts/chart1.xml"]
    assert len(openpyxl.load_workbook("new.xlsx")["Staff"]._charts) == 1


def staff_book(decorate):
    with xlsxwriter.Workbook("staff.xlsx") as book:
        tab = book.add_worksheet("Staff")
        rows = [("id", "name", "manager", "pay"), (1, "Ann", None, 300), (2, "Bobby", 1, 217)]
        for at, row in enumerate([*rows, (3, "Cy", 2, 100)]):
            tab.write_row(at, 0, row)
        decorate(book, tab)
    return "org", "what-if", "staff.xlsx", "--remove", 2, "--write-chart", "new.xlsx"


def test_filters_arrays_and_typed_totals_lose_a_removed_person(write):
    def decorate(book, tab):
        tab.write_row(4, 0, ("Total", None, None, 617))
        tab.autofilter("A1:D4")
        tab.filter_column_list("B", ["Bobby", "Cy"])
        other = book.add_worksheet("Sorted")
        other.write_array_formula("A1:A3", "{=Staff!B2:B4}", value="Ann")
        other.write_column("A2", ["Bobby", "Cy"])
        book.add_worksheet("Payroll").hide()

    said = run(*staff_book(decorate)).err
    assert not re.search(b"Bobby|>217<|>617<", b"".join(parts_of("new.xlsx").values()))
    assert re.search("hidden sheets.*Payroll", said)


def test_a_typed_total_in_text_is_emptied(write):
    chart = write("a.csv", "id,manager,pay\n1,,300\n2,1,217\nTotal,,517\n")
    said = run("org", "what-if", chart, "--remove", 2, "--write-chart", "b.csv").err
    assert Path("b.csv").read_text() == "id,manager,pay\n1,,300\nTotal,,\n"
    assert "totals" in said


def test_a_workbook_that_would_keep_a_removed_person_is_refused(write):
    photo = CASES / "compressed" / "reference.png"
    tiny = {"x_scale": 0.02, "y_scale": 0.02}
    command = staff_book(lambda book, tab: tab.insert_image("E3", photo, tiny))
    assert run(*command).is_refusal("picture in row 3", ".csv")
    for kept in ("Bobby", 217):

        def hide_a_payroll(book, tab, kept=kept):
            payroll = book.add_worksheet("Payroll")
            payroll.write_row(0, 0, ("Ann", kept))
            payroll.hide()

        assert run(*staff_book(hide_a_payroll)).is_refusal("hidden sheet Payroll", ".csv")
    command = staff_book(lambda book, tab: None)
    link = '<Relationships><Relationship Id="a" Type="x" Target="{}"/></Relationships>'
    with zipfile.ZipFile("staff.xlsx", "a") as archive:
        archive.writestr("xl/worksheets/_rels/sheet1.xml.rels", link.format("../pivotTables/p.xml"))
        archive.writestr("xl/pivotTables/p.xml", '<pivot><location ref="H1:I4"/></pivot>')
    assert run(*command).is_refusal("pivot table at Staff!H1:I4", "plain values")
    assert not Path("new.xlsx").exists()


def test_two_columns_of_managers_give_away_no_salary(tmp_path):
    text = (FAULTS / "two-managers.csv").read_text().replace("salary", "pay")
    text = re.sub(r"(?<![^,\n])([0-9]{1,2})(?=,)", r"p\1", text)
    for column in ("manager", "dotted_manager"):
        sums = sums_in_page(load_text(text, manager_column=column), tmp_path / "a.html")
        assert sums == {1: 689_904}


def team_rows(table, manager, heads):
    """For each head: which rows are below it."""
    above = dict(zip(table["id"], table[manager], strict=True))

    def is_below(id, head):
        return head is None or (
            id in above and (above[id] == f"p{head}" or is_below(above[id], head))
        )

    return [[is_below(id, head) for id in table["id"]] for head in heads]


@settings(max_examples=5)
@given(st.randoms(use_true_random=True))
def test_no_amount_follows_from_pictures_under_any_readings(tmp_path_factory, dice):
    ids = range(1, 25)
    managers = [f"p{dice.randint(max(1, id // 5), max(1, id // 3))}" * (id > 1) for id in ids]
    table = pd.DataFrame({"id": [f"p{id}" for id in ids], "manager": managers, "notes": ""})
    table["pay"] = [dice.randint(10**5, 10**6) for _ in ids]
    table[other := dice.choice(["dotted_manager", "mentor"])] = managers
    table.loc[dice.randint(8, 23), other] = f"p{dice.randint(1, 7)}"
    table["few"] = table["manager"].where(table.index.isin(dice.sample(range(24), 8)), "")
    repeated = dice.randint(0, 23)
    text = pd.concat([table, table.iloc[[repeated]]]).to_csv(index=False)
    rows, file = [], tmp_path_factory.getbasetemp() / "b.html"
    for column in ("manager", other, "few", "notes"):
        for how, times in (("once", 1), ("each", 2)):
            sums = sums_in_page(load_text(text, manager_column=column, repeated_rows=how), file)
            found = np.array(team_rows(table, column, sums), int).reshape(-1, 24)
            found[:, repeated] *= times
            assert (found @ table["pay"].to_numpy()).tolist() == list(sums.values())
            rows.append(found)
    assert not can_derive_a_sum_over(2, np.concatenate(rows))


def test_columns_that_fit_by_chance_or_place_few_people_withhold_nothing(tmp_path):
    managers = {1: None, 2: 1, 3: 1, 4: 1, 5: 2, 6: 2, 7: 2, 8: 3, 9: 3, 10: 3}
    table = pd.read_csv(io.StringIO(as_csv(managers, {id: 1000 + id for id in managers})))
    plain = sums_in_page(load_text(table.to_csv(index=False)), tmp_path / "a.html")
    table["buddy"], table["dotted_manager"] = "p1", [""] * 9 + ["p2"]
    assert sums_in_page(load_text(table.to_csv(index=False)), tmp_path / "a.html") == plain
    assert plain.keys() == {1, 2, 3}


def test_the_other_decimal_mark_gives_away_no_amount(tmp_path):
    managers = {1: None, 2: 1, 3: 1, 4: 2, 5: 2, 6: 2, 7: 3, 8: 3, 9: 3}
    pay = {id: f'"6{id},00{id}"' for id in managers} | {4: 950}
    problem = load_text(as_csv(managers, pay), decimal=".")
    assert sums_in_page(problem, tmp_path / "a.html").keys() == {3}


@pytest.mark.parametrize("option", ["--colour-by", "--label-column"])
@pytest.mark.parametrize("file", ["a.svg", "a.html"])
def test_a_summed_column_is_not_shown_for_each_person_unasked(write, option, file):
    order = "draw", SILENT / "blankpay.csv", "--sum", "pay", option, "PAY", "-o", file
    assert run(*order).is_refusal(option, "--min-group 1") and not Path(file).exists()
    assert run(*order, "--min-group", 1).status == 0


@pytest.mark.parametrize("file", ["a.svg", "a.html"])
def test_a_picture_says_how_many_amounts_are_blank(write, file):
    run("draw", SILENT / "blankpay.csv", "--sum", "pay", "-o", file)
    assert "pay has 3 blank amounts" in Path(file).read_text()
    run("draw", SILENT / "blankpay.csv", "--sum", "pay", "--root", "B", "-o", file)
    assert "blank amount" not in Path(file).read_text()
