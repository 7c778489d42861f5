"""Checks the layout of the source, for scripts/lint. Paths are relative to the repository's root.

No part of the library outside engine/backend/ names a device, no file is long, and no folder is crowded.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

LIBRARY = {"base", "geometry", "engine", "meshing", "queries", "render", "solver"}
MOST_LINES = 600
MOST_FILES = 30

# A direct callback's cuda_source is a public option, which the model only keeps a copy of.
DEVICE = re.compile(
    r"\bZS_DEVICE_(?!AUTO|ERROR)\w+|\bZS_HAVE_(?:CUDA|VULKAN)|\b__CUDA\w*|\b__(?:device|global|shared)__|"
    r"\bzs_(?:cpu|cuda|vulkan|spirv)_\w+|\b(?:[Vv]k[A-Z]|VK_|Spv[A-Z])\w*|\bzs_vk\b|<(?:vulkan|spirv)/"
    r"|\bcuda(?!_source\b)\w+|engine/backend/\w+/"
)


def named_devices(file: Path) -> Iterator[str]:
    if file.parts[0] not in LIBRARY or file.parts[:2] == ("engine", "backend"):
        return
    if file.suffix == ".cu" or {"cpu", "cuda", "vulkan"} & set(file.parts):
        yield f"{file}: code for one device belongs under engine/backend/"
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if match := DEVICE.search(line):
            yield f"{file}:{number}: names a device, with {match[0]}; ask for the back end's capabilities"


def mistakes(files: list[Path]) -> Iterator[str]:
    for file in files:
        yield from named_devices(file)
        if (lines := file.read_bytes().count(b"\n")) > MOST_LINES:
            yield f"{file}: has {lines} lines; split it, to at most {MOST_LINES}"
    for folder, count in Counter(file.parent for file in files).items():
        if count > MOST_FILES and folder != Path("svna"):
            yield f"{folder}: has {count} source files; split it, to at most {MOST_FILES}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    found = list(mistakes(parser.parse_args().files))
    for mistake in found:
        print(mistake)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
