"""`--write-chart` changes what was edited, and nothing else."""

import csv
import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import toolkit
from tests.conftest import run
from tests.reading.org.test_charts import managers


def rewritten(write, content, *changes, name="chart.csv"):
    new = "new" + Path(name).suffix
    outcome = run("org", "what-if", write(name, content), *changes, "--write-chart", new)
    assert outcome.status == 0, outcome.err
    return Path(new).read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;|\t")
def test_only_the_edited_bytes_change(write, encoding, separator):
    def chart(*rows):
        lines = ["Our staff", "", '"id"^"name"^"manager"', "1^ Zoë ^NULL", "# left out", *rows]
        return "\r\n".join([*lines, "Total", ""]).replace("^", separator).encode(encoding)

    before = chart('2^"two\r\nlines"^1', '3^"a ""b"""^"2"^', "4^+1 (555) 0100 x12^ 2.0 ")
    after = chart('3^"a ""b"""^"1"^', "4^+1 (555) 0100 x12^ 1 ")
    assert rewritten(write, before, "--remove", 2) == after


@pytest.mark.parametrize("cell", ["=1+1", "@ann", "+SUM(A1)", "-2+3", "-cmd|' /C x'!A0", " =1"])
def test_what_could_run_is_guarded(write, cell):
    text = rewritten(write, f'id,manager,note\n1,,{cell}\n2,1,"{cell}"\n3,1,\n', "--remove", 3)
    rows = list(csv.reader(text.decode().splitlines()))
    assert [row[2].strip() for row in rows[1:]] == ["'" + cell.strip()] * 2


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("3\n1\t-1\n2\t1\n3\t2\n", "--remove 2", "2\n1\t-1\n3\t1\n"),
        ("1\t-1\n2\t1\n3 2\n", "--move 3 1", "1\t-1\n2\t1\n3\t1\n"),
        ("1  -1\n2  1\n3  2", "--remove 1", '"(vacant) 1"  -1\n2  "(vacant) 1"\n3  2'),
        ("a\nb\ta\nc\n", "--move c b", "a\nb\ta\nc\tb\n"),
        (
            "id,name,manager\n1,Ann,\n2,Bob,Ann (1)\n3,Cy,Ann (1)\n",
            "--move 3 2",
            "id,name,manager\n1,Ann,\n2,Bob,Ann (1)\n3,Cy,Bob (2)\n",
        ),
        (
            "id,mail,reports to,approver,dotted manager\n1,a@x,,,\n2,b@x,1,a@x,3\n3,c@x,1,a@x,\n",
            "--move 3 2",
            "id,mail,reports to,approver,dotted manager\n1,a@x,,,\n2,b@x,1,a@x,3\n3,c@x,2,b@x,\n",
        ),
        (
            "id,manager,manager comments,mentor\n1,,,\n2,1,a,1\n3,2,b,2\n4,3,c,3\n",
            "--move 4 2",
            "id,manager,manager comments,mentor\n1,,,\n2,1,a,1\n3,2,b,2\n4,2,c,3\n",
        ),
        (
            "id,manager,skip level manager\n1,,\n2,1,\n3,2,1\n4,3,2\n",
            "--remove 2",
            "id,manager,skip level manager\n1,,\n3,1,\n4,3,1\n",
        ),
        (
            "id,boss,boss's boss,manager rating\n1,,,\n2,1,,4\n3,2,1,5\n4,3,2,1\n5,1,,3\n",
            "--move 3 5",
            "id,boss,boss's boss,manager rating\n1,,,\n2,1,,4\n3,5,1,5\n4,3,5,1\n5,1,,3\n",
        ),
    ],
)
def test_a_file_keeps_its_form_and_no_row_contradicts_itself(write, before, change, after):
    assert rewritten(write, before, *change.split(), name="chart.txt").decode() == after


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.randoms(use_true_random=True), st.sampled_from(["csv", "xlsx", "json"]))
def test_a_written_chart_is_the_chart_after_a_plain_walk(write, draw, ending):
    above = {n: draw.randrange(n) if n else None for n in range(8)}
    rows = [
        (f"p{n}", f"N {n}", *(("", "") if m is None else (f"p{m}", f"N {m}")))
        for n, m in above.items()
    ]
    frame = pd.DataFrame(draw.sample(rows, 8), columns=["id", "name", "manager id", "manager name"])
    frame.to_excel(saved := io.BytesIO(), index=False)
    content = {"csv": frame.to_csv(index=False), "json": frame.to_json(orient="records")}
    mover, gone = draw.sample(range(1, 8), 2)
    above[mover] = draw.randrange(mover)
    changes = "--move", f"p{mover}", f"p{above[mover]}", "--remove", f"p{gone}"
    rewritten(write, content.get(ending, saved.getvalue()), *changes, name=f"chart.{ending}")
    above = {n: above[gone] if m == gone else m for n, m in above.items() if n != gone}
    for prefix, column in (("p", "id"), ("N ", "name")):
        expected = {f"{prefix}{n}": "" if m is None else f"{prefix}{m}" for n, m in above.items()}
        assert (
            managers(f"new.{ending}", id_column=column, manager_column=f"manager {column}")
            == expected
        )


