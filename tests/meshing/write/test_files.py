"""What the files hold."""

from __future__ import annotations

import itertools
import math
import re
import zipfile
from pathlib import Path

from formats import (
    Png,
    cross,
    dot,
    is_closed,
    read_3mf,
    read_csv,
    read_obj,
    read_ply,
    read_png,
    read_stl,
    read_vtk,
    volume,
)
from program import CIRCLE, SPHERE, ProgramTest, main

FAR_SPHERE = ("hypot(x-1e6,y-1e6,z-1e6)-0.001", "--box", "999999.998:1000000.002", "--level", "4")


class FileTest(ProgramTest):
    def write(self, name: str, *words: str) -> Path:
        self.figures = self.report(*words, "-o", name)
        return self.folder / name


class Meshes(FileTest):
    def test_every_format_holds_the_same_triangles(self) -> None:
        words = ("mesh", "hypot(x-0.1,2y,z)-1", "--box", "-1.5:1.5", "--level", "5")
        normals, triangles = read_stl(self.write("mesh.stl", *words))
        self.assertEqual(len(triangles), self.figures["triangles"])
        self.assertTrue(is_closed(triangles))
        self.assertAlmostEqual(volume(triangles), self.figures["volume"], places=5)
        self.assertEqual(read_stl(self.write("text.STL", *words, "--ascii")), (normals, triangles))
        self.assertTrue((self.folder / "text.STL").read_bytes().startswith(b"solid "))
        for encoding, *extra in (("BINARY",), ("ASCII", "--ascii")):
            vtk = read_vtk(self.write("mesh.Vtk", *words, *extra))
            self.assertEqual((vtk.encoding, vtk.dataset, vtk.point_type), (encoding, "POLYDATA", "float"))
            self.assertEqual(len(vtk.points), self.figures["vertices"])
            self.assertEqual(vtk.shapes(), triangles)
            ply = read_ply(self.write("mesh.ply", *words, *extra))
            self.assertEqual((ply.points, ply.normals, ply.cells), (vtk.points, vtk.normals, vtk.cells))
            self.assertEqual(b"format ascii" in (self.folder / "mesh.ply").read_bytes(), bool(extra))
        self.assertEqual(read_obj(self.write("mesh.obj", *words)), ply)
        self.assertEqual(len(ply.normals), len(ply.points))
        for (x, y, z), normal in zip(ply.points, ply.normals):
            self.assertAlmostEqual(
                dot(normal, (x - 0.1, 4 * y, z)) / math.hypot(x - 0.1, 4 * y, z), 1, places=5
            )
        self.assertEqual(read_obj(self.write("mesh.obj", *words, "--plain")).normals, [])
        self.assertEqual(read_3mf(self.write("mesh.3MF", *words))[2].shapes(), triangles)

    def test_3mf_names_its_units(self) -> None:
        words = ("mesh", *SPHERE, "--level", "2")
        unit, _, mesh = read_3mf(self.write("a.3mf", *words))
        self.assertEqual(unit, "millimeter")
        for unit, *names in (
            ("millimeter", "mm", "Millimetre"),
            ("micron", "um", "micron"),
            ("centimeter", "cm", "centimeters"),
            ("meter", "m", "metre"),
            ("inch", "in", "inches"),
            ("foot", "ft", "feet"),
        ):
            for name in names:
                self.assertEqual(
                    read_3mf(self.write("a.3mf", *words, "--units", name)), (unit, ["model"], mesh)
                )
        self.refuse("mm, um, cm, m, in or ft", *words, "--units", "furlong", "-o", "a.3mf")
        self.assertIn("no effect", self.succeed(*words, "--units", "in", "-o", "a.stl").stderr)

    def test_3mf_is_moved_into_the_positive_octant(self) -> None:
        """The ball reaches below 0 along x and z. Far from the origin its vertices are doubles."""
        for x, reach in ((-3, 3.7), (-1e6, 1000000.7)):
            box = f"{x - 1}:{x + 1},4:6,-1:1"
            path = self.write("a.3mf", "mesh", f"hypot(x+{-x},y-5,z)-0.7", "--box", box, "--level", "4")
            with zipfile.ZipFile(path) as package:
                (transform,) = re.findall(
                    b'<item objectid="1" transform="(.*?)"', package.read("3D/3dmodel.model")
                )
            matrix = [float(word) for word in transform.split()]
            least = [min(column) for column in zip(*read_3mf(path, float)[2].points)]
            self.assertEqual(matrix, [1, 0, 0, 0, 1, 0, 0, 0, 1, -least[0], 0, -least[2]])
            self.assertAlmostEqual(least[0], -reach, delta=1e-3)

    def test_3mf_with_a_boundary_is_a_surface(self) -> None:
        for model, kind in (("z-0.1", "surface"), ("hypot(x,y,z)-0.7", "model")):
            path = self.write("a.3mf", "mesh", model, "--box", "-1:1", "--level", "3", "--open")
            self.assertEqual(read_3mf(path)[1], [kind])

    def test_stl_normals_are_unit_and_outward_at_any_scale(self) -> None:
        for size in ("1", "1e-15", "1e15"):
            words = ("mesh", f"hypot(x,y,z)-0.7*{size}", "--box", f"-{size}:{size}", "--level", "3")
            normals, triangles = read_stl(self.write("ball.stl", *words))
            self.assertTrue(triangles)
            for normal, (a, b, c) in zip(normals, triangles):
                area = cross(tuple(q - p for p, q in zip(a, b)), tuple(q - p for p, q in zip(a, c)))
                self.assertAlmostEqual(dot(normal, area) / math.hypot(*area), 1, places=6)
                self.assertGreater(dot(normal, a), 0)

    def test_where_floats_are_too_coarse(self) -> None:
        binary = read_vtk(self.write("far.vtk", "mesh", *FAR_SPHERE))
        self.assertEqual(binary.point_type, "double")
        self.assertTrue(binary.cells and is_closed(binary.shapes()))
        self.assertEqual(
            read_vtk(self.write("far.vtk", "mesh", *FAR_SPHERE, "--ascii")).points, binary.points
        )
        self.refuse(r"too coarse.*\.vtk", "mesh", *FAR_SPHERE, "-o", "far.stl")
        self.assertEqual(self.listing(), ["far.vtk"])
        for other in (
            read_ply(self.write("far.ply", "mesh", *FAR_SPHERE)),
            read_ply(self.write("far.ply", "mesh", *FAR_SPHERE, "--ascii")),
            read_obj(self.write("far.obj", "mesh", *FAR_SPHERE), float),
            read_3mf(self.write("far.3mf", "mesh", *FAR_SPHERE), float)[2],
        ):
            self.assertEqual(other.shapes(), binary.shapes())

    def test_an_empty_mesh_is_a_valid_file(self) -> None:
        for extra in ((), ("--ascii",)):
            self.assertEqual(read_stl(self.write("none.stl", "mesh", "1", "--box", "0:1", *extra)), ([], []))
            self.assertEqual(read_vtk(self.write("none.vtk", "mesh", "1", "--box", "0:1", *extra)).points, [])
            self.assertEqual(read_ply(self.write("none.ply", "mesh", "1", "--box", "0:1", *extra)).points, [])
        self.assertEqual(read_obj(self.write("none.obj", "mesh", "1", "--box", "0:1")).points, [])
        self.assertEqual(read_3mf(self.write("none.3mf", "mesh", "1", "--box", "0:1"))[1], [])


