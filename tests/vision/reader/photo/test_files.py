import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.hand_photos import encoded
from vision import PhotoError, decode_photo, open_photo
from vision.reader.photo import decoding, files
from vision.reader.photo.heif_tiles import libheif

RED, GREEN, BLUE, WHITE = (200, 30, 30), (30, 200, 30), (30, 30, 200), (255, 255, 255)
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(48, 0).repeat(64, 1)
KINDS = ["JPEG", "HEIF", "WEBP", "PNG", "AVIF"]


def assert_quarters(pixels, shape=QUARTERS.shape):
    assert pixels.shape == shape
    middles = pixels[shape[0] // 4 :: shape[0] // 2, shape[1] // 4 :: shape[1] // 2]
    assert np.abs(middles.astype(int) - QUARTERS[::48, ::64]).max() < 12


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("JPEG", {}),
        ("JPEG", {"progressive": True}),
        ("MPO", {"save_all": True, "append_images": [Image.new("RGB", (32, 32))]}),
        ("HEIF", {}),
        ("WEBP", {}),
        ("AVIF", {}),
        ("PNG", {}),
    ],
)
def test_every_phone_format_gives_the_same_picture_whatever_its_name(kind, options):
    decoded = decode_photo(encoded(QUARTERS, kind, **options), "hand.jpg")
    assert_quarters(decoded.pixels)
    assert decoded.warnings == ()


