"""Text in two small fonts that are written here, and the names that the outlines have added to formulas.

In both fonts, H is a box of 200 by 500 with an advance of 400. I is a cross of two overlapping bars, J has a
curve, K is blank, and the Hebrew letter alef is H again. The pair H I is kerned by -100.
"""

from __future__ import annotations

from struct import pack

from program import ProgramTest, main

BOX = [(100, 0), (100, 500), (300, 500), (300, 0)]
BAR = [(0, 200), (0, 300), (400, 300), (400, 200)]
ARCH = [(0, 0), (200, 600), (400, 0)]  # Its middle point is off the curve.
GLYPHS = [[], [BOX], [BOX, BAR], [ARCH], []]


def steps(points, start=(0, 0)):
    return [(q[0] - p[0], q[1] - p[1]) for p, q in zip([start, *points], points)]


def truetype_tables():
    glyphs = []
    for contours in GLYPHS:
        points = [p for contour in contours for p in contour]
        ends = [sum(map(len, contours[: i + 1])) - 1 for i in range(len(contours))]
        head = pack(
            f">5h{len(ends)}HH",
            len(ends),
            0 if BAR in contours or ARCH in contours else 100,
            0,
            400,
            500,
            *ends,
            0,
        )
        moves = b"".join(pack(">h", step[k]) for k in (0, 1) for step in steps(points))
        glyphs.append(head + bytes(p != ARCH[1] for p in points) + moves if contours else b"")
    return {"glyf": b"".join(glyphs), "loca": pack(">6I", *(sum(map(len, glyphs[:i])) for i in range(6)))}


def cff_tables():
    def index(*items):
        offsets = [1 + sum(map(len, items[:i])) for i in range(len(items) + 1)]
        return pack(f">HB{len(offsets)}H", len(items), 2, *offsets) + b"".join(items)

    def numbers(points):
        return b"".join(pack(">Bh", 28, value) for point in points for value in point)

    programs = []
    for contours in GLYPHS:
        program, pen = b"", (0, 0)
        for contour in contours:
            points = [(0, 0), (0, 200), (400, 200), (400, 0)] if contour == ARCH else contour
            first, *rest = steps(points, pen)
            program += numbers([first]) + b"\x15" + numbers(rest) + (b"\x08" if contour == ARCH else b"\x05")
            pen = points[-1]
        programs.append(program + b"\x0e")

    def head(offset):
        return b"\1\0\4\2" + index(b"Test") + index(numbers([(offset,)]) + b"\x11") + bytes(4)

    return {"CFF ": head(len(head(0))) + index(*programs)}


