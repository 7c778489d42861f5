#!/usr/bin/env python3
"""Times meshes of a sum of Gaussians and of three networks, beside NumPy with scikit-image, on one thread.

Each job goes from arrays to a mesh, on a grid of 2^level cells a side. Ours is timed in full, and also plain,
which has no root finding, normals or proof. NumPy works in f32.
It adds each Gaussian only within four standard deviations, and takes a network a slice at a time.
The times are the least CPU seconds of the runs. It needs the Python package and scikit-image.
"""

from __future__ import annotations

import argparse
import os
import time
from functools import partial
from typing import Any, Callable

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import numpy as np
import zerosieve as zs
from common import print_table
from skimage.measure import marching_cubes

Layers = list[tuple[Any, Any]]
SIDE, LEVEL_SET = 30.0, 0.5  # half the side of the molecule's box, and its surface
ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "tanh": np.tanh,
    "ReLU": lambda h: np.maximum(h, 0),
    "SiLU": lambda h: h / (1 + np.exp(-h)),
}


def molecule(count: int = 3000) -> tuple[Any, Any]:
    """The centres and the widths of a random chain with steps of 1.5, which is coiled within a ball."""
    random = np.random.default_rng(1)
    centres = np.zeros((count, 3))
    for i in range(1, count):
        while True:
            step = random.normal(size=3)
            centres[i] = centres[i - 1] + 1.5 * step / np.linalg.norm(step)
            if np.linalg.norm(centres[i]) < 25:
                break
    return centres, random.uniform(1.2, 1.7, count)


def trained(name: str) -> Layers:
    """Three layers of 64, fitted by Adam to the signed distance of a torus that is joined to a ball."""
    random, activation = np.random.default_rng(1), ACTIVATIONS[name]
    sizes = [3, 64, 64, 64, 1]
    layers = [(random.normal(0, n**-0.5, (m, n)), random.normal(0, 0.1, m)) for n, m in zip(sizes, sizes[1:])]
    moments = {id(one): np.zeros((2, *one.shape)) for layer in layers for one in layer}
    for step in range(1, 2001):
        values = [p := random.uniform(-1, 1, (3, 256))]
        torus = np.hypot(np.hypot(p[0], p[1]) - 0.6, p[2]) - 0.22
        target = np.minimum(torus, np.linalg.norm(p - [[0.4], [0], [0.3]], axis=0) - 0.4)
        slopes = [np.zeros_like(p)]
        for weights, biases in layers[:-1]:
            sums = weights @ values[-1] + biases[:, None]
            values.append(activation(sums))
            slopes.append((activation(sums + 1e-7) - values[-1]) / 1e-7)
        error = (layers[-1][0] @ values[-1] + layers[-1][1] - target) / 256
        for (weights, biases), below, slope in zip(layers[::-1], values[::-1], slopes[::-1]):
            gradients = error @ below.T, error.sum(axis=1)
            error = weights.T @ error * slope
            for numbers, gradient in zip((weights, biases), gradients):
                mean, square = moments[id(numbers)]
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                numbers -= 0.005 * (1 - step / 2000) * mean / (np.sqrt(square) + 1e-8)
    return [(weights.astype(np.float32), biases.astype(np.float32)) for weights, biases in layers]


def numpy_gaussians(centres: Any, widths: Any, level: int) -> int:
    axis = np.linspace(-SIDE, SIDE, 2**level + 1, dtype=np.float32)
    grid = np.zeros((len(axis),) * 3, np.float32)
    reach = 4 * widths[:, None] / np.sqrt(2)
    starts, ends = np.searchsorted(axis, centres - reach), np.searchsorted(axis, centres + reach)
    for centre, width, start, end in zip(centres.tolist(), widths.tolist(), starts, ends):
        window = tuple(map(slice, start, end))
        a, b, c = (np.exp(-(((axis[part] - at) / width) ** 2)) for part, at in zip(window, centre))
        grid[window] += (a[:, None] * b)[:, :, None] * c
    return len(marching_cubes(grid, LEVEL_SET)[1])


def numpy_network(layers: Layers, name: str, level: int) -> int:
    axis = np.linspace(-1, 1, 2**level + 1, dtype=np.float32)
    grid = np.empty((len(axis),) * 3, np.float32)
    points = np.stack(np.meshgrid(axis[:1], axis, axis, indexing="ij"), axis=-1).reshape(-1, 3)
    for i, x in enumerate(axis):
        points[:, 0] = x
        grid[i] = network(layers, name, points).reshape(grid[i].shape)
    return len(marching_cubes(grid, 0)[1])


def network(layers: Layers, name: str, h: Any) -> Any:
    for weights, biases in layers[:-1]:
        h = ACTIVATIONS[name](h @ weights.T + biases)
    return (h @ layers[-1][0].T + layers[-1][1])[..., 0]


def written_out(centres: Any, widths: Any) -> Any:
    x, y, z = zs.x, zs.y, zs.z
    terms = zip(centres.tolist(), widths.tolist())
    return sum(np.exp(-((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2) / s**2) for (a, b, c), s in terms)


def ours(make: Callable[[], Any], side: float, level: int, plain: bool) -> int:
    mesh = zs.mesh(make(), box=(-side, side), level=level, plain=plain, threads=1, device="cpu")
    assert len(mesh.vertices) and (plain or mesh.normals is not None)
    return len(mesh.triangles)


def timed(job: Callable[[], int], runs: int) -> tuple[float, int]:
    least, triangles = float("inf"), 0
    for _ in range(runs):
        start = time.process_time()
        triangles = job()
        least = min(least, time.process_time() - start)
    return least, triangles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--level", type=int, default=7)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    atoms, point = molecule(), zs.array([zs.x, zs.y, zs.z])
    jobs: list[tuple[str, Callable[[], Any], float, Callable[[int], int]]] = [
        ("3,000 Gaussians", lambda: LEVEL_SET - zs.blobs(*atoms), SIDE, partial(numpy_gaussians, *atoms)),
        (
            "The same, written out",
            lambda: LEVEL_SET - written_out(*atoms),
            SIDE,
            partial(numpy_gaussians, *atoms),
        ),
    ]
    for name in ACTIVATIONS:
        layers = trained(name)
        jobs.append(
            (f"3x64, {name}", partial(network, layers, name, point), 1, partial(numpy_network, layers, name))
        )
    rows = [["Model", "Triangles", "Peer's", "Peer, s", "Ours, s", "Ratio", "Plain, s", "Ratio"]]
    for title, make, side, peer in jobs:
        theirs, their_triangles = timed(partial(peer, options.level), options.runs)
        times = []
        for plain in (False, True):
            seconds, triangles = timed(partial(ours, make, side, options.level, plain), options.runs)
            times += [f"{seconds:.3f}", f"{theirs / seconds:.1f}"]
        rows.append([title, f"{triangles:,}", f"{their_triangles:,}", f"{theirs:.3f}", *times])
    print_table(rows)


if __name__ == "__main__":
    main()
