"""Times models of thousands of operations: Fidget's prospero.vm and bear.vm, and long unions of spheres."""

from __future__ import annotations

import random
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

from common import MODELS, argument_parser, descent_ms, print_table, run_json


def union_of_spheres(count: int) -> str:
    """A flat chain of min calls. The spheres shrink as they multiply, so that they fill the same volume."""
    numbers = random.Random(count)
    spheres = []
    for _ in range(count):
        squares = "+".join(f"({axis}{numbers.uniform(-0.9, 0.9):+.5f})^2" for axis in "xyz")
        spheres.append(f"sqrt({squares})-{0.45 * count ** (-1 / 3):.5f}")
    return "box: -1:1\n" + "min(" * (count - 1) + spheres[0] + "".join(f",\n{s})" for s in spheres[1:])


def time_fidget(program: str, models: Path, options: list[str], gpu: bool, deepest: int) -> None:
    prospero = [program, "cells", str(models / "prospero.vm"), "--box", "-1:1", *options]
    rows = [["prospero.vm", "Cells", "ms", "Cells, unpruned", "ms, unpruned", "Ratio"]]
    for level in (str(min(wanted, deepest)) for wanted in (10, 12)):
        ours = run_json([*prospero, "--level", level, "--repeat", "21"])
        whole = run_json([*prospero, "--level", level, "--repeat", "3", "--no-prune"])
        figures = [f"{ours['cells']:,}", f"{descent_ms(ours):.3f}", f"{whole['cells']:,}"]
        ratio = descent_ms(whole) / descent_ms(ours)
        rows.append([f"levels 0 to {level}", *figures, f"{descent_ms(whole):.1f}", f"{ratio:.0f}"])
    print_table(rows)

    cold = [run_json([*prospero, "--level", "10"], ZEROSIEVE_CACHE="") for _ in range(3)]
    first = statistics.median(r["setup_ms"] - r["startup_ms"] + descent_ms(r) for r in cold)
    print(f"\nThe first result at level 10, with no kernel cache and less start-up: {first:.1f} ms")

    level, runs = str(min(10 if gpu else 8, deepest)), "21" if gpu else "5"
    bear = [
        program,
        "mesh",
        str(models / "bear.vm"),
        "--box",
        "-1:1",
        "--level",
        level,
        "--repeat",
        runs,
        *options,
    ]
    plain, full = run_json([*bear, "--plain"]), run_json(bear)
    figures = [f"{plain['triangles']:,}", f"{plain['ms']:.1f}", f"{full['ms']:.1f}"]
    print_table([["bear.vm", "Triangles", "Plain, ms", "Full, ms"], [f"level {level}", *figures]])


def time_unions(program: str, options: list[str], level: int) -> None:
    rows = [[f"Spheres, level {level}", "Triangles", "Reading, ms", "Mesh, ms", "Whole process, ms"]]
    for count, plain in product((1000, 10000) if level == 9 else (100,), (["--plain"], [])):
        with tempfile.NamedTemporaryFile("w", suffix=".zs") as file:
            file.write(union_of_spheres(count))
            file.flush()
            runs = []
            for _ in range(5):
                start = time.perf_counter()
                run_json([program, "bound", file.name, "--forms", "interval"])
                read = time.perf_counter()
                mesh = run_json([program, "mesh", file.name, "--level", str(level), *plain, *options])
                runs.append((1e3 * (read - start), mesh["ms"], 1e3 * (time.perf_counter() - read)))
        medians = [f"{statistics.median(column):.1f}" for column in zip(*runs)]
        rows.append([" ".join([f"{count:,}", *plain]), f"{mesh['triangles']:,}", *medians])
    print_table(rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--models", type=Path, default=MODELS, help="the .vm files")
    parser.add_argument("--level", type=int, default=63, help="go no deeper than this")
    arguments = parser.parse_args()
    options = ["--device", arguments.device]
    if (arguments.models / "prospero.vm").exists():
        time_fidget(
            arguments.zerosieve, arguments.models, options, arguments.device == "cuda", arguments.level
        )
    else:
        print(f"{arguments.models} has no prospero.vm, so Fidget's models are left out")
    time_unions(arguments.zerosieve, options, min(9, arguments.level))


if __name__ == "__main__":
    main()
