"""Peak memory of `marriage read` on the largest picture of each kind. Linux only.

Run with `python -m benchmarks.photo_memory`. It exits with status 1 if a read fails or takes a gigabyte.
"""

import os
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path
from typing import Any

MOST_BYTES = 10**9
_200_MP, _50_MP = (16320, 12240), (8192, 6144)
KINDS: dict[str, tuple[str, tuple[int, int], dict[str, Any]]] = {
    "JPEG": ("JPEG", _200_MP, {}),
    "Progressive JPEG": ("JPEG", _200_MP, {"progressive": True}),
    "PNG": ("PNG", _200_MP, {"compress_level": 1}),
    "HEIC in tiles": ("HEIF", _200_MP, {"tile_size": 1024, "enc_params": {"preset": "ultrafast"}}),
    "WebP": ("WEBP", _50_MP, {"method": 0}),
    "AVIF": ("AVIF", _50_MP, {"speed": 10, "subsampling": "4:4:4"}),
}


def save(kind: str, path: Path) -> None:
    import pillow_heif
    from PIL import Image

    pillow_heif.register_heif_opener()
    file_format, size, options = KINDS[kind]
    Image.new("RGB", size, "darkgreen").save(path, file_format, **options)


def peak_bytes(path: Path) -> int | None:
    command = [sys.executable, "-c", "from marriage.cli import main; main()", "read", str(path)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return None if status else usage.ru_maxrss * 1024


def main() -> int:
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        for kind, (_, (width, height), _) in KINDS.items():
            # In a process of its own, since a child's peak starts from its parent's.
            maker = get_context("spawn").Process(target=save, args=(kind, path := Path(folder, kind)))
            maker.start()
            maker.join()
            peaks.append(peak := peak_bytes(path))
            print(f"{kind:18} {width * height / 10**6:4.0f} MP  {f'{peak // 2**20} MiB' if peak else 'failed'}")
    return int(not all(peak and peak < MOST_BYTES for peak in peaks))


if __name__ == "__main__":
    sys.exit(main())
