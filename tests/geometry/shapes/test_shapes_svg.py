"""SVG files as drawing programs write them, by their areas and by their distances at points."""

from __future__ import annotations

import gzip
import math

from program import ProgramTest, main

# On this page, a user unit is a millimetre, and (0, 0) is the centre.
PAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="40mm" height="4cm" viewBox="-20 -20 40 40">%s</svg>'
SQUARE = '<rect width="2" height="2"/>'
WIDE = '<rect x="-9" y="-9" width="18" height="18" %s/>'
RINGS = 'd="M0 0h6v6H0zM2 2h2v2H2z"'

ILLUSTRATOR = """<?xml version="1.0" encoding="iso-8859-1"?>
<!-- Generator: Adobe Illustrator 16.0.0, SVG Export Plug-In . SVG Version: 6.00 Build 0)  -->
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
  <!ENTITY ns_svg "http://www.w3.org/2000/svg"> <!ENTITY ns_ai "urn:ai"> ]>
<svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 144 144" xml:space="preserve">
<style type="text/css"><![CDATA[ .st0{display:none;}
.st1{fill-rule:evenodd;fill:#231F20;} .st2{fill:none;} ]]></style>
<switch><foreignObject requiredExtensions="&ns_ai;" width="1" height="1"><i:pgfRef/></foreignObject>
<g i:extraneous="self" id="Ebene_\xe4"><g class="st0"><text>old</text></g>
<rect class="st2" width="144" height="144"/>
<path class="st1" d="M0,0h72v72H0V0z
\tM18,18h36v36H18V18z"/></g></switch></svg>"""

INKSCAPE = """<svg width="210mm" height="297mm" viewBox="0 0 210 297" inkscape:version="1.2.2 (b0a8486541)">
<sodipodi:namedview><inkscape:grid/></sodipodi:namedview>
<defs><marker><path d="M0 0h1" stroke="red"/></marker></defs><metadata><rdf:RDF>a title</rdf:RDF></metadata>
<g inkscape:groupmode="layer" style="display:none"><image xlink:href="a.png"/></g>
<g inkscape:groupmode="layer" transform="translate(5,-1.5)"><text><tspan> </tspan></text>
<path id="a" style="fill:#000;stroke:#000;stroke-width:0.26;marker:none" d="m 100,140 10,0 0,10 -10,0 z"/>
<use xlink:href="#a" x="0" y="0" width="100%" height="100%" transform="translate(5)"/></g></svg>"""


