#!/usr/bin/env python3
"""Times zerosieve's mesh of the quartic on the CPU beside VTK's Flying Edges, on the same cores.

Ours is a new process each run, timed from the model to the indexed mesh in memory, set-up included. It is
also run one level deeper, to show the growth. VTK is given the grid already sampled, a threaded
back end and a warm-up, and makes no normals, gradients or scalars. The runs take turns.
To use fewer cores, start this under taskset.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import statistics
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

from common import QUARTIC, argument_parser, print_table, run_json

CORES = len(os.sched_getaffinity(0))
HALF_SIDE = 5.0


class Run(NamedTuple):
    ms: float
    triangles: int
    peak_resident: int = 0


# ---- The peer. It has a process of its own, because its memory would count in the peak of our runs. ----


def quartic(x: Any, y: Any, z: Any) -> Any:
    wells = sum((t - 2) ** 2 * (t + 2) ** 2 - 10 * t**2 for t in (x, y, z))
    return wells + x**2 * y**2 + x**2 * z**2 + y**2 * z**2 + 6 * x * y * z + 22


@functools.cache
def sampled_grid(level: int) -> Any:
    import numpy
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonDataModel import vtkImageData

    side = 2**level + 1
    axis = numpy.linspace(-HALF_SIDE, HALF_SIDE, side)
    samples = numpy.empty((side, side, side), numpy.float32)
    for k, z in enumerate(axis):
        samples[k] = quartic(axis[None, :], axis[:, None], z)
    grid = vtkImageData()
    grid.SetDimensions(side, side, side)
    grid.SetOrigin([-HALF_SIDE] * 3)
    grid.SetSpacing([2 * HALF_SIDE / 2**level] * 3)
    grid.GetPointData().SetScalars(numpy_to_vtk(samples.ravel()))  # type: ignore[no-untyped-call]
    return grid


def run_peer(level: int) -> Run:
    from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

    contour = vtkFlyingEdges3D()
    contour.SetInputData(sampled_grid(level))
    contour.SetValue(0, 0.0)
    contour.ComputeNormalsOff()
    contour.ComputeGradientsOff()
    contour.ComputeScalarsOff()
    start = time.perf_counter()
    contour.Update()
    return Run(1000 * (time.perf_counter() - start), contour.GetOutput().GetNumberOfPolys())


def prepare_peer(level: int) -> str:
    """Turns VTK's threads on, which its wheels leave off, warms it up, and describes it."""
    from vtkmodules.vtkCommonCore import vtkSMPTools, vtkVersion

    if vtkSMPTools.GetBackend() == "Sequential":
        vtkSMPTools.SetBackend("STDThread")
    vtkSMPTools.Initialize(CORES)
    run_peer(level)
    threads = vtkSMPTools.GetEstimatedNumberOfThreads()
    return f"VTK {vtkVersion.GetVTKVersion()}: {vtkSMPTools.GetBackend()}, {threads} threads"


# ---- Ours, and the table. ----


def mesh_report(program: str, level: int) -> Any:
    options = ["--level", str(level), "--plain", "--device", "cpu", "--threads", str(CORES)]
    return run_json([program, "mesh", *QUARTIC, *options])


def run_ours(program: str, level: int) -> Run:
    report = mesh_report(program, level)
    return Run(report["ms"] + report["setup_ms"], report["triangles"], report["peak_resident"])


def summary(runs: Sequence[Run]) -> Run:
    """The median time, and the highest peak."""
    return Run(
        statistics.median(run.ms for run in runs), runs[0].triangles, max(run.peak_resident for run in runs)
    )


def row(work: str, runs: Sequence[Run]) -> list[str]:
    ms, triangles, peak = summary(runs)
    spread = f"{min(runs).ms:.1f} to {max(runs).ms:.1f}"
    return [work, f"{triangles:,}", f"{ms:.1f}", spread, f"{peak / 1e6:.0f}" if peak else ""]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--level", type=int, choices=range(4, 11), default=9, help="default 9")
    parser.add_argument("--runs", type=int, default=9, help="default 9")
    options = parser.parse_args()
    program, level = options.zerosieve, options.level
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not all(map(importlib.util.find_spec, ("vtkmodules", "numpy"))):
        sys.exit("this needs vtk and numpy: see bench/requirements.txt")

    print(f"zerosieve: {mesh_report(program, level)['device_name']}", flush=True)
    with ProcessPoolExecutor(1) as worker:
        print(worker.submit(prepare_peer, level).result(), flush=True)
        turns = [
            (worker.submit(run_peer, level).result(), run_ours(program, level), run_ours(program, level + 1))
            for _ in range(options.runs)
        ]
    peer, ours, deeper = zip(*turns)
    print_table(
        [
            ["Work", "triangles", f"ms, median of {options.runs}", "range", "peak resident MB"],
            row(f"Flying Edges, {2**level + 1}^3 floats already sampled", peer),
            row(f"zerosieve, level {level}", ours),
            row(f"zerosieve, level {level + 1}", deeper),
        ]
    )
    base, next_level = summary(ours), summary(deeper)
    print(f"\nFlying Edges takes {summary(peer).ms / base.ms:.2f}x our time.")
    print(
        f"From level {level} to {level + 1} our time grows {next_level.ms / base.ms:.2f}x, "
        f"and our memory {next_level.peak_resident / base.peak_resident:.2f}x."
    )


if __name__ == "__main__":
    main()
