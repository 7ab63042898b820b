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
    assert answer(crossword(f"{corner.upper()}_./..#", sorted(words)))[1] == len(fills)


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
    with pytest.raises(toolkit.TooLargeError, match="Give some letters"):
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
