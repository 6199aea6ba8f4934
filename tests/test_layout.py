"""What import-linter's contracts cannot say."""

import subprocess
import sys

import grimp
import pytest


def test_scoring_uses_only_the_standard_library():
    graph = grimp.build_graph("scoring", include_external_packages=True, cache_dir=None)
    assert {module.partition(".")[0] for module in graph.modules} - sys.stdlib_module_names == {"scoring"}


@pytest.mark.parametrize("line", ["from vision import Reading", "import vision.decks", "import marriage.cli"])
def test_value_types_and_the_command_line_load_nothing_heavy(line):
    program = f"{line}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"cv2", "flask", "numpy", "onnxruntime", "PIL", "scipy", "torch"} & set(loaded) == set()
