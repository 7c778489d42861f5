"""zerosieve measure."""

import math
import re

from program import CIRCLE, DEVICE, SPHERE, ProgramTest, main

BALL = 4 * math.pi / 3


class Measure(ProgramTest):
    def check_holds(self, bracket: dict[str, float], value: float, width: float = math.inf) -> None:
        self.assertLessEqual(bracket["lo"], value)
        self.assertGreaterEqual(bracket["hi"], value)
        self.assertLessEqual(bracket["hi"] - bracket["lo"], width)

    def test_sphere_in_the_box_that_is_found(self) -> None:
        report = self.report("measure", "x^2+y^2+z^2-1", "--level", "9")
        self.check_holds(report["volume"], BALL, 1e-4 * BALL)
        self.assertEqual((report["level"], report["device"]), (9, DEVICE))

    def test_centre(self) -> None:
        centre = self.report("measure", "(x-2)^2+(y+1)^2 < 1")["centre"]
        self.assertEqual(len(centre["lo"]), 2)
        for lo, hi, value in zip(centre["lo"], centre["hi"], (2, -1)):
            self.check_holds({"lo": lo, "hi": hi}, value, 1e-4)

    def test_empty(self) -> None:
        report = self.report("measure", "x^2+1", "--box", "-1:1")
        self.assertEqual((report["volume"], report["centre"]), ({"lo": 0, "hi": 0}, None))

    def test_text_names_the_measure(self) -> None:
        for name, words in (("length", ("x", "--box", "-1:1")), ("area", CIRCLE), ("volume", SPHERE)):
            self.assertRegex(self.succeed("measure", *words).stdout, rf"(?m)^{name} +\[[\d.]+, [\d.]+\]$")

    def test_tolerance(self) -> None:
        report = self.report("measure", *CIRCLE, "--tolerance", "1e-8")
        self.check_holds(report["volume"], math.pi, 1e-8)
        self.assertEqual(len(report["levels"]), report["level"] + 1)

    def test_tolerance_out_of_reach(self) -> None:
        done = self.run_program("measure", *SPHERE, "--tolerance", "1e-14", "--json", "--device", DEVICE)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("cannot be narrowed to 1e-14", done.stderr)
        lo, hi = re.search(r"best bracket on the volume is \[(.+), (.+)\]", done.stderr).groups()
        self.check_holds({"lo": float(lo), "hi": float(hi)}, BALL, 1e-4)

    def test_rounding_is_never_ignored(self) -> None:
        self.assertEqual(self.report("measure", *CIRCLE, "--rounding", "ignore")["rounding"], "native")

    def test_refusals(self) -> None:
        self.refuse("positive", "measure", *CIRCLE, "--tolerance", "0")
        self.refuse("-o|--output", "measure", *CIRCLE, "-o", "a.vtk")
        self.refuse("box", "measure", "x+y")


if __name__ == "__main__":
    main()
