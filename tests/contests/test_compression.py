import hashlib
import zlib
from contextlib import suppress
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageCms, PngImagePlugin

import toolkit
from examples.views import view
from tests.conftest import run
from tests.samples import CASES
from toolkit.contests.compression import choosing, container
from toolkit.contests.compression.registration import Thumbnail

STORED = CASES / "compressed"


def pixels(file):
    return np.asarray(Image.open(file))


def psnr(one, other):
    return 10 * np.log10(255**2 / np.mean((one.astype(float) - other) ** 2))


def back(image, **options):
    made = toolkit.compress(image, "a.tkv", **options)
    toolkit.decompress("a.tkv", "back.png", references=options.get("references"))
    assert made.bytes == Path("a.tkv").stat().st_size
    return made, pixels("back.png")


@pytest.fixture
def views(write):
    Path("views").mkdir()
    for number in (1, 2, 3):
        view(number).save(f"views/{number}.png")
    view(4).save("new.png")
    return "views"


def test_references_make_it_smaller_and_nothing_is_lost(views):
    alone, _ = back("new.png")
    made, again = back("new.png", references=views)
    assert np.array_equal(again, pixels("new.png"))
    assert made.references
    assert made.psnr is None
    assert made.bytes < 0.9 * alone.bytes < 0.9 * Path("new.png").stat().st_size


def test_references_of_another_scene_never_make_it_larger(views):
    Image.fromarray(np.random.default_rng(1).integers(0, 99, (120, 160, 3), np.uint8)).save("n.png")
    assert back("n.png", references=views)[0].bytes <= back("n.png")[0].bytes


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
@pytest.mark.parametrize("wanted", [34, 70])
def test_a_stated_psnr_is_reached_and_alpha_stays(views, mode, wanted):
    picture = view(4, (96, 80)).convert(mode)
    if mode == "RGBA":
        picture.putalpha(view(9, (96, 80)).convert("L"))
    picture.save("p.png")
    made, again = back("p.png", references=views, psnr=wanted)
    first, again = np.atleast_3d(picture), np.atleast_3d(again)
    assert np.array_equal(first[..., 3:], again[..., 3:])
    if wanted == 70:
        assert np.array_equal(first, again)
    else:
        assert wanted <= made.psnr == pytest.approx(psnr(first[..., :3], again[..., :3]), abs=0.002)


@settings(max_examples=25)
@given(arrays(np.uint8, st.tuples(st.integers(1, 30), st.integers(1, 30), st.integers(1, 4))))
def test_any_pixels_come_back(first):
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file, each in (("a.png", first), ("b.png", first[::-1])):
            Image.fromarray(each[..., 0] if each.shape[2] == 1 else each).save(folder / file)
        toolkit.compress(folder / "a.png", folder / "a.tkv", references=folder)
        toolkit.decompress(folder / "a.tkv", folder / "c.png", references=folder)
        assert np.array_equal(np.atleast_3d(pixels(folder / "c.png")), first)


def test_a_profile_an_orientation_a_gamma_and_a_transparent_colour_are_kept(write):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif, info, picture = Image.Exif(), PngImagePlugin.PngInfo(), view(1, (20, 10)).quantize(9)
    exif[0x0112] = 6
    info.add(b"gAMA", (45455).to_bytes(4))
    picture.save("p.png", icc_profile=profile, exif=exif, pnginfo=info, transparency=3)
    assert np.array_equal(back("p.png")[1], Image.open("p.png").convert("RGBA"))
    again = Image.open("back.png")
    assert (again.info["icc_profile"], again.info["gamma"]) == (profile, 0.45455)
    assert again.getexif()[0x0112] == 6


def test_what_would_not_come_back_is_refused(write):
    import cv2

    cv2.imwrite("deep.png", np.full((4, 4, 3), 300, np.uint16))
    cv2.imwrite("deep.tif", np.full((4, 4, 3), 300, np.uint16))
    Image.new("I;16", (4, 4)).save("grey.png")
    for file in ("deep.png", "deep.tif", "grey.png"):
        assert run("compress", file, "-o", "a.tkv").is_refusal(file, "8 bits")
    Image.new("CMYK", (4, 4)).save("ink.jpg")
    assert run("compress", "ink.jpg", "-o", "a.tkv").is_refusal("CMYK")
    Image.new("1", (6000, 5000)).save("huge.png")
    assert run("compress", "huge.png", "-o", "a.tkv").is_refusal("25,000,000 pixels")


