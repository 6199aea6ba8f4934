import importlib.util
import os
import shutil

import pytest


def pytest_runtest_setup(item):
    """In CI a missing extra or browser is a failure, not a reason to skip."""
    if os.environ.get("CI"):
        return
    if item.get_closest_marker("training") and not importlib.util.find_spec("torch"):
        pytest.skip("needs the train extra")
    browsers = os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser"
    if item.get_closest_marker("browser") and not any(map(shutil.which, browsers)):
        pytest.skip("needs chromium on the PATH, or $CHROMIUM")
