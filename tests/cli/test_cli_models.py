"""Model files on the command line: what they declare, and the ways that editors save them."""

import re
import subprocess
import unicodedata
from collections.abc import Iterator

from program import ProgramTest, main

PART = """\
# A washer, in mm: größe 2°, “drawn” by Zoë – 5 €
param outer = 4
param hole = outer / 2  # follows outer
param spare = 1
half = 0.6
box: -outer - 0.1:outer + 0.1, -5:5,
     -1:1
level: 5

ring(r) = hypot(x, y) - r
max(ring(outer), -ring(hole),
    abs(z) - half)
"""
WASHER = "max(hypot(x,y)-{}, -(hypot(x,y)-{}), abs(z)-0.6)"

CIRCLE_VM = """\
# A circle: größe 2°, “drawn” by Zoë – 5 €
a var-x
b var-y
c square a  # x²
d square b

e add c d
f const 0.9
g sub e f
"""


def resaved(text: str) -> Iterator[tuple[str, bytes]]:
    layouts = {
        "as it is": text,
        "tabs": text.replace(" ", "\t"),
        "no-break spaces": text.replace(" ", "\N{NO-BREAK SPACE}"),
        "trailing blanks": text.replace("\n", " \t \n"),
        "indented": "  " + text.replace("\n", "\n  "),
        "double spacing": "\n" + text.replace("\n", "\n\n"),
        "no last newline": text.rstrip(),
        "Ctrl-Z": text + "\x1a",
        "Ctrl-Z and a newline": text + "\x1a\n",
        "padded with Ctrl-Z": text.rstrip() + 9 * "\x1a",
        "page breaks": text.replace("\n\n", "\n\f\n"),
        "decomposed accents": unicodedata.normalize("NFD", text),
    }
    for layout, changed in layouts.items():
        for encoding, line_end in (("utf-8", "\n"), ("cp1252", "\r\n"), ("utf-16", "\r\n")):
            if (layout, encoding) == ("no-break spaces", "cp1252"):
                continue  # These are outside comments, so the file needs a conversion. See below.
            yield f"{layout}, {encoding}", changed.replace("\n", line_end).encode(encoding, "replace")
    for line_end in ("\n", "\r\n", "\r"):
        changed = text.replace("\n", line_end)
        yield f"{line_end!r}, utf-8", changed.encode()
        for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
            yield f"{line_end!r}, {encoding} with a mark", ("\ufeff" + changed).encode(encoding)
        for encoding in ("latin-1", "mac-roman", "cp437", "cp1251", "shift-jis", "gb18030"):
            yield f"{line_end!r}, {encoding}", changed.encode(encoding, "replace")
    yield "mixed line ends", text.replace("\n", "\r\n", 3).encode()
    yield "a long comment in another script", (f"# {300 * '円板'}\n" + text).encode("utf-16")


class Declarations(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "part.zs").write_text(PART, encoding="utf-8")

    def cells(self, *words: str) -> tuple[str, int]:
        report = self.report("cells", *words)
        return report["digest"], len(report["levels"])

    def test_the_file_is_enough(self) -> None:
        self.succeed("mesh", "part.zs", "-o", "part.stl")
        self.succeed(
            "mesh", WASHER.format(4, 2), "--box", "-4.1:4.1,-5:5,-1:1", "--level", "5", "-o", "b.stl"
        )
        self.assertEqual((self.folder / "part.stl").stat().st_size, (self.folder / "b.stl").stat().st_size)
        self.assertEqual(self.report("bound", "box: 1:2; cell: 1e-30; x")["hi"], 2)
        rows = self.report("bench", "part.zs", "--repeat", "1")["rows"]
        self.assertEqual(rows[-1]["level"], 5)

    def test_the_command_line_wins(self) -> None:
        box = ("--box", "-4.1:4.1,-5:5,-1:1")
        washer = WASHER.format(4, 2)
        for given, whole in (
            ((), (washer, *box, "--level", "5")),
            (("--level", "4"), (washer, *box, "--level", "4")),
            (("--cell", "0.7"), (washer, *box, "--cell", "0.7")),
            (("--box", "-6:6"), (washer, "--box", "-6:6", "--level", "5")),
            (("--param", "spare=3"), (washer, *box, "--level", "5")),
            (("--param", "hole=1"), (WASHER.format(4, 1), *box, "--level", "5")),
            (("--param", "outer=3"), (WASHER.format(3, 1.5), "--box", "-3.1:3.1,-5:5,-1:1", "--level", "5")),
        ):
            with self.subTest(given):
                self.assertEqual(self.cells("part.zs", *given), self.cells(*whole))
        fine = "box: -2:2; cell: 0.01; x^2+y^2-1"
        self.assertEqual(self.cells(fine), self.cells("x^2+y^2-1", "--box", "-2:2", "--cell", "0.01"))
        self.assertEqual(self.cells(fine, "--level", "3")[1], 4)

    def test_ranges_give_the_dimension(self) -> None:
        self.assertEqual(self.report("cells", "box: -1:2, 0:1; level: 3; x")["cells"], 8)

    def test_mistakes(self) -> None:
        self.refuse("did you mean 'outer'", "mesh", "part.zs", "--param", "outter=3")
        self.refuse(
            r"part.zs:6:6: this range is reversed.*\n.*\n +\^", "mesh", "part.zs", "--param", "outer=-1"
        )


