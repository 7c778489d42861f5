"""zerosieve plot, and the demos of plots. ZS_HAVE_FONT says whether the build can put text in a PNG."""

import math
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from formats import read_png
from program import CIRCLE, ProgramTest, main

SVG = "{http://www.w3.org/2000/svg}"
HAVE_FONT = os.environ.get("ZS_HAVE_FONT") != "OFF"
needs_font = unittest.skipUnless(HAVE_FONT, "built without a font")


def read_figure(path: Path) -> list[list[tuple[int, int, int]]]:
    """The rows from the top."""
    return read_png(path).rows[::-1]


class Plot(ProgramTest):
    def svg(self, *words: str) -> Any:
        self.succeed("plot", *words, "-o", "a.svg")
        return ElementTree.parse(self.folder / "a.svg").getroot()

    def texts(self, *words: str) -> list[str]:
        return ["".join(text.itertext()) for text in self.svg(*words).iter(SVG + "text")]

    def box_of(self, root: Any) -> list[int]:
        return [int(root.find(f"{SVG}clipPath/{SVG}rect").get(key)) for key in ("x", "y", "width", "height")]

    def test_bare_is_a_pixel_a_cell_with_y_up(self) -> None:
        words = ("(x-0.3)^2+(y-0.8)^2=0", "--box", "0:1", "--level", "4")
        report = self.report("plot", *words, "--bare", "-o", "a.png")
        picture = read_png(self.folder / "a.png")
        self.assertEqual((picture.width, picture.height, picture.ink()), (16, 16, {(4, 12)}))
        self.assertEqual({colour for row in picture.rows for colour in row}, {(0, 0, 0), (255, 255, 255)})
        self.assertEqual((report["cells"], report["undecided"]), (self.report("cells", *words)["cells"], 1))
        self.assertEqual(self.box_of(self.svg(*words, "--bare")), [0, 0, 16, 16])

    def test_a_bare_tree_has_the_active_cells_in_ink(self) -> None:
        report = self.report("plot", *CIRCLE, "--level", "6", "--mode", "tree", "--bare", "-o", "a.png")
        ink = sum(row.count((22, 24, 52)) for row in read_figure(self.folder / "a.png"))
        self.assertEqual(ink, report["cells"])

    def test_the_mode_follows_the_formula(self) -> None:
        for mode, dimension, *words in (
            ("graph", 1, "sin(x)"),
            ("curve", 2, "y=sin(x)"),
            ("curve", 1, "x^2=1"),
            ("curve", 2, "x^2=1", "--box", "-2:2,-2:2"),
            ("region", 1, "x^2<1"),
            ("region", 2, "y>x"),
            ("region", 2, *CIRCLE, "--mode", "region"),
            ("graph", 2, "1/x", "--box", "-1:1,-5:5", "--mode", "graph"),
        ):
            report = self.report("plot", *words, "-o", "a.svg")
            self.assertEqual((report["mode"], report["dimension"]), (mode, dimension), words)

    def test_a_box_is_chosen(self) -> None:
        box = self.report("plot", "(x-50)^2+y^2=4")["box"]
        self.assertTrue(47 < box["lo"][0] < 48 and 52 < box["hi"][0] < 53, box)
        self.assertEqual(self.report("plot", "y=x")["box"], {"lo": [-10, -10], "hi": [10, 10]})

    def test_pieces_enclose_the_graph(self) -> None:
        report = self.report("plot", "exp(x)", "--box", "0:1", "--pieces", "7")
        self.assertEqual(len(report["pieces"]), 7)
        for piece in report["pieces"]:
            self.assertLess(piece["error"], 0.01)
            for e in -1, 0, 1:
                line = piece["centre"] + piece["slope"] * e
                self.assertLessEqual(abs(math.exp(piece["x"] + piece["radius"] * e) - line), piece["error"])

    def test_the_range_holds_a_spike_but_not_a_pole(self) -> None:
        self.assertGreater(self.report("plot", "9*exp(-1e12*(x-0.3)^2)", "--box", "0:1")["range"]["hi"], 9)
        self.assertLess(self.report("plot", "tan(x)")["range"]["hi"], 20)

    def test_labels(self) -> None:
        title = '<a href="b">&amp; π ≤ 𝑥 漢字 %s</a>'
        texts = self.texts("x^2+y^2<1", "--box", "-2:2", "--title", title, "--rounding", "ignore")
        self.assertLessEqual(
            {title, "−1.5", "0", "x", "y", "f < 0", "rounding ignored: not rigorous"}, set(texts)
        )
        self.assertTrue(self.texts("x", "--title", "é" * 255)[-3].endswith("é…"))
        self.assertIn("undefined", self.texts("sqrt(x)-y", "--mode", "signs"))
        self.assertIn("active", self.texts(*CIRCLE, "--mode", "tree"))

    def test_aspect(self) -> None:
        _, _, width, height = self.box_of(self.svg("x=y", "--box", "0:4,0:1", "--size", "700x700"))
        self.assertAlmostEqual(width / height, 4, delta=0.03)
        _, _, width, height = self.box_of(self.svg("x=y", "--box", "0:1000,0:1"))
        self.assertLess(width / height, 2)

    @needs_font
    def test_the_picture_has_ink_where_the_axes_say(self) -> None:
        words = ("(x-1)^2+(y-0.5)^2=0", "--box", "-2:2", "--size", "400x300")
        left, top, width, height = self.box_of(self.svg(*words))
        self.succeed("plot", *words, "-o", "a.png")
        rows = read_figure(self.folder / "a.png")
        self.assertEqual((len(rows[0]), len(rows)), (400, 300))
        dark = {(x, y) for y, row in enumerate(rows) for x, colour in enumerate(row) if max(colour) < 150}
        dot = [(x, y) for x, y in dark if left <= x < left + width and top <= y < top + height]
        self.assertGreater(len(dot), 4)
        self.assertLess(max(math.dist(at, (left + 0.75 * width, top + 0.375 * height)) for at in dot), 4)
        self.assertGreater(sum(y > top + height + 8 for _, y in dark), 50)  # the labels

    @unittest.skipIf(HAVE_FONT, "built with a font")
    def test_without_a_font(self) -> None:
        self.refuse("without a font", "plot", "x", "-o", "a.png")

    def test_a_very_deep_level_stops_below_the_pixels(self) -> None:
        done = self.succeed("plot", *CIRCLE, "--level", "32")
        self.assertIn("stopped at level", done.stderr)
        self.assertEqual(self.report("plot", "x^2=2", "--level", "50")["level"], 50)

    def test_refusals_leave_no_file(self) -> None:
        for pattern, *words in (
            ("uses z", "x+z"),
            ("three ranges", "x", "--box", "0:1,0:1,0:1"),
            ("did you mean region", "x", "--mode", "regoin"),
            ("uses y", "x+y", "--mode", "graph"),
            ("only a graph", "x+y", "--pieces", "4"),
            ("at least 200x150", "x", "--size", "20x20"),
            ("no room for a title", "x", "--bare", "--title", "a"),
            ("limit of 14", *CIRCLE, "--bare", "--level", "15"),
            ("limit of 100 cells", *CIRCLE, "--max-cells", "100"),
        ):
            self.refuse(pattern, "plot", *words, "-o", "a.svg")
        self.refuse(r"\.png or \.svg", "plot", "x", "-o", "a.pdf")
        self.assertEqual(self.listing(), [])

    @needs_font
    def test_demos(self) -> None:
        for name, colour in ("enclosures", (253, 229, 190)), ("signs", (126, 176, 226)):
            program = Path(os.environ["ZS_DEMOS"], f"plot_{name}").resolve()
            self.assertIn(f"wrote {name}.png", subprocess.check_output([program], cwd=self.folder, text=True))
            self.assertGreater(
                sum(row.count(colour) for row in read_figure(self.folder / f"{name}.png")), 1000
            )


if __name__ == "__main__":
    main()
