"""`tour`."""

from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, command
from toolkit.cli.load_options import DocumentedLoadOptions, LoadOptions
from toolkit.cli.options import DrawOption, Output, option
from toolkit.contests.tour.picture import route_scene
from toolkit.contests.tour.planner import plan_tour
from toolkit.contests.tour.trip import Leg
from toolkit.reading.option_types import OptionSpec
from toolkit.results.columns import Code
from toolkit.results.table import Table


class PlacesFileOptions(DocumentedLoadOptions):
    """The three options for reading a file that apply to a table of places."""

    @classmethod
    def declared(cls) -> dict[str, OptionSpec]:
        return {name: LoadOptions.declared()[name] for name in ("encoding", "decimal", "separator")}


@command()
def tour(
    file: Annotated[str, Argument(metavar="FILE", help='A TOML file with kind = "tour".')],
    load_options: PlacesFileOptions,
    out: Output,
    draw_option: DrawOption,
    seconds: Annotated[
        float, option(help="The longest that the search may take.", metavar="N")
    ] = 10,
    seed: Annotated[int, option(help="Seeds the search.", metavar="S")] = 0,
) -> int:
    """Visit as many places as fuel and time allow. A heuristic: the route need not be the best."""
    is_drawn = draw_option.is_requested(out)
    route = plan_tour(file, seconds=seconds, seed=seed, **load_options.keywords)
    if is_drawn:
        draw_option.save(route_scene(route))
    summary = {
        "places": len(route.trip.points) - 1,
        "visited": route.visited,
        "upper_bound": route.upper_bound,
        "distance": route.distance,
        "hours": route.legs[-1].hours,
        Code("route"): route.stops,
    }
    if route.trip.names:
        summary["names"] = [leg.name for leg in route.legs]

    def show() -> None:
        """Print the summary, with the distance and the hours rounded for reading."""
        terminal.titled_facts(
            route.trip.name,
            summary
            | {"distance": round(route.distance, 1), "hours": round(route.legs[-1].hours, 2)},
        )
        terminal.say(
            "A heuristic route, replayed for fuel and time. No route visits more than the bound."
        )

    # The table has a row for each leg. Its x and y are titled as the surface names its axes.
    axes = dict(zip("xy", route.trip.surface.axes, strict=True))
    columns = [axes.get(name, name) for name in Leg._fields]
    # The last column has the places' names, which a file need not give.
    table = Table(columns, route.legs, len(route.legs)).only(
        columns if route.trip.names else columns[:-1]
    )
    out.emit(
        value=lambda: {"problem": route.trip.name, "heuristic": True, **summary},
        table=lambda: table,
        show=show,
    )
    return ANSWERED
