import importlib.util
import os

import pytest


def pytest_runtest_setup(item):
    """In CI a missing extra is a failure, not a reason to skip."""
    if item.get_closest_marker("training") and not os.environ.get("CI") and not importlib.util.find_spec("torch"):
        pytest.skip("needs the train extra")