class Svg(ProgramTest):
    def save(self, contents: str | bytes) -> None:
        (self.folder / "a.svg").write_bytes(contents.encode() if isinstance(contents, str) else contents)

    def expect_area(self, contents: str | bytes, area: float, within: float = 1e-4) -> None:
        self.save(contents)
        found = self.report("contour", 'svg("a.svg")', "--threads", "1")["area"]
        self.assertAlmostEqual(found / area, 1, delta=within, msg=contents)

    def expect_value(self, x: float, y: float, value: float, within: float = 1e-5) -> None:
        bound = self.report("bound", 'svg("a.svg")', "--box", f"{x}:{x},{y}:{y}")
        self.assertAlmostEqual(bound["lo"], value, delta=within, msg=(x, y))

    def expect_refusal(self, contents: str | bytes, pattern: str) -> None:
        self.save(contents)
        done = self.run_program("contour", 'svg("a.svg")')
        self.assertIn(done.returncode, (1, 2, 3), contents[:200])
        self.assertRegex(done.stderr, "a.svg: " + pattern)

    def test_programs(self) -> None:
        self.expect_area(ILLUSTRATOR.encode("latin-1"), 25.4**2 * 0.75)
        self.expect_value(-25.4, 26.4, 1)
        for contents in (
            INKSCAPE,
            "\ufeff" + INKSCAPE.replace("\n", "\r\n"),
            INKSCAPE.encode("utf-16"),
            gzip.compress(INKSCAPE.encode()),
        ):
            self.expect_area(contents, 150)
        self.expect_value(5, 5, -5)  # The clone's edge passes here, and is buried.

    def test_units(self) -> None:
        for page, side in [
            ('width="96" height="96"', 25.4 / 96),
            ('width="90" height="90" inkscape:version="0.91 r13725"', 25.4 / 90),
            ('width="72pt" height="6pc" viewBox="0,0,10,10"', 2.54),
            ('width="100%" height="100%" viewBox="0 0 10 10"', 25.4 / 96),
            ('height="1in" viewBox="0 0 20 10"', 2.54),
            ('width="30mm" height="10mm" viewBox="0 0 10 10"', 1),
            ('width="30mm" height="10mm" viewBox="0 0 10 10" preserveAspectRatio="xMinYMin slice"', 3),
            ('width="40mm" height="10mm" viewBox="0 0 10 10" preserveAspectRatio="none"', 2),
            ("", 25.4 / 96),
        ]:
            self.expect_area(f"<svg {page}>{SQUARE}</svg>", 4 * side**2)
        self.expect_value(0, 0, -25.4 / 96)  # Without a page, the drawing is centred.

    def test_curves(self) -> None:
        for body, area in [
            ('<circle r="3"/>', 9 * math.pi),
            ('<ellipse rx="3" ry="5%" transform="skewX(30) rotate(20 1 1)"/>', 6 * math.pi),
            ('<rect width="6" height="4" rx="1"/>', 20 + math.pi),
            ('<path d="M2 0A2 2 0 1 0 0 2L0 0"/>', 3 * math.pi),
            ('<path d="M2 0a2 2 0 01-2 2L0 0"/>', math.pi),
            ('<path d="M2 0a2 2 0 00-2 2L0 0"/>', 4 - math.pi),
            ('<path d="M0 0A.2.1 90 0 1 0 8z"/>', 4 * math.pi),
            ('<path d="M0 0Q1 3 2 0T4 0V4H0"/>', 16),
            ('<path d="M0 0c0 2 2 2 2 0s2-2 2 0z"/>', 4.8),
            ('<path d="M0 0Q1 3 2 0S4 0 4 0"/>', 2),
        ]:
            self.expect_area(PAGE % body, area, 1e-3)

    def test_transforms(self) -> None:
        for transform, x, y in [
            ("translate(3 4)", 4, -5),
            ("rotate(90)", -1, -1),
            ("rotate(180, 5, 0)", 9, 1),
            ("translate(1e1),scale(-1 1)", 9, -1),
            ("matrix(0 1 1 0 2-3)", 3, 2),
        ]:
            self.save(PAGE % f'<g transform="{transform}">{SQUARE}</g>')
            self.expect_value(x, y, -1)

    def test_what_is_filled(self) -> None:
        hidden = [
            'display="none"',
            'visibility="hidden"',
            'opacity="0"',
            'style="fill-opacity: 0.0"',
            'fill="none"',
            'fill="rgba(0,0,0,0)"',
            'fill="none" stroke="red" stroke-width="0"',
        ]
        sheet = "<style>/* } */ @font-face {src: url(a)}"
        sheet += "#b {fill: red} rect.a, .c {fill: none} p:hover {color: red}</style>"
        clip = '<clipPath id="c"><use href="#r"/></clipPath>'
        clip += f'<defs><path id="r" clip-rule="evenodd" {RINGS}/></defs>'
        for body, area in [
            (f"<path {RINGS}/>", 36),
            (f'<g fill-rule="evenodd"><path {RINGS}/></g>', 32),
            (f'<g fill-rule="evenodd">{SQUARE}<polyline points="1,1 1,3 3,3 3,1"/></g>', 7),
            (SQUARE + "".join(WIDE % how for how in hidden), 4),
            (f'<g visibility="hidden">{WIDE % ""}<g visibility="visible">{SQUARE}</g></g>', 4),
            (sheet + WIDE % 'class="x a" fill="red"' + '<rect id="b" class="a" width="2" height="2"/>', 4),
            (clip + WIDE % 'clip-path="url(#c)" transform="scale(0.5)"', 8),
            (
                '<clipPath id="c"><path d="M-1e5-1e5L1e5 1e5H-1e5"/></clipPath>'
                + WIDE % 'clip-path="url(#c)"',
                162,
            ),
            (f'<symbol id="s" viewBox="0 0 1 1">{SQUARE}</symbol><use href="#s" width="3" height="3"/>', 9),
        ]:
            self.expect_area(PAGE % body, area)

    def test_refusals(self) -> None:
        clones = "".join(f'<g id="a{i}">' + f'<use href="#a{i + 1}"/>' * 9 + "</g>" for i in range(30))
        star = " ".join(f"{9 * math.cos(i * 3.1):.4f},{9 * math.sin(i * 3.1):.4f}" for i in range(30000))
        for body, pattern in [
            (
                '\n<path id="p" d="M0 0h1v1z" fill="none" stroke="red"/>',
                'line 2: <path id="p"> has a stroke with no fill',
            ),
            ('<line x2="1" stroke="red"/>', "line 1: <line> has a stroke"),
            ('<path d="M0 0h1v1zM3 3l1 1" stroke="red"/>', "line 1: <path> has a stroke"),
            ("<text><tspan>a</tspan></text>", "line 1: <text> is live text"),
            ('<image href="a.png"/>', "line 1: <image> has no outline"),
            (WIDE % 'mask="url(#m)"', "line 1: <rect> has a mask"),
            ('<use href="b.svg#a"/>', "line 1: <use> refers to 'b.svg#a'"),
            ('<g id="a"><use href="#a"/></g>', "line 1: .* is part of itself"),
            (clones + '<g id="a30"/>', "line 1: .* past the limit"),
            (f'<polygon points="{star}"/>', "the paths cross or overlap too often"),
            ("<g>" * 300, "line 1, column .*nested more than 256"),
            ('<path d="M0 0L1 1 2"/>', "line 1: <path> has too few numbers"),
            ('<path d="M0 0L1 NaN"/>', "line 1: <path> cannot be read at character 8"),
            ('<path d="M0 0L1 1e40 2 0"/>', "line 1: <path> .*past the limit"),
            ('<rect width="2em" height="1"/>', "line 1: <rect> has '2em' for width"),
            (WIDE % 'transform="spin(1)"', "line 1: <rect> has a transform"),
            ("<style>g rect {fill: none}</style>", "the style sheet has the selector 'g rect'"),
        ]:
            self.expect_refusal(PAGE % (SQUARE + body), pattern)
        self.expect_refusal(PAGE % "", "no visible shape")
        self.expect_refusal(INKSCAPE[:-30], "line 7, column .*cut short")
        self.expect_refusal(gzip.compress(INKSCAPE.encode())[:-30], "the compressed data")
        self.expect_refusal(gzip.compress(b" " * (65 << 20), 1), "the file is past the limit")
        self.expect_refusal(b"\x89PNG", "line 1, column 1: this is not valid XML")
        self.expect_refusal("<html/>", "line 1: this is not an SVG file")
        self.refuse("b.svg: no such file", "contour", 'svg("b.svg")')

    def test_the_file_is_not_overwritten(self) -> None:
        self.save(PAGE % SQUARE)
        self.refuse("a.svg", "contour", 'svg("a.svg")', "-o", "a.svg")
        self.assertEqual((self.folder / "a.svg").read_text(), PAGE % SQUARE)


if __name__ == "__main__":
    main()
