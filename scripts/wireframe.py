"""Draws the visible triangles of a binary STL file: wireframe.py MESH.stl PICTURE.png"""

from __future__ import annotations

import sys

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIZE = 1680  # The picture is drawn at twice its size.
EYE = np.array([0.652, -0.549, 0.523])


def visible_triangles(screen: NDArray[np.float64]) -> NDArray[np.int64]:
    """For each pixel, the index of the nearest triangle, or -1."""
    depths, nearest = np.full((SIZE, SIZE), -np.inf), np.full((SIZE, SIZE), -1)
    for index, corners in enumerate(screen):
        sides = corners[1:] - corners[0]
        if np.linalg.det(sides[:, :2]) >= 0:
            continue
        (left, top), (right, bottom) = (
            corners[:, :2].min(0).astype(int),
            corners[:, :2].max(0).astype(int) + 1,
        )
        pixels = np.stack(np.meshgrid(np.arange(left, right), np.arange(top, bottom)), -1) + 0.5
        weights = (pixels - corners[0, :2]) @ np.linalg.inv(sides[:, :2])
        depth, window = corners[0, 2] + weights @ sides[:, 2], np.s_[top:bottom, left:right]
        wins = (weights.min(-1) >= 0) & (weights.sum(-1) <= 1) & (depth > depths[window])
        depths[window][wins], nearest[window][wins] = depth[wins], index
    return nearest


def main() -> None:
    facets = np.fromfile(
        sys.argv[1], [("normal", "<3f4"), ("corners", "<(3,3)f4"), ("spare", "<u2")], offset=84
    )
    right = np.cross([0, 0, 1], EYE) / np.hypot(*EYE[:2])
    up = np.cross(EYE, right)
    screen = facets["corners"] @ np.array([right, -up, EYE]).T
    screen -= (screen.min((0, 1)) + screen.max((0, 1))) / 2
    nearest = visible_triangles(screen * 0.48 * SIZE / abs(screen[..., :2]).max() + SIZE / 2)
    shades = 0.55 + 0.45 * np.clip(facets["normal"] @ (0.81 * EYE + 0.49 * up - 0.32 * right), 0, 1)
    colours = np.where(nearest[..., None] < 0, 255, shades[nearest][..., None] * [245, 190, 120])
    colours[(nearest != np.roll(nearest, 1, 0)) | (nearest != np.roll(nearest, 1, 1))] = (60, 40, 20)
    Image.fromarray(colours.astype(np.uint8)).reduce(2).quantize(32).save(sys.argv[2], optimize=True)


if __name__ == "__main__":
    main()