STORED_AS = {
    1: QUARTERS,
    2: QUARTERS[:, ::-1],
    3: QUARTERS[::-1, ::-1],
    4: QUARTERS[::-1],
    5: QUARTERS.swapaxes(0, 1),
    6: np.rot90(QUARTERS),
    7: QUARTERS[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90(QUARTERS, -1),
}


@pytest.fixture(params=["ordinary", "large"])
def either_decoder(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(decoding, "_LARGE_PIXELS", 0)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("orientation", STORED_AS)
def test_exif_rotation_is_undone(kind, orientation, either_decoder):
    exif = Image.Exif()
    exif[274] = orientation
    data = encoded(STORED_AS[orientation].copy(), kind, exif=exif.tobytes())
    assert_quarters(decode_photo(data, "hand").pixels)


@pytest.fixture
def by_tiles(monkeypatch):
    if not libheif():
        pytest.skip("this platform decodes a HEIC whole")
    monkeypatch.setattr(decoding, "_LARGE_PIXELS", 64 * 64)
    monkeypatch.setattr(decoding.pillow_heif, "open_heif", None)


# Its sides are no multiple of the tiles', so a turn moves their padding to the top or the left.
BLOTCHES = cv2.resize(np.random.default_rng(0).integers(0, 255, (6, 10, 3), np.uint8), (300, 180))


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_heic_shrunk_tile_by_tile_is_the_picture_decoded_whole(orientation, bits, by_tiles):
    exif, file = Image.Exif(), io.BytesIO()
    exif[274] = orientation
    mode, samples = ("RGB", BLOTCHES) if bits == 8 else ("RGB;16", BLOTCHES * np.uint16(257))
    pillow_heif.from_bytes(mode, (300, 180), samples.tobytes()).save(file, tile_size=64, exif=exif.tobytes())
    whole, pixels = np.asarray(Image.open(file).reduce(3)), decode_photo(file.getvalue(), "hand", 100).pixels
    assert pixels.shape == whole.shape
    assert np.abs(pixels.astype(int) - whole).max() <= 1


def test_a_heic_without_its_last_tile_is_refused(by_tiles):
    with pytest.raises(PhotoError, match="damaged"):
        decode_photo(encoded(BLOTCHES, "HEIF", tile_size=64)[:-40], "hand")


def test_a_heic_whose_grid_differs_from_its_stated_size_is_refused(by_tiles):
    data = encoded(BLOTCHES, "HEIF", tile_size=64).replace(struct.pack(">HH", 300, 180), struct.pack(">HH", 2, 180))
    with pytest.raises(PhotoError, match="do not match its size"):
        decode_photo(data, "hand")


def test_transparent_parts_become_white():
    pixels = np.dstack([QUARTERS, np.full(QUARTERS.shape[:2], 255, np.uint8)])
    pixels[48:, 64:] = 0
    assert_quarters(decode_photo(encoded(pixels, "PNG"), "hand").pixels)


def test_sixteen_bit_grey_keeps_its_tones():
    data = encoded(np.full((8, 8), 0x4000, np.uint16), "PNG")
    assert decode_photo(data, "hand").pixels[0, 0].tolist() == [64, 64, 64]


@pytest.mark.parametrize("kind", KINDS)
def test_large_pictures_are_shrunk(kind, either_decoder):
    large = QUARTERS.repeat(4, 0).repeat(4, 1)
    assert_quarters(decode_photo(encoded(large, kind), "hand", side=128).pixels)
    assert_quarters(decode_photo(encoded(large, kind), "hand", side=200).pixels, (192, 256, 3))


@pytest.mark.parametrize(("mode", "options"), [("CMYK", {}), ("RGB", {"keep_rgb": True})])
def test_a_jpeg_in_another_colour_space_keeps_its_colours(mode, options):
    Image.fromarray(QUARTERS).convert(mode).save(file := io.BytesIO(), "JPEG", **options)
    assert_quarters(decode_photo(file.getvalue(), "hand").pixels)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "content", [b"II*\0", b"garbage!garbage!", b"MM\0*\xff\xff\xff\xff", b"II*\0\x08\0\0\0\xff\xff"]
)
def test_a_sound_picture_is_read_whatever_its_exif_holds(kind, content, recwarn):
    exif = Image.Exif()
    exif[305] = "a camera's name"
    sound = exif.tobytes()[6:]
    if kind == "JPEG":
        data = encoded(QUARTERS, exif=b"Exif\0\0" + content)
    else:
        data = encoded(QUARTERS, kind, exif=exif.tobytes())
        assert sound in data
        data = data.replace(sound, content.ljust(len(sound), b"\xff"))
    assert_quarters(decode_photo(data, "hand").pixels)
    assert not recwarn


@pytest.mark.parametrize(
    ("marker", "content"),
    [
        (0xE0, b"JFIF"),
        (0xEE, b"Adobe"),
        (0xE2, b"ICC_PROFILE\0"),
        (0xE2, b"MPF\0II"),
        (0xED, b"Photoshop 3.0\x008BIM\0\0"),
    ],
)
def test_a_jpeg_is_read_whatever_its_other_segments_hold(marker, content, recwarn):
    segment = struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content
    data = encoded(QUARTERS)
    assert_quarters(decode_photo(data[:2] + segment + b"\0\xff" + data[2:], "hand").pixels)
    assert not recwarn


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


@pytest.mark.parametrize("at", [33, -12], ids=["before", "after"])
@pytest.mark.parametrize(
    "extra",
    [
        chunk(b"zTXt", b"notes\0\0" + zlib.compress(bytes(2_000_000))),
        chunk(b"iCCP", b"profile\0\x09"),
        chunk(b"pHYs", b""),
        chunk(b"tEXt", b"notes\0edited")[:-4] + bytes(4),
    ],
    ids=range(4),
)
def test_a_png_is_read_whatever_its_other_chunks_hold(extra, at):
    data = encoded(QUARTERS, "PNG")
    assert_quarters(decode_photo(data[:at] + extra + data[at:], "hand").pixels)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF"])
def test_an_animation_is_read_as_its_first_picture(kind):
    data = encoded(QUARTERS, kind, save_all=True, append_images=[Image.fromarray(~QUARTERS)])
    assert_quarters(decode_photo(data, "hand").pixels)


def test_a_large_animated_png_reaches_the_decoder_as_a_still(monkeypatch):
    """OpenCV holds several whole frames of an animation, which passes a gigabyte."""
    given, decode = [], cv2.imdecode
    monkeypatch.setattr(decoding, "_LARGE_PIXELS", 0)
    monkeypatch.setattr(cv2, "imdecode", lambda data, flags: given.append(data.tobytes()) or decode(data, flags))
    data = encoded(QUARTERS, "PNG", save_all=True, append_images=[Image.fromarray(~QUARTERS)])
    assert_quarters(decode_photo(data, "hand").pixels)
    assert [b"acTL" in each for each in (data, *given)] == [True, False]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_a_file_with_any_bytes_changed_gives_a_picture_or_a_refusal(kind):
    exif, random = Image.Exif(), np.random.default_rng(1)
    exif[274] = 6
    sound, outcomes = encoded(QUARTERS[::4, ::4], kind, exif=exif.tobytes()), set()
    for _ in range(150):
        data = np.frombuffer(sound, np.uint8).copy()
        data[random.integers(len(data), size=2)] = random.integers(256, size=2)
        try:
            pixels = decode_photo(data.tobytes(), "hand").pixels
            outcomes.add((pixels.dtype.name, pixels.shape[2]))
        except PhotoError:
            outcomes.add("refused")
    assert outcomes == {("uint8", 3), "refused"}


@pytest.mark.parametrize("missing", [1, 2, 30])
def test_a_jpeg_without_its_last_bytes_is_read_with_a_warning(missing):
    exif_with_thumbnail = b"Exif\0\0" + Image.Exif().tobytes()[6:] + encoded(QUARTERS[:8, :8])
    decoded = decode_photo(encoded(QUARTERS, exif=exif_with_thumbnail)[:-missing], "hand")
    assert [notice.code for notice in decoded.warnings] == ["truncated"]
    assert np.abs(decoded.pixels[10, 10].astype(int) - RED).max() < 12


def test_a_motion_photo_is_not_taken_for_a_truncated_one():
    assert decode_photo(encoded(QUARTERS) + b"ftypmp42\xff\xda\x00", "hand").warnings == ()


def png_claiming(width, height):
    file = io.BytesIO(encoded(QUARTERS, "PNG"))
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    file.seek(12)
    file.write(header + struct.pack(">I", zlib.crc32(header)))
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b"", "empty"),
        (lambda: b"%PDF-1.7 a receipt", "not_an_image"),
        (lambda: encoded(QUARTERS)[:60], "damaged"),
        (lambda: encoded(QUARTERS, "PNG")[:150], "damaged"),
        (lambda: encoded(QUARTERS, "HEIF")[:-40], "damaged"),
        (lambda: encoded(QUARTERS, "PNG")[:14] + bytes(40), "damaged"),
        (lambda: encoded(QUARTERS, "HEIF")[:90], "damaged"),
        (lambda: encoded(QUARTERS, "WEBP")[:14], "damaged"),
        (lambda: encoded(QUARTERS, "AVIF")[:90], "damaged"),
        (lambda: png_claiming(20000, 13000), "too_many_pixels"),
        (lambda: bytes(files.MAX_BYTES + 1), "too_many_bytes"),
    ],
)
def test_bad_files_are_refused_by_name_and_cause(make, code, either_decoder):
    with pytest.raises(PhotoError, match=r"^asha\.jpg: ") as refusal:
        decode_photo(make(), "asha.jpg")
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("kind", "options", "megapixels"),
    [
        ("JPEG", {}, 250),
        ("JPEG", {"progressive": True}, 250),
        ("JPEG", {"progressive": True, "subsampling": "4:4:4"}, 125),
        ("HEIF", {"tile_size": 64}, 250 if libheif() else 201),
        ("HEIF", {}, 75),
        ("WEBP", {}, 75),
        ("WEBP", {"save_all": True, "append_images": [Image.new("RGB", (128, 96))]}, 20),
        ("AVIF", {}, 51),
    ],
)
def test_kinds_that_take_more_memory_have_lower_limits(kind, options, megapixels):
    assert decoding.most_pixels(Image.open(io.BytesIO(encoded(QUARTERS, kind, **options)))) == megapixels * 10**6


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(PhotoError, match=r"gone\.jpg: cannot be opened \(No such file"):
        open_photo(tmp_path / "gone.jpg")
