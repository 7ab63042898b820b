"""Sums and differences of org charts, from the files."""

import random
from functools import partial as call

import toolkit
from tests.benchmarks.report import race, scaling
from toolkit.generate.org import workload


def payroll(bench, employees, month=0):
    """In a later month, one in a hundred has a raise."""
    pay, raises = random.Random(1), random.Random(month)
    rows = (
        f"{id},{boss},Person {id},Team {id % 40},"
        f"{pay.randint(3_000_000, 20_000_000) / 100 + month * (raises.random() < 0.01):.2f}\n"
        for id, boss in workload(employees, 1).managers
    )
    return bench.write(
        f"pay-{employees}-{month}.csv", "id,manager,name,team,salary\n" + "".join(rows)
    )


def team_costs(file):
    return round(toolkit.org_stats(file, sum="salary")["salary_below"].max())


def with_networkx(file):
    import networkx as nx
    import pandas as pd

    staff = pd.read_csv(file)
    tree = nx.from_pandas_edgelist(staff, "id", "manager", create_using=nx.DiGraph)
    pay, below = dict(zip(staff["id"], staff["salary"], strict=True)), dict.fromkeys(tree, 0)
    for person in nx.topological_sort(tree):
        for manager in tree[person]:
            below[manager] += below[person] + pay[person]
    staff["below"] = staff["id"].map(below)
    return round(staff["below"].max())


def count_changes(old, new):
    return len(toolkit.org_diff(old, new, columns="all"))


def sums(bench):
    file = payroll(bench, 30_000)
    rival = "pandas and networkx", call(with_networkx, file), 1
    race("Sums for a company of 30,000", call(team_costs, file), rival)
    months = [[payroll(bench, size, month) for month in (0, 1)] for size in (10**5, 10**6)]
    scaling(
        "Sums for 1,000,000 people", *(call(team_costs, old) for old, _ in months), megabytes=2000
    )
    scaling(
        "A diff of 1,000,000 people",
        *(call(count_changes, *each) for each in months),
        megabytes=2000,
    )
