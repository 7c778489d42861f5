"""Runs clang-tidy for scripts/lint: once for each file, in a process of its own.

Left to itself, clang-tidy checks a file once for each way the build compiles it. And given several files,
it carries state from one to the next and reports sound uses of va_list as uninitialised.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DATABASE = "compile_commands.json"


def kernel_commands(build: Path) -> dict[Path, dict[str, str]]:
    """The Vulkan back end's kernels, which only clang compiles. cmake/vulkan.cmake lists their flags."""
    listing = build / "spirv/commands.txt"
    commands: dict[Path, dict[str, str]] = {}
    for line in listing.read_text().splitlines() if listing.exists() else []:
        file, *flags = filter(None, line.split(";"))
        command = {
            "directory": str(build.resolve()),
            "file": file,
            "command": shlex.join(["clang", *flags, "-c", file]),
        }
        commands.setdefault(Path(file).resolve(), command)
    return commands


def first_commands(build: Path) -> dict[Path, dict[str, str]]:
    commands = kernel_commands(build)
    for command in json.loads((build / DATABASE).read_text()):
        # The -f options steer code generation, and clang refuses those that only gcc has.
        command["command"] = re.sub(r" -f[a-z]\S*", "", command["command"])
        commands.setdefault(Path(command["file"]).resolve(), command)
    return commands


def passes(file: Path, database_folder: str) -> bool:
    command = ["clang-tidy", "--quiet", "-p", database_folder, str(file)]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(done.stdout, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()

    commands = first_commands(options.build)
    files = [file for file in options.files if file.resolve() in commands]
    if others := [str(file) for file in options.files if file not in files]:
        print("Not compiled in this configuration, so not checked:", *others, flush=True)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        Path(folder, DATABASE).write_text(json.dumps(list(commands.values())))
        results = list(pool.map(lambda file: passes(file, folder), files))
    print(f"clang-tidy passed {sum(results)} of {len(results)} files")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
