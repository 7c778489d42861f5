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

# A white page, a frame's clip, and a stroke that a mask keeps to the inside of its shape.
FIGMA = """<svg width="96" height="96" viewBox="0 0 96 96" fill="none" xmlns="http://www.w3.org/2000/svg">
<g clip-path="url(#clip0_1_2)"><rect width="96" height="96" fill="#F5F5F5"/>
<mask id="path-1-inside-1_1_2" fill="white"><path d="M0 0H48V48H0V0Z"/></mask>
<path d="M0 0H48V48H0V0Z" stroke="black" stroke-width="24" mask="url(#path-1-inside-1_1_2)"/>
<mask id="mask0_1_2" style="mask-type:alpha" maskUnits="userSpaceOnUse" x="72" y="72" width="12" height="99">
<rect x="72" y="72" width="99" height="99" fill="#000"/></mask>
<g mask="url(#mask0_1_2)"><rect width="200" height="200" fill="#D9D9D9"/></g></g>
<defs><clipPath id="clip0_1_2"><rect width="96" height="96" fill="white"/></clipPath></defs></svg>"""

# This is how cairo makes a group translucent.
CAIRO = """<defs><filter id="alpha"><feColorMatrix values="0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 0 0 0 1 0"/></filter>
<mask id="m"><g filter="url(#alpha)"><rect width="9" height="9" style="fill:rgb(0%,0%,0%);fill-opacity:0.9;"/>
</g></mask><rect id="surface" width="2" height="2"/></defs><use xlink:href="#surface" mask="url(#m)"/>"""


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
            self.expect_area(contents, 15.26 * 10.26)
        self.expect_value(5, 5, -5.13)  # The clone's edge passes here, and is buried.
        self.expect_area(FIGMA, 25.4**2 * (3 / 16 + 1 / 32))
        self.expect_area(PAGE % CAIRO, 4)
        self.expect_refusal(PAGE % CAIRO.replace("0 1 0", "1 0 0"), "line 2: <g> has a filter")
        windows = '<?xml version="1.0" encoding="windows-1252"?>' + PAGE % f"<desc>€</desc>{SQUARE}"
        self.expect_area(windows.encode("cp1252"), 4)

    def test_our_own_contours_read_back(self) -> None:
        self.succeed("contour", "difference(rectangle(3, 2), rectangle(1, 1))", "-o", "a.svg")
        self.expect_area((self.folder / "a.svg").read_bytes(), 5)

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
            ('width="1em" height="1em" viewBox="0 0 8 8"', 25.4 / 48),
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

    def test_selectors(self) -> None:
        sheet = "<style>#a rect {fill: none} #a > .b rect {fill: red} rect:hover {fill: none}</style>"
        inner = f'<g class="b"><g>{SQUARE}</g></g><g><g class="b">{WIDE % ""}</g></g>'
        self.expect_area(PAGE % f'{sheet}<g id="a">{inner}</g>', 4)

    def test_colours(self) -> None:
        stops = '<linearGradient id="w"><stop style="stop-color:white"/></linearGradient>'
        stops += '<radialGradient id="v" href="#w"/>'
        stops += '<linearGradient id="g"><stop stop-color="#fff"/><stop stop-color="#888"/></linearGradient>'
        erasing = [
            "white",
            "#FFF",
            "#fefefeff",
            "rgb(100%, 99%, 250)",
            "hsl(9deg 50% 98%)",
            "url(#v)",
            "currentColor",
        ]
        inking = ["yellow", "#eee", "rgba(0,0,0,.3)", "hsl(0,100%,50%)", "url(#g)", "url(#none) red"]
        idle = ["#ffffff80", "rgb(0 0 0 / 1%)", "url(#none)"]
        for paints, area in ((erasing, 3), (inking, 7), (idle, 4)):
            for paint in paints:
                over = f'<rect x="1" y="1" width="2" height="2" color="snow" fill="{paint}"/>'
                self.expect_area(PAGE % (stops + SQUARE + over), area)
        white = WIDE % 'fill="white"'
        for body, area in [
            (white + SQUARE, 4),
            (WIDE % "" + white + SQUARE, 4),
            (f'<g fill="white">{SQUARE}</g>', 4),
            (f'{SQUARE}<g opacity="0.5">{WIDE % ""}{white}</g>', 4),
            (f'<mask id="m">{white}{SQUARE}</mask>' + WIDE % 'mask="url(#m)"', 320),
        ]:
            self.expect_area(PAGE % body, area)

    def test_strokes(self) -> None:
        corner, box = 'path d="M0 0h6v6"', 'rect width="6" height="6"'
        for shape, area in [
            ('line x2="3" y2="4"', 10),
            ('line x2="3" y2="4" stroke-linecap="square"', 14),
            ('line x2="3" y2="4" stroke-linecap="round"', 10 + math.pi),
            ('path d="M1 1zM5 5h0M9 9" stroke-linecap="round"', 2 * math.pi),
            (corner, 24),
            (corner + ' stroke-linejoin="bevel"', 23.5),
            (corner + ' stroke-miterlimit="1.4"', 23.5),
            (corner + ' stroke-linejoin="round"', 23 + math.pi / 4),
            (corner + ' transform="matrix(-2 0 1 1 0 0)"', 48),
            (corner + ' stroke-dasharray="3" stroke-dashoffset="-1"', 12),
            ('line x2="3" transform="scale(2)" vector-effect="non-scaling-stroke"', 6 * 2 * 25.4 / 96),
            (box, 48),
            (box + ' stroke-dasharray="4,2" stroke-dashoffset="2"', 32),
            ('polygon points="0,0 6,0 6,6 0,6" fill="red" fill-rule="evenodd"', 64),
            (box + ' fill="white" paint-order="stroke"', 28),
            (box + ' fill="red" stroke="white"', 16),
            (box + ' fill="red" stroke-width="0.001pt"', 36),
            ('circle r="5"', 20 * math.pi),
            ('circle r="0.25"', 1.25**2 * math.pi),
            ('path d="M5 0A5 5 0 0 1 0 5"', 5 * math.pi),
            ('path d="M.5 0A.5 .5 0 0 1 0 .5"', (1.5**2 + 0.5**2) * math.pi / 4),
        ]:
            self.expect_area(
                PAGE % f'<g fill="none" stroke="red" stroke-width="2"><{shape}/></g>', area, 2e-3
            )

    def test_refusals(self) -> None:
        clones = "".join(f'<g id="a{i}">' + f'<use href="#a{i + 1}"/>' * 9 + "</g>" for i in range(30))
        star = " ".join(f"{9 * math.cos(i * 3.1):.4f},{9 * math.sin(i * 3.1):.4f}" for i in range(30000))
        for body, pattern in [
            (
                '\n<path id="p" d="M0 0h1v1z" fill="none" stroke="red" stroke-width="0.025"/>',
                'line 2: <path id="p"> is a hairline with no fill',
            ),
            ('<line x2="1" stroke="red" stroke-width="wide"/>', "line 1: <line> has a stroke-width that"),
            ('<line x2="9" stroke="red" stroke-dasharray="1e-9"/>', "the outline is past the limit"),
            ('<line x2="1" stroke="red" marker-end="url(#m)"/>', "line 1: <line> has markers"),
            ("<text><tspan>a</tspan></text>", "line 1: <text> is live text"),
            ('<image href="a.png"/>', "line 1: <image> has no outline"),
            ('<pattern id="p"/>' + WIDE % 'fill="url(#p)"', "line 1: <rect> is painted with a pattern"),
            (
                '<mask id="m">' + WIDE % 'mask="url(#m)"' + '</mask><g mask="url(#m)"/>',
                "line 1: .* is part of itself",
            ),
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
            ("<style>g ~ rect {fill: none}</style>", "the style sheet has the selector 'g ~ rect'"),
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
