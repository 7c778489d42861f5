"""mesh with --tolerance, --sharp, --simplify and --unresolved."""

from program import ProgramTest, main

CUBE = ("rotate(box(1, 1, 1), 1, 1, 2, 3)", "--box", "-1:1", "--level", "5")


class FeaturesTest(ProgramTest):
    def test_a_cube_comes_back_as_twelve_triangles(self) -> None:
        self.assertLess(self.report("mesh", *CUBE)["volume"], 0.999)
        report = self.report("mesh", *CUBE, "--sharp", "--simplify", "1/1000", "-o", "cube.stl")
        self.assertEqual((report["vertices"], report["triangles"]), (8, 12))
        self.assertAlmostEqual(report["volume"], 1, delta=5e-4)
        self.assertEqual((self.folder / "cube.stl").stat().st_size, 84 + 12 * 50)

    def test_a_tolerance_gives_the_finished_part(self) -> None:
        case = "difference(box(150, 100, 40), translate(box(149.2, 99.2, 40), 0, 0, 0.4))"
        report = self.report("mesh", case, "--tolerance", "0.05", "-o", "case.stl")
        facts = [report[name] for name in ("triangles", "tolerance_proven", "parts", "voids")]
        self.assertEqual(facts, [28, True, 1, 0])
        self.assertAlmostEqual(report["tolerance"], 0.05, 15)
        self.assertAlmostEqual(report["volume"], 13894.656, delta=0.1)
        self.assertAlmostEqual(report["area"], 69673.28, delta=0.1)
        self.assertEqual((self.folder / "case.stl").stat().st_size, 84 + 28 * 50)
        done = self.succeed("mesh", *CUBE, "--tolerance", "1/100")
        self.assertRegex(done.stdout, r"triangles +12, on 8 vertices\nsolid +1 part, 0 voids\n")
        self.assertRegex(done.stdout, r"tolerance +0.01, proven")
        self.assertEqual(done.stderr, "")

    def test_a_tolerance_that_is_not_proven_says_where(self) -> None:
        specks = ("hypot(x,y,z) < 0.5 and x^2+y^2+z^2 > 0.25", "--box", "-1:1", "--tolerance", "0.2")
        done = self.succeed("mesh", *specks, "--unresolved", "doubts.vtk", "--ascii")
        self.assertRegex(done.stderr, r"not proven in [\d,]+ small cells within -0.5")
        self.assertRegex((self.folder / "doubts.vtk").read_text(), r"CELLS [1-9]")

    def test_unresolved_cells_are_written(self) -> None:
        count = self.report("mesh", *CUBE, "--unresolved", "doubts.vtk", "--ascii")["unresolved_cells"]
        self.assertGreater(count, 0)
        self.assertIn(f"CELLS {count} {9 * count}\n", (self.folder / "doubts.vtk").read_text())

    def test_refusals(self) -> None:
        self.refuse("give each its own file", "mesh", *CUBE, "--unresolved", "cube.vtk", "-o", "cube.vtk")
        self.refuse("both sharp and plain", "mesh", *CUBE, "--sharp", "--plain", "-o", "cube.stl")
        self.refuse("needs the proof", "mesh", *CUBE, "--plain", "--unresolved", "cube.vtk")
        self.refuse("needs the proof", "mesh", *CUBE, "--plain", "--level", "auto")
        self.refuse("auto is for mesh", "cells", *CUBE, "--level", "auto")
        self.refuse("takes a .vtk file", "mesh", *CUBE, "--unresolved", "cube.stl")
        for distance in ("0", "-1", "fine"):
            self.refuse("--simplify", "mesh", *CUBE, "--simplify", distance, "-o", "cube.stl")
            self.refuse("--tolerance", "mesh", *CUBE, "--tolerance", distance, "-o", "cube.stl")
        self.refuse("not both", "mesh", *CUBE, "--tolerance", "0.1", "--plain")
        self.assertEqual(self.listing(), [])


if __name__ == "__main__":
    main()