def test_a_missing_or_changed_reference_is_named_and_a_renamed_one_is_found(views):
    made = run("compress", "new.png", "--references", views, "-o", "a.tkv", "--json").json
    used, ask = Path(views, made["references"][0]), ("decompress", "a.tkv", "-o", "b.png")
    assert run(*ask).is_refusal(used.name, "--references")
    moved = used.rename("moved.png")
    assert run(*ask, "--references", views).is_refusal(used.name, "missing")
    view(8).save(used)
    assert run(*ask, "--references", views).is_refusal(used.name, "changed")
    assert not Path("b.png").exists()
    moved.rename(Path(views, "other.png"))
    assert run(*ask, "--references", views).status == 0
    assert run(*ask[:3], Path(views, "other.png"), "--references", views).is_refusal("input")


def test_a_picture_is_not_its_own_reference(views):
    assert "3.png" not in back("views/3.png", references=views)[0].references


@pytest.mark.parametrize("wanted", [None, 36])
def test_a_folder_comes_back_without_its_references(views, wanted):
    made = toolkit.compress(views, "all.tkv", psnr=wanted)
    assert list(made.pictures.values()).count(None) == 1
    for file in toolkit.decompress("all.tkv", "again"):
        first, again = pixels(Path(views, file.name)), pixels(file)
        assert psnr(first, again) >= wanted if wanted else np.array_equal(first, again)
    assert run("decompress", "all.tkv", "-o", views).is_refusal("would be lost")


def test_the_arborescence_is_the_cheapest_of_all():
    small = [Thumbnail(np.asarray(view(number))) for number in (1, 7, 2, 4)]
    costs = {(None, at): each.costs.sum() for at, each in enumerate(small)}
    pairs = [(one, other) for one in range(4) for other in range(one + 1, 4)]
    costs |= {edge.tuple: edge["cost"] for edge in choosing._cost_graph(small, pairs, True).es}

    def total(parents):
        ends = list(range(4))
        for _ in range(4):
            ends = [None if at is None else parents[at] for at in ends]
        edges = zip(parents, range(4), strict=True)
        return sum(costs.get(edge, np.inf) for edge in edges) if set(ends) == {None} else np.inf

    found = choosing.cheapest_arborescence(small)
    chosen = [found[at][0][0] if found[at] else None for at in range(4)]
    assert total(chosen) == pytest.approx(min(map(total, product([None, *range(4)], repeat=4))))


@pytest.mark.parametrize("name", ["exact", "approximate", "graphic"])
def test_files_of_version_1_give_the_pixels_that_they_always_gave(tmp_path, name):
    """These files, and their sums, stay as they are for good."""
    toolkit.decompress(STORED / f"{name}.tkv", tmp_path / "a.png", references=STORED)
    found = hashlib.sha256(pixels(tmp_path / "a.png").tobytes()).hexdigest()
    assert found == (STORED / f"{name}.sha256").read_text().strip()


def with_crc(body):
    return body + zlib.crc32(body).to_bytes(4)


@given(st.sampled_from(["exact", "approximate", "graphic"]), st.data())
def test_a_damaged_file_is_an_error_and_never_a_wrong_picture(name, data):
    whole = (STORED / f"{name}.tkv").read_bytes()
    body = bytearray(whole[:-4])
    at = data.draw(st.integers(0, 300) | st.integers(0, len(body) - 1))
    body[at : at + data.draw(st.sampled_from([1, 1, 2, 9999]))] = data.draw(st.binary(max_size=2))
    with TemporaryDirectory() as folder, suppress(toolkit.InputError):
        (file := Path(folder, "a.tkv")).write_bytes(with_crc(bytes(body)))
        (written,) = toolkit.decompress(file, Path(folder, "a.png"), references=STORED)
        found = hashlib.sha256(pixels(written).tobytes()).hexdigest()
        assert found == (STORED / f"{name}.sha256").read_text().strip()


def test_a_file_that_is_cut_newer_or_names_a_path_is_refused(write):
    whole = (STORED / "exact.tkv").read_bytes()
    escaping = [each._replace(name="../x.png") for each in container.deserialise("", whole)]
    for content, words in [
        (whole[:-9], "damaged"),
        (with_crc(whole[:4] + b"\3" + whole[5:-4]), "version 3"),
        (container.serialise(escaping), "damaged"),
        (b"hello", "no file that"),
    ]:
        ask = "decompress", write("a.tkv", content), "--references", STORED, "-o", "a.png"
        assert run(*ask).is_refusal("a.tkv", words)


