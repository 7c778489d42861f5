"""What the tests of the Python package share."""

import numpy as np
import zerosieve as zs

__all__ = ["np", "torus", "zs"]


def torus(x, y, z):
    return np.hypot(np.hypot(x, y) - 1, z) - 0.25
