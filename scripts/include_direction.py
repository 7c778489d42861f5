"""Checks that includes point one way, for scripts/lint. Paths are relative to the repository's root."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder of the library may include itself and those of earlier layers.
LAYERS = [
    ["svna"],
    ["include"],
    ["base"],
    ["geometry"],
    ["engine"],
    ["queries", "render"],
    ["meshing"],
    ["solver"],
]
PUBLIC = {"svna", "include"}
LIBRARY = {folder for layer in LAYERS for folder in layer}

MAY_INCLUDE = {
    **{folder: set().union(*LAYERS[:rank]) for rank, layer in enumerate(LAYERS) for folder in layer},
    **dict.fromkeys(["cli", "demos", "python"], PUBLIC),
    **dict.fromkeys(["bench", "scripts"], LIBRARY),
    "tests": LIBRARY | {"cli"},
}

# The kernels of features lie below the back ends that run them. They use only each other and these.
BELOW_KERNELS = re.compile(r"svna/|include/|geometry/|engine/(prune/regions|backend/portable)\.h$")

# The program may also include these headers. They may include only what is public, so it still reaches the
# library through the public API alone.
SHARED_WITH_CLI = {Path("base/digits.h"), Path("base/os/path.h"), Path("base/spelling.h")}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def folder_of(path: Path) -> str:
    return Path(os.path.relpath(path)).parts[0]


def is_kernel(path: Path) -> bool:
    return "kernels" in path.parts and not is_backend(path)


def is_backend(path: Path) -> bool:
    return path.parts[:2] == ("engine", "backend")


def mistakes(file: Path) -> Iterator[str]:
    own = folder_of(file)
    if own not in MAY_INCLUDE:
        yield f"{file}: give {own} its place in scripts/include_direction.py"
        return
    folders = PUBLIC if Path(os.path.relpath(file)) in SHARED_WITH_CLI else {own, *MAY_INCLUDE[own]}
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        if not (match := INCLUDE.match(line)):
            continue
        bracket, name = match.groups()
        # The compiler's order. What is in none of these is the system's.
        places = [*([file.parent] if bracket == '"' else []), Path("include"), Path()]
        header = next((place / name for place in places if (place / name).is_file()), None)
        if header and is_kernel(file) and not (is_kernel(header) or BELOW_KERNELS.match(str(header))):
            yield f"{file}:{number}: includes {name}, but a kernel's body may include only portable code"
        if header and is_kernel(header) and is_backend(file):
            continue
        if own == "cli" and header in SHARED_WITH_CLI:
            continue
        if header and folder_of(header) not in folders:
            allowed = ", ".join(sorted(folders))
            yield f"{file}:{number}: includes {name}, but may include only from {allowed}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    found = [mistake for file in parser.parse_args().files for mistake in mistakes(file)]
    for mistake in found:
        print(mistake)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
