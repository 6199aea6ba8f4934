import importlib.util
import os
import shutil

import pytest


def pytest_xdist_auto_num_workers(config):
    """For single files, starting workers costs more than it saves."""
    return 0 if all(".py" in argument for argument in config.args) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Browser tests go last: once a worker's Playwright has started, its event loop shuts out `asyncio.run`."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
    items.sort(key=lambda item: item.get_closest_marker("browser") is not None)


def pytest_runtest_setup(item):
    """Nothing is skipped that was asked for: PyTorch by `-m training`, and a browser by CI."""
    asked_for_training = item.config.getoption("markexpr") == "training"
    if item.get_closest_marker("training") and not (asked_for_training or importlib.util.find_spec("torch")):
        pytest.skip("needs the train extra")
    browsers = os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser"
    if item.get_closest_marker("browser") and not (os.environ.get("CI") or any(map(shutil.which, browsers))):
        pytest.skip("needs chromium on the PATH, or $CHROMIUM")
