"""What each model must answer to a fixed pattern. `shell/reader-worker.js` holds the browser to it."""

import json
import math
from pathlib import Path

_SHAPES = {"finder": (1, 3, 160, 160), "reader": (4, 3, 64, 64), "jokers": (1, 3, 64, 64)}
_SAMPLES = 40


def answers(models: Path) -> bytes:
    import numpy as np
    import onnxruntime

    checks = {}
    for role, shape in _SHAPES.items():
        session = onnxruntime.InferenceSession(models / f"{role}.onnx", providers=["CPUExecutionProvider"])
        pattern = (np.arange(math.prod(shape)) * 7919 % 251 / 251).astype(np.float32).reshape(shape)
        name, outputs = session.get_inputs()[0].name, {}
        for output, values in zip(session.get_outputs(), session.run(None, {name: pattern}), strict=True):
            places = np.unique(np.linspace(0, values.size - 1, _SAMPLES).astype(int)).tolist()
            outputs[output.name] = [(place, round(float(values.flat[place]), 2)) for place in places]
        checks[role] = {"input": name, "shape": shape, "outputs": outputs}
    return json.dumps(checks).encode()
