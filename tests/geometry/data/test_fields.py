"""Fields in formula text, from legacy VTK files that are written here by hand."""

from __future__ import annotations

import math
import os
import struct

from program import ProgramTest, main
from vtk_samples import GRID, HEAD, RAMP, ball

POINT = ("--box", "1.125:1.125,2.5:2.5,4.5:4.5")
RAMP_THERE = 0.25 + 2 * 0.5 + 4 * 0.75


class Fields(ProgramTest):
    def save(self, name: str, contents: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)

    def expect_value(self, formula: str, value: float) -> None:
        bound = self.report("bound", formula, *POINT)
        self.assertTrue(value - 1e-12 < bound["lo"] <= value <= bound["hi"] < value + 1e-12, (formula, bound))

    def test_files_as_people_write_them(self) -> None:
        old = HEAD.replace("3.0", "1.0") + "ASPECT_RATIO .5 1 2e0\n\norigin 1 2 3  dimensions\t2 2 2\n"
        binary = RAMP.replace("ASCII", "BINARY").replace("0 1 2 3 4 5 6 7\n", "")
        variants = [
            RAMP,
            RAMP.lower(),
            RAMP.upper().rstrip(),
            "\ufeff" + RAMP.replace("\n", "\r\n"),
            RAMP.replace("a title", ""),
            RAMP.replace("LOOKUP_TABLE default\n", ""),
            RAMP.replace("float 1\n", "int "),
            RAMP.replace("default", "mine") + "LOOKUP_TABLE mine 2\n0 0 0 1\n1 1 1 1\n",
            RAMP.replace(GRID, old[len(HEAD) :]).replace("3.0", "1.0"),
            RAMP.replace(GRID, "DIMENSIONS 2 2 2\nORIGIN 1.5 2 3\nSPACING -0.5 1 2\n").replace(
                "0 1 2 3 4 5 6 7", "1 0 3 2 5 4 7 6"
            ),
            RAMP.replace(GRID, "DIMENSIONS 3 3 3\nORIGIN 0.75 1.5 2\nSPACING 0.5 1 2\n").replace(
                "POINT_", "CELL_"
            ),
            RAMP.replace("\n", "\r"),
            RAMP.replace("a title", "").replace("\n", "\r"),
            RAMP.replace("\n", "\r\r\n"),
            RAMP.replace(" default", ""),
            RAMP.replace("default", "my table"),
            binary.replace("\n", "\r").encode() + struct.pack(">8f", *range(8)),
            binary.encode() + struct.pack(">8f", *range(8)),
            binary.replace("\n", "\r\n").encode() + struct.pack(">8f", *range(8)) + b"\r\n",
        ]
        for number, contents in enumerate(variants):
            with self.subTest(number):
                self.save("f.vtk", contents)
                self.expect_value('field("f.vtk")', RAMP_THERE)

    def test_calls(self) -> None:
        self.save("a (b) #1;.vtk", RAMP + "SCALARS two%20words double\nLOOKUP_TABLE default\n" + "9 " * 8)
        self.save("f.vtk", RAMP)
        self.expect_value("Field('a (b) #1;.vtk') + 1", RAMP_THERE + 1)
        self.expect_value('field("a (b) #1;.vtk", "two words") - field("a (b) #1;.vtk")', 9 - RAMP_THERE)
        self.expect_value('field("a (b) #1;.vtk", "ramp", x, y, -9)', 1.25)
        self.expect_value('g(t) = field("f.vtk", x + t, y, z); 2g(0.125)', 2 * (RAMP_THERE + 0.25))
        self.expect_value(f'field("{self.folder}/f.vtk", 9, 9, 9)', 7)
        self.expect_value('translate(field("f.vtk"), -0.125, 0, 0)', RAMP_THERE + 0.25)
        self.expect_value('field_box("f.vtk")', -0.125)
        self.expect_value('field_box("f.vtk", x, y, 7)', 2)
        self.expect_value("field(x, y, z) = x + y", 3.625)
        self.expect_value("field = 2; field x", 2.25)

    def test_a_file_is_one_field_however_it_is_named(self) -> None:
        """Only then are the two calls one node, which makes the product a square."""
        self.save("f.vtk", RAMP.replace("0 1 2 3", "-4 -3 -2 -1"))
        bound = self.report("bound", 'field("f.vtk") * field("./f.vtk")', "--box", "0:9")
        self.assertEqual((bound["lo"], bound["hi"]), (0, 49))

    def test_missing_samples(self) -> None:
        self.save("f.vtk", RAMP.replace(" 7\n", " NaN\n").replace(" 6 ", " -inf "))
        for box, defined in ((POINT[1], "nowhere"), ("0:9", "maybe"), ("0:9,0:9,0:3", "everywhere")):
            self.assertEqual(self.report("bound", 'field("f.vtk")', "--box", box)["defined"], defined)

    def test_an_image_is_a_2d_model(self) -> None:
        self.save("f.vtk", RAMP.replace("2 2 2", "2 4 1"))
        formula = 'field("f.vtk") - 3.3'
        self.succeed("cells", formula, "--box", "0:4", "--level", "3", "-o", "cells.csv")
        self.assertEqual((self.folder / "cells.csv").read_text().split()[0], "i,j")

    def test_a_model_finds_files_beside_it(self) -> None:
        self.save("parts/ball.vtk", ball(33))
        self.save("parts/half.zs", 'box: -1:1\nlevel: 6\nmax(field("ball.vtk"), z - 0.3x)\n')
        volume = self.report("mesh", "parts/half.zs")["volume"]
        self.assertAlmostEqual(volume / (2 / 3 * math.pi * 0.7**3), 1, delta=0.01)
        self.assertEqual(
            self.report(
                "mesh", "-", input=(self.folder / "parts/half.zs").read_text().replace("ball", "parts/ball")
            )["volume"],
            volume,
        )

    def test_a_box_is_found(self) -> None:
        self.save("ball.vtk", ball(33))
        volume = 4 / 3 * math.pi * 0.7**3
        for formula, right in (
            ('field("ball.vtk")', volume),
            ('field("ball.vtk") > 0', 8 - volume),
            ('max(-field("ball.vtk"), field_box("ball.vtk"))', 8 - volume),
            ('union(field("ball.vtk"), translate(sphere(0.7), 2, 0, 0))', 2 * volume),
        ):
            self.assertAlmostEqual(self.report("mesh", formula)["volume"] / right, 1, delta=0.01, msg=formula)
        self.refuse("no box was found", "mesh", 'field("ball.vtk") > 0 or x > 9')

    def test_mistakes_in_text(self) -> None:
        self.save("f.vtk", RAMP)
        self.save("parts/m.zs", 'r = 1\nr + field("f.vtk")\n')
        os.mkfifo(self.folder / "pipe")
        for pattern, model in (
            (r"m\.zs:2:11: cannot read the field 'parts/f\.vtk': No such file", "parts/m.zs"),
            ("not a regular file", 'field("parts")'),
            ("not a regular file", 'field("pipe")'),
            ("no array 'heat' of one component, only 'ramp'", 'field("f.vtk", "heat")'),
            ("text in quotes", "field(x, y, z)"),
            ("name in quotes", 'field("")'),
            ("goes in quotes", "field(f.vtk)"),
            (r"write .field\('f.vtk'\) >", "f.vtk"),
            ("never closed", 'field("f.vtk)'),
            ("three coordinates", 'field("f.vtk", x, y)'),
            ("three coordinates", 'field("f.vtk", x, y, z, x)'),
            ("a comma or", 'field("f.vtk" + 1)'),
            ("quotation marks", 'sin("f.vtk")'),
            ("did you mean 'field'", 'feild("f.vtk")'),
            ("cannot depend on a field", 'a = field("f.vtk", 1.1, 2, 3); box: 0:a; x'),
        ):
            self.refuse(pattern, "bound", model, *POINT)
        default = 'param r = field("f.vtk", 1.1, 2, 3); hypot(x, y) - 1.1r'
        self.refuse("not supported in f64x2", "cells", default, "--box", "-1:1", "--precision", "f64x2")
        self.refuse("may not open files", "bound", "x", "--box", '0:field("f.vtk", 9, 9, 9)')

    def test_bad_files(self) -> None:
        huge = RAMP.replace("2 2 2", "4000 4000 4000").replace("DATA 8", "DATA 64000000000")
        for pattern, contents in (
            ("not a legacy VTK file", ""),
            ("not a legacy VTK file", '<?xml version="1.0"?>\n<VTKFile type="ImageData">'),
            ("line 4, the dataset is POLYDATA", RAMP.replace("STRUCTURED_POINTS", "POLYDATA")),
            ("no DIMENSIONS", RAMP.replace("DIMENSIONS 2 2 2", "")),
            ("line 5, the grid cannot have -2 points along y", RAMP.replace("2 2 2", "2 -2 2")),
            ("8 values, but its grid has 12 points", RAMP.replace("2 2 2", "2 3 2")),
            ("line 11, 'trois' is where", RAMP.replace(" 3 4", " trois 4").replace("\n", "\r")),
            ("'é' is where the number of a variant's type", RAMP + "FIELD f 1\nv 1 1 variant\né 1\n"),
            ("along z", RAMP.replace("0.5 1 2", "0.5 1 0")),
            ("line 11, '3,5' is where a number", RAMP.replace(" 3 4", " 3,5 4")),
            ("integer below 2.53", RAMP.replace("float", "long").replace(" 7", " 9007199254740993")),
            ("more values than its count", RAMP + "8\n"),
            ("'quad' is where a type", RAMP.replace("float", "quad")),
            ("no array with one number", RAMP.replace("float 1", "float 2") + "0 " * 8),
            ("too short for the 8 values of 'ramp'", RAMP[:-3]),
            ("too short for the 27 values", ball(3)[:-1]),
            ("too short for the 64000000000 values", huge),
            ("too short for the 64000000000 values", huge.replace("ASCII", "BINARY")),
        ):
            self.save("f.vtk", contents)
            self.refuse(f"cannot read the field 'f.vtk': .*{pattern}", "bound", 'field("f.vtk")', *POINT)


if __name__ == "__main__":
    main()
