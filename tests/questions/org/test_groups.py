"""Groups, single teams, and what changes in each group."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings

import toolkit
from tests.conftest import run
from tests.questions.org.test_finance import as_frame, chain, charts, rows_of
from tests.questions.org.test_privacy import PAY, staff_book

pytestmark = pytest.mark.filterwarnings("ignore:.*(blank cell|No id is in both)")


def naive_groups(chart, key):
    groups = {}
    for id, (_, pay, _) in chart.items():
        count, total = groups.get(key(id), (0, 0))
        groups[key(id)] = count + 1, total + pay
    return groups


@settings(max_examples=40)
@given(charts())
def test_one_team_by_layer_and_column_is_that_of_a_naive_walk(chart):
    root = list(chart)[1]
    team = {id: chart[id] for id in chart if root in (id, *chain(chart, id))}
    above = len(chain(chart, root))
    expected = naive_groups(team, lambda id: (len(chain(chart, id)) + 1 - above, chart[id][2]))
    table = toolkit.org_stats(as_frame(chart), sum="pay", by=["layer", "team"], root=root)
    found = [((row.layer, row.team), (row.employees, row.pay)) for row in table.itertuples()]
    assert found == sorted(expected.items())
    posts = toolkit.org_stats(as_frame(chart), root=root, columns="team")
    assert dict(zip(posts["id"], posts["team"], strict=True)) == {id: team[id][2] for id in team}


@settings(max_examples=40)
@given(charts(), charts())
def test_a_diff_by_group_is_that_of_two_naive_walks(old, new):
    before, after = (naive_groups(each, lambda id, c=each: c[id][2]) for each in (old, new))
    table = toolkit.org_diff(as_frame(old), as_frame(new), by="team", sum="pay")
    assert table["team"].tolist() == sorted(before | after)
    for row in table.itertuples():
        assert (row.employees_before, row.pay_before) == before.get(row.team, (0, 0))
        assert (row.employees_after, row.pay_after) == after.get(row.team, (0, 0))


MOVE = "action,id,manager,team,salary,reason\nmove,3,4,sales,72000,growth\nremove,7,,,,\n"


def test_a_move_changes_cells_in_the_groups_and_in_the_written_chart(write):
    options = "--by", "team", "--sum", "salary", "--csv", "-"
    changes = "--changes", write("x.csv", MOVE), "--write-chart", "new.csv"
    tried = rows_of(run("org", "what-if", PAY, *changes, *options))
    assert [list(row.values()) for row in tried] == [
        ["Eng", "2", "1", "190005", "120002"],
        ["Office", "1", "1", "200001", "200001"],
        ["Sales", "4", "4", "301022", "322015"],
    ]
    assert "3,4,Cat,sales,72000,1990-03-03,\n" in Path("new.csv").read_text()
    assert rows_of(run("org", "diff", PAY, "new.csv", *options)) == tried
    table = toolkit.org_scenarios(PAY, {"a": "x.csv", "b": [2]}, by="layer")
    assert table.to_dict("list") == {
        "layer": [1, 2, 3, 4],
        "employees_current": [1, 2, 2, 2],
        "employees_a": [1, 2, 2, 1],
        "employees_b": [1, 2, 1, 2],
    }


def test_a_changed_cell_alone_is_a_change_and_a_label_can_change(write):
    changes = write("x.csv", "action,id,manager,team\nmove,3,2,Data\n")
    table = toolkit.org_what_if(PAY, changes, label_column="team")
    assert table[["id", "change"]].to_numpy().tolist() == [["3", "changed"]]


def test_groups_by_manager_are_those_after_the_move():
    table = toolkit.org_what_if(PAY, [(3, 4)], by="manager").fillna("")
    assert table["manager"].tolist() == ["1", "2", "4", "5", ""]
    assert table["employees_after"].tolist() == [2, 0, 2, 2, 1]


def test_a_workbook_takes_a_changed_amount_as_a_number(write):
    staff_book(lambda book, tab: None)
    changes = write("x.csv", "action,id,manager,pay\nmove,3,1,120\n")
    run("org", "what-if", "staff.xlsx", "--changes", changes, "--write-chart", "new.xlsx")
    assert list(openpyxl.load_workbook("new.xlsx").active.values)[3] == (3, "Cy", 1, 120)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ("action,id,manager,salary\nmove,3,4,lots", ["x.csv, line 2", "'lots'"]),
        ("action,id,manager,taem\nmove,3,4,Sales", ["x.csv, line 2", "'team'"]),
        ("action,id,manager,sal.\nmove,3,4,5", ["x.csv, line 2", "'salary'"]),
    ],
)
def test_a_cell_that_a_move_cannot_change(write, changes, words):
    command = "org", "what-if", PAY, "--sum", "salary", "--changes", write("x.csv", changes)
    assert run(*command).is_refusal(*words)


def test_a_column_that_repeats_the_manager_is_no_change_of_its_own(write):
    head = "id,name,manager id,manager name,skip level manager,dotted line manager\n1,Ann,,,,\n"
    old = write("a.csv", head + "2,Bo,1,Ann,,\n3,Cy,2,Bo,1,1\n4,Di,3,Cy,2,1\n5,Ed,2,Bo,1,4\n")
    new = write("b.csv", head + "2,Bob,1,Ann,,\n3,Cy,1,Ann,,4\n4,Di,3,Cy,1,1\n5,Ed,2,Bob,1,4\n")
    found = toolkit.org_diff(old, new, columns="all")[["id", "column"]].to_numpy().tolist()
    assert found == [["3", "manager"], ["2", "name"], ["3", "dotted line manager"]]


@pytest.mark.parametrize(
    "stored",
    [
        ["43855", "44230", "44231"],
        ["25/01/2020", "03/02/2021", "04/02/2021"],
        ["1/25/20 12:00 AM", "2/3/21 12:00 AM", "2/4/21 12:00 AM"],
        ["25 January 2020", "Feb 3, 2021", "04-FEB-21"],
        ["2020-01-25T00:00:00.000Z", "20210203", "2021-02-03 09:30"],
        ["1579910400000", "1612310400000", "1612396800000"],
    ],
)
def test_a_date_that_is_only_stored_differently_has_not_changed(stored):
    def chart(dates):
        return pd.DataFrame(
            {"id": [1, 2, 3, 4], "manager": [None, 1, 1, 1], "day": [*dates, "TBC"]}
        )

    usual = chart(["2020-01-25", "2021-02-03", "2021-02-03"])
    assert toolkit.org_diff(usual, chart(stored), columns="day")["id"].tolist() == [3]


def test_day_and_month_are_not_swapped_to_hide_a_change():
    old, new = (
        pd.DataFrame({"id": [1, 2], "manager": [None, 1], "day": [day, "05/06/2020"]})
        for day in ("03/04/2020", "04/03/2020")
    )
    assert toolkit.org_diff(old, new, columns="day")["id"].tolist() == [1]


def test_a_value_has_one_spelling_in_all_its_groups(write):
    chart = write("a.csv", "id,manager,dept,site\n1,,Sales,NY\n2,1,sales,LA\n")
    assert toolkit.org_stats(chart, by=["dept", "site"])["dept"].tolist() == ["Sales", "Sales"]
