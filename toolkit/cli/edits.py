"""`edits` and `traffic`."""

from typing import Annotated

from toolkit.analysis.editors import part_to_edit
from toolkit.cli.batches import Jobs
from toolkit.cli.declaring import command
from toolkit.cli.load_options import LoadOptions
from toolkit.cli.options import Output, ProblemName, TrafficOptions, option
from toolkit.errors import InputError
from toolkit.files import require_distinct
from toolkit.questions.edits import find_edits
from toolkit.questions.make_unique import MakeUniqueReport
from toolkit.questions.traffic import TrafficReport
from toolkit.questions.trips import require_pairs


@command()
def edits(
    problem: ProblemName,
    load_options: LoadOptions,
    out: Output,
    pair_options: TrafficOptions,
    jobs: Jobs = 1,
    nodes: Annotated[bool, option("--nodes", help="Close a graph's nodes, not its links.")] = False,
    links: Annotated[
        bool, option("--links", help="Close one row of the file, and not its parallel links too.")
    ] = False,
    add: Annotated[str | None, option(help="Try each link of this table.", metavar="FILE")] = None,
    needs: Annotated[
        list[str] | None,
        option(help="Only edits that make this necessary; may be repeated.", metavar="MECHANIC"),
    ] = None,
    make_unique: Annotated[
        bool, option("--make-unique", help="Find blocks that leave one shortest path.")
    ] = False,
    write: Annotated[
        str | None, option(help="Write the level with those blocks.", metavar="FILE")
    ] = None,
) -> int:
    """Which wall or closure matters most: the length and count after each single edit."""
    if write is not None and not make_unique:
        raise InputError("--write applies only to --make-unique. Give both, or neither.")
    if make_unique:
        require_pairs(pair_options.pairs, volume=pair_options.volume, split=pair_options.split)
        if pair_options.pairs or add or needs:
            raise InputError(
                "--make-unique goes with none of --pairs, --add and --needs. Give one."
            )
        require_distinct([*out.files, write] if write else out.files)
        unique = MakeUniqueReport.of(
            problem, load_options.options, part_to_edit(nodes, links), write
        )
        # If no edits were found, write no table to a file.
        return (out if unique.succeeded else out.without_files()).report(unique)
    report = find_edits(
        problem,
        load_options.options,
        nodes=nodes,
        links=links,
        add=add,
        pairs=pair_options.pairs,
        volume=pair_options.volume,
        split=pair_options.split,
        needs=needs or (),
        jobs=jobs,
    )
    return out.report(report)


@command()
def traffic(
    problem: ProblemName, load_options: LoadOptions, pair_options: TrafficOptions, out: Output
) -> int:
    """Each link's load when every trip takes its shortest paths. No congestion is modelled."""
    return out.report(
        TrafficReport.of(
            problem,
            load_options.options,
            pair_options.pairs,
            pair_options.volume,
            pair_options.split,
        )
    )
