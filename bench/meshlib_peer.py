#!/usr/bin/env python3
"""Times the offset of a mesh of 327,680 faces on a grid of 512^3, beside MeshLib's offsetMesh, on one core.

Each is a process of its own that reads the same binary STL and makes the offset mesh in memory. The figure is
CPU time. Ours is for the whole process, which also finds the box. MeshLib's starts after its import.
"""

from __future__ import annotations

import multiprocessing
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from common import argument_parser, print_table, run_json

OFFSET = 0.05


def bumpy_ball(rounds: int) -> Any:
    """The corners of the triangles of an icosahedron that was divided that often."""
    golden = (1 + 5**0.5) / 2
    points = np.array([np.roll([0, a, b * golden], k) for a in (-1, 1) for b in (-1, 1) for k in range(3)])
    near = np.linalg.norm(points[:, None] - points, axis=2) < 2.1
    faces = np.array([f for f in np.ndindex(12, 12, 12) if f[0] < f[1] < f[2] and near[np.ix_(f, f)].all()])
    corners = points[faces] / np.hypot(1, golden)
    inwards = np.linalg.det(corners) < 0
    corners[inwards] = corners[inwards, ::-1]
    for _ in range(rounds):
        middles = corners + np.roll(corners, -1, axis=1)
        both = np.concatenate([corners, middles / np.linalg.norm(middles, axis=2, keepdims=True)], axis=1)
        corners = both[:, [0, 3, 5, 3, 1, 4, 5, 4, 2, 3, 4, 5]].reshape(-1, 3, 3)
    x, y, z = np.moveaxis(corners, 2, 0)
    return corners * (1 + 0.15 * np.sin(5 * x) * np.sin(4 * y + 1) * np.sin(6 * z + 2))[..., None]


def save_stl(path: Path, corners: Any) -> None:
    records = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = corners
    path.write_bytes(bytes(80) + len(corners).to_bytes(4, "little") + records.tobytes())


def run_meshlib(path: str, cell: float) -> tuple[float, int, float]:
    from meshlib import mrmeshpy

    start = time.process_time()
    parameters = mrmeshpy.OffsetParameters()
    parameters.voxelSize = cell
    result = mrmeshpy.offsetMesh(mrmeshpy.loadMesh(path), OFFSET, parameters)
    return time.process_time() - start, result.topology.numValidFaces(), result.volume()


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--level", type=int, default=9, help="the grid has 2^LEVEL cells a side (default: 9)")
    parser.add_argument(
        "--device", default="cpu", help="with cuda, only ours is run, and its own time is given"
    )
    arguments = parser.parse_args()
    corners = bumpy_ball(7)
    cell = (np.ptp(corners.reshape(-1, 3), axis=0).max() + 2 * OFFSET) / 2**arguments.level
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ball.stl")
        save_stl(path, corners)
        command = [arguments.zerosieve, "mesh", f'offset(mesh("{path}"), {OFFSET})', "--cell", str(cell)]
        if arguments.device != "cpu":
            times = [run_json([*command, "--device", arguments.device])["ms"] for _ in range(3)]
            print(f"{min(times):.1f} ms from level 0 to the mesh in the device's memory")
            return
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        start = children_seconds()
        report = run_json([*command, "--device", "cpu", "--threads", "1"])
        ours = children_seconds() - start, report["triangles"], report["volume"]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            theirs = pool.submit(run_meshlib, str(path), float(cell)).result()
    rows = [["", "CPU seconds", "Times ours", "Triangles", "Volume"]]
    for name, (seconds, triangles, volume) in ("zerosieve", ours), ("MeshLib", theirs):
        rows.append([name, f"{seconds:.2f}", f"{seconds / ours[0]:.1f}", f"{triangles:,}", f"{volume:.5f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
