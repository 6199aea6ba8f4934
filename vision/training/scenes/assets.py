"""Fetches the typefaces and pictures that `datasets/assets.toml` lists, and finds them again."""

import json
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from PIL import Image

Split = Literal["training", "validation"]
_TOOLS = ("npm", "apt-get", "dpkg-deb", "rsvg-convert")
_NPM_PACK = ("npm", "pack", "--silent", "--cache=npm-cache", "--no-update-notifier")
_DECK_COLUMNS, _DECK_ROWS = 13, 5
_ICON_SIDE, _ICONS_ACROSS, _HELD_OUT_EVERY = 192, 25, 6


class AssetError(RuntimeError):
    """The assets could not be fetched."""


@dataclass(frozen=True)
class Assets:
    """With none, scenes are drawn from strokes and patterns alone."""

    fonts: tuple[Path, ...] = ()
    courts: tuple[Path, ...] = ()
    backgrounds: tuple[Path, ...] = ()
    display_fonts: tuple[Path, ...] = ()
    clip_art: tuple[Path, ...] = ()

    @classmethod
    def under(cls, folder: Path, split: Split) -> "Assets":
        kinds = f"fonts/{split}", "courts", "backgrounds", f"display_fonts/{split}", f"clip_art/{split}"
        return cls(*(tuple(sorted(folder.glob(f"{kind}/*"))) for kind in kinds))


def fetch_assets(folder: Path) -> None:
    """Fill `folder`, unless an earlier call finished doing so."""
    record = folder / "packages.json"
    if record.exists():
        return
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        raise AssetError(f"fetching the assets needs {', '.join(missing)} (on Debian: apt install npm librsvg2-bin)")
    manifest = tomllib.loads(files("marriage.datasets").joinpath("assets.toml").read_text(encoding="utf-8"))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.absolute()) as scratch:
        _fetch_courts(manifest["courts"], Path(scratch), folder / "courts")
        _fetch_backgrounds(manifest["backgrounds"], Path(scratch), folder / "backgrounds")
        licences = _fetch_clip_art(manifest["clip_art"], Path(scratch), folder / "clip_art")
        for kind in ("fonts", "display_fonts"):
            licences |= _fetch_fonts(manifest[kind], Path(scratch), folder / kind)
        record.write_text(json.dumps(licences, indent=1))


def _run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise AssetError(f"{' '.join(command[:2])} failed: {done.stderr.strip()[-300:]}")
    return done.stdout


def _unpack_debian(package: str, scratch: Path) -> Path:
    _run(scratch, "apt-get", "download", package)
    _run(scratch, "dpkg-deb", "-x", str(next(scratch.glob(f"{package}_*.deb"))), package)
    return scratch / package


def _fetch_fonts(manifest: dict[str, Any], scratch: Path, out: Path) -> dict[str, str]:
    """Return each typeface's package version and licence."""
    licences = {}
    for split in ("training", "validation"):
        (out / split).mkdir(parents=True, exist_ok=True)
        archives = _run(scratch, *_NPM_PACK, *(f"@fontsource/{name}" for name in manifest[split]))
        for name, archive in zip(manifest[split], archives.split(), strict=True):
            with tarfile.open(scratch / archive) as tar:
                wanted = {"package.json"} | {f"{name}-latin-{weight}-normal.woff" for weight in manifest["weights"]}
                found = {Path(m.name).name: tar.extractfile(m) for m in tar if Path(m.name).name in wanted}
                contents = {file: stream.read() for file, stream in found.items() if stream}
            package = json.loads(contents.pop("package.json"))
            licences[name] = f"{package['version']} {package['license']}"
            for file, data in contents.items():
                (out / split / file).write_bytes(data)
    return licences


def _fetch_clip_art(manifest: dict[str, Any], scratch: Path, out: Path) -> dict[str, str]:
    """Return each set's package version and licence."""
    licences = {}
    for name in manifest["sets"]:
        archive = _run(scratch, *_NPM_PACK, f"@iconify-json/{name}").strip()
        with tarfile.open(scratch / archive) as tar:
            streams = (tar.extractfile(f"package/{file}.json") for file in ("package", "icons"))
            package, icons = (json.load(stream) for stream in streams if stream)
        licences[name] = f"{package['version']} {package['license']}"
        wanted = sorted(icon for icon in icons["icons"] if not re.search(manifest["leave_out"], icon))
        bodies = [icons["icons"][icon]["body"] for icon in random.Random(0).sample(wanted, _ICONS_ACROSS**2)]
        for number, picture in enumerate(_rendered(bodies, icons["width"], scratch)):
            folder = out / ("training" if number % _HELD_OUT_EVERY else "validation")
            folder.mkdir(parents=True, exist_ok=True)
            picture.crop(picture.getbbox()).save(folder / f"{name}-{number}.png")
    return licences


def _rendered(bodies: list[str], side: int, scratch: Path) -> list[Image.Image]:
    """Square SVG icons, drawn side by side in one call."""
    cells = [divmod(number, _ICONS_ACROSS) for number in range(len(bodies))]
    placed = "".join(
        f'<svg x="{x * side}" y="{y * side}" width="{side}" height="{side}">{body}</svg>'
        for (y, x), body in zip(cells, bodies, strict=True)
    )
    whole = f'viewBox="0 0 {side * _ICONS_ACROSS} {side * _ICONS_ACROSS}"'
    (scratch / "icons.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {whole}>{placed}</svg>', "utf-8")
    _run(scratch, "rsvg-convert", "-w", str(_ICON_SIDE * _ICONS_ACROSS), "-o", "icons.png", "icons.svg")
    with Image.open(scratch / "icons.png") as page:
        step = _ICON_SIDE
        return [page.crop((x * step, y * step, (x + 1) * step, (y + 1) * step)) for y, x in cells]


def _fetch_courts(manifest: dict[str, Any], scratch: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    package = _unpack_debian(manifest["debian"], scratch)
    width, height = 300, 430
    size = ("-w", str(width * _DECK_COLUMNS), "-h", str(height * _DECK_ROWS))
    for name in manifest["decks"]:
        _run(scratch, "rsvg-convert", *size, "-b", "white", "-o", "deck.png", str(next(package.rglob(f"{name}.svgz"))))
        with Image.open(scratch / "deck.png") as deck:
            for row in range(4):
                for column in (10, 11, 12):
                    left, top = column * width, row * height
                    inside_indices = (left + 60, top + 45, left + width - 60, top + height - 45)
                    deck.crop(inside_indices).convert("RGB").save(out / f"{name}-{row}-{column}.png")


def _fetch_backgrounds(manifest: dict[str, Any], scratch: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for path in _unpack_debian(manifest["debian"], scratch).rglob("nature/*.jpg"):
        with Image.open(path) as picture:
            picture.thumbnail((1000, 1000))
            picture.convert("RGB").save(out / path.name, quality=90)
