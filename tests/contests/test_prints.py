import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import toolkit
from examples.prints import impression
from tests.conftest import public, run
from toolkit.contests.prints.gallery import evaluation_metrics


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    (folder / "Ann Lee" / "left").mkdir(parents=True)
    for touch in (1, 2):
        impression(0, touch).save(folder / "Ann Lee" / "left" / f"{touch}.png")
        impression(1, touch).save(folder / f"bo_{touch}.tif")
        impression(2, touch).save(folder / f"{'Cy' if touch == 1 else 'CY'}_{touch}.JPG")
    return folder


@pytest.fixture(scope="module")
def gallery(folder):
    return toolkit.Gallery(folder)


def test_a_known_finger_is_named_and_a_stranger_is_not(gallery, write):
    for finger in range(5):
        impression(finger, 7).save(f"{finger}.png")
    people = gallery.identify([f"{finger}.png" for finger in range(5)])["person"]
    assert people.fillna("").str.lower().tolist() == ["ann lee", "bo", "cy", "", ""]


@pytest.mark.parametrize(
    "change",
    [
        lambda seen: seen.resize((480, 480)),
        lambda seen: seen.resize((10 * seen.width, 10 * seen.height)),
        lambda seen: seen.resize((190, 190)),
        lambda seen: seen.resize((310, 310)),
        lambda seen: seen.rotate(90),
        lambda seen: seen.convert("RGBA"),
        lambda seen: Image.fromarray(np.asarray(seen).astype(np.uint16) * 257),
    ],
    ids=["twice", "ten times", "smaller", "larger", "turned", "colour", "16 bits"],
)
def test_another_scan_of_the_same_finger(gallery, write, change):
    change(impression(1, 7)).save("p.png")
    assert gallery.identify("p.png")["person"].tolist() == ["bo"]


def test_the_commands_store_nothing_but_the_picture_that_was_asked_for(folder, write):
    impression(1, 7).save("p.png")
    Image.new("L", (200, 200), 255).save("blank.png")
    before = set(folder.rglob("*"))
    named = run("prints", "identify", folder, "p.png", "--json", "--draw", "m.svg")
    assert (named.status, named.json[0]["person"]) == (0, "bo")
    assert "minutiae match" in Path("m.svg").read_text()
    blank = run("prints", "identify", folder, "blank.png", "--json")
    assert (blank.status, blank.json[0]["person"]) == (1, None)
    figures = run("prints", "evaluate", folder, "--json").json
    assert (figures["prints"], figures["people"], figures["leave_one_out"]) == (6, 3, 6)
    assert set(folder.rglob("*")) == before
    assert {each.name for each in Path().iterdir()} == {"p.png", "blank.png", "m.svg"}


def test_measures_on_scores_worked_by_hand():
    # The first two prints are a's, and the others b's. The second is closest to the third.
    scores = np.array([[-1, 6, 1, 2], [6, -1, 7, 3], [1, 7, -1, 8], [2, 3, 8, -1]]) / 10
    found = evaluation_metrics(scores, np.array(list("aabb")))
    assert (found["leave_one_out"], found["one_enrolled"]) == (3, 0.75)


def test_bad_input_is_named(folder, write):
    assert run("prints", "identify", folder, write("p.png", "text")).is_refusal("p.png", "damaged")
    assert run("prints", "evaluate", "nowhere").is_refusal("no such folder")
    Path("empty").mkdir()
    assert run("prints", "evaluate", "empty").is_refusal("no prints")


def test_without_the_extra_there_is_help_and_what_to_install(write):
    script = "import sys; sys.modules['cv2'] = None; from toolkit.cli import main; main()"

    def bare(*arguments):
        command = [sys.executable, "-c", script, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert "Usage" in bare("prints", "identify", "--help").stdout
    assert "[images]" in bare("prints", "evaluate", ".").stderr
    assert "[images]" in bare("compress", "a.png", "-o", "a.tkv").stderr


def test_public_prints_are_told_apart(tmp_path):
    files = sorted(public("prints/fvc2002-db3").glob("10[1-5]_[1-3].*"))
    for file in files:
        (tmp_path / file.name).symlink_to(file)
    assert toolkit.Gallery(tmp_path).evaluate()["leave_one_out"].item() == len(files) == 15


def test_too_many_prints_to_evaluate_are_refused_before_any_is_read(write):
    for number in range(700):
        write(f"many/{number // 2}_{number}.png", "no picture")
    assert run("prints", "evaluate", "many").is_refusal("at most 600")