def test_every_file_of_changes_applies_in_order(write):
    chart = write("chart.csv", "id,manager\n1,\n2,1\n3,1\n4,1\n")
    first, second = write("a.csv", "move,4,2\nremove,3\n"), write("b.csv", "remove,2\nmove,4,-1\n")
    run("org", "what-if", chart, "--changes", first, "--changes", second, "--write-chart", "n.csv")
    assert managers("n.csv") == {"1": "", "4": ""}


def test_the_forms_of_changes_in_python(write):
    chart = write("chart.csv", "id,manager\n1,\n2,1\n3,1\n23,1\n")
    table = pd.DataFrame({"action": ["move", "remove"], "id": [2, 23], "manager": [3, None]})
    table.to_csv("changes.csv", index=False)
    expected = toolkit.org_what_if(chart, [(2, 3), "23"])
    assert expected["change"].tolist() == ["affected", "new manager", "affected", "removed"]
    for form in (table, "changes.csv", Path("changes.csv")):
        assert toolkit.org_what_if(chart, form).equals(expected)
    for form in ("23", b"23", 23, {2: 3}, (2, 3), [(2, 3, 1)], [{2: 3}], [(2, None)]):
        with pytest.raises(toolkit.InputError, match="table of changes"):
            toolkit.org_what_if(chart, form)


def test_text_is_nowhere_taken_for_a_list(write):
    company = toolkit.Company(write("chart.csv", "id,manager\n1,\n2,1\n3,1\n"))
    for pairs in ("23", ["23"], {2: 3}, [(1, 2, 3), (1,)], (2, 3)):
        with pytest.raises(toolkit.InputError):
            company.separations(pairs)
    for people in ("23", b"23", {2: 3}, pd.DataFrame({2: [3]})):
        with pytest.raises(toolkit.InputError, match="list"):
            company.remove_employees(people)
    edges = pd.DataFrame({"from": ["a"], "to": ["b"]})
    assert toolkit.graph_stats(edges)["nodes"].tolist() == [2]


def test_side_tables_pass_over_nothing(write):
    chart = write("chart.csv", "id;manager\nAnn;\nRay, Bob;Ann\nFox, Cy;Ann\n")
    ask = "org", "separation", chart, "Ann", "Fox, Cy", "--remove-list"
    assert run(*ask, write("a", "Ray, Bob\nFox, Cy\n")).is_refusal("was removed")
    assert run(*ask, write("b", "id;remove?\nRay, Bob;No\n")).is_refusal("choose among")
    changes = write("c", "action;id;manager\nremove;Ray, Bob;Fox, Cy\n")
    assert run("org", "what-if", chart, "--changes", changes).is_refusal("line 2", "no new manager")


def test_a_changed_truth_stays_one_and_a_lost_formula_is_noted(write):
    book = openpyxl.Workbook()
    book.active.append(["id", "manager", "remote", "desk"])
    for row in (["a", None, True, 1], ["b", "a", False, "=D2+1"], ["c", "a", False, 3]):
        book.active.append(row)
    changes = write("changes.csv", "action,id,manager,remote,desk\nmove,b,c,TRUE,9\nadd,d,a,no,\n")
    book.save("chart.xlsx")
    outcome = run("org", "what-if", "chart.xlsx", "--changes", changes, "--write-chart", "new.xlsx")
    assert "the formula that stood in D3" in outcome.err
    sheet = openpyxl.load_workbook("new.xlsx").active
    assert sheet["C3"].value is True and sheet["C5"].value is False and sheet["D3"].value == 9


def test_a_workbook_of_changes_keeps_its_padding(write):
    chart = write("c.csv", "id,manager,centre\n1,,0100\n2,1,0420\n")
    book = openpyxl.Workbook()
    book.active.append(["action", "id", "manager", "centre"])
    book.active.append(["add", 3, 1, 420])
    book.active["D2"].number_format = "0000"
    book.save("changes.xlsx")
    run("org", "what-if", chart, "--changes", "changes.xlsx", "--write-chart", "new.csv")
    assert Path("new.csv").read_text().split()[-1] == "3,1,0420"
