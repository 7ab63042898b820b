"""Fingerprints, compression, Spy World and crosswords from a dictionary."""

import io
import shutil
import subprocess
from functools import partial as call
from time import perf_counter

import numpy as np
from PIL import Image

import toolkit
from tests import samples
from tests.benchmarks.measure import Timed, measure
from tests.benchmarks.report import needs, row, scaling, verdict, within
from toolkit.contests.prints.gallery import THRESHOLD, evaluation_metrics

PRINTS, VIEWS = samples.DATA / "prints", samples.DATA / "views"
CORNERS = "##.../#..../...../....#/...##"
LATTICE = (
    "........#....../.#.#.#.#.#.#.#./..........#..../.#.#.#.#.#.#.#./.......#......./"
    ".#.#.###.#.###./......#......../##.#.#.#.#.#.##/........#....../.###.#.###.#.#./"
    ".......#......./.#.#.#.#.#.#.#./....#........../.#.#.#.#.#.#.#./......#........"
)


def further_print(folder, file):
    gallery = toolkit.Gallery(folder)
    assert gallery.scans  # which the first print would have read
    began = perf_counter()
    return Timed(gallery.verdict(file, THRESHOLD).row["person"], perf_counter() - began)


def prints(bench):
    if not needs(PRINTS):
        return
    first = named = strangers = 0
    for name, least in (("fvc2002-db3", 0.98), ("fvc2004-db2", 0.89)):
        gallery = toolkit.Gallery(PRINTS / name)
        scores, people = gallery.scores(), np.array(gallery.people)
        share, same = evaluation_metrics(scores, people)["one_enrolled"], people[:, None] == people
        row(
            f"Prints, one enrolled: {name}",
            f"{share:.1%}",
            "",
            "",
            "",
            verdict(f"{least:.0%}", share >= least),
        )
        own, others = (np.where(which, scores, -1).max(axis=1) for which in (same, ~same))
        first, named = (
            first + (own > others).sum(),
            named + ((own > others) & (own >= THRESHOLD)).sum(),
        )
        strangers += (others >= THRESHOLD).sum()
    row("Leave-one-out, ranked first", f"{first} of 160", "", "", "", verdict("158", first >= 158))
    goal = verdict("90%, and under 2%", named >= 0.9 * first and strangers < 0.02 * 160)
    row(
        "Named at the default threshold",
        f"{named}, and {strangers} of 160 strangers",
        "",
        "",
        "",
        goal,
    )
    (folder := bench.folder / "gallery").mkdir()
    *files, probe = sorted(PRINTS.glob("*/*_*.*"))
    for file in files[:153]:
        shutil.copy(file, folder / f"{file.parent.name}-{file.name}")
    one = measure(call(further_print, folder, probe), 300, runs=1)
    within("A further print, against 153", one, bench.YARDSTICK, bench.yardstick, 1)


def compressed(*files, **options):
    return toolkit.compress(*files, **options).bytes


def avif_size(file, psnr):
    """At Pillow's usual settings, between the two qualities around the PSNR."""
    picture, reached, sizes = Image.open(file), [], []
    for quality in range(0, 101, 4):
        picture.save(stream := io.BytesIO(), "AVIF", quality=quality)
        error = np.mean((np.asarray(picture, float) - Image.open(stream)) ** 2)
        reached.append(10 * np.log10(255**2 / error))
        sizes.append(len(stream.getvalue()))
    return np.interp(psnr, reached, sizes)


def views(bench):
    if not needs(VIEWS) or not needs(shutil.which("cjxl") or "cjxl"):
        return
    file, peer = bench.folder / "a.tkv", bench.folder / "a.jxl"

    def sizes(work, ours, name, theirs, most):
        goal = verdict(f"at most {most}×", ours <= most * theirs)
        row(
            work,
            f"{ours / 1e3:.1f} kB",
            name,
            f"{theirs / 1e3:.1f} kB",
            f"takes {ours / theirs:.3f}×",
            goal,
        )

    for scene, exact, lossy in (("beach", 0.83, 0.25), ("temple", 0.92, 1)):
        image, folder = VIEWS / scene / "16.png", {"references": VIEWS / scene}
        subprocess.run(["cjxl", image, peer, "-d", "0", "-e", "9"], check=True, capture_output=True)
        alone, made = (
            compressed(image, file),
            measure(call(compressed, image, file, **folder), runs=1),
        )
        sizes(f"`{scene}`, lossless", made.answer, "JPEG XL, effort 9", peer.stat().st_size, exact)
        sizes("", made.answer, "without references", alone, 1)
        within("Compressing it", made, bench.YARDSTICK, bench.yardstick, 20)
        back = measure(call(toolkit.decompress, file, bench.folder / "a.png", **folder), runs=1)
        within("Decompressing it", back, bench.YARDSTICK, bench.yardstick, 4)
        sizes(
            f"`{scene}` at 36 dB",
            compressed(image, file, psnr=36, **folder),
            "AVIF",
            avif_size(image, 36),
            lossy,
        )
    larger = bench.folder / "larger.png"
    Image.fromarray(np.tile(Image.open(image), (2, 5, 1))).save(larger)
    scaling(
        "Compressing 3 megapixels", call(compressed, image, file), call(compressed, larger, file)
    )


def spy(bench):
    for rival, seconds, margin, least in (("random", 0.2, 8, 40), ("greedy", None, 1, 32)):
        red, blue = (
            toolkit.spy_match(*bots, games=20, seconds=seconds)
            for bots in (("planner", rival), (rival, "planner"))
        )
        leads = [*(red["red"] - red["blue"]), *(blue["blue"] - blue["red"])]
        wins = sum(lead >= margin for lead in leads)
        work = "Spy World: `planner`" + (f" at {seconds} s" if seconds else "")
        row(
            work,
            f"wins {wins} of 40, by {min(leads)} or more",
            f"`{rival}`",
            "",
            "",
            verdict(f"{least}, by {margin}", wins >= least),
        )


def one_fill(file):
    return toolkit.one_path(toolkit.load(file)).length


def fills(bench):
    for name, grid in (
        (("5×5", CORNERS), ("15×15 lattice", LATTICE)) if needs(samples.WORDS) else ()
    ):
        text = f'kind = "crossword"\ngrid = "{grid}"\nwords = "{samples.WORDS}"'
        found = measure(call(one_fill, bench.write("grid.toml", text)))
        within(f"A {name} crossword from `wamerican`", found, bench.YARDSTICK, bench.yardstick, 10)
