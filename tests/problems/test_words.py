import random
from itertools import permutations, product
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests import samples
from tests.conftest import answer, load_text, run
from tests.samples import CASES
from toolkit.problems.crossword import solver

ALPHABET = (
    "[code]\n"
    + "".join(f"{letter} = {n}\n" for n, letter in enumerate(ascii_lowercase, 1))
    + '"-" = 27'
)
CODE = {"a": "1", "b": "11", "c": "12", "d": "2", "-": "21"}


def readings(problem):
    return [str(path) for path in toolkit.shortest_paths(problem)]


def crossword(grid, words, **options):
    return load_text(f'kind = "crossword"\ngrid = "{grid}"\nwords = {words}', **options)


def test_known_answers():
    assert answer(toolkit.load(CASES / "puzzles" / "message.toml")) == (3, 36)
    assert answer(toolkit.load(CASES / "puzzles" / "ring.toml")) == (4, 4)


def test_a_hyphenated_reading_is_one_move_like_any_other(write):
    write("in/words.txt", "ABGA\r\nA\r\n\r\na\r\nit's\r\nZoë\r\n".encode("utf-16"))
    file = write(
        "in/message.toml", f'kind = "decode"\nmessage = "1271"\nwords = "words.txt"\n{ALPHABET}'
    )
    assert readings(toolkit.load(file)) == ["a-a", "abga"]


@given(
    st.sets(st.text("abcd", min_size=1, max_size=3), min_size=1, max_size=5),
    st.text("12", min_size=1, max_size=7),
)
def test_run_on_readings_match_brute_force(words, message):
    groups = words | {f"{first}-{second}" for first, second in product(words, words)}

    def splits(rest):
        if not rest:
            yield ()
        for group in groups:
            if rest.startswith(digits := "".join(map(CODE.get, group))):
                yield from ((group, *more) for more in splits(rest[len(digits) :]))

    found = sorted(splits(message))
    code = "".join(f'"{letter}" = "{digits}"\n' for letter, digits in CODE.items())
    text = f'kind = "decode"\nrun_on = true\nmessage = "{message}"\n'
    text += f"words = {sorted(words)}\n[code]\n{code}"
    assert readings(load_text(text)) == [
        " ".join(each) for each in found if len(each) == min(map(len, found))
    ]


def test_a_message_with_no_reading_names_the_place():
    text = 'kind = "decode"\nmessage = "1 12 99"\nwords = ["a", "ab"]\n'
    assert "Group 3, 99" in toolkit.shortest_paths(load_text(text + ALPHABET)).reason
    assert (
        "position 4" in toolkit.shortest_paths(load_text(f"{text}run_on = true\n{ALPHABET}")).reason
    )


def test_a_count_of_thousands_of_digits_is_written_whole(write):
    words = list(ascii_lowercase[:10])
    code = "".join(f"{letter} = 1\n" for letter in words)
    file = write(
        "long.toml", f'kind = "decode"\nmessage = "{"1 " * 4400}"\nwords = {words}\n[code]\n{code}'
    )
    assert run("solve", file, "--json").json["path_count"] == "1" + "0" * 4400
    assert "1" + "0" * 4400 in run("graph-stats", file, "--csv", "-").out
    assert run("paths", file, "--sample", 1, "--csv", "-").status == run("paths", file).status == 0


@given(
    st.sets(st.text("abc", min_size=2, max_size=3), min_size=4, max_size=9), st.sampled_from(".ab")
)
def test_fills_match_brute_force(words, corner):
    fills = [
        (top, bottom, left, middle)
        for top, bottom, left, middle in permutations(words, 4)
        if (len(top), len(bottom)) == (3, 2)
        and (left, middle) == (top[0] + bottom[0], top[1] + bottom[1])
        and corner in (".", top[0])
    ]
    problem = crossword(f"{corner.upper()}_./..#", sorted(words))
    assert answer(problem)[1] == len(fills)
    found = [tuple(move for move, _ in way) for way in problem.completions((), 10**6)]
    assert sorted(found) == [path.moves for path in toolkit.shortest_paths(problem)]


def test_a_full_size_grid_is_filled_and_printed(write):
    text, rows = samples.crossword()
    outcome = run("solve", write("grid.toml", text), "--expect-unique")
    assert outcome.status == 0
    assert all(" ".join(row.upper()) in outcome.out for row in rows)


