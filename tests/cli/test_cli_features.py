"""Adaptive meshes and contours: the default, --tolerance, --sharp, --simplify and --unresolved."""

from program import ProgramTest, main

CUBE = ("rotate(box(1, 1, 1), 1, 1, 2, 3)", "--box", "-1:1", "--level", "5")


class FeaturesTest(ProgramTest):
    def test_a_cube_comes_back_as_twelve_triangles(self) -> None:
        self.assertLess(self.report("mesh", *CUBE)["volume"], 0.999)
        report = self.report("mesh", *CUBE, "--sharp", "--simplify", "1/1000", "-o", "cube.stl")
        self.assertEqual((report["vertices"], report["triangles"]), (8, 12))
        self.assertAlmostEqual(report["volume"], 1, delta=5e-4)
        self.assertEqual((self.folder / "cube.stl").stat().st_size, 84 + 12 * 50)

    def test_the_default_is_adaptive(self) -> None:
        done = self.succeed("mesh", "box: -30:30; box(40, 20, 10)")
        lines = "triangles +12, on 8 vertices", "solid +1 part, 0 voids", "volume +8000", "area +2800"
        self.assertRegex(done.stdout, "\n".join((*lines, r"tolerance +0\.01\d*, proven", "topology")))
        self.assertEqual(done.stderr, "")
        frame = "box: -3:3; difference(rectangle(4, 4), rectangle(2, 2))"
        done = self.succeed("contour", frame)
        lines = "loops +2", "vertices +8", "region +1 part, 1 hole", "area +12"
        self.assertRegex(done.stdout, "\n".join((*lines, r"tolerance +0\.001\d*, proven")))
        self.assertEqual(done.stderr, "")
        report = self.report("contour", frame, "--tolerance", "1/8")
        names = "tolerance", "tolerance_proven", "tolerance_loosened", "parts", "voids"
        self.assertEqual([report[name] for name in names], [0.125, True, False, 1, 1])

    def test_the_command_line_wins_over_the_model(self) -> None:
        for command, shape in (("mesh", "box(1, 1, 1)"), ("contour", "rectangle(1, 1)")):
            for declared, words, tolerance in (
                ("tolerance: 1/16", (), 1 / 16),
                ("tolerance: 1/16", ("--tolerance", "1/32"), 1 / 32),
                ("tolerance: 1/16", ("--level", "3"), None),
                ("tolerance: 1/16; level: 3", (), 1 / 16),
                ("tolerance: 1/16; level: 3", ("--level", "3"), None),
                ("level: 3", (), None),
                ("cell: 1/4", ("--tolerance", "1/32"), 1 / 32),
            ):
                report = self.report(command, f"box: -1:1; {declared}; {shape}", *words)
                self.assertEqual(report.get("tolerance"), tolerance, (command, declared, words))

    def test_sharp_plain_and_level_auto(self) -> None:
        self.assertEqual(self.report("mesh", *CUBE, "--sharp")["tolerance"], 2 / 32 / 20)
        self.assertEqual(self.report("mesh", "box(1, 1, 1)", "--plain")["level"], 7)
        self.assertEqual(self.report("mesh", "cell: 0.3; box(1, 1, 1)", "--level", "auto")["triangles"], 12)

    def test_a_default_that_needs_too_much_is_loosened(self) -> None:
        ball = ("mesh", "sphere(1)", "--box", "-2:2", "--memory", "8M")
        self.assertRegex(self.succeed(*ball).stdout, r"tolerance +[\d.]+, proven \(loosened")
        self.refuse("would do", *ball, "--tolerance", "0.001")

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
        self.assertAlmostEqual(self.report("mesh", *specks)["unproven_box"]["hi"][2], 0.5, delta=0.1)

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
