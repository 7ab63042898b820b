"""`compress` and `decompress`."""

from typing import Annotated

from typer import Argument

from toolkit.cli import terminal
from toolkit.cli.declaring import ANSWERED, command
from toolkit.cli.options import Json, Output, option
from toolkit.contests.compression import compressing, decompressing
from toolkit.results.table import Table
from toolkit.wording import counted
from toolkit.writing.tables import write_json

References = Annotated[str | None, option(help="Pictures of the same scene.", metavar="FOLDER")]


@command()
def compress(
    image: Annotated[str, Argument(metavar="IMAGE", help="A picture, or a folder of them.")],
    output: Annotated[str, option("-o", "--output", help="The file to write.", metavar="FILE")],
    references: References = None,
    psnr: Annotated[
        float | None, option(help="Allow loss, down to N decibels.", metavar="N")
    ] = None,
    json: Json = False,
) -> int:
    """Compress a picture, given others of the same scene. Needs the extra `images`."""
    summary = compressing.compress(image, output, references=references, psnr=psnr)._asdict()
    pictures = summary.pop("pictures")  # for a folder: what each picture was coded from
    terminal.note(f"Wrote {output}")

    def show() -> None:
        terminal.titled_facts(image, summary | {"psnr": summary["psnr"] or "lossless"})
        if pictures:
            terminal.table(
                Table(("picture", "coded from"), list(pictures.items()), len(pictures)), most=None
            )

    record = summary | ({"pictures": pictures} if pictures else {})
    Output(json).emit(value=lambda: record, table=lambda: Table.of([summary]), show=show)
    return ANSWERED


@command()
def decompress(
    file: Annotated[str, Argument(metavar="FILE", help="A file that compress wrote.")],
    output: Annotated[
        str, option("-o", "--output", help="A .png file, or a new folder.", metavar="IMAGE")
    ],
    references: References = None,
    json: Json = False,
) -> int:
    """Get a compressed picture back, or a folder of them."""
    written = [*map(str, decompressing.decompress(file, output, references=references))]
    terminal.note(f"Wrote {counted(len(written), 'picture')} to {output}")
    if json:
        write_json({"files": written}, terminal.results_stream())
    return ANSWERED
