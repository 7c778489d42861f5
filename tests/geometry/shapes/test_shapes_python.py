"""Outlines and threads from Python mean what they do in formula text."""

from __future__ import annotations

import pickle
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

import numpy as np
import zerosieve as zs

POINTS = np.random.default_rng(1).uniform(-6, 6, (3, 200))


class Outlines(unittest.TestCase):
    def expect_same(self, model: zs.Model, formula: str) -> None:
        expected = zs.Model(formula)(*POINTS)
        for one in (model, pickle.loads(pickle.dumps(model))):
            np.testing.assert_allclose(one(*POINTS), expected, atol=1e-5)

    def test_text(self) -> None:
        try:
            label = zs.text("M20\nØ", 3, align="left")
        except zs.UnsupportedError:
            self.skipTest("there is no built-in font")
        self.expect_same(label.extrude(2), r'extrude(text("M20\nØ", 3, "left"), 2)')
        self.expect_same(zs.text("a", zs.parameter("s", 4)), 'text("a", 4)')
        self.assertEqual(label.dimension, 2)
        for arguments in (("a", -1), ("a\tb", 1), ("a", 1, "missing.ttf"), ("a", 1, None, "top")):
            self.assertRaises(zs.BadInputError, zs.text, *arguments)

    def test_svg(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a.svg")
            path.write_text('<svg width="8mm" height="8mm" viewBox="0 0 8 8"><path d="M0 0h2v3z"/></svg>')
            self.expect_same(zs.svg(path), "polygon(-4,4, -2,4, -2,1)")

    def test_holes(self) -> None:
        for corner in (1, Fraction(1, 3)):
            holes = [[(corner, 1), (2, 1), (1, 2)], np.array([(3, 1), (3.5, 1), (3, 1.5), (3, 1)])]
            self.expect_same(
                zs.polygon([(0, 0), (6, 0), (0, 6)], holes),
                f"polygon(0,0, 6,0, 0,6, 0,0, {corner},1, 2,1, 1,2, {corner},1, 3,1, 3.5,1, 3,1.5)",
            )

    def test_thread(self) -> None:
        self.expect_same(zs.thread(8, 1.25, 6), "thread(8, 1.25, 6)")
        self.assertRaises(zs.BadInputError, zs.thread, 8, 0, 6)


if __name__ == "__main__":
    unittest.main()
