"""Boxes and formulas that need more than f32, and the double-word precisions."""

from __future__ import annotations

import math
from fractions import Fraction

from program import CIRCLE, SPHERE, ProgramTest, main

ZOOM = ("x^2+y^2-1", "--box", "0.6-1e-20:0.6+1e-20,0.8-1e-20:0.8+1e-20")


class Precision(ProgramTest):
    def test_far_from_the_origin(self) -> None:
        near = self.report("cells", "hypot(x,y,z)-0.001", "--box", "-0.002:0.002", "--level", "7")
        words = ("hypot(x-1e6,y-1e6,z-1e6)-0.001", "--box", "999999.998:1000000.002", "--level", "7")
        self.assertAlmostEqual(self.report("cells", *words)["cells"] / near["cells"], 1, delta=0.05)

    def test_deep_zoom(self) -> None:
        found = self.report("cells", *ZOOM, "--level", "8")
        self.assertTrue(384 <= found["cells"] <= 600, found["cells"])
        self.assertEqual({level["precision"] for level in found["levels"]}, {"f64x2"})

    def test_cancellation(self) -> None:
        found = self.report("bound", "(1e20+x)-1e20", "--box", "1:2", "--precision", "f64x2")
        self.assertTrue(found["lo"] <= 1 and found["hi"] >= 2 and found["hi"] - found["lo"] <= 1.001, found)
        self.assertEqual(found["precision"], "f64x2")

    def test_deep_zoom_by_cell_size(self) -> None:
        """The box is 200 cells by 100. The line crosses 134 columns and every row."""
        box = "0.6-1e-20:0.6+1e-20,0.8-0.5e-20:0.8+0.5e-20"
        self.succeed("cells", "x^2+y^2-1", "--box", box, "--cell", "1e-22", "-o", "cells.csv")
        rows = [line.split(",") for line in (self.folder / "cells.csv").read_text().split()[1:]]
        self.assertTrue(230 <= len(rows) <= 310, len(rows))
        self.assertIn(max(int(j) for _, j in rows), (99, 100))

    def test_parameters_and_declared_boxes_keep_their_digits(self) -> None:
        (self.folder / "line.zs").write_text("box: 0.1:0.1+1e-24\nparam a = 0.1\nx - a\n")
        self.succeed("cells", "line.zs", "--param", "a=0.1+0.7e-24", "--level", "10", "-o", "cells.csv")
        self.assertEqual((self.folder / "cells.csv").read_text().split(), ["i", "716"])

    def test_constants_are_enclosed_afresh(self) -> None:
        rest = Fraction("3.14159265358979323846264338327950288") - Fraction(math.pi)
        for precision, width in (("f64x2", 1e-30), ("f32x2", 1e-13)):
            found = self.report("bound", f"x - {math.pi.hex()}", "--box", "pi:pi", "--precision", precision)
            self.assertTrue(found["lo"] <= rest <= found["hi"] <= found["lo"] + width, found)

    def test_beyond_the_range_of_floats(self) -> None:
        found = self.report("bound", "x*1e50", "--box", "1e-60:1e60", "--precision", "f32x2")
        self.assertTrue(found["lo"] <= 1e-10 and found["hi"] == "inf", found)

    def test_domains(self) -> None:
        for box, defined in (("0:1", "everywhere"), ("0:1+1e-25", "maybe"), ("1+1e-25:2", "nowhere")):
            found = self.report("bound", "sqrt(1-x^2)", "--box", box, "--precision", "f64x2")
            self.assertEqual(found["defined"], defined)

    def test_other_work_refuses(self) -> None:
        for command, model, work in (
            ("mesh", SPHERE, "meshes"),
            ("measure", SPHERE, "measures"),
            ("contour", CIRCLE, "contours"),
            ("plot", (*CIRCLE, "-o", "a.svg"), "plots"),
            ("render", (*SPHERE, "-o", "a.png"), "rays"),
            ("bound", (*CIRCLE, "--tolerance", "0.1"), "bounds with a tolerance"),
            ("cells", (*CIRCLE, "--forms", "aa"), "aa forms"),
        ):
            for precision in ("f32x2", "f64x2"):
                self.refuse(
                    f"{work} are not supported in {precision}", command, *model, "--precision", precision
                )
            if command not in ("bound", "render"):
                words = [("1:1+1e-20" if ":" in word else word) for word in model]
                self.refuse("f64 cannot tell the ends of the box apart", command, *words)
        self.refuse("roots are not supported in f64x2", "roots", "x-1", "--box", "1:1+1e-20")
        self.refuse("VTK files", "cells", *ZOOM, "-o", "cells.vtk")
        self.assertEqual(self.listing(), [])

    def test_bad_boxes(self) -> None:
        self.refuse("empty along x.*as far as f64 can tell", "cells", *ZOOM, "--precision", "f64")
        self.refuse("empty along x.*as far as f64x2 can tell", "cells", "x", "--box", "0.1:0.1+1e-40")
        self.refuse("reversed along x", "cells", "x", "--box", "0.1+1e-20:0.1")


if __name__ == "__main__":
    main()
