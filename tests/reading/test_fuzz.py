"""Any input ends in an answer or in an error that was written for the user."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.conftest import load_text
from tests.problems.test_network import GML, GRAPHML
from tests.reading.maze.test_editor_files import IDS, tmx
from tests.reading.maze.test_files import MAP, MOUSE
from tests.samples import CASES
from toolkit.reading.maze.formats.movingai import read_scenarios
from toolkit.reading.source import Source

ENDS = {"start": "s", "goal": "t"}
SEEDS = [
    ("S-P\n-0-\n\n---\n-0G\n", {"permeability": 1}),
    ("####\n#S #\n# G#\n####\n", {}),
    ((CASES / "levels" / "ice.toml").read_text(), {}),
    ('kind = "maze"\nturn_cost = 2\nmap = "SaAG"\n[legend]\na = "key x"\nA = "door x"\n', {}),
    ("1,2.5\n0,3\n", {"cell_costs": True, "start": "1,1", "goal": "2,2"}),
    (tmx('<layer width="3" height="1"><data encoding="csv">3,0,4</data></layer>'), {"legend": IDS}),
    ("; 1\n5#\n#@$.#\n#####\n", {}),
    (MOUSE, {}),
    (MAP, {"start": "1,1", "goal": "1,3"}),
    ("1 2 3\n4 0 5\n", {}),
    ('kind = "tiles"\nstart = "RB/B."\ngoal = "BR/.B"\n', {}),
    ('kind = "blocks"\nstart = "AA./B.#"\ngoal = ".AA/..."\nmetric = "piece"\n', {}),
    ('kind = "decode"\nmessage = "11 1"\nwords = ["a", "b"]\n[code]\na = 1\nb = 11\n', {}),
    ('kind = "crossword"\ngrid = "../.#"\nwords = ["ab", "ac"]\n', {}),
    ('source,target,weight\ns,a,1.5\n"a",t,2\n', ENDS),
    ("# edges\ns a\na t\n", ENDS),
    (GML, ENDS),
    (GRAPHML, ENDS),
    ("c roads\np sp 3 2\na 1 2 5\na 2 3 0\n", {"start": 1, "goal": 3}),
    ("id;manager;name\ns;;x\nt;s;y\nu;t;z\n", ENDS),
    ("1\t-1\n2\t1\n3\t1\n", {}),
    ('[{"id": "s"}, {"id": "t", "parent": "s"}]', ENDS),
]
PIECES = [*'\n\n  \t,;|"#.-0019SGP/[]{}=<>%é²\0', "\n\n", "9" * 5000, "1e5", '""', "\\"]


@st.composite
def damaged(draw, text):
    dice = draw(st.randoms(use_true_random=True))
    for _ in range(dice.randint(1, 4)):
        at = dice.randint(0, len(text))
        text = (
            text[:at]
            + dice.choice(["", dice.choice(PIECES)])
            + text[at + dice.choice([0, 1, 1, 2, 8, 999]) :]
        )
    return text


def ends_well(text, **options):
    try:
        row = toolkit.graph_stats(load_text(text, max_states=2000, **options)).iloc[0]
    except toolkit.ToolkitError as error:
        return str(error).endswith((".", "?")) or "Use " in str(error)
    return row["states"] > 0


@pytest.mark.parametrize(("text", "options"), SEEDS, ids=range(len(SEEDS)))
@given(data=st.data())
def test_damaged_files(text, options, data):
    assert ends_well(data.draw(damaged(text)), **options)


@given(
    st.binary(max_size=40) | st.text(max_size=40),
    st.sampled_from([None, "maze", "tiles", "graph", "org"]),
)
def test_noise(content, kind):
    assert ends_well(content, kind=kind)


@given(damaged("version 1\n0 a.map 3 2 0 0 2 1 2.41\n"))
def test_damaged_scenarios(text):
    try:
        assert read_scenarios(Source("a.scen", text.encode()))
    except toolkit.InputError as error:
        assert "a.scen" in str(error)
