"""Tiny real training runs."""

import numpy as np
import pytest
from typer.testing import CliRunner

from marriage.cli import app
from vision import CardReader, Photo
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


def test_an_unknown_device_is_refused(tmp_path):
    done = train(tmp_path, "--device", "abacus")
    assert done.exit_code == 2
    assert "abacus" in done.output


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    import torch

    from vision.scenes.assets import Assets
    from vision.training.loop import Schedule, fit
    from vision.training.reader_task import ReaderTask
    from vision.training.tiles import Tiles

    tiles = Tiles(tmp_path / "tiles", 3, "test", Assets())
    tiles.draw_missing(1)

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
