"""SVG files of tens of megabytes open in libxml2, and still show their region."""

from __future__ import annotations

import math
import shutil
import subprocess
from collections.abc import Callable
from xml.etree import ElementTree

from formats import Point, area
from program import ProgramTest, main, skip

Lines = list[list[Point]]


def lines_of(path: ElementTree.Element) -> Lines:
    """A closed line ends with its first point again."""
    lines = []
    for text in path.attrib["d"].split("M")[1:]:
        numbers = list(map(float, text.translate(str.maketrans("LZ,", "   ")).split()))
        points: list[Point] = list(zip(numbers[::2], numbers[1::2]))
        lines.append(points + points[: "Z" in text])
    return lines


def crossings(loops: Lines, y: float) -> list[tuple[float, int]]:
    """Where the loops cross that row, and in which direction."""
    return [
        (p[0] + (y - p[1]) / (q[1] - p[1]) * (q[0] - p[0]), 1 if q[1] > p[1] else -1)
        for loop in loops
        for p, q in zip(loop, loop[1:])
        if (p[1] < y) != (q[1] < y)
    ]


class LargeSvg(ProgramTest):
    def expect_to_open(self) -> None:
        """From memory, old versions of libxml2 keep more of the file in their buffer."""
        self.assertGreater((self.folder / "a.svg").stat().st_size, 11e6)
        for how in ((), ("--memory",)):
            words = ["xmllint", "--noout", *how, "a.svg"]
            done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, 0, done.stderr[:200])

    def draw(self, *words: str) -> tuple[list[Lines], Lines]:
        """The loops of each filled path, and all the stroked lines, of a contour in the box -1:1."""
        self.figures = self.report("contour", *words, "--box", "-1:1", "-o", "a.svg")
        self.expect_to_open()
        paths = ElementTree.parse(self.folder / "a.svg").findall("{http://www.w3.org/2000/svg}path")
        tiles = [lines_of(path) for path in paths if path.get("fill") != "none"]
        outlines = [line for path in paths if path.get("stroke") != "none" for line in lines_of(path)]
        self.assertEqual(sum(len(line) - 1 for line in outlines), self.figures["vertices"])
        return tiles, outlines

    def expect_region(self, tiles: list[Lines], f: Callable[[float, float], float]) -> None:
        """Along a row, a point inside is wound round once by one tile, and a point outside by none."""
        self.assertAlmostEqual(-sum(area(loop) for tile in tiles for loop in tile), self.figures["area"], 9)
        y = 0.1234
        rows = [crossings(tile, 1 - y) for tile in tiles]
        for x in (0.00997 * i for i in range(-100, 101) if abs(f(0.00997 * i, y)) > 0.01):
            windings = [sum(way for at, way in row if at < x + 1) for row in rows]
            self.assertEqual([abs(w) for w in windings if w], [1] if f(x, y) < 0 else [], x)

    def test_one_loop_that_is_too_long_for_a_path(self) -> None:
        tiles, outlines = self.draw("abs(hypot(x,y)-0.55)-0.4", "--level", "16", "--precision", "f64")
        self.assertAlmostEqual(self.figures["area"], 0.88 * math.pi, 6)
        self.expect_region(tiles, lambda x, y: abs(math.hypot(x, y) - 0.55) - 0.4)
        starts, ends = ({line[end] for line in outlines} for end in (0, -1))
        self.assertEqual((len(starts), starts), (3, ends))

    def test_many_holes_and_islands_in_them(self) -> None:
        tiles, outlines = self.draw("abs(cos(60x)+cos(60y)-1.2)>0.4", "--level", "12")
        self.expect_region(tiles, lambda x, y: 0.4 - abs(math.cos(60 * x) + math.cos(60 * y) - 1.2))
        self.assertEqual([line[0] == line[-1] for line in outlines], [True] * self.figures["loops"])

    def test_an_open_contour_is_not_filled(self) -> None:
        self.assertEqual(self.draw("hypot(x,y)-0.9", "--level", "17", "--open")[0], [])

    def test_a_plot(self) -> None:
        self.succeed("plot", "sin(900x)<sin(700y)", "--box", "-1:1", "--size", "2000", "-o", "a.svg")
        self.expect_to_open()


if __name__ == "__main__":
    if not shutil.which("xmllint"):
        skip("there is no xmllint")
    main()
