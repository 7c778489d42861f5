"""No output is an input or another output, by any spelling or link."""

from __future__ import annotations

import os
import re
from typing import Any

from program import SPHERE, ProgramTest, main
from vtk_samples import ball

SOLID = ('field("scan.vtk")', "--box", "-1:1")
SLICE = ('field("scan.vtk", x, y, 0)', "--box", "-1:1")
# This limit is passed at once, so any other complaint was made before the work.
DOOMED = ("--max-cells", "1")


class DistinctFiles(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "scan.vtk").write_bytes(ball(5))
        (self.folder / "sub").mkdir()
        self.link("here", ".")

    def link(self, name: str, target: str) -> None:
        (self.folder / name).symlink_to(target)

    def contents(self) -> dict[str, bytes]:
        paths = [*self.folder.iterdir(), *(self.folder / "sub").iterdir()]
        return {str(path): path.read_bytes() for path in paths if path.is_file()}

    def refuse_naming(self, first: str, second: str, *words: str, **how: Any) -> None:
        """The program names both files, and changes nothing."""
        before = self.contents()
        with self.subTest(words):
            self.refuse(f"(?=.*same file).*{re.escape(first)}.*{re.escape(second)}", *words, **how)
            self.assertEqual(self.contents(), before)

    def test_a_field_by_any_spelling(self) -> None:
        self.link("soft.vtk", "scan.vtk")
        self.link("sub/chain.vtk", "../soft.vtk")
        os.link(self.folder / "scan.vtk", self.folder / "hard.vtk")
        spellings = ("scan.vtk", "./scan.vtk", "sub/../scan.vtk", f"{self.folder}//scan.vtk", "here/scan.vtk")
        for name in (*spellings, "soft.vtk", "sub/chain.vtk", "hard.vtk"):
            self.refuse_naming(name, "/scan.vtk", "mesh", *SOLID, *DOOMED, "-o", name)
        self.refuse_naming("scan.vtk", "/scan.vtk", "mesh", 'field("soft.vtk")', "-o", "scan.vtk")

    def test_every_command_and_every_place_of_a_field(self) -> None:
        for name in ("a.png", "a.svg", "f_0002.png", "1.png"):
            self.link(name, "scan.vtk")
        (self.folder / "sub/part.zs").write_text('unused = field_box("../scan.vtk")\nsphere(1)\n')
        square = ("solve", "-1", "--box", "0:1,0:1")
        for name, *words in (
            ("scan.vtk", "cells", *SOLID, "-o", "scan.vtk"),
            ("scan.vtk", "mesh", *SOLID, "--unresolved", "scan.vtk"),
            ("scan.vtk", "mesh", "sub/part.zs", "-o", "scan.vtk"),
            ("scan.vtk", "contour", *SLICE, "-o", "scan.vtk"),
            ("scan.vtk", "solve", *SOLID, "-o", "scan.vtk"),
            ("scan.vtk", *square, "--source", SLICE[0], "-o", "scan.vtk"),
            ("a.png", *square, "--robin", f"1,{SLICE[0]}", "-o", "a.png"),
            ("a.svg", "plot", *SLICE, "-o", "a.svg"),
            ("a.svg", "bench", *SOLID, "-o", "a.svg"),
            ("a.png", "render", "sphere(1)", *SOLID, "-o", "a.png"),
            ("f_0002.png", "render", *SOLID, "--frames", "4", "-o", "f.png"),
            ("1.png", "render", *SOLID, "--frames", "4", "-o", "%d.png"),
        ):
            self.refuse_naming(name, "/scan.vtk", *words)

    def test_the_model_itself(self) -> None:
        model = self.folder / "part.zs"
        model.write_text("sphere(1)\n")
        self.link("part.stl", "part.zs")
        self.refuse_naming("part.stl", "/part.zs", "mesh", "part.zs", "-o", "part.stl")
        with model.open() as text:
            self.refuse_naming("part.stl", "/part.zs", "mesh", "-", "-o", "part.stl", input=None, stdin=text)
        for command in ("measure", "roots"):
            with model.open("a") as end:
                self.refuse_naming("/dev/stdout", "/part.zs", command, "part.zs", stdout=end)

    def test_two_outputs(self) -> None:
        self.link("sub/dangling.vtk", "../a.vtk")
        words = ("mesh", *SPHERE, *DOOMED, "-o", "a.vtk")
        for _ in ("before a.vtk exists", "and after"):
            for name in ("a.vtk", "./a.vtk", "here/a.vtk", "sub/../a.vtk", "sub/dangling.vtk"):
                self.refuse_naming("a.vtk", name, *words, "--unresolved", name)
            (self.folder / "a.vtk").write_text("old")
        os.link(self.folder / "a.vtk", self.folder / "hard.vtk")
        self.refuse_naming("a.vtk", "hard.vtk", *words, "--unresolved", "hard.vtk")
        with (self.folder / "a.vtk").open("a") as report:
            self.refuse_naming("a.vtk", "/dev/stdout", *words, stdout=report)

    def test_two_frames(self) -> None:
        self.link("f_0000.png", "f_0002.png")
        self.link("d0", "sub")
        self.link("d1", "sub")
        self.refuse_naming("f_0000.png", "f_0002.png", "render", *SPHERE, "--frames", "3", "-o", "f.png")
        self.refuse_naming("d0/a.png", "d1/a.png", "render", *SPHERE, "--frames", "2", "-o", "d%d/a.png")

    def test_other_files_are_written(self) -> None:
        self.link("null.vtk", "/dev/null")
        words = ("mesh", *SOLID, "--level", "3")
        for _ in ("new", "replaced"):
            self.succeed(*words, "-o", "sub/scan.vtk", "--unresolved", "b.vtk")
        self.succeed(*words, "-o", "null.vtk", "--unresolved", "null.vtk")
        self.assertEqual((self.folder / "scan.vtk").read_bytes(), ball(5))
        self.assertIn(b"POLYGONS", (self.folder / "sub/scan.vtk").read_bytes())


if __name__ == "__main__":
    main()
