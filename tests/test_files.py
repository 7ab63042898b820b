import os
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.cli.test_commands import TOOLKIT
from tests.conftest import run
from tests.samples import CASES
from toolkit.files import atomic_write
from toolkit.reading.source import Source
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.reading.tables.values.numbers import read_numbers
from toolkit.results.table import Table
from toolkit.writing.tables import write_table


def numbers(cells, separator=",", mark=None):
    text = f"id{separator}n\n" + "".join(f'x{separator}"{cell}"\n' for cell in cells)
    sheet = read_sheet(Source("table", text.encode()), TableForm(["id", "n"].__eq__), decimal=mark)
    return read_numbers(sheet, 1, "n")


@pytest.mark.parametrize(
    ("cells", "separator", "mark", "expected"),
    [
        (["1.234", "+2", "1e3", ".5"], ",", None, ["1.234", "2", "1000", "0.5"]),
        (["1,234", "2,5"], ",", None, ["1.234", "2.5"]),
        (["1,234", "2.5"], ",", None, ["1234", "2.5"]),
        (["1,234.5", "1 234", "1'234"], ",", None, ["1234.5", "1234", "1234"]),
        (["1,234"], ";", None, ["1.234"]),
        (["1.234", "1.234,5"], ";", None, ["1234", "1234.5"]),
        (["1,234"], ",", ".", ["1234"]),
        (["1.234"], ",", ",", ["1234"]),
    ],
)
def test_number_spellings(cells, separator, mark, expected):
    assert numbers(cells, separator, mark) == list(map(Decimal, expected))


@pytest.mark.parametrize(("cell", "separator"), [("1,234", ","), ("1.234", ";")])
def test_an_ambiguous_number_is_not_guessed(cell, separator):
    with pytest.raises(toolkit.InputError, match=r"line 3.*decimal="):
        numbers(["5", cell], separator)


@given(
    st.lists(
        st.text("ab=+-@',\"; 1é\n\r#%", min_size=1, max_size=6)
        .map(str.strip)
        .filter(lambda name: name and not (name[0] == name[-1] == "," and "\n" in name)),
        min_size=1,
    )
)
def test_what_is_written_reads_back_the_same(tmp_path_factory, names):
    file = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_table(Table(["id", "name"], list(enumerate(names)), len(names)), file)
    assert (
        read_sheet(Source.read(file), TableForm(["id", "name"].__eq__)).cells[1].tolist() == names
    )


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (file := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(file) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    (file := tmp_path / "out.csv").touch()
    file.chmod(mode)
    write_table(Table(["a"], [[1]], 1), file)
    assert file.stat().st_mode & 0o777 == mode


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_sigterm_leaves_no_draft(tmp_path):
    room = CASES / "mazes" / "room-35.txt"
    writing = subprocess.Popen([*TOOLKIT, "paths", room, "--all", "--csv", tmp_path / "out.csv"])
    while writing.poll() is None and not any(path.stat().st_size for path in tmp_path.iterdir()):
        time.sleep(0.01)
    writing.terminate()
    assert (writing.wait(timeout=60), list(tmp_path.iterdir())) == (143, [])


def test_standard_input_counts_as_an_input(write):
    chart = Path(write("c.csv", text := "id,manager\na,\n"))
    with chart.open() as stream:
        ended = subprocess.run([*TOOLKIT, "org", "stats", "-", "-o", chart], stdin=stream)
    assert (ended.returncode, chart.read_text()) == (2, text)


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]), max_size=12))
def test_valid_utf_8_is_read_as_utf_8(name):
    source = Source("names", f"id\n{name}".encode())
    assert (source.text, source.choices.facts) == (f"id\n{name}", {})


def test_an_option_that_takes_one_value_refuses_two():
    assert run("solve", "8-puzzle", "--from", "1", "--from=2").is_refusal("--from", "one value")
    assert run("solve", "m.txt", "-k", 1, "--permeability", 2).is_refusal("-k", "one value")
    assert run("org", "stats", "c.csv", "--sheet", "a", "--sheet", "b").is_refusal("--sheet")


def test_no_message_is_longer_than_a_screen(write):
    outcome = run("graph-stats", write("roads.csv", f"from,to,cost\na,b,{'x' * 50_000}\n"))
    assert outcome.is_refusal("line 2", "Write a number")
    assert len(outcome.err) < 1000


def test_an_output_never_replaces_an_input(write, tmp_path):
    maze = write("maze.csv", "S-G")
    os.link(maze, "link.csv")
    for command, flag in (
        ("paths", "--csv"),
        ("solve", "-o"),
        ("graph-stats", "-o"),
        ("export", "-o"),
    ):
        for name in (maze, "link.csv", tmp_path / maze):
            assert run(command, maze, flag, name).is_refusal("is an input")
    assert run("solve", maze, "euler244", "-j", 2, "--csv", maze).is_refusal("is an input")
    assert (tmp_path / maze).read_text() == "S-G"


def test_files_that_cannot_be_used(write, tmp_path):
    maze = write("maze.txt", "S-G")
    assert run("paths", "gone.txt").is_refusal("gone.txt", "no such file")
    assert run("paths", "euler24").is_refusal("'euler244'")
    assert run("paths", tmp_path).is_refusal("folder")
    assert run("paths", maze, "--csv", "gone/out.csv").is_refusal("no folder gone")
    assert run("paths", maze, "--csv", tmp_path).is_refusal("folder")
    assert run("paths", maze, "-o", "out.doc").is_refusal(".xlsx")
    assert run("paths", maze, "--csv", "a.json", "-o", "a.json").is_refusal("two outputs")
    os.truncate(maze, 200_000_001)
    assert run("paths", maze).is_refusal("200 MB")


def test_a_table_of_too_many_columns_is_refused(write):
    file = write("line.csv", ",".join(f"c{at}" for at in range(20_000)))
    assert run("solve", file).is_refusal("line 1", "20,000 columns")


@pytest.mark.skipif(sys.platform == "win32", reason="the size of a file is limited by the shell")
@pytest.mark.parametrize("rows", ["1", "3000"])
def test_a_workbook_that_cannot_be_written_is_one_message(write, rows):
    limited = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", sys.executable, "-m", "toolkit"]
    order = ["paths", CASES / "mazes" / "room-35.txt", "--limit", rows, "-o", "a.xlsx"]
    ended = subprocess.run([*limited, *order], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1), ended.stderr
    assert "a.xlsx: cannot be written (File too large" in ended.stderr and not [*Path().iterdir()]
