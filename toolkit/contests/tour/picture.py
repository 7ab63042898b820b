"""A tour on the plane of its places."""

from pathlib import PurePath

import numpy as np

from toolkit.contests.tour.trip import Route
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import framed
from toolkit.wording import counted

SIZE, MARGIN = 900, 50
MAX_LABELS = 60


def route_scene(route: Route) -> s.Scene:
    """Draw the route over all the places: squares for fuel stations, dots for the rest, and grey
    for those that it does not visit."""
    trip = route.trip
    places = trip.surface.map_coordinates() * [1.0, -1.0]  # north is up
    places -= places.min(axis=0)
    points = [(x, y) for x, y in (places * SIZE / (places.max() or 1) + MARGIN).tolist()]
    radius = 4 if len(points) < 300 else 1.6
    shapes: list[s.Shape] = [s.Lines([[points[stop] for stop in route.stops]], s.BLUE, radius / 2)]
    visited = set(route.stops)
    for place, (x, y) in enumerate(points[1:], 1):
        colour = s.GREY
        if place in visited:
            colour = s.VERMILION if trip.fuel[place] else s.INK
        square = s.Box(x - radius * 1.2, y - radius * 1.2, radius * 2.4, radius * 2.4, colour)
        shapes.append(square if trip.fuel[place] else s.Dot(x, y, radius, colour))
        if trip.names and len(points) <= MAX_LABELS:
            shapes.append(s.Text(x, y - 3 * radius, trip.names[place], 11, s.INK))
    shapes += [s.Dot(*points[0], 9, s.INK), s.Text(*points[0], "S", 12, s.PAPER)]
    width, height = np.max(points, axis=0) + MARGIN
    keys = {"route": s.BLUE, "visited": s.INK, "fuel (squares)": s.VERMILION, "not visited": s.GREY}
    summary = (
        f"{counted(route.visited, 'place')} of {len(points) - 1:,} in {route.distance:,.0f} km · "
        f"a heuristic route; none visits more than {trip.upper_bound:,}"
    )
    picture = s.Picture(s.Scene(width, height, shapes), list(map(s.Key, keys, keys.values())))
    return framed(picture, PurePath(trip.name).name, summary)
