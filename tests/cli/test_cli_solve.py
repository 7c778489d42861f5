"""zerosieve solve: its options, reports, files and refusals."""

import math

from formats import read_png, read_vtk
from program import ProgramTest, main

DISC = ("x^2+y^2 < 1", "--box", "-1.1:1.1", "--level", "6")
SQUARE = ("-1", "--box", "0:1,0:1", "--level", "5")


class Solve(ProgramTest):
    def test_the_report(self):
        found = self.report("solve", *DISC, "--source", "4", "--exact", "1-x^2-y^2")
        self.assertLessEqual(found["residual"], 1e-8)
        self.assertEqual(found["residuals"][found["cycles"] - 1 :], [found["residual"]])
        self.assertLess(found["max_error"], 1e-3)
        self.assertAlmostEqual(found["mean"], 0.5, 2)
        self.assertEqual(list(found["boundaries"]), ["surface"])
        self.assertAlmostEqual(found["boundaries"]["surface"]["inflow"], -4 * math.pi, 1)
        self.assertNotIn("max_error", self.report("solve", *DISC, "--source", "4"))
        self.assertIn("an approximation", self.succeed("solve", *DISC, "--source", "4").stdout)

    def test_dirichlet_holds_where_nothing_else_does(self):
        words = ("--dirichlet", "1+2x-y", "--neumann", "xmax:2", "--robin", "y: 3, 3(1+2x-y) - ny")
        found = self.report("solve", "hypot(x,y)-1.2", *SQUARE[1:], *words, "--exact", "1+2x-y")
        self.assertLess(found["max_error"], 1e-6)
        conditions = {place: one["condition"] for place, one in found["boundaries"].items()}
        expected = {"xmin": "dirichlet", "xmax": "neumann", "ymin": "robin", "ymax": "robin"}
        self.assertEqual(conditions, {**expected, "surface": "dirichlet"})

    def test_periodic_and_parameters(self):
        wave = "a sin(2pi x) sin(pi y)"
        words = ("--periodic", "x", "--conductivity", "k", "--source", f"5pi^2 k {wave}", "--exact", wave)
        found = self.report("solve", *SQUARE, *words, "--param", "a=2", "--param", "k=3")
        self.assertLess(found["max_error"], 0.01)
        self.assertAlmostEqual(found["max"], 2, 1)

    def test_the_formulas_can_say_that_it_is_3d(self):
        found = self.report("solve", "-1", "--box", "0:1", "--level", "3", "--dirichlet", "z", "--exact", "z")
        self.assertEqual((found["dimension"], found["unknowns"]), (3, 512))
        self.assertLess(found["max_error"], 1e-7)

    def test_methods_and_norms(self):
        for method, norm in (("v", "l1"), ("fmg", "max"), ("cg", "l2")):
            words = ("--source", "1", "--method", method, "--norm", norm, "--tolerance", "1e-10")
            found = self.report("solve", *SQUARE, *words)
            self.assertEqual((found["method"], found["norm"]), (method, norm))
            self.assertLessEqual(found["residual"], 1e-10)
            self.assertAlmostEqual(found["max"], 0.0736, 3)  # from the series for the square

    def test_heat_balances_far_from_zero(self):
        """Copper against foam, in kelvin."""
        layers = ("--conductivity", "0.03 + 400max(sign(0.5 - x), 0)", "--neumann", "0")
        found = self.report("solve", *SQUARE, *layers, "--dirichlet", "x:294-x")["boundaries"]
        for place, sign in (("xmin", 1), ("xmax", -1)):
            self.assertAlmostEqual(sign * found[place]["inflow"] * (0.5 / 400.03 + 0.5 / 0.03), 1, 3)

    def test_only_the_default_tolerance_yields_to_rounding(self):
        bar = ("-1", "--box", "0:100,0:1", "--level", "7", "--neumann", "0", "--dirichlet", "xmin:0")
        words = (*bar, "--source", "1", "--exact", "100x - x^2/2")
        self.assertLess(self.report("solve", *words)["max_error"], 0.08)  # h²/8, of 5,000
        self.assertIn("rounding of f64 allows", self.succeed("solve", *words).stderr)
        self.refuse("stalls", "solve", *words, "--tolerance", "1e-8")

    def test_fluxes_that_balance_are_taken(self):
        inlet = ("-1", "--neumann", "xmin:max(sign(0.05-abs(y-0.5)),0)", "--neumann", "xmax:-0.1")
        hole = ("1/64-max(abs(x-0.5),abs(y-0.5))", "--neumann", "surface:1", "--neumann", "-1/32")
        thin = ("abs(y-0.5)-0.002", "--source", "500", "--neumann", "surface:-1")
        for words in (inlet, hole, thin):
            for level in ("6", "7", "8"):
                found = self.report("solve", "--neumann", "0", *words, *SQUARE[1:3], "--level", level)
                self.assertEqual(found["floating_parts"], 1)
        leak = ("--neumann", "0", *inlet, "--neumann", "xmax:-0.12")
        self.refuse("incompatible", "solve", *leak, *SQUARE[1:3], "--level", "8")

    def test_vtk(self):
        for encoding in ((), ("--ascii",)):
            found = self.report("solve", *DISC, "--dirichlet", "x+2y", "-o", "disc.vtk", *encoding)
            vtk = read_vtk(self.folder / "disc.vtk")
            self.assertEqual(len(vtk.cells), found["unknowns"])
            for corners, value in zip(vtk.shapes(), vtk.cell_data["u"]):
                self.assertAlmostEqual(sum(x + 2 * y for x, y, _ in corners) / 4, value, 6)

    def test_a_slice(self):
        ball = ("sphere(1)", "--level", "5", "--dirichlet", "z", "--size", "400x320", "--isolines", "0")
        colours = {}
        for plane in ("z=0.5", "x"):
            self.succeed("solve", *ball, "--slice", plane, "-o", "slice.png")
            rows = read_png(self.folder / "slice.png").rows
            self.assertEqual((len(rows[0]), len(rows)), (400, 320))
            colours[plane] = {rows[y][190] for y in range(110, 190)}
        self.assertGreater(len(colours["x"]), 40)
        self.assertLess(len(colours["z=0.5"]), 3)

    def test_refusals_leave_no_file(self):
        for pattern, *words in (
            ("incompatible", "--source", "1", "--neumann", "0"),
            ("did not converge.*limit of 1 cycle", "--source", "1", "--max-cycles", "1"),
            ("did not converge.*stalls", "--source", "1", "--tolerance", "1e-30"),
            (r"conductivity must be positive.*at \(", "--conductivity", "x"),
            ("source must be finite, but is undefined", "--source", "sqrt(x)"),
            ("--source:1:3: ", "--source", "1+*2"),
            ("must be a value, and not a comparison", "--source", "x<0.5"),
            ("'left' is not a place", "--dirichlet", "left:1"),
            ("xmin has two conditions", "--dirichlet", "xmin:1", "--neumann", "x:0"),
            ("both apply everywhere", "--dirichlet", "1", "--neumann", "0"),
            ("two formulas", "--robin", "max(1,2)"),
            ("zmin has a condition, but the problem is 2D", "--dirichlet", "zmin:1"),
            ("neither the model nor any formula", "--param", "q=1"),
            ("is for a picture", "--streamlines", "9"),
            ("past the limit|needs more than", "--level", "24"),
        ):
            with self.subTest(words=words):
                self.refuse(pattern, "solve", *DISC, *words, "-o", "u.vtk")
        self.refuse("nothing to solve on", "solve", "1", "--box", "0:1,0:1")
        self.refuse(r"\.vtk or \.png", "solve", *DISC, "-o", "u.stl")
        self.assertEqual(self.listing(), [])

    def test_a_condition_with_no_effect_is_told(self):
        done = self.succeed("solve", *DISC, "--source", "1", "--neumann", "xmin:1")
        self.assertIn("the condition on xmin has no effect", done.stderr)


if __name__ == "__main__":
    main()
