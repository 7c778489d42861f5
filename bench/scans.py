#!/usr/bin/env python3
"""Times the mesh of a CT-like array, with normals, beside VTK's Flying Edges, on one thread by CPU time.

Both start from the same C-ordered NumPy array and end with arrays of vertices, normals and triangles. VTK
borrows the array, and ours copies it into a field. The runs take turns, and the least time counts.
It needs the Python package, and VTK.
"""

from __future__ import annotations

import argparse
import time
from typing import Any, Callable

import numpy as np
import zerosieve as zs
from common import print_table
from numpy.typing import NDArray

SPACING = (0.5, 0.5, 0.8)
THRESHOLDS = {"bone": 300, "skin": -400, "dense bone": 900, "noise in soft tissue": 85}


def phantom(side: int) -> NDArray[np.int16]:
    """A head in Hounsfield units: air, soft tissue, a skull, spongy bone and a neck that leaves the grid."""
    random = np.random.default_rng(1)
    axis = np.linspace(-1, 1, side, dtype=np.float32)
    y, z = axis[:, None], axis[None, :]
    scan = np.empty((side, side, side), np.int16)

    def within(distance: Any) -> Any:
        return np.clip(0.5 - distance * side / 5, 0, 1)

    for i, x in enumerate(axis):
        head = np.sqrt((x / 0.8) ** 2 + (y / 0.9) ** 2 + ((z - 0.1) / 0.8) ** 2) - 1
        head += 0.01 * np.sin(9 * x) * np.sin(11 * y) * np.sin(7 * z)
        neck = np.maximum(np.hypot(x, y) - 0.45, z)
        pores = (
            np.sin(70 * x) * np.cos(70 * y)
            + np.sin(70 * y) * np.cos(70 * z)
            + np.sin(70 * z) * np.cos(70 * x)
        )
        spine = within(np.maximum(neck + 0.2, z + 0.5)) * within(pores / 70)
        bone = np.maximum(within(abs(head + 0.1) - 0.035), spine)
        noise = 15 * random.standard_normal((side, side), np.float32)
        scan[i] = -1000 + 1040 * within(np.minimum(head, neck)) + 1300 * bone + noise
    return scan


def flying_edges(scan: NDArray[Any], threshold: float) -> int:
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

    image = vtkImageData()
    image.SetDimensions(*scan.shape[::-1])
    image.SetSpacing(*SPACING[::-1])
    image.GetPointData().SetScalars(numpy_to_vtk(scan.ravel()))  # type: ignore[no-untyped-call]
    contour = vtkFlyingEdges3D()
    contour.SetInputData(image)
    contour.SetValue(0, threshold + 0.001)
    contour.ComputeNormalsOn()
    contour.ComputeScalarsOff()
    contour.Update()
    return int(contour.GetOutput().GetNumberOfCells())


def ours(field: zs.Field, threshold: float) -> int:
    mesh = zs.mesh(field() > threshold, threads=1)
    assert mesh.voxels and mesh.normals is not None and len(mesh.vertices) == len(mesh.normals)
    return len(mesh.triangles)


def least_times(runs: int, *jobs: Callable[[], int]) -> list[tuple[float, int]]:
    best = [(float("inf"), 0)] * len(jobs)
    for _ in range(runs):
        for i, job in enumerate(jobs):
            start = time.process_time()
            triangles = job()
            best[i] = min(best[i], (time.process_time() - start, triangles))
    return best


def compare(scan: NDArray[Any], field: zs.Field, threshold: float, runs: int) -> list[str]:
    (peer, theirs), (whole, triangles), (further, _) = least_times(
        runs,
        lambda: flying_edges(scan, threshold),
        lambda: ours(zs.Field(scan, spacing=SPACING), threshold),
        lambda: ours(field, threshold),
    )
    times = [f"{own:.3f} ({peer / own:.1f}x)" for own in (whole, further)]
    return [f"{triangles:,}", f"{theirs:,}", f"{peer:.3f}", *times]


def main() -> None:
    from vtkmodules.vtkCommonCore import vtkSMPTools

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--side", type=int, default=512, help="samples along each axis (default: 512)")
    parser.add_argument("--runs", type=int, default=3, help="runs of each job (default: 3)")
    parser.add_argument("--types", nargs="+", default=["int16"], help="NumPy types (default: int16)")
    arguments = parser.parse_args()
    vtkSMPTools.SetBackend("Sequential")
    original = phantom(arguments.side)
    rows = [["Threshold", "Triangles", "VTK's", "Flying Edges, s", "With the field, s", "A further one, s"]]
    for kind in arguments.types:
        scan = original.astype(kind, copy=False)
        field = zs.Field(scan, spacing=SPACING)
        for name, threshold in THRESHOLDS.items():
            rows.append([f"{kind}, {name}", *compare(scan, field, threshold, arguments.runs)])
    print_table(rows)


if __name__ == "__main__":
    main()
