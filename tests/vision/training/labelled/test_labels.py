import io
import json
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from PIL import Image

from tests.any_input import SEEDED, mangled_bytes, mangled_data
from vision import PhotoError, open_photo
from vision.labels import LabelError, Place, load_cases

LINE = {"photo": "1.png", "cards": ["9S", "KH", "9S"]}


@pytest.fixture
def load(tmp_path):
    def run(**changes):
        (tmp_path / "labels.jsonl").write_text(json.dumps(LINE | changes))
        [case] = load_cases(tmp_path)
        return case

    return run


def zipped(path, folder="", **members):
    picture = io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(picture, "PNG")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"1.png": picture.getvalue(), "labels.jsonl": json.dumps(LINE), **members}.items():
            if content is not None:
                archive.writestr(folder + name, content)
    return path


def test_places_follow_the_order_of_the_cards(load):
    case = load(places=[[0.1, 0.2], None, [1, 0]], checked=[False, False, True])
    assert case.places == (Place("9S", 0.1, 0.2), Place("9S", 1, 0, checked=True))
    assert (load().places, load().hands) == ((), None)


def test_hands_are_counted(load):
    assert load(hands=[["9S", "KH"], "9♠"]).hands == (Counter(["9S", "KH"]), Counter(["9S"]))


def test_a_line_is_read_as_a_round_file_is(tmp_path):
    lines = '{"photo": "a\\\\1.png", "cards": ["9S",], "expect": 3.0,}\r\n\r\n\ufeff{"photo": "2.png", "cards": "KH"}\r'
    (tmp_path / "labels.jsonl").write_bytes(lines.encode("utf-16"))
    first, second = load_cases(tmp_path / "labels.jsonl")
    assert (first.photo, first.expect, second.cards) == (tmp_path / "a" / "1.png", 3, Counter(["KH"]))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"places": [[0, 0]]}, "each of the 3 cards, but has 1"),
        ({"places": [[0, 0], [640, 480], [0, 0]]}, "place of KH .* fractions"),
        ({"places": [[0, 0], [True, 0], [0, 0]]}, "place of KH"),
        ({"places": [[0, 0]] * 3, "checked": [True]}, '"checked" must have'),
        ({"hands": [["9S", "KH"], ["KH"]]}, "not among .*KH"),
        ({"hands": [[]]}, "must list its cards"),
        ({"hands": [["9X"]]}, "'9X' in hands"),
        ({"expect": 0}, "above 0"),
        ({"expect": 2.5}, "expect must be a whole number"),
        ({"photo": "a\0.jpg"}, "photo must be text"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(load, changes, cause):
    with pytest.raises(LabelError, match=f"labels.jsonl, line 1: .*{cause}"):
        load(**changes)


def test_one_long_json_list_is_told_apart_from_lines(tmp_path):
    (tmp_path / "labels.jsonl").write_text(json.dumps([LINE], indent=2))
    with pytest.raises(LabelError, match="line 1: each line must be one whole JSON object"):
        load_cases(tmp_path)


@pytest.mark.parametrize(("name", "folder"), [("hands.zip", ""), ("hands.zip", "hands/"), ("download", "")])
def test_a_zip_file_is_read_without_unpacking(tmp_path, name, folder):
    [case] = load_cases(zipped(tmp_path / name, folder))
    assert (case.photo.name, open_photo(case.photo).pixels.shape) == ("1.png", (30, 40, 3))
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_what_is_wrong_with_a_zip_file_is_named(tmp_path):
    path = tmp_path / "hands.zip"
    with pytest.raises(LabelError, match=r"must hold one labels\.jsonl"):
        load_cases(zipped(path, **{"labels.jsonl": None}))
    with pytest.raises(PhotoError, match=r"hands\.zip.1\.png: cannot be opened \(no such file\)"):
        open_photo(load_cases(zipped(path, **{"1.png": None}))[0].photo)
    whole = zipped(path).read_bytes()
    path.write_bytes(whole[:45] + bytes(20) + whole[65:])
    with pytest.raises(PhotoError, match="cannot be opened"):
        open_photo(load_cases(path)[0].photo)
    path.write_bytes(whole[:-30])
    with pytest.raises(LabelError, match="cannot be read as a zip file"):
        load_cases(path)


FULL_LINE = LINE | {
    "set": "ours",
    "optional": ["4D"],
    "expect": 3,
    "places": [[0.1, 0.2], None, [1, 0]],
    "checked": [True, False, False],
    "hands": [["9S", "KH"]],
}


@SEEDED
@given(mangled_data(FULL_LINE).map(lambda data: json.dumps(data).encode()) | mangled_bytes(FULL_LINE))
def test_any_line_gives_a_case_or_a_refusal(tmp_path, content):
    (tmp_path / "labels.jsonl").write_bytes(content)
    with pytest.raises((LabelError, PhotoError)) as refusal:
        [case] = load_cases(tmp_path)
        assert {place.card for place in case.places} <= set(case.cards)
        open_photo(case.photo)  # there is none
    assert str(refusal.value).encode().count(b": ") >= 1
