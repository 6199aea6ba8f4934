"""Labelled hands as training data, and YOLO-format datasets in and out."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from marriage.cli import app
from tests.hand_photos import hand_jpeg, hand_pixels
from vision import open_photo
from vision.labels import Case
from vision.reader.runtime.networks import OnnxRuntime
from vision.shipped import shipped_models
from vision.training.labelled.hand_labels import HandLabeller

HAND = ["6H", "7H", "8H", "9S", "9S", "KD"]


def labelled(listed):
    case = Case("table", Path(), Counter(listed), Counter(), None)
    return HandLabeller(shipped_models()).label(hand_pixels(HAND, size=(1200, 900)), case)


def test_a_correction_renames_only_the_card_that_was_corrected():
    as_read, corrected = labelled(HAND), labelled([*HAND[:5], "QD"])
    assert {each.card for each in as_read} == set(HAND)
    assert [each.card for each in corrected] == [each.card.replace("KD", "QD") for each in as_read]


@pytest.mark.parametrize("listed", [HAND[:4], ["2C", "3C", "4C", "5C", "JC", "QC"], []])
def test_a_list_that_does_not_fit_its_photo_is_not_used(listed):
    assert labelled(listed) == []


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hands")
    (folder / "hand.jpg").write_bytes(hand_jpeg(HAND, size=(1200, 900)))
    (folder / "labels.jsonl").write_text(json.dumps({"photo": "hand.jpg", "cards": HAND}))
    done = CliRunner().invoke(app, ["dataset", str(folder), str(folder / "yolo")])
    assert done.exit_code == 0, done.output
    return folder / "yolo"


def test_an_export_writes_over_nothing(exported):
    done = CliRunner().invoke(app, ["dataset", str(exported.parent), str(exported)])
    assert (done.exit_code, "is not empty" in done.stderr) == (2, True)


@pytest.mark.training
def test_exported_boxes_come_back_as_the_same_upright_indices(exported):
    from vision.training.labelled.yolo_import import load_dataset
    from vision.training.runs.photo_tiles import locate

    ((picture, boxes),) = load_dataset(exported).items()
    found = locate(OnnxRuntime(shipped_models()), open_photo(picture).pixels, boxes)[1]
    clear = [each for each in labelled(HAND) if each.index.legible > 0.9]
    assert {each.card for each in clear} == set(HAND)
    for each in clear:
        gaps = [np.abs(other.index.spine - each.index.spine).max() for other in found if other.card == each.card]
        assert min(gaps) < 0.15 * each.index.length


@pytest.mark.training
def test_training_takes_a_dataset(exported, tmp_path):
    sizes = ["--scenes", "2", "--finder-steps", "1", "--only", "finder", "--threads", "1"]
    done = CliRunner().invoke(app, ["train", str(tmp_path), "--assets", str(tmp_path), "--data", str(exported), *sizes])
    assert done.exit_code == 0, done.output
    assert (tmp_path / "finder.onnx").exists()
    with np.load(next(tmp_path.glob("dataset/*.npz"))) as tile:
        assert len(tile["labels"])


def roboflow(
    folder,
    names="['10c', 'AS', 'queen of hearts', 'Td', 'red_joker']",
    line="1 0.5 0.5 0.1 0.2",
    train="../train/images",
):
    for kind, name, text in (("images", "a.rf.1.jpg", ""), ("labels", "a.rf.1.txt", line)):
        (folder / "train" / kind).mkdir(parents=True)
        (folder / "train" / kind / name).write_text(text)
    download = f"download: open({str(folder / 'ran')!r}, 'w')"
    (folder / "data.yaml").write_text(f"train: {train}\nval: ../valid/images\nnames: {names}\n{download}\n")
    return folder


@pytest.mark.training
def test_a_roboflow_export_is_read_and_its_download_is_not_run(tmp_path):
    from vision.training.labelled.yolo_import import load_dataset

    (boxes,) = load_dataset(roboflow(tmp_path, line="".join(f"{n} 0.5 0.5 0.1 0.2\r\n" for n in range(5)))).values()
    assert [box.card for box in boxes] == ["10C", "AS", "QH", "10D", "MAN"]
    assert np.allclose(boxes[0].corners, [(0.45, 0.4), (0.55, 0.6)])
    assert not (tmp_path / "ran").exists()


@pytest.mark.training
@pytest.mark.parametrize("train", ["Cards-4/train/images", "/content/Cards-4/train/images", r"C:\Cards\train\images"])
def test_an_export_is_read_wherever_it_was_made(tmp_path, train):
    from vision.training.labelled.yolo_import import load_dataset

    assert list(load_dataset(roboflow(tmp_path, train=train))) == [tmp_path / "train" / "images" / "a.rf.1.jpg"]


@pytest.mark.training
def test_classes_that_are_no_cards_are_named_and_left_out(tmp_path):
    from vision.training.labelled.yolo_import import load_dataset

    lines, warnings = "".join(f"{n} 0.5 0.5 0.1 0.2\n" for n in range(3)), []
    (boxes,) = load_dataset(roboflow(tmp_path, "['10 Trefoils', '59', 'A Spades']", lines), warnings.append).values()
    assert [box.card for box in boxes] == ["10C", None, "AS"]
    assert warnings == [f"{tmp_path / 'data.yaml'}: these classes are not cards, and are left out: 59"]


@pytest.mark.training
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"names": "[cat, dog]"}, "data.yaml: none of its names is a card, such as 10c or AS: cat, dog"),
        ({"names": "!!python/tuple [AS, 2S]"}, "data.yaml: not plain YAML"),
        ({"line": "9 0.5 0.5 0.1 0.2"}, "a.rf.1.txt, line 1: class 9 has no name"),
        ({"line": "1 320 200 30 60"}, "a.rf.1.txt, line 1: expected a class"),
        ({"line": ""}, "data.yaml: none of its 1 training pictures"),
    ],
)
def test_a_bad_dataset_is_refused_before_any_work(tmp_path, fault, cause):
    data = roboflow(tmp_path, **fault)
    done = CliRunner().invoke(app, ["train", str(tmp_path / "run"), "--assets", str(tmp_path), "--data", str(data)])
    assert (done.exit_code, cause in done.stderr) == (2, True), done.output
    assert not (tmp_path / "run").exists()
