"""`picture.js` and `jpeg.js` give the reader the pixels that Pillow gives it on the laptop."""

import base64
import io

import numpy as np
import pytest
from PIL import Image, ImageOps

_DECODE = """async ([content, side, withoutDecoder]) => {
    const { Picture } = await shell("picture.js"), { ImageDecoder } = self;
    const file = await (await fetch(`data:;base64,${content}`)).blob();
    const measure = (other) => createImageBitmap(other).then(({ width, height }) => [width, height], () => undefined);
    if (withoutDecoder) delete self.ImageDecoder;
    const decoding = Picture.decode(file, { side, stored: 100 }, measure);
    const picture = await decoding.finally(() => Object.assign(self, { ImageDecoder }));
    const [pixels, stored] = [[...picture.resized([0, 0, ...picture.size], [6, 6])], (await picture.jpeg()).size];
    picture.close();
    return { size: picture.size, cutShort: picture.cutShort, pixels, stored };
}"""
_COLOURS = np.array([[[250, 0, 0], [0, 250, 0]], [[0, 0, 250], [250, 250, 250]]], np.uint8)


def quarters(size=(480, 360), kind="JPEG", orientation=1, **options):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x112] = orientation
    Image.fromarray(_COLOURS).resize(size, Image.Resampling.NEAREST).save(file, kind, **{"exif": exif} | options)
    return file.getvalue()


@pytest.fixture
def decode(in_worker):
    return lambda file, side=240, bare=False: in_worker(_DECODE, [base64.b64encode(file).decode(), side, bare])


def corners(pixels):
    return np.reshape(pixels, (6, 6, -1))[1::3, 1::3, :3].astype(int)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_upright_however_it_is_decoded(decode, orientation):
    file = quarters(orientation=orientation)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    for side, without_decoder in ((480, False), (240, False), (160, False), (240, True)):
        picture = decode(file, side, without_decoder)
        assert picture["size"] == [length * side // 480 for length in upright.size]
        assert picture["stored"] == [length * 100 // 480 for length in upright.size]
        assert abs(corners(picture["pixels"]) - corners(upright.resize((6, 6)))).max() < 30


def test_a_108_megapixel_photo_is_read_where_the_browser_can_shrink_it(decode):
    file = io.BytesIO()
    Image.fromarray(_COLOURS[..., 0]).resize((12000, 9000), Image.Resampling.NEAREST).save(file, "JPEG")
    picture = decode(file.getvalue(), 1900)
    assert picture["size"] == [2000, 1500]
    assert abs(corners(picture["pixels"]) - _COLOURS[..., :1]).max() < 30
    with pytest.raises(RuntimeError, match="too_many_pixels"):
        decode(file.getvalue(), 1900, bare=True)


def test_a_cut_photo_is_read_as_far_as_it_goes_and_other_oddities_in_full(decode):
    sound = quarters()
    cut = decode(sound[:-400])
    assert cut["cutShort"]
    assert abs(corners(cut["pixels"]) - _COLOURS)[0].max() < 30
    bad_exif = quarters(exif=b"Exif\0\0II*\0\xff\xff\xff\x7f")
    for file in (sound + b"a motion photo's video", bad_exif, quarters(progressive=True), quarters(kind="PNG")):
        picture = decode(file)
        assert not picture["cutShort"]
        assert abs(corners(picture["pixels"]) - _COLOURS).max() < 30


@pytest.mark.parametrize(
    ("file", "fault"),
    [(b"", "empty"), (b"a text", "not_an_image"), (quarters()[:100], "damaged"), (b"\0\0\0\x18ftypheic\0\0", "heic")],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_opened_is_refused_with_its_cause(decode, file, fault):
    with pytest.raises(RuntimeError, match=f"PhotoError: {fault}"):
        decode(file)