def font(outlines):
    groups = pack(">9I", 32, 32, 4, ord("H"), ord("K"), 1, 0x5D0, 0x5D0, 1)
    tables = outlines | {
        "cmap": pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, 3) + groups,
        "head": pack(
            ">4I2H2q4h2H3h", 0x10000, 0, 0, 0x5F0F3CF5, 0, 1000, 0, 0, 0, 0, 400, 500, 0, 8, 2, 1, 0
        ),
        "hhea": pack(">I15hH", 0x10000, 800, -200, 0, 400, *[0] * 11, 5),
        "hmtx": pack(">10h", 400, 0, 400, 100, 400, 0, 400, 0, 400, 0),
        "kern": pack(">11Hh", 0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -100),
        "maxp": pack(">I14H", 0x10000, 5, 8, 2, 0, 0, 2, *[0] * 8),
    }
    listing, body = b"", b""
    for tag, table in sorted(tables.items()):
        listing += pack(">4s3I", tag.encode(), 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return (b"OTTO" if "CFF " in tables else b"\0\1\0\0") + pack(">4H", len(tables), 0, 0, 0) + listing + body


class Text(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "a.ttf").write_bytes(font(truetype_tables()))
        (self.folder / "a.otf").write_bytes(font(cff_tables()))

    def expect_value(self, formula: str, x: float, y: float, value: float) -> None:
        bound = self.report("bound", formula, "--box", f"{x}:{x},{y}:{y}")
        self.assertAlmostEqual(bound["lo"], value, delta=2e-4, msg=(formula, x, y))

    def test_both_kinds_of_font(self) -> None:
        for name, arch in (("a.ttf", 8), ("a.otf", 4.8)):
            for letter, area in (("H", 10), ("I", 12), ("J", arch)):
                found = self.report("contour", f'text("{letter}", 5, "{name}")', "--threads", "1")["area"]
                self.assertAlmostEqual(
                    found, area, delta=0.025 if letter == "J" else 1e-3, msg=(name, letter)
                )
            self.expect_value(f'text("I", 5, "{name}")', 0, 0, -(1.25**0.5))  # No edge is buried.
            self.expect_value(f'text("HI", 5, "{name}", "left")', 8, 0, 1)

    def test_placing(self) -> None:
        for arguments, x, y, value in [
            ('"H", 5, "a.ttf"', 0, 3, 0.5),
            ('"H", 5, "a.ttf"', -2, 0, 1),
            ('"H", 10, "a.ttf", "left"', 0, 0, 2),
            ('"H ", 5, "a.ttf", "right"', 0, 0, 5),
            (r'"H\nI\n", 5, "a.ttf"', 0, 5, -1),
            (r'"H\nI", 5, "a.ttf"', 3, -5, 1),
            ('"אI", 5, "a.ttf", "left"', -1, 0, 1),  # The line runs from right to left.
        ]:
            self.expect_value(f"text({arguments})", x, y, value)
        self.expect_value('param s = 2; text("H", 2 s, "a.ttf")', 0, 3, 1)

    def test_the_built_in_font(self) -> None:
        if "without a font" in self.run_program("bound", 'text("H", 1)', "--box", "0:1").stderr:
            self.skipTest("there is none")
        self.expect_value('text("I", 5)', 0, 3, 0.5)
        areas = [self.report("contour", f'text("{one}", 5)')["area"] for one in ("Å#;", "A\u030a#;")]
        self.assertEqual(*areas)
        self.refuse(r"no glyph for '漢' \(U\+6F22\)", "contour", 'text("a漢", 5)')

    def test_refusals(self) -> None:
        whole = font(truetype_tables())
        (self.folder / "cut.ttf").write_bytes(whole[:-40])
        (self.folder / "other.ttf").write_text("This is no font at all.\n" * 9)
        tables = truetype_tables()
        (self.folder / "bad.ttf").write_bytes(font(tables | {"glyf": b"\x7f" + tables["glyf"][1:]}))
        for arguments, pattern in [
            ('"HZ", 5, "a.ttf"', r"a.ttf: there is no glyph for 'Z' \(U\+005A\)"),
            ('"HK", 5, "a.otf"', "a.otf: the glyph for 'K' .* has no outline"),
            ('"H", 5, "bad.ttf"', "bad.ttf: the glyph for 'H' .* is damaged"),
            ('"H", 5, "cut.ttf"', "cut.ttf: the font ends at byte .* 'loca'"),
            ('"H", 5, "other.ttf"', "other.ttf: this is not a TrueType or OpenType font"),
            ('"H", 5, "Arial"', "Arial: no such file"),
            ('" ", 5, "a.ttf"', "the text is blank"),
            ('"H", -1, "a.ttf"', "must be a positive number"),
            ('"H", 5, 3', "takes a font file"),
            ('"H", "a.ttf"', "takes no quotes"),
        ]:
            self.refuse(pattern, "contour", f"text({arguments})")
        self.refuse("pitch must be at most half", "mesh", "thread(1.5, 10, 20)")

    def test_models_that_have_these_names_keep_them(self) -> None:
        for name in ("text", "svg", "thread", "Thread"):
            for formula in (
                "N = 3; N x + y",
                "param N = 3; N(x) + y",
                "N(a) = 3 a; N(x) + y",
                "N(a, b, c) = a b + c; N(3, x, y)",
                "f(N) = 3 N; f(x) + y",
                "N(x, y) = 3 x + y",
                "N = circle(1); translate(N, 2, -7)",
            ):
                self.expect_value(formula.replace("N", name), 2, 1, 7)


if __name__ == "__main__":
    main()