def test_no_fill_names_a_slot_that_no_word_fits():
    assert (
        "slot 2D, 'z..'" in toolkit.shortest_paths(crossword("..z/.#./...", ["cat", "adz"])).reason
    )
    assert "fit together" in toolkit.shortest_paths(crossword("../..", ["ab", "ba"])).reason


def test_a_hopeless_search_is_refused_with_advice():
    draw = random.Random(1)
    words = ["".join(draw.choices("abcde", k=5)) for _ in range(3000)]
    with pytest.raises(toolkit.TooLargeError, match="give some letters"):
        answer(crossword("/".join(["....."] * 5), words))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            'kind = "decode"\nmessage = "1"\nwords = ["a"]\n[code]\na = ""',
            ["line 5", "`a`", "digits"],
        ),
        ('kind = "decode"\nmessage = "1x"\nwords = ["a"]\n[code]\na = "1"', ["`message`", "'x'"]),
        (
            'kind = "decode"\nmessage = "1"\nwords = "gone.txt"\n[code]\na = "1"',
            ["`words`", "gone.txt"],
        ),
        ('kind = "crossword"\ngrid = ".../.."\nwords = ["a"]', ["`grid`", "row 2"]),
        ('kind = "crossword"\ngrid = ".?."\nwords = ["a"]', ["`grid`", "'?'"]),
        ('kind = "crossword"\ngrid = "..."', ["`words`"]),
    ],
)
def test_bad_input_is_named(write, text, words):
    assert run("solve", write("bad.toml", text)).is_refusal(*words)


def test_a_list_may_have_scores_but_must_have_a_word():
    assert answer(crossword("...", ["CAT;50", "cow 40"])) == (1, 2)
    with pytest.raises(toolkit.InputError, match="no word"):
        crossword("...", ["cat, dog"])


def crowded(write):
    draw = random.Random(1)
    words = sorted({"".join(draw.choices("abcdef", k=4)) for _ in range(900)})
    return write(
        "a.toml", f'kind = "crossword"\ngrid = "..../..../..../...."\nwords = {words}'
    ), words


def test_of_too_many_fills_one_is_given_checked_and_drawn(write):
    file, words = crowded(write)
    row = run("solve", file, "--json").json
    assert (row["solvable"], row["length"], row["path_count"]) == (True, 8, None)
    entries = dict(entry.split(":") for entry in row["moves"].split())
    across, down = ([entries[at] for at in sorted(entries) if way in at] for way in "AD")
    assert [*map("".join, zip(*across, strict=True))] == down
    assert len({*across, *down} & set(words)) == 8
    assert "too many" in run("solve", file).out
    assert "2 or more" in run("solve", file, "--expect-unique").err
    assert str(toolkit.one_path(toolkit.load(file))) == row["moves"]
    mirrored = zip(["1A", "5A", "6A", "7A", "1D", "2D", "3D", "4D"], down + across, strict=True)
    assert run("check", file, " ".join(map(":".join, mirrored))).status == 0
    hint = run("check", file, row["moves"].split()[0], "--json").json
    assert (hint["optimal"], hint["first_wrong_move"], len(hint["best_next"])) == (False, None, 1)
    assert run("check", file, "none").status == 1
    assert [run("draw", file, "-o", name).status for name in ("a.svg", "a.html")] == [0, 0]
    assert run("paths", file).is_refusal("toolkit solve")


def test_a_search_that_gives_up_never_says_that_there_is_no_fill(write, monkeypatch):
    monkeypatch.setattr(solver, "MOST_WORK", 5)
    assert run("solve", crowded(write)[0]).is_refusal("gave up")


@pytest.mark.parametrize(
    ("words", "count"), [(["ab", "cd", "ac", "bd", "ax"], 1), (["ab", "ba"], 0)]
)
def test_a_search_that_ends_settles_the_count(write, words, count):
    file = write("a.toml", f'kind = "crossword"\ngrid = ".b/.."\nwords = {words}')
    assert run("solve", file, "--max-states", 2, "--json").json["path_count"] == str(count)


def test_across_entries_that_spell_the_grid_are_a_whole_answer():
    puzzle = crossword("../..", ["ab", "cd", "ac", "bd"])
    assert toolkit.check(puzzle, "3A:CD 1A:ab").optimal
    assert "no word 'zz'" in toolkit.check(puzzle, "1A:zz").reason
    assert "give 1A too" in toolkit.check(puzzle, "3A:cd").reason
