"""What the tests of the Python package share. They skip in a Python without NumPy."""

from program import skip

try:
    import numpy as np
except ImportError:
    skip("this Python has no NumPy; ZS_VTK_PYTHON can name another")

import zerosieve as zs

__all__ = ["np", "torus", "zs"]


def torus(x, y, z):
    return np.hypot(np.hypot(x, y) - 1, z) - 0.25
