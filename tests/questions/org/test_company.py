import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import toolkit
from tests.samples import CASES


def company_of(managers):
    return toolkit.Company(pd.DataFrame({"id": range(len(managers)), "manager": managers}))


def test_the_contest_case():
    company = toolkit.Company(CASES / "orgs" / "contest.txt")
    pairs = [(5, 5), (5, 3), ("3", "99999"), (5, 8)]
    assert [company.degrees_of_separation(*pair) for pair in pairs] == [0, 0, 1, 4]
    company.remove_employee(40000)
    company.remove_employee(40000)
    assert company.separation(5, 8) == (3, 4, "7")
    company.remove_employee(7)
    assert company.separation(5, 8) == (3, 4, None)


def test_questions_about_the_removed_or_unknown_name_them():
    company = toolkit.Company(CASES / "orgs" / "small.csv")
    company.remove_employee("vp")
    for ask in (company.separation, lambda a, b: company.separations([(a, b)])):
        with pytest.raises(toolkit.InputError, match="'vp' was removed"):
            ask("a", "vp")
        with pytest.raises(toolkit.InputError, match=r"'ceoo' is not in the chart.*'ceo'"):
            ask("ceoo", "a")


@given(st.randoms(use_true_random=True), st.integers(1, 30))
def test_random_forests_match_a_walk_up_the_tree(draw, size):
    managers = [
        draw.randint(max(-1, person - draw.choice([2, 30])), person - 1) for person in range(size)
    ]
    company, removed = company_of(managers), set()

    def chain(person):
        posts = []
        while person >= 0:
            posts += [person] * (person not in removed or managers[person] < 0)
            person = managers[person]
        return posts

    def walk(a, b):
        common = next((post for post in chain(a) if post in chain(b)), None)
        if common is None:
            return None, None, None
        distance = chain(a).index(common) + chain(b).index(common)
        return max(distance - 1, 0), distance, None if common in removed else common

    while left := sorted(set(range(size)) - removed):
        pairs = [(draw.choice(left), draw.choice(left)) for _ in range(4)]
        expected = [walk(*pair) for pair in pairs]
        batch = company.separations(pairs).iloc[:, 2:].astype(object)
        assert list(map(tuple, batch.where(batch.notna(), None).to_numpy())) == expected
        assert [company.separation(*pair) for pair in pairs] == expected
        first, *others = leavers = draw.choices(range(size), k=size // 3 + 1)
        company.remove_employee(first)
        company.remove_employees(others)
        removed.update(leavers)


def test_a_chain_100_000_deep():
    company = company_of(range(-1, 99_999))
    for person in range(1, 50_001):
        company.remove_employee(person)
    assert company.degrees_of_separation(0, 99_999) == 49_998
