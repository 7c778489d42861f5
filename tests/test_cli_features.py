"""mesh with --sharp and --simplify."""

from program import ProgramTest, main

CUBE = ("rotate(box(1, 1, 1), 1, 1, 2, 3)", "--box", "-1:1", "--level", "5")


class FeaturesTest(ProgramTest):
    def test_a_cube_comes_back_as_twelve_triangles(self) -> None:
        self.assertLess(self.report("mesh", *CUBE)["volume"], 0.999)
        report = self.report("mesh", *CUBE, "--sharp", "--simplify", "1/1000", "-o", "cube.stl")
        self.assertEqual((report["vertices"], report["triangles"]), (8, 12))
        self.assertAlmostEqual(report["volume"], 1, delta=5e-4)
        self.assertEqual((self.folder / "cube.stl").stat().st_size, 84 + 12 * 50)

    def test_refusals(self) -> None:
        self.refuse("give each its own file", "mesh", *CUBE, "--unresolved", "cube.vtk", "-o", "cube.vtk")
        self.refuse("both sharp and plain", "mesh", *CUBE, "--sharp", "--plain", "-o", "cube.stl")
        for distance in ("0", "-1", "fine"):
            self.refuse("--simplify", "mesh", *CUBE, "--simplify", distance, "-o", "cube.stl")
        self.assertEqual(self.listing(), [])


if __name__ == "__main__":
    main()
