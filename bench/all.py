"""Runs each script of this folder that has what it needs, and says why the others are left out.

`zerosieve bench --peers` runs this and reads its Markdown: a heading for each script and device,
then tables and remarks.
"""

from __future__ import annotations

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from common import argument_parser, helper_program


class Script(NamedTuple):
    name: str
    devices: tuple[str, ...]
    modules: tuple[str, ...] = ()
    helper: str = ""  # a program that is built with the tests
    words: tuple[str, ...] = ()


BOTH = ("cuda", "cpu")
SCRIPTS = (
    Script("cusvna_peer", ("cuda",), words=("--also", "aa:native", "af1:ignore")),
    Script("vusvna_peer", ("vulkan",)),
    Script("flying_edges_peer", ("cpu",), ("numpy", "vtkmodules")),
    Script("pyamg_peer", ("cpu",), ("pyamg",)),
    Script("limits", BOTH, helper="rates"),
    Script("large_models", BOTH),
    Script("large_jobs", BOTH, helper="smoother_speed"),
    Script("python_speed", BOTH, ("zerosieve",), "mesh_speed"),
    Script("write_speed", ("cpu",)),
)


def lacking(script: Script, device: str) -> list[str]:
    missing = [f"the Python module {name}" for name in script.modules if not importlib.util.find_spec(name)]
    if script.helper and not Path(helper_program(script.helper)).exists():
        missing.append(f"the program {script.helper}, which scripts/test builds")
    counter = "ncu" if device == "cuda" else "valgrind"
    return missing + ([counter] if script.name == "limits" and not shutil.which(counter) else [])


def has_gpu(program: str) -> bool:
    words = [program, "bound", "x", "--box", "0:1", "--device", "cuda"]
    return subprocess.run(words, capture_output=True).returncode == 0


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--device", choices=["auto", *BOTH, "vulkan"], default="auto")
    parser.add_argument(
        "--level", type=int, help="in place of each script's own, for a quick trial; at least 4"
    )
    options = parser.parse_args()
    devices = (
        [options.device] if options.device != "auto" else BOTH if has_gpu(options.zerosieve) else ["cpu"]
    )
    failures = 0
    for device, script in (
        (device, script) for device in devices for script in SCRIPTS if device in script.devices
    ):
        print(f"\n## {script.name}, {device}\n", flush=True)
        if missing := lacking(script, device):
            print(f"Left out, for want of {' and '.join(missing)}.")
            continue
        words = [
            sys.executable,
            str(Path(__file__).with_name(f"{script.name}.py")),
            "--zerosieve",
            options.zerosieve,
            *script.words,
        ]
        words += ["--device", device] if script.devices == BOTH else []
        words += [] if options.level is None else ["--level", str(max(options.level, 4))]
        if subprocess.run(words).returncode:
            print("It failed: see the standard error.")
            failures += 1
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
