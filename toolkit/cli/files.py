"""`draw` and `export`, which write a file in the format that its ending names."""

from typing import Annotated

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, NO, command
from toolkit.cli.load_options import LoadOptions, LoadOptionsWithStarts
from toolkit.cli.options import Distinct, Json, NearPathOptions, ProblemName, TrafficOptions, option
from toolkit.questions.screen import Heading
from toolkit.wording import counted
from toolkit.writing.tables import write_json


@command()
def draw(
    problem: ProblemName,
    load_options: LoadOptionsWithStarts,
    output: Annotated[
        str, option("-o", "--output", help="An .svg, .png, .gif or .html file.", metavar="FILE")
    ],
    near_options: NearPathOptions,
    pair_options: TrafficOptions,
    distinct: Distinct = False,
    positions: Annotated[
        str | None, option(help="A table of the nodes' x and y, for a map.", metavar="FILE")
    ] = None,
    distances: Annotated[
        bool, option("--distances", help="Shade by distance, or by the nearest --from.")
    ] = False,
    edits: Annotated[bool, option("--edits", help="Shade what each single edit does.")] = False,
    view: Annotated[
        str | None,
        option(
            help="A level's start, boards or map; a network's map or paths.",
            metavar="NAME",
        ),
    ] = None,
    root: Annotated[str | None, option(help="Draw only this person's team.", metavar="ID")] = None,
    depth: Annotated[
        int | None, option(help="Draw only this many layers of a chart.", metavar="N")
    ] = None,
    title: Annotated[
        str | None, option(help="In place of the file's name.", metavar="TEXT")
    ] = None,
    colour_by: Annotated[
        str | None,
        option(
            "--colour-by",
            "--color-by",
            help="Colour a chart's boxes by this column.",
            metavar="COLUMN",
        ),
    ] = None,
    sum_of: Annotated[
        list[str] | None,
        option("--sum", help="Show this column's sum for each team.", metavar="COLUMN"),
    ] = None,
    min_group: Annotated[
        int | None,
        option(help="Withhold sums that tell of fewer people; 3 by default.", metavar="N"),
    ] = None,
    json: Json = False,
) -> int:
    """Draw a heat map, a solution's boards, a network, an org chart, or a page to play."""
    from toolkit.pictures import drawing, subject

    draw_options = subject.DrawOptions(
        root=root,
        depth=depth,
        within=near_options.within,
        best=near_options.best,
        distinct=distinct,
        distances=distances,
        starts=load_options.starts if len(load_options.starts) > 1 else None,
        edits=edits,
        view=view,
        positions=positions,
        pairs=pair_options.pairs,
        volume=pair_options.volume,
        split=pair_options.split,
        title=title,
        colour_by=colour_by,
        sum=sum_of,
        min_group=min_group,
    )
    _, heading = drawing.draw_given(problem, load_options.options, output, draw_options)
    terminal.note(f"Wrote {output}")
    if json:
        write_json({**heading, "file": output}, terminal.results_stream())
    return ANSWERED


@command()
def export(
    problem: ProblemName,
    load_options: LoadOptions,
    output: Annotated[
        str, option("-o", "--output", help="A .graphml, .gexf, .dot or .csv file.", metavar="FILE")
    ],
    shortest: Annotated[
        bool, option("--shortest", help="Only the DAG of all shortest paths.")
    ] = False,
    json: Json = False,
) -> int:
    """Write the whole graph, or the DAG of all shortest paths, for another tool."""
    from toolkit.questions import export as question

    loaded = load_options.load(problem)
    states, edges = question.export(loaded, output, shortest=shortest)
    terminal.note(f"Wrote {counted(states, 'state')} and {counted(edges, 'edge')} to {output}")
    if json:
        written = {"file": output, "states": states, "edges": edges}
        write_json({**Heading.of(loaded).facts, **written}, terminal.results_stream())
    if not states:
        terminal.note(f"No solution. {loaded.why_unsolvable()}")
    return ANSWERED if states else NO
