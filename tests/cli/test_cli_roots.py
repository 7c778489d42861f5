"""zerosieve roots, on problems whose roots are known."""

from __future__ import annotations

import contextlib
import json
import math
import os
import pty
import subprocess
from fractions import Fraction
from typing import Any

from program import PROGRAM, ProgramTest, main

PI = Fraction("3.14159265358979323846264338327950288")


def expanded(roots: list[int]) -> str:
    terms = [1]
    for root in roots:
        terms = [a - root * b for a, b in zip([0, *terms], [*terms, 0])]
    return "+".join(f"({a})*x^{i}" for i, a in enumerate(terms))


class Roots(ProgramTest):
    def find(self, model: str, box: str, *words: str) -> Any:
        done = self.succeed("roots", model, "--box", box, "--json", *words)
        return json.loads(done.stdout, parse_float=Fraction)["roots"]

    def expect(self, model: str, box: str, statuses: str, points: list[Any], width: float = 1e-14) -> None:
        """statuses has the first letter of each. A float stands for a number within 1e-15 of it."""
        with self.subTest(model=model):
            roots = self.find(model, box)
            self.assertEqual("".join(root["status"][0] for root in roots), statuses)
            self.assertEqual(len(roots), len(points))
            for root, point in zip(roots, points):
                coordinates = point if isinstance(point, tuple) else (point,)
                self.assertEqual(len(root["lo"]), len(coordinates))
                for lo, hi, value in zip(root["lo"], root["hi"], coordinates):
                    slack = Fraction(abs(value) * 1e-15 if isinstance(value, float) else 0)
                    self.assertTrue(lo - slack <= value <= hi + slack, (float(lo), float(hi), value))
                    self.assertLessEqual(hi - lo, width * max(1, abs(value)))

    def refuse(self, model: str, box: str, reason: str, *words: str) -> None:
        with self.subTest(model=model):
            done = self.run_program("roots", model, "--box", box, "--json", *words)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(reason, done.stderr)

    def test_the_stated_cases(self) -> None:
        self.expect("tan(x)-x", "1:8", "uu", [4.493409457909064, 7.725251836937707])
        self.expect("1/(x-0.3)-1e30", "0:1", "p", [Fraction("0.3") + Fraction("1e-30")])
        self.expect("sin(x)^2", "-1:7", "ppp", [0, PI, 2 * PI])
        self.expect("x^3-x", "-2:2", "uuu", [-1, 0, 1])
        x, y = 0.7861513777574233, 0.6180339887498949
        self.expect("x^2+y^2=1; y=x^2", "-2:2", "uu", [(-x, y), (x, y)])

    def test_roots_on_the_boundary(self) -> None:
        self.expect("x^3-x", "-1:1", "uuu", [-1, 0, 1])
        self.expect("sin(x)", "0:pi", "uu", [0, PI])
        self.expect("x-0.1", "0.1:1", "u", [Fraction("0.1")])
        self.expect("x-1.000000000000001", "0:1", "", [])
        self.expect("x^2+y^2=1; x*y", "0:1", "uu", [(0, 1), (1, 0)])

    def test_poles_and_jumps_are_not_roots(self) -> None:
        for model in (
            "floor(x)-0.5", "ceil(x)-0.5", "round(x)-0.5", "sign(x-0.3)-0.5", "1/x", "1/(x-0.3)", "x^-3",
            "1/sin(x)", "atan(1/x)", "x/abs(x)-0.5", "abs(x-0.3)/(x-0.3)", "rcbrt(x-0.3)", "atan2(x,-1)",
            "1/x^2-1/x^3+1/x^4", "x^2/x", "exp(-1/x^2)", "sqrt(-1)+x", "1",
        ):  # fmt: skip
            self.expect(model, "-5:5", "", [])
        halves = [Fraction(k, 2) for k in (1, 3, 5)]
        for model in (
            "mod(x,1)-0.5",
            "fmod(x,1)-0.5",
            "fract(x)-0.5",
            "x-floor(x)-0.5",
            "remainder(x-0.5,1)",
        ):
            self.expect(model, "0:3", "uuu", halves)
        self.expect("cot(x)", "-4:4", "uu", [-PI / 2, PI / 2])
        self.expect("1/(x-1)-1/(x-1)^2", "0:3", "u", [2])
        self.expect("sin(x)/x-0.5", "-10:10", "uu", [-1.895494267033981, 1.895494267033981])
        self.expect("(x^2-1)/(x-1)", "-3:3", "u", [-1])
        self.expect("y=floor(x); y=x-0.5", "0:3", "uuu", [(x, math.floor(x)) for x in halves])

    def test_a_stretch_where_terms_cancel_does_not_spoil_the_rest(self) -> None:
        self.expect("1/sin(x)-1/x-(1-2/pi)", "-1:4", "pu", [0, PI / 2], 1e-4)
        self.expect("sqrt(x^2-2x+1)*(x-3)", "-5:5", "eu", [1, 3], 1e-3)

    def test_edges_of_the_domain(self) -> None:
        self.expect("sqrt(x)", "-1:1", "e", [0])
        self.expect("sqrt(1-x^2)", "-2:2", "ee", [-1, 1])
        self.expect("x*log(x)", "-1:2", "u", [1])
        self.expect("fract(x)", "0.5:2.5", "ee", [1, 2])
        self.expect("cbrt(x-0.3)", "0:1", "e", [Fraction("0.3")])

    def test_multiple_and_close_roots(self) -> None:
        self.expect("x^2-0.2x+0.01", "-1:1", "p", [Fraction("0.1")], 1e-7)
        self.expect("x^3", "-1:1", "e", [0])
        self.expect(expanded([1, 1, 2, 2, 2, 3]), "-3:4", "peu", [1, 2, 3], 1e-3)
        self.expect(expanded([1] * 8), "-3:3", "p", [1], 0.1)
        self.expect("1-cos(x)-x^2/2", "-1:1", "p", [0], 2e-3)
        self.expect("(x-1)*(x-1-1e-12)", "0:2", "uu", [1, 1 + Fraction("1e-12")])
        self.expect("x^2-1e-30", "-1:1", "uu", [-Fraction("1e-15"), Fraction("1e-15")], 1e-30)
        self.expect("x^2+1e-30", "-1:1", "", [])

    def test_wilkinson(self) -> None:
        self.expect("*".join(f"(x-{i})" for i in range(1, 21)), "0:21", "u" * 20, list(range(1, 21)))
        self.expect(expanded(list(range(1, 16))), "0:21", "u" * 15, list(range(1, 16)), 1e-3)
        # f64 cannot hold these coefficients, so the roots in the middle blur.
        for box in ("0:21", "-1e6:1e6"):
            roots = self.find(expanded(list(range(1, 21))), box)
            self.assertEqual([root["status"] for root in roots[:8]], ["unique"] * 8)
            for i in range(1, 21):
                self.assertTrue(any(root["lo"][0] <= i <= root["hi"][0] for root in roots))

    def test_many_roots_and_extreme_scales(self) -> None:
        self.expect("sin(1/x)", "0.001:1", "u" * 318, [1 / (k * PI) for k in range(318, 0, -1)])
        self.expect("sin(x)", "0:3140", "u" * 1000, [k * PI for k in range(1000)])
        self.expect("sin(1/x)^2", "1e-4:1000", "p" * 3183, [1 / (k * PI) for k in range(3183, 0, -1)])
        grid = [(i * PI, j * PI) for i in range(-3, 4) for j in range(-3, 4)]
        self.expect("sin(x); sin(y)", "-10:10", "u" * 49, grid)
        self.expect("exp(x)-2", "-1e300:1e300", "u", [math.log(2)])
        self.expect("x*exp(-x^2)", "-100:100", "u", [0])
        self.expect("log(x)+500", "0:1", "u", [math.exp(-500)], 1e-228)

    def test_systems(self) -> None:
        touch = (Fraction("0.6"), Fraction("0.8"))
        self.expect("x^2+y^2=1; (x-1.2)^2+(y-1.6)^2=1", "-3:3", "p", [touch], 1e-7)
        self.expect("x^2+y^2=1; (x-1.2)^2+(y-1.6)^2=1-1e-12", "-3:3", "", [])
        self.expect("x^2+(y-1)^2=1; y=-x^2", "-3:3", "p", [(0, 0)], 1e-7)
        self.expect("y-x=(x+y-1)^3; y=x", "-2:2", "p", [(0.5, 0.5)], 1e-4)
        self.expect("y; x^3", "-1:1", "e", [(0, 0)])
        self.expect("abs(x)+abs(y)=1; y=0", "-2:2", "uu", [(-1, 0), (1, 0)])
        self.expect("x+y=1; x+1.0000000001y=1", "-2:2", "u", [(1, 0)])
        a, b = -1 - math.sqrt(2), 0.41421356237309505
        points = [(a, a, a), (0, 0, 1), (0, 1, 0), (b, b, b), (1, 0, 0)]
        self.expect("x^2+y+z=1; x+y^2+z=1; x+y+z^2=1", "-4:4", "uppup", points, 1e-6)

    def test_solutions_that_are_not_isolated(self) -> None:
        self.refuse("floor(x)", "-5:5", "whole interval of solutions with x from 0 to 1")
        for model in ("0", "x-x", "abs(x)-x", "sin(x)^2+cos(x)^2-1", "(x+1)^2-x^2-2x-1"):
            self.refuse(model, "-1:1", "whole interval")
        for model in ("x^2+y^2=1; 2x^2+2y^2=2", "x-y; 2x-2y", "x*y; x*(x-1)", "x^2+y^2+z^2=1; z; z^2"):
            self.refuse(model, "-2:2", "whole curve")
        for box in ("0:1", "1e-14:1"):
            self.refuse("sin(1/x)", box, "more roots than f64 can tell apart")
        self.refuse("sin(x)", "0:1000", "after 100 boxes", "--max-cells", "100")

    def test_reading_several_equations(self) -> None:
        self.expect("xy=2; x+y=3", "-5:5", "uu", [(1, 2), (2, 1)])
        self.expect("sin(x)=y\ncos(x)=y", "0:1", "u", [(PI / 4, math.sqrt(0.5))])
        self.expect("X=x-1; f(t)=2t; X==1; k=3; y=k*f(x);", "0:20", "u", [(2, 12)])
        self.expect("f(x)=x^2-4", "0:5", "u", [2])
        (self.folder / "pair.zs").write_text("box: 0:9\nparam a = 1\nx = 2\ny = a*x\n")
        for word, text in (("pair.zs", ""), ("-", (self.folder / "pair.zs").read_text())):
            done = self.succeed("roots", word, "--param", "a=3", input=text)
            self.assertIn("unique      x in [2, 2]   y in [6, 6]\n", done.stdout)

    def test_mistakes(self) -> None:
        self.refuse("x^2+y^2=1", "-2:2", "1 equation in two unknowns")
        self.refuse("x=1; x=2", "-2:2", "2 equations in one unknown")
        self.refuse("x=1", "-2:2,0:1", "the box has a range for each")
        self.refuse("x=1; y=1; z=1; x=2", "-2:2", "column 16: this is a fourth equation")
        self.refuse("x+y=1; a=x-y", "-2:2", "put definitions first")
        self.refuse("r=hypot(x,y); r=1; y=x", "-2:2", "write '=='")
        self.refuse("x=1; y=sin(", "-2:2", "never closed")
        self.refuse("x", "1:1", "empty")
        self.refuse("x", "0:1", "CPU alone", "--device", "cuda")
        self.refuse("x", "0:1", "not an option of roots", "--level", "3")

    def test_without_a_box(self) -> None:
        self.assertIn("2 unique", self.succeed("roots", "y=x^2; x^2+y^2=1").stdout)
        self.assertIn("none", self.succeed("roots", "x^2+1").stdout)
        self.assertIn("--box is required", self.run_program("roots", "sin(x)").stderr)

    def on_a_terminal(self, *words: str) -> bytes:
        """What a run that succeeds puts there as standard error."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        shown = b""
        with subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL, stderr=theirs) as job:
            os.close(theirs)
            with contextlib.suppress(OSError):  # the other end has closed
                while more := os.read(ours, 4096):
                    shown += more
        self.assertEqual(job.returncode, 0, shown)
        return shown

    def test_progress_is_taken_off_the_terminal(self) -> None:
        runs = (("roots", "sin(30000*x)", "--box", "0.1:1", "--repeat", str(n)) for n in (1, 6, 36))
        shown = next(filter(None, (self.on_a_terminal(*words) for words in runs)), b"")
        self.assertRegex(shown, rb"searching +\r +\r$")


if __name__ == "__main__":
    main()
