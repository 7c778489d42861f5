"""Open meshes, open contours and graphs show only what is there, and normals are those of the surface."""

import math

from formats import read_png
from program import ProgramTest, main


class Breaks(ProgramTest):
    def read_obj(self, *words):
        """The vertices and the normals of a uniform mesh."""
        self.succeed("mesh", *words, "--level", "7", "-o", "a.obj")
        lines = [line.split() for line in (self.folder / "a.obj").read_text().splitlines()]
        return ([tuple(map(float, line[1:])) for line in lines if line[:1] == [kind]] for kind in ("v", "vn"))

    def test_open_contours(self):
        for formula, lines in (
            ("y=tan(x)", 3),
            ("y=1/(x-0.3)", 2),
            ("y=floor(x)/2+0.1", 6),
            ("1/(x^2+y^2-2)", 0),
            ("y=sin(x-0.1)/(x-0.1)", 1),
            ("y=tan(x)-1/cos(x)", 2),
        ):
            for grid in ((), ("--level", "10")):
                report = self.report("contour", formula, "--open", "--box", "-3:3", *grid)
                self.assertEqual(report["polylines"], lines, (formula, grid))

    def test_an_open_mesh_has_no_wall_at_a_pole_or_a_jump(self):
        for formula, f in (
            ("z=1/x", lambda x, z: x * z - 1),
            ("z=floor(x)/2+0.1", lambda x, z: (2 * z + 0.3) % 1 - 0.5),
        ):
            vertices, _ = self.read_obj(formula, "--open", "--box", "-3:3.1")
            self.assertLess(max(abs(f(x, z)) for x, _, z in vertices), 1e-3, formula)
            self.assertTrue(min(vertices)[0] < -2.9 and max(vertices)[0] > 3, formula)

    def test_pieces_leave_out_the_same_walls(self):
        words = ("z=tan(x+y)", "--level", "7", "--open", "--box", "-3:3.1")
        whole, pieces = self.report("mesh", *words), self.report("mesh", *words, "--memory", "4M")
        self.assertEqual((whole["vertices"], whole["triangles"]), (pieces["vertices"], pieces["triangles"]))

    def test_a_closed_mesh_keeps_the_faces_at_jumps(self):
        for grid in ((), ("--level", "7")):
            self.assertAlmostEqual(
                self.report("mesh", "z<floor(x)", "--box", "0:3", *grid)["volume"], 9, delta=0.1
            )

    def test_poles_that_coincide_leave_no_ink(self):
        def inked(formula):
            self.succeed("plot", formula, "--box", "-5:5", "--level", "7", "--bare", "-o", "a.png")
            return read_png(self.folder / "a.png").ink()

        for formula, plain in (
            ("tan(x)-1/cos(x)", "tan(x/2-pi/4)"),
            ("sin(3x)/sin(x)", "1+2cos(2x)"),
            ("tan(x)*cos(x)", "sin(x)"),
            ("x*cot(x)", "x/tan(x)"),
            ("tan(x)^2-tan(x)", "(tan(x)-0.5)^2-0.25"),
            ("1/x-1/sin(x)", "(sin(x)-x)/(x*sin(x))"),
        ):
            self.assertLess(len(inked(f"y={formula}") ^ inked(f"y={plain}")), 8, formula)

    def test_a_graph_of_roots_that_cancel(self):
        report = self.report("plot", "sqrt(x+1)-sqrt(x)", "--box", "1e11:4e11", "-o", "a.svg")
        self.assertAlmostEqual(report["range"]["hi"] * 2 * math.sqrt(1e11), 1, delta=0.2)

    def test_normals_at_a_multiple_zero(self):
        for p, n in zip(*self.read_obj("(x^2+y^2+z^2-1)^3")):
            self.assertGreater(sum(a * b for a, b in zip(p, n)), 0.999, p)

    def test_a_graph_of_terms_that_cancel(self):
        report = self.report("plot", "(x^2-1)/(x-1)", "--box", "1-1e-7:1+1e-7", "-o", "a.svg")
        self.assertAlmostEqual(report["range"]["lo"], 2 - 1e-7, delta=1.5e-8)
        self.assertAlmostEqual(report["range"]["hi"], 2 + 1e-7, delta=1.5e-8)

    def test_normals_come_from_the_operand_that_makes_the_surface(self):
        vertices, normals = self.read_obj("max(x^6+y^6+z^6-30^6, z)")
        self.assertEqual(len(vertices), len(normals))
        for p, n in zip(vertices, normals):
            radius = sum(c**6 for c in p) ** (1 / 6)
            if p[2] > -0.01 and radius > 29.99:
                continue  # either is right on the crease
            right = (0, 0, 1) if p[2] > -0.01 else [c**5 for c in p]
            self.assertGreater(sum(a * b for a, b in zip(n, right)) / math.hypot(*right), math.cos(0.02), p)


if __name__ == "__main__":
    main()