class Cells(FileTest):
    def test_csv(self) -> None:
        for formula, box, header, rows in (
            ("x-2.5", "0:4", "i", [(2,)]),
            ("y-2.5", "0:4", "i,j", [(i, 2) for i in range(4)]),
            ("hypot(x-0.5,y-1.5,z-3.5)-0.1", "0:4", "i,j,k", [(0, 1, 3)]),
            ("y+1", "0:4", "i,j", []),
        ):
            path = self.write("cells.csv", "cells", formula, "--box", box, "--level", "2")
            self.assertEqual(read_csv(path), (header, rows))

    def test_csv_at_the_deepest_level(self) -> None:
        _, rows = read_csv(self.write("deep.csv", "cells", "x-1", "--box", "0:1", "--level", "63"))
        self.assertEqual((len(rows), rows[-1]), (self.figures["cells"], (2**63 - 1,)))

    def test_vtk_has_the_cells_of_the_csv(self) -> None:
        ranges = [(-2, 2), (0, 8), (-1, 0)]
        for dimension, cell_type in ((1, 3), (2, 8), (3, 11)):
            box = ",".join(f"{lo}:{hi}" for lo, hi in ranges[:dimension])
            words = ("cells", "+".join("xyz"[:dimension]) + "-0.7", "--box", box, "--level", "4")
            expected = []
            for row in read_csv(self.write("cells.csv", *words))[1]:
                ends = [[lo + (hi - lo) * j / 16 for j in (i, i + 1)] for i, (lo, hi) in zip(row, ranges)]
                ends += [[0]] * (3 - dimension)
                expected.append(tuple(corner[::-1] for corner in itertools.product(*ends[::-1])))
            self.assertTrue(expected)
            for extra in ((), ("--ascii",)):
                vtk = read_vtk(self.write("cells.vtk", *words, *extra))
                self.assertEqual((vtk.dataset, vtk.point_type), ("UNSTRUCTURED_GRID", "float"))
                self.assertEqual(vtk.shapes(), expected)
                self.assertEqual(vtk.cell_types, [cell_type] * len(expected))

    def test_vtk_cells_are_cut_at_the_box(self) -> None:
        vtk = read_vtk(self.write("cut.vtk", "cells", "x-2.1", "--box", "0:4,0:1.25", "--cell", "0.5"))
        self.assertEqual(sorted({point[1] for point in vtk.points}), [0, 0.5, 1, 1.25])

    def test_vtk_cells_far_from_the_origin_keep_their_size(self) -> None:
        vtk = read_vtk(self.write("far.vtk", "cells", *FAR_SPHERE))
        self.assertEqual(vtk.point_type, "double")
        for corners in vtk.shapes():
            self.assertAlmostEqual(corners[7][2] - corners[0][2], 0.004 / 16, places=8)

    def test_ignored_rounding_is_said(self) -> None:
        for rounding, warned in (("native", False), ("ignore", True)):
            words = ("cells", *CIRCLE, "--level", "4", "--rounding", rounding)
            self.assertEqual("not rigorous" in read_vtk(self.write("a.vtk", *words)).title, warned)
            self.assertEqual("not rigorous" in read_png(self.write("a.png", *words)).text, warned)

    def test_formats_that_do_not_fit(self) -> None:
        self.refuse("1D or 2D", "cells", *SPHERE, "-o", "cells.png")
        self.refuse(r"\.csv, \.png or \.vtk", "cells", *SPHERE, "-o", "cells.stl")
        for name in ("mesh.csv", "mesh", "mesh.stl.bak", "a.stl/mesh"):
            self.refuse(r"\.stl or \.vtk", "mesh", *SPHERE, "-o", name)
        self.assertEqual(self.listing(), [])


