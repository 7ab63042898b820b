"""`prints identify` and `prints evaluate`."""

from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, NO, command, group
from toolkit.cli.options import DrawOption, Output, option
from toolkit.contests.prints.gallery import THRESHOLD, Gallery
from toolkit.errors import InputError
from toolkit.results.table import Table

prints = group("prints", "Say whose a fingerprint is. Needs the extra `images`.")

Folder = Annotated[
    str,
    Argument(metavar="GALLERY", help="A subfolder for each person, or files named PERSON_N.png."),
]


@command(prints)
def identify(
    folder: Folder,
    files: Annotated[list[str], Argument(metavar="PRINT...", help="The prints to ask about.")],
    out: Output,
    draw_option: DrawOption,
    threshold: Annotated[
        float, option(help="The least score that names a person.", metavar="N")
    ] = THRESHOLD,
) -> int:
    """Whose each print is, or that it is nobody's in the gallery, which gives status 1."""
    if draw_option.is_requested(out) and len(files) > 1:
        raise InputError("--draw shows one print beside its closest. Give one print.")
    gallery = Gallery(folder)
    verdicts = [gallery.verdict(file, threshold) for file in files]
    if draw_option.draw is not None:
        from toolkit.contests.prints.picture import match_scene

        draw_option.save(match_scene(gallery, verdicts[0]))
    rows = [verdict.row for verdict in verdicts]
    shown_rows = [row | {"person": row["person"] or "(nobody)"} for row in rows]
    out.emit_table(Table.of(rows), show=lambda: terminal.table(Table.of(shown_rows), most=None))
    return ANSWERED if all(row["person"] for row in rows) else NO


@command(prints)
def evaluate(folder: Folder, out: Output) -> int:
    """How often the gallery's own prints are identified correctly."""
    metrics = Gallery(folder).figures()  # such as the rank-1 accuracy and the equal error rate
    out.emit(
        value=lambda: metrics,  # for JSON
        table=lambda: Table.of([metrics]),  # for CSV and other files
        show=lambda: terminal.titled_facts(folder, metrics),  # for the screen
    )
    return ANSWERED
