"""mesh with --sharp, --simplify and --unresolved."""

from program import ProgramTest, main

CUBE = ("rotate(box(1, 1, 1), 1, 1, 2, 3)", "--box", "-1:1", "--level", "5")


class FeaturesTest(ProgramTest):
    def test_a_cube_comes_back_as_twelve_triangles(self) -> None:
        self.assertLess(self.report("mesh", *CUBE)["volume"], 0.999)
        report = self.report("mesh", *CUBE, "--sharp", "--simplify", "1/1000", "-o", "cube.stl")
        self.assertEqual((report["vertices"], report["triangles"]), (8, 12))
        self.assertAlmostEqual(report["volume"], 1, delta=5e-4)
        self.assertEqual((self.folder / "cube.stl").stat().st_size, 84 + 12 * 50)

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
        self.assertEqual(self.listing(), [])


if __name__ == "__main__":
    main()
