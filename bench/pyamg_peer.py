"""Times `zerosieve solve` beside PyAMG on one system: -div(grad u) = 6 in the unit ball, with u = 0 on it.

The script builds the solver's own matrix for PyAMG, and checks that both give the same solution. Each of
PyAMG's solvers is stopped at the first iteration whose residual passes zerosieve's test. Its time is its
set-up and those iterations, without building the matrix; zerosieve's includes that. Runs are interleaved.
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyamg
import scipy.sparse
from common import argument_parser, print_table, run_json
from numpy.typing import NDArray

Vector = NDArray[np.float64]
REACH = 1.05
TOLERANCE = 1e-8
PEERS: dict[str, Callable[[Any], Any]] = {
    "Ruge-Stuben": pyamg.ruge_stuben_solver,
    "smoothed aggregation": pyamg.smoothed_aggregation_solver,
}


def ball_system(level: int) -> tuple[Any, Vector, Vector]:
    """The matrix, the right side and the exact solution. A link that meets the sphere ends there."""
    step = 2 * REACH / 2**level
    centres = -REACH + (np.arange(2**level) + 0.5) * step
    grid = np.stack(np.meshgrid(centres, centres, centres, indexing="ij"))
    inside = (grid**2).sum(axis=0) < 1
    points = grid[:, inside]
    count = points.shape[1]
    cells = np.arange(count)
    numbers = np.full(inside.shape, -1)
    numbers[inside] = cells
    exact = 1 - (points**2).sum(axis=0)
    diagonal = np.zeros(count)
    rows, columns = [], []
    for axis in range(3):
        for direction in (-1, 1):
            beside = np.roll(np.pad(numbers, 1, constant_values=-1), -direction, axis)[1:-1, 1:-1, 1:-1][
                inside
            ]
            to_sphere = np.sqrt(exact + points[axis] ** 2) - direction * points[axis]
            diagonal += 1 / (step * np.where(beside < 0, to_sphere, step))
            rows.append(cells[beside >= 0])
            columns.append(beside[beside >= 0])
    pairs = (np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32))
    links = scipy.sparse.csr_matrix((np.full(len(pairs[0]), step**-2), pairs), shape=(count, count))
    return (scipy.sparse.diags(diagonal) - links).tocsr(), np.full(count, 6.0), exact


def relative_residual(matrix: Any, b: Vector, u: Vector) -> float:
    diagonal = matrix.diagonal()
    return float(np.linalg.norm((b - matrix @ u) / diagonal) / np.linalg.norm(b / diagonal))


def iterations_needed(setup: Callable[[Any], Any], matrix: Any, b: Vector) -> int:
    residuals: list[float] = []
    setup(matrix).solve(
        b,
        tol=TOLERANCE / 100,
        accel="cg",
        callback=lambda u: residuals.append(relative_residual(matrix, b, u)),
    )
    return 1 + next(i for i, residual in enumerate(residuals) if residual <= TOLERANCE)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--level", type=int, default=7)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    matrix, b, exact = ball_system(options.level)
    iterations = {name: iterations_needed(setup, matrix, b) for name, setup in PEERS.items()}
    command = [options.zerosieve, "solve", "x^2+y^2+z^2-1", "--box", f"{-REACH}:{REACH}", "--device", "cpu"]
    command += ["--level", str(options.level), "--source", "6", "--exact", "1-x^2-y^2-z^2"]

    times: dict[str, list[float]] = {}
    results: dict[str, tuple[int, float, float]] = {}
    for _ in range(options.repeat):
        for threads in ("0", "1"):
            report = run_json([*command, "--threads", threads])
            if report["unknowns"] != len(b):
                raise SystemExit(f"the systems differ: {report['unknowns']} and {len(b)} unknowns")
            name = f"zerosieve ({report['device_name']})"
            times.setdefault(name, []).append(report["ms"] + report["setup_ms"])
            results[name] = (report["cycles"], report["residual"], report["max_error"])
        for peer, setup in PEERS.items():
            start = time.perf_counter()
            u = setup(matrix).solve(b, tol=1e-30, maxiter=iterations[peer], accel="cg")
            name = f"PyAMG {pyamg.__version__}, {peer} and CG"
            times.setdefault(name, []).append(1000 * (time.perf_counter() - start))
            results[name] = (iterations[peer], relative_residual(matrix, b, u), float(abs(u - exact).max()))
            if abs(results[name][2] / report["max_error"] - 1) > 1e-3:
                raise SystemExit(
                    f"the solutions differ: errors of {results[name][2]} and {report['max_error']}"
                )

    ours = statistics.median(next(iter(times.values())))
    rows = [[f"{len(b):,} unknowns", "Cycles", "Residual", "Max error", "ms", "Ratio"]]
    for name, (cycles, residual, error) in results.items():
        ms = statistics.median(times[name])
        rows.append([name, str(cycles), f"{residual:.1e}", f"{error:.4e}", f"{ms:.0f}", f"{ms / ours:.1f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