def test_a_drawing_of_few_colours_does_not_grow(write):
    view(1).convert("1").save("p.png")
    made, again = back("p.png")
    assert made.bytes < Path("p.png").stat().st_size + 100
    assert np.array_equal(again > 0, pixels("p.png"))


def test_a_transparent_grey_of_two_bits_a_colour_space_and_broken_exif(write):
    chunks = {
        b"IHDR": bytes([0, 0, 0, 4, 0, 0, 0, 1, 2, 0, 0, 0, 0]),
        b"cICP": bytes([9, 16, 0, 1]),
        b"eXIf": b"garbage and more",
        b"tRNS": bytes([0, 1]),
        b"IDAT": zlib.compress(bytes([0, 0b00011011])),
        b"IEND": b"",
    }
    parts = (len(data).to_bytes(4) + with_crc(name + data) for name, data in chunks.items())
    again = back(write("p.png", b"\x89PNG\r\n\x1a\n" + b"".join(parts)))[1]
    assert again.tolist() == [[[0, 255], [85, 0], [170, 255], [255, 255]]]
    assert b"cICP" + chunks[b"cICP"] in Path("back.png").read_bytes()


def test_two_pictures_that_would_get_one_name_are_refused(write):
    for name in ("a.bmp", "a.png", "a.bmp.png"):
        view(1, (9, 9)).save(write(f"many/{name}", ""))
    assert run("compress", "many", "-o", "a.tkv").is_refusal("a.bmp.png", "Rename")


def test_a_file_that_is_larger_than_its_picture_is_remarked_on(write):
    view(1).save("p.jpg", quality=40)
    said = run("compress", "p.jpg", "-o", "a.tkv").err
    assert "larger" in said and "--psnr" in said


def test_the_avif_s_own_header_leaves_the_matrix_to_its_colour_box(write):
    view(1).save("p.png")
    toolkit.compress("p.png", "a.tkv", psnr=32)
    avif = container.deserialise("", Path("a.tkv").read_bytes())[0].approximate.avif
    units = avif[avif.index(b"mdat") + 4 :]
    header = units[units.index(b"\x0a") + 2 :]  # the sequence header, after its type and size
    bits = iter("".join(f"{byte:08b}" for byte in header[:20]))

    def take(count):
        return int("".join(next(bits) for _ in range(count)), 2)

    assert (take(3), take(1), take(1)) == (1, 1, 1)  # 4:4:4, and a still picture's short header
    take(5)  # the level
    take(take(4) + 1 + take(4) + 1)  # the width and the height
    take(7)  # six coding tools, and the depth
    is_described = take(1)
    assert not is_described or take(24) & 255 == 2


def test_without_avif_a_sound_file_is_not_called_damaged(write, monkeypatch):
    monkeypatch.setattr("PIL.features.check", lambda name: name != "avif")
    ask = "decompress", STORED / "approximate.tkv", "--references", STORED, "-o", "a.png"
    assert run(*ask).is_refusal("AVIF", "Pillow")
    assert run("compress", STORED / "reference.png", "--psnr", 30, "-o", "a.tkv").is_refusal("AVIF")


@pytest.mark.parametrize("ending", ["png", "jpg", "webp", "tif"])
def test_the_date_the_place_and_the_text_come_back(write, ending):
    exif, info, xmp = Image.Exif(), PngImagePlugin.PngInfo(), "<x:xmpmeta>Zoë</x:xmpmeta>"
    exif[0x0132] = "2024:05:06 07:08:09"
    exif[0x8825] = {1: "N", 2: (51.0, 30.0, 0.0)}
    info.add_text("Comment", "A view", zip=True)
    info.add_itxt("XML:com.adobe.xmp", xmp)
    own = {"png": {"pnginfo": info}, "jpg": {"comment": "A view"}}.get(ending, {})
    if ending == "tif":
        exif[700] = xmp.encode()
    view(1, (20, 10)).save(f"p.{ending}", exif=exif.tobytes(), xmp=xmp.encode(), **own)
    toolkit.compress(f"p.{ending}", "p.tkv")
    again = Image.open(*toolkit.decompress("p.tkv", "again.png"))
    assert again.getexif()[0x0132] == "2024:05:06 07:08:09"
    assert again.getexif().get_ifd(0x8825) == {1: "N", 2: (51, 30, 0)}
    assert again.text["XML:com.adobe.xmp"] == xmp
    assert again.text.get("Comment") == ("A view" if own else None)
