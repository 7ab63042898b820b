import csv
import heapq
from itertools import pairwise
from math import dist, inf
from pathlib import Path

import pytest

import toolkit
from tests import samples
from tests.conftest import run
from toolkit.contests.tour.trip import Route

KEYS = 'kind = "tour"\nplaces = "places.csv"\nspeed = 100\nhours = 10\n'
KEYS += "tank = 10\ndistance_per_litre = 10\n"


def places_of(file):
    rows = list(csv.reader(Path(file).with_suffix(".csv").read_text().splitlines()[1:]))
    return [(0, 0), *((float(x), float(y)) for x, y, _ in rows)], [
        False,
        *(row[2] == "1" for row in rows),
    ]


def replayed(file, stops, tank_range):
    """The route's length, having checked its fuel."""
    points, fuel = places_of(file)
    driven = 0
    assert stops[0] == stops[-1] == 0
    for here, there in pairwise(stops):
        driven = driven * (not fuel[here]) + dist(points[here], points[there])
        assert driven <= tank_range + 1e-6
    return sum(dist(points[a], points[b]) for a, b in pairwise(stops))


def most_visits(file, tank_range, budget):
    """Try every route, keeping for each place and set of visits only unbeaten arrivals."""
    points, fuel = places_of(file)
    queue, least_driven, most = [(0.0, 0.0, 0, 0)], {}, 0
    while queue:
        total, driven, here, seen = heapq.heappop(queue)
        if driven >= least_driven.get((here, seen), inf):
            continue
        least_driven[here, seen] = driven
        most = max(most, (seen >> 1).bit_count() * (here == 0))
        for there, point in enumerate(points):
            gap = dist(points[here], point)
            if there != here and driven + gap <= tank_range and total + gap <= budget:
                heapq.heappush(
                    queue,
                    (total + gap, (driven + gap) * (not fuel[there]), there, seen | 1 << there),
                )
    return most


@pytest.mark.parametrize("seed", range(16))
def test_small_tours_match_brute_force(tmp_path, seed):
    hours, tank = (1.5, 2.5, 6)[seed % 3], (25, 35, 60, 45)[seed % 4]
    file = samples.tour(tmp_path, 7, seed % 5, hours=hours, tank=tank, seed=seed)
    route = toolkit.plan_tour(file, seconds=60)
    assert replayed(file, route.stops, tank * 20) <= hours * 1000 + 1e-6
    assert route.visited == most_visits(file, tank * 20, hours * 1000) <= route.upper_bound


@pytest.mark.parametrize("stations", [0, 8, 100])
def test_routes_hold_with_scarce_or_plentiful_fuel(tmp_path, stations):
    file = samples.tour(tmp_path, 400, stations, hours=8, tank=20)
    row = run("tour", file, "--seconds", 1, "--json").json
    assert replayed(file, row["route"], 400) == pytest.approx(row["distance"])
    assert row["distance"] <= 8000 + 1e-5
    assert 0 < row["visited"] == len(set(row["route"])) - 1 <= row["upper_bound"] < 400


def test_a_far_place_is_reached_by_a_chain_of_fuel_stops_there_and_back(write):
    write(
        "places.csv", "Stops\nName;X;Y;Fuel\na;100;0;yes\nb;200,0;0;TRUE\n\nc;250;0;\nd;900;0;no\n"
    )
    outcome = run(
        "tour", write("tour.toml", KEYS), "--json", "--csv", "route.csv", "--draw", "route.svg"
    )
    assert (outcome.json["route"], outcome.json["upper_bound"]) == ([0, 1, 2, 3, 2, 1, 0], 3)
    assert Path("route.csv").read_text().splitlines()[4] == "3,3,250,0,false,250,2.5,5,c"
    assert "heuristic" in Path("route.svg").read_text()


def test_the_replay_rejects_a_route_that_runs_dry(write):
    write("places.csv", "x,y,fuel\n60,0,0\n")
    route = toolkit.plan_tour(write("tour.toml", KEYS))
    assert (route.stops, route.upper_bound) == ([0, 0], 0)
    with pytest.raises(RuntimeError, match="fuel"):
        Route(route.trip, [0, 1, 0])


@pytest.mark.parametrize(
    ("keys", "places", "words"),
    [
        (KEYS, "x,y,fuel\n1,2,0\n3,,1\n", ["places.csv, line 3", "y is empty"]),
        (KEYS, "x,y,fuel\n1,2,maybe\n", ["line 2", "'maybe'"]),
        (KEYS, "x,y\n1,2\n", ["fuel"]),
        (KEYS.replace("hours = 10", "hours = -1"), "", ["line 4", "`hours`"]),
        (KEYS.replace("tank", "tnak"), "", ["`tnak`", "'tank'"]),
        (KEYS.replace("places.csv", "gone.csv"), "", ["`places`", "gone.csv"]),
    ],
)
def test_bad_input_is_named(write, keys, places, words):
    write("places.csv", places)
    assert run("tour", write("tour.toml", keys)).is_refusal(*words)


def test_a_total_row_is_no_place():
    file = samples.CASES / "misreads" / "tables" / "tour-total.toml"
    found = run("tour", file, "--seconds", 0.2, "--json").json
    assert (found["places"], sorted(found["names"][1:-1])) == (
        4,
        ["Alpha", "Beta", "Delta", "Gamma"],
    )


CITIES = "City,Lon,Lat\nEquator,0,0\nEast,90,0\nPole,0,90\n"


@pytest.mark.parametrize("start", ["", "start = [0, 0]", 'start = "east"'])
def test_latitude_and_longitude_need_no_tank(write, start):
    write("places.csv", CITIES)
    file = write("t.toml", f'kind="tour"\nplaces="places.csv"\nspeed=1000\nhours=40\n{start}')
    found = run("tour", file, "--seconds", 0.2, "--json", "--draw", "t.svg", "--csv", "t.csv").json
    quarter = 6371 * 3.14159265 / 2
    assert (found["visited"], found["distance"]) == (3, pytest.approx(3 * quarter, rel=1e-5))
    assert "Pole" in Path("t.svg").read_text()
    assert Path("t.csv").read_text().startswith("step,place,latitude,longitude,")


@pytest.mark.parametrize(
    ("places", "start", "words"),
    [
        ("x,y,prize\n1,1,5", "[0, 0]", ["prize", "counts places"]),
        ("x,y,service time\n1,1,5", "[0, 0]", ["service time"]),
        ("lat,lon\n51.5,-0.1\n52,1", "[-0.2, 51]", ["latitude first"]),
        ("lat,lon\n151.5,-0.1", "[0, 0]", ["line 2", "degrees"]),
    ],
)
def test_what_a_tour_cannot_heed_is_refused(write, places, start, words):
    write("places.csv", places)
    file = write("t.toml", f'kind="tour"\nplaces="places.csv"\nspeed=1\nhours=1\nstart={start}')
    assert run("tour", file).is_refusal(*words)