class SavedAgain(ProgramTest):
    def check(self, name: str, text: str, *words: str) -> None:
        def result(file: str, data: bytes) -> tuple[str, int]:
            (self.folder / file).write_bytes(data)
            report = self.report("cells", file, "--threads", "1", *words)
            return report["digest"], report["cells"]

        expected = result(name, text.encode())
        self.assertGreater(expected[1], 0)
        for how, data in resaved(text):
            with self.subTest(how):
                self.assertEqual(result(name, data), expected)
        for file in (name.upper(), f"{name}.txt", f"my {name} (2)"):
            with self.subTest(file):
                self.assertEqual(result(file, text.replace("\n", "\r\n").encode("utf-16")), expected)

        typeset = text.replace(" ", "\N{NO-BREAK SPACE}").replace("\n", "\r\n")
        for encoding in ("cp1252", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"):
            with self.subTest(f"converted from {encoding}"):
                self.assertEqual(result(name, self.converted(name, typeset, encoding)), expected)

    def converted(self, name: str, text: str, encoding: str) -> bytes:
        """Saves text in an encoding that is refused, and runs the conversion that the message gives."""
        (self.folder / name).write_bytes(text.encode(encoding))
        done = self.run_program("cells", name)
        self.assertEqual(done.returncode, 2)
        with (self.folder / name).open("rb") as file:
            piped = self.run_program("cells", "-", stdin=file, input=None)
        self.assertEqual(piped.stderr, done.stderr.replace(name, "<stdin>"))
        (command,) = re.findall("'(iconv .*?)'", done.stderr)
        if encoding != "cp1252":
            self.assertIn(encoding, done.stderr)
            command = command.replace("UTF-16LE", encoding)
        subprocess.run(command.replace("OLD", name), shell=True, cwd=self.folder, check=True)
        return (self.folder / "NEW").read_bytes()

    def test_signs_of_windows_1252(self) -> None:
        signs = "x² + y³·½ \N{EN DASH} 2×sin(30°)÷¾"
        (self.folder / "new.zs").write_bytes(self.converted("old.zs", signs, "cp1252"))
        digests = [
            self.report("cells", model, "--box", "-2:2", "--level", "6")["digest"]
            for model in ("new.zs", "x^2 + y^3/2 - 2*sin(pi/6)/0.75")
        ]
        self.assertEqual(*digests)

    def test_messages_are_utf8(self) -> None:
        (self.folder / "typo.zs").write_bytes("x + w # größe".encode("cp1252"))
        self.refuse(r"unknown name 'w'\n +x \+ w # gr\ufffd\ufffde\n", "cells", "typo.zs", "--json")

    def test_zs(self) -> None:
        self.check("part.zs", PART, "--param", "outer=3.5")

    def test_vm(self) -> None:
        self.check("circle.vm", CIRCLE_VM, "--box", "-2:2", "--level", "6")


if __name__ == "__main__":
    main()
