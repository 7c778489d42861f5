"""The contour command and its files."""

from __future__ import annotations

import math
import re
from xml.etree import ElementTree

from formats import Point, area, read_vtk
from program import CIRCLE, ProgramTest, main

WASHER = ("abs(hypot(x-10,y-30)-15)-5", "--box", "-20:40,0:80", "--cell", "0.25")


class Contour(ProgramTest):
    def svg(self, *words: str) -> tuple[dict[str, str], list[tuple[Point, ...]]]:
        """The attributes of the page and its path, and the lines; a closed one ends with its first point."""
        self.figures = self.report("contour", *words, "-o", "a.svg")
        page = ElementTree.parse(self.folder / "a.svg").getroot()
        paths = page.findall("{http://www.w3.org/2000/svg}path")
        self.assertLessEqual(len(paths), 1)
        attributes = page.attrib | (paths[0].attrib if paths else {})
        lines = []
        for text in attributes.get("d", "").split("M")[1:]:
            self.assertRegex(text, r"\A[^LZ ]+ L[^LZ]+(Z )?\Z")
            points = [(float(x), float(y)) for x, y in re.findall(r"([-+.e\d]+),([-+.e\d]+)", text)]
            lines.append(tuple(points + points[: "Z" in text]))
        return attributes, lines

    def test_both_formats_hold_the_same_loops(self) -> None:
        page, drawn = self.svg(*WASHER)
        self.assertEqual((page["width"], page["height"], page["viewBox"]), ("60mm", "80mm", "0 0 60 80"))
        self.assertEqual((self.figures["loops"], self.figures["dimension"]), (2, 2))
        self.assertAlmostEqual(self.figures["area"], 300 * math.pi, delta=0.01)
        for extra in ((), ("--ascii",)):
            self.succeed("contour", *WASHER, "-o", "a.vtk", *extra)
            vtk = read_vtk(self.folder / "a.vtk")
            self.assertEqual((vtk.point_type, len(set(vtk.points))), ("double", self.figures["vertices"]))
            self.assertEqual([tuple((x + 20, 80 - y) for x, y, _ in loop) for loop in vtk.shapes()], drawn)
            self.assertEqual(sorted(round(area(loop) / math.pi) for loop in vtk.shapes()), [-100, 400])

    def test_true_size(self) -> None:
        for unit, width in (("um", "0.004mm"), ("cm", "4cm"), ("m", "4000mm"), ("in", "4in"), ("ft", "48in")):
            page, _ = self.svg(*CIRCLE, "--level", "3", "--units", unit)
            self.assertEqual((page["width"], page["viewBox"]), (width, "0 0 4 4"))

    def test_caps(self) -> None:
        words = ("y-1", "--box", "0:2,0:4", "--level", "5")
        page, (loop,) = self.svg(*words)
        self.assertEqual({(x, round(y, 5)) for x, y in loop}, {(0, 4), (2, 4), (2, 3), (0, 3)})
        self.assertEqual((len(loop), page["fill-rule"]), (5, "evenodd"))
        page, (line,) = self.svg(*words, "--open")
        self.assertEqual(([x for x, _ in line], page["fill"]), ([2, 0], "none"))
        self.assertEqual((self.figures["loops"], self.figures["polylines"]), (0, 1))

    def test_an_empty_contour_says_why(self) -> None:
        for model, reason in (
            ("1", "proven"),
            ("level: 10; 1", "proven"),
            ("level: 10; x^2+y^2", "cells remain"),
        ):
            self.assertIn(reason, self.succeed("contour", model, "--box", "-1:1", "-o", "a.vtk").stderr)
            self.assertEqual(read_vtk(self.folder / "a.vtk").points, [])
            self.assertEqual(self.svg(model, "--box", "-1:1")[1], [])

    def test_a_box_is_found(self) -> None:
        self.assertAlmostEqual(
            self.report("contour", "hypot(x-5,y)-1", "--level", "10")["area"], math.pi, delta=1e-4
        )

    def test_refusals(self) -> None:
        self.refuse("uses z", "contour", "x+y+z", "--box", "0:1", "-o", "a.svg")
        self.refuse(r"\.svg or \.vtk", "contour", *CIRCLE, "-o", "a.stl")
        self.refuse("level 21 at most", "contour", *CIRCLE, "--level", "22", "-o", "a.svg")
        for box in ("-1e-320:1e-320", "-1e300:1e300"):
            self.refuse("1e-100 and 1e100", "contour", "x+y", "--box", box, "-o", "a.svg")
        self.assertEqual(self.listing(), [])

    def test_pruning_changes_no_loop(self) -> None:
        rings = (f"abs(hypot(x-{i % 9 - 4}/5, y-{i // 9 - 4}/5)-0.05)-{100 + i}/1e4" for i in range(81))
        words = ("contour", f"min({', '.join(rings)})", "--box", "-1:1", "--level", "9")
        pruned, whole = self.report(*words), self.report(*words, "--no-prune")
        self.assertEqual(pruned["loops"], 2 * 81)
        self.assertEqual(pruned["loops"], whole["loops"])
        # Where a side is crossed three times, other values of f may lead to another of the crossings.
        self.assertAlmostEqual(pruned["area"], whole["area"], places=4)


if __name__ == "__main__":
    main()
