"""Times meshing the quartic from Python, as a function that is traced, beside the same from C.

It needs the package installed, and the program mesh_speed that scripts/test builds. Rounds are interleaved.
"""

from __future__ import annotations

import statistics
import subprocess
import time
from typing import Any

import zerosieve as zs
from common import QUARTIC, argument_parser, helper_program, print_table

Run = tuple[float, ...]  # as mesh_speed prints it


def quartic(x: Any, y: Any, z: Any) -> Any:
    wells = (x - 2) ** 2 * (x + 2) ** 2 + (y - 2) ** 2 * (y + 2) ** 2 + (z - 2) ** 2 * (z + 2) ** 2
    return wells + x**2 * y**2 + x**2 * z**2 + y**2 * z**2 + 6 * x * y * z - 10 * (x**2 + y**2 + z**2) + 22


def from_python(level: int, device: str, count: int) -> list[Run]:
    kept = zs.Engine(quartic, box=(-5, 5), level=level, device=device)
    triangles = len(kept.mesh().triangles)
    runs: list[Run] = []
    for _ in range(count):
        start = time.perf_counter()
        zs.mesh(quartic, box=(-5, 5), level=level, device=device)
        middle = time.perf_counter()
        kept.mesh()
        runs.append((1000 * (middle - start), 1000 * (time.perf_counter() - middle), triangles))
    return runs


def from_c(level: int, device: str, count: int) -> list[Run]:
    words = [helper_program("mesh_speed"), QUARTIC[0], str(level), device, str(count)]
    return [tuple(map(float, line.split())) for line in subprocess.check_output(words).splitlines()]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--level", type=int, help="default: 11 on a GPU and 9 on a CPU")
    parser.add_argument("--repeat", type=int, default=7, help="runs in each round")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    level = options.level or (11 if options.device == "cuda" else 9)
    runs: tuple[list[Run], list[Run]] = [], []
    for _ in range(options.rounds):
        for timed, measure in zip(runs, (from_c, from_python)):
            timed += measure(level, options.device, options.repeat + 1)[1:]  # the first warms up
    c, python = ([statistics.median(column) for column in zip(*timed)] for timed in runs)
    if c[2] != python[2]:
        raise SystemExit(f"the meshes differ: {c[2]:.0f} and {python[2]:.0f} triangles")
    rows = [[f"{c[2]:,.0f} triangles", "C, ms", "Python, ms", "Ratio"]]
    for name, ours, theirs in zip(("The whole call", "On a kept engine"), c, python):
        rows.append([name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.3f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
