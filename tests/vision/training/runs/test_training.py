"""Tiny real training runs."""

import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from marriage.cli import app
from vision import CardReader, Photo
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.protocols import run_now
from vision.shipped import shipped_models

pytestmark = pytest.mark.training


def train(folder, *options):
    sizes = ["--scenes", "4", "--finder-steps", "2", "--reader-steps", "2", "--threads", "1"]
    return CliRunner().invoke(app, ["train", str(folder / "run"), "--assets", str(folder), *sizes, *options])


def test_a_run_from_the_shipped_weights_exports_models_that_read(tmp_path):
    from tests.hand_photos import hand_pixels

    done = train(tmp_path, "--start-from", str(shipped_models()))
    assert done.exit_code == 0, done.output
    reading = CardReader(tmp_path / "run").read(Photo(hand_pixels(["4H", "KS"])))
    assert sorted(card.card for card in reading.cards) == ["4H", "KS"]
    with np.load(tmp_path / "run/reader.npz") as after, np.load(shipped_models() / "reader.npz") as before:
        assert not np.array_equal(after["model.0.conv.weight"], before["model.0.conv.weight"])

    changed = train(tmp_path, "--seed", "2")
    assert changed.exit_code == 2
    assert "other settings" in changed.output


def test_a_run_from_models_that_had_no_joker_model_starts_it_from_their_reader(tmp_path):
    ignored = shutil.ignore_patterns("jokers.*")
    earlier = shutil.copytree(shipped_models(), tmp_path / "earlier", ignore=ignored)
    done = train(tmp_path, "--start-from", str(earlier), "--only", "jokers")
    assert done.exit_code == 0, done.output
    with np.load(tmp_path / "run/jokers.npz") as jokers, np.load(earlier / "reader.npz") as reader:
        assert np.allclose(jokers["model.1.conv.weight"], reader["model.1.conv.weight"], atol=0.01)


def test_the_share_that_is_kept_is_of_the_earlier_weights(tmp_path):
    def moved(name, *options):
        (tmp_path / name).mkdir()
        done = train(tmp_path / name, "--start-from", str(shipped_models()), "--only", "reader", *options)
        assert done.exit_code == 0, done.output
        with np.load(tmp_path / name / "run/reader.npz") as after, np.load(shipped_models() / "reader.npz") as before:
            return after["model.0.conv.weight"] - before["model.0.conv.weight"]

    assert moved("blended", "--keep", "0.75") == pytest.approx(moved("whole") / 4, abs=1e-6)
    refused = train(tmp_path, "--keep", "0.5")
    assert (refused.exit_code, "--start-from" in refused.output) == (2, True)


def test_weights_from_before_an_output_was_added_still_load(tmp_path):
    import torch

    from vision.training.runs import yolo

    earlier, network = yolo.classifier(30), yolo.classifier(37)
    yolo.save_weights(earlier, tmp_path / "reader.npz")
    yolo.load_weights(network, tmp_path / "reader.npz")
    images = torch.rand(2, 3, 64, 64)
    assert torch.allclose(network.eval()(images)[1][:, :30], earlier.eval()(images)[1], atol=1e-6)


@pytest.mark.parametrize("role", ["finder", "reader", "jokers"])
def test_the_shipped_models_are_their_weights_exported(tmp_path, role):
    from vision.training.runs import yolo
    from vision.training.runs.finder_task import FinderTask
    from vision.training.runs.joker_task import JokerTask
    from vision.training.runs.reader_task import ReaderTask

    task = FinderTask() if role == "finder" else {"reader": ReaderTask, "jokers": JokerTask}[role]({})
    yolo.load_weights(task.network, shipped_models() / f"{role}.npz")
    task.export(tmp_path)
    inputs = {"images": np.random.default_rng(0).random((1, 3, 64, 64), np.float32)}
    ours, shipped = (run_now(OnnxRuntime(folder, (role,)).run(role, inputs)) for folder in (tmp_path, shipped_models()))
    assert list(ours) == list(shipped) == (["output", "corners"] if role == "finder" else ["output"])
    assert all(np.allclose(ours[name], shipped[name], atol=0.02) for name in ours)


def test_an_unknown_device_is_refused(tmp_path):
    done = train(tmp_path, "--device", "abacus")
    assert done.exit_code == 2
    assert "abacus" in done.output


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    import torch

    from vision.training.runs.loop import Schedule, fit
    from vision.training.runs.reader_task import ReaderTask
    from vision.training.runs.tiles import drawn_tiles
    from vision.training.scenes.assets import Assets

    tiles = drawn_tiles(tmp_path / "tiles", 3, "test", Assets(), 1)

    def run(name, stop_at=None):
        class Stopping(Schedule):
            def rate(self, step):
                if step == stop_at:
                    raise KeyboardInterrupt
                return super().rate(step)

        (tmp_path / name).mkdir(exist_ok=True)
        torch.manual_seed(0)
        task = ReaderTask({})
        fit(task, tiles, tiles, Stopping(4, 0, checkpoint_every=2), tmp_path / name, "cpu")
        return task.network.state_dict()

    with pytest.raises(KeyboardInterrupt):
        run("broken", stop_at=3)
    # Stopping at step 0 would end a run that began again instead of resuming.
    resumed, unbroken = run("broken", stop_at=0), run("unbroken")
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)