class Pictures(FileTest):
    def picture(self, *words: str) -> Png:
        return read_png(self.write("tree.png", "cells", *words))

    def test_ink_is_the_active_cells_with_y_up(self) -> None:
        words = ("hypot(x-0.5,y-0.8)-0.7", "--box", "-2:2", "--level", "5")
        cells = set(read_csv(self.write("tree.csv", "cells", *words))[1])
        self.assertEqual({(x // 32, y // 32) for x, y in self.picture(*words).ink()}, cells)

    def test_levels_have_colours_and_borders(self) -> None:
        rows = self.picture("hypot(x-0.01,y-0.01)", "--box", "0:1", "--level", "5").rows
        fills = [rows[10][768 >> level] for level in range(5)]
        borders = [rows[10][512 >> level] for level in range(5)]
        self.assertEqual(len({*fills, *borders}), 10)

    def test_a_point_shows_at_any_depth(self) -> None:
        for level in ("10", "32"):
            ink = self.picture("hypot(x-0.3,y-0.9)", "--box", "0:1", "--level", level).ink()
            self.assertIn((307, 921), ink)
            self.assertTrue(4 <= len(ink) <= 16, ink)

    def test_the_box_keeps_its_shape(self) -> None:
        for size, *words in (
            ((1024, 256), "--box", "-2:2,0:1", "--level", "0"),
            ((512, 1024), "--box", "0:1,0:2", "--level", "4"),
            ((1024, 1), "--box", "0:1e6,0:1", "--level", "4"),
            ((1024, 320), "--box", "0:4,0:1.25", "--cell", "0.5"),
        ):
            picture = self.picture("x-y-0.1", *words)
            self.assertEqual((picture.width, picture.height), size)
            self.assertTrue(picture.ink())

    def test_1d_ends_in_a_row_of_ink(self) -> None:
        picture = self.picture("x-0.3", "--box", "0:1", "--level", "40")
        ink = picture.ink()
        self.assertIn((307, 0), ink)
        self.assertTrue(all(abs(x - 307) <= 2 and y < picture.height / 40 for x, y in ink))


if __name__ == "__main__":
    main()
