"""cells and mesh without --box."""

import json
import math
import re
from typing import Any

from program import ProgramTest, main


class FindBoxTest(ProgramTest):
    def found(self, command: str, model: str, *words: str) -> tuple[Any, str]:
        """The report, and the one line that names the box. Pasting that box gives the same result."""
        done = self.succeed(command, "--json", "--level", "5", model, *words)
        report = json.loads(done.stdout)
        (line,) = (line for line in done.stderr.splitlines() if "using --box" in line)
        box = re.search(r"--box (\S+)", line)[1]
        again = self.report(command, "--level", "5", model, "--box", box, *words)
        for key in ("box", "cells", "digest", "volume"):
            self.assertEqual(report.get(key), again.get(key))
        return report, line

    def test_mesh(self) -> None:
        report, line = self.found("mesh", "hypot(x-10,y,z)-r", "--param", "r=2", "-o", "ball.stl")
        self.assertRegex(line, r"whole solid.* --box 7\.9\d?:12\.\d\d?,")
        self.assertAlmostEqual(report["volume"], 32 * math.pi / 3, delta=0.3)
        self.assertEqual(self.listing(), ["ball.stl"])

    def test_dimension_is_the_models(self) -> None:
        for dimension, model in enumerate(("x^2-1", "x^2+y^2-1", "x^2+y^2+z^2-1"), 1):
            self.assertEqual(self.found("cells", model)[0]["dimension"], dimension)

    def test_far_tiny_and_huge(self) -> None:
        for model, radius in (("hypot(x-1e6,y,z)-1e-3", 1e-3), ("hypot(x,y,z)-1e30", 1e30)):
            self.assertAlmostEqual(self.found("mesh", model)[0]["volume"] / radius**3, 4.17, delta=0.04)

    def test_zeros_of_an_unbounded_solid(self) -> None:
        report, line = self.found("cells", "1-x^2-y^2")
        self.assertIn("every zero", line)
        self.assertEqual(report["digest"], self.found("cells", "x^2+y^2-1")[0]["digest"])
        self.refuse("--box is required", "mesh", "1-x^2-y^2-z^2")

    def test_empty(self) -> None:
        report, line = self.found("mesh", "x^2+y^2+z^2+1")
        self.assertIn("proven empty everywhere", line)
        self.assertEqual(report["triangles"], 0)

    def test_a_declared_box_wins(self) -> None:
        done = self.succeed("cells", "box: 0:2; x^2+y^2-1", "--json")
        self.assertEqual((json.loads(done.stdout)["box"]["lo"], done.stderr), ([0, 0], ""))

    def test_refusals(self) -> None:
        for command in ("cells", "mesh"):
            for model in ("-1", "x", "z", "x^2+z^2-1", "sin(x)*cos(y)+sin(y)*cos(z)+sin(z)*cos(x)"):
                self.refuse(r"(?s)no box was found.*--box is required", command, model, "-o", "out.vtk")
        self.refuse(r"direction \(0, 0, 1\)", "mesh", "x^2+y^2-1")
        self.refuse("--box is required", "bound", "x^2-1")
        self.assertEqual(self.listing(), [])


if __name__ == "__main__":
    main()
