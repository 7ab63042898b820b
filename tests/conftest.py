import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import settings
from typer.testing import CliRunner

import toolkit
from tests.samples import DATA
from toolkit.cli import app
from toolkit.reading.source import Source

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.register_profile("thorough", deadline=None, database=None, max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


# Every kind against its rules, the cases with known answers, the readers, and the layers.
QUICK = (
    "tests/test_architecture.py",
    "questions/test_check.py",
    "questions/test_edits.py",
    "analysis/test_paths.py",
    "cli/test_org.py",
    "tests/test_files.py",
    "reading/tables/test_misreads.py",
    "problems/test_contract.py",
    "reading/test_loading.py",
    "problems/test_maze_searches.py",
    "problems/test_own_rules.py",
    "questions/test_tables.py",
    "search/test_packed.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.as_posix().endswith(QUICK):
            item.add_marker("quick")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def is_refusal(self, *words):
        """One line on standard error with all these words, and status 2."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        assert all(word in self.err for word in words), self.err
        return True


def run(*arguments, input=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert "Please report" not in result.output
    return Outcome(result.exit_code, result.stdout, result.stderr)


def load_text(text, name="input.txt", **options):
    return toolkit.load(Source(name, text if isinstance(text, bytes) else text.encode()), **options)


def answer(problem):
    paths = toolkit.shortest_paths(problem)
    return paths.length, paths.count


def solved(file, start, goal, *options):
    """The length and the count that `solve` gives, as text."""
    outcome = run("solve", file, "--from", start, "--to", goal, "--json", *options)
    assert outcome.status < 2, outcome.err
    row = json.loads(outcome.out, parse_float=str, parse_int=str)
    return f"{row['length']}: {row['path_count']}"


def public(name):
    """A public file. CI finds the tests that need one by their names, to run them without it."""
    assert "public" in os.environ["PYTEST_CURRENT_TEST"], "put `public` in this test's name"
    if not (DATA / name).exists():
        expected = os.environ.get("TOOLKIT_TEST_EVERYTHING") and DATA.parent.exists()
        (pytest.fail if expected else pytest.skip)(f"{name} is absent from ../shared/data")
    return DATA / name


def need(found, what):
    """Skip without a program, except where the run promises to have them all."""
    if not found:
        (pytest.fail if os.environ.get("TOOLKIT_TEST_EVERYTHING") else pytest.skip)(
            f"{what} is not installed"
        )
    return found


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    from toolkit.problems.tiles import patterns

    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        patch.setattr(patterns, "user_cache_path", lambda *_, **__: folder)
        yield folder


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write files into a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write
